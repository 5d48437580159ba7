//! A line's stops, and what its trains do at each.

use bevy_egui::egui::{self, CollapsingHeader, ComboBox, Ui};
use ensen_planning::{Loop, services};
use ensen_sim::{ClockTime, DAY, Hold, Line, LineId, Service, Stop, TimeOfDay};
use ensen_world::StationId;

use super::PanelContext;
use crate::game::session::Selection;
use crate::game::widgets::{entry, stepper, text_button};

const DWELL_STEP: u16 = 30;

/// `service` is the line's, if it can run.
pub fn show(
    ui: &mut Ui,
    panel: &mut PanelContext,
    (id, line): (LineId, &mut Line),
    service: Option<&Service>,
) {
    let (game, texts) = (panel.game, panel.texts);
    let service = service.filter(|it| it.line.call_count() == line.call_count());
    let (mut removed, mut inserted) = (None, None);
    for index in 0..line.stops.len() {
        let Stop { station, is_wait_only, .. } = line.stops[index];
        let name = panel.texts.station(game.world(), station);
        let heading = service.map_or(name.to_owned(), |service| {
            let time = if index < line.legs_out() {
                service.offsets[index]
            } else {
                service.arrival(index)
            };
            let key = if is_wait_only { "stop-heading-wait" } else { "stop-heading" };
            texts.fill(key, [("station", name.into()), ("minutes", (time / 60).into())])
        });
        CollapsingHeader::new(heading).id_salt((id, index)).show(ui, |ui| {
            options(ui, panel, id, &mut line.stops[index]);
            let calls = 0..line.call_count() + usize::from(line.is_one_way);
            for call in calls.filter(|&call| line.stop_of(call) == index).collect::<Vec<_>>() {
                ui.push_id(call, |ui| call_options(ui, panel, (line, call), service));
            }
            choose_hold(ui, panel, id, &mut line.stops[index]);
            ui.horizontal(|ui| {
                panel.link(ui, &texts.say("stop-board"), Selection::Station(station));
                inserted = inserted
                    .or(choose_station(ui, panel, "stop-add-before")
                        .map(|station| (index, station)));
                removed =
                    removed.or(ui.button(texts.say("stop-remove")).clicked().then_some(index));
            });
        });
    }
    let added = ui.horizontal(|ui| {
        let added = choose_station(ui, panel, "stop-add");
        if !line.is_by_street(game.world()) {
            choose_loop(ui, panel, id);
        }
        added
    });
    if let Some(station) = added.inner {
        line.add_stop(station, game.world());
    } else if let Some((index, station)) = inserted {
        line.stops.insert(index, Stop::at(station));
    } else if let Some(index) = removed {
        line.stops.remove(index);
    }
}

fn choose_station(ui: &mut Ui, panel: &PanelContext, prompt: &str) -> Option<StationId> {
    let mut chosen = None;
    ComboBox::from_id_salt(prompt).selected_text(panel.texts.say(prompt)).height(300.0).show_ui(
        ui,
        |ui| {
            for (id, station) in panel.game.world().stations() {
                ui.selectable_value(&mut chosen, Some(id), panel.texts.place(&station.name));
            }
        },
    );
    chosen
}

fn choose_loop(ui: &mut Ui, panel: &mut PanelContext, id: LineId) {
    let texts = panel.texts;
    let menu = ComboBox::from_id_salt("loop").selected_text(texts.say("stop-add-loop")).show_ui(
        ui,
        |ui| {
            let game = panel.game.adapted();
            let (loops, Some(line)) = (Loop::along(&game, id), game.line(id)) else { return };
            if loops.is_empty() {
                ui.weak(texts.say("stop-no-loop"));
            }
            for place in loops {
                let [from, to] = [0, 1].map(|next| {
                    panel.texts.station(game.world(), line.call(place.after + next).station).into()
                });
                let words = texts.fill(
                    "stop-loop",
                    [
                        ("from", from),
                        ("to", to),
                        ("x", place.at.x.into()),
                        ("y", place.at.y.into()),
                    ],
                );
                if ui.selectable_label(false, words).clicked() {
                    panel
                        .commands
                        .extend(services::wait_at(&game, id, &place).into_iter().flatten());
                }
            }
        },
    );
    menu.response.on_hover_text(texts.say("tip-loop-wait"));
}

fn options(ui: &mut Ui, panel: &PanelContext, id: LineId, stop: &mut Stop) {
    let (game, texts) = (panel.game, panel.texts);
    ui.horizontal(|ui| {
        ui.label(texts.say("stop-dwell"));
        let usual = game.line(id).map_or(0, |it| it.usual_dwell(&game.clock())) as u16;
        let mut dwell = stop.dwell.unwrap_or(usual);
        stepper(ui, &mut dwell, 0..=7200, DWELL_STEP);
        if dwell != stop.dwell.unwrap_or(usual) {
            (stop.dwell, stop.dwell_back) = (Some(dwell), None);
        }
    });
    if !game.world().is_yard(stop.station) {
        ui.checkbox(&mut stop.is_wait_only, texts.say("stop-wait-only"));
    }
    if game.line(id).is_some_and(|it| it.formation.tonnes(game.world().catalogue()) > 0)
        && !stop.is_wait_only
    {
        ui.horizontal(|ui| {
            let mut waits = stop.full_load.is_some();
            ui.checkbox(&mut waits, texts.say("stop-full-load"));
            stop.full_load = waits.then(|| stop.full_load.unwrap_or(60));
            if let Some(minutes) = &mut stop.full_load {
                stepper(ui, minutes, 10..=1440, 10);
                ui.weak(texts.say("stop-full-load-minutes"));
            }
        });
    }
}

