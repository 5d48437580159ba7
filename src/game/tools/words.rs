//! A preview's price and figures, in words.

use ensen_sim::stations_serving;
use ensen_sim::{Command, Effect, Game};
use ensen_world::generate::TownPlan;
use ensen_world::track::{Bed, PlatformStyle, SignalRule};
use ensen_world::{Change, Order, StationTemplate, TILE_METRES, Uses};

use crate::game::render::ghost::planned_catchment;
use crate::game::widgets::{Texts, grouped, money};

pub fn describe(texts: &Texts, game: &Game, command: &Command, planned: &Effect) -> String {
    let what = match (command, planned) {
        (Command::Build(order) | Command::Commission(order), _) => {
            describe_order(texts, game, order, planned)
        }
        (_, Effect::Deeds { tiles, is_purchase, .. }) => texts.fill(
            if *is_purchase { "preview-buy" } else { "preview-sell" },
            [("tiles", tiles.len().into())],
        ),
        (_, Effect::Rules { old, new })
            if let Some(it) = new.growth_limits.get(old.growth_limits.len()) =>
        {
            texts.growth_limit(it.up_to)
        }
        (_, Effect::Rules { old, new }) => texts.say(if old.gateways == new.gateways {
            "option-speed-limit"
        } else {
            "option-gateway"
        }),
        _ => String::new(),
    };
    if planned.price() == 0 {
        what
    } else {
        format!("{}  ·  {what}", money(planned.price().abs()))
    }
}

/// What a commission clears away, and whether it must wait.
pub fn side_effects(texts: &Texts, command: &Command, planned: &Effect) -> Option<String> {
    let builds = !matches!(command.order()?, Order::Demolish { .. } | Order::DemolishOnly { .. });
    let changes = || {
        planned
            .edit()
            .filter(|_| builds && matches!(command, Command::Commission(_)))
            .into_iter()
            .flat_map(|edit| &edit.changes)
    };
    let buildings = changes().filter(|it| matches!(it, Change::Structure(Some(_), None))).count();
    let roads = changes().filter(|it| matches!(it, Change::Tile(_, old, new) if old.ground.is_road() && !new.ground.is_road())).count();
    let notes = [
        (buildings > 0).then(|| texts.fill("preview-clears", [("count", buildings.into())])),
        (roads > 0 && !matches!(command.order(), Some(Order::Roadway(_))))
            .then(|| texts.say("preview-diverts")),
        matches!(planned, Effect::Work { .. }).then(|| texts.say("preview-waits")),
    ];
    Some(notes.into_iter().flatten().collect::<Vec<_>>().join("  ·  ")).filter(|it| !it.is_empty())
}

