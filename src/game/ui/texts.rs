//! Every word that a player sees comes from a translation file, by its key.

use bevy::prelude::*;
use ensen_sim::{ClockTime, DAY};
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
pub fn grouped(count: u64) -> String {
    let digits = count.to_string();
    let groups: Vec<_> = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
    groups.join(",")
}

pub fn money(amount: i64) -> String {
    format!("{}¥{}", if amount < 0 { "−" } else { "" }, grouped(amount.unsigned_abs()))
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

    /// To the nearest.
    pub fn minutes(&self, seconds: ClockTime) -> String {
        self.fill("so-many-minutes", [("minutes", ((seconds + 30) / 60).into())])
    }

    pub fn saved_as(&self, path: &std::path::Path) -> String {
        self.fill("saved-as", [("path", path.display().to_string().into())])
    }

    pub fn date(&self, time: ClockTime) -> String {
        let day = time.div_euclid(DAY);
        self.fill("clock-date", [("weekday", (day % 7).into()), ("day", (day + 1).into())])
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
