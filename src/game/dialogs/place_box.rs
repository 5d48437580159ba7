//! A sketch of what a place's files hold, on which a box is dragged.

use bevy::math::DVec2;
use bevy_egui::egui::{self, Color32, Pos2, Rect, Ui};
use ensen_import::{Bounds, Overview};

use crate::game::widgets::{name_control, theme};

/// In points. A shorter drag is a slip.
const LEAST_DRAG: f32 = 6.0;
const MOST_DOTS: usize = 40_000;

pub struct Sketch {
    pub overview: Overview,
    pub chosen: Bounds,
    /// What is in view, and the corner at which a drag began, in degrees.
    shown: Bounds,
    anchor: Option<DVec2>,
}

impl Sketch {
    pub fn new(overview: Overview) -> Self {
        Self { chosen: overview.bounds, shown: overview.bounds, overview, anchor: None }
    }

    pub fn show(&mut self, ui: &mut Ui, side: f32, name: &str) {
        let response = ui.allocate_response(egui::Vec2::splat(side), egui::Sense::drag());
        name_control(&response, name, false);
        let (frame, painter) = (response.rect, ui.painter_at(response.rect));
        let (tiles, middle) = (self.shown.size_in_tiles(), self.shown.centre());
        let per_degree =
            tiles / (self.shown.north_east - self.shown.south_west) * DVec2::new(1.0, -1.0);
        let scale = per_degree * 0.94 * f64::from(side) / tiles.max_element();
        let place = |at: DVec2| {
            frame.center() + egui::Vec2::from(((at - middle) * scale).as_vec2().to_array())
        };
        let degrees = |at: Pos2| {
            middle
                + DVec2::new((at.x - frame.center().x).into(), (at.y - frame.center().y).into())
                    / scale
        };
        let rect = |it: Bounds| Rect::from_two_pos(place(it.south_west), place(it.north_east));

        let mut mesh = egui::Mesh::default();
        mesh.add_colored_rect(frame, ui.visuals().extreme_bg_color);
        for &(square, height) in &self.overview.heights {
            mesh.add_colored_rect(
                rect(square),
                theme::CARD.lerp_to_gamma(Color32::from_rgb(104, 132, 96), height.sqrt()),
            );
        }
        for (dots, size, colour) in [
            (&self.overview.nodes, 1.0, theme::TEXT.gamma_multiply(0.35)),
            (&self.overview.stops, 3.5, theme::GAIN),
        ] {
            for &at in dots
                .iter()
                .step_by(1 + dots.len() / MOST_DOTS)
                .filter(|&&at| frame.contains(place(at)))
            {
                mesh.add_colored_rect(
                    Rect::from_center_size(place(at), egui::Vec2::splat(size)),
                    colour,
                );
            }
        }
        painter.add(mesh);
        painter.rect_stroke(
            rect(self.chosen),
            0,
            egui::Stroke::new(2.0, theme::ACCENT),
            egui::StrokeKind::Middle,
        );

        let pointer = response.interact_pointer_pos().map(|at| degrees(frame.clamp(at)));
        self.anchor = pointer.and(self.anchor.or(pointer));
        let dragged = self.anchor.zip(pointer).and_then(|(from, to)| Bounds::around([from, to]));
        self.chosen =
            dragged.filter(|&it| rect(it).size().min_elem() > LEAST_DRAG).unwrap_or(self.chosen);
        if let Some(around) = response.hover_pos().map(degrees) {
            let zoom = f64::from(-0.005 * ui.input(|input| input.smooth_scroll_delta.y)).exp();
            let closer =
                Bounds::around(self.shown.corners().map(|at| around + (at - around) * zoom));
            let widest = 1.01 * self.overview.bounds.size_in_tiles().max_element();
            self.shown = closer
                .filter(|it| (40.0..2.0 * widest).contains(&it.size_in_tiles().max_element()))
                .unwrap_or(self.shown);
        }
    }
}
