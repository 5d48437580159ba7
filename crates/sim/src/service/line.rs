//! A line as the player sets it up: its stops, its trains and its timetable.

use ensen_world::{Catalogue, RunsOn, StationId, World};
use serde::{Deserialize, Serialize};

use super::{Formation, Stop, Timetable};
use crate::audit::is_time;
use crate::clock::{ClockTime, TimeOfDay};
use crate::ids::LineId;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Line {
    pub name: String,
    pub colour: [u8; 3],
    pub stops: Vec<Stop>,
    /// From the last stop on to the first, instead of back through them all.
    pub is_circular: bool,
    pub formation: Formation,
    pub trains: u16,
    /// Without one, its trains space themselves evenly.
    pub timetable: Option<Timetable>,
    /// In per cent of the usual fare for the ride, on top of the fare for the journey.
    #[serde(default)]
    pub surcharge: u16,
    /// Each trip ends at the last stop.
    #[serde(default)]
    pub is_one_way: bool,
    /// The line whose trains run it. A pattern has none of its own, and that line's formation and yard.
    #[serde(default)]
    pub pattern_of: Option<LineId>,
    /// Its trains run as portions of that line's, for as long as they go the same way.
    #[serde(default)]
    pub coupled_to: Option<LineId>,
    /// Where its trains rest. Without one, they leave the map.
    #[serde(default)]
    pub yard: Option<StationId>,
    /// Departures that are taken out of the timetable, and added to it, for one day only.
    #[serde(default)]
    pub cancelled: Vec<ClockTime>,
    #[serde(default)]
    pub extras: Vec<ClockTime>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum LineError {
    #[error("a line needs at least two stops, and at most {}", Line::MAX_STOPS)]
    Stops,
    #[error("a line cannot call at one station twice in a row")]
    RepeatedStop,
    #[error("one of the line's stations is gone")]
    MissingStation,
    #[error("a train has 1 to {} cars", Formation::MAX_CARS)]
    Cars,
    #[error("a line has at most {} trains", Line::MAX_TRAINS)]
    Trains,
    #[error("an interval is at least one minute")]
    Interval,
    #[error("a timetable has at most {} periods and single departures", Line::MAX_DEPARTURES)]
    Departures,
    #[error("a game has room for no more lines or trains")]
    TooMany,
    #[error("another line has that name")]
    NameTaken,
    #[error("this scenario does not offer those trains")]
    NotOffered,
    #[error("a time is at most 47:59")]
    Time,
    #[error("a surcharge is at most {}%", Line::MAX_SURCHARGE)]
    Surcharge,
    #[error("a pattern, a portion, a one-way line and a line with patterns each need a timetable")]
    NeedsTimetable,
    #[error("a line is circular or one-way, not both")]
    Shape,
    #[error(
        "a pattern belongs to a line of the same company, which is neither a pattern nor a portion"
    )]
    Pattern,
    #[error("the line still has patterns")]
    HasPatterns,
    #[error(
        "a portion has trains of its own and no yard, and is coupled to a line that is no portion"
    )]
    Portion,
    #[error("a bus is one car, and a tram is at most {} m long", Formation::LONGEST_TRAM_M)]
    TooLongForStreet,
    #[error("a line in the street has no yard, and is no portion")]
    NotInStreet,
    #[error(
        "only a locomotive pulls wagons: at most {}, of {} kinds",
        Formation::MAX_WAGONS,
        Formation::MAX_RAKES
    )]
    Wagons,
    #[error("a train has at most {} locomotives", Formation::MAX_LOCOMOTIVES)]
    Locomotives,
    #[error("there is no such line")]
    Unknown,
}

impl Line {
    pub const MAX_STOPS: usize = 200;
    pub const MAX_TRAINS: u16 = 500;
    pub const MAX_DEPARTURES: usize = 3000;
    pub const MAX_SURCHARGE: u16 = 200;
    pub const MAX_LINES: usize = 30_000;
    pub const MAX_TRAINS_IN_ALL: usize = 200_000;

    /// With one train, evenly spaced, out and back.
    pub fn new(name: String, colour: [u8; 3], stops: Vec<Stop>, formation: Formation) -> Self {
        Self {
            name,
            colour,
            stops,
            is_circular: false,
            formation,
            trains: 1,
            timetable: None,
            surcharge: 0,
            is_one_way: false,
            pattern_of: None,
            coupled_to: None,
            yard: None,
            cancelled: Vec::new(),
            extras: Vec::new(),
        }
    }

    /// From a palette whose colours stay apart for colour-blind eyes.
    pub fn colour_for(id: LineId) -> [u8; 3] {
        const PALETTE: [[u8; 3]; 7] = [
            [230, 110, 30],
            [20, 120, 200],
            [20, 160, 115],
            [205, 90, 160],
            [235, 190, 40],
            [90, 185, 235],
            [200, 50, 50],
        ];
        PALETTE[usize::from(id.0) % PALETTE.len()]
    }

