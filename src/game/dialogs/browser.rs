//! The game's own way to choose a file.

use std::path::{Path, PathBuf};

use bevy_egui::egui::{self, Ui};
use ensen_formats::PACK_EXTENSION;

use super::DialogContext;
use crate::game::session::{Browse, Destination, Dialog, Errand, Question};
use crate::game::storage::{file_name, folder, saves, scenarios, with_safe_name};
use crate::game::widgets::{Icon, Texts, main_button, theme};

const WIDTH: f32 = 560.0;

impl Browse {
    pub(super) fn extensions(&self) -> &[&str] {
        match self {
            Self::Open(_) => &[scenarios::EXTENSION, saves::EXTENSION, PACK_EXTENSION, "zip"],
            Self::Pack => &[PACK_EXTENSION],
            Self::Tracing => &["png", "jpg", "jpeg"],
            Self::PlaceFile(..) => &ensen_import::PlaceFiles::EXTENSIONS,
            Self::SaveScenario(_) => &[scenarios::EXTENSION],
            Self::ImportHeightmap(_) | Self::ExportHeightmap => &["png"],
        }
    }

    pub(super) fn title(&self, texts: &Texts) -> String {
        let key = match self {
            Self::Open(_) => "menu-open",
            Self::ImportHeightmap(_) => "maker-import",
            Self::SaveScenario(_) => "menu-save-scenario",
            Self::ExportHeightmap => "menu-export",
            Self::Pack => "menu-share",
            Self::Tracing => "survey-trace",
            Self::PlaceFile(..) => "place-add",
        };
        texts.say(key).trim_end_matches('…').to_owned()
    }

    pub(super) fn is_writing(&self) -> bool {
        matches!(self, Self::SaveScenario(_) | Self::Pack | Self::ExportHeightmap)
    }

    pub(super) fn suits(&self, path: &Path) -> bool {
        path.extension().is_some_and(|found| {
            self.extensions().iter().any(|wanted| found.eq_ignore_ascii_case(wanted))
        })
    }
}

impl DialogContext<'_> {
    /// Asks first if the file is there.
    pub(super) fn write_to(&mut self, path: PathBuf, errand: Errand) {
        if path.exists() {
            self.go_on(Dialog::Ask(Question::Overwrite(path, Box::new(errand))))
        } else {
            self.send(errand)
        }
    }
}

/// It takes the keyboard as it appears, with its text selected. Says whether Enter was struck.
pub(super) fn name_field(ui: &mut Ui, name: &mut String, width: f32) -> bool {
    let id = ui.make_persistent_id("name");
    let is_new = ui.ctx().read_response(id).is_none() || ui.is_sizing_pass();
    let mut field = egui::TextEdit::singleline(name).id(id).desired_width(width).show(ui);
    if is_new {
        field.response.request_focus();
        field
            .state
            .cursor
            .set_char_range(Some(egui::text::CCursorRange::select_all(&field.galley)));
        field.state.store(ui.ctx(), id);
    }
    field.response.lost_focus() && ui.input(|input| input.key_pressed(egui::Key::Enter))
}

pub struct Browser {
    pub folder: PathBuf,
    /// Folders first.
    entries: Vec<(bool, PathBuf)>,
    /// A file's name, or any path.
    pub name: String,
}

impl Browser {
    pub(super) fn new(purpose: &Browse, context: &DialogContext) -> Self {
        let beside = context.session.document.as_ref().and_then(|document| {
            Some(std::path::absolute(&document.path).ok()?.parent()?.to_owned())
        });
        let beside = match purpose {
            // Such files have just been downloaded.
            Browse::PlaceFile(files, _) => {
                let known = files.all().filter_map(|it| Some(it.parent()?.to_owned()));
                let homes =
                    std::env::home_dir().into_iter().flat_map(|it| [it.join("Downloads"), it]);
                known.chain(homes).find(|it| it.is_dir())
            }
            _ => beside,
        };
        let name = purpose
            .is_writing()
            .then(|| file_name(&context.session.game.rules().title, purpose.extensions()[0]));
        let mut browser =
            Self { folder: PathBuf::new(), entries: Vec::new(), name: name.unwrap_or_default() };
        browser
            .enter(beside.or_else(|| folder(scenarios::FOLDER).ok()).unwrap_or_default(), purpose);
        browser
    }

