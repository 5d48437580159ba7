//! `ensen simulate` and `ensen running-time`.

use std::path::{Path, PathBuf};

use clap::Args;
use cpu_time::ProcessTime;
use ensen_content::Content;
use ensen_formats::{Script, open, running_time_of, write_save};
use ensen_sim::{
    Clock, Event, Game, Goal, JamKind, Outcome, Standing, Strength, TICKS_PER_SECOND, TimeOfDay,
};
use ensen_world::{RunsOn, TILE_METRES};
use indicatif::ProgressIterator;
use serde_json::{Value, json};

const JAMS_TOLD: usize = 10;

#[derive(Args)]
pub struct Simulate {
    file: PathBuf,
    /// Of train time, to the nearest quarter
    #[arg(long, value_name = "N", value_parser = super::values::seconds)]
    seconds: f64,
    /// Save the game at the end
    #[arg(short, long, value_name = "SAVE")]
    output: Option<PathBuf>,
    /// List each arrival and departure on standard error
    #[arg(long)]
    log: bool,
    /// Sum up each day on standard error
    #[arg(long)]
    daily: bool,
    /// Make the moves that a file lists, each at its time
    #[arg(long, value_name = "FILE")]
    script: Option<PathBuf>,
    /// The computer runs the player's company
    #[arg(long, value_name = "STRENGTH", num_args = 0..=1, require_equals = true, default_missing_value = "strong", value_parser = ["weak", "fair", "strong"])]
    autoplay: Option<String>,
}

impl Simulate {
    pub fn run(self, content: &Content) -> anyhow::Result<Value> {
        const TICKS_PER_UPDATE: usize = 240;
        let ticks = (self.seconds * TICKS_PER_SECOND as f64).round() as usize;
        let mut opened = open(&self.file, &content.catalogue)?;
        let (game, mut script) =
            (&mut opened.game, self.script.as_deref().map(Script::read).transpose()?);
        game.set_autoplay(self.autoplay.as_deref().map(|strength| match strength {
            "weak" => Strength::Weak,
            "fair" => Strength::Fair,
            _ => Strength::Strong,
        }));
        let arrived_before = game.passengers().census().arrived;
        let (tonnes_before, mut boardings) = (game.freight().tonnage().clone(), [0; 3]);
        let (started, mut standings) = (ProcessTime::now(), Vec::new());
        for done in (0..ticks).step_by(TICKS_PER_UPDATE).progress() {
            for _ in 0..(ticks - done).min(TICKS_PER_UPDATE) {
                script.as_mut().map_or(Ok(()), |script| script.play(game))?;
                let (day, hour) = (game.clock().day(), game.clock().now() / 3600);
                game.tick();
                count_boardings(game, &mut boardings);
                if self.daily && game.clock().now() / 3600 != hour {
                    note_goals(game, &mut standings);
                }
                if self.daily && game.clock().day() != day {
                    eprintln!("day {day}: {}", sum_up(game, &std::mem::take(&mut standings)));
                }
                if self.log {
                    for words in game.events().iter().filter_map(|event| describe(game, event)) {
                        eprintln!("{words}");
                    }
                }
            }
        }
        game.set_autoplay(None);
        let (cpu_seconds, tally) = (started.elapsed().as_secs_f64(), game.rail().tally());
        for jam in game.rail().jams().take(JAMS_TOLD) {
            let names: Vec<String> =
                jam.trains.iter().map(|&train| game.rail().train_name(train)).collect();
            let kind = match jam.kind {
                JamKind::Deadlock => "deadlock",
                JamKind::ShutOut => "shut out",
                JamKind::NoRoom => "no room",
            };
            eprintln!("{kind}: {}", names.join(" waits for "));
        }
        if game.rail().jams().count() > JAMS_TOLD {
            eprintln!("and {} more", game.rail().jams().count() - JAMS_TOLD);
        }
        let census = game.passengers().census();
        let outcome = match game.outcome() {
            None => "undecided".to_owned(),
            Some(Outcome::Won { day }) => format!("won on day {day}"),
            Some(Outcome::TooLate) => "too late".to_owned(),
            Some(Outcome::Bankrupt) => "bankrupt".to_owned(),
        };
        let on_track = game.fleet().ids().filter(|&id| game.rail().run_of(id).is_some());
        let freight = game.freight().tonnage().iter().filter_map(|(&cargo, it)| {
            let tonnes = it.by_rail - tonnes_before.get(&cargo).map_or(0, |it| it.by_rail);
            (tonnes > 0)
                .then(|| (game.world().catalogue().cargo(cargo).name.clone(), tonnes.into()))
        });
        let result = json!({
            "trains": game.fleet().ids().count(),
            "trains_on_track": on_track.count(),
            "train_tiles": tally.metres / TILE_METRES,
            "share_in_motion": tally.ticks_moving as f64 / tally.ticks_on_track.max(1) as f64,
            "deadlocks": tally.deadlocks,
            "withdrawn": tally.stepped_aside,
            "on_time_share": (tally.timed > 0).then(|| tally.on_time as f64 / tally.timed as f64),
            "passengers_delivered": census.arrived - arrived_before,
            "boardings": {"rail": boardings[0], "tram": boardings[1], "bus": boardings[2]},
            "freight_delivered": Value::Object(freight.collect()),
            "set_out": census.set_out,
            "arrived": census.arrived,
            "travelling": game.passengers().travelling(),
            "gave_up": census.gave_up,
            "population": game.population(),
            "outcome": outcome,
            "grade": game.grade().map(|grade| format!("{grade:?}").to_lowercase()),
            "events": Vec::from_iter(game.story().map(|(event, _)| &event.name)),
            "money": game.money(),
            "year": game.year(),
            "companies": Vec::from_iter(game.economy().companies().map(|(id, company)| {
                let lines = game.lines().filter(|(line, _)| game.line_owner(*line) == Some(id));
                json!({"lines": lines.count(), "worth": company.worth(), "profit_yesterday": company.days.back().map(|day| day.profit())})
            })),
            "cpu_seconds": cpu_seconds,
            "state_hash": super::report::hash(game),
        });
        self.output
            .iter()
            .try_for_each(|output| write_save(output, &opened, Default::default()))?;
        Ok(result)
    }
}

