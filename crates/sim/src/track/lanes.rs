//! What signalling knows of lanes. A bus or a tram holds those just ahead of it, as far as its
//! driver must see to stop, so each follows the one before without signals.

use ensen_world::road::{Course, Lane};
use ensen_world::track::{PieceId, Way};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::dynamics::Stretch;
use crate::ids::{LineId, VehicleId};

/// In metres a second, among cars and in a tram's own lane.
pub(crate) const STREET_SPEED: f64 = 40.0 / 3.6;
const OWN_LANE_SPEED: f64 = 70.0 / 3.6;
/// By the eighths of a turn.
const TURNING_SPEEDS: [f64; 5] = [OWN_LANE_SPEED, 9.0, 6.0, 3.5, 3.5];

/// It has only the lanes that are in use, and no map in it is ever iterated.
#[derive(Clone, Debug, Default)]
pub(super) struct Lanes {
    /// With how often that room is in the vehicle's path.
    holders: FxHashMap<PieceId, (VehicleId, u8)>,
    /// The line of each leg that runs over it, in order.
    uses: FxHashMap<PieceId, SmallVec<LineId, 4>>,
    /// The few of those legs that cross over or are on the wrong side. Every vehicle asks after them.
    contrary: FxHashMap<Way, u32>,
}

fn room(id: PieceId) -> PieceId {
    Lane::of(id).room().way().piece()
}

#[inline]
fn is_contrary(way: Way) -> bool {
    way.is_backward() || Lane::of(way.piece()).course == Course::Crossover
}

pub(super) fn stretch(lane: Lane) -> Stretch {
    let limit = TURNING_SPEEDS[usize::from(lane.turn().unsigned_abs())];
    Stretch { length: lane.length_m(), limit, gradient: 0.0 }
}

impl Lanes {
    pub fn is_empty(&self) -> bool {
        self.holders.is_empty()
    }

    pub fn add_use(&mut self, line: LineId, way: Way) {
        let lines = self.uses.entry(way.piece()).or_default();
        lines.insert(lines.partition_point(|&other| other < line), line);
        if is_contrary(way) {
            *self.contrary.entry(way).or_default() += 1;
        }
    }

    pub fn remove_use(&mut self, line: LineId, way: Way) {
        let Some(lines) = self.uses.get_mut(&way.piece()) else { return };
        lines.remove(lines.partition_point(|&other| other < line));
        if lines.is_empty() {
            self.uses.remove(&way.piece());
        }
        match self.contrary.get_mut(&way) {
            Some(legs @ 2..) => *legs -= 1,
            _ => _ = self.contrary.remove(&way),
        }
    }

    pub fn lines_on(&self, id: PieceId) -> &[LineId] {
        self.uses.get(&id).map_or(&[], |lines| lines)
    }

    #[inline]
    pub fn is_used(&self, way: Way) -> bool {
        if is_contrary(way) {
            return self.contrary.contains_key(&way);
        }
        let wrong = self.contrary.get(&way.reversed()).map_or(0, |&legs| legs as usize);
        self.lines_on(way.piece()).len() > wrong
    }

    /// No tram comes the other way there, on its way back from a terminus.
    #[inline]
    pub fn is_refuge(&self, way: Way) -> bool {
        if self.contrary.is_empty() && !is_contrary(way) {
            return true;
        }
        let lane = Lane::of(way.piece());
        let crossover = Lane::straight(lane.at, lane.heading.opposite(), Course::Crossover);
        let is_crossed = lane.course == Course::Through
            && !lane.heading.is_diagonal()
            && self.is_used(crossover.way());
        lane.course != Course::Crossover && !is_crossed && !self.is_used(way.reversed())
    }

    pub fn holder(&self, id: PieceId) -> Option<VehicleId> {
        self.holders.get(&room(id)).map(|it| it.0)
    }

    pub fn reserve(&mut self, id: PieceId, vehicle: VehicleId) {
        let holder = self.holders.entry(room(id)).or_insert((vehicle, 0));
        holder.1 = holder.1.saturating_add((holder.0 == vehicle).into());
    }

    pub fn release(&mut self, id: PieceId, vehicle: VehicleId) {
        match self.holders.get_mut(&room(id)).filter(|held| held.0 == vehicle) {
            Some((_, times @ 2..)) => *times -= 1,
            Some(_) => _ = self.holders.remove(&room(id)),
            None => {}
        }
    }
}
