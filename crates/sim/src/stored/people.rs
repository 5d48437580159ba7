//! Passengers and each station's memory, to and from a save.

use ensen_stored::{self as stored, same_variants};
use ensen_world::{StationId, World, Zone, set_slot};

use crate::Census;
use crate::people::{Hub, Party, People, Turnover};

same_variants!(store_zone, restore_zone: Zone <=> Zone { Farm, Houses, Shops, Blocks, Towers });

pub fn store_load(party: &Party) -> stored::Load {
    let &Party { to, count, since, has_ridden } = party;
    stored::Load { destination: to.0, count, since_tick: since, has_ridden }
}

pub fn restore_load(load: stored::Load) -> Party {
    let stored::Load { destination, count, since_tick, has_ridden } = load;
    Party { to: StationId(destination), count, since: since_tick, has_ridden }
}

pub fn store_census(Census { set_out, arrived, gave_up, left_behind }: Census) -> stored::Census {
    stored::Census { set_out, arrived, gave_up, left_behind }
}

pub fn store_stations(people: &People) -> Vec<stored::StationDemand> {
    let station = |(id, it): (StationId, &Hub)| stored::StationDemand {
        station: id.0,
        waiting: it.waiting.iter().map(store_load).collect(),
        access: it.access,
        repute: it.repute,
        rail_share: it.rail_share,
        footfall: it.footfall,
        content: it.content,
        vigour: it.vigour,
        highest_zone: it.highest_zone.map(store_zone),
        let_down: it.let_down,
        boarded: it.turnover.boarded,
        alighted: it.turnover.alighted,
        left_behind: it.turnover.left_behind,
    };
    people.hubs().map(station).collect()
}

pub fn restore(
    people: &mut People,
    (stations, census): (Vec<stored::StationDemand>, stored::Census),
    world: &World,
) {
    let stored::Census { set_out, arrived, gave_up, left_behind } = census;
    people.census = Census { set_out, arrived, gave_up, left_behind };
    for it in stations {
        if world.station(StationId(it.station)).is_none() {
            let stranded = it.waiting.iter().map(|load| u64::from(load.count)).sum();
            people.census.gave_up = people.census.gave_up.saturating_add(stranded);
            continue;
        }
        let hub = Hub {
            waiting: it.waiting.into_iter().map(restore_load).collect(),
            access: it.access,
            repute: it.repute,
            rail_share: it.rail_share,
            footfall: it.footfall,
            content: it.content,
            vigour: it.vigour,
            highest_zone: it.highest_zone.map(restore_zone),
            let_down: it.let_down,
            turnover: Turnover {
                boarded: it.boarded,
                alighted: it.alighted,
                left_behind: it.left_behind,
            },
            ..Hub::default()
        };
        set_slot(&mut people.hubs, it.station as usize, Some(hub));
    }
}
