//! The scenario that a game began as, and the text of one that the editor has changed.

use std::sync::{Arc, OnceLock};

use ensen_sim::Game;
use ensen_world::World;

use super::splice::{layout, splice};
use super::{Edits, LineSpec, Scenario};
use ensen_files::ron_text::{Source, options};
use ensen_files::{FileError, Progress};

pub struct Origin {
    text: String,
    /// The map before its `edits`. For a game that comes from a save, it is built when first needed.
    base: OnceLock<World>,
}

impl Origin {
    pub(crate) fn of(text: String) -> Arc<Self> {
        Arc::new(Self { text, base: OnceLock::new() })
    }

    pub(super) fn with(text: String, base: World) -> Arc<Self> {
        Arc::new(Self { text, base: base.into() })
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// The text with just those values rewritten in which `game` now differs from it.
    pub fn revised(&self, game: &Game) -> Result<String, FileError> {
        // RON finds the end of a value only if a comment after it has a line break.
        let (game, source) =
            (game.afresh(), Source::new(&game.rules().title, format!("{}\n", self.text))?);
        let old: Scenario = source.parse()?;
        if self.base.get().is_none() {
            let base = old
                .build(game.world().catalogue(), &Progress::default())
                .map_err(|faults| source.locate(faults))?
                .1;
            self.base.get_or_init(|| base);
        }
        let (base, rules) = (self.base.wait(), game.rules());
        let stock: Vec<String> = rules
            .stock
            .iter()
            .map(|&stock| game.world().catalogue().stock[usize::from(stock)].name.clone())
            .collect();

        let mut changes = Vec::new();
        macro_rules! compare {
            ($($name:literal: $old:expr, $new:expr, $depth:literal;)*) => {$(
                let texts = [layout(&$old, $depth), layout(&$new, $depth)];
                changes.extend((texts[0] != texts[1]).then_some(($name, texts)));
            )*};
        }
        compare! {
            "title": old.title, rules.title, 0;
            "description": old.description, rules.description, 0;
            "translations": old.translations, rules.translations, 1;
        "day": old.day, rules.day, 0;
            "start": old.start, rules.start, 0;
            "clock_rate": old.clock_rate, rules.clock_rate, 0;
            "money": old.money, rules.money, 0;
            "credit": old.credit, rules.credit, 0;
            "camera": old.camera, rules.camera, 0;
            "stock": old.stock, stock, 0;
            "goals": old.goals, rules.goals, 1;
            "deadline": old.deadline, rules.deadline, 0;
            "lines": old.lines, LineSpec::revised(&old.lines, &game), 1;
            "edits": old.edits, Edits::between(base, game.world()), 2;
        }
        // Nothing is written that would not be read again.
        let is_scenario = |text: &String| options().from_str::<Scenario>(text).is_ok();
        let mut text = splice(source.text(), &changes)
            .filter(is_scenario)
            .ok_or_else(|| FileError::new(&rules.title, "its text cannot take these changes"))?;
        text.pop();
        Ok(text)
    }
}
