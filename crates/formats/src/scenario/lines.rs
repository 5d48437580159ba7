//! Lines as they are written, with names for ids, and back.

use std::collections::{BTreeMap, BTreeSet};

use ensen_art::Colour;
use ensen_files::error::{missing, unknown};
use ensen_files::ron_text::{Fault, Step, place};
use ensen_sim::{Formation, Game, Hold, Line, LineError, LineId, Rake, RouteError, Stop};
use ensen_world::{Catalogue, StationId, World};

use super::site::{Site, within};
use super::{LineSpec, StopSpec};

pub(crate) fn find_stock(catalogue: &Catalogue, name: &str) -> Result<u8, String> {
    catalogue.find_stock(name).ok_or_else(|| {
        missing("stock", name, catalogue.stock.iter().map(|stock| stock.name.as_str()))
    })
}

/// What the names in a line may stand for.
pub(crate) struct Directory<'a> {
    world: &'a World,
    stations: BTreeMap<&'a str, StationId>,
    lines: Vec<(LineId, &'a str)>,
}

impl<'a> Directory<'a> {
    pub fn new(world: &'a World, lines: impl Iterator<Item = (LineId, &'a str)>) -> Self {
        let stations = world.stations().map(|(id, station)| (station.name.as_str(), id)).collect();
        Self { world, stations, lines: lines.collect() }
    }

    pub fn line(&self, name: &str) -> Result<LineId, String> {
        let found = self.lines.iter().find(|(_, other)| *other == name).map(|(id, _)| *id);
        found.ok_or_else(|| unknown("line", name, self.lines.iter().map(|(_, name)| *name)))
    }

    pub fn station(&self, name: &str) -> Result<StationId, String> {
        self.stations
            .get(name)
            .copied()
            .ok_or_else(|| unknown("station", name, self.stations.keys().copied()))
    }

    fn hold(&self, options: &StopSpec) -> Result<Option<Hold>, String> {
        match (&options.overtaken_by, &options.connects_with) {
            (Some(_), Some(_)) => {
                Err("a stop waits to be overtaken or for a connection, not both".to_owned())
            }
            (Some(other), _) => self.line(other).map(|other| Some(Hold::ToBeOvertakenBy(other))),
            (_, Some(other)) => self.line(other).map(|other| Some(Hold::ToConnectWith(other))),
            _ => Ok(None),
        }
    }

    fn yard(&self, name: &str) -> Result<StationId, String> {
        let station = self.station(name)?;
        self.world
            .is_yard(station)
            .then_some(station)
            .ok_or_else(|| format!("{name:?} is no yard; give it `style: Siding`"))
    }

    /// That of a pattern stands in for its line's, which it takes when it joins the game.
    fn formation(&self, spec: &LineSpec) -> Result<Formation, Fault> {
        let own = [
            ("stock", !spec.stock.is_empty()),
            ("cars", spec.cars > 0),
            ("wagons", !spec.wagons.is_empty()),
            ("trains", spec.trains.is_some()),
            ("yard", spec.yard.is_some()),
        ];
        match (&spec.pattern_of, own.into_iter().find(|it| it.1)) {
            (Some(line), Some((field, _))) => Err((
                place![field],
                format!("a pattern is run by the trains of {line:?}; leave this out"),
            )),
            (Some(_), None) => Ok(Formation::new(0, 1)),
            (None, _) if spec.stock.is_empty() => Err((
                Vec::new(),
                "a line needs `stock` and `cars`, unless it has `pattern_of`".to_owned(),
            )),
            (None, _) => {
                let stock = find_stock(self.world.catalogue(), &spec.stock)
                    .map_err(|cause| (place!["stock"], cause))?;
                (spec.wagons.len() <= Formation::MAX_RAKES)
                    .ok_or((place!["wagons"], LineError::Wagons.to_string()))?;
                let known = || self.world.catalogue().wagons.iter().map(|it| it.name.as_str());
                let rakes = spec.wagons.iter().enumerate().map(|(index, (name, count))| {
                    let wagon = self.world.catalogue().find_wagon(name);
                    wagon
                        .map(|wagon| Rake { wagon, count: *count })
                        .ok_or_else(|| (place!["wagons", index], missing("wagon", name, known())))
                });
                Ok(Formation::new(stock, spec.cars).pulling(rakes.collect::<Result<Vec<_>, _>>()?))
            }
        }
    }

    /// The places of its faults count from the line itself.
    pub fn resolve(&self, id: LineId, spec: &LineSpec) -> Result<Line, Vec<Fault>> {
        let visits = visits(&spec.stops);
        let strangers =
            spec.at.keys().filter(|key| !spec.stops.contains(key) && !visits.contains(key));
        let stranger = |key: &String| {
            (
                place!["at", key.as_str()],
                unknown("stop of this line", key, spec.stops.iter().map(String::as_str)),
            )
        };
        let mut faults: Vec<Fault> = strangers.map(stranger).collect();
        let mut stops = Vec::new();
        for (number, (name, visit)) in spec.stops.iter().zip(&visits).enumerate() {
            let options = spec.at.get(visit).or(spec.at.get(name)).cloned().unwrap_or_default();
            match (self.station(name), self.hold(&options)) {
                (Err(cause), _) => faults.push((place!["stops", number], cause)),
                (_, Err(cause)) => faults.push((place!["at", name.as_str()], cause)),
                (Ok(station), Ok(hold)) => stops.push(Stop {
                    station,
                    dwell: options.dwell.or(spec.dwell),
                    dwell_back: options.dwell_back,
                    platforms: options.platforms,
                    platforms_back: options.platforms_back,
                    leaves: [options.leaves, options.leaves_back],
                    is_wait_only: options.wait_only,
                    full_load: options.full_load,
                    hold,
                }),
            }
        }
        let mut other = |field: &str, name: &Option<String>| {
            self.line(name.as_ref()?).map_err(|cause| faults.push((place![field], cause))).ok()
        };
        let (pattern_of, coupled_to) =
            (other("pattern_of", &spec.pattern_of), other("coupled_to", &spec.coupled_to));
        let yard = spec.yard.as_ref().and_then(|name| {
            self.yard(name).map_err(|cause| faults.push((place!["yard"], cause))).ok()
        });
        let formation = self.formation(spec).map_err(|fault| faults.push(fault));
        let (Ok(formation), true) = (formation, faults.is_empty()) else { return Err(faults) };
        let colour = spec.colour.map_or(Line::colour_for(id), |colour| colour.0);
        let line = Line {
            is_circular: spec.circular,
            is_one_way: spec.one_way,
            trains: spec.trains.unwrap_or(u16::from(pattern_of.is_none())),
            timetable: spec.timetable.clone(),
            surcharge: spec.surcharge,
            pattern_of,
            coupled_to,
            yard,
            ..Line::new(spec.name.clone(), colour, stops, formation)
        };
        line.check(self.world).map(|()| line).map_err(|error| vec![(Vec::new(), error.to_string())])
    }
}

