//! Cuts a landform into tiles. Neighbours share a corner unless a cliff parts them.

use glam::IVec2;

use crate::Landform;
use ensen_world::{Height, Tile, TilePos, TileRect};

/// A difference between neighbouring heights that is too much for a slope.
const CLIFF: f32 = 3.5;

impl Landform {
    /// A tile is sea exactly where its height is below zero.
    pub fn tile(&self, at: TilePos) -> Tile {
        let own = self.height(at);
        let mut corners = Tile::CORNERS.map(|offset| self.corner(at + offset, own));
        if own < 0.0 && corners.iter().all(|&corner| corner >= 0) {
            corners = [-1; 4];
        }
        let tile = Tile::flat(0).with_corners(corners);
        let river = self
            .fresh_water
            .get(self.index(at))
            .copied()
            .filter(|&level| level > tile.base && self.drains(at, level));
        Tile { water: river.unwrap_or(if own < 0.0 { 0 } else { Tile::DRY }), ..tile }
    }

    /// Whether water at a level on a tile has a river bed beside it to run into.
    fn drains(&self, at: TilePos, level: Height) -> bool {
        TileRect::of(at).grown(1).tiles().any(|near| {
            let theirs = self.fresh_water[self.index(near)];
            theirs <= level && self.height(near) < f32::from(theirs) - 1.0
        })
    }

    /// The mean of those tiles around a corner that no cliff parts from the one at height `own`.
    #[inline]
    fn corner(&self, corner: TilePos, own: f32) -> Height {
        let around @ [a, b, c, d] = self.around(corner);
        let (least, most) = (a.min(b).min(c.min(d)), a.max(b).max(c.max(d)));
        // Nearly everywhere there is no cliff, and so nothing to search for.
        let (mean, high) =
            if most - least < CLIFF { ((a + b + c + d) / 4.0, most) } else { joined(around, own) };
        // `floor` is a call into the C library, and a thirtieth of the whole generator.
        let (rounded, cut) = (mean + 0.5, (mean + 0.5) as Height);
        let level = cut - Height::from(f32::from(cut) > rounded);
        if high >= 0.0 { level.max(0) } else { level.min(-1) }
    }

    /// The heights of the four tiles that meet at the north-west corner of `corner`.
    #[inline]
    pub(crate) fn around(&self, corner: TilePos) -> [f32; 4] {
        let height = |index: usize| self.height(corner + (Tile::CORNERS[index] - IVec2::ONE));
        [height(0), height(1), height(2), height(3)]
    }
}

/// The mean and the greatest of the heights that no cliff parts from `own`.
fn joined(around: [f32; 4], own: f32) -> (f32, f32) {
    let (mut low, mut high) = (own, own);
    for _ in 0..3 {
        for height in around {
            if height > low - CLIFF && height < high + CLIFF {
                (low, high) = (low.min(height), high.max(height));
            }
        }
    }
    let joined = around.into_iter().filter(|height| (low..=high).contains(height));
    let (sum, count) = joined.fold((0.0, 0.0), |(sum, count), height| (sum + height, count + 1.0));
    (sum / count, high)
}
