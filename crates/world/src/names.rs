//! Names for new stations and towns.

use crate::{TilePos, World};

const FIRST: [&str; 12] = [
    "Ao", "Kawa", "Taka", "Mizu", "Hira", "Shira", "Kuro", "Matsu", "Naka", "Kita", "Fuji", "Tsuki",
];
const SECOND: [&str; 11] =
    ["ba", "be", "oka", "no", "saki", "hara", "yama", "shima", "zawa", "hashi", "mori"];

/// A made-up name, different for each `index`.
pub fn place_name(index: usize) -> String {
    let name = [FIRST[index % FIRST.len()], SECOND[index % SECOND.len()]].concat();
    match index / (FIRST.len() * SECOND.len()) {
        0 => name,
        round => format!("{name} {}", round + 1),
    }
}

impl World {
    /// A name that no town has.
    pub fn name_for_town(&self) -> String {
        let is_free = |name: &String| self.towns.iter().all(|town| town.name != *name);
        (self.towns.len()..).map(place_name).find(is_free).unwrap_or_default()
    }

    /// A name that no station has.
    pub fn name_for_station(&self, at: TilePos) -> String {
        let town = self.town_of(at);
        let after_town = town.into_iter().flat_map(|town| {
            let offset = at - town.at;
            let quarter = match offset.x.abs() > offset.y.abs() {
                true => ["Nishi", "Higashi"][usize::from(offset.x > 0)],
                false => ["Kita", "Minami"][usize::from(offset.y > 0)],
            };
            [town.name.clone(), format!("{quarter}-{}", town.name), format!("Shin-{}", town.name)]
        });
        let first =
            (at.x * 7 + at.y * 13).unsigned_abs() as usize % (FIRST.len() * SECOND.len() / 2);
        let made_up = (first..).map(place_name);
        let is_free = |name: &String| self.stations().all(|(_, station)| station.name != *name);
        after_town.chain(made_up).find(is_free).unwrap_or_default()
    }
}
