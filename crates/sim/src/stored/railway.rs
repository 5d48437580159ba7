//! Lines and trains, to and from a save. A train goes back to where it was, as far as its track is
//! still there and it still fits; otherwise it starts again from a platform.

use std::collections::BTreeMap;
use std::sync::Arc;

use ensen_stored::{self as stored, same_variants};
use ensen_world::track::{PieceId, Way};
use ensen_world::{Catalogue, StationId, set_slot};

use super::Fault;
use super::people::{restore_load, store_load};
use crate::audit::Audit;
use crate::dynamics::Motion;
use crate::people::Riders;
use crate::plan::Leg;
use crate::replan::Disturbance;
use crate::train::{Cursor, Halt, Run};
use crate::{
    Days, Formation, Game, Hold, Jam, JamKind, Line, LineId, Period, Single, State, Stop,
    TimeOfDay, Timetable, TrainId, Wait,
};

same_variants!(store_days, restore_days: Days <=> Days { Daily, Weekdays, Holidays });
same_variants!(store_jam, restore_jam: JamKind <=> JamKind { Deadlock, ShutOut, NoRoom });

fn store_formation(formation: Formation, catalogue: &Catalogue) -> stored::Formation {
    stored::Formation { stock: formation.stock(catalogue).name.clone(), cars: formation.cars }
}

fn restore_formation(saved: &stored::Formation, catalogue: &Catalogue) -> Option<Formation> {
    Some(Formation { stock: catalogue.find_stock(&saved.stock)?, cars: saved.cars })
}

pub fn store_line(game: &Game, id: LineId, line: &Line) -> stored::Line {
    let stop = |stop: &Stop| stored::Stop {
        station: stop.station.0,
        dwell: stop.dwell,
        dwell_back: stop.dwell_back,
        platforms: stop.platforms.clone(),
        hold: stop.hold.map(|hold| match hold {
            Hold::ToBeOvertakenBy(line) => stored::Hold::ToBeOvertakenBy { line: line.0.into() },
            Hold::ToConnectWith(line) => stored::Hold::ToConnectWith { line: line.0.into() },
        }),
    };
    let period = |&Period { days, first, last, every }: &Period| stored::Period {
        days: store_days(days),
        first: first.0,
        last: last.0,
        every,
    };
    let single =
        |&Single { days, at }: &Single| stored::Single { days: store_days(days), at: at.0 };
    stored::Line {
        id: id.0.into(),
        owner: 0,
        name: line.name.clone(),
        colour: line.colour,
        stops: line.stops.iter().map(stop).collect(),
        is_circular: line.is_circular,
        formation: store_formation(line.formation, game.world.catalogue()),
        trains: line.trains,
        timetable: line.timetable.as_ref().map(|timetable| stored::Timetable {
            periods: timetable.periods.iter().map(period).collect(),
            singles: timetable.singles.iter().map(single).collect(),
        }),
        record: game.service(id).filter(|it| it.line.timetable == line.timetable).map(|it| {
            stored::LineRecord {
                last_trip: it.last_slot,
                last_departures: it.last_departures.clone(),
                timings: it.timings.clone(),
                unpaid_running_seconds: it.running_seconds,
            }
        }),
    }
}

fn restore_line(saved: &stored::Line, catalogue: &Catalogue) -> Option<Line> {
    let stop = |stop: &stored::Stop| Stop {
        station: StationId(stop.station),
        dwell: stop.dwell,
        dwell_back: stop.dwell_back,
        platforms: stop.platforms.clone(),
        hold: stop.hold.as_ref().map(|hold| match *hold {
            stored::Hold::ToBeOvertakenBy { line } => Hold::ToBeOvertakenBy(LineId(line as u16)),
            stored::Hold::ToConnectWith { line } => Hold::ToConnectWith(LineId(line as u16)),
        }),
    };
    let period = |&stored::Period { days, first, last, every }: &_| {
        let [first, last] = [first, last].map(TimeOfDay::from_minutes);
        Some(Period { days: restore_days(days), first: first?, last: last?, every })
    };
    let single = |&stored::Single { days, at }: &_| {
        Some(Single { days: restore_days(days), at: TimeOfDay::from_minutes(at)? })
    };
    let timetable = match &saved.timetable {
        Some(it) => Some(Timetable {
            periods: it.periods.iter().map(period).collect::<Option<_>>()?,
            singles: it.singles.iter().map(single).collect::<Option<_>>()?,
        }),
        None => None,
    };
    Some(Line {
        name: saved.name.clone(),
        colour: saved.colour,
        stops: saved.stops.iter().map(stop).collect(),
        is_circular: saved.is_circular,
        formation: restore_formation(&saved.formation, catalogue)?,
        trains: saved.trains,
        timetable,
    })
}

