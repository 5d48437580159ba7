//! Reads a picture, within a limit.

use std::io::Cursor;
use std::path::Path;

use ensen_files::{FileError, disk, has_extension};
use image::{DynamicImage, GrayImage, ImageFormat, ImageReader, RgbImage, RgbaImage};
use zune_jpeg::JpegDecoder;

const MAX_PIXELS_A_SIDE: u32 = 8200;

fn check_size(path: &Path, (width, height): (u32, u32)) -> Result<(), FileError> {
    let cause =
        || format!("it is {width}x{height}, over the limit of {MAX_PIXELS_A_SIDE} pixels a side");
    (width.max(height) <= MAX_PIXELS_A_SIDE).ok_or_else(|| FileError::new(path.display(), cause()))
}

pub(crate) fn read_png(path: &Path) -> Result<DynamicImage, FileError> {
    let bytes = disk::read(path, disk::MAX_MAP_MIB)?;
    let reader = || ImageReader::with_format(Cursor::new(&bytes), ImageFormat::Png);
    let unreadable =
        |error| FileError::new(path.display(), format!("cannot read it as a PNG: {error}"));
    check_size(path, reader().into_dimensions().map_err(unreadable)?)?;
    reader().decode().map_err(unreadable)
}

fn read_jpeg(path: &Path) -> Result<DynamicImage, FileError> {
    let mut decoder = JpegDecoder::new(Cursor::new(disk::read(path, disk::MAX_MAP_MIB)?));
    let unreadable =
        |error| FileError::new(path.display(), format!("cannot read it as a JPEG: {error}"));
    decoder.decode_headers().map_err(unreadable)?;
    let (width, height) = decoder.dimensions().map_or_default(|(x, y)| (x as u32, y as u32));
    check_size(path, (width, height))?;
    let pixels = decoder.decode().map_err(unreadable)?;
    let image = match pixels.len() == (width * height) as usize {
        true => GrayImage::from_raw(width, height, pixels).map(Into::into),
        false => RgbImage::from_raw(width, height, pixels).map(Into::into),
    };
    image.ok_or_else(|| FileError::new(path.display(), "it is cut short"))
}

/// A PNG or a JPEG, shrunk if need be to at most `side` pixels each way.
pub fn read_picture(path: &Path, side: u32) -> Result<RgbaImage, FileError> {
    let is_jpeg = has_extension(path, "jpg") || has_extension(path, "jpeg");
    let image = if is_jpeg { read_jpeg(path)? } else { read_png(path)? };
    let is_large = image.width().max(image.height()) > side;
    Ok(if is_large { image.thumbnail(side, side) } else { image }.into_rgba8())
}
