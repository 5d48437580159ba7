//! `ensen simulate` and `ensen running-time`.

use std::path::{Path, PathBuf};

use clap::Args;
use cpu_time::ProcessTime;
use ensen_files::{Content, Opened, open, running_time_of, write_save};
use ensen_sim::{DAY, Event, Game, TICKS_PER_SECOND, TimeOfDay};
use ensen_world::TILE_METRES;
use indicatif::ProgressIterator;
use serde_json::{Value, json};

#[derive(Args)]
pub struct Simulate {
    file: PathBuf,
    /// Of train time
    #[arg(long, value_name = "N")]
    seconds: u32,
    /// Save the game at the end
    #[arg(short, long, value_name = "SAVE")]
    output: Option<PathBuf>,
    /// List each arrival and departure on standard error
    #[arg(long)]
    log: bool,
}

impl Simulate {
    pub fn run(self) -> anyhow::Result<Value> {
        const SECONDS_PER_UPDATE: u32 = 60;
        let Opened { title, outlook, mut game } =
            open(&self.file, &Content::built_in()?.catalogue)?;
        let started = ProcessTime::now();
        for done in (0..self.seconds).step_by(SECONDS_PER_UPDATE as usize).progress() {
            let ticks = u64::from((self.seconds - done).min(SECONDS_PER_UPDATE)) * TICKS_PER_SECOND;
            for _ in 0..ticks {
                game.tick();
                if self.log {
                    game.events().iter().for_each(|&event| eprintln!("{}", describe(&game, event)));
                }
            }
        }
        let (cpu_seconds, tally) = (started.elapsed().as_secs_f64(), game.tally());
        for jam in game.jams() {
            let names: Vec<String> =
                jam.trains.iter().map(|&train| game.train_name(train)).collect();
            eprintln!("{:?}: {}", jam.kind, names.join(" waits for "));
        }
        if let Some(output) = &self.output {
            write_save(output, &title, outlook, &game)?;
        }
        Ok(json!({
            "trains": game.train_ids().count(),
            "trains_on_track": game.train_ids().filter(|&id| game.reservation(id).next().is_some()).count(),
            "train_tiles": tally.metres / TILE_METRES,
            "share_in_motion": tally.ticks_moving as f64 / tally.ticks_on_track.max(1) as f64,
            "deadlocks": tally.deadlocks,
            // Towns have no inhabitants, so nobody travels.
            "passengers_delivered": 0,
            "population": 0,
            "money": game.money(),
            "cpu_seconds": cpu_seconds,
            "state_hash": super::report::hash(&game),
        }))
    }
}

fn describe(game: &Game, event: Event) -> String {
    let (Event::Arrived { train, station, .. } | Event::Departed { train, station }) = event;
    let (now, station) = (game.clock().now(), game.world().station_name(station));
    let what = match event {
        Event::Arrived { platform, .. } => format!("arrives at {station}, platform {platform}"),
        Event::Departed { .. } => format!("leaves {station}"),
    };
    let late = game.status(train).map(|status| status.delay / 60).filter(|&minutes| minutes > 0);
    let late = late.map(|minutes| format!(", {minutes} min late")).unwrap_or_default();
    format!(
        "day {} {}:{:02} {} {what}{late}",
        now / DAY + 1,
        TimeOfDay::of(now),
        now % 60,
        game.train_name(train)
    )
}

pub fn running_time(file: &Path) -> anyhow::Result<Value> {
    Ok(json!({ "seconds": running_time_of(file)? }))
}
