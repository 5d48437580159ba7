//! Changing a station: its layout, its length, its level and its place, and joining it to another.

use bevy_egui::egui::{self, LayerId, Ui};
use ensen_planning::{StationDesign, anchor_of_part};
use ensen_sim::Command;
use ensen_world::{Anchor, Height, StationId, TilePos};

use super::{PanelContext, WIDTH};
use crate::game::render::ghost::Ghost;
use crate::game::tools::Preview;
use crate::game::widgets::{choice, layouts, main_button, remembered, stepper, theme};

/// Stations within so many tiles of this one may be near enough to join it.
const NEIGHBOURHOOD: i32 = 40;
const MAX_RISE: Height = 12;

/// What the player has set. It is forgotten when the station changes.
#[derive(Clone, Copy, PartialEq)]
struct Draft {
    part: Anchor,
    old: StationDesign,
    new: StationDesign,
    rise: Height,
}

pub fn show(ui: &mut Ui, panel: &mut PanelContext, station: StationId) {
    let (game, texts, world) = (panel.game, panel.texts, panel.game.world());
    let (parts, id) = (world.station_parts(station), egui::Id::new(("rebuild", station)));
    let mut number =
        ui.data(|data| data.get_temp::<usize>(id)).filter(|&it| it < parts.len()).unwrap_or(0);
    if parts.len() > 1 {
        let level = |number: usize| anchor_of_part(world, &parts[number]).level;
        let names = (0..parts.len())
            .map(|it| (it, texts.fill("rebuild-part", [("level", level(it).into())])));
        ui.horizontal_wrapped(|ui| choice(ui, &mut number, names));
    }
    let Some(platforms) = parts.get(number) else { return };
    let (part, old) = (anchor_of_part(world, platforms), StationDesign::of(world, platforms));
    let unchanged = Draft { part, old, new: old, rise: 0 };
    let draft =
        ui.data(|data| data.get_temp::<Draft>(id)).filter(|it| (it.part, it.old) == (part, old));
    let mut draft = draft.unwrap_or(unchanged);
    ui.horizontal(|ui| layouts::layouts(ui, texts, &mut draft.new, WIDTH / 6.0 - 3.0));
    ui.horizontal(|ui| layouts::length_and_tracks(ui, texts, &mut draft.new));
    ui.horizontal(|ui| {
        ui.label(texts.say("rebuild-rise")).on_hover_text(texts.say("tip-rise"));
        stepper(ui, &mut draft.rise, -MAX_RISE..=MAX_RISE, 1);
        layouts::flip(ui, texts, &mut draft.new);
        if ui.button(texts.say("rebuild-move")).clicked() {
            panel.moving = Some(part);
        }
    });
    if !world.is_yard(station) {
        ui.horizontal(|ui| layouts::roofs(ui, texts, &mut draft.new, false));
    }
    if draft != unchanged {
        let second = ui.input(|input| input.time) as u64;
        let preview = remembered(ui, "rebuilding", (draft, second), || {
            let order = draft.new.rebuild(world, part, None, draft.rise);
            Preview::of(texts, game, panel.actor, order.map(Command::Commission))
        });
        let painter = ui.ctx().layer_painter(LayerId::background());
        preview.draw(&Ghost { painter: &painter, view: panel.view, world });
        let is_bad = preview.error.is_some() || preview.cuts_a_line;
        ui.colored_label(if is_bad { theme::LOSS } else { theme::TEXT }, &preview.words);
        ui.horizontal(|ui| {
            let is_ordered =
                preview.error.is_none() && main_button(ui, texts.say("rebuild-do")).clicked();
            panel.commands.extend(preview.command.clone().filter(|_| is_ordered));
            if ui.button(texts.say("rebuild-drop")).clicked() || is_ordered {
                draft = unchanged;
            }
        });
    }
    ui.data_mut(|data| {
        data.insert_temp(id, draft);
        data.insert_temp(id, number);
    });
    joins(ui, panel, station, part.at);
}

fn joins(ui: &mut Ui, panel: &mut PanelContext, station: StationId, at: TilePos) {
    let (game, world) = (panel.game, panel.game.world());
    let others = remembered(ui, "joins", (station, ui.input(|input| input.time) as u64), || {
        let is_near = |id| {
            let first =
                world.network().at_station(id).first().map(|&it| world.network()[it].start.tile());
            first.is_some_and(|it| (it - at).abs().max_element() <= NEIGHBOURHOOD)
        };
        let near = world.stations().map(|(id, _)| id).filter(|&id| is_near(id));
        near.filter(|&id| game.prepare(panel.actor, &Command::JoinStations(station, id)).is_ok())
            .collect::<Vec<_>>()
    });
    for &other in others.iter() {
        let words = panel
            .texts
            .fill("rebuild-join", [("station", panel.texts.station(world, other).into())]);
        if ui.button(words).on_hover_text(panel.texts.say("tip-join")).clicked() {
            panel.commands.push(Command::JoinStations(station, other));
            *panel.selection = crate::game::session::Selection::Station(other);
        }
    }
}
