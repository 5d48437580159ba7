//! Finds track from one point to another: first its course on the map, then its levels.

mod alignment;
mod direct;
mod junction;
mod moves;
mod profile;

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use self::alignment::Care;
use super::{Builder, Obstacle, Refusal};
use crate::track::{Bed, HEADROOM, Node, Piece, Shape};
use crate::{Direction, Height, TilePos, TileRect, World};

/// The longest drag, in tiles.
const LONGEST: i32 = 1000;

/// An end on open land is level and along the grid for this many tiles, to take a station and
/// its switches.
const APRON: i32 = 8;

/// One end of a drag.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Anchor {
    pub at: TilePos,
    pub level: Height,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct TrackWish {
    pub is_double: bool,
    /// It may climb a step in one tile: 80 per mille.
    pub is_steep: bool,
    /// It crosses no track and no road on the level, and leaves double track by a flying junction.
    pub is_flying: bool,
    /// It may clear its way, and move its junctions to where both tracks join.
    pub may_rework: bool,
}

impl TrackWish {
    pub fn usual(is_double: bool) -> Self {
        Self { is_double, ..Self::default() }
    }
}

/// The nodes by which new track may leave an anchor.
struct Ends {
    nodes: SmallVec<Node, 8>,
    /// They are on track that is there, so their level cannot give.
    is_fixed: bool,
    /// Above or below the land by the player's choice.
    is_aloof: bool,
    /// Tiles of level, straight track that must lead from each node.
    apron: i32,
}

impl Ends {
    fn with_apron(&self, tiles: i32) -> Self {
        let apron = if self.is_fixed { 0 } else { tiles };
        let nodes = self
            .nodes
            .iter()
            .copied()
            .filter(|node| apron == 0 || !node.heading.is_diagonal())
            .collect();
        Self { nodes, apron, ..*self }
    }
}

/// What is asked for.
struct Drag<'a> {
    starts: Ends,
    goals: Ends,
    ends: [TilePos; 2],
    pins: &'a [TilePos],
    wish: TrackWish,
    /// Where a second track may lie, in eighths of a turn to the left.
    sides: &'static [i8],
}

impl<'a> Drag<'a> {
    fn between(
        world: &World,
        ends: [Anchor; 2],
        pins: &'a [TilePos],
        wish: TrackWish,
    ) -> Result<Self, Refusal> {
        let (starts, goals) = (world.ends(ends[0])?, world.ends(ends[1])?);
        Ok(Self { starts, goals, ends: ends.map(|end| end.at), pins, wish, sides: &[-2, 2] })
    }

    /// Its first track, and its second if it has one.
    fn find(&self, builder: &Builder) -> Result<[Vec<Piece>; 2], Refusal> {
        let offset = self.ends[1] - self.ends[0];
        let is_diagonal = Direction::of(offset).is_some_and(|(heading, _)| heading.is_diagonal());
        let apron = APRON.min(offset.abs().max_element() / 3);
        let care = if self.wish.is_double { Care::TwoTracks } else { Care::OneTrack };
        let with_apron =
            (apron >= 4 && !is_diagonal && self.pins.is_empty()).then_some((apron, care, false));
        let clearing = self.wish.may_rework.then_some((0, Care::None, true));
        let (mut refusal, mut tried) = (Obstacle::NoWay.at(self.ends[1]), Vec::new());
        // Round obstacles if possible. Else straight through, to go under them, or to name or clear them.
        let mut attempts = with_apron
            .into_iter()
            .chain([(0, care, false), (0, Care::None, false)])
            .chain(clearing);
        let found = attempts.find_map(|(apron, care, clears)| {
            let (starts, goals) = (self.starts.with_apron(apron), self.goals.with_apron(apron));
            let course = self.course(builder.world, [&starts, &goals], care)?;
            let is_repeat =
                apron == 0 && std::mem::replace(&mut tried, course.clone()) == course && !clears;
            let (wish, builder) = (
                profile::Wish::between(&course, &starts, &goals),
                Builder { clears, ..builder.clone() },
            );
            let graded =
                (!is_repeat).then(|| profile::grade(&builder, &course, wish, self.wish))?;
            graded.and_then(|first| self.doubled(builder, first)).map_err(|why| refusal = why).ok()
        });
        found.ok_or(refusal)
    }

