//! What is wrong with a line that can still run.

use ensen_sim::track::Leg;
use ensen_sim::{ClockTime, CouplingFault, DAY, Game, Service};
use ensen_world::track::Way;
use ensen_world::{StationId, TILE_METRES};

/// Trains that turn back take about this much of the other track to get to a crossover.
const USUAL_WRONG_SIDE_M: f64 = 24.0 * TILE_METRES;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Warning {
    /// It turns back there, and runs so many metres against the traffic.
    NoCrossover(StationId, f64),
    /// It turns back at the only platform there, while other lines run through it.
    NoSparePlatform(StationId),
    RunsAlone(CouplingFault),
    /// By so long.
    TooLateToJoin(ClockTime),
    /// So many of a portion's trips in a week leave when none of its host's does.
    Unmatched(usize),
    /// No siding there holds its trains, or no track leads to one and back.
    NoWayToYard(StationId),
    /// With the trains that it holds.
    YardTooSmall(usize),
}

/// `host` is the service that it is coupled to.
pub fn warnings(game: &Game, service: &Service, host: Option<&Service>) -> Vec<Warning> {
    let (line, Ok(route)) = (&service.line, &service.route) else { return Vec::new() };

    let (network, usage) = (game.world().network(), game.rail().usage());
    let ends = [0, line.legs_out()].into_iter().filter(|_| line.is_out_and_back());
    let ends = ends.map(|end| [end, end + 1].map(|call| &route.legs[call % route.legs.len()][0]));
    let onward = |way: Way| network.get(way.piece()).map_or(&[][..], |_| network.after(way));
    // Both ends may be on the wrong side, for want of a crossover at the one that is further from any switch.
    let to_switch = |leg: &Leg| {
        leg.ways
            .iter()
            .take_while(|&&way| onward(way).len().max(onward(way.reversed()).len()) < 2)
            .count()
    };
    let mut warnings = Vec::new();
    let wrong = ends.clone().map(|legs| {
        (legs, legs.iter().map(|leg| game.rail().metres_on_wrong_side(leg)).fold(0.0, f64::max))
    });
    if let Some(([came, _], metres)) = wrong
        .filter(|it| it.1 > USUAL_WRONG_SIDE_M)
        .max_by_key(|([_, leaves], _)| to_switch(leaves))
    {
        warnings.push(Warning::NoCrossover(came.station, metres));
    }
    for [came, leaves] in ends {
        let is_passed = onward(came.last()).iter().any(|&way| usage.is_used(way));
        if leaves.reverses && is_passed && network.platforms(came.station).len() == 1 {
            warnings.push(Warning::NoSparePlatform(came.station));
        }
    }
    match (&service.coupling, host) {
        (Some(Err(fault)), _) => warnings.push(Warning::RunsAlone(*fault)),
        (Some(Ok(coupling)), Some(host)) => {
            let now = game.clock().now();
            let week = line.starts_after(now).take_while(|&start| start < now + 7 * DAY);
            let unmatched = week.filter(|&start| !host.line.has_start(start)).count();
            warnings.extend(
                (coupling.too_late > 0).then_some(Warning::TooLateToJoin(coupling.too_late)),
            );
            warnings.extend((unmatched > 0).then_some(Warning::Unmatched(unmatched)));
        }
        _ => {}
    }
    match line.yard.filter(|&it| line.timetable.is_some() && game.world().is_yard(it)) {
        Some(yard) if service.yard.to.and(service.yard.from).is_none() => {
            warnings.push(Warning::NoWayToYard(yard))
        }
        Some(_) if service.yard.room() < line.trains.into() => {
            warnings.push(Warning::YardTooSmall(service.yard.room()))
        }
        _ => {}
    }
    warnings
}
