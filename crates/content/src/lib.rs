//! The models and the catalogue: those built into the program, and the player's own.

mod bundle;
mod entries;
mod folder;
mod freight;
mod vox;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use ensen_art::{Library, Model};
use ensen_world::{Bundle, Catalogue};
use include_dir::{Dir, include_dir};

pub use self::bundle::bundle_from;
use self::entries::{Entries, StructureEntry, add_later_stock};
use self::folder::{Additions, name_of, parse_model, read_file};
pub use self::folder::{MAX_FILES, content_files};
use ensen_files::FileError;
use ensen_files::ron_text::Source;

static MODELS: Dir = include_dir!("$CARGO_MANIFEST_DIR/../../assets/models");
const MATERIALS: &[u8] = include_bytes!("../../../assets/materials.ron");
const CATALOGUE: &[u8] = include_bytes!("../../../assets/catalogue.ron");

#[derive(Clone)]
pub struct Content {
    pub library: Arc<Library>,
    pub catalogue: Arc<Catalogue>,
    /// The player's files and entries that were left out.
    pub skipped: Vec<FileError>,
}

impl Content {
    pub fn built_in() -> Result<Self, FileError> {
        Self::with(Additions::default())
    }

    /// With all that is in a folder, which need not exist.
    pub fn with_folder(folder: &Path) -> Result<Self, FileError> {
        Self::with(Additions::read(content_files(folder), read_file, is_built_in))
    }

    /// With what came in a pack, and nothing of the player's own. Any fault in it is an error.
    pub fn with_bundle(bundle: &Bundle) -> Result<Self, FileError> {
        let files: BTreeMap<&Path, &Vec<u8>> =
            bundle.iter().map(|(name, bytes)| (name.as_ref(), bytes)).collect();
        let paths = files.keys().map(PathBuf::from).collect();
        let mut content =
            Self::with(Additions::read(paths, |path| Ok(files[path].clone()), is_built_in))?;
        Arc::get_mut(&mut content.catalogue).expect("it is new").bundle = bundle.clone();
        content.skipped.first().cloned().map_or(Ok(content), Err)
    }

    /// What a game is drawn with: this, unless the game came with content of its own.
    pub fn for_game(&self, catalogue: &Catalogue) -> Result<Self, FileError> {
        if catalogue.bundle.is_empty() {
            Ok(self.clone())
        } else {
            Self::with_bundle(&catalogue.bundle)
        }
    }

    /// With one model as a structure, even in place of a built-in one, and with the models beside it
    /// that it uses. Gives its name too.
    pub fn with_model(path: &Path) -> Result<(Self, String), FileError> {
        let (name, mut additions) = (name_of(path), Additions::default());
        additions.measured = Some(name.clone());
        additions.add_with_parts(path)?;
        let content = Self::with(additions)?;
        content.skipped.first().cloned().map_or(Ok((content, name)), Err)
    }

    /// With further models, which replace any of the same name and can be built as structures.
    pub fn with_models(models: Vec<(String, Model)>) -> Result<Self, FileError> {
        let models = models.into_iter().map(|(name, model)| (name.clone(), (name.into(), model)));
        Self::with(Additions { models: models.collect(), ..Additions::default() })
    }

    fn with(additions: Additions) -> Result<Self, FileError> {
        let Additions { models: added, catalogues, measured, mut skipped } = additions;
        let parsed = built_in_files()
            .map(|(name, file)| Ok((name, parse_model(file.path(), file.contents())?)));
        let mut models: BTreeMap<String, Model> = parsed.collect::<Result<_, FileError>>()?;
        let placed: BTreeSet<String> =
            added.values().flat_map(|(_, model)| model.uses()).map(str::to_owned).collect();
        let mut paths: BTreeMap<String, PathBuf> = BTreeMap::new();
        for (name, (path, model)) in added {
            paths.insert(name.clone(), path);
            models.insert(name, model);
        }
        let (mut library, refused) =
            Library::new(Source::new("materials.ron", MATERIALS)?.parse()?, models);
        for (name, error) in refused {
            let path = paths.remove(&name).unwrap_or_else(|| format!("{name}.ron").into());
            skipped.push(FileError::new(path.display(), error));
        }

        let (mut catalogue, source) =
            (Catalogue::default(), Source::new("catalogue.ron", CATALOGUE)?);
        let mut entries = Entries::parse(&source)?;
        if let Some(name) = measured {
            entries.forget_size(&name);
        }
        let (later, later_structures) =
            (entries.take_later_stock(), entries.take_later_structures());
        let faults = entries.add_to(&mut catalogue, &mut library, false);
        if !faults.is_empty() {
            return Err(skipped.pop().unwrap_or_else(|| source.locate(faults)));
        }
        let mut listed = placed;
        for (source, entries) in catalogues {
            listed.extend(entries.models().map(str::to_owned));
            let faults = entries.add_to(&mut catalogue, &mut library, true);
            skipped.extend((!faults.is_empty()).then(|| source.locate(faults)));
        }
        add_later_stock(later, &mut catalogue);
        // A model that nothing else speaks of is a structure.
        for (name, path) in paths.into_iter().filter(|(name, _)| !listed.contains(name)) {
            if catalogue.find_structure(&name).is_none() {
                let added = StructureEntry::named(name).add_to(&mut catalogue, &mut library);
                skipped.extend(added.err().map(|cause| FileError::new(path.display(), cause)));
            }
        }
        for entry in later_structures {
            let added = entry.add_to(&mut catalogue, &mut library);
            skipped.extend(added.err().map(|cause| FileError::new("catalogue.ron", cause)));
        }
        Ok(Self { library: library.into(), catalogue: catalogue.into(), skipped })
    }
}

fn is_built_in(name: &str) -> bool {
    built_in_files().any(|(own, _)| own == name)
}

/// With their names. Those added since the first release lie a folder deeper and have that in their
/// names, so that no player's file can already have one of them.
fn built_in_files() -> impl Iterator<Item = (String, &'static include_dir::File<'static>)> {
    let plain = MODELS.dirs().flat_map(Dir::files).map(|file| (name_of(file.path()), file));
    let deeper = MODELS.dirs().flat_map(Dir::dirs).flat_map(|group| {
        group
            .files()
            .map(|file| (format!("{}/{}", name_of(group.path()), name_of(file.path())), file))
    });
    plain.chain(deeper)
}
