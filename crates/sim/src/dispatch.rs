//! One tick in the life of a train: running, calling, and setting off again.

use crate::entry::READY_SECONDS;
use crate::interlocking::Blockers;
use crate::jams::IMPATIENT_TICKS;
use crate::train::Run;
use crate::{ClockTime, Event, Game, TICKS_PER_SECOND, TrainId, Wait};

/// With longer than this to wait, it leaves the track.
pub(crate) const LAYOVER_SECONDS: f64 = 150.0;
const RETRY_TICKS: u64 = 2;

impl Game {
    #[inline]
    pub(crate) fn drive(&mut self, id: TrainId) {
        let tick = self.state.clock.tick;
        let train = self.state.train_mut(id);
        let is_awake = tick >= train.asleep_until;
        let Some(run) = &mut train.run else {
            if is_awake {
                self.enter_service(id);
            }
            return;
        };
        self.tally.ticks_on_track += 1;
        run.previous = run.motion.position;
        if run.standing_at().is_some() {
            if !is_awake || !self.depart(id) {
                return;
            }
        } else if is_awake && run.wants_track() && !train.is_held {
            let wait = self.ask_for_track(id).err();
            self.set_wait(id, wait, RETRY_TICKS);
        }
        self.roll(id);
    }

    #[inline]
    fn roll(&mut self, id: TrainId) {
        let clock = self.state.clock;
        let train = self.state.train_mut(id);
        let Some(run) = &mut train.run else { return };
        run.roll(train.is_held, |way| self.layout.release(way.piece()));
        self.tally.metres += run.motion.position - run.previous;
        self.tally.ticks_moving += u64::from(run.motion.position > run.previous);
        if let Some(halt) = run.halts.front_mut().filter(|halt| run.motion.position >= halt.at) {
            halt.arrived = Some(clock.now());
            self.events.push(Event::Arrived {
                train: id,
                station: halt.station,
                platform: halt.platform,
            });
            train.wait = Some(Wait::Boarding);
            let call = halt.call;
            if call == 0 {
                train.slot = None;
            }
            self.state.service_mut(id.line).time(id.number, (call, 0), clock.tick);
            self.let_off(id);
        }
    }

    pub(crate) fn set_wait(&mut self, id: TrainId, wait: Option<Wait>, ticks: u64) {
        let tick = self.state.clock.tick;
        let train = self.state.train_mut(id);
        train.asleep_until = if wait.is_some() { tick + ticks } else { tick };
        let is_blocked = matches!(wait, Some(Wait::Track(_)));
        train.blocked_since = is_blocked.then(|| train.blocked_since.unwrap_or(tick));
        train.wait = wait;
    }

    /// Sleeps until a time, but wakes now and then to see whether it is in anyone's way.
    pub(crate) fn wait_until(&mut self, id: TrainId, wait: Wait, time: ClockTime) {
        let clock = self.state.clock;
        let ticks = (time - clock.now()).max(0) as u64 * TICKS_PER_SECOND / u64::from(clock.rate);
        self.set_wait(
            id,
            Some(wait),
            ticks.saturating_sub(TICKS_PER_SECOND).clamp(1, 10 * TICKS_PER_SECOND),
        );
    }

    fn ask_for_track(&mut self, id: TrainId) -> Result<(), Wait> {
        if self.run(id).is_some_and(|run| run.is_adrift) && !self.find_the_line(id) {
            return Err(Wait::NoRoute);
        }
        let to_wait = |blockers: Blockers| {
            if blockers.is_empty() { Wait::NoRoute } else { Wait::Track(blockers) }
        };
        self.reserve_onward(id).map_err(to_wait)
    }

    /// Sets off from a stop, if it is time and the track is free.
    fn depart(&mut self, id: TrainId) -> bool {
        let Some(&halt) = self.run(id).and_then(Run::standing_at) else { return false };
        let clock = self.state.clock;
        if halt.call == 0 {
            self.take_slot(id);
        }
        if self.is_at_end_of_line(id) && self.is_awaited(id, IMPATIENT_TICKS) {
            self.step_aside(id);
            self.set_wait(id, Some(Wait::Spacing), 10 * TICKS_PER_SECOND);
            return false;
        }
        if let Some((wait, until)) = self.reason_to_stay(id, &halt) {
            let spare = until - clock.now();
            let is_idle = halt.call == 0 && matches!(wait, Wait::Departure(_) | Wait::NoService);
            let is_in_the_way =
                || spare > clock.on_face(1.5 * READY_SECONDS) && self.is_awaited(id, 0);
            if is_idle && (spare > clock.on_face(LAYOVER_SECONDS) || is_in_the_way()) {
                self.stable(id);
            }
            self.wait_until(id, wait, until);
            return false;
        }
        let holds_no_more =
            self.run(id).is_some_and(|run| run.halts.len() == 1 && run.cursor.is_at_berth());
        if holds_no_more && let Err(wait) = self.ask_for_track(id) {
            self.set_wait(id, Some(wait), RETRY_TICKS);
            return false;
        }
        let service = self.state.service_mut(id.line);
        service.last_departures[halt.call] = Some(clock.now());
        service.time(id.number, (halt.call, 1), clock.tick);
        let times = service.plan.as_ref().map(|plan| &plan.running_seconds);
        service.running_seconds += times.map_or(0.0, |times| times[(halt.call + 1) % times.len()]);
        service.trains[usize::from(id.number)].run.as_mut().and_then(|run| run.halts.pop_front());
        self.set_wait(id, None, 0);
        self.take_on(id, &halt);
        self.events.push(Event::Departed { train: id, station: halt.station });
        true
    }

    /// Whether a train on the track has been waiting for it for more than `ticks`.
    pub(crate) fn is_awaited(&self, id: TrainId, ticks: u64) -> bool {
        let berth = self.run(id).map(|run| run.cursor.leg.last().piece());
        let sharing = self.trains_using(berth.into_iter()).filter(|(_, train)| train.run.is_some());
        let mut blockers =
            sharing.filter_map(|(_, train)| train.blockers_after(ticks, self.state.clock.tick));
        blockers.any(|blockers| blockers.contains(&id))
    }
}
