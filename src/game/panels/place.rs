//! A piece of land, a building, a road or a piece of track.

use bevy_egui::egui::{LayerId, Ui};
use ensen_sim::Crossing;
use ensen_view::{Owner, Picked};
use ensen_world::road::DeckBed;
use ensen_world::track::Bed;
use ensen_world::track::Way;
use ensen_world::{TilePos, TileRect, World};

use super::PanelContext;
use crate::game::render::ghost::Ghost;
use crate::game::session::Selection;
use crate::game::widgets::{figure, grouped, meter, theme};

pub fn show(ui: &mut Ui, panel: &mut PanelContext, picked: Picked) {
    let (game, texts, at) = (panel.game, panel.texts, picked.tile());
    let (world, catalogue) = (game.world(), game.world().catalogue());
    let structure =
        if let Owner::Structure(corner) = picked.owner { world.structure_at(corner) } else { None };
    let piece = if let Owner::Track(id) = picked.owner {
        world.network().get(id).map(|piece| (id, piece))
    } else {
        None
    };
    let tile = world.tile(at);
    let span = world.spans_on(at).next().filter(|_| picked.owner == Owner::Road(at));
    let title = match (structure, piece, tile.and_then(|tile| tile.cover.as_trees())) {
        (Some(structure), ..) => texts.name_of(&catalogue.structure(structure.kind).name),
        (_, Some((_, piece)), _) => texts.say(match piece.bed {
            Bed::Ground => "place-track",
            Bed::Viaduct => "place-viaduct",
            Bed::Bridge => "place-bridge",
            Bed::Tunnel => "place-tunnel",
        }),
        _ if let Some(span) = span => {
            texts.say(match span.deck_at(at).zip(tile).map(|(deck, tile)| deck.bed(tile)) {
                Some(DeckBed::Tunnel) => "place-road-tunnel",
                Some(DeckBed::Bridge) => "place-road-bridge",
                _ => "place-road-ramp",
            })
        }
        (.., Some((species, _))) => texts.name_of(&catalogue.trees[usize::from(species)].name),
        _ if tile.is_some_and(|tile| tile.is_wet()) => texts.say("place-water"),
        _ if let Some(road) = tile.and_then(|tile| tile.ground.road()) => texts.road(road.kind),
        _ => texts.say("place-land"),
    };
    panel.title(ui, &title, false);
    let height = piece.map(|(_, piece)| piece.start.level).or(world.ground_level(at)).unwrap_or(0);
    ui.weak(texts.fill(
        "place-position",
        [("x", at.x.into()), ("y", at.y.into()), ("height", height.into())],
    ));

    if structure.is_none() && !panel.is_editing() {
        traffic(ui, panel, at);
    }
    let painter = ui.ctx().layer_painter(LayerId::background());
    let ghost = Ghost { painter: &painter, view: panel.view, world };
    let Some((id, piece)) = piece else {
        let area = structure.map_or(TileRect::of(at), |structure| structure.footprint(catalogue));
        ghost.outline(area, None, theme::ACCENT);
        return super::plot::show(ui, panel, structure.map_or(at, |_| World::middle_of(area)));
    };
    ghost.ribbon(piece, theme::ACCENT.gamma_multiply(0.6));
    let limit = piece.radius_m().map_or(0, |_| {
        (game.rail().usage().stretch(Way::new(id, false)).limit * 3.6).round() as i32
    });
    ui.label(texts.fill(
        "place-track-figures",
        [("limit", limit.into()), ("gradient", (piece.gradient().abs().round() as i32).into())],
    ));
    if let Some(train) = game.rail().holder(id) {
        panel.link(
            ui,
            &texts.fill("place-held-by", [("train", game.rail().train_name(train).into())]),
            Selection::Train(train),
        );
    }
}

/// If a road runs there.
fn traffic(ui: &mut Ui, panel: &PanelContext, at: TilePos) {
    let (traffic, texts) = (panel.game.traffic(), panel.texts);
    let Some(flow) = traffic.flow_at(panel.game.world(), at) else { return };
    figure(ui, texts.say("road-cars"), grouped((flow.cars / 10.0).round() as u64 * 10));
    figure(ui, texts.say("road-load"), format!("{:.0}%", flow.load * 100.0));
    meter(ui, flow.load, if flow.load < 1.0 { theme::GAIN } else { theme::LOSS });
    if let Some(crossing) = traffic.crossing(at) {
        figure(ui, texts.say("road-shut"), format!("{:.0}%", crossing.shut * 100.0));
        figure(ui, texts.say("road-wait"), panel.minutes(crossing.wait(flow)));
        if crossing.shut > Crossing::TOLERATED {
            ui.colored_label(theme::LOSS, texts.say("road-often-shut"));
        }
    }
}
