//! Where trains that kept their timetables exactly would need the same track at once.

use std::collections::BTreeMap;
use std::ops::Range;

use ensen_world::{StationId, TilePos};
use smallvec::SmallVec;

use super::passage::Occupation;
use super::survey::Rivalry;
use super::{Schedule, Survey};
use ensen_sim::{ClockTime, LAYOVER_SECONDS, LineId, TripId};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ConflictKind {
    /// On single track, or across a junction.
    Opposing,
    Headway,
    Platform,
    /// No train is back in time for the first trip. The second is the one that would bring it.
    TurnRound,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Conflict {
    pub kind: ConflictKind,
    /// The one that would have to wait is first.
    pub trips: [TripId; 2],
    pub time: ClockTime,
    /// The stops of the first trip on either side; at a platform, the same twice.
    pub between: [StationId; 2],
    pub at: TilePos,
}

/// A platform, from when it is set aside for a train until that has left it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Stand {
    pub trip: TripId,
    pub station: StationId,
    pub platform: u8,
    pub span: Range<ClockTime>,
    /// The trip that has it already.
    pub taken_by: Option<TripId>,
}

impl Survey {
    /// In order of time. Two trips that stay too close are named once for each direction.
    pub fn conflicts(&self, span: Range<ClockTime>) -> Vec<Conflict> {
        let starts: BTreeMap<_, _> =
            self.schedules().map(|(id, schedule)| (id, schedule.starts(&span))).collect();
        let mut conflicts = Vec::new();
        for (lines, rivalries) in &self.rivalries {
            self.on_the_way(*lines, lines.map(|id| &starts[&id][..]), rivalries, &mut conflicts);
        }
        let at_station = |kind, trips, time, station| Conflict {
            kind,
            trips,
            time,
            between: [station; 2],
            at: self.places[&station],
        };
        conflicts.extend(self.stands(span.clone()).into_iter().filter_map(|stand| {
            Some(at_station(
                ConflictKind::Platform,
                [stand.trip, stand.taken_by?],
                stand.span.start,
                stand.station,
            ))
        }));
        for (line, schedule) in self.schedules() {
            let turns =
                starts[&line].iter().zip(starts[&line].iter().skip(schedule.line.trains.into()));
            conflicts.extend(turns.filter(|(out, next)| **next < **out + schedule.round()).map(
                |(&out, &next)| {
                    let trips = [next, out].map(|start| TripId { line, start });
                    at_station(ConflictKind::TurnRound, trips, next, schedule.line.stops[0].station)
                },
            ));
        }
        conflicts.retain(|conflict| span.contains(&conflict.time));
        conflicts.sort_unstable_by_key(|conflict| (conflict.time, conflict.trips));
        conflicts
    }

    /// Where in the corridor its first train then is, if it is in the corridor at all.
    pub fn metres_of(&self, conflict: &Conflict) -> Option<f64> {
        let (trip, [from, to]) = (conflict.trips[0], self.corridor.between(conflict.between)?);
        let Schedule { departures, passage, .. } = self.schedule(trip.line)?;
        let call = departures
            .partition_point(|&time| trip.start + time <= conflict.time)
            .clamp(1, passage.timings.len())
            - 1;
        let share = (conflict.time - trip.start - departures[call]) as f64
            / passage.running(call).max(1) as f64;
        Some(from + (to - from) * share.clamp(0.0, 1.0))
    }

