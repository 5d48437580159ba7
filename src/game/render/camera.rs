//! The main view: where it looks, and how the player moves it.

use bevy::math::{DVec2, DVec3};
use bevy::prelude::*;
use bevy::window::PrimaryWindow;
use bevy_egui::EguiPrimaryContextPass;
use bevy_egui::egui::{self, Pos2};
use ensen_art::{Rect, Season};
use ensen_sim::{ClockTime, DAY, VehicleId};
use ensen_view::{Scene, Sheer, Weather};
use ensen_world::{Height, Structure, World};

use super::sheet::Sheet;
use crate::game::input::Gui;
use crate::game::input::pointer::Pointer;
use crate::game::platform::{Interface, Lifetimes as _, Upkeep};
use crate::game::session::Session;
use crate::game::session::pace::Pace;
use crate::game::session::settings::Settings;

/// Points a second, with a key held.
const PAN_SPEED: f32 = 900.0;
/// The share of the gap to that speed which is left after a second.
const PAN_INERTIA: f32 = 1e-6;

pub fn plugin(app: &mut App) {
    app.per_session::<View>()
        .add_systems(Update, measure_window.after(Upkeep::Errands))
        .add_systems(PostUpdate, note_camera)
        .add_systems(
            EguiPrimaryContextPass,
            (steer.run_if(is_in_front), follow).chain().in_set(Interface::Steer),
        );
}

/// Whether the main view is what the player sees.
pub fn is_in_front(view: Res<View>) -> bool {
    !view.shows_plan && view.minimap != MinimapSize::Enlarged
}