    /// Whether it runs in the street. A tram-train does only if it calls at a stop there.
    pub fn is_by_street(&self, world: &World) -> bool {
        match self.formation.stock(world.catalogue()).runs_on {
            RunsOn::Railway => false,
            RunsOn::Road | RunsOn::Tramway => true,
            RunsOn::TramwayAndRailway => {
                self.stops.iter().any(|it| world.is_street_stop(it.station))
            }
        }
    }

    pub fn fleet_price(&self, catalogue: &Catalogue) -> i64 {
        self.formation.price(catalogue) * i64::from(self.trains)
    }

    /// Adds a stop where it lengthens the line the least, as the crow flies.
    pub fn add_stop(&mut self, station: StationId, world: &World) {
        let place = |id: StationId| world.station_position(id).unwrap_or_default().truncate();
        let stop = |index: Option<usize>| {
            let index = if self.is_circular {
                index.unwrap_or(self.stops.len().wrapping_sub(1)).checked_rem(self.stops.len())
            } else {
                index
            };
            self.stops.get(index?).map(|stop| stop.station)
        };
        let detour = |index: usize| {
            let around = [stop(index.checked_sub(1)), stop(Some(index))];
            let distance = |[from, to]: [Option<StationId>; 2]| {
                from.zip(to).map_or(0.0, |(from, to)| place(from).distance(place(to)))
            };
            match around.contains(&Some(station)) {
                true => f64::MAX,
                false => {
                    around.map(|stop| distance([stop, Some(station)])).iter().sum::<f64>()
                        - distance(around)
                }
            }
        };
        let best = (0..=self.stops.len()).rev().min_by(|&a, &b| detour(a).total_cmp(&detour(b)));
        self.stops.insert(best.unwrap_or(0), Stop::at(station));
    }

    pub fn check(&self, world: &World) -> Result<(), LineError> {
        let is_repeated = |call| self.call(call).station == self.call(call + 1).station;
        let mut periods = self.timetable.iter().flat_map(|timetable| &timetable.periods);
        let times = self.timetable.iter().flat_map(|it| {
            it.periods
                .iter()
                .map(|it| it.first.max(it.last))
                .chain(it.singles.iter().map(|it| it.at))
        });
        let pinned = self.stops.iter().flat_map(|stop| stop.leaves).flatten();
        let mut dated = self.cancelled.iter().chain(&self.extras);
        let is_hauled = self.coupled_to.is_some() && self.formation.has_wagons();
        let needs_timetable = self.is_one_way || self.pattern_of.or(self.coupled_to).is_some();
        Err(match () {
            () if pinned.max() > Some(Stop::LATEST_SECONDS) => LineError::Time,
            () if dated.clone().count() > Self::MAX_DEPARTURES => LineError::Departures,
            () if !dated.all(|&time| is_time(time)) => LineError::Time,
            () if self.is_one_way && self.is_circular => LineError::Shape,
            () if needs_timetable && self.timetable.is_none() => LineError::NeedsTimetable,
            () if times.max() > Some(TimeOfDay::LATEST) => LineError::Time,
            () if !(2..=Self::MAX_STOPS).contains(&self.stops.len()) => LineError::Stops,
            () if (0..self.call_count()).any(is_repeated) => LineError::RepeatedStop,

            () if !(u8::from(!is_hauled)..=Formation::MAX_CARS).contains(&self.formation.cars) => {
                LineError::Cars
            }
            () if usize::from(self.formation.stock) >= world.catalogue().stock.len() => {
                LineError::Cars
            }
            () if !self.formation.has_sound_wagons(world.catalogue()) => LineError::Wagons,
            () if self.formation.stock(world.catalogue()).locomotive
                && self.formation.cars > Formation::MAX_LOCOMOTIVES =>
            {
                LineError::Locomotives
            }
            () if self.formation.cars
                > Formation::most_cars(self.formation.stock(world.catalogue())) =>
            {
                LineError::TooLongForStreet
            }
            () if self.surcharge > Self::MAX_SURCHARGE => LineError::Surcharge,
            () if self.trains > Self::MAX_TRAINS => LineError::Trains,
            () if periods.any(|period| period.every == 0) => LineError::Interval,
            () if self.timetable.iter().any(|timetable| {
                timetable.periods.len() + timetable.singles.len() > Self::MAX_DEPARTURES
            }) =>
            {
                LineError::Departures
            }
            () if self.stops.iter().any(|s| world.station(s.station).is_none()) => {
                LineError::MissingStation
            }
            () if (self.yard.is_some() || self.coupled_to.is_some())
                && self.is_by_street(world) =>
            {
                LineError::NotInStreet
            }
            () => return Ok(()),
        })
    }
}
