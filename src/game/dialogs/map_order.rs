//! What the new map's dialog asks for, and the making of it.

use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use bevy::math::IVec2;
use ensen_files::{FileError, Progress};
use ensen_formats::scenario::Scenario;
use ensen_formats::{Opened, Recipe};
use ensen_import::{Heightmap, Import};
use ensen_sim::ScenarioRules;
use ensen_world::{Catalogue, MAP_SIDES};

/// A heightmap that is read when it is first needed.
pub struct Picture(pub PathBuf, pub OnceLock<Result<Heightmap, FileError>>);

impl Picture {
    fn get(&self) -> Result<&Heightmap, FileError> {
        self.1.get_or_init(|| Heightmap::read(&self.0)).as_ref().map_err(FileError::clone)
    }
}

#[derive(Clone, PartialEq)]
pub struct MapOrder {
    pub recipe: Recipe,
    pub import: Import,
    /// Only its money and the terms of the long game count.
    pub terms: ScenarioRules,
}

/// As near to the picture's own as a map can be.
pub fn natural_size(pixels: IVec2) -> IVec2 {
    let (least, most) = MAP_SIDES.into_inner();
    let scale = (least as f32 / pixels.min_element() as f32)
        .max(1.0)
        .min(most as f32 / pixels.max_element() as f32);
    (pixels.as_vec2() * scale).round().as_ivec2().clamp(IVec2::splat(least), IVec2::splat(most))
}

impl MapOrder {
    pub fn make(
        self,
        picture: Option<&Picture>,
        catalogue: &Arc<Catalogue>,
        progress: &Progress,
    ) -> anyhow::Result<Opened> {
        let scenario = match picture.map(Picture::get).transpose()? {
            Some(heightmap) => {
                let size =
                    self.import.size.or(Some(natural_size(heightmap.size(self.import.quarters))));
                Scenario {
                    woods: self.recipe.woods,
                    ..heightmap.scenario(&Import { size, ..self.import })?
                }
            }
            None => self.recipe.scenario(catalogue, progress).map_err(anyhow::Error::msg)?,
        };
        let ScenarioRules { money, mishaps, era, difficulty, rivals, offers, .. } = self.terms;
        let scenario = Scenario { money, mishaps, era, difficulty, rivals, offers, ..scenario };
        Ok(scenario.draft(catalogue, progress)?)
    }
}
