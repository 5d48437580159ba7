//! The order of a tick, and who hears of what.

use std::borrow::Cow;

use ensen_world::{CompanyId, StationId};

use super::{Game, State};
use crate::career::CareerNews;
use crate::clock::{Clock, DAY, TICKS_PER_SECOND};
use crate::economy::Accountant;
use crate::events::{Event, Payment, Story};
use crate::fleet::YardMove;
use crate::ids::{LineId, VehicleId};
use crate::ledger::{AccountId, LedgerCategory};
use crate::rail::RailView;
use crate::towns::Developer;
use crate::transport::Conductor;

const TICKS_BETWEEN_JAM_CHECKS: u64 = 10 * TICKS_PER_SECOND;
/// For each tonne that goes a kilometre from a station of another company.
const TOLL: f64 = 0.3;
/// Unless more have lost their track.
const LINES_PLANNED_A_TICK: usize = 16;

impl Game {
    pub fn tick(&mut self) {
        self.events.clear();
        if !self.perform_event() && !self.works().is_empty() {
            self.do_works();
        }
        if !self.state.career.managers.is_empty() || self.rules().offers {
            self.let_others_move();
        }
        self.adapt_some(LINES_PLANNED_A_TICK);
        let minute = self.clock().now().div_euclid(60);
        self.state.clock.tick += 1;

        self.shipper().work();
        self.drive_vehicles(self.fleet().lines());
        if self.clock().tick.is_multiple_of(TICKS_BETWEEN_JAM_CHECKS) {
            self.dispatcher().clear_jams();
            self.bring_mishaps(TICKS_BETWEEN_JAM_CHECKS);
            self.credit_yards(TICKS_BETWEEN_JAM_CHECKS);
            self.pass_on_events_and_loads();
        }
        if !self.demand().is_idle(&self.world) || !self.rules().gateways.is_empty() {
            self.count_road_traffic();
            self.visit_stations();
        }
        self.developer().finish_and_decline();
        let now = self.clock().now().div_euclid(60);
        if now.div_euclid(60) != minute.div_euclid(60) {
            self.follow_the_times();
            self.announce_mishaps();
            self.settle_accounts();
            self.state.story.note_hour(std::mem::take(&mut self.state.railway.this_hour));
            self.watch_towns();
            self.decide_events(true);
            self.judge();
        } else if now != minute {
            self.decide_events(false);
        }
        self.pass_on_events();
    }

    /// Rivals, and those who make offers, each at their own minute of the hour.
    fn let_others_move(&mut self) {
        let before = Clock { tick: self.clock().tick.saturating_sub(1), ..self.clock() };
        match [before, self.clock()].map(|clock| clock.now().div_euclid(60).rem_euclid(60)) {
            [then, now] if then == now => {}
            [_, 1] => self.tend_offers(),
            [_, minute] => self.manage_companies(minute),
        }
    }

    /// For its crew and its power, and for the use of another company's track.
    fn charge_for_run(&mut self, id: VehicleId, run: (f64, f64), station: Option<StationId>) {
        let wear = self.age_of(self.fleet()[id].duty.line).wear();
        let (State { fleet, economy, .. }, catalogue) = (&mut self.state, self.world.catalogue());
        economy.meters.note_run(&fleet[id], catalogue, run, wear);
        let station =
            station.filter(|_| economy.companies.len() > 1).and_then(|it| self.world.station(it));
        if let Some(host) = station.map(|it| it.owner).filter(|&it| it != fleet[id].owner) {
            let toll = (TOLL * fleet[id].formation.tare(catalogue) * run.1 / 1000.0).ceil() as i64;
            let accounts = [Some(AccountId::Line(fleet[id].duty.line)), None];
            let paid = Payment::new(fleet[id].owner, LedgerCategory::Running, -toll);
            self.events.report(Event::Paid(Payment { accounts, ..paid }));
            self.events.report(Event::Paid(Payment::new(host, LedgerCategory::Takings, toll)));
        }
    }

