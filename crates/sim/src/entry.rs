//! Coming onto the track and leaving it. There are no depots: trains appear at a platform.

use std::sync::Arc;

use crate::game::Service;
use crate::interlocking::Blockers;
use crate::plan::Leg;
use crate::train::Run;
use crate::{Game, Plan, TICKS_PER_SECOND, TrainId, Wait};

/// A train comes onto its platform this many seconds of train time before it leaves.
pub(crate) const READY_SECONDS: f64 = 30.0;

impl Game {
    /// Puts a train on a platform, if it is due and there is room for it to go on from there.
    pub(crate) fn enter_service(&mut self, id: TrainId) {
        let (clock, slot) = (self.state.clock, self.slot_for(id));
        let Some(Service { line, plan, trains, .. }) = self.service(id.line) else { return };
        let train = &trains[usize::from(id.number)];
        let plan = match plan {
            _ if train.is_held => return self.set_wait(id, Some(Wait::Held), 1),
            Err(_) => return self.set_wait(id, Some(Wait::NoRoute), TICKS_PER_SECOND),
            _ if slot.is_none() && line.timetable.is_some() => {
                return self.set_wait(id, Some(Wait::NoService), TICKS_PER_SECOND);
            }
            Ok(plan) => plan,
        };
        // Without a timetable, a line's trains start spread along it.
        let spread = if slot.is_some() {
            0
        } else {
            usize::from(id.number) * plan.legs.len() / trains.len()
        };
        let call = train.returns_at.filter(|&call| call < plan.legs.len()).unwrap_or(spread);
        if let Some(due) = slot.map(|slot| slot + line.time_to(call, plan, &clock)) {
            let ready = due - clock.on_face(READY_SECONDS);
            if clock.now() < ready {
                return self.wait_until(id, Wait::Departure(due), ready);
            }
        }
        match self.free_berth(id, plan, call, slot.is_none()) {
            Ok(leg) => self.put_on_track(id, leg),
            Err(blockers) => self.set_wait(id, Some(Wait::Track(blockers)), TICKS_PER_SECOND),
        }
    }

    /// At `call`, or if the train may start anywhere, at the next call that has one.
    fn free_berth(
        &self,
        id: TrainId,
        plan: &Plan,
        call: usize,
        may_start_anywhere: bool,
    ) -> Result<Arc<Leg>, Blockers> {
        let calls = (call..call + if may_start_anywhere { plan.legs.len() } else { 1 })
            .map(|call| call % plan.legs.len());
        let mut legs = calls
            .flat_map(|call| &plan.legs[call])
            .filter(|leg| leg.call == 0 || !may_start_anywhere || self.can_wait_at(plan, leg));
        let mut blockers = Blockers::new();
        let free = legs.find(|leg| {
            let berth = || leg.berth().iter().map(|way| way.piece());
            let blocker = berth().find_map(|piece| self.layout.holder(piece));
            let blocker = blocker
                .or_else(|| self.would_jam(id, (leg, leg.ways.len()), false))
                .or_else(|| self.waiting_for_any_of(berth()));
            blockers.extend(blocker.filter(|blocker| !blockers.contains(blocker)));
            blocker.is_none()
        });
        free.cloned().ok_or(blockers)
    }

    fn put_on_track(&mut self, id: TrainId, leg: Arc<Leg>) {
        let formation = self.state.service_mut(id.line).line.formation;
        leg.berth().iter().for_each(|way| self.layout.reserve(way.piece(), id));
        let run = Run::in_berth(leg, formation, self);
        let train = self.state.train_mut(id);
        (train.run, train.returns_at) = (Some(run), None);
        self.take_slot(id);
        self.set_wait(id, Some(Wait::Boarding), 1);
    }

    /// Takes a train off the track.
    pub(crate) fn stable(&mut self, id: TrainId) {
        self.turn_out(id);
        let train = self.state.train_mut(id);
        (train.blocked_since, train.timed_from) = (None, None);
        let sections = train.run.take().into_iter().flat_map(|run| run.motion.sections().clone());
        sections.for_each(|section| self.layout.release(section.tag.piece()));
    }
}
