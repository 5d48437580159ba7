//! Plays a scenario's story. An event is decided at the end of a tick, so that a new stage comes
//! before the verdict, and carried out at the start of the next, where commands are safe.

use ensen_world::{CompanyId, StationId, TilePos};

use super::Game;
use crate::clock::{Clock, ClockTime, DAY};

use crate::events::{Event, Payment, Story};
use crate::goal::Goal;
use crate::ledger::LedgerCategory;
use crate::storyline::{Consequence, Lesson, ScenarioEvent, Trigger};

impl Game {
    /// The events so far, in the order that they happened.
    pub fn story(&self) -> impl Iterator<Item = (&ScenarioEvent, ClockTime)> {
        let happened = self.state.story.happened.iter();
        happened.filter_map(|(name, time)| Some((self.rules().event(name)?, *time)))
    }

    /// Those that have been carried out.
    pub fn events_so_far(&self) -> usize {
        self.state.story.performed
    }

    fn consequences(&self) -> impl Iterator<Item = (&Consequence, ClockTime)> {
        self.story().flat_map(|(event, time)| event.then.iter().map(move |it| (it, time)))
    }

    pub fn lessons(&self) -> impl Iterator<Item = &Lesson> {
        self.consequences().filter_map(|(it, _)| {
            if let Consequence::Teach(lesson) = it { Some(lesson) } else { None }
        })
    }

    /// The last day for the goals, as things stand.
    pub fn deadline(&self) -> Option<u32> {
        let set = self.consequences().filter_map(|(it, time)| match *it {
            Consequence::AllowDays(days) => Some(Clock::day_of(time - 60).saturating_add(days)),
            _ => None,
        });
        set.last().or(self.rules().deadline)
    }

    /// Whether the player can buy some stock now.
    pub fn offers(&self, stock: u8) -> bool {
        let ensen_world::Stock { name, since, .. } =
            &self.world.catalogue().stock[usize::from(stock)];
        let unlocks = |it: &Consequence| matches!(it, Consequence::Unlock(own) if own == name);
        match self.rules().events.iter().flat_map(|event| &event.then).any(unlocks) {
            true => self.consequences().any(|(it, _)| unlocks(it)),
            false => {
                self.rules().offers(stock)
                    && self.year().is_none_or(|year| since.is_none_or(|it| it <= year))
            }
        }
    }

    /// Once a minute. Each event sees those before it in the list.
    pub(super) fn decide_events(&mut self, is_on_the_hour: bool) {
        for index in 0..self.rules().events.len() {
            let ScenarioEvent { name, when, .. } = &self.rules().events[index];
            if self.state.story.time_of(name).is_none()
                && when.iter().all(|trigger| self.holds(trigger, is_on_the_hour))
            {
                let happening = (name.clone(), self.clock().now());
                self.state.story.happened.push(happening);
            }
        }
    }

    fn holds(&self, trigger: &Trigger, is_on_the_hour: bool) -> bool {
        let (now, midnight) = (self.clock().now(), |day: u32| (i64::from(day) - 1) * DAY);
        let mut served = self.demand().stations().filter(|(_, it)| it.is_served && !it.is_stop);
        match trigger {
            &Trigger::Day(day) => now >= midnight(day),
            &Trigger::Time(day, time) => now >= midnight(day) + time.seconds(),
            Trigger::Met(goal) => is_on_the_hour && self.standing(goal).is_met,
            Trigger::GoalsMet => is_on_the_hour && self.outcome().is_none() && self.are_goals_met(),
            Trigger::StationOpens(name) => served.any(|(id, station)| {
                self.world.station_name(id) == name
                    || self.world.town_of(station.at).is_some_and(|town| town.name == *name)
            }),
            &Trigger::StationNear(at, tiles) => {
                served.any(|(_, it)| it.at.centre().distance(at.centre()) <= tiles.into())
            }
            Trigger::After(event) => self.state.story.time_of(event).is_some(),
            Trigger::HoursAfter(event, hours) => self
                .state
                .story
                .time_of(event)
                .is_some_and(|time| now >= time + i64::from(*hours) * 3600),
        }
    }

    /// The first that has been decided and not yet carried out. Says whether there was one.
    #[inline]
    pub(super) fn perform_event(&mut self) -> bool {
        let story = &mut self.state.story;
        let Some((name, _)) = story.happened.get(story.performed).cloned() else { return false };
        story.performed += 1;
        self.rules().event(&name).cloned().into_iter().for_each(|event| self.perform(event));
        true
    }

    fn perform(&mut self, event: ScenarioEvent) {
        // A command begins the stream of events anew, so all else is reported after the last.
        let failed: Vec<_> =
            event.then.iter().filter(|it| self.bring_about(it).is_none()).collect();
        for consequence in &event.then {
            if let &Consequence::Grant(sum) = consequence {
                self.events.report(Event::Paid(Payment::new(
                    CompanyId::PLAYER,
                    LedgerCategory::Grants,
                    sum,
                )));
            }
        }
        let on_map = |at: Option<TilePos>| at.filter(|&at| self.world.area().contains(at));
        for consequence in failed {
            self.events
                .tell(Story::PlanDropped, on_map(consequence.tiles().map(|[first, _]| first)));
        }
        if event.then.iter().any(|it| !matches!(it, Consequence::Teach(_))) {
            self.events.tell(Story::Event(event.name.clone()), on_map(event.place()));
        }
        self.pass_on_events();
    }

    /// Begins to count departures from the towns that goals ask about.
    pub(super) fn watch_towns(&mut self) {
        let rules = &self.state.rules;
        let triggers = rules.events.iter().flat_map(|event| &event.when).filter_map(Trigger::goal);
        for goal in rules.all_goals().chain(triggers) {
            if let Goal::Frequency { town, .. } = goal {
                self.state.story.departures.entry(town.clone()).or_default();
            }
        }
    }

    pub(super) fn note_departure(&mut self, station: StationId) {
        let now = self.clock().now();
        if let Some(town) = self.state.demand.at(station).and_then(|it| self.world.town_of(it.at)) {
            self.state.story.note_departure(&town.name, now);
        }
    }
}
