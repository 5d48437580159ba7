//! Changing track that is there, and laying more through what is in the way.

use ensen_sim::{Actor, Command, Game};
use ensen_world::track::{Bed, Piece};
use ensen_world::{Obstacle, Order, Rubble, TilePos, TileRect, TrackWish, World};

use crate::layouts::{corridor, double_track, map, single_track};
use crate::player::Player;
use crate::roads::is_joined;

pub const REWORK: TrackWish =
    TrackWish { is_double: true, is_steep: false, is_flying: false, may_rework: true };

fn drag(game: &mut Game, ends: [(i32, i32); 2], pins: &[TilePos], wish: TrackWish) -> Vec<Piece> {
    let ends = ends.map(|at| game.anchor(at));
    let pieces = game.world().find_track_by(ends, pins, wish).unwrap();
    game.commission(Order::Track(pieces.clone())).unwrap();
    pieces
}

pub fn dead_ends(world: &World) -> Vec<TilePos> {
    let ends = world.network().pieces().flat_map(|(_, it)| [it.end(), it.start.reversed()]);
    ends.filter(|&end| world.network().leaving(end).is_empty())
        .map(|end| end.reversed().tile())
        .collect()
}

/// Pairs of pieces that cross on the level without sharing a switch.
fn diamonds(world: &World, area: TileRect) -> usize {
    let network = world.network();
    let nodes = |it: &Piece| [it.start, it.end().reversed()];
    let pairs = network.pieces().filter(|(_, it)| area.contains(it.start.tile()));
    let crosses = |piece: &Piece, other: &Piece| {
        let mut shares = (0..=16).map(|part| f64::from(part) / 16.0);
        let sides: Vec<f64> = shares
            .by_ref()
            .map(|it| {
                (piece.position(it) - other.start.position())
                    .truncate()
                    .perp_dot(other.start.heading.step().as_dvec2())
            })
            .collect();
        other.radius_m().is_none()
            && sides.iter().any(|it| *it > 0.2)
            && sides.iter().any(|it| *it < -0.2)
            && nodes(piece).iter().all(|it| !nodes(other).contains(it))
    };
    pairs
        .map(|(id, piece)| {
            network.fouling(id).iter().filter(|&&other| crosses(piece, &network[other])).count()
        })
        .sum()
}

fn runs_on_wrong_side(game: &Game) -> f64 {
    let routes = game.lines().map(|(id, _)| game.rail().route(id).unwrap().unwrap());
    routes
        .flat_map(|route| &route.legs)
        .map(|legs| game.rail().metres_on_wrong_side(&legs[0]))
        .fold(0.0, f64::max)
}

#[test]
fn a_winding_branch_in_service_is_doubled_in_one_drag_with_its_stations() {
    let mut game = map("");
    game.lay((4, 10), (70, 30), false).unwrap();
    game.lay((70, 30), (150, 12), false).unwrap();
    for (name, at) in [("A", (4, 10)), ("B", (65, 30)), ("C", (147, 12))] {
        game.station(name, at, 1).unwrap();
    }
    game.open_line(&["A", "B", "C"], 1);
    game.run(100);
    let ends = [(8, 10), (146, 12)].map(|at| game.anchor(at));
    game.commission(Order::Widen(ends)).unwrap();
    assert!(game.world().stations().all(|(id, _)| game.world().network().platforms(id).len() == 2));
    game.open_line(&["A", "B", "C"], 4);
    game.check_service();
    assert!(runs_on_wrong_side(&game) < 300.0 && game.rail().tally().stepped_aside == 0);
}

#[test]
fn a_stretch_gets_a_second_track_or_a_third_and_fourth_that_are_joined_at_both_ends() {
    for (mut game, tracks) in [(single_track(1), 2), (double_track(), 4)] {
        let (before, ends) =
            (dead_ends(game.world()), [(40, 20), (100, 20)].map(|at| game.anchor(at)));
        game.commission(Order::Widen(ends)).unwrap();
        let across =
            (15..26).filter(|&y| !game.world().network().on_tile((70, y).into()).is_empty());
        assert_eq!((across.count(), dead_ends(game.world())), (tracks, before));
    }
}

