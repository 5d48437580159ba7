//! `ensen diagram`, `ensen route-map` and `ensen timetable`.

use std::path::{Path, PathBuf};

use anyhow::Context;
use clap::Args;
use ensen_content::Content;
use ensen_formats::{open, write_diagram, write_line_sheet, write_route_map, write_station_sheet};
use ensen_planning::{Forecast, Journal, RouteMap, Survey};
use ensen_sim::{DAY, Game, LineId};
use indicatif::{ProgressBar, ProgressFinish};
use serde_json::{Value, json};

/// With more stations than this, a whole day of passengers would take long, and adds only seconds to some stops.
const LARGE_RAILWAY: usize = 60;

#[derive(Args)]
pub struct Diagram {
    file: PathBuf,
    /// By default, the first
    #[arg(long, value_name = "NAME")]
    line: Option<String>,
    #[arg(short, long, value_name = "SVG")]
    output: PathBuf,
}

#[derive(Args)]
pub struct Sheet {
    file: PathBuf,
    /// By default, the first
    #[arg(long, value_name = "NAME")]
    line: Option<String>,
    /// A station's departures, instead of a line's trips
    #[arg(long, value_name = "NAME", conflicts_with = "line")]
    station: Option<String>,
    #[arg(short, long, value_name = "CSV")]
    output: PathBuf,
}

fn survey(game: &Game, name: Option<&str>) -> anyhow::Result<(LineId, Survey)> {
    anyhow::ensure!(game.lines().next().is_some(), "the file has no lines");
    let found = game.lines().find(|(_, line)| name.is_none_or(|name| line.name == name));
    let names = game.lines().map(|(_, line)| line.name.as_str());
    let (id, line) =
        found.with_context(|| ensen_files::unknown("line", name.unwrap_or_default(), names))?;
    Ok((
        id,
        Survey::along(game, id)
            .with_context(|| format!("{:?} has no track to run on", line.name))?,
    ))
}

pub fn route_map(file: &Path, output: &Path, content: &Content) -> anyhow::Result<Value> {
    let game = open(file, &content.catalogue)?.game;
    let map = RouteMap::of(&game.adapted());
    anyhow::ensure!(!map.stations.is_empty(), "the file has no lines that can run");
    write_route_map(output, &game, &map)?;
    Ok(json!({ "stations": map.stations.len() }))
}

fn run_a_day(game: Game) -> Option<Forecast> {
    let progress = ProgressBar::new(100).with_finish(ProgressFinish::AndClear);
    Forecast::of(game, |share| {
        progress.set_position((share * 100.0) as u64);
        true
    })
}

impl Diagram {
    pub fn run(&self, content: &Content) -> anyhow::Result<Value> {
        let game = open(&self.file, &content.catalogue)?.game;
        let (_, survey) = survey(&game, self.line.as_deref())?;
        // Where trains with no timetable will be is known only by running them.
        let is_untimed = survey.schedules().any(|(_, schedule)| schedule.line.timetable.is_none());
        let journal = if !is_untimed {
            Journal::default()
        } else if game.world().stations().count() > LARGE_RAILWAY {
            Journal::of_lines_alone(&game, survey.schedules().map(|(id, _)| id))
        } else {
            run_a_day(game.clone()).map_or_default(|day| day.journal)
        };
        write_diagram(&self.output, &game, &survey, &journal)?;
        let now = game.clock().now();
        Ok(json!({
            "stations": survey.corridor.stations.len(),
            "lines": survey.schedules().count(),
            "conflicts": survey.conflicts(now..now + DAY).len(),
        }))
    }
}

impl Sheet {
    pub fn run(&self, content: &Content) -> anyhow::Result<Value> {
        let game = open(&self.file, &content.catalogue)?.game;
        if let Some(name) = &self.station {
            let found = game.world().stations().find(|(_, station)| station.name == *name);
            let names = game.world().stations().map(|(_, station)| station.name.as_str());
            let (station, _) =
                found.with_context(|| ensen_files::unknown("station", name, names))?;
            write_station_sheet(&self.output, &game, station)?;
        } else {
            let (id, survey) = survey(&game, self.line.as_deref())?;
            let timed = survey.schedule(id).filter(|schedule| schedule.line.timetable.is_some());
            write_line_sheet(
                &self.output,
                &game,
                timed.context("that line has no timetable: its trains space themselves")?,
            )?;
        }
        Ok(json!({}))
    }
}
