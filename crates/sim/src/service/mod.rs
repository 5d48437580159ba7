//! What companies offer. A *line* is stops, trains and a timetable as the player sets them up. Each
//! stop on one round of it is a *call*, and one such round, with a time at each call, is a *trip*.

mod line;
mod retime;
mod timetable;
mod trip;

use ensen_stored::at_most;
use ensen_world::{CompanyId, set_slot};
use serde::{Deserialize, Serialize};

pub use self::line::{Formation, Hold, Line, LineError, Stop};
pub use self::timetable::{Days, Period, Single, Timetable};
pub(crate) use self::trip::RECOVERY;
pub use self::trip::{Trip, TripId};
use crate::ids::LineId;

/// By id, each with its owner.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Lines(
    #[serde(deserialize_with = "at_most::<{ Line::MAX_LINES }, _, _>")]
    Vec<Option<(CompanyId, Line)>>,
);

impl Lines {
    pub fn get(&self, id: LineId) -> Option<&Line> {
        Some(&self.0.get(usize::from(id.0))?.as_ref()?.1)
    }

    pub fn owner(&self, id: LineId) -> Option<CompanyId> {
        Some(self.0.get(usize::from(id.0))?.as_ref()?.0)
    }

    pub fn iter(&self) -> impl Iterator<Item = (LineId, &Line)> {
        let slots = (0..=u16::MAX).map(LineId).zip(&self.0);
        slots.filter_map(|(id, slot)| Some((id, &slot.as_ref()?.1)))
    }

    pub fn set(&mut self, id: LineId, owner: CompanyId, line: Option<Line>) {
        set_slot(&mut self.0, id.0.into(), line.map(|line| (owner, line)));
    }
}
