//! Timing a line to meet another's trains: it brings people to each, and takes away those who come back.

use ensen_sim::{
    CHANGE_SECONDS, ClockTime, Command, CommandError, Game, Hold, LineId, Service, TimeOfDay,
};

use crate::defaults;
use crate::services::Trial;

/// In train time, beyond the least that a change takes: for the walk from the forecourt, and a small delay.
const MARGIN_SECONDS: f64 = 25.0;

/// The departures of one line from one of its calls.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Meeting {
    pub line: LineId,
    pub call: usize,
}

impl Meeting {
    /// With the railway's lines, at the stations of a line in the street.
    pub fn all_for(game: &Game, id: LineId) -> Vec<Self> {
        let Some(own) = game.line(id) else { return Vec::new() };
        let trains = game.lines().filter(|(other, it)| {
            *other != id && it.coupled_to.is_none() && !it.is_by_street(game.world())
        });
        let calls = trains.flat_map(|(line, it)| {
            let is_shared = |call: &usize| {
                !it.call(*call).is_wait_only
                    && own.stops.iter().any(|stop| stop.station == it.call(*call).station)
            };
            (0..it.call_count()).filter(is_shared).map(move |call| Self { line, call })
        });
        calls.collect()
    }

    /// A train line that is evenly spaced gets a timetable first. Vehicles are bought or sold to suit.
    pub fn commands(self, game: &Game, id: LineId) -> Result<Vec<Command>, CommandError> {
        let mut trial = Trial::of(game);
        trial.give_timetable(self.line)?;
        let (train, clock) = (trial.service(self.line)?.clone(), game.clock());
        let (own, mut timetable) =
            (trial.service(id)?.clone(), train.line.timetable.clone().unwrap_or_default());
        let (mut line, station) = (own.line.clone(), train.line.call(self.call).station);
        let stop =
            line.stops.iter().position(|it| it.station == station).ok_or(CommandError::Outdated)?;
        line.stops
            .iter_mut()
            .for_each(|it| (it.dwell, it.dwell_back, it.leaves) = Default::default());
        line.timetable = Some(timetable.clone());
        let mut service = own.clone();
        service.retime(line.clone(), None, game.world().catalogue());

        let free: f64 = own.route.iter().flat_map(|it| &it.running_seconds).sum();
        let margin = clock.on_face(
            f64::from(CHANGE_SECONDS)
                + MARGIN_SECONDS
                + (own.running_lately() - free).max(0.0) / 2.0,
        );
        let every = 60 * ClockTime::from(timetable.shortest_gap().unwrap_or(60));
        let [is_there_by, leaves_from] =
            [train.offsets[self.call] - margin, self.return_time(&train) + margin];
        let coming = if stop == 0 { line.call_count() } else { stop };
        let mut start = is_there_by - service.arrival(coming);
        let (call, wait) = if stop == 0 {
            // Its trip starts with one train and ends with another, so it has its spare time at its far end.
            let spare = (start - leaves_from).rem_euclid(every);
            start -= spare;
            (line.legs_out(), line.dwell(line.legs_out(), &clock) + spare - 60)
        } else {
            let least = line.dwell(stop, &clock);
            let spare = (leaves_from - is_there_by - least).rem_euclid(every);
            (stop, least + if line.turns_back_at(stop) { spare + 60 } else { 0 })
        };
        line.set_dwell(call, wait.max(line.dwell(call, &clock)), &clock);
        timetable.shift((start + if stop == 0 { 59 } else { 0 }).div_euclid(60));
        // It runs on until the last train is back.
        let later = (train.round_time() - start).max(0) / 60;
        for period in timetable.periods.iter_mut().take(1) {
            period.last = TimeOfDay(period.last.0 + later.min(180) as u16).min(TimeOfDay::LATEST);
        }
        (line.timetable, line.stops[stop].hold) =
            (Some(timetable), Some(Hold::ToConnectWith(self.line)));
        trial.apply(Command::SetLine(id, Some(line)))?;
        let (head, needed) = trial.trains_needed(id);
        trial.change(head, |line| line.trains = needed)?;
        Ok(trial.commands)
    }

    /// When a trip is there with those who travel the other way.
    fn return_time(self, train: &Service) -> ClockTime {
        let calls = train.line.call_count();
        let call = if train.line.is_out_and_back() { calls - self.call } else { self.call };
        train.arrival(if call == 0 && train.line.is_circular { calls } else { call })
    }
}

impl Trial {
    /// The usual one, if it is evenly spaced.
    pub(crate) fn give_timetable(&mut self, id: LineId) -> Result<(), CommandError> {
        let round = self.service(id)?.round_time();
        self.change(id, |line| {
            line.timetable =
                line.timetable.clone().or_else(|| Some(defaults::timetable(line, Some(round))))
        })
    }
}
