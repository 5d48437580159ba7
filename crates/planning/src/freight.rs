//! Freight trains: what one should be made of, how it will climb, and when it can run.

use std::collections::BTreeSet;

use ensen_sim::{
    Actor, ClockTime, Command, CommandError, DAY, Days, Formation, Game, Line, LineId, Period,
    Rake, TimeOfDay, Timetable, stations_serving,
};
use ensen_world::{CargoId, StationId};

use crate::services::Trial;
use crate::{Answer, ConflictKind, Survey, Wish, defaults};

/// A path is looked for in these hours, when the fewest passenger trains run by day.
const QUIET_HOURS: [u16; 2] = [11, 14];
/// In minutes, between freight trains.
const INTERVALS: [u16; 5] = [120, 60, 40, 30, 20];
/// It has room for so many times its cargo, since firms grow.
const SPARE: f64 = 1.2;

/// What is made at one of some stations and wanted at another, each with its tonnes in a usual day.
pub fn cargoes_between(game: &Game, stops: &[StationId]) -> Vec<(CargoId, u32)> {
    let (world, freight) = (game.world(), game.freight());
    let calls_at = |at| {
        stations_serving(world, at)
            .into_iter()
            .filter(|it| stops.contains(it))
            .collect::<BTreeSet<_>>()
    };
    let makers =
        world.industries().map(|it| (it, calls_at(it.at))).filter(|(_, own)| !own.is_empty());
    let flows = makers.filter_map(|(maker, own)| {
        let is_reached = freight.customers(maker).any(|at| !calls_at(at).is_subset(&own));
        freight.shipment(maker).filter(|_| is_reached).map(|it| (it.cargo, it.tonnes))
    });
    flows.collect()
}

/// What is made, or else wanted, at any of some stations. It may be bound for a change of trains.
fn cargoes_at(game: &Game, stops: &[StationId]) -> Vec<(CargoId, u32)> {
    let world = game.world();
    let served = world
        .industries()
        .filter(|it| stations_serving(world, it.at).iter().any(|it| stops.contains(it)));
    let kinds = served.filter_map(|it| world.industry(&it).cloned());
    kinds.filter_map(|it| Some((it.makes.or(it.takes.first().copied())?, it.tonnes))).collect()
}

/// The train for a new line, if that is one for freight: it calls at a terminal, or joins industries where nobody lives.
pub(crate) fn formation(game: &Game, line: &Line) -> Option<Formation> {
    let (world, catalogue) = (game.world(), game.world().catalogue());
    let stops: Vec<StationId> = line.stops.iter().map(|it| it.station).collect();
    let has_terminal = stops.iter().any(|&it| world.is_terminal(it));
    let is_empty = |&it: &StationId| {
        game.demand().catchment(it, world).buildings(world).all(|(_, uses, _)| uses.homes == 0)
    };
    let mut cargoes = cargoes_between(game, &stops);
    (has_terminal || (!cargoes.is_empty() && stops.iter().any(is_empty))).then_some(())?;
    if cargoes.is_empty() {
        cargoes = cargoes_at(game, &stops);
    }
    let wagon_for =
        |cargo| catalogue.wagons.iter().position(|it| it.carries(cargo)).map(|it| it as u8);
    let mut kinds: BTreeSet<u8> = cargoes.iter().filter_map(|it| wagon_for(it.0)).collect();
    if kinds.is_empty() {
        kinds.insert(0);
    }
    let metres =
        stops.iter().map(|&it| world.network().longest_platform_m(it)).fold(f64::MAX, f64::min);
    let filled = |engines: Formation| {
        let mut rakes: Vec<Rake> = kinds
            .iter()
            .take(Formation::MAX_RAKES)
            .map(|&wagon| Rake { wagon, count: 0 })
            .collect();
        for index in (0..rakes.len()).cycle().take(Formation::MAX_WAGONS.into()) {
            let length = engines.pulling(rakes.clone()).length_m(catalogue)
                + catalogue.wagon(rakes[index].wagon).length_m;
            rakes[index].count += u8::from(length <= metres || rakes[0].count == 0);
        }
        engines.pulling(rakes)
    };
    let locomotives =
        (0..).zip(&catalogue.stock).filter(|(index, it)| it.locomotive && game.offers(*index));
    let choices = [1, 2]
        .into_iter()
        .flat_map(|cars| locomotives.clone().map(move |(stock, _)| Formation::new(stock, cars)));
    let mut choices = choices.map(filled).peekable();
    let first = choices.peek().copied();
    let can_run = |&formation: &Formation| {
        game.prepare(
            Actor::Editor,
            &Command::SetLine(game.next_line(), Some(Line { formation, ..line.clone() })),
        )
        .is_ok()
    };
    choices.find(can_run).or(first)
}

/// How a train does when it is full.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Haul {
    pub tonnes: u32,
    /// In per mille.
    pub steepest: f64,
    /// That it can keep up there. At 0 it needs a run-up.
    pub kmh: f64,
}

