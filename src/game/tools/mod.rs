//! The tools. Each turns the pointer into a proposal, which is previewed by the same plan that
//! would carry it out, and is carried out when the button is let go.

mod area;
mod bar;
mod brush;
pub mod ghost;
mod line;
mod palette;
mod proposal;
mod spot;
mod words;

use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;
use bevy_egui::egui::{self, LayerId};
use ensen_sim::{Command, CommandError, Planned};
use ensen_view::Owner;
use ensen_world::generate::GroundKind;
use ensen_world::track::PlatformStyle;
use ensen_world::{Brush, Change, Facing, Height, Order, StationId, TileRect};

pub use self::area::Clipboard;
use self::area::Holding;
pub use self::brush::brush_key;
use self::ghost::Ghost;
use self::palette::Item;
use self::spot::{Eyes, Spot};
use super::camera::{View, is_in_front};
use super::panels::Selection;
use super::play::{Play, Request};
use super::pointer::Pointer;
use super::ui::{Notices, Texts, theme, widgets};
use super::{Gui, Interface};

pub fn plugin(app: &mut App) {
    let using = (
        inspect,
        mark_own_land,
        palette::pick_up,
        area::select,
        count_shapes,
        build,
        brush::paint,
        keep_ghosts_clear,
        line::pick_stops,
    )
        .chain()
        .in_set(Interface::UseTools);
    let bar = (bar::tools, bar::options, palette::show, area::options)
        .chain()
        .in_set(Interface::ShowPanels);
    app.init_resource::<Clipboard>()
        .add_systems(EguiPrimaryContextPass, (using, bar).run_if(is_in_front));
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
    Land,
    Build,
    Select,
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
    brush: Brush,
    brush_size: u8,
    strength: u8,
    ground: GroundKind,
    species: u8,
    item: Option<Item>,
    facing: Facing,
    town_radius: u8,
    with_land: bool,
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
            brush: Brush::Raise,
            brush_size: 4,
            strength: 1,
            ground: GroundKind::Sand,
            species: 0,
            item: None,
            facing: Facing::South,
            town_radius: 7,
            with_land: false,
        }
    }
}

/// With the words that go with it.
type Preview = Result<(Command, Planned, String), CommandError>;

/// All that a preview depends on, but for where the trains are.
#[derive(PartialEq)]
struct Asked {
    tool: Tool,
    settings: Settings,
    holding: Option<Holding>,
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
    selected: Option<TileRect>,
    holding: Option<Holding>,
    /// The next click takes what it is on into the hand, instead of building.
    is_picking_up: bool,
    /// For the next town, if the player has typed one.
    town_name: String,
    /// On the map in this frame, before the tools draw their ghosts.
    shapes_before: usize,
}

impl Toolbox {
    pub fn take_up(&mut self, tool: Tool) {
        // A working level is shared by the railway's tools, and means something else to the others.
        let is_railway = |tool| !matches!(tool, Tool::Land | Tool::Build | Tool::Select);
        let lift = if is_railway(tool) && is_railway(self.tool) { self.settings.lift } else { 0 };
        *self = Self { tool, settings: Settings { lift, ..self.settings }, ..default() };
    }

    /// Puts down what is in hand, and then the tool. Says whether there was anything.
    pub fn back_out(&mut self) -> bool {
        let was_busy = self.tool != Tool::Inspect;
        if self.holding.take().is_none()
            && !std::mem::take(&mut self.is_picking_up)
            && self.selected.take().is_none()
        {
            self.take_up(Tool::Inspect);
        }
        was_busy
    }

    /// Whether a click or a drag proposes one command.
    fn proposes(&self) -> bool {
        match self.tool {
            Tool::Inspect | Tool::Line | Tool::Land => false,
            Tool::Select => self.holding.is_some(),
            _ => !self.is_picking_up,
        }
    }
}

