//! The cars of one train.

use ensen_world::{Catalogue, RunsOn, Stock};
use serde::{Deserialize, Serialize};

use crate::dynamics::{Effort, Traction};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Formation {
    /// In the catalogue.
    pub stock: u8,
    pub cars: u8,
}

impl Formation {
    pub const MAX_CARS: u8 = 16;

    pub const LONGEST_TRAM_M: f64 = 40.0;

    pub fn most_cars(stock: &Stock) -> u8 {
        match stock.runs_on {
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
