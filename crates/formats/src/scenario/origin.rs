//! The scenario that a game began as, and the text of one that the editor has changed.

use std::sync::{Arc, OnceLock};

use ensen_files::ron_text::Source;
use ensen_files::{FileError, Progress};
use ensen_sim::Game;

use super::fit::Typed;
use super::site::Built;
use super::splice::splice;
use super::{Finding, Scenario, build};

pub struct Origin {
    text: String,
    findings: Vec<Finding>,
    /// Outside the editor, it is built when first needed.
    typed: OnceLock<Typed>,
}

impl Origin {
    pub(crate) fn of(text: String) -> Arc<Self> {
        Arc::new(Self { text, findings: Vec::new(), typed: OnceLock::new() })
    }

    pub(super) fn with(source: &Source, scenario: Scenario, built: Built) -> (Game, Arc<Self>) {
        let findings = built.findings.located(source, &scenario);
        let (game, typed) = Typed::of(scenario, built);
        (game, Arc::new(Self { text: source.text().to_owned(), findings, typed: typed.into() }))
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// As the editor found them on opening it.
    pub fn findings(&self) -> &[Finding] {
        &self.findings
    }

    /// If two drafts of a file differ in this, the editor has made room for an entry with a fault.
    pub fn left_out(&self) -> Vec<String> {
        self.typed.get().map(Typed::left_out).unwrap_or_default()
    }

    /// The scenario that gives `game`, with all the entries of this one that still hold.
    pub fn fitted_to(&self, game: &Game) -> Result<Scenario, FileError> {
        let title = &game.rules().title;
        if self.typed.get().is_none() {
            let source = Source::new(title, self.text.as_bytes())?;
            let (scenario, built) =
                build(&source, game.world().catalogue(), (&Progress::default(), true))?;
            self.typed.get_or_init(|| Typed::of(scenario, built).1);
        }
        self.typed.wait().fitted_to(&game.afresh()).map_err(|cause| FileError::new(title, cause))
    }

    /// The text in the latest version, with just those entries rewritten in which `game` now differs.
    pub fn revised(&self, game: &Game) -> Result<String, FileError> {
        let new = self.fitted_to(game)?;
        splice(&self.text, &self.typed.wait().scenario, &new).ok_or_else(|| {
            FileError::new(&game.rules().title, "its text cannot take these changes")
        })
    }
}
