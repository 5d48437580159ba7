//! The land tool: brushes that act for as long as the button is held.

use bevy::prelude::*;
use bevy_egui::egui::{self, Color32, ComboBox, LayerId, Pos2, Slider, Ui};
use ensen_sim::Command;
use ensen_world::generate::GroundKind;
use ensen_world::{Anchor, Brush, Catalogue, Dab, Order, Tile};

use super::spot::{Picker, Spot};
use super::{Settings, Tool, Toolbox};
use crate::game::input::Gui;
use crate::game::input::pointer::Pointer;
use crate::game::render::ghost::Ghost;
use crate::game::session::Request;
use crate::game::widgets::{Texts, choice, money, tag, theme};

/// Between dabs, while the pointer stays on one tile.
const DAB_SECONDS: f64 = 0.12;
const GROUNDS: [(GroundKind, &str); 11] = [
    (GroundKind::Grass, "ground-grass"),
    (GroundKind::Meadow, "ground-meadow"),
    (GroundKind::Woodland, "ground-woodland"),
    (GroundKind::Heath, "ground-heath"),
    (GroundKind::Dirt, "ground-dirt"),
    (GroundKind::Sand, "ground-sand"),
    (GroundKind::Rock, "ground-rock"),
    (GroundKind::Snow, "ground-snow"),
    (GroundKind::Paving, "ground-paving"),
    (GroundKind::Paddy, "ground-paddy"),
    (GroundKind::Farmland, "ground-farmland"),
];

pub fn brush_key(brush: Brush) -> &'static str {
    match brush {
        Brush::Raise => "brush-raise",
        Brush::Lower => "brush-lower",
        Brush::Level => "brush-level",
        Brush::Smooth => "brush-smooth",
        Brush::Ramp => "brush-ramp",
        Brush::Cliff => "brush-cliff",
        Brush::Corner { .. } => "brush-corner",
        Brush::Water => "brush-water",
        Brush::Sea => "brush-sea",
        Brush::Ground(_) => "brush-ground",
        Brush::Forest(_) => "brush-forest",
    }
}

#[derive(Default)]
pub struct Hand {
    /// The land moves under a still pointer, so it is only looked at again once the pointer moves.
    spot: Option<(Pos2, Spot)>,
    /// The latest dab of the stroke, and its time.
    last: Option<(Dab, f64)>,
    from: Option<Anchor>,
}

pub fn paint(
    (gui, pointer, toolbox): (Res<Gui>, Res<Pointer>, Res<Toolbox>),
    mut picker: Picker,
    mut requests: MessageWriter<Request>,
    mut hand: Local<Hand>,
) {
    let (settings, stroke, now) = (toolbox.settings, pointer.stroke, gui.input(|input| input.time));
    if stroke.is_none() {
        *hand = Hand::default();
    }
    let Some(cursor) =
        stroke.map(|stroke| stroke.to).or(pointer.hover).filter(|_| toolbox.tool == Tool::Land)
    else {
        return;
    };
    hand.spot = hand
        .spot
        .filter(|(before, _)| *before == cursor)
        .or_else(|| Some((cursor, picker.spot(cursor, Tool::Land, 0)?)));
    let Some((_, spot)) = hand.spot else { return };
    hand.from = hand.from.or_else(|| Some(picker.spot(stroke?.from, Tool::Land, 0)?.anchor));
    let brush = match settings.brush {
        Brush::Corner { is_up, .. } => Brush::Corner { corner: spot.corner, is_up },
        other => other,
    };
    let (from, count) =
        (hand.from.unwrap_or(spot.anchor), hand.last.map_or(0, |(last, _)| last.count + 1));
    let dab = Dab {
        brush,
        from,
        at: spot.anchor,
        size: settings.brush_size,
        strength: settings.strength,
        count,
    };
    let is_due = stroke.is_some_and(|stroke| match (brush, hand.last) {
        (Brush::Ramp | Brush::Corner { .. }, _) => stroke.is_finished,
        (_, Some((last, time))) => last.at.at != dab.at.at || now > time + DAB_SECONDS,
        (_, None) => true,
    });
    if is_due {
        requests.write_batch(dabs_between(hand.last.map(|(last, _)| last), dab).map(|dab| {
            hand.last = Some((dab, now));
            Command::Build(Order::Brush(dab)).into()
        }));
    }
    if stroke.is_some_and(|stroke| stroke.is_finished) {
        *hand = Hand::default();
    } else if stroke.is_some() {
        gui.request_repaint();
    }
    show_brush(&gui, &picker, &dab, cursor);
}

