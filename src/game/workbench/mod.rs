//! The timetable workbench: a diagram of one line's corridor, over a choice of panes.

mod chart;
mod conflicts;
mod delays;
mod diagram;
mod duties;
mod export;
mod platforms;
mod rehearsal;
mod sheet;
mod solver;

use bevy::prelude::*;
use bevy::tasks::Task;
use bevy_egui::EguiPrimaryContextPass;
use bevy_egui::egui::{self, Align2, ComboBox, Ui};
use ensen_planning::{Conflict, Journal, Survey};
use ensen_sim::{Game, LineId};

pub use self::delays::explanation;
use self::rehearsal::Rehearsal;
use crate::game::input::Gui;
use crate::game::input::controls::Control;
use crate::game::platform::{Interface, Lifetimes as _, tasks};
use crate::game::render::camera::{View, is_in_front};
use crate::game::session::{Request, Selection, Session};
use crate::game::widgets::{
    Icon, Notices, Texts, card, icon_button, name_button, text_button, theme,
};

/// Of the window's width, what the cards on the right take.
const BESIDE: f32 = 330.0;
/// And of its height, what the bars above and below take.
const TAKEN: f32 = 156.0;
/// Most surveys are done within this, and so show in the frame that asks for them.
const PATIENCE: std::time::Duration = std::time::Duration::from_millis(15);
const PANE_HEIGHT: f32 = 148.0;

pub fn plugin(app: &mut App) {
    let systems = (show.run_if(is_in_front), rehearsal::banner).chain();
    app.per_session::<Workbench>()
        .per_session::<Rehearsal>()
        .add_systems(EguiPrimaryContextPass, systems.in_set(Interface::ShowPanels));
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Pane {
    #[default]
    Conflicts,
    Platforms,
    Duties,
    Solver,
    Rehearsal,
    Delays,
}

const PANES: [(Pane, &str); 6] = [
    (Pane::Conflicts, "pane-conflicts"),
    (Pane::Platforms, "pane-platforms"),
    (Pane::Duties, "pane-duties"),
    (Pane::Solver, "pane-solver"),
    (Pane::Rehearsal, "pane-rehearsal"),
    (Pane::Delays, "pane-delays"),
];

/// The line, and the count of commands, that a survey was made for.
type Subject = (LineId, u64);

#[derive(Resource, Default)]
pub struct Workbench {
    pub pane: Pane,

    survey: Option<(Subject, Option<Survey>)>,
    /// The next, which takes its place when it is ready.
    surveying: Option<(Subject, Task<Option<Survey>>)>,
    diagram: diagram::Diagram,
    conflicts: conflicts::Cache,
    platforms: platforms::Choice,
    solver: solver::Solver,
}

/// What the diagram and the panes work with.
struct Bench<'a> {
    game: &'a Game,
    /// Whose corridor it is.
    line: LineId,
    is_editing: bool,
    journal: &'a Journal,
    texts: &'a Texts,
    view: &'a mut View,
    survey: &'a Survey,
    /// Today's and tomorrow's.
    conflicts: &'a [Conflict],
    requests: Vec<Request>,
}

impl Workbench {
    /// Says whether the survey is of the game as it is. Until then the last one is shown.
    fn keep_survey_fresh(&mut self, game: &Game, wanted: Subject) -> bool {
        if self.survey.as_ref().is_some_and(|survey| survey.0 == wanted) {
            return true;
        }
        let (_, job) = self.surveying.get_or_insert_with(|| {
            let game = game.clone();
            (wanted, tasks::spawn(move || Survey::along(&game, wanted.0)))
        });
        tasks::wait_at_most(job, PATIENCE);
        if let Some((made_for, job)) = self.surveying.take_if(|(_, job)| job.is_finished()) {
            (self.survey, self.conflicts) =
                (Some((made_for, bevy::tasks::block_on(job))), default());
        }
        false
    }

