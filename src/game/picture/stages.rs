//! The four stages, each a system that calls into the `view` crate and is timed.

use bevy::prelude::*;
use bevy::window::RequestRedraw;
use ensen_art::texel::Daylight;
use ensen_view::inspect::Overlay;
use ensen_view::{Cull, Layers};

use super::screen::{Job, Screen};
use super::store::Feed;
use super::{BACKDROP, Painter, Pipeline};
use crate::game::camera::View;
use crate::game::play::Play;

pub fn find_visible_region(
    play: Res<Play>,
    view: Res<View>,
    painter: Res<Painter>,
    mut pipeline: ResMut<Pipeline>,
) {
    let keeps_pages = pipeline.keeps_pages(*painter);
    pipeline.timed(0, |Pipeline { sprites, season, frame, traffic, pages, .. }| {
        let (scene, atlas) =
            (view.scene(traffic.scene(&play.game)), sprites.at(*season, view.camera.zoom));
        let (projection, viewport) = (view.camera.projection(), view.viewport());
        if keeps_pages {
            pages.begin(frame, &scene, atlas, (projection, viewport));
        } else {
            frame.begin(projection, viewport, [(viewport, Layers::All)]);
        }
        frame.find_regions(&scene, atlas);
    });
}

pub fn build_occupancy_map(
    play: Res<Play>,
    view: Res<View>,
    mut pipeline: ResMut<Pipeline>,
    mut redraws: MessageWriter<RequestRedraw>,
) {
    pipeline.timed(1, |Pipeline { sprites, season, frame, traffic, is_held, .. }| {
        let scene = view.scene(traffic.scene(&play.game));
        *is_held = !frame.build_occupancy(&scene, sprites.at(*season, view.camera.zoom));
    });
    redraws.write_batch((pipeline.is_held || pipeline.is_moving).then_some(RequestRedraw));
}

pub fn cull_front_to_back(view: Res<View>, mut pipeline: ResMut<Pipeline>) {
    let cull = if pipeline.overlay == Some(Overlay::Dropped) {
        Cull::ListHidden
    } else {
        Cull::DropHidden
    };
    pipeline.timed(2, |Pipeline { sprites, season, frame, .. }| {
        frame.cull(sprites.at(*season, view.camera.zoom), cull)
    });
}

pub fn draw_back_to_front(
    play: Res<Play>,
    view: Res<View>,
    painter: Res<Painter>,
    mut pipeline: ResMut<Pipeline>,
    mut feed: ResMut<Feed>,
    mut screen: ResMut<Screen>,
) {
    let keeps_pages = pipeline.keeps_pages(*painter);
    pipeline.timed(
        3,
        |Pipeline { sprites, season, frame, traffic, pages, bands, drawn, .. }| {
            let atlas = &*sprites.at(*season, view.camera.zoom);
            let daylight = Daylight {
                backdrop: BACKDROP,
                ..traffic.daylight(&play.game, drawn.as_ref().and_then(|moment| moment.hour))
            };
            let pass = &frame.passes()[0];
            // A frame whose sprites do not fit on the GPU is painted here instead.
            let quads = (*painter == Painter::Gpu)
                .then(|| feed.quads(pass, atlas, screen.store_limit))
                .flatten();
            let job = quads.map(|quads| Job::Quads(quads, daylight)).unwrap_or_else(|| {
                let mut pixels = screen.spare_pixels(frame.viewport.area());
                if keeps_pages {
                    pages.paint(frame, atlas, &daylight, &mut pixels);
                } else {
                    bands.paint(pass, atlas, &daylight, &mut pixels);
                }
                Job::Pixels(pixels)
            });
            screen.show(job, (frame.projection, frame.viewport));
        },
    );
    pipeline.frames_drawn += 1;
    pipeline.edition = pipeline.atlas(view.camera.zoom).edition();
}