    /// It passes each pin heading about as its neighbours lie.
    fn course(&self, world: &World, [starts, goals]: [&Ends; 2], care: Care) -> Option<Vec<Piece>> {
        let (mut course, mut from) = (Vec::new(), starts.with_apron(starts.apron));
        let places: Vec<TilePos> = [&self.ends[..1], self.pins, &self.ends[1..]].concat();
        for &[before, pin, after] in places.array_windows() {
            let along = (pin - before).as_dvec2().normalize_or_zero()
                + (after - pin).as_dvec2().normalize_or_zero();
            let headings = Direction::all().filter(|way| {
                way.step().as_dvec2().normalize().dot(along.normalize_or_zero()) > 0.8
            });
            let level = world.ground_level(pin)? + starts.nodes[0].level
                - world.ground_level(self.ends[0])?;
            let nodes = headings.map(|way| Node::entering(pin, way.opposite(), level)).collect();
            let goal =
                Some(Ends { nodes, apron: 0, ..*goals }).filter(|it| !it.nodes.is_empty())?;
            course.extend(alignment::find(world, &from, &goal, care)?);
            from = Ends {
                nodes: [course.last()?.end().at_level(level)].into_iter().collect(),
                ..goal
            };
        }
        course.extend(alignment::find(world, &from, goals, care)?);
        Some(course)
    }

    /// With a second track, if that is wanted: on the side where it meets track that is there, or else on the right.
    fn doubled(&self, mut builder: Builder, first: Vec<Piece>) -> Result<[Vec<Piece>; 2], Refusal> {
        if !self.wish.is_double {
            return Ok([first, Vec::new()]);
        }
        builder.lay_all(&first)?;
        let joins = |course: &Vec<Piece>| {
            let ends = outwards(course).into_iter().zip(outwards(&first));
            ends.filter(|(end, first)| {
                !builder.world.network().leaving(end.at_level(first.level)).is_empty()
            })
            .count()
        };
        let mut sides: Vec<Vec<Piece>> =
            self.sides.iter().filter_map(|&side| beside(&first, side)).collect();
        sides.sort_by_key(|course| std::cmp::Reverse(joins(course)));
        let mut graded = sides.iter().map(|course| {
            profile::grade(&builder, course, profile::Wish::beside(&first), self.wish)
        });
        let preferred = graded.next().unwrap_or(Err(Obstacle::NoWay.at(first[0].start.tile())));
        let second = preferred.or_else(|why| graded.next().and_then(Result::ok).ok_or(why))?;
        Ok([first, second])
    }
}

/// The nodes that lead away from its two ends.
fn outwards(course: &[Piece]) -> [Node; 2] {
    [course[0].start.reversed(), course[course.len() - 1].end()]
}

/// A course at the levels of the track beside it.
pub(super) fn follow_levels(
    builder: &Builder,
    course: &[Piece],
    first: &[Piece],
) -> Result<Vec<Piece>, Refusal> {
    let is_steep = first.iter().any(|piece| piece.shape == Shape::UNIT && piece.rise != 0);
    profile::grade(
        builder,
        course,
        profile::Wish::beside(first),
        TrackWish { is_steep, ..TrackWish::default() },
    )
}

impl World {
    /// The level of track that lies on a tile's land, or bridges its water.
    pub fn ground_level(&self, at: TilePos) -> Option<Height> {
        let tile = self.tile(at)?;
        let mean =
            (tile.corners().iter().map(|&corner| i32::from(corner)).sum::<i32>() + 2).div_euclid(4);
        Some(if tile.is_wet() { tile.water } else { mean as Height })
    }

    /// The level of the first track that was laid through a tile.
    pub fn track_level(&self, at: TilePos) -> Option<Height> {
        let mut pieces = self.network().on_tile(at).iter().map(|&id| &self.network()[id]);
        pieces.find(|piece| piece.runs_through(at)).map(|piece| piece.start.level)
    }

