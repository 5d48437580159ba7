//! Draws the minimap: the sketch, the main view's outline and the trains.

use ensen_art::Rect;
use ensen_world::{Car, World};
use glam::{DVec2, Vec2, Vec3};
use tiny_skia::{
    Color, FilterQuality, Paint, PathBuilder, Pixmap, PixmapPaint, PremultipliedColorU8, Stroke,
    Transform,
};

use super::eye::lift;
use super::sketch::{Ink, close_grid};
use super::{Eye, Sketch};
use crate::Projection;
use crate::camera::ground_under;

const PAPER: [u8; 3] = [13, 22, 34];
const INKS: [(Ink, [u8; 4], f32); 8] = [
    (Ink::Sea, [44, 92, 150, 120], 1.0),
    (Ink::Lowland, [62, 150, 110, 150], 1.0),
    (Ink::Upland, [150, 190, 130, 170], 1.0),
    (Ink::Coast, [110, 200, 240, 255], 1.0),
    (Ink::Building, [170, 185, 205, 190], 1.0),
    (Ink::Tunnel, [190, 140, 90, 220], 1.0),
    (Ink::Track, [255, 236, 200, 255], 1.0),
    (Ink::Station, [255, 160, 60, 255], 1.0),
];

/// A railcar from the side, heading right, in the two frames of its wheels' turn.
/// `#` is its livery, `=` its roof, `o` a window, `*` its lamp and `+` a wheel.
const TRAIN: [[&str; 7]; 2] = [
    [
        " ===========  ",
        "############# ",
        "#oo#oo#oo#ooo ",
        "#oo#oo#oo#ooo#",
        "##############",
        "#############*",
        "  ++     ++   ",
    ],
    [
        " ===========  ",
        "############# ",
        "#oo#oo#oo#ooo ",
        "#oo#oo#oo#ooo#",
        "##############",
        "#############*",
        " +  +   +  +  ",
    ],
];

/// Everything that one picture of the minimap shows.
pub struct Minimap<'a> {
    pub world: &'a World,
    pub sketch: &'a Sketch,
    pub eye: Eye,
    /// The main view, to outline.
    pub view: Option<(Projection, Rect)>,
    /// The front car of each train, heading the way that it goes.
    pub trains: &'a [Car],
    pub seconds: f64,
}

impl Minimap<'_> {
    /// Opaque RGBA pixels, row by row.
    pub fn draw(&self, width: u32, height: u32) -> Vec<u8> {
        let Some(mut picture) = Pixmap::new(width, height) else { return Vec::new() };
        picture.fill(Color::from_rgba8(PAPER[0], PAPER[1], PAPER[2], 255));
        let size = Vec2::new(width as f32, height as f32);
        let (lens, sight) = (self.eye.lens(size), self.eye.sight());
        let mut stroke =
            |lines: &mut dyn Iterator<Item = [Vec3; 2]>, [r, g, b, a]: [u8; 4], width: f32| {
                let mut path = PathBuilder::new();
                for [from, to] in lines.filter_map(|ends| lens.segment(ends.map(&sight))) {
                    path.move_to(from.x, from.y);
                    path.line_to(to.x, to.y);
                }
                let mut paint = Paint::default();
                paint.set_color_rgba8(r, g, b, a);
                if let Some(path) = path.finish() {
                    picture.stroke_path(
                        &path,
                        &paint,
                        &Stroke { width, ..Stroke::default() },
                        Transform::identity(),
                        None,
                    );
                }
            };

        let mut close = Vec::new();
        let seen = self.eye.ground_at(size * Vec2::new(0.5, 0.75), size, self.world);
        let around = seen.unwrap_or(self.eye.position.truncate().as_dvec2());
        let distance =
            lift(around.extend(self.world.surface_at(around))).distance(self.eye.position);
        close_grid(self.world, around, distance * 600.0 / size.y.min(900.0), &mut close);
        for (ink, colour, width) in INKS {
            let lines = self.sketch.lines.iter().chain(&close).filter(|line| line.0 == ink);
            stroke(&mut lines.map(|line| line.1), colour, width);
        }
        let outline = self.view_outline();
        stroke(&mut outline.windows(2).map(|ends| [ends[0], ends[1]]), [255, 226, 60, 255], 1.8);

        let mut trains: Vec<(Vec3, &Car)> = self
            .trains
            .iter()
            .filter_map(|car| Some((lens.point(sight(lift(car.position)))?, car)))
            .collect();
        trains.sort_by(|a, b| a.0.z.total_cmp(&b.0.z));
        for (at, car) in trains {
            let goes_left = (sight(lift(car.position + car.heading.extend(0.0)))
                - sight(lift(car.position)))
            .x < 0.0;
            // True to size when near. Far off it shrinks more slowly, or it would vanish.
            let tile = Eye::tile_pixels(&lens, at.z);
            let scale = (tile / 9.0).max(0.95 * tile.powf(0.35));
            self.draw_train(
                &mut picture,
                car,
                at.truncate(),
                Vec2::new(if goes_left { -scale } else { scale }, scale),
            );
        }
        picture.take()
    }

    /// Where the main view's edges meet the ground, within the map.
    fn view_outline(&self) -> Vec<Vec3> {
        const STOPS: i32 = 6;
        let Some((projection, viewport)) = self.view else { return Vec::new() };
        let corners = [DVec2::ZERO, DVec2::X, DVec2::ONE, DVec2::Y, DVec2::ZERO, DVec2::ZERO];
        let point = |stop: i32| {
            let side = (stop / STOPS) as usize;
            let share =
                corners[side].lerp(corners[side + 1], f64::from(stop % STOPS) / f64::from(STOPS));
            let screen = viewport.min.as_dvec2() + share * viewport.size().as_dvec2();
            lift(ground_under(self.world, &projection, screen))
        };
        (0..=4 * STOPS).map(point).collect()
    }

    fn draw_train(&self, picture: &mut Pixmap, car: &Car, at: Vec2, scale: Vec2) {
        let rows = TRAIN[(self.seconds * 4.0) as usize % 2];
        let size = Vec2::new(rows[0].len() as f32, rows.len() as f32);
        let Some(mut sprite) = Pixmap::new(size.x as u32, size.y as u32) else { return };
        for (pixel, symbol) in
            sprite.pixels_mut().iter_mut().zip(rows.iter().flat_map(|row| row.chars()))
        {
            let [red, green, blue] = match symbol {
                '#' => car.livery.map(|channel| channel.saturating_add(35)),
                '=' | '+' => [225, 228, 232],
                'o' | '*' => [255, 246, 200],
                _ => continue,
            };
            *pixel = PremultipliedColorU8::from_rgba(red, green, blue, 255).unwrap_or(*pixel);
        }
        let corner = at - size * scale * Vec2::new(0.5, 1.0);
        let quality = if scale.y < 2.0 { FilterQuality::Bilinear } else { FilterQuality::Nearest };
        let paint = PixmapPaint { quality, ..PixmapPaint::default() };
        let place = Transform::from_row(scale.x, 0.0, 0.0, scale.y, corner.x, corner.y);
        picture.draw_pixmap(0, 0, sprite.as_ref(), &paint, place, None);
    }
}
