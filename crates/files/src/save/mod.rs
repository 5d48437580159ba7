//! A save: its mark and version, and then three parts: a label for lists of saves, the state, and
//! the tiles, chunk by chunk. Each part is its length, and then its bytes, packed with a checksum.

mod kinds;

use std::fmt::Display;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use ensen_sim::{ClockTime, Game, State};
use ensen_world::{
    CHUNK, CHUNK_TILES, Catalogue, Chunk, MAP_SIDES, Tile, TilePos, TileRect, World, WorldParts,
};
use glam::{DVec2, IVec2};
use serde::{Deserialize, Serialize};

use self::kinds::Kinds;
use crate::scenario::Origin;
use crate::{FileError, Opened, Outlook, disk, write_atomically};

pub const SAVE_EXTENSION: &str = "ensen";
const MAGIC: &[u8] = b"ENSEN-SAVE\0";
const VERSION: u32 = 1;
const AUTOSAVES: u32 = 5;
/// Unpacked.
const MAX_LABEL_MIB: u64 = 4;
const MAX_STATE_MIB: u64 = 512;
const MAX_TILES_MIB: u64 = 128;
/// The packer's memory of earlier bytes, as a power of two.
const MAX_WINDOW: u32 = 23;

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
    kinds: Kinds,
    parts: WorldParts,
    state: State,
}

/// Why a save does not open.
enum Refusal {
    Damaged(String),
    Other(String),
}

fn damaged(cause: impl Display) -> Refusal {
    Refusal::Damaged(format!("this save is damaged: {cause}"))
}

impl Refusal {
    fn of(self, file: impl Display) -> FileError {
        match self {
            Self::Damaged(cause) => {
                FileError { is_damaged_save: true, ..FileError::new(file, cause) }
            }
            Self::Other(cause) => FileError::new(file, cause),
        }
    }
}

fn pack<'a>(out: &mut dyn Write, pieces: impl Iterator<Item = &'a [u8]> + Clone) -> io::Result<()> {
    out.write_all(&pieces.clone().map(|piece| piece.len() as u64).sum::<u64>().to_le_bytes())?;
    let mut packer = zstd::Encoder::new(out, 1)?;
    packer.include_checksum(true)?;
    pieces.into_iter().try_for_each(|piece| packer.write_all(piece))?;
    packer.finish().map(drop)
}

fn write(out: &mut dyn Write, opened: &Opened, picture: (u32, Vec<u8>)) -> io::Result<()> {
    let Opened { outlook, game, origin } = opened;
    let (world, title) = (game.world(), game.brief().title.clone());
    let label = Label {
        title,
        time: game.clock().now(),
        population: game.population(),
        money: game.money(),
        picture,
    };
    let file = SaveFile {
        origin: origin.text().to_owned(),
        outlook: *outlook,
        size: world.area().size(),
        kinds: Kinds::of(world.catalogue()),
        parts: world.parts(),
        state: game.state().clone(),
    };
    out.write_all(MAGIC)?;
    out.write_all(&VERSION.to_le_bytes())?;
    for part in [postcard::to_stdvec(&label), postcard::to_stdvec(&file)] {
        let part = part.map_err(io::Error::other)?;
        if part.len() as u64 > MAX_STATE_MIB << 20 {
            return Err(io::Error::other(format!(
                "this game is over the limit of {MAX_STATE_MIB} MiB"
            )));
        }
        pack(out, [&part[..]].into_iter())?;
    }
    let chunks = world.area().in_squares_of(CHUNK).tiles();
    pack(out, chunks.map(|square| bytemuck::cast_slice(world.chunk(square).tiles())))
}

pub fn write_save(path: &Path, opened: &Opened, picture: (u32, Vec<u8>)) -> Result<(), FileError> {
    write_atomically(path, |out| write(out, opened, picture))
}

fn autosave_names() -> impl Iterator<Item = String> {
    (1..=AUTOSAVES).map(|slot| format!("Autosave {slot}.{SAVE_EXTENSION}"))
}

pub fn is_autosave(path: &Path) -> bool {
    autosave_names().any(|name| path.ends_with(name))
}

/// The slot in a folder that is empty, or else the oldest.
pub fn next_autosave(folder: &Path) -> PathBuf {
    let slots = autosave_names().map(|name| folder.join(name));
    slots
        .min_by_key(|path| path.metadata().and_then(|data| data.modified()).ok())
        .unwrap_or_default()
}

fn bytes<const N: usize>(save: &mut impl Read) -> Result<[u8; N], Refusal> {
    let mut bytes = [0; N];
    save.read_exact(&mut bytes).map(|()| bytes).map_err(|_| damaged("it is cut short"))
}

