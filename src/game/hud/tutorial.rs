//! The tutorial. Each step is done when the game shows that it is, however the player got there.

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;
use bevy_egui::egui::{self, LayerId, Ui};
use ensen_planning::Overlay;
use ensen_sim::{Game, Story};
use ensen_world::{TilePos, TileRect};

use crate::game::input::Gui;
use crate::game::maps::overlay::Overlays;
use crate::game::platform::Interface;
use crate::game::render::camera::{View, is_in_front};
use crate::game::render::ghost::Ghost;
use crate::game::session::pace::Pace;
use crate::game::session::{Selection, Session};
use crate::game::tools::{Tool, Toolbox};
use crate::game::widgets::{Texts, point_out, tag, theme};
use crate::game::workbench::{Pane, Workbench};

/// Pieces that make a railway between the two towns.
const ENOUGH_TRACK: usize = 20;

/// A station this many tiles from its mark will do.
const STATION_REACH: i32 = 8;

pub fn plugin(app: &mut App) {
    let is_on = |session: Res<Session>| session.game.rules().is_tutorial && !session.is_editing();
    app.add_systems(
        EguiPrimaryContextPass,
        guide.run_if(is_on).run_if(is_in_front).in_set(Interface::DrawOnMap),
    );
}

struct Seen<'a> {
    game: &'a Game,
    selection: Selection,
    pace: &'a Pace,
    overlays: &'a Overlays,
    pane: Pane,
    has_draft: bool,
    can_redo: bool,
}

impl Seen<'_> {
    fn has_no_industry(&self) -> bool {
        self.game.world().industries().next().is_none()
    }
}

struct Step {
    text: &'static str,
    /// The button to point at, by the key of its text.
    button: Option<&'static str>,
    /// Until this is in hand. It also marks where the railway's ends should be.
    tool: Option<Tool>,
    /// Without it, the player goes on with a click.
    is_done: Option<fn(&Seen) -> bool>,
}

const fn step(
    text: &'static str,
    button: Option<&'static str>,
    is_done: fn(&Seen) -> bool,
) -> Step {
    Step { text, button, tool: None, is_done: Some(is_done) }
}

const STEPS: [Step; 20] = [
    Step { is_done: None, ..step("lesson-welcome", None, |_| true) },
    Step {
        tool: Some(Tool::Track),
        ..step("lesson-track", Some("tool-track"), |seen| {
            seen.game.world().network().pieces().count() >= ENOUGH_TRACK
        })
    },
    Step {
        tool: Some(Tool::Station),
        ..step("lesson-stations", Some("tool-station"), |seen| {
            seen.game.world().stations().count() >= 2
        })
    },
    Step {
        tool: Some(Tool::Line),
        ..step("lesson-line", Some("tool-line"), |seen| seen.game.lines().next().is_some())
    },
    step("lesson-speed", Some("tip-speed"), |seen| {
        seen.pace.speed >= 2 || seen.game.passengers().census().arrived > 0
    }),
    step("lesson-passengers", None, |seen| seen.game.passengers().census().arrived > 0),
    step("lesson-board", None, |seen| matches!(seen.selection, Selection::Station(_))),
    step("lesson-sites", None, |seen| {
        seen.game.news().any(|news| matches!(news.story, Story::Landmark(..)))
    }),
    step("lesson-plot", None, |seen| matches!(seen.selection, Selection::Place(_))),
    step("lesson-maps", Some("tip-maps"), |seen| seen.overlays.is_open),
    step("lesson-money", Some("tool-company"), |seen| seen.selection == Selection::Company),
    step("lesson-diagram", Some("tool-lines"), |seen| {
        matches!(seen.selection, Selection::Diagram(_))
    }),
    step("lesson-solver", Some("pane-solver"), |seen| {
        seen.game.lines().any(|(_, line)| line.timetable.is_some())
    }),
    step("lesson-drag", None, |seen| seen.can_redo),
    step("lesson-rehearse", Some("pane-rehearsal"), |seen| seen.has_draft),
    step("lesson-draft", None, |seen| !seen.has_draft),
    step("lesson-delays", Some("pane-delays"), |seen| seen.pane == Pane::Delays),
    step("lesson-industries", Some("tip-maps"), |seen| {
        seen.has_no_industry()
            || (seen.overlays.is_open && seen.overlays.chosen == Some(Overlay::Freight))
    }),
    step("lesson-freight", None, |seen| {
        seen.has_no_industry() || seen.game.lines().any(|(_, line)| line.formation.has_wagons())
    }),
    step("lesson-goals", None, |seen| seen.game.outcome().is_some()),
];

/// Whether there is more to learn than meeting the goals.
pub fn goes_on(lesson: u16) -> bool {
    usize::from(lesson) + 1 < STEPS.len()
}

pub fn show(ui: &mut Ui, texts: &Texts, lesson: &mut u16) {
    let Some(step) = STEPS.get(usize::from(*lesson)) else { return };
    ui.colored_label(
        theme::ACCENT,
        texts.fill("lesson-step", [("step", (*lesson + 1).into()), ("steps", STEPS.len().into())]),
    );
    ui.label(texts.say(step.text));
    let onward = if step.is_done.is_none() { "lesson-next" } else { "lesson-skip" };
    *lesson += u16::from(ui.button(texts.say(onward)).clicked());
    ui.separator();
}

/// Beside the first two towns, on the row that lies between them.
fn ends(game: &Game) -> Option<[TilePos; 2]> {
    let [west, east, ..] = game.world().towns() else { return None };
    Some([west.at.x - 2, east.at.x + 2].map(|x| TilePos::new(x, (west.at.y + east.at.y) / 2)))
}

fn guide(
    (gui, texts, view): (Res<Gui>, Res<Texts>, Res<View>),
    (selection, pace, overlays, toolbox): (Res<Selection>, Res<Pace>, Res<Overlays>, Res<Toolbox>),
    workbench: Res<Workbench>,
    mut session: ResMut<Session>,
) {
    let Some(step) = STEPS.get(usize::from(session.lesson)) else { return };
    let seen = Seen {
        game: &session.game,
        selection: *selection,
        pace: &pace,
        overlays: &overlays,
        pane: workbench.pane,
        has_draft: session.draft.is_some(),
        can_redo: session.history.can_redo(),
    };
    session.lesson +=
        u16::from(step.is_done.map_or(toolbox.tool == Tool::Track, |is_done| is_done(&seen)));
    if let Some(button) = step.button.filter(|_| step.tool != Some(toolbox.tool)) {
        point_out(&gui, button);
    }
    let (painter, world) = (gui.layer_painter(LayerId::background()), session.game.world());
    let labels = match step.tool {
        Some(Tool::Track) => ["lesson-from-here", "lesson-to-here"],
        Some(Tool::Station) => ["lesson-station-here"; 2],
        _ => return,
    };
    let is_open = |at: TilePos| {
        let near = TileRect::of(at).grown(STATION_REACH).tiles();
        near.flat_map(|at| world.network().on_tile(at))
            .all(|&id| world.network()[id].platform.is_none())
    };
    for (at, label) in
        ends(&session.game).into_iter().flatten().zip(labels).filter(|(at, _)| is_open(*at))
    {
        Ghost { painter: &painter, view: &view, world }.outline(
            TileRect::of(at),
            None,
            theme::ACCENT,
        );
        let foot =
            view.locate(at.centre().extend(world.surface_at(at.centre()))) - egui::vec2(0.0, 14.0);
        tag(&painter, foot, texts.say(label), theme::SELECTED);
    }
}
