//! The two bars along the top: the game's clock and money, and the view's controls.

use bevy::prelude::*;
use bevy_egui::egui::{self, Align2, RichText, Ui};
use ensen_art::Season;
use ensen_sim::{Clock, Game, TimeOfDay};
use ensen_view::Sheer;

use super::Sheets;
use crate::game::input::Gui;
use crate::game::input::controls::Control;
use crate::game::maps::overlay::Overlays;
use crate::game::maps::plan::PlanView;
use crate::game::render::camera::{MinimapSize, View};
use crate::game::session::pace::{Pace, SPEEDS};
use crate::game::session::{Dialog, Dialogs, Errand, Mode, Selection, Session};
use crate::game::storage::stem;
use crate::game::widgets::{
    Icon, Texts, card, grouped, icon_button, money, name_button, text_button, theme,
};

pub fn game_bar(
    (gui, texts, session): (Res<Gui>, Res<Texts>, Res<Session>),
    (mut pace, mut dialogs, mut selection): (ResMut<Pace>, ResMut<Dialogs>, ResMut<Selection>),
    mut errands: MessageWriter<Errand>,
) {
    card(&gui, "game bar", Align2::LEFT_TOP, egui::Vec2::ZERO, 5, |ui| {
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            if icon_button(ui, Icon::Menu, texts.say("tip-menu"), false).clicked() {
                dialogs.open(Dialog::Menu);
            }
            if session.is_editing() {
                document(ui, (&gui, &texts), &session, &mut errands);
            } else {
                clock(ui, (&gui, &texts), &session.game, &mut pace);

                figures(ui, &texts, &session.game, &mut selection);
            }
            let switch = match session.mode {
                Mode::Editor => "editor-try",
                Mode::Trial => "editor-back",
                _ if session.is_editing() => "editor-leave",
                _ => "",
            };
            let is_clicked = !switch.is_empty()
                && text_button(ui, &texts.say(switch), true)
                    .on_hover_text(gui.key_name(Control::Switch))
                    .clicked();
            errands
                .write_batch((is_clicked || gui.struck(Control::Switch)).then_some(Errand::Switch));
            ui.add_space(3.0);
        });
    });
}

fn document(
    ui: &mut Ui,
    (gui, texts): (&Gui, &Texts),
    session: &Session,
    errands: &mut MessageWriter<Errand>,
) {
    let name = session
        .document
        .as_ref()
        .map_or(session.game.rules().title.clone(), |document| stem(&document.path));
    ui.label(RichText::new(texts.say("title-editor")).color(theme::ACCENT).size(16.0));
    ui.add_space(6.0);
    ui.label(name.chars().take(28).collect::<String>());
    ui.add_space(6.0);
    let save = if session.has_unsaved_work() { "editor-save-changes" } else { "menu-save" };
    errands.write_batch(
        text_button(ui, &texts.say(save), false)
            .on_hover_text(gui.key_name(Control::Save))
            .clicked()
            .then_some(Errand::Save),
    );
}

fn figures(ui: &mut Ui, texts: &Texts, game: &Game, selection: &mut Selection) {
    ui.add_space(8.0);
    let colour = if game.money() < 0 { theme::LOSS } else { theme::ACCENT };
    let cash = egui::Label::new(RichText::new(money(game.money())).color(colour).size(16.0))
        .sense(egui::Sense::CLICK);
    if ui.add(cash).on_hover_text(texts.say("tool-company")).clicked() {
        *selection = Selection::Company;
    }
    ui.add_space(8.0);
    let (rect, _) = ui.allocate_exact_size(egui::Vec2::splat(20.0), egui::Sense::hover());
    Icon::People.paint(ui.painter(), rect.center(), theme::FAINT);
    ui.label(grouped(game.population())).on_hover_text(texts.say("map-population"));
    ui.add_space(4.0);
}

