//! From a command to its effect. Nothing here changes the game.

use ensen_world::{Builder, Cover, Edit, Order, Refusal, TilePos, TileRect};

use super::{Actor, Command, CommandError, Effect, LineChange};
use crate::economy::{Company, PRICES};
use crate::freight::FreightView;
use crate::game::Game;
use crate::ids::LineId;
use crate::service::{Line, LineError};
use crate::track::Route;

/// The agent's share of a sale of land, in per cent.
const COMMISSION: i64 = 10;
/// No more land than this many tiles a side changes hands at once.
const MAX_SIDE: i32 = 64;

impl Game {
    pub fn prepare(&self, actor: Actor, command: &Command) -> Result<Effect, CommandError> {
        let company = self.economy().company(actor.company()).ok_or(CommandError::NotYours)?;
        // An order to a portion is one to its whole train.
        let driver = |id| self.fleet().driver(id).map_or(id, |it| it.id);
        let effect = match command {
            Command::Build(order) => Effect::Edit(self.plan(actor, order, false)?),
            Command::Commission(order) => self.prepare_commission(actor, order)?,
            &Command::JoinStations(from, into) => self.prepare_join(actor, from, into)?,
            Command::SetLine(id, new) => self.prepare_line(actor, *id, new)?,
            &Command::Hold(id, is_held) => Effect::Hold(driver(id), is_held),
            &Command::Reverse(id) => Effect::Reverse(driver(id)),
            &Command::Withdraw(id) => Effect::Withdraw(driver(id)),
            Command::SetRules(_) if actor != Actor::Editor => return Err(CommandError::EditorOnly),
            Command::SetRules(new) => {
                Effect::Rules { old: Box::new(self.rules().clone()), new: new.clone() }
            }
            Command::SetMishaps(_) if actor != Actor::Editor && self.rules().has_goals() => {
                return Err(CommandError::EditorOnly);
            }
            &Command::SetMishaps(mishaps) => Effect::Rules {
                old: Box::new(self.rules().clone()),
                new: Box::new(crate::rules::ScenarioRules { mishaps, ..self.rules().clone() }),
            },
            &Command::BuyLand(area) => self.prepare_deeds(company, area, true),
            &Command::SellLand(area) => self.prepare_deeds(company, area, false),
            &Command::Renew(id) => {
                let line =
                    self.line(id).filter(|_| self.year().is_some()).ok_or(CommandError::Nothing)?;
                actor
                    .may_change(self.line_owner(id).unwrap_or_default())
                    .ok_or(CommandError::NotYours)?;
                self.exchange_trains(actor, id, Some(line.clone()), false)
            }
            &Command::Refuse(made) => Effect::Refusal(made),
            &Command::TakeOver(seller) => self.prepare_takeover(actor.company(), seller)?,
            &Command::Borrow(sum) => Effect::Loan(sum.max(-company.loan)),
            &Command::SetFares(percent) => Effect::Fares {
                old: company.fares,
                new: percent.clamp(*Company::FARES.start(), *Company::FARES.end()),
            },
        };
        self.check(actor, &effect)?;
        Ok(effect)
    }

