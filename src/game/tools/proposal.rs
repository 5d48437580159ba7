//! What each tool would build for a click or a drag.

use ensen_planning::StationDesign;
use ensen_sim::{Command, Game, Gateway, SpeedLimit};
use ensen_world::track::{Piece, SignalRule};
use ensen_world::{Anchor, Layout, Order, Refusal, Rubble, TILE_METRES, TileRect, World};

use super::spot::Spot;
use super::toolbox::{Marking, TrackWork};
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
    let order =
        match tool {
            Tool::Track => {
                let ends = [dragged_from?.anchor, to.anchor];
                let is_along_track =
                    || toolbox.pins.is_empty() && is_nearly_straight_stretch(world, ends);
                match settings.track_work {
                    TrackWork::Lay if settings.track.is_double && is_along_track() => {
                        Ok(Order::Widen(ends))
                    }
                    TrackWork::Lay => {
                        let pieces = world.find_track_by(ends, &toolbox.pins, settings.track);
                        pieces.map(|all| {
                            Order::Track(
                                all.into_iter()
                                    .map(|it| Piece { is_unwired: !settings.is_wired, ..it })
                                    .collect(),
                            )
                        })
                    }
                    TrackWork::Widen => Ok(Order::Widen(ends)),
                    TrackWork::Wire => Ok(Order::Wire(ends, settings.is_wired)),
                    TrackWork::Raise => {
                        Ok(Order::RaiseStretch(ends, Some(settings.steps).filter(|&it| it != 0)?))
                    }
                }
            }
            Tool::Station if let Some(part) = toolbox.moving => {
                world.station_part(part).and_then(|(_, old)| {
                    StationDesign::of(world, &old).rebuild(world, part, Some(to.anchor), 0)
                })
            }
            Tool::Road => world
                .find_road(dragged_from?.anchor.at, to.anchor.at, settings.road)
                .map(|plan| match settings.road_rails {
                    Some(mode) => mode.rails(plan),
                    None => Order::Roadway(plan),
                }),
            Tool::Station | Tool::Loop => {
                let design = match tool {
                    Tool::Loop => StationDesign {
                        layout: Layout::Loop,
                        tracks: 1,
                        style: None,
                        ..settings.station
                    },
                    _ => settings.station,
                };
                match dragged_from {
                    Some(from) => design.between(world, from.anchor, to.anchor.at),
                    None => design.near(world, to.anchor, to.way),
                }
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
            Tool::Demolish => {
                let area = TileRect::spanning(dragged_from.unwrap_or(to).anchor.at, to.anchor.at);
                let clicked = to.way.filter(|_| dragged_from.is_none()).map(|way| way.piece());
                let only = |what| Order::DemolishOnly { area, what, underground: is_cut };
                Ok(match (settings.rubble, clicked) {
                    (Some(what), _) => only(what),
                    (None, Some(id)) if world.network()[id].platform.is_some() => {
                        Order::RemoveStation(to.anchor)
                    }
                    (None, Some(id)) if world.level_crossing(to.anchor.at) == Some(id) => {
                        only(Rubble::Roads)
                    }
                    (None, Some(id)) => Order::Lift(id),
                    (None, None) if dragged_from.is_none() && world.stop_at(area.min).is_some() => {
                        only(Rubble::Platforms)
                    }
                    (None, None) if dragged_from.is_none() && world.tramway(area.min).is_some() => {
                        only(Rubble::Tramways)
                    }
                    (None, None) => Order::Demolish { area, underground: is_cut },
                })
            }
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
            Tool::Inspect | Tool::Line | Tool::Bus | Tool::Land | Tool::Ruler => return None,
        };
    Some(order.map(if tool == Tool::Select { Command::Build } else { Command::Commission }))
}

/// A drag of double track from one end of such a stretch to the other means that track.
fn is_nearly_straight_stretch(world: &World, [from, to]: [Anchor; 2]) -> bool {
    let direct = from.at.centre().distance(to.at.centre()) * TILE_METRES;
    world.stretch(from, to).is_ok_and(|it| {
        it.0.len() == 1 && world.network().length_m(&it.0[0]) < 1.5 * direct + TILE_METRES
    })
}
