//! The computer's players. Each gives the player's commands, at the player's prices, and knows only
//! what the map and the panels show. It does one thing an hour, at a minute of its own.

mod building;
mod running;
mod survey;

use ensen_world::CompanyId;

use crate::career::{Manager, Strength};
use crate::clock::DAY;
use crate::commands::{Actor, Command};
use crate::economy::Company;
use crate::game::Game;

/// At night, a line that rests would look like no line at all.
const SURVEY_HOURS: std::ops::Range<i64> = 7..20;

impl Strength {
    /// Between one new line and the next.
    fn days_of_rest(self) -> i64 {
        [10, 5, 2][self as usize]
    }
}

impl Game {
    /// The computer runs the player's company from now on, or no longer does.
    pub fn set_autoplay(&mut self, strength: Option<Strength>) {
        let managers = &mut self.state.career.managers;
        managers.retain(|it| it.company != CompanyId::PLAYER);
        managers.extend(strength.map(|it| Manager::new(CompanyId::PLAYER, it)));
    }

    /// The companies that the computer runs beside the player's.
    pub fn rivals(&self) -> impl Iterator<Item = (CompanyId, Strength, &Company)> {
        let rivals = self.state.career.managers.iter().filter(|it| it.company != CompanyId::PLAYER);
        rivals.filter_map(|it| Some((it.company, it.strength, self.economy().company(it.company)?)))
    }

    /// At the start of a tick, where commands are safe. `minute` is of the hour.
    pub(crate) fn manage_companies(&mut self, minute: i64) {
        let is_due = |it: &Manager| (5 + 7 * i64::from(it.company.0)) % 60 == minute;
        let Some(index) = self.state.career.managers.iter().position(is_due) else { return };
        let mut manager = self.state.career.managers[index].clone();
        let now = self.clock().now();
        if self.economy().company(manager.company).is_none_or(Company::is_bankrupt) {
            return;
        } else if let Some(towns) = manager.project.take() {
            match self.open_line(&manager, towns) {
                Ok(()) => {
                    manager.rests_until = now + manager.strength.days_of_rest() * DAY;
                    manager.tried.push_back(towns);
                }
                Err(building::Setback::TooDear) => manager.rests_until = now + DAY,
                Err(building::Setback::Unfit) => manager.tried.push_back(towns),
            }
            manager.tried.drain(..manager.tried.len().saturating_sub(Manager::MOST_TRIED));
        } else if !self.review(&manager)
            && now >= manager.rests_until
            && SURVEY_HOURS.contains(&(now.rem_euclid(DAY) / 3600))
        {
            manager.project = self.survey(&manager);
        }
        self.state.career.managers[index] = manager;
    }

    /// Says whether it was accepted.
    fn order(&mut self, manager: &Manager, command: Command) -> bool {
        self.apply(Actor::Company(manager.company), &command).is_ok()
    }

    fn cash_of(&self, manager: &Manager) -> i64 {
        self.economy().company(manager.company).map_or(0, |it| it.cash)
    }
}
