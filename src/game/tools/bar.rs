//! The toolbar along the bottom, and the options of the tool in hand above it.

use bevy::prelude::*;
use bevy_egui::egui::{self, Align2, Ui};
use ensen_planning::StreetMode;
use ensen_world::road::RoadKind;
use ensen_world::track::PlatformStyle;
use ensen_world::{Rubble, Separation};

use super::toolbox::{Marking, TrackWork};
use super::{Settings, Tool, Toolbox, brush, bus, line, palette};
use crate::game::input::Gui;
use crate::game::input::controls::Control;
use crate::game::render::camera::View;
use crate::game::session::{Request, Selection, Session};
use crate::game::widgets::{
    Icon, Texts, card, choice, layouts, name_button, stepper, theme, tool_button,
};

const TOOLS: [(Tool, Icon, &str, Control); 12] = [
    (Tool::Inspect, Icon::Inspect, "tool-inspect", Control::Inspect),
    (Tool::Track, Icon::Track, "tool-track", Control::Track),
    (Tool::Station, Icon::Station, "tool-station", Control::Station),
    (Tool::Loop, Icon::Loop, "tool-loop", Control::Loop),
    (Tool::Signal, Icon::Signal, "tool-signal", Control::Signal),
    (Tool::Demolish, Icon::Demolish, "tool-demolish", Control::Demolish),
    (Tool::Line, Icon::NewLine, "tool-line", Control::NewLine),
    (Tool::Bus, Icon::Bus, "tool-bus", Control::Bus),
    (Tool::Road, Icon::Road, "tool-road", Control::Road),
    (Tool::Land, Icon::Land, "tool-land", Control::Land),
    (Tool::Build, Icon::Build, "tool-build", Control::Build),
    (Tool::Select, Icon::Select, "tool-select", Control::Select),
];
const MAX_LIFT: i16 = 30;

pub fn tools(
    (gui, texts, session): (Res<Gui>, Res<Texts>, Res<Session>),
    mut toolbox: ResMut<Toolbox>,
    mut selection: ResMut<Selection>,
    mut requests: MessageWriter<Request>,
) {
    let button = |ui: &mut Ui, icon: Icon, text: &str, control: Control, is_on: bool| {
        let (name, keys) = (texts.say(text), gui.key_name(control));
        let response =
            tool_button(ui, icon, &name, is_on).on_hover_text(format!("{name} ({keys})"));
        name_button(&response, text);
        usize::from(response.clicked()) + gui.strikes(control)
    };
    card(&gui, "tools", Align2::CENTER_BOTTOM, egui::Vec2::ZERO, 5, |ui| {
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            let has_streets =
                [StreetMode::Bus, StreetMode::Tram].iter().any(|it| it.is_offered(&session.game));
            for (tool, icon, text, key) in
                TOOLS.into_iter().filter(|it| it.0 != Tool::Bus || has_streets)
            {
                if button(ui, icon, text, key, toolbox.tool == tool) > 0 {
                    toolbox.take_up(tool);
                    if tool == Tool::Build {
                        *selection = Selection::Nothing;
                    }
                }
            }
            ui.separator();
            let office = match session.is_editing() {
                true => (Selection::Scenario, Icon::Scenario, "tool-scenario", Control::Office),
                false => (Selection::Company, Icon::Company, "tool-company", Control::Office),
            };
            for (panel, icon, text, key) in [
                (Selection::Lines, Icon::Lines, "tool-lines", Control::Lines),
                office,
                (Selection::History, Icon::History, "tool-history", Control::History),
            ] {
                if button(ui, icon, text, key, *selection == panel) > 0 {
                    *selection = if *selection == panel { Selection::Nothing } else { panel };
                    if toolbox.tool == Tool::Build {
                        toolbox.take_up(Tool::Inspect);
                    }
                }
            }
            let undos = ui.add_enabled_ui(session.history.can_undo(), |ui| {
                button(ui, Icon::Undo, "tool-undo", Control::Undo, false)
            });
            let redos = ui.add_enabled_ui(session.history.can_redo(), |ui| {
                button(ui, Icon::Redo, "tool-redo", Control::Redo, false)
            });
            requests.write_batch(
                (0..undos.inner)
                    .map(|_| Request::Undo)
                    .chain((0..redos.inner).map(|_| Request::Redo)),
            );
        });
    });
}

