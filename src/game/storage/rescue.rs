//! However the program ends, unsaved work is kept: as a rescue save that is offered at the next start,
//! or as the editor's recovery copy. A panic leaves a report as well.

use std::io::Write;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use bevy::prelude::*;
use bevy::render::error_handler::{RenderErrorHandler, RenderErrorPolicy};
use ensen_formats::SAVE_EXTENSION;

use super::recovery::Keeper;
use super::saves::FOLDER;
use super::{folder, fresh_path};
use crate::game::session::{Mode, Offer, Recorder, Session};

/// Holds the path of a rescue that has not been offered yet.
const MARKER: &str = "rescued.txt";

pub fn plugin(app: &mut App) {
    app.add_systems(Last, note_stake).add_systems(Update, |rescuer: Res<Rescuer>| {
        rescuer.has_window.store(true, Ordering::SeqCst)
    });
    app.insert_resource(RenderErrorHandler(|error, app, _| {
        let cause =
            format!("the graphics device has failed ({:?}): {}", error.ty, error.description);
        app.resource::<Rescuer>().failure.get_or_init(|| cause);
        app.write_message(AppExit::error());
        RenderErrorPolicy::StopRendering
    }));
}

/// What would be lost if the program ended now.
#[derive(Default)]
enum Stake {
    #[default]
    Nothing,
    Game,
    /// With the path of its recovery copy.
    Editor(PathBuf),
}

fn note_stake(rescuer: Res<Rescuer>, session: Res<Session>, keeper: Res<Keeper>) {
    *lock(&rescuer.stake) = match (session.has_unsaved_work(), session.mode, keeper.path()) {
        (false, ..) => Stake::Nothing,
        (_, Mode::Editor, Some(copy)) => Stake::Editor(copy),
        _ => Stake::Game,
    };
}

static RESCUER: OnceLock<Rescuer> = OnceLock::new();

/// Cmd+Q, and the loss of an X server, end the process without a word to Bevy.
extern "C" fn at_exit() {
    // This thread has lost its locals by now.
    let rescue = std::thread::spawn(|| RESCUER.get().and_then(Rescuer::rescue));
    if let Ok(Some(outcome)) = rescue.join() {
        writeln!(std::io::stderr(), "{outcome}").ok();
    }
}

#[derive(Resource, Clone, Default)]
pub struct Rescuer {
    pub recorder: Recorder,
    stake: Arc<Mutex<Stake>>,
    failure: Arc<OnceLock<String>>,
    has_window: Arc<AtomicBool>,
}

impl Rescuer {
    /// From now on, a panic on any thread ends the program with a rescue.
    pub fn install() -> Self {
        let (rescuer, is_ending) = (Self::default(), AtomicBool::new(false));
        RESCUER.get_or_init(|| rescuer.clone());
        shutdown_hooks::add_shutdown_hook(at_exit);
        // Bevy would set no handler at all if a signal were ignored, as Ctrl+C is in a script's background job.
        ctrlc::set_handler(bevy::app::TerminalCtrlCHandlerPlugin::gracefully_exit).ok();
        let own = rescuer.clone();
        std::panic::set_hook(Box::new(move |panic| {
            if !is_ending.swap(true, Ordering::SeqCst) {
                *lock(&own.stake) = Stake::Nothing;
                let words = own.last_words(panic);
                writeln!(std::io::stderr(), "{words}").ok();
                crate::game::platform::desktop::alert(&words);
                std::process::exit(70);
            }
            // Other threads wait for the end, so that none ends the program before the rescue is written.
            while std::thread::current().name() != Some("rescue") {
                std::thread::park();
            }
        }));
        rescuer
    }

    /// Once the window has closed. Only the player's own way out has already saved or asked.
    pub fn conclude(&self, exit: AppExit) -> anyhow::Result<()> {
        if exit.is_success() {
            *lock(&self.stake) = Stake::Nothing;
            return Ok(());
        }
        let cause = self.failure.get().map_or("it was told to stop", |cause| cause.trim());
        let outcome = self.rescue().map(|outcome| format!("\n{outcome}")).unwrap_or_default();
        anyhow::bail!("Ensen has closed, because {cause}{outcome}")
    }

    /// Says what became of the unsaved work, if there was any.
    fn rescue(&self) -> Option<String> {
        let (stake, logbook) = (std::mem::take(&mut *lock(&self.stake)), self.recorder.logbook()?);
        let path = match stake {
            Stake::Nothing => return None,
            Stake::Game => announce_rescue(),
            Stake::Editor(copy) => Ok(copy),
        };
        Some(match path.and_then(|path| Ok(logbook.write_game(&path).map(|()| path)?)) {
            Ok(path) => format!("Your work is in {}", path.display()),
            Err(error) => format!("Nothing was rescued: {error:#}"),
        })
    }

    fn last_words(&self, panic: &std::panic::PanicHookInfo) -> String {
        if !self.has_window.load(Ordering::SeqCst) {
            return format!(
                "the window could not be opened: {}",
                panic.payload_as_str().unwrap_or_default()
            );
        }
        let (cause, recorder) = (
            format!("{panic}\n{}", std::backtrace::Backtrace::force_capture()),
            self.recorder.clone(),
        );
        // On a thread of its own, where a second panic spoils only the replay.
        let rescue = std::thread::Builder::new().name("rescue".into()).spawn(move || {
            let logbook = recorder.logbook().ok_or_else(|| anyhow::anyhow!("no game was open"))?;
            let path = announce_rescue()?;
            let report = logbook.write(&path, &cause)?;
            anyhow::Ok(format!(
                "Your game is in {}, and a report in {}",
                path.display(),
                report.display()
            ))
        });
        let outcome = match rescue.map(std::thread::JoinHandle::join) {
            Ok(Ok(Ok(done))) => done,
            Ok(Ok(Err(error))) => format!("Nothing was rescued: {error:#}"),
            _ => "Your game as it was a few seconds ago is among your saves".to_owned(),
        };
        format!(
            "Ensen has stopped on a fault of its own: {}\n{outcome}",
            panic.payload_as_str().unwrap_or_default()
        )
    }
}

/// A path for the rescue, which the next start will look at.
fn announce_rescue() -> anyhow::Result<PathBuf> {
    let path = fresh_path(FOLDER, "Rescue", SAVE_EXTENSION)?;
    std::fs::write(folder("")?.join(MARKER), path.to_string_lossy().as_bytes())?;
    Ok(path)
}

fn lock<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}

/// It is offered once, and then stays among the saves.
pub fn find() -> Option<Offer> {
    let marker = folder("").ok()?.join(MARKER);
    let path = PathBuf::from(std::fs::read_to_string(&marker).ok()?);
    std::fs::remove_file(marker).ok()?;
    path.is_file().then_some(Offer { path, instead_of: None })
}
