//! Reading within a limit, and writing that never leaves half a file.

use std::fs::File;
use std::io::{self, BufWriter, Read, Write};
use std::path::Path;

use atomic_write_file::AtomicWriteFile;
use image::codecs::png::PngEncoder;
use image::{ExtendedColorType, ImageEncoder};

use crate::FileError;

const MAX_BYTES: u64 = 256 << 20;

pub(crate) fn read(path: &Path) -> Result<Vec<u8>, FileError> {
    let mut bytes = Vec::new();
    let file = File::open(path).and_then(|file| file.take(MAX_BYTES + 1).read_to_end(&mut bytes));
    match file {
        Ok(length) if length as u64 <= MAX_BYTES => Ok(bytes),
        Ok(_) => Err(FileError::new(
            path.display(),
            format!("it is over the limit of {} MiB", MAX_BYTES >> 20),
        )),
        Err(error) => Err(FileError::new(path.display(), format!("cannot read it: {error}"))),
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
