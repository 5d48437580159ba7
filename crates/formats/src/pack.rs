//! A pack: a ZIP file with a scenario, the content that it uses, and a picture.
//!
//! Anyone may have made one. It is only ever read into memory, within limits, so no name in it
//! reaches the disk.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::io::{self, BufReader, Cursor, Read, Write};
use std::path::{Component, Path, PathBuf};

use ensen_content::MAX_FILES;
use ensen_files::{FileError, disk, has_extension, write_atomically};
use ensen_sim::{Consequence, Game};
use ensen_world::Bundle;
use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

pub const PACK_EXTENSION: &str = "ensenpack";
const SCENARIO: &str = "scenario.ron";
const PICTURE: &str = "picture.png";
const CONTENT: &str = "content";
const MAX_PACK_MIB: u64 = 128;
/// Unpacked, of all its content together.
const MAX_CONTENT_MIB: u64 = 32;
/// With room for folders, and for what other programs add.
const MAX_ENTRIES: usize = 3 * MAX_FILES;

pub struct Pack {
    pub scenario: Vec<u8>,
    pub bundle: Bundle,
}

/// By its name or by how it begins.
pub fn is_pack(path: &Path) -> bool {
    let begins_as_one = |mut file: File| {
        let mut mark = [0; 4];
        file.read_exact(&mut mark).is_ok() && mark == *b"PK\x03\x04"
    };
    has_extension(path, PACK_EXTENSION)
        || (path.is_file() && disk::open(path).is_ok_and(begins_as_one))
}

/// The names of all the kinds that a scenario has, offers or will build.
pub fn content_used_by(game: &Game) -> BTreeSet<String> {
    let (world, rules, catalogue) = (game.world(), game.rules(), game.world().catalogue());
    let kinds: BTreeSet<_> = world.structures().map(|it| it.kind).collect();
    let species: BTreeSet<_> =
        world.area().tiles().filter_map(|at| Some(world.tile(at)?.cover.as_trees()?.0)).collect();
    let formations = || game.lines().map(|(_, line)| line.formation);
    let stock = formations().map(|it| it.stock).chain(rules.stock.iter().copied());
    let wagons = formations().flat_map(|it| it.rakes.into_iter().filter(|rake| rake.count > 0));
    let later = rules.events.iter().flat_map(|event| &event.then).filter_map(|it| match it {
        Consequence::Unlock(name) | Consequence::Build { kind: name, .. } => Some(name),
        _ => None,
    });
    (kinds.into_iter().map(|kind| &catalogue.structure(kind).name))
        .chain(species.into_iter().map(|it| &catalogue.trees[usize::from(it)].name))
        .chain(stock.map(|it| &catalogue.stock[usize::from(it)].name))
        .chain(wagons.map(|rake| &catalogue.wagons[usize::from(rake.wagon)].name))
        .chain(later)
        .cloned()
        .collect()
}

pub(crate) fn check_bundle(bundle: &Bundle) -> Result<(), String> {
    let bytes: usize = bundle.values().map(Vec::len).sum();
    (bundle.len() <= MAX_FILES && bytes as u64 <= MAX_CONTENT_MIB << 20)
        .ok_or_else(too_much_content)
}

fn too_much_content() -> String {
    format!("its content is over the limit of {MAX_FILES} files or {MAX_CONTENT_MIB} MiB")
}

impl Pack {
    pub fn read(path: &Path) -> Result<Self, FileError> {
        let file = disk::open(path)?;
        let pack = match file.metadata().is_ok_and(|it| it.len() > MAX_PACK_MIB << 20) {
            true => Err(format!("it is over the limit of {MAX_PACK_MIB} MiB")),
            false => Self::unzip(file),
        };
        pack.map_err(|cause| FileError::new(path.display(), cause))
    }

    fn unzip(file: File) -> Result<Self, String> {
        let mut zip = ZipArchive::new(BufReader::new(file)).map_err(damaged)?;
        (zip.len() <= MAX_ENTRIES).ok_or_else(|| format!("it has over {MAX_ENTRIES} files"))?;
        let mut entries: Vec<(PathBuf, usize)> = Vec::new();
        for index in 0..zip.len() {
            let entry = zip.by_index_raw(index).map_err(damaged)?;
            let name = entry.name().map_err(damaged)?.replace('\\', "/");
            let mut steps = Path::new(&name).components();
            if entry.is_symlink()
                || !steps.all(|it| matches!(it, Component::Normal(_) | Component::CurDir))
            {
                return Err(format!("{name:?} leads out of the pack"));
            }
            let steps = name.split('/').filter(|step| *step != ".");
            if entry.is_file() && !steps.clone().any(|step| step.starts_with('.')) {
                entries.push((steps.collect(), index));
            }
        }
        // People who zip a folder get it as one more level.
        let scenarios = entries.iter().filter(|(path, _)| path.ends_with(SCENARIO));
        let (scenario, index) = scenarios
            .min_by_key(|(path, _)| path.components().count())
            .ok_or_else(|| format!("this is no pack, since it has no {SCENARIO}"))?;
        let mut unpack = |index: usize, most: u64| {
            let (mut bytes, entry) = (Vec::new(), zip.by_index(index).map_err(damaged)?);
            entry.take(most + 1).read_to_end(&mut bytes).map_err(damaged)?;
            Ok::<_, String>(Some(bytes).filter(|it| it.len() as u64 <= most))
        };
        let over = |path: &Path, mib| format!("{} is over the limit of {mib} MiB", path.display());
        let (folder, mut files, mut room) =
            (scenario.with_file_name(CONTENT), BTreeMap::new(), MAX_CONTENT_MIB << 20);
        for (path, index) in &entries {
            let is_content = has_extension(path, "ron") || has_extension(path, "vox");
            if let Some(name) = path.strip_prefix(&folder).ok().filter(|_| is_content) {
                let bytes = unpack(*index, disk::MAX_MODEL_MIB << 20)?
                    .ok_or_else(|| over(path, disk::MAX_MODEL_MIB))?;
                room = room.checked_sub(bytes.len() as u64).ok_or_else(too_much_content)?;
                files.insert(name.to_string_lossy().into_owned(), bytes);
            }
        }
        let text = unpack(*index, disk::MAX_MAP_MIB << 20)?
            .ok_or_else(|| over(scenario, disk::MAX_MAP_MIB))?;
        let pack = Self { scenario: text, bundle: files.into() };
        check_bundle(&pack.bundle).map(|()| pack)
    }

    /// The same pack and picture always give the same bytes.
    pub fn write(&self, path: &Path, png: &[u8]) -> Result<(), FileError> {
        check_bundle(&self.bundle).map_err(|cause| FileError::new(path.display(), cause))?;
        let content =
            self.bundle.iter().map(|(name, bytes)| (format!("{CONTENT}/{name}"), &bytes[..]));
        let files = [(SCENARIO.to_owned(), &self.scenario[..]), (PICTURE.to_owned(), png)];
        write_atomically(path, |out| {
            let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
            for (name, bytes) in files.into_iter().chain(content) {
                zip.start_file(name, SimpleFileOptions::default())?;
                zip.write_all(bytes)?;
            }
            out.write_all(zip.finish().map_err(io::Error::other)?.get_ref())
        })
    }
}

fn damaged(cause: impl std::fmt::Display) -> String {
    format!("this pack is damaged: {cause}")
}
