//! Small pictures for lists: of a game, of a building or a tree, and of a map from above.

use bevy::math::IVec2;
use bevy_egui::egui;
use ensen_art::texel::Daylight;
use ensen_art::{Rect, Zoom};
use ensen_sim::Game;

use ensen_view::{Atlas, Camera, Projection, Rotation, Scene, plan};
use ensen_world::generate::TownPlan;
use ensen_world::{
    Builder, Cover, Facing, Structure, StructureId, Surface, Tile, TilePos, TileRect, World,
};

use crate::game::session::Library;
use crate::stage::{Traffic, pixels};

pub const OF_GAME: IVec2 = IVec2::new(320, 180);
const OF_THING: IVec2 = IVec2::splat(72);

pub struct Portrait {
    pub size: IVec2,
    /// RGBA, row by row.
    pub pixels: Vec<u8>,
}

impl Portrait {
    pub fn texture(&self, context: &egui::Context) -> egui::TextureHandle {
        let image =
            egui::ColorImage::from_rgba_unmultiplied(self.size.as_usizevec2().into(), &self.pixels);
        context.load_texture("portrait", image, egui::TextureOptions::LINEAR)
    }

    /// Each pixel is the mean of a square of `by` by `by`.
    fn shrunk(self, by: i32) -> Self {
        let (whole, size) = (Rect::new(IVec2::ZERO, self.size), self.size / by);
        let pixel = |at: IVec2| {
            let square = Rect::new(at * by, IVec2::splat(by));
            let sum = |channel: usize| {
                square
                    .points()
                    .map(|at| i32::from(self.pixels[4 * whole.index(at) + channel]))
                    .sum::<i32>()
            };
            [0, 1, 2, 3].map(|channel| (sum(channel) / (by * by)) as u8)
        };
        Self { size, pixels: Rect::new(IVec2::ZERO, size).points().flat_map(pixel).collect() }
    }
}

fn paint(scene: &Scene, atlas: &mut Atlas, projection: Projection, viewport: Rect) -> Portrait {
    let noon = Daylight { backdrop: super::BACKDROP, ..Daylight::at(12.0, 0.0) };
    let pixels = pixels(scene, atlas, (projection, viewport), &noon);
    Portrait { size: viewport.size(), pixels: bytemuck::cast_slice(&pixels).to_vec() }
}

/// The atlas must be of the camera's zoom.
pub fn of_game(atlas: &mut Atlas, game: &Game, camera: Camera) -> Portrait {
    let traffic = Traffic::in_view(game, &camera, 2 * OF_GAME, 1.0);
    paint(&traffic.scene(game), atlas, camera.projection(), camera.viewport(2 * OF_GAME)).shrunk(2)
}

/// From above, with its longer side about `side` pixels.
pub fn of_map(world: &World, side: i32) -> Portrait {
    let stride = (world.area().size().max_element() + side - 1) / side;
    let squares = world.area().in_squares_of(stride);
    let pixel = |square: TilePos| {
        let (symbol, colour) =
            plan::swatch(world, TilePos::new(square.x * stride, square.y * stride), stride)?;
        let shade = if symbol == plan::Symbol::Wood { 200.0 } else { 255.0 };
        Some((colour * shade).extend(255.0).to_array().map(|channel| channel as u8))
    };
    Portrait {
        size: squares.size(),
        pixels: squares.tiles().flat_map(|square| pixel(square).unwrap_or_default()).collect(),
    }
}

/// Draws buildings and trees on a lawn, each at the closest zoom at which it fits.
pub struct Studio {
    library: Library,
    atlases: [Atlas; 5],
}

impl Studio {
    const PLACE: TilePos = TilePos::new(40, 40);

    pub fn new(library: Library) -> Self {
        Self { atlases: Zoom::ALL.map(|zoom| Atlas::new(library.art.clone(), zoom)), library }
    }

    pub fn structure(&mut self, id: StructureId) -> Portrait {
        let kind = self.library.catalogue.structure(id);
        let ground = if kind.floats { Tile { water: 0, ..Tile::flat(-3) } } else { Tile::flat(0) };
        let mut world = World::new(self.library.catalogue.clone(), IVec2::splat(96), |_| ground);
        world.change(|builder| {
            builder.raise(Structure::new(id, Self::PLACE, Facing::South, 0)).ok()
        });
        self.shoot(&world, TileRect::new(Self::PLACE, kind.size), kind.height)
    }

    pub fn tree(&mut self, species: u8) -> Portrait {
        let tile = |at| Tile {
            cover: if at == Self::PLACE { Cover::trees(species, 3) } else { Cover::BARE },
            ..Tile::flat(0)
        };
        let world = World::new(self.library.catalogue.clone(), IVec2::splat(96), tile);
        self.shoot(
            &world,
            TileRect::new(Self::PLACE, IVec2::ONE),
            world.catalogue().trees[usize::from(species)].height - 1,
        )
    }

    pub fn village(&mut self) -> Portrait {
        let plan = TownPlan {
            name: String::new(),
            at: Self::PLACE,
            radius: 4.0,
            area: None,
            density: 0.5,
            block: IVec2::new(3, 2),
            generator: TownPlan::GENERATOR,
        };
        self.scenery(2, |builder| plan.lay_out(builder, 0))
    }

    pub fn field(&mut self, crop: u8) -> Portrait {
        let plot = TileRect::new(Self::PLACE, IVec2::ONE);
        self.scenery(0, |builder| {
            builder.cultivate(plot, |_, tile| Tile { ground: Surface::Field(crop).into(), ..tile })
        })
    }

    fn scenery<T>(&mut self, reach: i32, build: impl FnOnce(&mut Builder) -> T) -> Portrait {
        let mut world =
            World::new(self.library.catalogue.clone(), IVec2::splat(96), |_| Tile::flat(0));
        world.change(build);
        self.shoot(&world, TileRect::new(Self::PLACE, IVec2::ONE).grown(reach), 1)
    }

    fn shoot(&mut self, world: &World, plot: TileRect, height: i16) -> Portrait {
        let seen = |zoom: Zoom| {
            let projection = Projection::new(Rotation::default(), zoom);
            (projection, projection.box_on_screen(projection.cells(plot), 0, i32::from(height) - 1))
        };
        let fits = |zoom: &Zoom| seen(*zoom).1.size().max_element() <= OF_THING.x * 5 / 4;
        let zoom = Zoom::ALL.into_iter().rev().find(fits).unwrap_or(Zoom::ALL[0]);
        let (projection, seen) = seen(zoom);
        paint(
            &Scene::of(world),
            &mut self.atlases[zoom.index()],
            projection,
            Rect::new((seen.min + seen.max - OF_THING) / 2, OF_THING),
        )
    }
}
