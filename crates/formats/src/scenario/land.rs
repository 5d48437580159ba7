//! A scenario's land, and what stands on it.

use std::sync::Arc;

use ensen_mapgen::{GENERATOR_VERSION, Landform, Nature, Shaping, Waterworks};
use ensen_world::generate::{Area, Planting, TownPlan};
use ensen_world::{Catalogue, Direction, HEIGHTS, Height, Structure, World};
use glam::IVec2;

use super::{PlantingSpec, Scenario, Site, Terrain, rows};
use ensen_files::Progress;
use ensen_files::error::unknown;
use ensen_files::ron_text::{Fault, place};

fn is_distance(value: f32) -> bool {
    (0.0..=10_000.0).contains(&value)
}

fn check_area(area: &Area) -> Result<(), &'static str> {
    area.fault().map_or(Ok(()), Err)
}

impl Scenario {
    pub(super) fn grow(
        &self,
        catalogue: &Arc<Catalogue>,
        progress: &Progress,
    ) -> Result<World, Vec<Fault>> {
        let mut land = self.landform(progress)?;
        progress.reach(30)?;
        for (index, shaping) in self.shaping.iter().enumerate() {
            let (area, figures) = match shaping {
                Shaping::Level { area, height, blend, rough } => {
                    (area, [height.abs(), *blend, *rough, 0.0])
                }
                Shaping::Raise { area, by, blend, rough, crags } => {
                    (area, [by.abs(), *blend, *rough, *crags])
                }
            };
            let figures = figures
                .into_iter()
                .all(is_distance)
                .then_some(())
                .ok_or("one of these figures is out of range");
            check_area(area)
                .and(figures)
                .map_err(|cause| vec![(place!["shaping", index], cause.to_owned())])?;
            land.shape(shaping, self.seed);
        }
        let nature = Nature {
            seed: self.seed,
            woods: self.woods,
            snow_line: self.snow_line.unwrap_or(Height::MAX),
        };
        for (index, water) in self.waters.iter().enumerate() {
            if matches!(water, Waterworks::Lake { level, .. } if !HEIGHTS.contains(level)) {
                return Err(vec![(
                    place!["waters", index, "level"],
                    "this level is out of range".to_owned(),
                )]);
            }
        }
        Ok(nature.grow(&land, &self.waters, catalogue.clone()))
    }

    fn landform(&self, progress: &Progress) -> Result<Landform, Vec<Fault>> {
        let size = IVec2::from(self.size);
        let fault = |place, cause: String| Err(vec![(place, cause)]);
        match &self.terrain {
            Terrain::Flat { height } if HEIGHTS.contains(height) => {
                Ok(Landform::new(size, |_| (*height).into()))
            }
            Terrain::Flat { .. } => fault(
                place!["terrain", "height"],
                format!("heights run from {} to {}", HEIGHTS.start(), HEIGHTS.end()),
            ),
            Terrain::Generated { generator: GENERATOR_VERSION, rivers, .. }
                if !(0.0..=1.0).contains(rivers) =>
            {
                fault(place!["terrain", "rivers"], "this is a share, from 0 to 1".to_owned())
            }
            Terrain::Generated { generator: GENERATOR_VERSION, style, rivers } => {
                let mut land = Landform::generate(size, *style, self.seed);
                progress.reach(20)?;
                land.cut_rivers(*rivers, self.seed);
                Ok(land)
            }
            Terrain::Generated { generator, .. } => fault(
                place!["terrain", "generator"],
                match generator {
                    0 => "generators count from 1".to_owned(),
                    _ => {
                        ensen_files::error::too_new("this generator", *generator, GENERATOR_VERSION)
                    }
                },
            ),
            Terrain::Rows(rows) if rows.len() != size.y as usize => fault(
                place!["terrain"],
                format!("there are {} rows, but the map is {} tiles high", rows.len(), size.y),
            ),
            Terrain::Rows(rows) => {
                let parse = |(index, row): (usize, &String)| {
                    rows::parse(row, size.x as usize)
                        .map_err(|cause| vec![(place!["terrain", 0, index], cause)])
                };
                let rows: Vec<Vec<Height>> =
                    rows.iter().enumerate().map(parse).collect::<Result<_, _>>()?;
                Ok(Landform::new(size, |at| rows[at.y as usize][at.x as usize].into()))
            }
        }
    }
}

