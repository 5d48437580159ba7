//! Random drags and station edits, on hills and in towns, on a line in service.

use std::collections::BTreeSet;

use ensen_formats::{Preset, Recipe};
use ensen_planning::{StationDesign, anchor_of_part};
use ensen_sim::{Actor, Command, Effect, Game};
use ensen_world::track::{Network, Way};
use ensen_world::{Anchor, Layout, Order, TilePos, TrackWish};
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::{IndexedRandom, IteratorRandom};
use rand::{RngExt, SeedableRng};

use crate::layouts::{CATALOGUE, save_and_load};
use crate::player::Player;
use crate::reshaping::{REWORK, dead_ends};

fn on_track(game: &Game, random: &mut Xoshiro256PlusPlus) -> Option<(Anchor, Way)> {
    let (id, piece) = game.world().network().pieces().choose(random)?;
    Some((
        Anchor { at: piece.start.tile(), level: piece.start.level },
        Way::new(id, random.random()),
    ))
}

fn random_order(game: &mut Game, random: &mut Xoshiro256PlusPlus) -> Option<Order> {
    let far = game.anchor((random.random_range(4..124), random.random_range(4..92)));
    let (world, (anchor, way)) = (game.world(), on_track(game, random)?);
    let along = world
        .network()
        .straight_on(world.network().along(way).start)
        .nth(random.random_range(8..30));
    let along = along
        .map(|way| world.network().along(way).start)
        .map(|it| Anchor { at: it.tile(), level: it.level });
    let design = StationDesign {
        layout: *Layout::ALL.choose(random)?,
        length: random.random_range(4..9),
        is_flipped: random.random(),
        ..Default::default()
    };
    let part = world
        .stations()
        .choose(random)
        .map(|(id, _)| anchor_of_part(world, &world.station_parts(id)[0]));
    match random.random_range(0..8) {
        0 | 1 => {
            let wish =
                TrackWish { is_double: random.random(), is_flying: random.random(), ..REWORK };
            let is_open = world.network().on_tile(far.at).is_empty()
                && (far.at - anchor.at).length_squared() > 900;
            world.find_track(anchor, far, wish).ok().filter(|_| is_open).map(Order::Track)
        }
        2 => Some(Order::Widen([anchor, along?])),
        3 => Some(Order::RaiseStretch([anchor, along?], *[3, -4, 1].choose(random)?)),
        4 => design.near(world, anchor, Some(way)).ok(),
        5 => design.rebuild(world, part?, Some(anchor), 0).ok(),
        _ => design.rebuild(world, part?, None, *[0, 0, 3, -4].choose(random)?).ok(),
    }
}

/// Every piece can be reached from every other, by reversing where need be.
fn is_in_one_piece(network: &Network) -> bool {
    let mut frontier = Vec::from_iter(network.pieces().next().map(|(id, _)| id));
    let mut reached = BTreeSet::from_iter(frontier.clone());
    while let Some(id) = frontier.pop() {
        let onwards = [false, true]
            .into_iter()
            .flat_map(|is_backward| network.after(Way::new(id, is_backward)));
        frontier.extend(onwards.map(|way| way.piece()).filter(|&next| reached.insert(next)));
    }
    reached.len() == network.pieces().count()
}

/// Track may newly end only at the free end of a drag, at a station, or beside where it ended before.
fn check_ends(game: &Game, order: &Order, before: &[TilePos], case: &str) {
    let is_near = |a: TilePos, b: TilePos, tiles| (a - b).abs().max_element() <= tiles;
    let new = dead_ends(game.world())
        .into_iter()
        .filter(|end| !before.iter().any(|&old| is_near(old, *end, 1)));
    let new: Vec<TilePos> = new.collect();
    let is_right = match order {
        Order::Track(_) => new.len() <= 2 && new.iter().all(|&end| is_near(end, new[0], 1)),
        Order::Station(template) | Order::Rebuild(ensen_world::Rebuild { template, .. }) => {
            let is_at_end = before.iter().any(|&old| template.area().grown(20).contains(old));
            let is_bay = template.layout == Some(Layout::Bay) && new.len() == 1;
            new.is_empty()
                || ((is_at_end || is_bay)
                    && new.iter().all(|&end| template.area().grown(9).contains(end)))
        }
        _ => new.is_empty(),
    };
    assert!(is_right, "{case}: track ends at {new:?}");
}

