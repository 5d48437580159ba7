//! Events, stages, grades, and the other things that an author can ask of a game.

use ensen_formats::{Opened, lessons_of, open, write_save};
use ensen_sim::{Actor, Command, DAY, Game, Goal, Grade, LedgerCategory, LineId, Outcome, Story};
use ensen_world::{Anchor, Blueprint, Brush, Dab, Order, Paste, TilePos, TileRect, Zone};

use crate::{CATALOGUE, draft, fixture, read};

fn map(fields: &str) -> String {
    format!(
        r#"(version: 2, size: (64, 48), start: "06:00", money: 100000, stock: ["railcar"],
    tracks: [(through: [(4, 20), (58, 20)])],
    stations: [
        (name: "West", platforms: [(from: (4, 20), to: (7, 20))]),
        (name: "East", platforms: [(from: (55, 20), to: (58, 20))]),
    ],
    towns: [(name: "Aoba", at: (9, 27), radius: 6, density: 0.3), (name: "Hama", at: (54, 27), radius: 7, density: 0.9)],
    lines: [(name: "Main", stops: ["West", "East"], stock: "railcar", cars: 2,
        timetable: (periods: [(first: "06:00", last: "23:00", every: 60)]))],
    {fields}
)"#
    )
}

fn game(fields: &str) -> Game {
    read(map(fields)).unwrap_or_else(|error| panic!("{error}")).game
}

/// To just after that hour of that day.
fn run_to(game: &mut Game, day: i64, hour: i64) {
    while game.clock().now() < (day - 1) * DAY + hour * 3600 + 30 {
        game.tick();
    }
}

fn happened(game: &Game) -> Vec<(&str, i64)> {
    game.story().map(|(event, time)| (event.name.as_str(), time / 60)).collect()
}

#[test]
fn each_trigger_fires_once_at_its_minute() {
    let mut game = game(
        r#"events: [
        (name: "start", then: [Say("Hello")]),
        (name: "time", when: [Time(1, "08:17")], then: []),
        (name: "later", when: [HoursAfter("time", 2)], then: []),
        (name: "both", when: [After("time"), Day(2)], then: []),
        (name: "served", when: [StationOpens("Hama"), StationNear((6, 22), 4)], then: []),
        (name: "unserved", when: [StationNear((30, 40), 10)], then: []),
        (name: "rich", when: [Met(Money(1))], then: []),
        (name: "never", when: [Met(Money(999999999))], then: []),
    ]"#,
    );
    assert_eq!(happened(&game), [("start", 360)]);
    run_to(&mut game, 2, 3);
    let wanted = [
        ("start", 360),
        ("served", 361),
        ("rich", 420),
        ("time", 497),
        ("later", 617),
        ("both", 1440),
    ];
    assert_eq!(happened(&game), wanted);
}

#[test]
fn consequences_change_the_money_the_stock_the_map_and_the_lines() {
    let mut game = game(
        r#"events: [(name: "all", when: [Time(1, "09:30")], then: [
        Grant(5000), Unlock("express"), CloseLine("Main"),
        Build(kind: "shrine", at: (30, 20)), Town(name: "Shin", at: (32, 38), radius: 4),
        Road((20, 6), (40, 6)), Track(from: (10, 12), to: (50, 12)),
        Station(name: "North", from: (12, 12), to: (15, 12)), Demolish((50, 24), (58, 30)),
    ])]"#,
    );
    let express = CATALOGUE.find_stock("express").unwrap();
    run_to(&mut game, 1, 9);
    let (fleet, before) = (game.line(LineId(0)).unwrap().fleet_price(&CATALOGUE), game.money());
    assert!(!game.offers(express));
    assert!([54, 55].iter().any(|&x| game.world().structure_at((x, 26).into()).is_some()));
    let running = game.company().profit;
    run_to(&mut game, 1, 10);

    let world = game.world();
    assert_eq!(
        game.money() - before,
        5000 + fleet + game.company().profit - running,
        "building is free"
    );
    assert_eq!(game.company().today[LedgerCategory::Grants], 5000);
    assert!(game.offers(express) && game.lines().count() == 0);
    let shrine =
        world.structures().find(|it| Some(it.kind) == CATALOGUE.find_structure("shrine")).unwrap();
    assert!(
        (shrine.at - TilePos::new(30, 20)).length_squared() <= 16,
        "it makes way for the track"
    );
    assert_eq!(world.town_at((32, 38).into()).unwrap().name, "Shin");
    assert!(world.tile((30, 6).into()).unwrap().ground.is_road());
    assert!(
        world.track_level((30, 12).into()).is_some()
            && world.stations().any(|(_, it)| it.name == "North")
    );
    assert_eq!(
        world.structures_in(TileRect::spanning((51, 25).into(), (57, 29).into())).count(),
        0
    );
    assert!(game.news().all(|it| it.story != Story::PlanDropped) && game.audit().is_ok());
}

