//! Where the player looks from.

use ensen_art::{Rect, Zoom};
use ensen_world::{CHUNK, CHUNK_LEVEL, TilePos, TileRect, World};
use glam::{DVec2, DVec3, IVec2};

use crate::{Projection, Rotation};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Camera {
    /// The point in the middle of the picture. The view turns about it.
    pub focus: DVec3,
    pub rotation: Rotation,
    pub zoom: Zoom,
}

impl Camera {
    /// Looks at the ground at `point`.
    pub fn over(world: &World, point: DVec2, rotation: Rotation, zoom: Zoom) -> Self {
        Self { focus: point.extend(world.surface_at(point)), rotation, zoom }
    }

    pub fn projection(&self) -> Projection {
        Projection::new(self.rotation, self.zoom)
    }

    /// Always on whole pixels, so that no seam opens between tiles.
    pub fn viewport(&self, size: IVec2) -> Rect {
        Rect::new(self.projection().snap(self.focus).0 - size / 2, size)
    }

    /// The tiles from which a car or a signal could show in a picture, whatever its height.
    pub fn tiles_in_view(&self, size: IVec2, world: &World) -> TileRect {
        let (Rect { min, max }, extent) = (self.viewport(size), world.relief().whole());
        let corners =
            [min, max, min.with_x(max.x), min.with_y(max.y)].into_iter().flat_map(|corner| {
                let point =
                    |height: i16| self.projection().from_screen(corner.as_dvec2(), height.into());
                [point(extent.low).truncate(), point(extent.high).truncate()]
            });
        let (min, max) =
            corners.fold((DVec2::MAX, DVec2::MIN), |(min, max), at| (min.min(at), max.max(at)));
        TileRect::spanning(TilePos::containing(min), TilePos::containing(max))
            .grown(3)
            .intersection(world.area())
    }

    /// The chunks whose ground, or anything just above it, could show in a picture.
    pub fn chunks_in_view(self, size: IVec2, world: &World) -> impl Iterator<Item = TileRect> {
        let (projection, viewport) = (self.projection(), self.viewport(size));
        self.tiles_in_view(size, world).in_squares_of(CHUNK).tiles().filter_map(move |chunk| {
            let (area, extent) =
                (world.square_area(CHUNK_LEVEL, chunk), world.relief().extent(CHUNK_LEVEL, chunk));
            let seen = projection.box_and_shadow_on_screen(
                area.grown(1),
                extent.low.into(),
                i32::from(extent.high) + 3,
            );
            seen.overlaps(viewport).then_some(area)
        })
    }

    /// Slides the picture by some pixels, and seats the focus on the ground that is then in the
    /// middle. The focus stays on the map.
    pub fn pan(&mut self, pixels: DVec2, world: &World) {
        let projection = self.projection();
        let point = ground_under(world, &projection, projection.to_screen(self.focus) + pixels);
        let inside = point.truncate().clamp(DVec2::ZERO, world.area().size().as_dvec2());
        self.focus = inside.extend(point.z);
    }

    /// Zooms so that what is `from_centre` pixels from the middle stays where it is.
    pub fn zoom_towards(&mut self, zoom: Zoom, from_centre: DVec2, world: &World) {
        let scale = f64::from(zoom.tile_width()) / f64::from(self.zoom.tile_width());
        if zoom != self.zoom {
            // The picture is on whole pixels, and so a little off the focus.
            let rounding = self.projection().snap(self.focus).0.as_dvec2()
                - self.projection().to_screen(self.focus);
            self.zoom = zoom;
            self.pan((from_centre + rounding) * scale - from_centre, world);
        }
    }
}

/// Where the line of sight through a screen position first meets land or water. Beyond its edges
/// the map is taken to go on as it ends.
pub(crate) fn ground_under(world: &World, projection: &Projection, screen: DVec2) -> DVec3 {
    let extent = world.relief().whole();
    let is_buried = |height: f64| {
        let point = projection.from_screen(screen, height).truncate();
        let outside = point.distance(point.clamp(DVec2::ZERO, world.area().size().as_dvec2()));
        // Far outside, a high rim must not catch a ray that goes on to land on the map.
        world.surface_at(point) >= height
            && (outside < 1.0 || !is_closing(world, projection, point))
    };
    let mut clear = f64::from(extent.high) + 1.0;
    while clear > f64::from(extent.low) - 1.0 && !is_buried(clear - 0.5) {
        clear -= 0.5;
    }
    let mut buried = clear - 0.5;
    for _ in 0..12 {
        let middle = (clear + buried) / 2.0;
        *(if is_buried(middle) { &mut buried } else { &mut clear }) = middle;
    }
    projection.from_screen(screen, buried)
}

/// Whether a line of sight at `point` has yet to cross the map's near edges.
fn is_closing(world: &World, projection: &Projection, point: DVec2) -> bool {
    projection.to_view(point).cmplt(projection.cells(world.area()).min.as_dvec2()).any()
}
