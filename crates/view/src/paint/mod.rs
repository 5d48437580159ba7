//! Stage 4 on the CPU. Pictures are rows of RGBA pixels, red in the low byte.

mod bands;
mod canvas;
mod develop;
mod layers;
mod pages;

pub use bands::Bands;
pub use canvas::Canvas;
pub use pages::Pages;
