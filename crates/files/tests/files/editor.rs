//! Any run of the editor's commands can be undone, redone, saved and loaded.

use std::sync::Arc;

use ensen_files::{Opened, Preset, Progress, Recipe, read_blueprint, scenario, write_blueprint};
use ensen_sim::{Brief, Command, Formation, Game, Goal, History, Hold, Line, LineId, Stop};
use ensen_world::generate::{GroundKind, TownPlan};
use ensen_world::track::{Node, PlatformStyle, SignalRule, Way};
use ensen_world::{
    Anchor, Blueprint, Brush, Dab, Direction, Facing, Order, Paste, Platforms, Structure,
    StructureId, TilePos, TileRect, World, Yard,
};
use glam::IVec2;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::{IndexedRandom, IteratorRandom};
use rand::{RngExt, SeedableRng};

use crate::CATALOGUE;

pub fn draft(text: &str) -> Opened {
    let mut opened =
        scenario::read_draft("map.ron", text.as_bytes(), &CATALOGUE, &Progress::default())
            .unwrap_or_else(|error| panic!("{error}\n{text}"));
    opened.game.is_editing = true;
    opened
}

pub fn anchor(world: &World, at: impl Into<TilePos>) -> Anchor {
    let at = at.into();
    Anchor { at, level: world.ground_level(at).unwrap_or(0) }
}

const RAILWAY: &str = r#"(
    version: 1, size: (64, 48), woods: 0.3,
    shaping: [Level(area: Box((0, 42), (63, 47)), height: -3, blend: 4)],
    tracks: [(through: [(4, 20), (58, 20)]), (through: [(24, 20), (26, 20), (27, 21), (34, 21), (35, 20), (37, 20)])],
    stations: [
        (name: "東 end", platforms: [(from: (55, 20), to: (58, 20))]),
        (name: "West", platforms: [(from: (4, 20), to: (7, 20))]),
        (name: "Spare", platforms: [(from: (29, 21), to: (32, 21)), (from: (29, 20), to: (32, 20))]),
    ],
    towns: [(name: "West", at: (12, 26), radius: 7, density: 0.8)],
    lines: [(name: "Main", stops: ["West", "東 end"], stock: "railcar", cars: 2)],
)"#;

/// One who clicks anywhere, with any tool.
struct Author(Xoshiro256PlusPlus);

impl Author {
    fn tile(&mut self, world: &World) -> TilePos {
        let on_track =
            world.network().pieces().choose(&mut self.0).map(|(_, piece)| piece.start.tile());
        let anywhere = TilePos::new(
            self.0.random_range(0..world.area().max.x),
            self.0.random_range(0..world.area().max.y),
        );
        on_track.filter(|_| self.0.random_ratio(1, 3)).unwrap_or(anywhere)
    }

    fn near(&mut self, at: TilePos, reach: i32) -> TilePos {
        at + IVec2::new(self.0.random_range(-reach..=reach), self.0.random_range(-reach..=reach))
    }

    fn name(&mut self) -> String {
        ["West", "東 end", "a \"b\" \\", "=1+1", "X #2", "(", "New"]
            .choose(&mut self.0)
            .unwrap()
            .to_string()
    }

    fn stroke(&mut self, world: &World) -> Vec<Command> {
        use Brush::*;
        let corner = Corner { corner: self.0.random_range(0..4), is_up: self.0.random() };
        let ground = Ground(
            *[GroundKind::Sand, GroundKind::Farmland, GroundKind::Paving]
                .choose(&mut self.0)
                .unwrap(),
        );
        let brush = *[Raise, Lower, Level, Smooth, Ramp, Cliff, corner, Water, ground, Forest(3)]
            .choose(&mut self.0)
            .unwrap();
        let (from, size, strength) =
            (anchor(world, self.tile(world)), self.0.random_range(1..6), self.0.random_range(1..5));
        let dab = |count| {
            Command::Build(Order::Brush(Dab {
                brush,
                from,
                at: anchor(world, self.near(from.at, 4)),
                size,
                strength,
                count,
            }))
        };
        (0..4).map(dab).collect()
    }

    fn paste(&mut self, world: &World) -> Order {
        let corner = self.tile(world);
        let area = TileRect::spanning(self.near(corner, 6), self.near(corner, 6))
            .intersection(world.area());
        let mut blueprint = Blueprint::of(world, area, anchor(world, World::middle_of(area)).level);
        for _ in 0..self.0.random_range(0..3) {
            blueprint = if self.0.random() {
                blueprint.turned(&CATALOGUE)
            } else {
                blueprint.mirrored(&CATALOGUE)
            };
        }
        let moved_from = self.0.random::<bool>().then_some(area);
        Order::Paste(Paste {
            blueprint: Arc::new(blueprint),
            at: anchor(world, self.tile(world)),
            with_land: self.0.random(),
            moved_from,
        })
    }

