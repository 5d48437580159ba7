//! Draws scenes, and holds the pictures up to the oracle.

use ensen_sim::Motors;
use ensen_world::{CHUNK, CHUNK_LEVEL, Motor};
use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock, Mutex, MutexGuard};

use ensen_art::texel::Daylight;
use ensen_art::{Model, Rect, Tint, Zoom};
use ensen_content::Content;
use ensen_formats::{Preset, Recipe};
use ensen_sim::Game;
use ensen_view::looks::Art;
use ensen_view::paint::{Bands, Canvas};
use ensen_view::{Atlas, Cull, Frame, Projection, Rotation, Scene};
use ensen_world::track::{Waypoint, course};
use ensen_world::{Car, Catalogue, Height, Tile, TilePos, World};
use glam::{DVec2, DVec3, IVec2};

use crate::oracle::{Hit, Oracle, SAMPLE};

/// In steps: three sixteenths of a pixel at the largest zoom. Nearer than that is a tie.
pub const TIE: f64 = 3.0 / 256.0;
/// A ray that passes this many pixels from an edge may fall on either side of it.
const GRAZING: f64 = 0.004;

pub struct Studio {
    pub catalogue: Arc<Catalogue>,
    pub art: Arc<Art>,
    atlases: [Mutex<Atlas>; 5],
}

/// Shared, so that each sprite is baked once.
pub static STUDIO: LazyLock<Studio> = LazyLock::new(|| Studio::with(Vec::new()));

pub fn views() -> impl Iterator<Item = Projection> {
    Zoom::ALL
        .into_iter()
        .flat_map(|zoom| Rotation::ALL.map(|rotation| Projection::new(rotation, zoom)))
}

/// What the oracle sees a hair to each side of a pixel's sample.
pub fn grazing_hits(oracle: &Oracle, pixel: IVec2) -> impl Iterator<Item = Option<Hit>> {
    [DVec2::X, DVec2::Y, DVec2::NEG_X, DVec2::NEG_Y]
        .into_iter()
        .map(move |side| oracle.draw(Rect::new(pixel, IVec2::ONE), SAMPLE + side * GRAZING)[0])
}

pub fn plain(side: i32) -> World {
    World::new(STUDIO.catalogue.clone(), IVec2::splat(side), |_| Tile::flat(0))
}

/// Straight and level, on whatever bed the land calls for.
pub fn lay_track(world: &mut World, ends: [TilePos; 2], level: Height) {
    let pieces =
        course(&ends.map(|at| Waypoint { at, level: None, arms: None }), level, (0.0, false))
            .unwrap();
    world
        .build(|builder| pieces.into_iter().try_for_each(|(_, piece)| builder.lay(piece).map(drop)))
        .unwrap();
}

pub fn car_at(position: DVec3, heading: DVec2) -> Car {
    Car {
        train: 0,
        index: 0,
        stock: 0,
        has_cab: false,
        wagon: None,
        livery: [200, 0, 0],
        position,
        heading,
        climb: 0.0,
    }
}

impl Studio {
    pub fn with(models: Vec<(String, Model)>) -> Self {
        let Content { library, catalogue, .. } = Content::with_models(models).unwrap();
        let art = Arc::new(Art::new(library, &catalogue).unwrap());
        Self {
            atlases: Zoom::ALL.map(|zoom| Mutex::new(Atlas::new(art.clone(), zoom))),
            catalogue,
            art,
        }
    }

