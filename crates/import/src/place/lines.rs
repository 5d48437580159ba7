//! From runs to lines. Those of one route that have the same halts and keep the same times are one pattern.

use std::collections::{BTreeMap, BTreeSet};

use ensen_art::Colour;
use ensen_files::{FileError, Progress};
use ensen_formats::scenario::{LineSpec, StopSpec};
use ensen_planning::Duties;
use ensen_sim::{
    ClockTime, Days, Formation, Game, Line, LineId, PUNCTUAL, Period, ScenarioRules, Service,
    Single, Stop, TimeOfDay, Timetable,
};
use ensen_world::{StationId, World};

use super::halts::{Halts, Names};
use crate::report::{Change, Report, reach};
use crate::transit::{Mode, Transit};

/// In seconds: how much earlier or later than its own times a run may go, to share a pattern.
const LEEWAY: std::ops::RangeInclusive<ClockTime> = -30..=15;
/// A trip starts on the minute, so one from the map's edge is planned to reach its first stop up to this late.
const ENTRY_SLACK: ClockTime = 15;
/// Of an evenly spaced line.
const INTERVAL: ClockTime = 600;

/// Each with its cars. A later one is taken if it keeps the times better.
fn stock_for(mode: Mode) -> &'static [(&'static str, u8)] {
    match mode {
        Mode::Metro => &[("subway", 4), ("battery", 4), ("tilting", 4)],
        Mode::Tram => &[("tram", 2)],
        Mode::Bus => &[("bus", 1)],
        _ => &[("suburban", 4), ("battery", 4), ("tilting", 4), ("highspeed", 4)],
    }
}

/// The runs of one route that call at the same platforms.
struct Course {
    stops: Vec<Stop>,
    /// Each with its trip, and its time at each stop.
    runs: Vec<(usize, Vec<Option<i32>>)>,
}

/// By route.
fn courses(transit: &Transit, halts: &Halts) -> BTreeMap<usize, Vec<Course>> {
    let mut runs = BTreeMap::<_, Vec<_>>::new();
    for run in &halts.runs {
        let mut calls: Vec<_> = run
            .calls
            .iter()
            .filter_map(|&(halt, time)| Some((halts.all[halt].built.as_ref()?, time)))
            .collect();
        // A line cannot call at one station twice in a row, so it makes the later call.
        calls.reverse();
        calls.dedup_by_key(|call| call.0.0);
        calls.reverse();
        calls.truncate(Line::MAX_STOPS);
        if calls.len() > 1 && calls.iter().any(|call| call.1.is_some()) {
            let stops: Vec<(StationId, &Vec<u8>)> =
                calls.iter().map(|(built, _)| (built.0, &built.2)).collect();
            runs.entry((transit.trips[run.trip].route, stops))
                .or_default()
                .push((run.trip, calls.iter().map(|call| call.1).collect()));
        }
    }
    let mut courses = BTreeMap::<_, Vec<_>>::new();
    for ((route, stops), runs) in runs {
        let stops = stops
            .into_iter()
            .map(|(station, platforms)| Stop { platforms: platforms.clone(), ..Stop::at(station) });
        courses.entry(route).or_default().push(Course { stops: stops.collect(), runs });
    }
    courses
}

/// `starts` are minutes, each with whether it is for weekdays, and for holidays.
fn timetable(starts: &BTreeMap<u16, [bool; 2]>) -> Timetable {
    let mut timetable = Timetable::default();
    for (days, on) in [
        (Days::Daily, [true, true]),
        (Days::Weekdays, [true, false]),
        (Days::Holidays, [false, true]),
    ] {
        let minutes: Vec<u16> = starts.iter().filter(|it| *it.1 == on).map(|it| *it.0).collect();
        let mut rest = &minutes[..];
        while let [first, ..] = *rest {
            let every = rest.get(1).map_or(0, |second| second - first);
            let count = 1 + rest.array_windows().take_while(|[a, b]| b - a == every).count();
            if count > 2 {
                timetable.periods.push(Period {
                    days,
                    first: TimeOfDay(first),
                    last: TimeOfDay(rest[count - 1]),
                    every,
                });
            } else {
                timetable.singles.push(Single { days, at: TimeOfDay(first) });
            }
            rest = &rest[if count > 2 { count } else { 1 }..];
        }
    }
    timetable
}

