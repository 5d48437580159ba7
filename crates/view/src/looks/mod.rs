//! A *look* names a sprite: everything that its pixels depend on, in view space, and nothing else.

mod cover;
mod crag;
mod deck;
mod land;
mod railway;
mod road;
mod soil;
mod tramway;
mod wall;

use std::f32::consts::TAU;
use std::sync::Arc;

pub use cover::{CoverLook, Growth};
pub use crag::{Crag, CragLook};
pub use deck::{DeckLook, RoadModels};
use ensen_art::{Dress, Figure, Library, ModelId, STEP, Season, TILE, Zoom};
use ensen_world::road::RoadKind;
use ensen_world::{CargoId, Catalogue};
use glam::{Affine3A, Mat3, Vec3};
pub use land::LandLook;
pub(crate) use land::{DEEP, water_colour};
pub use railway::{RailwayModels, Span, TrackLook};
pub(crate) use soil::surface_colour;
pub use tramway::{TramLook, TramModels};
pub use wall::{WallLook, WallMaterial};

const FRAMES_PER_SECOND: f32 = 6.0;
/// Headings of a model in a full turn.
pub const HEADINGS: u8 = 32;
/// Pitches of a car for each step that it climbs in a tile.
pub const PITCHES_PER_STEP: f64 = 8.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Look {
    Land(LandLook),
    Wall(WallLook),
    Cover(CoverLook),
    Crag(CragLook),
    Track(TrackLook),
    Deck(DeckLook),
    Tramway(TramLook),
    /// The mouth of a road's tunnel, which runs along its heading.
    RoadPortal {
        heading: u8,
        kind: RoadKind,
    },
    Model(ModelLook),
    /// A column that hangs `steps` down from its origin, with the ground `drop` steps below that.
    Pier {
        heading: u8,
        steps: u8,
        drop: u8,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ModelLook {
    pub model: ModelId,
    pub dress: Dress,
    pub heading: u8,
    pub pitch: i8,
    /// In per cent.
    pub scale: u8,
    pub is_sheer: bool,
}

impl ModelLook {
    pub fn new(model: ModelId, heading: u8) -> Self {
        Self {
            model,
            dress: Dress::default(),
            heading: heading % HEADINGS,
            pitch: 0,
            scale: 100,
            is_sheer: false,
        }
    }
}

#[derive(Debug, thiserror::Error)]
#[error("there is no model called {0:?}")]
pub struct MissingModel(pub String);

/// The models of everything in a catalogue, in one season.
#[derive(Clone, Debug)]
pub struct Art {
    library: Arc<Library>,
    pub season: Season,
    pub(crate) folder: Option<Arc<crate::SpriteFolder>>,
    pub(crate) structures: Vec<StructureModel>,
    /// Each with the radius of its crown.
    trees: Vec<(ModelId, f32)>,
    /// An intermediate car and a cab for each type.
    pub(crate) stock: Vec<[ModelId; 2]>,
    /// For each wagon: empty, and with each cargo that it can carry.
    pub(crate) wagons: Vec<Vec<(Option<CargoId>, ModelId)>>,
    /// For each cargo.
    pub(crate) heaps: Vec<[ModelId; 2]>,
    pub(crate) railway: RailwayModels,
    roads: RoadModels,
    pub(crate) trams: TramModels,
    street_lamp: ModelId,
    /// Each with the number of its colourings.
    pub(crate) motors: Vec<(ModelId, u8)>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct StructureModel {
    pub model: ModelId,
    pub colourings: u8,
    pub frames: u8,
    pub pace: f32,
}

impl Art {
    pub fn new(library: Arc<Library>, catalogue: &Catalogue) -> Result<Self, MissingModel> {
        let find = |name: &str| library.find(name).ok_or_else(|| MissingModel(name.to_owned()));
        let structures = catalogue.structures.iter().map(|kind| {
            let model = find(&kind.name)?;
            let colourings = library.model(model).variants.len() as u8 + 1;
            let (frames, pace) = (
                library.model(model).frames,
                library.model(model).pace.unwrap_or(FRAMES_PER_SECOND),
            );
            Ok(StructureModel { model, colourings, frames, pace })
        });
        let trees = catalogue.trees.iter().map(|kind| {
            let model = find(&kind.name)?;
            let bounds = library.bounds(model);
            Ok((model, bounds.min.abs().max(bounds.max).truncate().max_element()))
        });
        let motors = ["street_car", "street_lorry"].into_iter().map(|name| {
            find(name).map(|model| (model, library.model(model).variants.len() as u8 + 1))
        });
        let stock = catalogue.stock.iter().map(|s| Ok([find(&s.car_model)?, find(&s.cab_model)?]));
        let wagons = catalogue.wagons.iter().map(|wagon| {
            let laden = wagon.loads.iter().map(|(cargo, model)| (Some(*cargo), model));
            [(None, &wagon.model)]
                .into_iter()
                .chain(laden)
                .map(|(cargo, model)| Ok((cargo, find(model)?)))
                .collect()
        });
        let heaps =
            catalogue.cargoes.iter().map(|it| Ok([find(&it.heaps[0])?, find(&it.heaps[1])?]));
        Ok(Self {
            wagons: wagons.collect::<Result<_, _>>()?,
            heaps: heaps.collect::<Result<_, _>>()?,
            structures: structures.collect::<Result<_, _>>()?,
            trees: trees.collect::<Result<_, _>>()?,
            stock: stock.collect::<Result<_, _>>()?,
            railway: RailwayModels::new(find)?,
            roads: RoadModels::new(find)?,
            trams: TramModels::new(find)?,
            street_lamp: find("street_lamp")?,
            motors: motors.collect::<Result<_, _>>()?,
            season: Season::default(),
            folder: None,
            library,
        })
    }

    /// Its sprites are taken from there, and kept there.
    pub fn kept_in(self, folder: Option<crate::SpriteFolder>) -> Self {
        Self { folder: folder.map(Arc::new), ..self }
    }

    /// All that its sprites depend on, but for the season and the program itself.
    pub(crate) fn description(&self) -> String {
        format!("{:?}", Self { season: Season::default(), folder: None, ..self.clone() })
    }

    pub fn in_season(&self, season: Season) -> Arc<Self> {
        Arc::new(Self { season, ..self.clone() })
    }

    fn is_still(&self, model: ModelId) -> bool {
        let motors = self.motors.iter().map(|(motor, _)| motor);
        !self
            .stock
            .iter()
            .flatten()
            .chain(motors)
            .chain(self.wagons.iter().flatten().map(|(_, model)| model))
            .chain(&self.railway.crowds)
            .chain(&self.trams.queues)
            .any(|&other| other == model)
    }

    pub(crate) fn is_structure(&self, look: Look) -> bool {
        let Look::Model(ModelLook { model, .. }) = look else { return false };
        self.structures.iter().any(|structure| structure.model == model)
    }

    /// The solids that a look shows. Land and walls have none.
    pub fn figure(&self, look: Look, zoom: Zoom) -> Figure {
        match look {
            Look::Land(_) | Look::Wall(_) => Figure::default(),
            Look::Cover(cover) => cover.figure(self, zoom),
            Look::Crag(crag) => crag.figure(self.season),
            Look::Track(track) => track.figure(self, zoom),
            Look::Deck(deck) => deck.figure(self),
            Look::Tramway(tramway) => tramway.figure(self),
            Look::RoadPortal { heading, kind } => deck::portal(self, kind, heading),
            Look::Pier { heading, steps, .. } => {
                let (mut column, drum) = (Figure::default(), self.plain(self.railway.pier));
                for step in 1..=steps {
                    let down = Affine3A::from_translation(Vec3::NEG_Z * STEP * f32::from(step));
                    column.add(&drum, down * turn(heading));
                }
                column
            }
            Look::Model(ModelLook { model, dress, heading, pitch, scale, .. }) => {
                let climb = f32::from(pitch) / PITCHES_PER_STEP as f32 * STEP / TILE;
                let scale = Affine3A::from_scale(Vec3::splat(f32::from(scale) / 100.0));
                self.library
                    .figure(model, dress)
                    .in_season(self.season, self.is_still(model))
                    .moved(turn(heading) * slant(climb) * scale)
            }
        }
    }

    /// The rest of a look's animation, in the order that it plays.
    pub(crate) fn later_frames(&self, look: Look) -> Vec<Look> {
        let Look::Model(now) = look else { return Vec::new() };
        let frames = self.library.model(now.model).frames;
        let later = (now.dress.frame + 1..frames).chain(0..now.dress.frame);
        later
            .map(|frame| Look::Model(ModelLook { dress: Dress { frame, ..now.dress }, ..now }))
            .collect()
    }

    fn plain(&self, model: ModelId) -> Figure {
        self.library.figure(model, Dress::default()).in_season(self.season, true)
    }
}

/// A number that stands for one look, and is far quicker to find it by.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Key(u64);

/// Each has its own way of making keys.
#[derive(Clone, Copy)]
pub(crate) enum Family {
    Land,
    Cover,
    SheerCover,
    Wall,
    Model,
    SheerModel,
}

impl Key {
    pub const NONE: Self = Self(u64::MAX);
    pub const SLOTS: usize = 1 << 13;

    #[inline(always)]
    pub fn slot(self) -> usize {
        (self.0.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - Self::SLOTS.ilog2())) as usize
    }

    /// `bits` has its top byte clear.
    #[inline(always)]
    pub fn new(family: Family, bits: u64) -> Self {
        Self(bits | (family as u64) << 56)
    }
}

impl Look {
    /// For those that have one of their own. Land and cover have theirs from their tiles.
    #[inline(always)]
    pub(crate) fn key(&self) -> Option<Key> {
        let (family, [a, b, c, d, e, f, g]) = match *self {
            Self::Wall(wall) => (Family::Wall, wall.bytes()),
            Self::Model(ModelLook {
                model,
                dress: Dress { variant, frame, livery: None },
                heading,
                pitch,
                scale,
                is_sheer,
            }) => {
                let [low, high] = model.index().to_le_bytes();
                let family = if is_sheer { Family::SheerModel } else { Family::Model };
                (family, [low, high, variant, frame, heading, pitch as u8, scale])
            }
            _ => return None,
        };
        Some(Key::new(family, u64::from_le_bytes([a, b, c, d, e, f, g, 0])))
    }

    /// The look that a see-through one is made from.
    pub(crate) fn solid(self) -> Self {
        match self {
            Self::Cover(cover) => Self::Cover(CoverLook { is_sheer: false, ..cover }),
            Self::Model(model) => Self::Model(ModelLook { is_sheer: false, ..model }),
            _ => self,
        }
    }

    /// The height of the ground that its shadow falls on, in model units.
    pub(crate) fn ground(self) -> f32 {
        match self {
            Self::Track(TrackLook { drop, .. }) => -STEP * f32::from(drop),
            Self::Deck(DeckLook { drop, .. }) => -STEP * f32::from(drop) / 2.0,
            Self::Pier { steps, drop, .. } => -STEP * f32::from(steps + drop),
            _ => 0.0,
        }
    }
}

/// Quarter turns are exact, so that a building stays within its cells.
fn turn(heading: u8) -> Affine3A {
    let (sin, cos) = (f32::from(heading) * TAU / f32::from(HEADINGS)).sin_cos();
    let [sin, cos] = [sin, cos].map(|part| if part.abs() < 1e-4 { 0.0 } else { part });
    Affine3A::from_mat3(Mat3::from_cols(
        Vec3::new(cos, sin, 0.0),
        Vec3::new(-sin, cos, 0.0),
        Vec3::Z,
    ))
}

/// Climbs along x. Uprights stay upright, since heights are drawn exaggerated.
fn slant(climb: f32) -> Affine3A {
    Affine3A::from_mat3(Mat3::from_cols(Vec3::new(1.0, 0.0, climb), Vec3::Y, Vec3::Z))
}