fn shapes_on_map<T>(
    gui: &Gui,
    read: impl FnOnce(&mut dyn Iterator<Item = &egui::Shape>) -> T,
) -> T {
    gui.graphics(|layers| {
        let shapes =
            layers.get(LayerId::background()).into_iter().flat_map(|list| list.all_entries());
        read(&mut shapes.map(|shape| &shape.shape))
    })
}

fn count_shapes(gui: Res<Gui>, mut toolbox: ResMut<Toolbox>) {
    toolbox.shapes_before = shapes_on_map(&gui, |shapes| shapes.count());
}

fn keep_ghosts_clear(gui: Res<Gui>, pointer: Res<Pointer>, toolbox: Res<Toolbox>) {
    // A wash, such as a catchment, is far larger than what is built.
    let is_wash =
        |shape: &egui::Shape| matches!(shape, egui::Shape::Mesh(mesh) if mesh.vertices.len() > 100);
    let ghosts = shapes_on_map(&gui, |shapes| {
        shapes
            .skip(toolbox.shapes_before)
            .filter(|shape| !is_wash(shape))
            .map(egui::Shape::visual_bounding_rect)
            .collect()
    });
    widgets::keep_clear(&gui, ghosts, pointer.stroke.is_some());
}

fn mark_own_land(gui: Res<Gui>, play: Res<Play>, view: Res<View>) {
    let (world, painter) = (play.game.world(), gui.layer_painter(LayerId::background()));
    let area = view.camera.tiles_in_view(view.size, world);
    let tiles = play.game.company().land().filter(|&at| area.contains(at));
    Ghost { painter: &painter, view: &view, world }
        .wash(tiles.map(|at| (at, theme::ACCENT.gamma_multiply(0.5))));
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
    eyes.view.planned.clear();
    let Some(cursor) =
        stroke.map(|stroke| stroke.to).or(pointer.hover).filter(|_| toolbox.proposes())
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
        holding: toolbox.holding.clone(),
        spots: (from, to),
        changes: eyes.play.changes,
        second: gui.input(|input| input.time) as u64,
    };
    toolbox.preview.take_if(|(before, _)| *before != asked || is_finished);
    if toolbox.preview.is_none() {
        let preview = proposal::propose(game, &toolbox, (from, to), is_cut).map(|command| {
            let command = command?;
            let planned = game.prepare(&command)?;
            let words = words::describe(&texts, game, &command, &planned);
            Ok((command, planned, words))
        });
        toolbox.preview = Some((asked, preview));
    }
    let toolbox = &mut *toolbox;
    let Some((_, preview)) = &toolbox.preview else { return };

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
        Some(Ok((command, ..))) if is_finished => {
            requests.write(command.clone().into());
            if let Command::Build(Order::Paste(paste)) = command
                && paste.moved_from.is_some()
            {
                (toolbox.selected, toolbox.holding) = (Some(paste.area()), None);
            }
            toolbox.town_name.clear();
        }
        Some(Ok((command, planned, words))) => {
            ghost.command(command, planned);
            widgets::tag(&on_top, above, words.clone(), theme::CARD);
            if let Planned::Edit(edit) = planned {
                let raised = edit.changes.iter().filter_map(|change| {
                    if let Change::Structure(None, new) = change { *new } else { None }
                });
                eyes.view.planned = raised.collect();
            }
        }
        Some(Err(error)) if is_finished => {
            notices.refuse(texts.refusal(game, *error), error.place())
        }
        Some(Err(error)) => {
            from.iter().for_each(|from| ghost.thread(from.anchor, to.anchor));
            toolbox.holding.iter().for_each(|holding| {
                ghost.outline(holding.area_at(to.anchor.at), None, theme::LOSS)
            });
            ghost.refused(error.place().unwrap_or(to.anchor.at));
            if !notices.is_at_cursor() {
                widgets::tag(&on_top, above, texts.refusal(game, *error), theme::REFUSED);
            }
        }
    }
}
