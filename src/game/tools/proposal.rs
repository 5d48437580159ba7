//! What each tool would build for a click or a drag.

use ensen_sim::{Command, Game, Gateway, SpeedLimit};
use ensen_world::track::SignalRule;
use ensen_world::{Order, Refusal, TileRect};

use super::spot::Spot;
use super::toolbox::Marking;
use super::{Tool, Toolbox};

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
            world.find_track(dragged_from?.anchor, to.anchor, settings.track).map(Order::Track)
        }
        Tool::Road => world
            .find_road(dragged_from?.anchor.at, to.anchor.at, settings.road)
            .map(Order::Roadway),
        Tool::Station | Tool::Loop => {
            let wish =
                ensen_planning::StationWish { is_loop: tool == Tool::Loop, ..settings.station };
            match dragged_from {
                Some(from) => wish.between(world, from.anchor, to.anchor.at),
                None => wish.near(world, to.anchor, to.way),
            }
            .map(Order::Station)
        }
        Tool::Signal if settings.marking == Marking::SpeedLimit => {
            let mut rules = Box::new(game.rules().clone());
            let [from, to] = [from.unwrap_or(to), to].map(|spot| spot.anchor.at);
            rules.speed_limits.push(SpeedLimit { from, to, kmh: settings.limit_kmh });
            return Some(Ok(Command::SetRules(rules)));
        }
        Tool::Signal if settings.marking == Marking::Gateway => {
            let mut rules = Box::new(game.rules().clone());
            rules.gateways.push(Gateway {
                name: world.name_for_town(),
                at: to.anchor.at,
                people: 20_000,
                km: 4,
            });
            return Some(Ok(Command::SetRules(rules)));
        }
        Tool::Signal if settings.marking == Marking::OneWay => {
            let way = to.way?;
            Ok(Order::OneWay(way, !world.network().rules(way.reversed()).is_barred))
        }
        Tool::Signal => {
            let way = to.way?;
            let rule = match (world.network().rules(way).signal, game.rail().has_signal(way)) {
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
