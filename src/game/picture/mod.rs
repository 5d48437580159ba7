//! The four stages of drawing, as chained systems.

mod gpu;
pub mod portrait;
mod screen;
mod store;

use std::sync::Arc;
use std::time::Instant;

use bevy::prelude::*;
use bevy_egui::egui::Pos2;
use ensen_art::Rect;
use ensen_art::texel::Daylight;
use ensen_sim::DAY;
use ensen_view::inspect::Overlay;
use ensen_view::looks::Art;
use ensen_view::paint::{Bands, Pages};
use ensen_view::{Cull, Frame, Layers, Owner, Picked, Projection, Scene, Sprites, pick};
use ensen_world::{Height, Structure};

use self::screen::{Job, Screen};
use self::store::Feed;
use super::camera::View;
use super::pace::Pace;
use super::plan_view::PlanView;
use super::play::Play;
use super::storage::preferences::Settings;
use crate::stage::Traffic;

/// What shows beyond the map's edge, as RGBA with red in the low byte.
pub const BACKDROP: u32 = 0xff2a_1e16;

pub fn plugin(app: &mut App) {
    let stages = (find_visible_region, build_occupancy_map, cull_front_to_back, draw_back_to_front);
    app.init_resource::<Feed>().add_plugins(screen::plugin).add_systems(
        Last,
        (look_for_changes, stages.chain().run_if(|pipeline: Res<Pipeline>| pipeline.is_due))
            .chain(),
    );
}

#[derive(Resource, Clone, Copy, Debug, PartialEq, Eq)]
pub enum Painter {
    Cpu,
    Gpu,
}

/// All that a picture depends on.
#[derive(PartialEq)]
struct Moment {
    planned: Vec<Structure>,
    hour: Option<i64>,
    projection: Projection,
    viewport: Rect,
    cut: Option<Height>,
    overlay: Option<Overlay>,
    changes: u64,
    tick: u64,
    share: f64,
}

#[derive(Resource)]
pub struct Pipeline {
    pub sprites: Sprites,
    pub frame: Frame,
    /// Of each stage, when it last ran.
    pub milliseconds: [f32; 4],
    pub overlay: Option<Overlay>,
    pub frames_drawn: u64,
    traffic: Traffic,
    pages: Pages,
    bands: Bands,
    drawn: Option<Moment>,
    is_due: bool,
}

impl Pipeline {
    pub fn new(art: &Arc<Art>) -> Self {
        Self {
            sprites: Sprites::new(art),
            frame: Frame::whole(ensen_view::Camera::default().projection(), Rect::default()),
            milliseconds: [0.0; 4],
            overlay: None,
            frames_drawn: 0,
            traffic: Traffic::default(),
            pages: Pages::default(),
            bands: Bands::default(),
            drawn: None,
            is_due: false,
        }
    }

    /// Drops all that was painted of a world, but keeps the sprites.
    pub fn forget(&mut self) {
        (self.pages, self.traffic, self.drawn) = default();
    }

    /// A small picture of the middle of the view.
    pub fn snapshot(
        &mut self,
        game: &ensen_sim::Game,
        camera: ensen_view::Camera,
    ) -> portrait::Portrait {
        portrait::of_game(self.sprites.at(camera.zoom), game, camera)
    }

    /// What the picture shows at a point of the window, of the things that `is_wanted` accepts.
    pub fn pick(
        &mut self,
        (play, view): (&Play, &View),
        at: Pos2,
        is_wanted: impl Fn(Owner) -> bool,
    ) -> Option<Picked> {
        // Cars are as they were drawn. Signals and crowds are left out, since their track may be gone by now.
        let scene =
            Scene { cut: view.cut, signals: &[], crowds: &[], ..self.traffic.scene(&play.game) };
        pick(
            &scene,
            self.sprites.at(view.camera.zoom),
            view.camera.projection(),
            view.pixel(at),
            is_wanted,
        )
    }

    /// An overlay shows one whole pass, and the GPU draws one quickly enough.
    fn keeps_pages(&self, painter: Painter) -> bool {
        painter == Painter::Cpu && self.overlay.is_none()
    }

    fn timed(&mut self, stage: usize, work: impl FnOnce(&mut Self)) {
        let started = Instant::now();
        work(self);
        self.milliseconds[stage] = started.elapsed().as_secs_f32() * 1000.0;
    }
}

fn look_for_changes(
    play: Res<Play>,
    view: Res<View>,
    pace: Res<Pace>,
    plan: Res<PlanView>,
    settings: Res<Settings>,
    mut pipeline: ResMut<Pipeline>,
) {
    let moment = Some(Moment {
        planned: view.planned.clone(),
        hour: (settings.always_day || play.game.is_editing).then_some(DAY / 2),
        projection: view.camera.projection(),
        viewport: view.viewport(),
        cut: view.cut,
        overlay: pipeline.overlay,
        changes: play.changes,
        tick: play.game.clock().tick,
        share: pace.share,
    });
    pipeline.is_due = !plan.is_open && view.size != IVec2::ONE && pipeline.drawn != moment;
    if pipeline.is_due {
        pipeline.drawn = moment;
        pipeline.frames_drawn += 1;
        pipeline.sprites.trim(view.camera.zoom);
        pipeline.traffic = Traffic::in_view(&play.game, &view.camera, view.size, pace.share);
    }
}

fn find_visible_region(
    play: Res<Play>,
    view: Res<View>,
    painter: Res<Painter>,
    mut pipeline: ResMut<Pipeline>,
) {
    let keeps_pages = pipeline.keeps_pages(*painter);
    pipeline.timed(0, |Pipeline { sprites, frame, traffic, pages, .. }| {
        let (scene, atlas) = (
            Scene { cut: view.cut, planned: &view.planned, ..traffic.scene(&play.game) },
            sprites.at(view.camera.zoom),
        );
        let (projection, viewport) = (view.camera.projection(), view.viewport());
        if keeps_pages {
            pages.begin(frame, &scene, atlas, (projection, viewport));
        } else {
            frame.begin(projection, viewport, [(viewport, Layers::All)]);
        }
        frame.find_regions(&scene, atlas);
    });
}

fn build_occupancy_map(play: Res<Play>, view: Res<View>, mut pipeline: ResMut<Pipeline>) {
    pipeline.timed(1, |Pipeline { sprites, frame, traffic, .. }| {
        frame.build_occupancy(
            &Scene { cut: view.cut, ..traffic.scene(&play.game) },
            sprites.at(view.camera.zoom),
        );
    });
}

fn cull_front_to_back(view: Res<View>, mut pipeline: ResMut<Pipeline>) {
    let cull = if pipeline.overlay == Some(Overlay::Dropped) {
        Cull::ListHidden
    } else {
        Cull::DropHidden
    };
    pipeline
        .timed(2, |Pipeline { sprites, frame, .. }| frame.cull(sprites.at(view.camera.zoom), cull));
}

fn draw_back_to_front(
    play: Res<Play>,
    view: Res<View>,
    painter: Res<Painter>,
    mut pipeline: ResMut<Pipeline>,
    mut feed: ResMut<Feed>,
    mut screen: ResMut<Screen>,
) {
    let keeps_pages = pipeline.keeps_pages(*painter);
    pipeline.timed(3, |Pipeline { sprites, frame, traffic, pages, bands, drawn, .. }| {
        let atlas = &*sprites.at(view.camera.zoom);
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
        screen.show(job, view.size);
    });
}
