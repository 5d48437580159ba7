//! Track piece by piece. A *run* starts at a node, and its steps lay pieces or say how the next are made.

use std::collections::BTreeSet;

use ensen_world::limits::MAX_PIECES;
use ensen_world::track::{
    Bed, Node, Piece, PieceId, Platform, PlatformStyle, Rules, Shape, Sides, SignalRule,
};
use ensen_world::{Change, Direction, Height, Station, StationId, TilePos, World};
use serde::{Deserialize, Serialize};

use super::Edits;
use ensen_files::error::unknown;
use ensen_files::ron_text::{Fault, place};

/// In the order of [`Direction`].
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
enum Compass {
    East,
    NorthEast,
    North,
    NorthWest,
    West,
    SouthWest,
    South,
    SouthEast,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
enum Step {
    /// So many level tiles.
    Straight(u16),
    /// Tiles, and the steps that it climbs.
    Ramp(u8, i8),
    /// Eighths to the left, tiles before and after the corner, and the steps that it climbs.
    Curve(i8, u8, u8, i8),
    On(Bed),
    Platform(String, PlatformStyle, Sides),
    NoPlatform,
    /// Ahead, and back.
    Signals(SignalRule, SignalRule),
    Barred(bool, bool),
    Unwired(bool),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Run {
    /// The tile that it enters, and its level.
    from: (i32, i32, Height),
    heading: Compass,
    steps: Vec<Step>,
}

/// A piece, with its station's name in place of its id.
type Named<'a> = (Piece, Option<&'a str>);

fn named<'a>(world: &'a World, piece: &Piece) -> Named<'a> {
    let platform =
        piece.platform.map(|platform| Platform { station: StationId(0), rank: 0, ..platform });
    (
        Piece { platform, ..*piece },
        piece.platform.map(|platform| world.station_name(platform.station)),
    )
}

fn id_of(world: &World, piece: &Piece) -> Option<PieceId> {
    world.network().find(piece).filter(|way| !way.is_backward()).map(|way| way.piece())
}

/// The track to lift, and the track to lay or change. Pieces keep their order, which numbers platforms.
pub(super) fn between(base: &World, world: &World) -> (Vec<Run>, Vec<Run>) {
    let (mut kept, mut laid, mut has_new) = (BTreeSet::new(), Vec::new(), false);
    for (_, piece) in world.network().pieces() {
        let old = id_of(base, piece).filter(|id| !has_new && kept.last() < Some(id));
        has_new |= old.is_none();
        kept.extend(old);
        if old.is_none_or(|old| named(base, &base.network()[old]) != named(world, piece)) {
            laid.push(named(world, piece));
        }
    }
    let lifted = base.network().pieces().filter(|(id, _)| !kept.contains(id));
    let lifted: Vec<Named> =
        lifted.map(|(_, piece)| (Piece::new(piece.start, piece.shape, piece.rise), None)).collect();
    (runs(&lifted), runs(&laid))
}

fn runs(pieces: &[Named]) -> Vec<Run> {
    use Compass::*;
    let run = |pieces: &[Named]| {
        let (start, mut steps) = (pieces[0].0.start, Vec::new());
        let mut before: Named = (Piece::new(start, Shape::UNIT, 0), None);
        for &(piece, station) in pieces {
            let ([ahead, back], old) = (piece.rules, before.0);
            steps.extend((piece.bed != old.bed).then_some(Step::On(piece.bed)));
            if (piece.platform, station) != (old.platform, before.1) {
                let platform = piece.platform.zip(station).map(|(platform, name)| {
                    Step::Platform(name.to_owned(), platform.style, platform.sides)
                });
                steps.push(platform.unwrap_or(Step::NoPlatform));
            }
            let (signals, bars) = (|rules: Rules| rules.signal, |rules: Rules| rules.is_barred);
            steps.extend(
                (piece.rules.map(signals) != old.rules.map(signals))
                    .then_some(Step::Signals(ahead.signal, back.signal)),
            );
            steps.extend(
                (piece.rules.map(bars) != old.rules.map(bars))
                    .then_some(Step::Barred(ahead.is_barred, back.is_barred)),
            );
            steps.extend(
                (piece.is_unwired != old.is_unwired).then_some(Step::Unwired(piece.is_unwired)),
            );
            match (piece.shape, piece.rise, steps.last_mut()) {
                (Shape::UNIT, 0, Some(Step::Straight(tiles))) => *tiles += 1,
                (Shape::UNIT, 0, _) => steps.push(Step::Straight(1)),
                (Shape::Straight { tiles }, rise, _) => steps.push(Step::Ramp(tiles, rise)),
                (Shape::Curve { turn, before, after }, rise, _) => {
                    steps.push(Step::Curve(turn, before, after, rise))
                }
            }
            before = (piece, station);
        }
        let heading = [East, NorthEast, North, NorthWest, West, SouthWest, South, SouthEast]
            [usize::from(start.heading.eighths())];
        Run { from: (start.tile().x, start.tile().y, start.level), heading, steps }
    };
    pieces.chunk_by(|a, b| a.0.end() == b.0.start).map(run).collect()
}

