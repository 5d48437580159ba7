//! A hash for each subsystem, so that two games that have come apart show where.

use std::collections::BTreeMap;

use serde::Serialize;
use xxhash_rust::xxh3::xxh3_64;

use super::{Game, State};

/// By the subsystem's name.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Hashes(pub BTreeMap<&'static str, u64>);

impl Hashes {
    pub fn unlike(&self, other: &Self) -> Vec<&'static str> {
        self.0
            .iter()
            .filter(|(name, hash)| other.0.get(*name) != Some(hash))
            .map(|(name, _)| *name)
            .collect()
    }
}

fn digest(value: &impl Serialize) -> u64 {
    xxh3_64(&postcard::to_stdvec(value).expect("all sequences have a length"))
}

impl Game {
    pub fn hashes(&self) -> Hashes {
        let State {
            rules,
            clock,
            next_ids,
            outcome,
            lines,
            fleet,
            railway,
            demand,
            transport,
            freight,
            traffic,
            towns,
            economy,
            news,
            works,
            story,
            career,
        } = &self.state;
        Hashes(BTreeMap::from([
            ("world", self.world.content_hash()),
            ("game", digest(&(rules, clock, next_ids, outcome, works, story))),
            ("career", digest(career)),
            ("service", digest(lines)),
            ("fleet", digest(fleet)),
            ("rail", digest(railway)),
            ("demand", digest(demand)),
            ("transport", digest(transport)),
            ("freight", digest(freight)),
            ("road", digest(traffic)),
            ("towns", digest(towns)),
            ("economy", digest(economy)),
            ("news", digest(news)),
        ]))
    }

    pub fn state_hash(&self) -> u64 {
        digest(&self.hashes().0)
    }
}
