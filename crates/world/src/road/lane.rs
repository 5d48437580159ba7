//! A *lane* is one way across one tile of road. Buses and trams run on lanes as trains run on
//! pieces of track. No map lists them: a lane's [`Way`] spells out where it is and how it turns.

use glam::{DVec2, DVec3};
use smallvec::SmallVec;

use super::{Link, RoadSpan};
use crate::track::{PieceId, Way};
use crate::{Direction, TILE_METRES, TilePos, World};

/// From here on, an id is 12 bits of x, 12 of y, and 6 for the course. Saves hold such ids.
const FIRST_ID: u32 = 1 << 30;
/// In eighths to the left.
const TURNS: [i8; 6] = [0, 1, -1, 2, -2, 4];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Course {
    Through,
    /// Straight, by way of the kerb, where a bus stands clear of others.
    Bay,
    /// Straight, on a bridge or in a tunnel.
    Deck,
    /// Straight, from the wrong side to its own. A tram takes one after it has reversed.
    Crossover,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Lane {
    pub at: TilePos,
    /// As it enters its tile, and as it leaves.
    pub heading: Direction,
    pub exit: Direction,
    pub course: Course,
}

impl PieceId {
    #[inline]
    pub fn is_lane(self) -> bool {
        self.0 >= FIRST_ID
    }
}

impl Way {
    /// Whichever way it is run.
    #[inline]
    pub fn lane(self) -> Option<Lane> {
        self.piece().is_lane().then(|| Lane::of(self.piece()))
    }
}

impl Lane {
    /// From the middle of the road to the middle of a bus or a tram, in tiles.
    pub const OFFSET: f64 = 0.145;

    #[inline]
    pub fn straight(at: TilePos, heading: Direction, course: Course) -> Self {
        Self { at, heading, exit: heading, course }
    }

    #[inline]
    pub fn of(PieceId(id): PieceId) -> Self {
        let (at, code) =
            (TilePos::new((id >> 18 & 0xfff) as i32, (id >> 6 & 0xfff) as i32), id as u8 & 63);
        match code {
            ..48 => {
                let heading = Direction::from(code / 6);
                Self {
                    at,
                    heading,
                    exit: heading.turned(TURNS[usize::from(code % 6)]),
                    course: Course::Through,
                }
            }
            48..56 => Self::straight(at, (code - 48).into(), Course::Bay),
            56..60 => Self::straight(at, (2 * (code - 56)).into(), Course::Deck),
            _ => Self::straight(at, (2 * (code - 60)).into(), Course::Crossover),
        }
    }

    #[inline]
    pub fn way(self) -> Way {
        let heading = u32::from(self.heading.eighths());
        let code = match self.course {
            Course::Through => {
                6 * heading + TURNS.iter().position(|&it| it == self.turn()).unwrap_or(5) as u32
            }
            Course::Bay => 48 + heading,
            Course::Deck => 56 + heading / 2,
            Course::Crossover => 60 + heading / 2,
        };
        Way::new(
            PieceId(FIRST_ID | (self.at.x as u32) << 18 | (self.at.y as u32) << 6 | code),
            false,
        )
    }

    #[inline]
    pub fn turn(self) -> i8 {
        self.heading.turn_to(self.exit)
    }

    /// The one beside it, for the traffic that comes the other way.
    #[inline]
    pub fn oncoming(self) -> Self {
        Self { heading: self.exit.opposite(), exit: self.heading.opposite(), ..self }
    }

    /// All lanes that take up the same room on the road have the same one.
    #[inline]
    pub fn room(self) -> Self {
        match self.course {
            Course::Through => Self { exit: self.heading, ..self },
            Course::Crossover => Self { course: Course::Through, ..self.oncoming() },
            Course::Bay | Course::Deck => self,
        }
    }

    #[inline]
    pub fn length_m(self) -> f64 {
        let tiles = [self.heading, self.exit].map(|way| way.step().as_dvec2().length());
        TILE_METRES * tiles[0].midpoint(tiles[1]) * (1.0 - 0.04 * f64::from(self.turn().abs()))
    }

    /// A point of it and the heading there, for so many tiles left of the middle at each end.
    pub fn curve(self, offsets: [f64; 2], share: f64) -> (DVec2, DVec2) {
        let [(from, entering), (to, leaving)] =
            [(self.heading, -0.5, offsets[0]), (self.exit, 0.5, offsets[1])].map(
                |(way, along, offset)| {
                    let step = way.step().as_dvec2();
                    (
                        self.at.centre() + step * along - step.normalize().perp() * offset,
                        step.normalize(),
                    )
                },
            );
        let reach = if self.turn().abs() == 4 { 0.6 } else { from.distance(to) * 0.35 };
        // A cubic Bézier curve.
        let points = [from, from + entering * reach, to - leaving * reach, to];
        let [a, b, c] = [0, 1, 2].map(|index| points[index].lerp(points[index + 1], share));
        let (near, far) = (a.lerp(b, share), b.lerp(c, share));
        (near.lerp(far, share), (far - near).normalize_or(entering))
    }
}

impl World {
    fn span_under(&self, lane: Lane) -> Option<RoadSpan> {
        let is_along = |span: &RoadSpan| {
            span.deck_at(lane.at).is_some() && span.heading().turn_to(lane.heading) % 4 == 0
        };
        (lane.course == Course::Deck).then(|| self.spans_on(lane.at).find(is_along))?
    }

    pub fn has_lane(&self, lane: Lane) -> bool {
        match lane.course {
            Course::Deck => self.span_under(lane).is_some(),
            _ => self.tile(lane.at).is_some_and(|tile| tile.ground.is_road()),
        }
    }

    /// The tile that a lane leads to, and whether it is on a deck there.
    pub fn tile_after(&self, lane: Lane, on_rails: bool) -> Option<(TilePos, Course)> {
        let (link, next) = ((lane.at, lane.exit), lane.at + lane.exit.step());
        if lane.course != Course::Deck && on_rails && !self.tramway(lane.at)?.leads(lane.exit) {
            return None;
        }
        match if lane.course == Course::Deck {
            Some(self.span_under(lane)?)
        } else {
            self.span_from(link)
        } {
            Some(span) if span.deck_at(next).is_some() => Some((next, Course::Deck)),
            Some(_) => Some((next, Course::Through)),
            None => self.link_kind(link).map(|_| (next, Course::Through)),
        }
    }

    /// Those that enter a tile on the land with a heading. A bus can turn round, but not on a level crossing.
    pub fn lanes_into(&self, (at, heading): Link, on_rails: bool) -> SmallVec<Lane, 4> {
        let road =
            || self.tile(at).and_then(|tile| tile.ground.road()).map_or(0, |road| road.links);
        let links = if on_rails { self.tram_links(at) } else { road() };
        let may_turn = |&turn: &i8| turn != 4 || (!on_rails && self.level_crossing(at).is_none());
        let exits = TURNS
            .into_iter()
            .filter(|&turn| links & heading.turned(turn).bit() != 0)
            .filter(may_turn);
        exits
            .map(|turn| Lane { at, heading, exit: heading.turned(turn), course: Course::Through })
            .collect()
    }

    pub fn lanes_after(&self, lane: Lane, on_rails: bool) -> SmallVec<Lane, 4> {
        match self.tile_after(lane, on_rails) {
            Some((at, Course::Deck)) => {
                [Lane::straight(at, lane.exit, Course::Deck)].into_iter().collect()
            }
            Some((at, _)) => self.lanes_into((at, lane.exit), on_rails),
            None => SmallVec::new(),
        }
    }

    /// Of the road's surface, at a point on or near a lane.
    pub fn lane_height(&self, lane: Lane, point: DVec2) -> f64 {
        let within = point - lane.at.centre();
        match self.span_under(lane).and_then(|span| Some((span, span.deck_at(lane.at)?))) {
            Some((span, deck)) => {
                let [near, far] = deck.heights.map(f64::from);
                near.midpoint(far)
                    + (far - near) * within.dot(span.heading().step().as_dvec2())
                    + 0.04
            }
            None => {
                let over_rails = if self.level_crossing(lane.at).is_some() { 0.17 } else { 0.0 };
                over_rails + self.tile(lane.at).map_or(0.0, |tile| tile.surface_at(within + 0.5))
            }
        }
    }

    /// Where a bus or a tram is. `side` is 1 where traffic keeps left, and -1 where it keeps right.
    pub fn lane_position(&self, lane: Lane, share: f64, side: f64) -> DVec3 {
        let is_gate =
            |way| lane.course != Course::Deck && self.track_from((lane.at, way)).is_some();
        let offset = |way| if is_gate(way) { 0.0 } else { side * Lane::OFFSET };
        let [first, last] = [lane.heading.opposite(), lane.exit].map(offset);
        let (mut point, heading) = lane
            .curve([if lane.course == Course::Crossover { -first } else { first }, last], share);
        if let Some(road) = self
            .tile(lane.at)
            .and_then(|tile| tile.ground.road())
            .filter(|_| lane.course == Course::Bay)
        {
            let swerve = (1.25 * (std::f64::consts::PI * share).sin()).min(1.0).powi(2);
            point -= heading.perp()
                * side
                * swerve
                * (f64::from(road.kind.half_width()) - 0.06 - Lane::OFFSET).max(0.0);
        }
        point.extend(self.lane_height(lane, point))
    }
}
