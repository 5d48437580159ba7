//! Making a bus line or a tram line by clicking its stops.

use bevy::prelude::*;
use bevy_egui::egui::{self, LayerId, Ui};
use ensen_planning::{StreetLine, StreetMode};
use ensen_sim::{Catchment, Command, CommandError, Line};
use ensen_world::TilePos;

use super::line::{free_name, number_stops, start_row};
use super::spot::Picker;
use super::{Tool, Toolbox};
use crate::game::input::Gui;
use crate::game::input::pointer::Pointer;
use crate::game::render::ghost::Ghost;
use crate::game::session::Session;
use crate::game::widgets::{Notices, Texts, choice, tag, theme};

/// All that a plan depends on: the stops, the mode, whether it is circular, and the count of commands.
type Asked = (Vec<TilePos>, StreetMode, bool, u64);

/// The stops so far, and what would come of them.
#[derive(Default)]
pub struct Draft {
    pub(super) stops: Vec<TilePos>,
    plan: Option<(Asked, Result<StreetLine, CommandError>)>,
}

pub fn pick_stops(
    (gui, texts, pointer): (Res<Gui>, Res<Texts>, Res<Pointer>),
    mut picker: Picker,
    mut toolbox: ResMut<Toolbox>,
    mut notices: ResMut<Notices>,
) {
    let Toolbox { tool: Tool::Bus, settings, street_line: Draft { stops, plan }, .. } =
        &mut *toolbox
    else {
        return;
    };
    let cursor = pointer.click().or(pointer.hover);
    let stop = cursor.and_then(|at| match picker.station_at(at) {
        Some(station) => StreetMode::stop_of(picker.session.game.world(), station),
        None => picker
            .spot(at, Tool::Road, 0)
            .and_then(|it| StreetMode::stop_near(picker.session.game.world(), it.anchor.at)),
    });
    match pointer.click().map(|_| stop) {
        Some(Some(at)) if stops.last() == Some(&at) => _ = stops.pop(),
        Some(Some(at)) if stops.len() > 2 && stops[0] == at => settings.is_circular = true,
        Some(Some(at)) => stops.push(at),
        Some(None) => notices.refuse(texts.say("bus-needs-street"), None),
        None => {}
    }
    let (session, painter) = (&picker.session, gui.layer_painter(LayerId::background()));
    let (game, world) = (&session.game, session.game.world());
    let asked = (stops.clone(), settings.street_mode, settings.is_circular, session.changes);
    // Money comes in while the player waits for it.
    plan.take_if(|(before, outcome)| {
        *before != asked || matches!(outcome, Err(CommandError::TooDear(_)))
    });
    if plan.is_none() && stops.len() > 1 {
        let name = free_name(
            game,
            &texts,
            if settings.street_mode == StreetMode::Bus { "bus-name" } else { "tram-name" },
        );
        *plan = Some((
            asked,
            settings.street_mode.line(game, session.actor, name, (stops, settings.is_circular)),
        ));
    }
    let (ghost, colour) = (
        Ghost { painter: &painter, view: &picker.view, world },
        theme::livery(Line::colour_for(game.next_line())),
    );
    let place = |at: TilePos| picker.view.locate(at.centre().extend(world.surface_at(at.centre())));
    if let Some(at) = stop.filter(|at| !stops.contains(at)) {
        let catchment = Catchment::around(world, &[at], Catchment::LONGEST_TO_STOP);
        let homes: u64 = catchment.buildings(world).map(|(_, uses, _)| uses.homes).sum();
        ghost.catchment(&catchment);
        painter.circle(place(at), 7.0, theme::TEXT, (3.0, colour));
        tag(
            &gui.layer_painter(LayerId::new(egui::Order::Tooltip, egui::Id::new("preview"))),
            place(at) - egui::vec2(0.0, 26.0),
            texts.fill("preview-stop", [("homes", homes.into())]),
            theme::CARD,
        );
    }
    if let Some((_, Ok(line))) = plan {
        ghost.street_route(&line.game, game.next_line());
    }
    number_stops(&painter, stops.iter().map(|&at| place(at)), colour);
}

/// Gives the commands once the line is started.
pub fn options(
    ui: &mut Ui,
    (gui, texts): (&Gui, &Texts),
    session: &Session,
    toolbox: &mut Toolbox,
) -> Option<Vec<Command>> {
    let modes = [
        (StreetMode::Bus, "option-bus"),
        (StreetMode::Tram, "option-tram"),
        (StreetMode::TramInOwnLane, "option-tram-lane"),
    ];
    ui.horizontal(|ui| {
        choice(
            ui,
            &mut toolbox.settings.street_mode,
            modes.map(|(mode, key)| (mode, texts.say(key))),
        )
    });
    let plan = toolbox.street_line.plan.as_ref().map(|(_, plan)| plan.as_ref());
    let outcome = plan.map(|plan| {
        plan.map(|it| it.price).map_err(|&error| match error {
            // Its stops have no names yet.
            CommandError::Route(_) => texts.say("bus-no-street"),
            _ => texts.refusal(&session.game, error),
        })
    });
    start_row(ui, (gui, texts), &mut toolbox.settings.is_circular, outcome).then_some(())?;
    Some(plan?.ok()?.commands.clone())
}
