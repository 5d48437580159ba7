//! How a computer player looks after its lines and its money.

use ensen_world::{Order, StationTemplate, TILE_METRES};

use super::building::PLATFORM_TILES;
use crate::career::{Age, Manager, Strength};
use crate::clock::{DAY, TimeOfDay};
use crate::commands::Command;
use crate::game::Game;
use crate::ids::LineId;
use crate::ledger::AccountId;
use crate::service::{Days, Formation, Line, Period, Timetable};

/// A line that has lost money over so many days is closed.
const PATIENCE_DAYS: usize = 14;
/// Of a station's passengers, fewer than this share are sure of getting on.
const CROWDED: f32 = 0.95;
/// A second train is worth its loop on a line that makes this much a day.
const THRIVING: i64 = 5000;
/// It repays its loan with what it has beyond this.
const FLOAT: i64 = 60_000;

impl Game {
    /// Looks at one of its lines, and says whether it has changed anything.
    pub(super) fn review(&mut self, manager: &Manager) -> bool {
        let hour = self.clock().now() / 3600;
        let is_own = |id: &LineId| self.line_owner(*id) == Some(manager.company);
        let own: Vec<LineId> = self.lines().map(|(id, _)| id).filter(is_own).collect();
        // Each gets a look once a day at most, so that a change has had time to tell.
        let turn = hour as usize % own.len().max((DAY / 3600) as usize);
        let untimed = own.iter().copied().find(|&id| self.timetable_for(manager, id).is_some());
        if let Some(id) = untimed {
            let line = self
                .line(id)
                .map(|it| Line { timetable: self.timetable_for(manager, id), ..it.clone() });
            if self.order(manager, Command::SetLine(id, line)) {
                return true;
            }
        }
        if own.get(turn).is_some_and(|&id| self.improve(manager, id).is_some()) {
            return true;
        }
        let loan = self.economy().company(manager.company).map_or(0, |it| it.loan);
        let cash = self.cash_of(manager);
        let sum = if cash < 0 {
            (-cash).min(self.rules().credit - loan)
        } else {
            -loan.min(cash - FLOAT).max(0)
        };
        if sum != 0 {
            self.order(manager, Command::Borrow(sum));
        }
        false
    }

    /// A clock-face one, for a plain line that has none.
    fn timetable_for(&self, manager: &Manager, id: LineId) -> Option<Timetable> {
        let service = self.rail().service(id).filter(|it| it.route.is_ok())?;
        let line = self
            .line(id)
            .filter(|it| it.timetable.is_none() && it.trains > 0 && **it == service.line)?;
        let minutes =
            (service.round_time() * 21 / 20 / i64::from(line.trains) / 60 + 1).min(720) as u16;
        let (first, last) = (TimeOfDay(5 * 60 + 30), TimeOfDay(23 * 60));
        let period = Period { days: Days::Daily, first, last, every: minutes.next_multiple_of(5) };
        (manager.strength > Strength::Weak)
            .then(|| Timetable { periods: vec![period], singles: Vec::new() })
    }

    fn improve(&mut self, manager: &Manager, id: LineId) -> Option<()> {
        let line = self
            .line(id)
            .filter(|it| it.stops.len() == 2 && it.trains > 0 && !it.formation.has_wagons())?
            .clone();
        let days =
            &self.economy().company(manager.company)?.accounts.get(&AccountId::Line(id))?.days;
        let lately = |count: usize| {
            let sum =
                days.iter().rev().take(count).map(|it| it.profit()).fold(0, i64::saturating_add);
            (days.len() >= count).then_some(sum / count as i64)
        };
        let ends =
            [self.demand().at(line.stops[0].station)?, self.demand().at(line.stops[1].station)?];
        let (is_crowded, is_thriving) =
            (ends.iter().any(|it| it.content < CROWDED), lately(3) > Some(THRIVING));
        let car_m = line.formation.stock(self.world.catalogue()).car_length_m;
        let has_room =
            f64::from(line.formation.cars + 1) * car_m <= f64::from(PLATFORM_TILES) * TILE_METRES;
        let changed = |line: Line| Command::SetLine(id, Some(Line { timetable: None, ..line }));
        let command = if lately(PATIENCE_DAYS).is_some_and(|profit| profit < 0) {
            Command::SetLine(id, None)
        } else if self.age_of(id) > Age::WORN {
            let stock = self.best_stock((ends[1].at - ends[0].at).as_vec2().length().into())?;
            let cars = f64::from(line.formation.cars) * car_m
                / self.world.catalogue().stock[usize::from(stock)].car_length_m;
            match stock == line.formation.stock {
                true => Command::Renew(id),
                false => {
                    changed(Line { formation: Formation::new(stock, (cars as u8).max(1)), ..line })
                }
            }
        } else if manager.strength == Strength::Weak {
            return None;
        } else if is_crowded && has_room {
            changed(Line {
                formation: Formation { cars: line.formation.cars + 1, ..line.formation },
                ..line
            })
        } else if line.trains == 1 && (is_crowded || is_thriving) && self.cash_of(manager) > FLOAT {
            self.add_loop(manager, id)?;
            changed(Line { trains: 2, ..line })
        } else {
            return None;
        };
        self.order(manager, command).then_some(())
    }

    /// As near the middle of a line as there is room.
    fn add_loop(&mut self, manager: &Manager, id: LineId) -> Option<()> {
        let route = self.rail().service(id)?.route.as_ref().ok()?;
        let ways = route.legs.first()?.first()?.ways.to_vec();
        let network = self.world.network();
        if ways.iter().any(|&way| network.get(way.piece()).is_none()) {
            return None;
        } else if ways.iter().any(|&way| network.after(way).len() > 1) {
            return Some(());
        }
        let places = [10, 9, 11, 8, 12, 7, 13].map(|share| ways.get(ways.len() * share / 20));
        let sites = places
            .into_iter()
            .flatten()
            .filter_map(|&way| self.world.station_site(way, PLATFORM_TILES, true));
        let orders: Vec<Order> = sites
            .map(|(start, tracks)| {
                Order::Station(StationTemplate {
                    start,
                    length: PLATFORM_TILES,
                    tracks: tracks + 1,
                    is_terminus: false,
                    platforms: None,
                    layout: None,
                })
            })
            .collect();
        orders.into_iter().any(|order| self.order(manager, Command::Build(order))).then_some(())
    }
}