pub type Records = BTreeMap<LineId, stored::LineRecord>;

pub fn restore_lines(
    state: &mut State,
    lines: Vec<stored::Line>,
    catalogue: &Catalogue,
) -> Result<Records, Fault> {
    let mut records = Records::new();
    for saved in lines {
        let line =
            restore_line(&saved, catalogue).filter(|_| (saved.id as usize) < Line::MAX_LINES);
        let id = LineId(saved.id as u16);
        set_slot(&mut state.lines, id.0.into(), Some(line.ok_or("its lines")?));
        state.disturbances.push((Disturbance::Line(id), 0));
        records.extend(saved.record.map(|record| (id, record)));
    }
    Ok(records)
}

pub fn store_vehicles(game: &Game) -> (Vec<stored::Vehicle>, Vec<stored::Jam>) {
    let ids = |trains: &[TrainId]| trains.iter().map(|&id| id.into()).collect();
    let vehicle = |id: TrainId| {
        let train = game.train(id)?;
        let aboard = |it: &Riders| stored::Aboard {
            load: store_load(&it.party),
            from: it.from.0,
            until: it.until.0,
        };
        Some(stored::Vehicle {
            id: id.into(),
            owner: 0,
            formation: store_formation(
                game.service(id.line)?.line.formation,
                game.world.catalogue(),
            ),
            line: id.line.0.into(),
            trip: train.slot,
            place: train.run.as_ref().map(store_place),
            aboard: train.riders.iter().map(aboard).collect(),
            is_held: train.is_held,
            wait: train.wait.as_ref().map(|wait| match *wait {
                Wait::Boarding => stored::Wait::Boarding,
                Wait::Departure(time) => stored::Wait::Departure(time),
                Wait::Spacing => stored::Wait::Spacing,
                Wait::Track(ref others) => stored::Wait::Track { vehicles: ids(others) },
                Wait::Overtaking(other) => stored::Wait::Overtaking { vehicle: other.into() },
                Wait::Connection(other) => stored::Wait::Connection { vehicle: other.into() },
                Wait::NoRoute => stored::Wait::NoRoute,
                Wait::Held => stored::Wait::Held,
                Wait::NoService => stored::Wait::NoService,
            }),
            blocked_since_tick: train.blocked_since,
            returns_at: train.returns_at,
        })
    };
    let jam = |jam: &Jam| stored::Jam { kind: store_jam(jam.kind), vehicles: ids(&jam.trains) };
    (game.train_ids().filter_map(vehicle).collect(), game.jams().iter().map(jam).collect())
}

fn store_place(run: &Run) -> stored::Place {
    let (sections, leg) = (run.motion.sections(), &run.cursor.leg);
    let start = sections[0].start();
    let halt = |halt: &Halt| stored::Halt {
        call: stored::Call { number: halt.call, station: halt.station.0 },
        platform: halt.platform,
        platform_from_m: halt.berth_from - start,
        stop_at_m: halt.at - start,
        arrived: halt.arrived,
        extra_seconds: halt.crush,
    };
    stored::Place {
        track: sections.iter().map(|it| (it.tag.piece().0, it.tag.is_backward())).collect(),
        front_m: run.motion.position - start,
        speed_ms: run.motion.speed,
        is_turned: run.is_turned,
        halts: run.halts.iter().map(halt).collect(),
        bound_for: stored::Call { number: leg.call, station: leg.station.0 },
        reaches_platform: run.cursor.is_at_berth(),
    }
}

