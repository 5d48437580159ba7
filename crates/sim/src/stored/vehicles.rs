//! Vehicles, to and from a save. A train goes back to where it was, as far as its track is still
//! there and it still fits; otherwise it starts again from a platform.

use std::collections::BTreeSet;
use std::sync::Arc;

use ensen_stored::{self as stored, same_variants};
use ensen_world::track::{PieceId, Way};
use ensen_world::{Catalogue, CompanyId, StationId};

use super::Fault;
use super::lines::{Records, restore_formation, store_formation};
use super::people::{restore_load, store_load};
use crate::audit::is_time;
use crate::dynamics::{Motion, Traction};
use crate::fleet::{Aboard, Fleet, Load, Tie, Vehicle, Wait, YardMove};
use crate::game::{Game, State};
use crate::ids::{LineId, VehicleId};
use crate::rail::{Jam, JamKind};
use crate::service::Line;
use crate::track::{Cursor, Halt, Leg, Run};

same_variants!(store_jam, restore_jam: JamKind <=> JamKind { Deadlock, ShutOut, NoRoom });

same_variants!(store_yard, restore_yard: YardMove <=> YardMove { Going, Standing, Leaving });

pub fn store_vehicles(game: &Game) -> (Vec<stored::Vehicle>, Vec<stored::Jam>) {
    let ids = |trains: &[VehicleId]| trains.iter().map(|id| id.0).collect();
    let aboard = |it: &Aboard| stored::Aboard {
        load: store_load(&it.load),
        from: it.from.0,
        until: it.until.0,
    };
    let vehicle = |it: &Vehicle| stored::Vehicle {
        id: it.id.0,
        owner: it.owner.0,
        formation: store_formation(it.formation, game.world.catalogue()),
        bought: it.bought,
        line: it.duty.line.0.into(),
        pattern: it.duty.pattern.0.into(),
        trip: it.duty.timetabled_start(),
        place: it.place.as_ref().map(store_place),
        aboard: it.aboard.iter().map(aboard).collect(),
        is_held: it.is_held,
        repaired_at: it.repaired_at,
        wait: it.wait.as_ref().map(|wait| match *wait {
            Wait::Boarding => stored::Wait::Boarding,
            Wait::Departure(time) => stored::Wait::Departure(time),
            Wait::Spacing => stored::Wait::Spacing,
            Wait::Track(ref others) => stored::Wait::Track { vehicles: ids(others) },
            Wait::Overtaking(other) => stored::Wait::Overtaking { vehicle: other.0 },
            Wait::Connection(other) => stored::Wait::Connection { vehicle: other.0 },
            Wait::Joining(other) => stored::Wait::Joining { vehicle: other.0 },
            Wait::Beyond(time) => stored::Wait::Beyond(time),
            Wait::NoRoute => stored::Wait::NoRoute,
            Wait::Held => stored::Wait::Held,
            Wait::Repair(time) => stored::Wait::Repair(time),
            Wait::Turning => stored::Wait::Turning,
            Wait::Loading(time) => stored::Wait::Loading(time),
            Wait::NoService => stored::Wait::NoService,
        }),
        blocked_since_tick: it.blocked_since,
        returns_at: it.returns_at,
        rest: it.duty.rest.map(|(station, time)| (station.0, time)),
        yard: it.duty.yard.map(store_yard),
        portion: match it.tie {
            Some(Tie::Carries { other, is_ahead, is_turned }) => {
                Some(stored::Portion { vehicle: other.0, is_ahead, is_turned })
            }
            _ => None,
        },
    };
    let jam = |jam: &Jam| stored::Jam { kind: store_jam(jam.kind), vehicles: ids(&jam.trains) };
    (game.fleet().iter().map(vehicle).collect(), game.rail().jams().map(jam).collect())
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

/// Fills the rosters, with every vehicle off the track. Gives back the vehicles that are in them.
/// The loads of one that its line has no place for go back to where they got on.
pub fn restore_fleet(
    state: &mut State,
    vehicles: Vec<stored::Vehicle>,
    catalogue: &Catalogue,
) -> Result<Vec<stored::Vehicle>, Fault> {
    let wanted: usize = state.lines.iter().map(|(_, line)| usize::from(line.trains)).sum();
    (wanted <= Line::MAX_TRAINS_IN_ALL
        && state.next_ids.vehicle as usize <= Fleet::MAX_EVER_BOUGHT)
        .ok_or("its number of trains")?;
    is_time(state.clock.start).ok_or("its clock")?;
    crate::audit::is_count(state.clock.tick.saturating_mul(state.clock.rate.into()))
        .ok_or("its clock")?;
    let mut kept = Vec::new();
    for mut saved in vehicles {
        let (id, line) = (VehicleId(saved.id), LineId(saved.line as u16));
        (id.0 < state.next_ids.vehicle && state.fleet.get(id).is_none()).ok_or("its ids")?;
        let aboard = saved.aboard.drain(..).map(|it| Aboard {
            load: restore_load(it.load),
            from: StationId(it.from),
            until: StationId(it.until),
        });
        let aboard: Vec<Aboard> = aboard.collect();
        (Load::are_sound(aboard.iter().map(|it| &it.load)) && saved.trip.is_none_or(is_time))
            .ok_or("its trains")?;
        let has_room = |it: &Line, formation| {
            it.formation == formation && state.fleet.roster(line).len() < it.trains.into()
        };
        match restore_formation(&saved.formation, catalogue)
            .filter(|&formation| state.lines.get(line).is_some_and(|it| has_room(it, formation)))
        {
            Some(formation) => {
                state.fleet.add(Vehicle {
                    aboard,
                    ..Vehicle::new(id, CompanyId(saved.owner), formation, line, saved.bought)
                });
                kept.push(saved);
            }
            None => {
                state.transport.stranded.extend(aboard.into_iter().map(|it| (it.from, it.load)))
            }
        }
    }
    for id in state.lines.iter().map(|(id, _)| id).collect::<Vec<_>>() {
        state.fill_roster(id);
    }
    Ok(kept)
}

/// Once the lines have their routes.
pub fn restore_running(
    game: &mut Game,
    records: Records,
    mut vehicles: Vec<stored::Vehicle>,
    jams: Vec<stored::Jam>,
) {
    for (&id, record) in &records {
        let State { fleet, railway, economy, .. } = &mut game.state;
        if let Some(vehicle) =
            fleet.on_line(id).next().filter(|_| crate::audit::is_amount(record.unbilled_seconds))
        {
            economy.meters.note_run(
                vehicle,
                game.world.catalogue(),
                (record.unbilled_seconds, 0.0),
                1.0,
            );
        }
        let service = railway.service_mut(id);
        (service.last_trip, service.lateness) = (record.last_trip, record.lateness);
        if record.fullness.len() == service.fullness.len() {
            service.fullness.clone_from(&record.fullness);
        }
        if (record.last_departures.len(), record.timings.len())
            == (service.last_departures.len(), service.timings.len())
        {
            (service.last_departures, service.timings) =
                (record.last_departures.clone(), record.timings.clone());
        }
    }
    // Those with a place come first, so that a portion knows whether it is carried.
    vehicles.sort_by_key(|saved| saved.place.is_none());
    let off_track: BTreeSet<u32> =
        vehicles.iter().filter(|it| it.place.is_none()).map(|it| it.id).collect();
    for saved in vehicles {
        let (id, line) = (VehicleId(saved.id), LineId(saved.pattern as u16));
        let has_pattern = game.rail().family(LineId(saved.line as u16)).any(|it| it == line);
        let portion = saved.portion.filter(|it| {
            off_track.contains(&it.vehicle) && game.fleet()[VehicleId(it.vehicle)].tie.is_none()
        });
        let tie = portion.map(|it| Tie::Carries {
            other: VehicleId(it.vehicle),
            is_ahead: it.is_ahead,
            is_turned: it.is_turned,
        });
        let traction = game.rail().traction_of(&Vehicle { tie, ..game.fleet()[id].clone() });
        let run = saved
            .place
            .as_ref()
            .filter(|_| has_pattern)
            .and_then(|place| restore_place(game, traction, place));
        let is_as_saved = has_pattern && run.is_some() == saved.place.is_some();
        let State { fleet, railway, transport, clock, .. } = &mut game.state;
        if let Some(tie) = tie.filter(|_| run.is_some()) {
            (fleet[id].tie, fleet[tie.other()].tie) = (Some(tie), Some(Tie::CarriedBy(id)));
        }
        let vehicle = &mut fleet[id];
        vehicle.duty.pattern = if has_pattern { line } else { vehicle.duty.line };
        vehicle.duty.rest = saved.rest.map(|(station, time)| (StationId(station), time));
        vehicle.duty.yard = saved.yard.filter(|_| run.is_some()).map(restore_yard);
        let start = saved.trip.filter(|_| is_as_saved && records.contains_key(&line));
        vehicle.duty.trip = start.map(|start| railway.service_mut(line).trip(line, start));
        (vehicle.place, vehicle.is_held, vehicle.returns_at) =
            (run, saved.is_held, saved.returns_at);
        vehicle.blocked_since = saved.blocked_since_tick.filter(|_| is_as_saved);
        vehicle.delayed_since = vehicle.blocked_since;
        (vehicle.wait, vehicle.repaired_at) = (saved.wait.map(restore_wait), saved.repaired_at);
        if vehicle.place.is_none() && vehicle.tie.is_none() {
            transport.turn_out(vehicle, None, clock.tick);
        }
        railway.reserve_for(vehicle);
        game.dispatcher().rejoin_line(id);
    }
    let jam = |jam: stored::Jam| Jam {
        kind: restore_jam(jam.kind),
        trains: jam.vehicles.into_iter().map(VehicleId).collect(),
    };
    game.state.railway.jams = jams.into_iter().map(jam).collect();
}

fn restore_wait(wait: stored::Wait) -> Wait {
    match wait {
        stored::Wait::Boarding => Wait::Boarding,
        stored::Wait::Departure(time) => Wait::Departure(time),
        stored::Wait::Spacing => Wait::Spacing,
        stored::Wait::Track { vehicles } => {
            Wait::Track(vehicles.into_iter().map(VehicleId).collect())
        }
        stored::Wait::Overtaking { vehicle } => Wait::Overtaking(VehicleId(vehicle)),
        stored::Wait::Connection { vehicle } => Wait::Connection(VehicleId(vehicle)),
        stored::Wait::Joining { vehicle } => Wait::Joining(VehicleId(vehicle)),
        stored::Wait::Beyond(time) => Wait::Beyond(time),
        stored::Wait::NoRoute => Wait::NoRoute,
        stored::Wait::Held => Wait::Held,
        stored::Wait::Repair(time) => Wait::Repair(time),
        stored::Wait::Turning => Wait::Turning,
        stored::Wait::Loading(time) => Wait::Loading(time),
        stored::Wait::NoService => Wait::NoService,
    }
}

/// Its figures are the catalogue's, whatever they were when it was saved.
fn restore_place(game: &Game, traction: Traction, place: &stored::Place) -> Option<Run> {
    let (network, mut motion) = (game.world.network(), Motion::new(traction, place.front_m));
    let mut last: Option<Way> = None;
    for &(piece, is_backward) in &place.track {
        let way = Way::new(PieceId(piece), is_backward);
        let piece = way.piece();
        let exists = way
            .lane()
            .map_or_else(|| network.get(piece).is_some(), |lane| game.world.has_lane(lane));
        let follows = |last: Way| {
            piece.is_lane() || last.piece().is_lane() || network.after(last).contains(&way)
        };
        if !exists || game.rail().holder(piece).is_some() || !last.is_none_or(follows) {
            break;
        }
        motion.extend(game.rail().usage().stretch(way), way);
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
    let leg =
        Leg::standing(bound_for.number, (StationId(bound_for.station), 0), vec![last], network);

    Some(Run {
        previous: motion.position,
        motion,
        halts: kept.into_iter().map(halt).collect(),
        cursor: Cursor {
            leg: Arc::new(leg),
            taken: usize::from(is_whole && place.reaches_platform),
        },
        is_adrift: true,
        still_ticks: 0,
        is_turned: place.is_turned,
    })
}
