//! How soon the timetable workbench answers: conflicts during a drag, the solver, and a rehearsal.

use ensen_sim::{
    Actor, Command, DAY, Days, Formation, Game, Line, LineId, Period, Stop, TimeOfDay, Timetable,
};
use std::time::Instant;

use ensen_content::Content;
use ensen_formats::scenario;
use ensen_planning::{Answer, Forecast, Survey, Wish};
use ensen_world::track::{Node, PlatformStyle};
use ensen_world::{Anchor, Direction, Order, Platforms, StationId, StationTemplate, TilePos};

const FIRST: TimeOfDay = TimeOfDay(5 * 60);
const LAST: TimeOfDay = TimeOfDay(23 * 60);

/// A local, a rapid and an express, at these intervals. Stations are 35 to 65 tiles apart.
fn railway(stations: i32, is_double: bool, intervals: [u16; 3]) -> Game {
    let text = "(version: 1, size: (1600, 32), money: 1000000000, clock_rate: 1)";
    let mut game =
        scenario::read("bench", text.as_bytes(), &Content::built_in().unwrap().catalogue)
            .unwrap()
            .game;
    let place = |number: i32| 6 + 50 * number + number * number * 7 % 16;
    let (end, anchor) =
        (place(stations - 1) + 3, |x: i32| Anchor { at: TilePos::new(x, 20), level: 1 });
    for from in (6..end).step_by(100) {
        let pieces = game.world().find_track(
            anchor(from),
            anchor((from + 100).min(end)),
            ensen_world::TrackWish::usual(is_double),
        );
        game.apply(Actor::PLAYER, &Command::Build(Order::Track(pieces.unwrap()))).unwrap();
    }
    for number in 0..stations {
        let is_wide = is_double && number % 3 == 1 && number + 1 < stations;
        let start = Node::entering(
            TilePos::new(place(number), 20 - i32::from(is_wide)),
            Direction::EAST,
            1,
        );
        let platforms = Some(Platforms {
            name: format!("S{number}"),
            style: PlatformStyle::Open,
            is_island: false,
        });
        let template = StationTemplate {
            layout: None,
            start,
            length: 4,
            tracks: if is_wide { 4 } else { 2 },
            is_terminus: false,
            platforms,
        };
        game.apply(Actor::PLAYER, &Command::Build(Order::Station(template))).unwrap();
    }
    let all: Vec<StationId> = game.world().stations().map(|(id, _)| id).collect();
    for (step, every) in [1, 2, 6].into_iter().zip(intervals) {
        let stops = all
            .iter()
            .enumerate()
            .filter(|(number, _)| number % step == 0 || number + 1 == all.len());
        let period = Period {
            days: Days::Daily,
            first: TimeOfDay(FIRST.0 + step as u16),
            last: LAST,
            every,
        };
        let stops = stops.map(|(_, &station)| Stop::at(station)).collect();
        let line = Line {
            trains: 20,
            timetable: Some(Timetable { periods: vec![period], singles: Vec::new() }),
            ..Line::new(format!("Every {step}"), [0; 3], stops, Formation::new(0, 4))
        };
        game.apply(Actor::PLAYER, &Command::SetLine(game.next_line(), Some(line))).unwrap();
    }
    game
}

fn timed<T>(work: impl FnOnce() -> T) -> (T, f64) {
    let started = Instant::now();
    (work(), started.elapsed().as_secs_f64() * 1000.0)
}

fn dragging(is_double: bool) {
    let game = railway(30, is_double, [5, 10, 13]);
    let (mut survey, surveyed) = timed(|| Survey::along(&game, LineId(0)).unwrap());
    let trips: usize =
        survey.schedules().map(|(_, schedule)| schedule.starts(&(0..DAY)).len()).sum();
    let (mut line, mut worst, mut found) = (game.line(LineId(2)).unwrap().clone(), 0.0_f64, 0);
    for _ in 0..30 {
        line.timetable.iter_mut().for_each(|timetable| timetable.shift(1));
        let (conflicts, milliseconds) = timed(|| {
            survey.retime(LineId(2), line.clone());
            survey.conflicts(0..DAY).len()
        });
        (worst, found) = (worst.max(milliseconds), found.max(conflicts));
    }
    println!(
        "30 stations, {trips} trips, double {is_double}: survey {surveyed:.0} ms, worst of 30 drags {worst:.1} ms, up to {found} conflicts"
    );
}

fn solving(is_double: bool, intervals: [u16; 3]) {
    let game = railway(20, is_double, intervals);
    let wish = Wish {
        intervals: (0..).map(LineId).zip(intervals).collect(),
        first: FIRST,
        last: LAST,
        off_peak: 1,
    };
    let (_, milliseconds) = timed(|| wish.attempt(&game));
    let (answer, with_remedy) = timed(|| wish.solve(&game));
    let answer = match answer {
        Answer::Solved(solution) => {
            format!("{} trains", solution.lines.iter().map(|(_, line)| line.trains).sum::<u16>())
        }
        Answer::Impossible { remedy, .. } => {
            format!("impossible, works {:?}", remedy.map(|remedy| remedy.works.len()))
        }
        other => format!("{other:?}"),
    };
    println!(
        "20 stations, every {intervals:?}, double {is_double}: {answer}, in {milliseconds:.0} ms ({with_remedy:.0} ms with the remedy)"
    );
}

fn main() {
    [true, false].into_iter().for_each(dragging);
    solving(true, [10, 15, 30]);
    solving(true, [5, 10, 20]);
    solving(true, [3, 6, 12]);
    solving(false, [15, 30, 60]);
    solving(false, [10, 30, 30]);
    solving(false, [5, 10, 20]);
    let showcase =
        ensen_formats::open("showcase".as_ref(), &Content::built_in().unwrap().catalogue)
            .unwrap()
            .game;
    let (_, milliseconds) = timed(|| Forecast::of(showcase, |_| true));
    println!("the showcase's next day: {milliseconds:.0} ms");
}
