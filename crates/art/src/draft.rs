//! A sprite while it is being made: a plain grid of values and depths.

use glam::IVec2;

use crate::{DEPTH_PER_UNIT, Patch, Rect, Sprite};

pub(crate) struct Draft {
    pub rect: Rect,
    pixels: Vec<(u32, i16)>,
}

impl Draft {
    pub fn new(rect: Rect) -> Self {
        Self { rect, pixels: vec![(0, 0); rect.area()] }
    }

    pub fn put(&mut self, at: IVec2, texel: u32, depth: i32) {
        self.pixels[self.rect.index(at)] = (texel, depth as i16);
    }

    pub fn get(&self, at: IVec2) -> Option<(u32, i32)> {
        let (texel, depth) = self.rect.contains(at).then(|| self.pixels[self.rect.index(at)])?;
        (texel != 0).then_some((texel, depth.into()))
    }

    /// In model units.
    pub fn height_at(&self, at: IVec2) -> Option<f32> {
        self.get(at).map(|(_, depth)| depth as f32 / DEPTH_PER_UNIT)
    }

    pub fn row(&self, from: IVec2, length: usize) -> &[(u32, i16)] {
        &self.pixels[self.rect.index(from)..][..length]
    }

    /// The least rectangle that holds all that is not empty.
    pub fn filled(&self) -> Rect {
        let Rect { min, max } = self.rect;
        let rows = (min.y..max.y).filter_map(|y| {
            let row = self.row(min.with_y(y), self.rect.size().x as usize);
            let first = row.iter().position(|pixel| pixel.0 != 0)? as i32;
            let last = row.iter().rposition(|pixel| pixel.0 != 0)? as i32;
            Some(Rect::new(IVec2::new(min.x + first, y), IVec2::new(last - first + 1, 1)))
        });
        rows.fold(Rect::default(), Rect::union)
    }

    pub fn finish<P: Patch>(&self) -> Sprite<P> {
        Sprite::of(self)
    }
}