#[test]
fn a_flying_junction_is_one_drag_in_any_direction_and_crosses_nothing_on_the_level() {
    for (to, row) in [((140, 50), 50), ((70, 60), 0), ((20, 50), 50), ((140, 4), 4), ((12, 4), 4)] {
        let mut game = double_track();
        game.open_line(&["A", "B"], 2);
        game.run(60);
        let pieces = drag(&mut game, [(60, 20), to], &[], TrackWish { is_flying: true, ..REWORK });
        assert!(
            pieces.iter().any(|it| it.start.level == 4) && dead_ends(game.world()).len() == 6,
            "{to:?}"
        );
        assert_eq!(
            diamonds(game.world(), TileRect::spanning((20, 0).into(), (130, 63).into())),
            0,
            "{to:?}"
        );
        if row > 0 {
            let anchor = game.anchor(to);
            let order = ensen_planning::StationDesign::default().near(
                game.world(),
                anchor,
                game.world().way_at(anchor),
            );
            game.commission(order.unwrap()).unwrap();
            let name = game.world().stations().last().unwrap().1.name.clone();
            game.open_line(&[if to.0 > 60 { "A" } else { "B" }, &name], 2);
        }
        game.check_service();
    }
}

#[test]
fn track_flies_over_a_line_when_asked_to_and_else_crosses_it() {
    let counts = [false, true].map(|is_flying| {
        let mut game = double_track();
        drag(&mut game, [(60, 2), (60, 44)], &[], TrackWish { is_flying, ..REWORK });
        let network = game.world().network();
        network.on_tile((60, 20).into()).iter().map(|&id| network.fouling(id).len()).sum::<usize>()
    });
    assert!(counts[0] > 0 && counts[1] == 0, "{counts:?}");
}

#[test]
fn a_drag_goes_through_its_pins() {
    let pins = [(40, 50), (90, 8)].map(TilePos::from);
    let pieces = drag(&mut map(""), [(5, 30), (150, 30)], &pins, REWORK);
    assert!(pins.iter().all(|&pin| pieces.iter().any(|it| it.footprint().contains(&pin))));
    assert_eq!(pieces.chunk_by(|a, b| a.end() == b.start).count(), 2);
}

#[test]
fn a_double_junction_at_a_change_of_gradient_joins_both_tracks_and_faces_its_branch() {
    for x in 52..68 {
        let mut game = map(
            "tracks: [(through: [(4, 20, 1), (58, 20, 1), (63, 20, 3), (150, 20, 3)]), (through: [(4, 21, 1), (58, 21, 1), (63, 21, 3), (150, 21, 3)])]",
        );
        let from = ensen_world::Anchor {
            at: (x, 21).into(),
            level: game.world().network()[game.clone().piece((x, 21))].start.level,
        };
        let to = game.anchor((130, 50));
        let pieces = game.world().find_track(from, to, REWORK).unwrap();
        assert!(
            pieces.iter().all(|it| (it.end().tile().x - it.start.tile().x).abs() == 0
                || it.start.tile().x >= x - 12),
            "{x}"
        );
        let westward = pieces.chunk_by(|a, b| a.end() == b.start).filter(|run| {
            run.iter().any(|it| it.start.heading.step().x < 0)
                && run.iter().any(|it| it.start.heading.step().x > 0)
        });
        assert_eq!(westward.count(), 0, "{x}");
        game.commission(Order::Track(pieces)).unwrap();
        assert_eq!(dead_ends(game.world()).len(), 6, "{x}");
    }
}

fn crossed_line() -> Game {
    let mut game = corridor(0.0);
    for x in [68, 74, 80] {
        game.build(Order::Road { from: (x, 10).into(), to: (x, 30).into() }).unwrap();
    }
    game.open_line(&["A", "B", "C", "D"], 4);
    game
}

/// Of those three roads.
fn crossings(game: &Game) -> usize {
    TileRect::spanning((66, 10).into(), (82, 30).into())
        .tiles()
        .filter(|&at| game.world().level_crossing(at).is_some())
        .count()
}

