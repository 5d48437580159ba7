//! Heights from SRTM tiles, GeoTIFF and Esri ASCII grids.

use std::io::{BufReader, Read};
use std::path::Path;

use ensen_files::{FileError, disk, has_extension};
use glam::{DVec2, IVec2};
use tiff::decoder::{Decoder, DecodingResult, Limits};
use tiff::tags::Tag;

use crate::earth::Bounds;

const MAX_CELLS: usize = 120_000_000;
const MAX_HGT_SIDE: usize = 3601;
const MAX_ASCII_MIB: u64 = 500;
/// Anything else marks a void, whatever the file says.
const METRES: std::ops::RangeInclusive<f32> = -11_000.0..=9000.0;
const IN_DEGREES: &str =
    "Ensen reads only degrees; convert it, as with `gdalwarp -t_srs EPSG:4326`";

type Outcome<T> = Result<T, Box<dyn std::error::Error>>;

pub struct Elevation {
    /// The middle of the north-west cell, and the way to the next along each axis, in degrees.
    first: DVec2,
    step: DVec2,
    size: IVec2,
    metres: Vec<f32>,
}

impl Elevation {
    pub fn read(path: &Path) -> Result<Self, FileError> {
        let is = |extension| has_extension(path, extension);
        let read = if is("tif") || is("tiff") {
            geotiff(disk::open(path)?)
        } else if is("asc") {
            esri(&String::from_utf8_lossy(&disk::read(path, MAX_ASCII_MIB)?))
        } else if is("hgt") {
            hgt(&path.file_name().unwrap_or_default().to_string_lossy(), disk::open(path)?)
        } else if is("zip") {
            zipped_hgt(disk::open(path)?)
        } else {
            Err("it must be .hgt, .hgt.zip, GeoTIFF or Esri ASCII (.asc). For a picture, use `ensen new --heightmap`".into())
        };
        read.map_err(|why| {
            FileError::new(path.display(), format!("cannot read it as elevation: {why}"))
        })
    }

    fn new(
        first: DVec2,
        step: DVec2,
        size: [usize; 2],
        mut metres: Vec<f32>,
        void: Option<f32>,
    ) -> Outcome<Self> {
        let [width, height] = size;
        if metres.is_empty() || Some(metres.len()) != width.checked_mul(height) {
            return Err(
                format!("it has {} heights for {width} x {height} cells", metres.len()).into()
            );
        }
        for value in metres.iter_mut().filter(|it| Some(**it) == void || !METRES.contains(it)) {
            *value = f32::NAN;
        }
        let grid = Self {
            first,
            step: step.with_y(-step.y),
            size: IVec2::new(width as i32, height as i32),
            metres,
        };
        let is_degrees = |at: &DVec2| at.x.abs() <= 181.0 && at.y.abs() <= 91.0;
        let is_sound = step.cmpgt(DVec2::ZERO).all()
            && step.max_element() < 1.0
            && grid.bounds().corners().iter().all(is_degrees)
            && first.is_finite();
        is_sound.ok_or_else(|| format!("its projection is unknown, and {IN_DEGREES}"))?;
        Ok(grid)
    }

    pub fn bounds(&self) -> Bounds {
        let [a, b] = [DVec2::splat(-0.5), self.size.as_dvec2() - 0.5]
            .map(|cell| self.first + cell * self.step);
        Bounds { south_west: a.min(b), north_east: a.max(b) }
    }

    /// Between the four nearest cells, less those that are void.
    pub fn metres_at(&self, at: DVec2) -> Option<f32> {
        let cell = (at - self.first) / self.step;
        let (mut sum, mut weights) = (0.0, 0.0);
        for corner in [DVec2::ZERO, DVec2::X, DVec2::Y, DVec2::ONE].map(|it| cell.floor() + it) {
            let index = corner.as_ivec2();
            if index.min_element() >= 0 && index.cmplt(self.size).all() {
                let value = self.metres[(index.y * self.size.x + index.x) as usize];
                if !value.is_nan() {
                    let weight = (1.0 - (corner - cell).abs()).element_product() as f32;
                    (sum, weights) = (sum + weight * value, weights + weight);
                }
            }
        }
        (weights > 0.01).then(|| sum / weights)
    }
}

/// Its name gives its south-west corner, such as `N43E007`.
fn hgt(name: &str, file: impl Read) -> Outcome<Elevation> {
    let name = name.to_ascii_uppercase();
    let degrees = |letter: usize, end: usize, signs: [&str; 2]| {
        let sign =
            [1.0, -1.0][signs.iter().position(|&it| Some(it) == name.get(letter..=letter))?];
        Some(sign * f64::from(name.get(letter + 1..end)?.parse::<u8>().ok()?))
    };
    let corner = degrees(3, 7, ["E", "W"]).zip(degrees(0, 3, ["N", "S"]));
    let (west, south) = corner.ok_or("its name must begin with its corner, like N43E007")?;
    let mut bytes = Vec::new();
    file.take(2 * MAX_HGT_SIDE.pow(2) as u64 + 2).read_to_end(&mut bytes)?;
    let metres: Vec<f32> =
        bytes.as_chunks().0.iter().map(|&pair| i16::from_be_bytes(pair).into()).collect();
    let side = metres.len().isqrt().max(3);
    Elevation::new(
        DVec2::new(west, south + 1.0),
        DVec2::splat(1.0 / (side - 1) as f64),
        [side; 2],
        metres,
        None,
    )
}

