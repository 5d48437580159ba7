//! `ensen new`.

use std::path::PathBuf;

use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use ensen_content::Content;
use ensen_files::Progress;
use ensen_formats::scenario::Scenario;
use ensen_formats::{Preset, Recipe};
use ensen_import::{Heightmap, Import};
use ensen_sim::{Difficulty, Era, ScenarioRules, Strength};
use ensen_world::generate::TownPlan;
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
    /// Quarter turns of a heightmap, clockwise
    #[arg(long, value_name = "0..3", requires = "heightmap", value_parser = clap::value_parser!(u8).range(..4))]
    rotation: Option<u8>,
    /// Drown a heightmap up to this per cent of the way from its darkest to its brightest
    #[arg(long, value_name = "PERCENT", requires = "heightmap", value_parser = values::percent)]
    sea_level: Option<f32>,
    /// How much is wooded [default: the preset's]
    #[arg(long, value_name = "PERCENT", conflicts_with = "bare", value_parser = values::percent)]
    woods: Option<f32>,
    /// How common rivers are [default: the preset's]
    #[arg(long, value_name = "PERCENT", conflicts_with = "heightmap", value_parser = values::percent)]
    rivers: Option<f32>,
    /// How common towns are [default: the preset's]
    #[arg(long, value_name = "PERCENT", conflicts_with_all = ["bare", "heightmap"], value_parser = values::percent)]
    towns: Option<f32>,
    /// How common industries are [default: 50 with generator 2, and else 0]
    #[arg(long, value_name = "PERCENT", conflicts_with_all = ["bare", "heightmap"], value_parser = values::percent)]
    industries: Option<f32>,
    /// Computer players
    #[arg(long, value_name = "N", default_value_t = 0, value_parser = clap::value_parser!(u8).range(..=ScenarioRules::MOST_RIVALS as i64))]
    rivals: u8,
    /// How much journeys bring in, and how fast towns grow
    #[arg(long, value_name = "LEVEL", default_value = "easy", value_parser = PossibleValuesParser::new(["easy", "normal", "hard"]).map(|level| match level.as_str() {
        "easy" => Difficulty::Easy,
        "normal" => Difficulty::Normal,
        _ => Difficulty::Hard,
    }))]
    difficulty: Difficulty,
    /// The year to begin in [default: none, with every train on sale]
    #[arg(long, value_name = "YEAR", value_parser = clap::value_parser!(u32).range(i64::from(*Era::YEARS.start())..=i64::from(*Era::YEARS.end())))]
    year: Option<u32>,
    /// For the loops preset [default: 1000]
    #[arg(long, value_name = "N")]
    trains: Option<u32>,
    /// 1 has towns on a grid, with no roads between them [default: 2 for plains, hills, coast and islands]
    #[arg(long, value_name = "N", conflicts_with = "heightmap", value_parser = clap::value_parser!(u32).range(1..=TownPlan::GENERATOR.into()))]
    generator: Option<u32>,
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
        if self.generator == Some(2)
            && matches!(self.preset, Preset::Flat | Preset::City | Preset::Loops)
        {
            clap::Error::raw(
                clap::error::ErrorKind::ArgumentConflict,
                "flat, city and loops have only generator 1\n",
            )
            .exit();
        }
        let share =
            |percent: Option<f32>, usual: f32| percent.map_or(usual, |percent| percent / 100.0);
        let unless_bare = |usual: f32| if self.bare { 0.0 } else { usual };
        let scenario = match &self.heightmap {
            Some(picture) => {
                let (quarters, sea_level) =
                    (self.rotation.unwrap_or(0), self.sea_level.unwrap_or(0.0));
                let land = Heightmap::read(picture)?.scenario(&Import {
                    size: self.size,
                    quarters,
                    relief: self.relief,
                    sea_level,
                })?;
                Scenario { seed: self.seed, woods: share(self.woods, unless_bare(0.25)), ..land }
            }
            None => {
                let size = self.size.unwrap_or(IVec2::splat(if is_loops { 1024 } else { 256 }));
                let usual = Recipe::new(self.preset, size, self.seed);
                let recipe = Recipe {
                    woods: share(self.woods, unless_bare(usual.woods)),
                    rivers: share(self.rivers, usual.rivers),
                    towns: share(self.towns, unless_bare(usual.towns)),
                    industries: share(self.industries, unless_bare(usual.industries)),
                    trains: self.trains.unwrap_or(1000),
                    generator: self.generator.unwrap_or(usual.generator),
                    ..usual
                };
                if self.industries > Some(0.0) && !recipe.places_industries() {
                    let cause =
                        "--industries needs generator 2, or the flat or the mountains preset\n";
                    clap::Error::raw(clap::error::ErrorKind::ArgumentConflict, cause).exit();
                }
                let catalogue = Content::built_in()?.catalogue;
                recipe.scenario(&catalogue, &Progress::default()).map_err(anyhow::Error::msg)?
            }
        };
        let scenario = Scenario {
            difficulty: self.difficulty,
            rivals: vec![Strength::default(); self.rivals.into()],
            era: self.year.map(|year| Era { year, ..Era::default() }),
            ..scenario
        };
        scenario.write(&self.output)?;
        Ok(json!({ "width": scenario.size.0, "height": scenario.size.1 }))
    }
}