    pub(super) fn builder(&self, actor: Actor) -> Builder<'_> {
        match actor {
            Actor::Company(id) => Builder::for_company(&self.world, id, PRICES),
            Actor::Editor => Builder::on(&self.world),
        }
    }

    pub(super) fn plan(&self, actor: Actor, order: &Order, clears: bool) -> Result<Edit, Refusal> {
        let mut builder = if clears { self.builder(actor).clearing() } else { self.builder(actor) };
        builder.carry_out(order)?;
        let edit = builder.finish();
        let is_supplied = || {
            let first = edit.pieces().find_map(|(_, _, new)| new);
            first.is_some_and(|piece| self.freight().has_materials(piece.start.tile()))
        };
        let price = match edit.price {
            _ if actor == Actor::Editor => 0,
            price if price > 0 && is_supplied() => price - price * FreightView::DISCOUNT / 100,
            price => price,
        };
        Ok(Edit { price, ..edit })
    }

    fn prepare_line(
        &self,
        actor: Actor,
        id: LineId,
        new: &Option<Line>,
    ) -> Result<Effect, CommandError> {
        let (old, owner) = (self.line(id), self.line_owner(id).unwrap_or(actor.company()));
        actor.may_change(owner).ok_or(CommandError::NotYours)?;
        let new = &new.clone().map(|line| match line.pattern_of.and_then(|head| self.line(head)) {
            Some(head) => line.following(head),
            None => line,
        });
        if let Some(line) = new {
            (old.is_some() || id == self.next_line()).ok_or(LineError::Unknown)?;
            line.check(&self.world)?;
            let is_new_stock = line.pattern_of.is_none()
                && old.is_none_or(|old| old.formation.stock != line.formation.stock);
            if is_new_stock && actor != Actor::Editor && !self.offers(line.formation.stock) {
                return Err(LineError::NotOffered.into());
            }
            self.check_line(id, line)?;
            self.state.lines.check(id, owner, Some(line))?;
            self.check_route(old, line)?;
            for pattern in self
                .state
                .lines
                .patterns_of(id)
                .filter_map(|it| self.line(it))
                .filter(|it| it.formation != line.formation)
            {
                self.check_route(Some(pattern), &pattern.clone().following(line))?;
            }
        }
        let is_same_stock = old
            .zip(new.as_ref())
            .is_some_and(|(old, new)| old.formation.stock == new.formation.stock);
        Ok(self.exchange_trains(actor, id, new.clone(), is_same_stock))
    }

    /// Trains are bought new, and sold for what their age leaves of their price.
    fn exchange_trains(
        &self,
        actor: Actor,
        id: LineId,
        new: Option<Line>,
        keeps_any: bool,
    ) -> Effect {
        let (old, now) = (self.line(id).cloned(), self.clock().now());
        let [before, after] = [&old, &new]
            .map(|line| line.as_ref().map_or(0, |it| it.fleet_price(self.world.catalogue())));
        let kept = if keeps_any { before.min(after) } else { 0 };
        let fetched = ((before - kept) as f64 * self.age_of(id).value()).round() as i64;
        let noted = self.state.career.bought.get(&id).copied();
        let age = ((now - self.time_bought(id)) as f64 * kept as f64 / after.max(1) as f64) as i64;
        let bought = if self.year().is_none() || (kept == after && new.is_some()) {
            noted
        } else {
            new.as_ref().map(|_| now - age)
        };
        Effect::Line(Box::new(LineChange {
            id,
            owner: self.line_owner(id).unwrap_or(actor.company()),
            old,
            new,
            bought: [noted, bought],
            price: if actor == Actor::Editor { 0 } else { after - kept - fetched },
        }))
    }

    /// A line that is broken already may be changed in any way, to mend it.
    fn check_route(&self, old: Option<&Line>, new: &Line) -> Result<(), CommandError> {
        let check = |line| Route::check(line, &self.world, self.rail().usage());
        match check(new) {
            Err(error) if old.is_none_or(|old| check(old).is_ok()) => {
                Err(CommandError::Route(error))
            }
            _ => Ok(()),
        }
    }

    fn prepare_deeds(&self, company: &Company, area: TileRect, is_purchase: bool) -> Effect {
        let area = area.intersection(self.world.area());
        let area = TileRect::new(area.min, area.size().min(glam::IVec2::splat(MAX_SIDE)));
        let is_for_sale = |at: TilePos| {
            let tile = self.world.tile(at).filter(|_| self.world.network().on_tile(at).is_empty());
            self.economy().land_owner(at).is_none()
                && self.world.spans_on(at).next().is_none()
                && tile.is_some_and(|tile| {
                    !tile.is_wet() && !tile.ground.is_road() && tile.cover != Cover::BUILT
                })
        };
        let is_meant =
            |at: &TilePos| if is_purchase { is_for_sale(*at) } else { company.land.contains(at) };
        let tiles: Vec<TilePos> = area.tiles().filter(is_meant).collect();
        let worth: i64 = tiles.iter().map(|&at| self.land().price(at)).sum();
        Effect::Deeds {
            tiles,
            is_purchase,
            price: if is_purchase { worth } else { -worth * (100 - COMMISSION) / 100 },
        }
    }
}
