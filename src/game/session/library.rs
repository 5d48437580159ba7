//! The content that is loaded.

use std::sync::Arc;

use bevy::prelude::*;
use ensen_content::Content;
use ensen_view::looks::Art;
use ensen_world::Catalogue;

/// What every map is made of.
#[derive(Resource, Clone)]
pub struct Library {
    pub catalogue: Arc<Catalogue>,
    pub art: Arc<Art>,
}

impl Library {
    pub fn of(content: &Content) -> anyhow::Result<Self> {
        let art = Arc::new(Art::new(content.library.clone(), &content.catalogue)?);
        Ok(Self { art, catalogue: content.catalogue.clone() })
    }
}
