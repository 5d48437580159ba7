//! Finds a road from one tile to another: along the land where that is gentle, and by bridge or
//! tunnel where it is not.

use pathfinding::directed::astar::astar;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::{Builder, Obstacle, Refusal, RoadPlan};
use crate::road::{Link, RoadKind, RoadSpan};
use crate::track::Bed;
use crate::{Direction, Tile, TilePos, TileRect, World};

/// Costs are hundredths of a tile of new road.
const TILE: u32 = 100;
/// For a tile of road that is there, and of one that must be widened.
const BUILT: [u32; 2] = [55, 75];
/// By the eighths of a turn.
const TURNS: [u32; 3] = [0, 110, 280];
const LEVEL_CROSSING: u32 = 150;
/// For each span, for steep ramps, and for one that goes over where under was asked for, or the reverse.
const SPAN: [u32; 3] = [200, 700, 3000];
/// For a new diagonal that cuts across the corner of a street.
const CORNER_CUT: u32 = 500;
/// In tiles: the longest drag, and the longest that is kept straight.
const LONGEST: i32 = 1000;
const LONGEST_STRAIGHT: i32 = 48;
const RETRIES: usize = 4;
/// The longest bridge or tunnel of a diversion.
const NEARBY_SPAN: i32 = 16;
/// A span is tried from up to so many tiles before water or track, which is room for a ramp.
const RUN_UP: i32 = 4;
/// And to so many of the tiles where it could come down.
const LANDINGS: usize = 7;
/// Of which so many of the nearest that work are kept.
const CHOICES: usize = 3;

/// How a road gets past track, and past avenues.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Separation {
    /// On the level where it can.
    #[default]
    Level,
    Over,
    Under,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct RoadWish {
    pub kind: RoadKind,
    pub separation: Separation,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Manner {
    Straight,
    Careful,
    Hasty,
    Nearby,
}

impl Manner {
    /// How far the estimate is trusted, in per cent, and the steps that the search may take.
    fn effort(self, tiles: i32) -> (u32, i32) {
        match self {
            Self::Straight | Self::Careful => (135, 3000 + 30 * tiles),
            Self::Hasty => (190, 1000 + 20 * tiles),
            Self::Nearby => (160, 200),
        }
    }
}

struct Search<'a> {
    builder: &'a Builder<'a>,
    manner: Manner,
    /// Tiles that it keeps off.
    banned: Vec<TilePos>,
    wish: RoadWish,
    ends: [TilePos; 2],
    /// The best to each landing, with its cost.
    spans: FxHashMap<Link, Vec<(RoadSpan, u32)>>,
    /// The costs that have been worked out.
    steps: FxHashMap<Link, Option<u32>>,
}

impl World {
    /// For a drag. One along a row or a column stays on it if it can, whatever that costs.
    pub fn find_road(
        &self,
        from: TilePos,
        to: TilePos,
        wish: RoadWish,
    ) -> Result<RoadPlan, Refusal> {
        let builder = Builder::on(self);
        let size = TileRect::spanning(from, to).size();
        let straight = (size.min_element() == 1 && size.max_element() <= LONGEST_STRAIGHT)
            .then(|| builder.find_road([from, to], wish, Manner::Straight).ok());
        straight.flatten().map_or_else(|| builder.find_road([from, to], wish, Manner::Careful), Ok)
    }

    /// For the thousands of a new map. It is quick, and comes into a town by its streets.
    pub fn find_road_quickly(
        &self,
        from: TilePos,
        to: TilePos,
        kind: RoadKind,
    ) -> Result<RoadPlan, Refusal> {
        let wish = RoadWish { kind, ..RoadWish::default() };
        Builder::on(self).find_road([from, to], wish, Manner::Hasty)
    }
}

impl Builder<'_> {
    pub(super) fn find_road(
        &self,
        ends: [TilePos; 2],
        wish: RoadWish,
        manner: Manner,
    ) -> Result<RoadPlan, Refusal> {
        for end in ends {
            let mut tries =
                Direction::SIDES.into_iter().map(|way| self.with_link((end, way), wish.kind));
            let first = tries.next().expect("there are four");
            first.or_else(|refusal| tries.find_map(Result::ok).ok_or(refusal))?;
        }
        match (ends[1] - ends[0]).abs().max_element() {
            0 => return Err(Obstacle::TooShort.at(ends[1])),
            LONGEST.. => return Err(Obstacle::TooLong.at(ends[1])),
            _ => {}
        }
        let mut search = Search {
            builder: self,
            wish,
            manner,
            ends,
            spans: FxHashMap::default(),
            steps: FxHashMap::default(),
            banned: Vec::new(),
        };
        // A search does not see its own course, which may come back under its own ramp.
        loop {
            let plan = search.plan()?;
            match self.clone().build_road(&plan) {
                Err(refusal) if search.banned.len() < RETRIES => {
                    search.banned.push(refusal.at);
                    search.steps.clear();
                }
                built => return built.map(|()| plan),
            }
        }
    }
}

