//! `ensen bench`. Times are CPU time, summed over threads, with the sprites already baked.

use std::path::PathBuf;
use std::time::Instant;

use clap::{Args, ValueEnum};
use cpu_time::ProcessTime;
use ensen_content::Content;
use ensen_files::write_png;
use ensen_view::paint::{Bands, Pages};
use ensen_view::{Atlas, Cull, Frame, Layers};
use glam::IVec2;
use serde_json::{Value, json};

use super::render::Viewpoint;
use crate::stage::{Stage, Traffic};

const PAN: IVec2 = IVec2::new(8, 0);

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Mode {
    /// Build and paint each frame with nothing kept but the baked sprites
    Cold,
    /// The same, without the painting
    Stack,
    /// Scroll 8 pixels a frame with every cache on, painting included
    Pan,
}

#[derive(Args)]
pub struct Bench {
    file: PathBuf,
    #[arg(long, value_enum, default_value = "cold")]
    mode: Mode,
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    frames: u32,
    #[command(flatten)]
    viewpoint: Viewpoint,
    /// Keep hidden sprites
    #[arg(long)]
    no_cull: bool,
    /// Keep the last frame
    #[arg(short, long, value_name = "PNG")]
    output: Option<PathBuf>,
}

impl Bench {
    pub fn run(self, content: &Content) -> anyhow::Result<Value> {
        let stage = Stage::open(&self.file, content)?;
        let (game, size) = (&stage.game, self.viewpoint.size);
        let start = self.viewpoint.camera(&stage);
        let projection = start.projection();
        let mut atlas = Atlas::new(stage.art.clone(), start.zoom);
        let mut frame = Frame::whole(projection, start.viewport(size));
        let (mut bands, mut pages) = (Bands::default(), Pages::default());
        let mut pixels = vec![0; size.element_product() as usize];

        let mut traffic = Traffic::default();
        let mut draw = |index: u32, paints: bool, stages: &mut [f64; 4]| {
            let mut clock = ProcessTime::now();
            let mut lap = |stage: usize| {
                let before = std::mem::replace(&mut clock, ProcessTime::now());
                stages[stage] += clock.duration_since(before).as_secs_f64() * 1000.0;
            };
            let mut camera = start;
            if self.mode == Mode::Pan {
                let screen = projection.to_screen(start.focus) + (PAN * index as i32).as_dvec2();
                camera.focus = projection.from_screen(screen, start.focus.z);
            }
            traffic.follow(game, &camera, size, 1.0);
            let (scene, viewport) = (traffic.scene(game), camera.viewport(size));
            match self.mode {
                Mode::Pan => pages.begin(&mut frame, &scene, &atlas, (projection, viewport)),
                _ => frame.begin(projection, viewport, [(viewport, Layers::All)]),
            }
            frame.find_regions(&scene, &mut atlas);
            lap(0);
            let is_baked = frame.build_occupancy(&scene, &mut atlas);
            debug_assert!(is_baked, "this atlas waits for its sprites");
            lap(1);
            frame.cull(&atlas, if self.no_cull { Cull::KeepHidden } else { Cull::DropHidden });
            lap(2);
            let daylight = traffic.daylight(game, None);
            match self.mode {
                Mode::Pan => pages.paint(&frame, &atlas, &daylight, &mut pixels),
                _ if paints => bands.paint(&frame.passes()[0], &atlas, &daylight, &mut pixels),
                _ => {}
            }
            lap(3);
            frame.counts()
        };
        // A run backwards bakes every sprite, and leaves the camera at the start.
        let rehearsed = if self.mode == Mode::Pan { self.frames } else { 1 };
        for index in (0..=rehearsed).rev() {
            draw(index, true, &mut [0.0; 4]);
        }
        let (mut stages, wall) = ([0.0; 4], Instant::now());
        let counts = (1..=self.frames)
            .map(|index| draw(index, self.mode == Mode::Cold, &mut stages))
            .fold(None, |_, last| Some(last));
        let wall = wall.elapsed().as_secs_f64() * 1000.0;

        if let Some(output) = &self.output {
            write_png(output, size.as_uvec2().into(), bytemuck::cast_slice(&pixels))?;
        }
        let [region, occupancy, cull, paint] = stages.map(|total| total / f64::from(self.frames));
        Ok(json!({
            "frames": self.frames,
            "ms_per_frame": region + occupancy + cull + paint,
            "region_ms": region,
            "occupancy_ms": occupancy,
            "cull_ms": cull,
            "paint_ms": paint,
            "wall_ms_per_frame": wall / f64::from(self.frames),
            "sprites_drawn": counts.unwrap_or_default().drawn,
        }))
    }
}
