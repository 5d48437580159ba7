//! The scenario that a game began as, and the text of one that the editor has changed.

use std::sync::{Arc, OnceLock};

use ensen_sim::Game;
use ensen_world::World;

use super::splice::{layout, splice};
use super::{Edits, LineSpec, Scenario};
use crate::ron_text::Source;
use crate::{FileError, Progress};

pub struct Origin {
    text: String,
    /// Built again when it is first needed, for a game that comes from a save.
    built: OnceLock<Built>,
}

pub(super) struct Built {
    /// The map before its `edits`.
    pub base: World,
    pub lines: Vec<LineSpec>,
}

impl Origin {
    pub(crate) fn of(text: String) -> Arc<Self> {
        Arc::new(Self { text, built: OnceLock::new() })
    }

    pub(super) fn with(text: String, built: Built) -> Arc<Self> {
        Arc::new(Self { text, built: built.into() })
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// The text with just those fields rewritten in which `game` now differs from it.
    pub fn revised(&self, game: &Game) -> Result<String, FileError> {
        // RON finds the end of a value only if a comment after it has a line break.
        let (game, source) =
            (game.afresh(), Source::new(&game.brief().title, format!("{}\n", self.text))?);
        let old: Scenario = source.parse()?;
        if self.built.get().is_none() {
            let built = old
                .build(game.world().catalogue(), &Progress::default())
                .map_err(|faults| source.locate(faults))?
                .1;
            self.built.get_or_init(|| built);
        }
        let (Built { base, lines: old_lines }, brief) = (self.built.wait(), game.brief());
        let stock: Vec<String> = brief
            .stock
            .iter()
            .map(|&stock| game.world().catalogue().stock[usize::from(stock)].name.clone())
            .collect();

        let mut changes = Vec::new();
        macro_rules! compare {
            ($($name:literal: $old:expr, $new:expr, $depth:literal;)*) => {$(
                let new = layout(&$new, $depth);
                changes.extend((layout(&$old, $depth) != new).then_some(($name, new)));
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
            "lines": old_lines, LineSpec::all_of(&game), 1;
            "edits": old.edits, Edits::between(base, game.world()), 2;
        }
        let mut text = splice(&source, &changes)
            .ok_or_else(|| FileError::new(&brief.title, "its text is not a list of fields"))?;
        text.pop();
        Ok(text)
    }
}