fn zipped_hgt(file: std::fs::File) -> Outcome<Elevation> {
    let mut zip = zip::ZipArchive::new(BufReader::new(file))?;
    for index in 0..zip.len() {
        let entry = zip.by_index(index)?;
        let name = entry.name()?.rsplit(['/', '\\']).next().unwrap_or_default().to_owned();
        if has_extension(Path::new(&name), "hgt") && !name.starts_with('.') {
            return hgt(&name, entry);
        }
    }
    Err("the zip holds no .hgt file".into())
}

fn geotiff(file: std::fs::File) -> Outcome<Elevation> {
    const MODEL_TYPE: u16 = 1024;
    const RASTER_TYPE: u16 = 1025;
    const PROJECTION: u16 = 3072;
    let mut limits = Limits::default();
    limits.decoding_buffer_size = 4 * MAX_CELLS;
    let mut tiff = Decoder::new(BufReader::new(file))?.with_limits(limits);
    let size = <[u32; 2]>::from(tiff.dimensions()?).map(|side| side as usize);
    (size[0] * size[1] <= MAX_CELLS)
        .ok_or_else(|| format!("it is over the limit of {MAX_CELLS} cells"))?;
    let keys: Vec<u16> = tiff.find_tag_unsigned_vec(Tag::GeoKeyDirectoryTag)?.unwrap_or_default();
    let key =
        |id: u16| keys.as_chunks::<4>().0.iter().find(|entry| entry[0] == id).map(|entry| entry[3]);
    if key(MODEL_TYPE) == Some(1) {
        return Err(format!(
            "its projection is EPSG:{}, and {IN_DEGREES}",
            key(PROJECTION).unwrap_or(0)
        )
        .into());
    }
    let [scale, tie] = [Tag::ModelPixelScaleTag, Tag::ModelTiepointTag]
        .map(|tag| tiff.get_tag_f64_vec(tag).unwrap_or_default());
    let (&[across, down, ..], &[column, row, _, x, y, ..]) = (&scale[..], &tie[..]) else {
        return Err("it does not say where it lies, as a GeoTIFF does".into());
    };
    let to_middle = if key(RASTER_TYPE) == Some(2) { 0.0 } else { 0.5 };
    let first = DVec2::new(x + (to_middle - column) * across, y - (to_middle - row) * down);
    let void =
        tiff.get_tag_ascii_string(Tag::GdalNodata).ok().and_then(|it| it.trim().parse().ok());
    let metres = match tiff.read_image()? {
        DecodingResult::F32(values) => values,
        DecodingResult::F64(values) => values.into_iter().map(|it| it as f32).collect(),
        DecodingResult::I32(values) => values.into_iter().map(|it| it as f32).collect(),
        DecodingResult::I16(values) => values.into_iter().map(f32::from).collect(),
        DecodingResult::U16(values) => values.into_iter().map(f32::from).collect(),
        _ => return Err("it is a picture, and not one band of heights".into()),
    };
    Elevation::new(first, DVec2::new(across, down), size, metres, void)
}

fn esri(text: &str) -> Outcome<Elevation> {
    let (mut words, mut header) =
        (text.trim_start_matches('\u{feff}').split_whitespace().peekable(), Vec::new());
    let number =
        |word: &str| word.parse::<f64>().map_err(|_| format!("{word:.20} is not a number"));
    while let Some(key) = words.next_if(|word| word.parse::<f64>().is_err()) {
        header.push((key, number(words.next().unwrap_or_default())?));
    }
    let value = |key: &str| header.iter().find(|it| it.0.eq_ignore_ascii_case(key)).map(|it| it.1);
    let needed = |key: &str| value(key).ok_or_else(|| format!("its header lacks `{key}`"));
    let [columns, rows] = [needed("ncols")?, needed("nrows")?];
    (columns * rows <= MAX_CELLS as f64)
        .ok_or_else(|| format!("it is over the limit of {MAX_CELLS} cells"))?;
    let step = match value("dx").zip(value("dy")) {
        Some(step) => DVec2::from(step),
        None => DVec2::splat(needed("cellsize")?),
    };
    let south_west = match value("xllcenter").zip(value("yllcenter")) {
        Some(middle) => DVec2::from(middle),
        None => DVec2::new(needed("xllcorner")?, needed("yllcorner")?) + step / 2.0,
    };
    let metres = words
        .take(MAX_CELLS + 1)
        .map(|word| number(word).map(|it| it as f32))
        .collect::<Result<_, _>>()?;
    let (first, void) =
        (south_west + DVec2::Y * step * (rows - 1.0), value("nodata_value").map(|it| it as f32));
    Elevation::new(first, step, [columns as usize, rows as usize], metres, void)
}
