//! Every word that a player sees comes from a translation file, by its key.

use std::collections::BTreeMap;

use bevy::prelude::*;
use ensen_art::Season;
use ensen_sim::{ClockTime, DAY, ScenarioRules, Words};
use ensen_world::StationId;
use fluent_bundle::concurrent::FluentBundle;
use fluent_bundle::{FluentResource, FluentValue};

use crate::game::input::controls::{Bindings, Control};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    English,
    Japanese,
}

impl Language {
    pub const ALL: [Self; 2] = [Self::English, Self::Japanese];

    /// From a tag such as `ja-JP`.
    pub fn of(tag: &str) -> Self {
        Self::ALL
            .into_iter()
            .find(|language| tag.starts_with(language.tag()))
            .unwrap_or(Self::English)
    }

    pub fn tag(self) -> &'static str {
        ["en", "ja"][self as usize]
    }

    /// In that language, so that whoever needs it can read it.
    pub fn name(self) -> &'static str {
        ["English", "日本語"][self as usize]
    }

    fn source(self) -> &'static str {
        [include_str!("../../../assets/text/en.ftl"), include_str!("../../../assets/text/ja.ftl")]
            [self as usize]
    }
}

#[derive(Resource)]
pub struct Texts {
    bundle: FluentBundle<FluentResource>,
    pub language: Language,
    keys: Bindings,
    /// What the open scenario calls its towns and stations in that language.
    pub names: BTreeMap<String, String>,
}

/// With a comma between thousands.
pub fn grouped(count: u64) -> String {
    let digits = count.to_string();
    let groups: Vec<_> = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
    groups.join(",")
}

pub fn money(amount: i64) -> String {
    if amount > ScenarioRules::UNLIMITED_MONEY / 2 {
        return "¥∞".to_owned();
    }
    format!("{}¥{}", if amount < 0 { "−" } else { "" }, grouped(amount.unsigned_abs()))
}

impl Texts {
    pub fn new(language: Language, keys: &Bindings) -> Self {
        let mut bundle =
            FluentBundle::new_concurrent(vec![language.tag().parse().expect("a language tag")]);
        bundle.set_use_isolating(false);
        let term = |control: &Control| {
            format!("-key-{} = {{ {:?} }}\n", control.name(), keys.of(*control).to_string())
        };
        for source in [Control::ALL.iter().map(term).collect(), language.source().to_owned()] {
            bundle.add_resource_overriding(
                FluentResource::try_new(source).expect("the built-in text parses"),
            );
        }
        Self { bundle, language, keys: keys.clone(), names: BTreeMap::new() }
    }

    /// A town's name or a station's.
    pub fn place<'a>(&'a self, name: &'a str) -> &'a str {
        self.names.get(name).map_or(name, String::as_str)
    }

    pub fn station<'a>(&'a self, world: &'a ensen_world::World, id: StationId) -> &'a str {
        self.place(world.station_name(id))
    }

    /// An author's words, with the player's own key in place of each `{tool-undo}` and the like.
    pub fn authored(&self, text: &ensen_sim::Text) -> String {
        Control::ALL.iter().fold(
            text.in_language(self.language.tag()).to_owned(),
            |words, control| {
                words.replace(
                    &format!("{{{}}}", control.name()),
                    &self.keys.of(*control).to_string(),
                )
            },
        )
    }

    /// A scenario's title and description.
    pub fn words(&self, rules: &ScenarioRules) -> Words {
        rules.words_in(self.language.tag())
    }

    pub fn season(&self, season: Season) -> String {
        self.say(
            ["season-spring", "season-summer", "season-autumn", "season-winter"][season as usize],
        )
    }

    pub fn say(&self, key: &str) -> String {
        self.fill(key, [])
    }

