//! The lines that share a corridor, and where their trains could get in each other's way.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use ensen_world::TilePos;

use super::Corridor;
use super::passage::{Moment, Occupation, Passage, for_each_rivalry};
use ensen_sim::{Clock, ClockTime, Game, Line, LineId, Route};

/// A line's times, counted from the start of a trip.
#[derive(Clone, Debug)]
pub struct Schedule {
    pub line: Line,
    /// By call, with one more for being ready again.
    pub departures: Vec<ClockTime>,
    pub(super) route: Route,
    pub(super) passage: Passage,
}

impl Schedule {
    pub fn of(game: &Game, id: LineId) -> Option<Self> {
        let (line, route) =
            (game.rail().service(id)?.line.clone(), game.rail().route(id)?.ok()?.clone());
        let mut schedule =
            Self { line, route, passage: Passage::of(game, id)?, departures: Vec::new() };
        schedule.work_out(&game.clock());
        Some(schedule)
    }

    fn work_out(&mut self, clock: &Clock) {
        self.departures = self.line.departure_offsets(&self.route.running_seconds, clock);
    }

    /// At any call but the first, if nothing is in the way.
    pub fn arrival(&self, call: usize) -> ClockTime {
        self.departures[call - 1] + self.passage.running(call - 1)
    }

    pub fn round(&self) -> ClockTime {
        self.departures[self.line.call_count()]
    }

    /// Of the trips that are under way at some time in a span.
    pub fn starts(&self, span: &Range<ClockTime>) -> Vec<ClockTime> {
        let all = self
            .line
            .timetable
            .iter()
            .flat_map(|timetable| timetable.after(span.start - self.round()));
        all.take_while(|&start| start < span.end).collect()
    }

    pub(super) fn time(&self, moment: Moment) -> ClockTime {
        self.departures[moment.call] + moment.after
    }
}

/// Track that two lines' trains both need.
#[derive(Clone, Debug)]
pub(super) struct Rivalry {
    pub uses: [Occupation; 2],
    pub at: TilePos,
}

#[derive(Clone, Debug)]
pub struct Survey {
    pub corridor: Corridor,
    pub(super) clock: Clock,
    pub(super) schedules: BTreeMap<LineId, Schedule>,
    pub(super) rivalries: BTreeMap<[LineId; 2], Vec<Rivalry>>,
    /// Of each station, by its id.
    pub(super) places: BTreeMap<ensen_world::StationId, TilePos>,
}

/// A line, and those that share track with it.
pub(super) fn neighbours(game: &Game, id: LineId) -> BTreeSet<LineId> {
    let (rail, usage) = (game.rail(), game.rail().usage());
    let ways = rail.route(id).into_iter().flatten().flat_map(Route::ways);
    ways.flat_map(|way| usage.needs(way)).flat_map(|piece| usage.lines_on(piece)).copied().collect()
}

impl Survey {
    /// `None` if the line cannot run.
    pub fn along(game: &Game, id: LineId) -> Option<Self> {
        let game = game.adapted();
        let lines = neighbours(&game, id).into_iter();
        let schedules: BTreeMap<_, _> =
            lines.filter_map(|id| Some((id, Schedule::of(&game, id)?))).collect();
        let corridor = Corridor::of(&game, schedules.get(&id)?);
        let tile = |held: &Occupation| game.world().network()[held.way.piece()].start.tile();
        let uses: Vec<(LineId, &Occupation)> = schedules
            .iter()
            .flat_map(|(&id, schedule)| {
                schedule.passage.occupations.iter().map(move |held| (id, held))
            })
            .collect();
        let stands = uses.iter().filter_map(|(id, held)| {
            Some((schedules[id].line.call(held.stand?).station, tile(held)))
        });
        let places = stands.collect();

        // Pieces that both trains take at once are one rivalry, which lasts until all are free.
        let mut merged: BTreeMap<_, Rivalry> = BTreeMap::new();
        for_each_rivalry(
            &uses,
            |(_, held)| held.way,
            game.rail().usage(),
            |&(a, first), &(b, second)| {
                // Who has which platform is worked out train by train.
                if first.stand.is_some() && second.stand.is_some() {
                    return;
                }
                let key =
                    ([a, b], [first.from, second.from], [first.until.call, second.until.call]);
                let rivalry = merged
                    .entry(key)
                    .or_insert_with(|| Rivalry { uses: [*first, *second], at: tile(first) });
                for (kept, held) in rivalry.uses.iter_mut().zip([first, second]) {
                    kept.until = kept.until.max(held.until);
                }
            },
        );
        let mut rivalries: BTreeMap<_, Vec<_>> = BTreeMap::new();
        merged
            .into_iter()
            .for_each(|((lines, ..), rivalry)| rivalries.entry(lines).or_default().push(rivalry));
        Some(Self { corridor, clock: game.clock(), schedules, rivalries, places })
    }

    pub fn schedules(&self) -> impl Iterator<Item = (LineId, &Schedule)> + Clone {
        self.schedules.iter().map(|(&id, schedule)| (id, schedule))
    }

    pub fn schedule(&self, id: LineId) -> Option<&Schedule> {
        self.schedules.get(&id)
    }

    /// Takes on a line's timetable and the lengths of its stops, which must be the same stops.
    pub fn retime(&mut self, id: LineId, line: Line) {
        let is_same = |schedule: &&mut Schedule| schedule.line.call_count() == line.call_count();
        if let Some(schedule) = self.schedules.get_mut(&id).filter(is_same) {
            schedule.line = line;
            schedule.work_out(&self.clock);
        }
    }
}
