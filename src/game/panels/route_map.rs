//! The route map, with the trains on it and the load of each section.

use bevy::math::Vec2 as Point;
use bevy::prelude::{Res, ResMut, Resource};
use bevy_egui::egui::{self, Align2, Color32, FontId, Pos2, Rect, Sense, Stroke, Ui, vec2};
use ensen_formats::write_route_map;
use ensen_planning::{Label, RouteMap};
use ensen_sim::Game;

use crate::game::input::Gui;
use crate::game::session::{Selection, Session};
use crate::game::storage::fresh_path;
use crate::game::widgets::{Icon, Notices, Texts, card, icon_button, swatch, theme};

const PAPER: Color32 = Color32::from_rgb(250, 248, 242);
const INK: Color32 = Color32::from_rgb(28, 37, 51);
/// In points: round the map for its names, and from one station to the next at the most.
const MARGIN: f32 = 95.0;
const WIDEST_STEP: f32 = 110.0;
/// With stations nearer than this, names and loads are left out.
const LEGIBLE_STEP: f32 = 26.0;

#[derive(Resource, Default)]
pub struct Sheet {
    /// With the changes that it was made after.
    map: Option<(RouteMap, u64)>,
    hides_loads: bool,
    /// From the view that shows all of it: in doublings, and in stations.
    zoom: f32,
    pan: egui::Vec2,
}

pub fn show(
    (gui, texts, session): (Res<Gui>, Res<Texts>, Res<Session>),
    mut selection: ResMut<Selection>,
    mut sheet: ResMut<Sheet>,
    mut notices: ResMut<Notices>,
) {
    if *selection != Selection::RouteMap {
        return;
    }
    let (game, Sheet { map, hides_loads, zoom, pan }) = (&session.game, &mut *sheet);
    map.take_if(|(_, changes)| *changes != session.changes);
    let (map, _) = map.get_or_insert_with(|| (RouteMap::of(&game.adapted()), session.changes));
    let size = (gui.content_rect().size() - vec2(60.0, 240.0)).max(vec2(300.0, 150.0));
    gui.move_to_top(egui::LayerId::new(egui::Order::Middle, egui::Id::new("route map")));
    card(&gui, "route map", Align2::CENTER_TOP, theme::BELOW_BAR, 10, |ui| {
        ui.set_width(size.x);
        let close = egui::Sides::new().height(32.0).show(
            ui,
            |ui| {
                ui.heading(texts.say("route-map"));
                let mut shows_loads = !*hides_loads;
                ui.checkbox(&mut shows_loads, texts.say("route-map-loads"));
                *hides_loads = !shows_loads;
                if ui.button(texts.say("route-map-export")).clicked() {
                    let path = fresh_path("exports", &texts.say("route-map"), "svg");
                    match path
                        .and_then(|path| Ok(write_route_map(&path, game, map).map(|()| path)?))
                    {
                        Ok(path) => notices.tell(texts.saved_as(&path)),
                        Err(error) => notices.warn(format!("{error:#}")),
                    }
                }
            },
            |ui| icon_button(ui, Icon::Close, texts.say("panel-close"), false).clicked(),
        );
        let (rect, response) = ui.allocate_exact_size(size, Sense::click_and_drag());
        let whole = ((size - egui::Vec2::splat(2.0 * MARGIN)).max(size / 2.0)
            / vec2(map.size.x, map.size.y).max(vec2(1.0, 1.0)))
        .min_elem()
        .min(WIDEST_STEP);
        if response.hovered() {
            *zoom = (*zoom + ui.input(|input| input.smooth_scroll_delta.y) / 300.0)
                .clamp(0.0, (2.0 * WIDEST_STEP / whole).log2());
        }
        let (step, half) = (whole * zoom.exp2(), vec2(map.size.x, map.size.y) / 2.0);
        *pan = (*pan + response.drag_delta() / step).clamp(-half, half);
        let view = View { rect, step, origin: rect.center() + (*pan - half) * step };
        let clicked = response.interact_pointer_pos().filter(|_| response.clicked());
        let chosen = view
            .draw(ui, (game, &texts), map, !*hides_loads)
            .into_iter()
            .rev()
            .find(|(at, _)| clicked.is_some_and(|it| it.distance(*at) < 12.0));
        *selection = chosen
            .map_or(if close.1 { Selection::Lines } else { Selection::RouteMap }, |(_, it)| it);
        ui.horizontal(|ui| {
            ui.set_clip_rect(ui.clip_rect().with_max_x(rect.right()));
            for (id, line) in game.lines().filter(|(_, line)| line.pattern_of.is_none()) {
                if ui.available_width() > 130.0
                    && (swatch(ui, line.colour) | ui.link(&line.name)).clicked()
                {
                    *selection = Selection::Line(id);
                }
            }
        });
    });
}

