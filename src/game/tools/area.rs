//! The select tool: an area to copy, move, turn, mirror or keep as a blueprint.

use std::path::PathBuf;
use std::sync::Arc;

use bevy::prelude::*;
use bevy_egui::egui::{self, Align2, Color32, ComboBox, LayerId, Ui};
use ensen_formats::{read_blueprint, write_blueprint};
use ensen_sim::Command;
use ensen_world::{Anchor, Blueprint, Order, Paste, TilePos, TileRect, World};

use super::spot::Picker;
use super::{Tool, Toolbox};
use crate::game::input::Gui;
use crate::game::input::controls::Control;
use crate::game::input::pointer::Pointer;
use crate::game::render::ghost::Ghost;
use crate::game::session::{Dialog, Dialogs, Library, Question, Request, Session};
use crate::game::storage::{file_name, files_in, folder, stem};
use crate::game::widgets::{Notices, Texts, card, stepper, text_button, theme};

const FOLDER: &str = "blueprints";
const EXTENSION: &str = "ron";

/// It is kept from one map to the next.
#[derive(Resource, Default)]
pub struct Clipboard(Option<Arc<Blueprint>>);

/// A blueprint counts its buildings in the catalogue that it was made with.
pub fn forget_other_content(
    library: Res<Library>,
    mut clipboard: ResMut<Clipboard>,
    mut catalogue: Local<Arc<ensen_world::Catalogue>>,
) {
    if std::mem::replace(&mut *catalogue, library.catalogue.clone()) != library.catalogue {
        clipboard.0 = None;
    }
}

/// What follows the pointer until a click puts it down.
#[derive(Clone)]
pub struct Holding {
    blueprint: Arc<Blueprint>,
    moved_from: Option<TileRect>,
}

impl PartialEq for Holding {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.blueprint, &other.blueprint) && self.moved_from == other.moved_from
    }
}

impl Holding {
    /// With its middle on a tile.
    pub fn area_at(&self, at: TilePos) -> TileRect {
        TileRect::new(
            at + (TilePos::default() - World::middle_of(self.blueprint.area())),
            self.blueprint.size,
        )
    }

    pub fn paste(&self, anchor: Anchor, with_land: bool) -> Paste {
        let at = Anchor { at: self.area_at(anchor.at).min, ..anchor };
        Paste { blueprint: self.blueprint.clone(), at, with_land, moved_from: self.moved_from }
    }
}

fn copy(world: &World, area: TileRect) -> Arc<Blueprint> {
    Arc::new(Blueprint::of(world, area, world.ground_level(World::middle_of(area)).unwrap_or(0)))
}

pub fn select(
    (gui, pointer): (Res<Gui>, Res<Pointer>),
    mut picker: Picker,
    mut toolbox: ResMut<Toolbox>,
    mut corner: Local<Option<TilePos>>,
) {
    if toolbox.tool != Tool::Select {
        return;
    }
    let stroke = pointer.stroke.filter(|_| toolbox.holding.is_none());
    let mut tile_at = |at| Some(picker.spot(at, Tool::Select, 0)?.anchor.at);
    *corner = stroke.and_then(|stroke| corner.or_else(|| tile_at(stroke.from)));
    if let Some((from, to)) = corner.zip(stroke.and_then(|stroke| tile_at(stroke.to))) {
        let most = IVec2::splat(Blueprint::MAX_SIDE - 1);
        toolbox.selected = Some(TileRect::spanning(from, from + (to - from).clamp(-most, most)));
    }
    corner.take_if(|_| stroke.is_some_and(|stroke| stroke.is_finished));
    let painter = gui.layer_painter(LayerId::background());
    let ghost = Ghost { painter: &painter, view: &picker.view, world: picker.session.game.world() };
    toolbox.selected.into_iter().for_each(|area| ghost.outline(area, None, Color32::WHITE));
}

