//! The route map as SVG, for print.

use std::path::Path;

use ensen_files::{FileError, write_atomically};
use ensen_planning::{Label, RouteMap};
use ensen_sim::Game;
use glam::Vec2;
use svg::Document;
use svg::node::element::{Circle, Polyline};

use crate::diagram::{INK, hex, rectangle, text};

/// In points: from one station to the next, round the map for its names, and for a row of the key.
const STEP: f32 = 64.0;
const MARGIN: f32 = 130.0;
const ROW: f32 = 20.0;

fn circle(at: Vec2, radius: f32) -> Circle {
    Circle::new().set("cx", at.x).set("cy", at.y).set("r", radius).set("fill", "white")
}

pub fn write_route_map(path: &Path, game: &Game, map: &RouteMap) -> Result<(), FileError> {
    let lines: Vec<_> =
        game.lines().filter(|(id, _)| map.sections.iter().any(|it| it.line == *id)).collect();
    let (place, pitch) = (|at: Vec2| at * STEP + MARGIN, RouteMap::LINE_PITCH * STEP);
    let key = Vec2::new(36.0, place(map.size).y + MARGIN - ROW);
    let size =
        Vec2::new((place(map.size).x + MARGIN).max(480.0), key.y + ROW * (lines.len() + 1) as f32);
    let mut page = Document::new()
        .set("viewBox", (0, 0, size.x, size.y))
        .set("font-family", "sans-serif")
        .set("fill", INK)
        .add(rectangle([0.0; 2], size.as_dvec2().into()).set("fill", "white"))
        .add(text(&game.rules().title, [36.0, 44.0], 22.0).set("font-weight", "bold"));
    let stroke = |points: &[Vec2], colour: [u8; 3]| {
        let points: Vec<f32> = points.iter().flat_map(Vec2::to_array).collect();
        let line =
            Polyline::new().set("points", points).set("fill", "none").set("stroke", hex(colour));
        line.set("stroke-width", pitch - 1.0)
            .set("stroke-linejoin", "round")
            .set("stroke-linecap", "round")
    };
    for station in map.stations.iter().filter(|it| it.is_interchange) {
        page = page.add(
            circle(place(station.at), station.radius * STEP)
                .set("stroke", INK)
                .set("stroke-width", 2),
        );
    }
    for section in &map.sections {
        page = page.add(stroke(
            &section.points.map(place),
            game.line(section.line).map_or([0; 3], |it| it.colour),
        ));
    }
    for section in &map.sections {
        for (end, _) in
            [section.points[0], section.points[2]].into_iter().zip(section.calls).filter(|it| it.1)
        {
            page = page.add(circle(place(end), 0.3 * pitch));
        }
    }
    for station in &map.stations {
        let along = station.label.step().as_vec2().normalize();
        let at = place(station.at) + along * (station.radius * STEP + 5.0);
        let (anchor, degrees) = if station.label == Label::Left {
            ("end", 0.0)
        } else {
            ("start", along.to_angle().to_degrees())
        };
        let name =
            text(game.world().station_name(station.id), at.as_dvec2().into(), 13.0).set("dy", 4.5);
        let name = name
            .set("text-anchor", anchor)
            .set("transform", format!("rotate({degrees:.0} {} {})", at.x, at.y));
        page = page
            .add(name.set("font-weight", if station.is_interchange { "bold" } else { "normal" }));
    }
    for (row, (_, line)) in lines.into_iter().enumerate() {
        let at = key + Vec2::Y * ROW * row as f32;
        page = page.add(stroke(&[at, at + Vec2::X * 30.0], line.colour));
        page = page.add(text(&line.name, (at + Vec2::new(42.0, 4.5)).as_dvec2().into(), 13.0));
    }
    write_atomically(path, |file| svg::write(file, &page))
}
