//! One journey as walk, wait, ride and change, and why others do not make it by train.

use bevy_egui::egui::{self, Color32, RichText, Ui, vec2};
use ensen_sim::{Burden, ClockTime, Itinerary, Rider, TICK_SECONDS, TimeOfDay};
use ensen_world::StationId;

use super::{PanelContext, section};
use crate::game::session::Selection;
use crate::game::widgets::{choice, figure, meter, money, theme};

/// In the order of [`Rider::ALL`].
const RIDERS: [&str; 5] =
    ["rider-commuter", "rider-shopper", "rider-pupil", "rider-tourist", "rider-business"];
/// In the order of [`Burden::ALL`], each with what would lessen it.
const BURDENS: [[&str; 2]; 7] = [
    ["burden-walk", "remedy-walk"],
    ["burden-few-trains", "remedy-few-trains"],
    ["burden-platform", "remedy-platform"],
    ["burden-ride", "remedy-ride"],
    ["burden-standing", "remedy-standing"],
    ["burden-changes", "remedy-changes"],
    ["burden-fare", "remedy-fare"],
];

impl PanelContext<'_> {
    /// Train time, as minutes on the clock.
    pub(super) fn minutes(&self, seconds: f32) -> String {
        self.texts.minutes(self.game.clock().on_face(seconds.into()))
    }
}

pub fn show(ui: &mut Ui, panel: &mut PanelContext, [from, to]: [StationId; 2], mut rider: Rider) {
    let (game, texts, name) =
        (panel.game, panel.texts, |id| panel.texts.station(panel.game.world(), id));
    let title = texts.fill("journey-title", [("from", name(from).into()), ("to", name(to).into())]);
    panel.title(ui, &title, false);
    let before = rider;
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        choice(ui, &mut rider, Rider::ALL.into_iter().zip(RIDERS.map(|key| texts.say(key))));
    });
    if rider != before {
        *panel.selection = Selection::Journey([from, to], rider);
    }
    match game.demand().itinerary([from, to], rider, (game.clock().tick, game.company().fares)) {
        Some(itinerary) => {
            section(ui, texts.say("journey-next"), |ui| steps(ui, panel, &itinerary));
            section(ui, texts.say("journey-choice"), |ui| reasons(ui, panel, &itinerary, rider));
        }
        None => drop(ui.weak(texts.say("journey-none"))),
    }
    ui.separator();
    panel.link(ui, &texts.say("journey-back"), Selection::Journey([to, from], rider));
}

/// A stretch of a strip map, with what happens on it and how long that takes.
fn step(ui: &mut Ui, (colour, width): (Color32, f32), time: String, words: impl FnOnce(&mut Ui)) {
    let row = egui::Sides::new().height(20.0).shrink_left().truncate();
    let top = ui.cursor().min;
    row.show(
        ui,
        |ui| {
            ui.add_space(20.0);
            words(ui);
        },
        |ui| ui.label(time),
    );
    let ends = [top + vec2(7.0, -2.0), egui::pos2(top.x + 7.0, ui.cursor().top() - 2.0)];
    ui.painter().line_segment(ends, egui::Stroke::new(width, colour));
}

fn steps(ui: &mut Ui, panel: &mut PanelContext, itinerary: &Itinerary) {
    let (game, texts, journey) = (panel.game, panel.texts, &itinerary.journey);
    let (clock, on_foot) = (game.clock(), (theme::FAINT, 2.0));
    let about = |key: &str, station| {
        texts.fill(key, [("station", panel.texts.station(game.world(), station).into())])
    };
    for (index, ride) in journey.rides.iter().enumerate() {
        let walk = ride.walk + if index == 0 { itinerary.walks[0] } else { 0.0 };
        if walk > 0.0 {
            step(ui, on_foot, panel.minutes(walk), |ui| {
                drop(ui.weak(about("journey-walk-to", ride.from)))
            });
        }
        let words = match ride.leaves {
            Some(tick) => {
                let ahead =
                    (tick as f64 - clock.tick as f64) * TICK_SECONDS * f64::from(clock.rate);
                let time = TimeOfDay::of(clock.now() + ahead as ClockTime + i64::from(clock.rate))
                    .to_string();
                texts.fill(
                    if index == 0 { "journey-wait-for" } else { "journey-change-for" },
                    [("time", time.into())],
                )
            }
            None => texts.say(if index == 0 { "journey-wait" } else { "journey-change" }),
        };
        step(ui, (theme::ACCENT, 2.0), panel.minutes(ride.wait), |ui| drop(ui.weak(words)));
        let colour = theme::livery(game.line(ride.line).map_or([255; 3], |line| line.colour));
        step(ui, (colour, 8.0), panel.minutes(ride.seconds), |ui| {
            panel.link(ui, game.rail().line_name(ride.line), Selection::Line(ride.line));
            ui.label(about("journey-ride-to", ride.until));
        });
    }
    let walk = journey.last_walk + itinerary.walks[1];
    step(ui, on_foot, panel.minutes(walk), |ui| drop(ui.weak(texts.say("journey-walk-on"))));
    let demands = itinerary.demands;
    figure(
        ui,
        texts.say("journey-in-all"),
        panel.minutes(demands.walk + demands.platform + demands.ride),
    );
    figure(
        ui,
        texts.say("burden-fare"),
        money((demands.fare * panel.game.rules().difficulty.earnings()).round() as i64),
    );
}

fn reasons(ui: &mut Ui, panel: &PanelContext, itinerary: &Itinerary, rider: Rider) {
    let (texts, burdens) = (panel.texts, itinerary.demands.burdens(rider));
    let percent = (100.0 * itinerary.rail_share).round();
    ui.label(
        RichText::new(texts.fill("journey-share", [("percent", percent.into())]))
            .color(theme::ACCENT),
    );
    figure(ui, texts.say("journey-by-road"), panel.minutes(itinerary.seconds_by_road));
    if itinerary.seconds_in_queues >= 10.0 {
        figure(ui, texts.say("journey-in-queues"), panel.minutes(itinerary.seconds_in_queues));
    }
    figure(ui, texts.say("journey-feels-like"), panel.minutes(burdens.iter().sum()));
    let heaviest = burdens.into_iter().fold(1.0, f32::max);
    egui::Grid::new("burdens").num_columns(3).spacing([8.0, 0.0]).show(ui, |ui| {
        for (burden, seconds) in Burden::ALL.into_iter().zip(burdens).filter(|it| it.1 >= 1.0) {
            let [name, remedy] = BURDENS[burden as usize];
            ui.weak(texts.say(name)).on_hover_text(texts.say(remedy));
            ui.label(panel.minutes(seconds));
            meter(
                ui,
                seconds / heaviest,
                if burden == itinerary.worst { theme::ACCENT } else { theme::FAINT },
            );
            ui.end_row();
        }
    });
    ui.label(texts.say(BURDENS[itinerary.worst as usize][1]));
}