fn clock(ui: &mut Ui, (gui, texts): (&Gui, &Texts), game: &Game, pace: &mut Pace) {
    let now = game.clock().now();
    let date = game.year().map_or(texts.date(now), |year| format!("{year}\n{}", texts.date(now)));
    ui.add_sized(
        [62.0, 32.0],
        egui::Label::new(RichText::new(TimeOfDay::of(now).to_string()).size(21.0)),
    );
    ui.add_sized([92.0, 32.0], egui::Label::new(RichText::new(date).weak()))
        .on_hover_text(texts.season(Season::on_day(Clock::day_of(now))));
    let is_pause_clicked =
        icon_button(ui, Icon::Pause, texts.say("tip-pause"), pace.is_paused).clicked();
    pace.is_paused ^= is_pause_clicked || gui.struck(Control::Pause);
    let keys =
        [Control::Speed1, Control::Speed2, Control::Speed3, Control::Speed4, Control::Speed5];
    for (index, (speed, key)) in SPEEDS.into_iter().zip(keys).enumerate() {
        let label = if speed.is_finite() { format!("{speed}×") } else { texts.say("speed-top") };
        let button = text_button(ui, &label, pace.speed == index && !pace.is_paused);
        if index == 2 {
            name_button(&button, "tip-speed");
        }
        if button
            .on_hover_text(texts.fill("tip-speed", [("key", gui.key_name(key).into())]))
            .clicked()
            || gui.struck(key)
        {
            (pace.speed, pace.is_paused) = (index, false);
        }
    }
}

pub fn view_bar(
    (gui, texts, session): (Res<Gui>, Res<Texts>, Res<Session>),
    mut view: ResMut<View>,

    mut plan: ResMut<PlanView>,
    (mut sheets, mut dialogs, mut overlays): (ResMut<Sheets>, ResMut<Dialogs>, ResMut<Overlays>),
) {
    let world = session.game.world();
    // How often a button was clicked or its key struck.
    let button = |ui: &mut Ui, icon: Icon, tip: &str, control: Control, is_on: bool| {
        let response = icon_button(ui, icon, texts.say(tip), is_on);
        name_button(&response, tip);
        gui.strikes(control) as i32 + i32::from(response.clicked())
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
            let cut = button(ui, Icon::CutHigher, "tip-cut-higher", Control::CutHigher, false)
                - button(ui, Icon::CutLower, "tip-cut-lower", Control::CutLower, false);
            if cut != 0 {
                view.move_cut(cut as i16, world);
            }
            if button(
                ui,
                Icon::SeeThrough,
                "tip-see-through",
                Control::SeeThrough,
                view.sheer != Sheer::Nothing,
            ) > 0
            {
                view.sheer = match view.sheer {
                    Sheer::Nothing => Sheer::Trees,
                    Sheer::Trees => Sheer::Buildings,
                    Sheer::Buildings => Sheer::Nothing,
                };
            }
            ui.separator();
            let turns = button(ui, Icon::TurnLeft, "tip-turn-left", Control::TurnLeft, false)
                - button(ui, Icon::TurnRight, "tip-turn-right", Control::TurnRight, false);
            view.turn(turns);
            let closer = -button(ui, Icon::ZoomOut, "tip-zoom-out", Control::ZoomOut, false)
                + button(ui, Icon::ZoomIn, "tip-zoom-in", Control::ZoomIn, false);
            if view.shows_plan {
                plan.zoom(closer, None, &view);
            } else {
                view.zoom(closer, None, world);
            }
            ui.separator();
            if button(
                ui,
                Icon::Minimap,
                "tip-minimap",
                Control::Minimap,
                view.minimap != MinimapSize::Hidden,
            ) > 0
            {
                view.minimap.toggle(MinimapSize::Small);
            } else if gui.struck(Control::Fly) {
                view.minimap.toggle(MinimapSize::Enlarged);
            }
            if button(ui, Icon::Plan, "tip-plan", Control::Plan, view.shows_plan) > 0 {
                plan.toggle(&mut view, world);
            }
            overlays.is_open ^=
                button(ui, Icon::Maps, "tip-maps", Control::Maps, overlays.is_open) > 0;
            view.shows_reservations ^= button(
                ui,
                Icon::Reservations,
                "tip-reservations",
                Control::Reservations,
                view.shows_reservations,
            ) > 0;
            sheets.statistics ^= button(
                ui,
                Icon::Statistics,
                "tip-statistics",
                Control::Statistics,
                sheets.statistics,
            ) > 0;
            if button(ui, Icon::Help, "tip-help", Control::Help, false) > 0 {
                dialogs.open(Dialog::Help);
            }
        });
    });
}
