//! Reading within a limit, and writing that never leaves half a file.

use std::fs::File;
use std::io::{self, BufWriter, Read, Write};
use std::path::Path;

use atomic_write_file::AtomicWriteFile;
use image::codecs::png::PngEncoder;
use image::{ExtendedColorType, ImageEncoder};

use crate::FileError;

/// Room for a height on every tile of the largest map.
pub(crate) const MAX_MAP_MIB: u64 = 90;
/// For models, catalogues and settings.
pub(crate) const MAX_MODEL_MIB: u64 = 8;

pub(crate) fn open(path: &Path) -> Result<File, FileError> {
    File::open(path).map_err(|error| unreadable(path, &error))
}

fn unreadable(path: &Path, error: &io::Error) -> FileError {
    FileError::new(path.display(), format!("cannot read it: {error}"))
}

pub(crate) fn read(path: &Path, most_mib: u64) -> Result<Vec<u8>, FileError> {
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
    let written = AtomicWriteFile::open(path).and_then(|file| {
        let mut buffered = BufWriter::new(file);
        write(&mut buffered)?;
        buffered.into_inner()?.commit()
    });
    written.map_err(|error| FileError::new(path.display(), format!("cannot write it: {error}")))
}

pub fn write_png(path: &Path, [width, height]: [u32; 2], rgba: &[u8]) -> Result<(), FileError> {
    write_atomically(path, |file| {
        PngEncoder::new(file)
            .write_image(rgba, width, height, ExtendedColorType::Rgba8)
            .map_err(io::Error::other)
    })
}

/// In upper or lower case.
pub fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|found| found.eq_ignore_ascii_case(extension))
}
