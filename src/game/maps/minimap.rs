//! The wireframe minimap: small in a corner, or enlarged to fly through.

use bevy::prelude::*;
use bevy::tasks::Task;
use bevy_egui::EguiPrimaryContextPass;
use bevy_egui::egui::{self, Align2, PointerButton, Sense};
use ensen_art::Rect;
use ensen_view::wireframe::{Eye, Minimap, Sketch};
use ensen_view::{Projection, Rotation};
use ensen_world::World;

use crate::game::input::Gui;
use crate::game::input::controls::Control;
use crate::game::input::pointer::wheel_notches;
use crate::game::platform::{Interface, Lifetimes as _, tasks};
use crate::game::render::camera::{MinimapSize, View};
use crate::game::session::Session;
use crate::game::session::pace::Pace;
use crate::game::widgets;
use crate::game::widgets::{Icon, Texts, Texture, theme};
use crate::stage::front_cars;

const NARROWEST: f32 = 160.0;
const RADIANS_PER_POINT: f32 = 0.007;
/// While only the trains move, it is drawn no more often than this.
const REDRAW_SECONDS: f64 = 0.1;
/// A small map's sketch is done within this, and so shows at once.
const PATIENCE: std::time::Duration = std::time::Duration::from_millis(5);
const RESKETCH_SECONDS: f64 = 0.7;

pub fn plugin(app: &mut App) {
    app.per_session::<MinimapState>()
        .add_systems(EguiPrimaryContextPass, show.in_set(Interface::ShowPanels));
}

/// What must match for the last picture to do.
#[derive(PartialEq)]
struct Drawn {
    eye: Eye,
    pixels: UVec2,
    view: (Projection, Rect),
    sketched_at: f64,
}

#[derive(Resource)]
pub struct MinimapState {
    pub sketch: Sketch,
    sketching: Option<Task<Sketch>>,
    sketched_at: f64,
    eye: Eye,
    /// The small minimap's, while the enlarged one flies about.
    parked: Option<Eye>,
    /// The main view's, when the eye last turned with it.
    rotation: Rotation,
    drawn: Option<Drawn>,
    /// The game's tick and the wall's time at the last picture.
    drawn_at: (u64, f64),
}

impl FromWorld for MinimapState {
    fn from_world(app: &mut bevy::prelude::World) -> Self {
        let session = app.resource::<Session>();
        let rotation = Rotation::default().turned(session.camera.rotation.into());
        let eye = Eye::overlooking(session.game.world(), rotation.quarters());
        Self {
            sketch: Sketch::default(),
            sketching: None,
            sketched_at: f64::MIN,
            eye,
            parked: None,
            rotation,
            drawn: None,
            drawn_at: (0, 0.0),
        }
    }
}

impl MinimapState {
    /// A brush or a growing town changes the world far more often than that is worth.
    pub fn refresh_sketch(&mut self, gui: &Gui, world: &World) {
        let now = gui.input(|input| input.time);
        if self.sketch.is_of(world) {
            return;
        }
        if self.sketching.is_none() && now - self.sketched_at >= RESKETCH_SECONDS {
            let world = world.clone();
            tasks::wait_at_most(
                self.sketching.insert(tasks::spawn(move || Sketch::of(&world))),
                PATIENCE,
            );
        }
        if let Some(sketch) = tasks::finished(&mut self.sketching) {
            (self.sketch, self.sketched_at) = (sketch, now);
        }
        gui.request_repaint();
    }

    fn steer(&mut self, gui: &Gui, response: &egui::Response, world: &World, is_enlarged: bool) {
        let size = Vec2::new(response.rect.width(), response.rect.height());
        let turn = response.drag_delta() * RADIANS_PER_POINT;
        if response.dragged_by(PointerButton::Primary) {
            self.eye.orbit(turn.x, turn.y);
        } else if response.dragged() {
            self.eye.look(turn.x / 2.0, turn.y / 2.0);
        }
        if let Some(at) = response.hover_pos().map(|at| at - response.rect.min) {
            let notches: f32 = gui.input(|input| {
                input.events.iter().map(|event| wheel_notches(event, input.pixels_per_point)).sum()
            });
            self.eye.close_in(0.8_f32.powf(notches), Vec2::new(at.x, at.y), size);
        }
        if is_enlarged {
            let (steering, climb) = (gui.steering(), gui.axis([Control::Lower, Control::Raise]));
            let speed = 10.0 + 1.5 * self.eye.altitude(world).abs();
            self.eye.fly(Vec3::new(steering.x, climb, -steering.y) * speed * gui.frame_seconds());
        }
        self.eye.keep_above_ground(world);
    }

