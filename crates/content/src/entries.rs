//! A catalogue's file, and the checks and measures that take its entries into the catalogue.

use crate::freight::{CargoEntry, IndustryEntry, MAX_KINDS, WagonEntry};
use ensen_art::{Bounds, Library, ModelId, STEP, TILE};
use ensen_stored::at_most;
use ensen_world::{Catalogue, Cover, Height, Stock, StructureKind, TreeKind, Uses, Zone};
use glam::{IVec2, Vec3};
use serde::Deserialize;

use ensen_files::FileError;
use ensen_files::ron_text::{Fault, Source, place};

const MAX_STRUCTURES: usize = 4000;
const MAX_STOCK: usize = 250;
const MAX_PEOPLE: u64 = 100_000;
pub(crate) const MAX_PRICE: i64 = 1_000_000_000;
/// From their origins, in model units. The search for what is in view counts on these.
const TREE_REACH: Vec3 = Vec3::new(9.0, 9.0, 60.0);
pub(crate) const CAR_REACH: Vec3 = Vec3::new(15.0, 6.0, 13.0);

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Entries {
    version: u32,
    #[serde(deserialize_with = "at_most::<MAX_STRUCTURES, _, _>")]
    structures: Vec<StructureEntry>,
    #[serde(deserialize_with = "at_most::<{ Cover::MAX_SPECIES }, _, _>")]
    trees: Vec<TreeEntry>,
    #[serde(deserialize_with = "at_most::<MAX_STOCK, _, _>")]
    pub stock: Vec<Stock>,
    #[serde(deserialize_with = "at_most::<MAX_KINDS, _, _>")]
    cargoes: Vec<CargoEntry>,
    #[serde(deserialize_with = "at_most::<MAX_KINDS, _, _>")]
    wagons: Vec<WagonEntry>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct StructureEntry {
    name: String,
    /// Without one, it is measured from the model.
    size: Option<IVec2>,
    zone: Option<Zone>,
    floats: bool,
    uses: Uses,
    price: Option<i64>,
    industry: Option<IndustryEntry>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct TreeEntry {
    name: String,
    #[serde(default)]
    habitat: Habitat,
}

/// Only `Garden` is accepted: generators keep their own lists of trees.
#[derive(Default, PartialEq, Deserialize)]
enum Habitat {
    Lowland,
    Upland,
    Shore,
    #[default]
    Garden,
}

pub(crate) fn require(holds: bool, cause: impl FnOnce() -> String) -> Result<(), String> {
    if holds { Ok(()) } else { Err(cause()) }
}

pub(crate) fn is_new(name: &str, is_taken: bool, count: usize, most: usize) -> Result<(), String> {
    require(!is_taken, || format!("the catalogue already has {name:?}"))?;
    require(count < most, || format!("this is over the limit of {most} kinds"))
}

fn find(library: &Library, name: &str) -> Result<ModelId, String> {
    library.find(name).ok_or_else(|| format!("there is no model called {name:?}"))
}

pub(crate) fn bounds_within(library: &Library, name: &str, reach: Vec3) -> Result<Bounds, String> {
    let bounds = library.bounds(find(library, name)?);
    let cause = || format!("{name:?} reaches further than the limit of {reach} from its origin");
    require(bounds.min.abs().max(bounds.max).cmple(reach).all(), cause).map(|()| bounds)
}

fn height(bounds: Bounds) -> Height {
    (bounds.max.z / STEP).ceil().max(0.0) as Height
}

impl Entries {
    pub fn parse(source: &Source) -> Result<Self, FileError> {
        source.parse_versioned("catalogue", |file: &Self| file.version)
    }

    pub fn models(&self) -> impl Iterator<Item = &str> {
        let cars = self.stock.iter().flat_map(|stock| [&stock.cab_model, &stock.car_model]);
        let others = self
            .structures
            .iter()
            .map(|entry| &entry.name)
            .chain(self.trees.iter().map(|entry| &entry.name));
        let heaps = self.cargoes.iter().flat_map(|cargo| [&cargo.heaps.0, &cargo.heaps.1]);
        let wagons =
            self.wagons.iter().flat_map(|wagon| wagon.loads.values().chain([&wagon.model]));
        others.chain(cars).chain(heaps).chain(wagons).map(String::as_str)
    }

    /// Lets a structure take whatever room its model needs.
    pub fn forget_size(&mut self, name: &str) {
        for entry in self.structures.iter_mut().filter(|entry| entry.name == name) {
            entry.size = None;
        }
    }

    /// That which was added since the first release.
    pub fn take_later_stock(&mut self) -> Vec<Stock> {
        self.stock.extract_if(.., |stock| stock.cab_model.contains('/')).collect()
    }

    pub fn take_later_structures(&mut self) -> Vec<StructureEntry> {
        self.structures.extract_if(.., |entry| entry.name.contains('/')).collect()
    }

    pub fn has_tree(&self, name: &str) -> bool {
        self.trees.iter().any(|tree| tree.name == name)
    }

    /// Those at fault are left out.
    pub fn add_to(
        self,
        catalogue: &mut Catalogue,
        library: &mut Library,
        is_added: bool,
    ) -> Vec<Fault> {
        let mut faults = Vec::new();
        let mut note = |list: &str, index: usize, outcome: Result<(), String>| {
            faults.extend(outcome.err().map(|cause| (place![list, index], cause)));
        };
        for (index, entry) in self.cargoes.into_iter().enumerate() {
            note("cargoes", index, entry.add_to(catalogue, library));
        }
        for (index, entry) in self.wagons.into_iter().enumerate() {
            note("wagons", index, entry.add_to(catalogue, library));
        }
        for (index, entry) in self.structures.into_iter().enumerate() {
            note("structures", index, entry.add_to(catalogue, library));
        }
        for (index, entry) in self.trees.into_iter().enumerate() {
            note("trees", index, entry.add_to(catalogue, library));
        }
        for (index, stock) in self.stock.into_iter().enumerate() {
            note(
                "stock",
                index,
                check_stock(&stock, catalogue, library, is_added)
                    .map(|()| catalogue.stock.push(stock)),
            );
        }
        faults
    }
}

impl StructureEntry {
    pub fn named(name: String) -> Self {
        Self { name, ..Self::default() }
    }

    pub fn add_to(self, catalogue: &mut Catalogue, library: &mut Library) -> Result<(), String> {
        let Self { name, size, zone, floats, uses, price, industry } = self;
        let industry = industry.map(|it| it.resolve(catalogue)).transpose()?;
        require(industry.is_none() || zone.is_none(), || {
            "towns build no industry; leave out the zone".to_owned()
        })?;
        is_new(
            &name,
            catalogue.find_structure(&name).is_some(),
            catalogue.structures.len(),
            MAX_STRUCTURES,
        )?;
        let most = [uses.homes, uses.jobs, uses.shops, uses.school, uses.sights].into_iter().max();
        require(most <= Some(MAX_PEOPLE), || {
            format!("each use is for at most {MAX_PEOPLE} people")
        })?;
        require(price.is_none_or(|price| (0..=MAX_PRICE).contains(&price)), || {
            format!("a price is 0 to {MAX_PRICE}")
        })?;
        let (id, most) = (find(library, &name)?, Catalogue::MAX_SIDE);
        let bounds = library.bounds(id);
        let tiles = bounds.min.abs().max(bounds.max).truncate() * 2.0 / TILE;
        let needed = (tiles - 1e-4).ceil().as_ivec2().max(IVec2::ONE);
        let size = size.unwrap_or(needed);
        require(size.min_element() >= 1 && size.max_element() <= most, || {
            format!("a size is 1 to {most} tiles each way")
        })?;
        if needed.cmpgt(size).any() {
            library.shrink(id, (size.as_vec2() / tiles).min_element());
        }
        let height = height(library.bounds(id));
        catalogue.structures.push(StructureKind {
            name,
            size,
            height,
            zone,
            floats,
            uses,
            price,
            industry,
        });
        Ok(())
    }
}

impl TreeEntry {
    fn add_to(self, catalogue: &mut Catalogue, library: &Library) -> Result<(), String> {
        let Self { name, habitat } = self;
        is_new(
            &name,
            catalogue.find_tree(&name).is_some(),
            catalogue.trees.len(),
            Cover::MAX_SPECIES,
        )?;
        let cause =
            || "your own trees grow only where they are planted; leave out the habitat".to_owned();
        require(habitat == Habitat::Garden, cause)?;
        // The oldest of a clump grows a tenth taller than its model.
        let height = height(bounds_within(library, &name, TREE_REACH)?);
        catalogue.trees.push(TreeKind { name, height: height + height / 10 + 1 });
        Ok(())
    }
}

/// It comes after a player's own, which so keeps its numbers and its names.
pub(crate) fn add_later_stock(later: Vec<Stock>, catalogue: &mut Catalogue) {
    for stock in later.into_iter().take(MAX_STOCK.saturating_sub(catalogue.stock.len())) {
        let is_taken = catalogue.find_stock(&stock.name).is_some();
        catalogue.stock.push(Stock {
            name: if is_taken { [Stock::BUILT_IN, &stock.name].concat() } else { stock.name },
            is_later: true,
            ..stock
        });
    }
}

/// Each is a field's name, its value, and the least and the most that it may be.
pub(crate) fn check_figures<const N: usize>(
    figures: [(&str, f64, f64, f64); N],
) -> Result<(), String> {
    figures.into_iter().try_for_each(|(name, value, least, most)| {
        require((least..=most).contains(&value), || format!("{name} is {least} to {most}"))
    })
}

fn check_stock(
    stock: &Stock,
    catalogue: &Catalogue,
    library: &Library,
    is_added: bool,
) -> Result<(), String> {
    is_new(
        &stock.name,
        catalogue.find_stock(&stock.name).is_some(),
        catalogue.stock.len(),
        MAX_STOCK,
    )?;
    check_figures([
        ("car_length_m", stock.car_length_m, 5.0, 30.0),
        ("car_mass_t", stock.car_mass_t, 1.0, 500.0),
        ("top_speed_kmh", stock.top_speed_kmh, 10.0, 600.0),
        ("power_kw", stock.power_kw, 10.0, 50_000.0),
        ("effort_kn", stock.effort_kn, 1.0, 2000.0),
        ("braking_ms2", stock.braking_ms2, 0.1, 3.0),
        ("car_price", stock.car_price as f64, 0.0, MAX_PRICE as f64),
        ("car_capacity", stock.car_capacity.into(), 0.0, 2000.0),
    ])?;
    let reach = if is_added { CAR_REACH } else { Vec3::INFINITY };
    [&stock.cab_model, &stock.car_model]
        .into_iter()
        .try_for_each(|name| bounds_within(library, name, reach).map(drop))
}
