//! Paints a whole stack, in bands of rows that each fit a core's cache.

use std::cell::RefCell;

use ensen_art::texel::Daylight;
use ensen_art::{Rect, Sprite};
use glam::IVec2;
use rayon::prelude::*;

use super::Canvas;
use crate::{Atlas, Pass, Quad, Stack};

const BAND_ROWS: i32 = 16;

thread_local! {
    /// Each thread paints all its bands on one canvas, which so stays in its cache.
    static SCRATCH: RefCell<Canvas> = RefCell::default();
}

/// The part of a stack that touches one rectangle, each list in the order of the stack.
#[derive(Clone, Default)]
pub(super) struct Bin {
    pub solids: Vec<Quad>,
    pub shadows: Vec<Quad>,
    pub glass: Vec<Quad>,
}

impl Bin {
    pub fn is_empty(&self) -> bool {
        self.solids.is_empty() && self.shadows.is_empty() && self.glass.is_empty()
    }
}

/// Sorts a stack into a grid of bins over `area`, row by row. A bin's sides are powers of two.
pub(super) fn sort_into_bins(
    stack: &Stack,
    atlas: &Atlas,
    area: Rect,
    bin: IVec2,
    bins: &mut Vec<Bin>,
) {
    let shift = IVec2::new(bin.x.ilog2() as i32, bin.y.ilog2() as i32);
    let grid = Rect::new(IVec2::ZERO, (area.size() + bin - 1) >> shift);
    bins.resize_with(grid.area(), Bin::default);
    for bin in bins.iter_mut() {
        [&mut bin.solids, &mut bin.shadows, &mut bin.glass].into_iter().for_each(Vec::clear);
    }
    let mut grid = Grid { bins, origin: area.min, shift, size: grid.max };
    let baked = |quad: &Quad| atlas.get(quad.sprite);
    grid.put(&stack.solids, |quad| &baked(quad).body, |bin| &mut bin.solids);
    grid.put(&stack.shadows, |quad| &baked(quad).shadow, |bin| &mut bin.shadows);
    grid.put(&stack.glass, |quad| &baked(quad).glass, |bin| &mut bin.glass);
}

struct Grid<'a> {
    bins: &'a mut [Bin],
    origin: IVec2,
    shift: IVec2,
    size: IVec2,
}

impl Grid<'_> {
    #[inline(always)]
    fn put<'a>(
        &mut self,
        quads: &[Quad],
        sprite: impl Fn(&Quad) -> &'a Sprite,
        list: impl Fn(&mut Bin) -> &mut Vec<Quad>,
    ) {
        let Self { origin, shift, size, .. } = *self;
        for quad in quads {
            let span = |axis: usize, start: i32, end: i32| {
                let at = quad.at[axis] - origin[axis];
                ((at + start) >> shift[axis]).max(0)
                    ..(((at + end - 1) >> shift[axis]) + 1).min(size[axis])
            };
            for y in span(1, quad.rows.start.into(), quad.rows.end.into()) {
                if size.x == 1 {
                    list(&mut self.bins[y as usize]).push(*quad);
                    continue;
                }
                let Rect { min, max } = sprite(quad).rect();
                span(0, min.x, max.x)
                    .for_each(|x| list(&mut self.bins[(y * size.x + x) as usize]).push(*quad));
            }
        }
    }
}

impl Canvas {
    /// A stack painted in one piece, with its depths left to read.
    pub fn of(pass: &Pass, atlas: &Atlas) -> Self {
        let Stack { solids, shadows, glass, .. } = &pass.stack;
        let mut canvas = Self::default();
        canvas.clear(pass.viewport);
        canvas.paint([solids, shadows, glass], atlas);
        canvas
    }

    pub(super) fn paint(&mut self, [solids, shadows, glass]: [&[Quad]; 3], atlas: &Atlas) {
        self.draw(solids.iter().rev(), atlas);
        self.shade(shadows.iter(), atlas);
        self.glaze(glass.iter(), atlas);
    }
}

/// Keeps only memory from one picture to the next.
#[derive(Default)]
pub struct Bands {
    bins: Vec<Bin>,
}

impl Bands {
    pub fn paint(&mut self, pass: &Pass, atlas: &Atlas, daylight: &Daylight, picture: &mut [u32]) {
        let (viewport, width) = (pass.viewport, pass.viewport.size().x);
        let bin = IVec2::new((width as u32).next_power_of_two() as i32, BAND_ROWS);
        sort_into_bins(&pass.stack, atlas, viewport, bin, &mut self.bins);
        let bands =
            picture.par_chunks_mut((width * BAND_ROWS) as usize).zip(&self.bins).enumerate();
        bands.for_each(|(index, (rows, Bin { solids, shadows, glass }))| {
            let corner = viewport.min + IVec2::Y * BAND_ROWS * index as i32;
            let band = Rect::new(corner, IVec2::new(width, BAND_ROWS)).intersection(viewport);
            SCRATCH.with_borrow_mut(|canvas| {
                if pass.stack.fills_viewport {
                    canvas.paint_over(band)
                } else {
                    canvas.clear(band)
                }
                if pass.stack.is_in_order && shadows.is_empty() && glass.is_empty() {
                    canvas.draw_in_order(solids.iter().rev(), atlas);
                } else {
                    canvas.paint([solids, shadows, glass], atlas);
                }
                canvas.develop(daylight, band, rows);
            });
        });
    }
}
