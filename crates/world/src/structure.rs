//! A building, or anything else from the catalogue that stands on the map.

use glam::Vec2Swizzles;
use serde::{Deserialize, Serialize};

use crate::{Catalogue, CompanyId, Direction, Height, StructureId, TilePos, TileRect};

/// Where a structure's front looks. Models face south; each next one is a quarter turn of that.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Facing {
    #[default]
    South,
    East,
    North,
    West,
}

impl Facing {
    pub const ALL: [Self; 4] = [Self::South, Self::East, Self::North, Self::West];

    /// Anticlockwise by a quarter.
    pub fn turned(self) -> Self {
        Self::ALL[(self as usize + 1) % 4]
    }

    pub fn direction(self) -> Direction {
        Direction::SOUTH.turned(2 * self as i8)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Structure {
    /// Its north-west tile.
    pub at: TilePos,
    pub level: Height,
    pub kind: StructureId,
    pub facing: Facing,
    /// Chooses among its model's colourings, wrapping around.
    pub variant: u8,
    /// The company that runs it as a business.
    #[serde(default)]
    pub owner: Option<CompanyId>,
}

impl Structure {
    /// Nobody's, and yet to be given its level.
    pub fn new(kind: StructureId, at: TilePos, facing: Facing, variant: u8) -> Self {
        Self { at, level: 0, kind, facing, variant, owner: None }
    }

    #[inline]
    pub fn footprint(&self, catalogue: &Catalogue) -> TileRect {
        let size = catalogue.structure(self.kind).size;
        TileRect::new(self.at, if self.facing as u8 % 2 == 1 { size.yx() } else { size })
    }

    #[inline]
    pub fn top(&self, catalogue: &Catalogue) -> Height {
        self.level + catalogue.structure(self.kind).height
    }
}
