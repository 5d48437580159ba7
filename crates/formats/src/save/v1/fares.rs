//! In version 1, people paid as they left each train. Those on their way now owe what they would
//! have paid for the rest of a direct journey.

use std::collections::BTreeMap;

use ensen_stored as new;

use super::types as old;

/// As it was then: for the first train, and for each tile as the crow flies.
const FARE: [f64; 2] = [6.0, 0.2];

pub struct Fares {
    percent: u16,
    stations: BTreeMap<u32, old::Tile>,
}

impl Fares {
    pub fn of(state: &old::State) -> Self {
        let hubs = (0..).zip(&state.people.hubs);
        Self {
            percent: state.company.fares,
            stations: hubs.filter_map(|(id, hub)| Some((id, hub.as_ref()?.at))).collect(),
        }
    }

    pub fn load(
        &self,
        from: u32,
        old::Party { to, count, since, has_ridden }: old::Party,
    ) -> new::Load {
        let ends = self.stations.get(&from).zip(self.stations.get(&to));
        let tiles = ends.map_or(0.0, |(from, to)| {
            let [x, y] = [(from.0, to.0), (from.1, to.1)].map(|(a, b)| f64::from(a) - f64::from(b));
            (x * x + y * y).sqrt()
        });
        let each = if has_ridden { 0.0 } else { FARE[0] } + FARE[1] * tiles;
        let fare = (each * f64::from(count) * f64::from(self.percent) / 100.0).round() as u32;
        new::Load {
            destination: to,
            count,
            since_tick: since,
            fare,
            due_tick: since,
            plan: Vec::new(),
        }
    }
}