pub fn restore_vehicles(
    game: &mut Game,
    records: Records,
    vehicles: Vec<stored::Vehicle>,
    jams: Vec<stored::Jam>,
) -> Result<(), Fault> {
    let (mut ids, mut counts) = (BTreeMap::new(), BTreeMap::new());
    for saved in &vehicles {
        let (line, number) = (LineId(saved.line as u16), counts.entry(saved.line).or_insert(0));
        let formation = restore_formation(&saved.formation, game.world.catalogue());
        let has_room = |it: &Line| Some(it.formation) == formation && *number < it.trains;
        if game.line(line).is_some_and(has_room) {
            ids.insert(saved.id, TrainId { line, number: *number });
            *number += 1;
        }
    }
    let find = |id: &u32| ids.get(id).copied();
    for saved in vehicles {
        let aboard = saved.aboard.into_iter().map(|it| Riders {
            party: restore_load(it.load),
            from: StationId(it.from),
            until: StationId(it.until),
        });
        let mut riders: Vec<Riders> = aboard.collect();
        if !Audit::are_parties(riders.iter().map(|riders| &riders.party)) {
            return Err("its trains");
        }
        if let Some(id) = find(&saved.id).filter(|&id| game.run(id).is_none()) {
            let run = saved.place.as_ref().and_then(|place| restore_place(game, id, place));
            let is_as_saved = run.is_some() == saved.place.is_some();
            let service = game.state.service_mut(id.line);
            let train = &mut service.trains[usize::from(id.number)];
            train.slot = saved.trip.filter(|_| is_as_saved && records.contains_key(&id.line));
            (train.is_held, train.returns_at) = (saved.is_held, saved.returns_at);
            train.blocked_since = saved.blocked_since_tick.filter(|_| is_as_saved);
            train.wait = saved.wait.and_then(|wait| restore_wait(wait, find));
            if run.is_some() {
                (train.run, train.riders) = (run, std::mem::take(&mut riders));
                train.renumber_calls(&service.line);
                game.resume_plan(id);
            }
        }
        riders.into_iter().for_each(|riders| game.join(riders.from, riders.party));
    }
    for (id, record) in records {
        let service = game.state.service_mut(id);
        (service.last_slot, service.running_seconds) =
            (record.last_trip, record.unpaid_running_seconds);
        if (record.last_departures.len(), record.timings.len())
            == (service.last_departures.len(), service.timings.len())
        {
            (service.last_departures, service.timings) = (record.last_departures, record.timings);
        }
    }
    let jam = |jam: stored::Jam| {
        Some(Jam {
            kind: restore_jam(jam.kind),
            trains: jam.vehicles.iter().map(find).collect::<Option<_>>()?,
        })
    };
    game.state.jams = jams.into_iter().filter_map(jam).collect();
    Ok(())
}

fn restore_wait(wait: stored::Wait, find: impl Fn(&u32) -> Option<TrainId>) -> Option<Wait> {
    Some(match wait {
        stored::Wait::Boarding => Wait::Boarding,
        stored::Wait::Departure(time) => Wait::Departure(time),
        stored::Wait::Spacing => Wait::Spacing,
        stored::Wait::Track { vehicles } => {
            Wait::Track(vehicles.iter().map(find).collect::<Option<_>>()?)
        }
        stored::Wait::Overtaking { vehicle } => Wait::Overtaking(find(&vehicle)?),
        stored::Wait::Connection { vehicle } => Wait::Connection(find(&vehicle)?),
        stored::Wait::NoRoute => Wait::NoRoute,
        stored::Wait::Held => Wait::Held,
        stored::Wait::NoService => Wait::NoService,
    })
}

/// Reserves its track. Its figures are the catalogue's, whatever they were when it was saved.
fn restore_place(game: &mut Game, id: TrainId, place: &stored::Place) -> Option<Run> {
    let (formation, network) = (game.line(id.line)?.formation, game.world.network());
    let mut motion = Motion::new(formation.traction(game.world.catalogue()), place.front_m);
    let mut last: Option<Way> = None;
    for &(piece, is_backward) in &place.track {
        let (piece, way) = (PieceId(piece), Way::new(PieceId(piece), is_backward));
        let is_there = network.get(piece).is_some() && game.layout.holder(piece).is_none();
        if !is_there || last.is_some_and(|last| !network.after(last).contains(&way)) {
            break;
        }
        motion.extend(game.layout.stretch(way), way);
        last = Some(way);
    }
    motion.speed = place.speed_ms.min(motion.traction.top_speed);
    let (last, is_whole) = (last?, motion.sections().len() == place.track.len());
    if !motion.is_sound() {
        return None;
    }
    let (kept, lost): (Vec<_>, Vec<_>) =
        place.halts.iter().partition(|halt| halt.stop_at_m <= motion.end());
    let halt = |halt: &stored::Halt| Halt {
        call: halt.call.number,
        station: StationId(halt.call.station),
        platform: halt.platform,
        at: halt.stop_at_m,
        berth_from: halt.platform_from_m,
        arrived: halt.arrived,
        crush: halt.extra_seconds,
    };
    // It only says where the train is bound, until the line's own legs take its place.
    let bound_for = lost.first().map_or(place.bound_for, |halt| halt.call);
    let leg = Leg {
        call: bound_for.number,
        station: StationId(bound_for.station),
        from: last,
        reverses: false,
        ways: vec![last],
        berth_ways: 1,
        platform: 0,
        is_detour: false,
    };
    motion.sections().iter().for_each(|section| game.layout.reserve(section.tag.piece(), id));
    Some(Run {
        previous: motion.position,
        motion,
        halts: kept.into_iter().map(halt).collect(),
        cursor: Cursor {
            leg: Arc::new(leg),
            taken: usize::from(is_whole && place.reaches_platform),
        },
        is_adrift: true,
        formation,
        is_turned: place.is_turned,
    })
}