    fn line(&mut self, game: &Game) -> Command {
        let id = LineId(self.0.random_range(0..=game.next_line().0));
        let mut stop = |_| {
            let station = game.world().stations().choose(&mut self.0)?.0;
            let hold = self
                .0
                .random_ratio(1, 4)
                .then(|| Hold::ToConnectWith(LineId(self.0.random_range(0..3))));
            Some(Stop { dwell: self.0.random::<bool>().then_some(90), hold, ..Stop::at(station) })
        };
        let stops = (0..4).take(2 + usize::from(id.0) % 3).filter_map(&mut stop).collect();
        let line = Line {
            name: self.name(),
            colour: self.0.random(),
            stops,
            is_circular: false,
            formation: Formation { stock: 1, cars: 1 },
            trains: 1,
            timetable: None,
        };
        Command::SetLine(id, self.0.random_ratio(3, 4).then_some(line))
    }

    fn gesture(&mut self, game: &Game) -> Option<Vec<Command>> {
        let world = game.world();
        let (at, random) = (self.tile(world), &mut self.0);
        let way =
            world.network().pieces().choose(random).map(|(id, _)| Way::new(id, random.random()));
        let order = match random.random_range(0..18) {
            0..3 => return Some(self.stroke(world)),
            3 | 4 => return Some(vec![self.line(game)]),
            5 => {
                let (goals, stock) =
                    (vec![Goal::Money(random.random())], vec![random.random_range(0..5)]);
                return Some(vec![Command::SetBrief(Box::new(Brief {
                    title: self.name(),
                    description: "two\nlines".into(),
                    day: 3,
                    goals,
                    stock,
                    ..game.brief().clone()
                }))]);
            }
            6 | 7 => Order::Track(
                world
                    .find_track(
                        anchor(world, at),
                        anchor(world, self.near(at, 20)),
                        self.0.random(),
                    )
                    .ok()?,
            ),
            8 => {
                let start =
                    way.map(|way| world.network().along(way).start).filter(|_| random.random());
                let start =
                    start.unwrap_or(Node::entering(at, Direction::EAST, anchor(world, at).level));
                let platforms = Some(Platforms {
                    name: world.name_for_station(at),
                    style: PlatformStyle::Shed,
                    is_island: random.random(),
                });
                Order::Yard(Yard {
                    start,
                    length: 2,
                    tracks: random.random_range(1..3),
                    is_terminus: false,
                    platforms,
                })
            }
            9 => Order::Lift(way?.piece()),
            10 => Order::Demolish {
                area: TileRect::spanning(at, self.near(at, 4)),
                underground: false,
            },
            11 => [
                Order::Signal(way?, SignalRule::Never),
                Order::OneWay(way?, true),
                Order::Rename(world.stations().choose(random)?.0, self.name()),
            ]
            .choose(&mut self.0)?
            .clone(),
            12 => {
                let kind = StructureId(random.random_range(0..CATALOGUE.structures.len() as u16));
                Order::Raise {
                    first: Structure::new(kind, at, *Facing::ALL.choose(random)?, random.random()),
                    last: self.near(at, 3),
                }
            }
            13 => [
                Order::Road { from: at, to: self.near(at, 6) },
                Order::Plant { species: 5, area: TileRect::spanning(at, self.near(at, 3)) },
            ]
            .choose(&mut self.0)?
            .clone(),
            14 => Order::FoundTown(TownPlan {
                name: self.name(),
                at,
                radius: 4.0,
                area: None,
                density: 0.5,
                block: IVec2::new(3, 2),
            }),
            15 => Order::NameTown(
                world.towns().choose(random)?.at,
                Some(self.name()).filter(|name| name.len() > 3),
            ),
            _ => self.paste(world),
        };
        Some(vec![Command::Build(order)])
    }

    fn work(&mut self, game: &mut Game, history: &mut History) {
        for _ in 0..60 {
            for (index, command) in self.gesture(game).into_iter().flatten().enumerate() {
                if index == 2 && self.0.random_ratio(1, 5) {
                    history.undo(game).ok();
                }
                // Many of these are refused, as an author's would be.
                history.apply(game, &command).ok();
            }
        }
        while history.redo(game).is_ok() {}
    }
}

