//! The panels without a window: what they show, and what a click on them asks for.

use egui_kittest::Harness;
use egui_kittest::kittest::{NodeT as _, Queryable as _};
use ensen_content::Content;
use ensen_sim::{Rider, Timetable, VehicleId};
use ensen_world::StationId;

use super::*;
use crate::game::session::{Mode, Recorder};
use crate::game::widgets::Language;

const RAILWAY: &str = r#"(
    version: 1, size: (64, 48), money: 900000,
    tracks: [(through: [(4, 20), (58, 20)])],
    stations: [
        (name: "West", platforms: [(from: (4, 20), to: (7, 20))]),
        (name: "East", platforms: [(from: (55, 20), to: (58, 20))]),
    ],
    towns: [(name: "W", at: (9, 27), radius: 6, density: 0.8), (name: "E", at: (54, 27), radius: 6, density: 0.8)],
    lines: [(name: "Main", stops: ["West", "East"], stock: "railcar", cars: 2)],
)"#;
const MAIN: LineId = LineId(0);

struct Desk {
    session: Session,
    selection: Selection,
}

/// Requests are carried out as they are in the window.
fn panel(selection: Selection, language: Language) -> Harness<'static, Desk> {
    let catalogue = Content::built_in().unwrap().catalogue;
    let opened = ensen_formats::scenario::read("test", RAILWAY.as_bytes(), &catalogue).unwrap();
    let mut session = Session::new(opened, Mode::Game);
    (0..3000).for_each(|_| session.game.tick());
    let mut view = View::new(crate::stage::camera_for(session.camera, &session.game));
    let (texts, mut overlays, mut ahead) = (Texts::new(language, &default()), default(), default());
    let show = move |ui: &mut Ui, Desk { session, selection }: &mut Desk| {
        let mut panel = PanelContext {
            game: &session.game,
            actor: session.actor,
            texts: &texts,
            view: &mut view,
            selection,
            overlays: &mut overlays,
            commands: Vec::new(),
            refusal: None,
            moving: None,
        };
        for request in contents(ui, &mut panel, session, &mut ahead) {
            session.answer(&request, &Recorder::default()).unwrap();
        }
    };
    Harness::builder()
        .with_size([lines::WIDTH + 20.0, 2000.0])
        .build_ui_state(show, Desk { session, selection })
}

fn click(harness: &mut Harness<Desk>, words: &str) {
    harness.get_all_by_label_contains(words).next().unwrap().click();
    harness.run_steps(4);
}

#[test]
fn a_line_is_reached_from_the_list_timed_and_closed_and_history_tells_each_step() {
    let mut harness = panel(Selection::Lines, Language::English);
    click(&mut harness, "Main");
    assert!(harness.state().selection == Selection::Line(MAIN));
    click(&mut harness, "By the clock");
    let timetable = |desk: &Desk| desk.session.game.line(MAIN).map(|line| line.timetable.clone());
    assert!(timetable(harness.state()).flatten().is_some_and(|it| it != Timetable::default()));
    click(&mut harness, "Close the line");
    assert_eq!(timetable(harness.state()), None);

    harness.state_mut().selection = Selection::History;
    harness.run_steps(2);
    harness.get_by_label_contains("Timetable: Main");
    harness.get_by_label_contains("Line closed: Main");
    click(&mut harness, "As opened");
    assert_eq!(timetable(harness.state()), Some(None));
}

#[test]
fn the_bank_lends_and_takes_back_no_more_than_it_lent() {
    let mut harness = panel(Selection::Company, Language::English);
    let can_repay = |harness: &Harness<Desk>| {
        !harness.get_by_label_contains("Repay").accesskit_node().is_disabled()
    };
    let cash = harness.state().session.game.money();
    assert!(!can_repay(&harness));
    click(&mut harness, "Borrow");
    let company = harness.state().session.game.company();
    assert!(company.loan > 0 && company.cash == cash + company.loan && can_repay(&harness));
    click(&mut harness, "Repay");
    assert_eq!(harness.state().session.game.money(), cash);
}

#[test]
fn a_train_is_held_and_released() {
    let mut harness = panel(Selection::Train(VehicleId(0)), Language::English);
    for (button, is_held) in [("Hold", true), ("Release", false)] {
        click(&mut harness, button);
        assert_eq!(harness.state().session.game.fleet()[VehicleId(0)].is_held, is_held);
    }
}

#[test]
fn a_stations_panel_leads_to_a_journey_and_to_why_others_stay_away() {
    let mut harness = panel(Selection::Station(StationId(0)), Language::English);
    harness.get_all_by_label_contains("East").next().unwrap().click();
    harness.run_steps(4);
    for words in ["West to East", "Walk to West", "Wait for the next train", "go by train"] {
        harness.get_by_label_contains(words);
    }
    click(&mut harness, "Business");
    assert!(
        harness.state().selection == Selection::Journey([0, 1].map(StationId), Rider::Business)
    );
}

#[test]
fn every_panel_shows_in_both_languages_and_closes() {
    use Selection::*;
    for selection in [
        Lines,
        Company,
        Scenario,
        Story,
        Translations,
        History,
        Line(MAIN),
        Station(StationId(0)),
        Train(VehicleId(0)),
        Journey([0, 1].map(StationId), Rider::Pupil),
    ] {
        for language in [Language::English, Language::Japanese] {
            let mut harness = panel(selection, language);
            click(&mut harness, &Texts::new(language, &default()).say("panel-close"));
            assert!(harness.state().selection == Nothing && harness.state().session.changes == 0);
        }
    }
}

#[test]
fn one_click_gives_a_line_a_timetable_and_one_turns_mishaps_on() {
    let mut harness = panel(Selection::Line(MAIN), Language::English);
    click(&mut harness, "to suit demand");
    assert!(harness.state().session.game.line(MAIN).unwrap().timetable.is_some());
    let mut harness = panel(Selection::Lines, Language::English);
    click(&mut harness, "Seldom");
    assert_eq!(harness.state().session.game.rules().mishaps, ensen_sim::Mishaps::Seldom);
}

#[test]
fn a_service_is_added_from_the_menu_and_one_undo_takes_all_of_it_back() {
    let mut harness = panel(Selection::Line(MAIN), Language::English);
    let before = harness.state().session.game.line(MAIN).cloned();
    click(&mut harness, "Add a service");
    click(&mut harness, "A way back");
    let Desk { session, selection } = harness.state_mut();
    assert!(*selection == Selection::Line(LineId(1)));
    assert!(
        session
            .game
            .lines()
            .map(|(_, it)| (it.is_one_way, it.pattern_of))
            .eq([(true, None), (true, Some(MAIN))])
    );
    session.answer(&Request::Undo, &Recorder::default()).unwrap();
    assert_eq!((session.game.lines().count(), session.game.line(MAIN).cloned()), (1, before));
}

#[test]
fn a_trip_is_added_and_cancelled_in_its_lines_panel() {
    let mut harness = panel(Selection::Line(MAIN), Language::English);
    click(&mut harness, "By the clock");
    let next = |desk: &Desk| {
        desk.session.game.line(MAIN).unwrap().next_start(desk.session.game.clock().now()).unwrap()
    };
    let usual = next(harness.state());
    click(&mut harness, &ensen_sim::TimeOfDay::of(usual).to_string());
    assert!(next(harness.state()) > usual);
    click(&mut harness, "Extra");
    assert!(next(harness.state()) < harness.state().session.game.clock().now() + 300);
}
