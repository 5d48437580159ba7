//! Buildings for a real town: by their footprint, height and use where they are mapped, and by the
//! streets and the land's use where they are not.

use std::collections::BTreeMap;

use ensen_world::generate::{Dice, palette};
use ensen_world::{
    Builder, Catalogue, Cover, Facing, Structure, StructureId, Surface, Tile, TilePos, TileRect,
    World, Zone,
};

use super::grid::{Grid, inside};
use crate::osm::{Feature, Kind, LandUse, Purpose};
use crate::report::{Change, Report};

/// The share of a tile that the buildings on it must cover.
const LEAST_COVER: f32 = 0.1;
/// Land with no mapped building is a town where this share of it is street.
const TOWN_STREETS: f32 = 0.15;
/// These would stand out in a place that has none like them.
const OUT_OF_PLACE: [&str; 4] = ["park", "car_park", "pachinko", "police_box"];

#[derive(Clone, Copy, Default)]
struct Plot {
    cover: f32,
    storeys: u8,
    purpose: Purpose,
}

fn plots(features: &[Feature], map: TileRect) -> BTreeMap<TilePos, Plot> {
    let mut plots = BTreeMap::<TilePos, Plot>::new();
    for feature in features {
        let Kind::Building(purpose, storeys) = feature.kind else { continue };
        let (outline, middle) = (feature.outline(), feature.middle());
        let area =
            outline.iter().map(|&[a, b]| (a - middle).perp_dot(b - middle)).sum::<f64>().abs()
                as f32
                / 2.0;
        let mut tiles =
            if area > 1.0 || feature.lines.len() > 1 { inside(&outline, map) } else { Vec::new() };
        let cover = if tiles.is_empty() { area } else { 1.0 };
        tiles.extend(
            Some(TilePos::containing(middle)).filter(|&at| tiles.is_empty() && map.contains(at)),
        );
        for (index, &at) in tiles.iter().enumerate() {
            let plot = plots.entry(at).or_default();
            // A large school is one school, among other blocks.
            let is_own = index == tiles.len() / 2 || !matches!(purpose, Purpose::Special(_));
            if is_own && (plot.purpose == Purpose::Unknown || cover > plot.cover) {
                plot.purpose = purpose;
            }
            (plot.cover, plot.storeys) = (plot.cover + cover, plot.storeys.max(storeys));
        }
    }
    plots
}

struct Palette {
    /// By zone: those that are mostly homes, and the others.
    zoned: [[Vec<StructureId>; 2]; 5],
    works: Vec<StructureId>,
}

impl Palette {
    fn of(catalogue: &Catalogue) -> Self {
        let zoned = palette::buildings(catalogue).map(|kinds| {
            let kinds = kinds.into_iter().map(|id| (id, catalogue.structure(id)));
            let usual = kinds
                .filter(|(_, it)| !OUT_OF_PLACE.contains(&it.name.as_str()) && it.uses.school == 0);
            [true, false].map(|is_home| {
                usual
                    .clone()
                    .filter(|(_, it)| (2 * it.uses.homes > it.uses.total()) == is_home)
                    .map(|it| it.0)
                    .collect()
            })
        });
        Self {
            zoned,
            works: ["factory", "warehouse", "warehouse", "workshop"]
                .iter()
                .filter_map(|it| catalogue.find_structure(it))
                .collect(),
        }
    }

    /// `density` is the share of the land around that is built on, and `chance` is from 0 to 1.
    fn kinds_for(
        &self,
        plot: Plot,
        (land_use, density): (LandUse, f32),
        chance: f32,
    ) -> &[StructureId] {
        let guess = match plot.purpose {
            Purpose::House | Purpose::Farm => 2.0,
            Purpose::Flats | Purpose::Office => 5.0,
            _ => 1.0 + 8.0 * density * (0.5 + chance),
        };
        let is_home = match (plot.purpose, land_use) {
            (Purpose::Works, _) | (Purpose::Unknown, LandUse::Industry) => return &self.works,
            (Purpose::Farm, _) => return &self.zoned[Zone::Farm as usize][1],
            (Purpose::House | Purpose::Flats, _) => true,
            (Purpose::Shop | Purpose::Office, _) => false,
            (_, LandUse::Commerce) => chance < 0.2,
            _ => (chance * 16.0).fract() > 0.1 + 0.6 * density,
        };
        let zone = match if plot.storeys > 0 { plot.storeys.into() } else { guess } {
            13.0.. => Zone::Towers,
            4.0.. => Zone::Blocks,
            storeys if storeys >= 3.3 || !is_home => Zone::Shops,
            _ => Zone::Houses,
        };
        &self.zoned[zone as usize][usize::from(!is_home)]
    }
}