/// Gives the next part to `read`, which must take all of it.
fn unpack<T>(
    save: &mut impl BufRead,
    most_mib: u64,
    read: impl FnOnce(&mut dyn Read) -> Result<T, Refusal>,
) -> Result<T, Refusal> {
    let length = u64::from_le_bytes(bytes(save)?);
    if length > most_mib << 20 {
        return Err(damaged(format!(
            "a part of it unpacks to more than the limit of {most_mib} MiB"
        )));
    }
    let mut unpacker = zstd::Decoder::with_buffer(save).map_err(damaged)?.single_frame();
    unpacker.window_log_max(MAX_WINDOW).map_err(damaged)?;
    let mut part = unpacker.take(length);
    let value = read(&mut part)?;
    // Only reading past the end compares the checksum.
    match (part.limit(), part.into_inner().read(&mut [0]).map_err(damaged)?) {
        (0, 0) => Ok(value),
        _ => Err(damaged("a part of it has the wrong length")),
    }
}

fn unpack_value<T: serde::de::DeserializeOwned>(
    save: &mut impl BufRead,
    most_mib: u64,
) -> Result<T, Refusal> {
    let unpacked = unpack(save, most_mib, |part| {
        let mut unpacked = Vec::new();
        part.read_to_end(&mut unpacked).map(|_| unpacked).map_err(damaged)
    })?;
    postcard::from_bytes(&unpacked).map_err(|error| match error {
        postcard::Error::SerdeDeCustom => {
            damaged("a value in it is out of range, or a list is over its limit")
        }
        _ => damaged(error),
    })
}

fn label(save: &mut impl BufRead) -> Result<Label, Refusal> {
    if bytes::<{ MAGIC.len() }>(save)? != MAGIC {
        return Err(damaged("it does not begin as a save does"));
    }
    match u32::from_le_bytes(bytes(save)?) {
        VERSION => unpack_value(save, MAX_LABEL_MIB),
        version => Err(Refusal::Other(format!(
            "this save is version {version}, but this Ensen reads version {VERSION}; open it with a newer Ensen"
        ))),
    }
}

/// Reads no more of the file than that.
pub fn read_label(path: &Path) -> Result<Label, FileError> {
    label(&mut BufReader::new(disk::open(path)?)).map_err(|refusal| refusal.of(path.display()))
}

/// By its name or by how it begins.
pub fn is_save(path: &Path) -> bool {
    let begins_as_one =
        |mut file| bytes::<{ MAGIC.len() }>(&mut file).is_ok_and(|mark| mark == MAGIC);
    crate::has_extension(path, SAVE_EXTENSION)
        || (path.is_file() && disk::open(path).is_ok_and(begins_as_one))
}

pub(crate) fn read_save(path: &Path, catalogue: &Arc<Catalogue>) -> Result<Opened, FileError> {
    read(&mut BufReader::new(disk::open(path)?), catalogue)
        .map_err(|refusal| refusal.of(path.display()))
}

impl Opened {
    /// The same game with other content.
    pub fn in_catalogue(&self, catalogue: &Arc<Catalogue>) -> Result<Self, FileError> {
        let (mut saved, title) = (Vec::new(), &self.game.brief().title);
        write(&mut saved, self, Default::default())
            .map_err(|error| FileError::new(title, error))?;
        read(&mut &saved[..], catalogue).map_err(|refusal| refusal.of(title))
    }
}

fn read(save: &mut impl BufRead, catalogue: &Arc<Catalogue>) -> Result<Opened, Refusal> {
    label(save)?;
    let SaveFile { origin, outlook, size, kinds, mut parts, mut state } =
        unpack_value(save, MAX_STATE_MIB)?;
    if !MAP_SIDES.contains(&size.x) || !MAP_SIDES.contains(&size.y) {
        return Err(damaged(format!(
            "its map is not {} to {} tiles a side",
            MAP_SIDES.start(),
            MAP_SIDES.end()
        )));
    }
    let (map, mut numbers) = (TileRect::new(TilePos::default(), size), kinds.numbers_in(catalogue));
    let senseless = |what: &str| damaged(format!("{what} cannot be as it says"));
    let chunks = unpack(save, MAX_TILES_MIB, |part| {
        let chunk = |_| {
            let mut tiles = [Tile::flat(0); CHUNK_TILES];
            part.read_exact(bytemuck::cast_slice_mut(&mut tiles)).map_err(damaged)?;
            numbers.replant(&mut tiles);
            let is_sound = tiles.iter().fold(true, |all, tile| all & tile.is_sound());
            is_sound.then(|| Arc::new(Chunk::new(tiles))).ok_or_else(|| senseless("its land"))
        };
        map.in_squares_of(CHUNK).tiles().map(chunk).collect()
    })?;
    let resized = numbers.restock(&mut parts, &mut state);
    numbers.check()?;
    parts.fault(map, catalogue).map_or(Ok(()), |what| Err(senseless(what)))?;
    let mut world = World::of_chunks(catalogue.clone(), size, chunks).with_parts(parts);
    kinds::raise_again(&mut world, resized)?;
    state.fault(&world).map_or(Ok(()), |what| Err(senseless(what)))?;
    let outlook = Outlook {
        at: DVec2::from(outlook.at).max(DVec2::ZERO).min(size.as_dvec2()).into(),
        ..outlook
    };
    let outlook = Some(outlook)
        .filter(|outlook| (outlook.at.0 + outlook.at.1).is_finite())
        .ok_or_else(|| senseless("its view"))?;
    Ok(Opened { outlook, game: Game::resume(world, state), origin: Origin::of(origin) })
}
