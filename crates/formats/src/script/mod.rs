//! A recorded game: what a player does with the mouse, and when, as RON.

mod v1;

use std::path::Path;

use ensen_planning::{Meeting, StationDesign, StationWish, StreetMode, anchor_of_part, defaults};
use ensen_sim::{Actor, Command, CommandError, DAY, Game, Line, TimeOfDay};
use ensen_world::road::RoadKind;
use ensen_world::track::{Node, PlatformStyle, Way};
use ensen_world::{
    Anchor, Direction, Facing, Height, Layout, Obstacle, Order, Platforms, Refusal, RoadWish,
    Separation, StationTemplate, Structure, TilePos, TileRect, TrackWish, World,
};
use serde::Deserialize;

use crate::scenario::lines::Directory;
use crate::scenario::{LineSpec, Point};
use ensen_files::error::missing;
use ensen_files::ron_text::{Source, place};
use ensen_files::{FileError, disk};

pub(crate) const VERSION: u32 = 2;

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
        #[serde(default)]
        steep: bool,
        /// With any of these three it is laid as the window's tool lays it.
        #[serde(default)]
        rework: bool,
        #[serde(default)]
        flying: bool,
        #[serde(default)]
        pins: Vec<TilePos>,
        #[serde(default)]
        unwired: bool,
    },
    /// Drags along track that is there.
    AddTrack(Point, Point),
    RaiseTrack(Point, Point, Height),
    Wire(Point, Point, bool),
    /// As the button in a freight line's panel.
    FindPath(String),
    /// As the station's panel does. What is not given stays as it is.
    Rebuild {
        station: String,
        #[serde(default)]
        layout: Option<Layout>,
        #[serde(default)]
        length: Option<u8>,
        #[serde(default)]
        tracks: Option<u8>,
        #[serde(default)]
        raise: Height,
        #[serde(default)]
        to: Option<Point>,
    },
    /// The first becomes part of the second.
    Join(String, String),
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
    /// As a click with the station tool, and with the loop tool.
    StationAt {
        name: String,
        at: Point,
        #[serde(default)]
        length: Option<u8>,
        #[serde(default)]
        tracks: Option<u8>,
        #[serde(default)]
        style: PlatformStyle,
    },
    LoopAt(Point),
    /// With the trains and the timetable that the window starts a line with.
    UsualLine {
        name: String,
        stops: Vec<String>,
    },
    UsualTimetable(String),
    /// Opens a line, or changes the one of that name.
    Line(LineSpec),
    CloseLine(String),
    Renew(String),
    Demolish(TilePos, TilePos),
    Road(TilePos, TilePos),
    /// As a drag with the road tool.
    FindRoad {
        from: TilePos,
        to: TilePos,
        #[serde(default)]
        kind: RoadKind,
        #[serde(default)]
        crossing: Separation,
    },
    /// In the street. Beside a railway station it becomes part of that, and takes its name.
    Stop(String, TilePos),
    /// Rails from one tile of road to another, along the roads that are there.
    Tramway {
        from: TilePos,
        to: TilePos,
        #[serde(default)]
        own_lane: bool,
    },
    /// Times a line to meet the trains of another that leave a station they share towards an end.
    Meet {
        line: String,
        trains: String,
        towards: String,
    },
    Business(String, TilePos),
    BuyLand(TilePos, TilePos),
    SellLand(TilePos, TilePos),
    Borrow(i64),
    Fares(u16),
    /// From a crash report: a command as the game had it, which may be refused.
    Command {
        tick: u64,
        actor: Actor,
        command: Command,
    },
    /// The same, as version 1 had it.
    Do {
        tick: u64,
        editing: bool,
        command: v1::Command,
    },
}

pub struct Script {
    source: Source,
    moves: Vec<Move>,
    done: usize,
    replay: Option<v1::Replay>,
}

impl Script {
    pub fn read(path: &Path) -> Result<Self, FileError> {
        let source = Source::new(path.display(), disk::read(path, disk::MAX_MAP_MIB)?)?;
        let moves = source.parse_up_to(VERSION, "script", |file: &ScriptFile| file.version)?.moves;
        Ok(Self { source, moves, done: 0, replay: None })
    }

    /// Makes every move that is due.
    pub fn play(&mut self, game: &mut Game) -> Result<(), FileError> {
        while let Some(next) = self.moves.get(self.done) {
            let outcome = match *next {
                Move::Until(day, time)
                    if game.clock().now() < (i64::from(day) - 1) * DAY + time.seconds() =>
                {
                    break;
                }
                Move::Command { tick, .. } | Move::Do { tick, .. } if game.clock().tick < tick => {
                    break;
                }
                Move::Command { actor, ref command, .. } => {
                    as_recorded(game.apply(actor, command).map(drop))
                }
                Move::Do { editing, ref command, .. } => {
                    let actor = if editing { Actor::Editor } else { Actor::PLAYER };
                    self.replay
                        .get_or_insert_with(|| v1::Replay::of(game))
                        .play(game, actor, command)
                }
                _ => next.commands(game).and_then(|commands| {
                    commands.iter().try_for_each(|command| {
                        match game.apply(Actor::PLAYER, command) {
                            Err(CommandError::Refused(first)) => {
                                Err(obstacles(game, command, first))
                            }
                            Err(CommandError::Route(error)) => {
                                Err(crate::scenario::lines::describe(game.world(), error))
                            }
                            outcome => outcome.map(drop).map_err(|error| error.to_string()),
                        }
                    })
                }),
            };
            outcome
                .map_err(|cause| self.source.locate(vec![(place!["moves", self.done], cause)]))?;
            self.done += 1;
        }
        Ok(())
    }
}

