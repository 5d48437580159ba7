//! The long game: eras, offers and the computer's players. `ENSEN_MAPS` is the number of maps that
//! the computer plays on, from the seed `ENSEN_SEED`.

use ensen_formats::scenario::Scenario;
use ensen_formats::{Preset, Recipe};
use ensen_sim::{
    AccountId, Actor, Age, Ask, CareerNews, Command, CommandError, Difficulty, Era, Event, Game,
    History, LedgerCategory, LineError, LineId, Story, Strength,
};
use ensen_world::CompanyId;

use crate::CATALOGUE;

const RIVAL: CompanyId = CompanyId(1);

fn setting(name: &str, usual: u64) -> u64 {
    std::env::var(name).map_or(usual, |value| value.parse().unwrap())
}

fn country(seed: u64, terms: impl FnOnce(Scenario) -> Scenario) -> Game {
    let preset = [Preset::Coast, Preset::Plains, Preset::Hills][seed as usize % 3];
    let scenario = Recipe::new(preset, (256, 256).into(), seed)
        .scenario(&CATALOGUE, &Default::default())
        .unwrap();
    terms(Scenario { money: 300_000, difficulty: Difficulty::Normal, ..scenario })
        .open(&CATALOGUE)
        .unwrap()
        .game
}

/// Gives the news of the long game on the way.
fn run_to(game: &mut Game, day: u32) -> Vec<CareerNews> {
    let mut news = Vec::new();
    while game.clock().day() < day {
        game.tick();
        for event in game.events() {
            if let Event::Happened { story: Story::Career(story), .. } = event {
                news.push(story.clone());
            }
        }
    }
    assert_eq!(game.audit(), Ok(()));
    news
}

fn in_a_later_build(game: &Game) -> Game {
    Game::from_stored(game.world().clone(), game.to_stored()).unwrap()
}

#[test]
fn the_strongest_runs_three_lines_at_a_profit_and_each_strength_beats_the_one_below() {
    let (first, maps) = (setting("ENSEN_SEED", 1), setting("ENSEN_MAPS", 1));
    let mut wins = [0; 2];
    for seed in first..first + maps {
        let takings = [Strength::Weak, Strength::Fair, Strength::Strong].map(|strength| {
            let mut game = country(seed, |it| it);
            game.set_autoplay(Some(strength));
            run_to(&mut game, if maps > 1 { 60 } else { 40 });
 let company = game.company();
            let profit = |id| company.accounts.get(&AccountId::Line(id)).map_or(0, |it| it.days.iter().rev().take(7).map(|day| day.profit()).sum());
            let paying = game.lines().filter(|(id, _)| profit(*id) > 0).count();
            let week = |category| company.days.iter().rev().take(7).map(|day| day[category]).sum::<i64>();
            let spent: i64 = company.days.iter().map(|day| day[LedgerCategory::Building] + day[LedgerCategory::Trains]).sum();
            let (fares, costs) = (week(LedgerCategory::Fares), week(LedgerCategory::Running) + week(LedgerCategory::Upkeep));
            println!("{seed} {strength:?}: {paying} of {} lines pay; {} in all; spent {spent}; a week: {fares} {costs}", game.lines().count(), company.profit);
            assert_eq!((game.rail().tally().deadlocks, game.rail().jams().count()), (0, 0));
            assert!(strength != Strength::Strong || (paying >= 3 && fares + costs > 0), "seed {seed}");
            company.profit
        });
        (0..2).for_each(|index| wins[index] += u64::from(takings[index + 1] > takings[index]));
    }
    assert!(wins.iter().all(|&wins| 2 * wins > maps), "{wins:?} of {maps}");
}

