//! How far a long job has come, for another thread to show or to cancel.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU8};

#[derive(Default)]
pub struct Progress {
    percent: AtomicU8,
    is_cancelled: AtomicBool,
}

impl Progress {
    /// From 0 to 1.
    pub fn share(&self) -> f32 {
        f32::from(self.percent.load(Relaxed)) / 100.0
    }

    pub fn cancel(&self) {
        self.is_cancelled.store(true, Relaxed);
    }

    /// Says whether to go on.
    pub fn report(&self, share: f32) -> bool {
        self.percent.store((share * 100.0).round() as u8, Relaxed);
        !self.is_cancelled.load(Relaxed)
    }

    pub fn reach(&self, percent: usize) -> Result<(), Vec<crate::ron_text::Fault>> {
        match self.report(percent as f32 / 100.0) {
            true => Ok(()),
            false => Err(vec![(Vec::new(), "it was cancelled".to_owned())]),
        }
    }
}
