//! The long game: its years, what the world asks for, and the computer's players.

mod terms;

use std::collections::{BTreeMap, VecDeque};

use ensen_world::{CompanyId, StationId, TilePos, TownId, World};
use serde::{Deserialize, Serialize};

pub use self::terms::{Age, Difficulty, Era, Strength};
use crate::audit::{is_count, is_time};
use crate::clock::ClockTime;
use crate::ids::LineId;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Career {
    /// When each line's trains were new, on average. Any other's were as the game opened.
    pub bought: BTreeMap<LineId, ClockTime>,
    /// Oldest first.
    pub reports: VecDeque<YearReport>,
    pub offers: Vec<Offer>,
    pub managers: Vec<Manager>,
}

/// The player's year. Its figures count from the start of the game.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct YearReport {
    pub year: u32,
    pub profit: i64,
    pub arrived: u64,
    pub gave_up: u64,
    pub population: u64,
    /// The lines that made the most and the least in that year, with their profits.
    pub best: Option<(String, i64)>,
    pub worst: Option<(String, i64)>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Offer {
    /// The day on which it was made, which tells it from any other.
    pub made: u32,
    pub last_day: u32,
    pub ask: Ask,
    pub sum: i64,
    /// Who have set out from an exposition so far.
    pub progress: u64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Ask {
    /// For the first station with trains in that town.
    Subsidy(TownId),
    /// It goes up beside the station that is best served on its last day.
    Project(Project),
    /// A week of crowds, so many of whom must be carried from there.
    Exposition(StationId, u64),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Project {
    College,
    Hospital,
    Stadium,
    NewTown,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum CareerNews {
    /// That one has ended.
    Year(u32),
    NewStock(String),
    Offered(Offer),
    /// With the company that has met it.
    Met(Offer, CompanyId),
    Lapsed(Offer),
    /// With the line's name.
    RivalOpens(CompanyId, String),
    RivalFails(CompanyId),
}

/// A computer player.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Manager {
    pub company: CompanyId,
    pub strength: Strength,
    /// It looks for no new line before this.
    pub rests_until: ClockTime,
    /// The towns that it means to join.
    pub project: Option<[TilePos; 2]>,
    /// Those that it has lately given up on.
    pub tried: VecDeque<[TilePos; 2]>,
}

impl Manager {
    pub const MOST_TRIED: usize = 64;

    pub fn new(company: CompanyId, strength: Strength) -> Self {
        Self { company, strength, rests_until: 0, project: None, tried: VecDeque::new() }
    }
}

impl Offer {
    pub const EXPOSITION_DAYS: u32 = 7;

    pub(crate) fn is_sound(&self) -> bool {
        let people = if let Ask::Exposition(_, people) = self.ask { people } else { 0 };
        is_count(self.progress | people) && self.sum >= 0
    }
}

impl Career {
    pub const YEARS_KEPT: usize = 200;
    pub const MOST_OFFERS: usize = 2;

    pub fn is_sound(&self, world: &World, companies: usize) -> bool {
        let is_manager = |it: &Manager| {
            usize::from(it.company.0) < companies
                && is_time(it.rests_until)
                && it.tried.len() <= Manager::MOST_TRIED
                && it.project.into_iter().flatten().all(|at| world.area().contains(at))
        };
        self.bought.values().all(|&time| is_time(time))
            && self.reports.len() <= Self::YEARS_KEPT
            && self.offers.len() <= Self::MOST_OFFERS
            && self.offers.iter().all(Offer::is_sound)
            && self.managers.len() <= companies
            && self.managers.iter().all(is_manager)
    }
}