#[test]
fn whatever_is_accepted_is_joined_up_costs_what_was_said_and_is_undone_exactly() {
    let mut accepted = [0; 5];
    for seed in 0..std::env::var("ENSEN_NETWORKS").map_or(10, |count| count.parse().unwrap()) {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
        let preset = [Preset::Hills, Preset::Plains][seed as usize % 2];
        let recipe =
            Recipe { towns: 1.0, rivers: 0.0, ..Recipe::new(preset, (128, 96).into(), seed) };
        let mut scenario = recipe.scenario(&CATALOGUE, &Default::default()).unwrap();
        scenario.money = 1_000_000_000;
        let mut game = scenario.open(&CATALOGUE).unwrap().game;
        let ends = [(6, 40), (121, 52)].map(|at| game.anchor(at));
        let Ok(track) = game.world().find_track(
            ends[0],
            ends[1],
            TrackWish { is_double: seed % 4 < 2, ..REWORK },
        ) else {
            continue;
        };
        game.commission(Order::Track(track)).unwrap();
        let has_stations = ends.into_iter().all(|end| {
            let order = StationDesign::default().near(game.world(), end, game.world().way_at(end));
            order.is_ok_and(|order| game.commission(order).is_ok())
        });
        if !has_stations {
            continue;
        }
        let names: Vec<String> = game.world().stations().map(|(_, it)| it.name.clone()).collect();
        game.line_with(&[&names[0], &names[1]], 2, |_| {}).ok();
        for step in 0..30 {
            game.run(20);
            let Some(order) = random_order(&mut game, &mut random) else { continue };
            let (command, case) = (
                Command::Commission(order.clone()),
                format!("seed {seed}, step {step}, {:.500}", format!("{order:?}")),
            );
            let Ok(effect) = game.prepare(Actor::PLAYER, &command) else { continue };
            let (hash, money, ends) = (game.state_hash(), game.money(), dead_ends(game.world()));
            let cut = game.lines_cut_by(effect.edit().unwrap());
            let was_broken = game.rail().broken_lines().count() > 0;
            let mut undo = game.apply(Actor::PLAYER, &command).unwrap().unwrap();
            assert_eq!(game.money(), money - effect.price(), "{case}");
            game.undo(&mut undo).unwrap();
            assert_eq!(game.state_hash(), hash, "{case}");
            // Only a move may take a station where its line cannot follow, and then the ghost says so.
            assert!(cut.is_empty() || matches!(order, Order::Rebuild(_)), "{case}: {cut:?}");
            if !cut.is_empty() {
                continue;
            }
            game.undo(&mut undo).unwrap();
            if matches!(effect, Effect::Work { .. }) {
                game.run_until(|game| game.works().is_empty());
            }
            assert!(
                is_in_one_piece(game.world().network()),
                "{case}: {ends:?} {:?}",
                dead_ends(game.world())
            );
            assert!(was_broken || game.rail().broken_lines().count() == 0, "{case}");
            check_ends(&game, &order, &ends, &case);
            accepted[match order {
                Order::Track(_) => 0,
                Order::Widen(_) => 1,
                Order::RaiseStretch(..) => 2,
                Order::Rebuild(_) => 3,
                _ => 4,
            }] += 1;
        }
        assert_eq!(save_and_load(&game).state_hash(), game.state_hash());
    }
    assert!(accepted.iter().all(|&count| count >= 5), "{accepted:?}");
}
