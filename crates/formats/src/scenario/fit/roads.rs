//! The roads, bridges and tunnels of a changed map. Roads are taken apart into links, and those are
//! joined up again as lists of corners.

use std::collections::{BTreeMap, BTreeSet};

use ensen_world::road::{Link, Road, RoadKind, RoadSpan};
use ensen_world::{Builder, TilePos, World};

use super::{Typed, cannot_say};
use crate::scenario::SpanSpec;
use crate::scenario::roads::{is_tunnel, links_of, pave, spanned};

fn can_link(world: &World, link: Link, kind: RoadKind) -> bool {
    Builder::on(world).link_roads(link, kind).is_ok()
}

/// Those that `world` lacks, or has too narrow, and that could be laid beside the `railway`.
pub(super) fn missing_links(
    world: &World,
    wanted: &World,
    railway: &World,
) -> Vec<(Link, RoadKind)> {
    let links = wanted.tiles_unlike(world).flat_map(|at| Road::WAYS.map(|way| (at, way)));
    let links = links.filter_map(|link| Some((link, wanted.link_kind(link)?)));
    links
        .filter(|&(link, kind)| world.link_kind(link) < Some(kind) && can_link(railway, link, kind))
        .collect()
}

impl Typed {
    /// As [`crate::scenario::Scenario::road_lists`].
    pub(super) fn pave_roads(
        &self,
        world: &mut World,
        wanted: &World,
        added: &BTreeMap<Link, RoadKind>,
    ) -> [Vec<Vec<TilePos>>; 3] {
        let specs = self
            .scenario
            .span_lists()
            .into_iter()
            .zip(&self.made.spans)
            .flat_map(|((_, specs), made)| specs.iter().zip(made));
        let left_out = specs.filter(|(_, made)| made.is_none()).map(|(it, _)| [it.from, it.to]);
        let spanned = spanned(wanted, wanted.spans().map(|it| [it.from, it.to]).chain(left_out));
        let lists = self.scenario.road_lists();
        std::array::from_fn(|number| {
            let ((_, kind, typed), mut roads) = (lists[number], Vec::new());
            for (typed, made) in typed.iter().zip(&self.made.roads[number]) {
                let holds = |link: &Link| {
                    spanned.contains(link)
                        || (wanted.link_kind(*link) >= Some(kind) && can_link(world, *link, kind))
                };
                if made.is_none() || links_of(typed).all(|link| holds(&link)) {
                    roads.push((typed.clone(), made.is_some()));
                } else {
                    let left = roads_of(&links_of(typed).filter(holds).collect());
                    roads.extend(left.into_iter().map(|road| (road, true)));
                }
            }
            let own = added.iter().filter(|&(_, &own)| own == kind).map(|(&link, _)| link);
            roads.extend(roads_of(&own.collect()).into_iter().map(|road| (road, true)));
            roads.retain(|(road, is_built)| !is_built || pave(road, kind, &spanned, world).is_ok());
            roads.into_iter().map(|(road, _)| road).collect()
        })
    }

    /// As [`crate::scenario::Scenario::span_lists`].
    pub(super) fn build_spans(
        &self,
        world: &mut World,
        wanted: &World,
    ) -> Result<[Vec<SpanSpec>; 2], String> {
        let mut new: BTreeSet<RoadSpan> = wanted.spans().collect();
        let mut lists = [0, 1].map(|number| {
            let typed = self.scenario.span_lists()[number].1.iter().zip(&self.made.spans[number]);
            let kept = typed.filter(|(_, made)| made.is_none_or(|span| new.remove(&span)));
            kept.map(|(spec, made)| (*spec, *made)).collect::<Vec<_>>()
        });
        for span in new {
            lists[usize::from(is_tunnel(wanted, &span))].push((SpanSpec::of(span), Some(span)));
        }
        for (number, list) in lists.iter_mut().enumerate() {
            for (spec, span) in list.iter_mut().filter_map(|(spec, made)| Some((spec, (*made)?))) {
                let gives_it = |spec: &SpanSpec| {
                    let mut trial = Builder::on(world);
                    spec.span(&trial, number == 1) == Ok(span)
                        && (spec.ends.is_some() || trial.build_span(span).is_ok())
                };
                *spec = [*spec, SpanSpec::of(span)]
                    .into_iter()
                    .find(gives_it)
                    .unwrap_or(SpanSpec::exactly(span));
                spec.build(world, number == 1)
                    .map_err(|_| cannot_say("bridge or tunnel", span.from))?;
            }
        }
        Ok(lists.map(|list| list.into_iter().map(|(spec, _)| spec).collect()))
    }
}

/// The longest straight legs, joined end to end.
pub(in crate::scenario) fn roads_of(links: &BTreeSet<Link>) -> Vec<Vec<TilePos>> {
    let starts = links.iter().filter(|&&(at, side)| !links.contains(&(at + -side.step(), side)));
    let legs = starts.map(|&(from, side)| {
        let steps = (1..).find(|&step| !links.contains(&(from + side.step() * step, side)));
        [from, from + side.step() * steps.unwrap_or(1)]
    });
    let mut ends = BTreeMap::<TilePos, BTreeSet<TilePos>>::new();
    for [from, to] in legs {
        ends.entry(from).or_default().insert(to);
        ends.entry(to).or_default().insert(from);
    }
    let (tiles, mut roads): (Vec<TilePos>, _) = (ends.keys().copied().collect(), Vec::new());
    let mut take_leg = |from: &TilePos| {
        let to = ends.get_mut(from)?.pop_first()?;
        ends.get_mut(&to)?.remove(from).then_some(to)
    };
    for at in tiles {
        let mut road: Vec<TilePos> = std::iter::successors(Some(at), &mut take_leg).collect();
        road.reverse();
        road.extend(std::iter::successors(Some(at), &mut take_leg).skip(1));
        road.reverse();
        roads.extend((road.len() > 1).then_some(road));
    }
    roads
}
