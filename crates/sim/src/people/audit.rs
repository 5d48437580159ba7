//! The passengers' part of the check on a state from a file.

use super::{Census, Hub, Party, People};
use crate::audit::{Audit, is_amount, is_count};

/// At one station, or on one train.
const MAX_CROWD: u64 = 1 << 28;
/// More than play can make by adding up sound amounts over every station.
const MAX_SUM: f32 = 1e17;

impl Audit<'_> {
    pub fn are_parties<'a>(mut parties: impl Iterator<Item = &'a Party> + Clone) -> bool {
        parties.clone().map(|party| u64::from(party.count)).sum::<u64>() < MAX_CROWD
            && parties.all(|party| is_count(party.since))
    }
}

impl People {
    pub fn is_sound(&self, audit: &Audit) -> bool {
        let Census { set_out, arrived, gave_up, left_behind } = self.census;
        is_count(set_out | arrived | gave_up | left_behind)
            && self.services.is_sound()
            && self.hubs().all(|(_, hub)| hub.is_sound(audit))
    }
}

impl Hub {
    fn is_sound(&self, audit: &Audit) -> bool {
        let (uses, turnover) = (self.uses, self.turnover);
        let amounts = [self.mean_walk, self.rail_share, self.vigour.abs()];
        let sums = [self.access, self.repute, self.footfall];
        self.platforms.iter().chain([&self.at]).all(|&at| audit.is_on_map(at))
            && self.catchment.lies_within(audit.world.area())
            && amounts.iter().chain(&self.draw).all(|&amount| is_amount(amount))
            && sums.iter().chain(&self.choice).all(|sum| (0.0..MAX_SUM).contains(sum))
            && (0.0..=1.0).contains(&self.content)
            && is_count(uses.homes | uses.jobs | uses.shops | uses.school | uses.sights)
            && u64::from(
                turnover.boarded | turnover.alighted | turnover.left_behind | self.let_down,
            ) < MAX_CROWD * 4
            && Audit::are_parties(self.waiting.iter())
    }
}
