//! The two bars along the top: the game's clock and money, and the view's controls.

use bevy::prelude::*;
use bevy_egui::egui::{self, Align2, Key, Modifiers, RichText, Ui};
use ensen_sim::TimeOfDay;

use super::widgets::{card, icon_button, text_button};
use super::{Icon, Sheets, Texts, money, theme};
use crate::game::Gui;
use crate::game::camera::View;
use crate::game::minimap::{MinimapSize, MinimapState};
use crate::game::pace::{Pace, SPEEDS};
use crate::game::plan_view::PlanView;
use crate::game::play::Play;

pub fn game_bar(
    gui: Res<Gui>,
    texts: Res<Texts>,
    play: Res<Play>,
    mut pace: ResMut<Pace>,
    mut sheets: ResMut<Sheets>,
) {
    let now = play.game.clock().now();
    card(&gui, "game bar", Align2::LEFT_TOP, egui::Vec2::ZERO, 5, |ui| {
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            sheets.menu ^= icon_button(ui, Icon::Menu, sheets.menu)
                .on_hover_text(texts.say("tip-menu"))
                .clicked();
            ui.add_sized(
                [62.0, 32.0],
                egui::Label::new(RichText::new(TimeOfDay::of(now).to_string()).size(21.0)),
            );
            ui.add_sized([92.0, 32.0], egui::Label::new(RichText::new(texts.date(now)).weak()));
            let is_pause_clicked = icon_button(ui, Icon::Pause, pace.is_paused)
                .on_hover_text(texts.say("tip-pause"))
                .clicked();
            pace.is_paused ^= is_pause_clicked || gui.struck(Key::Space);
            let keys = [Key::Num1, Key::Num2, Key::Num3, Key::Num4, Key::Num5];
            for (index, (speed, key)) in SPEEDS.into_iter().zip(keys).enumerate() {
                let label =
                    if speed.is_finite() { format!("{speed}×") } else { texts.say("speed-top") };
                let button = text_button(ui, &label, pace.speed == index && !pace.is_paused);
                if button
                    .on_hover_text(texts.fill("tip-speed", [("key", (index + 1).into())]))
                    .clicked()
                    || gui.struck(key)
                {
                    (pace.speed, pace.is_paused) = (index, false);
                }
            }
            ui.add_space(10.0);
            ui.label(RichText::new(money(play.game.money())).color(theme::ACCENT).size(16.0));
            ui.add_space(6.0);
        });
    });
}

pub fn view_bar(
    (gui, texts, play): (Res<Gui>, Res<Texts>, Res<Play>),
    mut view: ResMut<View>,
    mut minimap: ResMut<MinimapState>,
    mut plan: ResMut<PlanView>,
    mut sheets: ResMut<Sheets>,
) {
    let world = play.game.world();
    // How often a button was clicked or one of its keys struck.
    let button = |ui: &mut Ui, icon: Icon, tip: &str, keys: &[Key], is_on: bool| {
        let strikes: usize = keys.iter().map(|&key| gui.strikes(Modifiers::NONE, key)).sum();
        strikes as i32
            + i32::from(icon_button(ui, icon, is_on).on_hover_text(texts.say(tip)).clicked())
    };
    card(&gui, "view bar", Align2::RIGHT_TOP, egui::Vec2::ZERO, 5, |ui| {
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            ui.set_min_height(32.0);
            if let Some(cut) = view.cut {
                let label = texts.fill("cut-at", [("height", cut.into())]);
                if text_button(ui, &label, true).on_hover_text(texts.say("tip-cut-off")).clicked() {
                    view.cut = None;
                }
            }
            let cut = button(ui, Icon::CutHigher, "tip-cut-higher", &[Key::PageUp], false)
                - button(ui, Icon::CutLower, "tip-cut-lower", &[Key::PageDown], false);
            if cut != 0 {
                view.move_cut(cut as i16, world);
            }
            ui.separator();
            let turns = button(ui, Icon::TurnLeft, "tip-turn-left", &[Key::Q], false)
                - button(ui, Icon::TurnRight, "tip-turn-right", &[Key::E], false);
            view.turn(turns);
            let closer = -button(ui, Icon::ZoomOut, "tip-zoom-out", &[Key::Minus], false)
                + button(ui, Icon::ZoomIn, "tip-zoom-in", &[Key::Plus, Key::Equals], false);
            if plan.is_open {
                plan.zoom(closer, None, &view);
            } else {
                view.zoom(closer, None, world);
            }
            ui.separator();
            if button(
                ui,
                Icon::Minimap,
                "tip-minimap",
                &[Key::M],
                minimap.size != MinimapSize::Hidden,
            ) > 0
            {
                minimap.toggle(MinimapSize::Small);
            } else if gui.strikes(Modifiers::SHIFT, Key::M) > 0 {
                minimap.toggle(MinimapSize::Enlarged);
            }
            if button(ui, Icon::Plan, "tip-plan", &[Key::Tab], plan.is_open) > 0 {
                plan.toggle(&view, world);
            }
            view.shows_reservations ^= button(
                ui,
                Icon::Reservations,
                "tip-reservations",
                &[Key::V],
                view.shows_reservations,
            ) > 0;
            sheets.statistics ^=
                button(ui, Icon::Statistics, "tip-statistics", &[Key::F3], sheets.statistics) > 0;
            sheets.help ^= button(ui, Icon::Help, "tip-help", &[Key::F1], sheets.help) > 0;
        });
    });
}
