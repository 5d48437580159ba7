//! What the list of a player's steps says of each.

use ensen_world::{Brush, Change, Order, World};

use super::{Command, Effect, LineChange};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    Track,
    Station,
    Rebuilding,
    Loop,
    Signal,
    Demolition,
    Renaming,
    Brush(Brush),
    Structure,
    Sale,
    Trees,
    Road,
    Town,
    Paste,
    Move,
    NewLine,
    ClosedLine,
    Timetable,
    Stops,
    Trains,
    /// Its name or its colour.
    Line,
    Scenario,
    Mishaps,
    Land,
    Loan,
    Fares,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Step {
    pub action: Action,
    /// The names of the lines, stations or towns that it was done to.
    pub subjects: Vec<String>,
}

impl Step {
    /// `undo` is the effect that takes the command back, which has just been carried out.
    pub(super) fn of(command: &Command, undo: &Effect, world: &World) -> Self {
        let action = match (command, undo) {
            (Command::Build(order) | Command::Commission(order), _) => action_of(order),
            (Command::JoinStations(..), _) => Action::Rebuilding,
            (Command::Renew(_), _) => Action::Trains,
            (_, Effect::Line(change)) => change.action_undone(),
            (Command::SetMishaps(_), _) => Action::Mishaps,
            (_, Effect::Rules { .. }) => Action::Scenario,
            (_, Effect::Deeds { .. }) => Action::Land,
            (_, Effect::Loan(_)) => Action::Loan,
            _ => Action::Fares,
        };
        let name = |change: &Change| match change {
            Change::Station(_, now, before) => Some(now.as_ref().or(before.as_ref())?.name.clone()),
            Change::Town(now, before) => Some(now.as_ref().or(before.as_ref())?.name.clone()),
            Change::Piece(_, now, _) if matches!(action, Action::Station | Action::Rebuilding) => {
                Some(world.station(now.as_ref()?.platform?.station)?.name.clone())
            }
            _ => None,
        };
        let mut step = Self { action, subjects: Vec::new() };
        match undo {
            Effect::Line(change) => step
                .name(change.old.iter().chain(&change.new).take(1).map(|line| line.name.clone())),
            Effect::Edit(edit) | Effect::Join { edit, .. } | Effect::Work { edit, .. } => {
                step.name(edit.changes.iter().filter_map(name))
            }
            _ => {}
        }
        step
    }

    fn name(&mut self, names: impl IntoIterator<Item = String>) {
        for name in names {
            if !self.subjects.contains(&name) {
                self.subjects.push(name);
            }
        }
    }

    /// What comes last is what the rest was done for, as a loop is built for a timetable.
    pub(super) fn then(mut self, next: Self) -> Self {
        let is_on_lines =
            |step: &Self| matches!(step.action, Action::Timetable | Action::Stops | Action::Trains);
        if self.action != next.action && !(is_on_lines(&self) && is_on_lines(&next)) {
            return next;
        }
        self.name(next.subjects);
        Self {
            action: if self.action == Action::Timetable { self.action } else { next.action },
            ..self
        }
    }
}

impl LineChange {
    fn action_undone(&self) -> Action {
        let (Some(now), Some(before)) = (&self.old, &self.new) else {
            return if self.old.is_some() { Action::NewLine } else { Action::ClosedLine };
        };
        let [stations, stations_before] =
            [now, before].map(|line| line.stops.iter().map(|stop| stop.station));
        if (&now.timetable, &now.cancelled, &now.extras)
            != (&before.timetable, &before.cancelled, &before.extras)
        {
            Action::Timetable
        } else if !stations.eq(stations_before) || now.call_count() != before.call_count() {
            Action::Stops
        } else if (now.formation, now.trains, now.yard, now.coupled_to)
            != (before.formation, before.trains, before.yard, before.coupled_to)
        {
            Action::Trains
        } else if now.stops != before.stops {
            Action::Timetable
        } else {
            Action::Line
        }
    }
}

fn action_of(order: &Order) -> Action {
    match order {
        Order::Track(_) | Order::Widen(_) | Order::RaiseStretch(..) | Order::Wire(..) => {
            Action::Track
        }
        Order::PlatformsAlong(..) => Action::Station,
        Order::Rebuild(_) => Action::Rebuilding,
        Order::Station(template) if template.platforms.is_some() => Action::Station,
        Order::Station(_) | Order::Sidings(..) => Action::Loop,
        Order::Rename(..) | Order::NameTown(..) => Action::Renaming,
        Order::Lift(_)
        | Order::Demolish { .. }
        | Order::DemolishOnly { .. }
        | Order::RemoveStation(_) => Action::Demolition,
        Order::Signal(..) | Order::OneWay(..) => Action::Signal,
        Order::Brush(dab) => Action::Brush(dab.brush),
        Order::Raise { .. } => Action::Structure,
        Order::Sell(_) => Action::Sale,
        Order::Plant { .. } => Action::Trees,
        Order::Road { .. } | Order::Roadway(_) | Order::Tramway { .. } => Action::Road,
        Order::Stop(..) => Action::Station,
        Order::FoundTown(_) => Action::Town,
        Order::Paste(paste) if paste.moved_from.is_some() => Action::Move,
        Order::Paste(_) => Action::Paste,
    }
}