#[test]
fn what_cannot_be_built_is_in_the_news() {
    let mut game = game(
        r#"events: [(name: "a", when: [Day(1)], then: [Station(name: "West", from: (20, 20), to: (23, 20))])]"#,
    );
    game.tick();
    assert!(
        game.news().any(|it| it.story == Story::PlanDropped && it.place == Some((20, 20).into()))
    );
}

const STAGES: &str = r#"goals: [Passengers(20)], deadline: 1,
    optional_goals: [WonBy(2), Money(1), Population(900000), Carried(1)],
    events: [
        (name: "second", when: [GoalsMet], then: [Say({"en": "On", "ja": "次へ"}), Goals([Frequency(town: "Aoba", minutes: 61)]), AllowDays(2)]),
        (name: "more", when: [After("second")], then: [AddGoal(Punctual(90))]),
    ]"#;

#[test]
fn a_stage_takes_the_place_of_the_last_and_optional_goals_give_the_grade() {
    let mut game = game(STAGES);
    run_to(&mut game, 1, 20);
    let required: Vec<_> =
        game.tasks().iter().filter(|it| !it.is_optional).map(|it| it.goal.clone()).collect();
    assert_eq!(
        required,
        [Goal::Frequency { town: "Aoba".into(), minutes: 61 }, Goal::Punctual(90)]
    );
    assert_eq!((game.outcome(), game.deadline(), game.grade()), (None, Some(3), None));
    run_to(&mut game, 1, 23);
    assert_eq!(game.standing(&required[0]).value, Some(60), "a train leaves each hour");
    assert_eq!(
        (game.outcome(), game.grade()),
        (Some(Outcome::Won { day: 1 }), Some(Grade::Silver))
    );

    let mut idle = self::game(&STAGES.replace("minutes: 61", "minutes: 59"));
    run_to(&mut idle, 3, 23);
    assert_eq!(idle.outcome(), None);
    run_to(&mut idle, 4, 0);
    assert_eq!((idle.outcome(), idle.grade()), (Some(Outcome::TooLate), None));
}

#[test]
fn a_story_goes_on_from_a_save_in_this_build_and_in_any_other() {
    let (folder, mut opened) = (tempfile::tempdir().unwrap(), read(map(STAGES)).unwrap());
    run_to(&mut opened.game, 1, 15);
    write_save(&folder.path().join("a.ensen"), &opened, Default::default()).unwrap();
    let exact = open(&folder.path().join("a.ensen"), &CATALOGUE).unwrap().game;
    let durable = Game::from_stored(opened.game.world().clone(), opened.game.to_stored()).unwrap();
    let ends = [opened.game, exact, durable].map(|mut game| {
        assert_eq!(happened(&game).len(), 2);
        run_to(&mut game, 1, 23);
        (game.rules().clone(), happened(&game).len(), game.outcome(), game.grade())
    });
    assert!(ends[0].2.is_some() && ends.iter().all(|end| *end == ends[0]));
}

