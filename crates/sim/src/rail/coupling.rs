//! Where a portion runs coupled to its host, as planned.

use ensen_world::{Catalogue, StationId};
use serde::{Deserialize, Serialize};

use super::Service;
use crate::clock::ClockTime;
use crate::dynamics::HAIR_M;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Coupling {
    /// For each call that they leave as one train, the host's own number for it.
    pub(super) host_calls: Vec<Option<usize>>,
    /// By which the portion is back too late to join its host. It then comes home alone.
    pub too_late: ClockTime,
}

/// Why a portion runs alone.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum CouplingFault {
    /// It is closed, has no timetable, or cannot run.
    NoHost,
    /// They do not start with the same two stops.
    NothingShared,
    TooLong(StationId),
    /// They cannot both use one platform there, and go on without turning back.
    Junction(StationId),
}

impl Coupling {
    pub(super) fn of(
        portion: &Service,
        host: Option<&Service>,
        catalogue: &Catalogue,
    ) -> Result<Self, CouplingFault> {
        let host = host.filter(|it| it.line.timetable.is_some()).ok_or(CouplingFault::NoHost)?;
        let (Ok(own), Ok(theirs)) = (&portion.route, &host.route) else {
            return Err(CouplingFault::NoHost);
        };
        (!own.is_by_street() && !theirs.is_by_street()).ok_or(CouplingFault::NothingShared)?;
        let coupling = Self { host_calls: portion.line.legs_shared_with(&host.line), too_late: 0 };
        coupling.host_call(0).ok_or(CouplingFault::NothingShared)?;
        let length: f64 =
            [portion, host].iter().map(|it| it.line.formation.length_m(catalogue)).sum();
        for &call in coupling.host_calls.iter().flatten() {
            for leg in [&theirs.berths(call)[0], &theirs.legs[(call + 1) % theirs.legs.len()][0]] {
                (leg.berth_metres > length - HAIR_M).ok_or(CouplingFault::TooLong(leg.station))?;
            }
        }
        for (call, host_call) in
            (1..own.legs.len()).filter_map(|call| Some((call, coupling.junction(call)?)))
        {
            let [first, second] =
                [(own, call), (theirs, host_call % theirs.legs.len())].map(|(route, call)| {
                    let berth = &route.legs[call][0];
                    route.after(berth).all(|next| !next.reverses).then(|| berth.last())
                });
            let fault = CouplingFault::Junction(portion.line.call(call).station);
            (first.is_some() && first == second).ok_or(fault)?;
        }
        Ok(coupling)
    }

    /// If they leave one of the portion's calls as one train.
    #[inline]
    pub fn host_call(&self, call: usize) -> Option<usize> {
        *self.host_calls.get(call)?
    }

    /// The other way round.
    pub fn own_call(&self, host_call: usize) -> Option<usize> {
        self.host_calls.iter().position(|&it| it == Some(host_call))
    }

    /// The host's call, if they split or join at one of the portion's.
    pub fn junction(&self, call: usize) -> Option<usize> {
        match (self.host_call(call.checked_sub(1)?), self.host_call(call)) {
            (Some(before), None) if call < self.host_calls.len() => Some(before + 1),
            (None, after) => after,
            _ => None,
        }
    }

    pub fn joins_at(&self, call: usize) -> bool {
        self.junction(call).is_some() && self.host_call(call).is_some()
    }

    pub(super) fn miss_from(&mut self, call: usize, too_late: ClockTime) {
        self.host_calls[call..].fill(None);
        self.too_late = too_late;
    }
}

impl Service {
    /// `None` unless it is a portion that can be coupled.
    #[inline]
    pub fn coupled(&self) -> Option<&Coupling> {
        self.coupling.as_ref()?.as_ref().ok()
    }
}
