//! Changes to stations that lines must follow.

use ensen_world::{Edit, StationId};

use super::{Actor, CommandError, Effect, LineChange};
use crate::game::Game;
use crate::ids::LineId;
use crate::track::{Route, RouteError};

impl Game {
    pub(super) fn prepare_join(
        &self,
        actor: Actor,
        from: StationId,
        into: StationId,
    ) -> Result<Effect, CommandError> {
        let mut builder = self.builder(actor);
        builder.join_stations(from, into)?;
        let (edit, mut joined) = (Edit { price: 0, ..builder.finish() }, self.world.clone());
        joined.apply(&edit);
        let before = u8::try_from(self.world.network().platforms(into).len()).unwrap_or(u8::MAX);
        let callers =
            self.lines().filter(|(_, line)| line.stops.iter().any(|stop| stop.station == from));
        let lines = callers.map(|(id, old)| {
            let mut new = old.clone();
            for stop in new.stops.iter_mut().filter(|stop| stop.station == from) {
                stop.station = into;
                for number in stop.platforms.iter_mut().chain(stop.platforms_back.iter_mut()) {
                    *number = number.saturating_add(before);
                }
            }
            new.check(&joined)?;
            let owner = self
                .line_owner(id)
                .filter(|&it| actor.may_change(it))
                .ok_or(CommandError::NotYours)?;
            Ok(LineChange {
                id,
                owner,
                bought: [None; 2],
                old: Some(old.clone()),
                new: Some(new),
                price: 0,
            })
        });
        Ok(Effect::Join { edit, lines: lines.collect::<Result<_, CommandError>>()? })
    }

    /// The lines that run now, and could not after an edit.
    pub fn lines_cut_by(&self, edit: &Edit) -> Vec<(LineId, RouteError)> {
        let usage = self.rail().usage();
        let lines = edit
            .pieces()
            .filter(|(_, old, _)| old.is_some())
            .flat_map(|(id, ..)| usage.lines_on(id));
        let by_street =
            edit.street_area().into_iter().flat_map(|area| self.rail().street_lines_in(area));
        let running = by_street.filter(|&id| self.rail().route(id).is_some_and(|it| it.is_ok()));
        let lines: std::collections::BTreeSet<LineId> = lines.copied().chain(running).collect();
        if lines.is_empty() {
            return Vec::new();
        }
        let (mut world, mut usage) = (self.world.clone(), usage.clone());
        world.apply(edit);
        edit.pieces().for_each(|(id, ..)| usage.update(world.network(), id));
        lines
            .into_iter()
            .filter_map(|id| Some((id, Route::check(self.line(id)?, &world, &usage).err()?)))
            .collect()
    }
}
