//! Chains the trips of a line and its patterns into the fewest trains.
//!
//! A trip takes the train that came to its first stop last, or else one that has had time to come
//! empty from anywhere. No other choice leaves the rest more use, so none needs fewer.

use std::ops::Range;

use ensen_sim::{Clock, ClockTime, DAY, LAYOVER_SECONDS, LineId, Service, TripId, transfer_time};
use ensen_world::StationId;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Turn {
    pub trip: TripId,
    /// Until its train is ready again.
    pub span: Range<ClockTime>,
    pub ends: [StationId; 2],
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Duties {
    /// Each train's, in order.
    pub trains: Vec<Vec<Turn>>,
    /// The trips that no train is back in time for, each with the one that would bring it.
    pub lacking: Vec<[TripId; 2]>,
    /// What a train is given to get to another station.
    pub transfer: ClockTime,
}

impl Duties {
    /// For the trips that are under way in a span, with at `most` so many trains.
    pub fn of<'a>(
        patterns: impl Iterator<Item = (LineId, &'a Service)> + Clone,
        (span, clock): (Range<ClockTime>, &Clock),
        most: usize,
    ) -> Self {
        let mut turns = Vec::new();
        for (line, service) in patterns.clone().filter(|(_, it)| it.route.is_ok()) {
            let ends = [service.line.call(0), service.line.arrival(0)].map(|stop| stop.station);
            let starts = service.line.starts_after(span.start - service.round_time());
            turns.extend(starts.take_while(|&start| start < span.end).map(|start| Turn {
                trip: TripId { line, start },
                span: start..start + service.round_time(),
                ends,
            }));
        }
        turns.sort_by_key(|turn| turn.span.start);
        // The train that leaves a platform may be one that came a layover before the last.
        let transfer = transfer_time(patterns.map(|it| it.1)) + clock.on_face(LAYOVER_SECONDS);
        let mut duties = Self { transfer, ..Self::default() };
        turns.into_iter().for_each(|turn| duties.add(turn, most));
        duties
    }

    /// The trains that a week needs.
    pub fn needed<'a>(
        patterns: impl Iterator<Item = (LineId, &'a Service)> + Clone,
        clock: &Clock,
    ) -> usize {
        let today = clock.now() - clock.now().rem_euclid(DAY);
        Self::of(patterns, (today..today + 8 * DAY, clock), usize::MAX).trains.len()
    }

    fn add(&mut self, turn: Turn, most: usize) {
        let lasts = self.trains.iter().filter_map(|turns| turns.last()).enumerate();
        let is_there = |last: &Turn| last.ends[1] == turn.ends[0];
        let ready = |last: &Turn| last.span.end + if is_there(last) { 0 } else { self.transfer };
        let free = lasts.clone().filter(|(_, last)| ready(last) <= turn.span.start);
        match free.max_by_key(|(_, last)| (is_there(last), last.span.end)) {
            Some((train, _)) => self.trains[train].push(turn),
            None if self.trains.len() < most => self.trains.push(vec![turn]),
            None => {
                let soonest = lasts
                    .min_by_key(|(_, last)| ready(last))
                    .map(|(train, last)| (train, last.trip));
                self.lacking.push([turn.trip, soonest.map_or(turn.trip, |it| it.1)]);
                soonest
                    .into_iter()
                    .zip([turn])
                    .for_each(|((train, _), turn)| self.trains[train].push(turn));
            }
        }
    }
}
