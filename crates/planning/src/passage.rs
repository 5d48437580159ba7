//! One train's round with nothing in its way, driven by the game's own signalling and physics.

use ensen_world::StationId;
use ensen_world::track::{PieceId, Way};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use ensen_sim::dynamics::Traction;
use ensen_sim::track::{Leg, Run, TrackUsage};
use ensen_sim::{Claim, ClockTime, Game, LineId, READY_SECONDS, Service, TICK_SECONDS};

/// Track is free this many seconds of train time before the next train asks for it.
const MARGIN_SECONDS: f64 = 2.0;
/// A train that takes longer over one leg has stalled.
const LONGEST_LEG_TICKS: u32 = 100_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Moment {
    pub call: usize,
    /// Since leaving it.
    pub after: ClockTime,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Occupation {
    pub way: Way,
    pub from: Moment,
    pub until: Moment,
    /// The call that its leg leads to, or 0 for the platform that it starts from.
    pub leads_to: usize,
    /// The call whose platform this is part of.
    pub stand: Option<usize>,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Passage {
    /// By the call that it leaves: each station that it then passes or reaches, and how soon.
    pub timings: Vec<Vec<(StationId, ClockTime)>>,
    pub occupations: Vec<Occupation>,
}

/// A train on its way, and the track that it has not given back yet.
struct Drive<'a> {
    game: &'a Game,
    line: LineId,
    service: &'a Service,
    run: Run,
    held: Vec<Occupation>,
    passage: Passage,
}

/// With any portion that it has as it leaves a call, or with its host.
fn traction(game: &Game, line: LineId, call: usize) -> Option<Traction> {
    let (rail, catalogue) = (game.rail(), game.world().catalogue());
    let service = rail.service(line)?;
    let portions = rail.portions_of(line).filter_map(|it| rail.service(it));
    let portions = portions.filter(|it| it.coupled().is_some_and(|it| it.own_call(call).is_some()));
    let host = service
        .coupled()
        .and_then(|it| it.host_call(call))
        .and_then(|_| rail.service(service.line.coupled_to?));
    let own = service.line.formation.traction(catalogue);
    let both =
        portions.chain(host).map(|it| own.coupled_with(&it.line.formation.traction(catalogue)));
    Some(both.max_by(|a, b| a.length.total_cmp(&b.length)).unwrap_or(own))
}

impl Drive<'_> {
    fn station_of(&self, way: Way) -> Option<StationId> {
        Some(self.game.world().network().get(way.piece())?.platform?.station)
    }

    fn hold(&self, way: Way, from: Moment, leads_to: usize) -> Occupation {
        let until = Moment { call: self.service.line.call_count(), after: 0 };
        Occupation { way, from, until, leads_to, stand: None }
    }

    /// Comes onto its platform from off the track.
    fn enter(&mut self, call: usize) {
        let ready = Moment { call, after: -self.game.clock().on_face(READY_SECONDS) };
        let berth = self
            .run
            .ways()
            .map(|way| Occupation { stand: Some(call), ..self.hold(way, ready, call) });
        self.held = berth.collect();
    }

    fn reserve(&mut self, now: Moment, berth: &impl Fn(usize) -> Option<Way>) -> Option<()> {
        let (rail, calls) = (self.game.rail(), self.service.line.call_count());
        let leads_to = |leg: &Leg| if leg.call == 0 { calls } else { leg.call };
        let choices = rail.choices(self.line, &self.run);
        let is_wanted = |claim: &&Claim| {
            claim.legs().all(|leg| berth(leads_to(leg)).is_none_or(|it| it == leg.last()))
        };
        let parts = choices.iter().find(is_wanted).or(choices.first())?.parts();
        drop(choices);
        for (leg, part) in parts {
            let added = self.run.take(leg.clone(), part, rail.usage());
            let added: Vec<_> =
                leg.ways[added].iter().map(|&way| self.hold(way, now, leads_to(&leg))).collect();
            self.held.extend(added);
        }
        Some(())
    }

    /// From a call to the next.
    fn leg(&mut self, call: usize, berth: &impl Fn(usize) -> Option<Way>) -> Option<()> {
        let (clock, traction) = (self.game.clock(), traction(self.game, self.line, call)?);
        let longer = traction.length - self.run.motion.traction.length;
        if longer != 0.0 {
            let front = (self.run.motion.position + longer / 2.0).min(self.run.motion.end());
            self.run.re_form(traction, front);
        }
        let left = self.run.halts.pop_front()?.station;
        let at = |seconds: f64| Moment { call, after: clock.on_face(seconds) };
        let mut platforms: Vec<(StationId, [ClockTime; 2])> = Vec::new();
        for tick in 0..=LONGEST_LEG_TICKS {
            let (seconds, run) = (f64::from(tick) * TICK_SECONDS, &self.run);
            if run.halts.is_empty()
                && ((tick == 0 && run.cursor.is_at_berth()) || run.wants_track())
            {
                self.reserve(at(seconds), berth)?;
            }
            let (Self { run, held, passage, .. }, until) =
                (&mut *self, at(seconds + MARGIN_SECONDS));
            run.roll(false, |way| {
                let index = held.iter().position(|held| held.way.piece() == way.piece());
                passage
                    .occupations
                    .extend(index.map(|index| Occupation { until, ..held.remove(index) }));
            });
            let (position, sections) = (self.run.motion.position, self.run.motion.sections());
            let front = sections.get(sections.partition_point(|section| section.end < position));
            match (front.and_then(|section| self.station_of(section.tag)), platforms.last_mut()) {
                (Some(station), Some((last, times))) if *last == station => {
                    times[1] = at(seconds).after
                }
                (Some(station), _) => platforms.push((station, [at(seconds).after; 2])),
                (None, _) => {}
            }
            if let Some(&halt) = self.run.halts.front().filter(|halt| position >= halt.at) {
                platforms.retain(|(station, _)| ![left, halt.station].contains(station));
                let passes =
                    platforms.iter().map(|&(station, [first, last])| (station, (first + last) / 2));
                self.passage
                    .timings
                    .push(passes.chain([(halt.station, at(seconds).after)]).collect());
                self.arrive(call + 1, halt.station, until);
                return Some(());
            }
        }
        None
    }

    fn arrive(&mut self, call: usize, station: StationId, now: Moment) {
        let mut held = std::mem::take(&mut self.held);
        held.iter_mut()
            .filter(|it| self.station_of(it.way) == Some(station))
            .for_each(|it| it.stand = Some(call));
        self.held = held;
        if self.service.seconds_away(call) > 0.0 {
            self.passage
                .occupations
                .extend(self.held.drain(..).map(|it| Occupation { until: now, ..it }));
            if call < self.service.line.call_count() {
                self.enter(call);
            }
        }
    }
}

