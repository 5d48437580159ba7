//! What every kind of file needs: reading within a limit, RON as people type it, errors that name
//! their place, and writing that never leaves half a file.

pub mod disk;
pub mod error;
mod progress;
pub mod ron_text;

pub use disk::{has_extension, write_atomically, write_png};
pub use error::{FileError, Problem, unknown};
pub use progress::Progress;