#[test]
fn a_stretch_is_raised_or_sunk_to_be_rid_of_its_crossings() {
    for (steps, bed) in [(3, Bed::Viaduct), (-4, Bed::Tunnel)] {
        let mut game = crossed_line();
        game.run(100);
        let ends = [(66, 20), (82, 21)].map(|at| game.anchor(at));
        game.commission(Order::RaiseStretch(ends, steps)).unwrap();
        let (piece, world) = (game.clone().piece((74, 21)), game.world());
        assert!(
            crossings(&game) == 0
                && world.network()[piece].bed == bed
                && dead_ends(world).len() == 4
        );
        assert!([68, 74, 80].into_iter().all(|x| is_joined(world, (x, 10).into(), (x, 30).into())));
        game.check_service();
    }
}

#[test]
fn a_crossing_is_demolished_without_its_track_and_cutting_a_line_is_foreseen() {
    let mut game = crossed_line();
    game.run(10);
    let pieces = game.world().network().pieces().count();
    game.build(Order::DemolishOnly {
        area: TileRect::of((68, 20).into()),
        what: Rubble::Roads,
        underground: false,
    })
    .unwrap();
    assert_eq!((crossings(&game), game.world().network().pieces().count()), (4, pieces));
    let cuts = [20, 21].map(|last| {
        let order = Order::Demolish {
            area: TileRect::spanning((120, 20).into(), (120, last).into()),
            underground: false,
        };
        let effect = game.prepare(Actor::PLAYER, &Command::Commission(order)).unwrap();
        game.lines_cut_by(effect.edit().unwrap()).len()
    });
    assert_eq!(cuts, [0, 1]);
}

#[test]
fn a_loop_in_the_way_of_houses_and_a_road_names_them_all_or_clears_them_and_diverts_the_road() {
    let mut game =
        map(r#"tracks: [(through: [(4, 20), (150, 20)])], roads: [[(61, 12), (61, 28)]],
        structures: [(kind: "house_gabled", at: (63, 21)), (kind: "house_gabled", at: (65, 21))]"#);
    let start =
        ensen_world::track::Node::entering((63, 20).into(), ensen_world::Direction::EAST, 1);
    let template = ensen_world::StationTemplate {
        start,
        length: 5,
        tracks: 2,
        is_terminus: false,
        platforms: None,
        layout: None,
    };
    let order = Order::Station(template);
    let (_, obstacles) = game.obstacles(&Command::Build(order.clone()));
    let count = |why| obstacles.iter().filter(|it| it.why == why).count();
    assert!(count(Obstacle::Building) == 2 && count(Obstacle::Road) > 0, "{obstacles:?}");
    let before = game.state_hash();
    let mut undo = game.apply(Actor::PLAYER, &Command::Commission(order)).unwrap().unwrap();
    assert!(game.population() == 0 && is_joined(game.world(), (61, 12).into(), (61, 28).into()));
    game.undo(&mut undo).unwrap();
    assert_eq!(game.state_hash(), before);
}

#[test]
fn a_road_through_the_middle_of_any_new_station_still_joins_its_ends() {
    for (length, tracks) in [(4, 2), (10, 2), (10, 4), (16, 4), (16, 6)] {
        let mut game =
            map("tracks: [(through: [(4, 30), (150, 30)])], roads: [[(70, 10), (70, 50)]]");
        let first = (70 - i32::from(length) / 2, 30).into();
        let start = ensen_world::track::Node::entering(first, ensen_world::Direction::EAST, 1);
        let template = ensen_world::StationTemplate {
            start,
            length,
            tracks,
            is_terminus: false,
            platforms: None,
            layout: None,
        };
        game.commission(Order::Station(template)).unwrap();
        assert!(is_joined(game.world(), (70, 10).into(), (70, 50).into()), "{length} by {tracks}");
    }
}

#[test]
fn wires_along_double_track_take_in_its_crossovers() {
    let mut game = double_track();
    let ends = [(4, 20), (150, 20)].map(|at| game.anchor(at));
    game.build(Order::Wire(ends, false)).unwrap();
    let curves = game.world().network().pieces().filter(|(_, it)| it.radius_m().is_some());
    let unwired: Vec<bool> = curves.map(|(_, it)| it.is_unwired).collect();
    assert!(unwired.len() >= 4 && !unwired.contains(&false), "{unwired:?}");
}
