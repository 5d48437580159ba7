//! Work under traffic. Its track is closed to trains that are not on it yet, and it is done once
//! those that are have left.

use ensen_world::track::{Piece, PieceId};
use ensen_world::{Edit, Order, Refusal};

use super::{Actor, Command, CommandError, Effect};
use crate::clock::TICKS_PER_SECOND;
use crate::events::Story;
use crate::game::Game;
use crate::works::Work;

/// After this, trains that still stand on the track are taken off it.
const PATIENCE_TICKS: u64 = 240 * TICKS_PER_SECOND;

impl Game {
    pub fn works(&self) -> &[Work] {
        &self.state.works
    }

    /// For a command that is refused: all that it would build, and all that is in the way of that.
    pub fn obstacles(&self, command: &Command) -> (Edit, Vec<Refusal>) {
        let clears = matches!(command, Command::Commission(_));
        command.order().map_or_default(|order| self.world.survey(order, clears))
    }

    /// Done at once, unless a train is in the way.
    pub(super) fn prepare_commission(
        &self,
        actor: Actor,
        order: &Order,
    ) -> Result<Effect, CommandError> {
        let edit = self.plan(actor, order, true)?;
        // A blueprint counts in the catalogue, which may have changed by the time that a save is opened.
        if matches!(order, Order::Paste(_)) || self.check_trains(&edit).is_ok() {
            return Ok(Effect::Edit(edit));
        }
        let (pieces, company) = (super::check::relaid(&edit).collect(), actor.company());
        let work = Work {
            company,
            order: order.clone(),
            paid: edit.price,
            pieces,
            ordered_at: self.clock().tick,
        };
        Ok(Effect::Work { work: work.into(), edit, is_ordered: true })
    }

    pub(super) fn check_work(&self, work: &Work, is_ordered: bool) -> Result<(), CommandError> {
        if !is_ordered {
            return self.works().contains(work).ok_or(CommandError::Outdated);
        }
        self.is_as_ordered(work).ok_or(CommandError::Outdated)?;
        let closed = work.pieces.iter().find(|(id, _)| self.state.railway.closed.contains(id));
        match closed.or(work.pieces.first().filter(|_| self.works().len() >= Work::MOST)) {
            Some((_, piece)) => Err(CommandError::WorkPending(piece.start.tile())),
            None => Ok(()),
        }
    }

    fn is_as_ordered(&self, work: &Work) -> bool {
        let is_same = |(id, piece): &(PieceId, Piece)| {
            self.world.network().get(*id).is_some_and(|it| it.runs_like(piece))
        };
        work.pieces.iter().all(is_same)
    }

    pub(super) fn book(&mut self, work: &Work, is_ordered: bool) {
        self.state.works.retain(|other| other != work);
        self.state.works.extend(is_ordered.then(|| work.clone()));
        self.state.close_track();
    }

    /// At most one in a tick, before anything else happens in it.
    pub(crate) fn do_works(&mut self) {
        let is_clear = |work: &&Work| self.trains_in_way_of(work).next().is_none();
        let is_overdue =
            |work: &&Work| self.clock().tick >= work.ordered_at.saturating_add(PATIENCE_TICKS);
        let Some(work) = self.works().iter().find(|it| is_clear(it) || is_overdue(it)).cloned()
        else {
            return;
        };
        for train in self.trains_in_way_of(&work).collect::<Vec<_>>() {
            self.dispatcher().withdraw(train);
        }
        self.pass_on_events();
        let actor = Actor::Company(work.company);
        let planned =
            self.is_as_ordered(&work).then(|| self.plan(actor, &work.order, true).ok()).flatten();
        let paid = planned.map(|edit| Effect::Edit(Edit { price: 0, ..edit }));
        match paid.filter(|effect| self.check(actor, effect).is_ok()) {
            Some(effect) => {
                self.book(&work, false);
                self.carry_out(actor, &effect);
                let undoing =
                    effect.edit().map(|edit| Edit { price: -work.paid, ..edit.inverse() });
                self.finished_works.extend(undoing.map(|edit| (work, edit)));
            }
            None => {
                let place = work.pieces.first().map(|(_, piece)| piece.start.tile());
                self.carry_out(
                    actor,
                    &Effect::Work { work: work.into(), edit: Edit::default(), is_ordered: false },
                );
                self.events
                    .tell(Story::WorkDropped, place.filter(|&at| self.world.area().contains(at)));
            }
        }
    }

    fn trains_in_way_of(&self, work: &Work) -> impl Iterator<Item = crate::ids::VehicleId> {
        work.pieces.iter().filter_map(|&(id, _)| {
            self.rail().holder(id).filter(|&train| self.is_committed_to(train, id))
        })
    }

    /// To cancel a work that has been done meanwhile is to take it down again.
    pub(super) fn undoing_finished(&self, effect: &Effect) -> Option<Effect> {
        let Effect::Work { work, is_ordered: false, .. } = effect else { return None };
        let found = self.finished_works.iter().rev().find(|(done, _)| done == &**work);
        found.filter(|_| !self.works().contains(work)).map(|(_, edit)| Effect::Edit(edit.clone()))
    }
}