pub fn options(
    (gui, texts, session, view): (Res<Gui>, Res<Texts>, Res<Session>, Res<View>),
    mut toolbox: ResMut<Toolbox>,
    mut selection: ResMut<Selection>,
    mut requests: MessageWriter<Request>,
) {
    let hint = match toolbox.tool {
        Tool::Inspect | Tool::Select | Tool::Ruler => return,
        Tool::Land => "hint-land",
        Tool::Build => "hint-build",
        Tool::Track if toolbox.settings.track_work == TrackWork::Widen => "hint-widen",
        Tool::Track if toolbox.settings.track_work == TrackWork::Raise => "hint-raise",
        Tool::Track if toolbox.settings.track_work == TrackWork::Wire => "hint-wire",
        Tool::Station if toolbox.moving.is_some() => "hint-move-station",
        Tool::Track => "hint-track",
        Tool::Road => "hint-road",
        Tool::Station if toolbox.settings.station.style == Some(PlatformStyle::Siding) => {
            "hint-sidings"
        }
        Tool::Station => "hint-station",
        Tool::Loop => "hint-loop",
        Tool::Signal if toolbox.settings.marking == Marking::SpeedLimit => "hint-speed-limit",
        Tool::Signal if toolbox.settings.marking == Marking::Gateway => "hint-gateway",
        Tool::Signal => "hint-signal",
        Tool::Demolish => "hint-demolish",
        Tool::Line => "hint-line",
        Tool::Bus => "hint-bus",
    };
    // An id for each tool, so that one's card does not start at the size of another's.
    gui.move_to_top(egui::LayerId::new(egui::Order::Middle, egui::Id::new(hint)));
    card(&gui, hint, Align2::CENTER_BOTTOM, egui::vec2(0.0, theme::TOOLBAR.y), 8, |ui| {
        ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
        ui.weak(texts.say(hint));
        if toolbox.settings.lift < 0
            && view.cut.is_none()
            && !matches!(toolbox.tool, Tool::Land | Tool::Build)
        {
            ui.colored_label(theme::ACCENT, texts.say("hint-underground"));
        }
        match toolbox.tool {
            Tool::Station if toolbox.moving.is_some() => return,
            Tool::Road => return road_options(ui, &texts, &mut toolbox.settings),
            Tool::Land => {
                return brush::options(
                    ui,
                    &texts,
                    session.game.world().catalogue(),
                    &mut toolbox.settings,
                );
            }
            Tool::Build => {
                return palette::options(ui, (&gui, &texts), &session.game, &mut toolbox);
            }
            _ => {}
        }
        let Toolbox { tool, settings, .. } = &mut *toolbox;
        let started = match *tool {
            Tool::Signal => {
                return drop(
                    ui.horizontal(|ui| markings(ui, &texts, settings, session.is_editing())),
                );
            }
            Tool::Line => line::options(ui, (&gui, &texts), &session, &mut toolbox),
            Tool::Bus => bus::options(ui, (&gui, &texts), &session, &mut toolbox),
            _ => return build_options(ui, (&gui, &texts), *tool, settings),
        };
        if let Some(commands) = started {
            *selection = Selection::Line(session.game.next_line());
            requests.write(Request::All(commands));
            toolbox.settings.is_circular = false;
            toolbox.take_up(Tool::Inspect);
        }
    });
}

fn road_options(
    ui: &mut Ui,
    texts: &Texts,
    Settings { road: wish, road_rails, .. }: &mut Settings,
) {
    let rails = [
        (None, "option-no-rails"),
        (Some(StreetMode::Tram), "option-tram-rails"),
        (Some(StreetMode::TramInOwnLane), "option-tram-lane"),
    ];
    ui.horizontal(|ui| choice(ui, road_rails, rails.map(|(it, key)| (it, texts.say(key)))));
    ui.horizontal(|ui| {
        choice(ui, &mut wish.kind, RoadKind::ALL.map(|kind| (kind, texts.road(kind))));
        ui.separator();
        ui.label(texts.say("option-crossing")).on_hover_text(texts.say("tip-crossing"));
        let separations = [
            (Separation::Level, "option-on-level"),
            (Separation::Over, "option-over"),
            (Separation::Under, "option-under"),
        ];
        choice(ui, &mut wish.separation, separations.map(|(it, key)| (it, texts.say(key))));
    });
}

