//! What land is worth, from 0 to 100, and why a plot grows or does not.

use crate::places::GrowthLimit;
use ensen_world::generate::Dice;
use ensen_world::road::DeckBed;
use ensen_world::track::Bed;
use ensen_world::{
    Cover, Direction, StationId, Structure, StructureId, TilePos, TileRect, Town, Zone,
};

use super::{LandView, SITES, VACANT_LOT};
use crate::demand::{StationDemand, closeness};

/// The value at which each [`Zone`] is usually built.
const THRESHOLDS: [f32; 5] = [0.0, 20.0, 33.0, 44.0, 66.0];
/// A building stands until its land is worth this share of what it was built for.
const TOLERANCE: f32 = 0.55;
/// Land is worth half the most where the square of this many people and places can be reached.
const HALF_WORTH: f32 = 32.0;
/// A stop in the street gives land this share of the worth that a station would, and towns this share of the pace.
pub(super) const BY_STREET: f32 = 0.75;
/// The same for building materials that come by rail.
pub(super) const WITH_MATERIALS: [f32; 2] = [1.2, 1.5];
/// Buildings within this many tiles lend a plot some worth of their own.
const NEIGHBOURHOOD: i32 = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hindrance {
    Water,
    Road,
    /// Towns leave a tile free beside open track, so that it can be doubled.
    Railway,
    Steep,
    /// It is a company's land or business.
    Owned,
    /// Towns never replace it.
    Landmark,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Prospect {
    Hindered(Hindrance),
    BeingBuilt(StructureId),
    Declining,
    NoStation,
    /// Its station has no trains, or none that go anywhere.
    NoService,
    /// It would grow, once a street reaches it.
    NeedsStreet,
    /// It will become this.
    Ripe(Zone),
    /// It would become this at that value.
    Waiting(Zone, f32),
    FullyGrown,
    /// The scenario lets it grow no further.
    Limited,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PlotReport {
    pub value: f32,
    pub price: i64,
    /// With the walk to it, in seconds of train time.
    pub station: Option<(StationId, u8)>,
    /// The people and places that can be reached from that station, each counted by how easily.
    pub access: u32,
    /// From 0 to 1: how sure its passengers are of getting on.
    pub content: f32,
    pub prospect: Prospect,
}

fn worth(access: f32, walk: u8) -> f32 {
    100.0 * access.sqrt() / (access.sqrt() + HALF_WORTH) * closeness(walk) * closeness(walk / 2)
}

/// What the railway makes a plot worth. Only this makes towns grow.
pub fn rail_value(demand: &StationDemand, walk: u8) -> f32 {
    worth(demand.access * demand.content * demand.content, walk)
        * if demand.is_stop { BY_STREET } else { 1.0 }
        * if demand.has_materials { WITH_MATERIALS[0] } else { 1.0 }
}

/// Some owners hold out for longer than others, so a town frays at its edge and has a ragged skyline.
fn threshold(zone: Zone, at: TilePos) -> f32 {
    let block = TilePos::new(at.x.div_euclid(2), at.y.div_euclid(2));
    THRESHOLDS[zone as usize] + 14.0 * Dice(zone as u64).share(block) - 5.0
}

pub(super) fn zone_for(value: f32, at: TilePos) -> Zone {
    Zone::ALL.into_iter().rev().find(|&zone| threshold(zone, at) <= value).unwrap_or(Zone::Farm)
}

/// From the people and places for each tile of a neighbourhood.
pub fn local_value(density: f32) -> f32 {
    52.0 * density.sqrt() / (density.sqrt() + 4.0)
}

impl LandView<'_> {
    pub fn population_of(&self, town: &Town) -> u64 {
        let world = self.world;
        let nearby = world.structures_in(TileRect::of(town.at).grown(Town::REACH));
        let own = nearby
            .filter(|structure| world.town_of(structure.at).is_some_and(|it| it.id == town.id));
        own.map(|structure| world.catalogue().structure(structure.kind).uses.homes).sum()
    }

    fn neighbourhood_value(&self, at: TilePos) -> f32 {
        let (area, catalogue) = (TileRect::of(at).grown(NEIGHBOURHOOD), self.world.catalogue());
        let people: u64 =
            self.world.structures_in(area).map(|s| catalogue.structure(s.kind).uses.total()).sum();
        local_value(people as f32 / area.size().element_product() as f32)
    }

    pub fn value(&self, at: TilePos) -> f32 {
        let by_rail =
            self.demand.nearest(at).map_or(0.0, |(_, demand, walk)| rail_value(demand, walk));
        by_rail.max(self.neighbourhood_value(at))
    }

    /// Of one tile. It follows the value over some days.
    pub fn price(&self, at: TilePos) -> i64 {
        let by_rail =
            self.demand.nearest(at).map_or(0.0, |(_, demand, walk)| worth(demand.repute, walk));
        let value = by_rail.max(self.neighbourhood_value(at));
        100 + (0.2 * value * value) as i64
    }

    pub(super) fn is_declining(&self, structure: &Structure) -> bool {
        let zone = self
            .world
            .catalogue()
            .structure(structure.kind)
            .zone
            .filter(|_| structure.owner.is_none());
        zone.is_some_and(|zone| self.value(structure.at) < TOLERANCE * THRESHOLDS[zone as usize])
    }

    pub(super) fn site_at(&self, at: TilePos) -> Option<&super::Site> {
        self.towns
            .sites
            .iter()
            .find(|site| site.plan.footprint(self.world.catalogue()).contains(at))
    }

    /// The zone of what stands on a tile, if a town could build there. Open land is a farm.
    pub(super) fn present_zone(&self, at: TilePos) -> Result<Zone, Hindrance> {
        let (world, network) = (&self.world, self.world.network());
        let tile = world.tile(at).ok_or(Hindrance::Water)?;
        let has_track =
            |at: TilePos| network.on_tile(at).iter().any(|&id| network[id].bed != Bed::Tunnel);
        if let Some(structure) = world.structure_at(at) {
            let kind = world.catalogue().structure(structure.kind);
            let is_empty = kind.name == VACANT_LOT
                || (SITES.contains(&kind.name.as_str()) && self.site_at(at).is_none());
            let zone = kind.zone.or(is_empty.then_some(Zone::Farm)).ok_or(Hindrance::Landmark);
            return if structure.owner.is_some() { Err(Hindrance::Owned) } else { zone };
        }
        Err(match () {
            () if tile.is_wet() => Hindrance::Water,
            () if tile.ground.is_road()
                || world.decks_on(at).any(|(_, bed)| bed != DeckBed::Tunnel) =>
            {
                Hindrance::Road
            }
            () if has_track(at)
                || Direction::SIDES.iter().any(|side| has_track(at + side.step())) =>
            {
                Hindrance::Railway
            }
            () if tile.slope.top() > 1 => Hindrance::Steep,
            () if self.economy.land_owner(at).is_some() => Hindrance::Owned,
            () => return Ok(Zone::Farm),
        })
    }

    pub(super) fn has_street(&self, at: TilePos) -> bool {
        let is_built = self.world.tile(at).is_some_and(|tile| tile.cover == Cover::BUILT);
        is_built
            || Direction::SIDES.iter().any(|side| {
                self.world.tile(at + side.step()).is_some_and(|tile| tile.ground.is_road())
            })
    }

    pub fn plot_report(&self, at: TilePos) -> PlotReport {
        let nearest = self.demand.nearest(at);
        let ripe_for =
            nearest.map_or(Zone::Farm, |(_, demand, walk)| zone_for(rail_value(demand, walk), at));
        let highest = GrowthLimit::on(self.limits, TileRect::of(at)).min(self.highest);
        let prospect = match (self.site_at(at), self.present_zone(at), nearest) {
            (Some(site), ..) => Prospect::BeingBuilt(site.plan.kind),
            (_, Err(hindrance), _) => Prospect::Hindered(hindrance),
            _ if self
                .world
                .structure_at(at)
                .is_some_and(|structure| self.is_declining(&structure)) =>
            {
                Prospect::Declining
            }
            (_, Ok(zone), _) if zone >= highest && highest < Zone::Towers => Prospect::Limited,
            (.., None) => Prospect::NoStation,
            (.., Some((_, demand, _))) if !demand.is_served || demand.access < 1.0 => {
                Prospect::NoService
            }
            (_, Ok(zone), _) if zone < ripe_for && !self.has_street(at) => Prospect::NeedsStreet,
            (_, Ok(zone), _) if zone < ripe_for => Prospect::Ripe(ripe_for.min(highest)),
            (_, Ok(Zone::Towers), _) => Prospect::FullyGrown,
            (_, Ok(zone), _) => {
                let next = Zone::ALL[zone as usize + 1];
                Prospect::Waiting(next, threshold(next, at))
            }
        };
        PlotReport {
            value: self.value(at),
            price: self.price(at),
            station: nearest.map(|(id, _, walk)| (id, walk)),
            access: nearest.map_or(0, |(_, demand, _)| demand.access as u32),
            content: nearest.map_or(1.0, |(_, demand, _)| demand.content),
            prospect,
        }
    }
}
