//! Ready-made patterns and portions of a line, each as the commands that set it up.

use std::cmp::Reverse;

use ensen_sim::{
    Actor, ClockTime, Command, CommandError, DAY, Days, Formation, Game, Line, LineId, Rake,
    Service, Single, Stop, Timetable, TripId,
};
use ensen_world::StationId;

use crate::loops::add_wait;
use crate::{ConflictKind, Duties, Loop, Survey, defaults};

/// A portion's stop at a junction is lengthened by so much train time, at most so often.
const WIDENING_SECONDS: f64 = 5.0;
const MOST_WIDENINGS: usize = 16;
/// So many starting minutes are tried for a new pattern.
const MOST_GAPS: usize = 30;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Addition {
    /// It turns back at one of the line's stops.
    ShortWorking(usize),
    /// It calls at every other stop.
    Rapid,
    /// A first train of the day, from one of the line's stops to its first.
    EarlyTrain(usize),
    /// The line becomes one-way, and this is its way back.
    WayBack,
    /// It goes on as another line does, from where they meet.
    Through(LineId),
    PeakCars,
    /// It leaves the train where another line meets this one, and goes on as that does.
    Portion(LineId),
    /// Half of its wagons are left at one of its stops, and picked up on the way back.
    Drop(usize),
}

/// A copy of the game, and the commands that have changed it.
#[derive(Clone)]
pub(crate) struct Trial {
    pub game: Game,
    pub commands: Vec<Command>,
}

impl Trial {
    pub fn of(game: &Game) -> Self {
        Self { game: game.adapted().into_owned(), commands: Vec::new() }
    }

    pub fn apply(&mut self, command: Command) -> Result<(), CommandError> {
        match self.game.apply(Actor::Editor, &command) {
            Err(CommandError::Nothing) => return Ok(()),
            outcome => outcome?,
        };
        self.game.adapt();
        self.commands.push(command);
        Ok(())
    }

    pub fn change(
        &mut self,
        id: LineId,
        change: impl FnOnce(&mut Line),
    ) -> Result<(), CommandError> {
        let mut line = self.game.line(id).ok_or(CommandError::Outdated)?.clone();
        change(&mut line);
        self.apply(Command::SetLine(id, Some(line)))
    }

    pub fn service(&self, id: LineId) -> Result<&Service, CommandError> {
        let service = self.game.rail().service(id).ok_or(CommandError::Outdated)?;
        service.route.as_ref().map(|_| service).map_err(|error| CommandError::Route(*error))
    }

    /// Gives the cars for a portion. A host that fills its platforms gives up half of its own.
    fn make_room_for(&mut self, host: LineId, portion: &Line) -> Result<u8, CommandError> {
        let spare = |trial: &Self| cars_to_spare(&trial.game, &trial.service(host)?.line, portion);
        spare(self).or_else(|_| {
            self.change(host, |line| line.formation.cars = line.formation.cars.div_ceil(2))?;
            spare(self)
        })
    }

    /// Moves a pattern to the minute with the fewest conflicts, and of those the farthest from the
    /// other trains that start where it does.
    fn find_gap(&mut self, id: LineId) -> Result<(), CommandError> {
        let line = self.service(id)?.line.clone();
        let (Some(mut survey), Some(timetable), Some(first)) =
            (Survey::along(&self.game, id), &line.timetable, line.next_start(DAY + 11 * 3600))
        else {
            return Ok(());
        };
        let every = i64::from(timetable.shortest_gap().unwrap_or(60).min(120));
        let span = first..first + 120 * every + self.service(id)?.round_time();
        let neighbours = survey.schedules().filter(|(other, it)| {
            *other != id && it.line.stops[0].station == line.stops[0].station
        });
        let others: Vec<_> =
            neighbours.flat_map(|(_, it)| it.starts(&(first - 60 * every..span.end))).collect();
        let moved = |minutes| {
            let mut line = line.clone();
            line.timetable.iter_mut().for_each(|it| it.shift(minutes));
            line
        };
        let best =
            (0..every).step_by((every as usize).div_ceil(MOST_GAPS)).min_by_key(|&minutes| {
                survey.retime(id, moved(minutes));
                let conflicts = survey
                    .conflicts(span.clone())
                    .into_iter()
                    .filter(|it| it.kind != ConflictKind::TurnRound);
                let apart = others.iter().map(|other| other.abs_diff(first + 60 * minutes)).min();
                (conflicts.count(), Reverse(apart))
            });
        self.apply(Command::SetLine(id, Some(moved(best.unwrap_or(0)))))
    }

    /// Keeps a portion far enough from its host where they split and join, and has the host wait for it.
    pub fn fit_portion(&mut self, id: LineId) -> Result<(), CommandError> {
        for _ in 0..MOST_WIDENINGS {
            if let Some(command) = wait_for_portion(&self.game, id) {
                self.apply(command)?;
            }
            let (clock, service) = (self.game.clock(), self.service(id)?);
            let Some((call, gap)) = too_close_to_host(&self.game, id, service) else { break };
            self.change(id, |line| {
                line.set_dwell(call, gap + clock.on_face(WIDENING_SECONDS), &clock)
            })?;
        }
        Ok(())
    }