/// The game may have refused a recorded command too, but it never made a malformed one.
fn as_recorded(outcome: Result<(), CommandError>) -> Result<(), String> {
    match outcome {
        Err(CommandError::Refused(refusal)) if refusal.why == Obstacle::Malformed => {
            Err(refusal.to_string())
        }
        _ => Ok(()),
    }
}

/// The first few of all that are in the way.
fn obstacles(game: &Game, command: &Command, first: Refusal) -> String {
    const MOST: usize = 5;
    let mut others = game.obstacles(command).1;
    others.retain(|other| *other != first);
    let more = others
        .len()
        .checked_sub(MOST)
        .filter(|&more| more > 0)
        .map(|more| format!("and {more} more"));
    let others = others.into_iter().take(MOST).map(|it| format!("at {}: {}", it.at, it.why));
    [first.to_string()].into_iter().chain(others).chain(more).collect::<Vec<_>>().join("; ")
}

/// Without a level, on the track there or else on the ground.
fn anchor(world: &World, Point(at, level): Point) -> Result<Anchor, String> {
    let ground = world.ground_level(at).ok_or_else(|| format!("{at} is off the map"))?;
    Ok(Anchor { at, level: level.or(world.track_level(at)).unwrap_or(ground) })
}

fn site(world: &World, at: Point, wish: StationWish) -> Result<StationTemplate, String> {
    let (anchor, network) = (anchor(world, at)?, world.network());
    let piece =
        network.on_tile(anchor.at).iter().find(|&&id| network[id].start.level == anchor.level);
    wish.near(world, anchor, piece.map(|&id| Way::new(id, false)))
        .map_err(|refusal| refusal.to_string())
}

fn template(world: &World, from: Point, to: TilePos) -> Result<StationTemplate, String> {
    let Anchor { at, level } = anchor(world, from)?;
    let along =
        world.tile(to).and_then(|_| Direction::of(to - at)).filter(|&(_, steps)| steps < 255);
    let (heading, steps) = along.ok_or("this must run along a row or a column")?;
    Ok(StationTemplate {
        layout: None,
        start: Node::entering(at, heading, level),
        length: steps as u8 + 1,
        tracks: 2,
        is_terminus: false,
        platforms: None,
    })
}

