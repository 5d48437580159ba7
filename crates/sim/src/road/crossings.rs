//! Level crossings: how much of the time each is shut, and what the town thinks of that.

use std::collections::BTreeMap;
use std::ops::Bound;

use ensen_world::{TilePos, TownId, World};
use serde::{Deserialize, Serialize};

use super::{Flow, ROUND_TICKS, RoadTraffic};
use crate::clock::USUAL_DAY_TICKS;
use crate::events::{Events, Story};
use crate::rail::RailView;

/// Gates are looked at so often, which no timetable is in step with, and so many at a time.
const WATCH_TICKS: u64 = 23;
const WATCHED: usize = 16;
const MEMORY_TICKS: f32 = USUAL_DAY_TICKS as f32 / 3.0;
/// How long gates usually stay down.
const SHUT_SECONDS: f32 = 30.0;
/// With so many more cars held up in a day than it puts up with, a town is half as angry as can be.
const HALF_ANGER: f32 = 500.0;
/// Anger comes and goes over so many ticks.
const TEMPER_TICKS: f32 = USUAL_DAY_TICKS as f32;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Crossing {
    /// The share of the time, lately.
    pub shut: f32,
}

impl Crossing {
    /// Nobody minds a crossing that is shut for less of the time than this.
    pub const TOLERATED: f32 = 0.15;

    /// Seconds for the mean car in the rush hour. A queue takes longer to clear on a full road.
    pub fn wait(self, flow: Flow) -> f32 {
        let open = (1.0 - self.shut).max(0.1);
        self.shut * SHUT_SECONDS / open * (0.5 + (flow.load / open).min(3.0))
    }
}

impl RoadTraffic {
    /// From this much on, a town complains.
    pub const ANGRY: f32 = 0.25;
    /// The share of its growth that the angriest town goes without.
    pub const LOST_GROWTH: f32 = 0.9;

    pub fn crossing(&self, at: TilePos) -> Option<Crossing> {
        self.crossings.get(&at).copied()
    }

    /// From 0 to 1, of the town that a tile belongs to.
    pub fn anger_at(&self, world: &World, at: TilePos) -> f32 {
        let town = if self.anger.is_empty() { None } else { world.town_of(at) };
        town.and_then(|town| self.anger.get(&town.id).copied()).unwrap_or(0.0)
    }

    #[inline]
    pub(crate) fn watch_crossings(&mut self, rail: RailView) {
        if self.crossings.is_empty() || !rail.clock.tick.is_multiple_of(WATCH_TICKS) {
            return;
        }
        let ticks = WATCH_TICKS as f32 * (self.crossings.len() as f32 / WATCHED as f32).max(1.0);
        for _ in 0..self.crossings.len().min(WATCHED) {
            let later = self.crossings.range((Bound::Excluded(self.watched), Bound::Unbounded));
            let Some((&at, &crossing)) = later.chain(&self.crossings).next() else { return };
            self.watched = at;
            match rail.world.level_crossing(at) {
                Some(piece) => {
                    let now = f32::from(rail.closure(piece) > 0.0);
                    let shut =
                        crossing.shut + (now - crossing.shut) * (ticks / MEMORY_TICKS).min(1.0);
                    self.crossings.insert(at, Crossing { shut });
                }
                None => _ = self.crossings.remove(&at),
            }
        }
    }

    /// After each round.
    pub(crate) fn hear_towns(&mut self, world: &World, events: &mut Events) {
        let mut held = BTreeMap::<TownId, (f32, f32, TilePos)>::new();
        for (&at, crossing) in self.crossings.iter().filter(|it| it.1.shut > Crossing::TOLERATED) {
            let Some((town, flow)) = world.town_of(at).zip(self.flow_at(world, at)) else {
                continue;
            };
            let cars = flow.cars * (crossing.shut - Crossing::TOLERATED);
            let (sum, most, worst) = held.entry(town.id).or_insert((0.0, 0.0, at));
            *sum += cars;
            if cars > *most {
                (*most, *worst) = (cars, at);
            }
        }
        held.keys().for_each(|&town| _ = self.anger.entry(town).or_default());
        for (town, anger) in &mut self.anger {
            let (cars, before) = (held.get(town).map_or(0.0, |it| it.0), *anger);
            *anger += (cars / (cars + HALF_ANGER) - before) * ROUND_TICKS as f32 / TEMPER_TICKS;
            if let Some(&(.., worst)) =
                held.get(town).filter(|_| before < Self::ANGRY && *anger >= Self::ANGRY)
                && let Some(town) = world.town_of(worst)
            {
                events.tell(Story::ShutCrossing(town.name.clone()), Some(worst));
            }
        }
        self.anger.retain(|town, anger| *anger > 0.01 || held.contains_key(town));
    }
}
