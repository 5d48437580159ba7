//! Saves. Version 2 has six sections: a label, the session, the map, the tiles chunk by chunk, the
//! game, and the game exactly as this build has it. A draft has the last four again.
//! Version 1 has a label, all else, and the tiles.

mod autosave;
mod envelope;
mod kinds;
mod map;
mod v1;

use std::io::{self, BufRead, BufReader, Write};
use std::path::Path;
use std::sync::Arc;

use ensen_sim::Game;
use ensen_stored::{self as stored, Label, Picture};
use ensen_world::{
    Bundle, CHUNK, CHUNK_TILES, Catalogue, Chunk, MAP_SIDES, Tile, TilePos, TileRect, World,
    WorldIds,
};
use glam::{DVec2, IVec2};
use serde::Serialize;
use serde::de::DeserializeOwned;

pub use self::autosave::{is_autosave, next_autosave};
use self::envelope::{Refusal, damaged, pack, senseless, unpack, unpack_bytes};
use self::kinds::Numbers;
use crate::scenario::Origin;
use crate::{Opened, SavedCamera, SavedDraft};
use ensen_files::{FileError, disk, write_atomically};

pub const SAVE_EXTENSION: &str = "ensen";
/// Unpacked.
const MAX_LABEL_MIB: u64 = 4;
const MAX_SECTION_MIB: u64 = 512;
const MAX_TILES_MIB: u64 = 128;

pub fn write_save(path: &Path, opened: &Opened, picture: Picture) -> Result<(), FileError> {
    write_atomically(path, |out| write(out, opened, picture))
}

fn write(out: &mut dyn Write, opened: &Opened, picture: Picture) -> io::Result<()> {
    let Opened {
        camera: SavedCamera { at, rotation, zoom },
        ref game,
        ref origin,
        lesson,
        ref draft,
    } = *opened;
    let label = Label {
        title: game.rules().title.clone(),
        time: game.clock().now(),
        population: game.population(),
        money: game.money(),
        picture,
    };
    let camera = stored::Camera { at, rotation, zoom };
    envelope::write_version(out)?;
    write_section(out, &label, MAX_LABEL_MIB)?;
    write_section(
        out,
        &stored::Session {
            origin: origin.text().to_owned(),
            camera,
            lesson,
            draft_steps: draft.as_ref().map(|draft| draft.steps),
            content: (game.world().catalogue().bundle.iter())
                .map(|(name, bytes)| stored::ContentFile {
                    name: name.clone(),
                    bytes: bytes.clone(),
                })
                .collect(),
        },
        MAX_SECTION_MIB,
    )?;
    write_game(out, game)?;
    draft.iter().try_for_each(|draft| write_game(out, &draft.game))
}

fn write_game(out: &mut dyn Write, game: &Game) -> io::Result<()> {
    write_section(out, &map::store(game.world()), MAX_SECTION_MIB)?;
    let chunks = game.world().area().in_squares_of(CHUNK).tiles();
    pack(out, chunks.map(|square| bytemuck::cast_slice(game.world().chunk(square).tiles())))?;
    write_section(out, &game.to_stored(), MAX_SECTION_MIB)?;
    // The game opens without it too.
    let exact = Some(game.to_exact()).filter(|bytes| bytes.len() as u64 <= MAX_SECTION_MIB << 20);
    pack(out, exact.as_deref().into_iter())
}

fn write_section(out: &mut dyn Write, value: &impl Serialize, most_mib: u64) -> io::Result<()> {
    let bytes = rmp_serde::to_vec_named(value).map_err(io::Error::other)?;
    if bytes.len() as u64 > most_mib << 20 {
        return Err(io::Error::other(format!("this game is over the limit of {most_mib} MiB")));
    }
    pack(out, [&bytes[..]].into_iter())
}

fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, Refusal> {
    let mut reader = rmp_serde::Deserializer::from_read_ref(bytes);
    reader.set_max_depth(32);
    T::deserialize(&mut reader).map_err(damaged)
}

/// With the save's version.
fn label(save: &mut impl BufRead) -> Result<(u32, Label), Refusal> {
    let (version, bytes) = (envelope::read_version(save)?, unpack_bytes(save, MAX_LABEL_MIB)?);
    Ok((version, if version == 1 { v1::label(&bytes).map_err(damaged)? } else { decode(&bytes)? }))
}

/// Reads no more of the file than that.
pub fn read_label(path: &Path) -> Result<Label, FileError> {
    let label = label(&mut BufReader::new(disk::open(path)?));
    label.map(|(_, label)| label).map_err(|refusal| refusal.of(path.display()))
}

/// The content that came with its scenario, if any did.
pub(crate) fn read_bundle(path: &Path) -> Result<Bundle, FileError> {
    let read = |save: &mut BufReader<_>| {
        if label(save)?.0 == 1 {
            return Ok(Bundle::default());
        }
        let files = decode::<stored::Session>(&section(save)?)?.content.into_iter();
        let bundle = Bundle::new(files.map(|it| (it.name, it.bytes)).collect());
        crate::pack::check_bundle(&bundle).map(|()| bundle).map_err(damaged)
    };
    read(&mut BufReader::new(disk::open(path)?))
        .map_err(|refusal: Refusal| refusal.of(path.display()))
}

