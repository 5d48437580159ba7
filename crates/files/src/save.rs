//! A save: its mark and version, a label for lists of saves, and then the whole state and all tiles.
//! The label and the rest are each compressed, with a checksum.

use std::io::{self, BufRead, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use ensen_sim::{ClockTime, Game, State};
use ensen_world::{Catalogue, Cover, MAP_SIDES, StructureId, Tile, TilePos, World, WorldParts};
use glam::IVec2;
use serde::{Deserialize, Serialize};

use crate::scenario::Origin;
use crate::{FileError, Opened, Outlook, write_atomically};

pub(crate) const MAGIC: &[u8] = b"ENSEN-SAVE\0";
const VERSION: u32 = 1;
const MAX_UNPACKED: u64 = 1 << 30;

const AUTOSAVES: u32 = 5;
const MAX_LABEL: u64 = 4 << 20;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Label {
    pub title: String,
    pub time: ClockTime,
    pub population: u64,
    pub money: i64,
    /// Its width, and RGBA bytes row by row. It may be empty.
    pub picture: (u32, Vec<u8>),
}

#[derive(Serialize, Deserialize)]
struct SaveFile {
    /// The text of the scenario that it began as.
    origin: String,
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

fn packer<W: Write>(out: W) -> io::Result<zstd::Encoder<'static, W>> {
    let mut packer = zstd::Encoder::new(out, 3)?;
    packer.include_checksum(true)?;
    Ok(packer)
}

pub fn write_save(path: &Path, opened: &Opened, picture: (u32, Vec<u8>)) -> Result<(), FileError> {
    let Opened { outlook, game, origin } = opened;
    let (world, title) = (game.world(), game.brief().title.clone());
    let label = Label {
        title,
        time: game.clock().now(),
        population: game.population(),
        money: game.money(),
        picture,
    };
    let (size, names) = (world.area().size(), names(world.catalogue()));
    let file = SaveFile {
        origin: origin.text().to_owned(),
        outlook: *outlook,
        size,
        names,
        parts: world.parts(),
        state: game.state().clone(),
    };
    write_atomically(path, |out| {
        out.write_all(MAGIC)?;
        out.write_all(&VERSION.to_le_bytes())?;
        let mut packed = packer(out)?;
        packed.write_all(&postcard::to_stdvec(&label).map_err(io::Error::other)?)?;
        let mut packed = packer(packed.finish()?)?;
        packed.write_all(&postcard::to_stdvec(&file).map_err(io::Error::other)?)?;
        for y in 0..size.y {
            let row: Vec<Tile> =
                (0..size.x).filter_map(|x| world.tile(TilePos::new(x, y))).collect();
            packed.write_all(bytemuck::cast_slice(&row))?;
        }
        packed.finish().map(drop)
    })
}

/// The slot in a folder that is empty, or else the oldest.
pub fn next_autosave(folder: &Path) -> PathBuf {
    let slots = (1..=AUTOSAVES).map(|slot| folder.join(format!("Autosave {slot}.ensen")));
    slots
        .min_by_key(|path| path.metadata().and_then(|data| data.modified()).ok())
        .unwrap_or_default()
}

fn damaged(cause: &dyn std::fmt::Display) -> String {
    format!("this save is damaged: {cause}")
}

/// Unpacks the next part of a save.
fn unpack(save: &mut impl BufRead, most: u64) -> Result<Vec<u8>, String> {
    let mut unpacked = Vec::new();
    let decoder = zstd::Decoder::with_buffer(save).map(zstd::Decoder::single_frame);
    decoder
        .and_then(|decoder| decoder.take(most).read_to_end(&mut unpacked))
        .map_err(|e| damaged(&e))?;
    Ok(unpacked)
}

fn label(save: &mut impl BufRead) -> Result<Label, String> {
    let (mut mark, mut version) = ([0; MAGIC.len()], [0; 4]);
    save.read_exact(&mut mark)
        .and_then(|()| save.read_exact(&mut version))
        .map_err(|_| damaged(&"it is cut short"))?;
    match u32::from_le_bytes(version) {
        _ if mark != MAGIC => Err("this is not a save".to_owned()),
        VERSION => postcard::from_bytes(&unpack(save, MAX_LABEL)?).map_err(|e| damaged(&e)),
        version => {
            Err(format!("this save is version {version}, but this Ensen reads version {VERSION}"))
        }
    }
}

/// Reads no more of the file than that.
pub fn read_label(path: &Path) -> Result<Label, FileError> {
    let file = std::fs::File::open(path).map_err(|error| format!("cannot read it: {error}"));
    file.and_then(|file| label(&mut io::BufReader::new(file)))
        .map_err(|cause| FileError::new(path.display(), cause))
}

pub(crate) fn read(mut save: &[u8], catalogue: &Arc<Catalogue>) -> Result<Opened, String> {
    label(&mut save)?;
    let unpacked = unpack(&mut save, MAX_UNPACKED)?;
    let (file, tiles) =
        postcard::take_from_bytes::<SaveFile>(&unpacked).map_err(|e| damaged(&e))?;
    let SaveFile { origin, outlook, size, names: saved_names, mut parts, mut state } = file;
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
    let kind_now = |saved: StructureId| StructureId(now(0, saved.0.into()) as u16);
    parts.structures.iter_mut().for_each(|structure| structure.kind = kind_now(structure.kind));
    state.restock(kind_now, |stock| now(2, stock.into()) as u8);
    let world = World::new(catalogue.clone(), size, |at| {
        let start = (at.y * size.x + at.x) as usize * size_of::<Tile>();
        let tile: Tile = bytemuck::pod_read_unaligned(&tiles[start..start + size_of::<Tile>()]);
        let trees = tile
            .cover
            .as_trees()
            .map(|(species, count)| Cover::trees(now(1, species.into()) as u8, count));
        Tile { cover: trees.unwrap_or(tile.cover), ..tile }
    });
    Ok(Opened {
        outlook,
        game: Game::resume(world.with_parts(parts), state),
        origin: Origin::of(origin),
    })
}