/// The first of some kinds that fits, facing a street if there is one. A large one needs plots for all its tiles.
fn raise(
    builder: &mut Builder,
    at: TilePos,
    kinds: impl Iterator<Item = StructureId>,
    is_plot: impl Fn(TilePos) -> bool,
) -> bool {
    let (bits, catalogue) = (Dice(1).bits(at), builder.world().catalogue());
    let facing = Facing::ALL.into_iter().find(|it| builder.is_road(at + it.direction().step()));
    for kind in kinds {
        let structure = Structure::new(
            kind,
            at,
            facing.unwrap_or(Facing::ALL[bits as usize % 4]),
            (bits >> 8) as u8 % 12,
        );
        let plot = structure.footprint(catalogue);
        if plot.tiles().all(&is_plot) && builder.is_vacant(plot) {
            if catalogue.structure(kind).zone.is_none_or(|zone| zone >= Zone::Shops) {
                builder.cultivate(plot, |_, tile| Tile {
                    ground: Surface::Paving.into(),
                    cover: Cover::BARE,
                    ..tile
                });
            }
            return builder.raise(structure).is_ok();
        }
    }
    false
}

pub fn raise_all(
    world: &mut World,
    features: &[Feature],
    uses: &Grid<LandUse>,
    report: &mut Report,
) {
    let (map, catalogue) = (world.area(), world.catalogue().clone());
    let (mut plots, palette) = (plots(features, map), Palette::of(&catalogue));
    plots.retain(|_, plot| plot.cover >= LEAST_COVER);
    let mapped = Grid::new(map, |at| plots.get(&at).map_or(0.0, |it| it.cover.min(1.0))).blurred(4);
    let has_road = |at: TilePos| {
        world.tile(at).and_then(|it| it.ground.road()).is_some_and(|it| it.links != 0)
    };
    let streets = Grid::new(map, |at| f32::from(has_road(at)));
    let (beside, around) = (streets.blurred(2), streets.blurred(10));
    let mapped_around = mapped.blurred(10);
    let is_town = |at: TilePos| {
        let is_settled = match uses[at] {
            LandUse::Homes | LandUse::Commerce | LandUse::Industry => true,
            land_use => {
                land_use == LandUse::Unknown
                    && around[at] > TOWN_STREETS
                    && mapped_around[at] < 0.01
            }
        };
        is_settled && mapped[at] < 0.004 && beside[at] > 0.0
    };
    let (mut lost, mut made_up) = (0, 0);
    world.change(|builder| {
        let build = |builder: &mut Builder,
                     at: TilePos,
                     plot: Plot,
                     density: f32,
                     is_plot: &dyn Fn(TilePos) -> bool| {
            let special = if let Purpose::Special(name) = plot.purpose {
                catalogue.find_structure(name)
            } else {
                None
            };
            let kinds = palette.kinds_for(plot, (uses[at], density), Dice(2).share(at));
            let by_chance = (3..7).filter_map(|seed| Dice(seed).choose(at, kinds)).chain(kinds);
            raise(builder, at, special.into_iter(), |_| true)
                || raise(builder, at, by_chance.copied(), is_plot)
        };
        let mut displaced = Vec::new();
        for (&at, &plot) in &plots {
            let is_in_way = builder.world().tile(at).is_some_and(|it| it.ground.is_road())
                || !builder.world().network().on_tile(at).is_empty();
            if !build(builder, at, plot, mapped[at], &|it| plots.contains_key(&it)) && is_in_way {
                displaced.push((at, plot));
            }
        }
        // A street takes a whole tile, so the houses along it move back.
        for (at, plot) in displaced {
            let mut near = TileRect::of(at)
                .grown(1)
                .tiles()
                .filter(|&it| !matches!(uses[it], LandUse::Park | LandUse::Paving));
            lost += usize::from(
                !near.any(|next| build(builder, next, plot, mapped[at], &|it| it == next)),
            );
        }
        for at in
            map.tiles().filter(|&at| is_town(at) && Dice(7).share(at) < 0.55 + 1.2 * around[at])
        {
            let density = (1.8 * (around[at] - 0.12)).clamp(0.0, 0.5);
            made_up += usize::from(build(builder, at, Plot::default(), density, &is_town));
        }
    });
    report.count(
        Change::Dropped,
        lost,
        "tiles of buildings are taken by streets and track, which are wider than in life",
    );
    report.count(
        Change::Simplified,
        made_up,
        "buildings are made up, where the map has a town but no buildings",
    );
}