/// That, or the plan. Tools work in both.
pub fn shows_map(view: Res<View>) -> bool {
    view.shows_plan || view.minimap != MinimapSize::Enlarged
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum MinimapSize {
    Hidden,
    Small,
    Enlarged,
}

impl MinimapSize {
    /// Switches between `size` and the next smaller one.
    pub fn toggle(&mut self, size: Self) {
        *self = match (*self, size) {
            (Self::Enlarged, _) | (Self::Hidden, Self::Small) => Self::Small,
            (Self::Small, Self::Small) => Self::Hidden,
            _ => size,
        };
    }
}

/// What photo mode shows in place of the game's own.
#[derive(Clone, Copy)]
pub struct Photo {
    pub hour: f32,
    pub season: Season,
    pub weather: Weather,
    /// The shutter has been pressed.
    pub is_due: bool,
}

#[derive(Resource)]
pub struct View {
    pub camera: ensen_view::Camera,
    pub cut: Option<Height>,
    pub sheer: Sheer,
    pub following: Option<VehicleId>,
    pub shows_reservations: bool,
    pub shows_plan: bool,
    /// In photo mode, which has no interface.
    pub photo: Option<Photo>,
    /// The plan as its tilemap has it, which is a frame behind the pointer.
    pub sheet: Sheet,
    pub minimap: MinimapSize,
    /// Unless a tool needs that button.
    pub pans_with_left_button: bool,
    /// What the tool in hand would build.
    pub planned: Vec<Structure>,
    /// The window in pixels, and how many of them make a point of the interface.
    pub size: IVec2,
    pub scale: f32,
    /// And how many make a unit of Bevy's world.
    pub window_scale: f32,
    /// The points on the left that the workbench hides. What is gone to is shown beside them.
    pub covered: f32,
    velocity: Vec2,
}

impl FromWorld for View {
    fn from_world(app: &mut bevy::prelude::World) -> Self {
        let session = app.resource::<Session>();
        Self::new(crate::stage::camera_for(session.camera, &session.game))
    }
}

impl View {
    pub fn new(camera: ensen_view::Camera) -> Self {
        Self {
            camera,
            cut: None,
            sheer: Sheer::Nothing,
            following: None,
            shows_reservations: false,
            shows_plan: false,
            photo: None,
            sheet: Sheet::default(),
            minimap: MinimapSize::Small,
            pans_with_left_button: true,
            planned: Vec::new(),
            size: IVec2::ONE,
            scale: 1.0,
            window_scale: 1.0,
            covered: 0.0,
            velocity: Vec2::ZERO,
        }
    }

    /// The time of day that the picture is lit for, unless that is the clock's.
    pub fn hour(&self, settings: &Settings, session: &Session) -> Option<ClockTime> {
        let fixed = (settings.always_day || session.is_editing()).then_some(DAY / 2);
        self.photo.map(|photo| (photo.hour * 3600.0) as ClockTime).or(fixed)
    }

    pub fn begin_photo(&mut self, settings: &Settings, session: &Session) {
        let clock = session.game.clock();
        let hour =
            self.hour(settings, session).unwrap_or(clock.now()).rem_euclid(DAY) as f32 / 3600.0;
        let season = settings.season_on(clock.day());
        self.photo = Some(Photo { hour, season, weather: Weather::default(), is_due: false });
        (self.shows_plan, self.pans_with_left_button) = (false, true);
        self.planned.clear();
        if self.minimap == MinimapSize::Enlarged {
            self.minimap = MinimapSize::Small;
        }
    }

    pub fn season(&self, settings: &Settings, day: u32) -> Season {
        self.photo.map_or(settings.season_on(day), |photo| photo.season)
    }

    pub fn viewport(&self) -> Rect {
        self.camera.viewport(self.size)
    }

    /// With what the player has cut away, sees through, and plans.
    pub fn scene<'a>(&'a self, scene: Scene<'a>) -> Scene<'a> {
        Scene { cut: self.cut, sheer: self.sheer, planned: &self.planned, ..scene }
    }

    /// Where a point of the world is in the window.
    pub fn locate(&self, world: DVec3) -> Pos2 {
        if self.shows_plan {
            return self.sheet.locate(self, world.truncate());
        }
        let pixel =
            (self.camera.projection().to_screen(world) - self.viewport().min.as_dvec2()).as_vec2();
        Pos2::new(pixel.x, pixel.y) / self.scale
    }

    /// The screen pixel at a point of the window.
    pub fn pixel(&self, at: Pos2) -> IVec2 {
        self.viewport().min + (Vec2::new(at.x, at.y) * self.scale).floor().as_ivec2()
    }

    /// A tile's width in points.
    pub fn tile_points(&self) -> f32 {
        self.camera.zoom.tile_width() as f32 / self.scale
    }

    pub fn go_to(&mut self, point: DVec3) {
        self.following = None;
        self.centre_on(point);
    }

    fn centre_on(&mut self, point: DVec3) {
        let projection = self.camera.projection();
        let across =
            |step: DVec3| (projection.to_screen(point + step) - projection.to_screen(point)).x;
        let rightwards = DVec3::new(across(DVec3::X), across(DVec3::Y), 0.0);
        self.camera.focus = point
            - rightwards * f64::from(self.covered * self.scale / 2.0) / rightwards.length_squared();
    }

    pub fn go_to_tile(&mut self, at: ensen_world::TilePos, world: &World) {
        self.go_to(at.centre().extend(world.surface_at(at.centre())));
    }

    pub fn turn(&mut self, quarters: i32) {
        self.camera.rotation = self.camera.rotation.turned(quarters);
    }

    /// Towards a point of the window, or else its middle.
    pub fn zoom(&mut self, steps: i32, towards: Option<Pos2>, world: &World) {
        let from_centre =
            towards.map_or(IVec2::ZERO, |at| self.pixel(at) - self.viewport().min - self.size / 2);
        self.camera.zoom_towards(self.camera.zoom.closer(steps), from_centre.as_dvec2(), world);
    }

    /// The first step down cuts at the ground in focus, and a step up from there ends the cut.
    pub fn move_cut(&mut self, steps: Height, world: &World) {
        let ground = world.surface_at(self.camera.focus.truncate()).ceil() as Height;
        let from = self.cut.or((steps < 0).then_some(ground + 1));
        let cut = from.map(|cut| (cut + steps).max(world.relief().whole().low - 1));
        self.cut = cut.filter(|&cut| steps < 0 || cut <= ground);
    }
}

pub fn measure_window(
    gui: Res<Gui>,
    window: Single<&Window, With<PrimaryWindow>>,
    mut view: ResMut<View>,
) {
    view.size = window.physical_size().as_ivec2().max(IVec2::ONE);
    (view.scale, view.window_scale) =
        (window.scale_factor() * gui.zoom_factor(), window.scale_factor());
}

fn steer(gui: Res<Gui>, pointer: Res<Pointer>, session: Res<Session>, mut view: ResMut<View>) {
    let (world, seconds) = (session.game.world(), gui.frame_seconds());
    let wanted = gui.steering() * PAN_SPEED;
    view.velocity = wanted + (view.velocity - wanted) * PAN_INERTIA.powf(seconds);
    if view.velocity.length() < 20.0 {
        view.velocity = Vec2::ZERO;
    } else {
        gui.request_repaint();
    }
    let drag = pointer.other_drag
        + if view.pans_with_left_button { pointer.left_drag } else { egui::Vec2::ZERO };
    let pixels = ((view.velocity * seconds - Vec2::new(drag.x, drag.y)) * view.scale).as_dvec2();
    if pixels != DVec2::ZERO {
        view.following = None;
        view.camera.pan(pixels, world);
    }
    view.zoom(pointer.notches, pointer.hover, world);
}

fn note_camera(view: Res<View>, mut session: ResMut<Session>) {
    let ensen_view::Camera { focus, rotation, zoom } = view.camera;
    session.camera = ensen_formats::SavedCamera {
        at: focus.truncate().into(),
        rotation: rotation.quarters(),
        zoom: zoom.tile_width() as u32,
    };
}

fn follow(session: Res<Session>, pace: Res<Pace>, mut view: ResMut<View>) {
    if let Some(car) =
        view.following.and_then(|train| session.game.rail().front_car(train, pace.share))
    {
        view.centre_on(car.position);
    }
}
