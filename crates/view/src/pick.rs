//! What a pixel shows, from the very sprites that drew it.

use ensen_art::{DEPTH_PER_STEP, Rect, SAMPLE};
use ensen_world::{Tile, TilePos};
use glam::{DVec3, IVec2};

use crate::looks::Look;
use crate::{Atlas, Frame, Owner, Projection, Quad, Scene};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Picked {
    pub owner: Owner,
    /// The point of its surface, in world space.
    pub point: DVec3,
}

impl Picked {
    pub fn tile(&self) -> TilePos {
        match self.owner {
            Owner::Land(at) | Owner::Trees(at) | Owner::Road(at) => at,
            _ => TilePos::containing(self.point.truncate()),
        }
    }

    /// The nearest of its tile's [`Tile::CORNERS`].
    pub fn corner(&self) -> usize {
        let side = self.point.truncate().cmpge(self.tile().centre());
        let offset = IVec2::new(side.x.into(), side.y.into());
        Tile::CORNERS.iter().position(|&corner| corner == offset).unwrap_or(0)
    }
}

/// The nearest of the things at a screen position that `is_wanted` accepts. Glass is seen through.
pub fn pick(
    scene: &Scene,
    atlas: &mut Atlas,
    projection: Projection,
    pixel: IVec2,
    is_wanted: impl Fn(Owner) -> bool,
) -> Option<Picked> {
    let mut frame = Frame::whole(projection, Rect::new(pixel, IVec2::ONE));
    frame.find_regions(scene, atlas);
    frame.build_occupancy(scene, atlas).then_some(())?;
    let (region, occupancy) = (&frame.passes()[0].region, &frame.passes()[0].occupancy);
    let cells = region.columns().flat_map(|(x, rows)| rows.map(move |y| IVec2::new(x, y)));
    let terrain = cells.flat_map(|cell| {
        let (index, at) = (occupancy.index(cell), projection.tile(cell));
        let atlas = &*atlas;
        occupancy.terrain(index..index + 1).iter().map(move |quad| match atlas.look(quad.sprite) {
            Look::Cover(_) => (*quad, Owner::Trees(at)),
            _ => (*quad, Owner::Land(at)),
        })
    });
    let objects = region.objects.iter().map(|object| (object.quad, object.owner));
    let depth_of =
        |quad: Quad| Some(atlas.get(quad.sprite).body.pixel(pixel - quad.at)?.1 + quad.depth);
    // Of equal depths the first wins, as it does when the stack is drawn.
    let (depth, owner) = (objects.chain(terrain))
        .filter(|(_, owner)| is_wanted(*owner))
        .filter_map(|(quad, owner)| Some((depth_of(quad)?, owner)))
        .min_by_key(|(depth, _)| -depth)?;
    let height = f64::from(depth) / f64::from(DEPTH_PER_STEP);
    Some(Picked {
        owner,
        point: projection.from_screen(pixel.as_dvec2() + SAMPLE.as_dvec2(), height),
    })
}
