//! What buildings are for, in people.

use std::ops::{AddAssign, Index, SubAssign};

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Use {
    Homes,
    Jobs,
    Shops,
    School,
    Sights,
}

impl Use {
    /// All that people leave home for.
    pub const PURPOSES: [Self; 4] = [Self::Jobs, Self::Shops, Self::School, Self::Sights];
}

/// How many people live, work, shop, learn or visit somewhere in a day.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Uses {
    pub homes: u64,
    pub jobs: u64,
    pub shops: u64,
    pub school: u64,
    pub sights: u64,
}

impl Uses {
    pub fn total(&self) -> u64 {
        self.homes + self.visitors()
    }

    pub fn visitors(&self) -> u64 {
        self.jobs + self.shops + self.school + self.sights
    }

    fn combine(&mut self, other: Self, with: fn(u64, u64) -> u64) {
        *self = Self {
            homes: with(self.homes, other.homes),
            jobs: with(self.jobs, other.jobs),
            shops: with(self.shops, other.shops),
            school: with(self.school, other.school),
            sights: with(self.sights, other.sights),
        };
    }
}

impl Index<Use> for Uses {
    type Output = u64;

    #[inline]
    fn index(&self, which: Use) -> &u64 {
        match which {
            Use::Homes => &self.homes,
            Use::Jobs => &self.jobs,
            Use::Shops => &self.shops,
            Use::School => &self.school,
            Use::Sights => &self.sights,
        }
    }
}

impl AddAssign for Uses {
    fn add_assign(&mut self, other: Self) {
        self.combine(other, u64::saturating_add);
    }
}

impl SubAssign for Uses {
    fn sub_assign(&mut self, other: Self) {
        self.combine(other, u64::saturating_sub);
    }
}
