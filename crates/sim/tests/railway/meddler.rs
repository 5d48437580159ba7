//! Random commands to the railway, of which many are refused.

use ensen_sim::{Command, Game, Line, LineId, Stop};
use ensen_world::track::{Node, PlatformStyle, SignalRule, Way};
use ensen_world::{
    Anchor, Direction, Order, Platforms, StationId, StationTemplate, TilePos, TileRect,
};
use rand::RngExt;
use rand::rngs::Xoshiro256PlusPlus as Random;
use rand::seq::IteratorRandom;

pub fn random_command(game: &Game, random: &mut Random) -> Option<Command> {
    let (world, network) = (game.world(), game.world().network());
    let (piece, laid) = network.pieces().choose(random)?;
    let way = Way::new(piece, random.random());
    let near = |random: &mut Random, reach: i32| {
        laid.start.tile()
            + glam::IVec2::from_array([0; 2].map(|_| random.random_range(-reach..=reach)))
    };
    let train = game.fleet().ids().choose(random);
    Some(match random.random_range(0..14) {
        0..3 => {
            let to = network
                .pieces()
                .map(|(_, other)| other.start.tile())
                .filter(|&at| (at - laid.start.tile()).abs().max_element() < 25)
                .choose(random)?;
            let to = Anchor {
                at: if random.random() { to } else { near(random, 20) },
                level: [1, 1, 1, 4, -2][random.random_range(0..5)],
            };
            Command::Build(Order::Track(
                world
                    .find_track(
                        Anchor { at: laid.start.tile(), level: laid.start.level },
                        to,
                        ensen_world::TrackWish::usual(random.random_bool(0.2)),
                    )
                    .ok()?,
            ))
        }
        3 => Command::Build(Order::Lift(piece)),
        4 => Command::Build(Order::Demolish {
            area: TileRect::spanning(laid.start.tile(), near(random, 2)),
            underground: false,
        }),
        5 => Command::Build(Order::Signal(
            way,
            [SignalRule::Always, SignalRule::Never][random.random_range(0..2)],
        )),
        6 => Command::Build(Order::OneWay(way, random.random_bool(0.3))),
        7 | 8 => {
            let start = Node::entering(
                laid.start.tile(),
                Direction::SIDES[random.random_range(0..4)],
                laid.start.level,
            );
            let name = world.name_for_station(TilePos::default());
            let platforms = random.random_bool(0.6).then_some(Platforms {
                name,
                style: PlatformStyle::Open,
                is_island: true,
            });
            Command::Build(Order::Station(StationTemplate {
                layout: None,
                start,
                length: random.random_range(1..7),
                tracks: random.random_range(1..4),
                is_terminus: false,
                platforms,
            }))
        }
        9 => Command::Reverse(train?),
        10 => Command::Withdraw(train?),
        11 => Command::Hold(train?, random.random_bool(0.3)),
        _ => {
            let stations: Vec<StationId> = (0..random.random_range(2..4))
                .filter_map(|_| Some(world.stations().choose(random)?.0))
                .collect();
            let (id, old) = game.lines().choose(random)?;
            let stops = if random.random() {
                old.stops.clone()
            } else {
                stations.into_iter().map(Stop::at).collect()
            };
            let line = Line {
                stops,
                is_circular: random.random_bool(0.2),
                trains: random.random_range(0..4),
                ..old.clone()
            };
            let id = if random.random_bool(0.2) { game.next_line() } else { id };
            Command::SetLine(id, (id == LineId(0) || random.random_bool(0.9)).then_some(line))
        }
    })
}