/// `"Name #n"` for the nth stop at each station.
fn visits(stops: &[String]) -> Vec<String> {
    let visit = |(index, name): (usize, &String)| {
        format!("{name} #{}", stops[..=index].iter().filter(|other| *other == name).count())
    };
    stops.iter().take(Line::MAX_STOPS + 1).enumerate().map(visit).collect()
}

type Resolved = Vec<(usize, Result<Line, Vec<Fault>>)>;

/// Once each line is sound by itself, gives patterns their lines' trains and checks how all belong together.
fn with_relations(resolved: Resolved) -> Resolved {
    let Ok(lines) = resolved.iter().map(|(_, line)| line.clone()).collect() else {
        return resolved;
    };
    let checked = Line::related(lines)
        .into_iter()
        .map(|line| line.map_err(|error| vec![(Vec::new(), error.to_string())]));
    resolved.into_iter().map(|it| it.0).zip(checked).collect()
}

impl Site<'_> {
    pub(super) fn lines(&mut self) -> Vec<Line> {
        let (specs, errors) = (&self.scenario.lines, &mut self.findings.errors);
        let mut is_kept = vec![true; specs.len()];
        if specs.iter().map(|spec| usize::from(spec.trains.unwrap_or(1))).sum::<usize>()
            > Line::MAX_TRAINS_IN_ALL
        {
            errors.push((place!["lines"], LineError::TooMany.to_string()));
            is_kept.fill(false);
        }
        let open: BTreeSet<&String> =
            self.world.stations().map(|(_, station)| &station.name).collect();
        let stations = self.scenario.stations.iter().zip(&self.made.stations);
        let left_out = stations.filter(|(spec, made)| made.is_none() && !open.contains(&spec.name));
        let (left_out, mut names): (BTreeSet<_>, _) =
            (left_out.map(|(spec, _)| &spec.name).collect(), BTreeSet::new());
        for (index, spec) in specs.iter().enumerate() {
            if !names.insert(&spec.name) {
                errors.push((
                    place!["lines", index, "name"],
                    format!("there is already a line called {:?}", spec.name),
                ));
                is_kept[index] = false;
            }
        }
        let resolve = |is_kept: &[bool]| {
            let kept = specs.iter().enumerate().filter(|(index, _)| is_kept[*index]);
            let kept: Vec<_> = (0..).map(LineId).zip(kept).collect();
            let directory = Directory::new(
                &self.world,
                kept.iter().map(|(id, (_, spec))| (*id, spec.name.as_str())),
            );
            let lines = kept.iter().map(|&(id, (index, spec))| {
                (index, directory.resolve(id, &spec.among(&directory, &names)))
            });
            with_relations(lines.collect())
        };
        let mut lines = resolve(&is_kept);
        while lines.iter().any(|(_, line)| line.is_err()) {
            for (index, faults) in
                lines.into_iter().filter_map(|(index, line)| Some((index, line.err()?)))
            {
                let spec = &specs[index];
                // What is only missing because of another fault is not told again.
                let follows = |(path, _): &Fault| match path[..] {
                    [_, Step::Item(stop)] => left_out.contains(&spec.stops[stop]),
                    _ if *path == place!["yard"] => {
                        spec.yard.as_ref().is_some_and(|it| left_out.contains(it))
                    }
                    _ => {
                        *path == place!["pattern_of"]
                            && spec.pattern_of.as_ref().is_some_and(|it| names.contains(it))
                    }
                };
                errors.extend(
                    faults
                        .into_iter()
                        .filter(|it| !follows(it))
                        .map(within(place!["lines", index])),
                );
                is_kept[index] = false;
            }
            lines = resolve(&is_kept);
        }
        self.made.lines = is_kept.iter().map(|is_kept| is_kept.then_some(())).collect();
        lines.into_iter().filter_map(|(_, line)| line.ok()).collect()
    }
}

