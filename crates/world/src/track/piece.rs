//! One piece of track, and the nodes at its ends.

use glam::{DVec2, DVec3, IVec2};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::Centreline;
use crate::{CompanyId, Direction, Height, STEP_METRES, StationId, TILE_METRES, TilePos, TileRect};

/// Half the width of the track bed, in tiles.
const HALF_WIDTH: f64 = 0.27;
/// Centre lines closer than this many tiles leave no room for two trains.
const CLEARANCE: f64 = 0.45;

/// The sideways acceleration allowed on a curve. Generous, as a map's curves are small.
const CORNERING_MS2: f64 = 3.0;

/// The tightest curve that a platform can stand beside.
const PLATFORM_RADIUS_M: f64 = 110.0;

/// Where track enters a tile: the middle of an edge, or a corner for a diagonal heading.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Node {
    tile: TilePos,
    pub heading: Direction,
    pub level: Height,
}

impl Node {
    pub fn entering(tile: TilePos, heading: Direction, level: Height) -> Self {
        Self { tile, heading, level }
    }

    /// The tile ahead.
    pub fn tile(self) -> TilePos {
        self.tile
    }

    pub fn point(self) -> DVec2 {
        self.tile.centre() - self.heading.step().as_dvec2() / 2.0
    }

    pub fn position(self) -> DVec3 {
        self.point().extend(self.level.into())
    }

    pub fn shifted(self, by: IVec2) -> Self {
        Self { tile: self.tile + by, ..self }
    }

    pub fn at_level(self, level: Height) -> Self {
        Self { level, ..self }
    }

    /// Abreast of it, so many tracks to the right. On a diagonal every other one is half a tile ahead.
    pub fn beside(self, tracks: i32) -> Self {
        let step = |turn| self.heading.turned(turn).step();
        self.shifted(match self.heading.is_diagonal() {
            true => step(-2) * tracks.div_euclid(2) + step(-1) * tracks.rem_euclid(2),
            false => step(-2) * tracks,
        })
    }

    pub fn ahead(self, tiles: i32) -> Self {
        self.shifted(self.heading.step() * tiles)
    }

    /// How many tracks to its right a tile is.
    pub fn tracks_to(self, at: TilePos) -> i32 {
        self.heading.step().perp_dot(at - self.tile)
    }

