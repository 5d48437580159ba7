//! The tools. Each turns the pointer into a proposal, which is previewed by the same plan that
//! would carry it out, and is carried out when the button is let go.

mod bar;
pub mod ghost;
mod line;
mod proposal;
mod spot;

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;
use bevy_egui::egui::{self, LayerId};
use ensen_sim::{Command, CommandError, Planned};
use ensen_view::Owner;
use ensen_world::track::PlatformStyle;
use ensen_world::{Height, Order, StationId};

use self::ghost::Ghost;
use self::spot::{Eyes, Spot};
use super::camera::is_in_front;
use super::panels::Selection;
use super::play::Request;
use super::pointer::Pointer;
use super::ui::{Notices, Texts, theme, widgets};
use super::{Gui, Interface};

pub fn plugin(app: &mut App) {
    let using = (inspect, build, line::pick_stops).chain().in_set(Interface::UseTools);
    let bar = (bar::tools, bar::options).chain().in_set(Interface::ShowPanels);
    app.add_systems(EguiPrimaryContextPass, (using, bar).run_if(is_in_front));
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Tool {
    #[default]
    Inspect,
    Track,
    Station,
    Loop,
    Signal,
    Demolish,
    Line,
}

#[derive(Clone, Copy, PartialEq)]
struct Settings {
    /// The working level, in steps above the land.
    lift: Height,
    is_double: bool,
    length: u8,
    tracks: u8,
    is_island: bool,
    is_terminus: bool,
    style: PlatformStyle,
    sets_one_way: bool,
    is_circular: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            lift: 0,
            is_double: false,
            length: 4,
            tracks: 1,
            is_island: false,
            is_terminus: false,
            style: PlatformStyle::Canopy,
            sets_one_way: false,
            is_circular: false,
        }
    }
}

type Preview = Result<(Order, Planned), CommandError>;

/// All that a preview depends on, but for where the trains are.
#[derive(PartialEq)]
struct Asked {
    tool: Tool,
    settings: Settings,
    spots: (Option<Spot>, Spot),
    changes: u64,
    second: u64,
}

#[derive(Resource, Default)]
pub struct Toolbox {
    pub tool: Tool,
    settings: Settings,
    /// Where the drag began. It stays on the land when the view moves.
    grabbed: Option<Spot>,
    preview: Option<(Asked, Option<Preview>)>,
    /// Of the line being made.
    stops: Vec<StationId>,
}

impl Toolbox {
    pub fn take_up(&mut self, tool: Tool) {
        *self = Self { tool, settings: self.settings, ..default() };
    }
}

fn inspect(
    toolbox: Res<Toolbox>,
    pointer: Res<Pointer>,
    mut eyes: Eyes,
    mut selection: ResMut<Selection>,
) {
    let Some(at) = pointer.click().filter(|_| toolbox.tool == Tool::Inspect) else { return };
    let picked = eyes.pick(at, |_| true);
    *selection = match (picked.map(|picked| picked.owner), eyes.station_at(at)) {
        (Some(Owner::Car { train, .. }), _) => Selection::Train(train.into()),
        (_, Some(station)) => Selection::Station(station),
        _ => picked.map_or(Selection::Nothing, Selection::Place),
    };
}

fn build(
    (gui, texts, pointer): (Res<Gui>, Res<Texts>, Res<Pointer>),
    mut eyes: Eyes,
    mut toolbox: ResMut<Toolbox>,
    mut notices: ResMut<Notices>,
    mut requests: MessageWriter<Request>,
) {
    let (tool, settings, stroke) = (toolbox.tool, toolbox.settings, pointer.stroke);
    let Some(cursor) = stroke
        .map(|stroke| stroke.to)
        .or(pointer.hover)
        .filter(|_| !matches!(tool, Tool::Inspect | Tool::Line))
    else {
        return;
    };
    toolbox.grabbed = stroke
        .and_then(|stroke| toolbox.grabbed.or_else(|| eyes.spot(stroke.from, tool, settings.lift)));
    let from = toolbox.grabbed.filter(|_| stroke.is_some_and(|stroke| stroke.is_drag));
    let is_finished = stroke.is_some_and(|stroke| stroke.is_finished);
    toolbox.grabbed.take_if(|_| is_finished);
    let Some(to) = eyes.spot(cursor, tool, settings.lift) else { return };

    let (game, is_cut) = (&eyes.play.game, eyes.view.cut.is_some());
    let asked = Asked {
        tool,
        settings,
        spots: (from, to),
        changes: eyes.play.changes,
        second: gui.input(|input| input.time) as u64,
    };
    toolbox.preview.take_if(|(before, _)| *before != asked || is_finished);
    let (_, preview) = toolbox.preview.get_or_insert_with(|| {
        let order = proposal::propose(game, (tool, settings), (from, to), is_cut);
        (
            asked,
            order.map(|order| {
                order
                    .map_err(CommandError::from)
                    .and_then(|order| Ok((order.clone(), game.prepare(&Command::Build(order))?)))
            }),
        )
    });

    let painter = gui.layer_painter(LayerId::background());
    let ghost = Ghost { painter: &painter, view: &eyes.view, world: game.world() };
    from.iter().chain([&to]).for_each(|spot| ghost.anchor(spot.anchor));
    if tool == Tool::Signal {
        ghost.one_way_arrows();
    }
    let above = cursor - egui::vec2(0.0, 22.0);
    let on_top = gui.layer_painter(LayerId::new(egui::Order::Tooltip, egui::Id::new("preview")));
    match preview {
        None | Some(Err(CommandError::Nothing)) => {}
        Some(Ok((order, _))) if is_finished => {
            requests.write(Command::Build(order.clone()).into());
        }
        Some(Ok((order, planned))) => {
            ghost.order(order, planned);
            widgets::tag(
                &on_top,
                above,
                proposal::describe(&texts, game, order, planned),
                theme::CARD,
            );
        }
        Some(Err(error)) if is_finished => {
            notices.refuse(texts.refusal(game, *error), error.place())
        }
        Some(Err(error)) => {
            from.iter().for_each(|from| ghost.thread(from.anchor, to.anchor));
            ghost.refused(error.place().unwrap_or(to.anchor.at));
            if !notices.is_at_cursor() {
                widgets::tag(&on_top, above, texts.refusal(game, *error), theme::REFUSED);
            }
        }
    }
}
