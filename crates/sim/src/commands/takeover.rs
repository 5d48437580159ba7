//! Buying a rival that is failing, with all its track, stations and lines.

use ensen_world::{Change, CompanyId, Edit, Station, track::Piece};

use super::{CommandError, Effect};
use crate::economy::{Company, PRICES};
use crate::game::Game;

/// In per cent of what its railway cost. Its debts die with it.
const SHARE: i64 = 40;

impl Game {
    pub(super) fn prepare_takeover(
        &self,
        buyer: CompanyId,
        seller: CompanyId,
    ) -> Result<Effect, CommandError> {
        let (.., company) = self
            .rivals()
            .find(|it| it.0 == seller && seller != buyer)
            .ok_or(CommandError::Nothing)?;
        company.nights_in_debt.is_some_and(|nights| nights > 0).ok_or(CommandError::NotForSale)?;
        let pieces = self.world.network().pieces().filter(|(_, it)| it.owner == seller);
        let track: f64 =
            pieces.map(|(id, it)| PRICES.of_piece(it) as f64 * self.rail().usage().tiles(id)).sum();
        let lines = self.lines().filter(|(id, _)| self.line_owner(*id) == Some(seller));
        let trains: i64 = lines.map(|(_, it)| it.fleet_price(self.world.catalogue())).sum();
        Ok(Effect::Takeover { seller, price: (track as i64 + trains) * SHARE / 100 })
    }

    pub(super) fn take_over(&mut self, owner: CompanyId, seller: CompanyId) {
        let pieces = self.world.network().pieces().filter(|(_, it)| it.owner == seller);
        let stations = self.world.stations().filter(|(_, it)| it.owner == seller);
        let changes = pieces
            .map(|(id, &it)| Change::Piece(id, Some(it), Some(Piece { owner, ..it })))
            .chain(stations.map(|(id, it)| {
                Change::Station(id, Some(it.clone()), Some(Station { owner, ..it.clone() }))
            }));
        self.world.apply(&Edit { changes: changes.collect(), price: 0 });
        let state = &mut self.state;
        let lines = state.lines.iter().filter(|(id, _)| state.lines.owner(*id) == Some(seller));
        for (id, line) in lines.map(|(id, line)| (id, line.clone())).collect::<Vec<_>>() {
            state.lines.set(id, owner, Some(line));
            state
                .fleet
                .roster(id)
                .to_vec()
                .into_iter()
                .for_each(|it| state.fleet[it].owner = owner);
        }
        let failed = std::mem::replace(state.economy.company_mut(seller), Company::new(0));
        for (id, account) in failed.accounts {
            state.economy.company_mut(owner).accounts.entry(id).or_insert(account);
        }
        state.career.managers.retain(|it| it.company != seller);
    }
}
