//! The levels that stations and corridors would like to be at.

use ensen_world::Height;
use ensen_world::track::{Node, Piece};
use glam::DVec2;

use super::network::{Corridor, Network};
use super::sites::LEAD;
use crate::osm::Level;
use crate::place::grid::{Band, stakes};
use crate::place::land::{Land, Water};

/// In steps for each tile: between stations, and anywhere along the way.
const MEAN_GRADIENT: f32 = 0.16;
const GRADIENT: f32 = 0.25;
/// Tiles of a corridor's guide that its two stations take.
const STATION_TILES: usize = 14;
/// A station within so many tiles of a tunnel under water is deep enough for that.
const UNDER_WATER: f64 = 40.0;
/// Steps above the land, of a viaduct.
const VIADUCT: f32 = 3.0;

/// Each as near to the land, or as far below it, as the gradients between them allow.
pub fn site_levels(network: &Network, land: &Land) -> Vec<Height> {
    let wishes = network.sites.iter().enumerate().map(|(index, site)| {
        let corridor = &network.corridors[site.corridors[0]];
        let end = if corridor.ends[0] == index { 0 } else { corridor.guide.len() - 1 };
        let ground = land.surface(site.at);
        // One in a tunnel gives way to those in the open.
        match corridor.guide[end].1 {
            Level::Tunnel => {
                let guides = site.corridors.iter().flat_map(|&it| &network.corridors[it].guide);
                let near = guides.filter(|it| {
                    it.0.distance(site.at) < UNDER_WATER && land.water.at(it.0) != Water::None
                });
                let lowest =
                    near.map(|it| land.heights.at(it.0)).fold(land.heights.at(site.at), f32::min);
                (lowest - corridor.depth, 20.0)
            }
            Level::Bridge => (ground + VIADUCT, 1.0),
            Level::Ground => (ground.max(1.0), if site.beyond.is_some() { 20.0 } else { 1.0 }),
        }
    });
    let (mut levels, give): (Vec<f32>, Vec<f32>) = wishes.unzip();
    for _ in 0..200 {
        for Corridor { ends: [a, b], guide, .. } in &network.corridors {
            let most = MEAN_GRADIENT * guide.len().saturating_sub(STATION_TILES) as f32;
            let rise = levels[*b] - levels[*a];
            let excess = (rise - rise.clamp(-most, most)) / (give[*a] + give[*b]);
            levels[*a] += excess * give[*a];
            levels[*b] -= excess * give[*b];
        }
    }
    levels.into_iter().map(|it| it.round() as Height).collect()
}

/// A corridor's guide from port to port, with a level for each point.
pub struct Line {
    pub ports: [Node; 2],
    pub points: Vec<DVec2>,
    pub levels: Vec<f32>,
    pub is_surveyed: bool,
    kinds: Vec<Level>,
}

impl Line {
    pub fn new(corridor: &Corridor, ports: [Node; 2], land: &Land) -> Self {
        let guide = &corridor.guide;
        let middle = |port: Node| port.point().midpoint(port.beside(1).point());
        let leads = ports.map(|port| middle(port.ahead(LEAD)));
        let is_past =
            |end: usize, own: DVec2, at: DVec2| at.distance(own) > leads[end].distance(own) + 4.0;
        let rest = guide
            .iter()
            .map(|it| it.0)
            .filter(|&at| is_past(0, guide[0].0, at) && is_past(1, guide[guide.len() - 1].0, at));
        let corners =
            [middle(ports[0]), leads[0]].into_iter().chain(rest.filter(|_| corridor.is_surveyed));
        let points = stakes(&Vec::from_iter(corners.chain([leads[1], middle(ports[1])])));
        let last = points.len() - 1;
        let kinds: Vec<Level> =
            (0..=last).map(|index| guide[index * (guide.len() - 1) / last.max(1)].1).collect();

        // Through a hill or over a valley, it runs evenly from one piece of open line to the next.
        let ends = ports.map(|port| f32::from(port.level));
        let is_open = |&index: &usize| {
            kinds[index] == Level::Ground && land.water.at(points[index]) == Water::None
        };
        let open = (1..last).filter(is_open).map(|index| (index, land.surface(points[index])));
        let fixed: Vec<_> =
            [(0, ends[0])].into_iter().chain(open).chain([(last, ends[1])]).collect();
        let mut levels = vec![ends[0]];
        for &[(from, low), (to, high)] in fixed.array_windows() {
            levels.extend((from + 1..=to).map(|index| {
                let (even, at) = (
                    low + (high - low) * (index - from) as f32 / (to - from) as f32,
                    points[index],
                );
                match kinds[index] {
                    Level::Tunnel => even.min(land.heights.at(at) - corridor.depth),
                    Level::Bridge if to - from > 12 => even.max(land.surface(at) + VIADUCT),
                    _ => even.max(1.0),
                }
            }));
        }
        let mean = |index: usize| {
            let near = &levels[index.saturating_sub(6)..(index + 7).min(levels.len())];
            near.iter().sum::<f32>() / near.len() as f32
        };
        let mut levels: Vec<f32> = (0..=last).map(mean).collect();
        for end in ends {
            levels[0] = end;
            for index in 1..=last {
                levels[index] =
                    levels[index].clamp(levels[index - 1] - GRADIENT, levels[index - 1] + GRADIENT);
            }
            levels.reverse();
        }
        Self { ports, points, levels, is_surveyed: corridor.is_surveyed, kinds }
    }

    /// The points of a track that should lie on the land, and are near enough to it to bring it there.
    pub fn on_the_ground(&self, track: &[Piece], land: &Land) -> Vec<(DVec2, Height)> {
        const DEEPEST_CUTTING: f32 = 7.0;
        let band = Band::along(&self.points, 4);
        let stakes = track.iter().flat_map(|piece| {
            [0.0, 0.5].map(|share| (piece.position(share).truncate(), piece.levels().0))
        });
        let meant = stakes.filter(|&(at, level)| {
            let is_meant = |&(index, _): &(usize, f32)| {
                self.kinds[index] == Level::Ground
                    && (self.levels[index] - f32::from(level)).abs() < 1.5
            };
            band.0.get(&ensen_world::TilePos::containing(at)).is_some_and(is_meant)
                && (land.surface(at) - f32::from(level)).abs() < DEEPEST_CUTTING
        });
        meant.collect()
    }
}
