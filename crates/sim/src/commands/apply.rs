//! Carries out an effect that has passed its checks.

use std::collections::BTreeSet;

use ensen_world::track::{Piece, PieceId};
use ensen_world::{Change, Edit};

use super::{Actor, Effect, LineChange};
use crate::economy::Rate;
use crate::events::{Event, Payment};
use crate::game::Game;
use crate::rail::Disturbance;

impl Game {
    pub(super) fn carry_out(&mut self, actor: Actor, effect: &Effect) {
        let company = actor.company();
        self.events.clear();
        let old_rates = self.rates_touched_by(effect);
        if let Some(category) = effect.category().filter(|_| effect.price() != 0) {
            self.events.report(Event::Paid(Payment::new(company, category, -effect.price())));
        }
        let state = &mut self.state;
        match effect {
            Effect::Edit(edit) => self.change_map(edit),
            Effect::Line(change) => self.change_line(change),
            Effect::Work { work, is_ordered, .. } => self.book(work, *is_ordered),
            Effect::Join { edit, lines } => {
                self.change_map(edit);
                lines.iter().for_each(|change| self.change_line(change));
            }
            Effect::Rules { new, .. } => {
                if new.clock_rate != state.clock.rate || !new.has_same_track_rules(&state.rules) {
                    state.clock.set_rate(new.clock_rate);
                    state.railway.derive_usage(&self.world, &state.fleet, new);
                    state.railway.disturbances.push(Disturbance::Rules);
                }
                state.rules.clone_from(new);
                self.end_mishaps_if_off();
            }
            Effect::Deeds { tiles, is_purchase, .. } => {
                state.economy.company_mut(company).convey(tiles, *is_purchase)
            }
            &Effect::Loan(sum) => self.events.report(Event::Borrowed { company, sum }),
            &Effect::Fares { new, .. } => state.economy.company_mut(company).fares = new,
            &Effect::Hold(id, is_held) => {
                (state.fleet[id].is_held, state.fleet[id].asleep_until) = (is_held, 0)
            }
            &Effect::Refusal(made) => state.career.offers.retain(|it| it.made != made),
            &Effect::Takeover { seller, .. } => self.take_over(company, seller),
            &Effect::Withdraw(id) => self.dispatcher().withdraw(id),
            &Effect::Reverse(id) => self.dispatcher().turn_back(id),
        }
        if effect.touches_a_business() {
            self.state.economy.register_businesses(&self.world, &mut self.state.next_ids.facility);
        }
        self.pass_on_events();
        let new_rates = self.rates_touched_by(effect);
        self.state.economy.meters.note_change(old_rates, new_rates, self.state.clock.tick);
    }

    /// The daily costs and takings that an effect may change, as they are now.
    fn rates_touched_by(&mut self, effect: &Effect) -> Vec<Rate> {
        let accountant = self.accountant();
        let network = accountant.world.network();
        let pieces = effect.pieces().filter_map(|(id, ..)| Some((id, network.get(id)?)));
        let mut rates: Vec<Rate> =
            pieces.flat_map(|(id, piece)| accountant.track_rates(id, piece)).collect();
        for change in effect.edit().into_iter().flat_map(|edit| &edit.changes) {
            match *change {
                Change::Tramway(at, ..) => {
                    rates.extend(accountant.world.tramway(at).map(Rate::of_tramway))
                }
                Change::Station(id, ..) => rates.extend(accountant.stop_rate(id)),
                _ => {}
            }
        }
        match effect {
            Effect::Line(change) => rates
                .extend(accountant.fleet.on_line(change.id).map(|it| accountant.vehicle_rate(it))),
            Effect::Loan(_) | Effect::Rules { .. } => rates.extend(accountant.loan_rates()),
            _ if effect.touches_a_business() => rates.extend(accountant.business_rates()),
            _ => {}
        }
        rates
    }

    fn change_map(&mut self, edit: &Edit) {
        self.world.apply(edit);
        let railway = &mut self.state.railway;
        for (id, ..) in edit.pieces() {
            railway.usage.update(self.world.network(), id);
        }
        let ends = |(id, old, new): (PieceId, Option<Piece>, Option<Piece>)| {
            new.or(old).map(|piece| (id, [piece.end(), piece.start.reversed()]))
        };
        let pieces: Box<[_]> = edit.pieces().filter_map(ends).collect();
        if !pieces.is_empty() {
            railway.disturbances.push(Disturbance::Track(pieces));
        }
        let has_stops = || {
            self.world.stations().any(|(_, it)| !it.stops.is_empty())
                || edit.changes.iter().any(|it| matches!(it, Change::Station(..)))
        };
        railway
            .disturbances
            .extend(edit.street_area().filter(|_| has_stops()).map(Disturbance::Streets));
    }

    /// Vehicles that are sold or re-formed leave the track at once.
    fn change_line(&mut self, LineChange { id, owner, new, bought, .. }: &LineChange) {
        match *bought {
            [before, after] if before == after => {}
            [_, Some(time)] => _ = self.state.career.bought.insert(*id, time),
            [_, None] => _ = self.state.career.bought.remove(id),
        }
        let (head, mut relations) = (self.state.lines.head(*id), self.state.lines.relations(*id));
        let (mut orphans, kept) = (Vec::new(), new.as_ref().map_or(0, |line| line.trains.into()));
        for (number, vehicle) in self.fleet().roster(head).to_vec().into_iter().enumerate() {
            let (train, now) = (&self.fleet()[vehicle], self.clock().now());
            let formation = if head == *id {
                new.as_ref().map(|line| line.formation).filter(|_| number < kept)
            } else {
                Some(train.formation)
            };
            let has_pattern = head == *id
                || train.duty.pattern != *id
                || new.as_ref().is_some_and(|it| it.pattern_of == Some(head));
            if formation == Some(train.formation) && has_pattern {
                continue;
            }
            orphans.extend(train.duty.timetabled_trip().map(|trip| trip.id));
            self.dispatcher().stable(vehicle);
            self.pass_on_events();
            if let Some(formation) = formation {
                self.state.fleet[vehicle].re_form(formation, now);
            }
        }
        let state = &mut self.state;
        state.fleet.cut_roster(*id, kept);
        state.lines.set(*id, *owner, new.clone());
        state.fill_roster(*id);
        state.next_ids.line = state.next_ids.line.max(id.0 + 1);
        relations.extend(state.lines.relations(*id).into_iter().chain([*id]));
        for line in BTreeSet::from_iter(relations) {
            let own = orphans.iter().filter(|trip| trip.line == line).map(|trip| trip.start);
            state.railway.disturbances.push(Disturbance::Line(line, own.collect()));
        }
    }
}
