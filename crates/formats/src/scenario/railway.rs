//! A scenario's track, stations and signals.

use std::collections::BTreeSet;

use ensen_world::track::{Node, SignalRule, Way, Waypoint, course};
use ensen_world::{Direction, HEIGHTS, Order, Refusal};

use super::{Point, Site, TrackSpec};
use ensen_files::ron_text::place;

const RADIUS: f64 = 8.0;

impl Site<'_> {
    pub(super) fn lay_tracks(&mut self) {
        let mut ends = Vec::new();
        for (track, spec) in self.scenario.tracks.iter().enumerate() {
            let is_sound = |(index, &Point(at, level)): (usize, &Point)| {
                let level = level
                    .is_none_or(|level| HEIGHTS.contains(&level))
                    .then_some(())
                    .ok_or("this level is out of range");
                self.is_on_map(place!["tracks", track, "through", index], at)
                    && self.note(place!["tracks", track, "through", index], level).is_some()
            };
            if spec.through.iter().enumerate().all(is_sound) {
                match self.lay_track(spec) {
                    Ok([first, last]) => {
                        ends.extend([(track, 0, first), (track, spec.through.len() - 1, last)])
                    }
                    Err((index, cause)) => {
                        self.faults.push((place!["tracks", track, "through", index], cause))
                    }
                }
            }
        }
        for (track, index, outwards) in ends {
            if self.stops_against_track(outwards) {
                let cause = "this run ends on other track without joining it; end it on a straight, in that track's direction";
                self.faults.push((place!["tracks", track, "through", index], cause.to_owned()));
            }
        }
    }

    fn stops_against_track(&self, outwards: Way) -> bool {
        let network = self.world.network();
        let last_tile = network.along(outwards).end().reversed().tile();
        network.after(outwards).is_empty()
            && network
                .fouling(outwards.piece())
                .iter()
                .any(|&other| network[other].runs_through(last_tile))
    }

    /// Gives the ways that lead out of its two ends, or the index of the point that is at fault.
    fn lay_track(&mut self, spec: &TrackSpec) -> Result<[Way; 2], (usize, String)> {
        let radius = Some(spec.radius.unwrap_or(RADIUS)).filter(|radius| *radius >= 0.0);
        let radius = radius.ok_or((0, "a radius is a number of tiles, 0 or more".to_owned()))?;
        let points: Vec<Waypoint> =
            spec.through.iter().map(|&Point(at, level)| Waypoint { at, level }).collect();
        // A run that starts on track starts at that track's level.
        let first_level = points.first().and_then(|first| {
            first.level.or(self.world.track_level(first.at)).or(self.world.ground_level(first.at))
        });
        let pieces = course(&points, first_level.unwrap_or(0), radius)
            .map_err(|(index, error)| (index, error.to_string()))?;
        self.world.build(|builder| {
            let ways = pieces.into_iter().map(|(index, piece)| {
                let way = builder.lay(piece).map_err(|refusal| (index, refusal.to_string()))?;
                if spec.one_way {
                    builder.set_one_way(way, true);
                }
                Ok(way)
            });
            let ways: Vec<Way> = ways.collect::<Result<_, (usize, String)>>()?;
            Ok([ways[0].reversed(), ways[ways.len() - 1]])
        })
    }

    pub(super) fn open_stations(&mut self) {
        let mut names = BTreeSet::new();
        for (index, spec) in self.scenario.stations.iter().enumerate() {
            let checked = match () {
                () if !names.insert(&spec.name) => {
                    Err(format!("there is already a station called {:?}", spec.name))
                }
                () if spec.platforms.is_empty() => Err("a station needs a platform".to_owned()),
                () => Ok(()),
            };
            self.note(place!["stations", index], checked);
            let station = self.world.change(|builder| builder.found_station(spec.name.clone()));
            for (number, platform) in spec.platforms.iter().enumerate() {
                let (Point(from, level), place) =
                    (platform.from, place!["stations", index, "platforms", number]);
                if !self.is_on_map(place.clone(), from)
                    || !self.is_on_map(place.clone(), platform.to)
                {
                    continue;
                }
                let network = self.world.network();
                let under = network.on_tile(from).first().map(|&id| (network[id].start.heading, 0));
                let along =
                    if from == platform.to { under } else { Direction::of(platform.to - from) };
                let Some((heading, steps)) = self.note(
                    place.clone(),
                    along.ok_or("a platform runs along track in a row or a column"),
                ) else {
                    continue;
                };
                let outcome: Result<(), Refusal> = self.world.build(|builder| {
                    let mut tiles = (0..=steps).map(|step| from + heading.step() * step);
                    tiles.try_for_each(|at| {
                        builder.add_platform(
                            station,
                            (at, heading, level),
                            spec.style,
                            platform.side,
                        )
                    })
                });
                self.note(place, outcome);
            }
        }
    }

    pub(super) fn set_signals(&mut self) {
        for (index, spec) in self.scenario.signals.iter().enumerate() {
            let Point(at, level) = spec.at;
            if !self.is_on_map(place!["signals", index], at)
                || !self.is_on_map(place!["signals", index], spec.towards)
            {
                continue;
            }
            let network = self.world.network();
            let way = Direction::of(spec.towards - at).and_then(|(heading, _)| {
                let levels =
                    network.on_tile(at).iter().flat_map(|&id| <[_; 2]>::from(network[id].levels()));
                let mut levels = levels.filter(|&found| level.is_none_or(|level| level == found));
                levels.find_map(|level| {
                    network.leaving(Node::entering(at, heading.opposite(), level)).first().copied()
                })
            });
            let rule = if spec.removed { SignalRule::Never } else { SignalRule::Always };
            let missing =
                format!("no piece of track ends at {at} on its way towards {}", spec.towards);
            if let Some(way) = self.note(place!["signals", index], way.ok_or(missing)) {
                let outcome = self
                    .world
                    .build(|builder| builder.carry_out(&Order::Signal(way.reversed(), rule)));
                self.note(place!["signals", index], outcome);
            }
        }
    }
}
