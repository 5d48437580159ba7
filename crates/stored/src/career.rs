//! The long game: its terms, its years, what the world asks for, and the computer's players.

use serde::{Deserialize, Serialize};

use crate::{Tile, Time};

#[derive(Default, Serialize, Deserialize)]
pub struct Terms {
    /// The first year, and the days in each.
    pub era: Option<(u32, u32)>,
    pub difficulty: Difficulty,
    pub rivals: Vec<Strength>,
    pub offers: bool,
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub enum Difficulty {
    #[default]
    Easy,
    Normal,
    Hard,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum Strength {
    Weak,
    Fair,
    Strong,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Career {
    /// By line: when its trains were new, on average.
    pub bought: Vec<(u16, Time)>,
    pub reports: Vec<YearReport>,
    pub offers: Vec<Offer>,
    pub managers: Vec<Manager>,
}

/// Its figures count from the start of the game.
#[derive(Serialize, Deserialize)]
pub struct YearReport {
    pub year: u32,
    pub profit: i64,
    pub arrived: u64,
    pub gave_up: u64,
    pub population: u64,
    /// Lines, by name, with their profits in that year.
    pub best: Option<(String, i64)>,
    pub worst: Option<(String, i64)>,
}

#[derive(Serialize, Deserialize)]
pub struct Offer {
    pub made_on_day: u32,
    pub last_day: u32,
    pub ask: Ask,
    pub sum: i64,
    pub progress: u64,
}

#[derive(Serialize, Deserialize)]
pub enum Ask {
    Subsidy { town: u32 },
    Project(Project),
    Exposition { station: u32, people: u64 },
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum Project {
    College,
    Hospital,
    Stadium,
    NewTown,
}

#[derive(Serialize, Deserialize)]
pub struct Manager {
    pub company: u8,
    pub strength: Strength,
    pub rests_until: Time,
    /// Pairs of towns, by their middles.
    pub project: Option<[Tile; 2]>,
    pub tried: Vec<[Tile; 2]>,
}

#[derive(Serialize, Deserialize)]
pub enum CareerNews {
    Year(u32),
    NewStock { name: String },
    Offered(Offer),
    Met { offer: Offer, company: u8 },
    Lapsed(Offer),
    RivalOpens { company: u8, line: String },
    RivalFails { company: u8 },
}
