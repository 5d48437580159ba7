//! What goes wrong by chance: trains break down, snow slows them, and a festival draws a crowd.
//! The chances depend on the seed and the time alone, so they leave all other chance as it was.

use ensen_world::TilePos;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IteratorRandom;
use rand::{RngExt, SeedableRng};

use super::Game;
use crate::clock::{DAY, USUAL_DAY_TICKS};
use crate::demand::Festival;
use crate::events::Story;
use crate::ids::VehicleId;
use crate::rules::Mishaps;

/// In train time.
const REPAIR_SECONDS: std::ops::Range<f64> = 60.0..240.0;
const SNOW_SPEED: f64 = 60.0 / 3.6;
/// Of the 28 days of a year, from 0.
const WINTER: std::ops::Range<u32> = 21..28;
/// Of a week, likewise.
const SATURDAY: u32 = 5;

#[derive(Clone, Copy)]
enum Mishap {
    Failure,
    Snow,
    Festival,
}

impl Mishaps {
    /// For a day of one train's running, for a day of winter, and for a Saturday.
    fn chance_of(self, mishap: Mishap) -> f64 {
        let chances = match self {
            Self::Never => [0.0; 3],
            Self::Seldom => [0.1, 0.15, 0.4],
            Self::Often => [0.6, 0.45, 1.0],
        };
        chances[mishap as usize]
    }
}

impl Game {
    fn dice(&self, mishap: Mishap, moment: u64) -> Xoshiro256PlusPlus {
        Xoshiro256PlusPlus::seed_from_u64(
            self.rules().seed.rotate_left(32) ^ (moment << 2 | mishap as u64),
        )
    }

    pub fn is_snowing(&self, day: u32) -> bool {
        WINTER.contains(&(day.wrapping_sub(1) % WINTER.end))
            && self
                .dice(Mishap::Snow, day.into())
                .random_bool(self.rules().mishaps.chance_of(Mishap::Snow))
    }

    /// Called every so many ticks.
    pub(super) fn bring_mishaps(&mut self, ticks: u64) {
        if self.rules().mishaps == Mishaps::Never {
            return;
        }
        let (clock, is_snowing) = (self.clock(), self.is_snowing(self.clock().day()));
        let chance =
            self.rules().mishaps.chance_of(Mishap::Failure) * ticks as f64 / USUAL_DAY_TICKS as f64;
        let mut dice = self.dice(Mishap::Failure, clock.tick);
        for id in self.fleet().ids().collect::<Vec<_>>() {
            self.drive_for_weather(id, is_snowing);
            let wear = self.age_of(self.fleet()[id].duty.line).wear();
            let train = &mut self.state.fleet[id];
            train.repaired_at.take_if(|time| *time <= clock.now());
            let is_running = !train.is_stopped()
                && train.place.as_ref().is_some_and(|run| run.motion.speed > 0.0);
            if is_running && dice.random_bool(chance * wear * wear) {
                let repair = clock.on_face(dice.random_range(REPAIR_SECONDS));
                train.repaired_at = Some(clock.now() + repair);
                let place = self
                    .rail()
                    .front_car(id, 1.0)
                    .map(|car| TilePos::containing(car.position.truncate()));
                self.events.tell(
                    Story::Failure(self.rail().train_name(id), (repair as u16).div_ceil(60)),
                    place,
                );
            }
        }
    }

    /// A train that is too fast for the snow keeps its speed until it has had to slow down.
    fn drive_for_weather(&mut self, id: VehicleId, is_snowing: bool) {
        let usual = self.rail().traction_of(&self.fleet()[id]).top_speed;
        let train = &mut self.state.fleet[id];
        let top = if is_snowing { usual.min(SNOW_SPEED) } else { usual };
        if let Some(run) = &mut train.place
            && !run.ways().any(|way| way.piece().is_lane())
            && run.motion.traction.top_speed != top
            && run.motion.speed <= top
        {
            run.motion.set_top_speed(top);
        }
    }

    /// Called every hour. At noon the player hears what tomorrow brings, in time to plan for it.
    pub(super) fn announce_mishaps(&mut self) {
        if self.clock().now().rem_euclid(DAY) / 3600 != 12 {
            return;
        }
        let (today, tomorrow) = (self.clock().day(), self.clock().day() + 1);
        if self.is_snowing(tomorrow) {
            self.events.tell(Story::Snow, None);
        }
        let mut dice = self.dice(Mishap::Festival, tomorrow.into());
        let is_held = today % 7 == SATURDAY
            && dice.random_bool(self.rules().mishaps.chance_of(Mishap::Festival));
        let places = self
            .demand()
            .stations()
            .filter(|(_, it)| is_held && it.is_served && it.residents() > 0.0);
        if let Some((station, at)) = places.map(|(id, it)| (id, it.at)).choose(&mut dice) {
            self.state.demand.festival = Some(Festival { station, day: tomorrow });
            self.events.tell(Story::Festival(station), Some(at));
        }
    }

    pub(crate) fn end_mishaps_if_off(&mut self) {
        if self.rules().mishaps == Mishaps::Never {
            for id in self.fleet().ids().collect::<Vec<_>>() {
                self.drive_for_weather(id, false);
                self.state.fleet[id].repaired_at = None;
            }
            self.state.demand.festival = None;
        }
    }
}