    /// Gives each new event to the subsystems that act on it, which may report further ones.
    pub(crate) fn pass_on_events(&mut self) {
        while let Some(event) = self.events.next_unheard() {
            let state = &mut self.state;
            match event {
                Event::Arrived { vehicle, station, call, .. } => {
                    self.conductor(vehicle).let_off(station);
                    if self.fleet()[vehicle].formation.has_wagons() {
                        self.shipper().receive(vehicle, station, call);
                    }
                }
                Event::Departed { vehicle, station, call } => {
                    if state.fleet[vehicle].formation.has_wagons() {
                        self.shipper().top_up(vehicle, station, call);
                    }
                    let state = &mut self.state;
                    let train = &state.fleet[vehicle];
                    if let Some(service) = state.railway.service(train.duty.pattern) {
                        let (seconds, metres) = service.work_on_from(call);
                        // A portion needs no crew of its own.
                        let seconds = if train.carrier().is_some() { 0.0 } else { seconds };
                        self.charge_for_run(vehicle, (seconds, metres), Some(station));
                    }
                    self.conductor(vehicle).take_on(station, call);
                    if !self.state.story.departures.is_empty() {
                        self.note_departure(station);
                    }
                }
                Event::RanOutside { vehicle, seconds, metres } => {
                    self.charge_for_run(vehicle, (seconds, metres), None);
                }
                Event::Emptied { vehicle, station } => state.transport.turn_out(
                    &mut state.fleet[vehicle],
                    Some(station),
                    state.clock.tick,
                ),
                Event::LeftTrack { vehicle, station } => {
                    state.transport.turn_out(&mut state.fleet[vehicle], station, state.clock.tick)
                }
                Event::Paid(_) | Event::Borrowed { .. } => state.economy.hear(&event),
                Event::Happened { story, place } => {
                    state.news.hear(story, place, state.clock.now())
                }
            }
        }
    }

    fn pass_on_events_and_loads(&mut self) {
        self.pass_on_events();
        self.state.transport.admit_stranded(&self.state.demand);
    }

    /// Plans at once all the lines that commands have disturbed. A tick would spread that out, so
    /// this is for copies that are only looked at.
    pub fn adapt(&mut self) {
        self.adapt_some(usize::MAX);
    }

