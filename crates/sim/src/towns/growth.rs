//! Around a station that people use, streets reach out and plots are built on, and built on again.

use crate::places::GrowthLimit;
use ensen_world::road::{Road, RoadKind};
use ensen_world::{
    Builder, Cover, Direction, Edit, Facing, Refusal, StationId, Structure, StructureId, TilePos,
    TileRect, Zone,
};
use glam::IVec2;
use rand::RngExt;

use super::value::{rail_value, zone_for};
use super::{Developer, District, SITES, Site};
use crate::clock::{TICKS_PER_SECOND, USUAL_DAY_SECONDS};
use crate::demand::CYCLE_SECONDS;
use crate::events::Story;
use crate::road::RoadTraffic;

/// Changes in a usual day: wherever trains go, and for the square root of a station's footfall.
const PACE: [f32; 2] = [10.0, 1.3];
/// A building counts as a change for each so many people and places that it holds.
const PEOPLE_PER_CHANGE: f32 = 30.0;
/// Builders come at once to a station that has just got its trains.
const OPENING_RUSH: f32 = 5.0;

const MOST_AT_ONCE: usize = 3;
/// Plots that are looked at for each change.
const TRIES: usize = 40;
/// New streets are so many tiles apart, in line with the middle of the nearest town.
const GRID: IVec2 = IVec2::new(4, 3);
/// Where there is no street yet, one starts within this many seconds' walk of the station.
const FIRST_STREET: u8 = 30;
/// No street crosses the line within so many tiles of a platform, so that it can be lengthened.
const STATION_ROOM: i32 = 8;
/// To build in each [`Zone`].
const BUILDING_SECONDS: [u64; 5] = [150, 150, 300, 600, 1200];

