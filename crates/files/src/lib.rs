//! Everything that is read from or written to a file: content, scenarios, saves and imports.

mod content;
mod disk;
mod error;
mod heightmap;
mod open;
mod presets;
mod ron_text;
mod running;
mod save;
pub mod scenario;

pub use content::{Content, read_model};
pub use disk::{write_atomically, write_png};
pub use error::{FileError, Problem};
pub use heightmap::import_heightmap;
pub use open::{Opened, Outlook, built_in_names, open};
pub use presets::{Preset, Recipe};
pub use running::running_time_of;
pub use save::write_save;
