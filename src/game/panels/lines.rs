//! The list of lines.

use bevy_egui::egui::{self, Ui};
use ensen_sim::Command;

use super::PanelContext;

pub fn show(ui: &mut Ui, panel: &mut PanelContext) {
    let (game, texts) = (panel.game, panel.texts);
    panel.title(ui, &texts.say("tool-lines"), false);
    let heads = game.lines().filter(|(_, line)| line.pattern_of.is_none());
    let lines: Vec<_> = heads
        .flat_map(|(id, _)| game.rail().family(id))
        .filter_map(|id| Some((id, game.line(id)?)))
        .collect();
    if lines.is_empty() {
        ui.weak(texts.say("lines-none"));
    } else {
        panel.diagram_button(ui);
    }
    if game.rules().goals.is_empty() && !lines.is_empty() {
        ui.horizontal(|ui| {
            let mut mishaps = game.rules().mishaps;
            ui.label(texts.say("mishaps")).on_hover_text(texts.say("tip-mishaps"));
            super::scenario::choose_mishaps(ui, texts, &mut mishaps);
            panel
                .commands
                .extend((mishaps != game.rules().mishaps).then_some(Command::SetMishaps(mishaps)));
        });
    }
    // Only the rows in view are laid out, however many lines there are.
    egui::ScrollArea::vertical().auto_shrink([false, true]).show_rows(
        ui,
        24.0,
        lines.len(),
        |ui, rows| {
            for &(id, line) in &lines[rows] {
                ui.horizontal(|ui| {
                    ui.add_space(if line.pattern_of.is_some() { 16.0 } else { 0.0 });
                    panel.line_link(ui, id);
                    ui.weak(texts.fill(
                        if line.pattern_of.is_some() { "lines-pattern" } else { "lines-summary" },
                        [("stops", line.stops.len().into()), ("trains", line.trains.into())],
                    ));
                });
            }
        },
    );
}