    pub fn fill<const N: usize>(&self, key: &str, values: [(&str, FluentValue); N]) -> String {
        let pattern = self.bundle.get_message(key).and_then(|message| message.value());
        debug_assert!(pattern.is_some(), "there is no text for {key:?}");
        let values = values.into_iter().collect();
        pattern
            .map_or(key.into(), |pattern| {
                self.bundle.format_pattern(pattern, Some(&values), &mut Vec::new())
            })
            .into_owned()
    }

    /// For content, which need not be translated: its name, if there is no text for it.
    pub fn name_of(&self, name: &str) -> String {
        let name = name.rsplit('/').next().unwrap_or(name);
        let key = format!("name-{name}");
        if self.bundle.has_message(&key) {
            return self.say(&key);
        }
        let mut letters = name.chars().map(|letter| if letter == '_' { ' ' } else { letter });
        letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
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
        let keys =
            Language::English.source().lines().filter_map(|line| Some(line.split_once(" =")?.0));
        let written: BTreeSet<&str> =
            keys.filter(is_key).filter(|key| !key.starts_with("name-")).collect();
        assert_eq!(used.symmetric_difference(&written).collect::<Vec<_>>(), [] as [&&str; 0]);
    }

    /// Each message's key, with the variables and terms that it names.
    fn messages(language: Language) -> BTreeMap<&'static str, BTreeSet<&'static str>> {
        let (mut messages, mut key) = (BTreeMap::<_, BTreeSet<_>>::new(), "");
        for line in
            language.source().lines().filter(|line| !line.starts_with('#') && !line.is_empty())
        {
            key = line
                .split_once(" =")
                .filter(|_| line.starts_with(char::is_alphabetic))
                .map_or(key, |(key, _)| key);
            let placed = line.split("{ ").skip(1).filter_map(|rest| rest.split(' ').next());
            messages.entry(key).or_default().extend(placed);
        }
        messages
    }

    #[test]
    fn every_language_has_every_text_with_all_that_it_names() {
        let (english, catalogue) =
            (messages(Language::English), ensen_content::Content::built_in().unwrap().catalogue);
        for language in Language::ALL {
            let (own, texts) = (messages(language), Texts::new(language, &Bindings::default()));
            assert!(
                own.keys().eq(english.keys()),
                "{language:?} lacks {:?}",
                english.keys().find(|key| !own.contains_key(*key))
            );
            for (key, placed) in &english {
                assert_eq!(&own[key], placed, "{language:?}: {key}");
                assert!(!texts.say(key).contains("{-"), "{language:?}: {key} names no control");
            }
            let names = catalogue
                .structures
                .iter()
                .map(|kind| &kind.name)
                .chain(catalogue.trees.iter().map(|kind| &kind.name));
            let freight = catalogue
                .cargoes
                .iter()
                .map(|it| &it.name)
                .chain(catalogue.wagons.iter().map(|it| &it.name));
            for name in names.chain(freight).chain(catalogue.stock.iter().map(|stock| &stock.name))
            {
                let name = name.trim_start_matches("industry/");
                assert!(
                    own.contains_key(format!("name-{name}").as_str()),
                    "{language:?} has no name for {name}"
                );
            }
        }
        for name in ensen_formats::built_in_names() {
            let game = ensen_formats::open(name.as_ref(), &catalogue).unwrap().game;
            assert!(game.rules().translations.contains_key("ja"), "{name} has no Japanese");
        }
    }

    #[test]
    fn a_tip_names_the_key_that_the_player_chose() {
        let keys = Bindings::read(
            &[(Control::Pause.name().to_owned(), "Shift+OpenCurlyBracket".to_owned())].into(),
        );
        assert_eq!(
            Texts::new(Language::English, &keys).say("tip-pause"),
            "Pause (Shift+OpenCurlyBracket)"
        );
    }

    #[test]
    fn money_is_grouped_in_thousands() {
        assert_eq!([0, 999, -1_234_567].map(money), ["¥0", "¥999", "−¥1,234,567"]);
    }
}
