//! One event of a story: when all its triggers hold, its consequences follow, once.

use ensen_stored::at_most;
use ensen_world::TilePos;
use serde::{Deserialize, Serialize};

use super::{Lesson, Text};
use crate::clock::TimeOfDay;
use crate::goal::Goal;

const MAX_PARTS: usize = ScenarioEvent::MAX_PARTS;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ScenarioEvent {
    /// Other events and saves know it by this.
    pub name: String,
    /// With none, it happens as the game opens.
    #[serde(default, deserialize_with = "at_most::<MAX_PARTS, _, _>")]
    pub when: Vec<Trigger>,
    #[serde(deserialize_with = "at_most::<MAX_PARTS, _, _>")]
    pub then: Vec<Consequence>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub enum Trigger {
    Day(u32),
    Time(u32, TimeOfDay),
    /// Like the next, it is judged on the hour.
    Met(Goal),
    /// All that must now be met to win.
    GoalsMet,
    /// Trains call at the station of that name, or at any in the town of that name.
    StationOpens(String),
    /// The same, within so many tiles.
    StationNear(TilePos, u8),
    After(String),
    HoursAfter(String, u32),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub enum Consequence {
    Say(Text),
    Teach(Lesson),
    /// A new stage: these take the place of all that must be met to win.
    Goals(#[serde(deserialize_with = "at_most::<MAX_PARTS, _, _>")] Vec<Goal>),
    AddGoal(Goal),
    AddOptionalGoal(Goal),
    /// The deadline becomes so many days after this one.
    AllowDays(u32),
    Grant(i64),
    /// Nobody can buy this stock before.
    Unlock(String),
    CloseLine(String),
    Build {
        kind: String,
        at: TilePos,
    },
    Town {
        name: String,
        at: TilePos,
        radius: u8,
    },
    Road(TilePos, TilePos),
    Track {
        from: TilePos,
        to: TilePos,
        #[serde(default)]
        double: bool,
    },
    Station {
        name: String,
        from: TilePos,
        to: TilePos,
    },
    Demolish(TilePos, TilePos),
}

impl ScenarioEvent {
    pub const MAX_COUNT: usize = 200;
    /// Of its triggers, of its consequences, and of a stage's goals.
    pub const MAX_PARTS: usize = 50;

    /// Where the first thing that it builds or pulls down is.
    pub fn place(&self) -> Option<TilePos> {
        self.then.iter().find_map(|it| it.tiles().map(|[first, _]| first))
    }
}

impl Trigger {
    pub fn goal(&self) -> Option<&Goal> {
        if let Self::Met(goal) = self { Some(goal) } else { None }
    }
}

impl Consequence {
    pub fn goals(&self) -> &[Goal] {
        match self {
            Self::Goals(goals) => goals,
            Self::AddGoal(goal) | Self::AddOptionalGoal(goal) => std::slice::from_ref(goal),
            _ => &[],
        }
    }

    /// The ends of what it builds or pulls down.
    pub fn tiles(&self) -> Option<[TilePos; 2]> {
        match *self {
            Self::Build { at, .. } | Self::Town { at, .. } => Some([at; 2]),
            Self::Road(from, to)
            | Self::Demolish(from, to)
            | Self::Track { from, to, .. }
            | Self::Station { from, to, .. } => Some([from, to]),
            _ => None,
        }
    }
}