#[test]
fn any_run_of_commands_is_undone_redone_saved_and_loaded_exactly() {
    let seeds = std::env::var("ENSEN_EDITS").map_or(24, |count| count.parse().unwrap());
    for seed in 0..seeds {
        let mut author = Author(Xoshiro256PlusPlus::seed_from_u64(seed));
        let generated =
            || Recipe::new(Preset::Coast, IVec2::new(72, 64), seed).scenario().unwrap().to_ron();
        let mut text = if seed % 2 == 0 { RAILWAY.to_owned() } else { generated() };
        // The second round edits a file that has edits already.
        for _ in 0..2 {
            let (Opened { mut game, origin, .. }, mut history) = (draft(&text), History::default());
            let first = game.state_hash();
            author.work(&mut game, &mut history);
            let (last, steps) = (game.state_hash(), history.done().count());
            assert!(steps > 10, "seed {seed}: only {steps} steps");
            (0..steps).for_each(|_| {
                // As a crash report would have it.
                let command = history.next_undo().unwrap();
                assert_eq!(ron::from_str(&ron::to_string(command).unwrap()).as_ref(), Ok(command));
                history.undo(&mut game).unwrap_or_else(|error| panic!("seed {seed}: {error}"))
            });
            assert_eq!(game.state_hash(), first, "seed {seed}");
            assert_eq!(origin.revised(&game).unwrap(), text, "seed {seed}");
            (0..steps).for_each(|_| {
                history.redo(&mut game).unwrap_or_else(|error| panic!("seed {seed}: {error}"))
            });
            assert_eq!(game.state_hash(), last, "seed {seed}");

            text = origin.revised(&game).unwrap();
            let loaded = draft(&text);
            assert_eq!(loaded.game.state_hash(), game.afresh().state_hash(), "seed {seed}");
            assert_eq!(loaded.origin.revised(&loaded.game).unwrap(), text, "seed {seed}");
        }
    }
}

fn station_and_town() -> (Game, Blueprint) {
    let game = draft(RAILWAY).game;
    let blueprint =
        Blueprint::of(game.world(), TileRect::spanning((6, 16).into(), (39, 33).into()), 1);
    (game, blueprint)
}

#[test]
fn four_turns_or_two_mirrors_give_a_blueprint_back() {
    let (_, blueprint) = station_and_town();
    assert_eq!((0..4).fold(blueprint.clone(), |held, _| held.turned(&CATALOGUE)), blueprint);
    assert_eq!(blueprint.mirrored(&CATALOGUE).mirrored(&CATALOGUE), blueprint);
}

#[test]
fn a_blueprint_from_a_file_builds_the_same_railway_and_town_on_another_map_any_way_round() {
    let (folder, (_, blueprint)) = (tempfile::tempdir().unwrap(), station_and_town());
    let path = folder.path().join("駅 1.ron");
    write_blueprint(&path, &blueprint, &CATALOGUE).unwrap();
    let mut held = read_blueprint(&path, &CATALOGUE).unwrap();
    let census = |world: &World| {
        let joints: usize = world
            .network()
            .pieces()
            .map(|(id, _)| {
                [false, true]
                    .map(|back| world.network().after(Way::new(id, back)).len())
                    .iter()
                    .sum::<usize>()
            })
            .sum();
        let has_link = |at: TilePos, side: Direction| {
            world.tile(at).is_some_and(|tile| tile.ground.has_road_to(side))
        };
        let streets = world.area().tiles().flat_map(|at| {
            Direction::SIDES
                .map(|side| has_link(at, side) && has_link(at + side.step(), side.opposite()))
        });
        (
            joints,
            streets.filter(|&is_linked| is_linked).count(),
            world.uses(),
            world.stations().count(),
        )
    };
    let original = census(
        &World::new(CATALOGUE.clone(), blueprint.size, |at| blueprint.tile(at))
            .with_parts(blueprint.parts),
    );
    assert!(original.0 > 70 && original.1 > 50 && original.2.homes > 100);
    for way_round in 0..8 {
        held = if way_round == 4 { held.mirrored(&CATALOGUE) } else { held.turned(&CATALOGUE) };
        let mut game = draft("(version: 1, size: (48, 48), terrain: Flat(height: 7))").game;
        let at = anchor(game.world(), (5, 5));
        game.apply(&Command::Build(Order::Paste(Paste {
            blueprint: Arc::new(held.clone()),
            at,
            with_land: false,
            moved_from: None,
        })))
        .unwrap();
        assert_eq!(census(game.world()), original, "{way_round}");
    }
}

#[test]
fn a_moved_station_is_still_its_lines_station() {
    let mut game = draft(RAILWAY).game;
    let area = TileRect::spanning((4, 20).into(), (7, 20).into());
    let paste = Paste {
        blueprint: Arc::new(Blueprint::of(game.world(), area, 1)),
        at: anchor(game.world(), (42, 20)),
        with_land: false,
        moved_from: Some(area),
    };
    game.apply(&Command::Build(Order::Paste(paste))).unwrap();
    let game = game.afresh();
    let station = game.line(LineId(0)).unwrap().stops[0].station;
    assert_eq!(
        (game.world().station_name(station), game.world().station_position(station).unwrap().x),
        ("West", 44.0)
    );
    assert!(
        game.plan(LineId(0)).unwrap().is_ok()
            && game.world().network().on_tile((5, 20).into()).is_empty()
    );
}
