//! Lines, to and from a save.

use std::collections::BTreeMap;

use ensen_stored::{self as stored, same_variants};

use ensen_world::{Catalogue, CompanyId, StationId};

use super::Fault;
use crate::clock::TimeOfDay;
use crate::game::{Game, State};
use crate::ids::LineId;
use crate::rail::Disturbance;
use crate::service::{Days, Formation, Hold, Line, Period, Rake, Single, Stop, Timetable};

same_variants!(store_days, restore_days: Days <=> Days { Daily, Weekdays, Holidays });

pub fn store_formation(formation: Formation, catalogue: &Catalogue) -> stored::Formation {
    let wagons = formation.rakes().map(|it| (catalogue.wagon(it.wagon).name.clone(), it.count));
    stored::Formation {
        stock: formation.stock(catalogue).saved_name(),
        cars: formation.cars,
        wagons: wagons.collect(),
    }
}

pub fn restore_formation(saved: &stored::Formation, catalogue: &Catalogue) -> Option<Formation> {
    let rakes = saved
        .wagons
        .iter()
        .map(|(name, count)| Some(Rake { wagon: catalogue.find_wagon(name)?, count: *count }));
    Some(
        Formation::new(catalogue.find_saved_stock(&saved.stock)?, saved.cars)
            .pulling(rakes.collect::<Option<Vec<_>>>()?),
    )
}

pub fn store_line(game: &Game, id: LineId, line: &Line) -> stored::Line {
    let stop = |stop: &Stop| stored::Stop {
        station: stop.station.0,
        dwell: stop.dwell,
        dwell_back: stop.dwell_back,
        platforms: stop.platforms.clone(),
        platforms_back: stop.platforms_back.clone(),
        leaves: stop.leaves[0],
        leaves_back: stop.leaves[1],
        is_wait_only: stop.is_wait_only,
        full_load: stop.full_load,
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
        owner: game.line_owner(id).unwrap_or_default().0,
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
        surcharge: line.surcharge,
        is_one_way: line.is_one_way,
        pattern_of: line.pattern_of.map(|it| it.0.into()),
        coupled_to: line.coupled_to.map(|it| it.0.into()),
        yard: line.yard.map(|it| it.0),
        cancelled: line.cancelled.clone(),
        extras: line.extras.clone(),
        record: game.rail().service(id).filter(|it| it.line.timetable == line.timetable).map(
            |it| stored::LineRecord {
                last_trip: it.last_trip,
                last_departures: it.last_departures.clone(),
                timings: it.timings.clone(),
                fullness: it.fullness.clone(),
                lateness: it.lateness,
                unbilled_seconds: 0.0,
            },
        ),
    }
}

fn restore_line(saved: &stored::Line, catalogue: &Catalogue) -> Option<Line> {
    let stop = |stop: &stored::Stop| Stop {
        station: StationId(stop.station),
        dwell: stop.dwell,
        dwell_back: stop.dwell_back,
        platforms: stop.platforms.clone(),
        platforms_back: stop.platforms_back.clone(),
        leaves: [stop.leaves, stop.leaves_back],
        is_wait_only: stop.is_wait_only,
        full_load: stop.full_load,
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
        surcharge: saved.surcharge,
        is_one_way: saved.is_one_way,
        pattern_of: saved.pattern_of.map(|it| LineId(it as u16)),
        coupled_to: saved.coupled_to.map(|it| LineId(it as u16)),
        yard: saved.yard.map(StationId),
        cancelled: saved.cancelled.clone(),
        extras: saved.extras.clone(),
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
        state.lines.set(id, CompanyId(saved.owner), Some(line.ok_or("its lines")?));
        state.railway.disturbances.push(Disturbance::Line(id, Vec::new()));
        records.extend(saved.record.map(|record| (id, record)));
    }
    Ok(records)
}
