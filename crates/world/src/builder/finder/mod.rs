//! Finds track from one point to another: first its course on the map, then its levels.

mod alignment;
mod direct;
mod moves;
mod profile;

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use self::alignment::Care;
use super::{Builder, Obstacle, Refusal};
use crate::track::{Bed, HEADROOM, Node, Piece, Shape};
use crate::{Direction, Height, TilePos, World};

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
}

impl TrackWish {
    pub fn usual(is_double: bool) -> Self {
        Self { is_double, is_steep: false }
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
        TrackWish { is_double, is_steep }: TrackWish,
    ) -> Result<Vec<Piece>, Refusal> {
        let (starts, goals) = (self.ends(from)?, self.ends(to)?);
        match (to.at - from.at).abs().max_element() {
            0 => return Err(Obstacle::TooShort.at(to.at)),
            LONGEST.. => return Err(Obstacle::TooLong.at(to.at)),
            _ => {}
        }
        let offset = to.at - from.at;
        let is_diagonal = Direction::of(offset).is_some_and(|(heading, _)| heading.is_diagonal());
        let apron = APRON.min(offset.abs().max_element() / 3);
        let care = if is_double { Care::TwoTracks } else { Care::OneTrack };
        let with_apron = (apron >= 4 && !is_diagonal).then_some((apron, care));
        let (mut refusal, mut tried) = (Obstacle::NoWay.at(to.at), Vec::new());
        // Round obstacles if possible. Else straight through, to go under them or to name them.
        let found =
            with_apron.into_iter().chain([(0, care), (0, Care::None)]).find_map(|(apron, care)| {
                let (starts, goals) = (starts.with_apron(apron), goals.with_apron(apron));
                let course = alignment::find(self, &starts, &goals, care)?;
                let is_repeat =
                    apron == 0 && std::mem::replace(&mut tried, course.clone()) == course;
                let wish = profile::Wish::between(&course, &starts, &goals);
                let graded = (!is_repeat)
                    .then(|| profile::grade(&Builder::on(self), &course, wish, is_steep))?;
                let laid = graded.and_then(|first| {
                    if is_double { self.doubled(first, is_steep) } else { Ok(first) }
                });
                laid.map_err(|why| refusal = why).ok()
            });
        found.ok_or(refusal)
    }

    /// With a second track: on the side where it meets track that is there, or else on the right.
    fn doubled(&self, first: Vec<Piece>, is_steep: bool) -> Result<Vec<Piece>, Refusal> {
        let mut builder = Builder::on(self);
        first.iter().try_for_each(|piece| builder.lay(*piece).map(drop))?;
        let outwards =
            |course: &[Piece]| [course[0].start.reversed(), course[course.len() - 1].end()];
        let joins = |course: &Vec<Piece>| {
            let ends = outwards(course).into_iter().zip(outwards(&first));
            ends.filter(|(end, first)| {
                !self.network().leaving(end.at_level(first.level)).is_empty()
            })
            .count()
        };
        let mut sides: Vec<Vec<Piece>> =
            [-2, 2].into_iter().filter_map(|side| beside(&first, side)).collect();
        sides.sort_by_key(|course| std::cmp::Reverse(joins(course)));
        let mut graded = sides.iter().map(|course| {
            profile::grade(&builder, course, profile::Wish::beside(&first), is_steep)
        });
        let preferred = graded.next().unwrap_or(Err(Obstacle::NoWay.at(first[0].start.tile())));
        let second = preferred.or_else(|why| graded.next().and_then(Result::ok).ok_or(why))?;
        Ok([first, second].concat())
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
fn beside(first: &[Piece], side: i8) -> Option<Vec<Piece>> {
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
