//! Getting on, getting off, and giving up.

use ensen_world::StationId;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::Party;
use super::demand::CYCLE_SHARE;
use super::hub::Turnover;
use super::journeys::CHANGE;
use crate::game::Service;
use crate::train::Halt;
use crate::{DAY, Game, Heading, Holder, Story, TICKS_PER_SECOND, TrainId};

const PATIENCE_TICKS: u64 = 600 * TICKS_PER_SECOND;
/// People through one car's doors in a second.
const DOOR_FLOW: f64 = 5.0;
/// The most that crowds add to a stop, in seconds.
const LONGEST_CRUSH: f64 = 8.0;
/// A train that is here may take a little longer than waiting would, as times drift.
const LEEWAY: f32 = 1.08;
/// So many let down at one station make the news.
const NEWSWORTHY: u32 = 100;

/// A party aboard a train.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Riders {
    pub party: Party,
    pub from: StationId,
    /// Where it gets off.
    pub until: StationId,
}

impl Game {
    pub fn load(&self, id: TrainId) -> u32 {
        self.train(id)
            .into_iter()
            .flat_map(|train| &train.riders)
            .map(|riders| riders.party.count)
            .sum()
    }

    /// Brings a party to a station, from where it may walk to a better one.
    pub(crate) fn join(&mut self, station: StationId, mut party: Party) {
        let people = &mut self.state.people;
        let way = people
            .hub(party.to)
            .zip(people.hub(station))
            .and_then(|(to, here)| to.way_from(station, here));
        let (station, walk) = way
            .filter(|_| station != party.to)
            .map_or((station, 0), |(next, walk, _)| (next, walk));
        party.since += u64::from(walk) * TICKS_PER_SECOND;
        match people.hub_mut(station) {
            _ if station == party.to => people.census.arrived += u64::from(party.count),
            Some(hub) => hub.waiting.push(party),
            None => people.census.gave_up += u64::from(party.count),
        }
    }

    /// As a train arrives. People pay for each train as they leave it.
    #[inline]
    pub(crate) fn let_off(&mut self, id: TrainId) {
        let Some(here) = self.run(id).and_then(|run| run.standing_at()).map(|halt| halt.station)
        else {
            return;
        };
        if self.state.people.hub(here).is_none() {
            return;
        }
        let (clock, is_first) = (self.state.clock, self.census().arrived == 0);
        let leaving: Vec<Riders> =
            self.state.train_mut(id).riders.extract_if(.., |riders| riders.until == here).collect();
        let alighted: u32 = leaving.iter().map(|riders| riders.party.count).sum();
        for Riders { party, from, .. } in leaving {
            let hubs = self.state.people.hub(from).zip(self.state.people.hub(here));
            let fare = hubs.map_or(0.0, |(from, to)| self.fare(from, to, party.has_ridden));
            let (paid, company) =
                ((fare * party.count as f32).round() as i64, &mut self.state.company);
            company.book(Heading::Fares, paid);
            for holder in [Holder::Line(id.line), Holder::Station(from)] {
                company.figures(holder).add(paid, 0, party.count.into());
            }
            self.join(here, Party { since: clock.tick, has_ridden: true, ..party });
        }
        let Some(hub) = self.state.people.hub_mut(here) else { return };
        hub.turnover.alighted += alighted;
        if is_first && alighted > 0 {
            let at = hub.at;
            self.tell(Story::FirstPassengers(here), Some(at));
        }
        self.allow_for_crowds(id, here, alighted);
    }

    fn allow_for_crowds(&mut self, id: TrainId, station: StationId, alighted: u32) {
        let (clock, Some(run)) = (self.state.clock, self.run(id)) else { return };
        let room = run.formation.capacity(self.world.catalogue()).saturating_sub(self.load(id));
        let seconds = f64::from(alighted + room.min(self.crowd(station)))
            / (DOOR_FLOW * f64::from(run.formation.cars));
        let dwell =
            self.service(id.line).map_or(0, |service| service.line.boarding(run.call(), &clock));
        let crush = (clock.on_face(seconds) - dwell).clamp(0, clock.on_face(LONGEST_CRUSH));
        let run = self.state.train_mut(id).run.as_mut();
        run.and_then(|run| run.halts.front_mut())
            .into_iter()
            .for_each(|halt| halt.crush = crush as u16);
    }

