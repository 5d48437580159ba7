//! A story's lessons. Each is done when the game shows that it is, however the player got there.

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;
use bevy_egui::egui::{self, LayerId, Ui};
use ensen_formats::lessons_of;
use ensen_planning::Overlay;
use ensen_sim::{Button, Lesson, Sign, Story};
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

/// A station this many tiles from a mark takes it away.
const STATION_REACH: i32 = 8;

pub fn plugin(app: &mut App) {
    let is_on = |session: Res<Session>| !session.is_editing();
    app.add_systems(
        EguiPrimaryContextPass,
        guide.run_if(is_on).run_if(is_in_front).in_set(Interface::DrawOnMap),
    );
}

/// Each with the name by which the window knows it.
pub const BUTTONS: [(Button, &str); 20] = [
    (Button::Track, "tool-track"),
    (Button::Station, "tool-station"),
    (Button::Loop, "tool-loop"),
    (Button::Signals, "tool-signal"),
    (Button::Demolish, "tool-demolish"),
    (Button::NewLine, "tool-line"),
    (Button::Bus, "tool-bus"),
    (Button::Road, "tool-road"),
    (Button::Land, "tool-land"),
    (Button::Build, "tool-build"),
    (Button::Select, "tool-select"),
    (Button::Lines, "tool-lines"),
    (Button::Company, "tool-company"),
    (Button::History, "tool-history"),
    (Button::Speed, "tip-speed"),
    (Button::Maps, "tip-maps"),
    (Button::Diagram, "bench-open"),
    (Button::Solver, "pane-solver"),
    (Button::Rehearsal, "pane-rehearsal"),
    (Button::Delays, "pane-delays"),
];

struct Seen<'a> {
    session: &'a Session,
    selection: Selection,
    tool: Tool,
    pace: &'a Pace,
    overlays: &'a Overlays,
    pane: Pane,
}

impl Seen<'_> {
    fn is_using(&self, button: Button) -> bool {
        let Self { selection, tool, pane, .. } = *self;
        match button {
            Button::Track => tool == Tool::Track,
            Button::Station => tool == Tool::Station,
            Button::Loop => tool == Tool::Loop,
            Button::Signals => tool == Tool::Signal,
            Button::Demolish => tool == Tool::Demolish,
            Button::NewLine => tool == Tool::Line,
            Button::Bus => tool == Tool::Bus,
            Button::Road => tool == Tool::Road,
            Button::Land => tool == Tool::Land,
            Button::Build => tool == Tool::Build,
            Button::Select => tool == Tool::Select,
            Button::Lines => selection == Selection::Lines,
            Button::Company => selection == Selection::Company,
            Button::History => selection == Selection::History,
            Button::Speed => self.pace.speed >= 2,
            Button::Maps => self.overlays.is_open,
            Button::Diagram => matches!(selection, Selection::Diagram(_)),
            Button::Solver => pane == Pane::Solver,
            Button::Rehearsal => pane == Pane::Rehearsal,
            Button::Delays => pane == Pane::Delays,
        }
    }

    fn shows(&self, sign: &Sign) -> bool {
        let Session { game, draft, history, .. } = self.session;
        match *sign {
            Sign::Next => false,
            Sign::Using(button) => self.is_using(button),
            Sign::TrackPieces(count) => game.world().network().pieces().count() >= count as usize,
            Sign::Stations(count) => game.world().stations().count() >= count as usize,
            Sign::Lines(count) => game.lines().count() >= count as usize,
            Sign::Arrivals(count) => game.passengers().census().arrived >= count.into(),
            Sign::Timetable => game.lines().any(|(_, line)| line.timetable.is_some()),
            Sign::FreightLine => game.lines().any(|(_, line)| line.formation.has_wagons()),
            Sign::Growth => game.news().any(|news| matches!(news.story, Story::Landmark(..))),
            Sign::StationPanel => matches!(self.selection, Selection::Station(_)),
            Sign::PlotPanel => matches!(self.selection, Selection::Place(_)),
            Sign::FreightMap => {
                self.overlays.is_open && self.overlays.chosen == Some(Overlay::Freight)
            }
            Sign::Undone => history.can_redo(),
            Sign::Draft => draft.is_some(),
            Sign::NoDraft => draft.is_none(),
            Sign::After(ref name) => game.story().any(|(event, _)| event.name == *name),
            Sign::End => game.outcome().is_some(),
        }
    }
}

pub fn show(ui: &mut Ui, texts: &Texts, lessons: &[Lesson], number: &mut u16) {
    let Some(lesson) = lessons.get(usize::from(*number)) else { return };
    ui.colored_label(
        theme::ACCENT,
        texts
            .fill("lesson-step", [("step", (*number + 1).into()), ("steps", lessons.len().into())]),
    );
    ui.label(texts.authored(&lesson.say));
    let is_read = lesson.until.is_empty() || lesson.until.contains(&Sign::Next);
    *number += u16::from(
        ui.button(texts.say(if is_read { "lesson-next" } else { "lesson-skip" })).clicked(),
    );
    ui.separator();
}

fn guide(
    (gui, texts, view): (Res<Gui>, Res<Texts>, Res<View>),
    (selection, pace, overlays, toolbox): (Res<Selection>, Res<Pace>, Res<Overlays>, Res<Toolbox>),
    workbench: Res<Workbench>,
    mut session: ResMut<Session>,
) {
    let Some(lesson) = lessons_of(&session.game).into_iter().nth(session.lesson.into()) else {
        return;
    };
    let seen = Seen {
        session: &session,
        selection: *selection,
        tool: toolbox.tool,
        pace: &pace,
        overlays: &overlays,
        pane: workbench.pane,
    };
    let is_done = lesson.until.iter().any(|sign| seen.shows(sign));
    if let Some(button) = lesson.point_at.filter(|&it| !seen.is_using(it)) {
        point_out(&gui, BUTTONS[button as usize].1);
    }
    session.lesson += u16::from(is_done);
    let (painter, world) = (gui.layer_painter(LayerId::background()), session.game.world());
    let is_open = |at: TilePos| {
        let near = TileRect::of(at).grown(STATION_REACH).tiles();
        near.flat_map(|at| world.network().on_tile(at))
            .all(|&id| world.network()[id].platform.is_none())
    };
    for (at, words) in
        lesson.marks.iter().filter(|(at, _)| world.area().contains(*at) && is_open(*at))
    {
        Ghost { painter: &painter, view: &view, world }.outline(
            TileRect::of(*at),
            None,
            theme::ACCENT,
        );
        let foot =
            view.locate(at.centre().extend(world.surface_at(at.centre()))) - egui::vec2(0.0, 14.0);
        tag(&painter, foot, texts.authored(words), theme::SELECTED);
    }
}