    /// The same place, facing back.
    pub fn reversed(self) -> Self {
        Self { tile: self.tile + -self.heading.step(), heading: self.heading.opposite(), ..self }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Shape {
    Straight {
        tiles: u8,
    },
    /// Rounds a corner of one or two eighths to the left, or to the right if negative. It takes
    /// the corner's tile, `before` tiles leading to it and `after` tiles leading away.
    Curve {
        turn: i8,
        before: u8,
        after: u8,
    },
}

impl Shape {
    pub const UNIT: Self = Self::Straight { tiles: 1 };
}

/// What carries the track.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Bed {
    #[default]
    Ground,
    Viaduct,
    Bridge,
    Tunnel,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum PlatformStyle {
    Open,
    #[default]
    Canopy,
    /// Under a glass roof that spans the track.
    Shed,
    /// No platform, but a named place where trains may stand. It is free, and nobody boards there.
    Siding,
    /// An apron with cranes, where nobody boards.
    Freight,
}

/// Looking along the piece.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Sides {
    Left,
    Right,
    #[default]
    Both,
}

impl Sides {
    pub fn mirrored(self) -> Self {
        match self {
            Self::Left => Self::Right,
            Self::Right => Self::Left,
            Self::Both => Self::Both,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Platform {
    pub station: StationId,
    pub style: PlatformStyle,
    pub sides: Sides,
    /// A station numbers its platforms in this order. Those with 0 come last, as they were laid.
    #[serde(default)]
    pub rank: u8,
}

impl Platform {
    pub fn is_siding(self) -> bool {
        self.style == PlatformStyle::Siding
    }
}

/// Whether a signal stands at the end of a way.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum SignalRule {
    #[default]
    Automatic,
    Always,
    Never,
}

/// What the player has decided about one direction of travel.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Rules {
    pub signal: SignalRule,
    /// The track is one-way, the other way.
    pub is_barred: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Piece {
    pub start: Node,
    pub shape: Shape,
    /// Steps that it climbs.
    pub rise: i8,
    pub bed: Bed,
    pub platform: Option<Platform>,
    /// As it was laid, and against that.
    pub rules: [Rules; 2],
    #[serde(default)]
    pub owner: CompanyId,
    /// Only diesels can run on it.
    #[serde(default)]
    pub is_unwired: bool,
}

impl Piece {
    pub fn new(start: Node, shape: Shape, rise: i8) -> Self {
        Self {
            start,
            shape,
            rise,
            bed: Bed::Ground,
            platform: None,
            rules: Default::default(),
            owner: CompanyId::PLAYER,
            is_unwired: false,
        }
    }

    pub fn end(&self) -> Node {
        let Node { tile, heading, level } = self.start;
        let (offset, heading) = match self.shape {
            Shape::Straight { tiles } => (heading.step() * i32::from(tiles), heading),
            Shape::Curve { turn, before, after } => {
                let onwards = heading.turned(turn);
                let leaving = onwards.step() * (i32::from(after) + 1);
                (heading.step() * i32::from(before) + leaving, onwards)
            }
        };
        Node { tile: tile + offset, heading, level: level + Height::from(self.rise) }
    }

    /// The same track, laid from its other end.
    pub fn reversed(&self) -> Self {
        let shape = match self.shape {
            Shape::Curve { turn, before, after } => {
                Shape::Curve { turn: -turn, before: after, after: before }
            }
            straight => straight,
        };
        let platform = self.platform.map(|p| Platform { sides: p.sides.mirrored(), ..p });
        let rules = [self.rules[1], self.rules[0]];
        Self { start: self.end().reversed(), shape, rise: -self.rise, platform, rules, ..*self }
    }

    /// Whether `other` runs the same course in the same direction.
    pub fn runs_like(&self, other: &Self) -> bool {
        (self.start, self.shape, self.rise) == (other.start, other.shape, other.rise)
    }

    pub fn centreline(&self) -> Centreline {
        Centreline::new(self.start.heading, self.shape)
    }

    pub fn length_m(&self) -> f64 {
        self.centreline().length() * TILE_METRES
    }

    /// `None` on a straight.
    pub fn radius_m(&self) -> Option<f64> {
        self.centreline().radius().map(|tiles| tiles * TILE_METRES)
    }

    /// In metres a second; infinite on a straight.
    pub fn speed_limit(&self) -> f64 {
        self.radius_m().map_or(f64::INFINITY, |radius| (CORNERING_MS2 * radius).sqrt())
    }

    /// Per mille, positive uphill.
    pub fn gradient(&self) -> f64 {
        f64::from(self.rise) * STEP_METRES / self.length_m() * 1000.0
    }

    /// Its lower end's level and its upper end's.
    pub fn levels(&self) -> (Height, Height) {
        let (start, end) = (self.start.level, self.start.level + Height::from(self.rise));
        (start.min(end), start.max(end))
    }

    /// Level, and either one straight tile or a gentle curve.
    pub fn takes_platform(&self) -> bool {
        self.rise == 0
            && (self.shape == Shape::UNIT
                || self.radius_m().is_some_and(|it| it >= PLATFORM_RADIUS_M))
    }

    pub fn last_tile(&self) -> TilePos {
        self.end().reversed().tile
    }

    pub fn lifted(&self, steps: Height) -> Self {
        Self { start: self.start.at_level(self.start.level + steps), ..*self }
    }

    /// A level tile of straight track along the grid.
    pub fn is_plain_tile(&self) -> bool {
        self.shape == Shape::UNIT && self.rise == 0 && !self.start.heading.is_diagonal()
    }

    /// The point a `share` of the way along, with its height in steps.
    pub fn position(&self, share: f64) -> DVec3 {
        let line = self.centreline();
        let point = self.start.point() + line.at(share * line.length()).0;
        point.extend(f64::from(self.start.level) + f64::from(self.rise) * share)
    }

    pub fn bounding_tiles(&self) -> TileRect {
        TileRect::spanning(self.start.tile, self.end().reversed().tile).grown(match self.shape {
            Shape::Curve { turn: -2 | 2, before, after } if self.start.heading.is_diagonal() => {
                i32::from(before.max(after)) + 1
            }
            _ => 1,
        })
    }

    /// The tiles that its bed touches.
    pub fn footprint(&self) -> SmallVec<TilePos, 8> {
        let mut tiles = SmallVec::new();
        if let Shape::Straight { tiles: count } = self.shape {
            let step = self.start.heading.step();
            let corners = (0..=count).filter(|_| self.start.heading.is_diagonal());
            tiles.extend((0..count).map(|index| self.start.tile + step * i32::from(index)));
            for ahead in corners.map(|index| self.start.tile + step * i32::from(index)) {
                tiles.extend([ahead + IVec2::new(-step.x, 0), ahead + IVec2::new(0, -step.y)]);
            }
            return tiles;
        }
        for (point, heading) in self.stakes() {
            for side in [-HALF_WIDTH, HALF_WIDTH] {
                let tile = TilePos::containing(point + heading.perp() * side);
                if !tiles.contains(&tile) {
                    tiles.push(tile);
                }
            }
        }
        tiles
    }

    /// Whether its centre line crosses a tile.
    pub fn runs_through(&self, at: TilePos) -> bool {
        self.stakes().any(|(point, _)| TilePos::containing(point) == at)
    }

    /// Points along it about a quarter of a tile apart, with the heading there.
    fn stakes(&self) -> impl Iterator<Item = (DVec2, DVec2)> + Clone + use<> {
        let (line, origin) = (self.centreline(), self.start.point());
        let count = (line.length() * 4.0).ceil() as u32;
        (0..=count).map(move |stake| {
            let along = 0.01 + (line.length() - 0.02) * f64::from(stake) / f64::from(count);
            let (offset, heading) = line.at(along);
            (origin + offset, heading)
        })
    }

    /// Whether one carries on from the other, at either end.
    pub fn adjoins(&self, other: &Self) -> bool {
        let outwards = [self.end(), self.start.reversed()];
        outwards.contains(&other.start) || outwards.contains(&other.end().reversed())
    }

    /// Whether trains on the two could touch, other than end to end.
    pub fn fouls(&self, other: &Self) -> bool {
        let ((low, high), (other_low, other_high)) = (self.levels(), other.levels());
        let is_clear = low - other_high >= super::HEADROOM || other_low - high >= super::HEADROOM;
        if is_clear || self.adjoins(other) {
            return false;
        }
        let theirs: SmallVec<DVec2, 32> = other.stakes().map(|stake| stake.0).collect();
        let is_near = |a: DVec2, b: DVec2| a.distance_squared(b) < CLEARANCE * CLEARANCE;
        self.stakes().any(|(ours, _)| theirs.iter().any(|&theirs| is_near(ours, theirs)))
    }
}
