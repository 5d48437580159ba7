//! A station as people see it.

use std::sync::Arc;

use ensen_world::{StationId, TilePos, Use, Uses, Zone};
use serde::{Deserialize, Serialize};

use super::{Catchment, Party, closeness};
use crate::Game;

/// People change between stations that are no further apart on foot than this many seconds.
const LONGEST_CHANGE: u8 = 60;

/// What has happened at a hub since its last visit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Turnover {
    pub boarded: u32,
    pub alighted: u32,
    pub left_behind: u32,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Hub {
    pub at: TilePos,
    pub platforms: Vec<TilePos>,
    pub catchment: Catchment,
    /// Of the land as it was surveyed.
    pub surveyed: u64,
    /// Those whose catchments may overlap its own.
    pub neighbours: Vec<StationId>,
    /// To the nearest of them, in seconds.
    pub footpaths: Vec<(StationId, u8)>,
    /// Whether a line with trains calls.
    pub is_served: bool,
    /// Of all the buildings that have no nearer station.
    pub uses: Uses,
    /// The same by [`Use`], with each counted by how near it is.
    pub draw: [f32; 5],
    pub mean_walk: f32,
    /// Seconds to here for someone who waits at each station.
    pub seconds_from: Arc<[u16]>,
    /// For each purpose, all that its residents choose from.
    pub choice: [f32; 4],
    /// The people and places that can be reached from it, each counted by how easily.
    pub access: f32,
    /// Follows its access over days. Land prices go by this.
    pub repute: f32,
    /// Of its residents' trips, the share that goes by train.
    pub rail_share: f32,
    pub waiting: Vec<Party>,
    pub turnover: Turnover,
    /// People on and off trains in a usual day.
    pub footfall: f32,
    /// From 0 to 1: how sure its passengers are of getting on.
    pub content: f32,
    /// Those let down since the last cycle in which nobody was.
    pub let_down: u32,
    /// Changes that its town is due.
    pub vigour: f32,
    pub highest_zone: Option<Zone>,
}

impl Hub {
    /// What draws people from elsewhere. Some visit other people's homes.
    #[inline]
    pub fn attraction(&self, purpose: Use) -> f32 {
        self.draw[purpose as usize]
            + if purpose == Use::Sights { 0.08 * self.residents() } else { 0.0 }
    }

    #[inline]
    pub fn residents(&self) -> f32 {
        self.draw[Use::Homes as usize]
    }
}

/// People walk past a station that has no trains.
pub(super) fn nearest<'a>(
    hubs: impl Iterator<Item = (StationId, &'a Hub)>,
    at: TilePos,
) -> Option<(StationId, &'a Hub, u8)> {
    let walks = hubs.filter_map(|(id, hub)| Some((id, hub, hub.catchment.walk(at)?)));
    walks.min_by_key(|&(id, hub, walk)| (!hub.is_served, walk, id))
}

/// What a station's panel tells of its people.
#[derive(Clone, Debug, PartialEq)]
pub struct StationLife {
    pub uses: Uses,
    /// On the platforms, by destination, most first.
    pub waiting: Vec<(StationId, u32)>,
    pub footfall: u32,
    pub content: f32,
    pub rail_share: f32,
}

impl Game {
    fn platform_tiles(&self, station: StationId) -> Vec<TilePos> {
        let network = self.world.network();
        network.at_station(station).iter().map(|&id| network[id].start.tile()).collect()
    }

    /// As it is now, even while the game is paused.
    pub fn catchment(&self, station: StationId) -> Catchment {
        let platforms = self.platform_tiles(station);
        match self.state.people.hub(station) {
            Some(hub)
                if hub.platforms == platforms
                    && hub.surveyed == self.world.hash_around(hub.catchment.area) =>
            {
                hub.catchment.clone()
            }
            _ => Catchment::around(&self.world, &platforms),
        }
    }

    fn on_platform(&self, station: StationId) -> impl Iterator<Item = &Party> {
        let waiting = self.state.people.hub(station).into_iter().flat_map(|hub| &hub.waiting);
        waiting.filter(|party| party.since <= self.state.clock.tick)
    }

    /// The people on its platforms.
    pub fn crowd(&self, station: StationId) -> u32 {
        self.on_platform(station).map(|party| party.count).sum()
    }

    pub fn life_at(&self, station: StationId) -> Option<StationLife> {
        let hub = self.state.people.hub(station)?;
        let mut by_destination = std::collections::BTreeMap::new();
        self.on_platform(station)
            .for_each(|party| *by_destination.entry(party.to).or_insert(0) += party.count);
        let mut waiting: Vec<_> = by_destination.into_iter().collect();
        waiting.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
        Some(StationLife {
            uses: hub.uses,
            waiting,
            footfall: hub.footfall as u32,
            content: hub.content,
            rail_share: hub.rail_share,
        })
    }

