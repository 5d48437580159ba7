//! How long it takes to walk to a station. Streets are quick, and water and cliffs are in the way.

use std::sync::Arc;

use ensen_world::{Direction, Tile, TilePos, TileRect, Uses, World};
use glam::DVec2;
use serde::{Deserialize, Serialize};

/// Seconds of train time for a tile.
const ON_STREET: u8 = 5;
const OFF_STREET: u8 = 9;
/// Steps between neighbouring tiles that nobody climbs.
const CLIFF: u16 = 4;
/// Platforms within so many tiles of a station's middle take no time to walk along.
const HALF_STATION: f64 = 5.0;
/// Platforms further than this from a station's first are not walked to.
const LONGEST_STATION: i32 = 64;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Catchment {
    pub area: TileRect,
    /// Seconds from each tile, row by row.
    walks: Arc<[u8]>,
}

/// From 1 at a station's door down to 0.35 at the end of the longest walk.
pub fn closeness(walk: u8) -> f32 {
    1.0 - 0.65 * f32::from(walk) / f32::from(Catchment::LONGEST_WALK)
}

impl Catchment {
    /// In seconds of train time.
    pub const LONGEST_WALK: u8 = 110;
    /// Nobody walks as far to a stop in the street.
    pub const LONGEST_TO_STOP: u8 = 60;

    /// All that could be within a walk of the platforms.
    pub(crate) fn reach(world: &World, platforms: &[TilePos], longest: u8) -> TileRect {
        let Some(&first) = platforms.first() else { return TileRect::default() };
        let (min, max) = platforms.iter().fold((first, first), |(min, max), at| {
            (
                TilePos::new(min.x.min(at.x), min.y.min(at.y)),
                TilePos::new(max.x.max(at.x), max.y.max(at.y)),
            )
        });
        let station =
            TileRect::spanning(min, max).intersection(TileRect::of(first).grown(LONGEST_STATION));
        station.grown((longest / ON_STREET).into()).intersection(world.area())
    }

    /// As far as a walk of `longest` seconds.
    pub fn around(world: &World, platforms: &[TilePos], longest: u8) -> Self {
        let area = Self::reach(world, platforms, longest);
        let width = area.size().x;
        let index = |at: TilePos| ((at.y - area.min.y) * width + at.x - area.min.x) as usize;
        let tiles: Vec<Tile> = area.tiles().filter_map(|at| world.tile(at)).collect();
        let mut walks = vec![u8::MAX; tiles.len()];
        // By the seconds that they take to reach.
        let mut frontier = vec![Vec::new(); usize::from(longest) + 1];
        // Trains stop in the middle of a long station, so its far ends are a walk away.
        let middle = platforms.iter().map(|at| at.centre()).sum::<DVec2>() / platforms.len() as f64;
        let mut is_platform = vec![false; tiles.len()];
        for &at in platforms.iter().filter(|&&at| area.contains(at)) {
            let tiles = ((at.centre() - middle).abs().max_element() - HALF_STATION).max(0.0);
            let walk = (tiles * f64::from(ON_STREET)).min(longest.into()) as u8;
            (walks[index(at)], is_platform[index(at)]) = (walk, true);
            frontier[usize::from(walk)].push(at);
        }
        let steps: Vec<_> = Direction::all().map(|way| (way.step(), way)).collect();
        for walk in 0..=longest {
            for at in std::mem::take(&mut frontier[usize::from(walk)]) {
                if walk > walks[index(at)] {
                    continue;
                }
                let here = tiles[index(at)];
                let spans = world
                    .spans_on(at)
                    .filter(|it| here.ground.is_road() && it.deck_at(at).is_none());
                for span in spans.filter(|span| area.contains(span.other_end(at))) {
                    let further = i32::from(walk) + i32::from(ON_STREET) * (span.length() + 1);
                    let next = span.other_end(at);
                    if further < walks[index(next)].min(longest + 1).into() {
                        walks[index(next)] = further as u8;
                        frontier[further as usize].push(next);
                    }
                }
                for &(step, way) in steps.iter().filter(|it| area.contains(at + it.0)) {
                    let (next, there) = (index(at + step), &tiles[index(at + step)]);
                    let further = walk
                        + match (way.is_diagonal(), there.ground.is_road()) {
                            (true, true) if here.ground.has_road_to(way) => ON_STREET * 3 / 2,
                            (true, _) => OFF_STREET * 3 / 2,
                            (false, true) => ON_STREET,
                            (false, false) => OFF_STREET,
                        };
                    // Stairs lead from a platform to the ground at any height.
                    let is_open = || {
                        !there.is_wet()
                            && (is_platform[index(at)] || here.base.abs_diff(there.base) < CLIFF)
                    };
                    if further < walks[next] && further <= longest && is_open() {
                        walks[next] = further;
                        frontier[usize::from(further)].push(at + step);
                    }
                }
            }
        }
        Self { area, walks: walks.into() }
    }

    pub(crate) fn lies_within(&self, map: TileRect) -> bool {
        let is_on_map = |at: TilePos| map.grown(1).contains(at);
        is_on_map(self.area.min)
            && is_on_map(self.area.max)
            && self.walks.len() == self.area.size().element_product() as usize
            && self.walks.iter().all(|&walk| walk <= Self::LONGEST_WALK || walk == u8::MAX)
    }

    /// In seconds of train time.
    #[inline]
    pub fn walk(&self, at: TilePos) -> Option<u8> {
        let within = self.area.contains(at).then(|| at - self.area.min)?;
        Some(self.walks[(within.y * self.area.size().x + within.x) as usize])
            .filter(|&walk| walk != u8::MAX)
    }

    /// The middle tile of each building within a walk, with its uses and that walk.
    pub fn buildings<'a>(&'a self, world: &'a World) -> impl Iterator<Item = (TilePos, Uses, u8)> {
        world.structures_in(self.area).filter_map(|structure| {
            let middle = World::middle_of(structure.footprint(world.catalogue()));
            Some((middle, world.catalogue().structure(structure.kind).uses, self.walk(middle)?))
        })
    }
}
