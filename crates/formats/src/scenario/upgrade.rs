//! Version 1 files become the latest version as they are saved, and the original is kept.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use ensen_files::ron_text::Source;
use ensen_files::{FileError, Progress, disk, write_atomically};
use ensen_world::Catalogue;

use super::{VERSION, parse, read_draft};

pub(super) fn is_old(text: &[u8]) -> bool {
    Source::new("", text).and_then(|source| parse(&source)).is_ok_and(|it| it.version < VERSION)
}

/// The same map, in the latest version.
pub(super) fn upgraded(
    name: &str,
    text: &[u8],
    catalogue: &Arc<Catalogue>,
) -> Result<String, FileError> {
    let opened = read_draft(name, text, catalogue, &Progress::default())?;
    opened.origin.revised(&opened.game)
}

/// If this replaces a version 1 file, it gives the path of the copy that it has made of that.
pub fn write_revised(path: &Path, text: &str) -> Result<Option<PathBuf>, FileError> {
    let old = disk::read(path, disk::MAX_MAP_MIB).ok().filter(|old| is_old(old));
    let copy = old.map(|old| {
        let names = (1..).map(|count| match count {
            1 => path.with_extension("v1.ron"),
            _ => path.with_extension(format!("v1-{count}.ron")),
        });
        let copy = names.into_iter().find(|name| !name.exists()).expect("some number is free");
        write_atomically(&copy, |file| file.write_all(&old)).map(|()| copy)
    });
    let copy = copy.transpose()?;
    write_atomically(path, |file| file.write_all(text.as_bytes()))?;
    Ok(copy)
}

/// Gives the path of the original's copy, unless the file was of the latest version already.
pub fn upgrade(path: &Path, catalogue: &Arc<Catalogue>) -> Result<Option<PathBuf>, FileError> {
    // Packs came with version 2.
    if crate::pack::is_pack(path) {
        return crate::pack::Pack::read(path).map(|_| None);
    }
    let (name, text) = (path.display().to_string(), disk::read(path, disk::MAX_MAP_MIB)?);
    if parse(&Source::new(&name, &text[..])?)?.version == VERSION {
        return Ok(None);
    }
    write_revised(path, &upgraded(&name, &text, catalogue)?)
}
