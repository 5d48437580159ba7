//! Vehicles, in a table of their own. A line has a *roster* of those whose duty is on it.

mod load;
mod vehicle;

use std::ops::{Index, IndexMut};

use ensen_stored::at_most;
use ensen_world::set_slot;
use serde::{Deserialize, Serialize};

pub use self::load::{Aboard, Load, MAX_RIDES, PATIENCE_SECONDS, Plan, PlannedRide};
pub use self::vehicle::{Duty, Tie, Vehicle, Wait, YardMove};
use crate::ids::{LineId, VehicleId};
use crate::service::Line;
use crate::track::Run;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Fleet {
    #[serde(deserialize_with = "at_most::<{ Fleet::MAX_EVER_BOUGHT }, _, _>")]
    vehicles: Vec<Option<Vehicle>>,
    /// By line.
    #[serde(deserialize_with = "at_most::<{ Line::MAX_LINES }, _, _>")]
    rosters: Vec<Option<Vec<VehicleId>>>,
}

impl Index<VehicleId> for Fleet {
    type Output = Vehicle;

    #[inline]
    fn index(&self, id: VehicleId) -> &Vehicle {
        self.get(id).expect("only a vehicle in the fleet is driven")
    }
}

impl IndexMut<VehicleId> for Fleet {
    #[inline]
    fn index_mut(&mut self, id: VehicleId) -> &mut Vehicle {
        self.vehicles[id.0 as usize].as_mut().expect("only a vehicle in the fleet is driven")
    }
}

impl Fleet {
    pub const MAX_EVER_BOUGHT: usize = 1_000_000;

    #[inline]
    pub fn get(&self, id: VehicleId) -> Option<&Vehicle> {
        self.vehicles.get(id.0 as usize)?.as_ref()
    }

    #[inline]
    pub fn run(&self, id: VehicleId) -> Option<&Run> {
        self.get(id)?.place.as_ref()
    }

    /// The vehicle that drives it: itself, unless it is carried.
    pub fn driver(&self, id: VehicleId) -> Option<&Vehicle> {
        self.get(self.get(id)?.carrier().unwrap_or(id))
    }

    /// In the order of their numbers.
    #[inline]
    pub fn roster(&self, line: LineId) -> &[VehicleId] {
        self.rosters.get(usize::from(line.0)).and_then(Option::as_deref).unwrap_or_default()
    }

    pub fn on_line(&self, line: LineId) -> impl Iterator<Item = &Vehicle> + Clone {
        self.roster(line).iter().map(|&id| &self[id])
    }

    /// Line by line.
    pub fn ids(&self) -> impl Iterator<Item = VehicleId> + Clone {
        self.rosters.iter().flatten().flatten().copied()
    }

    pub fn iter(&self) -> impl Iterator<Item = &Vehicle> + Clone {
        self.ids().map(|id| &self[id])
    }

    /// Each line that may have a roster.
    pub(crate) fn lines(&self) -> impl Iterator<Item = LineId> + use<> {
        (0..self.rosters.len() as u16).map(LineId)
    }

    /// At the end of its line's roster.
    pub(crate) fn add(&mut self, mut vehicle: Vehicle) {
        let line = usize::from(vehicle.duty.line.0);
        self.rosters.resize(self.rosters.len().max(line + 1), None);
        let roster = self.rosters[line].get_or_insert_default();
        vehicle.duty.number = roster.len() as u16;
        roster.push(vehicle.id);
        set_slot(&mut self.vehicles, vehicle.id.0 as usize, Some(vehicle));
    }

    /// Takes out all but the first `kept` of a line's.
    pub(crate) fn cut_roster(&mut self, line: LineId, kept: usize) -> Vec<Vehicle> {
        let mut roster = self.roster(line).to_vec();
        let gone = roster.split_off(kept.min(roster.len()));
        set_slot(&mut self.rosters, line.0.into(), (!roster.is_empty()).then_some(roster));
        gone.into_iter()
            .filter_map(|id| set_slot(&mut self.vehicles, id.0 as usize, None))
            .collect()
    }

    /// Whether each vehicle stands once in a roster, and where its duty says.
    pub(crate) fn is_sound(&self) -> bool {
        let is_listed = |line: LineId| {
            (0..).zip(self.roster(line)).all(|(number, &id): (usize, _)| {
                self.get(id).is_some_and(|it| {
                    (it.id, it.duty.line, usize::from(it.duty.number)) == (id, line, number)
                })
            })
        };
        self.lines().all(is_listed) && self.ids().count() == self.vehicles.iter().flatten().count()
    }
}
