//! Choosing a file in the desktop's own dialog, or in the game's browser where there is none.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use bevy::tasks::{IoTaskPool, Task};
use bevy_egui::egui::Ui;

use super::DialogContext;
use super::browser::{Browser, finish};
use crate::game::platform::tasks;
use crate::game::session::Browse;

/// A missing dialog answers as a cancelled one does, but sooner than anyone could cancel.
const QUICKEST_CANCEL: Duration = Duration::from_millis(700);

pub struct Chooser {
    browser: Browser,
    /// With how long it took to answer.
    native: Option<Task<(Option<PathBuf>, Duration)>>,
}

impl Chooser {
    pub(super) fn new(purpose: &Browse, context: &DialogContext) -> Self {
        let (browser, asked_at) = (Browser::new(purpose, context), Instant::now());
        let dialog = rfd::AsyncFileDialog::new()
            .set_title(purpose.title(context.texts))
            .set_directory(&browser.folder)
            .add_filter(purpose.extensions().join(", "), purpose.extensions());
        let answer =
            move |file: Option<rfd::FileHandle>| (file.map(PathBuf::from), asked_at.elapsed());
        // On macOS a dialog must be opened from this thread.
        let native = if purpose.is_writing() {
            let file = dialog.set_file_name(&browser.name).save_file();
            IoTaskPool::get().spawn(async move { answer(file.await) })
        } else {
            let file = dialog.pick_file();
            IoTaskPool::get().spawn(async move { answer(file.await) })
        };
        Self { browser, native: Some(native) }
    }

    pub(super) fn show(&mut self, ui: &mut Ui, context: &mut DialogContext, purpose: &Browse) {
        match tasks::finished(&mut self.native) {
            // Zenity does not ask before it lets a file be replaced.
            Some((Some(path), _)) => {
                return finish(path, context, purpose, !cfg!(target_os = "linux"));
            }
            Some((None, waited)) if waited > QUICKEST_CANCEL => return context.close(),
            _ if self.native.is_none() => return self.browser.show(ui, context, purpose),
            _ => {}
        }
        ui.set_width(380.0);
        context.heading(ui, &purpose.title(context.texts));
        ui.label(context.texts.say("browse-native"));
        if ui.button(context.texts.say("browse-own")).clicked() {
            self.native = None;
        }
        ui.ctx().request_repaint_after_secs(0.05);
    }
}
