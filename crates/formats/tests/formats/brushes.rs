//! The brushes that shape the land.

use ensen_sim::{Actor, Command, CommandError, Game, History};
use ensen_world::{Brush, Dab, Direction, Obstacle, Order, TilePos};

use crate::{anchor, draft};

fn flat(fields: &str) -> Game {
    draft(&format!("(version: 1, size: (48, 48), {fields})")).game
}

fn dab(game: &Game, brush: Brush, [from, at]: [(i32, i32); 2], size: u8, count: u32) -> Command {
    Command::Build(Order::Brush(Dab {
        brush,
        from: anchor(game.world(), from),
        at: anchor(game.world(), at),
        size,
        strength: 2,
        count,
    }))
}

fn paint(game: &mut Game, brush: Brush, ends: [(i32, i32); 2], size: u8, dabs: u32) {
    let first = dab(game, brush, ends, size, 0);
    for count in 0..dabs {
        let Command::Build(Order::Brush(first)) = first.clone() else { unreachable!() };
        assert!(matches!(
            game.apply(Actor::Editor, &Command::Build(Order::Brush(Dab { count, ..first }))),
            Ok(_) | Err(CommandError::Nothing)
        ));
    }
}

fn row(game: &Game, y: i32, columns: std::ops::RangeInclusive<i32>) -> Vec<i16> {
    columns.map(|x| game.world().tile(TilePos::new(x, y)).unwrap().corners()[3]).collect()
}

#[test]
fn each_brush_shapes_the_land_as_its_name_says() {
    let mut game = flat("");
    paint(&mut game, Brush::Raise, [(20, 20); 2], 8, 4);
    let hill = row(&game, 20, 11..=20);
    assert!(
        hill.is_sorted()
            && hill[0] == 1
            && hill[9] == 9
            && game
                .world()
                .area()
                .tiles()
                .all(|at| at.x == 47 || game.world().is_passable(at, Direction::EAST)),
        "{hill:?}"
    );
    paint(&mut game, Brush::Level, [(2, 2), (20, 20)], 10, 4);
    assert_eq!(game.world().relief().whole().high, 1);

    paint(&mut game, Brush::Cliff, [(30, 30); 2], 4, 1);
    assert_eq!(row(&game, 30, 26..=27), [1, 3]);
    assert!(!game.world().is_passable((26, 30).into(), Direction::EAST));
    paint(&mut game, Brush::Ramp, [(18, 30), (28, 30)], 2, 1);
    assert_eq!(row(&game, 30, 18..=29), [1, 1, 1, 2, 2, 2, 2, 2, 3, 3, 3, 3]);
    paint(&mut game, Brush::Smooth, [(33, 30); 2], 4, 6);
    assert!(game.world().is_passable((33, 30).into(), Direction::EAST));

    paint(&mut game, Brush::Corner { corner: 3, is_up: false }, [(5, 5); 2], 1, 1);
    assert_eq!([row(&game, 4, 4..=6), row(&game, 5, 4..=6)], [[1, 1, 1], [1, 0, 1]]);
    paint(&mut game, Brush::Water, [(10, 40); 2], 3, 1);
    let is_wet = |game: &Game, x| game.world().tile(TilePos::new(x, 40)).unwrap().is_wet();
    assert!(is_wet(&game, 10) && !is_wet(&game, 15));
    paint(&mut game, Brush::Lower, [(15, 40); 2], 3, 2);
    assert!(is_wet(&game, 15), "water runs into what is dug beside it");
}

#[test]
fn a_house_rides_on_the_land_and_track_keeps_its_level() {
    let mut game = flat(
        r#"tracks: [(through: [(2, 24), (40, 24)])], structures: [(kind: "house_twin", at: (20, 21))]"#,
    );
    paint(&mut game, Brush::Raise, [(20, 22); 2], 8, 3);
    let (house, tile) =
        (game.world().structure_at((20, 21).into()).unwrap(), |game: &Game, x, y| {
            game.world().tile(TilePos::new(x, y)).unwrap()
        });
    assert!(house.level > 4 && tile(&game, 20, 21).corners() == [house.level; 4]);
    assert!(tile(&game, 20, 24).corners() == [1; 4] && tile(&game, 20, 23).base > 3);
    let refusal = game.apply(Actor::Editor, &dab(&game, Brush::Cliff, [(35, 24); 2], 1, 0));
    assert_eq!(refusal.map(drop), Err(Obstacle::Track.at((35, 24).into()).into()));
}

#[test]
fn a_stroke_is_one_step_whose_memory_follows_its_size_and_it_costs_money_only_in_a_game() {
    let bytes = |size: u8, dabs: u32| {
        let (mut game, mut history) = (flat(""), History::default());
        (0..dabs).for_each(|count| {
            let dab = dab(
                &game,
                [Brush::Raise, Brush::Lower][count as usize / 4 % 2],
                [(24, 24); 2],
                size,
                count,
            );
            history.apply(&mut game, Actor::Editor, &dab).unwrap()
        });
        assert_eq!((history.done().count(), game.money()), (1, game.rules().money));
        history.bytes_of_last_step()
    };
    assert!(bytes(4, 40) < 2 * bytes(4, 4) && bytes(16, 4) > 8 * bytes(4, 4));
    let mut game = flat("");
    game.apply(Actor::PLAYER, &dab(&game, Brush::Raise, [(24, 24); 2], 4, 0)).unwrap();
    assert!(game.money() < game.rules().money);
}