#[test]
fn a_rival_plays_the_same_from_a_save_and_is_bought_whole_when_it_fails() {
    let mut game = country(1, |it| Scenario { rivals: vec![Strength::Strong], ..it });
    let news = run_to(&mut game, 3);
    assert!(news.iter().any(|it| matches!(it, CareerNews::RivalOpens(RIVAL, _))));
    let mut copy = Game::from_exact(game.world().clone(), &game.to_exact()).unwrap();
    assert_eq!(run_to(&mut game, 6), run_to(&mut copy, 6));
    assert_eq!(game.state_hash(), copy.state_hash());
    assert_eq!(game.money(), 300_000);
    assert_eq!(
        game.prepare(Actor::PLAYER, &Command::TakeOver(RIVAL)),
        Err(CommandError::NotForSale)
    );

    let mut stored = game.to_stored();
    stored.companies[1].cash = -5_000_000;
    let mut game = Game::from_stored(game.world().clone(), stored).unwrap();
    assert!(run_to(&mut game, 7).contains(&CareerNews::RivalFails(RIVAL)));
    game.apply(Actor::PLAYER, &Command::TakeOver(RIVAL)).unwrap();
    assert!(game.money() < 300_000 && game.rivals().next().is_none());
    let mut game = in_a_later_build(&game);
    run_to(&mut game, 9);
    assert!(game.world().network().pieces().all(|(_, it)| it.owner == CompanyId::PLAYER));
    assert!(game.company().days.back().unwrap()[LedgerCategory::Fares] > 0);
    assert_eq!(game.economy().company(RIVAL).unwrap().days.back().unwrap().total(), 0);
}

/// With one line, which the computer has built and then left.
fn with_a_line(terms: impl FnOnce(Scenario) -> Scenario) -> Game {
    let mut game = country(1, terms);
    game.set_autoplay(Some(Strength::Fair));
    while game.lines().next().is_none() {
        game.tick();
    }
    game.set_autoplay(None);
    game
}

#[test]
fn trains_come_on_sale_in_their_years_and_grow_old_until_they_are_renewed() {
    let era = Some(Era { year: 1950, days_per_year: 1 });
    let (mut game, id) = (with_a_line(|it| Scenario { era, money: 2_000_000, ..it }), LineId(0));
    let mut modern = game.line(id).unwrap().clone();
    modern.formation.stock = CATALOGUE.find_stock("railcar").unwrap();
    let modern = Command::SetLine(id, Some(modern));
    assert_eq!(game.prepare(Actor::PLAYER, &modern), Err(LineError::NotOffered.into()));
    let costs = |game: &Game| game.company().days.back().unwrap()[LedgerCategory::Running] as f64;
    assert!(run_to(&mut game, 6).contains(&CareerNews::NewStock("railcar".into())));
    assert!(game.year() == Some(1955) && game.prepare(Actor::PLAYER, &modern).is_ok());
    let young = costs(&game);

    run_to(&mut game, 34);
    let mut game = in_a_later_build(&game);
    assert!(game.reports().map(|it| it.year).eq(1950..1983));
    assert!(game.age_of(id) > Age::WORN && costs(&game) / young > 1.4, "{}", costs(&game) / young);
    let (price, mut history) = (game.line(id).unwrap().fleet_price(&CATALOGUE), History::default());
    let cost = |game: &Game, command| game.prepare(Actor::PLAYER, &command).unwrap().price();
    assert_eq!(cost(&game, Command::Renew(id)) - cost(&game, Command::SetLine(id, None)), price);
    assert!(cost(&game, Command::Renew(id)) > price * 3 / 4);
    // To sell them and take that back is no way to get new ones.
    for command in [Command::SetLine(id, None), Command::Renew(id)] {
        history.apply(&mut game, Actor::PLAYER, &command).unwrap();
        game.tick();
        history.undo(&mut game).unwrap();
        assert!(game.age_of(id) > Age::WORN);
    }
    game.apply(Actor::PLAYER, &Command::Renew(id)).unwrap();
    assert_eq!(game.age_of(id), Age(0.0));
}

#[test]
fn offers_are_made_met_and_refused() {
    let mut game = with_a_line(|it| Scenario { offers: true, money: 2_000_000, ..it });
    while game.open_offers().is_empty() {
        game.tick();
    }
    let made = game.open_offers()[0].made;
    assert_eq!(in_a_later_build(&game).open_offers(), game.open_offers());
    game.apply(Actor::PLAYER, &Command::Refuse(made)).unwrap();
    assert!(game.open_offers().is_empty());

    game.set_autoplay(Some(Strength::Fair));
    let news = run_to(&mut game, 60);
    let met: Vec<_> = news
        .iter()
        .filter_map(|it| if let CareerNews::Met(offer, _) = it { Some(offer) } else { None })
        .collect();
    assert!(
        met.iter().any(|it| matches!(it.ask, Ask::Project(_))) && met.iter().any(|it| it.sum > 0)
    );
    let grants: i64 = game.company().days.iter().map(|day| day[LedgerCategory::Grants]).sum();
    assert_eq!(grants, met.iter().map(|it| it.sum).sum::<i64>());
}
