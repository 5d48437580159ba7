//! `ensen new`.

use std::path::PathBuf;

use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use ensen_files::scenario::Scenario;
use ensen_files::{Preset, Recipe, import_heightmap};
use glam::IVec2;
use serde_json::{Value, json};

use super::values;

fn preset() -> impl TypedValueParser<Value = Preset> {
    let named = |name: String| {
        Preset::ALL.into_iter().find(|preset| preset.name() == name).ok_or("no such preset")
    };
    PossibleValuesParser::new(Preset::ALL.map(Preset::name)).try_map(named)
}

#[derive(Args)]
pub struct New {
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// In tiles [default: 256x256; 1024x1024 for loops; a heightmap's own]
    #[arg(long, value_name = "WxH", value_parser = values::map_size)]
    size: Option<IVec2>,
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    #[arg(
        long,
        value_name = "NAME",
        value_parser = preset(),
        default_value = "hills",
        conflicts_with = "heightmap"
    )]
    preset: Preset,
    /// Leave out trees and towns
    #[arg(long)]
    bare: bool,
    /// Take the land from a picture, north up; value 0 is sea
    #[arg(long, value_name = "PNG")]
    heightmap: Option<PathBuf>,
    /// Steps from a heightmap's lowest land to its highest [default: to suit its slopes]
    #[arg(long, value_name = "STEPS", requires = "heightmap", value_parser = clap::value_parser!(i16).range(1..=2000))]
    relief: Option<i16>,
    /// For the loops preset [default: 1000]
    #[arg(long, value_name = "N")]
    trains: Option<u32>,
}

impl New {
    pub fn run(self) -> anyhow::Result<Value> {
        let is_loops = self.preset == Preset::Loops;
        if self.trains.is_some() && !is_loops {
            clap::Error::raw(
                clap::error::ErrorKind::ArgumentConflict,
                "--trains needs --preset loops\n",
            )
            .exit();
        }
        let scenario = match &self.heightmap {
            Some(picture) => {
                let (size, terrain) = import_heightmap(picture, self.size, self.relief)?;
                let title = picture.file_stem().unwrap_or_default().to_string_lossy().into_owned();
                let woods = if self.bare { 0.0 } else { 0.25 };
                Scenario { title, seed: self.seed, woods, terrain, ..Scenario::new(size.into()) }
            }
            None => {
                let size = self.size.unwrap_or(IVec2::splat(if is_loops { 1024 } else { 256 }));
                let recipe = Recipe {
                    preset: self.preset,
                    size,
                    seed: self.seed,
                    is_bare: self.bare,
                    trains: self.trains.unwrap_or(1000),
                };
                recipe.scenario().map_err(anyhow::Error::msg)?
            }
        };
        scenario.write(&self.output)?;
        Ok(json!({ "width": scenario.size.0, "height": scenario.size.1 }))
    }
}
