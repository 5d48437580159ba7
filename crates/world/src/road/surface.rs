//! The road on one tile, and how it fits into the tile's 16 bits of ground.

use serde::{Deserialize, Serialize};

use crate::{Direction, Soil};

/// From narrow to wide.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub enum RoadKind {
    Lane,
    #[default]
    Street,
    Avenue,
}

impl RoadKind {
    pub const ALL: [Self; 3] = [Self::Lane, Self::Street, Self::Avenue];

    pub fn name(self) -> &'static str {
        ["lane", "street", "avenue"][self as usize]
    }

    /// From its middle to its kerb, in tiles.
    pub fn half_width(self) -> f32 {
        [0.2, 0.29, 0.42][self as usize]
    }

    /// In per cent of a street's.
    pub(crate) fn price(self) -> i64 {
        [60, 100, 220][self as usize]
    }
}

/// ```text
///  ┌───┬───┐
///  │  ╱│╱  │   A diagonal link passes through a corner of four tiles.
///  ├──╱┼╱──┤   The two that it does not join have a *verge* there.
///  │ ╱ ╱   │
///  └───┴───┘
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Road {
    pub kind: RoadKind,
    /// A bit for each [`Direction`] that it leaves by.
    pub links: u8,
    /// A bit for the direction of each corner that has a verge. No corner has a link too.
    pub verges: u8,
    /// Beside it, where that is not paved.
    pub soil: Soil,
}

/// Each of four corners has nothing, a link or a verge.
const CORNERINGS: u16 = 3 * 3 * 3 * 3;

impl Road {
    /// Each link leads one of these ways, or the opposite one.
    pub const WAYS: [Direction; 4] =
        [Direction::EAST, Direction::SOUTH, Direction::NORTH_EAST, Direction::SOUTH_EAST];

    pub const fn new(kind: RoadKind, soil: Soil) -> Self {
        Self { kind, links: 0, verges: 0, soil }
    }

    pub fn leads(self, way: Direction) -> bool {
        self.links & way.bit() != 0
    }

    /// The kind of the narrower, if it and the road on the next tile lead to each other.
    pub fn link_to(self, next: Self, way: Direction) -> Option<RoadKind> {
        (self.leads(way) && next.leads(way.opposite())).then(|| self.kind.min(next.kind))
    }

    pub fn has_verge(self, corner: Direction) -> bool {
        self.verges & corner.bit() != 0
    }

    pub fn ways(self) -> impl Iterator<Item = Direction> + Clone {
        Direction::all().filter(move |&way| self.leads(way))
    }

    /// It has no diagonal, and no verge of one.
    pub const fn is_square(self) -> bool {
        (self.links | self.verges) & 0b1010_1010 == 0
    }

    /// Whether it leads nowhere but along a heading and against it.
    pub fn keeps_to(self, heading: Direction) -> bool {
        (self.links | self.verges) & !(heading.bit() | heading.opposite().bit()) == 0
    }

    pub(crate) fn rearranged(self, to: impl Fn(Direction) -> Direction) -> Self {
        let moved = |bits: u8| {
            Direction::all().filter(|way| bits & way.bit() != 0).map(|way| to(way).bit()).sum()
        };
        Self { links: moved(self.links), verges: moved(self.verges), ..self }
    }

    /// A square street has the code that it has in version 1 files. Any other road has the top
    /// bit, its soil, a byte for its kind and its corners, and a bit for each side.
    pub(crate) const fn packed(self) -> u16 {
        let (mut sides, mut corners, mut quarter) = (0, 0, 4);
        while quarter > 0 {
            quarter -= 1;
            let (links, verges) = (self.links >> (2 * quarter), self.verges >> (2 * quarter));
            sides = sides << 1 | links as u16 & 1;
            corners = 3 * corners + if links & 2 != 0 { 1 } else { verges as u16 & 2 };
        }
        let soil = match self.kind {
            RoadKind::Street if self.is_square() => return 0x1000 | sides,
            RoadKind::Avenue if self.is_square() => Soil::Grass,
            _ => self.soil,
        };
        0x8000 | (soil as u16) << 12 | (self.kind as u16 * CORNERINGS + corners) << 4 | sides
    }

    #[inline]
    pub(crate) fn unpacked(bits: u16) -> Self {
        let sides = bits as u8;
        let links = sides & 1 | (sides & 2) << 1 | (sides & 4) << 2 | (sides & 8) << 3;
        if bits < 0x8000 {
            return Self { links, ..Self::new(RoadKind::Street, Soil::Grass) };
        }
        let (byte, soil) = (bits >> 4 & 0xff, Soil::ALL[usize::from(bits >> 12 & 7)]);
        let kind = RoadKind::ALL[usize::from(byte / CORNERINGS).min(2)];
        let mut road = Self { links, ..Self::new(kind, soil) };
        for (quarter, place) in [1, 3, 9, 27].into_iter().enumerate() {
            match byte % CORNERINGS / place % 3 {
                1 => road.links |= 2 << (2 * quarter),
                2 => road.verges |= 2 << (2 * quarter),
                _ => {}
            }
        }
        road
    }
}
