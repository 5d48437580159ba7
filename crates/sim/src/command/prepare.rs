//! What a command comes down to, or why it is refused. Nothing here changes the game.

use ensen_world::limits::{MAX_STATIONS, MAX_TOWNS};
use ensen_world::track::{Piece, PieceId, Rules};
use ensen_world::{Change, Edit, Obstacle, Refusal, TilePos, Works};

use super::{Command, CommandError, Planned};
use crate::dynamics::HAIR_M;
use crate::{Company, Game, Line, LineError, LineId, Plan, TrainId};

impl Game {
    /// The id for a new line.
    pub fn next_line(&self) -> LineId {
        LineId(self.state.lines.len() as u16)
    }

    pub fn prepare(&self, command: &Command) -> Result<Planned, CommandError> {
        let mut planned = match command {
            Command::Build(order) => {
                let mut works = if self.is_editing {
                    Works::on(&self.world)
                } else {
                    Works::for_company(&self.world)
                };
                works.carry_out(order)?;
                Planned::Edit(works.finish())
            }
            Command::SetLine(id, new) => self.prepare_line(*id, new)?,
            Command::Hold(id, is_held) => Planned::Hold(*id, *is_held),
            Command::Reverse(id) => Planned::Reverse(*id),
            Command::Withdraw(id) => Planned::Withdraw(*id),
            Command::SetBrief(_) if !self.is_editing => return Err(CommandError::EditorOnly),
            Command::SetBrief(new) => {
                Planned::Brief { old: Box::new(self.state.brief.clone()), new: new.clone() }
            }
            Command::BuyLand(area) => self.prepare_deeds(*area, true),
            Command::SellLand(area) => self.prepare_deeds(*area, false),
            Command::Borrow(sum) => Planned::Loan((*sum).max(-self.state.company.loan)),
            Command::SetFares(percent) => {
                let new = (*percent).clamp(*Company::FARES.start(), *Company::FARES.end());
                Planned::Fares { old: self.state.company.fares, new }
            }
            Command::Revert(planned) => Planned::clone(planned),
        };
        // An undo gives back what was paid, wherever it is asked for.
        if let Planned::Edit(Edit { price, .. }) | Planned::Line { price, .. } = &mut planned
            && self.is_editing
            && !matches!(command, Command::Revert(_))
        {
            *price = 0;
        }
        self.check(&planned)?;
        Ok(planned)
    }

    fn prepare_line(&self, id: LineId, new: &Option<Line>) -> Result<Planned, CommandError> {
        let old = self.line(id).cloned();
        if let Some(line) = new {
            line.check(&self.world)?;
            let is_new_stock =
                old.as_ref().is_none_or(|old| old.formation.stock != line.formation.stock);
            if is_new_stock && !self.is_editing && !self.state.brief.offers(line.formation.stock) {
                return Err(LineError::NotOffered.into());
            } else if self.lines().any(|(other, its)| other != id && its.name == line.name) {
                return Err(LineError::NameTaken.into());
            } else if usize::from(id.0) >= Line::MAX_LINES
                || self
                    .lines()
                    .filter(|(other, _)| *other != id)
                    .map(|(_, its)| its)
                    .chain([line])
                    .map(|line| usize::from(line.trains))
                    .sum::<usize>()
                    > Line::MAX_TRAINS_IN_ALL
            {
                return Err(LineError::TooMany.into());
            }
            // A line that is broken already may be changed in any way, to mend it.
            if self.plan(id).is_none_or(|plan| plan.is_ok()) {
                Plan::check(line, &self.world, &self.layout).map_err(CommandError::Route)?;
            }
        }
        let fleet = |line: &Option<Line>| {
            line.as_ref().map_or(0, |line| line.fleet_price(self.world.catalogue()))
        };
        Ok(Planned::Line { id, price: fleet(new) - fleet(&old), old, new: new.clone() })
    }

