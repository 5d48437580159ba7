//! `ensen time-lapse`.

use std::path::PathBuf;
use std::time::Duration;

use clap::Args;
use ensen_art::Season;
use ensen_art::texel::Daylight;
use ensen_content::Content;
use ensen_formats::Script;
use ensen_sim::{TICKS_PER_SECOND, TimeOfDay};
use ensen_view::Atlas;
use indicatif::ProgressIterator;
use serde_json::{Value, json};

use super::render::Viewpoint;
use super::values;
use crate::stage::{BACKDROP, Stage, Traffic, pixels};
use crate::time_lapse::{LAST_LOOK, write};

/// Of all frames together.
const MAX_PIXELS: u64 = 1 << 29;

#[derive(Args)]
pub struct TimeLapse {
    file: PathBuf,
    #[arg(short, long, value_name = "PNG")]
    output: PathBuf,
    /// Of train time, from the first frame to the last
    #[arg(long, value_name = "N", value_parser = values::seconds)]
    seconds: f64,
    #[arg(long, value_name = "N", default_value_t = 30, value_parser = clap::value_parser!(u32).range(2..=1000))]
    frames: u32,
    /// Frames shown in a second
    #[arg(long, value_name = "N", default_value_t = 8, value_parser = clap::value_parser!(u32).range(1..=50))]
    rate: u32,
    #[command(flatten)]
    viewpoint: Viewpoint,
    /// The hour whose light to draw in
    #[arg(long, value_name = "HH:MM", default_value = "12:00")]
    time: TimeOfDay,
    /// spring, summer, autumn or winter
    #[arg(long, value_parser = values::season)]
    season: Option<Season>,
    /// Make the moves that a file lists, each at its time
    #[arg(long, value_name = "FILE")]
    script: Option<PathBuf>,
}

impl TimeLapse {
    pub fn run(self, content: &Content) -> anyhow::Result<Value> {
        let size = self.viewpoint.size;
        anyhow::ensure!(
            size.as_u64vec2().element_product() * u64::from(self.frames) <= MAX_PIXELS,
            "that is over the limit of {MAX_PIXELS} pixels; give a smaller --size or fewer --frames"
        );
        let stage = Stage::open(&self.file, content)?;
        let (camera, mut script) =
            (self.viewpoint.camera(&stage), self.script.as_deref().map(Script::read).transpose()?);
        let Stage { mut game, art, .. } = stage;
        let mut atlas = Atlas::new(art.in_season(self.season.unwrap_or(art.season)), camera.zoom);
        let (first, before) = (game.clock().tick, game.population());
        // Still water keeps the file small.
        let daylight = Daylight {
            backdrop: BACKDROP,
            ..Daylight::at(self.time.seconds() as f32 / 3600.0, 0.0)
        };
        let mut traffic = Traffic::default();
        let frames = (0..self.frames).progress().map(|frame| {
            let ticks = self.seconds * TICKS_PER_SECOND as f64 * f64::from(frame)
                / f64::from(self.frames - 1);
            while game.clock().tick < first + ticks.round() as u64 {
                script.as_mut().map_or(Ok(()), |script| script.play(&mut game))?;
                game.tick();
            }
            traffic.follow(&game, &camera, size, 1.0);
            let view = (camera.projection(), camera.viewport(size));
            let delay = if frame + 1 == self.frames {
                LAST_LOOK
            } else {
                Duration::from_secs(1) / self.rate
            };
            Ok((pixels(&traffic.scene(&game), &mut atlas, view, &daylight), delay))
        });
        write(&self.output, size, frames)?;
        Ok(
            json!({"frames": self.frames, "population_before": before, "population": game.population()}),
        )
    }
}
