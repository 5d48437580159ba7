//! What each tool would build for a click or a drag, and how that is put into words.

use ensen_sim::{Game, Planned};
use ensen_world::track::{Node, SignalRule};
use ensen_world::{Direction, Obstacle, Order, Platforms, Refusal, TileRect, World, Yard};

use super::spot::Spot;
use super::{Settings, Tool};
use crate::game::ui::{Texts, money};

/// A drag has a first spot; a click or a hover has only the second.
pub fn propose(
    game: &Game,
    (tool, settings): (Tool, Settings),
    (from, to): (Option<Spot>, Spot),
    is_cut: bool,
) -> Option<Result<Order, Refusal>> {
    let world = game.world();
    let dragged_from = from.filter(|from| from.anchor.at != to.anchor.at);
    Some(match tool {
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
        Tool::Inspect | Tool::Line => return None,
    })
}

fn yard(
    world: &World,
    tool: Tool,
    settings: Settings,
    (from, to): (Option<Spot>, Spot),
) -> Result<Yard, Refusal> {
    let anchor = from.unwrap_or(to).anchor;
    let (start, length, tracks_there) = match (
        from,
        to.way.and_then(|way| {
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

pub fn describe(texts: &Texts, game: &Game, order: &Order, planned: &Planned) -> String {
    let price = ("price", money(planned.price()).into());
    match order {
        Order::Track(pieces) => {
            let limit =
                pieces.iter().map(|piece| piece.speed_limit() * 3.6).fold(f64::INFINITY, f64::min);
            let gradient = pieces.iter().map(|piece| piece.gradient().abs()).fold(0.0, f64::max);
            let metres: f64 = pieces.iter().map(|piece| piece.length_m()).sum();
            let [limit, gradient, metres] =
                [if limit.is_finite() { limit } else { 0.0 }, gradient, metres]
                    .map(|value| (value.round() as i64).into());
            texts.fill(
                "preview-track",
                [price, ("limit", limit), ("gradient", gradient), ("metres", metres)],
            )
        }
        Order::Yard(Yard { platforms: Some(platforms), length, .. }) => {
            let station = planned.pieces().find_map(|(_, _, new)| Some(new?.platform?.station));
            match station.and_then(|station| game.world().station(station)) {
                Some(station) => texts
                    .fill("preview-extension", [price, ("station", station.name.as_str().into())]),
                None => texts.fill(
                    "preview-station",
                    [price, ("station", platforms.name.as_str().into()), ("cars", length.into())],
                ),
            }
        }
        Order::Yard(_) => texts.fill("preview-loop", [price]),
        Order::Signal(_, SignalRule::Always) => texts.say("preview-signal-add"),
        Order::Signal(_, SignalRule::Never) => texts.say("preview-signal-remove"),
        Order::Signal(_, SignalRule::Automatic) => texts.say("preview-signal-automatic"),
        Order::OneWay(_, true) => texts.say("preview-one-way"),
        Order::OneWay(_, false) => texts.say("preview-two-way"),
        Order::Lift(_) | Order::Demolish { .. } | Order::Rename(..) => {
            texts.fill("preview-demolish", [price])
        }
    }
}
