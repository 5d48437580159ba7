//! One who clicks anywhere in the editor, with any tool.

use ensen_planning::{StationDesign, StreetMode};
use ensen_sim::{
    Actor, Command, Formation, Game, Goal, History, Hold, Line, LineId, ScenarioRules, Stop,
};
use ensen_sim::{Consequence, ScenarioEvent, Trigger};
use ensen_world::Anchor;
use ensen_world::Layout;
use ensen_world::road::RoadKind;
use ensen_world::{RoadWish, Separation};
use std::sync::Arc;

use ensen_world::generate::{GroundKind, TownPlan};
use ensen_world::track::{Node, PlatformStyle, SignalRule, Way};
use ensen_world::{
    Blueprint, Brush, Dab, Direction, Facing, Order, Paste, Platforms, StationTemplate, Structure,
    StructureId, TilePos, TileRect, World,
};
use glam::IVec2;
use rand::RngExt;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::{IndexedRandom, IteratorRandom};

use crate::{CATALOGUE, anchor};

pub struct Author(pub Xoshiro256PlusPlus);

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
        let mut line = Line::new(self.name(), self.0.random(), stops, Formation::new(1, 1));
        if id.0 == 2 {
            let engine = Formation::new(CATALOGUE.find_stock("shunter").unwrap(), 1);
            line.formation = engine.pulling([ensen_sim::Rake { wagon: 2, count: 1 }]);
            line.stops.iter_mut().take(1).for_each(|stop| stop.full_load = Some(45));
        }
        // Half are of the kinds that only a timetable allows.
        if id.0 % 2 == 1 || id.0 == 0 {
            let (kind, other) = (self.0.random_range(0..4), Some(LineId(0)).filter(|&it| it != id));
            (line.timetable, line.is_one_way) = (Some(Default::default()), kind == 0);
            (line.pattern_of, line.coupled_to) =
                (other.filter(|_| kind == 1), other.filter(|_| kind == 2));
            if let Some(stop) = line.stops.last_mut().filter(|_| kind == 3) {
                (stop.leaves, stop.is_wait_only, stop.platforms_back) =
                    ([Some(900), Some(1800)], true, vec![1]);
            }
        }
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
                let events =
                    Vec::from_iter((0..random.random_range(0..3)).map(|number| ScenarioEvent {
                        name: format!("event {number}"),
                        when: vec![Trigger::Day(random.random_range(1..4))],
                        then: vec![
                            Consequence::Say("a \"b\"\n青海".into()),
                            Consequence::Grant(random.random()),
                        ],
                    }));
                let (goals, stock) =
                    (vec![Goal::Money(random.random())], vec![random.random_range(0..5)]);
                return Some(vec![Command::SetRules(Box::new(ScenarioRules {
                    title: self.name(),
                    description: "two\nlines".into(),
                    day: 3,
                    keep: ensen_sim::Side::Right,
                    mishaps: ensen_sim::Mishaps::Seldom,
                    events,
                    goals,
                    stock,
                    ..game.rules().clone()
                }))]);
            }
            6 | 7 => Order::Track(
                world
                    .find_track(
                        anchor(world, at),
                        anchor(world, self.near(at, 20)),
                        ensen_world::TrackWish::usual(self.0.random()),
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
                    style: [PlatformStyle::Shed, PlatformStyle::Freight][at.x as usize % 2],
                    is_island: random.random(),
                });
                Order::Station(StationTemplate {
                    layout: None,
                    start,
                    length: 2,
                    tracks: random.random_range(1..3),
                    is_terminus: false,
                    platforms,
                })
            }
            9 if at.y % 3 > 0 => {
                let start = world.network().along(way?).start;
                let here = Anchor { at: start.tile(), level: start.level };
                let design =
                    StationDesign { layout: *Layout::ALL.choose(random)?, ..Default::default() };
                let order = design.rebuild(world, here, None, random.random_range(-1..2));
                return Some(vec![Command::Commission(
                    order.or_else(|_| design.near(world, here, way)).ok()?,
                )]);
            }
            9 if at.x % 2 == 0 => {
                let start = world.network().along(way?).start;
                let last = world
                    .network()
                    .straight_on(start)
                    .take(6)
                    .last()
                    .map(|it| world.network().along(it).start)?;
                Order::Wire(
                    [start, last].map(|it| Anchor { at: it.tile(), level: it.level }),
                    at.x % 6 == 0,
                )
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
            12 | 13 if at.x % 3 == 0 => {
                let roads =
                    world.area().tiles().filter(|&at| world.stop_headings(at).next().is_some());
                let [from, to] = [roads.clone().choose(random)?, roads.choose(random)?];
                let mode = *[StreetMode::Bus, StreetMode::Tram, StreetMode::TramInOwnLane]
                    .choose(random)?;
                return Some(
                    mode.line(game, Actor::Editor, self.name(), (&[from, to], false))
                        .ok()?
                        .commands,
                );
            }
            12 => {
                let kind = StructureId(random.random_range(0..CATALOGUE.structures.len() as u16));
                Order::Raise {
                    first: Structure::new(kind, at, *Facing::ALL.choose(random)?, random.random()),
                    last: self.near(at, 3),
                }
            }
            13 if random.random() => {
                let kind = *RoadKind::ALL.choose(random)?;
                let separation =
                    *[Separation::Level, Separation::Over, Separation::Under].choose(random)?;
                Order::Roadway(
                    world.find_road(at, self.near(at, 20), RoadWish { kind, separation }).ok()?,
                )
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
                density: [0.5, 0.2][usize::from(at.x % 2 == 0)],
                block: IVec2::new(3, 2),
                generator: 1 + at.y as u32 % 2,
            }),
            15 => Order::NameTown(
                world.towns().choose(random)?.at,
                Some(self.name()).filter(|name| name.len() > 3),
            ),
            _ => self.paste(world),
        };
        Some(vec![Command::Build(order)])
    }

    pub fn work(&mut self, game: &mut Game, history: &mut History) {
        self.make(60, game, history);
    }

    pub fn make(&mut self, gestures: usize, game: &mut Game, history: &mut History) {
        for _ in 0..gestures {
            for (index, command) in self.gesture(game).into_iter().flatten().enumerate() {
                if index == 2 && self.0.random_ratio(1, 5) {
                    history.undo(game).ok();
                }
                // As a crash report would have it.
                assert_eq!(
                    ron::from_str(&ron::to_string(&command).unwrap()).as_ref(),
                    Ok(&command)
                );
                // Many of these are refused, as an author's would be.
                history.apply(game, Actor::Editor, &command).ok();
            }
        }
        while history.redo(game).is_ok() {}
    }
}
