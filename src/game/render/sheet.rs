//! The scale and the place of the flat plan.

use bevy::math::{DVec2, IVec2, Vec2};
use bevy_egui::egui::Pos2;

use super::camera::View;

/// Cells are made large enough that a window holds no more than about this many.
const MAX_CELLS: f32 = 60_000.0;

/// Which part of the map the window shows.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Sheet {
    pub centre: DVec2,
    /// Each step doubles the scale. At 0, a tile is the smallest cell.
    pub zoom: i32,
}

impl Sheet {
    /// A cell's side in pixels, and in tiles.
    pub fn cell(self, window: IVec2) -> (i32, i32) {
        let smallest =
            (window.as_vec2().element_product() / MAX_CELLS).sqrt().ceil().max(3.0) as i32;
        (smallest << self.zoom.max(0), 1 << (-self.zoom).max(0))
    }

    pub fn pixels_per_tile(self, window: IVec2) -> f64 {
        let (pixels, tiles) = self.cell(window);
        f64::from(pixels) / f64::from(tiles)
    }

    /// The window's corner, in whole pixels from the map's.
    pub fn corner(self, window: IVec2) -> IVec2 {
        (self.centre * self.pixels_per_tile(window)).round().as_ivec2() - window / 2
    }

    pub fn locate(self, view: &View, point: DVec2) -> Pos2 {
        let pixel =
            (point * self.pixels_per_tile(view.size) - self.corner(view.size).as_dvec2()).as_vec2();
        Pos2::new(pixel.x, pixel.y) / view.scale
    }

    pub fn point(self, view: &View, at: Pos2) -> DVec2 {
        ((Vec2::new(at.x, at.y) * view.scale).as_dvec2() + self.corner(view.size).as_dvec2())
            / self.pixels_per_tile(view.size)
    }
}
