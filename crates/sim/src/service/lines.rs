//! All the lines, and how they belong together.

use std::collections::{BTreeMap, BTreeSet};

use ensen_stored::at_most;
use ensen_world::{CompanyId, set_slot};
use serde::{Deserialize, Serialize};

use super::{Line, LineError};
use crate::ids::LineId;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Lines {
    /// By id, each with its owner.
    #[serde(deserialize_with = "at_most::<{ Line::MAX_LINES }, _, _>")]
    slots: Vec<Option<(CompanyId, Line)>>,
    /// Each pattern and each portion, after the line that it follows.
    followers: BTreeSet<(LineId, LineId)>,
}

impl Line {
    fn leader(&self) -> Option<LineId> {
        self.pattern_of.or(self.coupled_to)
    }

    /// With what a pattern takes from its line.
    pub fn following(self, leader: &Self) -> Self {
        Self { formation: leader.formation, yard: leader.yard, trains: 0, ..self }
    }

    /// The lines of one company, numbered from 0, with each pattern following its line. Only one
    /// that follows another can be at fault.
    pub fn related(all: Vec<Self>) -> Vec<Result<Self, LineError>> {
        let (mut lines, owner) = (Lines::default(), CompanyId::PLAYER);
        let own = |line: &Self| match line.pattern_of.and_then(|head| all.get(usize::from(head.0)))
        {
            Some(head) => line.clone().following(head),
            None => line.clone(),
        };
        let mut order: Vec<_> = (0..).map(LineId).zip(all.iter().map(own)).collect();
        order.sort_by_key(|(_, line)| (line.coupled_to.is_some(), line.pattern_of.is_some()));
        let mut checked = BTreeMap::new();
        for (id, line) in order {
            let outcome = lines.check(id, owner, Some(&line));
            lines.set(id, owner, outcome.ok().map(|()| line.clone()));
            checked.insert(id, outcome.map(|()| line));
        }
        checked.into_values().collect()
    }
}

impl Lines {
    #[inline]
    pub fn get(&self, id: LineId) -> Option<&Line> {
        Some(&self.slots.get(usize::from(id.0))?.as_ref()?.1)
    }

    pub fn owner(&self, id: LineId) -> Option<CompanyId> {
        Some(self.slots.get(usize::from(id.0))?.as_ref()?.0)
    }

    pub fn iter(&self) -> impl Iterator<Item = (LineId, &Line)> {
        let slots = (0..=u16::MAX).map(LineId).zip(&self.slots);
        slots.filter_map(|(id, slot)| Some((id, &slot.as_ref()?.1)))
    }

    /// Its patterns take on its formation and its yard.
    pub fn set(&mut self, id: LineId, owner: CompanyId, line: Option<Line>) {
        if let Some(leader) = self.get(id).and_then(Line::leader) {
            self.followers.remove(&(leader, id));
        }
        if let Some(line) = &line {
            self.followers.extend(line.leader().map(|leader| (leader, id)));
            for pattern in self.patterns_of(id).collect::<Vec<_>>() {
                let slot = &mut self.slots[usize::from(pattern.0)];
                *slot = slot.take().map(|(owner, it)| (owner, it.following(line)));
            }
        }
        set_slot(&mut self.slots, id.0.into(), line.map(|line| (owner, line)));
    }

    /// The line whose trains run it: itself, unless it is a pattern.
    #[inline]
    pub fn head(&self, id: LineId) -> LineId {
        self.get(id).and_then(|line| line.pattern_of).unwrap_or(id)
    }

    #[inline]
    fn followers_of(&self, id: LineId) -> impl Iterator<Item = LineId> + Clone {
        self.followers.range((id, LineId(0))..=(id, LineId(u16::MAX))).map(|pair| pair.1)
    }

    #[inline]
    pub fn patterns_of(&self, id: LineId) -> impl Iterator<Item = LineId> + Clone {
        self.followers_of(id).filter(move |&other| self.head(other) == id)
    }

    #[inline]
    pub fn portions_of(&self, id: LineId) -> impl Iterator<Item = LineId> + Clone {
        self.followers_of(id).filter(move |&other| self.head(other) != id)
    }

    /// All that are run by the same trains, their own line first.
    #[inline]
    pub fn family(&self, id: LineId) -> impl Iterator<Item = LineId> + Clone {
        std::iter::once(self.head(id)).chain(self.patterns_of(self.head(id)))
    }

    /// All that share trains with it or are coupled to those, each before any that follows it.
    pub fn relations(&self, id: LineId) -> Vec<LineId> {
        let host = self.get(id).and_then(|line| line.coupled_to).unwrap_or(id);
        let portions = self.family(host).flat_map(|it| self.portions_of(it));
        self.family(host).chain(portions).collect()
    }

    /// Whether a line, or none, could stand at `id` among the others.
    pub fn check(
        &self,
        id: LineId,
        owner: CompanyId,
        line: Option<&Line>,
    ) -> Result<(), LineError> {
        let has_patterns = self.patterns_of(id).next().is_some();
        let Some(line) = line else { return (!has_patterns).ok_or(LineError::HasPatterns) };
        (!has_patterns || line.timetable.is_some()).ok_or(LineError::NeedsTimetable)?;
        let is_leader = |other: LineId| {
            other != id
                && self.owner(other) == Some(owner)
                && self.get(other).is_some_and(|it| it.coupled_to.is_none())
        };
        if let Some(head) = line.pattern_of {
            let leader = self
                .get(head)
                .filter(|it| is_leader(head) && it.pattern_of.is_none() && !has_patterns);
            let leader = leader.ok_or(LineError::Pattern)?;
            leader.timetable.is_some().ok_or(LineError::NeedsTimetable)?;
            (line.clone().following(leader) == *line).ok_or(LineError::Pattern)?;
        }
        // A host that has been closed leaves its portions to run alone.
        let is_portion = |host: LineId| {
            (is_leader(host) || (host != id && self.get(host).is_none()))
                && (line.pattern_of, line.yard) == (None, None)
                && self.followers_of(id).next().is_none()
        };
        line.coupled_to.is_none_or(is_portion).ok_or(LineError::Portion)
    }

    pub fn is_sound(&self) -> bool {
        let followers = self.iter().filter_map(|(id, line)| Some((line.leader()?, id)));
        followers.collect::<BTreeSet<_>>() == self.followers
            && self.iter().all(|(id, line)| {
                self.owner(id).is_some_and(|owner| self.check(id, owner, Some(line)).is_ok())
            })
    }
}
