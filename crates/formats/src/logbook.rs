//! A recent copy of a game and every command since, from which a crash is survived and replayed.

use std::path::{Path, PathBuf};

use ensen_sim::{Actor, Command, TICKS_PER_SECOND};

use crate::{Opened, SAVE_EXTENSION, write_save};
use ensen_files::ron_text::options;
use ensen_files::{FileError, write_atomically};

#[derive(Clone)]
pub struct Logbook {
    start: Opened,
    actor: Actor,
    /// Each with the tick at which it was given.
    commands: Vec<(u64, Command)>,
    /// The last tick, and the number of commands, that the game is known to have come through.
    reached: (u64, usize),
}

impl Logbook {
    /// An undo cannot be noted, so a new one must begin after each.
    pub fn new(start: Opened, actor: Actor) -> Self {
        Self { actor, reached: (start.game.clock().tick, 0), start, commands: Vec::new() }
    }

    /// Call it before the command is carried out.
    pub fn note(&mut self, tick: u64, command: Command) {
        self.commands.push((tick, command));
    }

    /// The game has come through all that is noted, and up to `tick`.
    pub fn reach(&mut self, tick: u64) {
        self.reached = (tick, self.commands.len());
    }

    /// Writes three files, whose names begin as `rescue`'s does: the copy, a report that replays the
    /// commands on it, and the game as it last was whole. Gives the report's path.
    pub fn write(&self, rescue: &Path, cause: &str) -> Result<PathBuf, FileError> {
        let name = rescue.file_stem().unwrap_or_default().to_string_lossy();
        let (start, report) =
            (format!("{name} start.{SAVE_EXTENSION}"), format!("{name} report.ron"));
        // The rescue is there even if the replay below fails too.
        write_save(rescue, &self.start, Default::default())?;
        let mut first = self.start.clone();
        if let Some(draft) = first.draft.take() {
            first.game = draft.game;
        }
        write_save(&rescue.with_file_name(&start), &first, Default::default())?;
        let seconds = (self.reached.0 - self.start.game.clock().tick) / TICKS_PER_SECOND + 60;
        let command =
            format!("ensen simulate \"{start}\" --script \"{report}\" --seconds {seconds}");
        let heading = format!(
            "Ensen {} stopped:\n{cause}\n\nTo replay it, run this in this folder:\n{command}",
            env!("CARGO_PKG_VERSION")
        );
        write_atomically(&rescue.with_file_name(&report), |file| {
            heading.lines().try_for_each(|line| writeln!(file, "// {line}"))?;
            writeln!(file, "(version: {}, moves: [", crate::script::VERSION)?;
            let actor = options().to_string(&self.actor).map_err(std::io::Error::other)?;
            for (tick, command) in &self.commands {
                let command = options().to_string(command).map_err(std::io::Error::other)?;
                writeln!(file, "    Command(tick: {tick}, actor: {actor}, command: {command}),")?;
            }
            writeln!(file, "])")
        })?;
        self.write_game(rescue)?;
        Ok(rescue.with_file_name(report))
    }

    /// As it last was whole.
    pub fn write_game(&self, path: &Path) -> Result<(), FileError> {
        write_save(path, &self.replayed(), Default::default())
    }

    fn replayed(&self) -> Opened {
        let mut opened = self.start.clone();
        let run_to = |game: &mut ensen_sim::Game, tick: u64| {
            (game.clock().tick..tick).for_each(|_| game.tick())
        };
        for (tick, command) in &self.commands[..self.reached.1] {
            run_to(opened.shown_mut(), *tick);
            // What was refused then is refused again.
            opened.shown_mut().apply(self.actor, command).ok();
        }
        run_to(opened.shown_mut(), self.reached.0);
        opened
    }
}
