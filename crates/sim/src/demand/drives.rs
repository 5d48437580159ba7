//! How long it takes to drive from a station to those that its people take the train to.

use ensen_world::{StationId, World};
use serde::{Deserialize, Serialize};

use super::{Demand, Journey, MAX_DESTINATIONS};
use crate::audit::is_amount;
use crate::road::{Drive, RoadTraffic};

/// Drives are timed again after a round of traffic, and after one more for each so many stations.
const STATIONS_PER_ROUND: usize = 150;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Drives {
    /// In order.
    to: Vec<(StationId, Drive)>,
    /// Of traffic, when they were timed.
    round: u32,
}

impl Drives {
    pub(super) fn to(&self, id: StationId) -> Option<Drive> {
        self.to.binary_search_by_key(&id, |it| it.0).ok().map(|index| self.to[index].1)
    }

    pub(super) fn is_sound(&self) -> bool {
        self.to.iter().all(|(_, drive)| is_amount(drive.free) && is_amount(drive.delay))
    }
}

impl Demand {
    /// `journeys` are from that station, in order of their destinations.
    pub(super) fn time_drives(
        &mut self,
        id: StationId,
        journeys: &[Journey],
        world: &World,
        traffic: &RoadTraffic,
    ) {
        let Some(station) = self.at(id) else { return };
        let wanted =
            journeys.chunk_by(|a, b| a.destination == b.destination).map(|it| it[0].destination);
        // The farthest destinations come and go with the hour, which is no reason to search again.
        let missing = wanted.clone().filter(|&to| station.drives.to(to).is_none()).count();
        let age = traffic.rounds.wrapping_sub(station.drives.round) as usize;
        if 8 * missing <= station.drives.to.len() / 2
            && age <= self.stations.len() / STATIONS_PER_ROUND
        {
            return;
        }
        let known = station.drives.to.iter().map(|it| it.0);
        let mut ids: Vec<StationId> = wanted.clone().collect();
        ids.extend(
            known.filter(|&it| !wanted.clone().any(|to| to == it)).take(MAX_DESTINATIONS / 2),
        );
        ids.sort_unstable();
        let (ids, places): (Vec<_>, Vec<_>) =
            ids.into_iter().filter_map(|to| Some((to, self.at(to)?.at))).unzip();
        let drives =
            if ids.is_empty() { Vec::new() } else { traffic.drives(world, station.at, &places) };
        if let Some(station) = self.at_mut(id) {
            station.drives =
                Drives { to: ids.into_iter().zip(drives).collect(), round: traffic.rounds };
        }
    }
}
