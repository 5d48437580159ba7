//! The check that a state from a file is one that a game could be in, as far as the rest relies on that.

use ensen_world::World;

use super::{Game, State};
use crate::audit::{is_count, is_time};
use crate::clock::DAY;
use crate::events::Story;
use crate::fleet::Fleet;
use crate::ids::NextIds;
use crate::news::News;
use crate::rules::ScenarioRules;
use crate::service::Line;
use crate::works::Work;

/// Some thousands of years of play.
const MAX_TICK: u64 = 1 << 38;

impl Game {
    /// Names a part of it for which a save would be refused. No game should ever have one.
    pub fn audit(&self) -> Result<(), &'static str> {
        self.state.check(&self.world)
    }
}

impl State {
    /// The first part of it that is wrong, if any is. Each check may rely on those before it.
    pub fn check(&self, world: &World) -> Result<(), &'static str> {
        let Self { clock, lines, fleet, economy, .. } = self;
        let is_clock = clock.tick < MAX_TICK
            && (1..=60).contains(&clock.rate)
            && is_time(clock.start)
            && (0..1 << 46).contains(&clock.now())
            && clock.start
                < (i64::from(ScenarioRules::LAST_DAY) + 2) * DAY + 60 * clock.tick as i64;
        is_clock.ok_or("its clock")?;
        self.rules.fault_on(world).is_none().ok_or("its goals and settings")?;
        self.story.is_sound().ok_or("its story")?;
        self.career
            .is_sound(world, economy.companies.len())
            .ok_or("its years, offers and rivals")?;
        economy.is_sound(world, clock.tick).ok_or("its books")?;
        (self.demand.is_sound(world) && self.transport.is_sound()).ok_or("its passengers")?;
        self.traffic.is_sound(world).ok_or("its road traffic")?;
        self.towns.is_sound(world).ok_or("its building sites")?;
        let is_work = |work: &Work| work.is_sound() && economy.company(work.company).is_some();
        (self.works.len() <= Work::MOST && self.works.iter().all(is_work)).ok_or("its works")?;
        self.news.0.iter().all(|news| is_news(news, world)).ok_or("its news")?;
        let is_owned = |id| lines.owner(id).is_some_and(|owner| economy.company(owner).is_some());
        lines
            .iter()
            .all(|(id, line)| is_owned(id) && line.check(world).is_ok())
            .ok_or("its lines")?;
        lines.is_sound().ok_or("its lines")?;

        let trains: usize = lines.iter().map(|(_, line)| usize::from(line.trains)).sum();
        let is_fleet = trains <= Line::MAX_TRAINS_IN_ALL
            && fleet.is_sound()
            && lines.iter().all(|(id, line)| fleet.roster(id).len() == line.trains.into())
            && fleet.iter().all(|vehicle| Some(vehicle.owner) == lines.owner(vehicle.duty.line));
        is_fleet.ok_or("its number of trains")?;
        self.has_sound_ids().ok_or("its ids")?;
        self.freight.is_sound(world, fleet, economy.companies.len()).ok_or("its freight")?;
        self.rail(world).is_sound().ok_or("its trains")
    }

    fn has_sound_ids(&self) -> bool {
        let NextIds { line, vehicle, facility } = self.next_ids;
        usize::from(line) <= Line::MAX_LINES
            && vehicle as usize <= Fleet::MAX_EVER_BOUGHT
            && self.lines.iter().all(|(id, _)| id.0 < line)
            && self.fleet.ids().all(|id| id.0 < vehicle)
            && self.economy.businesses.values().all(|id| id.0 < facility)
    }
}

fn is_news(news: &News, world: &World) -> bool {
    let kinds = world.catalogue().structures.len();
    !matches!(news.story, Story::Landmark(_, kind) | Story::Industry(_, kind) if usize::from(kind.0) >= kinds)
        && is_count(news.number)
        && is_time(news.time)
        && news.place.is_none_or(|at| world.area().contains(at))
}
