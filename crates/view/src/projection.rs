//! Every conversion between world, view and screen space.

use ensen_art::{DEPTH_PER_STEP, Rect, Zoom};
use ensen_world::{Direction, TilePos, TileRect};
use glam::{DVec2, DVec3, IVec2};

/// A *fine* position has so many bits within a cell. A unit of depth moves it by one.
pub(crate) const FINE_BITS: u32 = (4 * DEPTH_PER_STEP).ilog2();

/// Quarter turns of the land, anticlockwise. At 0, north is up and to the left.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Rotation(u8);

impl Rotation {
    pub const ALL: [Self; 4] = [Self(0), Self(1), Self(2), Self(3)];

    pub fn turned(self, quarters: i32) -> Self {
        Self((i32::from(self.0) + quarters).rem_euclid(4) as u8)
    }

    pub fn quarters(self) -> u8 {
        self.0
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Projection {
    rotation: Rotation,
    zoom: Zoom,
    /// The view's x and y axes, in the world.
    axes: [IVec2; 2],
    /// The tile under cell (0, 0).
    first_tile: TilePos,
    /// Pixels to a height step: an eighth of a tile's width.
    step: i32,
}

impl Projection {
    pub fn new(rotation: Rotation, zoom: Zoom) -> Self {
        let x = Direction::EAST.turned(-2 * rotation.0 as i8);
        let axes = [x.step(), x.turned(2).step()];
        let first_tile = TilePos::containing((axes[0] + axes[1]).as_dvec2() / 2.0);
        Self { rotation, zoom, axes, first_tile, step: zoom.tile_width() / 8 }
    }

    pub fn rotation(&self) -> Rotation {
        self.rotation
    }

    pub fn zoom(&self) -> Zoom {
        self.zoom
    }

    #[inline]
    pub fn to_view(&self, world: DVec2) -> DVec2 {
        DVec2::new(world.dot(self.axes[0].as_dvec2()), world.dot(self.axes[1].as_dvec2()))
    }

    pub fn to_world(&self, view: DVec2) -> DVec2 {
        self.axes[0].as_dvec2() * view.x + self.axes[1].as_dvec2() * view.y
    }

    pub fn direction(&self, world: Direction) -> Direction {
        world.turned(2 * self.rotation.0 as i8)
    }

    #[inline]
    pub fn tile(&self, cell: IVec2) -> TilePos {
        self.first_tile + (self.axes[0] * cell.x + self.axes[1] * cell.y)
    }

    #[inline]
    pub fn cell(&self, tile: TilePos) -> IVec2 {
        let offset = tile - self.first_tile;
        IVec2::new(offset.dot(self.axes[0]), offset.dot(self.axes[1]))
    }

    #[inline]
    pub fn cells(&self, tiles: TileRect) -> Rect {
        let (a, b) = (self.cell(tiles.min), self.cell(tiles.max + IVec2::NEG_ONE));
        Rect { min: a.min(b), max: a.max(b) + 1 }
    }

    /// The screen position of a cell's nearest corner at some height.
    #[inline]
    pub fn corner_on_screen(&self, cell: IVec2, height: i32) -> IVec2 {
        IVec2::new(4 * (cell.x - cell.y), -2 * (cell.x + cell.y) - height) * self.step
    }

    /// The pixels that a box of cells between two heights can touch.
    #[inline]
    pub fn box_on_screen(&self, cells: Rect, low: i32, high: i32) -> Rect {
        let (near, far) = (cells.min, cells.max);
        Rect {
            min: IVec2::new(4 * (near.x - far.y), -2 * (far.x + far.y) - high) * self.step,
            max: IVec2::new(4 * (far.x - near.y), -2 * (near.x + near.y) - low) * self.step,
        }
    }

    /// All that something within a box, or its shadow, may cover.
    #[inline]
    pub fn box_and_shadow_on_screen(&self, tiles: TileRect, low: i32, high: i32) -> Rect {
        let mut seen = self.box_on_screen(self.cells(tiles), low - 2, high);
        seen.max.x += (high - low + 3) * 9 / 8 * self.zoom().tile_width() / 8;
        seen
    }

    /// The rows of a column whose cells lie between a viewport's left and right edges.
    pub(crate) fn rows_abreast(&self, column: i32, viewport: Rect) -> std::ops::Range<i32> {
        let half_tiles = |x: i32| x.div_euclid(4 * self.step);
        column - half_tiles(viewport.max.x - 1) - 1..column - half_tiles(viewport.min.x) + 1
    }

    /// The heights at which a cell's near corner is between a viewport's top and bottom.
    #[inline]
    pub(crate) fn heights_abreast(&self, cell: IVec2, viewport: Rect) -> std::ops::Range<i32> {
        let height = |y: i32| -2 * (cell.x + cell.y) - (y >> self.zoom.index());
        height(viewport.max.y) - 1..height(viewport.min.y) + 1
    }

    /// `world` is in tiles, with its height in steps.
    #[inline]
    pub fn to_screen(&self, world: DVec3) -> DVec2 {
        let view = self.to_view(world.truncate());
        DVec2::new(4.0 * (view.x - view.y), -2.0 * (view.x + view.y) - world.z)
            * f64::from(self.step)
    }

    /// The point at `height` that a screen position shows.
    pub fn from_screen(&self, screen: DVec2, height: f64) -> DVec3 {
        self.to_world(self.view_at(screen, height)).extend(height)
    }

    #[inline]
    pub(crate) fn view_at(&self, screen: DVec2, height: f64) -> DVec2 {
        let steps = screen * f64::from(self.step).recip();
        let (difference, sum) = (steps.x / 4.0, (-steps.y - height) / 2.0);
        DVec2::new(sum + difference, sum - difference) / 2.0
    }

    /// The same for a whole pixel and depth, exactly, in units of [`FINE_BITS`].
    #[inline]
    pub(crate) fn fine_view_at(&self, pixel: IVec2, depth: i32) -> IVec2 {
        let steps = pixel << (DEPTH_PER_STEP.ilog2() - self.zoom.index() as u32);
        IVec2::new(steps.x / 2, -steps.x / 2) - (steps.y + depth)
    }

    /// Moves a point to the nearest whole pixel and depth, which is where its sprite is drawn.
    #[inline]
    pub fn snap(&self, world: DVec3) -> (IVec2, i32) {
        let depth = nearest(world.z * f64::from(DEPTH_PER_STEP));
        let screen = self.to_screen(world);
        (IVec2::new(nearest(screen.x), nearest(screen.y)), depth)
    }
}

/// Rounds halves up, without the library call that `round` is on most processors.
#[inline]
pub(crate) fn nearest(value: f64) -> i32 {
    floor(value + 0.5)
}

/// Of a value that is rounded to a millionth first. A cast would cost more, since it saturates.
#[inline]
fn floor(value: f64) -> i32 {
    // With this added, the mantissa's low 20 bits are the fraction, and the rest is the whole part.
    const ANCHOR: f64 = (3_u64 << 31) as f64;
    ((value + ANCHOR).to_bits() >> 20) as i32 ^ i32::MIN
}
