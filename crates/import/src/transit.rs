//! What runs in a real place: its stops, routes and trips, whichever files they come from.

use ensen_sim::Days;
use glam::DVec2;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Mode {
    Rail,
    Metro,
    Tram,
    Bus,
    /// A ferry, a cable car or an aeroplane, with the plural for it.
    Other(&'static str),
}

impl Mode {
    pub fn is_railway(self) -> bool {
        matches!(self, Self::Rail | Self::Metro)
    }

    pub fn is_by_street(self) -> bool {
        matches!(self, Self::Tram | Self::Bus)
    }
}

pub struct Stop {
    pub name: String,
    /// In degrees.
    pub at: DVec2,
}

pub struct Route {
    pub name: String,
    pub colour: Option<[u8; 3]>,
    pub mode: Mode,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Call {
    pub stop: usize,
    /// Of leaving, in seconds since the day began. It may pass 24 hours.
    pub time: i32,
}

pub struct Trip {
    pub route: usize,
    /// Without them it has no times, and stands for an evenly spaced line.
    pub days: Option<Days>,
    /// It runs on the chosen date, and calls within the box.
    pub is_counted: bool,
    pub calls: Vec<Call>,
}

#[derive(Default)]
pub struct Transit {
    pub stops: Vec<Stop>,
    pub routes: Vec<Route>,
    pub trips: Vec<Trip>,
    pub credits: Vec<String>,
}

impl Transit {
    pub fn mode(&self, trip: &Trip) -> Mode {
        self.routes[trip.route].mode
    }

    /// The stops that trips of some modes call at, each as often as they do.
    pub fn calls_by(&self, is_meant: fn(Mode) -> bool) -> impl Iterator<Item = usize> {
        let trips = self.trips.iter().filter(move |trip| is_meant(self.mode(trip)));
        trips.flat_map(|trip| trip.calls.iter().map(|call| call.stop))
    }
}
