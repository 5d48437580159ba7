//! What is particular to buses and trams: traffic, level crossings, and roads that change.

use std::collections::BTreeSet;

use ensen_world::road::{Course, Lane};
use ensen_world::track::{Bed, Way};
use ensen_world::{Fixture, FixtureKind, RunsOn, TileRect, World};
use glam::DVec3;

use super::{Dispatcher, RailView};
use crate::clock::Clock;
use crate::ids::{LineId, VehicleId};
use crate::rules::Side;
use crate::track::{STREET_SPEED, Streetwise};

/// The cars that buses and trams share their streets with.
pub(crate) trait Congestion {
    /// The share by which they now lengthen the time along the stretch that a lane begins, if it begins one.
    fn slowing_from(&self, world: &World, clock: &Clock, lane: Lane) -> Option<f32>;
}

impl RailView<'_> {
    /// A level crossing is for the road or for the railway, whichever holds it first.
    pub(super) fn crossing_holder(&self, way: Way, own: VehicleId) -> Option<VehicleId> {
        let (network, usage) = (self.world.network(), self.usage());
        let is_other = |holder: &VehicleId| *holder != own;
        match way.lane() {
            Some(Lane { course: Course::Deck, .. }) => None,
            Some(lane) => {
                let pieces =
                    network.on_tile(lane.at).iter().filter(|&&id| network[id].bed == Bed::Ground);
                pieces.filter_map(|&id| usage.holder(id)).find(is_other)
            }
            None => {
                let start = network.get(way.piece()).filter(|it| it.bed == Bed::Ground)?.start;
                self.world.tile(start.tile()).filter(|tile| tile.ground.is_road())?;
                let lanes = [2, -2].into_iter().flat_map(|turn| {
                    [Course::Through, Course::Bay].map(|course| {
                        Lane::straight(start.tile(), start.heading.turned(turn), course)
                    })
                });
                lanes.filter_map(|lane| usage.holder(lane.way().piece())).find(is_other)
            }
        }
    }

    /// Those that cannot run, that run over an area, or that have a vehicle on a way of its own.
    pub(crate) fn street_lines_in(&self, area: TileRect) -> BTreeSet<LineId> {
        let is_within = |way: Way| way.lane().is_some_and(|lane| area.contains(lane.at));
        let lines = self.railway.services().filter(|(id, service)| {
            let mut runs = self.trains_on(*id).filter_map(|vehicle| vehicle.place.as_ref());
            service.line.formation.stock(self.world.catalogue()).runs_on != RunsOn::Railway
                && (service.route.as_ref().map_or(true, |route| route.ways().any(is_within))
                    || runs.any(|run| run.cursor.leg.is_detour || run.ways().any(is_within)))
        });
        lines.map(|(id, _)| id).collect()
    }

    /// A point of a way, on track or in the street.
    pub fn position(&self, way: Way, share: f64) -> DVec3 {
        let Some(lane) = way.lane() else { return self.world.network().along(way).position(share) };
        let side = if self.usage().side() == Side::Left { 1.0 } else { -1.0 };
        self.world.lane_position(lane, if way.is_backward() { 1.0 - share } else { share }, side)
    }

    /// Those that tram lines turn back over.
    pub fn crossovers(&self, area: TileRect) -> impl Iterator<Item = Fixture> {
        let legs = self.railway.services().filter(|(_, it)| {
            it.line.formation.stock(self.world.catalogue()).runs_on != RunsOn::Railway
        });
        let legs = legs.flat_map(|(_, service)| service.legs()).filter(|leg| leg.reverses);
        let ways: BTreeSet<Way> = legs
            .filter_map(|leg| leg.ways.iter().copied().find(|way| !way.is_backward()))
            .collect();
        let lanes = ways
            .into_iter()
            .filter_map(Way::lane)
            .filter(move |it| it.course == Course::Crossover && area.contains(it.at));
        lanes.filter(|&lane| self.world.has_lane(lane)).map(|lane| Fixture {
            kind: FixtureKind::Crossover(lane, self.usage().side() == Side::Left),
            piece: None,
            position: self.position(lane.way(), 0.5),
            heading: lane.heading.step().as_dvec2(),
        })
    }
}

impl Dispatcher<'_> {
    /// A vehicle has taken more of its way. From each junction on, it goes as fast as the traffic does.
    pub(super) fn drive_for_traffic(&mut self, id: VehicleId, added: &[Way]) {
        let (world, vehicle) = (self.world, &mut self.fleet[id]);
        let stock = vehicle.formation.stock(world.catalogue());
        let streets = Streetwise { world, runs_on: stock.runs_on };
        let limit = |&way: &Way| match way.lane().filter(|_| streets.is_in_traffic(way)) {
            Some(lane) => self
                .traffic
                .slowing_from(world, self.clock, lane)
                .map(|it| STREET_SPEED / (1.0 + f64::from(it))),
            None => Some(f64::MAX),
        };
        let Some((run, &last)) = vehicle.place.as_mut().zip(added.last()) else { return };
        let most = (stock.top_speed_kmh / 3.6).min(if streets.is_in_traffic(last) {
            STREET_SPEED
        } else {
            f64::MAX
        });
        let top =
            added.iter().rev().find_map(limit).unwrap_or(run.motion.traction.top_speed).min(most);
        if run.motion.traction.top_speed != top {
            run.motion.set_top_speed(top);
        }
    }

    /// Takes off those of a line's vehicles whose road has gone from under them.
    pub(super) fn clear_lost_lanes(&mut self, line: LineId) {
        let is_lost = |way: Way| way.lane().is_some_and(|lane| !self.world.has_lane(lane));
        let lost = self
            .view()
            .trains_on(line)
            .filter(|it| it.place.as_ref().is_some_and(|run| run.ways().any(is_lost)));
        for id in lost.map(|it| it.id).collect::<Vec<_>>() {
            self.withdraw(id);
        }
    }
}
