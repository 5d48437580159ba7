//! The built-in showcase, and the loops preset.

use std::collections::{BTreeMap, BTreeSet};

use ensen_formats::{Preset, Recipe};
use ensen_planning::Survey;
use ensen_sim::{DAY, Event, Game, TICKS_PER_SECOND, VehicleId};
use ensen_world::track::{Bed, PlatformStyle};

use crate::inspector;
use crate::layouts::CATALOGUE;
use crate::player::Player;

fn showcase() -> Game {
    ensen_formats::open("showcase".as_ref(), &CATALOGUE).unwrap().game
}

#[test]
fn the_showcase_has_all_that_it_should_show() {
    let game = showcase();
    let (world, network) = (game.world(), game.world().network());
    let tiles = || world.area().tiles().map(|at| (at, world.tile(at).unwrap()));
    assert!(
        world.area().size().min_element() >= 256
            && world.stations().count() >= 8
            && game.fleet().ids().count() >= 6
    );
    assert!(
        tiles().any(|(_, tile)| tile.is_wet())
            && tiles().any(|(_, tile)| tile.base < -3 && !tile.is_wet())
    );
    assert!(
        tiles().any(|(at, tile)| world
            .tile(at + glam::IVec2::X)
            .is_some_and(|next| next.base - tile.top() >= 6)),
        "a cliff"
    );
    let kinds: BTreeSet<_> = world.structures().map(|structure| structure.kind.0).collect();
    assert!(
        kinds.len() >= 20
            && world.structures().any(|structure| structure
                .footprint(&CATALOGUE)
                .size()
                .max_element()
                == 10)
    );
    let beds_on = |at| network.on_tile(at).iter().map(|&id| network[id].bed).collect::<Vec<_>>();
    assert!(
        tiles().any(
            |(at, _)| beds_on(at).contains(&Bed::Viaduct) && beds_on(at).contains(&Bed::Ground)
        ),
        "a viaduct over a line"
    );
    let platforms =
        || network.pieces().filter_map(|(_, piece)| Some((piece.bed, piece.platform?.style)));
    assert!(
        platforms().any(|(bed, _)| bed == Bed::Tunnel)
            && platforms().any(|(_, style)| style == PlatformStyle::Shed)
    );
}

#[test]
fn the_showcase_keeps_a_timetable_with_no_conflict_a_through_train_and_a_split() {
    let mut game = showcase();
    for (id, line) in game.lines().filter(|(_, it)| it.timetable.is_some()) {
        assert_eq!(Survey::along(&game, id).unwrap().conflicts(0..7 * DAY), [], "{}", line.name);
    }
    let [kitayama, shirahama, aomi] = ["Kitayama", "Shirahama", "Aomi"].map(|it| game.id(it));
    let log = crate::services::keeps_its_timetables(&mut game, 24);
    let calls_at = |id, station| log.arrivals(id).iter().any(|it| it.1 == station);
    assert!(game.fleet().ids().any(|id| calls_at(id, kitayama) && calls_at(id, shirahama)));
    game.run_until(|game| {
        game.fleet().iter().any(|it| {
            it.carrier().is_some()
                && it.aboard.iter().any(|it| (it.from, it.until) == (shirahama, aomi))
        })
    });
}

#[test]
fn the_showcase_runs_thirty_days_with_overtaking_and_meets_and_no_deadlock() {
    let mut game = showcase();
    let line = |name: &str| game.lines().find(|(_, line)| line.name == name).unwrap().0;
    let (local, express, branch) = (line("Local"), line("Express"), line("Mountain Line"));
    let (overtaking_place, meeting_place) = (game.id("Sakuradai"), game.id("Kagamiko"));
    let (mut standing, mut last_arrivals) = (BTreeMap::new(), BTreeMap::new());
    let (mut overtaken, mut meets) = (BTreeSet::new(), 0);
    let loop_position = game.world().station_position(overtaking_place).unwrap();
    while game.clock().now() < 30 * DAY + game.clock().start {
        game.tick();
        let line_of = |id: VehicleId| game.fleet()[id].duty.pattern;
        for event in game.events() {
            match *event {
                Event::Arrived { vehicle: train, station, .. } => {
                    meets += usize::from(
                        station == meeting_place
                            && standing.iter().any(|(&other, &(at, _))| {
                                line_of(other) == branch && at == station
                            }),
                    );
                    standing.insert(train, (station, game.clock().now()));
                    last_arrivals.insert(line_of(train), game.clock().now());
                }
                Event::Departed { vehicle, .. } => drop(standing.remove(&vehicle)),
                _ => {}
            }
        }
        if game.clock().tick.is_multiple_of(TICKS_PER_SECOND) {
            for (_, &(_, since)) in standing
                .iter()
                .filter(|(train, (at, _))| line_of(**train) == local && *at == overtaking_place)
            {
                let mut expresses = game
                    .fleet()
                    .ids()
                    .filter(|&id| line_of(id) == express)
                    .filter_map(|id| game.rail().front_car(id, 1.0));
                overtaken.extend(
                    expresses
                        .any(|car| {
                            car.position.distance(loop_position) < 2.0 && car.heading.y < 0.0
                        })
                        .then_some(since),
                );
            }
        }
        if game.clock().tick.is_multiple_of(41) {
            inspector::check_no_overlap(&game);
            assert_eq!(game.rail().jams().cloned().collect::<Vec<_>>(), []);
        }
    }
    assert_eq!(game.rail().tally().deadlocks, 0);
    assert!(overtaken.len() > 300 && meets > 300, "{} overtakes, {meets} meets", overtaken.len());
    assert!(game.lines().all(|(id, _)| game.clock().now() - last_arrivals[&id] < 3600));
}

#[test]
fn trains_on_the_loops_are_four_tiles_long_and_move_four_fifths_of_the_time() {
    let recipe = Recipe { trains: 20, ..Recipe::new(Preset::Loops, (256, 64).into(), 1) };
    let mut game =
        recipe.scenario(&CATALOGUE, &Default::default()).unwrap().open(&CATALOGUE).unwrap().game;
    let lap: f64 =
        game.world().network().pieces().map(|(_, piece)| piece.length_m() / 20.0 / 2.0).sum();
    assert!((196.0..=200.0).contains(&lap), "{lap}");
    game.run(1500);
    assert!(game.fleet().ids().all(|id| game.rail().status(id).unwrap().is_on_track));
    assert_eq!(game.lines().next().unwrap().1.formation.traction(&CATALOGUE).length, 80.0);
    let tally = game.rail().tally();
    assert!(
        tally.ticks_moving * 5 >= tally.ticks_on_track * 4 && tally.deadlocks == 0,
        "{tally:?}"
    );
}
