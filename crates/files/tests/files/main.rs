//! Files as authors write them, and as things go wrong with them.

mod editor;
mod goals;
mod heightmaps;
mod land;
mod revisions;
mod saves;
mod scenarios;

use std::sync::{Arc, LazyLock};

use ensen_files::{Content, Opened};
use ensen_world::Catalogue;

static CATALOGUE: LazyLock<Arc<Catalogue>> =
    LazyLock::new(|| Content::built_in().unwrap().catalogue);

fn read(text: impl AsRef<[u8]>) -> Result<Opened, String> {
    ensen_files::scenario::read("map.ron", text.as_ref(), &CATALOGUE)
        .map_err(|error| error.to_string())
}
