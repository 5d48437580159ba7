//! The calls of one trip. Call 0 is leaving the first stop. The trip ends at call
//! [`Line::call_count`], which a train on the track knows as call 0 again.

use ensen_world::StationId;

use super::{Line, Stop};

impl Line {
    /// One for each leg of a trip.
    #[inline]
    pub fn call_count(&self) -> usize {
        match (self.is_circular, self.is_one_way) {
            (true, _) => self.stops.len(),
            (_, true) => self.stops.len() - 1,
            _ => 2 * self.stops.len() - 2,
        }
    }

    /// The legs up to its last stop, or round its circle.
    pub fn legs_out(&self) -> usize {
        self.stops.len() - usize::from(!self.is_circular)
    }

    pub fn is_out_and_back(&self) -> bool {
        !self.is_circular && !self.is_one_way
    }

    /// The stop of a call. Calls count on for ever, round after round.
    #[inline]
    pub fn call(&self, call: usize) -> &Stop {
        &self.stops[self.stop_of(call)]
    }

    /// The stop of a call as a train comes to it.
    #[inline]
    pub fn arrival(&self, call: usize) -> &Stop {
        self.call(if call == 0 { self.call_count() } else { call })
    }

    #[inline]
    pub fn stop_of(&self, call: usize) -> usize {
        if self.is_one_way {
            return call.min(self.stops.len() - 1);
        }
        let call = call % self.call_count();
        if call < self.stops.len() { call } else { self.call_count() - call }
    }

    /// Whether a call is at a stop that it has made already, on the way out.
    pub fn is_on_way_back(&self, call: usize) -> bool {
        call % self.call_count() >= self.stops.len()
    }

    /// Whether a call is at either end of a line that is no circle.
    pub fn turns_back_at(&self, call: usize) -> bool {
        !self.is_circular && call.is_multiple_of(self.stops.len() - 1)
    }

    /// Where a train that leaves `call` is bound.
    pub fn destination(&self, call: usize) -> StationId {
        let is_outward = !self.is_circular && call + 1 < self.stops.len();
        self.stops[if is_outward { self.stops.len() - 1 } else { 0 }].station
    }

    /// Those that a call may use. None listed means any.
    pub fn platforms(&self, call: usize) -> &[u8] {
        let stop = self.call(call);
        let differs = self.is_on_way_back(call) && !stop.platforms_back.is_empty();
        if differs { &stop.platforms_back } else { &stop.platforms }
    }

    /// For each of its legs, the same leg of a line that starts from the same stop. They share the
    /// legs until they part, and the same ones on the way back.
    pub fn legs_shared_with(&self, other: &Self) -> Vec<Option<usize>> {
        let is_same = |&call: &usize| self.call(call).station == other.call(call).station;
        let stops = (0..=self.legs_out().min(other.legs_out())).take_while(is_same).count();
        let (shared, count) = (stops.saturating_sub(1), self.call_count());
        let come_back = self.is_out_and_back() && other.is_out_and_back();
        let same = |call| match count - call {
            _ if call < shared => Some(call),
            left => (come_back && left <= shared).then(|| other.call_count() - left),
        };
        (0..count).map(same).collect()
    }
}
