//! A recent copy of a game and every command since, from which a crash is survived and replayed.

use std::path::{Path, PathBuf};

use ensen_sim::{Command, TICKS_PER_SECOND};

use crate::ron_text::{VERSION, options};
use crate::{FileError, Opened, SAVE_EXTENSION, write_atomically, write_save};

#[derive(Clone)]
pub struct Logbook {
    start: Opened,
    /// Each with the tick at which it was given.
    commands: Vec<(u64, Command)>,
    /// The last tick, and the number of commands, that the game is known to have come through.
    reached: (u64, usize),
}

impl Logbook {
    pub fn new(start: Opened) -> Self {
        Self { reached: (start.game.clock().tick, 0), start, commands: Vec::new() }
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
        for path in [&rescue.with_file_name(&start), rescue] {
            write_save(path, &self.start, Default::default())?;
        }
        let seconds = (self.reached.0 - self.start.game.clock().tick) / TICKS_PER_SECOND + 60;
        let command =
            format!("ensen simulate \"{start}\" --script \"{report}\" --seconds {seconds}");
        let heading = format!(
            "Ensen {} stopped:\n{cause}\n\nTo replay it, run this in this folder:\n{command}",
            env!("CARGO_PKG_VERSION")
        );
        write_atomically(&rescue.with_file_name(&report), |file| {
            heading.lines().try_for_each(|line| writeln!(file, "// {line}"))?;
            writeln!(file, "(version: {VERSION}, moves: [")?;
            for (tick, command) in &self.commands {
                let command = options().to_string(command).map_err(std::io::Error::other)?;
                writeln!(
                    file,
                    "    Do(tick: {tick}, editing: {}, command: {command}),",
                    self.start.game.is_editing
                )?;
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
            run_to(&mut opened.game, *tick);
            // What was refused then is refused again.
            opened.game.apply(command).ok();
        }
        run_to(&mut opened.game, self.reached.0);
        opened
    }
}
