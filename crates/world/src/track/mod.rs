//! Track is a graph. A *piece* joins two *nodes*; a *way* is a piece in one direction of travel;
//! a switch is a node with more than one way on.

mod course;
mod curve;
mod network;
mod piece;

pub use course::{CourseError, Waypoint, course};
pub use curve::Centreline;
pub use network::{Network, PieceId, Way};
pub use piece::{Bed, Node, Piece, Platform, PlatformStyle, Rules, Shape, Sides, SignalRule};

use crate::Height;

/// Steps from one track to another that passes over it, or to the ground above a tunnel.
pub const HEADROOM: Height = 3;
/// The fewest tiles in which usual track climbs one step: 40 per mille. Steep track takes one.
pub const TILES_PER_STEP: u8 = 2;