impl Developer<'_> {
    pub fn grow_around(&mut self, id: StationId) {
        let Some(demand) = self
            .demand
            .at(id)
            .filter(|demand| demand.is_served && demand.city.is_none() && demand.access >= 1.0)
        else {
            return;
        };
        let pace = (PACE[0] + PACE[1] * demand.footfall.sqrt())
            * if demand.is_stop { super::value::BY_STREET } else { 1.0 }
            * if demand.has_materials { super::value::WITH_MATERIALS[1] } else { 1.0 }
            * demand.content
            * (1.0 - RoadTraffic::LOST_GROWTH * self.traffic.anger_at(self.world, demand.at));
        let earned = self.pace * pace * CYCLE_SECONDS as f32 / USUAL_DAY_SECONDS as f32;
        let opening = District { vigour: OPENING_RUSH, highest_zone: Zone::Farm };
        let district = *self.towns.districts.get(&id).unwrap_or(&opening);
        let (mut vigour, at) = ((district.vigour + earned).min(OPENING_RUSH), demand.at);
        let origin = self.world.town_of(at).map_or(at, |town| town.at);
        for _ in 0..MOST_AT_ONCE {
            if vigour >= 1.0 {
                vigour -= (0..TRIES).find_map(|_| self.try_a_plot(id, origin)).unwrap_or(1.0);
            }
        }
        self.towns.districts.insert(id, District { vigour, ..district });
    }

    /// The nearest to the station of a few tiles.
    fn choose_plot(&mut self, id: StationId) -> Option<(TilePos, u8)> {
        let TileRect { min, max } = self.demand.at(id)?.catchment.area;
        let chance = &mut self.towns.chance;
        let tiles = [(); 6].map(|()| {
            TilePos::new(
                chance.random_range(min.x..max.x.max(min.x + 1)),
                chance.random_range(min.y..max.y.max(min.y + 1)),
            )
        });
        tiles
            .into_iter()
            .filter_map(|at| Some((at, self.demand.own_walk(id, at)?)))
            .min_by_key(|&(_, walk)| walk)
    }

    /// Gives the number of changes that it counts as.
    fn try_a_plot(&mut self, id: StationId, origin: TilePos) -> Option<f32> {
        let (at, walk) = self.choose_plot(id)?;
        let highest = GrowthLimit::on(self.limits, TileRect::of(at)).min(self.highest);
        let wanted = zone_for(rail_value(self.demand.at(id)?, walk), at).min(highest);
        let (luck, tile) = (self.towns.chance.random::<u64>(), self.world.tile(at)?);
        if wanted == Zone::Farm {
            return None;
        } else if tile.cover != Cover::BUILT
            && (luck % 3 == 0 || walk <= FIRST_STREET)
            && let Some(street) = self.street_through(at, origin, walk <= FIRST_STREET)
        {
            self.world.apply(&street);
            return Some(0.5);
        }
        let present = self
            .land()
            .present_zone(at)
            .ok()
            .filter(|&present| present < wanted && self.land().has_street(at))?;
        // Fields become houses before they become towers.
        let zone = wanted.min(Zone::ALL[(present as usize + 1 + (luck % 3 / 2) as usize).min(4)]);
        let plan = self.plan_building(at, zone, origin, luck >> 8)?;
        self.world.apply(&self.open_site(plan, zone).ok()?);
        let site = Site {
            plan,
            station: id,
            done_at: self.tick + BUILDING_SECONDS[zone as usize] * TICKS_PER_SECOND,
        };
        let sites = &mut self.towns.sites;
        sites.insert(sites.partition_point(|other| other.done_at > site.done_at), site);
        Some(
            (self.world.catalogue().structure(plan.kind).uses.total() as f32 / PEOPLE_PER_CHANGE)
                .max(1.0),
        )
    }

    /// Carries a street of the grid on from a tile to the next crossing.
    fn street_through(&self, at: TilePos, origin: TilePos, may_start: bool) -> Option<Edit> {
        let mut builder = Builder::on(self.world);
        let is_lonely = || TileRect::of(at).grown(3).tiles().all(|near| !builder.is_road(near));
        let is_along = |at: TilePos, side: Direction| {
            ((at - origin).rem_euclid(GRID) * side.step().perp().abs()) == IVec2::ZERO
        };
        let is_free = |builder: &Builder, at: TilePos, side: Direction| {
            let is_doubled = |turn| {
                builder.is_road(at + side.turned(turn).step())
                    && builder.is_road(at + side.turned(turn).step() + -side.step())
            };
            let is_gentle = self.world.tile(at).is_some_and(|tile| tile.slope.top() <= 1);
            builder.is_road(at)
                || (is_gentle
                    && self.economy.land_owner(at).is_none()
                    && !is_doubled(2)
                    && !is_doubled(-2))
        };
        let starts_here = !builder.is_road(at) && may_start && is_lonely();
        for side in Direction::SIDES.into_iter().filter(|&side| is_along(at, side)) {
            let mut from = at + -side.step();
            let may_go =
                if starts_here { is_free(&builder, from, side) } else { builder.is_road(from) };
            if !may_go || self.world.tile(from)?.ground.has_road_to(side) && builder.is_road(at) {
                continue;
            }
            let length = (GRID * side.step()).abs().max_element();
            let laid = (0..length).take_while(|_| {
                let next = from + side.step();
                let is_open = is_free(&builder, next, side)
                    && self.world.is_passable(from, side)
                    && !self.runs_beside_track(next, side);
                is_open
                    && builder
                        .link_roads((std::mem::replace(&mut from, next), side), RoadKind::Street)
                        .is_ok()
            });
            if laid.count() > 0 {
                return Some(builder.finish());
            }
        }
        None
    }

    /// A street there would leave no room for a second track, or for another platform.
    fn runs_beside_track(&self, at: TilePos, side: Direction) -> bool {
        let network = self.world.network();
        let has_track = |at: TilePos| {
            network.on_tile(at).iter().any(|&id| network[id].bed == ensen_world::track::Bed::Ground)
        };
        let has_platform = |at: TilePos| {
            has_track(at) && network.on_tile(at).iter().any(|&id| network[id].platform.is_some())
        };
        let is_alongside =
            !has_track(at) && [2, -2].iter().any(|&turn| has_track(at + side.turned(turn).step()));
        let is_in_throat = has_track(at)
            && (-STATION_ROOM..=STATION_ROOM)
                .any(|tiles| has_platform(at + side.turned(2).step() * tiles));
        is_alongside || is_in_throat || (1..=2).any(|tiles| has_platform(at + side.step() * tiles))
    }

    /// A building of the zone that covers a tile, holds more than all it replaces, and faces a street.
    fn plan_building(
        &self,
        at: TilePos,
        zone: Zone,
        origin: TilePos,
        luck: u64,
    ) -> Option<Structure> {
        let (world, catalogue) = (&*self.world, self.world.catalogue());
        let kinds: Vec<StructureId> = catalogue.zoned(zone).map(|(id, _)| id).collect();
        let mut plan = Structure::new(
            *kinds.get(luck as usize % kinds.len().max(1))?,
            at,
            self.facing_at(at, luck >> 16),
            (luck >> 24) as u8,
        );
        let size = plan.footprint(catalogue).size();
        let is_kept_for_street = |at: TilePos| {
            (at - origin).rem_euclid(GRID).min_element() == 0 && world.structure_at(at).is_none()
        };
        let fits = |plot: TileRect| {
            let mut replaced: Vec<Structure> =
                plot.tiles().filter_map(|at| world.structure_at(at)).collect();
            replaced.sort_by_key(|structure| structure.at);
            replaced.dedup();
            let people: u64 = replaced
                .iter()
                .map(|structure| catalogue.structure(structure.kind).uses.total())
                .sum();
            plot.tiles().all(|at| {
                self.land().present_zone(at).is_ok_and(|present| present < zone)
                    && !is_kept_for_street(at)
            }) && people < catalogue.structure(plan.kind).uses.total()
                && zone <= GrowthLimit::on(self.limits, plot)
        };
        plan.at = TileRect::new(at + (1 - size), size)
            .tiles()
            .find(|&corner| fits(TileRect::new(corner, size)))?;
        Some(plan)
    }

    fn facing_at(&self, at: TilePos, luck: u64) -> Facing {
        let facings = [0, 1, 2, 3].map(|turn| Facing::ALL[(luck as usize + turn) % 4]);
        let faces_road = |facing: &Facing| {
            self.world
                .tile(at + facing.direction().step())
                .is_some_and(|tile| tile.ground.is_road())
        };
        facings.into_iter().find(faces_road).unwrap_or(facings[0])
    }

    fn open_site(&self, plan: Structure, zone: Zone) -> Result<Edit, Refusal> {
        let (mut builder, catalogue) = (Builder::on(self.world), self.world.catalogue());
        let plot = plan.footprint(catalogue);
        plot.tiles().try_for_each(|at| builder.clear(at))?;
        builder.clone().raise(plan)?;
        for at in plot.tiles() {
            let stage = if zone < Zone::Blocks { 0 } else { 1 + usize::from(at == plot.min) };
            let site = catalogue
                .find_structure(SITES[stage])
                .map(|kind| Structure::new(kind, at, plan.facing, 0));
            site.map_or(Ok(()), |site| builder.raise(site))?;
        }
        Ok(builder.finish())
    }

    /// If the player has cleared part of the site, the builders leave.
    pub(super) fn finish(&mut self, Site { plan, station, .. }: Site) {
        let (mut builder, catalogue) = (Builder::on(self.world), self.world.catalogue());
        let is_site = |at: &TilePos| {
            self.world
                .structure_at(*at)
                .is_some_and(|s| SITES.contains(&catalogue.structure(s.kind).name.as_str()))
        };
        let plot = plan.footprint(catalogue);
        let cleared = plot.tiles().filter(is_site).filter(|&at| builder.clear(at).is_ok()).count();
        let is_built = cleared == plot.tiles().count() && builder.raise(plan).is_ok();
        let zone = catalogue.structure(plan.kind).zone;
        // A lane that shops stand on becomes a street.
        let frontage = plot.grown(1).tiles().filter(|_| is_built && zone >= Some(Zone::Shops));
        for link in frontage.flat_map(|at| Road::WAYS.map(|way| (at, way))) {
            if self.world.link_kind(link) == Some(RoadKind::Lane) {
                builder.link_roads(link, RoadKind::Street).ok();
            }
        }
        let edit = builder.finish();
        self.world.apply(&edit);
        if let Some((district, zone)) = self.towns.districts.get_mut(&station).zip(zone)
            && is_built
            && zone > district.highest_zone
            && self.world.station(station).is_some()
        {
            district.highest_zone = zone;
            self.events.tell(Story::Landmark(station, plan.kind), Some(plan.at));
        }
    }
}
