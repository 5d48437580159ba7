//! Seeded scenes with everything in them: slopes, cliffs, water, woods, buildings, viaducts,
//! tunnels, stations and moving trains.

use ensen_mapgen::{Landform, Nature};
use ensen_sim::{Actor, Command, Formation, Game, Line, ScenarioRules, Stop};
use ensen_view::{Camera, Owner, Scene, pick};
use ensen_world::track::{Bed, Node, PlatformStyle, Sides, Way};
use ensen_world::{
    Anchor, Crowd, Direction, Facing, Order, Platforms, StationTemplate, Structure, StructureId,
    Tile, TilePos, World,
};
use glam::{IVec2, Vec2Swizzles};
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use crate::oracle::SAMPLE;
use crate::studio::{STUDIO, TIE, views};

const SIZE: IVec2 = IVec2::new(36, 24);

pub fn random_game(seed: u64) -> Game {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
    let waves: [f32; 4] = random.random();
    let land = Landform::new(SIZE, |at| {
        let (x, y) = (at.x as f32, at.y as f32);
        let cliff = if (x * 0.3 + waves[2] * 6.0).sin() * (y * 0.35 + waves[3] * 6.0).sin() > 0.6 {
            7.0
        } else {
            0.0
        };
        1.5 + 2.5 * (x * 0.3 + waves[0] * 6.0).sin()
            + 2.0 * (y * 0.5 + waves[1] * 6.0).sin()
            + cliff
    });
    let mut world = Nature { seed, woods: 0.3, snow_line: 11 }
        .grow(&land, &[], STUDIO.catalogue.clone())
        .unwrap();
    let place = |random: &mut Xoshiro256PlusPlus| {
        TilePos::new(random.random_range(0..SIZE.x), random.random_range(0..SIZE.y))
    };
    // Whatever is refused below is simply left out.
    world.build(|builder| builder.pave(place(&mut random), Direction::SOUTH, 5)).ok();
    let mut game = Game::draft(
        world,
        ScenarioRules { money: i64::MAX / 2, ..ScenarioRules::default() },
        Vec::new(),
    );
    for line in 0..3 {
        let ends = [1, SIZE.x - 4].map(|x| {
            Node::entering(TilePos::new(x, random.random_range(2..SIZE.y - 2)), Direction::EAST, 0)
        });
        let level = random.random_range(0..6);
        let mut stops = Vec::new();
        for end in ends {
            let style = *[PlatformStyle::Open, PlatformStyle::Canopy, PlatformStyle::Shed]
                .choose(&mut random)
                .unwrap();
            let platforms =
                Some(Platforms { name: format!("{end:?}"), style, is_island: random.random() });
            let start = end.at_level(level + random.random_range(0..3));
            if game
                .apply(
                    Actor::PLAYER,
                    &Command::Build(Order::Station(StationTemplate {
                        layout: None,
                        start,
                        length: 3,
                        tracks: 1,
                        is_terminus: false,
                        platforms,
                    })),
                )
                .is_ok()
            {
                stops.push((start, game.world().stations().last().unwrap().0));
            }
        }
        let [(west, from), (east, to)] = stops[..] else { continue };
        let anchors = [
            Anchor { at: west.tile() + IVec2::X * 2, level: west.level },
            Anchor { at: east.tile(), level: east.level },
        ];
        game.world()
            .find_track(anchors[0], anchors[1], ensen_world::TrackWish::usual(false))
            .map(|pieces| game.apply(Actor::PLAYER, &Command::Build(Order::Track(pieces))))
            .ok();
        let formation = Formation::new(line * 2, 3);
        let stops = vec![Stop::at(from), Stop::at(to)];
        let line = Line::new(line.to_string(), [200, 60, 20], stops, formation);
        game.apply(Actor::PLAYER, &Command::SetLine(game.next_line(), Some(line))).ok();
    }
    let mut world = game.world().clone();
    for _ in 0..14 {
        let kind = StructureId(random.random_range(0..STUDIO.catalogue.structures.len() as u16));
        world
            .build(|builder| {
                builder.raise(Structure::new(kind, place(&mut random), Facing::South, 0))
            })
            .ok();
    }
    let lines = game.lines().map(|(_, line)| line.clone()).collect();
    let mut game = Game::draft(world, game.rules().clone(), lines);
    (0..random.random_range(80..200)).for_each(|_| game.tick());
    game
}

