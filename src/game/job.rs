//! Work on another thread, so that the window never waits for it.

use std::sync::Arc;
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use ensen_files::Progress;

/// Dropping it cancels it, as far as the work heeds its [`Progress`].
pub struct Job<T> {
    thread: Option<JoinHandle<T>>,
    progress: Arc<Progress>,
}

impl<T: Send + 'static> Job<T> {
    pub fn start(work: impl FnOnce(&Progress) -> T + Send + 'static) -> Self {
        let progress = Arc::<Progress>::default();
        let shared = progress.clone();
        Self { thread: Some(std::thread::spawn(move || work(&shared))), progress }
    }

    pub fn share(&self) -> f32 {
        self.progress.share()
    }

    pub fn wait(mut self) -> T {
        let outcome = self.thread.take().expect("only this takes the thread").join();
        outcome.unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    }

    pub fn is_finished(&self) -> bool {
        self.thread.as_ref().is_none_or(JoinHandle::is_finished)
    }

    pub fn wait_at_most(&self, patience: Duration) {
        let deadline = Instant::now() + patience;
        while !self.is_finished() && Instant::now() < deadline {
            std::thread::sleep(Duration::from_micros(500));
        }
    }

    /// Empties a slot whose job has finished, and gives its result.
    pub fn finished(slot: &mut Option<Self>) -> Option<T> {
        slot.take_if(|job| job.is_finished()).map(Self::wait)
    }
}

impl<T> Drop for Job<T> {
    fn drop(&mut self) {
        self.progress.cancel();
    }
}
