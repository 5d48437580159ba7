//! How towns answer the railway.

use ensen_planning::{Overlay, Shading};
use ensen_sim::{Actor, Command, Game, Hindrance, Prospect, Story};
use ensen_world::{Order, TilePos, TileRect, Zone};

use crate::layouts::{CATALOGUE, corridor, map};
use crate::player::Player;

fn served(days: i64) -> Game {
    let mut game = corridor(0.3);
    game.open_line(&["A", "B", "C", "D"], 4);
    game.pass(24 * days);
    game
}

fn count(game: &Game, zone: Zone) -> usize {
    game.world()
        .structures()
        .filter(|structure| CATALOGUE.structure(structure.kind).zone == Some(zone))
        .count()
}

#[test]
fn a_well_served_town_ends_with_twice_the_people_of_an_unserved_one() {
    let (first, mut unserved, served) = (corridor(0.3), corridor(0.3), served(8));
    unserved.pass(24 * 8);
    for (index, town) in first.world().towns().iter().enumerate() {
        let [with, without] = [&served, &unserved]
            .map(|game| game.land().population_of(&game.world().towns()[index]));
        assert!(
            with >= 2 * without && without <= first.land().population_of(town),
            "{}: {with} and {without}",
            town.name
        );
    }
    let roads = |game: &Game| {
        game.world()
            .area()
            .tiles()
            .filter(|&at| game.world().tile(at).unwrap().ground.is_road())
            .count()
    };
    assert!(
        roads(&served) > roads(&first) + 200
            && count(&served, Zone::Blocks) > count(&first, Zone::Blocks) + 10
    );
    assert!(
        served.world().structures().any(|structure| structure
            .footprint(&CATALOGUE)
            .size()
            .min_element()
            > 1),
        "plots are merged"
    );
}

#[test]
fn a_building_site_comes_before_its_building() {
    let mut game = corridor(0.3);
    game.open_line(&["A", "B"], 1);
    let site = |game: &Game| {
        game.world()
            .structures()
            .find(|s| CATALOGUE.structure(s.kind).name == "building_site")
            .map(|s| s.at)
    };
    game.run_until(|game| site(game).is_some());
    let at = site(&game).unwrap();
    let Prospect::BeingBuilt(kind) = game.land().plot_report(at).prospect else {
        panic!("it is not being built")
    };
    game.pass(1);
    assert_eq!(game.world().structure_at(at).unwrap().kind, kind);
}

#[test]
fn a_neglected_city_runs_down() {
    let mut game = corridor(1.0);
    let (population, towers) = (game.population(), count(&game, Zone::Towers));
    game.pass(24 * 20);
    assert!(game.population() < population && count(&game, Zone::Towers) < towers);
    assert!(
        game.news().any(|news| matches!(news.story, Story::Decline(_)) && news.place.is_some())
    );
}

#[test]
fn value_spreads_further_along_a_street_and_does_not_cross_water() {
    let mut game = map(
        "shaping: [Level(area: Box((0, 12), (159, 14)), height: -3)], roads: [[(40, 22), (40, 50)]]",
    );
    game.station("A", (38, 20), 1).unwrap();
    let station = game.id("A");
    let catchment = game.demand().catchment(station, game.world());
    let walk = |x, y| catchment.walk(TilePos::new(x, y));
    assert!(walk(40, 38).is_some() && walk(60, 20).is_none() && walk(40, 30) < walk(51, 20));
    assert!(walk(40, 16).is_some() && walk(40, 10).is_none());
}

#[test]
fn a_plot_says_why_it_grows_or_does_not() {
    let mut game = corridor(0.3);
    let prospect = |game: &Game, x, y| game.land().plot_report(TilePos::new(x, y)).prospect;
    game.run(5);
    assert_eq!(
        [prospect(&game, 52, 17), prospect(&game, 52, 60)],
        [Prospect::NoService, Prospect::NoStation]
    );
    game.open_line(&["A", "B", "C", "D"], 4);
    game.apply(
        Actor::PLAYER,
        &Command::BuyLand(TileRect::spanning((50, 15).into(), (54, 16).into())),
    )
    .unwrap();
    game.run(5);
    assert_eq!(
        [prospect(&game, 52, 18), prospect(&game, 52, 19)],
        [Prospect::NeedsStreet, Prospect::Hindered(Hindrance::Railway)]
    );
    assert!(
        matches!(prospect(&game, 52, 9), Prospect::Waiting(Zone::Houses, value) if value > game.land().value((52, 9).into()))
    );
    game.pass(72);
    assert!(
        game.company()
            .land
            .iter()
            .copied()
            .all(|at| game.land().plot_report(at).prospect == Prospect::Hindered(Hindrance::Owned))
    );
}

#[test]
fn overlays_agree_with_the_plots_and_the_journeys() {
    let mut game = served(1);
    let (area, a) = (game.world().area(), game.id("A"));
    let shade = |overlay, x, y| Shading::of(&game, overlay, area, 1).get(TilePos::new(x, y));
    assert!(
        (shade(Overlay::LandValue, 52, 18).unwrap() * 100.0 - game.land().value((52, 18).into()))
            .abs()
            < 0.5
    );
    let times = [52, 98, 147].map(|x| shade(Overlay::TravelTime(a), x, 20).unwrap());
    assert!(times[0] < times[1] && times[1] < times[2]);
    assert!(
        shade(Overlay::Catchment, 52, 18) > shade(Overlay::Catchment, 52, 12)
            && shade(Overlay::Population, 75, 60).is_none()
    );
    assert!(
        Shading::of(&corridor(0.3), Overlay::Unserved, area, 1).get((52, 29).into()) > Some(0.0)
    );
}

#[test]
fn lifted_track_is_not_put_back_through_a_house() {
    let mut game = map("");
    game.lay((10, 20), (30, 20), false).unwrap();
    let piece = game.piece((20, 20));
    let mut undo = game.build(Order::Lift(piece)).unwrap().unwrap();
    let shop = ensen_world::Structure::new(
        CATALOGUE.find_structure("convenience_store").unwrap(),
        (20, 20).into(),
        Default::default(),
        0,
    );
    game.build(Order::Raise { first: shop, last: shop.at }).unwrap();
    assert_eq!(game.undo(&mut undo), Err(ensen_sim::CommandError::Outdated));
}
