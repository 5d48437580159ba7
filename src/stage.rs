//! An opened game together with its art: what both the window and the commands draw.

use std::path::Path;
use std::sync::Arc;

use ensen_art::texel::Daylight;
use ensen_art::{Rect, Season, Zoom};
use ensen_content::Content;
use ensen_formats::{Opened, SavedCamera};
use ensen_sim::{DAY, Game, Motors, TICK_SECONDS};
use ensen_view::looks::Art;
use ensen_view::paint::Bands;
use ensen_view::{Atlas, Camera, Cull, Frame, Projection, Rotation, Scene};
use ensen_world::{Car, Crowd, Fixture, Gate, Motor, Signal};
use glam::IVec2;

/// What shows beyond the map's edge, as RGBA with red in the low byte.
pub const BACKDROP: u32 = 0xff2a_1e16;

pub struct Stage {
    pub game: Game,
    pub camera: Camera,
    pub art: Arc<Art>,
}

impl Stage {
    pub fn open(file: &Path, content: &Content) -> anyhow::Result<Self> {
        Self::of(ensen_formats::open(file, &content.catalogue)?, content)
    }

    pub fn of(Opened { camera, game, .. }: Opened, content: &Content) -> anyhow::Result<Self> {
        let Content { library, catalogue, .. } = &content.for_game(game.world().catalogue())?;
        Ok(Self {
            camera: camera_for(camera, &game),
            art: Art::new(library.clone(), catalogue)?
                .kept_in(crate::folders::sprites())
                .in_season(Season::on_day(game.clock().day())),
            game,
        })
    }
}

/// One whole picture, with nothing kept for the next. The atlas must be one that waits for its sprites.
pub fn pixels(
    scene: &Scene,
    atlas: &mut Atlas,
    (projection, viewport): (Projection, Rect),
    daylight: &Daylight,
) -> Vec<u32> {
    let (mut frame, mut pixels) = (Frame::whole(projection, viewport), vec![0; viewport.area()]);
    frame.stack(scene, atlas, Cull::DropHidden);
    Bands::default().paint(&frame.passes()[0], atlas, daylight, &mut pixels);
    pixels
}

pub fn camera_for(camera: SavedCamera, game: &Game) -> Camera {
    let rotation = Rotation::default().turned(camera.rotation.into());
    Camera::over(
        game.world(),
        camera.at.into(),
        rotation,
        Zoom::from_tile_width(camera.zoom).unwrap_or_default(),
    )
}

/// All that moves in a picture.
#[derive(Default)]
pub struct Traffic {
    cars: Vec<Car>,
    signals: Vec<Signal>,
    crowds: Vec<Crowd>,
    gates: Vec<Gate>,
    motors: Vec<Motor>,
    fixtures: Vec<Fixture>,
    drivers: Motors,
    seconds: f64,
}

impl Traffic {
    /// `share` is how far the picture is from the tick before to the latest one.
    pub fn in_view(game: &Game, camera: &Camera, size: IVec2, share: f64) -> Self {
        let mut traffic = Self::default();
        traffic.follow(game, camera, size, share);
        traffic
    }

    /// The same for the next picture of one game, with the same cars on its roads.
    pub fn follow(&mut self, game: &Game, camera: &Camera, size: IVec2, share: f64) {
        let area = camera.tiles_in_view(size, game.world());
        // At the smallest zoom a signal or a person is less than a pixel.
        let (signals, crowds, gates) = if camera.zoom > Zoom::ALL[0] {
            (game.rail().signals(area), game.passengers().crowds(area), game.rail().gates(area))
        } else {
            Default::default()
        };
        let seconds = game.clock().seconds() + share * TICK_SECONDS;
        // And up to the next, a motor is a speck.
        let chunks =
            (camera.zoom > Zoom::ALL[1]).then(|| camera.chunks_in_view(size, game.world()));
        let mut drivers = std::mem::take(&mut self.drivers);
        game.move_motors(&mut drivers, chunks.into_iter().flatten());
        let (cars, motors) = (game.rail().cars(area, share), drivers.within(area, share).collect());
        let mut fixtures = game.passengers().fixtures(area);
        fixtures.extend(game.rail().crossovers(area));
        fixtures.extend(game.freight().fixtures(area));
        *self = Self { fixtures, cars, signals, crowds, gates, motors, drivers, seconds };
    }

    pub fn scene<'a>(&'a self, game: &'a Game) -> Scene<'a> {
        Scene {
            cars: &self.cars,
            signals: &self.signals,
            crowds: &self.crowds,
            gates: &self.gates,
            motors: &self.motors,
            fixtures: &self.fixtures,
            seconds: self.seconds,
            ..Scene::of(game.world())
        }
    }

    /// At the game's own hour, unless `seconds_of_day` says otherwise.
    pub fn daylight(&self, game: &Game, seconds_of_day: Option<i64>) -> Daylight {
        let time = seconds_of_day.unwrap_or(game.clock().now()).rem_euclid(DAY);
        Daylight::at(time as f32 / 3600.0, self.seconds)
    }
}

pub fn front_cars(game: &Game, share: f64) -> Vec<Car> {
    game.fleet().ids().filter_map(|id| game.rail().front_car(id, share)).collect()
}
