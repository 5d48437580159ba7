//! Hears from the system when files change, even while the window sleeps.

use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use bevy::prelude::*;
use bevy::winit::{EventLoopProxy, EventLoopProxyWrapper, WinitUserEvent};
use notify::{RecommendedWatcher, RecursiveMode, Watcher as _};

/// A program may save in several steps, so a change counts once none has followed for this long.
const SETTLING: Duration = Duration::from_millis(200);

/// Wakes the window from another thread.
#[derive(Resource, Clone)]
pub struct Alarm {
    has_rung: Arc<AtomicBool>,
    window: EventLoopProxy<WinitUserEvent>,
}

impl FromWorld for Alarm {
    fn from_world(world: &mut World) -> Self {
        Self { has_rung: default(), window: (**world.resource::<EventLoopProxyWrapper>()).clone() }
    }
}

impl Alarm {
    pub fn ring(&self) {
        self.has_rung.store(true, Ordering::Relaxed);
        // The window may have closed.
        self.window.send_event(WinitUserEvent::WakeUp).ok();
    }

    /// Since it was last asked.
    pub fn has_rung(&self) -> bool {
        self.has_rung.swap(false, Ordering::Relaxed)
    }
}

pub struct Watcher {
    _watcher: RecommendedWatcher,
    changed_at: Arc<Mutex<Option<Instant>>>,
}

impl Watcher {
    pub fn of_folder(folder: &Path, alarm: &Alarm) -> anyhow::Result<Self> {
        Self::new(folder, RecursiveMode::Recursive, alarm, |_| true)
    }

    /// By way of its folder, since editors save by putting a new file in its place.
    pub fn of_file(file: &Path, alarm: &Alarm) -> anyhow::Result<Self> {
        let file = file.canonicalize()?;
        let name = file.file_name().map(ToOwned::to_owned);
        Self::new(file.parent().unwrap_or(&file), RecursiveMode::NonRecursive, alarm, move |path| {
            path.file_name() == name.as_deref()
        })
    }

    fn new(
        folder: &Path,
        mode: RecursiveMode,
        alarm: &Alarm,
        is_meant: impl Fn(&Path) -> bool + Send + 'static,
    ) -> anyhow::Result<Self> {
        // It may have changed before now.
        let changed_at = Arc::new(Mutex::new(Some(Instant::now())));
        let (noted, alarm) = (changed_at.clone(), alarm.clone());
        let mut watcher =
            notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
                let is_idle = |event: notify::Event| {
                    event.kind.is_access()
                        || !(event.need_rescan() || event.paths.iter().any(|path| is_meant(path)))
                };
                if !event.is_ok_and(is_idle)
                    && let Ok(mut noted) = noted.lock()
                {
                    *noted = Some(Instant::now());
                    alarm.ring();
                }
            })?;
        watcher.watch(folder, mode)?;
        Ok(Self { _watcher: watcher, changed_at })
    }

    /// Since it last said so.
    pub fn has_changed(&self) -> bool {
        self.changed_at
            .lock()
            .is_ok_and(|mut time| time.take_if(|time| time.elapsed() >= SETTLING).is_some())
    }
}
