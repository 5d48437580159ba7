//! Dragging track, and ready-made stations.

use ensen_sim::{CommandError, Game};
use ensen_world::track::{Bed, Piece, Way};
use ensen_world::{
    Anchor, Obstacle, Order, Platforms, Refusal, StationTemplate, TilePos, TileRect,
};

use crate::layouts::{map, single_track, train};
use crate::player::Player;

fn pieces(game: &Game) -> Vec<Piece> {
    game.world().network().pieces().map(|(_, piece)| *piece).collect()
}

fn has(game: &Game, bed: Bed) -> bool {
    pieces(game).iter().any(|piece| piece.bed == bed)
}

fn loose_ends(game: &Game) -> usize {
    let ends = pieces(game).into_iter().flat_map(|piece| [piece.end(), piece.start.reversed()]);
    ends.filter(|&end| game.world().network().leaving(end).is_empty()).count()
}

fn why(outcome: crate::player::Outcome) -> Refusal {
    let Err(CommandError::Refused(refusal)) = outcome else { panic!("{outcome:?}") };
    refusal
}

#[test]
fn any_drag_on_open_land_gives_unbroken_track_from_end_to_end() {
    for (to, is_double) in TileRect::new(TilePos::new(60, 14), (41, 37).into())
        .tiles()
        .step_by(13)
        .zip([false, true].into_iter().cycle())
    {
        if (to - TilePos::new(80, 32)).abs().max_element() < 6 {
            continue;
        }
        let mut game = map("");
        game.lay((80, 32), to.into(), is_double).unwrap_or_else(|error| panic!("to {to}: {error}"));
        assert_eq!(loose_ends(&game), if is_double { 4 } else { 2 }, "to {to}");
        assert!(
            [TilePos::new(80, 32), to]
                .iter()
                .all(|&end| pieces(&game).iter().any(|piece| piece.runs_through(end)))
        );
        assert!(
            game.world().network().pieces().all(|(id, _)| game
                .world()
                .network()
                .fouling(id)
                .is_empty()),
            "to {to}"
        );
    }
}

#[test]
fn a_long_drag_on_open_land_has_wide_curves_few_of_them_and_square_ends() {
    let world = map("").world().clone();
    for to in TileRect::new(TilePos::new(0, 0), (160, 64).into()).tiles().step_by(7) {
        let offset = (to - TilePos::new(80, 32)).abs();
        if offset.max_element() < 45
            || offset.x == offset.y
            || (1..7).contains(&offset.min_element())
        {
            continue;
        }
        let [from, to] = [TilePos::new(80, 32), to].map(|at| Anchor { at, level: 1 });
        let pieces = world.find_track(from, to, ensen_world::TrackWish::usual(false)).unwrap();
        let radii: Vec<f64> = pieces.iter().filter_map(Piece::radius_m).collect();
        assert!(
            radii.len() <= 2 && radii.iter().all(|&radius| radius > 160.0),
            "to {to:?}: {radii:?}"
        );
        assert!(
            pieces[..8].iter().chain(&pieces[pieces.len() - 8..]).all(Piece::is_plain_tile),
            "to {to:?}"
        );
    }
}

#[test]
fn curves_are_wide_where_there_is_room_and_tight_where_there_is_not() {
    let radius = |to| {
        let mut game = map("");
        game.lay((10, 10), (20, 10), false).unwrap();
        game.lay((20, 10), to, false).unwrap();
        pieces(&game).iter().filter_map(Piece::radius_m).fold(f64::MAX, f64::min)
    };
    assert!(radius((50, 25)) > 160.0 && radius((24, 12)) < 80.0);
}

#[test]
fn a_drag_tunnels_through_a_mountain_bridges_a_river_and_spans_a_gorge() {
    let shapes =
        [("height: 14", Bed::Tunnel), ("height: -3", Bed::Bridge), ("height: 0", Bed::Viaduct)];
    for (height, bed) in shapes {
        let mut game = map(&format!(
            "terrain: Flat(height: {}), shaping: [Level(area: Box((40, 0), (50, 63)), {height}, blend: 3)]",
            if bed == Bed::Viaduct { 8 } else { 0 }
        ));
        game.lay((20, 20), (70, 20), false).unwrap();
        assert!(has(&game, bed) && has(&game, Bed::Ground) && loose_ends(&game) == 2, "{bed:?}");
    }
}

