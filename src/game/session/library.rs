//! The content that is loaded.

use std::sync::Arc;

use bevy::prelude::*;
use ensen_content::Content;
use ensen_view::looks::Art;
use ensen_world::Catalogue;

/// What the open map is made of.
#[derive(Resource, Clone)]
pub struct Library {
    pub catalogue: Arc<Catalogue>,
    pub art: Arc<Art>,
}

/// The built-in content and the player's. It is the [`Library`] too, unless a pack has brought its own.
#[derive(Resource, Deref)]
pub struct OwnLibrary(pub Library);

pub(super) fn suit(app: &mut World, catalogue: &Catalogue) {
    if catalogue.bundle == app.resource::<Library>().catalogue.bundle {
        return;
    }
    let library = match catalogue.bundle.is_empty() {
        true => app.resource::<OwnLibrary>().0.clone(),
        false => Library::carried_by(catalogue).expect("the game was opened with it"),
    };
    app.insert_resource(library);
}

impl Library {
    pub fn carried_by(catalogue: &Catalogue) -> anyhow::Result<Self> {
        Self::of(&Content::with_bundle(&catalogue.bundle)?)
    }

    pub fn of(content: &Content) -> anyhow::Result<Self> {
        let art = Arc::new(
            Art::new(content.library.clone(), &content.catalogue)?
                .kept_in(crate::folders::sprites()),
        );
        Ok(Self { art, catalogue: content.catalogue.clone() })
    }
}