struct View {
    rect: Rect,
    origin: Pos2,
    step: f32,
}

impl View {
    fn place(&self, at: Point) -> Pos2 {
        self.origin + vec2(at.x, at.y) * self.step
    }

    /// Gives what can be clicked.
    fn draw(
        &self,
        ui: &Ui,
        (game, texts): (&Game, &Texts),
        map: &RouteMap,
        shows_loads: bool,
    ) -> Vec<(Pos2, Selection)> {
        let (painter, pitch) =
            (ui.painter_at(self.rect), (RouteMap::LINE_PITCH * self.step).max(2.0));
        let is_seen = |at: Point| self.rect.expand(4.0 * self.step).contains(self.place(at));
        let colour = |line| theme::livery(game.line(line).map_or([0; 3], |it| it.colour));
        let stations = || map.stations.iter().filter(|it| is_seen(it.at));
        let sections = || map.sections.iter().filter(|it| it.points.iter().any(|&at| is_seen(at)));
        painter.rect_filled(self.rect, 6, PAPER);
        for station in stations().filter(|it| it.is_interchange) {
            painter.circle(
                self.place(station.at),
                station.radius * self.step,
                Color32::WHITE,
                Stroke::new(2.0, INK),
            );
        }
        for section in sections() {
            let points = section.points.map(|at| self.place(at));
            for &leg in points.array_windows() {
                painter.line_segment(leg, (0.88 * pitch, colour(section.line)));
            }
            points
                .iter()
                .for_each(|&at| _ = painter.circle_filled(at, 0.44 * pitch, colour(section.line)));
        }
        for section in sections() {
            let ends = [section.points[0], section.points[2]].into_iter().zip(section.calls);
            ends.filter(|it| it.1).for_each(|(at, _)| {
                _ = painter.circle_filled(self.place(at), 0.3 * pitch, Color32::WHITE)
            });
        }
        let mut targets: Vec<_> =
            stations().map(|it| (self.place(it.at), Selection::Station(it.id))).collect();
        for station in stations().filter(|_| self.step >= LEGIBLE_STEP) {
            let font = FontId::proportional((self.step / 4.5).clamp(10.0, 15.0));
            let name = painter.layout_no_wrap(
                texts.station(game.world(), station.id).to_owned(),
                font,
                INK,
            );
            let along = station.label.step().as_vec2().normalize();
            let start =
                self.place(station.at + along * station.radius) + vec2(along.x, along.y) * 5.0;
            let (back, along) = if station.label == Label::Left {
                (name.size().x, egui::Vec2::X)
            } else {
                (0.0, vec2(along.x, along.y))
            };
            let corner = start - along * back + along.rot90() * name.size().y / 2.0;
            painter.add(egui::epaint::TextShape::new(corner, name, INK).with_angle(along.angle()));
        }
        for (at, load) in map
            .loads(game)
            .filter(|&(at, _)| shows_loads && self.step >= 1.5 * LEGIBLE_STEP && is_seen(at))
        {
            let plate = Rect::from_center_size(self.place(at), vec2(32.0, 15.0));
            painter.rect(
                plate,
                7,
                if load < 0.9 { Color32::WHITE } else { theme::LOSS },
                Stroke::new(1.0, INK),
                egui::StrokeKind::Inside,
            );
            painter.text(
                plate.center(),
                Align2::CENTER_CENTER,
                format!("{:.0}%", load * 100.0),
                FontId::proportional(10.5),
                INK,
            );
        }
        for (train, line, at) in map.trains(game).filter(|it| is_seen(it.2)) {
            let body =
                Rect::from_center_size(self.place(at), egui::Vec2::splat((0.9 * pitch).max(6.0)));
            painter.rect(body, 2, colour(line), Stroke::new(2.0, INK), egui::StrokeKind::Outside);
            targets.push((body.center(), Selection::Train(train)));
        }
        targets
    }
}