fn markings(ui: &mut Ui, texts: &Texts, settings: &mut Settings, is_editing: bool) {
    let options = [
        (Marking::Signals, "option-signals"),
        (Marking::OneWay, "option-one-way"),
        (Marking::Gateway, "option-gateway"),
        (Marking::SpeedLimit, "option-speed-limit"),
    ];
    let offered = options.into_iter().take(if is_editing { 4 } else { 2 });
    choice(ui, &mut settings.marking, offered.map(|(marking, key)| (marking, texts.say(key))));
    if settings.marking == Marking::SpeedLimit {
        stepper(ui, &mut settings.limit_kmh, ensen_sim::SpeedLimit::KMH, 5);
        ui.weak("km/h");
    }
}

fn level(ui: &mut Ui, (gui, texts): (&Gui, &Texts), lift: &mut i16) {
    ui.separator();
    ui.label(texts.say("option-level")).on_hover_text(texts.say("tip-level"));
    stepper(ui, lift, -MAX_LIFT..=MAX_LIFT, 1);
    let keyed = gui.strikes(Control::Raise) as i16 - gui.strikes(Control::Lower) as i16;
    *lift = (*lift + keyed).clamp(-MAX_LIFT, MAX_LIFT);
}

fn track_options(ui: &mut Ui, (gui, texts): (&Gui, &Texts), settings: &mut Settings) {
    let mut work =
        (settings.track_work, settings.track.is_double && settings.track_work == TrackWork::Lay);
    let works = [
        ((TrackWork::Lay, false), "option-single"),
        ((TrackWork::Lay, true), "option-double"),
        ((TrackWork::Widen, false), "option-widen"),
        ((TrackWork::Raise, false), "option-raise"),
        ((TrackWork::Wire, false), "option-rewire"),
    ];
    choice(ui, &mut work, works.map(|(work, key)| (work, texts.say(key))));
    (settings.track_work, settings.track.is_double) = work;
    match settings.track_work {
        TrackWork::Lay => {
            ui.separator();
            ui.checkbox(&mut settings.track.is_flying, texts.say("option-flying"))
                .on_hover_text(texts.say("tip-flying"));
            ui.checkbox(&mut settings.track.is_steep, texts.say("option-steep"))
                .on_hover_text(texts.say("tip-steep"));
            ui.checkbox(&mut settings.is_wired, texts.say("option-wired"))
                .on_hover_text(texts.say("tip-wired"));
            level(ui, (gui, texts), &mut settings.lift);
        }
        TrackWork::Raise => level(ui, (gui, texts), &mut settings.steps),
        TrackWork::Widen => {}
        TrackWork::Wire => {
            ui.separator();
            choice(
                ui,
                &mut settings.is_wired,
                [(true, texts.say("preview-wire")), (false, texts.say("preview-unwire"))],
            );
        }
    }
}

fn build_options(ui: &mut Ui, (gui, texts): (&Gui, &Texts), tool: Tool, settings: &mut Settings) {
    if tool == Tool::Station {
        ui.horizontal(|ui| layouts::layouts(ui, texts, &mut settings.station, 68.0));
        ui.horizontal(|ui| layouts::roofs(ui, texts, &mut settings.station, true));
    }
    ui.horizontal(|ui| match tool {
        Tool::Track => track_options(ui, (gui, texts), settings),
        Tool::Demolish => {
            let kinds = [
                (None, "option-anything"),
                (Some(Rubble::Track), "tool-track"),
                (Some(Rubble::Platforms), "option-platforms"),
                (Some(Rubble::Tramways), "option-tram-rails"),
                (Some(Rubble::Roads), "option-roads"),
                (Some(Rubble::Buildings), "option-buildings"),
            ];
            choice(ui, &mut settings.rubble, kinds.map(|(kind, key)| (kind, texts.say(key))));
        }
        _ => {
            if tool == Tool::Station {
                layouts::length_and_tracks(ui, texts, &mut settings.station);
            } else {
                ui.label(texts.say("option-length"));
                stepper(ui, &mut settings.station.length, 1..=64, 1);
            }
            layouts::flip(ui, texts, &mut settings.station);
            level(ui, (gui, texts), &mut settings.lift);
        }
    });
}
