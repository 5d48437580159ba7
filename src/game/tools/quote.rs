//! What would come of a command, worked out once and shown for as long as nothing changes.

use ensen_sim::{Actor, Command, CommandError, Effect, Game};
use ensen_world::{Refusal, TilePos};

use super::words;
use crate::game::render::ghost::Ghost;
use crate::game::widgets::Texts;

#[derive(Clone)]
pub struct Preview {
    pub command: Option<Command>,
    /// Of a command that is refused, what it would have built.
    pub effect: Option<Effect>,
    pub error: Option<CommandError>,
    pub words: String,
    pub cuts_a_line: bool,
    obstacles: Vec<TilePos>,
}

impl Preview {
    pub fn of(
        texts: &Texts,
        game: &Game,
        actor: Actor,
        proposed: Result<Command, Refusal>,
    ) -> Self {
        let prepared =
            proposed.clone().map_err(CommandError::from).and_then(|it| game.prepare(actor, &it));
        let (command, error) = (proposed.ok(), prepared.as_ref().err().copied());
        let mut preview = Self {
            command,
            effect: None,
            error,
            words: String::new(),
            cuts_a_line: false,
            obstacles: Vec::new(),
        };
        match (prepared, &preview.command) {
            (Ok(effect), Some(command)) => {
                let cut = effect.edit().map_or_default(|edit| game.lines_cut_by(edit));
                let warnings = cut.iter().take(3).map(|&(line, why)| {
                    texts.fill(
                        "preview-cuts",
                        [
                            ("line", game.rail().line_name(line).into()),
                            ("why", texts.route_error(game, why).into()),
                        ],
                    )
                });
                let lines = [words::describe(texts, game, command, &effect)]
                    .into_iter()
                    .chain(words::side_effects(texts, command, &effect))
                    .chain(warnings);
                preview.words = lines.collect::<Vec<_>>().join("\n");
                (preview.effect, preview.cuts_a_line) = (Some(effect), !cut.is_empty());
            }
            (_, command) => {
                let (edit, obstacles) = command.as_ref().map_or_default(|it| game.obstacles(it));
                let mut causes = Vec::new();
                for cause in error
                    .into_iter()
                    .chain(obstacles.iter().map(|&it| it.into()))
                    .map(|it| texts.refusal(game, it))
                {
                    causes.extend(Some(cause).filter(|it| !causes.contains(it)));
                }
                (preview.words, preview.obstacles) =
                    (causes.join("\n"), obstacles.iter().map(|it| it.at).collect());
                preview.effect = edit.pieces().next().is_some().then(|| Effect::Edit(edit.clone()));
            }
        }
        preview
    }

    pub fn draw(&self, ghost: &Ghost) {
        if let Some((command, effect)) = self.command.as_ref().zip(self.effect.as_ref()) {
            ghost.command(command, effect);
        }
        self.obstacles.iter().for_each(|&at| ghost.refused(at));
    }
}
