//! The models by name, and the limits that each has been checked against.

use std::collections::BTreeMap;

use glam::Vec3;

use crate::assemble::{MAX_NESTING, MAX_PARTS, unfold};
use crate::{Bounds, Colour, Figure, Material, Model, TILE};

/// A sprite's depth is 16 bits, which hold 640 units.
const MAX_HEIGHT: f32 = 600.0;
const MAX_REACH: f32 = 17.0 * TILE;
/// Of variants, and of frames.
const MAX_LOOKS: usize = 48;
const MAX_LIGHTS: usize = 200;
/// In square units, as seen from the front. The time that baking takes follows it.
const MAX_SURFACE: f32 = 1_000_000.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ModelId(u16);

impl ModelId {
    pub fn index(self) -> u16 {
        self.0
    }
}

/// Which of a model's looks is meant.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Dress {
    pub variant: u8,
    pub frame: u8,
    pub livery: Option<Colour>,
}

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum ModelError {
    #[error("there is no material called {0:?}")]
    UnknownMaterial(String),
    #[error("there is no model called {0:?}")]
    UnknownModel(String),
    #[error("a part made of {0:?} has no volume")]
    NoVolume(String),
    #[error("it unfolds to more than {MAX_PARTS} parts")]
    TooDetailed,
    #[error("its parts nest more than {MAX_NESTING} deep, or it uses itself")]
    TooDeep,
    #[error("it reaches more than {MAX_REACH} units sideways or {MAX_HEIGHT} up or down")]
    TooLarge,
    #[error("it has more than {MAX_LOOKS} variants or frames")]
    TooManyLooks,
    #[error("it has more than {MAX_LIGHTS} lights")]
    TooManyLights,
    #[error(
        "the boxes around its solids cover more than {MAX_SURFACE} square units in all; a long, slanting part has a large one, so make it of several short ones"
    )]
    TooMuchSurface,
    #[error("a part made of {0:?} tapers by more than four times its size")]
    TooFlared(String),
    #[error("its pace is not from 0 to 60")]
    Pace,
}

/// Models by name, with the materials they share. Every model in it is known to unfold.
#[derive(Debug, Default)]
pub struct Library {
    pub(crate) materials: BTreeMap<String, Material>,
    /// Sorted by name, each with the room that it takes in any frame.
    models: Vec<(String, Model, Bounds)>,
    /// Of those that are drawn smaller than they were modelled.
    scales: BTreeMap<u16, f32>,
}

impl Library {
    /// Leaves out the models that do not unfold, and gives their names with the reasons.
    pub fn new(
        materials: BTreeMap<String, Material>,
        models: BTreeMap<String, Model>,
    ) -> (Self, BTreeMap<String, ModelError>) {
        let models = models.into_iter().map(|(name, model)| (name, model, Bounds::default()));
        let (mut library, mut refused) = (
            Self { materials, models: models.collect(), scales: BTreeMap::new() },
            BTreeMap::new(),
        );
        // Again and again, since a model may use one that has been left out.
        loop {
            let checks: Vec<_> =
                library.models.iter().map(|(_, model, _)| library.check(model)).collect();
            let (count, mut checks) = (checks.len(), checks.into_iter());
            library.models.retain_mut(|(name, _, bounds)| {
                let check = checks.next().expect("there is one for each model");
                check
                    .map(|found| *bounds = found)
                    .map_err(|error| refused.insert(name.clone(), error))
                    .is_ok()
            });
            if library.models.len() == count {
                return (library, refused);
            }
        }
    }

    fn check(&self, model: &Model) -> Result<Bounds, ModelError> {
        if model.variants.len().max(model.frames.into()) > MAX_LOOKS {
            return Err(ModelError::TooManyLooks);
        } else if model.pace.is_some_and(|pace| !(0.0..=60.0).contains(&pace)) {
            return Err(ModelError::Pace);
        }
        // A variant has the same solids, and can go wrong only by naming a material that there is not.
        let is_known =
            |name: &String| model.materials.contains_key(name) || self.materials.contains_key(name);
        let doubtful =
            (1..).zip(&model.variants).filter(|(_, swaps)| !swaps.values().all(is_known));
        let variants = doubtful.map(|(variant, _)| Dress { variant, ..Dress::default() });
        let frames = (1..model.frames)
            .filter(|_| model.may_move())
            .map(|frame| Dress { frame, ..Dress::default() });
        let measure = |dress: Dress| measure(&unfold(self, model, dress, 1.0)?);
        variants
            .chain(frames)
            .try_fold(measure(Dress::default())?, |all, dress| Ok(all.union(measure(dress)?)))
    }

    pub fn find(&self, name: &str) -> Option<ModelId> {
        let index = self.models.binary_search_by(|(known, ..)| known.as_str().cmp(name)).ok()?;
        Some(ModelId(index as u16))
    }

    pub fn model(&self, id: ModelId) -> &Model {
        &self.models[usize::from(id.0)].1
    }

    pub fn bounds(&self, id: ModelId) -> Bounds {
        self.models[usize::from(id.0)].2
    }

    /// Draws a model smaller by itself, but not where another uses it as a part.
    pub fn shrink(&mut self, id: ModelId, scale: f32) {
        let bounds = &mut self.models[usize::from(id.0)].2;
        (bounds.min, bounds.max) = (bounds.min * scale, bounds.max * scale);
        *self.scales.entry(id.0).or_insert(1.0) *= scale;
    }

    pub fn figure(&self, id: ModelId, dress: Dress) -> Figure {
        // Only a solid that is on the very edge of having no volume could fail in another dress.
        unfold(self, self.model(id), dress, self.scales.get(&id.0).copied().unwrap_or(1.0))
            .unwrap_or_default()
    }
}

fn measure(figure: &Figure) -> Result<Bounds, ModelError> {
    let (mut whole, mut surface) = (None::<Bounds>, 0.0);
    for bounds in figure.solids.iter().map(|solid| solid.bounds_through(glam::Affine3A::IDENTITY)) {
        let size = bounds.max - bounds.min;
        surface += (size.x + size.y) * (size.z + (size.x + size.y) / 2.0);
        whole = Some(whole.map_or(bounds, |whole| whole.union(bounds)));
    }
    let whole = whole.unwrap_or_default();
    Err(match whole.min.abs().max(whole.max.abs()) {
        reach if !reach.cmple(Vec3::new(MAX_REACH, MAX_REACH, MAX_HEIGHT)).all() => {
            ModelError::TooLarge
        }
        _ if !(..=MAX_SURFACE).contains(&surface) => ModelError::TooMuchSurface,
        _ if figure.lamps.len() > MAX_LIGHTS => ModelError::TooManyLights,
        _ => return Ok(whole),
    })
}