#[test]
fn a_fault_in_a_story_names_its_place_and_the_map_still_opens_in_the_editor() {
    let faults = [
        (r#"(name: "a", when: [After("b")], then: [])"#, r#"10:33: there is no event called "b""#),
        (r#"(name: "a", when: [After("a")], then: [])"#, "itself waits for this event"),
        (r#"(name: "a", then: []), (name: "a", then: [])"#, "there is already an event"),
        (r#"(name: "a", when: [StationOpens("Wset")], then: [])"#, r#"the nearest is "West""#),
        (
            r#"(name: "a", then: [Unlock("monorail")])"#,
            "needs content that is not in your content folder",
        ),
        (r#"(name: "a", then: [Build(kind: "shrine", at: (64, 0))])"#, "is off the map"),
        (r#"(name: "a", then: [CloseLine("Man")])"#, r#"the nearest is "Main""#),
        (r#"(name: "a", then: [AddGoal(Town(name: "Aobe", population: 1))])"#, "there is no town"),
        (r#"(name: "a", when: [GoalsMet], then: [])"#, "needs a goal that must be met"),
        (r#"(name: "a", then: [AddGoal(WonBy(3))])"#, "only be an optional goal"),
    ];
    for (events, cause) in faults {
        let text = map(&format!("events: [{events}]"));
        let error = read(&text).err().unwrap();
        assert!(error.contains(cause) && error.starts_with("map.ron:10:"), "{error}");
        assert_eq!(draft(&text).origin.findings().len(), 1);
    }
}

#[test]
fn the_built_in_tutorial_is_a_story_and_a_version_1_one_borrows_its_lessons() {
    let own = open("tutorial".as_ref(), &CATALOGUE).unwrap().game;
    let old = lessons_of(&open(&fixture("scenarios/tutorial.ron"), &CATALOGUE).unwrap().game);
    assert!(!own.rules().is_tutorial && own.lessons().count() == 20);
    let without_freight = own.lessons().take(17).chain(own.lessons().skip(19));
    assert!(old.iter().eq(without_freight));
}

#[test]
fn a_growth_limit_keeps_a_village_low_and_its_twin_grows() {
    let built = [
        "",
        "growth_limits: [(from: (0, 0), to: (30, 47), up_to: Houses)]",
        "growth_limits: [(from: (0, 0), to: (30, 47), up_to: Farm)]",
    ]
    .map(|limit| {
        let text = map(limit)
            .replace("radius: 7, density: 0.9", "radius: 16, density: 1.0")
            .replace("every: 60", "every: 30");
        let mut game = read(text).unwrap().game;
        let start = game.world().clone();
        run_to(&mut game, 4, 0);
        let west = game.world().structures_in(TileRect::spanning((0, 0).into(), (30, 47).into()));
        let new = west.filter(|it| start.structure_at(it.at) != Some(**it));
        new.filter_map(|it| CATALOGUE.structure(it.kind).zone).max()
    });
    assert!(built[0] > Some(Zone::Houses), "{built:?}");
    assert_eq!(built[1..], [Some(Zone::Houses), None]);
}

fn reloaded(Opened { game, origin, .. }: &Opened) -> Game {
    draft(&origin.revised(game).unwrap()).game
}

#[test]
fn the_sea_brush_digs_to_sea_level_from_any_height() {
    let mut opened = draft("(version: 2, size: (32, 32), terrain: Flat(height: 6))");
    let at = Anchor { at: (16, 16).into(), level: 6 };
    let dab = Dab { brush: Brush::Sea, from: at, at, size: 4, strength: 2, count: 0 };
    opened.game.apply(Actor::Editor, &Command::Build(Order::Brush(dab))).unwrap();
    let [middle, far] = [16, 26].map(|x| reloaded(&opened).world().tile((x, 16).into()).unwrap());
    assert_eq!(
        (middle.is_wet(), middle.water, middle.base, far.is_wet(), far.base),
        (true, 0, -2, false, 6)
    );
}

#[test]
fn a_towns_name_moves_and_turns_with_it() {
    let mut opened = draft(
        r#"(version: 2, size: (64, 48), towns: [(name: "Aoba", at: (9, 27), radius: 4, density: 0.5)])"#,
    );
    let (area, world) = (TileRect::spanning((1, 18).into(), (20, 37).into()), opened.game.world());
    let (id, blueprint) =
        (world.towns()[0].id, Blueprint::of(world, area, 1).with_towns_of(world, area));
    let at = Anchor { at: (30, 4).into(), level: 1 };
    let paste = Paste {
        blueprint: blueprint.turned(&CATALOGUE).into(),
        at,
        with_land: false,
        moved_from: Some(area),
    };
    let mut undo =
        opened.game.apply(Actor::Editor, &Command::Build(Order::Paste(paste))).unwrap().unwrap();
    let towns = |game: &Game| {
        Vec::from_iter(game.world().towns().iter().map(|it| (it.id, it.name.clone(), it.at)))
    };
    assert_eq!(towns(&reloaded(&opened)), [(id, "Aoba".to_owned(), (39, 15).into())]);
    opened.game.undo(&mut undo).unwrap();
    assert_eq!(towns(&opened.game), [(id, "Aoba".to_owned(), (9, 27).into())]);
}

#[test]
fn a_new_name_reaches_goals_events_and_translations_and_no_other_line_of_the_file() {
    let text = map(r#"goals: [Town(name: "Aoba", population: 9)], // A comment.
    translations: {"ja": (names: {"Aoba": "青葉"})},
    events: [(name: "a", when: [StationOpens("Aoba")], then: [Say("Hello")])],"#);
    let Opened { mut game, origin, .. } = draft(&text);
    let rules = game.rules().with_renamed(["Aoba", "Midori"], true, false);
    for command in [
        Command::SetRules(rules.into()),
        Command::Build(Order::NameTown((9, 27).into(), Some("Midori".into()))),
    ] {
        game.apply(Actor::Editor, &command).unwrap();
    }
    assert_eq!(origin.revised(&game).unwrap(), text.replace("Aoba", "Midori"));
}