pub fn options(
    (gui, texts, session): (Res<Gui>, Res<Texts>, Res<Session>),
    (mut toolbox, mut clipboard, mut notices): (
        ResMut<Toolbox>,
        ResMut<Clipboard>,
        ResMut<Notices>,
    ),
    mut requests: MessageWriter<Request>,
    mut dialogs: ResMut<Dialogs>,
    mut shelf: Local<Shelf>,
) {
    let world = session.game.world();
    let hold = |blueprint: Arc<Blueprint>| Holding { blueprint, moved_from: None };
    if gui.struck(Control::Paste) && clipboard.0.is_some() {
        toolbox.take_up(Tool::Select);
        toolbox.holding = clipboard.0.clone().map(hold);
    }
    if toolbox.tool != Tool::Select {
        return;
    }
    let Toolbox { selected, holding, settings, .. } = &mut *toolbox;
    card(&gui, "area", Align2::CENTER_BOTTOM, egui::vec2(0.0, theme::TOOLBAR.y), 8, |ui| {
        ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
        ui.weak(texts.say(if holding.is_some() { "hint-put-down" } else { "hint-select" }));
        ui.horizontal(|ui| {
            let mut button = |key: &str, is_possible: bool, control: Control| {
                let is_clicked = ui
                    .add_enabled(is_possible, egui::Button::new(texts.say(key)))
                    .on_hover_text(gui.key_name(control))
                    .clicked();
                is_possible && (is_clicked || gui.struck(control))
            };
            let (area, has_any) = (*selected, selected.is_some() || holding.is_some());
            let lift = || {
                area.map(|area| {
                    let blueprint =
                        Arc::unwrap_or_clone(copy(world, area)).with_towns_of(world, area);
                    Holding { blueprint: blueprint.into(), moved_from: Some(area) }
                })
            };
            if button("area-copy", area.is_some(), Control::Copy) {
                clipboard.0 = area.map(|area| copy(world, area));
                notices.tell(texts.say("area-copied"));
            }
            if button("area-paste", clipboard.0.is_some(), Control::Paste) {
                *holding = clipboard.0.clone().map(hold);
            }
            if button("area-move", area.is_some(), Control::Move) {
                *holding = lift();
            }
            for (key, shortcut, change) in [
                ("option-turn", Control::Raise, Blueprint::turned as fn(&_, &_) -> _),
                ("area-mirror", Control::Lower, Blueprint::mirrored),
            ] {
                if button(key, has_any, shortcut) {
                    *holding = holding.take().or_else(lift).map(|held| Holding {
                        blueprint: Arc::new(change(&held.blueprint, world.catalogue())),
                        ..held
                    });
                }
            }
            if button("tool-demolish", area.is_some(), Control::Clear) {
                requests.write_batch(area.map(|area| {
                    Command::Build(Order::Demolish { area, underground: false }).into()
                }));
            }
            ui.checkbox(&mut settings.with_land, texts.say("area-with-land"));
            ui.label(texts.say("option-level"));
            stepper(ui, &mut settings.lift, -30..=30, 1);
        });
        let chosen = ui.horizontal(|ui| shelf.show(ui, &texts, world, *selected)).inner;
        match chosen {
            Ok(Some(Shelved::Taken(blueprint))) => *holding = Some(hold(Arc::new(blueprint))),
            Ok(Some(Shelved::Kept(path))) => notices.tell(texts.saved_as(&path)),
            Ok(Some(Shelved::Unwanted(path))) => {
                dialogs.open(Dialog::Ask(Question::DeleteBlueprint(path)))
            }
            Ok(None) => {}
            Err(error) => notices.warn(format!("{error:#}")),
        }
    });
}

enum Shelved {
    Kept(PathBuf),
    Taken(Blueprint),
    Unwanted(PathBuf),
}

/// The player's blueprints.
#[derive(Default)]
pub struct Shelf {
    name: String,
    /// Listed when the list is opened.
    files: Option<Vec<PathBuf>>,
}

impl Shelf {
    fn show(
        &mut self,
        ui: &mut Ui,
        texts: &Texts,
        world: &World,
        selected: Option<TileRect>,
    ) -> anyhow::Result<Option<Shelved>> {
        let list = ComboBox::from_id_salt("blueprints")
            .selected_text(texts.say("area-blueprints"))
            .height(300.0)
            .show_ui(ui, |ui| {
                let files = self.files.get_or_insert_with(|| {
                    files_in(FOLDER, EXTENSION).into_iter().map(|(_, path)| path).collect()
                });
                if files.is_empty() {
                    ui.weak(texts.say("area-no-blueprints"));
                }
                files.iter().fold(None, |chosen, path| {
                    let row = ui.horizontal(|ui| {
                        let is_deleted = text_button(ui, "×", false)
                            .on_hover_text(texts.say("ask-delete-yes"))
                            .clicked();
                        let is_taken = ui.selectable_label(false, stem(path)).clicked();
                        (is_taken || is_deleted).then(|| (path.clone(), is_deleted))
                    });
                    row.inner.or(chosen)
                })
            });
        self.files.take_if(|_| list.inner.is_none());
        ui.add(
            egui::TextEdit::singleline(&mut self.name)
                .hint_text(texts.say("area-name"))
                .char_limit(60)
                .desired_width(170.0),
        );
        let area = selected.filter(|_| !self.name.trim().is_empty());
        let path = area
            .map(|_| folder(FOLDER))
            .transpose()?
            .map(|folder| folder.join(file_name(&self.name, EXTENSION)));
        let key = if path.as_ref().is_some_and(|path| path.exists()) {
            "ask-replace"
        } else {
            "area-keep"
        };
        if ui.add_enabled(area.is_some(), egui::Button::new(texts.say(key))).clicked()
            && let Some((area, path)) = area.zip(path)
        {
            write_blueprint(&path, &copy(world, area), world.catalogue())?;
            self.name.clear();
            return Ok(Some(Shelved::Kept(path)));
        }
        Ok(match list.inner.flatten() {
            Some((path, true)) => Some(Shelved::Unwanted(path)),
            Some((path, false)) => Some(Shelved::Taken(read_blueprint(&path, world.catalogue())?)),
            None => None,
        })
    }
}
