//! Sorts a stack by the parts of the screen that its sprites touch.

use ensen_art::Rect;
use glam::IVec2;

use crate::{Atlas, Quad, Stack};

/// The places in a stack of the solids, the shadows and the glass that touch one rectangle.
#[derive(Clone, Default)]
pub(super) struct Bin([Vec<u32>; 3]);

impl Bin {
    /// Each layer in the order of the stack.
    pub fn quads<'a>(
        &'a self,
        stack: &'a Stack,
    ) -> [impl DoubleEndedIterator<Item = &'a Quad> + ExactSizeIterator + Clone; 3] {
        std::array::from_fn(|layer| {
            let quads = stack.layers()[layer];
            self.0[layer].iter().map(move |&index| &quads[index as usize])
        })
    }
}

/// Makes a grid of bins over `area`, row by row. A bin's sides are powers of two.
pub(super) fn sort_into_bins(
    stack: &Stack,
    atlas: &Atlas,
    area: Rect,
    bin: IVec2,
    bins: &mut Vec<Bin>,
) {
    let shift = IVec2::new(bin.x.ilog2() as i32, bin.y.ilog2() as i32);
    let size = (area.size() + bin - 1) >> shift;
    bins.resize_with(size.element_product() as usize, Bin::default);
    bins.iter_mut().flat_map(|bin| &mut bin.0).for_each(Vec::clear);
    let bins = &mut bins[..];
    for (layer, quads) in stack.layers().into_iter().enumerate() {
        let quads = (0..).zip(quads);
        // The cull keeps only rows that are in view.
        let rows = |quad: &Quad| {
            let row = |y: i16| ((quad.at.y - area.min.y + i32::from(y)) >> shift.y) as usize;
            (row(quad.rows.start), row(quad.rows.end - 1))
        };
        if size.x == 1 {
            for (index, quad) in quads {
                let (mut row, last) = rows(quad);
                bins[row].0[layer].push(index);
                while row < last {
                    row += 1;
                    bins[row].0[layer].push(index);
                }
            }
            continue;
        }
        for (index, quad) in quads {
            let Rect { min, max } = atlas.get(quad.sprite).rect(layer);
            let column = |x: i32| (quad.at.x - area.min.x + x) >> shift.x;
            let columns = column(min.x).max(0)..(column(max.x - 1) + 1).min(size.x);
            let (first, last) = rows(quad);
            for row in first..last + 1 {
                let start = row * size.x as usize;
                columns.clone().for_each(|x| bins[start + x as usize].0[layer].push(index));
            }
        }
    }
}