impl LineSpec {
    /// Without its waits for lines that were typed but have been left out.
    fn among(&self, directory: &Directory, typed: &BTreeSet<&String>) -> Self {
        let mut spec = self.clone();
        for other in
            spec.at.values_mut().flat_map(|it| [&mut it.overtaken_by, &mut it.connects_with])
        {
            other.take_if(|name| typed.contains(name) && directory.line(name).is_err());
        }
        spec.coupled_to.take_if(|name| typed.contains(name) && directory.line(name).is_err());
        spec
    }

    pub(super) fn rename_stations(&mut self, names: &BTreeMap<String, String>) {
        let renamed = |name: &String| names.get(name).unwrap_or(name).clone();
        let stops: Vec<String> = self.stops.iter().map(renamed).collect();
        let visits: BTreeMap<_, _> = visits(&self.stops).into_iter().zip(visits(&stops)).collect();
        let at = std::mem::take(&mut self.at).into_iter();
        self.at = at
            .map(|(key, it)| (visits.get(&key).cloned().unwrap_or_else(|| renamed(&key)), it))
            .collect();
        (self.stops, self.yard) = (stops, self.yard.as_ref().map(renamed));
    }

    /// A game's lines, each as near to how it was `typed` as gives the same line.
    pub(super) fn revised(typed: &[Self], left_out: &BTreeSet<&String>, game: &Game) -> Vec<Self> {
        let names = game.lines().map(|(id, line)| (id, line.name.as_str()));
        let directory = Directory::new(game.world(), names);
        let by_name: BTreeMap<&str, &Self> =
            typed.iter().map(|spec| (spec.name.as_str(), spec)).collect();
        let revised = game.lines().enumerate().map(|(index, (id, line))| {
            let mut spec = Self::of(game, line);
            let Some(old) = by_name.get(line.name.as_str()).copied().or(typed.get(index)) else {
                return spec;
            };
            // Each of these can be said in more than one way.
            let habits: [fn(&mut Self, &Self); 3] = [
                |spec, old| spec.colour = old.colour,
                |spec, old| spec.trains = old.trains,
                |spec, old| (spec.dwell, spec.at) = (old.dwell, old.at.clone()),
            ];
            for habit in habits {
                let mut nearer = spec.clone();
                habit(&mut nearer, old);
                if directory.resolve(id, &nearer.among(&directory, left_out)).is_ok_and(|same| {
                    let same = match line.pattern_of.and_then(|head| game.line(head)) {
                        Some(head) => same.following(head),
                        None => same,
                    };
                    Line { cancelled: line.cancelled.clone(), extras: line.extras.clone(), ..same }
                        == *line
                }) {
                    spec = nearer;
                }
            }
            spec
        });
        revised.collect()
    }

