//! One line as the solver sees it: its times in steps, and the track that it holds at each platform
//! that it could take.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use ensen_sim::track::Leg;
use ensen_sim::{ClockTime, Game, LAYOVER_SECONDS, LineId};

use crate::Schedule;
use crate::passage::{Moment, Occupation, Passage};

/// A call, and the index of one of its berths.
pub(super) type Choice = (usize, usize);

pub(super) struct Pattern {
    pub id: LineId,
    pub schedule: Schedule,
    /// Of its interval.
    pub steps: usize,
    /// By call: the steps from leaving it to being ready to leave the next. A train with a portion
    /// that goes its own way keeps its times, so its whole trip is one leg.
    pub legs: Vec<usize>,
    /// Each with the choice of berth that it comes with, unless it comes with all.
    pub holds: Vec<(Occupation, Option<Choice>)>,
    /// The platforms to choose from, at each call that has several.
    pub platforms: BTreeMap<usize, BTreeMap<usize, u8>>,
}

/// Whether the solver moves its trips only as a whole.
pub(super) fn is_rigid(game: &Game, id: LineId) -> bool {
    let mut portions = game.rail().portions_of(id).filter_map(|it| game.rail().service(it));
    portions.any(|it| {
        it.coupled().is_some_and(|coupling| {
            (0..it.line.call_count()).any(|call| coupling.host_call(call).is_none())
        })
    })
}

impl Pattern {
    pub fn new(game: &Game, id: LineId, interval: ClockTime, grid: ClockTime) -> Option<Self> {
        let schedule = Schedule::of(game, id)?;
        let steps_in = |time: ClockTime| (time as usize).div_ceil(grid as usize);
        let mut legs: Vec<usize> =
            schedule.offsets.array_windows().map(|[left, ready]| steps_in(ready - left)).collect();
        let mut holds: Vec<_> =
            schedule.passage.occupations.iter().map(|&held| (held, None)).collect();
        if is_rigid(game, id) {
            let (round, layover) = (schedule.round_time(), game.clock().on_face(LAYOVER_SECONDS));
            let stay = Some((-round).rem_euclid(interval)).filter(|&it| it <= layover).unwrap_or(0);
            let portions: Vec<_> =
                game.rail().portions_of(id).filter_map(|it| Schedule::of(game, it)).collect();
            let all = portions
                .iter()
                .chain([&schedule])
                .flat_map(|it| it.passage.occupations.iter().map(move |held| (it, held)));
            let whole = all.map(|(it, held)| {
                let (span, is_last) = (it.span(held), held.until.call == it.line.call_count());
                let [from, until] = [span.start, span.end + if is_last { stay } else { 0 }]
                    .map(|after| Moment { call: 0, after });
                (Occupation { from, until, ..*held }, None)
            });
            holds = whole.collect();
            legs = vec![holds.iter().map(|it| steps_in(it.0.until.after)).max().unwrap_or(1)];
        }
        Some(Self {
            id,
            schedule,
            steps: (interval / grid) as usize,
            legs,
            holds,
            platforms: BTreeMap::new(),
        })
    }

    pub fn is_rigid(&self) -> bool {
        self.legs.len() < self.schedule.line.call_count()
    }

    /// Whether the train that ends one trip stays to make the next.
    pub fn turns_round(&self) -> bool {
        !self.schedule.line.is_one_way && self.schedule.seconds_away(0) == 0.0
    }

    /// A trip that comes back ends at the berth that the next starts from.
    fn place(&self, call: usize) -> usize {
        if self.schedule.line.is_one_way { call } else { call % self.legs.len() }
    }

    /// One leg to each, the usual first.
    fn berths(&self, place: usize) -> Vec<&Arc<Leg>> {
        let (route, mut seen) = (&self.schedule.route, BTreeSet::new());
        let legs = if place == self.legs.len() { &route.legs[0] } else { route.berths(place) };
        legs.iter().filter(|leg| seen.insert(leg.last())).collect()
    }

    /// Lets it take any of its platforms. Its times stay those of the usual ones.
    pub fn with_choices(mut self, game: &Game) -> Self {
        let places = if self.is_rigid() {
            0
        } else {
            self.legs.len() + usize::from(self.schedule.line.is_one_way)
        };
        let key = |held: &Occupation| (held.leads_to, held.way, held.from.after < 0);
        let mut variants: BTreeMap<Choice, Vec<Occupation>> = BTreeMap::new();
        // Calls that are not neighbours are varied in one run.
        let group =
            |place: usize| if place + 1 == places && places % 2 == 1 { 2 } else { place % 2 };
        let choices = (0..places)
            .flat_map(|place| (1..self.berths(place).len()).map(move |berth| (place, berth)));
        for (own, berth) in BTreeSet::from_iter(choices.map(|(place, berth)| (group(place), berth)))
        {
            let wanted = |place: usize| {
                Some(self.berths(place).get(if group(place) == own { berth } else { 0 })?.last())
            };
            let Some(passage) = Passage::through(game, self.id, |call| wanted(self.place(call)))
            else {
                continue;
            };
            for place in (0..places).filter(|&it| group(it) == own && berth < self.berths(it).len())
            {
                let near: Vec<_> = passage
                    .occupations
                    .iter()
                    .filter(|it| self.is_near(it, place))
                    .copied()
                    .collect();
                if near.iter().any(|held| Some(held.way) == wanted(place)) {
                    variants.insert((place, berth), near);
                }
            }
        }
        for (&(place, berth), near) in &variants {
            let keys: BTreeSet<_> = near.iter().map(key).collect();
            let platforms = [0, berth].map(|berth| (berth, self.berths(place)[berth].platform));
            self.platforms.entry(place).or_default().extend(platforms);
            for index in 0..self.holds.len() {
                let held = &self.holds[index].0;
                if self.is_near(held, place) && !keys.contains(&key(held)) {
                    self.holds[index].1.get_or_insert((place, 0));
                }
            }
        }
        let usual: BTreeMap<_, _> =
            self.holds.iter().map(|(held, choice)| (key(held), *choice)).collect();
        for (choice, near) in variants {
            let own = near
                .into_iter()
                .filter(|held| usual.get(&key(held)).is_none_or(|it| *it == Some((choice.0, 0))));
            self.holds.extend(own.map(|held| (held, Some(choice))));
        }
        self
    }

    /// On the leg to a call, or on the one from it.
    fn is_near(&self, held: &Occupation, place: usize) -> bool {
        self.place(held.leads_to) == place || (held.leads_to == place + 1 && held.from.after >= 0)
    }
}
