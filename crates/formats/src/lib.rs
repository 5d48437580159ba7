//! The game's own files: scenarios, packs, saves, scripts, blueprints, settings, and exports for print.

mod blueprint;
mod diagram;
mod lessons;
mod logbook;
mod open;
mod pack;
mod preferences;
mod presets;
mod route_map;
mod running;
mod save;
pub mod scenario;
mod script;
mod sheets;

pub use blueprint::{read_blueprint, write_blueprint};
pub use diagram::write_diagram;
pub use ensen_stored::{Label, Picture};
pub use lessons::lessons_of;
pub use logbook::Logbook;
pub use open::{Opened, SavedCamera, SavedDraft, built_in_names, check, open, open_draft};
pub use pack::{PACK_EXTENSION, Pack, content_used_by, is_pack};
pub use preferences::{Preferences, Volumes};
pub use presets::{Preset, Recipe};
pub use route_map::write_route_map;
pub use running::running_time_of;
pub use save::{SAVE_EXTENSION, is_autosave, is_save, next_autosave, read_label, write_save};
pub use script::Script;
pub use sheets::{write_line_sheet, write_station_sheet};