impl Haul {
    /// Of a line as it would be.
    pub fn of(game: &Game, id: LineId, line: &Line) -> Result<Self, CommandError> {
        let mut trial = Trial::of(game);
        trial.apply(Command::SetLine(id, Some(line.clone())))?;
        let (usage, traction) =
            (trial.game.rail().usage(), line.formation.traction(game.world().catalogue()));
        let ways = trial.service(id)?.route.iter().flat_map(|route| route.ways());
        let steepest = ways.map(|way| usage.stretch(way).gradient).fold(0.0, f64::max);
        let speeds = (1..=(traction.top_speed * 3.6).round() as u32).map(f64::from);
        let kmh = speeds.take_while(|kmh| traction.acceleration(kmh / 3.6, steepest) > 0.0).last();
        Ok(Self { tonnes: (traction.mass / 1000.0) as u32, steepest, kmh: kmh.unwrap_or(0.0) })
    }
}

/// The commands that give a line enough trips for its cargo, outside the peaks and clear of every
/// timetabled train, with waits in loops. `None` if there is no room for any.
pub fn find_a_path(game: &Game, id: LineId) -> Option<Vec<Command>> {
    let line = game.line(id)?;
    let stops: Vec<StationId> = line.stops.iter().map(|it| it.station).collect();
    let cargoes = Some(cargoes_between(game, &stops))
        .filter(|it| !it.is_empty())
        .unwrap_or_else(|| cargoes_at(game, &stops));
    let carried =
        cargoes.iter().filter(|it| line.formation.carries(game.world().catalogue(), it.0));
    let trips = f64::from(carried.map(|it| it.1).sum::<u32>())
        / f64::from(line.formation.tonnes(game.world().catalogue()).max(1));
    let mut trial = Trial::of(game);
    // The waits of an earlier path would only be in the way.
    trial.change(id, |line| line.stops.retain(|it| !it.is_wait_only)).ok()?;
    let mut best: Option<(usize, Vec<Command>)> = None;
    for every in INTERVALS {
        let is_enough = best.as_ref().is_some_and(|it| it.0 as f64 >= trips * SPARE);
        let path = (!is_enough).then(|| path_every(trial.clone(), id, every)).flatten();
        best = path.filter(|path| best.as_ref().is_none_or(|it| path.0 > it.0)).or(best);
    }
    best.map(|(_, commands)| commands)
}

/// With its trips in a day.
fn path_every(mut trial: Trial, id: LineId, every: u16) -> Option<(usize, Vec<Command>)> {
    let game = &trial.game.clone();
    let [first, last] = QUIET_HOURS.map(|hour| TimeOfDay(60 * hour));
    let wish = Wish { intervals: [(id, every)].into(), first, last, off_peak: 1 };
    let Answer::Solved(solution) = wish.attempt(game) else { return None };
    solution.commands().try_for_each(|command| trial.apply(command)).ok()?;
    let (mut line, round) = (trial.game.line(id)?.clone(), trial.service(id).ok()?.round_time());
    let phase = TimeOfDay::of(line.next_start(first.seconds() - 1)?).0 % every;
    let period = |first: u16, last: u16| Period {
        days: Days::Daily,
        first: TimeOfDay(first),
        last: TimeOfDay(last),
        every,
    };
    let timetable = |periods| Some(Timetable { periods, singles: Vec::new() });

    // The same path round the clock, less the trips that are out in a peak or in a train's way on any day.
    line.timetable = timetable(vec![period(phase, 24 * 60 - 1)]);
    let mut survey = Survey::along(&trial.game, id)?;
    survey.retime(id, line.clone());
    let conflicts =
        [DAY, 5 * DAY].into_iter().flat_map(|day| survey.conflicts(day..day + DAY + round));
    let trips = conflicts.filter(|it| it.kind != ConflictKind::TurnRound).flat_map(|it| it.trips);
    let blocked: BTreeSet<u16> =
        trips.filter(|it| it.line == id).map(|it| TimeOfDay::of(it.start).0).collect();
    let has_passengers =
        survey.schedules().any(|(_, it)| it.line.formation.capacity(game.world().catalogue()) > 0);
    let is_in_peak = |start: ClockTime| {
        defaults::peak_hours()
            .periods
            .iter()
            .any(|peak| start < peak.last.seconds() && start + round > peak.first.seconds())
    };
    let is_free = |&minute: &u16| {
        !(blocked.contains(&minute) || has_passengers && is_in_peak(TimeOfDay(minute).seconds()))
    };
    let minutes: Vec<u16> = (phase..24 * 60).step_by(every.into()).filter(is_free).collect();
    let runs =
        minutes.chunk_by(|a, b| a + every == *b).map(|run| period(run[0], run[run.len() - 1]));
    line.timetable = timetable(Some(runs.collect::<Vec<_>>()).filter(|it| !it.is_empty())?);
    trial.apply(Command::SetLine(id, Some(line))).ok()?;
    let (head, needed) = trial.trains_needed(id);
    trial.change(head, |line| line.trains = needed).ok()?;
    Some((minutes.len(), trial.commands))
}
