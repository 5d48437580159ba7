//! Parsers for the values of options.

use std::ops::RangeInclusive;

use ensen_art::{Season, Zoom};
use ensen_world::MAP_SIDES;
use glam::{DVec2, IVec2};

pub const PICTURE_SIDES: RangeInclusive<i32> = 1..=16_384;

fn size(text: &str, sides: RangeInclusive<i32>) -> Result<IVec2, String> {
    let side = |text: &str| text.trim().parse().ok().filter(|side| sides.contains(side));
    let size = text
        .split_once(['x', 'X'])
        .and_then(|(width, height)| Some(IVec2::new(side(width)?, side(height)?)));
    size.ok_or_else(|| {
        format!("write it as WIDTHxHEIGHT, each from {} to {}", sides.start(), sides.end())
    })
}

pub fn picture_size(text: &str) -> Result<IVec2, String> {
    size(text, PICTURE_SIDES)
}

pub fn map_size(text: &str) -> Result<IVec2, String> {
    size(text, MAP_SIDES)
}

pub fn point(text: &str) -> Result<DVec2, String> {
    let part = |text: &str| text.trim().parse().ok().filter(|part: &f64| part.abs() <= 100_000.0);
    let point = text.split_once(',').and_then(|(x, y)| Some(DVec2::new(part(x)?, part(y)?)));
    point.ok_or_else(|| "write it as X,Y in tiles".to_owned())
}

pub fn zoom(text: &str) -> Result<Zoom, String> {
    let zoom = text.parse().ok().and_then(Zoom::from_tile_width);
    zoom.ok_or_else(|| "a tile is 8, 16, 32, 64 or 128 pixels wide".to_owned())
}

pub fn season(text: &str) -> Result<Season, String> {
    let season =
        Season::ALL.into_iter().find(|season| format!("{season:?}").eq_ignore_ascii_case(text));
    season.ok_or_else(|| "write spring, summer, autumn or winter".to_owned())
}

pub fn percent(text: &str) -> Result<f32, String> {
    let percent =
        text.trim_end_matches('%').parse().ok().filter(|percent| (0.0..=100.0).contains(percent));
    percent.ok_or_else(|| "write a number from 0 to 100".to_owned())
}

pub fn folder(text: &str) -> Result<std::path::PathBuf, String> {
    Some(text.into())
        .filter(|path: &std::path::PathBuf| path.is_dir())
        .ok_or_else(|| "there is no such folder".to_owned())
}

pub fn seconds(text: &str) -> Result<f64, &'static str> {
    let seconds = text.parse().ok().filter(|seconds| (0.0..=4e9).contains(seconds));
    seconds.ok_or("expected a number of seconds from 0 to 4000000000")
}

pub fn check_not_replacing(
    input: &std::path::Path,
    output: &std::path::Path,
) -> anyhow::Result<()> {
    let is_same =
        input.canonicalize().is_ok_and(|input| output.canonicalize().is_ok_and(|it| it == input));
    anyhow::ensure!(
        !is_same,
        "{}: this would replace a file that it is made from; give it another name",
        output.display()
    );
    Ok(())
}
