//! `ensen model`: a model as the game draws it, for whoever is making one.

use std::path::PathBuf;

use anyhow::Context;
use clap::Args;
use ensen_art::texel::Daylight;
use ensen_art::{Rect, Season, Zoom};
use ensen_content::Content;
use ensen_files::write_png;
use ensen_view::looks::Art;
use ensen_view::paint::Bands;
use ensen_view::{Atlas, Cull, Frame, Projection, Rotation, Scene};
use ensen_world::{Facing, Structure, Tile, TilePos, TileRect, World};
use glam::IVec2;
use serde_json::{Value, json};

#[derive(Args)]
pub struct Sheet {
    /// The model's RON or MagicaVoxel file
    file: PathBuf,
    #[arg(short, long, value_name = "PNG")]
    output: PathBuf,
    /// A tile's width in pixels: 8, 16, 32, 64 or 128
    #[arg(long, value_name = "PX", default_value = "128", value_parser = super::values::zoom)]
    zoom: Zoom,
    /// spring, summer, autumn or winter
    #[arg(long, default_value = "spring", value_parser = super::values::season)]
    season: Season,
}

impl Sheet {
    pub fn run(self) -> anyhow::Result<Value> {
        let (Content { library, catalogue, .. }, name) = Content::with_model(&self.file)?;
        let id = catalogue.find_structure(&name).context("the model is not in the catalogue")?;
        let kind = catalogue.structure(id);
        let mut atlas =
            Atlas::new(Art::new(library, &catalogue)?.in_season(self.season), self.zoom);
        let projection = Projection::new(Rotation::default(), self.zoom);
        let ground = if kind.floats { Tile { water: 0, ..Tile::flat(-3) } } else { Tile::flat(0) };
        let plot = TileRect::new(TilePos::new(100, 100), IVec2::splat(kind.size.max_element()));
        let seen = projection.box_on_screen(projection.cells(plot), -1, i32::from(kind.height) + 1);
        let panel = Rect { min: seen.min - IVec2::X * 8, max: seen.max + IVec2::X * 24 };

        let sheet = Rect::new(IVec2::ZERO, panel.size() * IVec2::new(4, 2));
        let (mut pixels, mut picture) = (vec![0; panel.area()], vec![0_u32; sheet.area()]);
        for (column, facing) in (0..).zip(Facing::ALL) {
            let mut world = World::new(catalogue.clone(), IVec2::splat(240), |_| ground);
            world.build(|builder| {
                builder.raise(Structure::new(id, plot.min, facing, column as u8))
            })?;
            let mut frame = Frame::whole(projection, panel);
            frame.stack(
                &Scene { seconds: column.into(), ..Scene::of(&world) },
                &mut atlas,
                Cull::DropHidden,
            );
            for (row, hour) in (0..).zip([12.0, 22.0]) {
                Bands::default().paint(
                    &frame.passes()[0],
                    &atlas,
                    &Daylight::at(hour, 0.0),
                    &mut pixels,
                );
                let place = Rect::new(IVec2::new(column, row) * panel.size(), panel.size());
                place
                    .points()
                    .zip(&pixels)
                    .for_each(|(at, &pixel)| picture[sheet.index(at)] = pixel);
            }
        }
        write_png(&self.output, sheet.size().as_uvec2().into(), bytemuck::cast_slice(&picture))?;
        Ok(
            json!({ "width_tiles": kind.size.x, "depth_tiles": kind.size.y, "height_steps": kind.height }),
        )
    }
}
