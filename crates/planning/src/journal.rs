//! What really ran in the last day, and what held it up. It only watches a game.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::ops::Range;

use ensen_sim::{ClockTime, DAY, Event, Game, LineId, TICKS_PER_SECOND, Vehicle, VehicleId, Wait};
use ensen_world::StationId;

use super::{Stroke, Survey};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Visit {
    /// Or the pattern.
    pub line: LineId,
    pub station: StationId,
    pub call: usize,
    /// 0 if it came onto the track there.
    pub platform: u8,
    pub arrived: ClockTime,
    /// `None` while it stands there, or if it left the track.
    pub departed: Option<ClockTime>,
    /// Behind its timetable, as it left.
    pub delay: Option<ClockTime>,
    /// The start of its trip, by the timetable.
    pub trip: Option<ClockTime>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    /// That had the track, or was to overtake or connect.
    Train(VehicleId),
    /// It ran in place of this one, without time to turn round.
    StandingInFor(VehicleId),
    Held,
    Failure,
    Crowding,
    NoRoute,
    /// It was not back in time from its last trip, though that was punctual.
    TurnRound,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Setback {
    pub train: VehicleId,
    pub trip: Option<ClockTime>,
    /// That it stood at or was bound for.
    pub station: StationId,
    pub is_at_station: bool,
    pub span: [ClockTime; 2],
    pub cause: Cause,
}

impl Setback {
    pub fn seconds(&self) -> ClockTime {
        self.span[1] - self.span[0]
    }
}

/// Oldest first.
#[derive(Clone, Debug)]
pub(super) struct Log {
    pub line: LineId,
    pub visits: VecDeque<Visit>,
    pub setbacks: VecDeque<Setback>,
}

#[derive(Clone, Debug, Default)]
pub struct Journal {
    pub(super) logs: BTreeMap<VehicleId, Log>,
}

impl Journal {
    /// Ticks a game, and takes note.
    pub fn tick(&mut self, game: &mut Game) {
        game.tick();
        self.note(game);
    }

    /// The next day of some lines, and of all that they share track with, however indirectly. No one new boards them.
    pub fn of_lines_alone(game: &Game, lines: impl Iterator<Item = LineId>) -> Self {
        let (mut game, mut journal) = (game.adapted().into_owned(), Self::default());
        let (rail, mut left, mut all) = (game.rail(), Vec::from_iter(lines), BTreeSet::new());
        while let Some(line) = left.pop() {
            if all.insert(line) {
                let ways = rail.route(line).into_iter().flatten().flat_map(|route| route.ways());
                let sharing: BTreeSet<LineId> = ways
                    .flat_map(|way| rail.usage().needs(way))
                    .flat_map(|piece| rail.usage().lines_on(piece))
                    .copied()
                    .collect();
                left.extend(
                    sharing.into_iter().chain(rail.family(line)).chain(rail.portions_of(line)),
                );
            }
        }
        let end = game.clock().now() + DAY;
        while game.clock().now() < end {
            game.tick_only(&all);
            for event in game.events() {
                journal.note_event(&game, event);
            }
        }
        journal
    }

    fn note(&mut self, game: &Game) {
        for event in game.events() {
            self.note_event(game, event);
        }
        if game.clock().tick.is_multiple_of(TICKS_PER_SECOND) {
            for train in
                game.fleet().iter().filter(|train| train.is_stopped() || train.wait.is_some())
            {
                self.note_wait(game, train);
            }
        }
    }

    /// The line that a train ran on, even if it has since been sold.
    pub fn line_of(&self, train: VehicleId) -> Option<LineId> {
        Some(self.logs.get(&train)?.line)
    }

    pub fn visits_on(&self, line: LineId) -> impl Iterator<Item = (VehicleId, &VecDeque<Visit>)> {
        self.logs
            .iter()
            .filter(move |(_, log)| log.line == line)
            .map(|(&id, log)| (id, &log.visits))
    }

    pub fn visits(&self) -> impl Iterator<Item = (VehicleId, &VecDeque<Visit>)> {
        self.logs.iter().map(|(&id, log)| (id, &log.visits))
    }

    /// How a line's trains ran in a corridor, with times on the clock.
    pub fn strokes(
        &self,
        survey: &Survey,
        line: LineId,
        span: &Range<ClockTime>,
    ) -> Vec<(VehicleId, Stroke)> {
        let Some(schedule) = survey.schedule(line) else { return Vec::new() };
        let mut strokes = Vec::new();
        let planned = survey.corridor.strokes(schedule);
        for (train, visits) in self.visits_on(schedule.line.pattern_of.unwrap_or(line)) {
            let first =
                visits.partition_point(|visit| visit.arrived < span.start).saturating_sub(1);
            for (index, visit) in visits
                .iter()
                .enumerate()
                .skip(first)
                .take_while(|(_, visit)| visit.arrived < span.end)
            {
                let (call, Some(left)) =
                    (visit.call, visit.departed.filter(|_| visit.line == line))
                else {
                    continue;
                };
                let stop = survey.corridor.between([visit.station; 2]);
                strokes.extend(
                    stop.map(|metres| {
                        (train, Stroke { times: [visit.arrived, left], metres, call })
                    }),
                );
                let Some(next) = visits.get(index + 1).filter(|next| next.platform > 0) else {
                    continue;
                };
                let ends = [visit.station, next.station];
                if call >= schedule.line.call_count()
                    || ends != [call, call + 1].map(|call| schedule.line.call(call).station)
                {
                    // The line had other stops then.
                    let leg = survey.corridor.between(ends);
                    strokes.extend(leg.map(|metres| {
                        (train, Stroke { times: [left, next.arrived], metres, call })
                    }));
                    continue;
                }
                // Times are noted at stops only, so the stations that it passed are spaced as planned.
                let stretch = |time: ClockTime| {
                    left + (time - schedule.offsets[call]) * (next.arrived - left)
                        / schedule.passage.running(call).max(1)
                };
                let legs = planned.iter().filter(|stroke| stroke.call == call && !stroke.is_stop());
                strokes.extend(
                    legs.map(|stroke| {
                        (train, Stroke { times: stroke.times.map(stretch), ..*stroke })
                    }),
                );
            }
        }
        strokes
    }

    fn log(&mut self, train: &Vehicle) -> &mut Log {
        let empty =
            || Log { line: train.duty.line, visits: VecDeque::new(), setbacks: VecDeque::new() };
        self.logs.entry(train.id).or_insert_with(empty)
    }

    fn note_event(&mut self, game: &Game, event: &Event) {
        let (Event::Arrived { vehicle, station, call, .. }
        | Event::Departed { vehicle, station, call }) = *event
        else {
            return;
        };
        let (now, train) = (game.clock().now(), &game.fleet()[vehicle]);
        let (log, line) = (self.log(train), train.duty.pattern);
        let mut visit = Visit {
            line,
            station,
            call,
            platform: 0,
            arrived: now,
            departed: None,
            delay: None,
            trip: None,
        };
        if let Event::Arrived { platform, .. } = *event {
            visit.platform = platform;
        } else {
            let (delay, trip) =
                (game.rail().delay_leaving(vehicle, call), train.duty.timetabled_start());
            let arrival =
                log.visits.pop_back_if(|last| last.departed.is_none() && last.station == station);
            visit =
                Visit { line, call, departed: Some(now), delay, trip, ..arrival.unwrap_or(visit) };
        }
        log.visits.push_back(visit);
        while log.visits.pop_front_if(|visit| visit.arrived < now - DAY).is_some() {}
    }

    fn note_wait(&mut self, game: &Game, train: &Vehicle) {
        let (clock, run) = (game.clock(), train.place.as_ref());
        let (now, halt) = (clock.now(), run.and_then(|run| run.standing_at()));
        let Some(service) = game.rail().service(train.duty.pattern) else { return };
        let call = game.rail().progress(train);
        let is_crushed = || {
            let boarded = halt.filter(|halt| halt.crush > 0).and_then(|halt| halt.arrived);
            boarded.is_some_and(|at| now > at + service.line.boarding(call, &clock))
                && train.duty.due(call).is_none_or(|due| now > due)
        };
        let cause = match (&train.wait, train.wait.as_ref().and_then(Wait::other_train)) {
            _ if train.is_held => Cause::Held,
            _ if train.repaired_at.is_some() => Cause::Failure,
            (_, Some(other)) => Cause::Train(other),
            (Some(Wait::NoRoute), _) => Cause::NoRoute,
            (Some(Wait::Boarding), _) if is_crushed() => Cause::Crowding,
            _ => return,
        };
        let (station, since) = (service.line.call(call).station, now - ClockTime::from(clock.rate));
        let setbacks = &mut self.log(train).setbacks;
        match setbacks.back_mut().filter(|last| last.cause == cause && last.span[1] >= since) {
            Some(last) => last.span[1] = now,
            None => {
                let is_at_station = run.is_none() || halt.is_some();
                setbacks.push_back(Setback {
                    train: train.id,
                    trip: train.duty.timetabled_start(),
                    station,
                    is_at_station,
                    span: [since, now],
                    cause,
                });
                while setbacks.pop_front_if(|setback| setback.span[1] < now - DAY).is_some() {}
            }
        }
    }
}