#[test]
fn a_diagonal_goes_through_a_hill_in_a_tunnel_and_not_in_a_slot() {
    for is_double in [false, true] {
        let mut game = map("shaping: [Level(area: Box((30, 0), (45, 63)), height: 12, blend: 4)]");
        game.lay((15, 10), (60, 55), is_double).unwrap();
        assert!((32..44).all(|x| game.world().tile(TilePos::new(x, x - 5)).unwrap().base == 12));
    }
}

#[test]
fn a_drag_climbs_hills_at_no_more_than_forty_per_mille() {
    let mut game = map("terrain: Generated(generator: 1, style: Hills), seed: 4");
    game.lay((5, 10), (150, 50), true).unwrap();
    let steepest = pieces(&game).iter().map(|piece| piece.gradient().abs()).fold(0.0, f64::max);
    assert!(steepest > 0.0 && steepest <= 40.0 + 1e-9 && loose_ends(&game) == 4);
}

#[test]
fn both_ends_of_a_long_drag_take_a_station_with_one_click_even_in_hills() {
    for (seed, is_double) in (1..=12).zip([false, true].into_iter().cycle()) {
        let mut game =
            map(&format!("terrain: Generated(generator: 1, style: Hills), seed: {seed}"));
        let ends = [(20, 8 + seed), (90 + 4 * seed, 55 - 3 * seed)];
        game.lay(ends[0], ends[1], is_double).unwrap();
        for (name, end) in ["A", "B"].into_iter().zip(ends) {
            let way = Way::new(game.piece(end), false);
            let (start, tracks) = game.world().station_site(way, 4, false).unwrap();
            let platforms =
                Some(Platforms { name: name.into(), style: Default::default(), is_island: false });
            game.build(Order::Station(StationTemplate {
                layout: None,
                start,
                length: 4,
                tracks,
                is_terminus: false,
                platforms,
            }))
            .unwrap_or_else(|error| panic!("seed {seed}: {error}"));
        }
        game.open_line(&["A", "B"], 1 + u16::from(is_double));
        let log = game.run(500);
        assert!(game.fleet().ids().all(|id| log.arrivals(id).len() >= 2), "seed {seed}");
    }
}