    /// As a train leaves, it takes those who came first.
    #[inline]
    pub(crate) fn take_on(&mut self, id: TrainId, halt: &Halt) {
        let Some(hub) =
            self.state.people.hub_mut(halt.station).filter(|hub| !hub.waiting.is_empty())
        else {
            return;
        };
        let mut waiting = std::mem::take(&mut hub.waiting);
        let (ahead, tick) = (self.calls_ahead(id, halt.call), self.state.clock.tick);
        let capacity = self.run(id).map_or(0, |run| run.formation.capacity(self.world.catalogue()));
        let (mut room, mut left_behind) = (capacity.saturating_sub(self.load(id)), 0);
        let (mut exits, mut boarding) = (FxHashMap::default(), Vec::new());
        for party in waiting.iter_mut().filter(|party| party.since <= tick) {
            let exit = exits
                .entry(party.to)
                .or_insert_with(|| self.exit_for(party.to, halt.station, &ahead));
            let Some(until) = *exit else { continue };
            let count = party.count.min(room);
            boarding.extend((count > 0).then_some(Riders {
                party: Party { count, ..*party },
                from: halt.station,
                until,
            }));
            (room, party.count) = (room - count, party.count - count);
            left_behind += party.count;
        }
        waiting.retain(|party| party.count > 0);
        self.state.people.census.left_behind += u64::from(left_behind);
        if let Some(hub) = self.state.people.hub_mut(halt.station) {
            hub.waiting = waiting;
            hub.turnover.boarded += boarding.iter().map(|riders| riders.party.count).sum::<u32>();
            hub.turnover.left_behind += left_behind;
        }
        self.state.train_mut(id).riders.extend(boarding);
    }

    /// The stations that a train calls at before it turns back, with the seconds to each.
    fn calls_ahead(&self, id: TrainId, call: usize) -> Vec<(StationId, f32)> {
        let Some(Service { line, timings, .. }) = self.service(id.line) else { return Vec::new() };
        let calls = (call + 1..call + line.call_count())
            .take_while(|&next| next == call + 1 || !line.turns_back_at(next - 1));
        let rides = calls.scan(0.0, |seconds, next| {
            let [ride, stand] = *timings.get(next % line.call_count())?;
            *seconds += ride + stand;
            Some((line.call(next).station, *seconds - stand))
        });
        rides.collect()
    }

    /// Where to get off, if this train is better than waiting for another.
    fn exit_for(
        &self,
        to: StationId,
        here: StationId,
        ahead: &[(StationId, f32)],
    ) -> Option<StationId> {
        let people = &self.state.people;
        let goal = people.hub(to)?;
        let journeys = ahead.iter().filter_map(|&(exit, ride)| match exit == to {
            true => Some((exit, ride)),
            false => Some((exit, ride + CHANGE + goal.way_from(exit, people.hub(exit)?)?.2)),
        });
        let (exit, seconds) = journeys.min_by(|a, b| a.1.total_cmp(&b.1))?;
        goal.seconds_waiting_at(here)
            .is_none_or(|by_waiting| seconds <= LEEWAY * by_waiting)
            .then_some(exit)
    }

    /// Puts everyone off a train that leaves the track: where it stands, or else where they got on.
    pub(crate) fn turn_out(&mut self, id: TrainId) {
        let here = self.run(id).and_then(|run| run.standing_at()).map(|halt| halt.station);
        for Riders { party, from, .. } in std::mem::take(&mut self.state.train_mut(id).riders) {
            self.join(here.unwrap_or(from), Party { since: self.state.clock.tick, ..party });
        }
    }

    /// Sends home those who have waited too long, and takes stock of the last cycle.
    pub(super) fn lose_patience(&mut self, id: StationId) {
        let (clock, people) = (self.state.clock, &mut self.state.people);
        let Some(hub) = people.hub_mut(id) else { return };
        let weary = hub.waiting.extract_if(.., |party| party.since + PATIENCE_TICKS < clock.tick);
        let gave_up: u32 = weary.map(|party| party.count).sum();
        let Turnover { boarded, alighted, left_behind } = std::mem::take(&mut hub.turnover);
        hub.footfall += ((boarded + alighted) as f32 - hub.footfall * CYCLE_SHARE) * 1.5;
        hub.repute += (hub.access - hub.repute) * 0.3 * CYCLE_SHARE;
        let grievance = gave_up as f32 + 0.3 * left_behind as f32;
        let asked = boarded as f32 + grievance;
        let content = if asked > 0.0 { boarded as f32 / asked } else { 1.0 };
        hub.content += (content - hub.content) * (asked / 400.0).clamp(CYCLE_SHARE, 0.08);
        hub.let_down =
            if grievance > 0.0 { (hub.let_down + gave_up + left_behind).min(1_000_000) } else { 0 };
        let (let_down, at) = (hub.let_down, hub.at);
        people.census.gave_up += u64::from(gave_up);
        let is_told = |since, is_meant: &dyn Fn(StationId) -> bool| {
            self.has_told(
                clock.now() - since,
                |story| matches!(story, Story::Crowded(other, _) if is_meant(*other)),
            )
        };
        if let_down >= NEWSWORTHY
            && !is_told(3 * 3600, &|_| true)
            && !is_told(DAY, &|other| other == id)
        {
            self.tell(Story::Crowded(id, let_down), Some(at));
        }
    }
}
