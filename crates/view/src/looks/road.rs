//! A road on the land, painted on its tile.

use ensen_art::{Lamp, Paint, TILE};
use ensen_world::road::{Road, RoadKind};
use ensen_world::{Direction, Ground, Surface};
use glam::Vec2;
use smallvec::SmallVec;

use super::cover::{LAMP_AT, quarter_turns};
use super::soil::{Grain, natural, paving, rgb};

/// Half the width of a painted line, in tiles.
const LINE: f32 = 0.014;
/// A bend is drawn in so many straight parts.
const PARTS: u8 = 6;

/// Where a point lies from one of the tile's centre lines.
#[derive(Clone, Copy)]
struct Offset {
    /// From 0 in the middle of the tile to 0.5 where the line leaves it.
    along: f32,
    across: f32,
}

/// From the middle of a tile to the edge or the corner that a way leaves by. Pictures have y to the north.
fn reach(way: Direction) -> Vec2 {
    way.step().as_vec2() * Vec2::new(0.5, -0.5)
}

/// The line runs on beyond `to`, into the next tile.
fn offset(point: Vec2, [from, to]: [Vec2; 2], most: f32) -> (f32, f32) {
    let share = ((point - from).dot(to - from) / from.distance_squared(to)).clamp(0.0, most);
    (share, point.distance(from.lerp(to, share)))
}

/// A road with two arms rounds its bend. A square street does not, since houses stand at its corner.
fn offsets(road: Road, point: Vec2) -> SmallVec<Offset, 4> {
    let arm = |[from, to]: [Vec2; 2]| {
        let (share, across) = offset(point, [from, to], 2.0);
        Offset { along: share / 2.0, across }
    };
    let ends: SmallVec<Vec2, 4> = road.ways().map(reach).collect();
    let mut offsets: SmallVec<Offset, 4> = match ends[..] {
        [a, b] if a.dot(b) <= 0.0 && !(road.kind == RoadKind::Street && road.is_square()) => {
            let curve = |part: u8| {
                let share = f32::from(part) / f32::from(PARTS);
                a * (1.0 - share) * (1.0 - share) + b * share * share
            };
            let parts = (0..PARTS).map(|part| {
                let (share, across) = offset(point, [curve(part), curve(part + 1)], 1.0);
                Offset { along: ((f32::from(part) + share) / f32::from(PARTS) - 0.5).abs(), across }
            });
            parts.collect()
        }
        _ => ends.iter().map(|&end| arm([Vec2::ZERO, end])).collect(),
    };
    for corner in Direction::all().filter(|&corner| road.has_verge(corner)) {
        let (at, along) = (reach(corner), reach(corner.turned(2)));
        offsets.extend([along, -along].map(|along| arm([at + along, at])));
    }
    offsets
}

pub(super) fn paint(road: Road, grain: Grain) -> Paint {
    let (from_middle, half_width) = (grain.at - 0.5, road.kind.half_width());
    let nearest =
        offsets(road, from_middle).into_iter().min_by(|a, b| a.across.total_cmp(&b.across));
    let Offset { along, across } = nearest.unwrap_or(Offset { along: 0.0, across: 1.0 });
    let (outside, is_junction) = (across - half_width, road.links.count_ones() > 2);
    let is_dash = (0.12..0.38).contains(&along);
    let is_marked = match road.kind {
        RoadKind::Lane => !is_junction && (outside + 0.025).abs() < 0.6 * LINE,
        _ if is_junction => {
            road.is_square()
                && outside < -0.02
                && ((across + 0.025) * 10.0).fract() < 0.5
                && (half_width + 0.02..0.48).contains(&along)
        }
        RoadKind::Street => is_dash && across < LINE,
        RoadKind::Avenue => is_dash && (across - 0.235).abs() < LINE,
    };
    let has_median = road.kind == RoadKind::Avenue && !is_junction;
    let is_paved = road.kind != RoadKind::Lane && (across < 0.5 || road.is_square());
    let asphalt = [0x8a8a88, 0x777a80, 0x696c73][road.kind as usize];
    let colour = match outside {
        0.03.. if is_paved => paving(grain),
        0.0.. if is_paved => rgb(0xdcd9d0),
        _ if outside > 0.0 => {
            let soil = natural([road.soil; 4], Grain { variant: 0, ..grain }).1.colour;
            soil.lerp(rgb(0xb3a88e), (1.0 - outside / 0.06).max(0.0))
        }
        _ if has_median && across < 0.035 => {
            natural([ensen_world::Soil::Woodland; 4], grain).1.colour
        }
        _ if has_median && across < 0.055 => rgb(0xdcd9d0),
        _ if is_marked => rgb(0xe6e5de),
        _ => rgb(asphalt) * (1.0 + 0.03 * grain.speckle(26.0, 21) + 0.1 * outside),
    };
    let is_central = Ground::from(Surface::Road(road)).is_straight_avenue();
    let lamp = grain.variant.checked_sub(1).map(|quarters| Lamp {
        at: quarter_turns(LAMP_AT * if is_central { 0.0 } else { 0.35 }, quarters).extend(2.0),
        radius: 9.0,
    });
    let glow = lamp.map(|lamp| lamp.light_on((from_middle * TILE).extend(0.0), colour) * 0.8);
    Paint { glow: glow.unwrap_or_default(), ..colour.into() }
}
