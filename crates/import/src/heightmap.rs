//! Land from a picture, and a picture from land.

use std::io;
use std::path::Path;

use ensen_world::{HEIGHTS, Height, MAP_SIDES, World};
use glam::IVec2;
use image::codecs::png::PngEncoder;
use image::imageops::{FilterType, resize, rotate90};
use image::{ExtendedColorType, ImageBuffer, ImageEncoder, Luma};

use ensen_files::{FileError, write_atomically};
use ensen_formats::scenario::{Scenario, Terrain};

/// Unless told otherwise, the land is scaled to climb this many steps a tile on average.
const MEAN_SLOPE: f32 = 0.7;

const MAX_NATURAL_RELIEF: f32 = 240.0;
/// The sea bed falls a step with each tile from the shore, down to this.
const SEA_BED: Height = -6;

pub struct Heightmap {
    name: String,
    title: String,
    values: ImageBuffer<Luma<f32>, Vec<f32>>,
}

/// By default a pixel is a tile, value 0 is sea, and the picture's own range becomes the relief.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Import {
    pub size: Option<IVec2>,
    /// Clockwise.
    pub quarters: u8,
    /// The height of the highest land, in steps.
    pub relief: Option<Height>,
    /// In per cent of the way from the darkest value to the brightest. At 0, only value 0 is sea.
    pub sea_level: f32,
}

impl Heightmap {
    pub fn read(path: &Path) -> Result<Self, FileError> {
        let image = crate::picture::read_png(path)?;
        let title = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        Ok(Self {
            name: path.display().to_string(),
            title,
            values: crate::height_colours::heights(&image),
        })
    }

    /// In pixels, after some quarter turns.
    pub fn size(&self, quarters: u8) -> IVec2 {
        let (width, height) = (self.values.width() as i32, self.values.height() as i32);
        if quarters.is_multiple_of(2) {
            IVec2::new(width, height)
        } else {
            IVec2::new(height, width)
        }
    }

    /// Bare land.
    pub fn scenario(&self, import: &Import) -> Result<Scenario, FileError> {
        let size = import.size.unwrap_or(self.size(import.quarters));
        if !MAP_SIDES.contains(&size.x) || !MAP_SIDES.contains(&size.y) {
            let (least, most) = MAP_SIDES.into_inner();
            let cause = format!(
                "it is {}x{} pixels, but a map is {least} to {most} tiles a side; give a --size",
                size.x, size.y
            );
            return Err(FileError::new(&self.name, cause));
        }
        let mut image =
            (0..import.quarters % 4).fold(self.values.clone(), |image, _| rotate90(&image));
        if import.sea_level > 0.0 {
            let (darkest, brightest) = extremes(image.iter().copied());
            let sea = darkest + (brightest - darkest) * import.sea_level / 100.0;
            image.iter_mut().filter(|value| **value <= sea).for_each(|value| *value = 0.0);
        }
        let values = resampled(image, size);
        let (low, high) = extremes(values.iter().copied().filter(|&value| value > 0.0));
        let range = (high - low).max(f32::MIN_POSITIVE);
        let relief = import.relief.map_or_else(
            || natural_relief(&values, size, range),
            |relief| relief.min(*HEIGHTS.end()).into(),
        );
        let height = |&value: &f32| {
            if value > 0.0 { ((value - low) / range * relief).round() as Height } else { SEA_BED }
        };
        let mut heights: Vec<Height> = values.iter().map(height).collect();
        shelve(&mut heights, size.x as usize);
        let terrain = Terrain::from_heights(&heights, size.x as usize);
        Ok(Scenario { title: self.title.clone(), terrain, ..Scenario::new(size.into()) })
    }
}

fn extremes(values: impl Iterator<Item = f32>) -> (f32, f32) {
    values.fold((f32::MAX, f32::MIN), |(low, high), value| (low.min(value), high.max(value)))
}

/// Writes the height of each tile's middle as 16-bit grey, from the lowest to the highest. Gives the
/// heights of black and of white. Black is kept for maps that have a sea.
pub fn export_heightmap(world: &World, path: &Path) -> Result<[f32; 2], FileError> {
    let tiles = || world.area().tiles().filter_map(|at| world.tile(at));
    let heights =
        || tiles().map(|tile| tile.corners().into_iter().map(f32::from).sum::<f32>() / 4.0);
    let (low, white) = extremes(heights());
    let black = if low < 0.0 && low < white { low } else { low - 1.0 };
    let greys: Vec<u16> = heights()
        .map(|height| ((height - black) / (white - black) * 65_535.0).round() as u16)
        .collect();
    let size = world.area().size().as_uvec2();
    write_atomically(path, |file| {
        PngEncoder::new(file)
            .write_image(bytemuck::cast_slice(&greys), size.x, size.y, ExtendedColorType::L16)
            .map_err(io::Error::other)
    })?;
    Ok([black, white])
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
    let across = values
        .chunks(size.x as usize)
        .flat_map(|row| row.windows(2))
        .map(|pair| [pair[0], pair[1]]);
    let pairs = across.chain(
        values.iter().zip(&values[size.x as usize..]).map(|(&above, &below)| [above, below]),
    );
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
