//! Carries out what a command comes down to.

use ensen_world::set_slot;
use ensen_world::track::{Piece, PieceId};

use super::{Command, CommandError, Planned};
use crate::game::digest;
use crate::replan::Disturbance;
use crate::{Brief, Game, TrainId};

impl Game {
    /// Carries out a command, and gives the one that undoes it.
    pub fn apply(&mut self, command: &Command) -> Result<Option<Command>, CommandError> {
        let planned = self.prepare(command)?;
        let inverse = planned.inverse();
        let digests = || [digest(&Some(&planned), 0), digest(&inverse, 0)];
        if let Some(heading) = planned.heading() {
            self.state.company.book(heading, -planned.price());
        }
        match &planned {
            Planned::Edit(edit) if edit.pieces().next().is_none() => self.world.apply(edit),
            Planned::Edit(edit) => {
                self.world.apply(edit);
                edit.pieces().for_each(|(id, ..)| self.layout.update(self.world.network(), id));
                let ends = |(id, old, new): (PieceId, Option<Piece>, Option<Piece>)| {
                    new.or(old).map(|piece| (id, [piece.end(), piece.start.reversed()]))
                };
                let pieces = edit.pieces().filter_map(ends).collect();
                self.disturb(Disturbance::Track(pieces), digests());
            }
            Planned::Line { id, new, .. } => {
                set_slot(&mut self.state.lines, usize::from(id.0), new.clone());
                self.disturb(Disturbance::Line(*id), digests());
            }
            Planned::Brief { new, .. } => self.state.brief = Brief::clone(new),
            Planned::Deeds { tiles, is_purchase, .. } => {
                self.state.company.convey(tiles, *is_purchase)
            }
            Planned::Loan(sum) => self.state.company.borrow(*sum),
            Planned::Fares { new, .. } => self.state.company.fares = *new,
            &Planned::Hold(id, is_held) => {
                let train = self.state.train_mut(id);
                (train.is_held, train.asleep_until) = (is_held, 0);
            }
            Planned::Withdraw(id) => self.withdraw(*id),
            Planned::Reverse(id) => self.turn_back(*id),
        }
        Ok(inverse.map(|inverse| Command::Revert(Box::new(inverse))))
    }

    /// `digests` are of the change and of its inverse.
    fn disturb(&mut self, disturbance: Disturbance, [change, inverse]: [u64; 2]) {
        let pending = &mut self.state.disturbances;
        if pending.pop_if(|(_, taken_back_by)| *taken_back_by == change).is_none() {
            pending.push((disturbance, inverse));
        }
    }

    fn withdraw(&mut self, id: TrainId) {
        self.stable(id);
        let tick = self.state.clock.tick;
        let train = self.state.train_mut(id);
        // Long enough for those that waited for it to get going.
        (train.slot, train.wait, train.asleep_until) =
            (None, Some(crate::Wait::Spacing), tick + 20 * crate::TICKS_PER_SECOND);
        self.state.jams.retain(|jam| !jam.trains.contains(&id));
    }
}
