//! Files as authors write them, and as things go wrong with them.

mod content;
mod editor;
mod fixtures;
mod goals;
mod heightmaps;
mod land;
mod limits;
mod logbook;
mod revisions;
mod saves;
mod scenarios;

use std::sync::{Arc, LazyLock};

use ensen_files::{Content, Opened};
use ensen_world::Catalogue;

static CATALOGUE: LazyLock<Arc<Catalogue>> =
    LazyLock::new(|| Content::built_in().unwrap().catalogue);

fn fixture(name: &str) -> std::path::PathBuf {
    std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/fixtures/v1").join(name)
}

fn read(text: impl AsRef<[u8]>) -> Result<Opened, String> {
    ensen_files::scenario::read("map.ron", text.as_ref(), &CATALOGUE)
        .map_err(|error| error.to_string())
}