#[test]
fn a_drag_goes_round_a_building_and_crosses_a_road_on_the_level() {
    let mut game =
        map(r#"structures: [(kind: "castle", at: (40, 19))], roads: [[(70, 5), (70, 40)]]"#);
    game.lay((10, 20), (90, 20), false).unwrap();
    assert_eq!((game.world().structures().count(), loose_ends(&game)), (1, 2));
    let crossings = (5..=40)
        .map(|y| TilePos::new(70, y))
        .filter(|&at| !game.world().network().on_tile(at).is_empty());
    assert!(
        matches!(crossings.collect::<Vec<_>>()[..], [at] if game.world().tile(at).unwrap().ground.is_road())
    );
}

#[test]
fn a_working_level_gives_a_viaduct_or_a_subway_all_the_way() {
    for (level, bed) in [(4, Bed::Viaduct), (-2, Bed::Tunnel)] {
        let mut game = single_track(1);
        let [from, to] = [(60, 5), (75, 50)].map(|at| Anchor { at: at.into(), level });
        let laid = pieces(&game).len();
        game.build(Order::Track(
            game.world().find_track(from, to, ensen_world::TrackWish::usual(false)).unwrap(),
        ))
        .unwrap();
        assert!(
            pieces(&game)[laid..]
                .iter()
                .all(|piece| piece.bed == bed && piece.start.level == level)
        );
    }
}

#[test]
fn a_drag_from_track_makes_a_switch_that_trains_take() {
    let mut game = single_track(1);
    game.station("C", (120, 45), 1).unwrap();
    game.lay((60, 20), (120, 45), false).unwrap();
    game.open_line(&["A", "C"], 1);
    assert_eq!(game.run(200).arrivals(train(0))[0].1, game.id("C"));
}

#[test]
fn a_drag_between_parallel_tracks_makes_a_crossover() {
    let mut game = map("");
    game.lay((4, 20), (60, 20), true).unwrap();
    game.station("A", (4, 20), 1).unwrap();
    game.station("B", (57, 21), 1).unwrap();
    game.lay((28, 20), (34, 21), false).unwrap();
    game.open_line(&["A", "B"], 1);
    assert_eq!(game.run(100).arrivals(train(0)).len(), 1);
}

#[test]
fn a_station_of_any_size_has_all_its_platforms_reachable() {
    for tracks in 1..=7 {
        let mut game = single_track(tracks);
        for platform in 1..=tracks {
            game.line_with(&["A", "B"], 1, |line| {
                line.stops.iter_mut().for_each(|stop| stop.platforms = vec![platform])
            })
            .unwrap();
        }
        let log = game.run(150 * u64::from(tracks) + 100);
        assert!(
            (1..=tracks).all(|platform| log
                .arrivals(train(u16::from(platform) - 1))
                .first()
                .is_some_and(|a| a.2 == platform)),
            "{tracks} tracks"
        );
    }
}

#[test]
fn a_loop_that_is_asked_for_next_to_a_curve_moves_along_to_where_its_switches_fit() {
    let mut game = map("tracks: [(through: [(4, 20), (60, 20), (80, 40)])]");
    let way = Way::new(game.piece((55, 20)), false);
    let (start, _) = game.world().station_site(way, 4, true).unwrap();
    game.build(Order::Station(StationTemplate {
        layout: None,
        start,
        length: 4,
        tracks: 2,
        is_terminus: false,
        platforms: None,
    }))
    .unwrap();
    assert_eq!((start.tile(), loose_ends(&game)), (TilePos::new(49, 20), 2));
}

#[test]
fn a_platform_beside_a_station_extends_it_and_a_station_can_be_renamed() {
    let mut game = single_track(1);
    game.station("Unused", (8, 20), 1).unwrap();
    let id = game.id("A");
    game.build(Order::Rename(id, " 青海 ".into())).unwrap();
    assert_eq!(
        game.world().stations().map(|(_, station)| station.name.as_str()).collect::<Vec<_>>(),
        ["青海", "B"]
    );
    assert_eq!(game.world().network().platforms(id).iter().map(Vec::len).collect::<Vec<_>>(), [8]);
}

#[test]
fn refusals_say_why_and_where() {
    let mut game = map(
        r#"structures: [(kind: "castle", at: (40, 19))], shaping: [Level(area: Box((100, 0), (159, 63)), height: 30)]"#,
    );
    assert_eq!(why(game.lay((10, 20), (41, 20), false)).why, Obstacle::Building);
    assert_eq!(why(game.lay((10, 20), (170, 20), false)), Obstacle::OffMap.at((170, 20).into()));
    assert_eq!(why(game.station("A", (38, 20), 1)), Obstacle::Building.at((40, 20).into()));
    game.lay((104, 30), (120, 30), false).unwrap();
    assert_eq!(why(game.lay((90, 30), (104, 30), false)).why, Obstacle::TooSteep);
}

#[test]
fn demolishing_an_area_clears_it_and_leaves_the_tunnel_below() {
    let mut game = map(
        r#"woods: 1.0, structures: [(kind: "castle", at: (40, 19))], roads: [[(45, 15), (45, 25)]], tracks: [(through: [(30, 20, -3), (60, 20)])]"#,
    );
    let area = TileRect::spanning((41, 10).into(), (50, 30).into());
    game.build(Order::Demolish { area, underground: false }).unwrap();
    let is_clear = |at| {
        game.world()
            .tile(at)
            .is_some_and(|tile| tile.cover == Default::default() && !tile.ground.is_road())
    };
    assert!(area.tiles().chain([(40, 19).into()]).all(is_clear));
    assert_eq!((game.world().structures().count(), pieces(&game).len()), (0, 31));
    game.build(Order::Demolish { area, underground: true }).unwrap();
    assert_eq!(pieces(&game).len(), 21);
}

#[test]
fn stations_a_little_short_of_the_ends_of_double_track_still_turn_trains() {
    let mut game = map("");
    game.lay((4, 20), (150, 20), true).unwrap();
    game.station("A", (9, 20), 2).unwrap();
    game.station("B", (140, 20), 2).unwrap();
    game.open_line(&["A", "B"], 3);
    let log = game.run(1500);
    assert!(
        (0..3).all(|number| log.arrivals(train(number)).len() >= 4)
            && game.rail().jams().next().is_none()
    );
}
