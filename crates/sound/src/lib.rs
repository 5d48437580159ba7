//! Every sound of the game, synthesised as it plays. The game tells a [`Mixer`] what is near, and an
//! audio device takes stereo samples from it.

mod cues;
mod mixer;
mod place;
mod tone;
mod train;

pub use cues::Cue;
pub use mixer::{Mixer, Soundscape};
pub use place::Place;
pub use train::Train;

pub const SAMPLE_RATE: u32 = 44_100;
const RATE: f32 = SAMPLE_RATE as f32;
