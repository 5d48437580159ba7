//! Baked sprites on the disk, so that a later start need not bake them again.
//!
//! A file holds those of one zoom and season, of one build with one set of models. It is only ever
//! added to, by any number of programs at once. Whatever cannot be read, or fails its checksum, is baked anew.

use std::fs::File;
use std::hash::Hash;
use std::io::{self, BufReader, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicI64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, OnceLock};
use std::time::SystemTime;

use bytemuck::{Pod, Zeroable};
use ensen_art::{Baked, Rect, Sprite, Zoom};
use glam::IVec2;
use parking_lot::Mutex;
use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::{Xxh3Default, xxh3_64_with_seed, xxh3_128};

use super::cache::Outline;
use crate::looks::{Art, Look};

const EXTENSION: &str = "sprites";
/// Unpacked.
const MAX_SPRITE_BYTES: usize = 1 << 28;

/// Where the files are.
#[derive(Debug)]
pub struct SpriteFolder {
    path: PathBuf,
    most_bytes: u64,
    /// The name of the art, and the bytes that may still be written. Both are found when first needed.
    opened: OnceLock<(u128, AtomicI64)>,
}

impl SpriteFolder {
    pub const USUAL_BYTES: u64 = 400 << 20;

    pub fn new(path: PathBuf, most_bytes: u64) -> Self {
        Self { path, most_bytes, opened: OnceLock::new() }
    }

    /// The files that were used longest ago go, until a third of the room is free.
    fn make_room(&self) -> io::Result<i64> {
        std::fs::create_dir_all(&self.path)?;
        let paths = self
            .path
            .read_dir()?
            .flatten()
            .map(|it| it.path())
            .filter(|it| it.extension() == Some(EXTENSION.as_ref()));
        let files = paths
            .filter_map(|path| path.metadata().ok().map(|it| (it.modified().ok(), it.len(), path)));
        let mut files = Vec::from_iter(files);
        files.sort_unstable();
        let mut bytes: u64 = files.iter().map(|it| it.1).sum();
        for (_, own, path) in files {
            if 3 * bytes > 2 * self.most_bytes && std::fs::remove_file(path).is_ok() {
                bytes -= own;
            }
        }
        Ok(self.most_bytes as i64 - bytes as i64)
    }
}

/// Before each sprite.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Header {
    key: u128,
    checksum: u64,
    bytes: u64,
}

pub(super) struct SpriteFile {
    folder: Arc<SpriteFolder>,
    file: Mutex<File>,
    /// By key, each with where its bytes begin.
    index: FxHashMap<u128, (Header, u64)>,
}

fn key_of(look: Look) -> u128 {
    let mut hasher = Xxh3Default::new();
    look.hash(&mut hasher);
    hasher.digest128()
}

/// Fails if the file does not end where a sprite does.
fn read_index(file: &File) -> io::Result<FxHashMap<u128, (Header, u64)>> {
    let (mut reader, mut index) = (BufReader::with_capacity(1 << 16, file), FxHashMap::default());
    let (mut place, end) = (0, file.metadata()?.len());
    while place < end {
        let mut header = Header::zeroed();
        reader.read_exact(bytemuck::bytes_of_mut(&mut header))?;
        place += size_of::<Header>() as u64;
        (header.bytes <= end.saturating_sub(place)).ok_or(io::ErrorKind::InvalidData)?;
        index.insert(header.key, (header, place));
        reader.seek_relative(header.bytes as i64)?;
        place += header.bytes;
    }
    Ok(index)
}

fn open_file(path: &Path) -> io::Result<File> {
    File::options().read(true).append(true).create(true).open(path).or_else(|_| File::open(path))
}

impl SpriteFile {
    pub fn open(art: &Art, zoom: Zoom) -> Option<Self> {
        let folder = art.folder.clone()?;
        let (name, _) = folder.opened.get_or_init(|| {
            let everything = format!("{} {}", env!("BAKER_BUILD"), art.description());
            (xxh3_128(everything.as_bytes()), folder.make_room().unwrap_or(0).into())
        });
        let path = folder.path.join(format!(
            "{name:032x}-{:?}-{}.{EXTENSION}",
            art.season,
            zoom.tile_width()
        ));
        let mut file = open_file(&path).ok()?;
        file.set_modified(SystemTime::now()).ok();
        let index = read_index(&file).or_else(|_| {
            // Nothing that came after the damage could be found.
            std::fs::remove_file(&path)?;
            file = open_file(&path)?;
            io::Result::Ok(FxHashMap::default())
        });
        Some(Self { index: index.ok()?, file: file.into(), folder })
    }

    pub fn read(&self, look: Look) -> Option<(Outline, Baked)> {
        let &(header, place) = self.index.get(&key_of(look))?;
        let (mut packed, mut file) = (vec![0; header.bytes as usize], self.file.lock());
        file.seek(SeekFrom::Start(place)).and_then(|_| file.read_exact(&mut packed)).ok()?;
        drop(file);
        (xxh3_64_with_seed(&packed, header.key as u64) == header.checksum).then_some(())?;
        let size = zstd::zstd_safe::get_frame_content_size(&packed).ok()??;
        let unpacked = zstd::bulk::decompress(&packed, MAX_SPRITE_BYTES.min(size as usize)).ok()?;
        let mut bytes = &unpacked[..];
        let points: [[i32; 2]; 7] = bytemuck::pod_read_unaligned(bytes.split_off(..56)?);
        let [first, last, depths, a, b, c, d] = points.map(IVec2::from);
        let outline = Outline {
            plan: [first, last],
            depths: depths.into(),
            body: Rect { min: a, max: b },
            shadow: Rect { min: c, max: d },
        };
        Some((
            outline,
            Baked {
                body: Sprite::read(&mut bytes)?,
                shadow: Sprite::read(&mut bytes)?,
                glass: Sprite::read(&mut bytes)?,
            },
        ))
    }

    /// If there is room, and the disk takes it.
    pub fn write(&self, look: Look, (outline, baked): &(Outline, Baked)) -> Option<()> {
        let room = &self.folder.opened.get().filter(|it| it.1.load(Relaxed) > 0)?.1;
        let Outline { plan: [first, last], depths, body, shadow } = *outline;
        let points = [first, last, depths.into(), body.min, body.max, shadow.min, shadow.max]
            .map(|it| it.to_array());
        let mut bytes = bytemuck::bytes_of(&points).to_vec();
        baked.body.write(&mut bytes);
        baked.shadow.write(&mut bytes);
        baked.glass.write(&mut bytes);
        let (key, packed) = (key_of(look), zstd::bulk::compress(&bytes, 1).ok()?);
        let header = Header {
            key,
            checksum: xxh3_64_with_seed(&packed, key as u64),
            bytes: packed.len() as u64,
        };
        let record = [bytemuck::bytes_of(&header), &packed].concat();
        (room.fetch_sub(record.len() as i64, Relaxed) >= record.len() as i64).then_some(())?;
        self.file.lock().write_all(&record).ok()
    }
}