/// By its name or by how it begins.
pub fn is_save(path: &Path) -> bool {
    let begins_as_one = |mut file| envelope::has_mark(&mut file).unwrap_or(false);
    ensen_files::has_extension(path, SAVE_EXTENSION)
        || (path.is_file() && disk::open(path).is_ok_and(begins_as_one))
}

pub(crate) fn read_save(path: &Path, catalogue: &Arc<Catalogue>) -> Result<Opened, FileError> {
    read(&mut BufReader::new(disk::open(path)?), catalogue)
        .map_err(|refusal| refusal.of(path.display()))
}

impl Opened {
    /// The same game with other content.
    pub fn in_catalogue(&self, catalogue: &Arc<Catalogue>) -> Result<Self, FileError> {
        let (mut saved, title) = (Vec::new(), &self.game.rules().title);
        write(&mut saved, self, Picture::default())
            .map_err(|error| FileError::new(title, error))?;
        read(&mut &saved[..], catalogue).map_err(|refusal| refusal.of(title))
    }
}

fn read(save: &mut impl BufRead, catalogue: &Arc<Catalogue>) -> Result<Opened, Refusal> {
    let (session, map, converted) = match label(save)? {
        (1, _) => v1::contents(&section(save)?)
            .map(|(session, map, game)| (session, map, Some(game)))
            .map_err(damaged)?,
        _ => (decode(&section(save)?)?, decode(&section(save)?)?, None),
    };
    let game = read_game(save, (map, converted), catalogue)?;
    let mut draft = None;
    if let Some(steps) = session.draft_steps {
        let map = decode(&section(save)?)?;
        draft =
            Some(Box::new(SavedDraft { game: read_game(save, (map, None), catalogue)?, steps }));
    }
    let stored::Camera { at, rotation, zoom } = session.camera;
    let at = DVec2::from(at).max(DVec2::ZERO).min(game.world().area().size().as_dvec2());
    at.is_finite().ok_or_else(|| senseless("its view"))?;
    let camera = SavedCamera { at: at.into(), rotation, zoom };
    Ok(Opened { camera, game, origin: Origin::of(session.origin), lesson: session.lesson, draft })
}

fn section(save: &mut impl BufRead) -> Result<Vec<u8>, Refusal> {
    unpack_bytes(save, MAX_SECTION_MIB)
}

/// From its tiles on. A version 1 game has been read and `converted` already.
fn read_game(
    save: &mut impl BufRead,
    (map, converted): (stored::Map, Option<stored::Game>),
    catalogue: &Arc<Catalogue>,
) -> Result<Game, Refusal> {
    let mut numbers = Numbers::new(&map.kinds, catalogue);
    let chunks = read_tiles(save, map.size.into(), &mut numbers)?;
    let (durable, exact) = match converted {
        Some(_) => Default::default(),
        None => (section(save)?, section(save)?),
    };
    let mut parts = map::restore(&map).map_err(senseless)?;
    let resized = numbers.renumber(&mut parts);
    let is_same_map = resized.is_empty() && numbers.are_unchanged(|| decode(&durable).ok());
    let durable = || converted.map_or_else(|| decode(&durable), Ok);
    let missing = numbers.missing()?;
    if !missing.is_empty() {
        return Err(kinds::lacking(
            [missing, kinds::missing_stock(&durable()?, catalogue)].concat(),
        ));
    }
    let area = TileRect::new(TilePos::default(), map.size.into());
    parts.fault(area, catalogue).map_or(Ok(()), |what| Err(senseless(what)))?;
    let mut world = World::of_chunks(catalogue.clone(), area.size(), chunks).with_parts(parts);
    world.set_next_ids(
        world.next_ids().max(WorldIds { station: map.next_station, town: map.next_town }),
    );

    kinds::raise_again(&mut world, resized)?;

    match Game::from_exact(world, if is_same_map { &exact } else { &[] }) {
        Ok(game) => Ok(game),
        Err(world) => {
            let durable = durable()?;
            let missing = kinds::missing_stock(&durable, catalogue);
            missing.is_empty().ok_or_else(|| kinds::lacking(missing))?;
            Game::from_stored(*world, durable).map_err(senseless)
        }
    }
}

fn read_tiles(
    save: &mut impl BufRead,
    size: IVec2,
    numbers: &mut Numbers,
) -> Result<Vec<Arc<Chunk>>, Refusal> {
    if !MAP_SIDES.contains(&size.x) || !MAP_SIDES.contains(&size.y) {
        let (least, most) = MAP_SIDES.into_inner();
        return Err(damaged(format!("its map is not {least} to {most} tiles a side")));
    }
    unpack(save, MAX_TILES_MIB, |section| {
        let chunk = |_| {
            let mut tiles = [Tile::flat(0); CHUNK_TILES];
            section.read_exact(bytemuck::cast_slice_mut(&mut tiles)).map_err(damaged)?;
            numbers.replant(&mut tiles);
            let is_sound = tiles.iter().fold(true, |all, tile| all & tile.is_sound());
            is_sound.then(|| Arc::new(Chunk::new(tiles))).ok_or_else(|| senseless("its land"))
        };
        TileRect::new(TilePos::default(), size).in_squares_of(CHUNK).tiles().map(chunk).collect()
    })
}
