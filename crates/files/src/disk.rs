//! Reading within a limit, and writing that never leaves half a file.

use std::fs::File;
use std::io::{self, BufWriter, Read, Seek, Write};
use std::path::Path;
use std::time::Duration;

use atomic_write_file::AtomicWriteFile;
use image::codecs::png::PngEncoder;
use image::{ExtendedColorType, ImageEncoder};

use crate::FileError;

/// Room for a height on every tile of the largest map.
pub const MAX_MAP_MIB: u64 = 90;
/// For models, catalogues and settings.
pub const MAX_MODEL_MIB: u64 = 8;

pub fn open(path: &Path) -> Result<File, FileError> {
    File::open(path).map_err(|error| unreadable(path, &error))
}

fn unreadable(path: &Path, error: &io::Error) -> FileError {
    FileError::new(path.display(), format!("cannot read it: {error}"))
}

pub fn read(path: &Path, most_mib: u64) -> Result<Vec<u8>, FileError> {
    let (mut bytes, most) = (Vec::new(), most_mib << 20);
    match open(path)?.take(most + 1).read_to_end(&mut bytes) {
        Ok(length) if length as u64 <= most => Ok(bytes),
        Ok(_) => {
            Err(FileError::new(path.display(), format!("it is over the limit of {most_mib} MiB")))
        }
        Err(error) => Err(unreadable(path, &error)),
    }
}

/// The file is replaced only once `write` has succeeded and all is on the disk.
pub fn write_atomically(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<(), FileError> {
    // Through a link, it is the file at the other end that is replaced.
    let target =
        path.canonicalize().or_else(|_| path.read_link().map(|to| path.with_file_name(to)));
    let target = target.as_deref().unwrap_or(path);
    let written = AtomicWriteFile::options().read(true).open(target).and_then(|file| {
        let mut buffered = BufWriter::new(file);
        write(&mut buffered)?;
        commit(buffered.into_inner()?, target)
    });
    written.map_err(|error| FileError::new(path.display(), format!("cannot write it: {error}")))
}

/// On Windows a virus scanner may hold a new file for a moment, and the rename then fails.
fn commit(file: AtomicWriteFile, target: &Path) -> io::Result<()> {
    const SHARING_VIOLATION: i32 = 32;
    let is_held = |error: &io::Error| {
        cfg!(windows)
            && (error.kind() == io::ErrorKind::PermissionDenied
                || error.raw_os_error() == Some(SHARING_VIOLATION))
    };
    let mut contents = file.as_file().try_clone()?;
    let mut outcome = file.commit();
    for pause in [50, 200, 800].map(Duration::from_millis) {
        if outcome.as_ref().is_err_and(is_held) {
            std::thread::sleep(pause);
            let mut again = AtomicWriteFile::open(target)?;
            contents.rewind()?;
            io::copy(&mut contents, &mut again)?;
            outcome = again.commit();
        }
    }
    outcome
}

pub fn write_png(path: &Path, size: [u32; 2], rgba: &[u8]) -> Result<(), FileError> {
    write_atomically(path, |file| encode_png(file, size, rgba))
}

pub fn encode_png(out: &mut dyn Write, [width, height]: [u32; 2], rgba: &[u8]) -> io::Result<()> {
    PngEncoder::new(out)
        .write_image(rgba, width, height, ExtendedColorType::Rgba8)
        .map_err(io::Error::other)
}

/// In upper or lower case.
pub fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|found| found.eq_ignore_ascii_case(extension))
}