    fn redraw(
        &mut self,
        gui: &Gui,
        (session, view, pace): (&Session, &View, &Pace),
        pixels: UVec2,
        texture: &mut Texture,
    ) {
        let (game, outlined) = (&session.game, (view.camera.projection(), view.viewport()));
        self.refresh_sketch(gui, game.world());
        let drawn =
            Some(Drawn { eye: self.eye, pixels, view: outlined, sketched_at: self.sketched_at });
        let now = (game.clock().tick, gui.input(|input| input.time));
        let have_trains_moved = (now.0 != self.drawn_at.0 || !pace.is_still())
            && now.1 - self.drawn_at.1 >= REDRAW_SECONDS;
        if self.drawn == drawn && !have_trains_moved {
            return;
        }
        (self.drawn, self.drawn_at) = (drawn, now);

        let minimap = Minimap {
            world: game.world(),
            sketch: &self.sketch,
            eye: self.eye,
            view: Some(outlined),
            trains: &front_cars(game, pace.share),
            seconds: game.clock().seconds(),
        };
        texture.set(pixels, minimap.draw(pixels.x, pixels.y));
    }
}

fn show(
    (gui, texts): (Res<Gui>, Res<Texts>),
    (session, pace): (Res<Session>, Res<Pace>),
    mut view: ResMut<View>,
    mut state: ResMut<MinimapState>,
    mut texture: Texture,
) {
    let (window, world) = (gui.content_rect().size(), session.game.world());
    let is_enlarged = view.minimap == MinimapSize::Enlarged;
    let turned = i32::from(view.camera.rotation.quarters()) - i32::from(state.rotation.quarters());
    if turned != 0 {
        let MinimapState { eye, parked, rotation, .. } = &mut *state;
        parked
            .iter_mut()
            .chain([eye])
            .for_each(|eye| eye.orbit(turned as f32 * std::f32::consts::FRAC_PI_2, 0.0));
        *rotation = view.camera.rotation;
    }
    if is_enlarged {
        state.parked = state.parked.or(Some(state.eye));
    } else {
        state.eye = state.parked.take().unwrap_or(state.eye);
    }
    let beside_tools = (window.x - theme::TOOLBAR.x) / 2.0 - 3.0 * theme::MARGIN;
    let lift = if beside_tools < NARROWEST && !is_enlarged { theme::TOOLBAR.y } else { 0.0 };
    let size = match view.minimap {
        _ if view.shows_plan => return,
        MinimapSize::Hidden => return,
        MinimapSize::Small => {
            egui::vec2(1.0, 0.62) * (window.x * 0.21).min(beside_tools).clamp(NARROWEST, 460.0)
        }
        MinimapSize::Enlarged => {
            window - egui::vec2(2.0 * theme::MARGIN + 8.0, theme::TOP_BAR + theme::MARGIN + 8.0)
        }
    };
    let size = size.round().max(egui::Vec2::splat(16.0));
    widgets::card(&gui, "minimap", Align2::RIGHT_BOTTOM, egui::vec2(0.0, lift), 3, |ui| {
        let (rect, response) = ui.allocate_exact_size(size, Sense::click_and_drag());
        state.steer(&gui, &response, world, is_enlarged);
        let clicked =
            response.interact_pointer_pos().filter(|_| response.clicked()).map(|at| at - rect.min);
        if let Some(ground) = clicked.and_then(|at| {
            state.eye.ground_at(Vec2::new(at.x, at.y), Vec2::new(size.x, size.y), world)
        }) {
            view.go_to(ground.extend(world.surface_at(ground)));
            view.minimap = MinimapSize::Small;
        }
        state.redraw(
            &gui,
            (&session, &view, &pace),
            (Vec2::new(size.x, size.y) * view.scale).as_uvec2(),
            &mut texture,
        );
        if let Some(texture) = texture.id() {
            egui::Image::new((texture, size)).corner_radius(theme::ROUNDING - 2).paint_at(ui, rect);
        }

        let corner = egui::UiBuilder::new()
            .max_rect(rect.shrink(2.0))
            .layout(egui::Layout::right_to_left(egui::Align::Min));
        let mut corner = ui.new_child(corner);
        let (icon, tip) = if is_enlarged {
            (Icon::Shrink, "minimap-shrink")
        } else {
            (Icon::Enlarge, "minimap-enlarge")
        };
        if widgets::icon_button(&mut corner, icon, texts.say(tip), false).clicked() {
            view.minimap.toggle(MinimapSize::Enlarged);
        }
        if widgets::icon_button(&mut corner, Icon::Home, texts.say("minimap-home"), false).clicked()
        {
            state.eye = Eye::overlooking(world, view.camera.rotation.quarters());
        }
        if is_enlarged {
            widgets::tag(
                ui.painter(),
                rect.center_bottom() - egui::vec2(0.0, 12.0),
                texts.say("minimap-hint"),
                theme::CARD,
            );
        }
    });
}
