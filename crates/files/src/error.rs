//! What is wrong with a file, and where.

use std::fmt;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Problem {
    /// Line and column, from 1.
    pub place: Option<(usize, usize)>,
    pub cause: String,
}

/// Shown as one `file:line:column: cause` for each problem.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub struct FileError {
    pub file: String,
    pub problems: Vec<Problem>,
    /// Another save may then be offered in its place.
    pub is_damaged_save: bool,
}

impl FileError {
    pub fn new(file: impl fmt::Display, cause: impl fmt::Display) -> Self {
        Self {
            file: file.to_string(),
            problems: vec![Problem { place: None, cause: cause.to_string() }],
            is_damaged_save: false,
        }
    }
}

impl fmt::Display for FileError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let lines = self.problems.iter().map(|Problem { place, cause }| match place {
            Some((line, column)) => format!("{}:{line}:{column}: {cause}", self.file),
            None => format!("{}: {cause}", self.file),
        });
        f.write_str(&lines.collect::<Vec<_>>().join("\n"))
    }
}

/// Says that there is no `what` called `name`, and which known name is nearest.
pub fn unknown<'a>(what: &str, name: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let likeness = |other: &str| strsim::jaro_winkler(&name.to_lowercase(), &other.to_lowercase());
    match known.into_iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b))) {
        Some(nearest) => format!("there is no {what} called {name:?}; the nearest is {nearest:?}"),
        None => format!("there is no {what} called {name:?}"),
    }
}

pub fn too_new(what: &str, found: u32, known: u32) -> String {
    format!("{what} is version {found}, from a newer Ensen; this one reads up to version {known}")
}

/// The same for a kind of thing that content can add.
pub fn missing<'a>(what: &str, name: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let cause = unknown(what, name, known);
    format!("{cause}. If that is no slip, this needs content that is not in your content folder")
}
