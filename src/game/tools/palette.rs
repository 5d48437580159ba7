//! The build tool: a palette of buildings and trees, with towns in the editor and land in play.

use std::collections::BTreeMap;

use bevy::prelude::*;
use bevy::tasks::Task;
use bevy_egui::egui::{self, Align2, Slider, TextureHandle, Ui};
use ensen_sim::Game;
use ensen_world::generate::TownPlan;

use super::item::Item;
use super::{Tool, Toolbox};
use crate::game::input::Gui;
use crate::game::input::controls::Control;
use crate::game::platform::tasks;
use crate::game::render::picture::portrait::{Portrait, Studio};
use crate::game::session::{Library, Session};
use crate::game::widgets::{Texts, card, choice, name_control, text_button, theme};

const TILE: egui::Vec2 = egui::vec2(72.0, 90.0);
const COLUMNS: usize = 4;

/// The pictures, which are drawn in the background as they come into view.
#[derive(Default)]
pub struct Pictures {
    drawn: BTreeMap<Item, TextureHandle>,
    job: Option<Task<Vec<(Item, Portrait)>>>,
}

impl Pictures {
    fn fetch(&mut self, gui: &Gui, library: &Library, mut wanted: Vec<Item>) {
        let finished = tasks::finished(&mut self.job).into_iter().flatten();
        self.drawn.extend(finished.map(|(item, portrait)| (item, portrait.texture(gui))));
        wanted.retain(|item| !self.drawn.contains_key(item));
        if wanted.is_empty() {
            return;
        }
        gui.request_repaint();
        self.job.get_or_insert_with(|| {
            let mut studio = Studio::new(library.clone());
            tasks::spawn(move || {
                wanted
                    .into_iter()
                    .take(2 * COLUMNS)
                    .map(|item| (item, picture(&mut studio, item)))
                    .collect()
            })
        });
    }
}

fn picture(studio: &mut Studio, item: Item) -> Portrait {
    match item {
        Item::Structure(kind) => studio.structure(kind),
        Item::Trees(species) => studio.tree(species),

        Item::Town => studio.village(),
        Item::GrowthLimit => studio.field(2),
        Item::BuyLand | Item::SellLand => studio.field(u8::from(item == Item::SellLand)),
    }
}

pub fn show(
    (gui, texts, session, library): (Res<Gui>, Res<Texts>, Res<Session>, Res<Library>),
    mut toolbox: ResMut<Toolbox>,
    (mut pictures, mut search): (Local<Pictures>, Local<String>),
) {
    if library.is_changed() {
        *pictures = Pictures::default();
    }
    if toolbox.tool != Tool::Build {
        return;
    }
    let mut in_view = Vec::new();
    card(&gui, "palette", Align2::LEFT_TOP, theme::BELOW_BAR, 10, |ui| {
        let height = (gui.content_rect().height() - 280.0).max(TILE.y);
        ui.set_width(COLUMNS as f32 * (TILE.x + 4.0) + 6.0);
        ui.set_max_height(height + 30.0);
        ui.add(
            egui::TextEdit::singleline(&mut *search)
                .hint_text(texts.say("palette-search"))
                .desired_width(f32::INFINITY),
        );
        let words = search.to_lowercase();
        let is_found = |item: &Item| {
            words
                .split_whitespace()
                .all(|word| item.about(&texts, &session).to_lowercase().contains(word))
        };
        let items: Vec<Item> = Item::all(&session).into_iter().filter(is_found).collect();
        let rows: Vec<&[Item]> = items.chunks(COLUMNS).collect();

        egui::ScrollArea::vertical().max_height(height).auto_shrink([false, true]).show_rows(
            ui,
            TILE.y,
            rows.len(),
            |ui, shown| {
                for row in &rows[shown] {
                    in_view.extend_from_slice(row);
                    ui.horizontal(|ui| {
                        ui.spacing_mut().item_spacing.x = 4.0;
                        for &item in *row {
                            let button = tile(
                                ui,
                                &item.name(&texts, &library.catalogue),
                                pictures.drawn.get(&item),
                                toolbox.settings.item == Some(item),
                            );
                            if button
                                .on_hover_ui(|ui| drop(ui.label(item.about(&texts, &session))))
                                .clicked()
                            {
                                (toolbox.settings.item, toolbox.is_picking_up) =
                                    (Some(item), false);
                            }
                        }
                    });
                }
            },
        );
    });
    pictures.fetch(&gui, &library, in_view);
}

fn tile(ui: &mut Ui, name: &str, picture: Option<&TextureHandle>, is_on: bool) -> egui::Response {
    let (rect, response) = ui.allocate_exact_size(TILE, egui::Sense::CLICK);
    name_control(&response, name, is_on);
    let (back, face) = if is_on {
        (theme::ACCENT, theme::CARD)
    } else {
        (if response.hovered() { theme::HOVERED } else { theme::FIELD }, theme::TEXT)
    };
    ui.painter().rect_filled(rect, 5, back);
    let (above, below) = rect.split_top_bottom_at_y(rect.top() + TILE.x);
    picture
        .iter()
        .for_each(|picture| egui::Image::new(*picture).corner_radius(5).paint_at(ui, above));
    let mut job = egui::text::LayoutJob::simple_singleline(
        name.to_owned(),
        egui::FontId::proportional(11.0),
        face,
    );
    job.wrap = egui::text::TextWrapping::truncate_at_width(TILE.x - 4.0);
    let galley = ui.painter().layout_job(job);
    ui.painter().galley(below.center() - galley.size() / 2.0, galley, face);
    response
}

pub(super) fn options(
    ui: &mut Ui,
    (gui, texts): (&Gui, &Texts),
    game: &Game,
    toolbox: &mut Toolbox,
) {
    ui.horizontal(|ui| {
        let is_asked = text_button(ui, &texts.say("option-pick-up"), toolbox.is_picking_up)
            .on_hover_text(gui.key_name(Control::PickUp))
            .clicked();
        toolbox.is_picking_up ^= is_asked || gui.struck(Control::PickUp);
        match toolbox.settings.item {
            Some(Item::Structure(_))
                if text_button(ui, &texts.say("option-turn"), false)
                    .on_hover_text(gui.key_name(Control::Raise))
                    .clicked()
                    || gui.struck(Control::Raise) =>
            {
                toolbox.settings.facing = toolbox.settings.facing.turned();
            }
            Some(Item::Town) => {
                ui.add(
                    egui::TextEdit::singleline(&mut toolbox.town_name)
                        .hint_text(game.world().name_for_town())
                        .char_limit(60)
                        .desired_width(130.0),
                );
                ui.label(texts.say("option-size"));
                ui.add(Slider::new(&mut toolbox.settings.town_radius, 0..=TownPlan::WIDEST_BRUSH));
                let keys = ["density-hamlet", "density-village", "density-town", "density-city"];
                let densities = TownPlan::BRUSH_DENSITIES.map(Some).into_iter().zip(keys);
                let options = [(None, "density-by-size")].into_iter().chain(densities);
                choice(
                    ui,
                    &mut toolbox.settings.town_density,
                    options.map(|(it, key)| (it, texts.say(key))),
                );
            }
            Some(Item::GrowthLimit) => {
                let zones = ensen_world::Zone::ALL[..4].iter();
                choice(
                    ui,
                    &mut toolbox.settings.highest_zone,
                    zones.map(|&it| (it, texts.growth_limit(it))),
                );
            }
            _ => {}
        }
    });
}