fn estimate(at: TilePos, heading: Option<Direction>, to: TilePos, haste: u32) -> u32 {
    let (far, near) = ((to - at).abs().max_element() as u32, (to - at).abs().min_element() as u32);
    let is_ahead = far == 0
        || Direction::of(to - at).is_some_and(|(way, _)| heading.is_none_or(|it| it == way));
    (far * TILE + near * 41) * haste / 100 + if is_ahead { 0 } else { TURNS[1] }
}

impl Search<'_> {
    fn plan(&mut self) -> Result<RoadPlan, Refusal> {
        let [from, to] = self.ends;
        let (haste, visits) = self.manner.effort((to - from).abs().max_element());
        let mut visits = 0..visits;
        let found = astar(
            &(from, None),
            |&(at, heading)| visits.next().map_or_else(Vec::new, |_| self.moves(at, heading)),
            |&(at, heading)| estimate(at, heading, to, haste),
            |&(at, _)| at == to,
        );
        let (path, _) = found.ok_or(Obstacle::NoRoad.at(to))?;
        let mut plan = RoadPlan { kind: self.wish.kind, ..RoadPlan::default() };
        for &[(at, _), (next, way)] in path.array_windows() {
            let link = (at, way.expect("only the start has no heading"));
            match self.spans.get(&link).into_iter().flatten().find(|it| it.0.other_end(at) == next)
            {
                Some(&(span, _)) => plan.spans.push(span),
                None => plan.links.push(link),
            }
        }
        Ok(plan)
    }

    fn moves(
        &mut self,
        at: TilePos,
        heading: Option<Direction>,
    ) -> Vec<((TilePos, Option<Direction>), u32)> {
        let mut moves = Vec::new();
        for way in Direction::all() {
            let turn = heading.map_or(0, |heading| heading.turn_to(way).unsigned_abs());
            // A crossing is crossed squarely.
            let is_astray = self.manner == Manner::Straight
                && Direction::of(self.ends[1] - at).is_none_or(|it| it.0 != way);
            let is_bound = || is_astray || (turn > 0 && self.has_track(at));
            let Some(bend) = TURNS.get(usize::from(turn)).filter(|_| !is_bound()) else { continue };
            let known = self.steps.get(&(at, way)).copied();
            let step = known.unwrap_or_else(|| self.step_cost((at, way)));
            self.steps.extend(known.is_none().then_some(((at, way), step)));
            let step = step.map(|cost| (at + way.step(), cost));
            if self.may_span((at, way)) && !self.spans.contains_key(&(at, way)) {
                self.spans.insert((at, way), self.spans_from((at, way)));
            }
            let spans = self.spans.get(&(at, way)).into_iter().flatten();
            let ends = spans
                .map(|(span, cost)| (span.other_end(at), *cost))
                .chain(step)
                .filter(|(next, _)| !self.banned.contains(next));
            moves.extend(ends.map(|(next, cost)| ((next, Some(way)), cost + bend)));
        }
        moves
    }

    /// A diversion takes to a bridge or a tunnel only in line with one of its ends.
    fn may_span(&self, (at, way): Link) -> bool {
        let is_in_line = |end: TilePos| (end - at).perp_dot(way.step()) == 0;
        let is_apt =
            || (self.ends[1] - at).dot(way.step()) > 0 && self.ends.into_iter().any(is_in_line);
        !way.is_diagonal() && (self.manner != Manner::Nearby || is_apt())
    }

    fn has_track(&self, at: TilePos) -> bool {
        self.builder.pieces_on(at).any(|(_, piece)| piece.bed == Bed::Ground)
    }

    /// Whether the wish is to pass over or under what is on a tile.
    fn keeps_off(&self, at: TilePos, way: Direction) -> bool {
        let crosses_avenue = || {
            let avenue = self.builder.road_at(at).filter(|road| road.kind == RoadKind::Avenue);
            avenue.is_some_and(|road| road.leads(way.turned(2)) && road.leads(way.turned(-2)))
                && !self.ends.contains(&at)
        };
        self.wish.separation != Separation::Level && (self.has_track(at) || crosses_avenue())
    }

    fn step_cost(&self, (at, way): Link) -> Option<u32> {
        let (builder, next) = (self.builder, at + way.step());
        let length = if way.is_diagonal() { 141 } else { 100 };
        if builder.span_from((at, way)).is_some() || self.keeps_off(next, way) {
            return None;
        } else if let Some(kind) = builder.link_kind((at, way)) {
            return Some(BUILT[usize::from(kind < self.wish.kind)] * length / 100);
        }
        let (here, there) = (builder.tile(at).ok()?, builder.tile(next).ok()?);
        let is_crossing = self.has_track(next);
        // Track on the level may lie a step above or below the land beside it.
        let kerb = u16::from(is_crossing || self.has_track(at));
        let ([a, b], [d, c]) = (here.edge(way), there.edge(way.opposite()));
        if a.abs_diff(c).max(b.abs_diff(d)) > kerb {
            return None;
        }
        let tiles = self.builder.linked((at, way), self.wish.kind).ok()?;
        let verges = &tiles[2..];
        let is_banned = verges.iter().any(|(at, _)| self.banned.contains(at));
        let cuts_corner =
            verges.iter().any(|&(at, _)| builder.road_at(at).is_some_and(|it| it.links != 0));
        let is_flush = |&(verge, tile): &(TilePos, Tile)| {
            let corner = Direction::of(at - verge + (next - verge));
            corner.is_some_and(|(corner, _)| tile.edge(corner)[0] == a)
        };
        (!is_banned && verges.iter().all(is_flush)).then_some(())?;
        let mean = |[a, b]: [i16; 2]| i32::from(a + b);
        let rise =
            |way: Direction| mean(there.edge(way)).abs_diff(mean(there.edge(way.opposite())));
        // In half steps for each tile, along the road and across it.
        let [climb, tilt] = [rise(way), rise(way.turned(2))].map(|it| it * 100 / length);
        let extras = 14 * climb * climb * climb.max(2) / 2
            + 5 * tilt * tilt * tilt.max(2) / 2
            + u32::from(there.ground.is_farmed()) * 15
            + u32::from(cuts_corner) * CORNER_CUT
            + u32::from(is_crossing) * LEVEL_CROSSING;
        Some((TILE + extras) * length / 100)
    }

    fn spans_from(&self, (from, way): Link) -> Vec<(RoadSpan, u32)> {
        let builder = self.builder;
        if let Some(span) = builder.span_from((from, way)) {
            let widened = RoadSpan { kind: span.kind.max(self.wish.kind), ..span };
            return vec![(widened, BUILT[0] * (span.length() + 1) as u32)];
        }
        let ahead = |tiles: i32| from + way.step() * tiles;
        let is_barrier = |at: TilePos| {
            builder.tile(at).is_ok_and(Tile::is_wet)
                || self.keeps_off(at, way)
                || builder.pieces_on(at).any(|(_, piece)| piece.bed != Bed::Tunnel)
        };
        let is_rough = |at: TilePos| {
            let tiles = builder.tile(at).ok().zip(builder.tile(from).ok());
            tiles.is_none_or(|(tile, before)| tile.slope.top() > 1 || !before.meets(tile, way))
        };
        let Some(first) = (1..=RUN_UP)
            .find(|&tiles| is_barrier(ahead(tiles)))
            .or(is_rough(ahead(1)).then_some(1))
        else {
            return Vec::new();
        };
        let is_landing = |&at: &TilePos| {
            let is_gentle =
                builder.tile(at).is_ok_and(|tile| tile.slope.top() <= 1 && !tile.is_wet());
            is_gentle
                && !is_barrier(at)
                && builder.with_link((at, way.opposite()), self.wish.kind).is_ok()
        };
        let longest = if self.manner == Manner::Nearby { NEARBY_SPAN } else { RoadSpan::LONGEST };
        let beyond = (first + 1..=longest + 1).map(ahead);
        let landings =
            beyond.take_while(|&at| builder.world.area().contains(at)).filter(is_landing);
        landings.take(LANDINGS).filter_map(|to| self.best_span(from, to)).take(CHOICES).collect()
    }

    fn best_span(&self, from: TilePos, to: TilePos) -> Option<(RoadSpan, u32)> {
        let level = self.builder.span_between(from, to, self.wish.kind).ok()?;
        let [over, under] = self.builder.levels_to_clear(&level);
        let separates = self.wish.separation != Separation::Level
            && level.decks().any(|deck| self.keeps_off(deck.at, level.heading()));
        let choices = [
            (over, Separation::Over),
            (under, Separation::Under),
            (level.level, Separation::Level),
        ];
        let mut costs = choices.into_iter().filter_map(|(height, separation)| {
            [false, true].into_iter().find_map(|is_steep| {
                let span = RoadSpan { level: height, is_steep, ..level };
                let price = self.builder.survey_span(&span).ok()? as u32;
                let is_astray = separates && separation != self.wish.separation;
                let extras =
                    SPAN[0] + SPAN[1] * u32::from(is_steep) + SPAN[2] * u32::from(is_astray);
                Some((span, (price + 1) * TILE / 2 + extras))
            })
        });
        if matches!(self.manner, Manner::Hasty | Manner::Nearby) {
            costs.next()
        } else {
            costs.min_by_key(|&(_, cost)| cost)
        }
    }
}
