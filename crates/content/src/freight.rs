//! A catalogue's cargoes, wagons and industries.

use std::collections::BTreeMap;

use ensen_art::{Colour, Library};
use ensen_files::error::unknown;
use ensen_world::{Cargo, CargoId, Catalogue, Industry, Setting, Wagon};
use glam::Vec3;
use serde::Deserialize;

use crate::entries::{CAR_REACH, MAX_PRICE, bounds_within, check_figures, is_new, require};

pub(crate) const MAX_KINDS: usize = 250;
const HEAP_REACH: Vec3 = Vec3::new(15.0, 15.0, 13.0);

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct CargoEntry {
    name: String,
    colour: Colour,
    price: f32,
    keeps_hours: u16,
    #[serde(default)]
    builds: bool,
    #[serde(default)]
    leaves_map: bool,
    pub heaps: (String, String),
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct WagonEntry {
    name: String,
    pub model: String,
    length_m: f64,
    mass_t: f64,
    top_speed_kmh: f64,
    price: i64,
    #[serde(default)]
    tonnes: u32,
    #[serde(default)]
    seats: u32,
    #[serde(default)]
    pub loads: BTreeMap<String, String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct IndustryEntry {
    #[serde(default)]
    makes: Option<String>,
    #[serde(default)]
    takes: Vec<String>,
    tonnes: u32,
    #[serde(default)]
    site: Setting,
}

fn find_cargo(catalogue: &Catalogue, name: &str) -> Result<CargoId, String> {
    let known = || catalogue.cargoes.iter().map(|cargo| cargo.name.as_str());
    catalogue.find_cargo(name).ok_or_else(|| unknown("cargo", name, known()))
}

impl CargoEntry {
    pub fn add_to(self, catalogue: &mut Catalogue, library: &Library) -> Result<(), String> {
        let Self { name, colour, price, keeps_hours, builds, leaves_map, heaps } = self;
        is_new(&name, catalogue.find_cargo(&name).is_some(), catalogue.cargoes.len(), MAX_KINDS)?;
        check_figures([
            ("price", price.into(), 0.0, 10_000.0),
            ("keeps_hours", keeps_hours.into(), 2.0, 240.0),
        ])?;
        let heaps: [String; 2] = heaps.into();
        heaps.iter().try_for_each(|model| bounds_within(library, model, HEAP_REACH).map(drop))?;
        catalogue.cargoes.push(Cargo {
            name,
            colour: colour.0,
            price,
            keeps_hours,
            builds,
            leaves_map,
            heaps,
        });
        Ok(())
    }
}

impl WagonEntry {
    pub fn add_to(self, catalogue: &mut Catalogue, library: &Library) -> Result<(), String> {
        let Self { name, model, length_m, mass_t, top_speed_kmh, price, tonnes, seats, loads } =
            self;
        is_new(&name, catalogue.find_wagon(&name).is_some(), catalogue.wagons.len(), MAX_KINDS)?;
        check_figures([
            ("length_m", length_m, 5.0, 30.0),
            ("mass_t", mass_t, 1.0, 500.0),
            ("top_speed_kmh", top_speed_kmh, 10.0, 600.0),
            ("price", price as f64, 0.0, MAX_PRICE as f64),
            ("tonnes", tonnes.into(), 0.0, 200.0),
            ("seats", seats.into(), 0.0, 2000.0),
        ])?;
        require(loads.is_empty() == (tonnes == 0), || {
            "a wagon has both `tonnes` and `loads`, or neither".to_owned()
        })?;
        loads
            .values()
            .chain([&model])
            .try_for_each(|it| bounds_within(library, it, CAR_REACH).map(drop))?;
        let loads =
            loads.into_iter().map(|(cargo, model)| Ok((find_cargo(catalogue, &cargo)?, model)));
        let loads = loads.collect::<Result<_, String>>()?;
        catalogue.wagons.push(Wagon {
            name,
            model,
            length_m,
            mass_t,
            top_speed_kmh,
            price,
            tonnes,
            seats,
            loads,
        });
        Ok(())
    }
}

impl IndustryEntry {
    pub fn resolve(self, catalogue: &Catalogue) -> Result<Industry, String> {
        check_figures([("tonnes", self.tonnes.into(), 1.0, 20_000.0)])?;
        require(self.makes.is_some() || !self.takes.is_empty(), || {
            "an industry makes or takes some cargo".to_owned()
        })?;
        Ok(Industry {
            makes: self.makes.map(|name| find_cargo(catalogue, &name)).transpose()?,
            takes: self
                .takes
                .iter()
                .map(|name| find_cargo(catalogue, name))
                .collect::<Result<_, _>>()?,
            tonnes: self.tonnes,
            site: self.site,
        })
    }
}
