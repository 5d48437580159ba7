//! Makes a pack, for the command and for the button alike.

use std::path::Path;

use ensen_content::{Content, bundle_from};
use ensen_files::disk::encode_png;
use ensen_formats::scenario::{self, Origin};
use ensen_formats::{Pack, content_used_by};
use ensen_sim::Game;
use ensen_view::Atlas;
use glam::IVec2;

use crate::stage::{Stage, Traffic, pixels};

const PICTURE: IVec2 = IVec2::new(1280, 720);

/// Of a map as the editor has it. `folder` is the author's own content.
pub fn pack(game: &Game, origin: &Origin, folder: &Path, output: &Path) -> anyhow::Result<Pack> {
    let (text, draft) = (origin.revised(game)?, game.afresh());
    let bundle = match &game.world().catalogue().bundle {
        carried if !carried.is_empty() => carried.clone(),
        _ => bundle_from(folder, content_used_by(&draft))?,
    };
    // It is opened as it will be on a machine that has nothing else.
    let content = Content::with_bundle(&bundle)?;
    let opened = scenario::read(&game.rules().title, text.as_bytes(), &content.catalogue)?;
    let Stage { game, camera, art } = Stage::of(opened, &content)?;
    let traffic = Traffic::in_view(&game, &camera, PICTURE, 1.0);
    let (view, noon) =
        ((camera.projection(), camera.viewport(PICTURE)), traffic.daylight(&game, Some(12 * 3600)));
    let pixels = pixels(&traffic.scene(&game), &mut Atlas::new(art, camera.zoom), view, &noon);
    let mut png = Vec::new();
    encode_png(&mut png, PICTURE.as_uvec2().into(), bytemuck::cast_slice(&pixels))?;
    let pack = Pack { scenario: text.into_bytes(), bundle };
    pack.write(output, &png)?;
    Ok(pack)
}
