//! Maps of what the simulation knows about each place.

use ensen_world::{CHUNK, CHUNK_LEVEL, StationId, TilePos, TileRect, World};
use glam::IVec2;

use ensen_sim::{Catchment, Game, closeness, local_value, rail_value};

/// Tiles from its middle to the edge of the square over which people are spread.
const SPREAD: i32 = 3;
const MAX_ROAD_CHUNKS: usize = 1024;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Overlay {
    Catchment,
    LandValue,
    Population,
    /// People and places, less the share of their trips that goes by train.
    Unserved,
    Crowding,
    /// How full each road is in the rush hour.
    RoadTraffic,
    TravelTime(StationId),
    /// It has no shades: only industries, and what flows between them.
    Freight,
}

impl Overlay {
    /// The seconds of train time at which a journey's shade is full.
    pub const LONGEST_JOURNEY: f32 = 900.0;
    /// The residents to a tile at which their shade is full.
    pub const DENSEST: f32 = 100.0;
}

/// A shade from 0 to 1, or none, for each square of `stride` tiles in an area.
pub struct Shading {
    /// Counted in squares.
    pub squares: TileRect,
    pub stride: i32,
    shades: Vec<Option<f32>>,
}

impl Shading {
    fn index(&self, square: TilePos) -> usize {
        let within = square - self.squares.min;
        (within.y * self.squares.size().x + within.x) as usize
    }

    pub fn get(&self, square: TilePos) -> Option<f32> {
        self.squares.contains(square).then(|| self.shades[self.index(square)])?
    }

    fn tiles(&self) -> TileRect {
        TileRect::new(
            TilePos::new(self.squares.min.x * self.stride, self.squares.min.y * self.stride),
            self.squares.size() * self.stride,
        )
    }

    fn change(&mut self, area: TileRect, new: impl Fn(TilePos, Option<f32>) -> Option<f32>) {
        for square in area.in_squares_of(self.stride).intersection(self.squares).tiles() {
            let (index, middle) = (
                self.index(square),
                TilePos::new(square.x * self.stride, square.y * self.stride)
                    + IVec2::splat(self.stride / 2),
            );
            self.shades[index] = new(middle, self.shades[index]);
        }
    }

    /// Shades each tile of a catchment by its walk, where `is_better` than what is there.
    fn add_catchment(
        &mut self,
        catchment: &Catchment,
        shade: impl Fn(u8) -> f32,
        better: fn(f32, f32) -> f32,
    ) {
        self.change(catchment.area, |at, old| {
            catchment.walk(at).map(&shade).into_iter().chain(old).reduce(better)
        });
    }

    /// People to a tile.
    fn add_people(&mut self, world: &World, people: impl Fn(TilePos, ensen_world::Uses) -> f32) {
        for structure in world.structures_in(self.tiles().grown(SPREAD)) {
            let around =
                TileRect::of(structure.at).grown(if self.stride > SPREAD { 0 } else { SPREAD });
            let tiles = around.in_squares_of(self.stride).size().element_product()
                * self.stride
                * self.stride;
            let each = people(structure.at, world.catalogue().structure(structure.kind).uses)
                / tiles as f32;
            if each > 0.0 {
                self.change(around, |_, old| Some(old.unwrap_or(0.0) + each));
            }
        }
    }

    fn map(&mut self, new: impl Fn(f32) -> f32) {
        self.shades.iter_mut().flatten().for_each(|shade| *shade = new(*shade).clamp(0.0, 1.0));
    }
}

impl Shading {
    pub fn of(game: &Game, overlay: Overlay, area: TileRect, stride: i32) -> Self {
        let squares = area.intersection(game.world().area()).in_squares_of(stride);
        let mut shading =
            Self { squares, stride, shades: vec![None; squares.size().element_product() as usize] };
        let in_view = |reach: TileRect| reach.intersection(area).size().min_element() > 0;
        let stations: Vec<_> = game
            .demand()
            .stations()
            .filter(|(_, station)| in_view(station.catchment.area))
            .collect();
        let by_density = |people: f32| (people / Overlay::DENSEST).sqrt();
        match overlay {
            Overlay::Catchment => {
                let near = |id: &StationId| {
                    game.world().station_position(*id).is_some_and(|at| {
                        area.grown(40).contains(TilePos::containing(at.truncate()))
                    })
                };
                for id in game.world().stations().map(|(id, _)| id).filter(near) {
                    shading.add_catchment(
                        &game.demand().catchment(id, game.world()),
                        |walk| 1.0 - f32::from(walk) / f32::from(Catchment::LONGEST_WALK),
                        f32::max,
                    );
                }
            }
            Overlay::Freight => {}
            Overlay::LandValue => {
                shading.add_people(game.world(), |_, uses| uses.total() as f32);
                shading.map(|density| local_value(density) / 100.0);
                for (_, station) in stations.iter().filter(|(_, station)| station.access >= 1.0) {
                    shading.add_catchment(
                        &station.catchment,
                        |walk| rail_value(station, walk) / 100.0,
                        f32::max,
                    );
                }
            }
            Overlay::Population => {
                shading.add_people(game.world(), |_, uses| uses.homes as f32);
                shading.map(by_density);
            }
            Overlay::Unserved => {
                let mut served = Self { shades: shading.shades.clone(), ..shading };
                for (_, station) in stations {
                    let share = (2.0 * station.rail_share).min(1.0) * station.content;
                    served.add_catchment(
                        &station.catchment,
                        |walk| share * closeness(walk).sqrt(),
                        f32::max,
                    );
                }
                let square = |at: TilePos| TileRect::of(at).in_squares_of(stride).min;
                shading.add_people(game.world(), |at, uses| {
                    uses.total() as f32 * (1.0 - served.get(square(at)).unwrap_or(0.0))
                });
                shading.map(by_density);
            }
            Overlay::Crowding => {
                for (id, station) in stations.into_iter().filter(|(_, station)| station.is_served) {
                    let crowding =
                        game.passengers().crowding(id).max(2.0 * (1.0 - station.content)).min(1.0);
                    shading.change(station.catchment.area, |at, old| {
                        game.demand().own_walk(id, at).map(|_| crowding).or(old)
                    });
                }
            }
            Overlay::RoadTraffic => {
                let chunks = area.intersection(game.world().area()).in_squares_of(CHUNK);
                // A wider view would take too long, and its roads are too fine to see.
                for chunk in chunks.tiles().take(MAX_ROAD_CHUNKS) {
                    let chunk = game.world().square_area(CHUNK_LEVEL, chunk);
                    for (at, flow) in game.traffic().flows_in(game.world(), chunk) {
                        shading.change(TileRect::of(at), |_, old| {
                            Some(flow.load.min(1.0).max(old.unwrap_or(0.0)))
                        });
                    }
                }
            }
            Overlay::TravelTime(from) => {
                for (id, seconds) in game.demand().seconds_from(from) {
                    let Some(station) = game.demand().at(id) else { continue };
                    shading.add_catchment(
                        &station.catchment,
                        |walk| ((seconds + f32::from(walk)) / Overlay::LONGEST_JOURNEY).min(1.0),
                        f32::min,
                    );
                }
            }
        }
        shading
    }
}