/// Of one direction.
fn call_options(
    ui: &mut Ui,
    panel: &PanelContext,
    (line, call): (&mut Line, usize),
    service: Option<&Service>,
) {
    let (game, texts) = (panel.game, panel.texts);
    let today = game.clock().now() - game.clock().now().rem_euclid(DAY);
    let first =
        line.next_start(today).zip(service).filter(|_| (1..line.call_count()).contains(&call));
    let has_two_ways = line.is_out_and_back() && !line.turns_back_at(call);
    if has_two_ways {
        let towards = panel.texts.station(game.world(), line.destination(call));
        ui.add(
            egui::Label::new(
                egui::RichText::new(texts.fill("stop-towards", [("station", towards.into())]))
                    .weak(),
            )
            .truncate(),
        );
    }
    if let Some((start, service)) = first {
        ui.horizontal(|ui| departure(ui, panel, (line, call), [start, service.offsets[call]]));
    }
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        ui.label(texts.say("stop-platforms"));
        let (world, station) = (game.world(), line.call(call).station);
        let stops = if line.is_by_street(world) { world.stops_of(station).len() } else { 0 };
        let count = (world.network().platforms(station).len() + stops).min(255) as u8;
        let (mut listed, all) = (line.platforms(call).to_vec(), Vec::from_iter(1..=count));
        listed.retain(|_| line.platforms(call) != all);
        let before = listed.clone();
        if text_button(ui, &texts.say("stop-any-platform"), listed.is_empty()).clicked() {
            listed.clear();
        }
        for &number in &all {
            if text_button(ui, &number.to_string(), listed.contains(&number)).clicked() {
                match listed.iter().position(|&it| it == number) {
                    Some(place) => drop(listed.remove(place)),
                    None => listed.push(number),
                }
            }
        }
        if listed != before {
            // With none listed, the way back would go by the way out.
            let or_all = |listed: &[u8]| {
                if listed.is_empty() && has_two_ways { all.clone() } else { listed.to_vec() }
            };
            let other = line.call_count().saturating_sub(call);
            if has_two_ways {
                line.set_platforms(other, or_all(line.platforms(other)));
            }
            line.set_platforms(call, or_all(&listed));
        }
    });
}

/// The time of the day's first trip stands for all.
fn departure(
    ui: &mut Ui,
    panel: &PanelContext,
    (line, call): (&mut Line, usize),
    [start, after]: [ClockTime; 2],
) {
    let texts = panel.texts;
    let trip = TimeOfDay::of(start).to_string();
    ui.label(texts.fill("stop-leaves", [("trip", trip.into())]))
        .on_hover_text(texts.say("tip-stop-leaves"));
    let typed = entry(ui, "leaves", &TimeOfDay::of(start + after).to_string(), 48.0);
    if let Some(time) = typed.and_then(|text| text.parse::<TimeOfDay>().ok()) {
        let later = (time.seconds() - start - after + DAY / 2).rem_euclid(DAY) - DAY / 2;
        line.set_departure(call, Some(after + later));
    }
    let is_pinned = line.call(call).leaves[usize::from(line.is_on_way_back(call))].is_some();
    if is_pinned && text_button(ui, "×", false).on_hover_text(texts.say("stop-unpin")).clicked() {
        line.set_departure(call, None);
    }
}

fn choose_hold(ui: &mut Ui, panel: &PanelContext, id: LineId, stop: &mut Stop) {
    let (game, texts) = (panel.game, panel.texts);
    let describe = |hold: Option<Hold>| {
        let (key, other) = match hold {
            None => return texts.say("hold-none"),
            Some(Hold::ToBeOvertakenBy(other) | Hold::ToConnectWith(other))
                if game.line(other).is_none() =>
            {
                return texts.say("hold-none");
            }
            Some(Hold::ToBeOvertakenBy(other)) => ("hold-overtaken", other),
            Some(Hold::ToConnectWith(other)) => ("hold-connection", other),
        };
        texts.fill(key, [("line", game.rail().line_name(other).into())])
    };
    ComboBox::from_id_salt("hold")
        .width(ui.available_width())
        .height(300.0)
        .selected_text(describe(stop.hold))
        .show_ui(ui, |ui| {
            let others = game.lines().map(|(other, _)| other).filter(|&other| other != id);
            let holds =
                others.flat_map(|other| [Hold::ToBeOvertakenBy(other), Hold::ToConnectWith(other)]);
            for hold in [None].into_iter().chain(holds.map(Some)) {
                ui.selectable_value(&mut stop.hold, hold, describe(hold));
            }
        });
}