    pub fn atlas(&self, zoom: Zoom) -> MutexGuard<'_, Atlas> {
        self.atlases[zoom.index()].lock().unwrap_or_else(|poisoned| poisoned.into_inner())
    }

    pub fn preset(&self, preset: Preset, side: i32) -> Game {
        let recipe = Recipe::new(preset, IVec2::splat(side), 5);
        recipe
            .scenario(&self.catalogue, &Default::default())
            .unwrap()
            .open(&self.catalogue)
            .unwrap()
            .game
    }

    pub fn showcase(&self) -> Game {
        ensen_formats::open("showcase".as_ref(), &self.catalogue).unwrap().game
    }

    pub fn frame(
        &self,
        scene: &Scene,
        projection: Projection,
        viewport: Rect,
        cull: Cull,
    ) -> Frame {
        let mut frame = Frame::whole(projection, viewport);
        frame.stack(scene, &mut self.atlas(projection.zoom()), cull);
        frame
    }

    /// At dusk, so that sunshine and night lights both show.
    pub fn picture(&self, frame: &Frame) -> Vec<u32> {
        let mut pixels = vec![0; frame.viewport.area()];
        Bands::default().paint(
            &frame.passes()[0],
            &self.atlas(frame.projection.zoom()),
            &Daylight::at(18.5, 0.0),
            &mut pixels,
        );
        pixels
    }

    /// The opaque sprites alone.
    pub fn solids(&self, frame: &Frame) -> Canvas {
        let mut canvas = <Canvas>::default();
        canvas.clear(frame.viewport);
        canvas.draw(
            frame.passes()[0].stack.solids.iter().rev(),
            &self.atlas(frame.projection.zoom()),
        );
        canvas
    }

    pub fn oracle(&self, scene: &Scene, projection: Projection) -> Oracle {
        Oracle::new(scene, &self.art, projection.rotation(), projection.zoom())
    }

    /// Checks a view against the oracle, and with and without the cull. Gives the pixels of the map.
    pub fn check(
        &self,
        what: &str,
        scene: &Scene,
        oracle: &Oracle,
        projection: Projection,
        viewport: Rect,
    ) -> usize {
        let frame = self.frame(scene, projection, viewport, Cull::DropHidden);
        let hits = oracle.draw(viewport, SAMPLE);
        let wrong = self.wrong_pixels(&frame, oracle, &hits);
        assert!(
            wrong.is_empty(),
            "{what}, {projection:?}, {viewport:?}: {} wrong pixels, such as {}",
            wrong.len(),
            wrong[0]
        );
        let unculled = self.frame(scene, projection, viewport, Cull::KeepHidden);
        assert!(
            self.picture(&frame) == self.picture(&unculled),
            "{what}, {projection:?}, {viewport:?}: the cull changed the picture"
        );
        hits.iter().flatten().count()
    }

    /// A pixel is right if it is at the oracle's depth, and has the texel of the oracle's model,
    /// in the tint of a sprite that stands there.
    pub fn wrong_pixels(
        &self,
        frame: &Frame,
        oracle: &Oracle,
        hits: &[Option<Hit>],
    ) -> Vec<String> {
        let canvas = self.solids(frame);
        let atlas = self.atlas(frame.projection.zoom());
        let mut tints = BTreeMap::<[i32; 2], Vec<Tint>>::new();
        for quad in &frame.passes()[0].stack.solids {
            tints.entry(quad.at.into()).or_default().push(quad.tint);
        }
        let is_right = |pixel: IVec2, hit: Option<Hit>| match (canvas.pixel(pixel), hit) {
            (Some((texel, depth)), Some(hit))
                if (f64::from(depth) / 256.0 - hit.height).abs() <= TIE =>
            {
                let Some((look, origin)) =
                    oracle.things[hit.thing].sprite.filter(|_| hit.height - hit.runner_up > TIE)
                else {
                    return true;
                };
                atlas.sprite(look).body.pixel(pixel - origin).is_some_and(|(own, _)| {
                    let mut tints = tints.get(&origin.to_array()).into_iter().flatten();
                    tints.any(|tint| tint.apply(own, pixel - origin, atlas.zoom()) == texel)
                })
            }
            (painted, hit) => painted.is_none() && hit.is_none(),
        };
        let mut wrong = Vec::new();
        for (pixel, &hit) in frame.viewport.points().zip(hits) {
            if !is_right(pixel, hit) && !grazing_hits(oracle, pixel).any(|hit| is_right(pixel, hit))
            {
                let expected = hit.map(|hit| {
                    (hit.height, oracle.things[hit.thing].owner, oracle.things[hit.thing].sprite)
                });
                let painted = canvas.pixel(pixel).map(|(_, depth)| f64::from(depth) / 256.0);
                wrong.push(format!("{pixel}, at height {painted:?} instead of {expected:?}"));
            }
            if wrong.len() == 50 {
                break;
            }
        }
        wrong
    }
}

/// All over the map.
pub fn motors_of(game: &Game, motors: &mut Motors) -> Vec<Motor> {
    let world = game.world();
    let chunks = world.area().in_squares_of(CHUNK).tiles();
    game.move_motors(motors, chunks.map(|chunk| world.square_area(CHUNK_LEVEL, chunk)));
    motors.within(world.area(), 1.0).collect()
}
