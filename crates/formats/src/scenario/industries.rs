//! The industries of a new map. They are written into its file, like any other structure.

use ensen_world::generate::Dice;
use ensen_world::{Builder, Facing, Industry, Setting, Structure, TilePos, TileRect, World};
use glam::IVec2;

use super::{Scenario, StructureSpec};

/// One of each kind to a square of this many tiles, where the land allows and they are as common as can be.
const SQUARE_TILES: f32 = 160.0;
/// So many tiles are looked at for each, or until so many of them would do.
const TRIES: [usize; 2] = [600, 10];
/// In tiles. It is no better for a firm to be further than this from those that it trades with.
const FAR_ENOUGH: i32 = 80;
/// And none is nearer than this to another.
const APART: i32 = 12;

fn supplies(maker: &Industry, taker: &Industry) -> bool {
    maker.makes.is_some_and(|cargo| taker.takes.contains(&cargo))
}

fn trade(world: &World, a: &Structure, b: &Structure) -> bool {
    let industries = world.industry(a).zip(world.industry(b));
    a.kind != b.kind && industries.is_some_and(|(a, b)| supplies(a, b) || supplies(b, a))
}

impl Scenario {
    /// `world` has its land and its roads, and `share` is from 0 to 1.
    pub(crate) fn place_industries(&mut self, world: &World, share: f32) {
        let counts = (world.area().size().as_vec2() * share.sqrt() / SQUARE_TILES)
            .round()
            .as_ivec2()
            .max(IVec2::ONE);
        let size = world.area().size() / counts;
        for square in TileRect::new(TilePos::default(), counts).tiles() {
            let area = TileRect::new(TilePos::new(square.x * size.x, square.y * size.y), size)
                .grown(-APART / 2);
            let mut placed = Vec::new();
            for (id, kind) in
                world.catalogue().structure_kinds().filter(|_| area.size().min_element() > 0)
            {
                let Some(industry) = &kind.industry else { continue };
                let dice = Dice(self.seed).for_(&kind.name);
                let tries = (0..TRIES[0] as i32).map(|number| {
                    let bits = dice.bits(area.min + IVec2::new(number, 1 << 20));
                    let offset =
                        IVec2::new(bits as u16 as i32, (bits >> 16) as u16 as i32) % area.size();
                    Structure::new(id, area.min + offset, Facing::ALL[(bits >> 32) as usize % 4], 0)
                });
                let apart = |a: &Structure, b: &Structure| (a.at - b.at).abs().max_element();
                let sites = tries.filter(|it| {
                    placed.iter().all(|other| apart(it, other) >= APART)
                        && self.has_room(world, it, industry.site)
                });
                let farness = |it: &Structure| {
                    placed
                        .iter()
                        .filter(|other| trade(world, it, other))
                        .map(|other| apart(it, other))
                        .fold(FAR_ENOUGH, i32::min)
                };
                let best = sites.take(TRIES[1]).max_by_key(farness);
                placed.extend(best);
            }
            for it in placed.iter().filter(|it| placed.iter().any(|other| trade(world, it, other)))
            {
                let kind = world.catalogue().structure(it.kind).name.clone();
                self.structures.push(StructureSpec {
                    kind,
                    at: it.at,
                    facing: it.facing,
                    variant: 0,
                    level: None,
                    owned: false,
                });
            }
        }
    }

    /// Outside the towns, on land that needs little levelling.
    fn has_room(&self, world: &World, structure: &Structure, site: Setting) -> bool {
        let plot = structure.footprint(world.catalogue());
        // In tiles beyond the edge of the nearest.
        let out_of_town = || {
            let gaps = self
                .towns
                .iter()
                .map(|it| (it.at - plot.min).as_vec2().length() - it.radius.unwrap_or(0.0));
            gaps.fold(f32::MAX, f32::min)
        };
        let heights = plot.tiles().filter_map(|at| world.tile(at)).flat_map(|tile| tile.corners());
        world.area().encloses(plot.grown(1))
            && Builder::on(world).is_vacant(plot.grown(1))
            && heights.clone().max().zip(heights.min()).is_some_and(|(high, low)| high - low <= 2)
            && (site == Setting::Town || site.suits(world, plot))
            && (4.0..if site == Setting::Town { 9.0 } else { f32::INFINITY })
                .contains(&out_of_town())
    }
}
