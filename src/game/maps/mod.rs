//! Other ways to see the map: the wireframe minimap, the flat plan, and coloured overlays.

mod freight;
pub mod minimap;
pub mod overlay;
pub mod plan;

use bevy::prelude::*;

pub fn plugin(app: &mut App) {
    app.add_plugins((minimap::plugin, overlay::plugin, plan::plugin));
}
