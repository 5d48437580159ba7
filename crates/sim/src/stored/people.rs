//! Passengers and each station's memory, to and from a save.

use ensen_stored::{self as stored, same_variants};
use ensen_world::{StationId, World, Zone, set_slot};

use crate::demand::{StationDemand, Turnover};
use crate::fleet::{Load, PlannedRide};
use crate::game::State;
use crate::ids::LineId;
use crate::towns::District;
use crate::transport::{Census, Queue};

same_variants!(store_zone, restore_zone: Zone <=> Zone { Farm, Houses, Shops, Blocks, Towers });

pub fn store_load(load: &Load) -> stored::Load {
    let &Load { destination, count, since, due, fare, ref plan } = load;
    let ride = |ride: &PlannedRide| stored::PlannedRide {
        line: ride.line.0.into(),
        from: ride.from.0,
        until: ride.until.0,
        leaves_tick: ride.leaves,
        wait_seconds: ride.wait,
        ride_seconds: ride.seconds,
        surcharge: ride.surcharge,
    };
    stored::Load {
        destination: destination.0,
        count,
        since_tick: since,
        fare,
        due_tick: due,
        plan: plan.iter().map(ride).collect(),
    }
}

pub fn restore_load(saved: stored::Load) -> Load {
    let stored::Load { destination, count, since_tick, fare, due_tick, plan } = saved;
    let ride = |ride: stored::PlannedRide| PlannedRide {
        line: LineId(ride.line as u16),
        from: StationId(ride.from),
        until: StationId(ride.until),
        leaves: ride.leaves_tick,
        wait: ride.wait_seconds,
        seconds: ride.ride_seconds,
        surcharge: ride.surcharge,
    };
    Load {
        destination: StationId(destination),
        count,
        since: since_tick,
        fare,
        due: due_tick,
        plan: plan.into_iter().map(ride).collect(),
    }
}

pub fn store_census(Census { set_out, arrived, gave_up, left_behind }: Census) -> stored::Census {
    stored::Census { set_out, arrived, gave_up, left_behind }
}

pub fn store_stations(state: &State) -> Vec<stored::StationDemand> {
    let station = |(id, it): (StationId, &StationDemand)| {
        let Queue { waiting, turnover, let_down } =
            state.transport.queue(id).cloned().unwrap_or_default();
        let stranded = state
            .transport
            .stranded
            .iter()
            .filter(|(station, _)| *station == id)
            .map(|(_, load)| load);
        let district = state.towns.districts.get(&id);
        stored::StationDemand {
            station: id.0,
            waiting: waiting.iter().chain(stranded).map(store_load).collect(),
            access: it.access,
            repute: it.repute,
            rail_share: it.rail_share,
            footfall: it.footfall,
            content: it.content,
            building: it.building,
            vigour: district.map_or(0.0, |it| it.vigour),
            highest_zone: district.map(|it| store_zone(it.highest_zone)),
            let_down,
            boarded: turnover.boarded,
            alighted: turnover.alighted,
            left_behind: turnover.left_behind,
        }
    };
    state.demand.stations().map(station).collect()
}

pub fn restore(
    state: &mut State,
    (stations, census): (Vec<stored::StationDemand>, stored::Census),
    world: &World,
) {
    let (stored::Census { set_out, arrived, gave_up, left_behind }, transport) =
        (census, &mut state.transport);
    transport.census = Census { set_out, arrived, gave_up, left_behind };
    for it in stations {
        let id = StationId(it.station);
        if world.station(id).is_none() {
            let stranded = it.waiting.iter().map(|load| u64::from(load.count)).sum();
            transport.census.gave_up = transport.census.gave_up.saturating_add(stranded);
            continue;
        }
        let stored::StationDemand {
            access,
            repute,
            rail_share,
            footfall,
            content,
            boarded,
            alighted,
            left_behind,
            ..
        } = it;
        let demand = StationDemand {
            access,
            repute,
            rail_share,
            footfall,
            content,
            building: it.building,
            ..StationDemand::default()
        };
        set_slot(&mut state.demand.stations, it.station as usize, Some(demand));
        *transport.queue_mut(id) = Queue {
            waiting: it.waiting.into_iter().map(restore_load).collect(),
            turnover: Turnover { boarded, alighted, left_behind },
            let_down: it.let_down,
        };
        if let Some(zone) = it.highest_zone {
            state
                .towns
                .districts
                .insert(id, District { vigour: it.vigour, highest_zone: restore_zone(zone) });
        }
    }
}