    /// Track from one anchor to another. It joins track that it starts or ends on.
    pub fn find_track(
        &self,
        from: Anchor,
        to: Anchor,
        wish: TrackWish,
    ) -> Result<Vec<Piece>, Refusal> {
        self.find_track_by([from, to], &[], wish)
    }

    /// The same, through some tiles on the way.
    pub fn find_track_by(
        &self,
        ends: [Anchor; 2],
        pins: &[TilePos],
        wish: TrackWish,
    ) -> Result<Vec<Piece>, Refusal> {
        match TileRect::spanning(ends[0].at, ends[1].at).size().max_element() - 1 {
            _ if let Some(&at) =
                ends.iter().map(|it| &it.at).chain(pins).find(|&&at| !self.area().contains(at)) =>
            {
                Err(Obstacle::OffMap.at(at))
            }
            0 => Err(Obstacle::TooShort.at(ends[1].at)),
            LONGEST.. => Err(Obstacle::TooLong.at(ends[1].at)),
            _ if wish.may_rework => junction::find(self, ends, pins, wish),
            _ => Ok(Drag::between(self, ends, pins, wish)?.find(&Builder::on(self))?.concat()),
        }
    }

    fn ends(&self, anchor: Anchor) -> Result<Ends, Refusal> {
        let Anchor { at, level } = anchor;
        let ground = self.ground_level(at).ok_or(Obstacle::OffMap.at(at))?;
        let network = self.network();
        let here = network.on_tile(at).iter().map(|&id| &network[id]).filter(|piece| {
            let (low, high) = piece.levels();
            piece.runs_through(at) && level > low - HEADROOM + 1 && level < high + HEADROOM - 1
        });
        let outwards = here.clone().flat_map(|piece| [piece.end(), piece.start.reversed()]);
        let is_near = |node: &Node| node.point().distance(at.centre()) < 3.0;
        let mut nodes: SmallVec<Node, 8> = outwards
            .clone()
            .filter(|node| network.leaving(*node).is_empty() && is_near(node))
            .collect();
        if nodes.is_empty() {
            nodes.extend(outwards.flat_map(|node| [node, node.reversed()]));
        }
        let is_fixed = !nodes.is_empty();
        if !is_fixed {
            nodes.extend(Direction::all().map(|heading| Node::entering(at, heading, level)));
        }
        let is_aloof = if is_fixed {
            here.clone().all(|piece| piece.bed != Bed::Ground)
        } else {
            level != ground
        };
        Ok(Ends { nodes, is_fixed, is_aloof: is_aloof && level != ground, apron: 0 })
    }
}

/// The course of a second track, `side` eighths of a turn to the left of the first. Curves keep
/// their shape, so the diagonals between them take up the difference.
pub(super) fn beside(first: &[Piece], side: i8) -> Option<Vec<Piece>> {
    let square = |piece: &Piece| {
        [piece.start.heading, piece.end().heading].into_iter().find(|h| !h.is_diagonal())
    };
    let mut heading =
        first.iter().find_map(square).unwrap_or(first[0].start.heading.turned(-side / 2));
    let mut course: Vec<Piece> = Vec::new();
    for piece in first {
        heading = square(piece).unwrap_or(heading);
        let start = piece.start.shifted(heading.turned(side).step()).at_level(0);
        if let Some(end) = course.last().map(Piece::end).filter(|&end| end != start) {
            if Piece::new(end, Shape::UNIT, 0).end() == start {
                course.push(Piece::new(end, Shape::UNIT, 0));
            } else {
                let last = course.pop()?;
                if let Shape::Curve { turn, before, after } = last.shape {
                    course.push(Piece {
                        shape: Shape::Curve { turn, before, after: after.checked_sub(1)? },
                        ..last
                    });
                }
            }
        }
        match piece.shape {
            Shape::Straight { tiles } => {
                let steps = (0..tiles).map(|step| start.heading.step() * i32::from(step));
                course.extend(steps.map(|step| Piece::new(start.shifted(step), Shape::UNIT, 0)));
            }
            curve => course.push(Piece::new(start, curve, 0)),
        }
    }
    Some(course)
}
