//! The cars of one train.

use ensen_world::{CargoId, Catalogue, RunsOn, Stock, Wagon};
use serde::{Deserialize, Serialize};

use crate::dynamics::{Effort, Traction};

/// Wagons with no locomotive of their own are moved about a station with this share of one's power.
const SHUNTING: f64 = 0.05;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Formation {
    /// In the catalogue.
    pub stock: u8,
    pub cars: u8,
    /// Behind a locomotive. Those that are not used come last.
    #[serde(default)]
    pub rakes: [Rake; Formation::MAX_RAKES],
}

/// Wagons of one kind.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Rake {
    /// In the catalogue.
    pub wagon: u8,
    pub count: u8,
}

impl Formation {
    pub const MAX_CARS: u8 = 16;
    pub const MAX_LOCOMOTIVES: u8 = 4;
    pub const MAX_RAKES: usize = 4;
    pub const MAX_WAGONS: u8 = 40;

    pub const LONGEST_TRAM_M: f64 = 40.0;

    pub fn new(stock: u8, cars: u8) -> Self {
        Self { stock, cars, rakes: Default::default() }
    }

    /// With the first few of some rakes that are not empty, in place of its own.
    pub fn pulling(self, rakes: impl IntoIterator<Item = Rake>) -> Self {
        let mut rakes = rakes.into_iter().filter(|rake| rake.count > 0);
        Self { rakes: std::array::from_fn(|_| rakes.next().unwrap_or_default()), ..self }
    }

    #[inline]
    pub fn rakes(self) -> impl Iterator<Item = Rake> + Clone {
        self.rakes.into_iter().take_while(|rake| rake.count > 0)
    }

    #[inline]
    pub fn has_wagons(self) -> bool {
        self.rakes[0].count > 0
    }

    pub fn wagon_count(self) -> usize {
        self.rakes().map(|rake| usize::from(rake.count)).sum()
    }

    /// Each one, from the locomotive back, with its number in the catalogue.
    pub fn wagons(self, catalogue: &Catalogue) -> impl Iterator<Item = (u8, &Wagon)> + Clone {
        self.rakes().flat_map(|it| {
            std::iter::repeat_n((it.wagon, catalogue.wagon(it.wagon)), it.count.into())
        })
    }

    #[inline]
    fn of_wagons(self, catalogue: &Catalogue, figure: impl Fn(&Wagon) -> f64) -> f64 {
        self.rakes()
            .fold(0.0, |sum, it| sum + figure(catalogue.wagon(it.wagon)) * f64::from(it.count))
    }

    pub(super) fn has_sound_wagons(self, catalogue: &Catalogue) -> bool {
        self == self.pulling(self.rakes)
            && self.wagon_count() <= Self::MAX_WAGONS.into()
            && self.rakes().all(|it| usize::from(it.wagon) < catalogue.wagons.len())
            && (!self.has_wagons() || self.stock(catalogue).locomotive)
    }

    pub fn carries(self, catalogue: &Catalogue, cargo: CargoId) -> bool {
        self.rakes().any(|it| catalogue.wagon(it.wagon).carries(cargo))
    }

    /// Of cargo, when it is full.
    pub fn tonnes(self, catalogue: &Catalogue) -> u32 {
        self.of_wagons(catalogue, |it| it.tonnes.into()) as u32
    }

    /// In tonnes, when it is empty.
    pub fn tare(self, catalogue: &Catalogue) -> f64 {
        self.stock(catalogue).car_mass_t * f64::from(self.cars)
            + self.of_wagons(catalogue, |it| it.mass_t)
    }

    pub fn needs_wire(self, catalogue: &Catalogue) -> bool {
        self.cars > 0 && !self.stock(catalogue).diesel
    }

    pub fn most_cars(stock: &Stock) -> u8 {
        match stock.runs_on {
            _ if stock.locomotive => Self::MAX_LOCOMOTIVES,
            RunsOn::Road => 1,
            RunsOn::Tramway => (Self::LONGEST_TRAM_M / stock.car_length_m) as u8,
            RunsOn::Railway | RunsOn::TramwayAndRailway => Self::MAX_CARS,
        }
    }

    pub fn stock(self, catalogue: &Catalogue) -> &Stock {
        &catalogue.stock[usize::from(self.stock)]
    }

    pub fn price(self, catalogue: &Catalogue) -> i64 {
        self.stock(catalogue).car_price * i64::from(self.cars)
            + self.of_wagons(catalogue, |it| it.price as f64) as i64
    }

    pub fn capacity(self, catalogue: &Catalogue) -> u32 {
        self.stock(catalogue).car_capacity * u32::from(self.cars)
            + self.of_wagons(catalogue, |it| it.seats.into()) as u32
    }

    pub fn length_m(self, catalogue: &Catalogue) -> f64 {
        self.stock(catalogue).car_length_m * f64::from(self.cars)
            + self.of_wagons(catalogue, |it| it.length_m)
    }

    /// Fully laden, as routes and timetables allow for.
    pub fn traction(self, catalogue: &Catalogue) -> Traction {
        self.traction_with(catalogue, self.tonnes(catalogue))
    }

    pub fn traction_with(self, catalogue: &Catalogue, tonnes: u32) -> Traction {
        let (stock, cars) = (self.stock(catalogue), f64::from(self.cars));
        let (mass, length) =
            (1000.0 * (self.tare(catalogue) + f64::from(tonnes)), self.length_m(catalogue));
        let powered = if stock.hauled { 1.0 } else { cars.max(SHUNTING) };
        let limits = self.rakes().map(|it| catalogue.wagon(it.wagon).top_speed_kmh);
        Traction {
            length,
            mass,
            rotating_mass_factor: 1.08,
            top_speed: limits.fold(stock.top_speed_kmh, f64::min) / 3.6,
            braking: stock.braking_ms2,
            resistance: [0.015 * mass, 0.0003 * mass, 2.5 + 0.025 * length],
            effort: Effort::Rated {
                force: stock.effort_kn * 1000.0 * powered,
                power: stock.power_kw * 1000.0 * powered,
            },
        }
    }
}
