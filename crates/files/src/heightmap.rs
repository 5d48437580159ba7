//! Land from a picture. Value 0 is sea, and the picture's own range of land becomes the relief.

use std::path::Path;

use ensen_world::{HEIGHTS, Height, MAP_SIDES};
use glam::IVec2;
use image::imageops::{FilterType, resize};
use image::{ImageBuffer, ImageFormat, Luma};

use crate::FileError;
use crate::scenario::Terrain;

/// Unless told otherwise, the land is scaled to climb this many steps a tile on average.
const MEAN_SLOPE: f32 = 0.7;
const MAX_NATURAL_RELIEF: f32 = 240.0;
/// The sea bed falls a step with each tile from the shore, down to this.
const SEA_BED: Height = -6;

/// Without a `size`, a pixel is a tile. `relief` is the height of the highest land, in steps.
pub fn import_heightmap(
    path: &Path,
    size: Option<IVec2>,
    relief: Option<Height>,
) -> Result<(IVec2, Terrain), FileError> {
    let image = image::load_from_memory_with_format(&crate::disk::read(path)?, ImageFormat::Png);
    let image = image.map_err(|error| {
        FileError::new(path.display(), format!("cannot read it as a PNG: {error}"))
    })?;
    let pixels = IVec2::new(image.width() as i32, image.height() as i32);
    let size = size.unwrap_or(pixels);
    if !MAP_SIDES.contains(&size.x) || !MAP_SIDES.contains(&size.y) {
        let (least, most) = MAP_SIDES.into_inner();
        let cause = format!(
            "it is {}x{} pixels, but a map is {least} to {most} tiles a side; give a --size",
            size.x, size.y
        );
        return Err(FileError::new(path.display(), cause));
    }
    let values = resampled(image.to_luma32f(), size);
    let land = values.iter().copied().filter(|&value| value > 0.0);
    let (low, high) =
        land.fold((f32::MAX, 0.0_f32), |(low, high), value| (low.min(value), high.max(value)));
    let range = (high - low).max(f32::MIN_POSITIVE);
    let relief = relief.map_or_else(
        || natural_relief(&values, size, range),
        |relief| relief.min(*HEIGHTS.end()).into(),
    );
    let height = |&value: &f32| {
        if value > 0.0 { ((value - low) / range * relief).round() as Height } else { SEA_BED }
    };
    let mut heights: Vec<Height> = values.iter().map(height).collect();
    shelve(&mut heights, size.x as usize);
    Ok((size, Terrain::from_heights(&heights, size.x as usize)))
}

/// Smoothing must not move the coast, so the sea is resampled by itself.
fn resampled(image: ImageBuffer<Luma<f32>, Vec<f32>>, size: IVec2) -> Vec<f32> {
    let (width, height) = (size.x as u32, size.y as u32);
    if image.dimensions() == (width, height) {
        return image.into_raw();
    }
    let mut land = image.clone();
    land.iter_mut().for_each(|value| *value = f32::from(*value > 0.0));
    let [values, land] =
        [image, land].map(|image| resize(&image, width, height, FilterType::Triangle).into_raw());
    values
        .iter()
        .zip(land)
        .map(|(value, land)| if land >= 0.5 { value / land } else { 0.0 })
        .collect()
}

fn natural_relief(values: &[f32], size: IVec2, range: f32) -> f32 {
    let pairs = values.chunks(size.x as usize).flat_map(|row| row.windows(2));
    let slopes = pairs
        .filter(|pair| pair[0] > 0.0 && pair[1] > 0.0)
        .map(|pair| f64::from((pair[0] - pair[1]).abs()));
    let (sum, count) = slopes.fold((0.0, 0.0), |(sum, count), slope| (sum + slope, count + 1.0));
    let most = MAX_NATURAL_RELIEF.min(size.max_element() as f32 / 3.0);
    (MEAN_SLOPE * range / (sum / count) as f32).min(most).max(3.0)
}

/// Raises the sea bed towards the shore, in one sweep from each corner.
fn shelve(heights: &mut [Height], width: usize) {
    for _ in 0..2 {
        for index in 0..heights.len() {
            let west = (index % width > 0).then(|| heights[index - 1]);
            let north = index.checked_sub(width).map(|above| heights[above]);
            let shelf = west.max(north).map_or(SEA_BED, |beside| beside.min(0) - 1);
            heights[index] = heights[index].max(shelf);
        }
        heights.reverse();
    }
}
