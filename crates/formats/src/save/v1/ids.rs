//! Version 1 gave ids again, and had none for trains or businesses. Here they get ids of their own,
//! and the next ids are put above all that anything remembers.

use std::collections::BTreeMap;

use ensen_stored as new;

use super::types as old;

pub struct Ids {
    next_line: u32,
    vehicles: BTreeMap<old::TrainId, u32>,
    businesses: BTreeMap<old::Tile, u32>,
}

impl Ids {
    pub fn of(state: &old::State, structures: &[old::Structure]) -> Self {
        let services = (0..)
            .zip(&state.services)
            .filter_map(|(line, service)| Some((line, service.as_ref()?)));
        let trains = services.flat_map(|(line, service)| {
            (0..service.trains.len() as u16).map(move |number| (line, number))
        });
        let mut lines = vec![state.lines.len().max(state.services.len()) as u32];
        let mut businesses: BTreeMap<_, _> =
            structures.iter().filter(|it| it.is_owned).map(|it| (it.at, 0)).collect();
        for (holder, ..) in &state.company.accounts {
            match *holder {
                old::Holder::Line(line) => lines.push(u32::from(line) + 1),
                old::Holder::Business(at) => _ = businesses.insert(at, 0),
                old::Holder::Station(_) => {}
            }
        }
        for hold in state
            .lines
            .iter()
            .flatten()
            .flat_map(|line| &line.stops)
            .filter_map(|stop| stop.hold.as_ref())
        {
            let (old::Hold::ToBeOvertakenBy(line) | old::Hold::ToConnectWith(line)) = *hold;
            lines.push(u32::from(line) + 1);
        }
        Self {
            next_line: lines.into_iter().max().unwrap_or(0).min(30_000),
            vehicles: trains.zip(0..).collect(),
            businesses: businesses.into_keys().zip(0..).collect(),
        }
    }

    /// A train that is gone gets an id that none has.
    pub fn vehicle(&self, train: old::TrainId) -> u32 {
        self.vehicles.get(&train).copied().unwrap_or(self.vehicles.len() as u32)
    }

    pub fn business(&self, at: old::Tile) -> u32 {
        self.businesses[&at]
    }

    pub fn businesses(&self) -> Vec<new::Business> {
        self.businesses.iter().map(|(&at, &id)| new::Business { id, at }).collect()
    }

    pub fn next(&self) -> new::NextIds {
        new::NextIds {
            line: self.next_line,
            vehicle: self.vehicles.len() as u32 + 1,
            facility: self.businesses.len() as u32,
        }
    }
}

pub fn next_station(state: &old::State, stations: usize) -> u32 {
    let accounts = state.company.accounts.iter().filter_map(|(holder, ..)| match *holder {
        old::Holder::Station(id) => Some(id),
        _ => None,
    });
    let news = state.news.iter().filter_map(|(_, _, story, _)| match *story {
        old::Story::FirstPassengers(id)
        | old::Story::Crowded(id, _)
        | old::Story::Landmark(id, _) => Some(id),
        _ => None,
    });
    let waiting = state.people.hubs.iter().flatten().flat_map(|hub| &hub.waiting);
    let aboard = state
        .services
        .iter()
        .flatten()
        .flat_map(|it| &it.trains)
        .flat_map(|it| &it.riders)
        .map(|riders| &riders.0);
    let named = accounts
        .chain(news)
        .chain(waiting.chain(aboard).map(|party| party.to))
        .chain(state.sites.iter().map(|site| site.1));
    named
        .map(|id| id.saturating_add(1))
        .fold(stations.max(state.people.hubs.len()) as u32, u32::max)
        .min(50_000)
}