    fn of(game: &Game, line: &Line) -> Self {
        let stops: Vec<String> = line
            .stops
            .iter()
            .map(|stop| game.world().station_name(stop.station).to_owned())
            .collect();
        let dwell = line.stops[0]
            .dwell
            .filter(|&first| line.stops.iter().all(|stop| stop.dwell == Some(first)));
        let name_of = |other: LineId| game.line(other).map(|line| line.name.clone());
        let (mut at, own) = (BTreeMap::new(), Some(line).filter(|it| it.pattern_of.is_none()));
        for ((stop, name), visit) in line.stops.iter().zip(&stops).zip(visits(&stops)) {
            let mut options = StopSpec {
                dwell: stop.dwell.filter(|_| dwell.is_none()),
                dwell_back: stop.dwell_back,
                platforms: stop.platforms.clone(),
                platforms_back: stop.platforms_back.clone(),
                leaves: stop.leaves[0],
                leaves_back: stop.leaves[1],
                wait_only: stop.is_wait_only,
                full_load: stop.full_load,
                ..StopSpec::default()
            };

            match stop.hold {
                Some(Hold::ToBeOvertakenBy(other)) => options.overtaken_by = name_of(other),
                Some(Hold::ToConnectWith(other)) => options.connects_with = name_of(other),
                None => {}
            }
            let is_only_visit = stops.iter().filter(|other| *other == name).count() == 1;
            if options != StopSpec::default() {
                at.insert(if is_only_visit { name.clone() } else { visit }, options);
            }
        }
        Self {
            name: line.name.clone(),
            colour: Some(Colour(line.colour)),
            stops,
            circular: line.is_circular,
            one_way: line.is_one_way,
            pattern_of: line.pattern_of.and_then(name_of),
            coupled_to: line.coupled_to.and_then(name_of),
            stock: own
                .map_or_default(|it| it.formation.stock(game.world().catalogue()).name.clone()),
            cars: own.map_or(0, |it| it.formation.cars),
            wagons: own
                .into_iter()
                .flat_map(|it| it.formation.rakes())
                .map(|it| (game.world().catalogue().wagon(it.wagon).name.clone(), it.count))
                .collect(),
            yard: own.and_then(|it| Some(game.world().station(it.yard?)?.name.clone())),
            trains: own.map(|it| it.trains),
            dwell,
            at,
            timetable: line.timetable.clone(),
            surcharge: line.surcharge,
        }
    }
}

/// Why a line has no route, in words.
pub fn describe(world: &World, error: RouteError) -> String {
    let name = |id| world.station_name(id);
    match error {
        RouteError::NoPlatform { station, tiles } => format!(
            "{:?} has no platform for this line's trains, which need {tiles} tiles",
            name(station)
        ),
        RouteError::TooSteep { from, to } => format!(
            "this line's trains are too weak for the climb from {:?} to {:?}",
            name(from),
            name(to)
        ),
        RouteError::TooTight { from, to } => format!(
            "this line's trains are so long that they would run into themselves between {:?} and {:?}",
            name(from),
            name(to)
        ),
        RouteError::NoWire { from, to } => format!(
            "this line's trains are electric, and the track from {:?} to {:?} is not all wired",
            name(from),
            name(to)
        ),
        RouteError::NoStop { station } => format!(
            "{:?} has no stop that this line can use; a tram needs rails there for its whole length",
            name(station)
        ),
        RouteError::NoStreet { from, to } => format!(
            "no road that this line can use leads from {:?} on to {:?}",
            name(from),
            name(to)
        ),
        RouteError::NoCrossover { station } => format!(
            "this line's trains cannot turn back at {:?}; it needs a crossover there",
            name(station)
        ),
        RouteError::NoRoute { from, to } => {
            format!("no track leads from {:?} on to {:?}", name(from), name(to))
        }
    }
}

/// The lines that cannot run, each with whether there is track for it but its trains do not suit that.
pub(super) fn unworkable(game: &Game) -> impl Iterator<Item = (Fault, bool)> {
    let broken = game.lines().filter_map(|(id, _)| Some((id, game.rail().route(id)?.err()?)));
    broken.map(|(id, error)| {
        let place = place!["lines", usize::from(id.0), "stops"];
        let world = game.world();
        let stops = game.line(id).into_iter().flat_map(|line| &line.stops);
        let mut missing = stops.filter_map(|stop| {
            let count = world.network().platforms(stop.station).len();
            let number =
                stop.platforms.iter().find(|&&number| !(1..=count).contains(&number.into()))?;
            let name = world.station_name(stop.station);
            matches!(error, RouteError::NoPlatform { station, .. } if station == stop.station)
                .then(|| format!("{name:?} has no platform {number}; it has {count}"))
        });
        let is_unsuited =
            matches!(error, RouteError::TooSteep { .. } | RouteError::TooTight { .. });
        ((place, missing.next().unwrap_or_else(|| describe(world, error))), is_unsuited)
    })
}
