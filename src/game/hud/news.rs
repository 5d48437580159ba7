//! The latest news, in a corner. A click takes the player there.

use bevy::prelude::*;
use bevy_egui::egui::{self, Align2, Ui};
use ensen_sim::IndustryNews;
use ensen_sim::{Clock, Consequence, Game, News, Story, TimeOfDay};

use crate::game::input::Gui;
use crate::game::render::camera::View;
use crate::game::session::{Selection, Session};
use crate::game::tools::{Tool, Toolbox};
use crate::game::widgets::{Texts, card, grouped, theme};

const SHOWN: usize = 3;
/// In letters, of an event of the story.
const LONGEST: usize = 160;
const SECONDS_SHOWN: f64 = 12.0;

#[derive(Resource)]
pub struct Ticker {
    latest: u64,
    /// Each with the time at which it came up.
    shown: Vec<(News, f64)>,
}

impl FromWorld for Ticker {
    fn from_world(app: &mut World) -> Self {
        let game = &app.resource::<Session>().game;
        Self { latest: game.news().next_back().map_or(0, |news| news.number), shown: Vec::new() }
    }
}

impl Texts {
    fn story(&self, game: &Game, story: &Story) -> String {
        let station = |id| {
            (
                "station",
                game.world()
                    .station(id)
                    .map_or_else(
                        || self.say("station-closed"),
                        |it| self.place(&it.name).to_owned(),
                    )
                    .into(),
            )
        };
        match *story {
            Story::FirstPassengers(id) => self.fill("news-first-passengers", [station(id)]),
            Story::Crowded(id, people) => {
                self.fill("news-crowded", [station(id), ("people", grouped(people.into()).into())])
            }
            Story::Landmark(id, kind) => self.fill(
                "news-landmark",
                [
                    station(id),
                    (
                        "building",
                        self.name_of(&game.world().catalogue().structure(kind).name).into(),
                    ),
                ],
            ),
            Story::Population(people) => {
                self.fill("news-population", [("people", grouped(people).into())])
            }
            Story::Decline(ref town) => {
                self.fill("news-decline", [("town", self.place(town).into())])
            }
            Story::InDebt(nights) => self.fill("trouble-debt", [("nights", nights.into())]),
            Story::SteppedAside(id) => self.fill("news-stepped-aside", [station(id)]),
            Story::Failure(ref train, minutes) => {
                self.fill("news-failure", [("train", train.into()), ("minutes", minutes.into())])
            }
            Story::Snow => self.say("news-snow"),
            Story::Career(ref news) => self.career_news(game, news),
            Story::PlanDropped => self.say("news-plan-dropped"),
            Story::Event(ref name) => {
                let consequences =
                    game.rules().event(name).into_iter().flat_map(|event| &event.then);
                let lines = consequences.flat_map(|it| match it {
                    Consequence::Say(text) => {
                        vec![self.authored(text)]
                    }
                    other => self.consequence(other),
                });
                let words = lines.collect::<Vec<_>>().join("  ");
                match words.char_indices().nth(LONGEST) {
                    Some((end, _)) => format!("{}…", &words[..end]),
                    None => words,
                }
            }
            Story::Industry(news, kind) => {
                let key = match news {
                    IndustryNews::Grows => "news-industry-grows",
                    IndustryNews::Warns => "news-industry-warns",
                    IndustryNews::Shrinks => "news-industry-shrinks",
                    IndustryNews::Offers => "news-industry-offers",
                    IndustryNews::Pays => "news-industry-pays",
                };
                self.fill(
                    key,
                    [("name", self.name_of(&game.world().catalogue().structure(kind).name).into())],
                )
            }
            Story::WorkDropped => self.say("news-work-dropped"),
            Story::ShutCrossing(ref town) => {
                self.fill("news-shut-crossing", [("town", self.place(town).into())])
            }
            Story::Festival(id) => self.fill("news-festival", [station(id)]),
            Story::OutOfDebt => self.say("news-solvent"),
            Story::GoalMet(goal) => self.fill(
                "news-goal",
                [(
                    "goal",
                    game.rules()
                        .all_goals()
                        .nth(goal)
                        .map(|goal| self.goal(goal))
                        .unwrap_or_default()
                        .into(),
                )],
            ),
            Story::DaysLeft(days) => self.fill("news-days-left", [("days", days.into())]),
        }
    }

    /// One item, which goes to its place or its panel when it is clicked.
    pub fn show_news(
        &self,
        ui: &mut Ui,
        (game, news): (&Game, &News),
        view: &mut View,
        selection: &mut Selection,
    ) {
        let is_bad = matches!(
            news.story,
            Story::Crowded(..)
                | Story::SteppedAside(_)
                | Story::Failure(..)
                | Story::Snow
                | Story::Industry(IndustryNews::Warns | IndustryNews::Shrinks, _)
                | Story::WorkDropped
                | Story::PlanDropped
                | Story::ShutCrossing(_)
                | Story::Decline(_)
                | Story::InDebt(_)
                | Story::DaysLeft(_)
        );
        ui.horizontal_top(|ui| {
            let (day, time) = (Clock::day_of(news.time), TimeOfDay::of(news.time).to_string());
            ui.weak(self.fill("news-time", [("day", day.into()), ("time", time.into())]));
            let text = egui::RichText::new(self.story(game, &news.story)).color(if is_bad {
                theme::LOSS
            } else {
                theme::TEXT
            });
            if ui
                .add(egui::Label::new(text).wrap().sense(egui::Sense::CLICK))
                .on_hover_cursor(egui::CursorIcon::PointingHand)
                .clicked()
            {
                news.place.into_iter().for_each(|at| view.go_to_tile(at, game.world()));
                *selection = match news.story {
                    Story::Crowded(station, _)
                    | Story::FirstPassengers(station)
                    | Story::SteppedAside(station)
                    | Story::Festival(station) => Selection::Station(station),
                    _ if news.place.is_none() => Selection::Company,
                    _ => *selection,
                };
            }
        });
    }
}

pub fn ticker(
    (gui, texts, session, toolbox): (Res<Gui>, Res<Texts>, Res<Session>, Res<Toolbox>),
    mut ticker: ResMut<Ticker>,
    mut view: ResMut<View>,
    mut selection: ResMut<Selection>,
) {
    let (game, now, Ticker { latest, shown }) =
        (&session.game, gui.input(|input| input.time), &mut *ticker);
    shown.extend(game.news().filter(|news| news.number > *latest).map(|news| (news.clone(), now)));
    *latest = shown.last().map_or(*latest, |(news, _)| news.number);
    shown.drain(..shown.len().saturating_sub(SHOWN));
    shown.retain(|(_, since)| now < since + SECONDS_SHOWN);
    if !shown.is_empty() && toolbox.tool == Tool::Inspect && view.covered == 0.0 {
        card(&gui, "news", Align2::CENTER_BOTTOM, egui::vec2(0.0, theme::TOOLBAR.y), 8, |ui| {
            ui.set_width(380.0);
            shown
                .iter()
                .for_each(|(news, _)| texts.show_news(ui, (game, news), &mut view, &mut selection));
        });
    }
}
