//! The lines that share a corridor, and where their trains could get in each other's way.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::{Deref, Range};
use std::sync::Arc;

use ensen_world::{Catalogue, TilePos};

use super::Corridor;
use super::passage::{Moment, Occupation, Passage, for_each_rivalry};
use ensen_sim::{Clock, ClockTime, Game, Line, LineId, Route, Service, TripId};

/// A line's times, counted from the start of a trip.
#[derive(Clone, Debug)]
pub struct Schedule {
    pub service: Service,
    pub(super) route: Route,
    pub(super) passage: Passage,
}

impl Deref for Schedule {
    type Target = Service;

    fn deref(&self) -> &Service {
        &self.service
    }
}

impl Schedule {
    pub fn of(game: &Game, id: LineId) -> Option<Self> {
        let service = game.rail().service(id)?.clone();
        Some(Self { route: service.route.clone().ok()?, service, passage: Passage::of(game, id)? })
    }

    /// At any call but the first, if nothing is in the way.
    pub fn arrival(&self, call: usize) -> ClockTime {
        self.offsets[call - 1] + self.passage.running(call - 1)
    }

    /// Of the trips that are under way at some time in a span.
    pub fn starts(&self, span: &Range<ClockTime>) -> Vec<ClockTime> {
        let all = self.line.starts_after(span.start - self.round_time());
        all.take_while(|&start| start < span.end).collect()
    }

    pub(super) fn time(&self, moment: Moment) -> ClockTime {
        self.offsets[moment.call] + moment.after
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
    catalogue: Arc<Catalogue>,
    pub(super) schedules: BTreeMap<LineId, Schedule>,
    pub(super) rivalries: BTreeMap<[LineId; 2], Vec<Rivalry>>,
    /// Of each station, by its id.
    pub(super) places: BTreeMap<ensen_world::StationId, TilePos>,
}

/// A line, and those that share track or trains with it.
pub(super) fn neighbours(game: &Game, id: LineId) -> BTreeSet<LineId> {
    let (rail, usage) = (game.rail(), game.rail().usage());
    let own = rail.family(id).flat_map(|it| rail.portions_of(it).chain([it]));
    let ways = own.flat_map(|it| rail.route(it).into_iter().flatten().flat_map(Route::ways));
    let sharing: BTreeSet<LineId> = ways
        .flat_map(|way| usage.needs(way))
        .flat_map(|piece| usage.lines_on(piece))
        .copied()
        .collect();
    sharing.into_iter().flat_map(|it| rail.family(it)).collect()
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
        Some(Self {
            corridor,
            clock: game.clock(),
            catalogue: game.world().catalogue().clone(),
            schedules,
            rivalries,
            places,
        })
    }

    pub fn schedules(&self) -> impl Iterator<Item = (LineId, &Schedule)> + Clone {
        self.schedules.iter().map(|(&id, schedule)| (id, schedule))
    }

    pub fn schedule(&self, id: LineId) -> Option<&Schedule> {
        self.schedules.get(&id)
    }

    /// Takes on a line's timetable and the lengths of its stops, which must be the same stops.
    pub fn retime(&mut self, id: LineId, line: Line) {
        if self.schedule(id).is_none_or(|it| it.line.call_count() != line.call_count()) {
            return;
        }
        let portions = self.schedules().filter(|(_, it)| it.line.coupled_to == Some(id));
        let portions: Vec<_> = portions.map(|(id, it)| (id, it.line.clone())).collect();
        for (id, line) in [(id, line)].into_iter().chain(portions) {
            let Some(mut schedule) = self.schedules.remove(&id) else { continue };
            let host = line.coupled_to.and_then(|host| Some(&self.schedule(host)?.service));
            schedule.service.retime(line, host, &self.catalogue);
            self.schedules.insert(id, schedule);
        }
    }

    /// A line and its patterns, given the line.
    pub fn family(&self, head: LineId) -> impl Iterator<Item = (LineId, &Service)> + Clone {
        let own =
            self.schedules().filter(move |(id, it)| it.line.pattern_of.unwrap_or(*id) == head);
        own.map(|(id, it)| (id, &it.service))
    }

    /// The trip that a trip is coupled to, or else itself.
    pub(super) fn train_of(&self, trip: TripId) -> TripId {
        let host = self
            .schedule(trip.line)
            .filter(|it| it.coupled().is_some())
            .and_then(|it| it.line.coupled_to);
        TripId { line: host.unwrap_or(trip.line), ..trip }
    }
}
