//! The freight map: who makes what, who wants it, and what flows.

use bevy::math::DVec2;
use bevy_egui::egui::{Id, LayerId, Order, Painter, Pos2, Shape, Stroke, Ui, vec2};
use ensen_sim::Game;
use ensen_world::{TilePos, TileRect};

use crate::game::widgets::{Tags, Texts, theme};

/// Flows are shown for the firms within so many tiles of what is in view.
const REACH: i32 = 150;

pub fn draw(
    painter: &Painter,
    (game, texts): (&Game, &Texts),
    area: TileRect,
    locate: impl Fn(DVec2) -> Pos2,
) {
    let (world, catalogue, mut tags) = (game.world(), game.world().catalogue(), Tags::default());
    // Over the names of towns.
    let above = painter.ctx().layer_painter(LayerId::new(Order::Background, Id::new("industries")));
    let place = |at: TilePos| {
        locate(world.structure_at(at).map_or(at.centre(), |it| it.footprint(catalogue).centre()))
    };
    let near = world.industries().filter(|it| area.grown(REACH).contains(it.at));
    let near: Vec<_> = near.map(|it| (it, game.freight().shipment(it))).collect();
    for (maker, shipment) in near.iter().filter_map(|(it, shipment)| Some((it, (*shipment)?))) {
        let (from, to) = (place(maker.at), place(shipment.customer));
        let (along, colour) =
            ((to - from).normalized(), theme::livery(catalogue.cargo(shipment.cargo).colour));
        // To one side, so that a flow the other way shows too.
        let ends = [from, to].map(|end| end + along.rot90() * 5.0);
        if shipment.station.is_some() {
            let width = 2.0 + (shipment.tonnes as f32 / 100.0).sqrt();
            painter.line_segment(ends, Stroke::new(width + 2.0, theme::CARD));
            painter.line_segment(ends, Stroke::new(width, colour));
        } else {
            for stroke in
                [Stroke::new(5.0, theme::CARD.gamma_multiply(0.7)), Stroke::new(3.0, colour)]
            {
                painter.extend(Shape::dashed_line(&ends, stroke, 9.0, 7.0));
            }
        }
        let middle = ends[0].lerp(ends[1], 0.5);
        let arrow = vec![
            middle + along * 10.0,
            middle - along * 6.0 - along.rot90() * 8.0,
            middle - along * 6.0 + along.rot90() * 8.0,
        ];
        painter.add(Shape::convex_polygon(arrow, colour, Stroke::new(1.0, theme::CARD)));
    }
    for (structure, shipment) in near.iter().filter(|(it, _)| area.contains(it.at)) {
        let Some(industry) = world.industry(structure) else { continue };
        let name = texts.name_of(&catalogue.structure(structure.kind).name);
        let output = shipment.map_or_default(|it| {
            format!(
                " · {}",
                texts.fill("tonnes-a-day", [("tonnes", texts.tonnes(it.tonnes.into()).into())])
            )
        });
        let colour = industry
            .makes
            .or(industry.takes.first().copied())
            .map_or(theme::TEXT, |it| theme::livery(catalogue.cargo(it).colour));
        painter.circle(
            place(structure.at),
            6.0,
            if industry.makes.is_some() { colour } else { theme::CARD },
            (2.5, colour),
        );
        tags.place(
            &above,
            place(structure.at) - vec2(0.0, 10.0),
            format!("{name}{output}\n{}", texts.trade(catalogue, industry)),
            theme::CARD,
        );
    }
}

pub fn legend(ui: &mut Ui, texts: &Texts, game: &Game) {
    ui.weak(texts.say(if game.world().industries().next().is_some() {
        "scale-freight"
    } else {
        "scale-no-industry"
    }));
    for contract in game.freight().contracts() {
        ui.colored_label(theme::GAIN, texts.contract(game, contract));
    }
}
