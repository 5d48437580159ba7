//! The build tool: a palette of buildings, trees and roads, with towns in the editor and land in play.

use std::collections::BTreeMap;

use bevy::prelude::*;
use bevy_egui::egui::{self, Align2, Slider, TextureHandle, Ui};
use ensen_sim::{Command, Game};
use ensen_view::Owner;
use ensen_world::generate::TownPlan;
use ensen_world::{Catalogue, Order, Structure, StructureId, TilePos, TileRect};

use super::spot::Eyes;
use super::{Tool, Toolbox};
use crate::game::controls::Control;
use crate::game::job::Job;
use crate::game::picture::portrait::{Portrait, Studio};
use crate::game::play::Play;
use crate::game::pointer::Pointer;
use crate::game::ui::widgets::{card, text_button};
use crate::game::ui::{Texts, money, theme};
use crate::game::{Gui, Library};

const TILE: egui::Vec2 = egui::vec2(72.0, 90.0);
const COLUMNS: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Item {
    Road,
    Town,
    BuyLand,
    SellLand,
    Structure(u16),
    Trees(u8),
}

impl Item {
    /// For a drag between two tiles.
    pub fn command(self, game: &Game, toolbox: &Toolbox, [from, to]: [TilePos; 2]) -> Command {
        let (settings, world, area) =
            (toolbox.settings, game.world(), TileRect::spanning(from, to));
        Command::Build(match self {
            Self::BuyLand => return Command::BuyLand(area),
            Self::SellLand => return Command::SellLand(area),
            Self::Road => Order::Road { from, to },
            Self::Trees(species) => Order::Plant { species, area },
            Self::Structure(kind) => {
                let first = Structure::new(
                    StructureId(kind),
                    from,
                    settings.facing,
                    (from.x * 7 + from.y * 3) as u8,
                );
                let to_corner = -(first.footprint(world.catalogue()).size() - 1) / 2;
                Order::Raise {
                    first: Structure { at: from + to_corner, ..first },
                    last: to + to_corner,
                }
            }
            Self::Town => {
                let name = Some(toolbox.town_name.trim())
                    .filter(|name| !name.is_empty())
                    .map_or_else(|| world.name_for_town(), str::to_owned);
                let radius = f32::from(settings.town_radius);
                match settings.town_radius {
                    0 => Order::NameTown(to, Some(name)),
                    _ => Order::FoundTown(TownPlan {
                        name,
                        at: to,
                        radius,
                        area: None,
                        density: (radius / 20.0).min(1.0),
                        block: IVec2::new(3, 2),
                    }),
                }
            }
        })
    }

    fn name(self, texts: &Texts, catalogue: &Catalogue) -> String {
        match self {
            Self::Road => texts.say("place-road"),
            Self::Town => texts.say("palette-town"),
            Self::BuyLand => texts.say("palette-buy"),
            Self::SellLand => texts.say("palette-sell"),
            Self::Structure(kind) => texts.name_of(&catalogue.structure(StructureId(kind)).name),
            Self::Trees(species) => texts.name_of(&catalogue.trees[usize::from(species)].name),
        }
    }

    /// All that it is found by: its name, what it holds, and its price.
    fn about(self, texts: &Texts, game: &Game) -> String {
        let (catalogue, name) =
            (game.world().catalogue(), self.name(texts, game.world().catalogue()));
        let lines = match self {
            Self::Structure(kind) => {
                let kind = catalogue.structure(StructureId(kind));
                let (size, price) = (
                    format!("{} × {}", kind.size.x, kind.size.y),
                    kind.price.filter(|_| !game.is_editing).map(money),
                );
                vec![
                    name,
                    texts.uses(kind.uses),
                    price.or(kind.zone.map(|zone| texts.zone(zone))).unwrap_or_default(),
                    size,
                ]
            }
            Self::Trees(_) => vec![name, texts.say("palette-trees")],
            _ => vec![name],
        };
        lines.into_iter().filter(|line| !line.is_empty()).collect::<Vec<_>>().join("\n")
    }

