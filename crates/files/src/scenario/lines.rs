//! A scenario's lines, with their names turned into ids.

use std::collections::BTreeMap;

use ensen_sim::{Formation, Game, Hold, Line, LineId, PlanError, Stop};
use ensen_world::StationId;

use super::{LineSpec, Site};
use crate::error::unknown;
use crate::ron_text::{Fault, place};

impl Site<'_> {
    pub(super) fn lines(&mut self) -> Vec<Line> {
        let scenario = self.scenario;
        let stations = (0..)
            .map(StationId)
            .zip(&scenario.stations)
            .map(|(id, spec)| (spec.name.as_str(), id))
            .collect();
        if scenario.lines.len() > usize::from(u16::MAX) {
            self.faults.push((place!["lines"], format!("there are at most {} lines", u16::MAX)));
        }
        scenario
            .lines
            .iter()
            .enumerate()
            .filter_map(|(index, spec)| self.line(index, spec, &stations))
            .collect()
    }

    fn line(
        &mut self,
        index: usize,
        spec: &LineSpec,
        stations: &BTreeMap<&str, StationId>,
    ) -> Option<Line> {
        for name in spec.at.keys().filter(|name| !spec.stops.contains(name)) {
            let cause = unknown("stop of this line", name, spec.stops.iter().map(String::as_str));
            self.faults.push((place!["lines", index, "at", name.as_str()], cause));
        }
        let stops = spec.stops.iter().enumerate().map(|(number, name)| {
            let station = stations
                .get(name.as_str())
                .ok_or_else(|| unknown("station", name, stations.keys().copied()));
            let station = *self.note(place!["lines", index, "stops", number], station)?;
            let options = spec.at.get(name).cloned().unwrap_or_default();
            let hold = match (&options.overtaken_by, &options.connects_with) {
                (Some(_), Some(_)) => {
                    Err("a stop waits to be overtaken or for a connection, not both".to_owned())
                }
                (Some(other), _) => {
                    self.find_line(other).map(|other| Some(Hold::ToBeOvertakenBy(other)))
                }
                (_, Some(other)) => {
                    self.find_line(other).map(|other| Some(Hold::ToConnectWith(other)))
                }
                _ => Ok(None),
            };
            let hold = self.note(place!["lines", index, "at", name.as_str()], hold)?;
            Some(Stop {
                station,
                dwell: options.dwell.or(spec.dwell),
                platforms: options.platforms,
                hold,
            })
        });
        let stops: Vec<Option<Stop>> = stops.collect();
        let catalogue = self.world.catalogue().clone();
        let names = catalogue.stock.iter().map(|stock| stock.name.as_str());
        let stock =
            catalogue.find_stock(&spec.stock).ok_or_else(|| unknown("stock", &spec.stock, names));
        let line = Line {
            formation: Formation {
                stock: self.note(place!["lines", index, "stock"], stock)?,
                cars: spec.cars,
            },
            name: spec.name.clone(),
            colour: spec.colour.map_or(Line::colour_for(LineId(index as u16)), |colour| colour.0),
            stops: stops.into_iter().collect::<Option<_>>()?,
            is_circular: spec.circular,
            trains: spec.trains.unwrap_or(1),
            timetable: spec.timetable.clone(),
        };
        let checked = line.check(&self.world);
        self.note(place!["lines", index], checked).map(|()| line)
    }

    fn find_line(&self, name: &str) -> Result<LineId, String> {
        let names = self.scenario.lines.iter().map(|line| line.name.as_str());
        let index = names.clone().position(|other| other == name);
        index.map(|index| LineId(index as u16)).ok_or_else(|| unknown("line", name, names))
    }
}

/// The lines that have no track to run on.
pub(super) fn unworkable(game: &Game) -> impl Iterator<Item = Fault> {
    let name = |id| game.world().station_name(id);
    game.lines().filter_map(move |(id, _)| {
        let cause = match game.plan(id)?.err()? {
            PlanError::NoPlatform { station, tiles } => {
                format!(
                    "{:?} has no platform for this line's trains, which need {tiles} tiles",
                    name(station)
                )
            }
            PlanError::NoRoute { from, to } => {
                format!("no track leads from {:?} on to {:?}", name(from), name(to))
            }
        };
        Some((place!["lines", usize::from(id.0), "stops"], cause))
    })
}
