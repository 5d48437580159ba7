//! A real place: its files, its box and its date, and then the map with its report.

use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use bevy_egui::egui::{self, RichText, TextureHandle, Ui};
use ensen_files::{FileError, Progress};
use ensen_formats::Opened;
use ensen_import::{Change, Imported, Overview, PlaceFiles, PlaceWish};
use ensen_world::{Catalogue, TILE_METRES};

use super::DialogContext;
use super::place_box::Sketch;
use crate::game::platform::tasks::Tracked;
use crate::game::render::picture::portrait::{self, Portrait};
use crate::game::session::{Browse, Destination, Dialog, Errand, Mode};
use crate::game::storage::{fresh_path, scenarios};
use crate::game::widgets::{Icon, entry, grouped, icon_button, main_button, meter, theme};

const PREVIEW: f32 = 400.0;
const CONTROLS: f32 = 350.0;
/// The rest are in the report's file.
const MOST_NOTES: usize = 300;

struct Made {
    imported: Imported,
    opened: Opened,
    path: PathBuf,
}

pub struct Importer {
    wish: PlaceWish,
    looking: Option<Tracked<Result<Overview, FileError>>>,
    sketch: Option<Sketch>,
    job: Option<Tracked<anyhow::Result<(Made, Portrait)>>>,
    made: Option<(Made, TextureHandle)>,
    error: Option<String>,
}

/// It is kept with the player's scenarios, so that nobody has to import it twice.
fn make(
    wish: &PlaceWish,
    catalogue: &Arc<Catalogue>,
    progress: &Progress,
) -> anyhow::Result<(Made, Portrait)> {
    let imported = wish.import(catalogue, progress)?;
    let opened = imported.scenario.draft(catalogue, &Progress::default())?;
    anyhow::ensure!(progress.report(1.0), "it was cancelled");
    let path = fresh_path(scenarios::FOLDER, &imported.scenario.title, scenarios::EXTENSION)?;
    imported.write(&path)?;
    let preview = portrait::of_map(opened.game.world(), 512);
    Ok((Made { imported, opened, path }, preview))
}

impl Importer {
    pub fn new(files: &PlaceFiles) -> Self {
        let (today, own) = (jiff::ZonedDateTime::now().date(), files.clone());
        let wish =
            PlaceWish { files: files.clone(), bounds: None, date: None, today, has_railway: true };
        let looking =
            files.all().next().map(|_| Tracked::spawn(move |progress| own.overview(progress)));
        Self { wish, looking, sketch: None, job: None, made: None, error: None }
    }

    pub(super) fn show(&mut self, ui: &mut Ui, context: &mut DialogContext, mode: Mode) {
        match Tracked::finished(&mut self.looking) {
            Some(Ok(overview)) => self.sketch = Some(Sketch::new(overview)),
            Some(Err(error)) => self.error = Some(error.to_string()),
            None => {}
        }
        match Tracked::finished(&mut self.job) {
            Some(Ok((made, preview))) => self.made = Some((made, preview.texture(context.gui))),
            Some(Err(error)) => self.error = Some(error.to_string()),
            None => {}
        }
        if self.looking.is_some() || self.job.is_some() {
            context.gui.request_repaint_after_secs(0.05);
        }
        ui.set_width(PREVIEW + CONTROLS + 16.0);
        context.heading(ui, &context.texts.say("title-place"));
        ui.horizontal_top(|ui| {
            ui.vertical(|ui| {
                ui.set_width(CONTROLS);
                if self.made.is_some() {
                    self.report(ui, context, mode);
                } else {
                    ui.add_enabled_ui(self.job.is_none(), |ui| self.controls(ui, context, mode));
                }
            });
            ui.add_space(10.0);
            ui.vertical(|ui| {
                self.picture(ui, context);
                meter(ui, self.job.as_ref().map_or(0.0, Tracked::share), theme::ACCENT);
                ui.horizontal_wrapped(|ui| self.buttons(ui, context));
            });
        });
    }

    fn controls(&mut self, ui: &mut Ui, context: &mut DialogContext, mode: Mode) {
        let (texts, files) = (context.texts, &self.wish.files);
        let kinds = [
            ("place-map", files.osm.as_slice()),
            ("place-feeds", &files.feeds[..]),
            ("place-elevation", &files.elevations[..]),
        ];
        ui.weak(texts.say("place-hint"));
        for (key, paths) in kinds {
            ui.add_space(4.0);
            ui.label(RichText::new(texts.say(key)).color(if paths.is_empty() {
                theme::FAINT
            } else {
                theme::ACCENT
            }));
            for path in paths {
                let name = path.file_name().unwrap_or_default().to_string_lossy();
                let (_, remove) = egui::Sides::new().height(32.0).shrink_left().truncate().show(
                    ui,
                    |ui| ui.label(name),
                    |ui| icon_button(ui, Icon::Close, texts.say("place-remove"), false),
                );
                if remove.clicked() {
                    let mut files = files.clone();
                    files.remove(path);
                    context.go_on(Dialog::Place(files, mode));
                }
            }
        }
        ui.add_space(4.0);
        if ui.button(texts.say("place-add")).clicked() {
            context.go_on(Dialog::Browse(Browse::PlaceFile(files.clone(), mode)));
        }
        ui.separator();
        if let Some([first, last]) = self.sketch.as_ref().and_then(|it| it.overview.dates) {
            ui.horizontal(|ui| {
                ui.label(texts.say("place-date"));
                if let Some(typed) =
                    entry(ui, "date", &self.wish.date.map_or_default(|it| it.to_string()), 96.0)
                {
                    self.wish.date = typed.trim().parse().ok();
                    self.error = (self.wish.date.is_none() && !typed.trim().is_empty())
                        .then(|| texts.say("place-no-date"));
                }
            });
            ui.weak(texts.fill(
                "place-dates",
                [("first", first.to_string().into()), ("last", last.to_string().into())],
            ));
        }
        ui.checkbox(&mut self.wish.has_railway, texts.say("place-railway"));
        if let Some(error) = &self.error {
            ui.colored_label(theme::LOSS, error);
        }
    }

