//! What the panels tell: each train's status, and each station's departures.

use ensen_world::StationId;

use crate::{ClockTime, Game, LineId, TrainId, Wait};

#[derive(Clone, Debug, PartialEq)]
pub struct TrainStatus {
    pub is_on_track: bool,
    pub speed_kmh: f64,
    /// The station that it stands at or is bound for.
    pub station: StationId,
    pub is_at_station: bool,
    /// Every train that stands has one.
    pub wait: Option<Wait>,
    /// Seconds of the clock face behind its timetable.
    pub delay: ClockTime,
    pub is_held: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Departure {
    /// By the timetable, or else as expected.
    pub time: ClockTime,
    pub delay: ClockTime,
    pub line: LineId,
    pub destination: StationId,
    pub platform: u8,
}

impl Game {
    /// Empty for a line that is gone.
    pub fn line_name(&self, id: LineId) -> &str {
        let line = self.line(id).or(self.service(id).map(|service| &service.line));
        line.map_or("", |line| &line.name)
    }

    /// Its line's name and its number.
    pub fn train_name(&self, id: TrainId) -> String {
        format!("{} #{}", self.line_name(id.line), id.number + 1)
    }

    pub fn status(&self, id: TrainId) -> Option<TrainStatus> {
        let (service, train) = (self.service(id.line)?, self.train(id)?);
        let run = train.run.as_ref();
        let speed = run.map_or(0.0, |run| run.motion.speed);
        let call = run.map_or(0, |run| run.call());
        let wait = if train.is_held { Some(Wait::Held) } else { train.wait.clone() };
        let is_coming_round = call == 0 && run.is_some_and(|run| run.standing_at().is_none());
        let due = self.due(id, if is_coming_round { service.line.call_count() } else { call });
        Some(TrainStatus {
            is_on_track: run.is_some(),
            speed_kmh: speed * 3.6,
            station: service.line.call(call).station,
            is_at_station: run.is_some_and(|run| run.standing_at().is_some()),
            wait: wait.filter(|_| speed == 0.0),
            delay: due
                .zip(self.earliest_departure(id))
                .map_or(0, |(due, earliest)| (earliest - due).max(0)),
            is_held: train.is_held,
        })
    }

    /// When a train can leave its present or next call.
    fn earliest_departure(&self, id: TrainId) -> Option<ClockTime> {
        let (service, clock) = (self.service(id.line)?, self.state.clock);
        let Some(run) = self.run(id) else { return Some(clock.now()) };
        let dwell = service.line.boarding(run.call(), &clock);
        let (leg, motion) = (&run.cursor.leg, &run.motion);
        let metres = match run.halts.front() {
            Some(crate::train::Halt { arrived: Some(at), .. }) => {
                return Some(clock.now().max(at + dwell));
            }
            Some(halt) => halt.at - motion.position,
            None => {
                motion.end() - motion.position + self.layout.length(&leg.ways[run.cursor.taken..])
            }
        };
        let plan = service.plan.as_ref().ok()?;
        let share = (metres / self.layout.length(&plan.legs[run.call()][0].ways).max(1.0)).min(1.0);
        Some(clock.now() + clock.on_face(plan.running_seconds[run.call()] * share) + dwell)
    }

    /// The next `count` departures from a station.
    pub fn departures(&self, station: StationId, count: usize) -> Vec<Departure> {
        let (clock, mut board) = (self.state.clock, Vec::new());
        for (id, _) in self.lines() {
            let Some(service) = self.service(id) else { continue };
            let (line, Ok(plan)) = (&service.line, &service.plan) else { continue };
            for call in (0..line.call_count()).filter(|&call| line.call(call).station == station) {
                let offset = |call| line.time_to(call, plan, &clock);
                let (destination, platform) = (line.destination(call), plan.platform(call));
                let entry =
                    |time, delay| Departure { time, delay, line: id, destination, platform };
                for (number, train) in (0..).zip(&service.trains) {
                    let Some(earliest) = self.earliest_departure(TrainId { line: id, number })
                    else {
                        continue;
                    };
                    let run = train.run.as_ref();
                    let next = run.map_or(0, |run| run.call());
                    let is_homeward =
                        next == 0 && run.is_some_and(|run| run.standing_at().is_none());
                    let expected = earliest + offset(call) - offset(next);
                    let halt =
                        run.and_then(|run| run.halts.front()).filter(|halt| halt.call == call);
                    let departure = match (train.slot, &line.timetable) {
                        (Some(slot), _) if next <= call && !is_homeward => {
                            entry(slot + offset(call), (expected - slot - offset(call)).max(0))
                        }
                        (_, None) if run.is_some() => entry(
                            expected + if next > call { line.round_time(plan, &clock) } else { 0 },
                            0,
                        ),
                        _ => continue,
                    };
                    board.push(Departure {
                        platform: halt.map_or(platform, |halt| halt.platform),
                        ..departure
                    });
                }
                let untaken =
                    line.timetable.iter().flat_map(|t| t.after(service.done_until(plan, &clock)));
                let overdue = |slot: ClockTime| (clock.now() - slot).max(0);
                board.extend(
                    untaken.take(count).map(|slot| entry(slot + offset(call), overdue(slot))),
                );
            }
        }
        board.sort_by_key(|departure| departure.time);
        board.truncate(count);
        board
    }
}