struct Pattern {
    service: Service,
    trips: Vec<usize>,
    /// Departures that its trains are too slow for, and the worst by how many seconds.
    late: (usize, ClockTime),
}

/// `probe` is the course as a line of its own, with nothing pinned.
fn patterns(course: &Course, probe: &Service, transit: &Transit, world: &World) -> Vec<Pattern> {
    let mut groups = Vec::<(Vec<Option<ClockTime>>, BTreeMap<u16, [bool; 2]>, Vec<usize>)>::new();
    for (trip, times) in &course.runs {
        let Some(days) = transit.trips[*trip].days else {
            return vec![Pattern { service: probe.clone(), trips: vec![*trip], late: (0, 0) }];
        };
        let Some((call, time)) = times
            .iter()
            .enumerate()
            .find_map(|(call, time)| Some((call, ClockTime::from((*time)?))))
        else {
            continue;
        };
        let minute =
            (time - probe.offsets[call] + if call > 0 { ENTRY_SLACK } else { 0 }).max(0) / 60;
        let Some(TimeOfDay(minute)) = u16::try_from(minute).ok().and_then(TimeOfDay::from_minutes)
        else {
            continue;
        };
        let leaves = |(call, time): (usize, &Option<i32>)| {
            time.filter(|_| call > 0 && call + 1 < times.len()).map(|it| {
                (ClockTime::from(it) - 60 * ClockTime::from(minute))
                    .clamp(0, Stop::LATEST_SECONDS.into())
            })
        };
        let (leaves, on): (Vec<_>, _) =
            (times.iter().enumerate().map(leaves).collect(), [0, 6].map(|day| days.includes(day)));
        let fits = |(theirs, starts, _): &(Vec<Option<ClockTime>>, BTreeMap<u16, [bool; 2]>, _)| {
            theirs
                .iter()
                .zip(&leaves)
                .all(|(theirs, own)| LEEWAY.contains(&(theirs.unwrap_or(0) - own.unwrap_or(0))))
                && starts.get(&minute).is_none_or(|taken| !(taken[0] && on[0] || taken[1] && on[1]))
                && starts.len() < Line::MAX_DEPARTURES
        };
        let group = groups.iter().position(fits).unwrap_or(groups.len());
        groups
            .extend((group == groups.len()).then(|| (leaves.clone(), BTreeMap::new(), Vec::new())));
        let taken = groups[group].1.entry(minute).or_default();
        *taken = [taken[0] || on[0], taken[1] || on[1]];
        groups[group].2.push(*trip);
    }
    let patterns = groups.into_iter().map(|(leaves, starts, trips)| {
        let (mut service, mut line) =
            (probe.clone(), Line { timetable: Some(timetable(&starts)), ..probe.line.clone() });
        for (stop, leaves) in line.stops.iter_mut().zip(&leaves) {
            stop.leaves[0] = leaves.map(|it| it as u32);
        }
        service.retime(line, None, world.catalogue());
        let delays = leaves
            .iter()
            .zip(service.offsets.iter())
            .filter_map(|(due, planned)| Some(planned - (*due)?));
        let late = (
            delays.clone().filter(|&it| it > PUNCTUAL).count() * trips.len(),
            delays.max().unwrap_or(0),
        );
        Pattern { service, trips, late }
    });
    patterns.collect()
}

fn probe(course: &Course, (stock, cars): (&str, u8), transit: &Transit, world: &World) -> Line {
    let is_timed = transit.trips[course.runs[0].0].days.is_some();
    let formation = Formation::new(world.catalogue().find_stock(stock).unwrap_or(0), cars);
    Line {
        trains: 0,
        is_one_way: is_timed,
        timetable: is_timed.then(Timetable::default),
        ..Line::new(String::new(), [0; 3], course.stops.clone(), formation)
    }
}