    fn picture(&mut self, ui: &mut Ui, context: &DialogContext) {
        if let (Some(sketch), None) = (&mut self.sketch, &self.made) {
            ui.add_enabled_ui(self.job.is_none(), |ui| {
                sketch.show(ui, PREVIEW, &context.texts.say("place-box"))
            });
            return;
        }
        let (frame, _) = ui.allocate_exact_size(egui::Vec2::splat(PREVIEW), egui::Sense::hover());
        ui.painter().rect_filled(frame, 6, ui.visuals().extreme_bg_color);
        if let Some((_, preview)) = &self.made {
            let size = preview.size_vec2();
            egui::Image::new(preview).paint_at(
                ui,
                egui::Rect::from_center_size(frame.center(), size * PREVIEW / size.max_elem()),
            );
        } else {
            let words = context.texts.say(if self.looking.is_some() {
                "place-reading"
            } else {
                "place-drop"
            });
            ui.painter().text(
                frame.center(),
                egui::Align2::CENTER_CENTER,
                words,
                egui::FontId::proportional(16.0),
                theme::FAINT,
            );
        }
    }

    fn buttons(&mut self, ui: &mut Ui, context: &mut DialogContext) {
        let texts = context.texts;
        if let Some((made, _)) = &self.made {
            let play = main_button(ui, texts.say("maker-play")).clicked().then_some(Mode::Game);
            let edit = ui.button(texts.say("maker-edit")).clicked().then_some(Mode::Editor);
            if let Some(mode) = play.or(edit) {
                context.send(Errand::Leave(Destination::File(made.path.clone(), mode)));
            }
            if ui.button(texts.say("place-again")).clicked() {
                self.made = None;
            }
        } else if self.job.is_some() {
            if ui.button(texts.say("ask-cancel")).clicked() {
                self.job = None;
            }
            ui.weak(texts.say("maker-working"));
        } else if let Some(bounds) = self.sketch.as_ref().map(|it| it.chosen) {
            let fits = PlaceWish::check_box(bounds).is_ok();
            if ui
                .add_enabled_ui(fits, |ui| main_button(ui, texts.say("place-import")))
                .inner
                .clicked()
            {
                let (wish, catalogue) = (
                    PlaceWish { bounds: Some(bounds), ..self.wish.clone() },
                    context.library.catalogue.clone(),
                );
                (self.job, self.error) =
                    (Some(Tracked::spawn(move |progress| make(&wish, &catalogue, progress))), None);
            }
            let [across, down] = bounds
                .size_in_tiles()
                .to_array()
                .map(|tiles| format!("{:.1}", tiles * TILE_METRES / 1000.0));
            let size = texts.fill(
                if fits { "place-size" } else { "place-too-large" },
                [("across", across.into()), ("down", down.into())],
            );
            ui.colored_label(if fits { theme::FAINT } else { theme::LOSS }, size);
        }
    }

    fn report(&self, ui: &mut Ui, context: &mut DialogContext, mode: Mode) {
        let (texts, Some((Made { imported, opened, path }, _))) = (context.texts, &self.made)
        else {
            return;
        };
        ui.label(RichText::new(&imported.scenario.title).size(18.0));
        for (key, [found, kept]) in
            [("place-stations", imported.stations), ("place-trips", imported.trips)]
        {
            if found > 0 && self.wish.has_railway {
                ui.label(texts.fill(
                    key,
                    [
                        ("kept", grouped(kept as u64).into()),
                        ("found", grouped(found as u64).into()),
                    ],
                ));
            }
        }
        ui.weak(texts.saved_as(std::path::Path::new(path.file_name().unwrap_or_default())));
        ui.separator();
        egui::ScrollArea::vertical()
            .min_scrolled_height(PREVIEW - 70.0)
            .max_height(PREVIEW - 70.0)
            .show(ui, |ui| {
                for note in imported.report.notes.iter().take(MOST_NOTES) {
                    let (key, colour) = match note.change {
                        Change::Warning => ("place-warning", theme::LOSS),
                        Change::Dropped => ("place-dropped", theme::LOSS),
                        Change::Moved => ("place-moved", theme::ACCENT),
                        Change::Simplified => ("place-simplified", theme::FAINT),
                    };
                    ui.horizontal_wrapped(|ui| {
                        ui.colored_label(colour, texts.say(key));
                        ui.label(&note.words);
                        if let Some(at) = note.at
                            && ui.link(texts.say("place-show")).clicked()
                        {
                            let mut opened = opened.clone();
                            (opened.camera.at, opened.camera.zoom) = (at.into(), 64);
                            context.send(Errand::Leave(Destination::Made(
                                Arc::new(Mutex::new(Some(opened))),
                                mode,
                            )));
                        }
                    });
                }
            });
    }
}
