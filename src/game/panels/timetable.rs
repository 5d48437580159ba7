//! A line's timetable, and how many trains it needs.

use std::collections::BTreeSet;

use bevy_egui::egui::{self, ComboBox, Ui};
use ensen_planning::defaults;
use ensen_sim::{ClockTime, Command, Days, Line, LineId, Period, READY_SECONDS, Single, TimeOfDay};

use super::PanelContext;
use crate::game::widgets::{Texts, choice, entry, text_button, theme};

const NEXT_TRIPS: usize = 4;
const RUSH_HOUR: [TimeOfDay; 2] = [TimeOfDay(7 * 60), TimeOfDay(9 * 60)];

/// `round` is the time that a train takes to be back and ready, if the line can run.
pub fn show(ui: &mut Ui, texts: &Texts, line: &mut Line, round: Option<ClockTime>) {
    let even_minutes = round.map(|round| defaults::even_minutes(line, round));
    let mut is_timed = line.timetable.is_some();
    ui.horizontal(|ui| {
        choice(
            ui,
            &mut is_timed,
            [(false, texts.say("timetable-even")), (true, texts.say("timetable-timed"))],
        )
    });
    if !is_timed {
        line.timetable = None;
        even_minutes.map(|minutes| {
            ui.weak(texts.fill("timetable-even-interval", [("minutes", minutes.into())]))
        });
        return;
    }
    let (every, usual) = (defaults::interval(line, round), defaults::timetable(line, round));
    let timetable = line.timetable.get_or_insert(usual);

    egui::Grid::new("departures").min_col_width(8.0).show(ui, |ui| {
        for heading in ["timetable-days", "timetable-first", "timetable-last", "timetable-every"] {
            ui.small(egui::RichText::new(texts.say(heading)).weak());
        }
        ui.end_row();
        let mut row = 0;
        let mut edit = |ui: &mut Ui,
                        days: &mut Days,
                        first: &mut TimeOfDay,
                        repeats: Option<(&mut TimeOfDay, &mut u16)>| {
            row += 1;
            choose_days(ui, texts, row, days);
            parsed(ui, (row, "first"), first);
            if let Some((last, every)) = repeats {
                parsed(ui, (row, "last"), last);
                parsed(ui, (row, "every"), every);
            } else {
                (0..2).for_each(|_| drop(ui.label("")));
            }
            let is_kept =
                !text_button(ui, "×", false).on_hover_text(texts.say("timetable-remove")).clicked();
            ui.end_row();
            is_kept
        };
        timetable.periods.retain_mut(|Period { days, first, last, every }| {
            edit(ui, days, first, Some((last, every)))
        });
        timetable.singles.retain_mut(|Single { days, at }| edit(ui, days, at, None));
    });
    ui.horizontal(|ui| {
        if ui.button(texts.say("timetable-add-period")).clicked() {
            timetable.periods.push(Period {
                days: Days::Weekdays,
                first: RUSH_HOUR[0],
                last: RUSH_HOUR[1],
                every,
            });
        }
        if ui.button(texts.say("timetable-add-single")).clicked() {
            timetable.singles.push(Single { days: Days::Daily, at: TimeOfDay(12 * 60) });
        }
    });
}

/// By the line and its patterns together.
pub fn trains_needed(ui: &mut Ui, panel: &mut PanelContext, head: LineId, needed: usize) {
    let (game, texts) = (panel.game, panel.texts);
    let Some(line) = game.line(head) else { return };
    ui.horizontal(|ui| {
        let colour = if needed > line.trains.into() { theme::ACCENT } else { theme::FAINT };
        ui.colored_label(
            colour,
            texts.fill(
                "timetable-needs",
                [("needed", needed.into()), ("trains", line.trains.into())],
            ),
        );
        if needed != usize::from(line.trains)
            && ui.button(texts.fill("timetable-match", [("needed", needed.into())])).clicked()
        {
            let trains = needed.min(Line::MAX_TRAINS.into()) as u16;
            panel.commands.push(Command::SetLine(head, Some(Line { trains, ..line.clone() })));
        }
    });
}

/// The next trips, to cancel, and room for one more.
pub fn for_one_day(ui: &mut Ui, panel: &PanelContext, line: &mut Line) {
    let (texts, now) = (panel.texts, panel.game.clock().now());
    if panel.is_editing() {
        return;
    }
    let cancelled = line.cancelled.iter().copied().filter(|&start| start > now);
    let starts: BTreeSet<ClockTime> = line
        .starts_after(now)
        .take_while(|&start| start <= now + ensen_sim::DAY)
        .take(NEXT_TRIPS)
        .chain(cancelled)
        .collect();
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        ui.label(texts.say("timetable-next"));
        for start in starts.into_iter().take(NEXT_TRIPS) {
            let (runs, time) =
                (line.has_start(start), egui::RichText::new(TimeOfDay::of(start).to_string()));
            let button =
                ui.small_button(if runs { time } else { time.strikethrough().color(theme::LOSS) });
            if button
                .on_hover_text(texts.say(if runs {
                    "timetable-cancel"
                } else {
                    "timetable-restore"
                }))
                .clicked()
            {
                line.toggle_trip(start, now);
            }
        }
        if ui
            .small_button(texts.say("timetable-extra"))
            .on_hover_text(texts.say("tip-timetable-extra"))
            .clicked()
        {
            let soon = now + panel.game.clock().on_face(READY_SECONDS);
            let start = (soon / 60 + 1..)
                .map(|minute| minute * 60)
                .take(60)
                .find(|&it| !line.has_start(it));
            start.into_iter().for_each(|start| line.toggle_trip(start, now));
        }
    });
}

/// A field that keeps its value unless what is typed is a new one.
fn parsed<T: ToString + std::str::FromStr>(ui: &mut Ui, id: (u32, &str), value: &mut T) {
    if let Some(typed) =
        entry(ui, id, &value.to_string(), 48.0).and_then(|text| text.trim().parse().ok())
    {
        *value = typed;
    }
}

fn choose_days(ui: &mut Ui, texts: &Texts, row: u32, days: &mut Days) {
    let options = [
        (Days::Daily, "days-daily"),
        (Days::Weekdays, "days-weekdays"),
        (Days::Holidays, "days-holidays"),
    ];
    ComboBox::from_id_salt(row)
        .width(96.0)
        .selected_text(texts.say(options[*days as usize].1))
        .show_ui(ui, |ui| {
            for (option, key) in options {
                ui.selectable_value(days, option, texts.say(key));
            }
        });
}
