//! Asking for a service, and taking up the answer.

use std::collections::{BTreeMap, BTreeSet};

use bevy::tasks::Task;
use bevy_egui::egui::{LayerId, Ui};
use ensen_planning::{Answer, Remedy, Solution, Wish, Work, defaults};
use ensen_sim::{Command, Line, LineId, TimeOfDay, Timetable};

use super::Bench;
use crate::game::platform::tasks;
use crate::game::render::ghost::Ghost;
use crate::game::session::Request;
use crate::game::widgets::{columns, entry, main_button, money, stepper, swatch, theme};

pub struct Solver {
    /// Whether each line is wished for, and how often.
    rows: BTreeMap<LineId, (bool, u16)>,
    hours: [TimeOfDay; 2],
    is_thinned: bool,
    /// Of the three parts of an answer, those that have been asked for.
    parts: u8,
    /// With the count of commands at the time. A job and an answer last only while both still hold.
    asked: Option<(Wish, u64)>,
    job: Option<Task<Answer>>,
    answer: Option<Answer>,
}

impl Default for Solver {
    fn default() -> Self {
        Self {
            rows: BTreeMap::new(),
            hours: [defaults::FIRST_TRAIN, defaults::LAST_TRAIN],
            is_thinned: false,
            parts: 0,
            asked: None,
            job: None,
            answer: None,
        }
    }
}

impl Solver {
    pub(super) fn show(&mut self, ui: &mut Ui, bench: &mut Bench, changes: u64) {
        if let Some(answer) = tasks::finished(&mut self.job) {
            // That it is impossible is told at once. What would do instead takes longer to find.
            self.parts += 1;
            let (is_unmet, part) =
                (self.parts <= 3 && matches!(answer, Answer::Impossible { .. }), self.parts);
            self.job = self.asked.clone().filter(|_| is_unmet).map(|(wish, _)| {
                let (game, answer) = (bench.game.clone(), answer.clone());
                tasks::spawn(move || {
                    if part == 2 {
                        wish.with_nearest(answer, &game)
                    } else {
                        wish.with_remedy(answer, &game)
                    }
                })
            });
            self.answer = Some(answer);
        }
        columns(ui, |asked, answered| {
            let wish = self.wish(asked, bench);
            if self.asked.take_if(|asked| asked.0 != wish || asked.1 != changes).is_some() {
                (self.job, self.answer) = (None, None);
            }
            let row = answered.horizontal(|ui| {
                for (index, hour) in self.hours.iter_mut().enumerate() {
                    ui.weak(bench.texts.say(["timetable-first", "timetable-last"][index]));
                    *hour = entry(ui, ("hour", index), &hour.to_string(), 48.0)
                        .and_then(|text| text.parse().ok())
                        .unwrap_or(*hour);
                }
                let is_idle = self.job.is_none() && !wish.intervals.is_empty();
                ui.add_enabled_ui(is_idle, |ui| main_button(ui, bench.texts.say("solver-solve")))
                    .inner
                    .clicked()
            });
            let (wish, game) =
                (Wish { first: self.hours[0], last: self.hours[1], ..wish }, bench.game);
            if row.inner {
                let (wish, game) = (wish.clone(), game.clone());
                (self.asked, self.answer, self.parts) = (Some((wish.clone(), changes)), None, 1);
                self.job = Some(tasks::spawn(move || wish.attempt(&game)));
            }
            match &self.answer {
                Some(answer) => tell(answered, bench, (&wish, answer), self.job.is_some()),
                None if self.job.is_some() => drop(answered.spinner()),
                None => drop(answered.weak(bench.texts.say("solver-help"))),
            }
        });
    }

    fn wish(&mut self, ui: &mut Ui, bench: &Bench) -> Wish {
        let mut intervals = BTreeMap::new();
        let is_new = self.rows.is_empty();
        ui.checkbox(&mut self.is_thinned, bench.texts.say("solver-off-peak"));
        for (id, schedule) in
            bench.survey.schedules().filter(|(_, it)| it.line.coupled_to.is_none())
        {
            let line = &schedule.line;
            let timed = line.timetable.as_ref().and_then(Timetable::shortest_gap);
            let all_day = line.timetable.iter().find_map(|it| it.periods.first());
            self.is_thinned |=
                is_new && timed.zip(all_day).is_some_and(|(peak, it)| 2 * peak == it.every);
            // A train or two a day are worked around, unless the player asks for more.
            let is_regular = line.timetable.is_none() || all_day.is_some();
            let usual = timed
                .unwrap_or(defaults::interval(line, Some(schedule.round_time())))
                .min(Wish::LONGEST_INTERVAL);
            let (is_wished, minutes) = self.rows.entry(id).or_insert((is_regular, usual));
            ui.horizontal(|ui| {
                ui.weak(bench.texts.say("solver-every"));
                stepper(ui, minutes, 1..=Wish::LONGEST_INTERVAL, if *minutes < 10 { 1 } else { 5 });
                ui.weak(bench.texts.say("solver-minutes"));
                swatch(ui, line.colour);
                ui.checkbox(is_wished, &line.name);
            });
            intervals.extend(is_wished.then_some((id, *minutes)));
        }
        Wish {
            intervals,
            first: self.hours[0],
            last: self.hours[1],
            off_peak: 1 + u16::from(self.is_thinned),
        }
    }
}

