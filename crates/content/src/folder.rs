//! Reads a folder of models and catalogues. A model is known by its file's name, and files refer to
//! each other only by such names, never by a path.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::path::{Path, PathBuf};

use ensen_art::Model;
use walkdir::WalkDir;

use crate::entries::Entries;
use crate::vox::{Fit, Voxels};
use ensen_files::disk::has_extension;
use ensen_files::ron_text::Source;
use ensen_files::{FileError, disk};

pub const MAX_FILES: usize = 2000;
const MAX_DEPTH: usize = 6;
pub(crate) const CATALOGUE: &str = "catalogue";

#[derive(Default)]
pub(crate) struct Additions {
    pub models: BTreeMap<String, (PathBuf, Model)>,
    pub catalogues: Vec<(Source, Entries)>,
    /// A built-in structure that takes the size of the model in its place.
    pub measured: Option<String>,
    pub skipped: Vec<FileError>,
}

pub(crate) fn name_of(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

/// In order of their paths. Hidden files are passed over, and links are not followed.
pub fn content_files(folder: &Path) -> Vec<PathBuf> {
    let is_shown = |entry: &walkdir::DirEntry| {
        entry.depth() == 0 || !entry.file_name().to_string_lossy().starts_with('.')
    };
    let entries = WalkDir::new(folder)
        .max_depth(MAX_DEPTH)
        .sort_by_file_name()
        .into_iter()
        .filter_entry(is_shown);
    let files = entries
        .flatten()
        .filter(|entry| entry.file_type().is_file())
        .map(walkdir::DirEntry::into_path);
    files
        .filter(|path| has_extension(path, "ron") || has_extension(path, "vox"))
        .take(MAX_FILES + 1)
        .collect()
}

pub(crate) fn parse_model(path: &Path, bytes: &[u8]) -> Result<Model, FileError> {
    Source::new(path.display(), bytes)?.parse_versioned("model", |model: &Model| model.version)
}

pub(crate) fn read_file(path: &Path) -> Result<Vec<u8>, FileError> {
    disk::read(path, disk::MAX_MODEL_MIB)
}

pub(crate) fn is_catalogue(path: &Path) -> bool {
    name_of(path).eq_ignore_ascii_case(CATALOGUE)
}

fn read_model(path: &Path, bytes: Vec<u8>, fit: Fit) -> Result<Model, FileError> {
    match has_extension(path, "vox") {
        true => Voxels::parse(&bytes)
            .map(|voxels| voxels.model(fit))
            .map_err(|cause| FileError::new(path.display(), cause)),
        false => parse_model(path, &bytes),
    }
}

impl Additions {
    pub fn read(
        mut files: Vec<PathBuf>,
        read: impl Fn(&Path) -> Result<Vec<u8>, FileError>,
        is_built_in: impl Fn(&str) -> bool,
    ) -> Self {
        let mut added = Self::default();
        if let Some(extra) = files.split_off(files.len().min(MAX_FILES)).first() {
            added.skipped.push(FileError::new(
                extra.display(),
                format!("this and later files are over the limit of {MAX_FILES}"),
            ));
        }
        for path in files.extract_if(.., |path| is_catalogue(path)) {
            let source = read(&path).and_then(|bytes| Source::new(path.display(), bytes));
            match source.and_then(|source| Entries::parse(&source).map(|entries| (source, entries)))
            {
                Ok(catalogue) => added.catalogues.push(catalogue),
                Err(error) => added.skipped.push(error),
            }
        }
        for path in files {
            let name = name_of(&path);
            let model = match is_built_in(&name) || added.models.contains_key(&name) {
                true => Err(FileError::new(
                    path.display(),
                    format!("there is already a model called {name:?}; rename this file"),
                )),
                false => {
                    read(&path).and_then(|bytes| read_model(&path, bytes, added.fit_for(&name)))
                }
            };
            match model {
                Ok(model) => drop(added.models.insert(name, (path, model))),
                Err(error) => added.skipped.push(error),
            }
        }
        added
    }

    fn fit_for(&self, name: &str) -> Fit {
        let entries = || self.catalogues.iter().map(|(_, entries)| entries);
        let stock = entries()
            .flat_map(|entries| &entries.stock)
            .find(|stock| stock.cab_model == name || stock.car_model == name);
        match stock {
            Some(stock) => Fit::Car(stock.car_length_m as f32),
            None if entries().any(|entries| entries.has_tree(name)) => Fit::Tree,
            None => Fit::Tiles,
        }
    }

    /// Adds a model, and those in its folder that it uses.
    pub fn add_with_parts(&mut self, path: &Path) -> Result<(), FileError> {
        let beside = content_files(
            path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(".".as_ref()),
        );
        let mut wanted = vec![path];
        while let Some(path) = wanted.pop() {
            if let Entry::Vacant(entry) = self.models.entry(name_of(path)) {
                let model = read_model(path, read_file(path)?, Fit::Tiles)?;
                let used = model.uses();
                wanted.extend(
                    beside
                        .iter()
                        .filter(|path| used.contains(&name_of(path).as_str()))
                        .map(PathBuf::as_path),
                );
                entry.insert((path.to_owned(), model));
            }
        }
        Ok(())
    }
}
