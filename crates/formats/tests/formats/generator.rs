//! The generator of land, rivers, woods and towns.

use std::collections::BTreeSet;

use ensen_files::Progress;
use ensen_formats::{Preset, Recipe};
use ensen_world::{Direction, Tile, TilePos, World};

use crate::{CATALOGUE, generate, world_of};

#[test]
fn all_fresh_water_runs_downhill_to_the_sea_or_off_the_map() {
    let mut fresh_tiles = 0;
    for (preset, seed) in [Preset::Coast, Preset::Hills, Preset::Plains, Preset::Islands]
        .into_iter()
        .flat_map(|preset| (1..4).map(move |seed| (preset, seed)))
    {
        let world = generate(preset, (200, 160), seed);
        let level =
            |at: TilePos| world.tile(at).filter(|tile| tile.is_wet()).map(|tile| tile.water);
        let is_outlet = |at: &TilePos| {
            level(*at).is_some_and(|level| level == 0 || !world.area().grown(-1).contains(*at))
        };
        let mut frontier: Vec<TilePos> = world.area().tiles().filter(is_outlet).collect();
        let mut reached: BTreeSet<TilePos> = frontier.iter().copied().collect();
        while let Some(at) = frontier.pop() {
            frontier.extend(
                Direction::all()
                    .map(|way| at + way.step())
                    .filter(|&next| level(next) >= level(at) && reached.insert(next)),
            );
        }
        let stranded: Vec<TilePos> = world
            .area()
            .tiles()
            .filter(|at| level(*at).is_some() && !reached.contains(at))
            .collect();
        assert_eq!(stranded, [], "{preset:?} {seed}");
        fresh_tiles += reached.iter().filter(|&&at| level(at) > Some(0)).count();
    }
    assert!(fresh_tiles > 3000, "{fresh_tiles}");
}

#[test]
fn a_seed_gives_the_rivers_woods_and_towns_that_it_always_has() {
    let summary = |world: World| {
        let checksum = world.area().tiles().fold(0_u32, |sum, at| {
            let Tile { base, water, ground, slope, cover } = world.tile(at).unwrap();
            [base as u32, water as u32, ground.0.into(), slope.0.into(), cover.0.into()]
                .into_iter()
                .fold(sum, |sum, part| sum.wrapping_mul(31).wrapping_add(part))
        });
        (checksum, world.uses().homes)
    };
    assert_eq!(
        [Preset::Coast, Preset::Plains].map(|preset| summary(world_of(Recipe {
            generator: 1,
            ..Recipe::new(preset, (200, 160).into(), 7)
        }))),
        [(2344389013, 6120), (2382427176, 9950)]
    );
}

#[test]
fn making_a_map_can_be_cancelled() {
    let (scenario, progress) = (
        Recipe::new(Preset::Hills, (256, 256).into(), 1)
            .scenario(&CATALOGUE, &Default::default())
            .unwrap(),
        Progress::default(),
    );
    assert!(scenario.draft(&CATALOGUE, &progress).is_ok() && progress.share() > 0.8);
    progress.cancel();
    assert!(scenario.draft(&CATALOGUE, &progress).is_err() && progress.share() < 0.3);
}

#[test]
fn generator_2_gives_towns_less_road_and_some_green() {
    let shares = [1, 2].map(|generator| {
        let (mut all, mut roads, mut green) = (0.0, 0.0, 0.0);
        for seed in 1..4 {
            let world = world_of(Recipe {
                generator,
                ..Recipe::new(Preset::Plains, (200, 160).into(), seed)
            });
            let centres = world
                .towns()
                .iter()
                .flat_map(|town| ensen_world::TileRect::of(town.at).grown(4).tiles());
            for tile in centres.filter_map(|at| world.tile(at)) {
                all += 1.0;
                roads += f64::from(tile.ground.is_road());
                green += f64::from(tile.cover.as_trees().is_some());
            }
        }
        [roads / all, green / all]
    });
    println!("{shares:.2?}");
    assert!(shares[1][0] < 0.85 * shares[0][0] && shares[1][1] > shares[0][1], "{shares:?}");
}