/// A quick hand leaves no gaps.
fn dabs_between(last: Option<Dab>, dab: Dab) -> impl Iterator<Item = Dab> {
    const MOST: f64 = 8.0;
    let is_single = matches!(dab.brush, Brush::Ramp | Brush::Corner { .. });
    let start =
        if is_single { dab.at.at } else { last.map_or(dab.from.at, |last| last.at.at) }.centre();
    let parts = (start.distance(dab.at.at.centre()) / (0.6 * dab.radius()).max(1.0))
        .ceil()
        .clamp(1.0, MOST) as u32;
    (1..=parts).map(move |part| {
        let at = ensen_world::TilePos::containing(
            start.lerp(dab.at.at.centre(), f64::from(part) / f64::from(parts)),
        );
        Dab { at: Anchor { at, ..dab.at }, count: dab.count + part - 1, ..dab }
    })
}

fn show_brush(gui: &Gui, picker: &Picker, dab: &Dab, cursor: Pos2) {
    let (game, painter) = (&picker.session.game, gui.layer_painter(LayerId::background()));
    let ghost = Ghost { painter: &painter, view: &picker.view, world: game.world() };
    if let (Brush::Corner { corner, .. }, Some(tile)) = (dab.brush, game.world().tile(dab.at.at)) {
        let point = (dab.at.at + Tile::CORNERS[usize::from(corner)]).centre() - 0.5;
        ghost.anchor(dab.at);
        painter.circle_filled(
            picker.view.locate(point.extend(tile.corners()[usize::from(corner)].into())),
            4.0,
            theme::ACCENT,
        );
    } else {
        ghost.ring(dab.at.at.centre(), dab.radius(), Color32::WHITE);
    }
    if dab.brush == Brush::Ramp && dab.from != dab.at {
        ghost.ring(dab.from.at.centre(), dab.radius(), theme::ACCENT);
        painter.line_segment(
            [dab.from, dab.at]
                .map(|end| picker.view.locate(end.at.centre().extend(end.level.into()))),
            (2.0, theme::ACCENT),
        );
    }
    let price = (!picker.session.is_editing())
        .then(|| game.prepare(picker.session.actor, &Command::Build(Order::Brush(*dab))).ok())
        .flatten();
    let price = price.map(|planned| format!("{}  ·  ", money(planned.price()))).unwrap_or_default();
    tag(&painter, cursor - egui::vec2(0.0, 22.0), format!("{price}{}", dab.at.level), theme::CARD);
}

pub(super) fn options(ui: &mut Ui, texts: &Texts, catalogue: &Catalogue, settings: &mut Settings) {
    use Brush::*;
    let is_up = !matches!(settings.brush, Corner { is_up: false, .. });
    let brushes = [
        Raise,
        Lower,
        Level,
        Smooth,
        Ramp,
        Cliff,
        Corner { corner: 0, is_up },
        Water,
        Sea,
        Ground(settings.ground),
        Forest(settings.species),
    ];
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        choice(ui, &mut settings.brush, brushes.map(|brush| (brush, texts.say(brush_key(brush)))));
    });
    ui.horizontal(|ui| {
        if let Corner { is_up, .. } = &mut settings.brush {
            return choice(
                ui,
                is_up,
                [(true, texts.say("brush-raise")), (false, texts.say("brush-lower"))],
            );
        }
        ui.label(texts.say("option-size"));
        ui.add(Slider::new(&mut settings.brush_size, 1..=Dab::MAX_SIZE).logarithmic(true));
        if !matches!(settings.brush, Ramp | Ground(_)) {
            ui.label(texts.say("option-strength"));
            ui.add(Slider::new(&mut settings.strength, 1..=Dab::MAX_STRENGTH));
        }
        match &mut settings.brush {
            Ground(kind) => {
                ComboBox::from_id_salt("ground")
                    .height(400.0)
                    .selected_text(texts.say(GROUNDS[*kind as usize].1))
                    .show_ui(ui, |ui| {
                        GROUNDS.into_iter().for_each(|(option, key)| {
                            drop(ui.selectable_value(kind, option, texts.say(key)))
                        });
                    });
                settings.ground = *kind;
            }
            Forest(species) => {
                let name = |species: u8| texts.name_of(&catalogue.trees[usize::from(species)].name);
                ComboBox::from_id_salt("species")
                    .height(400.0)
                    .selected_text(name(*species))
                    .show_ui(ui, |ui| {
                        (0..catalogue.trees.len() as u8).for_each(|option| {
                            drop(ui.selectable_value(species, option, name(option)))
                        });
                    });
                settings.species = *species;
            }
            _ => {}
        }
    });
}
