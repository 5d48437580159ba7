//! Stage 4 on the CPU. Pictures are rows of RGBA pixels, red in the low byte.

mod bands;
mod bins;
mod canvas;
mod develop;
mod layers;
mod page;
mod pages;

pub use bands::Bands;
pub use canvas::Canvas;
pub use pages::Pages;

pub(crate) const SHEET_WIDTH: i32 = 256;
/// A narrow canvas.
pub(crate) type Sheet = Canvas<{ canvas::pitch(SHEET_WIDTH) }>;
