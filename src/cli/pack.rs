//! `ensen pack`.

use std::path::{Path, PathBuf};

use clap::Args;
use ensen_content::Content;
use ensen_formats::{Opened, open_draft};
use ensen_sim::{Actor, Command, ScenarioRules};
use serde_json::{Value, json};

#[derive(Args)]
pub struct Pack {
    file: PathBuf,
    /// With a name that ends in `.ensenpack`, a double click opens it
    #[arg(short, long, value_name = "ZIP")]
    output: PathBuf,
    /// In place of the scenario's own `author`
    #[arg(long, value_name = "NAME")]
    author: Option<String>,
    /// In place of the scenario's own `licence`
    #[arg(long, value_name = "TERMS", alias = "license")]
    licence: Option<String>,
}

impl Pack {
    pub fn run(self, content: &Content, folder: &Path) -> anyhow::Result<Value> {
        super::values::check_not_replacing(&self.file, &self.output)?;
        ensen_formats::check(&self.file, &content.catalogue)?;
        let Opened { mut game, origin, .. } =
            open_draft(&self.file, &content.catalogue, &Default::default())?;
        let old = game.rules().clone();
        let rules = ScenarioRules {
            author: self.author.unwrap_or(old.author.clone()),
            licence: self.licence.unwrap_or(old.licence.clone()),
            ..old.clone()
        };
        if rules != old {
            game.apply(Actor::Editor, &Command::SetRules(Box::new(rules.clone())))?;
        }
        let pack = crate::sharing::pack(&game, &origin, folder, &self.output)?;
        for (field, _) in [("author", &rules.author), ("licence", &rules.licence)]
            .iter()
            .filter(|it| it.1.is_empty())
        {
            eprintln!("warning: the pack names no {field}; give --{field}");
        }
        Ok(json!({
            "title": rules.title,
            "author": rules.author,
            "licence": rules.licence,
            "content": Vec::from_iter(pack.bundle.keys()),
        }))
    }
}
