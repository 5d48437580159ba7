//! What the player is looking at.

use bevy::prelude::*;
use ensen_sim::{Game, LineId, Rider, VehicleId};
use ensen_view::Picked;
use ensen_world::StationId;

#[derive(Resource, Clone, Copy, Default, PartialEq)]
pub enum Selection {
    #[default]
    Nothing,
    Lines,
    RouteMap,
    Company,
    Scenario,
    Story,
    Translations,
    History,
    Line(LineId),
    /// The workbench, on this line's corridor.
    Diagram(LineId),
    Station(StationId),
    Train(VehicleId),
    /// From one station to another.
    Journey([StationId; 2], Rider),
    Place(Picked),
}

impl Selection {
    /// The diagram of whatever this is on, or from a diagram, nothing.
    pub fn diagram(self, game: &Game) -> Self {
        match self {
            Self::Diagram(_) => Self::Nothing,
            Self::Line(line) => Self::Diagram(line),
            Self::Train(id) if let Some(train) = game.fleet().get(id) => {
                Self::Diagram(train.duty.line)
            }
            _ => game.lines().next().map_or(Self::Lines, |(line, _)| Self::Diagram(line)),
        }
    }
}
