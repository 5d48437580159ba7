//! What every version of a save has in common: a mark, a version, and then *sections*. Each section
//! is its length, and then its bytes, packed with a checksum.

use std::fmt::Display;
use std::io::{self, BufRead, Read, Write};

use ensen_files::FileError;

const MARK: &[u8] = b"ENSEN-SAVE\0";
pub const VERSION: u32 = 2;
/// The packer's memory of earlier bytes, as a power of two.
const MAX_WINDOW: u32 = 23;

/// Why a save does not open.
pub enum Refusal {
    Damaged(String),
    Other(String),
}

pub fn damaged(cause: impl Display) -> Refusal {
    Refusal::Damaged(format!("this save is damaged: {cause}"))
}

pub fn senseless(what: &str) -> Refusal {
    damaged(format!("{what} cannot be as it says"))
}

impl Refusal {
    pub fn of(self, file: impl Display) -> FileError {
        match self {
            Self::Damaged(cause) => {
                FileError { is_damaged_save: true, ..FileError::new(file, cause) }
            }
            Self::Other(cause) => FileError::new(file, cause),
        }
    }
}

pub fn write_version(out: &mut dyn Write) -> io::Result<()> {
    out.write_all(MARK)?;
    out.write_all(&VERSION.to_le_bytes())
}

pub fn has_mark(save: &mut impl Read) -> Result<bool, Refusal> {
    Ok(bytes::<{ MARK.len() }>(save)? == MARK)
}

/// From 1 to [`VERSION`].
pub fn read_version(save: &mut impl Read) -> Result<u32, Refusal> {
    if !has_mark(save)? {
        return Err(damaged("it does not begin as a save does"));
    }
    match u32::from_le_bytes(bytes(save)?) {
        0 => Err(senseless("its version")),
        version @ 1..=VERSION => Ok(version),
        version => Err(Refusal::Other(ensen_files::error::too_new("this save", version, VERSION))),
    }
}

pub fn pack<'a>(
    out: &mut dyn Write,
    pieces: impl Iterator<Item = &'a [u8]> + Clone,
) -> io::Result<()> {
    out.write_all(&pieces.clone().map(|piece| piece.len() as u64).sum::<u64>().to_le_bytes())?;
    let mut packer = zstd::Encoder::new(out, 1)?;
    packer.include_checksum(true)?;
    for piece in pieces {
        packer.write_all(piece)?;
    }
    packer.finish().map(drop)
}

fn bytes<const N: usize>(save: &mut impl Read) -> Result<[u8; N], Refusal> {
    let mut bytes = [0; N];
    save.read_exact(&mut bytes).map(|()| bytes).map_err(|_| damaged("it is cut short"))
}

/// Gives the next section to `read`, which must take all of it.
pub fn unpack<T>(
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
    let mut section = unpacker.take(length);
    let value = read(&mut section)?;
    // Only reading past the end compares the checksum.
    match (section.limit(), section.into_inner().read(&mut [0]).map_err(damaged)?) {
        (0, 0) => Ok(value),
        _ => Err(damaged("a part of it has the wrong length")),
    }
}

pub fn unpack_bytes(save: &mut impl BufRead, most_mib: u64) -> Result<Vec<u8>, Refusal> {
    unpack(save, most_mib, |section| {
        let mut unpacked = Vec::new();
        section.read_to_end(&mut unpacked).map(|_| unpacked).map_err(damaged)
    })
}
