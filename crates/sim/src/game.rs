//! The whole game as one value, and its tick.

use ensen_world::{StationId, World};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::layout::Layout;
use crate::replan::Disturbance;
use crate::train::{Run, Train};
use crate::{Clock, ClockTime, Jam, Line, LineId, Plan, PlanError, TICKS_PER_SECOND, TrainId};

const TICKS_BETWEEN_JAM_CHECKS: u64 = 10 * TICKS_PER_SECOND;

pub(crate) fn digest(value: &impl Serialize, seed: u64) -> u64 {
    xxh3_64_with_seed(&postcard::to_stdvec(value).expect("all sequences have a length"), seed)
}

/// A line at work.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Service {
    /// As of the last tick; the player's copy may have changed since.
    pub line: Line,
    pub plan: Result<Plan, PlanError>,
    pub trains: Vec<Train>,
    /// The latest departure of the timetable that a train has taken on.
    pub last_slot: ClockTime,
    /// By call.
    pub last_departures: Vec<Option<ClockTime>>,
}

/// All of a game but its world.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct State {
    pub(crate) clock: Clock,
    pub(crate) money: i64,
    pub(crate) lines: Vec<Option<Line>>,
    pub(crate) services: Vec<Option<Service>>,
    /// What commands have changed since the last tick. Trains adapt at the next one, so that an
    /// undo in between leaves no trace.
    /// Each comes with a digest of the change that would take it back.
    pub(crate) disturbances: Vec<(Disturbance, u64)>,
    pub(crate) jams: Vec<Jam>,
}

impl State {
    /// Renumbers the rolling stock, for a state that was saved with another catalogue.
    pub fn restock(&mut self, renumber: impl Fn(u8) -> u8) {
        for line in self.lines.iter_mut().flatten() {
            line.formation.stock = renumber(line.formation.stock);
        }
        for service in self.services.iter_mut().flatten() {
            service.line.formation.stock = renumber(service.line.formation.stock);
            for run in service.trains.iter_mut().filter_map(|train| train.run.as_mut()) {
                run.formation.stock = renumber(run.formation.stock);
            }
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Event {
    Arrived { train: TrainId, station: StationId, platform: u8 },
    Departed { train: TrainId, station: StationId },
}

/// Running totals since the game was opened. Not part of its state.
#[derive(Clone, Copy, Debug, Default)]
pub struct Tally {
    pub metres: f64,
    pub ticks_on_track: u64,
    pub ticks_moving: u64,
    pub deadlocks: u64,
}

#[derive(Clone, Debug)]
pub struct Game {
    pub(crate) world: World,
    pub(crate) state: State,
    pub(crate) layout: Layout,
    pub(crate) events: Vec<Event>,
    pub(crate) tally: Tally,
}

impl Game {
    /// Starts a game, with its trains at their platforms. The lines must pass [`Line::check`].
    pub fn new(world: World, clock: Clock, money: i64, lines: Vec<Line>) -> Self {
        let disturbances =
            (0..lines.len()).map(|line| (Disturbance::Line(LineId(line as u16)), 0)).collect();
        let lines = lines.into_iter().map(Some).collect();
        let state =
            State { clock, money, lines, services: Vec::new(), disturbances, jams: Vec::new() };
        let mut game = Self::resume(world, state);
        game.adapt();
        game.train_ids().collect::<Vec<_>>().into_iter().for_each(|id| game.enter_service(id));
        game
    }

    pub fn resume(world: World, state: State) -> Self {
        let mut layout = Layout::of(world.network());
        for (line, service) in (0..).map(LineId).zip(&state.services) {
            let Some(service) = service else { continue };
            let legs = service.plan.iter().flat_map(|plan| plan.legs.iter().flatten());
            legs.for_each(|leg| layout.add_use(line, &leg.ways));
            for (number, train) in (0..).zip(&service.trains) {
                let sections = train.run.iter().flat_map(|run| run.motion.sections());
                sections.for_each(|section| {
                    layout.reserve(section.tag.piece(), TrainId { line, number })
                });
            }
        }
        Self { world, state, layout, events: Vec::new(), tally: Tally::default() }
    }

    pub fn world(&self) -> &World {
        &self.world
    }

    pub fn state(&self) -> &State {
        &self.state
    }

    pub fn clock(&self) -> Clock {
        self.state.clock
    }

    pub fn money(&self) -> i64 {
        self.state.money
    }

    /// Those of the last tick.
    pub fn events(&self) -> &[Event] {
        &self.events
    }

    pub fn tally(&self) -> Tally {
        self.tally
    }

    pub fn jams(&self) -> &[Jam] {
        &self.state.jams
    }

    pub fn line(&self, id: LineId) -> Option<&Line> {
        self.state.lines.get(usize::from(id.0))?.as_ref()
    }

    pub fn lines(&self) -> impl Iterator<Item = (LineId, &Line)> {
        let slots = (0..=u16::MAX).map(LineId).zip(&self.state.lines);
        slots.filter_map(|(id, line)| Some((id, line.as_ref()?)))
    }

    /// `None` until the first tick after the line was made.
    pub fn plan(&self, id: LineId) -> Option<Result<&Plan, PlanError>> {
        Some(self.service(id)?.plan.as_ref().map_err(|error| *error))
    }

    pub fn train_ids(&self) -> impl Iterator<Item = TrainId> {
        (0..=u16::MAX).map(LineId).zip(&self.state.services).flat_map(|(line, service)| {
            let count = service.as_ref().map_or(0, |service| service.trains.len() as u16);
            (0..count).map(move |number| TrainId { line, number })
        })
    }

    pub fn state_hash(&self) -> u64 {
        digest(&self.state, self.world.content_hash())
    }

    pub fn tick(&mut self) {
        self.events.clear();
        self.adapt();
        self.state.clock.tick += 1;
        for line in (0..self.state.services.len()).map(|line| LineId(line as u16)) {
            let count = self.service(line).map_or(0, |service| service.trains.len() as u16);
            (0..count).for_each(|number| self.drive(TrainId { line, number }));
        }
        if self.state.clock.tick.is_multiple_of(TICKS_BETWEEN_JAM_CHECKS) {
            self.clear_jams();
        }
    }

    #[inline]
    pub(crate) fn service(&self, id: LineId) -> Option<&Service> {
        self.state.services.get(usize::from(id.0))?.as_ref()
    }

    #[inline]
    pub(crate) fn train(&self, id: TrainId) -> Option<&Train> {
        self.service(id.line)?.trains.get(usize::from(id.number))
    }

    #[inline]
    pub(crate) fn run(&self, id: TrainId) -> Option<&Run> {
        self.train(id)?.run.as_ref()
    }
}

impl State {
    #[inline]
    pub(crate) fn service_mut(&mut self, id: LineId) -> &mut Service {
        self.services[usize::from(id.0)].as_mut().expect("only lines at work are driven")
    }

    #[inline]
    pub(crate) fn train_mut(&mut self, id: TrainId) -> &mut Train {
        &mut self.service_mut(id.line).trains[usize::from(id.number)]
    }
}
