//! What a line starts with, where the player has not said.

use ensen_sim::{ClockTime, Days, Formation, Game, Line, Period, Stop, TimeOfDay, Timetable};
use ensen_world::{RunsOn, StationId, TILE_METRES};

pub const FIRST_TRAIN: TimeOfDay = TimeOfDay(5 * 60 + 30);
pub const LAST_TRAIN: TimeOfDay = TimeOfDay(23 * 60 + 30);
/// In hours. When commuters go out, and when they come home.
const PEAKS: [[u16; 2]; 2] = [[6, 10], [16, 20]];
const USUAL_CARS: f64 = 6.0;

/// Of the first stock on offer, and as long as every station has room for.
pub fn formation(game: &Game, stops: &[StationId]) -> Formation {
    let world = game.world();
    let platforms = stops.iter().filter(|&&it| !world.is_street_stop(it));
    let longest = platforms.clone().map(|&station| world.network().longest_platform_m(station));
    let metres = longest.fold(USUAL_CARS * TILE_METRES, f64::min);
    // A line that has a stop in the street among its stations needs a tram-train.
    let is_by_street = platforms.count() < stops.len();
    let suits = |&stock: &u8| match world.catalogue().stock[usize::from(stock)].runs_on {
        RunsOn::Railway => {
            !is_by_street && world.catalogue().stock[usize::from(stock)].car_capacity > 0
        }
        runs_on => runs_on == RunsOn::TramwayAndRailway,
    };
    let offered = (0..world.catalogue().stock.len() as u8).filter(|&it| game.offers(it));
    let mut suited = game.rules().stock.iter().copied().chain(offered).filter(suits);
    let mut pieces = stops.iter().flat_map(|&it| world.network().at_station(it));
    let is_unwired = pieces.any(|&id| world.network()[id].is_unwired);
    let diesel =
        suited.clone().find(|&it| is_unwired && world.catalogue().stock[usize::from(it)].diesel);
    let stock = diesel.or(suited.next()).unwrap_or(0);
    let metres = if is_by_street { metres.min(Formation::LONGEST_TRAM_M) } else { metres };
    let cars = metres / world.catalogue().stock[usize::from(stock)].car_length_m;
    Formation::new(stock, cars.clamp(1.0, Formation::MAX_CARS.into()) as u8)
}

/// The game's next line, with one train.
pub fn line(game: &Game, name: String, stops: &[StationId], is_circular: bool) -> Line {
    let (formation, stops) =
        (formation(game, stops), stops.iter().map(|&station| Stop::at(station)));
    let line = Line {
        is_circular,
        ..Line::new(name, Line::colour_for(game.next_line()), stops.collect(), formation)
    };
    Line { formation: crate::freight::formation(game, &line).unwrap_or(formation), ..line }
}

/// The minutes between a line's trains, if they are spaced evenly over a round.
pub fn even_minutes(line: &Line, round: ClockTime) -> u16 {
    ((round / i64::from(line.trains.max(1)) + 59) / 60).clamp(1, 720) as u16
}

/// A round number of minutes that its trains can keep. A line that cannot run has no `round`.
pub fn interval(line: &Line, round: Option<ClockTime>) -> u16 {
    round.map_or(20, |round| even_minutes(line, round)).next_multiple_of(5)
}

/// Those departures of a period that run all day, and those that run only in the weekday peaks:
/// one in `factor` is of the first kind, beginning with the one numbered `phase`. The peaks are
/// `margin` minutes longer at each end.
pub(crate) fn thinned(period: Period, [factor, phase]: [u16; 2], margin: i64) -> Timetable {
    let part = |step: u16| {
        let first = TimeOfDay(period.first.0 + step % factor * period.every).min(TimeOfDay::LATEST);
        Period { first, every: factor * period.every, ..period }
    };
    let rest =
        Timetable { periods: (phase + 1..phase + factor).map(part).collect(), singles: Vec::new() };
    let mut timetable = rest.within(&peak_hours(), margin);
    timetable.periods.insert(0, part(phase));
    timetable
}

pub(crate) fn peak_hours() -> Timetable {
    let period = |[from, until]: [u16; 2]| Period {
        days: Days::Weekdays,
        first: TimeOfDay(60 * from),
        last: TimeOfDay(60 * until),
        every: 1,
    };
    Timetable { periods: PEAKS.map(period).into(), singles: Vec::new() }
}

/// All day and every day.
pub fn timetable(line: &Line, round: Option<ClockTime>) -> Timetable {
    let all_day = Period {
        days: Days::Daily,
        first: FIRST_TRAIN,
        last: LAST_TRAIN,
        every: interval(line, round),
    };
    Timetable { periods: vec![all_day], singles: Vec::new() }
}
