//! The editor's form for a story: its events, each with its triggers and consequences.

use bevy_egui::egui::{self, ComboBox, Ui};
use ensen_sim::{
    Button, Command, Consequence, Game, Goal, Lesson, ScenarioEvent, ScenarioRules, Sign, Text,
    TimeOfDay, Trigger,
};
use ensen_world::generate::TownPlan;
use ensen_world::{TilePos, TileRect};

use super::PanelContext;
use super::goals::{self, choose_name, removable};
use super::scenario::number;
use super::translations::choose_language;
use crate::game::hud::tutorial::BUTTONS;
use crate::game::render::ghost::Ghost;
use crate::game::session::Selection;
use crate::game::widgets::{
    Texts, amount, entry, main_button, paragraph, stepper, text_button, theme,
};

struct Form<'a> {
    game: &'a Game,
    texts: &'a Texts,
    /// Of the words that are being written.
    language: &'static str,
    /// The tile in the middle of the view.
    here: TilePos,
    ghost: Ghost<'a>,
}

pub fn show(ui: &mut Ui, panel: &mut PanelContext) {
    let (game, texts, world) = (panel.game, panel.texts, panel.game.world());
    panel.title(ui, &texts.say("story-title"), false);
    let row = ui.horizontal(|ui| {
        panel.link(ui, &format!("‹ {}", texts.say("tool-scenario")), Selection::Scenario);
        choose_language(ui, "story", texts.language).tag()
    });
    let here = TilePos::containing(
        panel.view.camera.focus.truncate().min(world.area().size().as_dvec2() - 0.5),
    );
    let painter = ui.ctx().layer_painter(egui::LayerId::background());
    let form = Form {
        game,
        texts,
        language: row.inner,
        here,
        ghost: Ghost { painter: &painter, view: panel.view, world },
    };
    let mut rules = game.rules().clone();
    form.events(ui, &mut rules.events);
    if rules != *game.rules() && panel.is_editing() {
        panel.commands.push(Command::SetRules(Box::new(rules)));
    }
}

fn trigger_key(trigger: &Trigger) -> &'static str {
    match trigger {
        Trigger::Day(_) | Trigger::Time(..) => "when-day",
        Trigger::Met(_) => "when-met",
        Trigger::GoalsMet => "when-goals-met",
        Trigger::StationOpens(_) => "when-station-opens",
        Trigger::StationNear(..) => "when-station-near",
        Trigger::After(_) | Trigger::HoursAfter(..) => "when-after",
    }
}

fn consequence_key(consequence: &Consequence) -> &'static str {
    match consequence {
        Consequence::Say(_) => "then-say",
        Consequence::Teach(_) => "then-teach",
        Consequence::Goals(_) => "then-stage",
        Consequence::AddGoal(_) => "then-goal",
        Consequence::AddOptionalGoal(_) => "then-optional-goal",
        Consequence::AllowDays(_) => "then-days",
        Consequence::Grant(_) => "then-grant",
        Consequence::Unlock(_) => "then-unlock",
        Consequence::CloseLine(_) => "then-close",
        Consequence::Build { .. } => "then-build",
        Consequence::Town { .. } => "then-town",
        Consequence::Road(..) => "then-road",
        Consequence::Track { .. } => "then-track",
        Consequence::Station { .. } => "then-station",
        Consequence::Demolish(..) => "then-demolish",
    }
}

fn sign_key(sign: &Sign) -> &'static str {
    match sign {
        Sign::Next => "sign-next",
        Sign::Using(_) => "sign-using",
        Sign::TrackPieces(_) => "sign-track",
        Sign::Stations(_) => "sign-stations",
        Sign::Lines(_) => "sign-lines",
        Sign::Arrivals(_) => "sign-arrivals",
        Sign::Timetable => "sign-timetable",
        Sign::FreightLine => "sign-freight-line",
        Sign::Growth => "sign-growth",
        Sign::StationPanel => "sign-station-panel",
        Sign::PlotPanel => "sign-plot-panel",
        Sign::FreightMap => "sign-freight-map",
        Sign::Undone => "sign-undone",
        Sign::Draft => "sign-draft",
        Sign::NoDraft => "sign-no-draft",
        Sign::After(_) => "when-after",
        Sign::End => "sign-end",
    }
}

