//! Shows what the pointer proposes, by the same plan that carries it out when the button is let go.

use bevy::prelude::*;
use bevy_egui::egui::{self, LayerId};
use ensen_sim::{Command, CommandError, Effect};
use ensen_world::{Change, Order, TilePos};

use super::area::Holding;
use super::spot::{Picker, Spot};
use super::toolbox::TrackWork;
use super::{Preview, Settings, Tool, Toolbox, proposal};
use crate::game::input::Gui;
use crate::game::input::pointer::Pointer;
use crate::game::render::ghost::Ghost;
use crate::game::session::Request;
use crate::game::widgets;
use crate::game::widgets::{Notices, Texts, theme};

/// All that a preview depends on, but for where the trains are.
#[derive(PartialEq)]
pub struct Asked {
    tool: Tool,
    settings: Settings,
    holding: Option<Holding>,
    pins: Vec<TilePos>,
    spots: (Option<Spot>, Spot),
    changes: u64,
    second: u64,
}

pub fn build(
    (gui, texts, pointer): (Res<Gui>, Res<Texts>, Res<Pointer>),
    mut picker: Picker,
    mut toolbox: ResMut<Toolbox>,
    mut notices: ResMut<Notices>,
    mut requests: MessageWriter<Request>,
) {
    let (tool, settings, stroke) = (toolbox.tool, toolbox.settings, pointer.stroke);
    picker.view.planned.clear();
    let Some(cursor) =
        stroke.map(|stroke| stroke.to).or(pointer.hover).filter(|_| toolbox.proposes())
    else {
        return;
    };
    toolbox.grabbed = stroke.and_then(|stroke| {
        toolbox.grabbed.or_else(|| picker.spot(stroke.from, tool, settings.lift))
    });
    let from = toolbox.grabbed.filter(|_| stroke.is_some_and(|stroke| stroke.is_drag));
    let is_finished = stroke.is_some_and(|stroke| stroke.is_finished);
    toolbox.grabbed.take_if(|_| is_finished);
    let Some(to) = picker.spot(cursor, tool, settings.lift) else { return };
    if is_finished && from.is_none() && tool == Tool::Track && settings.track_work == TrackWork::Lay
    {
        match toolbox.pins.iter().position(|&pin| pin == to.anchor.at) {
            Some(index) => _ = toolbox.pins.remove(index),
            None => toolbox.pins.push(to.anchor.at),
        }
    }

    let (game, is_cut) = (&picker.session.game, picker.view.cut.is_some());
    let asked = Asked {
        tool,
        settings,
        holding: toolbox.holding.clone(),
        pins: toolbox.pins.clone(),
        spots: (from, to),
        changes: picker.session.changes,
        second: gui.input(|input| input.time) as u64,
    };
    toolbox.preview.take_if(|(before, _)| *before != asked || is_finished);
    if toolbox.preview.is_none() {
        let proposed = proposal::propose(game, &toolbox, (from, to), is_cut);
        let preview =
            proposed.map(|command| Preview::of(&texts, game, picker.session.actor, command));
        toolbox.preview = Some((asked, preview));
    }
    let toolbox = &mut *toolbox;
    let Some((_, preview)) = &toolbox.preview else { return };

    let painter = gui.layer_painter(LayerId::background());
    let ghost = Ghost { painter: &painter, view: &picker.view, world: game.world() };
    from.iter().chain([&to]).for_each(|spot| ghost.anchor(spot.anchor));
    if tool == Tool::Signal {
        ghost.one_way_arrows();
    }
    let above = cursor - egui::vec2(0.0, 22.0);
    let on_top = gui.layer_painter(LayerId::new(egui::Order::Tooltip, egui::Id::new("preview")));
    let Some(preview) = preview.as_ref().filter(|it| it.error != Some(CommandError::Nothing))
    else {
        return;
    };
    match (&preview.command, preview.error) {
        (Some(command), None) if is_finished => {
            requests.write(command.clone().into());
            if let Command::Build(Order::Paste(paste)) = command
                && paste.moved_from.is_some()
            {
                (toolbox.selected, toolbox.holding) = (Some(paste.area()), None);
            }
            toolbox.town_name.clear();
            toolbox.pins.clear();
            if toolbox.moving.is_some() {
                toolbox.take_up(Tool::Inspect);
            }
        }
        (_, None) => {
            preview.draw(&ghost);
            widgets::tag(
                &on_top,
                above,
                preview.words.clone(),
                if preview.cuts_a_line { theme::REFUSED } else { theme::CARD },
            );
            let changes =
                preview.effect.iter().filter_map(Effect::edit).flat_map(|edit| &edit.changes);
            picker.view.planned = changes
                .filter_map(
                    |change| if let Change::Structure(None, new) = change { *new } else { None },
                )
                .collect();
        }
        (_, Some(error)) if is_finished => {
            notices.refuse(preview.words.clone(), error.place(game.world()))
        }
        (_, Some(error)) => {
            from.iter()
                .filter(|_| preview.effect.is_none())
                .for_each(|from| ghost.thread(from.anchor, to.anchor));
            toolbox.holding.iter().for_each(|holding| {
                ghost.outline(holding.area_at(to.anchor.at), None, theme::LOSS)
            });
            preview.draw(&ghost);
            ghost.refused(error.place(game.world()).unwrap_or(to.anchor.at));
            if !notices.is_at_cursor() {
                widgets::tag(&on_top, above, preview.words.clone(), theme::REFUSED);
            }
        }
    }
}

pub fn show_pins(gui: Res<Gui>, picker: Picker, toolbox: Res<Toolbox>) {
    let (painter, world) = (gui.layer_painter(LayerId::background()), picker.session.game.world());
    for (number, pin) in (1..).zip(&toolbox.pins) {
        let foot = picker.view.locate(pin.centre().extend(world.surface_at(pin.centre())));
        let head = foot - egui::vec2(0.0, 16.0);
        painter.line_segment([foot, head], (2.0, theme::TEXT));
        widgets::tag(&painter, head, format!("{number}"), theme::SELECTED);
    }
}
