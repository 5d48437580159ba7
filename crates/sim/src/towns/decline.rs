//! Buildings whose land is no longer worth them give way to lesser ones, a few each day.

use ensen_world::{Builder, CHUNK, Structure, StructureKind, TilePos, Zone};
use rand::RngExt;

use super::{Developer, VACANT_LOT};
use crate::clock::USUAL_DAY_TICKS;
use crate::events::Story;

/// Each chunk has its turn once in a usual day.
const ROUND_TICKS: u64 = USUAL_DAY_TICKS;
/// And then one in so many of its buildings is looked at.
const ODDS: u32 = 30;

impl Developer<'_> {
    pub(super) fn decline(&mut self) {
        let chunks = self.world.area().in_squares_of(CHUNK).size();
        let (count, turn) = (chunks.element_product() as u64, self.tick % ROUND_TICKS);
        for index in
            (turn * count / ROUND_TICKS..(turn + 1) * count / ROUND_TICKS).map(|index| index as i32)
        {
            let standing =
                self.world.chunk(TilePos::new(index % chunks.x, index / chunks.x)).structures();
            let chance = &mut self.towns.chance;
            let drawn: Vec<Structure> =
                standing.iter().filter(|_| chance.random_ratio(1, ODDS)).copied().collect();
            for structure in drawn {
                if self.land().is_declining(&structure) {
                    self.run_down(structure);
                }
            }
        }
    }

    fn run_down(&mut self, old: Structure) {
        let catalogue = self.world.catalogue().clone();
        let zone = catalogue.structure(old.kind).zone.unwrap_or(Zone::Farm);
        let was = catalogue.structure(old.kind);
        let is_lesser = |kind: &StructureKind| {
            zone > Zone::Houses
                && kind.size.max_element() == 1
                && kind.uses.homes * was.size.element_product() as u64 <= was.uses.homes
        };
        let mut lesser: Vec<_> = catalogue
            .zoned(Zone::ALL[(zone as usize).max(1) - 1])
            .filter(|(_, kind)| is_lesser(kind))
            .map(|(id, _)| id)
            .collect();
        if lesser.is_empty() {
            lesser.extend(catalogue.find_structure(VACANT_LOT));
        }
        let mut builder = Builder::on(self.world);
        if builder.clear(old.at).is_err() {
            return;
        }
        for at in old.footprint(&catalogue).tiles() {
            let luck = self.towns.chance.random::<u32>();
            let kind = lesser.get(luck as usize % lesser.len().max(1));
            // A tile on which nothing will stand stays empty.
            kind.and_then(|&kind| {
                builder.raise(Structure::new(kind, at, old.facing, (luck >> 16) as u8)).ok()
            });
        }
        let edit = builder.finish();
        self.world.apply(&edit);

        if let Some(town) = self.world.town_of(old.at).filter(|_| zone >= Zone::Shops) {
            self.events.tell(Story::Decline(town.name.clone()), Some(old.at));
        }
    }
}
