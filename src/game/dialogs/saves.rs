//! The list of saves, to load one or to save under a name.

use std::path::PathBuf;

use bevy::math::IVec2;
use bevy_egui::egui::{self, RichText, TextureHandle, Ui};
use ensen_files::{FileError, Label, read_label};
use ensen_sim::TimeOfDay;

use super::{Browse, Counter, Dialog, Question};
use crate::game::errands::{Destination, Errand};
use crate::game::picture::portrait::Portrait;
use crate::game::play::Role;
use crate::game::storage::saves::{EXTENSION, FOLDER};
use crate::game::storage::{changed_at, file_name, files_in, folder, stem};
use crate::game::ui::widgets::{icon_button, main_button};
use crate::game::ui::{Icon, grouped, money, theme};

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
    pub(super) fn new(counter: &Counter) -> Self {
        let entries =
            files_in(FOLDER, EXTENSION).into_iter().map(|(_, path)| Entry { path, label: None });
        let (title, day) =
            (counter.play.game.brief().title.as_str(), counter.play.game.clock().day());
        Self {
            entries: entries.collect(),
            name: counter.texts.fill("saves-name", [("title", title.into()), ("day", day.into())]),
        }
    }

    pub(super) fn load(&mut self, ui: &mut Ui, counter: &mut Counter) {
        ui.set_width(WIDTH);
        counter.heading(ui, &counter.texts.say("title-load"));
        if let Some(path) = self.list(ui, counter) {
            counter.send(Errand::Leave(Destination::File(path, Role::Game)));
        }
        if ui.button(counter.texts.say("menu-open")).clicked() {
            counter.go_on(Dialog::Browse(Browse::Open(Role::Game)));
        }
    }

    pub(super) fn save(&mut self, ui: &mut Ui, counter: &mut Counter) {
        ui.set_width(WIDTH);
        counter.heading(ui, &counter.texts.say("menu-save-as"));
        let row = ui.horizontal(|ui| {
            let is_entered = super::browser::name_field(ui, &mut self.name, WIDTH - 70.0);
            main_button(ui, counter.texts.say("menu-save")).clicked() || is_entered
        });
        self.name = self.list(ui, counter).map_or(self.name.clone(), |path| stem(&path));
        match row
            .inner
            .then(|| folder(FOLDER).map(|folder| folder.join(file_name(&self.name, EXTENSION))))
        {
            Some(Ok(path)) => counter.write_to(path.clone(), Errand::SaveGameAs(path)),
            Some(Err(error)) => counter.go_on(Dialog::Error(format!("{error:#}"))),
            None => {}
        }
    }

    /// Gives the one that is clicked.
    fn list(&mut self, ui: &mut Ui, counter: &mut Counter) -> Option<PathBuf> {
        if self.entries.is_empty() {
            ui.weak(counter.texts.say("saves-none"));
            return None;
        }
        let rows = counter.list(190.0).show_rows(ui, PICTURE.y, self.entries.len(), |ui, rows| {
            self.entries[rows].iter_mut().fold(None, |chosen, entry| {
                entry.show(ui, counter).then(|| entry.path.clone()).or(chosen)
            })
        });
        rows.inner
    }
}

impl Entry {
    fn show(&mut self, ui: &mut Ui, counter: &mut Counter) -> bool {
        let (rect, response) =
            ui.allocate_exact_size(egui::vec2(ui.available_width(), PICTURE.y), egui::Sense::CLICK);
        ui.painter().rect_filled(
            rect,
            6,
            if response.hovered() { theme::HOVERED } else { theme::FIELD },
        );
        let label = self.label.get_or_insert_with(|| {
            let mut label = read_label(&self.path)?;
            let ensen_files::Picture { width, rgba: pixels } = std::mem::take(&mut label.picture);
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
                let (date, time) = (counter.texts.date(label.time), TimeOfDay::of(label.time));
                let people =
                    counter.texts.fill("uses-homes", [("count", grouped(label.population).into())]);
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
        if icon_button(&mut corner, Icon::Demolish, false)
            .on_hover_text(counter.texts.say("ask-delete-yes"))
            .clicked()
        {
            counter.go_on(Dialog::Ask(Question::Delete(self.path.clone())));
        }
        response.clicked()
    }
}