/// What the trains come to, beyond those that the lines have.
fn fleet_price(bench: &Bench, Solution { lines, .. }: &Solution) -> i64 {
    let price = |line: &Line| line.fleet_price(bench.game.world().catalogue());
    lines.iter().map(|(id, line)| price(line) - bench.game.line(*id).map_or(0, price)).sum()
}

fn offer(ui: &mut Ui, bench: &mut Bench, words: String, price: i64, commands: Vec<Command>) {
    let price = Some(price)
        .filter(|&price| price != 0 && !bench.is_editing)
        .map(|price| match price {
            ..0 => bench.texts.fill("solver-refund", [("sum", money(-price).into())]),
            _ => money(price),
        })
        .map(|price| format!("  ·  {price}"));
    let text = words + &price.unwrap_or_default();
    if ui.horizontal(|ui| main_button(ui, text)).inner.clicked() {
        bench.requests.push(Request::All(commands));
    }
}

fn tell(ui: &mut Ui, bench: &mut Bench, (wish, answer): (&Wish, &Answer), is_searching: bool) {
    let (game, texts) = (bench.game, bench.texts);
    let name = |station| bench.texts.station(game.world(), station).into();
    match answer {
        Answer::Solved(solution) => {
            let now = |id: LineId| {
                solution.lines.iter().find(|it| it.0 == id).map(|it| &it.1).or(game.line(id))
            };
            let owners = wish
                .intervals
                .keys()
                .flat_map(|&id| game.rail().family(id).take(1).chain(game.rail().portions_of(id)));
            let trains: u32 = BTreeSet::from_iter(owners)
                .into_iter()
                .filter_map(now)
                .map(|line| u32::from(line.trains))
                .sum();
            ui.colored_label(theme::GAIN, texts.fill("solver-solved", [("trains", trains.into())]));
            if !solution.namings.is_empty() {
                ui.weak(texts.fill("solver-loops", [("count", solution.namings.len().into())]));
            }
            offer(
                ui,
                bench,
                texts.say("solver-use"),
                fleet_price(bench, solution),
                solution.commands().collect(),
            );
        }
        Answer::Impossible { bottleneck, nearest, remedy } => {
            let [from, to] = bottleneck.between;
            let key = if from == to { "solver-full-station" } else { "solver-full-track" };
            let load = ((bottleneck.load * 100.0).round() as i64).into();
            if ui
                .link(texts.fill(key, [("from", name(from)), ("to", name(to)), ("load", load)]))
                .clicked()
            {
                bench.view.go_to_tile(bottleneck.at, game.world());
            }
            if let Some((nearest, solution)) = nearest {
                let minutes: Vec<String> = BTreeSet::from_iter(nearest.intervals.values())
                    .iter()
                    .map(|it| it.to_string())
                    .collect();
                let words = texts.fill("solver-nearest", [("minutes", minutes.join(" / ").into())]);
                offer(
                    ui,
                    bench,
                    words,
                    fleet_price(bench, solution),
                    solution.commands().collect(),
                );
            } else if !wish.is_in_step() {
                ui.weak(texts.say("solver-out-of-step"));
            }
            match remedy {
                Some(remedy) => propose(ui, bench, remedy),
                None if is_searching => drop(ui.spinner()),
                None if wish.is_in_step() && nearest.is_none() => {
                    drop(ui.weak(texts.say("solver-no-remedy")))
                }
                None => {}
            }
        }
        Answer::Undecided => drop(ui.colored_label(theme::ACCENT, texts.say("solver-undecided"))),
        Answer::CannotRun(_) => drop(ui.colored_label(theme::ACCENT, texts.say("bench-no-route"))),
    }
}

fn propose(ui: &mut Ui, bench: &mut Bench, remedy: &Remedy) {
    let (world, texts) = (bench.game.world(), bench.texts);
    let painter = ui.ctx().layer_painter(LayerId::background());
    for (work, template) in &remedy.works {
        // A later work may be beside a station that an earlier one founds.
        let name = |id| {
            world
                .station(id)
                .map_or(texts.say("solver-new-station"), |station| station.name.clone())
                .into()
        };
        let words = match *work {
            Work::Platforms(station) => texts.fill("solver-platform", [("station", name(station))]),
            Work::Loop([from, to]) => {
                texts.fill("solver-loop", [("from", name(from)), ("to", name(to))])
            }
        };
        if ui.link(words).clicked() {
            bench.view.go_to_tile(template.start.tile(), world);
        }
        let ghost = Ghost { painter: &painter, view: bench.view, world };
        ghost.outline(template.area(), Some(template.start.level), theme::ACCENT);
    }
    offer(
        ui,
        bench,
        texts.say("solver-build"),
        remedy.price + fleet_price(bench, &remedy.solution),
        remedy.commands().collect(),
    );
}
