//! A line's service as it will be. While the clock stands still, the game's own is of the line as it was.

use std::collections::BTreeMap;

use bevy::prelude::Resource;
use ensen_sim::{Game, LineId, Service};

use crate::game::session::Session;

/// A line, at a count of commands and a tick.
type Subject = (LineId, u64, u64);

#[derive(Resource, Default)]
pub struct Ahead(Option<(Subject, Option<BTreeMap<LineId, Service>>)>);

/// Those of one line, and of all that it runs with.
pub struct Services<'a> {
    game: &'a Game,
    ahead: Option<&'a BTreeMap<LineId, Service>>,
}

impl Ahead {
    pub fn of<'a>(&'a mut self, session: &'a Session, id: LineId) -> Services<'a> {
        let (game, subject) = (&session.game, (id, session.changes, session.game.clock().tick));
        self.0.take_if(|(made_for, _)| *made_for != subject);
        let (_, ahead) = self.0.get_or_insert_with(|| (subject, game.rail().services_ahead(id)));
        Services { game, ahead: ahead.as_ref() }
    }
}

impl<'a> Services<'a> {
    pub fn get(&self, id: LineId) -> Option<&'a Service> {
        self.ahead.map_or_else(|| self.game.rail().service(id), |ahead| ahead.get(&id))
    }

    /// `None` unless it has a route.
    pub fn running(&self, id: LineId) -> Option<&'a Service> {
        self.get(id).filter(|it| it.route.is_ok())
    }

    /// For a line and its patterns.
    pub fn trains_needed(&self, id: LineId) -> usize {
        let family = self.game.rail().family(id).filter_map(|it| Some((it, self.get(it)?)));
        ensen_planning::Duties::needed(family, &self.game.clock())
    }
}
