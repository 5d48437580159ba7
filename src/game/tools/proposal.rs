//! What each tool would build for a click or a drag.

use ensen_sim::{Command, Game};
use ensen_world::track::{Node, SignalRule, Way};
use ensen_world::{Anchor, Direction, Obstacle, Order, Platforms, Refusal, TileRect, World, Yard};

use super::spot::Spot;
use super::{Settings, Tool, Toolbox};

/// A drag has a first spot; a click or a hover has only the second.
pub fn propose(
    game: &Game,
    toolbox: &Toolbox,
    (from, to): (Option<Spot>, Spot),
    is_cut: bool,
) -> Option<Result<Command, Refusal>> {
    let (world, tool, settings) = (game.world(), toolbox.tool, toolbox.settings);
    let dragged_from = from.filter(|from| from.anchor.at != to.anchor.at);
    let order = match tool {
        Tool::Track => {
            world.find_track(dragged_from?.anchor, to.anchor, settings.is_double).map(Order::Track)
        }
        Tool::Station | Tool::Loop => {
            yard(world, tool, settings, (dragged_from, to)).map(Order::Yard)
        }
        Tool::Signal if settings.sets_one_way => {
            let way = to.way?;
            Ok(Order::OneWay(way, !world.network().rules(way.reversed()).is_barred))
        }
        Tool::Signal => {
            let way = to.way?;
            let rule = match (world.network().rules(way).signal, game.has_signal(way)) {
                (SignalRule::Automatic, false) => SignalRule::Always,
                (SignalRule::Automatic, true) => SignalRule::Never,
                _ => SignalRule::Automatic,
            };
            Ok(Order::Signal(way, rule))
        }
        Tool::Demolish => Ok(match (dragged_from, to.way) {
            (None, Some(way)) => Order::Lift(way.piece()),
            _ => Order::Demolish {
                area: TileRect::spanning(dragged_from.unwrap_or(to).anchor.at, to.anchor.at),
                underground: is_cut,
            },
        }),
        Tool::Select => {
            Ok(Order::Paste(toolbox.holding.as_ref()?.paste(to.anchor, settings.with_land)))
        }
        Tool::Build => {
            return Some(Ok(settings.item?.command(
                game,
                toolbox,
                [from.unwrap_or(to), to].map(|spot| spot.anchor.at),
            )));
        }
        Tool::Inspect | Tool::Line | Tool::Land => return None,
    };
    Some(order.map(Command::Build))
}

/// A click that just misses open track means that track.
fn track_beside(world: &World, Anchor { at, level }: Anchor) -> Option<Way> {
    let network = world.network();
    let near: Vec<_> =
        TileRect::of(at).grown(1).tiles().flat_map(|at| network.on_tile(at)).collect();
    let found = near.iter().find(|&&&id| network[id].start.level == level)?;
    near.iter().all(|&&id| network[id].platform.is_none()).then(|| Way::new(**found, false))
}

fn yard(
    world: &World,
    tool: Tool,
    settings: Settings,
    (from, to): (Option<Spot>, Spot),
) -> Result<Yard, Refusal> {
    let anchor = from.unwrap_or(to).anchor;
    let is_on_diagonal =
        to.way.is_some_and(|way| world.network().along(way).start.heading.is_diagonal());
    if tool == Tool::Loop && from.is_none() && is_on_diagonal {
        return Err(Obstacle::NeedsPlainTrack.at(anchor.at));
    }
    let (start, length, tracks_there) = match (
        from,
        to.way.or_else(|| track_beside(world, to.anchor)).and_then(|way| {
            world.yard_site(way, settings.length, tool == Tool::Loop || settings.tracks > 1)
        }),
    ) {
        (Some(_), _) => {
            let offset = to.anchor.at - anchor.at;
            let along =
                if offset.x.abs() >= offset.y.abs() { offset.with_y(0) } else { offset.with_x(0) };
            let (heading, steps) = Direction::of(along).unwrap_or_default();
            (
                Node::entering(anchor.at, heading, anchor.level),
                u8::try_from(steps + 1).map_err(|_| Obstacle::TooLong.at(to.anchor.at))?,
                1,
            )
        }
        (None, Some((start, tracks))) => (start, settings.length, tracks),
        (None, None) if to.way.is_some() => return Err(Obstacle::NeedsPlainTrack.at(anchor.at)),
        (None, None) => {
            (Node::entering(anchor.at, Direction::EAST, anchor.level), settings.length, 1)
        }
    };
    let platforms = (tool == Tool::Station).then(|| Platforms {
        name: world.name_for_station(anchor.at),
        style: settings.style,
        is_island: settings.is_island,
    });
    let tracks =
        if tool == Tool::Loop { tracks_there + 1 } else { settings.tracks.max(tracks_there) };
    Ok(Yard {
        start,
        length,
        tracks,
        is_terminus: settings.is_terminus && tool == Tool::Station,
        platforms,
    })
}
