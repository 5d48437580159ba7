//! A recorded game: what a player does with the mouse, and when, as RON.

use std::path::Path;

use ensen_sim::{Command, CommandError, DAY, Game, TimeOfDay};
use ensen_world::track::{Node, PlatformStyle};
use ensen_world::{
    Anchor, Direction, Facing, Order, Platforms, Structure, TilePos, TileRect, World, Yard,
};
use serde::Deserialize;

use crate::error::unknown;
use crate::ron_text::{Source, place};
use crate::scenario::lines::Directory;
use crate::scenario::{LineSpec, Point};
use crate::{FileError, disk};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ScriptFile {
    version: u32,
    moves: Vec<Move>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
enum Move {
    /// Lets the clock run to a day and a time.
    Until(u32, TimeOfDay),
    Track {
        from: Point,
        to: Point,
        #[serde(default)]
        double: bool,
    },
    Station {
        name: String,
        from: Point,
        to: TilePos,
        #[serde(default)]
        tracks: Option<u8>,
        #[serde(default)]
        terminus: bool,
    },
    Loop {
        from: Point,
        to: TilePos,
    },
    /// Opens a line, or changes the one of that name.
    Line(LineSpec),
    CloseLine(String),
    Demolish(TilePos, TilePos),
    Road(TilePos, TilePos),
    Business(String, TilePos),
    BuyLand(TilePos, TilePos),
    SellLand(TilePos, TilePos),
    Borrow(i64),
    Fares(u16),
    /// From a crash report: a command as the game had it, which may be refused.
    Do {
        tick: u64,
        editing: bool,
        command: Command,
    },
}

pub struct Script {
    source: Source,
    moves: Vec<Move>,
    done: usize,
}

impl Script {
    pub fn read(path: &Path) -> Result<Self, FileError> {
        let source = Source::new(path.display(), disk::read(path, disk::MAX_MAP_MIB)?)?;
        let moves = source.parse_versioned("script", |file: &ScriptFile| file.version)?.moves;
        Ok(Self { source, moves, done: 0 })
    }

    /// Makes every move that is due.
    pub fn play(&mut self, game: &mut Game) -> Result<(), FileError> {
        while let Some(next) = self.moves.get(self.done) {
            if matches!(next, Move::Until(day, time) if game.clock().now() < (i64::from(*day) - 1) * DAY + time.seconds())
            {
                break;
            }
            if let Move::Do { tick, editing, command } = next {
                if game.clock().tick < *tick {
                    break;
                }
                game.is_editing = *editing;
                game.apply(command).ok();
            }
            let outcome = next.command(game).and_then(|command| {
                match command.map(|command| game.apply(&command)) {
                    Some(Err(CommandError::Route(error))) => {
                        Err(crate::scenario::lines::describe(game.world(), error))
                    }
                    Some(Err(error)) => Err(error.to_string()),
                    _ => Ok(()),
                }
            });
            outcome
                .map_err(|cause| self.source.locate(vec![(place!["moves", self.done], cause)]))?;
            self.done += 1;
        }
        Ok(())
    }
}

/// Without a level, on the track there or else on the ground.
fn anchor(world: &World, Point(at, level): Point) -> Result<Anchor, String> {
    let ground = world.ground_level(at).ok_or_else(|| format!("{at} is off the map"))?;
    Ok(Anchor { at, level: level.or(world.track_level(at)).unwrap_or(ground) })
}

fn yard(world: &World, from: Point, to: TilePos) -> Result<Yard, String> {
    let Anchor { at, level } = anchor(world, from)?;
    let along =
        world.tile(to).and_then(|_| Direction::of(to - at)).filter(|&(_, steps)| steps < 255);
    let (heading, steps) = along.ok_or("this must run along a row or a column")?;
    Ok(Yard {
        start: Node::entering(at, heading, level),
        length: steps as u8 + 1,
        tracks: 2,
        is_terminus: false,
        platforms: None,
    })
}

impl Move {
    fn command(&self, game: &Game) -> Result<Option<Command>, String> {
        let (world, catalogue) = (game.world(), game.world().catalogue());
        let directory =
            || Directory::new(world, game.lines().map(|(id, line)| (id, line.name.as_str())));
        Ok(Some(match *self {
            Self::Until(..) | Self::Do { .. } => return Ok(None),
            Self::Track { from, to, double } => {
                let pieces = world.find_track(anchor(world, from)?, anchor(world, to)?, double);
                Command::Build(Order::Track(pieces.map_err(|refusal| refusal.to_string())?))
            }
            Self::Station { ref name, from, to, tracks, terminus } => {
                let platforms = Some(Platforms {
                    name: name.clone(),
                    style: PlatformStyle::Canopy,
                    is_island: false,
                });
                Command::Build(Order::Yard(Yard {
                    tracks: tracks.unwrap_or(1),
                    is_terminus: terminus,
                    platforms,
                    ..yard(world, from, to)?
                }))
            }
            Self::Loop { from, to } => Command::Build(Order::Yard(yard(world, from, to)?)),
            Self::Line(ref spec) => {
                let id = directory().line(&spec.name).unwrap_or(game.next_line());
                Command::SetLine(
                    id,
                    Some(directory().resolve(id, spec).map_err(|mut faults| faults.remove(0).1)?),
                )
            }
            Self::CloseLine(ref name) => Command::SetLine(directory().line(name)?, None),
            Self::Demolish(from, to) => Command::Build(Order::Demolish {
                area: TileRect::spanning(from, to),
                underground: false,
            }),
            Self::Road(from, to) => Command::Build(Order::Road { from, to }),
            Self::Business(ref name, at) => {
                let names = catalogue.structures.iter().map(|kind| kind.name.as_str());
                let kind = catalogue
                    .find_structure(name)
                    .ok_or_else(|| unknown("structure", name, names))?;
                Command::Build(Order::Raise {
                    first: Structure::new(kind, at, Facing::South, 0),
                    last: at,
                })
            }
            Self::BuyLand(from, to) => Command::BuyLand(TileRect::spanning(from, to)),
            Self::SellLand(from, to) => Command::SellLand(TileRect::spanning(from, to)),
            Self::Borrow(sum) => Command::Borrow(sum),
            Self::Fares(percent) => Command::SetFares(percent),
        }))
    }
}