    /// What a line and its patterns need, with the id of the line that owns the trains.
    pub fn trains_needed(&self, id: LineId) -> (LineId, u16) {
        let rail = self.game.rail();
        let patterns = rail.family(id).filter_map(|it| Some((it, rail.service(it)?)));
        let needed = Duties::needed(patterns, &self.game.clock()).min(Line::MAX_TRAINS.into());
        (rail.family(id).next().unwrap_or(id), needed as u16)
    }
}

/// A line's stops as far as the last at which it meets another, and then that one's to its further end.
pub fn stops_through(line: &Line, other: &Line) -> Option<Vec<Stop>> {
    let place = |stop: &Stop| other.stops.iter().position(|it| it.station == stop.station);
    let (own, theirs) = line
        .stops
        .iter()
        .enumerate()
        .skip(1)
        .rev()
        .find_map(|(own, it)| Some((own, place(it)?)))?;
    let is_new = |stop: &&Stop| line.stops.iter().all(|it| it.station != stop.station);
    let onward: [Vec<&Stop>; 2] = [
        other.stops[..theirs].iter().rev().take_while(is_new).collect(),
        other.stops[theirs + 1..].iter().take_while(is_new).collect(),
    ];
    let onward = onward.into_iter().max_by_key(Vec::len).filter(|it| !it.is_empty())?;
    Some(line.stops[..=own].iter().chain(onward).map(plain).collect())
}

/// Without the times and platforms that suited another line.
fn plain(stop: &Stop) -> Stop {
    Stop { is_wait_only: stop.is_wait_only, ..Stop::at(stop.station) }
}

impl Addition {
    /// A line that is evenly spaced gets a timetable first. Trains are bought as they are needed.
    pub fn commands(
        self,
        game: &Game,
        id: LineId,
        name: String,
    ) -> Result<Vec<Command>, CommandError> {
        let (mut trial, new) = (Trial::of(game), game.next_line());
        trial.give_timetable(id)?;
        let mut added = self.line(&trial, id, name)?;
        if self == Self::WayBack {
            trial.change(id, |line| {
                line.is_one_way = true;
                line.stops
                    .last_mut()
                    .into_iter()
                    .for_each(|end| (end.dwell, end.leaves) = (None, [None; 2]));
            })?;
        } else if let Self::Drop(_) = self {
            let rakes = added.formation.rakes();
            let kept = added
                .formation
                .pulling(rakes.clone().map(|it| Rake { count: it.count.div_ceil(2), ..it }));
            trial.change(id, |line| line.formation = kept)?;
            added.formation = Formation {
                cars: 0,
                ..kept.pulling(rakes.map(|it| Rake { count: it.count / 2, ..it }))
            };
        } else if added.coupled_to.is_some() {
            added.formation.cars = trial.make_room_for(id, &added)?;
        }
        trial.apply(Command::SetLine(new, Some(added)))?;
        if matches!(self, Self::ShortWorking(_) | Self::Rapid | Self::Through(_)) {
            trial.find_gap(new)?;
        }
        trial.fit_portion(new)?;
        for line in [id, new] {
            let (head, needed) = trial.trains_needed(line);
            trial.change(head, |line| line.trains = line.trains.max(needed))?;
        }
        Ok(trial.commands)
    }

    fn line(self, trial: &Trial, id: LineId, name: String) -> Result<Line, CommandError> {
        let (game, service) = (&trial.game, trial.service(id)?);
        let (line, mut timetable) =
            (&service.line, service.line.timetable.clone().unwrap_or_default());
        let mut stops: Vec<Stop> = line.stops.iter().map(plain).collect();
        let through = |other| {
            game.line(other).and_then(|it| stops_through(line, it)).ok_or(CommandError::Nothing)
        };

        match self {
            Self::ShortWorking(last) | Self::Drop(last) => stops.truncate(last + 1),
            Self::Rapid => {
                let last = stops.len() - 1;
                stops = (0..)
                    .zip(stops)
                    .filter(|(index, _)| index % 2 == 0 || *index == last)
                    .map(|it| it.1)
                    .collect();
            }
            Self::EarlyTrain(from) => {
                stops.truncate(from + 1);
                stops.reverse();
                let first = timetable
                    .periods
                    .iter()
                    .map(|it| it.first)
                    .min()
                    .unwrap_or(defaults::FIRST_TRAIN);
                timetable = Timetable {
                    periods: Vec::new(),
                    singles: vec![Single { days: Days::Daily, at: first }],
                };
            }
            Self::WayBack => {
                // It keeps the times and the platforms that the line had on its way back.
                let (turn, minutes) =
                    (line.legs_out(), (service.offsets[line.legs_out()] + 59) / 60);
                stops.reverse();
                for (call, stop) in (turn..).zip(&mut stops) {
                    stop.platforms = line.platforms(call).to_vec();
                    if call > turn && call < line.call_count() {
                        stop.leaves[0] = Some((service.offsets[call] - 60 * minutes).max(0) as u32);
                    }
                }
                timetable.shift(minutes);
            }
            Self::Through(other) | Self::Portion(other) => stops = through(other)?,
            Self::PeakCars => {
                (stops, timetable) =
                    (line.stops.clone(), timetable.within(&defaults::peak_hours(), 0))
            }
        }

        let is_portion = matches!(self, Self::PeakCars | Self::Portion(_) | Self::Drop(_));
        Ok(Line {
            timetable: Some(timetable),
            is_circular: line.is_circular && matches!(self, Self::Rapid | Self::PeakCars),
            is_one_way: matches!(self, Self::EarlyTrain(_) | Self::WayBack) || line.is_one_way,
            pattern_of: (!is_portion).then(|| line.pattern_of.unwrap_or(id)),
            coupled_to: is_portion.then_some(id),
            surcharge: line.surcharge,
            trains: 0,
            ..Line::new(name, Line::colour_for(game.next_line()), stops, line.formation)
        })
    }
}

