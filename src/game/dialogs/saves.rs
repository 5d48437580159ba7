//! The list of saves, to load one or to save under a name.

use std::path::PathBuf;

use bevy::math::IVec2;
use bevy_egui::egui::{self, RichText, TextureHandle, Ui};
use ensen_files::FileError;
use ensen_formats::{Label, read_label};
use ensen_sim::TimeOfDay;

use super::DialogContext;
use crate::game::render::picture::portrait::Portrait;
use crate::game::session::{Browse, Destination, Dialog, Errand, Mode, Question};
use crate::game::storage::saves::{EXTENSION, FOLDER};
use crate::game::storage::{changed_at, file_name, files_in, folder, stem};
use crate::game::widgets::{Icon, grouped, icon_button, main_button, money, name_control, theme};

const PICTURE: egui::Vec2 = egui::vec2(128.0, 72.0);
const WIDTH: f32 = 560.0;

struct Entry {
    path: PathBuf,

    /// Read when it first comes into view.
    label: Option<Result<(Label, Option<TextureHandle>), FileError>>,
}

pub struct Shelf {
    entries: Vec<Entry>,
    name: String,
}

impl Shelf {
    pub(super) fn new(context: &DialogContext) -> Self {
        let entries =
            files_in(FOLDER, EXTENSION).into_iter().map(|(_, path)| Entry { path, label: None });
        let (title, day) =
            (context.session.game.rules().title.as_str(), context.session.game.clock().day());
        Self {
            entries: entries.collect(),
            name: context.texts.fill("saves-name", [("title", title.into()), ("day", day.into())]),
        }
    }

    pub(super) fn load(&mut self, ui: &mut Ui, context: &mut DialogContext) {
        ui.set_width(WIDTH);
        context.heading(ui, &context.texts.say("title-load"));
        if let Some(path) = self.list(ui, context) {
            context.send(Errand::Leave(Destination::File(path, Mode::Game)));
        }
        if ui.button(context.texts.say("menu-open")).clicked() {
            context.go_on(Dialog::Browse(Browse::Open(Mode::Game)));
        }
    }

    pub(super) fn save(&mut self, ui: &mut Ui, context: &mut DialogContext) {
        ui.set_width(WIDTH);
        context.heading(ui, &context.texts.say("menu-save-as"));
        let row = ui.horizontal(|ui| {
            let is_entered = super::browser::name_field(ui, &mut self.name, WIDTH - 70.0);
            main_button(ui, context.texts.say("menu-save")).clicked() || is_entered
        });
        self.name = self.list(ui, context).map_or(self.name.clone(), |path| stem(&path));
        match row
            .inner
            .then(|| folder(FOLDER).map(|folder| folder.join(file_name(&self.name, EXTENSION))))
        {
            Some(Ok(path)) => context.write_to(path.clone(), Errand::SaveGameAs(path)),
            Some(Err(error)) => context.go_on(Dialog::Error(format!("{error:#}"))),
            None => {}
        }
    }

    /// Gives the one that is clicked.
    fn list(&mut self, ui: &mut Ui, context: &mut DialogContext) -> Option<PathBuf> {
        if self.entries.is_empty() {
            ui.weak(context.texts.say("saves-none"));
            return None;
        }
        let rows = context.list(190.0).show_rows(ui, PICTURE.y, self.entries.len(), |ui, rows| {
            self.entries[rows].iter_mut().fold(None, |chosen, entry| {
                entry.show(ui, context).then(|| entry.path.clone()).or(chosen)
            })
        });
        rows.inner
    }
}

impl Entry {
    fn show(&mut self, ui: &mut Ui, context: &mut DialogContext) -> bool {
        let (rect, response) =
            ui.allocate_exact_size(egui::vec2(ui.available_width(), PICTURE.y), egui::Sense::CLICK);
        ui.painter().rect_filled(
            rect,
            6,
            if response.hovered() { theme::HOVERED } else { theme::FIELD },
        );
        name_control(&response, &stem(&self.path), false);
        let label = self.label.get_or_insert_with(|| {
            let mut label = read_label(&self.path)?;
            let ensen_formats::Picture { width, rgba: pixels } = std::mem::take(&mut label.picture);
            let size = IVec2::new(
                width as i32,
                pixels.len().checked_div(4 * width as usize).unwrap_or(0) as i32,
            );
            let is_whole = (1..=1024).contains(&size.max_element())
                && size.element_product() as usize * 4 == pixels.len();
            Ok((
                label,
                (is_whole && !pixels.is_empty())
                    .then(|| Portrait { size, pixels }.texture(ui.ctx())),
            ))
        });
        let mut words = ui.new_child(egui::UiBuilder::new().max_rect(
            rect.with_min_x(rect.left() + PICTURE.x + 10.0).shrink2(egui::vec2(0.0, 7.0)),
        ));
        words.spacing_mut().item_spacing.y = 2.0;
        words.style_mut().wrap_mode = Some(egui::TextWrapMode::Truncate);
        words.label(RichText::new(stem(&self.path)).size(16.0));
        match label {
            Ok((label, picture)) => {
                picture.iter().for_each(|picture| {
                    egui::Image::new(picture)
                        .corner_radius(6)
                        .paint_at(ui, egui::Rect::from_min_size(rect.min, PICTURE))
                });
                let (date, time) = (context.texts.date(label.time), TimeOfDay::of(label.time));
                let people =
                    context.texts.fill("uses-homes", [("count", grouped(label.population).into())]);
                words.weak(format!("{date} {time}  ·  {people}  ·  {}", money(label.money)));

                words.weak(format!("{}  ·  {}", label.title, changed_at(&self.path)));
            }
            Err(error) => drop(words.colored_label(theme::LOSS, &error.problems[0].cause)),
        }
        let mut corner = ui.new_child(
            egui::UiBuilder::new()
                .max_rect(rect.shrink(3.0))
                .layout(egui::Layout::right_to_left(egui::Align::Min)),
        );
        if icon_button(&mut corner, Icon::Demolish, context.texts.say("ask-delete-yes"), false)
            .clicked()
        {
            context.go_on(Dialog::Ask(Question::Delete(self.path.clone())));
        }
        response.clicked()
    }
}
