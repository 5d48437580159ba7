//! Trains that would wait for ever. One that stands empty at the end of its line steps aside, off
//! the track, until there is room again. Anything that this cannot cure is reported.

use ensen_world::TilePos;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

use super::{Dispatcher, RailView};
use crate::clock::TICKS_PER_SECOND;
use crate::events::Story;
use crate::fleet::{Vehicle, Wait};
use crate::ids::VehicleId;

/// Trains in a ring have all been refused track for this long before anything is done.
const RING_TICKS: u64 = 30 * TICKS_PER_SECOND;
/// After this long, trains at the end of their line make way for a waiting one.
pub(crate) const IMPATIENT_TICKS: u64 = 5 * 60 * TICKS_PER_SECOND;
/// So long after it was first held up, it is reported.
const SHUT_OUT_TICKS: u64 = 30 * 60 * TICKS_PER_SECOND;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum JamKind {
    /// The last train waits for the first.
    Deadlock,
    /// The last keeps moving, but never leaves the first room to go on.
    ShutOut,
    /// The first cannot enter service: the layout has no room for it beside the last.
    NoRoom,
}

/// Each train waits for the next.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Jam {
    pub kind: JamKind,
    pub trains: Vec<VehicleId>,
}

impl Dispatcher<'_> {
    pub fn clear_jams(&mut self) {
        let (mut jams, mut making_way) = (Vec::new(), Vec::new());
        let rail = self.view();
        let stuck = rail.stuck_trains();
        for ring in rings(stuck.clone()) {
            // Any train that the ring waits for, by any of its choices, could free it.
            let mut involved = ring.clone();
            let mut next = 0;
            while let Some(blockers) = involved.get(next).map(|id| stuck[id]) {
                let new: Vec<VehicleId> =
                    blockers.iter().copied().filter(|id| !involved.contains(id)).collect();
                involved.extend(new);
                next += 1;
            }
            match involved.into_iter().find(|&id| rail.may_step_aside(id)) {
                Some(id) => making_way.push(id),
                None => jams.push(Jam { kind: JamKind::Deadlock, trains: ring }),
            }
        }
        jams.extend(rail.fleet.iter().filter_map(|train| rail.long_wait(train)));
        making_way.into_iter().for_each(|id| self.step_aside(id));
        let is_new = |jam: &&Jam| {
            jam.kind == JamKind::Deadlock
                && self.railway.jams.iter().all(|old| old.trains[0] != jam.trains[0])
        };
        self.railway.tally.deadlocks += jams.iter().filter(is_new).count() as u64;
        self.railway.jams = jams;
    }

    /// Takes a train off the track, to come back at the same stop.
    pub(super) fn step_aside(&mut self, id: VehicleId) {
        let call = self.fleet.run(id).map(|run| run.call());
        if let Some(station) = self.fleet[id].halt().map(|halt| halt.station) {
            self.events.tell(
                Story::SteppedAside(station),
                self.world.station_position(station).map(|at| TilePos::containing(at.truncate())),
            );
        }
        self.railway.tally.stepped_aside += 1;
        self.stable(id);
        self.fleet[id].returns_at = call;
    }
}

impl<'a> RailView<'a> {
    /// Selling one of its trains ends a jam at once.
    pub fn jams(&self) -> impl Iterator<Item = &'a Jam> + use<'a> {
        let fleet = self.fleet;
        self.railway
            .jams
            .iter()
            .filter(move |jam| jam.trains.iter().all(|&id| fleet.get(id).is_some()))
    }

    /// Those of which every choice is barred by another of them, each with those others.
    fn stuck_trains(&self) -> BTreeMap<VehicleId, &'a [VehicleId]> {
        let standing = self
            .fleet
            .iter()
            .filter(|train| train.place.as_ref().is_some_and(|run| run.motion.speed == 0.0));
        let waits = standing.filter_map(|train| {
            Some((train.id, train.blockers_after(RING_TICKS, self.clock.tick)?))
        });
        let mut stuck: BTreeMap<VehicleId, &[VehicleId]> = waits.collect();
        loop {
            let can_move =
                |blockers: &[VehicleId]| blockers.iter().any(|other| !stuck.contains_key(other));
            let freed: Vec<VehicleId> =
                stuck.iter().filter(|(_, b)| can_move(b)).map(|(id, _)| *id).collect();
            if freed.is_empty() {
                return stuck;
            }
            for id in freed {
                stuck.remove(&id);
            }
        }
    }

    /// Only the first of a queue is reported, and not one behind a train that has its own reason.
    fn long_wait(&self, train: &Vehicle) -> Option<Jam> {
        let now = self.clock.tick;
        let is_shut_out = |train: &Vehicle| {
            train.blockers_after(0, now).is_some()
                && train.delayed_since.is_some_and(|since| since + SHUT_OUT_TICKS < now)
        };
        let (kind, blocker) = match train.place {
            Some(_) => {
                (JamKind::ShutOut, train.blockers_after(0, now).filter(|_| is_shut_out(train))?[0])
            }
            None => (JamKind::NoRoom, train.blockers_after(IMPATIENT_TICKS, now)?[0]),
        };
        let other = self.fleet.get(blocker)?;
        let is_explained = other.is_stopped()
            || other.wait == Some(Wait::NoRoute)
            || other.blockers_after(SHUT_OUT_TICKS, now).is_some();
        (!is_explained).then(|| Jam { kind, trains: vec![train.id, blocker] })
    }

    /// So may one that is running empty, or stands where its line splits or joins.
    fn may_step_aside(&self, id: VehicleId) -> bool {
        let vehicle = &self.fleet[id];
        let route = self.route(vehicle.duty.pattern).and_then(Result::ok);
        let is_at_junction = vehicle
            .halt()
            .zip(route)
            .is_some_and(|(halt, route)| route.junctions.contains(&halt.call));
        self.is_at_end_of_line(id) || vehicle.duty.yard.is_some() || is_at_junction
    }

    pub(super) fn is_at_end_of_line(&self, id: VehicleId) -> bool {
        let vehicle = &self.fleet[id];
        vehicle
            .halt()
            .zip(self.service(vehicle.duty.pattern))
            .is_some_and(|(halt, service)| service.line.turns_back_at(halt.call))
    }
}

/// A chain that runs into an earlier one is only queueing behind it.
fn rings(mut stuck: BTreeMap<VehicleId, &[VehicleId]>) -> Vec<Vec<VehicleId>> {
    let mut rings = Vec::new();
    while let Some((&first, _)) = stuck.first_key_value() {
        let (mut chain, mut next) = (Vec::new(), first);
        while let Some(blockers) = stuck.remove(&next) {
            chain.push(std::mem::replace(&mut next, blockers[0]));
        }
        rings.extend(chain.iter().position(|&id| id == next).map(|start| chain.split_off(start)));
    }
    rings
}
