//! A line as the player sets it up: its stops, its trains and its timetable.

use ensen_world::{Catalogue, StationId, Stock, World};
use serde::{Deserialize, Serialize};

use super::Timetable;
use crate::clock::TimeOfDay;
use crate::dynamics::{Effort, Traction};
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
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Stop {
    pub station: StationId,
    /// Seconds on the clock face. By default, [`Stop::DWELL_SECONDS`] of train time.
    pub dwell: Option<u16>,
    /// On the way back, if that differs.
    pub dwell_back: Option<u16>,
    /// The platforms that it may use, numbered from 1. None listed means any.
    pub platforms: Vec<u8>,
    pub hold: Option<Hold>,
}

impl Stop {
    pub const DWELL_SECONDS: f64 = 10.0;

    pub fn at(station: StationId) -> Self {
        Self { station, dwell: None, dwell_back: None, platforms: Vec::new(), hold: None }
    }
}

/// A reason to wait for a train of another line, if one is near.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Hold {
    ToBeOvertakenBy(LineId),
    ToConnectWith(LineId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Formation {
    /// In the catalogue.
    pub stock: u8,
    pub cars: u8,
}

impl Formation {
    pub const MAX_CARS: u8 = 16;

    pub fn stock(self, catalogue: &Catalogue) -> &Stock {
        &catalogue.stock[usize::from(self.stock)]
    }

    pub fn price(self, catalogue: &Catalogue) -> i64 {
        self.stock(catalogue).car_price * i64::from(self.cars)
    }

    pub fn capacity(self, catalogue: &Catalogue) -> u32 {
        self.stock(catalogue).car_capacity * u32::from(self.cars)
    }

    pub fn length_m(self, catalogue: &Catalogue) -> f64 {
        self.stock(catalogue).car_length_m * f64::from(self.cars)
    }

    pub fn traction(self, catalogue: &Catalogue) -> Traction {
        let (stock, cars) = (self.stock(catalogue), f64::from(self.cars));
        let (mass, length) = (stock.car_mass_t * 1000.0 * cars, self.length_m(catalogue));
        let powered = if stock.hauled { 1.0 } else { cars };
        Traction {
            length,
            mass,
            rotating_mass_factor: 1.08,
            top_speed: stock.top_speed_kmh / 3.6,
            braking: stock.braking_ms2,
            resistance: [0.015 * mass, 0.0003 * mass, 2.5 + 0.025 * length],
            effort: Effort::Rated {
                force: stock.effort_kn * 1000.0 * powered,
                power: stock.power_kw * 1000.0 * powered,
            },
        }
    }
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

    /// Stops made on one round.
    pub fn call_count(&self) -> usize {
        if self.is_circular { self.stops.len() } else { 2 * self.stops.len() - 2 }
    }

    /// The stop of a call. Calls count on for ever, round after round.
    pub fn call(&self, call: usize) -> &Stop {
        &self.stops[self.stop_of(call)]
    }

    pub fn stop_of(&self, call: usize) -> usize {
        let call = call % self.call_count();
        if call < self.stops.len() { call } else { self.call_count() - call }
    }

    /// Whether a call is at either end of a line that runs out and back.
    pub fn turns_back_at(&self, call: usize) -> bool {
        !self.is_circular && call.is_multiple_of(self.stops.len() - 1)
    }

    /// Where a train that leaves `call` is bound.
    pub fn destination(&self, call: usize) -> StationId {
        let is_outward = !self.is_circular && call + 1 < self.stops.len();
        self.stops[if is_outward { self.stops.len() - 1 } else { 0 }].station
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
        Err(match () {
            () if times.max() > Some(TimeOfDay::LATEST) => LineError::Time,
            () if !(2..=Self::MAX_STOPS).contains(&self.stops.len()) => LineError::Stops,
            () if (0..self.call_count()).any(is_repeated) => LineError::RepeatedStop,

            () if !(1..=Formation::MAX_CARS).contains(&self.formation.cars) => LineError::Cars,
            () if usize::from(self.formation.stock) >= world.catalogue().stock.len() => {
                LineError::Cars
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
            () => return Ok(()),
        })
    }
}