impl Passage {
    pub fn of(game: &Game, line: LineId) -> Option<Self> {
        let (mut passage, service) =
            (Self::through(game, line, |_| None)?, game.rail().service(line)?);
        // While it is coupled, it goes as its host does.
        if let Some((coupling, host)) = service.coupled().zip(service.line.coupled_to) {
            let host = Self::through(game, host, |_| None)?;
            for (call, timings) in passage.timings.iter_mut().enumerate() {
                coupling
                    .host_call(call)
                    .into_iter()
                    .for_each(|theirs| timings.clone_from(&host.timings[theirs]));
            }
        }
        Some(passage)
    }

    /// `berth` gives the last way of the one to take at a call, if that is not the usual one. A
    /// portion holds no track of its own while it is coupled.
    pub fn through(
        game: &Game,
        line: LineId,
        berth: impl Fn(usize) -> Option<Way>,
    ) -> Option<Self> {
        let service = game.rail().service(line)?;
        let (starts, calls) = (service.route.as_ref().ok()?.berths(0), service.line.call_count());
        let start = starts.iter().find(|leg| berth(0) == Some(leg.last())).unwrap_or(&starts[0]);
        let run = Run::in_berth(start.clone(), traction(game, line, 0)?, game.rail().usage(), 0);
        let mut drive =
            Drive { game, line, service, run, held: Vec::new(), passage: Self::default() };
        drive.enter(0);
        (0..calls).try_for_each(|call| drive.leg(call, &berth))?;
        let is_coupled = |moment: Moment| {
            service.coupled().is_some_and(|it| it.host_call(moment.call.min(calls - 1)).is_some())
        };
        drive.passage.occupations.extend(drive.held);
        drive.passage.occupations.retain(|held| !is_coupled(held.from) || !is_coupled(held.until));
        // In the street nothing is reserved for long, so there is nothing to plan.
        drive.passage.occupations.retain(|held| !held.way.piece().is_lane());
        Some(drive.passage)
    }

    /// From leaving a call to reaching the next.
    pub fn running(&self, call: usize) -> ClockTime {
        self.timings[call].last().map_or(0, |timing| timing.1)
    }
}

/// Every two uses of track that cannot be at the same time, and each with itself.
pub(super) fn for_each_rivalry<T>(
    uses: &[T],
    way: impl Fn(&T) -> Way,
    usage: &TrackUsage,
    mut visit: impl FnMut(&T, &T),
) {
    let mut users: FxHashMap<PieceId, SmallVec<&T, 8>> = FxHashMap::default();
    for later in uses {
        users.entry(way(later).piece()).or_default().push(later);
        let earlier = usage.needs(way(later)).filter_map(|piece| users.get(&piece)).flatten();
        earlier.for_each(|earlier| visit(earlier, later));
    }
}
