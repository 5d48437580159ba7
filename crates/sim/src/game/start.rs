//! How a game begins.

use std::collections::BTreeSet;

use ensen_world::{CompanyId, World};

use super::{Game, State};
use crate::career::{Career, Manager};
use crate::demand::Demand;
use crate::economy::{Company, Economy};
use crate::fleet::Vehicle;
use crate::ids::{LineId, VehicleId};
use crate::rail::{Disturbance, READY_SECONDS};
use crate::rules::ScenarioRules;
use crate::service::{Hold, Line};
use crate::towns::Towns;

/// Of train time. A trip that began longer before the opening than this is not run.
const LONGEST_RUN_UP_SECONDS: f64 = 3600.0;

impl State {
    pub fn new(rules: ScenarioRules) -> Self {
        let mut economy = Economy::new(rules.money);
        // Unlimited money is the player's alone.
        let stake = if rules.money < ScenarioRules::UNLIMITED_MONEY {
            rules.money
        } else {
            ScenarioRules::default().money
        };
        let rivals = (1..).map(CompanyId).zip(rules.rivals.iter().take(ScenarioRules::MOST_RIVALS));
        let managers: Vec<_> = rivals.map(|(id, &strength)| Manager::new(id, strength)).collect();
        economy.companies.extend(managers.iter().map(|_| Company::new(stake)));
        Self {
            clock: rules.clock(),
            next_ids: Default::default(),
            outcome: None,
            lines: Default::default(),
            fleet: Default::default(),
            railway: Default::default(),
            demand: Demand::new(rules.seed),
            transport: Default::default(),
            freight: Default::default(),
            traffic: Default::default(),
            towns: Towns::new(rules.seed),
            economy,
            career: Career { managers, ..Career::default() },
            news: Default::default(),
            works: Vec::new(),
            story: Default::default(),
            rules,
        }
    }

    /// Adds new vehicles to a line's roster, until it has as many as it asks for.
    pub fn fill_roster(&mut self, id: LineId) {
        let Some((line, owner)) = self.lines.get(id).zip(self.lines.owner(id)) else { return };
        for _ in self.fleet.roster(id).len()..line.trains.into() {
            self.fleet.add(Vehicle::new(
                VehicleId(self.next_ids.vehicle),
                owner,
                line.formation,
                id,
                self.clock.now(),
            ));
            self.next_ids.vehicle += 1;
        }
    }
}

impl Game {
    /// A game with no train out yet, as the editor has it. The lines must pass [`Line::check`].
    pub fn draft(world: World, rules: ScenarioRules, lines: Vec<Line>) -> Self {
        let mut state = State::new(rules);
        state.next_ids.line = lines.len() as u16;
        for (id, line) in (0..).map(LineId).zip(lines) {
            state.lines.set(id, CompanyId::PLAYER, Some(line));
            state.fill_roster(id);
            state.railway.disturbances.push(Disturbance::Line(id, Vec::new()));
        }
        state.economy.register_businesses(&world, &mut state.next_ids.facility);
        let mut game = Self::resume(world, state);
        game.follow_the_times();
        game.adapt();
        game
    }

    /// With one more company, which starts with the same money as the player's. It has the next id.
    pub fn with_rival(mut self) -> Self {
        self.state.economy.companies.push(Company::new(self.state.rules.money));
        self
    }

    /// Puts a draft's trains where they belong at that time of day, and opens the books.
    pub fn started(mut self) -> Self {
        self.run_earlier_trips();
        for id in self.fleet().ids().collect::<Vec<_>>() {
            if self.rail().run_of(id).is_none() {
                self.dispatcher().enter_service(id);
            }
        }
        self.take_samples();
        self.watch_towns();
        self.decide_events(false);
        while self.perform_event() {}
        self.stamp = None;
        self
    }

    /// Drives the trips that left before the opening and are not over, with nobody on them and no costs.
    fn run_earlier_trips(&mut self) {
        let opening = self.clock();
        let (mut trains, mut first) = (BTreeSet::new(), opening.now());
        for id in self.lines().map(|(id, _)| id).collect::<Vec<_>>() {
            let Some(service) = self.rail().service(id) else { continue };
            let since =
                opening.now() - service.round_time().min(opening.on_face(LONGEST_RUN_UP_SECONDS));
            let start = service.line.next_start(since);
            if let Some(start) = start.filter(|&start| start < opening.now()) {
                self.state.railway.service_mut(id).last_trip = since;
                trains.extend(self.fleet().roster(self.state.lines.head(id)));
                first = first.min(start - opening.on_face(READY_SECONDS));
            }
        }
        self.state.clock.start -= opening.now() - first;
        while self.clock().now() < opening.now() {
            self.state.clock.tick += 1;
            trains.iter().for_each(|&id| self.dispatcher().drive(id));
            self.events.clear();
        }
        (self.state.clock, self.state.railway.tally) = (opening, Default::default());
        self.state.railway.this_hour = [0; 2];
        for id in trains {
            let train = &mut self.state.fleet[id];
            (train.asleep_until, train.timed_from) = (0, None);
            (train.blocked_since, train.delayed_since) = (None, None);
        }
    }

    /// The draft of a new game on this map, with these lines: what a saved scenario holds.
    pub fn afresh(&self) -> Self {
        let (world, stations) = self.world.renumbered();
        let ids: Vec<LineId> = self.lines().map(|(id, _)| id).collect();
        let line_id = |old: LineId| ids.binary_search(&old).ok().map(|index| LineId(index as u16));
        let mut lines: Vec<Line> = self.lines().map(|(_, line)| line.clone()).collect();
        for line in &mut lines {
            (line.pattern_of, line.coupled_to) =
                (line.pattern_of.and_then(line_id), line.coupled_to.and_then(line_id));
            line.yard = line.yard.and_then(|yard| *stations.get(yard.0 as usize)?);
            (line.cancelled, line.extras) = Default::default();
        }
        for stop in lines.iter_mut().flat_map(|line| &mut line.stops) {
            stop.station = stations[stop.station.0 as usize].unwrap_or(stop.station);
            stop.hold = stop.hold.and_then(|hold| match hold {
                Hold::ToBeOvertakenBy(other) => line_id(other).map(Hold::ToBeOvertakenBy),
                Hold::ToConnectWith(other) => line_id(other).map(Hold::ToConnectWith),
            });
        }
        Self::draft(world, self.state.rules.clone(), lines)
    }

    pub(crate) fn resume(world: World, mut state: State) -> Self {
        state.railway.derive_usage(&world, &state.fleet, &state.rules);
        state.close_track();
        Self { world, state, events: Default::default(), stamp: None, finished_works: Vec::new() }
    }
}
