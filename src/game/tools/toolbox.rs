//! The tool in hand, how it is set, and what it has hold of.

use bevy::prelude::*;
use ensen_planning::{StationDesign, StreetMode};
use ensen_world::generate::GroundKind;
use ensen_world::{
    Anchor, Brush, Facing, Height, RoadWish, Rubble, StationId, TilePos, TileRect, TrackWish, Zone,
};

use super::Preview;
use super::area::Holding;
use super::item::Item;
use super::preview::Asked;
use super::spot::Spot;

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
    Bus,
    Road,
    Land,
    Build,
    Select,
    Ruler,
}

/// What the signal tool sets. The last two are the editor's.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Marking {
    Signals,
    OneWay,
    SpeedLimit,
    Gateway,
}

/// What the track tool does.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum TrackWork {
    Lay,
    Widen,
    Raise,
    Wire,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Settings {
    /// The working level, in steps above the land.
    pub(super) lift: Height,
    pub(super) track: TrackWish,
    pub(super) track_work: TrackWork,
    /// Of track that is laid, or gone over.
    pub(super) is_wired: bool,
    /// By which a stretch is raised.
    pub(super) steps: Height,
    pub(super) station: StationDesign,
    /// `None` for everything.
    pub(super) rubble: Option<Rubble>,
    pub(super) road: RoadWish,
    /// That the road tool lays too.
    pub(super) road_rails: Option<StreetMode>,
    pub(super) street_mode: StreetMode,
    pub(super) marking: Marking,
    pub(super) limit_kmh: u16,
    pub(super) is_circular: bool,
    pub(super) brush: Brush,
    pub(super) brush_size: u8,
    pub(super) strength: u8,
    pub(super) ground: GroundKind,
    pub(super) species: u8,
    pub(super) item: Option<Item>,
    pub(super) facing: Facing,
    pub(super) town_radius: u8,
    /// Without one, it goes by the size.
    pub(super) town_density: Option<f32>,
    pub(super) highest_zone: Zone,
    pub(super) with_land: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            lift: 0,
            track: TrackWish { may_rework: true, ..default() },
            track_work: TrackWork::Lay,
            is_wired: true,
            steps: 3,
            rubble: None,
            station: Default::default(),
            road: RoadWish::default(),
            road_rails: None,
            street_mode: StreetMode::Bus,
            marking: Marking::Signals,
            limit_kmh: 40,
            is_circular: false,
            brush: Brush::Raise,
            brush_size: 4,
            strength: 1,
            ground: GroundKind::Sand,
            species: 0,
            item: None,
            facing: Facing::South,
            town_radius: 7,
            town_density: None,
            highest_zone: Zone::Houses,
            with_land: false,
        }
    }
}

#[derive(Resource, Default)]
pub struct Toolbox {
    pub tool: Tool,
    pub(super) settings: Settings,
    /// Where the drag began. It stays on the land when the view moves.
    pub(super) grabbed: Option<Spot>,
    pub(super) preview: Option<(Asked, Option<Preview>)>,
    /// Of the line being made.
    pub(super) stops: Vec<StationId>,
    pub(super) street_line: super::bus::Draft,
    /// That the next drag of track goes through.
    pub(super) pins: Vec<TilePos>,
    /// The part of a station that the next click moves.
    pub(super) moving: Option<Anchor>,
    pub(super) selected: Option<TileRect>,
    pub(super) holding: Option<Holding>,
    /// The next click takes what it is on into the hand, instead of building.
    pub(super) is_picking_up: bool,
    /// For the next town, if the player has typed one.
    pub(super) town_name: String,
    /// On the map in this frame, before the tools draw their ghosts.
    pub(super) shapes_before: usize,
}

impl Toolbox {
    pub fn take_up(&mut self, tool: Tool) {
        // A working level is shared by the railway's tools, and means something else to the others.
        let is_railway =
            |tool| !matches!(tool, Tool::Road | Tool::Land | Tool::Build | Tool::Select);
        let lift = if is_railway(tool) && is_railway(self.tool) { self.settings.lift } else { 0 };
        *self = Self { tool, settings: Settings { lift, ..self.settings }, ..default() };
    }

    pub fn move_station(&mut self, part: Anchor) {
        self.take_up(Tool::Station);
        self.moving = Some(part);
    }

    /// Puts down what is in hand, and then the tool. Says whether there was anything.
    pub fn back_out(&mut self) -> bool {
        let was_busy = self.tool != Tool::Inspect;
        if std::mem::take(&mut self.pins).is_empty()
            && self.holding.take().is_none()
            && !std::mem::take(&mut self.is_picking_up)
            && self.selected.take().is_none()
        {
            self.take_up(Tool::Inspect);
        }
        was_busy
    }

    /// Whether a click or a drag proposes one command.
    pub(super) fn proposes(&self) -> bool {
        match self.tool {
            Tool::Inspect | Tool::Line | Tool::Bus | Tool::Land | Tool::Ruler => false,
            Tool::Select => self.holding.is_some(),
            _ => !self.is_picking_up,
        }
    }
}