/// Wherever one event names another.
fn follow_renaming(events: &mut [ScenarioEvent], old: &str, new: &str) {
    for ScenarioEvent { when, then, .. } in events {
        let triggers = when.iter_mut().filter_map(|it| match it {
            Trigger::After(name) | Trigger::HoursAfter(name, _) => Some(name),
            _ => None,
        });
        let lessons = then
            .iter_mut()
            .filter_map(|it| if let Consequence::Teach(it) = it { Some(it) } else { None });
        let signs = lessons
            .flat_map(|it| &mut it.until)
            .filter_map(|it| if let Sign::After(name) = it { Some(name) } else { None });
        triggers.chain(signs).filter(|name| *name == old).for_each(|name| new.clone_into(name));
    }
}

impl Form<'_> {
    /// One is open at a time.
    fn events(&self, ui: &mut Ui, events: &mut Vec<ScenarioEvent>) {
        let (texts, id) = (self.texts, egui::Id::new("open event"));
        let mut open: Option<usize> = ui.data(|data| data.get_temp(id)).flatten();
        if events.is_empty() {
            ui.weak(texts.say("story-hint"));
        }
        let (mut removed, mut renamed) = (None, None);
        for (index, event) in events.iter_mut().enumerate() {
            ui.separator();
            let sides = egui::Sides::new().shrink_left().truncate();
            let title = |ui: &mut Ui| {
                ui.selectable_label(
                    open == Some(index),
                    egui::RichText::new(&event.name).size(16.0),
                )
            };
            let (title, remove) = sides.show(ui, title, |ui| text_button(ui, "×", false));
            if title.clicked() {
                open = (open != Some(index)).then_some(index);
            } else if remove.on_hover_text(texts.say("timetable-remove")).clicked() {
                (removed, open) = (Some(index), None);
            } else if open == Some(index) {
                renamed =
                    ui.push_id(index, |ui| self.event(ui, event)).inner.map(|name| (index, name));
            }
        }
        let is_free =
            |name: &String, events: &[ScenarioEvent]| events.iter().all(|it| it.name != *name);
        if let Some((index, new)) =
            renamed.filter(|(_, new)| !new.trim().is_empty() && is_free(new, events))
        {
            let old = std::mem::replace(&mut events[index].name, new.clone());
            follow_renaming(events, &old, &new);
        }
        removed.into_iter().for_each(|index| _ = events.remove(index));
        ui.separator();
        if main_button(ui, texts.say("story-add")).clicked() {
            let mut names =
                (1..).map(|number: u32| texts.fill("story-event", [("number", number.into())]));
            let name = names.find(|name| is_free(name, events)).unwrap_or_default();
            open = Some(events.len());
            events.push(ScenarioEvent {
                name,
                when: Vec::new(),
                then: vec![Consequence::Say(Text::default())],
            });
        }
        ui.data_mut(|data| data.insert_temp(id, open));
    }

    /// Gives its new name, if it has been given one.
    fn event(
        &self,
        ui: &mut Ui,
        ScenarioEvent { name, when, then }: &mut ScenarioEvent,
    ) -> Option<String> {
        let (game, texts, here) = (self.game, self.texts, self.here);
        let (world, catalogue) = (game.world(), game.world().catalogue());
        let renamed = entry(ui, "name", name, ui.available_width());
        let other =
            game.rules().events.iter().find(|it| it.name != *name).map(|it| it.name.clone());
        let place = world
            .towns()
            .first()
            .map(|it| &it.name)
            .or(world.stations().next().map(|it| &it.1.name));
        let triggers = [
            Some(Trigger::Day(game.rules().day + 1)),
            Some(Trigger::GoalsMet),
            Some(Trigger::Met(Goal::Passengers(1000))),
            place.cloned().map(Trigger::StationOpens),
            Some(Trigger::StationNear(here, 10)),
            other.map(Trigger::After),
        ];
        ui.colored_label(
            theme::ACCENT,
            texts.say(if when.is_empty() { "story-at-start" } else { "story-when" }),
        );
        let samples = triggers.into_iter().flatten();
        self.list(ui, when, ("story-add-trigger", trigger_key), samples, Self::trigger);

        let (from, to) = (here, TilePos::new((here.x + 8).min(world.area().max.x - 1), here.y));
        let consequences = [
            Consequence::Say(Text::default()),
            Consequence::Goals(Vec::new()),
            Consequence::AddGoal(Goal::Passengers(2000)),
            Consequence::AddOptionalGoal(Goal::Punctual(90)),
            Consequence::AllowDays(7),
            Consequence::Grant(100_000),
            Consequence::Unlock(catalogue.stock[0].name.clone()),
            Consequence::Build { kind: catalogue.structures[0].name.clone(), at: here },
            Consequence::Town { name: world.name_for_town(), at: here, radius: 7 },
            Consequence::Road(from, to),
            Consequence::Track { from, to, double: false },
            Consequence::Station { name: world.name_for_station(here), from, to },
            Consequence::Demolish(from, to),
            Consequence::Teach(Lesson::default()),
        ];
        let closing =
            game.lines().next().map(|(_, line)| Consequence::CloseLine(line.name.clone()));
        ui.colored_label(theme::ACCENT, texts.say("story-then"));
        let samples = consequences.into_iter().chain(closing);
        self.list(ui, then, ("story-add-consequence", consequence_key), samples, Self::consequence);
        renamed
    }

    /// Each item on a card of its own, and then a menu that adds one like a sample.
    fn list<T>(
        &self,
        ui: &mut Ui,
        items: &mut Vec<T>,
        (add, key): (&str, fn(&T) -> &'static str),
        samples: impl Iterator<Item = T>,
        fields: fn(&Self, &mut Ui, &mut T),
    ) {
        let (texts, mut row) = (self.texts, 0);
        let frame =
            egui::Frame::new().stroke((1.0, theme::HOVERED)).corner_radius(6).inner_margin(6);
        items.retain_mut(|item| {
            row += 1;
            let card = |ui: &mut Ui| {
                let is_kept = removable(ui, texts, texts.say(key(item)));
                fields(self, ui, item);
                is_kept
            };
            ui.push_id((add, row), |ui| frame.show(ui, card).inner).inner
        });
        ComboBox::from_id_salt(add).selected_text(texts.say(add)).height(460.0).show_ui(ui, |ui| {
            items.extend(
                samples.filter(|it| ui.selectable_label(false, texts.say(key(it))).clicked()),
            );
        });
    }

    fn goal(&self, ui: &mut Ui, goal: &mut Goal, is_optional: bool) {
        ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Truncate);
        if let Some(other) =
            goals::choose(ui, (self.texts, self.texts.goal(goal)), self.game, is_optional)
        {
            *goal = other;
        }
        goals::figures(ui, self.game, goal);
    }

    fn tile(&self, ui: &mut Ui, at: &mut TilePos) {
        let map = self.game.world().area();
        ui.horizontal(|ui| {
            stepper(ui, &mut at.x, 0..=map.max.x - 1, 1);
            stepper(ui, &mut at.y, 0..=map.max.y - 1, 1);
            if ui
                .button(self.texts.say("story-here"))
                .on_hover_text(self.texts.say("tip-here"))
                .clicked()
            {
                *at = self.here;
            }
        });
        if map.contains(*at) {
            self.ghost.outline(TileRect::of(*at), None, theme::ACCENT);
        }
    }

    fn words(&self, ui: &mut Ui, text: &mut Text) {
        match paragraph(ui, self.language, text.0.get(self.language).map_or("", String::as_str)) {
            Some(new) if new.trim().is_empty() => _ = text.0.remove(self.language),
            Some(new) => _ = text.0.insert(self.language.to_owned(), new),
            None => {}
        }
    }

    fn name(&self, ui: &mut Ui, name: &mut String) {
        if let Some(new) = entry(ui, "name", name, 200.0).filter(|it| !it.trim().is_empty()) {
            *name = new;
        }
    }

    fn other_event(&self, ui: &mut Ui, name: &mut String) {
        let events = self.game.rules().events.iter();
        choose_name(ui, "event", name, events.map(|it| (it.name.as_str(), it.name.clone())));
    }

    fn trigger(&self, ui: &mut Ui, trigger: &mut Trigger) {
        let (world, before) = (self.game.world(), trigger.clone());
        let when = |ui: &mut Ui, mut day: u32, time: TimeOfDay| {
            number(ui, &mut day, ScenarioRules::LAST_DAY.into());
            let typed = entry(ui, "time", &time.to_string(), 48.0).and_then(|it| it.parse().ok());
            match typed.unwrap_or(time) {
                time if time.seconds() == 0 && matches!(before, Trigger::Day(_)) => {
                    Trigger::Day(day)
                }
                time => Trigger::Time(day, time),
            }
        };
        let after = |ui: &mut Ui, mut name: String, mut hours: u32| {
            self.other_event(ui, &mut name);
            let mut typed = i64::from(hours);
            amount(ui, &mut typed, 0..=u32::MAX.into());
            ui.weak(self.texts.say("story-hours-later"));
            hours = typed as u32;
            if hours == 0 && matches!(before, Trigger::After(_)) {
                Trigger::After(name)
            } else {
                Trigger::HoursAfter(name, hours)
            }
        };
        match trigger {
            &mut Trigger::Day(day) => {
                *trigger = ui.horizontal(|ui| when(ui, day, TimeOfDay::of(0))).inner
            }
            &mut Trigger::Time(day, time) => {
                *trigger = ui.horizontal(|ui| when(ui, day, time)).inner
            }
            Trigger::After(name) => *trigger = ui.horizontal(|ui| after(ui, name.clone(), 0)).inner,
            Trigger::HoursAfter(name, hours) => {
                *trigger = ui.horizontal(|ui| after(ui, name.clone(), *hours)).inner
            }
            Trigger::Met(goal) => self.goal(ui, goal, true),
            Trigger::GoalsMet => {}
            Trigger::StationOpens(name) => {
                let names = world
                    .towns()
                    .iter()
                    .map(|it| &it.name)
                    .chain(world.stations().map(|it| &it.1.name));
                let names: std::collections::BTreeSet<_> = names.collect();
                choose_name(
                    ui,
                    "place",
                    name,
                    names.into_iter().map(|it| (it.as_str(), it.clone())),
                );
            }
            Trigger::StationNear(at, tiles) => {
                self.tile(ui, at);
                stepper(ui, tiles, 1..=255, 1);
                if world.area().contains(*at) {
                    self.ghost.ring(at.centre(), (*tiles).into(), theme::ACCENT);
                }
            }
        }
    }

    fn consequence(&self, ui: &mut Ui, consequence: &mut Consequence) {
        let (game, texts, catalogue) = (self.game, self.texts, self.game.world().catalogue());
        let ends = |ui: &mut Ui, ends: [&mut TilePos; 2]| {
            ends.into_iter().for_each(|at| self.tile(ui, at))
        };
        match consequence {
            Consequence::Say(text) => self.words(ui, text),
            Consequence::Teach(lesson) => self.lesson(ui, lesson),
            Consequence::Goals(list) => goals::list(ui, texts, game, list, false),
            Consequence::AddGoal(goal) => self.goal(ui, goal, false),
            Consequence::AddOptionalGoal(goal) => self.goal(ui, goal, true),
            Consequence::AllowDays(days) => number(ui, days, ScenarioRules::LAST_DAY.into()),
            Consequence::Grant(sum) => amount(ui, sum, i64::MIN..=i64::MAX),
            Consequence::Unlock(name) => choose_name(
                ui,
                "stock",
                name,
                catalogue.stock.iter().map(|it| (it.name.as_str(), texts.name_of(&it.name))),
            ),
            Consequence::CloseLine(name) => choose_name(
                ui,
                "line",
                name,
                game.lines().map(|(_, it)| (it.name.as_str(), it.name.clone())),
            ),
            Consequence::Build { kind, at } => {
                let mut kinds: Vec<_> = catalogue
                    .structures
                    .iter()
                    .map(|it| (it.name.as_str(), texts.name_of(&it.name)))
                    .collect();
                kinds.sort_by(|a, b| a.1.cmp(&b.1));
                choose_name(ui, "kind", kind, kinds);
                self.tile(ui, at);
            }
            Consequence::Town { name, at, radius } => {
                ui.horizontal(|ui| {
                    self.name(ui, name);
                    stepper(ui, radius, 1..=TownPlan::WIDEST_BRUSH, 1);
                });
                self.tile(ui, at);
            }
            Consequence::Road(from, to) | Consequence::Demolish(from, to) => ends(ui, [from, to]),
            Consequence::Track { from, to, double } => {
                ends(ui, [from, to]);
                ui.checkbox(double, texts.say("option-double"));
            }
            Consequence::Station { name, from, to } => {
                self.name(ui, name);
                ends(ui, [from, to]);
            }
        }
    }

    fn button(&self, ui: &mut Ui, button: &mut Option<Button>, may_be_none: bool) {
        let name = |it: Option<Button>| {
            self.texts.say(it.map_or("story-no-button", |it| BUTTONS[it as usize].1))
        };
        let list = ComboBox::from_id_salt("button").width(180.0).truncate().height(400.0);
        list.selected_text(name(*button)).show_ui(ui, |ui| {
            let options =
                may_be_none.then_some(None).into_iter().chain(BUTTONS.map(|it| Some(it.0)));
            options.for_each(|option| _ = ui.selectable_value(button, option, name(option)));
        });
    }

    fn lesson(&self, ui: &mut Ui, Lesson { say, point_at, marks, until }: &mut Lesson) {
        use Sign::*;
        self.words(ui, say);
        self.button(ui, point_at, true);
        let mark = [(self.here, Text::default())].into_iter();
        self.list(ui, marks, ("story-add-mark", |_| "story-mark"), mark, |form, ui, (at, text)| {
            form.tile(ui, at);
            form.words(ui, text);
        });
        let event = self.game.rules().events.first().map(|it| After(it.name.clone()));
        let signs = [
            Next,
            Using(Button::Track),
            TrackPieces(20),
            Stations(2),
            Lines(1),
            Arrivals(1),
            Timetable,
            FreightLine,
            Growth,
            StationPanel,
            PlotPanel,
            FreightMap,
            Undone,
            Draft,
            NoDraft,
            End,
        ];
        self.list(
            ui,
            until,
            ("story-add-sign", sign_key),
            signs.into_iter().chain(event),
            |form, ui, sign| match sign {
                TrackPieces(count) | Stations(count) | Lines(count) | Arrivals(count) => {
                    number(ui, count, u32::MAX.into())
                }
                After(name) => form.other_event(ui, name),
                Using(button) => {
                    let mut chosen = Some(*button);
                    form.button(ui, &mut chosen, false);
                    *button = chosen.unwrap_or(*button);
                }
                _ => {}
            },
        );
    }
}
