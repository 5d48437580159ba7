//! The scenarios to choose from, each with its picture: those built in, and the player's own.

use std::path::PathBuf;
use std::time::SystemTime;

use bevy::tasks::Task;
use bevy_egui::egui::{self, RichText, TextureHandle, Ui};
use ensen_art::{Season, Zoom};
use ensen_files::FileError;
use ensen_formats::{PACK_EXTENSION, built_in_names};
use ensen_sim::ScenarioRules;
use ensen_view::{Atlas, Camera};

use super::DialogContext;
use crate::game::hud::goals::medal;
use crate::game::platform::tasks;
use crate::game::render::picture::portrait::{self, Portrait};
use crate::game::session::{Browse, Destination, Dialog, Errand, Library, Mode};
use crate::game::storage::{files_in, scenarios, stem};
use crate::game::widgets::{name_control, theme};
use crate::stage::camera_for;

/// From the easiest. Any other comes after these.
const ORDER: [&str; 13] = [
    "tutorial",
    "seaside",
    "rush",
    "feeders",
    "rural",
    "gorge",
    "junction",
    "expresses",
    "quarry",
    "islands",
    "metropolis",
    "rival",
    "century",
];
const CARD: egui::Vec2 = egui::vec2(272.0, 236.0);

type Cover = Result<(ScenarioRules, Portrait), FileError>;

struct Entry {
    file: (Option<SystemTime>, PathBuf),
    cover: Option<Result<(ScenarioRules, TextureHandle), FileError>>,
}

/// Pictures are drawn one at a time in the background, and kept.
#[derive(Default)]
pub struct Gallery {
    entries: Vec<Entry>,
    listed_at: Option<f64>,
    job: Option<Task<(PathBuf, Cover)>>,
}

impl Gallery {
    fn relist(&mut self) {
        let mut built_in: Vec<&str> = built_in_names().collect();
        built_in.sort_by_key(|name| {
            ORDER.iter().position(|listed| listed == name).unwrap_or(ORDER.len())
        });
        let own = [PACK_EXTENSION, scenarios::EXTENSION]
            .into_iter()
            .flat_map(|kind| files_in(scenarios::FOLDER, kind))
            .map(|(time, path)| (Some(time), path));
        let mut old = std::mem::take(&mut self.entries);
        let entry = |file| {
            let kept = old.iter().position(|entry| entry.file == file);
            kept.map_or(Entry { file, cover: None }, |index| old.swap_remove(index))
        };
        self.entries =
            built_in.into_iter().map(|name| (None, name.into())).chain(own).map(entry).collect();
    }

    fn draw_next(&mut self, context: &egui::Context, library: &Library) {
        if let Some((path, cover)) = tasks::finished(&mut self.job) {
            let entry = self.entries.iter_mut().find(|entry| entry.file.1 == path);
            entry.into_iter().zip([cover]).for_each(|(entry, cover)| {
                entry.cover = Some(cover.map(|(rules, picture)| (rules, picture.texture(context))))
            });
        }
        let Some(entry) = self.entries.iter().find(|entry| entry.cover.is_none()) else { return };
        context.request_repaint();
        if self.job.is_none() {
            let (path, catalogue, zoom) =
                (entry.file.1.clone(), library.catalogue.clone(), Zoom::ALL[2]);
            let art = library.art.clone();
            self.job = Some(tasks::spawn(move || {
                let cover = ensen_formats::open(&path, &catalogue).map(|opened| {
                    let catalogue = opened.game.world().catalogue();
                    let carried =
                        (!catalogue.bundle.is_empty()).then(|| Library::carried_by(catalogue).ok());
                    let art = carried.flatten().map_or(art, |it| it.art);
                    let mut atlas =
                        Atlas::new(art.in_season(Season::on_day(opened.game.clock().day())), zoom);
                    let camera = Camera { zoom, ..camera_for(opened.camera, &opened.game) };
                    (
                        opened.game.rules().clone(),
                        portrait::of_game(&mut atlas, &opened.game, camera),
                    )
                });
                (path, cover)
            }));
        }
    }

    pub(super) fn show(&mut self, ui: &mut Ui, context: &mut DialogContext) {
        let now = ui.input(|input| input.time);
        if self.listed_at.is_none_or(|then| now > then + 2.0) {
            self.listed_at = Some(now);
            self.relist();
        }
        self.draw_next(context.gui, context.library);
        let columns =
            (((context.gui.content_rect().width() - 80.0) / (CARD.x + 10.0)) as usize).clamp(1, 3);
        ui.set_width(columns as f32 * (CARD.x + 10.0));
        context.heading(ui, &context.texts.say("title-scenarios"));
        context.list(130.0).show(ui, |ui| {
            for row in self.entries.chunks(columns) {
                ui.horizontal(|ui| {
                    ui.spacing_mut().item_spacing.x = 10.0;
                    row.iter().for_each(|entry| entry.show(ui, context));
                });
            }
        });
        if ui.button(context.texts.say("menu-open")).clicked() {
            context.go_on(Dialog::Browse(Browse::Open(Mode::Game)));
        }
    }
}

impl Entry {
    fn show(&self, ui: &mut Ui, context: &mut DialogContext) {
        let (rect, response) = ui.allocate_exact_size(CARD, egui::Sense::CLICK);
        ui.painter().rect_filled(
            rect,
            theme::ROUNDING,
            if response.hovered() { theme::HOVERED } else { theme::FIELD },
        );
        let (picture, words) = rect.split_top_bottom_at_y(rect.top() + CARD.x * 9.0 / 16.0);
        let mut words = ui.new_child(
            egui::UiBuilder::new()
                .max_rect(words.shrink2(egui::vec2(9.0, 5.0)))
                .layout(egui::Layout::default()),
        );
        let (title, about) = match &self.cover {
            Some(Ok((rules, texture))) => {
                egui::Image::new(texture)
                    .corner_radius(egui::CornerRadius { sw: 0, se: 0, ..theme::ROUNDING.into() })
                    .paint_at(ui, picture);
                if let Some((key, colour)) =
                    context.settings.grades.get(&rules.title).copied().map(medal)
                {
                    let words = ui.painter().layout_no_wrap(
                        context.texts.say(key),
                        egui::FontId::proportional(14.0),
                        theme::FIELD,
                    );
                    let plate = egui::Rect::from_min_size(
                        picture.min + egui::vec2(8.0, 8.0),
                        words.size() + egui::vec2(16.0, 6.0),
                    );
                    ui.painter().rect_filled(plate, 10, colour);
                    ui.painter().galley(plate.min + egui::vec2(8.0, 3.0), words, theme::FIELD);
                }
                let words = context.texts.words(rules);
                (words.title, words.description)
            }
            Some(Err(error)) => (stem(&self.file.1), error.to_string()),
            None => (stem(&self.file.1), String::new()),
        };
        name_control(&response, &title, false);
        words.spacing_mut().item_spacing.y = 2.0;
        words.add(egui::Label::new(RichText::new(title).size(16.0)).truncate());
        let mut about_in_brief = egui::text::LayoutJob::simple(
            about.clone(),
            egui::FontId::proportional(12.5),
            theme::FAINT,
            words.available_width(),
        );
        about_in_brief.wrap.max_rows = 3;
        words.painter().galley(
            words.cursor().min,
            words.painter().layout_job(about_in_brief),
            theme::FAINT,
        );
        if response.clicked() {
            context.send(Errand::Leave(Destination::File(self.file.1.clone(), Mode::Game)));
        }
    }
}
