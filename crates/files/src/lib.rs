//! Everything that is read from or written to a file: content, scenarios, saves and imports.

mod blueprint;
mod content;
mod diagram;
mod disk;
mod error;
mod height_colours;
mod heightmap;
mod logbook;
mod open;
mod preferences;
mod presets;
mod progress;
mod ron_text;
mod running;
mod save;
pub mod scenario;
mod script;
mod sheets;

pub use blueprint::{read_blueprint, write_blueprint};
pub use content::{Content, content_files};
pub use diagram::write_diagram;
pub use disk::{has_extension, write_atomically, write_png};
pub use ensen_stored::{Label, Picture};
pub use error::{FileError, Problem, unknown};
pub use heightmap::{Heightmap, Import, export_heightmap};
pub use logbook::Logbook;
pub use open::{Opened, Outlook, built_in_names, check, open, open_draft};
pub use preferences::{Preferences, Volumes};
pub use presets::{Preset, Recipe};
pub use progress::Progress;
pub use running::running_time_of;
pub use save::{SAVE_EXTENSION, is_autosave, is_save, next_autosave, read_label, write_save};
pub use script::Script;
pub use sheets::{write_line_sheet, write_station_sheet};
