//! One train's round with nothing in its way, driven by the game's own signalling and physics.

use ensen_world::StationId;
use ensen_world::track::{PieceId, Way};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use ensen_sim::track::{Run, TrackUsage};
use ensen_sim::{ClockTime, Game, LineId, READY_SECONDS, TICK_SECONDS};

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
    /// The call whose platform this is part of.
    pub stand: Option<usize>,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Passage {
    /// By the call that it leaves: each station that it then passes or reaches, and how soon.
    pub timings: Vec<Vec<(StationId, ClockTime)>>,
    pub occupations: Vec<Occupation>,
}

impl Passage {
    pub fn of(game: &Game, line: LineId) -> Option<Self> {
        let (service, clock) = (game.rail().service(line)?, game.clock());
        let (route, calls) = (service.route.as_ref().ok()?, service.line.call_count());
        let (rail, traction) =
            (game.rail(), service.line.formation.traction(game.world().catalogue()));
        let mut run = Run::in_berth(route.legs[0][0].clone(), traction, rail.usage(), clock.now());
        let station_of =
            |way: Way| Some(game.world().network().get(way.piece())?.platform?.station);
        let end = Moment { call: calls, after: 0 };
        let hold = |way: Way, from: Moment| Occupation { way, from, until: end, stand: None };
        let ready = Moment { call: 0, after: -clock.on_face(READY_SECONDS) };
        let berth = run.cursor.leg.berth().iter();
        let mut held: Vec<_> =
            berth.map(|&way| Occupation { stand: Some(0), ..hold(way, ready) }).collect();
        let mut passage = Self::default();
        for call in 0..calls {
            let left = run.halts.pop_front()?.station;
            let at = |seconds: f64| Moment { call, after: clock.on_face(seconds) };
            let mut platforms: Vec<(StationId, [ClockTime; 2])> = Vec::new();
            for tick in 0..=LONGEST_LEG_TICKS {
                let seconds = f64::from(tick) * TICK_SECONDS;
                if run.halts.is_empty()
                    && ((tick == 0 && run.cursor.is_at_berth()) || run.wants_track())
                {
                    let parts = rail.choices(line, &run).first()?.parts();
                    for (leg, part) in parts {
                        let added = run.take(leg, part, rail.usage());
                        held.extend(
                            run.cursor.leg.ways[added].iter().map(|&way| hold(way, at(seconds))),
                        );
                    }
                }
                run.roll(false, |way| {
                    let index = held.iter().position(|held| held.way.piece() == way.piece());
                    let until = at(seconds + MARGIN_SECONDS);
                    passage
                        .occupations
                        .extend(index.map(|index| Occupation { until, ..held.remove(index) }));
                });
                let (position, sections) = (run.motion.position, run.motion.sections());
                let front =
                    sections.get(sections.partition_point(|section| section.end < position));
                match (front.and_then(|section| station_of(section.tag)), platforms.last_mut()) {
                    (Some(station), Some((last, times))) if *last == station => {
                        times[1] = at(seconds).after
                    }
                    (Some(station), _) => platforms.push((station, [at(seconds).after; 2])),
                    (None, _) => {}
                }
                let Some(halt) = run.halts.front().filter(|halt| position >= halt.at) else {
                    continue;
                };
                let berth =
                    held.iter_mut().filter(|held| station_of(held.way) == Some(halt.station));
                berth.for_each(|held| held.stand = Some(call + 1));
                platforms.retain(|(station, _)| ![left, halt.station].contains(station));
                let passes =
                    platforms.iter().map(|&(station, [first, last])| (station, (first + last) / 2));
                passage.timings.push(passes.chain([(halt.station, at(seconds).after)]).collect());
                break;
            }
            passage.timings.get(call)?;
        }
        passage.occupations.extend(held);
        Some(passage)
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