    /// Whether two trips clash depends only on the gap between their starts.
    fn on_the_way(
        &self,
        lines: [LineId; 2],
        starts: [&[ClockTime]; 2],
        rivalries: &[Rivalry],
        conflicts: &mut Vec<Conflict>,
    ) {
        let schedules = lines.map(|id| &self.schedules[&id]);
        let mut pairs: Vec<(ClockTime, ClockTime)> = Vec::new();
        for &first in starts[0] {
            let from = starts[1].partition_point(|&second| second < first - schedules[1].round());
            let near = starts[1][from..]
                .iter()
                .take_while(|&&second| second < first + schedules[0].round());
            pairs.extend(
                near.filter(|&&second| lines[0] != lines[1] || second != first)
                    .map(|second| (second - first, first)),
            );
        }
        pairs.sort_unstable();
        let gaps: Vec<_> = pairs.chunk_by(|a, b| a.0 == b.0).collect();
        let mut earliest: BTreeMap<_, (ClockTime, &Rivalry, usize, usize)> = BTreeMap::new();
        for rivalry in rivalries {
            let [a, b] = [0, 1].map(|side| schedules[side].span(&rivalry.uses[side]));
            let is_back = [0, 1]
                .map(|side| rivalry.uses[side].from.call + 1 >= schedules[side].line.stops.len());
            let first = gaps.partition_point(|gap| gap[0].0 <= a.start - b.end);
            for index in (first..gaps.len()).take_while(|&index| gaps[index][0].0 < a.end - b.start)
            {
                let gap = gaps[index][0].0;
                let (time, later) =
                    (a.start.max(b.start + gap), usize::from(b.start + gap > a.start));
                // A line's trips meet each other in either order.
                let is_mirrored = lines[0] == lines[1] && gap < 0;
                let (key, time) = if is_mirrored {
                    ((-gap, [is_back[1], is_back[0]]), time - gap)
                } else {
                    ((gap, is_back), time)
                };
                let kept = earliest.entry(key).or_insert((time, rivalry, later, index));
                if time < kept.0 {
                    *kept = (time, rivalry, later, index);
                }
            }
        }
        for (_, rivalry, later, index) in earliest.into_values() {
            let (own, schedule) = (&rivalry.uses[later], schedules[later]);
            let kind = match rivalry.uses {
                [a, b] if a.stand.is_some() || b.stand.is_some() => ConflictKind::Platform,
                [a, b] if a.way == b.way => ConflictKind::Headway,
                _ => ConflictKind::Opposing,
            };
            let platform = (0..2).find_map(|side| {
                Some(schedules[side].line.call(rivalry.uses[side].stand?).station)
            });
            let leg = [0, 1].map(|next| schedule.line.call(own.from.call + next).station);
            conflicts.extend(gaps[index].iter().map(|&(gap, first)| {
                let trips = [
                    TripId { line: lines[0], start: first },
                    TripId { line: lines[1], start: first + gap },
                ];
                Conflict {
                    kind,
                    trips: [trips[later], trips[1 - later]],
                    time: trips[later].start + schedule.time(own.from),
                    between: platform.map_or(leg, |station| [station; 2]),
                    at: rivalry.at,
                }
            }));
        }
    }

    /// Each train takes the first of its platforms that is free, as it would in the game.
    pub fn stands(&self, span: Range<ClockTime>) -> Vec<Stand> {
        let mut wanted: Vec<(Stand, SmallVec<u8, 8>)> = Vec::new();
        for (line, schedule) in self.schedules() {
            let (starts, calls) = (schedule.starts(&span), schedule.line.call_count());
            let mut spans = vec![None::<Range<ClockTime>>; calls + 1];
            for held in &schedule.passage.occupations {
                let (Some(call), new) = (held.stand, schedule.span(held)) else { continue };
                let span = spans[call].get_or_insert(new.clone());
                *span = span.start.min(new.start)..span.end.max(new.end);
            }
            // A train that is to leave again soon stays at its platform, and is that trip's train.
            let mut turning: BTreeMap<ClockTime, ClockTime> = BTreeMap::new();
            for (index, &start) in starts.iter().enumerate() {
                let (back, trip) = (start + schedule.round(), TripId { line, start });
                let soon = starts[index..]
                    .iter()
                    .take_while(|&&next| next <= back + self.clock.on_face(LAYOVER_SECONDS));
                let overdue = starts
                    .get(index + usize::from(schedule.line.trains.max(1)))
                    .filter(|&&next| next < back);
                let next = overdue
                    .into_iter()
                    .chain(soon.filter(|&&next| next >= back))
                    .copied()
                    .find(|next| !turning.contains_key(next));
                for (call, span) in spans.iter().enumerate() {
                    let Some(mut span) =
                        span.as_ref().map(|span| start + span.start..start + span.end)
                    else {
                        continue;
                    };
                    if let Some(next) = next.filter(|_| call == calls) {
                        turning.insert(next, span.start);
                        continue;
                    } else if call == 0 {
                        span.start =
                            turning.get(&start).map_or(span.start, |&back| back.min(span.start));
                    }
                    let platforms: SmallVec<_, 8> =
                        schedule.route.legs[call % calls].iter().map(|leg| leg.platform).collect();
                    let station = schedule.line.call(call).station;
                    wanted.push((
                        Stand { trip, station, platform: platforms[0], span, taken_by: None },
                        platforms,
                    ));
                }
            }
        }
        wanted.sort_by_cached_key(|(stand, _)| (stand.station, stand.span.start));
        for station in wanted.chunk_by_mut(|a, b| a.0.station == b.0.station) {
            let mut holders = [None::<(TripId, ClockTime)>; 256];
            for (stand, platforms) in station {
                let holder = |platform: u8| {
                    holders[usize::from(platform)]
                        .filter(|held| held.1 > stand.span.start && held.0 != stand.trip)
                };
                let platform = platforms
                    .iter()
                    .copied()
                    .find(|&platform| holder(platform).is_none())
                    .unwrap_or(stand.platform);
                (stand.taken_by, stand.platform) = (holder(platform).map(|held| held.0), platform);
                holders[usize::from(platform)] = Some((stand.trip, stand.span.end));
            }
        }
        wanted.into_iter().map(|(stand, _)| stand).collect()
    }
}

impl Schedule {
    pub(super) fn span(&self, held: &Occupation) -> Range<ClockTime> {
        self.time(held.from)..self.time(held.until)
    }
}
