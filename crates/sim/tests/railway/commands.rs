//! A command may come from a script, so nothing in it is trusted.

use std::collections::BTreeMap;

use ensen_sim::{Actor, Command, Event, Game, History, ScenarioRules};
use ensen_world::generate::{GroundKind, TownPlan};
use ensen_world::{
    Anchor, Brush, CompanyId, Dab, Order, Structure, StructureId, TilePos, TileRect,
};
use rand::rngs::Xoshiro256PlusPlus as Random;
use rand::seq::{IndexedRandom, IteratorRandom};
use rand::{RngExt, SeedableRng};

use crate::layouts::{CATALOGUE, corridor, save_and_load};
use crate::meddler;
use crate::player::Player;

fn any_command(game: &Game, random: &mut Random) -> Option<Command> {
    let mut tile = || TilePos::from((random.random_range(0..160), random.random_range(10..40)));
    let (at, far) = (tile(), tile());
    let (area, anchor) =
        (TileRect::spanning(at, at + glam::IVec2::splat(3)), Anchor { at, level: 1 });
    let station = game.world().stations().choose(random).map(|(id, it)| (id, it.name.clone()));
    let other = game.world().stations().choose(random).map(|(id, _)| id);
    let brushes = [
        Brush::Raise,
        Brush::Ramp,
        Brush::Cliff,
        Brush::Water,
        Brush::Forest(1),
        Brush::Ground(GroundKind::Sand),
        Brush::Corner { corner: 1, is_up: true },
    ];
    Some(Command::Build(match random.random_range(0..26) {
        0 => return Some(Command::BuyLand(area)),
        1 => return Some(Command::SellLand(TileRect::spanning(at, far))),
        2 => return Some(Command::Borrow(random.random_range(-90_000..90_000))),
        3 => return Some(Command::SetFares(random.random_range(0..400))),
        4 => {
            let rules =
                ScenarioRules { clock_rate: random.random_range(1..13), ..game.rules().clone() };
            return Some(Command::SetRules(rules.into()));
        }
        5 | 6 => {
            let kind = StructureId(random.random_range(0..CATALOGUE.structures.len() as u16));
            Order::Raise { first: Structure::new(kind, at, Default::default(), 0), last: at }
        }
        7 => Order::Sell(game.world().businesses().choose(random)?.at),
        8 => Order::Plant { species: 1, area },
        9 if random.random() => Order::Road { from: at, to: far },
        9 => {
            Order::Roadway(game.world().find_road(at, far, crate::roads::random_wish(random)).ok()?)
        }
        10 | 11 => Order::Brush(Dab {
            brush: *brushes.choose(random)?,
            from: anchor,
            at: anchor,
            size: 3,
            strength: 2,
            count: 0,
        }),
        12 => Order::Rename(other?, station?.1),
        13 => Order::NameTown(at, Some("A".into())),
        14 => Order::FoundTown(TownPlan {
            name: "N".into(),
            at,
            radius: 4.0,
            density: 0.5,
            block: (4, 3).into(),
            area: None,
            generator: random.random_range(1..=2),
        }),
        _ => return meddler::random_command(game, random),
    }))
}

/// With one of its numbers changed, as far as it then still reads as a command.
fn spoil(command: &Command, random: &mut Random) -> Option<Command> {
    const NUMBERS: [i64; 16] = [
        0,
        1,
        -1,
        2,
        5,
        9,
        127,
        -128,
        255,
        32_767,
        -32_768,
        60_000,
        i32::MAX as i64,
        i32::MIN as i64,
        i64::MAX,
        i64::MIN,
    ];
    let text = ron::to_string(command).unwrap();
    let is_in_number = |letter: char| letter.is_ascii_digit() || letter == '-';
    let (start, _) = text.match_indices(|letter: char| letter.is_ascii_digit()).choose(random)?;
    let (before, after) = (
        text[..start].trim_end_matches(is_in_number),
        text[start..].trim_start_matches(is_in_number),
    );
    (0..4).find_map(|_| ron::from_str(&format!("{before}{}{after}", NUMBERS.choose(random)?)).ok())
}

/// Each company's cash, worked out from the events alone.
struct Tally(BTreeMap<CompanyId, i64>);

impl Tally {
    fn of(game: &Game) -> Self {
        Self(game.economy().companies().map(|(id, company)| (id, company.cash)).collect())
    }

    #[track_caller]
    fn check(&mut self, game: &Game) {
        for event in game.events() {
            let (company, sum) = match *event {
                Event::Paid(payment) => (payment.company, payment.sum),
                Event::Borrowed { company, sum } => (company, sum),
                _ => continue,
            };
            *self.0.get_mut(&company).unwrap() += sum;
        }
        assert_eq!(self.0, Self::of(game).0);
    }
}

#[test]
fn no_command_panics_or_makes_money_and_whatever_is_accepted_saves_and_opens() {
    let (mut accepted, mut spoilt_and_accepted, mut refused) = (0, 0, 0);
    for seed in crate::properties::seeds() {
        let (mut random, mut game) = (Random::seed_from_u64(seed), corridor(0.4));
        game.open_line(&["A", "B", "C", "D"], 2);
        let (mut game, mut history) = (game.with_rival(), History::default());
        let mut tally = Tally::of(&game);
        for _ in 0..150 {
            let Some(sound) = any_command(&game, &mut random) else { continue };
            let spoilt = random.random_bool(0.6).then(|| spoil(&sound, &mut random)).flatten();
            let actors = [
                Actor::PLAYER,
                Actor::PLAYER,
                Actor::PLAYER,
                Actor::Editor,
                Actor::Company(CompanyId(1)),
                Actor::Company(CompanyId(200)),
            ];
            let (actor, command) =
                (*actors.choose(&mut random).unwrap(), spoilt.as_ref().unwrap_or(&sound));
            let before = game.state_hash();
            if history.apply(&mut game, actor, command).is_err() {
                assert_eq!(game.state_hash(), before, "seed {seed}: {command:?}");
                refused += 1;
                continue;
            }
            (accepted, spoilt_and_accepted) =
                (accepted + 1, spoilt_and_accepted + usize::from(spoilt.is_some()));
            tally.check(&game);
            assert_eq!(game.audit(), Ok(()), "seed {seed}: {command:?}");
            let names: Vec<_> = game.world().stations().map(|(_, it)| &it.name).collect();
            assert!(
                names.iter().enumerate().all(|(at, name)| !names[..at].contains(name)),
                "{names:?}"
            );
            if spoilt.is_some() {
                assert_eq!(
                    save_and_load(&game).hashes().unlike(&game.hashes()),
                    [""; 0],
                    "seed {seed}: {command:?}"
                );
            }
            if random.random_bool(0.15) && history.undo(&mut game).is_ok() {
                tally.check(&game);
            }
            for _ in 0..[0, 1, 200][random.random_range(0..3)] {
                game.tick();
                tally.check(&game);
            }
        }
        assert_eq!(save_and_load(&game).state_hash(), game.state_hash(), "seed {seed}");
    }
    assert!(
        accepted > 400 && spoilt_and_accepted > 100 && refused > 400,
        "{accepted} {spoilt_and_accepted} {refused}"
    );
}
