//! Which two towns a computer player joins next, and with which trains.

use ensen_world::generate::Dice;
use ensen_world::{RunsOn, Stock, TILE_METRES, TilePos, TileRect};

use crate::career::Manager;
use crate::game::Game;

/// It looks at the towns within so many tiles of one that it picks by chance, and at no more than so many.
const REGION: i32 = 160;
const MOST_TOWNS: usize = 40;
/// A station draws on the buildings within about so many tiles.
const WALK: i32 = 11;
/// A shorter line loses to the road, and a longer one is too slow on one track.
const TILES: std::ops::Range<f32> = 28.0..110.0;
/// What a line costs beside its track, in tiles of track.
const OVERHEAD: f32 = 120.0;

impl Game {
    pub(super) fn survey(&self, manager: &Manager) -> Option<[TilePos; 2]> {
        let dice = Dice(self.rules().seed ^ self.clock().tick).for_("survey");
        let middle = dice.choose(TilePos::default(), self.world.towns())?.at;
        let mut towns: Vec<TilePos> =
            self.world.towns_in(TileRect::of(middle).grown(REGION)).map(|it| it.at).collect();
        towns.sort_by_key(|&at| (at - middle).length_squared());
        towns.truncate(MOST_TOWNS);
        // People and places that no station has yet count in full.
        let size = |&at: &TilePos| {
            let near = self.world.structures_in(TileRect::of(at).grown(WALK));
            let uses: u64 =
                near.map(|it| self.world.catalogue().structure(it.kind).uses.total()).sum();
            let is_served = self.demand().nearest(at).is_some_and(|(_, it, _)| it.is_served);
            uses as f32 * if is_served { 0.25 } else { 1.0 }
        };
        let sizes: Vec<f32> = towns.iter().map(size).collect();
        let pairs =
            (0..towns.len()).flat_map(|first| (0..first).map(move |second| [first, second]));
        let blur = [1.7, 0.9, 0.0][manager.strength as usize];
        let mut merits: Vec<(f32, [TilePos; 2])> = pairs
            .filter_map(|pair| {
                let ([a, b], mut ends) = (pair.map(|it| sizes[it]), pair.map(|it| towns[it]));
                ends.sort();
                let tiles = (ends[1] - ends[0]).as_vec2().length();
                let error =
                    1.0 + blur * (dice.share(ends[0] + (ends[1] - TilePos::default()) * 7) - 0.5);
                let merit = a * b / (a + b + 1.0) * (30.0 + tiles) / (OVERHEAD + tiles) * error;
                (TILES.contains(&tiles) && a.min(b) > 0.0 && !manager.tried.contains(&ends))
                    .then_some((merit, ends))
            })
            .collect();
        merits.sort_by(|a, b| b.0.total_cmp(&a.0));
        let mut best = merits.into_iter().map(|it| it.1).take(6);
        best.find(|&[from, to]| self.demand().quickest_link(from, to).is_none())
    }

    /// Of those on sale, the one that is quickest over a line for the price of a seat.
    pub(super) fn best_stock(&self, tiles: f64) -> Option<u8> {
        let burden = |stock: &Stock| {
            let powered = if stock.hauled { 0.3 } else { 1.0 };
            let (metres, top) = (tiles * TILE_METRES, stock.top_speed_kmh / 3.6);
            let pull = powered * stock.effort_kn.min(stock.power_kw / 15.0) / stock.car_mass_t;
            let peak = top.min((metres * pull.min(stock.braking_ms2)).sqrt());
            let seconds = metres / peak + peak / pull / 2.0 + peak / stock.braking_ms2 / 2.0;
            (seconds + 60.0) * (700.0 + stock.car_price as f64 / f64::from(stock.car_capacity))
        };
        let stock = (0..).zip(&self.world.catalogue().stock);
        let fit = stock.filter(|(index, it)| {
            it.runs_on == RunsOn::Railway && it.car_capacity > 0 && self.offers(*index)
        });
        fit.min_by(|a, b| burden(a.1).total_cmp(&burden(b.1))).map(|(index, _)| index)
    }
}
