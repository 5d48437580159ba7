//! The models and the catalogue that are built into the program.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use ensen_art::{Dress, Library, Material, Model, STEP, TILE};
use ensen_world::{Catalogue, Habitat, Height, Stock, StructureKind, TreeKind, Uses, Zone};
use include_dir::{Dir, include_dir};
use serde::Deserialize;

use crate::FileError;
use crate::ron_text::{Source, place};

static MODELS: Dir = include_dir!("$CARGO_MANIFEST_DIR/../../assets/models");
const MATERIALS: &[u8] = include_bytes!("../../../assets/materials.ron");
const CATALOGUE: &[u8] = include_bytes!("../../../assets/catalogue.ron");

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct CatalogueFile {
    version: u32,
    structures: Vec<StructureEntry>,
    trees: Vec<TreeEntry>,
    stock: Vec<Stock>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct StructureEntry {
    name: String,
    zone: Option<Zone>,
    floats: bool,
    uses: Uses,
    price: Option<i64>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct TreeEntry {
    name: String,
    habitat: Habitat,
}

pub struct Content {
    pub library: Library,
    pub catalogue: Arc<Catalogue>,
}

/// A model file, by the name that other models and the catalogue know it by.
pub fn read_model(path: &Path) -> Result<(String, Model), FileError> {
    parse_model(path, &crate::disk::read(path)?)
}

fn parse_model(path: &Path, bytes: &[u8]) -> Result<(String, Model), FileError> {
    let model =
        Source::new(path.display(), bytes)?.parse_versioned(|model: &Model| model.version)?;
    Ok((path.file_stem().unwrap_or_default().to_string_lossy().into_owned(), model))
}

impl Content {
    pub fn built_in() -> Result<Self, FileError> {
        Self::with(Vec::new())
    }

    /// With further models, which replace any of the same name and can be built as structures.
    pub fn with(extra: Vec<(String, Model)>) -> Result<Self, FileError> {
        let source = Source::new("catalogue.ron", CATALOGUE)?;
        let mut file = source.parse_versioned(|file: &CatalogueFile| file.version)?;
        let files = MODELS.dirs().flat_map(Dir::files);
        let mut models: BTreeMap<String, Model> = files
            .map(|file| parse_model(file.path(), file.contents()))
            .collect::<Result<_, _>>()?;
        for (name, model) in extra {
            if file.structures.iter().all(|entry| entry.name != name) {
                file.structures.push(StructureEntry { name: name.clone(), ..Default::default() });
            }
            models.insert(name, model);
        }
        let materials: BTreeMap<String, Material> =
            Source::new("materials.ron", MATERIALS)?.parse()?;
        let library = Library::new(materials, models)
            .map_err(|(name, error)| FileError::new(format!("{name}.ron"), error))?;

        let measure = |name: &str, list: &str, index: usize| {
            let missing = || {
                source.locate(vec![(
                    place![list, index],
                    format!("there is no model called {name:?}"),
                )])
            };
            let id = library.find(name).ok_or_else(missing)?;
            let frames = 0..library.model(id).frames.max(1);
            let bounds = frames
                .map(|frame| library.figure(id, Dress { frame, ..Dress::default() }).bounds());
            let bounds = bounds.reduce(ensen_art::Bounds::union).unwrap_or_default();
            let reach = bounds.min.abs().max(bounds.max).truncate();
            let size = (reach * 2.0 / TILE - 1e-4).ceil().as_ivec2().max(glam::IVec2::ONE);
            Ok((size, (bounds.max.z / STEP).ceil() as Height))
        };
        let structures = file.structures.into_iter().enumerate().map(
            |(index, StructureEntry { name, zone, floats, uses, price })| {
                measure(&name, "structures", index).map(|(size, height)| StructureKind {
                    name,
                    size,
                    height,
                    zone,
                    floats,
                    uses,
                    price,
                })
            },
        );
        let trees =
            file.trees.into_iter().enumerate().map(|(index, TreeEntry { name, habitat })| {
                // The oldest of a clump grows a tenth taller than its model.
                measure(&name, "trees", index).map(|(_, height)| TreeKind {
                    name,
                    height: height + height / 10 + 1,
                    habitat,
                })
            });
        let catalogue = Catalogue {
            structures: structures.collect::<Result<_, FileError>>()?,
            trees: trees.collect::<Result<_, FileError>>()?,
            stock: file.stock,
        };
        Ok(Self { library, catalogue: Arc::new(catalogue) })
    }
}