impl Move {
    fn commands(&self, game: &Game) -> Result<Vec<Command>, String> {
        let (world, catalogue) = (game.world(), game.world().catalogue());
        let directory =
            || Directory::new(world, game.lines().map(|(id, line)| (id, line.name.as_str())));
        let command = match *self {
            Self::Until(..) | Self::Command { .. } | Self::Do { .. } => return Ok(Vec::new()),
            Self::Track { from, to, double, steep, rework, flying, ref pins, unwired } => {
                let may_rework = rework || flying || !pins.is_empty();
                let wish =
                    TrackWish { is_double: double, is_steep: steep, is_flying: flying, may_rework };
                let pieces =
                    world.find_track_by([anchor(world, from)?, anchor(world, to)?], pins, wish);
                let mut pieces = pieces.map_err(|refusal| refusal.to_string())?;
                pieces.iter_mut().for_each(|it| it.is_unwired = unwired);
                let order = Order::Track(pieces);
                if may_rework { Command::Commission(order) } else { Command::Build(order) }
            }
            Self::Wire(from, to, is_wired) => {
                Command::Build(Order::Wire([anchor(world, from)?, anchor(world, to)?], is_wired))
            }
            Self::FindPath(ref name) => {
                let path = ensen_planning::freight::find_a_path(game, directory().line(name)?);
                return path.ok_or_else(|| {
                    format!("there is no path for {name:?} between the other trains")
                });
            }
            Self::AddTrack(from, to) => {
                Command::Commission(Order::Widen([anchor(world, from)?, anchor(world, to)?]))
            }
            Self::RaiseTrack(from, to, steps) => Command::Commission(Order::RaiseStretch(
                [anchor(world, from)?, anchor(world, to)?],
                steps,
            )),
            Self::Rebuild { ref station, layout, length, tracks, raise, to } => {
                let parts = world.station_parts(directory().station(station)?);
                let part = parts.first().ok_or("this station has no platform")?;
                let old = StationDesign::of(world, part);
                let tracks = tracks.or(layout.map(|_| 1)).unwrap_or(old.tracks);
                let design = StationDesign {
                    layout: layout.unwrap_or(old.layout),
                    length: length.unwrap_or(old.length),
                    tracks,
                    ..old
                };
                let to = to.map(|to| anchor(world, to)).transpose()?;
                Command::Commission(
                    design
                        .rebuild(world, anchor_of_part(world, part), to, raise)
                        .map_err(|it| it.to_string())?,
                )
            }
            Self::Join(ref from, ref into) => {
                Command::JoinStations(directory().station(from)?, directory().station(into)?)
            }
            Self::Station { ref name, from, to, tracks, terminus } => {
                let platforms = Some(Platforms {
                    name: name.clone(),
                    style: PlatformStyle::Canopy,
                    is_island: false,
                });
                Command::Build(Order::Station(StationTemplate {
                    tracks: tracks.unwrap_or(1),
                    is_terminus: terminus,
                    platforms,
                    ..template(world, from, to)?
                }))
            }
            Self::Loop { from, to } => Command::Build(Order::Station(template(world, from, to)?)),
            Self::StationAt { ref name, at, length, tracks, style } => {
                let usual = StationWish::default();
                let mut template = site(
                    world,
                    at,
                    StationWish {
                        length: length.unwrap_or(usual.length),
                        tracks: tracks.unwrap_or(usual.tracks),
                        style,
                        ..usual
                    },
                )?;
                template.platforms =
                    template.platforms.map(|it| Platforms { name: name.clone(), ..it });
                Command::Build(Order::Station(template))
            }
            Self::LoopAt(at) => Command::Build(Order::Station(site(
                world,
                at,
                StationWish { is_loop: true, ..Default::default() },
            )?)),
            Self::UsualLine { ref name, ref stops } => {
                let directory = directory();
                let stops: Vec<_> =
                    stops.iter().map(|name| directory.station(name)).collect::<Result<_, _>>()?;
                Command::SetLine(
                    game.next_line(),
                    Some(defaults::line(game, name.clone(), &stops, false)),
                )
            }
            Self::UsualTimetable(ref name) => {
                let (id, game) = (directory().line(name)?, game.adapted());
                let round =
                    game.rail().service(id).filter(|it| it.route.is_ok()).map(|it| it.round_time());
                let timed = |line: &Line| Line {
                    timetable: Some(defaults::timetable(line, round)),
                    ..line.clone()
                };
                Command::SetLine(id, game.line(id).map(timed))
            }
            Self::Line(ref spec) => {
                let id = directory().line(&spec.name).unwrap_or(game.next_line());
                Command::SetLine(
                    id,
                    Some(directory().resolve(id, spec).map_err(|mut faults| faults.remove(0).1)?),
                )
            }
            Self::Renew(ref name) => Command::Renew(directory().line(name)?),
            Self::CloseLine(ref name) => Command::SetLine(directory().line(name)?, None),
            Self::Demolish(from, to) => Command::Build(Order::Demolish {
                area: TileRect::spanning(from, to),
                underground: false,
            }),
            Self::Road(from, to) => Command::Build(Order::Road { from, to }),
            Self::FindRoad { from, to, kind, crossing } => {
                let plan = world.find_road(from, to, RoadWish { kind, separation: crossing });
                Command::Build(Order::Roadway(plan.map_err(|refusal| refusal.to_string())?))
            }
            Self::Stop(ref name, at) => Command::Build(Order::Stop(at, name.clone())),
            Self::Tramway { from, to, own_lane } => {
                let street = world.street_between(from, to).ok_or_else(|| {
                    format!("no road leads straight through {from} and on through {to}")
                })?;
                Command::Build(
                    if own_lane { StreetMode::TramInOwnLane } else { StreetMode::Tram }
                        .rails(street),
                )
            }
            Self::Meet { ref line, ref trains, ref towards } => {
                let (id, other, end) = (
                    directory().line(line)?,
                    directory().line(trains)?,
                    directory().station(towards)?,
                );
                let is_meant = |it: &Meeting| {
                    it.line == other
                        && game.line(other).is_some_and(|line| line.destination(it.call) == end)
                };
                let meeting = Meeting::all_for(game, id).into_iter().find(is_meant);
                let meeting = meeting.ok_or_else(|| {
                    format!("{trains:?} leaves for {towards:?} from no station of {line:?}")
                })?;
                return meeting.commands(game, id).map_err(|error| error.to_string());
            }
            Self::Business(ref name, at) => {
                let names = catalogue.structures.iter().map(|kind| kind.name.as_str());
                let kind = catalogue
                    .find_structure(name)
                    .ok_or_else(|| missing("structure", name, names))?;
                Command::Build(Order::Raise {
                    first: Structure::new(kind, at, Facing::South, 0),
                    last: at,
                })
            }
            Self::BuyLand(from, to) => Command::BuyLand(TileRect::spanning(from, to)),
            Self::SellLand(from, to) => Command::SellLand(TileRect::spanning(from, to)),
            Self::Borrow(sum) => Command::Borrow(sum),
            Self::Fares(percent) => Command::SetFares(percent),
        };
        Ok(vec![command])
    }
}
