//! Everything that is read from or written to a file: content, scenarios, saves and imports.

mod blueprint;
mod content;
mod diagram;
mod disk;
mod error;
mod heightmap;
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
pub use content::{Content, read_model};
pub use diagram::write_diagram;
pub use disk::{write_atomically, write_png};
pub use error::{FileError, Problem, unknown};
pub use heightmap::{Heightmap, Import, export_heightmap};
pub use open::{Opened, Outlook, built_in_names, open, open_draft};
pub use preferences::Preferences;
pub use presets::{Preset, Recipe};
pub use progress::Progress;
pub use running::running_time_of;
pub use save::{Label, next_autosave, read_label, write_save};
pub use script::Script;
pub use sheets::{write_line_sheet, write_station_sheet};