#[test]
fn random_scenes_have_no_wrong_pixel() {
    let (mut beds, mut cars_seen) = (Vec::new(), 0);
    let scenes = std::env::var("ENSEN_SCENES").map_or(12, |count| count.parse().unwrap());
    for seed in 0..scenes {
        let (mut game, mut random) = (random_game(seed), Xoshiro256PlusPlus::seed_from_u64(seed));
        beds.extend(game.world().network().pieces().map(|(_, piece)| piece.bed));
        for projection in views() {
            (0..5).for_each(|_| game.tick());
            let (area, share) = (game.world().area(), random.random());
            let (cars, signals) = (game.rail().cars(area, share), game.rail().signals(area));
            let platforms = game.world().network().pieces().filter(|(_, piece)| {
                piece.platform.is_some_and(|platform| platform.sides != Sides::Right)
            });
            let crowds: Vec<Crowd> = platforms
                .map(|(id, _)| Crowd { way: Way::new(id, false), thickness: id.0 as u8 % 4 })
                .collect();
            let cut = (seed % 4 == 3).then(|| random.random_range(0..7));
            let scene = Scene {
                crowds: &crowds,
                cars: &cars,
                signals: &signals,
                cut,
                seconds: share,
                ..Scene::of(game.world())
            };
            let focus =
                cars.choose(&mut random).map_or(area.centre().extend(3.0), |car| car.position);
            let viewport =
                Camera { focus, rotation: projection.rotation(), zoom: projection.zoom() }
                    .viewport(IVec2::new(260, 170));
            STUDIO.check(
                &format!("seed {seed}"),
                &scene,
                &STUDIO.oracle(&scene, projection),
                projection,
                viewport,
            );
            cars_seen += cars.len();
        }
    }
    assert!(
        [Bed::Ground, Bed::Viaduct, Bed::Bridge, Bed::Tunnel].iter().all(|bed| beds.contains(bed))
    );
    assert!(cars_seen > 20 * scenes as usize, "only {cars_seen} cars");
}

#[test]
fn picking_names_what_the_oracle_sees() {
    let game = random_game(1);
    let cars = game.rail().cars(game.world().area(), 1.0);
    let (scene, mut random) =
        (Scene { cars: &cars, ..Scene::of(game.world()) }, Xoshiro256PlusPlus::seed_from_u64(3));
    let mut kinds = std::collections::HashSet::new();
    for projection in views() {
        let oracle = STUDIO.oracle(&scene, projection);
        let targets = cars
            .iter()
            .map(|car| car.position)
            .chain(game.world().structures().map(|s| s.at.centre().extend(s.level.into())));
        for target in targets.flat_map(|target| [target; 4]) {
            let reach = projection.zoom().tile_width() / 3;
            let pixel = projection.snap(target).0
                + IVec2::new(
                    random.random_range(-reach..reach),
                    random.random_range(-reach..reach),
                );
            let hit = oracle.draw(ensen_art::Rect::new(pixel, IVec2::ONE), SAMPLE)[0];
            if hit.is_none_or(|hit| hit.height - hit.runner_up > TIE) {
                let picked =
                    pick(&scene, &mut STUDIO.atlas(projection.zoom()), projection, pixel, |_| true)
                        .map(|picked| picked.owner);
                assert_eq!(
                    picked,
                    hit.map(|hit| oracle.things[hit.thing].owner),
                    "{projection:?} at {pixel}"
                );
                kinds.extend(picked.as_ref().map(std::mem::discriminant::<Owner>));
            }
        }
    }
    assert_eq!(kinds.len(), 5, "land, trees, structures, track and cars");
}

#[test]
fn every_structure_of_the_catalogue_has_no_wrong_pixel() {
    for (id, kind) in STUDIO.catalogue.structure_kinds() {
        let ground = if kind.floats { Tile { water: 0, ..Tile::flat(-2) } } else { Tile::flat(0) };
        let mut world =
            World::new(STUDIO.catalogue.clone(), kind.size.max(kind.size.yx()) + 2, |_| ground);
        let structure =
            Structure::new(id, TilePos::new(1, 1), Facing::ALL[usize::from(id.0) % 4], id.0 as u8);
        world.build(|builder| builder.raise(structure)).unwrap();
        let scene = Scene::of(&world);
        for projection in views().filter(|view| (16..=32).contains(&view.zoom().tile_width())) {
            STUDIO.check(
                &kind.name,
                &scene,
                &STUDIO.oracle(&scene, projection),
                projection,
                scene.on_screen(&projection),
            );
        }
    }
}
