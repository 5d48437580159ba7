//! Where a wished timetable is tightest.

use std::collections::{BTreeMap, BTreeSet};

use ensen_sim::{ClockTime, Game, LineId};
use ensen_world::track::{PieceId, Way};
use ensen_world::{StationId, TilePos};

use super::pattern::Pattern;
use crate::Schedule;
use crate::passage::Occupation;

/// A station, or the track between two.
#[derive(Clone, Debug, PartialEq)]
pub struct Bottleneck {
    /// At a platform, the same twice.
    pub between: [StationId; 2],
    /// Its piece that is held for the greatest share of the time, and that share. 1 is all the time.
    pub at: TilePos,
    pub load: f64,
    /// A line that runs there, and its calls before and after.
    pub(crate) line: LineId,
    pub(crate) calls: [usize; 2],
    pub(super) pieces: BTreeSet<PieceId>,
}

/// For each piece of a line's usual route, the stations on either side, whether it stops there or not.
fn sections(game: &Game, schedule: &Schedule) -> BTreeMap<PieceId, [StationId; 2]> {
    let station = |way: &Way| Some(game.world().network().get(way.piece())?.platform?.station);
    let mut sections = BTreeMap::new();
    for call in 0..schedule.line.call_count() {
        let (leg, mut last) = (
            &schedule.route.legs[(call + 1) % schedule.route.legs.len()][0],
            schedule.line.call(call).station,
        );
        for (index, way) in leg.ways.iter().enumerate() {
            last = station(way).unwrap_or(last);
            sections.insert(
                way.piece(),
                [last, leg.ways[index..].iter().find_map(station).unwrap_or(last)],
            );
        }
    }
    sections
}

impl Bottleneck {
    /// Every place that the patterns use, the busiest first.
    pub(super) fn all(game: &Game, patterns: &[Pattern], grid: ClockTime) -> Vec<Self> {
        let uses = || {
            patterns
                .iter()
                .flat_map(|it| it.schedule.passage.occupations.iter().map(move |held| (it, held)))
        };
        let mut loads = BTreeMap::new();
        for (pattern, held) in uses() {
            let (span, interval) = (pattern.schedule.span(held), pattern.steps as ClockTime * grid);
            *loads.entry(held.way.piece()).or_insert(0.0) +=
                (span.end - span.start.max(0)) as f64 / interval as f64;
        }
        let mut places: BTreeMap<[StationId; 2], Self> = BTreeMap::new();
        for pattern in patterns {
            let sections = sections(game, &pattern.schedule);
            let mut holds: Vec<&Occupation> = pattern.schedule.passage.occupations.iter().collect();
            holds.sort_by_key(|held| held.from);
            // All that the train takes at once is one stretch, though it frees it bit by bit.
            for taken in holds.chunk_by(|a, b| a.from == b.from) {
                let opposed =
                    taken.iter().filter(|held| game.rail().usage().is_used(held.way.reversed()));
                let (is_single_track, left) =
                    (2 * opposed.count() > taken.len(), taken[0].from.call);
                let calls = [
                    left,
                    taken.iter().filter_map(|held| held.stand).max().unwrap_or(0).max(left + 1),
                ];
                let section = |held: &Occupation| sections.get(&held.way.piece()).copied();
                let stops = calls.map(|call| pattern.schedule.line.call(call).station);
                let ends = [(taken[0], 0), (taken[taken.len() - 1], 1)]
                    .map(|(held, end)| section(held).unwrap_or(stops)[end]);
                for held in taken {
                    let between = section(held).filter(|_| !is_single_track).unwrap_or(ends);
                    let (piece, line) = (held.way.piece(), pattern.id);
                    let here = Self {
                        between,
                        at: game.world().network()[piece].start.tile(),
                        load: loads[&piece],
                        line,
                        calls,
                        pieces: BTreeSet::new(),
                    };
                    let place = places
                        .entry([between[0].min(between[1]), between[0].max(between[1])])
                        .or_insert(here.clone());
                    if here.load >= place.load {
                        *place = Self { pieces: std::mem::take(&mut place.pieces), ..here };
                    }
                    place.pieces.insert(piece);
                }
            }
        }
        let mut places = Vec::from_iter(places.into_values());
        places.sort_by(|a, b| b.load.total_cmp(&a.load));
        places
    }
}
