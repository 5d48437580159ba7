//! A scenario's land and water, before anything is painted or built on them.

use std::sync::Arc;

use ensen_files::Progress;
use ensen_files::ron_text::{Fault, place};
use ensen_mapgen::{GENERATOR_VERSION, Landform, Nature, Shaping, Waterworks};
use ensen_world::{Catalogue, HEIGHTS, Height, TileRect, World};
use glam::IVec2;

use super::site::{Findings, on_map};
use super::{Scenario, Terrain, rows};

fn check_shaping(shaping: &Shaping) -> Result<(), &'static str> {
    let (area, figures) = match shaping {
        Shaping::Level { area, height, blend, rough } => {
            (area, [height.abs(), *blend, *rough, 0.0])
        }
        Shaping::Raise { area, by, blend, rough, crags } => {
            (area, [by.abs(), *blend, *rough, *crags])
        }
    };
    area.fault().map_or(Ok(()), Err)?;
    let is_sound = figures.iter().all(|figure| (0.0..=10_000.0).contains(figure));
    is_sound.ok_or("one of these figures is out of range")
}

fn check_water(water: Waterworks, map: TileRect) -> Result<(), (&'static str, String)> {
    on_map(map, water.source()).map_err(|cause| ("at", cause))?;
    let is_sound = !matches!(water, Waterworks::Lake { level, .. } if !HEIGHTS.contains(&level));
    is_sound.ok_or(("level", "this level is out of range".to_owned()))
}

impl Scenario {
    pub(super) fn grow(
        &self,
        catalogue: &Arc<Catalogue>,
        (findings, progress): (&mut Findings, &Progress),
    ) -> Result<World, Vec<Fault>> {
        let mut land = self.landform(progress)?;
        progress.reach(30)?;
        let map = TileRect::new(Default::default(), self.size.into());
        for (index, shaping) in self.shaping.iter().enumerate() {
            let (Shaping::Level { area, blend, rough, .. }
            | Shaping::Raise { area, blend, rough, .. }) = shaping;
            if let Err(cause) = check_shaping(shaping) {
                findings.errors.push((place!["shaping", index], cause.to_owned()));
                continue;
            }
            if !area.reach(blend + rough, map).tiles().any(|at| area.distance(at) <= blend + rough)
            {
                findings.warn(place!["shaping", index], "this lies wholly off the map");
            }
            land.shape(shaping, self.seed);
        }
        let mut waters = Vec::new();
        for (index, &water) in self.waters.iter().enumerate() {
            if let Err((field, cause)) = check_water(water, map) {
                findings.errors.push((place!["waters", index, field], cause));
                continue;
            }
            if let Waterworks::Lake { at, level } = water
                && let height = land.tile(at).base
                && height >= level
            {
                let cause =
                    format!("this lake is dry, since the land at {at} is at height {height}");
                findings.warn(place!["waters", index], cause);
            }
            waters.push(water);
        }
        let snow_line = self.snow_line.unwrap_or(Height::MAX);
        let nature = Nature { seed: self.seed, woods: self.woods, snow_line };
        nature.grow(&land, &waters, catalogue.clone()).map_err(|index| {
            let cause = format!(
                "the first {} of these flood and drain over the limit of {} tiles in all",
                index + 1,
                Waterworks::MAX_TILES
            );
            vec![(place!["waters"], cause)]
        })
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
            Terrain::Generated { generator: 1..=GENERATOR_VERSION, rivers, .. }
                if !(0.0..=1.0).contains(rivers) =>
            {
                fault(place!["terrain", "rivers"], "this is a share, from 0 to 1".to_owned())
            }
            Terrain::Generated { generator: generator @ 1..=GENERATOR_VERSION, style, rivers } => {
                let land = Landform::generate(*generator, size, (*style, *rivers), self.seed);
                progress.reach(20)?;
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