    fn enter(&mut self, folder: PathBuf, purpose: &Browse) {
        let paths = folder
            .read_dir()
            .into_iter()
            .flatten()
            .flatten()
            .filter(|entry| !entry.file_name().to_string_lossy().starts_with('.'));
        let entries = paths
            .map(|entry| (!entry.path().is_dir(), entry.path()))
            .filter(|(is_file, path)| !is_file || purpose.suits(path));
        self.entries = entries.collect();
        self.entries.sort();
        self.folder = folder;
    }

    pub(super) fn show(&mut self, ui: &mut Ui, context: &mut DialogContext, purpose: &Browse) {
        let texts = context.texts;

        ui.set_width(WIDTH);
        context.heading(ui, &purpose.title(texts));
        let mut chosen = None;
        ui.horizontal(|ui| {
            let places = [
                ("browse-up", self.folder.parent().map(Path::to_owned)),
                ("browse-home", std::env::home_dir()),
                ("browse-here", std::env::current_dir().ok()),
            ];
            for (key, place) in places {
                if ui.button(texts.say(key)).clicked() {
                    chosen = place;
                }
            }
            ui.add(
                egui::Label::new(egui::RichText::new(self.folder.display().to_string()).weak())
                    .truncate(),
            );
        });
        egui::Frame::new()
            .fill(ui.visuals().extreme_bg_color)
            .corner_radius(6)
            .inner_margin(4)
            .show(ui, |ui| {
                let list = context.list(330.0).auto_shrink(false);
                list.show_rows(ui, 24.0, self.entries.len(), |ui, rows| {
                    for (is_file, path) in &self.entries[rows] {
                        let name = path.file_name().unwrap_or_default().to_string_lossy();
                        let row = ui.add_sized(
                            [ui.available_width(), 24.0],
                            egui::Button::new((format!("        {name}"), egui::Atom::grow()))
                                .frame_when_inactive(false)
                                .truncate(),
                        );
                        if !is_file {
                            Icon::Folder.paint(
                                ui.painter(),
                                row.rect.left_center() + egui::vec2(18.0, 0.0),
                                theme::ACCENT,
                            );
                        }
                        match row.clicked() {
                            true if *is_file && purpose.is_writing() => {
                                self.name = name.into_owned()
                            }
                            true => chosen = Some(path.clone()),
                            false => {}
                        }
                    }
                });
            });
        ui.horizontal(|ui| {
            let is_entered = name_field(ui, &mut self.name, WIDTH - 76.0);
            let button = main_button(
                ui,
                texts.say(if purpose.is_writing() { "menu-save" } else { "browse-open" }),
            );
            if (button.clicked() || is_entered) && !self.name.trim().is_empty() {
                let path = self.folder.join(self.name.trim());
                chosen = Some(if purpose.is_writing() && !path.exists() {
                    with_safe_name(&path)
                } else {
                    path
                });
            }
        });
        match chosen {
            Some(folder) if folder.is_dir() => self.enter(folder, purpose),
            Some(path) => finish(path, context, purpose, false),
            None => {}
        }
    }
}

/// With `may_replace`, the player has agreed to that for this very path.
pub(super) fn finish(
    mut path: PathBuf,
    context: &mut DialogContext,
    purpose: &Browse,
    may_replace: bool,
) {
    let may_replace = may_replace && purpose.suits(&path);
    if purpose.is_writing() && !purpose.suits(&path) {
        path.add_extension(purpose.extensions()[0]);
    }
    let errand = match purpose.clone() {
        Browse::Open(mode) => return context.send(Errand::Leave(Destination::File(path, mode))),
        Browse::ImportHeightmap(mode) => return context.go_on(Dialog::Import(path, mode)),
        Browse::PlaceFile(mut files, mode) => {
            files.add(path);
            return context.go_on(Dialog::Place(files, mode));
        }
        Browse::Tracing => return context.send(Errand::Trace(path)),
        Browse::Pack => Errand::Pack(path.clone()),
        Browse::SaveScenario(None) => Errand::SaveScenarioAs(path.clone()),
        Browse::SaveScenario(Some(to)) => Errand::SaveAndLeave(path.clone(), to),
        Browse::ExportHeightmap => Errand::ExportHeightmap(path.clone()),
    };
    if may_replace { context.send(errand) } else { context.write_to(path, errand) }
}
