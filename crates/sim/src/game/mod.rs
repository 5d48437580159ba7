//! The whole game as one value. It lends each subsystem what that needs, and holds no rules itself
//! but those of the story, and of winning and losing.

mod audit;
mod goals;
mod hashes;
mod mishaps;
mod offers;
mod start;
mod story;
mod tick;
mod years;

use ensen_world::{CompanyId, Edit, Structure, TileRect, World};
use serde::{Deserialize, Serialize};

pub use self::goals::{Grade, Outcome, Standing, Task};
pub use self::hashes::Hashes;
use crate::career::Career;
use crate::clock::Clock;
use crate::demand::Demand;
use crate::economy::{Company, Economy, Trade, trades};
use crate::events::{Event, Events};
use crate::fleet::Fleet;
use crate::freight::{Freight, FreightView, Shipper};
use crate::ids::{LineId, NextIds};
use crate::news::{News, Newspaper};
use crate::rail::{Dispatcher, RailView, Railway};
use crate::road::{Motors, RoadTraffic, Streets};
use crate::rules::ScenarioRules;
use crate::service::{Line, Lines};
use crate::storyline::Progress;
use crate::towns::{LandView, Towns};
use crate::transport::{Passengers, Transport};
use crate::works::Work;

/// All of a game but its world.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct State {
    pub rules: ScenarioRules,
    pub clock: Clock,
    pub next_ids: NextIds,
    pub outcome: Option<Outcome>,
    pub lines: Lines,
    pub fleet: Fleet,
    pub railway: Railway,
    pub demand: Demand,
    pub transport: Transport,
    pub freight: Freight,
    pub traffic: RoadTraffic,
    pub towns: Towns,
    pub economy: Economy,
    pub news: Newspaper,
    pub works: Vec<Work>,
    pub story: Progress,
    pub career: Career,
}

#[derive(Clone, Debug)]
pub struct Game {
    pub(crate) world: World,
    pub(crate) state: State,
    pub(crate) events: Events,
    /// Names the game as the last command left it, until anything else changes it.
    pub(crate) stamp: Option<u64>,
    /// Each with what takes it back. They are kept for undo alone.
    pub(crate) finished_works: Vec<(Work, Edit)>,
}

impl State {
    pub fn close_track(&mut self) {
        self.railway.closed =
            self.works.iter().flat_map(|work| &work.pieces).map(|(id, _)| *id).collect();
        self.railway.closed.sort_unstable();
    }

    pub fn rail<'a>(&'a self, world: &'a World) -> RailView<'a> {
        RailView {
            clock: &self.clock,
            world,
            lines: &self.lines,
            fleet: &self.fleet,
            railway: &self.railway,
        }
    }
}

impl Game {
    pub fn world(&self) -> &World {
        &self.world
    }

    pub fn rules(&self) -> &ScenarioRules {
        &self.state.rules
    }

    pub fn clock(&self) -> Clock {
        self.state.clock
    }

    /// Those of the last tick or command.
    pub fn events(&self) -> &[Event] {
        self.events.all()
    }

    /// Oldest first.
    pub fn news(&self) -> impl DoubleEndedIterator<Item = &News> {
        self.state.news.0.iter()
    }

    pub fn line(&self, id: LineId) -> Option<&Line> {
        self.state.lines.get(id)
    }

    pub fn lines(&self) -> impl Iterator<Item = (LineId, &Line)> {
        self.state.lines.iter()
    }

    pub fn line_owner(&self, id: LineId) -> Option<CompanyId> {
        self.state.lines.owner(id)
    }

    /// The id for a new line.
    pub fn next_line(&self) -> LineId {
        LineId(self.state.next_ids.line)
    }

    pub fn fleet(&self) -> &Fleet {
        &self.state.fleet
    }

    pub fn demand(&self) -> &Demand {
        &self.state.demand
    }

    pub fn traffic(&self) -> &RoadTraffic {
        &self.state.traffic
    }

    /// Brings the cars that are seen in some chunks up to date.
    pub fn move_motors(&self, motors: &mut Motors, chunks: impl Iterator<Item = TileRect>) {
        let streets =
            Streets { rail: self.rail(), traffic: self.traffic(), keep: self.rules().keep };
        motors.follow(streets, chunks.map(|chunk| chunk.min).collect());
    }

    pub fn economy(&self) -> &Economy {
        &self.state.economy
    }

    /// The player's.
    pub fn company(&self) -> &Company {
        self.state.economy.player()
    }

    pub fn money(&self) -> i64 {
        self.company().cash
    }

    pub fn population(&self) -> u64 {
        self.world.uses().homes
    }

    /// Each business's, with `planned` among them if that is given.
    pub fn trades(&self, planned: Option<Structure>) -> Vec<(Structure, Trade)> {
        trades(&self.world, self.demand(), planned)
    }

    pub fn rail(&self) -> RailView<'_> {
        self.state.rail(&self.world)
    }

    pub fn passengers(&self) -> Passengers<'_> {
        let State { clock, fleet, demand, transport, .. } = &self.state;
        Passengers { tick: clock.tick, world: &self.world, fleet, demand, transport }
    }

    pub fn freight(&self) -> FreightView<'_> {
        FreightView {
            world: &self.world,
            gateways: &self.state.rules.gateways,
            freight: &self.state.freight,
        }
    }

    #[inline]
    pub(crate) fn shipper(&mut self) -> Shipper<'_> {
        let State { rules, clock, lines, fleet, railway, freight, .. } = &mut self.state;
        Shipper {
            clock,
            world: &self.world,
            gateways: &rules.gateways,
            seed: rules.seed,
            earnings: rules.difficulty.earnings(),
            lines,
            railway,
            fleet,
            freight,
            events: &mut self.events,
        }
    }

    pub fn land(&self) -> LandView<'_> {
        let State { demand, economy, towns, rules, .. } = &self.state;
        LandView {
            world: &self.world,
            demand,
            economy,
            towns,
            limits: &rules.growth_limits,
            highest: self.highest_zone(),
        }
    }

    #[inline]
    pub(crate) fn dispatcher(&mut self) -> Dispatcher<'_> {
        let State { clock, lines, fleet, railway, traffic, .. } = &mut self.state;
        Dispatcher {
            traffic,
            clock,
            world: &self.world,
            lines,
            fleet,
            railway,
            events: &mut self.events,
        }
    }
}