/// A bus or a tram that finds no way to or from the map's edge runs between its real stops alone.
fn cut_short(
    courses: &mut BTreeMap<usize, Vec<Course>>,
    (world, rules): (&World, &ScenarioRules),
    transit: &Transit,
) {
    let mode = |course: &Course| transit.mode(&transit.trips[course.runs[0].0]);
    let by_street = courses.values_mut().flatten().filter(|it| mode(it).is_by_street());
    let by_street = Vec::from_iter(by_street.take(Line::MAX_LINES));
    let probes = by_street.iter().map(|it| probe(it, stock_for(mode(it))[0], transit, world));
    let game = Game::draft(world.clone(), rules.clone(), probes.collect());
    for (course, (id, _)) in by_street.into_iter().zip(game.lines()) {
        let times = &course.runs[0].1;
        let real = usize::from(times[0].is_none())
            ..times.len() - usize::from(times[times.len() - 1].is_none());
        if real.len() > 1 && game.rail().route(id).is_some_and(|it| it.is_err()) {
            course.stops = course.stops[real.clone()].to_vec();
            course.runs.iter_mut().for_each(|run| run.1 = run.1[real.clone()].to_vec());
        }
    }
}

/// By route, with the stock that keeps its times best.
fn plan(
    (world, rules): (&World, &ScenarioRules),
    (transit, courses): (&Transit, &BTreeMap<usize, Vec<Course>>),
    (report, progress): (&mut Report, &Progress),
) -> Result<BTreeMap<usize, Vec<Pattern>>, FileError> {
    let mut best = BTreeMap::<usize, Vec<Pattern>>::new();
    let late = |patterns: &[Pattern]| patterns.iter().map(|it| it.late.0).sum::<usize>();
    for choice in 0.. {
        reach(progress, 0.8)?;
        let wanting =
            courses.iter().filter(|(route, _)| best.get(*route).is_none_or(|it| late(it) > 0));
        let wanting: Vec<_> = wanting
            .filter_map(|(&route, courses)| {
                Some((route, courses, *stock_for(transit.routes[route].mode).get(choice)?))
            })
            .collect();
        if wanting.is_empty() {
            break;
        }
        let probes = wanting.iter().flat_map(|&(_, courses, stock)| {
            courses.iter().map(move |it| probe(it, stock, transit, world))
        });
        let game =
            Game::draft(world.clone(), rules.clone(), probes.take(Line::MAX_LINES).collect());
        let mut services = game.lines().filter_map(|(id, _)| game.rail().service(id));
        for (route, courses, _) in wanting {
            let mut own = Vec::new();
            for (course, service) in courses.iter().zip(&mut services) {
                match service.route {
                    Ok(_) => own.extend(patterns(course, service, transit, world)),
                    Err(error) if choice == 0 => {
                        let (name, why) = (
                            &transit.routes[route].name,
                            ensen_formats::scenario::describe(world, error),
                        );
                        let at =
                            world.station_position(course.stops[0].station).map(|it| it.truncate());
                        report.note(
                            Change::Dropped,
                            at,
                            format!("{} trips of {name}: {why}", course.runs.len()),
                        );
                    }
                    Err(_) => {}
                }
            }
            let trips =
                |patterns: &[Pattern]| patterns.iter().map(|it| it.trips.len()).sum::<usize>();
            // A faster train is worth having only if it halves the trouble.
            if best
                .get(&route)
                .is_none_or(|old| trips(&own) >= trips(old) && 2 * late(&own) < late(old))
            {
                best.insert(route, own);
            }
        }
    }
    Ok(best)
}

