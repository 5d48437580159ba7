//! The outline of a train, wherever something stands in front of it.

use ensen_art::Rect;
use glam::IVec2;

use crate::paint::{SHEET_WIDTH, Sheet};
use crate::region::Object;
use crate::{Atlas, Cull, Frame, Owner, Projection, Quad, Rows, Scene};

const EDGE: [u8; 4] = [255, 255, 255, 235];
const FILL_OPACITY: u8 = 110;
/// Wires, masts and canopy posts hide only a thin line. Of the nine pixels around, this many must
/// not show the train.
const LEAST_HIDDEN: usize = 8;

/// Its place on the screen, and RGBA pixels with straight alpha. The scene's cars are the train.
/// `None` if nothing hides it.
pub fn silhouette(
    scene: &Scene,
    atlas: &mut Atlas,
    (projection, viewport): (Projection, Rect),
) -> Option<(Rect, Vec<[u8; 4]>)> {
    let cars = scene.cars.iter();
    let (livery, reach) =
        (cars.clone().next()?.livery, IVec2::splat(projection.zoom().tile_width() / 2));
    let around = cars.map(|car| Rect::new(projection.snap(car.position).0 - reach, 2 * reach));
    let rect = around.fold(Rect::default(), Rect::union).intersection(viewport);
    if rect.is_empty() {
        return None;
    }
    let mut frame = Frame::whole(projection, rect);
    frame.stack(scene, atlas, Cull::DropHidden);
    let pass = frame.passes().first()?;
    let own = pass.region.objects.iter().filter(|object| matches!(object.owner, Owner::Car { .. }));
    let own: Vec<Quad> = own
        .map(|&Object { quad, .. }| Quad {
            rows: Rows::of(atlas.get(quad.sprite).body.rect()),
            ..quad
        })
        .collect();
    let [alone, whole] = [&own, &pass.stack.solids].map(|quads| depths(quads, rect, atlas));
    let depth = |depths: &[Option<i32>], at| rect.contains(at).then(|| depths[rect.index(at)])?;
    let is_hidden = |at: IVec2| depth(&alone, at).is_some_and(|own| depth(&whole, at) > Some(own));
    let pixel = |at: IVec2| {
        let near = Rect::new(at - 1, IVec2::splat(3)).points();
        let is_behind = |near: &IVec2| is_hidden(*near) || depth(&alone, *near).is_none();
        match () {
            () if !is_hidden(at) || near.clone().filter(is_behind).count() < LEAST_HIDDEN => [0; 4],
            () if near.into_iter().any(|near| depth(&alone, near).is_none()) => EDGE,
            () => [livery[0], livery[1], livery[2], FILL_OPACITY],
        }
    };
    let pixels: Vec<[u8; 4]> = rect.points().map(pixel).collect();
    pixels.iter().any(|pixel| pixel[3] > 0).then_some((rect, pixels))
}

/// Of the nearest solid at each pixel.
fn depths(quads: &[Quad], rect: Rect, atlas: &Atlas) -> Vec<Option<i32>> {
    let (mut sheet, mut depths) = (Sheet::default(), vec![None; rect.area()]);
    for x in (rect.min.x..rect.max.x).step_by(SHEET_WIDTH as usize) {
        let part =
            Rect::new(rect.min.with_x(x), rect.size().with_x(SHEET_WIDTH)).intersection(rect);
        sheet.clear(part);
        sheet.draw(quads.iter(), atlas);
        part.points()
            .for_each(|at| depths[rect.index(at)] = sheet.pixel(at).map(|(_, depth)| depth));
    }
    depths
}
