//! The whole game as one value, and its tick.

use std::collections::VecDeque;

use ensen_stored::at_most;
use ensen_world::{StationId, World};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::layout::Layout;
use crate::people::People;
use crate::replan::Disturbance;
use crate::towns::Growth;
use crate::train::{Run, Train};
use crate::{
    Brief, Clock, ClockTime, Company, Hold, Jam, Line, LineId, News, Outcome, Plan, PlanError,
    TICKS_PER_SECOND, TrainId,
};

const TICKS_BETWEEN_JAM_CHECKS: u64 = 10 * TICKS_PER_SECOND;

/// Unless more have lost their track.
const LINES_PLANNED_A_TICK: usize = 16;

pub(crate) fn digest(value: &impl Serialize, seed: u64) -> u64 {
    xxh3_64_with_seed(&postcard::to_stdvec(value).expect("all sequences have a length"), seed)
}

/// A line at work.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Service {
    /// As of the last tick; the player's copy may have changed since.
    pub line: Line,
    pub plan: Result<Plan, PlanError>,
    #[serde(deserialize_with = "at_most::<{ Line::MAX_TRAINS as usize }, _, _>")]
    pub trains: Vec<Train>,
    /// The latest departure of the timetable that a train has taken on.
    pub last_slot: ClockTime,
    /// By call.
    pub last_departures: Vec<Option<ClockTime>>,
    /// That its trains have run since their costs were last charged.
    pub running_seconds: f64,
    /// By call: the train time lately taken to get there, and lately spent there.
    pub timings: Vec<[f32; 2]>,
}

/// All of a game but its world.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct State {
    pub(crate) brief: Brief,
    pub(crate) clock: Clock,
    pub(crate) company: Company,
    pub(crate) people: People,
    pub(crate) growth: Growth,
    pub(crate) news: VecDeque<News>,
    pub(crate) outcome: Option<Outcome>,
    #[serde(deserialize_with = "at_most::<{ Line::MAX_LINES }, _, _>")]
    pub(crate) lines: Vec<Option<Line>>,
    #[serde(deserialize_with = "at_most::<{ Line::MAX_LINES }, _, _>")]
    pub(crate) services: Vec<Option<Service>>,
    /// What commands have changed since the last tick. Trains adapt at the next one, so that an
    /// undo in between leaves no trace.
    /// Each comes with a digest of the change that would take it back.
    pub(crate) disturbances: Vec<(Disturbance, u64)>,
    pub(crate) jams: Vec<Jam>,
}

impl State {
    pub(crate) fn new(brief: Brief) -> Self {
        Self {
            clock: brief.clock(),
            company: Company::new(brief.money),
            people: People::new(brief.seed),
            growth: Growth::new(brief.seed),
            news: VecDeque::new(),
            outcome: None,
            brief,
            lines: Vec::new(),
            services: Vec::new(),
            disturbances: Vec::new(),
            jams: Vec::new(),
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
    /// In the editor, money is switched off and anything can be built. Not part of the state.
    pub is_editing: bool,
}

impl Game {
    /// A game with no train out yet, as the editor has it. The lines must pass [`Line::check`].
    pub fn draft(world: World, brief: Brief, lines: Vec<Line>) -> Self {
        let disturbances = (0..lines.len()).map(|line| (Disturbance::Line(LineId(line as u16)), 0));
        let state = State {
            disturbances: disturbances.collect(),
            lines: lines.into_iter().map(Some).collect(),
            ..State::new(brief)
        };
        let mut game = Self::resume(world, state);
        game.adapt();
        game
    }

    /// Puts a draft's trains at their platforms, and opens the books.
    pub fn started(mut self) -> Self {
        self.train_ids().collect::<Vec<_>>().into_iter().for_each(|id| self.enter_service(id));
        self.take_sample();
        self
    }

    /// The draft of a new game on this map, with these lines: what a saved scenario holds.
    pub fn afresh(&self) -> Self {
        let (world, stations) = self.world.renumbered();
        let ids: Vec<LineId> = self.lines().map(|(id, _)| id).collect();
        let line_id = |old: LineId| ids.binary_search(&old).ok().map(|index| LineId(index as u16));
        let mut lines: Vec<Line> = self.lines().map(|(_, line)| line.clone()).collect();
        for stop in lines.iter_mut().flat_map(|line| &mut line.stops) {
            stop.station = stations[stop.station.0 as usize].unwrap_or(stop.station);
            stop.hold = stop.hold.and_then(|hold| match hold {
                Hold::ToBeOvertakenBy(other) => line_id(other).map(Hold::ToBeOvertakenBy),
                Hold::ToConnectWith(other) => line_id(other).map(Hold::ToConnectWith),
            });
        }
        Self::draft(world, self.state.brief.clone(), lines)
    }

    pub fn resume(world: World, state: State) -> Self {
        let mut layout = Layout::of(world.network());
        for (line, service) in (0..).map(LineId).zip(&state.services) {
            let Some(service) = service else { continue };
            let legs = service.plan.iter().flat_map(|plan| plan.legs.iter().flatten());
            legs.for_each(|leg| layout.add_use(line, &leg.ways));
            for (number, train) in (0..).zip(&service.trains) {
                train.run.iter().for_each(|run| layout.make_room_for(&run.cursor.leg.ways));
                let sections = train.run.iter().flat_map(|run| run.motion.sections());
                sections.for_each(|section| {
                    layout.reserve(section.tag.piece(), TrainId { line, number })
                });
            }
        }
        Self {
            world,
            state,
            layout,
            events: Vec::new(),
            tally: Tally::default(),
            is_editing: false,
        }
    }

    pub fn world(&self) -> &World {
        &self.world
    }

    pub fn state(&self) -> &State {
        &self.state
    }

    pub fn brief(&self) -> &Brief {
        &self.state.brief
    }

    pub fn clock(&self) -> Clock {
        self.state.clock
    }

    pub fn money(&self) -> i64 {
        self.state.company.cash
    }

    pub fn company(&self) -> &Company {
        &self.state.company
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
        self.adapt_some(LINES_PLANNED_A_TICK);
        let hour = self.state.clock.now().div_euclid(3600);
        self.state.clock.tick += 1;
        for line in (0..self.state.services.len()).map(|line| LineId(line as u16)) {
            let count = self.service(line).map_or(0, |service| service.trains.len() as u16);
            (0..count).for_each(|number| self.drive(TrainId { line, number }));
        }
        if self.state.clock.tick.is_multiple_of(TICKS_BETWEEN_JAM_CHECKS) {
            self.clear_jams();
        }
        self.move_people();
        self.change_towns();
        if self.state.clock.now().div_euclid(3600) != hour {
            self.settle_accounts();
            self.judge();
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
