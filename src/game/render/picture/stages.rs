//! The four stages, each a system that calls into the `view` crate and is timed.

use bevy::prelude::*;
use bevy::window::RequestRedraw;
use ensen_art::Rect;
use ensen_view::inspect::Overlay;
use ensen_view::{Camera, Cull, Layers, Scene};

use super::screen::{Job, Screen};
use super::store::Feed;
use super::{Painter, Pipeline};
use crate::game::render::camera::View;
use crate::game::session::Session;

pub fn find_visible_region(
    session: Res<Session>,
    view: Res<View>,
    painter: Res<Painter>,
    mut pipeline: ResMut<Pipeline>,
) {
    let keeps_pages = pipeline.keeps_pages(*painter);
    pipeline.timed(0, |Pipeline { sprites, season, frame, traffic, pages, .. }| {
        let (scene, atlas) =
            (view.scene(traffic.scene(&session.game)), sprites.at(*season, view.camera.zoom));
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
    session: Res<Session>,
    view: Res<View>,
    mut pipeline: ResMut<Pipeline>,
    mut redraws: MessageWriter<RequestRedraw>,
) {
    pipeline.timed(1, |Pipeline { sprites, season, frame, traffic, is_held, .. }| {
        let scene = view.scene(traffic.scene(&session.game));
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
    session: Res<Session>,
    view: Res<View>,
    painter: Res<Painter>,
    mut pipeline: ResMut<Pipeline>,
    mut feed: ResMut<Feed>,
    mut screen: ResMut<Screen>,
) {
    let (keeps_pages, daylight) =
        (pipeline.keeps_pages(*painter), pipeline.daylight(&session.game));
    pipeline.timed(3, |Pipeline { sprites, season, frame, pages, bands, .. }| {
        let atlas = &*sprites.at(*season, view.camera.zoom);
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
    });
    pipeline.frames_drawn += 1;
    pipeline.edition = pipeline.atlas(view.camera.zoom).edition();
}

/// The very first picture is a coarse one, whose sprites take a fraction of the time to bake.
pub fn glimpse(
    session: Res<Session>,
    view: Res<View>,
    mut pipeline: ResMut<Pipeline>,
    mut screen: ResMut<Screen>,
) {
    if pipeline.frames_drawn > 0 {
        return;
    }
    let camera = Camera { zoom: view.camera.zoom.closer(-2), ..view.camera };
    let scale = view.camera.zoom.tile_width() / camera.zoom.tile_width();
    let (viewport, mut atlas) = (view.viewport(), pipeline.atlas(camera.zoom).patient());
    let coarse = |pixel: IVec2| pixel.div_euclid(IVec2::splat(scale));
    let small = Rect { min: coarse(viewport.min), max: coarse(viewport.max) + 1 };
    let (scene, daylight) = (Scene::of(session.game.world()), pipeline.daylight(&session.game));
    let pixels = crate::stage::pixels(&scene, &mut atlas, (camera.projection(), small), &daylight);
    let enlarged = viewport.points().map(|pixel| pixels[small.index(coarse(pixel))]).collect();
    screen.show(Job::Pixels(enlarged), (view.camera.projection(), viewport));
    pipeline.frames_drawn += 1;
}
