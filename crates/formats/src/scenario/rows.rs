//! Rows of words, where `3*12` stands for twelve of the word `3`.

use std::fmt::Display;

use ensen_world::{HEIGHTS, Height};

use super::Terrain;

pub(super) fn join<T: Display + PartialEq>(words: &[T]) -> String {
    let word = |run: &[T]| match run.len() {
        1 => run[0].to_string(),
        count => format!("{}*{count}", run[0]),
    };
    words.chunk_by(|a, b| a == b).map(word).collect::<Vec<_>>().join(" ")
}

/// Each word, and how often it stands.
pub(super) fn split(row: &str) -> impl Iterator<Item = (&str, usize)> {
    let counted = |word| {
        str::split_once(word, '*').and_then(|(word, times)| Some((word, times.parse().ok()?)))
    };
    row.split_whitespace().map(move |word| counted(word).unwrap_or((word, 1)))
}

impl Terrain {
    pub fn from_heights(heights: &[Height], width: usize) -> Self {
        Self::Rows(heights.chunks(width).map(join).collect())
    }
}

pub(super) fn parse(row: &str, width: usize) -> Result<Vec<Height>, String> {
    let (mut heights, mut count) = (Vec::with_capacity(width), 0_usize);
    for (word, times) in split(row) {
        let Some(height) = word.parse().ok().filter(|height| HEIGHTS.contains(height)) else {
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