    /// The checks that an undo must pass too.
    fn check(&self, planned: &Planned) -> Result<(), CommandError> {
        match planned {
            Planned::Edit(edit) if edit.changes.is_empty() => return Err(CommandError::Nothing),
            Planned::Edit(edit) if !self.world.suits(edit) => return Err(CommandError::Outdated),
            Planned::Edit(edit) => {
                self.check_safety(edit)?;
                self.check_limits(edit)?;
            }
            Planned::Line { old, new, .. } if old == new => return Err(CommandError::Nothing),
            Planned::Line { id, old, .. } if self.line(*id) != old.as_ref() => {
                return Err(CommandError::Outdated);
            }
            Planned::Line { new, .. } => new.iter().try_for_each(|line| line.check(&self.world))?,
            Planned::Brief { old, new } if old == new => return Err(CommandError::Nothing),
            Planned::Brief { new, .. } => new.faults().next().map_or(Ok(()), Err)?,
            Planned::Deeds { tiles, .. } if tiles.is_empty() => return Err(CommandError::Nothing),
            Planned::Deeds { tiles, is_purchase, .. }
                if tiles.iter().any(|&at| self.owns_land(at) == *is_purchase) =>
            {
                return Err(CommandError::Outdated);
            }
            Planned::Loan(0) => return Err(CommandError::Nothing),
            Planned::Loan(sum)
                if *sum
                    > self.state.brief.credit.saturating_sub(self.state.company.loan).max(0) =>
            {
                return Err(CommandError::NoCredit);
            }
            Planned::Fares { old, new } if old == new => return Err(CommandError::Nothing),
            Planned::Deeds { .. } | Planned::Loan(_) | Planned::Fares { .. } => {}
            Planned::Hold(id, _) => drop(self.train(*id).ok_or(CommandError::Nothing)?),
            Planned::Withdraw(id) => drop(self.run(*id).ok_or(CommandError::Nothing)?),
            Planned::Reverse(id) => {
                self.run(*id)
                    .filter(|run| run.motion.speed == 0.0)
                    .ok_or(CommandError::NotStanding)?;
            }
        }
        let short = planned.price().saturating_sub(self.money());
        if planned.price() > 0 && short > 0 { Err(CommandError::TooDear(short)) } else { Ok(()) }
    }

    fn check_limits(&self, edit: &Edit) -> Result<(), CommandError> {
        let new_towns = edit
            .changes
            .iter()
            .filter(|change| matches!(change, Change::Town(None, Some(_))))
            .count();
        let is_over = |change: &Change| matches!(change, Change::Station(id, ..) if id.0 as usize >= MAX_STATIONS);
        if edit.changes.iter().any(is_over) || self.world.towns().len() + new_towns > MAX_TOWNS {
            return Err(Refusal { why: Obstacle::OutOfRange, at: TilePos::default() }.into());
        }
        Ok(())
    }

    fn check_safety(&self, edit: &Edit) -> Result<(), CommandError> {
        for (id, old, new) in edit.pieces() {
            let Some((old, holder)) = old.zip(self.layout.holder(id)) else { continue };
            // A platform may come or go beside a train, but rails and signals must stay as they are.
            let rails = |piece: Piece| -> (_, _, _, [Rules; 2]) {
                (piece.start, piece.shape, piece.rise, piece.rules)
            };
            if new.map(rails) != Some(rails(old)) && self.is_committed_to(holder, id) {
                return Err(CommandError::TrainTooNear(holder, old.start.tile()));
            }
        }
        for change in &edit.changes {
            if let Change::Station(station, _, None) = change
                && let Some((line, _)) =
                    self.lines().find(|(_, line)| line.stops.iter().any(|s| s.station == *station))
            {
                return Err(CommandError::StationInUse(*station, line));
            }
        }
        Ok(())
    }

    /// Whether a train is on a piece, or could not stop short of it.
    fn is_committed_to(&self, train: TrainId, piece: PieceId) -> bool {
        self.run(train).is_some_and(|run| {
            let reach = run.motion.stopping_point() - HAIR_M;
            run.motion
                .sections()
                .iter()
                .any(|section| section.tag.piece() == piece && section.start() < reach)
        })
    }
}