/// By rail, tram and bus. All who have just got on a vehicle are aboard from the stop that it leaves.
fn count_boardings(game: &Game, boardings: &mut [u64; 3]) {
    for event in game.events() {
        let &Event::Departed { vehicle, station, .. } = event else { continue };
        let vehicle = &game.fleet()[vehicle];
        let mode = match vehicle.formation.stock(game.world().catalogue()).runs_on {
            RunsOn::Road => 2,
            RunsOn::Tramway => 1,
            RunsOn::Railway | RunsOn::TramwayAndRailway => 0,
        };
        let new = vehicle.aboard.iter().rev().take_while(|it| it.from == station);
        boardings[mode] += new.map(|it| u64::from(it.load.count)).sum::<u64>();
    }
}

/// As they are now, but a link as at its best hour of the day: at night there may be no train.
fn note_goals(game: &Game, standings: &mut Vec<Standing>) {
    let noted = game.tasks().into_iter().enumerate().map(|(index, task)| {
        let (now, earlier) = (game.standing_of(&task), standings.get(index).copied());
        let is_better = |earlier: &Standing| {
            earlier.value.is_some_and(|value| now.value.is_none_or(|now| value < now))
        };
        earlier
            .filter(|earlier| matches!(task.goal, Goal::Link { .. }) && is_better(earlier))
            .unwrap_or(now)
    });
    *standings = noted.collect();
}

fn sum_up(game: &Game, standings: &[Standing]) -> String {
    let (day, company) = (game.last_day(), game.company());
    let goals =
        game.tasks().into_iter().map(|it| it.goal).zip(standings).map(|(goal, standing)| {
            let value = standing.value.map_or("none".to_owned(), |value| value.to_string());
            format!("; {goal:?} is at {value}{}", if standing.is_met { ", met" } else { "" })
        });
    format!(
        "population {}, arrived {}, gave up {}, profit {}, cash {}, loan {}{}",
        day.population,
        day.arrived,
        day.gave_up,
        day.profit,
        game.money(),
        company.loan,
        goals.collect::<String>()
    )
}

fn describe(game: &Game, event: &Event) -> Option<String> {
    let (Event::Arrived { vehicle: train, station, .. }
    | Event::Departed { vehicle: train, station, .. }) = *event
    else {
        return None;
    };
    let (now, station) = (game.clock().now(), game.world().station_name(station));
    let what = match event {
        Event::Arrived { platform, .. } => format!("arrives at {station}, platform {platform}"),
        _ => format!("leaves {station}"),
    };
    let delay = match *event {
        Event::Departed { call, .. } => game.rail().delay_leaving(train, call),
        _ => game.rail().status(train).map(|status| status.delay),
    };
    let late = delay.map(|seconds| seconds / 60).filter(|&minutes| minutes > 0);
    let late = late.map(|minutes| format!(", {minutes} min late")).unwrap_or_default();
    Some(format!(
        "day {} {}:{:02} {} {what}{late}",
        Clock::day_of(now),
        TimeOfDay::of(now),
        now % 60,
        game.rail().train_name(train)
    ))
}

pub fn running_time(file: &Path) -> anyhow::Result<Value> {
    Ok(json!({ "seconds": running_time_of(file)? }))
}