impl Run {
    fn pieces(&self, world: &World, stations: &[String]) -> Result<Vec<Piece>, String> {
        let (x, y, level) = self.from;
        let mut next = Piece::new(
            Node::entering(TilePos::new(x, y), Direction::from(self.heading as u8), level),
            Shape::UNIT,
            0,
        );

        let mut pieces = Vec::new();
        for step in &self.steps {
            let (shape, rise, count) = match *step {
                Step::Straight(count) => (Shape::UNIT, 0, count),
                Step::Ramp(tiles, rise) => (Shape::Straight { tiles }, rise, 1),
                Step::Curve(turn, before, after, rise) => {
                    (Shape::Curve { turn, before, after }, rise, 1)
                }

                _ => {
                    step.set(&mut next, stations)?;
                    continue;
                }
            };
            if !shape.is_sound() || !(-1..=1).contains(&rise) {
                return Err(format!("track cannot be shaped like {step:?}"));
            }
            for _ in 0..count {
                let piece = Piece { shape, rise, ..next };
                if !piece.lies_within(world.area()) {
                    return Err(format!("this run leaves the map after {}", piece.start.tile()));
                } else if piece.platform.is_some() && !piece.takes_platform() {
                    return Err(format!(
                        "the platform at {} needs level track that is straight or gently curved",
                        piece.start.tile()
                    ));
                }
                pieces.push(piece);
                next.start = piece.end();
            }
        }
        Ok(pieces)
    }
}

impl Step {
    fn set(&self, piece: &mut Piece, stations: &[String]) -> Result<(), String> {
        let [ahead, back] = &mut piece.rules;
        match *self {
            Self::On(bed) => piece.bed = bed,
            Self::Platform(ref name, style, sides) => {
                piece.platform =
                    Some(Platform { station: station_id(name, stations)?, style, sides, rank: 0 })
            }
            Self::NoPlatform => piece.platform = None,
            Self::Unwired(is_unwired) => piece.is_unwired = is_unwired,
            Self::Signals(first, second) => (ahead.signal, back.signal) = (first, second),
            Self::Barred(first, second) => (ahead.is_barred, back.is_barred) = (first, second),
            Self::Straight(_) | Self::Ramp(..) | Self::Curve(..) => {}
        }
        Ok(())
    }
}

fn station_id(name: &str, stations: &[String]) -> Result<StationId, String> {
    let index = stations.iter().position(|other| other == name);
    index
        .map(|index| StationId(index as u32))
        .ok_or_else(|| unknown("station", name, stations.iter().map(String::as_str)))
}

pub(super) fn apply(edits: &Edits, world: &mut World, faults: &mut Vec<Fault>) {
    let before: Vec<String> = world.stations().map(|(_, station)| station.name.clone()).collect();
    let stations = edits.stations.as_ref().unwrap_or(&before);
    let mut changes = Vec::new();
    for (id, piece) in world.network().pieces().filter(|(_, piece)| piece.platform.is_some()) {
        let renumbered = |old: Platform| {
            Some(Platform {
                station: station_id(world.station_name(old.station), stations).ok()?,
                ..old
            })
        };
        changes.push(Change::Piece(
            id,
            None,
            Some(Piece { platform: piece.platform.and_then(renumbered), ..*piece }),
        ));
    }
    let names = (0..before.len().max(stations.len())).map(|index| {
        stations.get(index).map(|name| Station {
            name: name.clone(),
            owner: Default::default(),
            stops: world
                .stations()
                .find(|it| it.1.name == *name)
                .map_or_default(|it| it.1.stops.clone()),
        })
    });
    changes.extend(
        (0..).zip(names).map(|(id, station)| Change::Station(StationId(id), None, station)),
    );
    super::apply(world, changes);

    let mut free = (world.network().slots().len() as u32..).map(PieceId);
    for (list, runs) in [("lifted", &edits.lifted), ("track", &edits.track)] {
        for (index, run) in runs.iter().enumerate() {
            let mut change = |piece: Piece| match (list, id_of(world, &piece)) {
                ("lifted", Some(id)) => Ok(Change::Piece(id, None, None)),
                ("lifted", None) => {
                    Err(format!("there is no such track at {}", piece.start.tile()))
                }
                (_, id) => Ok(Change::Piece(
                    id.or_else(|| free.next()).unwrap_or(PieceId(0)),
                    None,
                    Some(piece),
                )),
            };
            match run
                .pieces(world, stations)
                .and_then(|pieces| pieces.into_iter().map(&mut change).collect())
            {
                Ok(_) if world.network().slots().len() > MAX_PIECES => {
                    faults.push((
                        place!["edits", list, index],
                        format!("this is over the limit of {MAX_PIECES} pieces of track"),
                    ));
                    return;
                }
                Ok(changes) => super::apply(world, changes),
                Err(cause) => faults.push((place!["edits", list, index], cause)),
            }
        }
    }
    let mut seen = BTreeSet::new();
    for (index, name) in stations.iter().enumerate() {
        let cause = match () {
            () if !seen.insert(name) => format!("there is already a station called {name:?}"),
            () if world.network().at_station(StationId(index as u32)).is_empty() => {
                format!("{name:?} has no platform")
            }
            () => continue,
        };
        faults.push((place!["edits", "stations", index], cause));
    }
    *world = world.renumbered().0;
}