    /// Catches up with stations that were built, changed or closed.
    pub(super) fn find_hubs(&mut self) {
        let count = self.world.stations().last().map_or(0, |(id, _)| id.0 as usize + 1);
        let mut hubs = std::mem::take(&mut self.state.people.hubs);
        hubs.resize(count.max(hubs.len()), None);
        for (id, slot) in (0..).map(StationId).zip(&mut hubs) {
            let Some(middle) = self.world.station_position(id) else {
                let stranded = slot.take().into_iter().flat_map(|hub| hub.waiting);
                self.state.people.census.gave_up +=
                    stranded.map(|party| u64::from(party.count)).sum::<u64>();
                continue;
            };
            let (hub, platforms) = (
                slot.get_or_insert_with(|| Hub { content: 1.0, ..Hub::default() }),
                self.platform_tiles(id),
            );
            if hub.platforms != platforms {
                (hub.at, hub.platforms, hub.surveyed) =
                    (TilePos::containing(middle.truncate()), platforms, 0);
            }
        }
        hubs.truncate(count);

        let reach = |(id, hub): (StationId, &Option<Hub>)| {
            Some((Catchment::reach(&self.world, &hub.as_ref()?.platforms), id))
        };
        let mut reaches: Vec<_> = (0..).map(StationId).zip(&hubs).filter_map(reach).collect();
        reaches.sort_by_key(|(area, id)| (area.min.x, *id));
        hubs.iter_mut().flatten().for_each(|hub| hub.neighbours.clear());
        for (index, &(area, id)) in reaches.iter().enumerate() {
            let abreast =
                reaches[index + 1..].iter().take_while(|(other, _)| other.min.x < area.max.x);
            for &(_, other) in
                abreast.filter(|(other, _)| other.intersection(area).size().min_element() > 0)
            {
                for (own, far) in [(id, other), (other, id)] {
                    hubs[own.0 as usize].iter_mut().for_each(|hub| hub.neighbours.push(far));
                }
            }
        }
        self.state.people.hubs = hubs;
    }

    /// Walks its catchment again, if the land has changed.
    pub(super) fn survey(&mut self, id: StationId) {
        let (world, people) = (&self.world, &mut self.state.people);
        let Some(hub) = people.hub_mut(id) else { return };
        let hash = world.hash_around(Catchment::reach(world, &hub.platforms));
        if std::mem::replace(&mut hub.surveyed, hash) != hash {
            hub.catchment = Catchment::around(world, &hub.platforms);
        }
        let Some(hub) = people.hub(id) else { return };
        let footpaths = hub.neighbours.iter().filter_map(|&other| {
            let walk =
                people.hub(other)?.platforms.iter().filter_map(|&at| hub.catchment.walk(at)).min();
            Some((other, walk.filter(|&walk| walk <= LONGEST_CHANGE)?))
        });
        let footpaths = footpaths.collect();
        people
            .hub_mut(id)
            .into_iter()
            .zip([footpaths])
            .for_each(|(hub, footpaths)| hub.footpaths = footpaths);
    }

    /// Whether a tile is nearer to this hub than to any other, and if so how far.
    pub(crate) fn own_walk(&self, id: StationId, at: TilePos) -> Option<u8> {
        let people = &self.state.people;
        let rivals = people
            .hub(id)?
            .neighbours
            .iter()
            .chain([&id])
            .filter_map(|&id| Some((id, people.hub(id)?)));
        nearest(rivals, at).filter(|(nearest, ..)| *nearest == id).map(|(.., walk)| walk)
    }

    pub(super) fn count_people(&mut self, id: StationId) {
        let Some(hub) = self.state.people.hub(id) else { return };
        let (mut uses, mut draw, mut walked) = (Uses::default(), [0.0; 5], 0.0);
        for (_, own, walk) in
            hub.catchment.buildings(&self.world).filter(|(at, ..)| self.own_walk(id, *at).is_some())
        {
            uses += own;
            for which in Use::PURPOSES.into_iter().chain([Use::Homes]) {
                draw[which as usize] += own[which] as f32 * closeness(walk);
            }
            walked += own.total() as f32 * closeness(walk) * f32::from(walk);
        }
        if let Some(hub) = self.state.people.hub_mut(id) {
            (hub.uses, hub.draw, hub.mean_walk) =
                (uses, draw, walked / draw.iter().sum::<f32>().max(1.0));
        }
    }
}
