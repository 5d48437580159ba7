//! Version 1's lines and trains. A *service* there is a line as it ran at the last tick, and the
//! player may have changed or closed the line since.

use std::collections::BTreeMap;

use ensen_stored as new;

use super::{Fares, Ids, PLAYER, by_id, stock_name, types as old};

pub fn jam((kind, trains): (old::JamKind, Vec<old::TrainId>), ids: &Ids) -> new::Jam {
    new::Jam {
        kind: kind.into(),
        vehicles: trains.into_iter().map(|train| ids.vehicle(train)).collect(),
    }
}

fn formation((stock, cars): (u8, u8), kinds: &new::Kinds) -> Option<new::Formation> {
    Some(new::Formation { stock: stock_name(stock, kinds)?, cars, wagons: Vec::new() })
}

pub fn lines(
    lines: Vec<Option<old::Line>>,
    services: Vec<Option<old::Service>>,
    (kinds, ids, fares): (&new::Kinds, &Ids, &Fares),
    bought: new::Time,
) -> Option<(Vec<new::Line>, Vec<new::Vehicle>)> {
    let (mut records, mut vehicles) = (BTreeMap::new(), Vec::new());
    for (id, service) in by_id(services) {
        for (number, train) in (0..).zip(service.trains) {
            vehicles.push(vehicle(
                (id as u16, number),
                formation(service.line.formation, kinds)?,
                train,
                (ids, fares),
                bought,
            ));
        }
        let now = lines.get(id as usize).and_then(Option::as_ref);
        if now.is_some_and(|line| line.timetable == service.line.timetable) {
            let record = new::LineRecord {
                last_trip: service.last_slot,
                last_departures: service.last_departures,
                timings: service.timings,
                fullness: Vec::new(),
                lateness: 0.0,
                unbilled_seconds: service.running_seconds,
            };
            records.insert(id, record);
        }
    }
    let line = |(id, line): (u32, old::Line)| {
        Some(new::Line {
            id,
            owner: PLAYER,
            name: line.name,
            colour: line.colour,
            stops: line.stops.into_iter().map(stop).collect(),
            is_circular: line.is_circular,
            formation: formation(line.formation, kinds)?,
            trains: line.trains,
            timetable: line.timetable.map(timetable),
            surcharge: 0,
            is_one_way: false,
            pattern_of: None,
            coupled_to: None,
            yard: None,
            cancelled: Vec::new(),
            extras: Vec::new(),
            record: records.remove(&id),
        })
    };
    Some((by_id(lines).map(line).collect::<Option<_>>()?, vehicles))
}

fn stop(old::Stop { station, dwell, dwell_back, platforms, hold }: old::Stop) -> new::Stop {
    let hold = hold.map(|hold| match hold {
        old::Hold::ToBeOvertakenBy(line) => new::Hold::ToBeOvertakenBy { line: line.into() },
        old::Hold::ToConnectWith(line) => new::Hold::ToConnectWith { line: line.into() },
    });
    new::Stop { station, dwell, dwell_back, platforms, hold, ..Default::default() }
}

fn timetable(old::Timetable { periods, singles }: old::Timetable) -> new::Timetable {
    let periods = periods.into_iter().map(|(days, first, last, every)| new::Period {
        days: days.into(),
        first: first.0,
        last: last.0,
        every,
    });
    let singles = singles.into_iter().map(|(days, at)| new::Single { days: days.into(), at: at.0 });
    new::Timetable { periods: periods.collect(), singles: singles.collect() }
}

fn vehicle(
    id: old::TrainId,
    formation: new::Formation,
    train: old::Train,
    (ids, fares): (&Ids, &Fares),
    bought: new::Time,
) -> new::Vehicle {
    let aboard = |(party, from, until)| new::Aboard { load: fares.load(from, party), from, until };
    new::Vehicle {
        id: ids.vehicle(id),
        bought,
        owner: PLAYER,
        formation,
        line: id.0.into(),
        pattern: id.0.into(),
        trip: train.slot,
        place: train.run.map(place),
        aboard: train.riders.into_iter().map(aboard).collect(),
        is_held: train.is_held,
        repaired_at: None,
        wait: train.wait.map(|wait| match wait {
            old::Wait::Boarding => new::Wait::Boarding,
            old::Wait::Departure(time) => new::Wait::Departure(time),
            old::Wait::Spacing => new::Wait::Spacing,
            old::Wait::Track(others) => new::Wait::Track {
                vehicles: others.into_iter().map(|other| ids.vehicle(other)).collect(),
            },
            old::Wait::Overtaking(other) => new::Wait::Overtaking { vehicle: ids.vehicle(other) },
            old::Wait::Connection(other) => new::Wait::Connection { vehicle: ids.vehicle(other) },
            old::Wait::NoRoute => new::Wait::NoRoute,
            old::Wait::Held => new::Wait::Held,
            old::Wait::NoService => new::Wait::NoService,
        }),
        blocked_since_tick: train.blocked_since,
        returns_at: train.returns_at,
        rest: None,
        yard: None,
        portion: None,
    }
}

fn place(run: old::Run) -> new::Place {
    let start = run.sections.first().map_or(0.0, |first| first.end - first.length);
    let halt = |halt: old::Halt| new::Halt {
        call: new::Call { number: halt.call, station: halt.station },
        platform: halt.platform,
        platform_from_m: halt.berth_from - start,
        stop_at_m: halt.at - start,
        arrived: halt.arrived,
        extra_seconds: halt.crush,
    };
    new::Place {
        track: run
            .sections
            .iter()
            .map(|section| (section.way >> 1, section.way & 1 == 1))
            .collect(),
        front_m: run.position - start,
        speed_ms: run.speed,
        is_turned: run.is_turned,
        halts: run.halts.into_iter().map(halt).collect(),
        bound_for: new::Call { number: run.leg.call, station: run.leg.station },
        reaches_platform: run.taken == run.leg.ways.len(),
    }
}
