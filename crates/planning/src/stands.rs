//! Which train has which platform, and when.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use ensen_sim::{ClockTime, LAYOVER_SECONDS, LineId, TripId};
use ensen_world::StationId;
use smallvec::SmallVec;

use super::{Schedule, Survey};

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

type Platforms = SmallVec<u8, 8>;

impl Schedule {
    /// By call, and by whether the train comes onto the track there.
    fn stand_spans(&self) -> BTreeMap<(usize, bool), Range<ClockTime>> {
        let mut spans = BTreeMap::new();
        for held in &self.passage.occupations {
            let (Some(call), new) = (held.stand, self.span(held)) else { continue };
            let span: &mut Range<_> =
                spans.entry((call, held.from.after < 0)).or_insert(new.clone());
            *span = span.start.min(new.start)..span.end.max(new.end);
        }
        spans
    }

    fn platforms(&self, call: usize) -> Platforms {
        let legs = if call == self.line.call_count() {
            &self.route.legs[0]
        } else {
            self.route.berths(call)
        };
        legs.iter().map(|leg| leg.platform).collect()
    }
}

impl Survey {
    /// A train that is to leave again soon stays at its platform. Gives each such trip with the one before.
    fn turns(&self, head: LineId, span: &Range<ClockTime>) -> BTreeMap<TripId, TripId> {
        let trips = self.family(head).flat_map(|(line, _)| {
            self.schedules[&line].starts(span).into_iter().map(move |start| TripId { line, start })
        });
        let mut trips: Vec<TripId> = trips.collect();
        trips.sort_by_key(|trip| trip.start);
        let back = |trip: &TripId| trip.start + self.schedules[&trip.line].round_time();
        let mut arrivals: Vec<(usize, &TripId)> = trips.iter().enumerate().collect();
        arrivals.sort_by_key(|(_, trip)| back(trip));
        let (is_alone, mut turns) = (self.family(head).count() == 1, BTreeMap::new());
        for (index, trip) in arrivals {
            let (schedule, back) = (&self.schedules[&trip.line], back(trip));
            let (line, calls) = (&schedule.line, schedule.line.call_count());
            let horizon =
                back + self.clock.on_face(LAYOVER_SECONDS + 2.0 * schedule.yard.seconds());
            let soon = trips[trips.partition_point(|it| it.start < back)..]
                .iter()
                .take_while(|it| it.start <= horizon);
            let overdue = trips
                .get(index + usize::from(line.trains.max(1)))
                .filter(|it| is_alone && it.start < back);
            let fits = |next: &&TripId| {
                let other = &self.schedules[&next.line];
                !turns.contains_key(*next)
                    && schedule.seconds_away(calls) == 0.0
                    && other.line.call(0).station == line.call(calls).station
                    && other.platforms(0).iter().any(|it| schedule.platforms(calls).contains(it))
            };
            if let Some(&next) = overdue.into_iter().chain(soon).find(fits) {
                turns.insert(next, *trip);
            }
        }
        turns
    }

    fn wanted_stands(&self, span: &Range<ClockTime>) -> Vec<(Stand, Platforms)> {
        let heads = self.schedules().filter(|(_, it)| it.line.pattern_of.is_none());
        let before: BTreeMap<_, _> = heads.flat_map(|(head, _)| self.turns(head, span)).collect();
        let staying: BTreeSet<_> = before.values().collect();
        let spans: BTreeMap<_, _> =
            self.schedules().map(|(id, it)| (id, it.stand_spans())).collect();
        let came = |trip: &TripId| {
            Some(
                trip.start
                    + spans[&trip.line]
                        .get(&(self.schedules[&trip.line].line.call_count(), false))?
                        .start,
            )
        };
        let mut wanted = Vec::new();
        for (line, schedule) in self.schedules() {
            for start in schedule.starts(span) {
                let trip = TripId { line, start };
                for (&(call, _), span) in &spans[&line] {
                    if call == schedule.line.call_count() && staying.contains(&trip) {
                        continue;
                    }
                    let came = before.get(&trip).filter(|_| call == 0).and_then(came);
                    let span =
                        came.unwrap_or(ClockTime::MAX).min(start + span.start)..start + span.end;
                    let (station, platforms) =
                        (schedule.line.call(call).station, schedule.platforms(call));
                    wanted.push((
                        Stand { trip, station, platform: platforms[0], span, taken_by: None },
                        platforms,
                    ));
                }
            }
        }
        wanted
    }

    /// Each train takes the first of its platforms that is free, as it would in the game.
    pub fn stands(&self, span: Range<ClockTime>) -> Vec<Stand> {
        let mut wanted = self.wanted_stands(&span);
        wanted.sort_by_cached_key(|(stand, _)| (stand.station, stand.span.start));
        for station in wanted.chunk_by_mut(|a, b| a.0.station == b.0.station) {
            let mut holders = [None::<(TripId, ClockTime)>; 256];
            for (stand, platforms) in station {
                let holder = |platform: u8| {
                    holders[usize::from(platform)].filter(|held| {
                        held.1 > stand.span.start
                            && self.train_of(held.0) != self.train_of(stand.trip)
                    })
                };
                let platform = platforms
                    .iter()
                    .copied()
                    .find(|&platform| holder(platform).is_none())
                    .unwrap_or(stand.platform);
                (stand.taken_by, stand.platform) = (holder(platform).map(|held| held.0), platform);
                let last = holders[usize::from(platform)]
                    .filter(|held| self.train_of(held.0) == self.train_of(stand.trip));
                holders[usize::from(platform)] = Some((
                    stand.trip,
                    last.map_or(stand.span.end, |held| held.1.max(stand.span.end)),
                ));
            }
        }
        wanted.into_iter().map(|(stand, _)| stand).collect()
    }
}
