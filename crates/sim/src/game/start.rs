//! How a game begins.

use ensen_world::{CompanyId, World};

use super::{Game, State};
use crate::demand::Demand;
use crate::economy::{Company, Economy};
use crate::fleet::Vehicle;
use crate::ids::{LineId, VehicleId};
use crate::rail::Disturbance;
use crate::rules::ScenarioRules;
use crate::service::{Hold, Line};
use crate::towns::Towns;

impl State {
    pub fn new(rules: ScenarioRules) -> Self {
        Self {
            clock: rules.clock(),
            next_ids: Default::default(),
            outcome: None,
            lines: Default::default(),
            fleet: Default::default(),
            railway: Default::default(),
            demand: Demand::new(rules.seed),
            transport: Default::default(),
            towns: Towns::new(rules.seed),
            economy: Economy::new(rules.money),
            news: Default::default(),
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
        game.adapt();
        game
    }

    /// With one more company, which starts with the same money as the player's. It has the next id.
    pub fn with_rival(mut self) -> Self {
        self.state.economy.companies.push(Company::new(self.state.rules.money));
        self
    }

    /// Puts a draft's trains at their platforms, and opens the books.
    pub fn started(mut self) -> Self {
        for id in self.fleet().ids().collect::<Vec<_>>() {
            self.dispatcher().enter_service(id);
        }
        self.take_samples();
        self.stamp = None;
        self
    }

    /// The draft of a new game on this map, with these lines: what a saved scenario holds.
    pub fn afresh(&self) -> Self {
        let (world, stations) = self.world.renumbered();
        let ids: Vec<LineId> = self.lines().map(|(id, _)| id).collect();
        let line_id = |old: LineId| ids.binary_search(&old).ok().map(|index| LineId(index as u16));
        let mut lines: Vec<Line> = self.lines().map(|(_, line)| line.clone()).collect();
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
        state.railway.derive_usage(&world, &state.fleet);
        Self { world, state, events: Default::default(), stamp: None }
    }
}
