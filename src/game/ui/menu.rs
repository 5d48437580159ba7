//! The menu, and Escape, which backs out of whatever is open and else brings the menu up.

use std::path::PathBuf;

use bevy::prelude::*;
use bevy_egui::egui::{self, Align2, Key, Modifiers};
use ensen_files::{Preset, built_in_names};

use super::widgets::card;
use super::{Sheets, Texts};
use crate::game::Gui;
use crate::game::minimap::{MinimapSize, MinimapState};
use crate::game::panels::Selection;
use crate::game::plan_view::PlanView;
use crate::game::play::Play;
use crate::game::pointer::Pointer;
use crate::game::storage::{Errand, saves};
use crate::game::tools::{Tool, Toolbox};

/// Everything that Escape can back out of.
#[derive(bevy::ecs::system::SystemParam)]
pub struct Open<'w, 's> {
    sheets: ResMut<'w, Sheets>,
    minimap: ResMut<'w, MinimapState>,
    plan: ResMut<'w, PlanView>,
    pointer: ResMut<'w, Pointer>,
    toolbox: ResMut<'w, Toolbox>,
    selection: ResMut<'w, Selection>,
    /// Escape ends typing before any system sees it, so the last frame must say.
    was_typing: Local<'s, bool>,
}

impl Open<'_, '_> {
    fn back_out(&mut self) {
        match () {
            () if self.sheets.help => self.sheets.help = false,
            () if self.sheets.menu => self.sheets.menu = false,
            () if self.plan.is_open => self.plan.is_open = false,
            () if self.minimap.is_enlarged() => self.minimap.size = MinimapSize::Small,
            () if self.pointer.stroke.is_some() => self.pointer.stroke = None,
            () if self.toolbox.tool != Tool::Inspect => self.toolbox.take_up(Tool::Inspect),
            () if *self.selection != Selection::Nothing => *self.selection = Selection::Nothing,
            () => self.sheets.menu = true,
        }
    }
}

pub fn show(
    (gui, texts, play): (Res<Gui>, Res<Texts>, Res<Play>),
    mut open: Open,
    mut errands: MessageWriter<Errand>,
    mut listed: Local<Option<Vec<PathBuf>>>,
) {
    if !std::mem::replace(&mut *open.was_typing, gui.egui_wants_keyboard_input())
        && gui.struck(Key::Escape)
    {
        open.back_out();
    }
    // Only a text field may keep the keyboard, or Tab would take it away from the game.
    if let Some(focused) =
        gui.memory(|memory| memory.focused()).filter(|_| !gui.text_edit_focused())
    {
        gui.memory_mut(|memory| memory.surrender_focus(focused));
    }
    errands.write_batch((gui.strikes(Modifiers::COMMAND, Key::S) > 0).then_some(Errand::Save));
    errands.write_batch(gui.struck(Key::F12).then_some(Errand::Screenshot));
    if !open.sheets.menu {
        *listed = None;
        return;
    }

    let mut chosen = None;
    card(&gui, "menu", Align2::CENTER_CENTER, egui::Vec2::ZERO, 18, |ui| {
        ui.set_width(340.0);
        let mut offer = |ui: &mut egui::Ui, text: String, errand: Errand| {
            if ui.button(text).clicked() {
                chosen = Some(errand);
            }
        };
        ui.heading(&play.title);
        ui.horizontal(|ui| {
            open.sheets.menu &= !ui.button(texts.say("menu-resume")).clicked();
            offer(ui, texts.say("menu-save"), Errand::Save);
            offer(ui, texts.say("menu-quit"), Errand::Quit);
        });
        ui.weak(texts.say("menu-saves-on-leaving"));
        ui.separator();
        ui.label(texts.say("menu-new"));
        ui.horizontal_wrapped(|ui| {
            let presets = [
                (Preset::Hills, "preset-hills"),
                (Preset::Islands, "preset-islands"),
                (Preset::Mountains, "preset-mountains"),
                (Preset::Flat, "preset-flat"),
            ];
            presets
                .into_iter()
                .for_each(|(preset, key)| offer(ui, texts.say(key), Errand::NewMap(preset)));
            built_in_names()
                .for_each(|name| offer(ui, texts.name_of(name), Errand::Open(name.into())));
        });
        let saves = listed.get_or_insert_with(saves);
        if !saves.is_empty() {
            ui.separator();
            ui.label(texts.say("menu-open"));
            egui::ScrollArea::vertical().max_height(200.0).auto_shrink([false, true]).show(
                ui,
                |ui| {
                    for path in saves {
                        offer(
                            ui,
                            path.file_stem().unwrap_or_default().to_string_lossy().into(),
                            Errand::Open(path.clone()),
                        );
                    }
                },
            );
        }
    });
    open.sheets.menu &= chosen.is_none();
    errands.write_batch(chosen);
}
