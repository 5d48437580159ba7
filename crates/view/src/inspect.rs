//! Pictures of the pipeline's own work, to lay over a frame.

use ensen_art::Rect;
use glam::IVec2;

use crate::{Atlas, Pass, Quad, Role};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Overlay {
    /// The region's columns, on the land and from above.
    Region,
    /// Blockers in red, firm sprites in green and loose ones in blue, likewise.
    Occupancy,
    /// From blue, painted once, to red, painted five times or more.
    Overdraw,
    /// The sprites that the cull dropped. It needs [`crate::Cull::ListHidden`].
    Dropped,
}

type Rgba = [u8; 4];

/// Opaque pixels painted, for each pixel of the map in the picture.
#[derive(Clone, Copy, Debug, Default)]
pub struct Overdraw {
    painted: usize,
    covered: usize,
}

impl Overdraw {
    /// `picture` is the pass as painted on a transparent backdrop.
    pub fn add(&mut self, pass: &Pass, atlas: &Atlas, picture: &[u32]) {
        for quad in &pass.stack.solids {
            let (sprite, viewport) =
                (&atlas.get(quad.sprite).body, pass.viewport.shifted(-quad.at));
            self.painted += match sprite.rect().intersection(viewport) == sprite.rect() {
                true => sprite.pixel_count(),
                false => sprite.pixels().filter(|(at, ..)| viewport.contains(*at)).count(),
            };
        }
        self.covered += picture.iter().filter(|&&pixel| pixel != 0).count();
    }

    pub fn ratio(self) -> f64 {
        self.painted as f64 / self.covered.max(1) as f64
    }
}

/// An overlay the size of the pass's viewport, with straight alpha.
pub fn draw(overlay: Overlay, pass: &Pass, atlas: &Atlas) -> Vec<Rgba> {
    let tint = |quads: &[Quad], colours: &[Rgba]| {
        let counts = layers(quads, pass.viewport, atlas).into_iter();
        counts.map(|count| colours[usize::from(count).min(colours.len() - 1)]).collect()
    };
    match overlay {
        Overlay::Overdraw => {
            let heat =
                [[30, 70, 200], [30, 180, 120], [240, 220, 50], [245, 140, 30], [230, 30, 40]];
            let heat = heat.map(|[red, green, blue]| [red, green, blue, 190]);
            tint(&pass.stack.solids, &[&[[0; 4]], &heat[..]].concat())
        }
        Overlay::Dropped => {
            tint(&pass.stack.dropped, &[[0, 0, 0, 90], [255, 40, 160, 140], [255, 120, 220, 200]])
        }
        Overlay::Region | Overlay::Occupancy => cells(overlay, pass, atlas),
    }
}

fn for_each_pixel(quad: &Quad, viewport: Rect, atlas: &Atlas, mut visit: impl FnMut(usize, i32)) {
    for (at, _, depth) in atlas.get(quad.sprite).body.pixels() {
        if viewport.contains(at + quad.at) {
            visit(viewport.index(at + quad.at), depth + quad.depth);
        }
    }
}

fn layers(quads: &[Quad], viewport: Rect, atlas: &Atlas) -> Vec<u16> {
    let mut counts = vec![0_u16; viewport.area()];
    for quad in quads {
        for_each_pixel(quad, viewport, atlas, |index, _| {
            counts[index] = counts[index].saturating_add(1)
        });
    }
    counts
}

fn role_colour(role: Role) -> Rgba {
    match role {
        Role::Blocker => [235, 60, 50, 170],
        Role::Firm => [40, 200, 90, 170],
        Role::Loose => [50, 120, 255, 170],
    }
}

fn cells(overlay: Overlay, pass: &Pass, atlas: &Atlas) -> Vec<Rgba> {
    let Pass { viewport, region, occupancy, .. } = pass;
    let colour_of = |cell: IVec2| {
        let index = occupancy.index(cell);
        let object = occupancy.blocker(index).or(occupancy.listed(index).next());
        match (overlay, object) {
            (Overlay::Region, _) if cell.x % 2 == 0 => [255, 210, 60, 130],
            (Overlay::Region, _) => [60, 160, 255, 130],
            (_, Some(object)) => role_colour(occupancy.roles[object]),
            (_, None) => [20, 24, 32, 130],
        }
    };
    let cells = region.columns().flat_map(|(x, rows)| rows.map(move |y| IVec2::new(x, y)));
    let mut picture = vec![[0; 4]; viewport.area()];
    let mut depths = vec![i32::MIN; viewport.area()];
    let mut paint = |quad: &Quad, colour: Rgba| {
        for_each_pixel(quad, *viewport, atlas, |index, depth| {
            if depth >= depths[index] {
                (picture[index], depths[index]) = (colour, depth);
            }
        });
    };
    for cell in cells.clone() {
        let index = occupancy.index(cell);
        occupancy.terrain(index..index + 1).iter().for_each(|quad| paint(quad, colour_of(cell)));
    }
    for (object, &role) in region.objects.iter().zip(&occupancy.roles) {
        paint(&object.quad, if overlay == Overlay::Region { [0; 4] } else { role_colour(role) });
    }

    // The same cells from above, in the middle of the picture's lower half.
    let bounds = cells.fold(Rect::default(), |all, cell| all.union(Rect::new(cell, IVec2::ONE)));
    let side = viewport.size().min_element() * 2 / 5;
    let inset = Rect::new(
        viewport.min + (viewport.size() - side) * IVec2::new(4, 7) / 8,
        IVec2::splat(side),
    );
    for at in inset.points() {
        let within = IVec2::new(at.x - inset.min.x, inset.max.y - 1 - at.y);
        let cell = bounds.min + within * bounds.size().max_element() / side;
        let column = bounds.contains(cell).then(|| occupancy.column(cell.x));
        let is_inside = column.is_some_and(|column| (column.start..column.end).contains(&cell.y));
        let [red, green, blue, _] = if is_inside { colour_of(cell) } else { [70, 76, 88, 0] };
        picture[viewport.index(at)] = [red, green, blue, 255];
    }
    picture
}
