//! Why a train is late, how punctual a line is, and where time is lost.

use std::collections::{BTreeMap, BTreeSet};

use ensen_world::StationId;

use super::{Cause, Journal, Setback};
use ensen_sim::{ClockTime, LineId, PUNCTUAL, VehicleId};

/// Once a train leaves within this of its time, what held it up before no longer matters.
const RECOVERED: ClockTime = 10;
/// How far back the setbacks of a train with no timetable count.
const RECENT: ClockTime = 1800;
const LONGEST_CHAIN: usize = 200;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Punctuality {
    pub departures: u32,
    pub late: u32,
    pub worst: ClockTime,
}

impl Journal {
    /// By timetabled line or pattern.
    pub fn punctuality(&self) -> BTreeMap<LineId, Punctuality> {
        let mut lines: BTreeMap<LineId, Punctuality> = BTreeMap::new();
        for log in self.logs.values() {
            for (id, delay) in
                log.visits.iter().filter_map(|visit| Some((visit.line, visit.delay?)))
            {
                let line = lines.entry(id).or_default();
                line.departures += 1;
                line.late += u32::from(delay > PUNCTUAL);
                line.worst = line.worst.max(delay);
            }
        }
        lines
    }

    /// The time that trains have lost at or before each station, the most first.
    pub fn black_spots(&self) -> Vec<(StationId, ClockTime)> {
        let mut lost: BTreeMap<StationId, ClockTime> = BTreeMap::new();
        for setback in self.logs.values().flat_map(|log| &log.setbacks) {
            *lost.entry(setback.station).or_default() += setback.seconds();
        }
        let mut spots: Vec<_> = lost.into_iter().collect();
        spots.sort_by_key(|spot| -spot.1);
        spots
    }

    /// From what held this train up, to what held that one up, and so on to the first cause. If it
    /// ends at a train, that one was on time, and the timetables conflict.
    pub fn explain(&self, train: VehicleId, time: ClockTime) -> Vec<Setback> {
        let mut chain = Vec::new();
        if !self.trace(train, time, &mut chain, &mut BTreeSet::new()) {
            let mut next = Some((train, time));
            while let Some((train, time)) = next.filter(|_| chain.len() < LONGEST_CHAIN) {
                let is_new = |setback: &Setback| !chain.contains(setback);
                let suspects: Vec<_> =
                    self.suspects(train, time).into_iter().filter(is_new).collect();
                // A late start may only be the setbacks before it over again, unless it far outweighs them.
                let is_start = |setback: &&Setback| {
                    matches!(setback.cause, Cause::TurnRound | Cause::StandingInFor(_))
                };
                let others: ClockTime =
                    suspects.iter().filter(|s| !is_start(s)).map(Setback::seconds).sum();
                let start = suspects
                    .iter()
                    .find(|s| s.cause == Cause::TurnRound && s.seconds() > 2 * others);
                let link = start.or(suspects.first()).copied();
                next = link.and_then(|link| Some((link.cause.train()?, link.span[1].min(time))));
                chain.extend(link);
            }
        }
        chain
    }

    /// Looks for a chain that ends outside the timetable, trying the longest setbacks first.
    fn trace(
        &self,
        train: VehicleId,
        time: ClockTime,
        chain: &mut Vec<Setback>,
        seen: &mut BTreeSet<(VehicleId, ClockTime, Option<VehicleId>)>,
    ) -> bool {
        for setback in self.suspects(train, time) {
            if chain.len() == LONGEST_CHAIN
                || !seen.insert((train, setback.span[0], setback.cause.train()))
            {
                continue;
            }
            chain.push(setback);
            let is_found = match setback.cause.train() {
                Some(other) => self.trace(other, setback.span[1].min(time), chain, seen),
                None => setback.cause != Cause::TurnRound,
            };
            if is_found {
                return true;
            }
            chain.pop();
        }
        false
    }

    /// What has happened to a train between its last punctual departure and a time.
    fn suspects(&self, train: VehicleId, time: ClockTime) -> Vec<Setback> {
        let Some(log) = self.logs.get(&train) else { return Vec::new() };
        let left = || {
            log.visits
                .iter()
                .rev()
                .filter_map(|visit| Some((visit.departed.filter(|&at| at <= time)?, visit)))
        };
        let recovered = left().find_map(|(at, visit)| match visit.delay {
            Some(delay) => (delay <= RECOVERED).then_some(at),
            None => Some(time - RECENT),
        });
        let since = recovered.unwrap_or(ClockTime::MIN);
        let own = log
            .setbacks
            .iter()
            .filter(|setback| setback.span[1] > since && setback.span[0] <= time);
        let mut suspects: Vec<Setback> = own.copied().collect();
        suspects.sort_by_key(|setback| -setback.seconds());
        // A trip that began late lacked a train. Another of its line may be the one that was missing.
        if let Some((at, visit)) =
            left().take_while(|(at, _)| *at > since).filter(|(_, visit)| visit.call == 0).last()
        {
            let fleet =
                self.visits_on(log.line).map(|(other, _)| other).filter(|&other| other != train);
            let causes = [Cause::TurnRound].into_iter().chain(fleet.map(Cause::StandingInFor));
            let (span, station) = ([at - visit.delay.unwrap_or(0), at], visit.station);
            let late_starts = causes.map(|cause| Setback {
                train,
                trip: visit.trip,
                station,
                is_at_station: true,
                span,
                cause,
            });
            suspects.extend(late_starts.filter(|setback| setback.seconds() > 0));
        }
        suspects
    }
}

impl Cause {
    pub fn train(self) -> Option<VehicleId> {
        match self {
            Self::Train(other) | Self::StandingInFor(other) => Some(other),
            _ => None,
        }
    }
}