/// The call at which a portion parts from its host or meets it with a conflict, and how long it stands there.
fn too_close_to_host(game: &Game, id: LineId, service: &Service) -> Option<(usize, ClockTime)> {
    let (host, coupling, start) =
        (service.line.coupled_to?, service.coupled()?, service.line.next_start(0)?);
    let pair = [id, host].map(|line| TripId { line, start });
    let conflicts = Survey::along(game, id)?.conflicts(start..start + service.round_time());
    let time =
        conflicts.iter().find(|it| pair.iter().all(|trip| it.trips.contains(trip)))?.time - start;
    let junctions =
        (1..service.line.call_count()).filter(|&call| coupling.junction(call).is_some());
    let call = junctions.min_by_key(|&call| service.offsets[call].abs_diff(time))?;
    Some((call, service.offsets[call] - service.arrival(call)))
}

/// As many as fit behind a host's, and at the portion's own stops.
fn cars_to_spare(game: &Game, host: &Line, portion: &Line) -> Result<u8, CommandError> {
    let car = host.formation.stock(game.world().catalogue()).car_length_m;
    let room = |station: StationId| {
        let metres = game.world().network().longest_platform_m(station);
        let is_shared = host.stops.iter().any(|stop| stop.station == station);
        ((metres / car) as u8).saturating_sub(if is_shared { host.formation.cars } else { 0 })
    };
    match portion.stops.iter().map(|stop| (room(stop.station), stop.station)).min() {
        Some((0, station)) => {
            let tiles = ensen_sim::track::tiles_for(car * f64::from(host.formation.cars + 1)) as u8;
            Err(CommandError::Route(ensen_sim::RouteError::NoPlatform { station, tiles }))
        }
        least => Ok(least.map_or(1, |it| it.0).min(host.formation.cars)),
    }
}

/// Lengthens the host's wait at its far end, if its portion would be back too late to join it.
pub fn wait_for_portion(game: &Game, portion: LineId) -> Option<Command> {
    let service = game.rail().service(portion)?;
    let (id, late) =
        (service.line.coupled_to?, Some(service.coupled()?.too_late).filter(|&late| late > 0)?);
    let mut host = game.line(id)?.clone();
    host.set_dwell(
        host.legs_out(),
        host.dwell(host.legs_out(), &game.clock()) + late,
        &game.clock(),
    );
    Some(Command::SetLine(id, Some(host)))
}

/// Names a loop, and has a line wait there.
pub fn wait_at(game: &Game, id: LineId, place: &Loop) -> Option<[Command; 2]> {
    let ((naming, station), mut line) = (place.naming(game), game.line(id)?.clone());
    add_wait(&mut line, place.after, station);
    Some([naming, Command::SetLine(id, Some(line))])
}

/// The commands that change a line, and keep its portions with the trips that they were on.
pub fn change_with_portions(game: &Game, id: LineId, new: Line) -> Vec<Command> {
    let old = game.line(id).and_then(|it| it.timetable.as_ref());
    let times = new.timetable.clone().filter(|it| Some(it) != old).zip(old);
    let portions = game.rail().portions_of(id).filter_map(|portion| {
        let (mut line, (timetable, old)) = (game.line(portion)?.clone(), times.as_ref()?);
        let own = line.timetable.take()?;
        // Each of its trips goes with the one that is now nearest.
        let gap =
            [timetable, old].into_iter().filter_map(Timetable::shortest_gap).min().unwrap_or(60);
        line.timetable = Some(if own == **old {
            timetable.clone()
        } else {
            timetable.within(&own, i64::from(gap - 1) / 2)
        });
        Some(Command::SetLine(portion, Some(line)))
            .filter(|it| game.prepare(Actor::Editor, it).is_ok())
    });
    [Command::SetLine(id, Some(new.clone()))].into_iter().chain(portions).collect()
}

/// Its patterns go first.
pub fn closing(game: &Game, id: LineId) -> Vec<Command> {
    let patterns = game
        .rail()
        .family(id)
        .filter(|&it| game.line(it).is_some_and(|it| it.pattern_of == Some(id)));
    patterns.chain([id]).map(|it| Command::SetLine(it, None)).collect()
}