    fn all(game: &Game) -> Vec<Self> {
        let catalogue = game.world().catalogue();
        let first: &[Self] = if game.is_editing {
            &[Self::Road, Self::Town]
        } else {
            &[Self::Road, Self::BuyLand, Self::SellLand]
        };
        let structures =
            catalogue.structure_kinds().filter(|(_, kind)| game.is_editing || kind.price.is_some());
        let trees = (0..catalogue.trees.len() as u8).map(Self::Trees);
        first
            .iter()
            .copied()
            .chain(structures.map(|(id, _)| Self::Structure(id.0)))
            .chain(trees)
            .collect()
    }
}

/// The pictures, which are drawn in the background as they come into view.
#[derive(Default)]
pub struct Pictures {
    drawn: BTreeMap<Item, TextureHandle>,
    job: Option<Job<Vec<(Item, Portrait)>>>,
}

impl Pictures {
    fn fetch(&mut self, gui: &Gui, library: &Library, mut wanted: Vec<Item>) {
        let finished = Job::finished(&mut self.job).into_iter().flatten();
        self.drawn.extend(finished.map(|(item, portrait)| (item, portrait.texture(gui))));
        wanted.retain(|item| !self.drawn.contains_key(item));
        if wanted.is_empty() {
            return;
        }
        gui.request_repaint();
        self.job.get_or_insert_with(|| {
            let mut studio = Studio::new(library.clone());
            Job::start(move |_| {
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
        Item::Structure(kind) => studio.structure(StructureId(kind)),
        Item::Trees(species) => studio.tree(species),
        Item::Road => studio.crossroads(),
        Item::Town => studio.village(),
        Item::BuyLand | Item::SellLand => studio.field(u8::from(item == Item::SellLand)),
    }
}

pub fn show(
    (gui, texts, play, library): (Res<Gui>, Res<Texts>, Res<Play>, Res<Library>),
    mut toolbox: ResMut<Toolbox>,
    (mut pictures, mut search): (Local<Pictures>, Local<String>),
) {
    if library.is_changed() {
        *pictures = Pictures::default();
    }
    if toolbox.tool != Tool::Build {
        return;
    }
    let (game, mut in_view) = (&play.game, Vec::new());
    card(
        &gui,
        "palette",
        Align2::LEFT_TOP,
        egui::vec2(0.0, theme::TOP_BAR - theme::MARGIN),
        10,
        |ui| {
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
                    .all(|word| item.about(&texts, game).to_lowercase().contains(word))
            };
            let items: Vec<Item> = Item::all(game).into_iter().filter(is_found).collect();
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
                                    .on_hover_ui(|ui| drop(ui.label(item.about(&texts, game))))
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
        },
    );
    pictures.fetch(&gui, &library, in_view);
}

fn tile(ui: &mut Ui, name: &str, picture: Option<&TextureHandle>, is_on: bool) -> egui::Response {
    let (rect, response) = ui.allocate_exact_size(TILE, egui::Sense::CLICK);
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
                ui.add(Slider::new(&mut toolbox.settings.town_radius, 0..=24));
            }
            _ => {}
        }
    });
}

pub fn pick_up(
    pointer: Res<Pointer>,
    mut eyes: Eyes,
    mut toolbox: ResMut<Toolbox>,
    mut has_picked: Local<bool>,
) {
    // It ends a frame after the click, or that same click would build.
    toolbox.is_picking_up &= !std::mem::take(&mut *has_picked);
    let Some(picked) =
        pointer.click().filter(|_| toolbox.is_picking_up).and_then(|at| eyes.pick(at, |_| true))
    else {
        return;
    };
    let (game, world) = (&eyes.play.game, eyes.play.game.world());
    let structure =
        if let Owner::Structure(corner) = picked.owner { world.structure_at(corner) } else { None };
    let tile = world.tile(picked.tile());
    let trees =
        tile.and_then(|tile| tile.cover.as_trees()).map(|(species, _)| Item::Trees(species));
    let road = tile.filter(|tile| tile.ground.is_road()).map(|_| Item::Road);
    let item = structure.map(|structure| Item::Structure(structure.kind.0)).or(trees).or(road);
    if let Some(item) = item.filter(|item| Item::all(game).contains(item)) {
        let facing = structure.map_or(toolbox.settings.facing, |structure| structure.facing);
        (toolbox.settings.item, toolbox.settings.facing, *has_picked) = (Some(item), facing, true);
    }
}