fn spec(line: &Line, name: String, world: &World) -> LineSpec {
    let stops: Vec<String> =
        line.stops.iter().map(|it| world.station_name(it.station).to_owned()).collect();
    let at = line.stops.iter().enumerate().filter_map(|(index, stop)| {
        let visits = |stops: &[Stop]| stops.iter().filter(|it| it.station == stop.station).count();
        let key = match visits(&line.stops) {
            1 => stops[index].clone(),
            _ => format!("{} #{}", stops[index], visits(&line.stops[..=index])),
        };
        let has_others = world.network().platforms(stop.station).len()
            + world.stops_of(stop.station).len()
            > stop.platforms.len();
        let options = StopSpec {
            leaves: stop.leaves[0],
            platforms: if has_others { stop.platforms.clone() } else { Vec::new() },
            ..StopSpec::default()
        };
        (options != StopSpec::default()).then_some((key, options))
    });
    LineSpec {
        name,
        at: at.collect(),
        stops,
        one_way: line.is_one_way,
        timetable: line.timetable.clone(),
        ..LineSpec::default()
    }
}

/// With the trips that they run.
pub fn lines(
    (world, rules): (&World, &ScenarioRules),
    (transit, halts): (&Transit, &Halts),
    (report, progress): (&mut Report, &Progress),
) -> Result<(Vec<LineSpec>, BTreeSet<usize>), FileError> {
    let mut courses = courses(transit, halts);
    cut_short(&mut courses, (world, rules), transit);
    let planned = plan((world, rules), (transit, &courses), (report, progress))?;
    let (mut lines, mut kept, mut names) = (Vec::new(), BTreeSet::new(), Names::default());
    let heads: Vec<String> =
        planned.keys().map(|&route| names.unique(&transit.routes[route].name)).collect();
    let clock = ensen_sim::Clock { tick: 0, start: 0, rate: rules.clock_rate };
    for (number, ((route, mut patterns), head)) in planned.into_iter().zip(heads).enumerate() {
        patterns.sort_by_key(|it| std::cmp::Reverse(it.trips.len()));
        let Some(first) = patterns.first().map(|it| &it.service) else { continue };
        let needed = match first.line.timetable {
            Some(_) => {
                Duties::needed(patterns.iter().map(|it| (LineId(0), &it.service)), &clock) * 9 / 8
                    + 1
            }
            None => (first.round_time() / INTERVAL + 1) as usize,
        };
        let colour = Some(Colour(
            transit.routes[route].colour.unwrap_or(Line::colour_for(LineId(number as u16))),
        ));
        let Formation { cars, .. } = first.line.formation;
        let (stock, trains) = (
            first.line.formation.stock(world.catalogue()).name.clone(),
            Some(needed.min(Line::MAX_TRAINS.into()) as u16),
        );
        lines.push(LineSpec {
            colour,
            stock,
            cars,
            trains,
            ..spec(&first.line, head.clone(), world)
        });
        for Pattern { service, .. } in
            patterns[1..].iter().filter(|it| it.service.line.timetable.is_some())
        {
            let name = names
                .unique(&format!("{head}: {}", world.station_name(service.line.destination(0))));
            lines.push(LineSpec {
                colour,
                pattern_of: Some(head.clone()),
                ..spec(&service.line, name, world)
            });
        }
        let (late, worst) =
            patterns.iter().fold((0, 0), |sum, it| (sum.0 + it.late.0, sum.1.max(it.late.1)));
        if late > 0 {
            let at = world.station_position(first.line.stops[0].station).map(|it| it.truncate());
            report.note(Change::Moved, at, format!("{late} departures of {head} are up to {} minutes later, since it cannot run as fast here", worst / 60));
        }
        kept.extend(patterns.into_iter().flat_map(|it| it.trips));
    }
    let too_many = || {
        FileError::new(
            "the box",
            format!("its trips need over {} patterns; choose a smaller one", Line::MAX_LINES),
        )
    };
    (lines.len() <= Line::MAX_LINES).ok_or_else(too_many)?;
    Ok((lines, kept))
}
