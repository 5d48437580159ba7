//! The lanes between the towns of a new map. They are written into its file, like any other road.

use std::collections::BTreeSet;
use std::sync::Arc;

use ensen_files::Progress;
use ensen_world::road::{Link, RoadKind, RoadSpan};
use ensen_world::{Catalogue, Order, Refusal, RoadPlan, Tile, TilePos, World};
use rayon::prelude::*;

use super::fit::roads::roads_of;
use super::roads::{is_tunnel, links_of};
use super::site::Findings;
use super::{Scenario, SpanSpec};

/// In tiles: between two towns, and of the water between them.
const FARTHEST: i32 = 150;
const WIDEST_WATER: usize = 16;

/// So many roads are looked for at once, on the map as it was before any of them.
const WAVE: usize = 32;

/// All that are near enough to join, each with whether they are neighbours: no third is nearer to
/// both than they are to each other.
fn pairs(towns: &[TilePos]) -> Vec<([usize; 2], bool)> {
    let apart = |a: usize, b: usize| (towns[a] - towns[b]).length_squared();
    let mut pairs = Vec::new();
    for (from, at) in towns.iter().enumerate() {
        let [first, last] =
            [-FARTHEST, FARTHEST].map(|by| towns.partition_point(|it| it.x < at.x + by));
        let near: Vec<usize> =
            (first..last).filter(|&to| apart(from, to) < FARTHEST * FARTHEST).collect();
        let is_direct = |to| {
            near.iter().all(|&third| apart(from, third).max(apart(third, to)) >= apart(from, to))
        };
        pairs.extend(near.iter().filter(|&&to| from < to).map(|&to| ([from, to], is_direct(to))));
    }
    pairs.sort_by_key(|&([from, to], is_direct)| (!is_direct, apart(from, to)));
    pairs
}

fn wet_tiles(world: &World, from: TilePos, to: TilePos) -> usize {
    let steps = (to - from).abs().max_element();
    let tiles = (0..steps).map(|step| from + (to - from) * step / steps);
    tiles.filter(|&at| world.tile(at).is_some_and(Tile::is_wet)).count()
}

impl Scenario {
    pub(crate) fn bare_land(
        &self,
        catalogue: &Arc<Catalogue>,
        progress: &Progress,
    ) -> Option<World> {
        self.grow(catalogue, (&mut Findings::default(), progress)).ok()
    }

    /// For one that has only land and towns so far. Gives the land with its roads, or `None` if it is cancelled or has a fault.
    pub(crate) fn join_towns(
        &mut self,
        catalogue: &Arc<Catalogue>,
        progress: &Progress,
    ) -> Option<World> {
        let mut world = self.bare_land(catalogue, progress)?;
        // With their streets in place, lanes come into towns by those.
        for plan in self.towns.iter().filter_map(|town| town.layout(self)) {
            world.change(|builder| plan.lay_streets(builder, self.seed));
        }
        let has_street = |at: &TilePos| world.tile(*at).is_some_and(|tile| tile.ground.is_road());
        let mut towns: Vec<TilePos> =
            self.towns.iter().map(|town| town.at).filter(has_street).collect();
        towns.sort_unstable();
        let (mut pairs, mut written) = (pairs(&towns), BTreeSet::new());
        pairs.retain(|&([from, to], _)| wet_tiles(&world, towns[from], towns[to]) <= WIDEST_WATER);
        let (mut groups, mut failures) = (Vec::from_iter(0..towns.len()), vec![0; towns.len()]);
        let (direct, others) = pairs.split_at(pairs.partition_point(|&(_, is_direct)| is_direct));
        for wave in direct.chunks(WAVE).chain(others.chunks(1)) {
            progress.reach(30).ok()?;
            // Others are tried only for towns that their neighbours' roads have left apart.
            let is_wanted = |&&([from, to], is_direct): &&([usize; 2], bool)| {
                is_direct || (groups[from] != groups[to] && failures[from].max(failures[to]) < 2)
            };
            let wave: Vec<[usize; 2]> =
                wave.iter().filter(is_wanted).map(|&(pair, _)| pair).collect();
            let plans: Vec<_> = wave
                .par_iter()
                .map(|&[from, to]| world.find_road_quickly(towns[from], towns[to], RoadKind::Lane))
                .collect();
            for ([from, to], plan) in wave.into_iter().zip(plans) {
                if plan.and_then(|plan| self.write_road(&mut world, plan, &mut written)).is_ok() {
                    let [old, new] = [groups[from], groups[to]];
                    groups.iter_mut().filter(|group| **group == old).for_each(|group| *group = new);
                } else {
                    [from, to].into_iter().for_each(|town| failures[town] += 1);
                }
            }
        }
        Some(world)
    }

    fn write_road(
        &mut self,
        world: &mut World,
        plan: RoadPlan,
        written: &mut BTreeSet<Link>,
    ) -> Result<(), Refusal> {
        let is_new = |span: &&RoadSpan| !world.spans_on(span.from).any(|it| it == **span);
        let spans: Vec<RoadSpan> = plan.spans.iter().filter(is_new).copied().collect();
        world.build(|builder| builder.carry_out(&Order::Roadway(plan.clone())))?;
        let links =
            plan.links.iter().filter_map(|&(at, way)| links_of(&[at, at + way.step()]).next());
        self.lanes.extend(roads_of(&links.filter(|&link| written.insert(link)).collect()));
        for span in spans {
            let list = if is_tunnel(world, &span) {
                &mut self.road_tunnels
            } else {
                &mut self.road_bridges
            };
            list.push(SpanSpec::of(span));
        }
        Ok(())
    }
}
