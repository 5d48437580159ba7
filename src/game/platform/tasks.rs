//! Work on Bevy's task pool, so that the window never waits for it.

use std::sync::Arc;
use std::time::{Duration, Instant};

use bevy::app::TaskPoolThreadAssignmentPolicy;
use bevy::prelude::*;
use bevy::tasks::{AsyncComputeTaskPool, Task, block_on};
use ensen_files::Progress;

/// A task keeps its thread to the end, and a save must not queue behind a solver on two cores.
pub fn pools() -> TaskPoolPlugin {
    let mut task_pool_options = TaskPoolOptions::default();
    task_pool_options.async_compute = TaskPoolThreadAssignmentPolicy {
        min_threads: 10,
        max_threads: 10,
        ..task_pool_options.async_compute
    };
    TaskPoolPlugin { task_pool_options }
}

pub fn spawn<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> Task<T> {
    AsyncComputeTaskPool::get().spawn(async { work() })
}

/// Empties a slot whose task has finished, and gives its result.
pub fn finished<T>(slot: &mut Option<Task<T>>) -> Option<T> {
    slot.take_if(|task| task.is_finished()).map(block_on)
}

/// For work that is mostly quick enough to show in the frame that asks for it.
pub fn wait_at_most<T>(task: &Task<T>, patience: Duration) {
    let deadline = Instant::now() + patience;
    while !task.is_finished() && Instant::now() < deadline {
        std::thread::sleep(Duration::from_micros(500));
    }
}

/// A task that says how far it is, and stops early if it is dropped.
pub struct Tracked<T> {
    task: Task<T>,
    progress: Arc<Progress>,
}

impl<T: Send + 'static> Tracked<T> {
    pub fn spawn(work: impl FnOnce(&Progress) -> T + Send + 'static) -> Self {
        let progress = Arc::<Progress>::default();
        Self { progress: progress.clone(), task: spawn(move || work(&progress)) }
    }

    pub fn share(&self) -> f32 {
        self.progress.share()
    }

    pub fn finished(slot: &mut Option<Self>) -> Option<T> {
        slot.take_if(|it| it.task.is_finished()).map(|mut it| block_on(&mut it.task))
    }
}

impl<T> Drop for Tracked<T> {
    fn drop(&mut self) {
        self.progress.cancel();
    }
}
