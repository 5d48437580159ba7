//! Ready-made patterns and portions of a line, each as the commands that set it up.

use ensen_sim::{
    Actor, ClockTime, Command, CommandError, Days, Game, Line, LineId, Service, Single, Stop,
    Timetable, TripId,
};
use ensen_world::StationId;

use crate::loops::add_wait;
use crate::{Duties, Loop, Survey, defaults};

/// A portion's stop at a junction is lengthened by so much train time, at most so often.
const WIDENING_SECONDS: f64 = 5.0;
const MOST_WIDENINGS: usize = 16;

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

    fn service(&self, id: LineId) -> Result<&Service, CommandError> {
        let service = self.game.rail().service(id).ok_or(CommandError::Outdated)?;
        service.route.as_ref().map(|_| service).map_err(|error| CommandError::Route(*error))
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
        let round = trial.service(id)?.round_time();
        trial.change(id, |line| {
            line.timetable =
                line.timetable.clone().or_else(|| Some(defaults::timetable(line, Some(round))))
        })?;
        let added = self.line(&trial, id, name)?;
        if self == Self::WayBack {
            trial.change(id, |line| line.is_one_way = true)?;
        }
        trial.apply(Command::SetLine(new, Some(added)))?;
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
        let (mut stops, every): (Vec<Stop>, _) = (
            line.stops.iter().map(plain).collect(),
            timetable.periods.first().map_or(20, |it| it.every),
        );
        let through = |other| {
            game.line(other).and_then(|it| stops_through(line, it)).ok_or(CommandError::Nothing)
        };
        let minutes_to = |call: usize| (service.offsets[call] + 59) / 60;
        match self {
            Self::ShortWorking(last) => stops.truncate(last + 1),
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
                stops.reverse();
                timetable.shift(minutes_to(line.legs_out()) + 1);
            }
            Self::Through(other) | Self::Portion(other) => stops = through(other)?,
            Self::PeakCars => {
                (stops, timetable) =
                    (line.stops.clone(), timetable.within(&defaults::peak_hours(), 0))
            }
        }
        if matches!(self, Self::ShortWorking(_) | Self::Rapid | Self::Through(_)) {
            timetable.shift(i64::from(every / 2));
        }
        let is_portion = matches!(self, Self::PeakCars | Self::Portion(_));
        let mut added = Line {
            timetable: Some(timetable),
            is_circular: line.is_circular && matches!(self, Self::Rapid | Self::PeakCars),
            is_one_way: matches!(self, Self::EarlyTrain(_) | Self::WayBack) || line.is_one_way,
            pattern_of: (!is_portion).then(|| line.pattern_of.unwrap_or(id)),
            coupled_to: is_portion.then_some(id),
            surcharge: line.surcharge,
            trains: 0,
            ..Line::new(name, Line::colour_for(game.next_line()), stops, line.formation)
        };
        if is_portion {
            added.formation.cars = cars_to_spare(game, line, &added)?;
        }
        Ok(added)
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
        let tiles =
            game.world().network().platforms(station).iter().map(Vec::len).max().unwrap_or(0);
        let is_shared = host.stops.iter().any(|stop| stop.station == station);
        ((tiles as f64 * ensen_world::TILE_METRES / car) as u8).saturating_sub(if is_shared {
            host.formation.cars
        } else {
            0
        })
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
        line.timetable =
            Some(if own == **old { timetable.clone() } else { timetable.within(&own, 0) });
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
