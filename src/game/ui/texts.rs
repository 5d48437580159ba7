//! Every word that a player sees comes from a translation file, by its key.

use bevy::prelude::*;
use ensen_sim::{
    ClockTime, CommandError, DAY, Game, LineError, PlanError, TimeOfDay, TrainStatus, Wait,
};
use ensen_world::Obstacle;
use fluent_bundle::concurrent::FluentBundle;
use fluent_bundle::{FluentResource, FluentValue};

const ENGLISH: &str = include_str!("../../../assets/text/en.ftl");

#[derive(Resource)]
pub struct Texts(FluentBundle<FluentResource>);

impl Default for Texts {
    fn default() -> Self {
        let mut bundle = FluentBundle::new_concurrent(vec!["en".parse().expect("a language tag")]);
        bundle.set_use_isolating(false);
        bundle.add_resource_overriding(
            FluentResource::try_new(ENGLISH.to_owned()).expect("the built-in text parses"),
        );
        Self(bundle)
    }
}

/// With a comma between thousands.
pub fn money(amount: i64) -> String {
    let digits = amount.unsigned_abs().to_string();
    let groups: Vec<_> = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
    format!("{}¥{}", if amount < 0 { "−" } else { "" }, groups.join(","))
}

impl Texts {
    pub fn say(&self, key: &str) -> String {
        self.fill(key, [])
    }

    pub fn fill<const N: usize>(&self, key: &str, values: [(&str, FluentValue); N]) -> String {
        let pattern = self.0.get_message(key).and_then(|message| message.value());
        debug_assert!(pattern.is_some(), "there is no text for {key:?}");
        let values = values.into_iter().collect();
        pattern
            .map_or(key.into(), |pattern| {
                self.0.format_pattern(pattern, Some(&values), &mut Vec::new())
            })
            .into_owned()
    }

    /// For content, which need not be translated: its name, if there is no text for it.
    pub fn name_of(&self, name: &str) -> String {
        let key = format!("name-{name}");
        if self.0.has_message(&key) { self.say(&key) } else { name.replace('_', " ") }
    }

    pub fn date(&self, time: ClockTime) -> String {
        let day = time.div_euclid(DAY);
        self.fill("clock-date", [("weekday", (day % 7).into()), ("day", (day + 1).into())])
    }

    pub fn refusal(&self, game: &Game, error: CommandError) -> String {
        match error {
            CommandError::Refused(refusal) => self.say(match refusal.why {
                Obstacle::OffMap => "refused-off-map",
                Obstacle::Building => "refused-building",
                Obstacle::Road | Obstacle::NoCrossing => "refused-road",
                Obstacle::Track => "refused-track",
                Obstacle::Water => "refused-water",
                Obstacle::NeedsWater => "refused-needs-water",
                Obstacle::NoHeadroom => "refused-headroom",
                Obstacle::NeedsPlainTrack => "refused-needs-plain-track",
                Obstacle::AtPlatform => "refused-at-platform",
                Obstacle::TooSteep => "refused-too-steep",
                Obstacle::NoWay => "refused-no-way",
                Obstacle::TooShort => "refused-too-short",
                Obstacle::TooLong => "refused-too-long",
            }),
            CommandError::Line(error) => self.say(match error {
                LineError::Stops => "refused-stops",
                LineError::RepeatedStop => "refused-repeated-stop",
                LineError::MissingStation => "refused-missing-station",
                LineError::Cars => "refused-cars",
                LineError::Trains => "refused-trains",
                LineError::Interval => "refused-interval",
            }),
            CommandError::Route(error) => self.plan_error(game, error),
            CommandError::TrainTooNear(train, _) => {
                self.fill("refused-train-near", [("train", game.train_name(train).into())])
            }
            CommandError::StationInUse(station, line) => {
                let line = game.line(line).map_or("", |line| &line.name);
                self.fill(
                    "refused-station-in-use",
                    [("station", game.world().station_name(station).into()), ("line", line.into())],
                )
            }
            CommandError::TooDear(short) => {
                self.fill("refused-too-dear", [("short", money(short).into())])
            }
            CommandError::NotStanding => self.say("refused-not-standing"),
            CommandError::Nothing => self.say("refused-nothing"),
            CommandError::Outdated => self.say("refused-outdated"),
        }
    }

    pub fn plan_error(&self, game: &Game, error: PlanError) -> String {
        let name = |station| game.world().station_name(station).into();
        match error {
            PlanError::NoPlatform { station, tiles } => {
                self.fill("no-platform", [("station", name(station)), ("tiles", tiles.into())])
            }
            PlanError::NoRoute { from, to } => {
                self.fill("no-route", [("from", name(from)), ("to", name(to))])
            }
        }
    }

    /// What a train is doing, or what it waits for.
    pub fn status(&self, game: &Game, status: &TrainStatus) -> String {
        let key = match &status.wait {
            None => "train-running",
            Some(Wait::Boarding) => "wait-boarding",
            Some(Wait::Departure(_)) if status.is_on_track => "wait-departure",
            Some(Wait::Departure(_)) => "wait-stabled",
            Some(Wait::Spacing) => "wait-spacing",
            Some(Wait::Track(_)) if status.is_on_track => "wait-track",
            Some(Wait::Track(_)) => "wait-room",
            Some(Wait::Overtaking(_)) => "wait-overtaking",
            Some(Wait::Connection(_)) => "wait-connection",
            Some(Wait::NoRoute) => "wait-no-route",
            Some(Wait::Held) => "wait-held",
            Some(Wait::NoService) => "wait-no-service",
        };
        let other =
            status.wait.as_ref().and_then(Wait::other_train).map(|train| game.train_name(train));
        let time = if let Some(Wait::Departure(time)) = status.wait { time } else { 0 };
        self.fill(
            key,
            [
                ("station", game.world().station_name(status.station).into()),
                ("speed", (status.speed_kmh.round() as i32).into()),
                ("train", other.unwrap_or_default().into()),
                ("time", TimeOfDay::of(time).to_string().into()),
            ],
        )
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;
    use std::path::Path;

    use super::*;

    fn sources(folder: &Path) -> String {
        let paths = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
        paths
            .map(|path| {
                if path.is_dir() { sources(&path) } else { std::fs::read_to_string(path).unwrap() }
            })
            .collect()
    }

    #[test]
    fn every_key_in_the_code_has_a_text_and_every_text_is_used() {
        let code = sources(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src/game"));
        let is_key = |word: &&str| {
            word.contains('-')
                && word
                    .split('-')
                    .all(|part| !part.is_empty() && part.bytes().all(|b| b.is_ascii_lowercase()))
        };
        let used: BTreeSet<&str> = code.split('"').filter(is_key).collect();
        let keys = ENGLISH.lines().filter_map(|line| Some(line.split_once(" =")?.0));
        let written: BTreeSet<&str> =
            keys.filter(is_key).filter(|key| !key.starts_with("name-")).collect();
        assert_eq!(used.symmetric_difference(&written).collect::<Vec<_>>(), [] as [&&str; 0]);
    }

    #[test]
    fn money_is_grouped_in_thousands() {
        assert_eq!([0, 999, -1_234_567].map(money), ["¥0", "¥999", "−¥1,234,567"]);
    }
}
