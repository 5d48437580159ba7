//! `ensen render`.

use std::io;
use std::path::PathBuf;
use std::time::Duration;

use clap::Args;
use cpu_time::ProcessTime;
use ensen_art::{Rect, Season, Zoom};
use ensen_content::Content;
use ensen_files::{write_atomically, write_png};
use ensen_sim::TimeOfDay;
use ensen_view::inspect::Overdraw;
use ensen_view::paint::Bands;
use ensen_view::wireframe::{Eye, Minimap, Sketch};
use ensen_view::{Atlas, Camera, Counts, Cull, Frame, Layers, Rotation, Scene};
use glam::{DVec2, IVec2};
use indicatif::ProgressBar;
use serde_json::{Value, json};

use super::values;
use crate::stage::{Stage, Traffic, front_cars};

/// A larger picture is drawn and written in strips of about this many pixels.
const STRIP_PIXELS: i32 = 1 << 23;
const MAX_PIXELS: usize = 1 << 32;

/// Where a picture looks from. What is left out is as the file has it.
#[derive(Args)]
pub struct Viewpoint {
    #[arg(long, value_name = "WxH", default_value = "1920x1080", value_parser = values::picture_size)]
    pub size: IVec2,
    /// The tile in the middle of the picture
    #[arg(long, value_name = "X,Y", allow_hyphen_values = true, value_parser = values::point)]
    center: Option<DVec2>,
    /// Quarter turns
    #[arg(long, value_name = "0..3", value_parser = clap::value_parser!(u8).range(..4))]
    rotation: Option<u8>,
    /// A tile's width in pixels: 8, 16, 32, 64 or 128
    #[arg(long, value_name = "PX", value_parser = values::zoom)]
    zoom: Option<Zoom>,
}

impl Viewpoint {
    pub fn camera(&self, stage: &Stage) -> Camera {
        let at = self.center.map_or(stage.camera.focus.truncate(), |tile| tile + 0.5);
        let rotation = self
            .rotation
            .map_or(stage.camera.rotation, |turns| Rotation::default().turned(turns.into()));
        Camera::over(stage.game.world(), at, rotation, self.zoom.unwrap_or(stage.camera.zoom))
    }
}

#[derive(Args)]
pub struct Render {
    file: PathBuf,
    #[arg(short, long, value_name = "PNG")]
    output: PathBuf,
    #[command(flatten)]
    viewpoint: Viewpoint,
    /// The hour whose light to draw in
    #[arg(long, value_name = "HH:MM")]
    time: Option<TimeOfDay>,
    /// spring, summer, autumn or winter
    #[arg(long, value_parser = values::season)]
    season: Option<Season>,
    /// Slice the land off at this height, to show what is under it
    #[arg(long, value_name = "HEIGHT", allow_hyphen_values = true, value_parser = clap::value_parser!(i16).range(-2000..=2000))]
    cut: Option<i16>,
    /// Keep hidden sprites
    #[arg(long)]
    no_cull: bool,
    /// Draw only the wireframe minimap
    #[arg(long, conflicts_with = "whole_map")]
    minimap: bool,
    /// Make the picture as large as the map
    #[arg(long, conflicts_with_all = ["size", "center"])]
    whole_map: bool,
}

impl Render {
    pub fn run(self, content: &Content) -> anyhow::Result<Value> {
        let stage = Stage::open(&self.file, content)?;
        let (game, world) = (&stage.game, stage.game.world());
        let mut camera = self.viewpoint.camera(&stage);
        let mut viewport = camera.viewport(self.viewpoint.size);
        if self.minimap {
            let sketch = Sketch::of(world);
            let eye = Eye::overlooking(world, camera.rotation.quarters());
            let view = Some((camera.projection(), viewport));
            let minimap = Minimap {
                world,
                sketch: &sketch,
                eye,
                view,
                trains: &front_cars(game, 1.0),
                seconds: 0.0,
            };
            let size = viewport.size().as_uvec2();
            write_png(&self.output, size.into(), &minimap.draw(size.x, size.y))?;
            return Ok(report(Counts::default(), Overdraw::default(), Duration::ZERO));
        } else if self.whole_map {
            viewport = Scene::of(world).on_screen(&camera.projection());
            camera.focus = camera
                .projection()
                .from_screen((viewport.min + viewport.max).as_dvec2() / 2.0, 0.0);
            let size = viewport.size();
            anyhow::ensure!(
                viewport.area() <= MAX_PIXELS,
                "that is {}x{} pixels, over the limit of {MAX_PIXELS}; give a smaller --zoom",
                size.x,
                size.y
            );
        }

        let traffic = Traffic::in_view(game, &camera, viewport.size(), 1.0);
        let scene = Scene { cut: self.cut, ..traffic.scene(game) };
        let daylight = traffic.daylight(game, self.time.map(TimeOfDay::seconds));
        let mut atlas =
            Atlas::new(stage.art.in_season(self.season.unwrap_or(stage.art.season)), camera.zoom);
        let mut frame = Frame::whole(camera.projection(), viewport);
        let (mut bands, mut pixels) = (Bands::default(), Vec::new());
        let (mut counts, mut overdraw) = (Counts::default(), Overdraw::default());
        let (size, mut drawing) = (viewport.size(), Duration::ZERO);
        let rows = (STRIP_PIXELS / size.x).max(16);
        let progress =
            if rows < size.y { ProgressBar::new(size.y as u64) } else { ProgressBar::hidden() };
        write_atomically(&self.output, |file| {
            let mut encoder = png::Encoder::new(file, size.x as u32, size.y as u32);
            encoder.set_color(png::ColorType::Rgba);
            encoder.set_compression(png::Compression::Fast);
            let mut writer = encoder.write_header()?;
            let mut stream = writer.stream_writer()?;
            for top in (viewport.min.y..viewport.max.y).step_by(rows as usize) {
                let strip =
                    Rect::new(viewport.min.with_y(top), size.with_y(rows)).intersection(viewport);
                let started = ProcessTime::now();
                frame.begin(camera.projection(), strip, [(strip, Layers::All)]);
                frame.stack(
                    &scene,
                    &mut atlas,
                    if self.no_cull { Cull::KeepHidden } else { Cull::DropHidden },
                );
                pixels.resize(strip.area(), 0);
                bands.paint(&frame.passes()[0], &atlas, &daylight, &mut pixels);
                drawing += started.elapsed();
                io::Write::write_all(&mut stream, bytemuck::cast_slice(&pixels))?;
                counts += frame.counts();
                overdraw.add(&frame.passes()[0], &atlas, &pixels);
                progress.inc(strip.size().y as u64);
            }
            stream.finish()?;
            Ok(writer.finish()?)
        })?;
        progress.finish_and_clear();
        Ok(report(counts, overdraw, drawing))
    }
}

fn report(counts: Counts, overdraw: Overdraw, drawing: Duration) -> Value {
    json!({
        "sprites_considered": counts.considered,
        "sprites_drawn": counts.drawn,
        "overdraw": overdraw.ratio(),
        "drawing_cpu_seconds": drawing.as_secs_f64(),
    })
}