    fn heading(
        &mut self,
        ui: &mut Ui,
        (session, texts): (&Session, &Texts),
        mut line: LineId,
        notices: &mut Notices,
    ) -> Selection {
        let game = &session.game;
        let row = ui.horizontal(|ui| {
            ui.heading(texts.say("bench-title"));
            let name = game.rail().line_name(line);
            ComboBox::from_id_salt("corridor")
                .height(400.0)
                .width(150.0)
                .truncate()
                .selected_text(name)
                .show_ui(ui, |ui| {
                    game.lines().for_each(|(id, other)| {
                        drop(ui.selectable_value(&mut line, id, &other.name))
                    });
                });
            self.diagram.buttons(ui, texts);
            if let Some((_, Some(survey))) = &self.survey {
                export::menu(ui, (session, texts), (line, survey), notices);
            }
            let right = egui::Layout::right_to_left(egui::Align::Center);
            ui.with_layout(right, |ui| {
                icon_button(ui, Icon::Close, texts.say("panel-close"), false).clicked()
            })
            .inner
        });
        if row.inner { Selection::Nothing } else { Selection::Diagram(line) }
    }

    fn tabs(&mut self, ui: &mut Ui, texts: &Texts, conflicts: usize) {
        ui.horizontal(|ui| {
            for (pane, key) in PANES {
                let button = text_button(
                    ui,
                    &texts.fill(key, [("count", conflicts.into())]),
                    self.pane == pane,
                );
                name_button(&button, key);
                self.pane = if button.clicked() { pane } else { self.pane };
            }
        });
    }
}

fn show(
    (gui, texts, session): (Res<Gui>, Res<Texts>, Res<Session>),
    (mut view, mut selection, mut notices): (ResMut<View>, ResMut<Selection>, ResMut<Notices>),
    (mut workbench, rehearsal): (ResMut<Workbench>, Res<Rehearsal>),
    mut requests: MessageWriter<Request>,
) {
    let (game, workbench) = (&session.game, &mut *workbench);
    if gui.struck(Control::Diagram) {
        *selection = selection.diagram(game);
    }
    view.covered = 0.0;
    let Selection::Diagram(line) = *selection else { return };
    if game.line(line).is_none() {
        *selection = Selection::Lines;
        return;
    }
    let (window, made_for) = (gui.content_rect().size(), (line, session.changes));
    let width = (0.62 * window.x).max(700.0).min(window.x - BESIDE).max(520.0);
    view.covered = width;
    if !workbench.keep_survey_fresh(game, made_for) {
        gui.request_repaint();
    }
    card(&gui, "workbench", Align2::LEFT_TOP, theme::BELOW_BAR, 10, |ui| {
        ui.set_width(width);
        *selection = workbench.heading(ui, (&session, &texts), line, &mut notices);
        let Some((made_for, Some(mut survey))) =
            workbench.survey.take_if(|survey| survey.1.is_some() && survey.0.0 == line)
        else {
            ui.colored_label(
                theme::ACCENT,
                texts.say(if workbench.surveying.is_some() {
                    "maker-working"
                } else {
                    "bench-no-route"
                }),
            );
            return;
        };

        if made_for.1 != session.changes {
            ui.disable();
        }
        let dragged = workbench.diagram.dragged(&game.clock());
        dragged.iter().for_each(|(id, line)| survey.retime(*id, line.clone()));
        let conflicts = workbench.conflicts.of(&survey, game.clock().now(), dragged);
        let mut bench = Bench {
            game,
            line,
            is_editing: session.is_editing(),
            journal: &session.journal,
            texts: &texts,
            view: &mut view,
            survey: &survey,
            conflicts: &conflicts,
            requests: Vec::new(),
        };
        let height = (window.y - TAKEN - PANE_HEIGHT - 72.0).max(120.0);
        let mut is_outdated = workbench.diagram.show(ui, &mut bench, height, rehearsal.journal());
        conflicts::mark_map(&gui, &bench);
        workbench.tabs(ui, &texts, conflicts.len());
        let pane = egui::ScrollArea::vertical().id_salt(workbench.pane as u8).auto_shrink(false);
        pane.max_height(PANE_HEIGHT).min_scrolled_height(PANE_HEIGHT).show(
            ui,
            |ui| match workbench.pane {
                Pane::Conflicts => conflicts::list(ui, &mut bench, &mut workbench.diagram),
                Pane::Platforms => {
                    workbench.platforms.show(ui, &bench, workbench.diagram.span(game))
                }
                Pane::Duties => duties::show(ui, &bench),
                Pane::Solver => workbench.solver.show(ui, &mut bench, session.changes),
                Pane::Rehearsal => rehearsal.show(ui, &mut bench),
                Pane::Delays => delays::show(ui, &mut bench),
            },
        );
        is_outdated |= !bench.requests.is_empty();
        requests.write_batch(bench.requests);
        workbench.survey =
            Some(((line, if is_outdated { u64::MAX } else { made_for.1 }), Some(survey)));
    });
}
