//! Paints a whole stack, in bands of rows that each fit a core's cache. It keeps to one core: handing
//! a far view's stack to another costs more than that one's help saves.

use ensen_art::Rect;
use ensen_art::texel::Daylight;
use glam::IVec2;

use super::Canvas;
use super::bins::{Bin, sort_into_bins};
use super::canvas::WIDEST;
use crate::{Atlas, Pass};

/// Without shadows, and with them. Taller bands cut fewer sprites in two, but outgrow the cache.
const BAND_ROWS: [i32; 2] = [32, 64];

/// Keeps only memory from one picture to the next.
#[derive(Default)]
pub struct Bands {
    bins: Vec<Bin>,
    canvas: Canvas,
}

impl Bands {
    pub fn paint(&mut self, pass: &Pass, atlas: &Atlas, daylight: &Daylight, picture: &mut [u32]) {
        let Pass { viewport, ref stack, .. } = *pass;
        let (width, height) =
            (viewport.size().x, BAND_ROWS[usize::from(!stack.shadows.is_empty())]);
        let bin = IVec2::new(WIDEST, height);
        sort_into_bins(stack, atlas, viewport, bin, &mut self.bins);
        let across = (width as usize).div_ceil(WIDEST as usize);
        let Self { bins, canvas } = self;
        for (index, sorted) in bins.iter().enumerate() {
            let place = IVec2::new((index % across) as i32, (index / across) as i32);
            let band = Rect::new(viewport.min + place * bin, bin).intersection(viewport);
            if stack.fills_viewport {
                canvas.paint_over(band)
            } else {
                canvas.clear(band)
            }
            let [solids, shadows, glass] = sorted.quads(stack);
            if stack.is_in_order && shadows.len() + glass.len() == 0 {
                canvas.draw_in_order(solids.rev(), atlas);
            } else {
                canvas.paint([solids, shadows, glass], atlas);
            }
            canvas.develop(daylight, viewport, picture);
        }
    }
}
