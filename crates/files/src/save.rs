//! A save: its mark and version, then the whole state and all tiles, compressed with a checksum.

use std::io::{self, Read, Write};
use std::path::Path;
use std::sync::Arc;

use ensen_sim::{Game, State};
use ensen_world::{Catalogue, Cover, MAP_SIDES, Tile, TilePos, World, WorldParts};
use glam::IVec2;
use serde::{Deserialize, Serialize};

use crate::{FileError, Opened, Outlook, write_atomically};

pub(crate) const MAGIC: &[u8] = b"ENSEN-SAVE\0";
const VERSION: u32 = 1;
const MAX_UNPACKED: u64 = 1 << 30;

#[derive(Serialize, Deserialize)]
struct SaveFile {
    title: String,
    outlook: Outlook,
    size: IVec2,
    /// The catalogue that the numbers below count in: structures, trees and stock.
    names: [Vec<String>; 3],
    parts: WorldParts,
    state: State,
}

fn names(catalogue: &Catalogue) -> [Vec<String>; 3] {
    [
        catalogue.structures.iter().map(|kind| kind.name.clone()).collect(),
        catalogue.trees.iter().map(|kind| kind.name.clone()).collect(),
        catalogue.stock.iter().map(|stock| stock.name.clone()).collect(),
    ]
}

pub fn write_save(
    path: &Path,
    title: &str,
    outlook: Outlook,
    game: &Game,
) -> Result<(), FileError> {
    let world = game.world();
    let (size, names) = (world.area().size(), names(world.catalogue()));
    let file = SaveFile {
        title: title.to_owned(),
        outlook,
        size,
        names,
        parts: world.parts(),
        state: game.state().clone(),
    };
    write_atomically(path, |out| {
        out.write_all(MAGIC)?;
        out.write_all(&VERSION.to_le_bytes())?;
        let mut packed = zstd::Encoder::new(out, 3)?;
        packed.include_checksum(true)?;
        packed.write_all(&postcard::to_stdvec(&file).map_err(io::Error::other)?)?;
        for y in 0..size.y {
            let row: Vec<Tile> =
                (0..size.x).filter_map(|x| world.tile(TilePos::new(x, y))).collect();
            packed.write_all(bytemuck::cast_slice(&row))?;
        }
        packed.finish().map(drop)
    })
}

/// `bytes` follow the mark.
pub(crate) fn read(bytes: &[u8], catalogue: &Arc<Catalogue>) -> Result<Opened, String> {
    let damaged = |cause: &dyn std::fmt::Display| format!("this save is damaged: {cause}");
    let (version, packed) = bytes.split_first_chunk().ok_or_else(|| damaged(&"it is cut short"))?;
    let version = u32::from_le_bytes(*version);
    if version != VERSION {
        return Err(format!(
            "this save is version {version}, but this Ensen reads version {VERSION}"
        ));
    }
    let mut unpacked = Vec::new();
    let decoder = zstd::Decoder::with_buffer(packed);
    decoder
        .and_then(|decoder| decoder.take(MAX_UNPACKED).read_to_end(&mut unpacked))
        .map_err(|e| damaged(&e))?;
    let (file, tiles) =
        postcard::take_from_bytes::<SaveFile>(&unpacked).map_err(|e| damaged(&e))?;
    let SaveFile { title, outlook, size, names: saved_names, mut parts, mut state } = file;
    let is_map = MAP_SIDES.contains(&size.x) && MAP_SIDES.contains(&size.y);
    if !is_map || tiles.len() != size.element_product() as usize * size_of::<Tile>() {
        return Err(damaged(&"its map has the wrong size"));
    }

    let renumber = |(saved, known): (&Vec<String>, Vec<String>)| -> Result<Vec<usize>, String> {
        let missing = |name| format!("this save needs {name:?}, which this Ensen does not have");
        saved
            .iter()
            .map(|name| known.iter().position(|other| other == name).ok_or_else(|| missing(name)))
            .collect()
    };
    let numbers: Vec<Vec<usize>> =
        saved_names.iter().zip(names(catalogue)).map(renumber).collect::<Result<_, _>>()?;
    let now = |list: usize, saved: usize| numbers[list].get(saved).copied().unwrap_or(0);
    parts
        .structures
        .iter_mut()
        .for_each(|structure| structure.kind.0 = now(0, structure.kind.0.into()) as u16);
    state.restock(|stock| now(2, stock.into()) as u8);
    let world = World::new(catalogue.clone(), size, |at| {
        let start = (at.y * size.x + at.x) as usize * size_of::<Tile>();
        let tile: Tile = bytemuck::pod_read_unaligned(&tiles[start..start + size_of::<Tile>()]);
        let trees = tile
            .cover
            .as_trees()
            .map(|(species, count)| Cover::trees(now(1, species.into()) as u8, count));
        Tile { cover: trees.unwrap_or(tile.cover), ..tile }
    });
    Ok(Opened { title, outlook, game: Game::resume(world.with_parts(parts), state) })
}