fn describe_order(texts: &Texts, game: &Game, order: &Order, planned: &Effect) -> String {
    match order {
        Order::Track(pieces) => {
            let limit =
                pieces.iter().map(|piece| piece.speed_limit() * 3.6).fold(f64::INFINITY, f64::min);
            let gradient = pieces.iter().map(|piece| piece.gradient().abs()).fold(0.0, f64::max);
            // Double track is as long as one of its two, each of which is its own run of pieces.
            let runs = pieces
                .chunk_by(|piece, next| piece.end() == next.start || piece.start == next.end());
            let metres: f64 =
                runs.map(|run| run.iter().map(|piece| piece.length_m()).sum()).fold(0.0, f64::max);
            let [limit, gradient, metres] =
                [if limit.is_finite() { limit } else { 0.0 }, gradient, metres]
                    .map(|value| (value.round() as i64).into());
            texts.fill(
                "preview-track",
                [("limit", limit), ("gradient", gradient), ("metres", metres)],
            )
        }
        Order::Widen(_) => texts.say("option-widen"),
        Order::Tramway { plan, .. } => texts.fill(
            "preview-tramway",
            [("metres", ((plan.length() * TILE_METRES).round() as i64).into())],
        ),
        Order::RaiseStretch(_, steps) => texts.fill("preview-raise", [("steps", steps.into())]),
        Order::Rebuild(_) => texts.say("rebuild-title"),
        Order::Wire(_, is_wired) => {
            texts.say(if *is_wired { "preview-wire" } else { "preview-unwire" })
        }
        Order::RemoveStation(_) => texts.say("preview-remove-station"),
        Order::Station(StationTemplate { platforms: Some(platforms), .. })
        | Order::PlatformsAlong(_, platforms) => {
            let tracks = match order {
                Order::Station(template) => template.tracks.into(),
                Order::PlatformsAlong([from, to], _) => {
                    game.world().stretch(*from, *to).map_or(1, |it| it.0.len())
                }
                _ => 1,
            };
            let laid =
                planned.pieces().filter_map(|(_, _, new)| new.filter(|it| it.platform.is_some()));
            let length =
                (laid.map(|it| it.centreline().length()).sum::<f64>() / tracks as f64) as i64;
            let station = planned.pieces().find_map(|(_, _, new)| Some(new?.platform?.station));
            if let Some(station) = station.and_then(|station| game.world().station(station)) {
                return texts
                    .fill("preview-extension", [("station", texts.place(&station.name).into())]);
            }
            if platforms.style == PlatformStyle::Siding {
                return texts.fill(
                    "preview-sidings",
                    [("station", platforms.name.as_str().into()), ("cars", length.into())],
                );
            }
            if platforms.style == PlatformStyle::Freight {
                let mut world = game.world().clone();
                planned.edit().into_iter().for_each(|edit| world.apply(edit));
                let served = world.industries().filter(|it| {
                    station.is_some_and(|id| stations_serving(&world, it.at).contains(&id))
                });
                let names: Vec<String> = served
                    .map(|it| texts.name_of(&world.catalogue().structure(it.kind).name))
                    .collect();
                let key =
                    if names.is_empty() { "preview-terminal-idle" } else { "preview-terminal" };
                return texts.fill(
                    key,
                    [
                        ("station", platforms.name.as_str().into()),
                        ("industries", names.join(" · ").into()),
                    ],
                );
            }
            let mut near = Uses::default();
            planned_catchment(game.world(), planned)
                .buildings(game.world())
                .for_each(|(_, uses, _)| near += uses);
            let [homes, places] = [near.homes, near.visitors()].map(|count| grouped(count).into());
            texts.fill(
                "preview-station",
                [
                    ("station", platforms.name.as_str().into()),
                    ("cars", length.into()),
                    ("homes", homes),
                    ("places", places),
                ],
            )
        }
        Order::Station(_) => texts.say("preview-loop"),
        Order::Signal(_, SignalRule::Always) => texts.say("preview-signal-add"),
        Order::Signal(_, SignalRule::Never) => texts.say("preview-signal-remove"),
        Order::Signal(_, SignalRule::Automatic) => texts.say("preview-signal-automatic"),
        Order::OneWay(_, true) => texts.say("preview-one-way"),
        Order::OneWay(_, false) => texts.say("preview-two-way"),
        Order::Raise { first, .. } => {
            let name = texts.name_of(&game.world().catalogue().structure(first.kind).name);
            let Effect::Edit(edit) = planned else { return name };
            let raised = edit.changes.iter().find_map(|change| {
                if let Change::Structure(None, new) = change { *new } else { None }
            });
            let trade = raised
                .filter(|new| new.owner.is_some())
                .and_then(|new| game.trades(Some(new)).pop());
            trade.map_or(name.clone(), |(_, trade)| {
                texts.fill(
                    "preview-business",
                    [("name", name.into()), ("profit", money(trade.takings - trade.costs).into())],
                )
            })
        }
        Order::Plant { species, .. } => {
            texts.name_of(&game.world().catalogue().trees[usize::from(*species)].name)
        }
        Order::Roadway(plan) => {
            let crossings = plan.links.iter().filter(|&&(at, _)| {
                let network = game.world().network();
                network.on_tile(at).iter().any(|&id| network[id].bed == Bed::Ground)
            });
            let metres = (plan.length() * TILE_METRES).round() as i64;
            texts.fill(
                "preview-road",
                [
                    ("road", texts.road(plan.kind).into()),
                    ("metres", metres.into()),
                    ("crossings", crossings.count().into()),
                ],
            )
        }
        Order::FoundTown(TownPlan { name, .. }) | Order::NameTown(_, Some(name)) => name.clone(),
        Order::Paste(paste) => {
            texts.say(if paste.moved_from.is_some() { "area-move" } else { "area-paste" })
        }
        _ => texts.say("tool-demolish"),
    }
}
