//! The scenario that a game began as, and the text of one that the editor has changed.

use std::sync::{Arc, OnceLock};

use ensen_sim::Game;
use ensen_world::World;

use super::splice::{layout, splice};
use super::{Edits, LineSpec, Scenario};
use crate::ron_text::{Source, options};
use crate::{FileError, Progress};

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
            (game.afresh(), Source::new(&game.brief().title, format!("{}\n", self.text))?);
        let old: Scenario = source.parse()?;
        if self.base.get().is_none() {
            let base = old
                .build(game.world().catalogue(), &Progress::default())
                .map_err(|faults| source.locate(faults))?
                .1;
            self.base.get_or_init(|| base);
        }
        let (base, brief) = (self.base.wait(), game.brief());
        let stock: Vec<String> = brief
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
            "title": old.title, brief.title, 0;
            "description": old.description, brief.description, 0;
            "translations": old.translations, brief.translations, 1;
        "day": old.day, brief.day, 0;
            "start": old.start, brief.start, 0;
            "clock_rate": old.clock_rate, brief.clock_rate, 0;
            "money": old.money, brief.money, 0;
            "credit": old.credit, brief.credit, 0;
            "camera": old.camera, brief.camera, 0;
            "stock": old.stock, stock, 0;
            "goals": old.goals, brief.goals, 1;
            "deadline": old.deadline, brief.deadline, 0;
            "lines": old.lines, LineSpec::revised(&old.lines, &game), 1;
            "edits": old.edits, Edits::between(base, game.world()), 2;
        }
        // Nothing is written that would not be read again.
        let is_scenario = |text: &String| options().from_str::<Scenario>(text).is_ok();
        let mut text = splice(source.text(), &changes)
            .filter(is_scenario)
            .ok_or_else(|| FileError::new(&brief.title, "its text cannot take these changes"))?;
        text.pop();
        Ok(text)
    }
}
