//! Where the sea is. An extract cuts its coastline off anywhere, so that seldom closes round the sea.

use ensen_world::{TilePos, TileRect};
use glam::DVec2;
use rustc_hash::FxHashMap;

use super::grid::{Band, Grid, clipped, stakes};
use crate::osm::{Feature, Kind, Level};

/// In tiles: how much of a chain says which way it would go on, and how much of it belongs to its end.
const TREND: f64 = 100.0;
const END: i32 = 6;

/// Each end of a chain, with the chain's trend there.
fn loose_ends(segments: &[[DVec2; 2]]) -> Vec<(DVec2, DVec2)> {
    let key = |at: DVec2| at.to_array().map(f64::to_bits);
    let [after, before] = [0, 1].map(|from| {
        FxHashMap::from_iter(segments.iter().map(|ends| (key(ends[from]), ends[1 - from])))
    });
    let mut ends = Vec::new();
    for (side, inwards, outwards, sign) in [(0, &after, &before, 1.0), (1, &before, &after, -1.0)] {
        for end in segments.iter().map(|it| it[side]).filter(|&it| !outwards.contains_key(&key(it)))
        {
            let mut chain = std::iter::successors(Some(end), |&it| inwards.get(&key(it)).copied())
                .take(segments.len() + 1);
            let far = chain
                .try_fold(end, |_, it| if it.distance(end) < TREND { Ok(it) } else { Err(it) });
            let (Ok(far) | Err(far)) = far;
            ends.push((end, (far - end) * sign));
        }
    }
    ends
}

/// Each tile is on the side of the nearest piece of coastline. Past a loose end, the coast keeps to its trend,
/// and floods nothing that is nearer to a street or a building.
pub fn sea_by_coast(features: &[Feature], map: TileRect) -> Option<Grid<bool>> {
    let coast = features.iter().filter(|it| it.kind == Kind::Coast).flat_map(Feature::segments);
    let segments = Vec::from_iter(coast.filter(|[a, b]| a != b));
    let mut nearest = Grid::new(map, |_| None::<(f64, bool)>);
    for [a, b] in segments.iter().filter_map(|&ends| clipped(ends, map, 2.0)) {
        let along = (b - a).normalize_or_zero();
        for at in Band::along(&stakes(&[a, b]), 2).0.into_keys().filter(|&at| map.contains(at)) {
            let (offset, across) = (at.centre() - a, along.perp_dot(at.centre() - a));
            // At a corner two segments are as near. The one that the tile is more abreast of decides.
            let distance = offset.distance(along * offset.dot(along).clamp(0.0, a.distance(b)))
                - 1e-4 * across.abs();
            if distance < 2.0 && nearest[at].is_none_or(|it| distance < it.0) {
                nearest[at] = Some((distance, across > 0.0));
            }
        }
    }
    let (ends, mut shores) =
        (loose_ends(&segments), Grid::new(map, |at| nearest[at].map(|it| (it.1, None))));
    for (index, &(end, _)) in (0_u32..).zip(&ends) {
        let near = TileRect::of(TilePos::containing(end)).grown(END).intersection(map);
        for at in near.tiles() {
            shores[at] = shores[at].map(|(is_sea, _)| (is_sea, Some(index)));
        }
    }
    // The same again, where streets and buildings count as land.
    let mut settled = Grid::new(map, |at| nearest[at].map(|_| false));
    let built = features
        .iter()
        .filter(|it| matches!(it.kind, Kind::Building(..) | Kind::Road(_, Level::Ground)));
    for at in built
        .flat_map(Feature::segments)
        .map(|ends| TilePos::containing(ends[0]))
        .filter(|&at| map.contains(at))
    {
        settled[at].get_or_insert(true);
    }
    let (sides, settled) = (shores.filled(), settled.filled());
    let is_sea = |at: TilePos| match (nearest[at], sides[at]) {
        (None, Some((is_sea, Some(index)))) => {
            let (end, trend) = ends[index as usize];
            let is_beyond =
                trend.length() > TREND / 2.0 && at.centre().distance(end) > f64::from(END);
            settled[at] != Some(true)
                && if is_beyond { trend.perp_dot(at.centre() - end) > 0.0 } else { is_sea }
        }
        (_, side) => side.is_some_and(|it| it.0),
    };
    sides.cells[0].map(|_| Grid::new(map, is_sea))
}