    /// As it will be once its lines have adapted to the latest commands.
    pub fn adapted(&self) -> Cow<'_, Self> {
        let mut game = Cow::Borrowed(self);
        if !self.state.railway.disturbances.is_empty() {
            game.to_mut().adapt();
        }
        game
    }

    fn adapt_some(&mut self, most: usize) {
        self.stamp = None;
        self.state.transport.admit_stranded(&self.state.demand);
        if !self.state.railway.disturbances.is_empty() {
            self.state.demand.start_over();
            self.state.freight.forget_ways();
            self.dispatcher().adapt(most);
        }
    }

    /// For a copy on which only some trains matter: nobody new sets out, and all else stands still.
    pub fn tick_only(&mut self, lines: &std::collections::BTreeSet<LineId>) {
        self.events.clear();
        self.state.clock.tick += 1;
        self.drive_vehicles(lines.iter().copied());
    }

    fn drive_vehicles(&mut self, lines: impl Iterator<Item = LineId>) {
        for line in lines {
            for number in 0..self.fleet().roster(line).len() {
                let id = self.fleet().roster(line)[number];
                self.dispatcher().drive(id);
                if self.events.has_unheard() {
                    self.pass_on_events_and_loads();
                }
            }
        }
    }

    fn count_road_traffic(&mut self) {
        let State { clock, lines, fleet, railway, demand, traffic, .. } = &mut self.state;
        traffic.watch_crossings(RailView { clock, world: &self.world, lines, fleet, railway });
        let stations = demand.stations().map(|(_, station)| (station.at, station.rail_share));
        if traffic.count(&self.world, clock.tick, stations) {
            traffic.hear_towns(&self.world, &mut self.events);
        }
    }

    fn visit_stations(&mut self) {
        let (fares, tick) = (f32::from(self.company().fares), self.clock().tick);
        let State { clock, lines, fleet, railway, demand, transport, traffic, .. } =
            &mut self.state;
        if demand.follow(
            RailView { clock, world: &self.world, lines, fleet, railway },
            traffic,
            fares,
        ) {
            transport.clear_closed(demand);
        }
        for id in demand.due(tick) {
            let has_materials =
                self.demand().at(id).is_some_and(|it| self.freight().has_materials(it.at));
            self.state
                .demand
                .at_mut(id)
                .into_iter()
                .for_each(|it| it.has_materials = has_materials);
            let State { clock, demand, transport, traffic, .. } = &mut self.state;
            let (journeys, cycles) = demand.visit(id, (&self.world, traffic, tick), fares);
            transport.replan(id, &journeys, tick);
            if let Some((turnover, gave_up)) =
                transport.end_cycle(demand, id, tick, &mut self.events)
            {
                demand.take_stock(id, turnover, gave_up);
            }
            let loads = demand.set_out(id, (&journeys, cycles), clock, fares);
            transport.admit(demand, id, loads);
            self.developer().grow_around(id);
        }
    }

    /// A train costs nothing to keep while it stands in its own yard.
    fn credit_yards(&mut self, ticks: u64) {
        let State { lines, fleet, economy, .. } = &mut self.state;
        let trains = lines
            .iter()
            .filter(|(_, line)| line.yard.is_some())
            .flat_map(|(id, _)| fleet.on_line(id));
        for train in trains.filter(|it| it.duty.yard == Some(YardMove::Standing)) {
            economy.meters.note_rest(train, self.world.catalogue(), ticks);
        }
    }

    fn settle_accounts(&mut self) {
        self.accountant().send_bills();
        self.pass_on_events();

        let is_midnight = self.clock().now().rem_euclid(DAY) < 3600;
        for (id, company) in (0..).map(CompanyId).zip(&mut self.state.economy.companies) {
            let (was_failing, story) =
                (company.nights_in_debt > Some(0), company.watch_debt(is_midnight));
            let has_failed = !was_failing && company.nights_in_debt > Some(0);
            let of_rival = has_failed.then_some(Story::Career(CareerNews::RivalFails(id)));
            if let Some(story) = if id == CompanyId::PLAYER { story } else { of_rival } {
                self.events.tell(story, None);
            }
        }
        self.developer().tell_of_growth();
        self.take_samples();
        self.state.freight.take_sample();
        if is_midnight {
            let State { lines, economy, .. } = &mut self.state;
            let businesses: std::collections::BTreeSet<_> = economy.businesses.values().collect();
            for company in &mut economy.companies {
                company.close_the_day(|account| match account {
                    AccountId::Line(id) => lines.get(id).is_some(),
                    AccountId::Station(id) => self.world.station(id).is_some(),
                    AccountId::Business(id) => businesses.contains(&id),
                });
            }
            self.close_the_year();
        }
    }

    pub(crate) fn accountant(&mut self) -> Accountant<'_> {
        let State { clock, fleet, railway, demand, economy, .. } = &mut self.state;
        Accountant {
            clock,
            world: &self.world,
            usage: &railway.usage,
            fleet,
            demand,
            economy,
            events: &mut self.events,
        }
    }

    fn conductor(&mut self, id: VehicleId) -> Conductor<'_> {
        let State { clock, fleet, railway, demand, transport, .. } = &mut self.state;
        let portion = fleet[id].portion().map(|other| &fleet[other]);
        let portion = portion.and_then(|it| {
            Some((
                it.formation.capacity(self.world.catalogue()),
                railway.service(it.duty.pattern)?.coupled()?.clone(),
            ))
        });
        let vehicle = &mut fleet[id];
        let service = railway.service_mut(vehicle.duty.pattern);

        Conductor {
            clock,
            world: &self.world,
            demand,
            service,
            vehicle,
            portion,
            transport,
            events: &mut self.events,
        }
    }

    #[inline]
    fn developer(&mut self) -> Developer<'_> {
        let highest = self.highest_zone();
        let State { clock, demand, economy, towns, traffic, rules, .. } = &mut self.state;
        Developer {
            limits: &rules.growth_limits,
            highest,
            pace: rules.difficulty.growth(),
            traffic,
            tick: clock.tick,
            world: &mut self.world,
            demand,
            economy,
            towns,
            events: &mut self.events,
        }
    }
}
