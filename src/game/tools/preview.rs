//! Shows what the pointer proposes, by the same plan that carries it out when the button is let go.

use bevy::prelude::*;
use bevy_egui::egui::{self, LayerId};
use ensen_sim::{Command, CommandError, Effect};
use ensen_world::{Change, Order};

use super::area::Holding;
use super::spot::{Picker, Spot};
use super::{Settings, Tool, Toolbox, proposal, words};
use crate::game::input::Gui;
use crate::game::input::pointer::Pointer;
use crate::game::render::ghost::Ghost;
use crate::game::session::Request;
use crate::game::widgets;
use crate::game::widgets::{Notices, Texts, theme};

/// With the words that go with it.
pub type Preview = Result<(Command, Effect, String), CommandError>;

/// All that a preview depends on, but for where the trains are.
#[derive(PartialEq)]
pub struct Asked {
    tool: Tool,
    settings: Settings,
    holding: Option<Holding>,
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

    let (game, is_cut) = (&picker.session.game, picker.view.cut.is_some());
    let asked = Asked {
        tool,
        settings,
        holding: toolbox.holding.clone(),
        spots: (from, to),
        changes: picker.session.changes,
        second: gui.input(|input| input.time) as u64,
    };
    toolbox.preview.take_if(|(before, _)| *before != asked || is_finished);
    if toolbox.preview.is_none() {
        let preview = proposal::propose(game, &toolbox, (from, to), is_cut).map(|command| {
            let command = command?;
            let planned = game.prepare(picker.session.actor, &command)?;
            let words = words::describe(&texts, game, &command, &planned);
            Ok((command, planned, words))
        });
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
    match preview {
        None | Some(Err(CommandError::Nothing)) => {}
        Some(Ok((command, ..))) if is_finished => {
            requests.write(command.clone().into());
            if let Command::Build(Order::Paste(paste)) = command
                && paste.moved_from.is_some()
            {
                (toolbox.selected, toolbox.holding) = (Some(paste.area()), None);
            }
            toolbox.town_name.clear();
        }
        Some(Ok((command, planned, words))) => {
            ghost.command(command, planned);
            widgets::tag(&on_top, above, words.clone(), theme::CARD);
            if let Effect::Edit(edit) = planned {
                let raised = edit.changes.iter().filter_map(|change| {
                    if let Change::Structure(None, new) = change { *new } else { None }
                });
                picker.view.planned = raised.collect();
            }
        }
        Some(Err(error)) if is_finished => {
            notices.refuse(texts.refusal(game, *error), error.place())
        }
        Some(Err(error)) => {
            from.iter().for_each(|from| ghost.thread(from.anchor, to.anchor));
            toolbox.holding.iter().for_each(|holding| {
                ghost.outline(holding.area_at(to.anchor.at), None, theme::LOSS)
            });
            ghost.refused(error.place().unwrap_or(to.anchor.at));
            if !notices.is_at_cursor() {
                widgets::tag(&on_top, above, texts.refusal(game, *error), theme::REFUSED);
            }
        }
    }
}
