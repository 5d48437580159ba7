//! Lines of equal height.

use ensen_world::{Cover, Height, Tile, TileRect, World};
use glam::DVec3;

/// The pieces of contour in an area, `interval` steps apart. Each lies half a step below a multiple
/// of that, so that none runs along level land. They keep off water and buildings.
pub fn contours(
    world: &World,
    area: TileRect,
    interval: Height,
) -> impl Iterator<Item = [DVec3; 2]> {
    let tiles =
        area.intersection(world.area()).tiles().filter_map(|at| Some((at, world.tile(at)?)));
    tiles.filter(|(_, tile)| tile.cover != Cover::BUILT && !tile.is_wet()).flat_map(
        move |(at, tile)| {
            let levels =
                (tile.base + 1..=tile.top()).filter(move |level| level.rem_euclid(interval) == 0);
            levels.flat_map(move |level| {
                let level = f64::from(level) - 0.5;
                let corner = move |index: usize| {
                    ((at + Tile::CORNERS[index % 4]).centre() - 0.5)
                        .extend(tile.corners()[index % 4].into())
                };
                let mut crossings = (0..4).filter_map(move |side| {
                    let (from, to) = (corner(side), corner(side + 1));
                    ((from.z < level) != (to.z < level))
                        .then(|| from.lerp(to, (level - from.z) / (to.z - from.z)))
                });
                std::iter::from_fn(move || Some([crossings.next()?, crossings.next()?]))
            })
        },
    )
}
