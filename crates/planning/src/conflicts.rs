//! Where trains that kept their timetables exactly would need the same track at once.

use std::collections::BTreeMap;
use std::ops::Range;

use ensen_world::{StationId, TilePos};

use super::passage::Occupation;
use super::survey::Rivalry;
use super::{Duties, Schedule, Survey};
use ensen_sim::{ClockTime, LineId, Service, TripId};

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
            at: self.places.get(&station).copied().unwrap_or_default(),
        };
        conflicts.extend(self.stands(span.clone()).into_iter().filter_map(|stand| {
            Some(at_station(
                ConflictKind::Platform,
                [stand.trip, stand.taken_by?],
                stand.span.start,
                stand.station,
            ))
        }));
        for (head, schedule) in self.schedules().filter(|(_, it)| it.line.pattern_of.is_none()) {
            let duties = Duties::of(
                self.family(head),
                (span.clone(), &self.clock),
                schedule.line.trains.into(),
            );
            conflicts.extend(duties.lacking.into_iter().map(|trips| {
                let first_stop = self.schedules[&trips[0].line].line.stops[0].station;
                at_station(ConflictKind::TurnRound, trips, trips[0].start, first_stop)
            }));
        }
        conflicts.retain(|conflict| span.contains(&conflict.time));
        conflicts.sort_unstable_by_key(|conflict| (conflict.time, conflict.trips));
        conflicts
    }

    /// Where in the corridor its first train then is, if it is in the corridor at all.
    pub fn metres_of(&self, conflict: &Conflict) -> Option<f64> {
        let (trip, [from, to]) = (conflict.trips[0], self.corridor.between(conflict.between)?);
        let Schedule { service: Service { offsets: departures, .. }, passage, .. } =
            self.schedule(trip.line)?;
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
            let from =
                starts[1].partition_point(|&second| second < first - schedules[1].round_time());
            let near = starts[1][from..]
                .iter()
                .take_while(|&&second| second < first + schedules[0].round_time());
            pairs.extend(
                near.filter(|&&second| lines[0] != lines[1] || second != first)
                    .map(|second| (second - first, first)),
            );
        }
        pairs.sort_unstable();
        let gaps: Vec<_> = pairs.chunk_by(|a, b| a.0 == b.0).collect();
        let [first, second] = lines.map(|line| self.train_of(TripId { line, start: 0 }));
        let is_one_train = first == second;
        let mut earliest: BTreeMap<_, (ClockTime, &Rivalry, usize, usize)> = BTreeMap::new();
        for rivalry in rivalries {
            let [a, b] = [0, 1].map(|side| schedules[side].span(&rivalry.uses[side]));
            let is_back = [0, 1]
                .map(|side| rivalry.uses[side].from.call + 1 >= schedules[side].line.stops.len());
            let first = gaps.partition_point(|gap| gap[0].0 <= a.start - b.end);
            for index in (first..gaps.len()).take_while(|&index| gaps[index][0].0 < a.end - b.start)
            {
                let gap = gaps[index][0].0;
                if gap == 0 && is_one_train && rivalry.uses.iter().any(|it| it.stand.is_some()) {
                    continue;
                }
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
}

impl Schedule {
    pub(super) fn span(&self, held: &Occupation) -> Range<ClockTime> {
        self.time(held.from)..self.time(held.until)
    }
}
