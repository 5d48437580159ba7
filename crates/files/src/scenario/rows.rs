//! Heights as rows of text.

use ensen_world::{HEIGHTS, Height};

use super::Terrain;

impl Terrain {
    pub(crate) fn from_heights(heights: &[Height], width: usize) -> Self {
        let word = |run: &[Height]| match run.len() {
            1 => run[0].to_string(),
            count => format!("{}*{count}", run[0]),
        };
        let row =
            |row: &[Height]| row.chunk_by(|a, b| a == b).map(word).collect::<Vec<_>>().join(" ");
        Self::Rows(heights.chunks(width).map(row).collect())
    }
}

pub(super) fn parse(row: &str, width: usize) -> Result<Vec<Height>, String> {
    let (mut heights, mut count) = (Vec::with_capacity(width), 0_usize);
    for word in row.split_whitespace() {
        let (height, times) = word.split_once('*').unwrap_or((word, "1"));
        let height = height.parse().ok().filter(|height| HEIGHTS.contains(height));
        let (Some(height), Ok(times)) = (height, times.parse::<usize>()) else {
            return Err(format!(
                "{word:?} is not a height from {} to {}, or a run like \"3*12\"",
                HEIGHTS.start(),
                HEIGHTS.end()
            ));
        };
        count = count.saturating_add(times);
        heights.resize(count.min(width), height);
    }
    if count == width {
        Ok(heights)
    } else {
        Err(format!("this row has {count} heights, but the map is {width} tiles wide"))
    }
}
