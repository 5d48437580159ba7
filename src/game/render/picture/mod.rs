//! What the picture is drawn from, and when it is drawn anew.

mod gpu;
mod marks;
pub mod portrait;
mod screen;
mod stages;
mod store;

use std::sync::Arc;
use std::time::Instant;

use bevy::prelude::*;
use bevy_egui::egui::Pos2;
use ensen_art::texel::Daylight;
use ensen_art::{Rect, Season, Zoom};
use ensen_sim::Game;
use ensen_view::inspect::{self, Overlay};
use ensen_view::looks::Art;
use ensen_view::paint::{Bands, Pages};
use ensen_view::{Atlas, Frame, Owner, Picked, Projection, Scene, Sheer, Sprites, pick};
use ensen_world::{Height, Structure};

use self::stages::{
    build_occupancy_map, cull_front_to_back, draw_back_to_front, find_visible_region, glimpse,
};
use self::store::Feed;
use super::camera::View;
use crate::game::platform::Phase;
use crate::game::session::pace::Pace;
use crate::game::session::settings::Settings;
use crate::game::session::{Library, Session};
pub use crate::stage::BACKDROP;
use crate::stage::Traffic;

fn follow_library(app: &mut World) {
    let art = app.resource::<Library>().art.clone();
    app.resource_mut::<Pipeline>().take_up(&art);
}

pub fn plugin(app: &mut App) {
    let is_new = |library: Res<Library>| library.is_changed() && !library.is_added();
    app.add_systems(
        Update,
        follow_library
            .run_if(is_new)
            .after(crate::game::platform::Upkeep::Errands)
            .before(crate::game::platform::Upkeep::Copies),
    );
    let is_due = |pipeline: Res<Pipeline>| pipeline.is_due;
    let is_baked = |pipeline: Res<Pipeline>| !pipeline.is_held;
    let last_two = (cull_front_to_back, draw_back_to_front, tend_sprites).chain().run_if(is_baked);
    let stages =
        (glimpse, find_visible_region, build_occupancy_map, last_two).chain().run_if(is_due);
    app.init_resource::<Feed>()
        .init_resource::<Pipeline>()
        .add_systems(OnExit(Phase::Open), |mut pipeline: ResMut<Pipeline>| pipeline.forget())
        .add_plugins((screen::plugin, marks::plugin))
        .add_systems(Last, (look_for_changes, stages, screen::follow_view).chain().in_set(Drawing));
}

#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Drawing;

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
    season: Season,
    sheer: Sheer,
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
    season: Season,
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
    /// The last picture stays up while the sprites for the next are baked.
    is_held: bool,
    /// Time had moved for the last frame, so its animations may lag. An exact one follows when it stops.
    is_moving: bool,
    /// Of the atlas that the last frame was drawn from.
    edition: u64,
    /// The view around which sprites were last baked ahead: coarsely where, and in which seasons.
    foreseen: Option<(Projection, IVec2, [Season; 2])>,
}

impl FromWorld for Pipeline {
    fn from_world(app: &mut World) -> Self {
        let art = &app.resource::<Library>().art;
        Self {
            sprites: Sprites::new(art, Sprites::BUDGET),
            season: Season::default(),
            is_held: false,
            is_moving: false,
            edition: u64::MAX,
            foreseen: None,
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
}

impl Pipeline {
    /// Drops all that was painted of a world, but keeps the sprites.
    fn forget(&mut self) {
        (self.pages, self.traffic, self.drawn, self.foreseen) = default();
    }

    fn take_up(&mut self, art: &Arc<Art>) {
        self.sprites = Sprites::new(art, Sprites::BUDGET);
        self.frame = Frame::whole(self.frame.projection, Rect::default());
        self.forget();
    }

    pub fn is_held(&self) -> bool {
        self.is_held
    }

    /// As it was last drawn.
    pub fn traffic(&self) -> &Traffic {
        &self.traffic
    }

    pub fn atlas(&mut self, zoom: Zoom) -> &mut Atlas {
        self.sprites.at(self.season, zoom)
    }

    /// What the picture shows at a point of the window, of the things that `is_wanted` accepts.
    pub fn pick(
        &mut self,
        (session, view): (&Session, &View),
        at: Pos2,
        is_wanted: impl Fn(Owner) -> bool,
    ) -> Option<Picked> {
        // Cars are as they were drawn. The rest is left out, since its track may be gone by now.
        let Scene { world, cars, seconds, .. } = self.traffic.scene(&session.game);
        let scene = Scene { cars, seconds, planned: &[], ..view.scene(Scene::of(world)) };
        pick(
            &scene,
            self.sprites.at(self.season, view.camera.zoom),
            view.camera.projection(),
            view.pixel(at),
            is_wanted,
        )
    }

    /// A picture of the last frame's own work, and its size.
    pub fn inspect(&mut self, overlay: Overlay) -> Option<(IVec2, Vec<[u8; 4]>)> {
        let atlas = self.sprites.at(self.season, self.frame.projection.zoom());
        let [pass] = self.frame.passes() else { return None };
        (atlas.edition() == self.edition)
            .then(|| (pass.viewport.size(), inspect::draw(overlay, pass, atlas)))
    }

    fn daylight(&self, game: &Game) -> Daylight {
        let hour = self.drawn.as_ref().and_then(|moment| moment.hour);
        Daylight { backdrop: BACKDROP, ..self.traffic.daylight(game, hour) }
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
    session: Res<Session>,
    view: Res<View>,
    pace: Res<Pace>,

    settings: Res<Settings>,
    mut pipeline: ResMut<Pipeline>,
) {
    let season = view.season(&settings, session.game.clock().day());
    let moment = Some(Moment {
        season,
        sheer: view.sheer,
        planned: view.planned.clone(),
        hour: view.hour(&settings, &session),
        projection: view.camera.projection(),
        viewport: view.viewport(),
        cut: view.cut,
        overlay: pipeline.overlay,
        changes: session.changes,
        tick: session.game.clock().tick,
        share: pace.share,
    });
    let is_stale = pipeline.drawn != moment || pipeline.is_held || pipeline.is_moving;
    pipeline.is_due = !view.shows_plan && view.size != IVec2::ONE && is_stale;
    pipeline.is_held &= pipeline.is_due;
    if pipeline.is_due {
        let time = |moment: &Option<Moment>| moment.as_ref().map(|at| (at.tick, at.share));
        pipeline.is_moving = time(&pipeline.drawn).is_some_and(|then| Some(then) != time(&moment));
        (pipeline.drawn, pipeline.season) = (moment, season);
        pipeline.atlas(view.camera.zoom).allows_stand_ins = pipeline.is_moving;
        pipeline.traffic.follow(&session.game, &view.camera, view.size, pace.share);
    }
}

fn tend_sprites(
    (session, view, settings): (Res<Session>, Res<View>, Res<Settings>),
    mut pipeline: ResMut<Pipeline>,
) {
    let Pipeline { sprites, season, traffic, foreseen, .. } = &mut *pipeline;
    sprites.trim();
    let seasons = [*season, settings.season_on(session.game.clock().day() + 1)];
    let now = Some((
        view.camera.projection(),
        view.viewport().min.div_euclid(view.size / 3 + 1),
        seasons,
    ));
    if std::mem::replace(foreseen, now) != now {
        sprites.look_ahead(&traffic.scene(&session.game), (view.camera, view.size), seasons);
    }
}