impl Site<'_> {
    pub(super) fn check_waters(&mut self) {
        for (index, water) in self.scenario.waters.iter().enumerate() {
            self.is_on_map(place!["waters", index, "at"], water.source());
        }
    }

    pub(super) fn pave_roads(&mut self) {
        for (road, points) in self.scenario.roads.iter().enumerate() {
            let on_map =
                |(index, at): (usize, &_)| self.is_on_map(place!["roads", road, index], *at);
            if !points.iter().enumerate().all(on_map) {
                continue;
            }
            for (index, leg) in points.windows(2).enumerate() {
                let outcome = match Direction::of(leg[1] - leg[0])
                    .filter(|(heading, _)| !heading.is_diagonal())
                {
                    Some((heading, steps)) => self
                        .world
                        .build(|builder| builder.pave(leg[0], heading, steps))
                        .map_err(|e| e.to_string()),
                    None => {
                        Err(format!("the way here from {} is not along a row or a column", leg[0]))
                    }
                };
                self.note(place!["roads", road, index + 1], outcome);
            }
        }
    }

    pub(super) fn raise_structures(&mut self) {
        let catalogue = self.world.catalogue().clone();
        for (index, spec) in self.scenario.structures.iter().enumerate() {
            let names = catalogue.structures.iter().map(|kind| kind.name.as_str());
            let kind = catalogue
                .find_structure(&spec.kind)
                .ok_or_else(|| unknown("structure", &spec.kind, names));
            if let Some(kind) = self.note(place!["structures", index, "kind"], kind) {
                let outcome = self.world.build(|builder| {
                    builder.raise(Structure::new(kind, spec.at, spec.facing, spec.variant))
                });
                self.note(place!["structures", index, "at"], outcome);
            }
        }
    }

    pub(super) fn plant(&mut self) {
        let catalogue = self.world.catalogue().clone();
        for (index, spec) in self.scenario.planting.iter().enumerate() {
            let (area, planting) = match spec {
                PlantingSpec::Ground { area, kind } => (area, Planting::Ground(*kind)),
                PlantingSpec::Trees { area, kinds, share } => {
                    let species = kinds.iter().enumerate().filter_map(|(item, name)| {
                        let names = catalogue.trees.iter().map(|kind| kind.name.as_str());
                        let species =
                            catalogue.find_tree(name).ok_or_else(|| unknown("tree", name, names));
                        self.note(place!["planting", index, "kinds", item], species)
                    });
                    let planting = Planting::Trees(species.collect(), *share);
                    let is_share = (0.0..=1.0)
                        .contains(share)
                        .then_some(())
                        .ok_or("this is a share, from 0 to 1");
                    self.note(place!["planting", index, "share"], is_share);
                    (area, planting)
                }
            };
            if self.note(place!["planting", index, "area"], check_area(area)).is_some() {
                self.world.change(|builder| planting.plan(builder, area, self.scenario.seed));
            }
        }
    }

    pub(super) fn found_towns(&mut self, progress: &Progress) -> Result<(), Vec<Fault>> {
        for (index, spec) in self.scenario.towns.iter().enumerate() {
            progress.reach(80 + 20 * index / self.scenario.towns.len())?;
            let block = spec.block.unwrap_or((3, 2));
            let plan = TownPlan {
                name: spec.name.clone(),
                at: spec.at,
                radius: spec.radius,
                area: spec.area.clone(),
                density: spec.density,
                block: IVec2::new(block.0.into(), block.1.into()),
            };
            if self.note(place!["towns", index], plan.fault().map_or(Ok(()), Err)).is_some()
                && self.is_on_map(place!["towns", index, "at"], spec.at)
            {
                self.world.change(|builder| plan.lay_out(builder, self.scenario.seed));
            }
        }
        Ok(())
    }
}
