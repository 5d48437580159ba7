//! One road, bridge or tunnel. Each is built whole, or not at all.

use std::collections::BTreeSet;

use ensen_files::ron_text::{Fault, place};
use ensen_world::road::{DeckBed, Link, RoadKind, RoadSpan};
use ensen_world::{Builder, Direction, HEIGHTS, TilePos, World};

use super::site::on_map;
use super::{Scenario, SpanSpec};

impl Scenario {
    /// In the order that they are built, each with its name in a file.
    pub(super) fn road_lists(&self) -> [(&'static str, RoadKind, &Vec<Vec<TilePos>>); 3] {
        [
            ("roads", RoadKind::Street, &self.roads),
            ("lanes", RoadKind::Lane, &self.lanes),
            ("avenues", RoadKind::Avenue, &self.avenues),
        ]
    }

    pub(super) fn span_lists(&self) -> [(&'static str, &Vec<SpanSpec>); 2] {
        [("road_bridges", &self.road_bridges), ("road_tunnels", &self.road_tunnels)]
    }
}

/// Each leads east, south, north-east or south-east.
pub(super) fn links_of(points: &[TilePos]) -> impl Iterator<Item = Link> + use<'_> {
    points.array_windows().flat_map(|&[a, b]| {
        let (from, to) = (a.min(b), a.max(b));
        let way = Direction::of(to - from).into_iter();
        way.flat_map(move |(way, steps)| {
            (0..steps).map(move |step| (from + way.step() * step, way))
        })
    })
}

/// The links that bridges and tunnels stand in for, so that a road can be typed straight through them.
pub(super) fn spanned(world: &World, ends: impl Iterator<Item = [TilePos; 2]>) -> BTreeSet<Link> {
    let is_span = |&[from, to]: &[TilePos; 2]| {
        world.area().contains(from)
            && world.area().contains(to)
            && (to - from).abs().max_element() <= RoadSpan::LONGEST + 1
    };
    ends.filter(is_span).flat_map(|ends| links_of(&ends).collect::<Vec<_>>()).collect()
}

pub(super) fn pave(
    points: &[TilePos],
    kind: RoadKind,
    spanned: &BTreeSet<Link>,
    world: &mut World,
) -> Result<(), Fault> {
    for (index, &at) in points.iter().enumerate() {
        on_map(world.area(), at).map_err(|cause| (place![index], cause))?;
    }
    world.build(|builder| {
        for (index, &[from, to]) in (1..).zip(points.array_windows()) {
            let askew =
                || format!("the way here from {from} is not along a row, a column or a diagonal");
            let (way, steps) = Direction::of(to - from).ok_or_else(|| (place![index], askew()))?;
            for at in (0..steps).map(|step| from + way.step() * step) {
                if !spanned.contains(&(at, way))
                    && !spanned.contains(&(at + way.step(), way.opposite()))
                {
                    builder
                        .link_roads((at, way), kind)
                        .map_err(|refusal| (place![index], refusal.to_string()))?;
                }
            }
        }
        Ok(())
    })
}

impl SpanSpec {
    /// With its level, and without its ends.
    pub(crate) fn of(RoadSpan { from, to, kind, level, is_steep, .. }: RoadSpan) -> Self {
        Self { from, to, kind, level: Some(level), steep: is_steep, ends: None }
    }

    /// One that gives this span, whatever is there.
    pub(crate) fn exactly(span: RoadSpan) -> Self {
        Self { ends: Some(span.ends.into()), ..Self::of(span) }
    }

    /// As it would be built, if nothing is in its way.
    pub(crate) fn span(&self, builder: &Builder, is_tunnel: bool) -> Result<RoadSpan, Fault> {
        let (&Self { from, to, kind, level, steep, ends }, map) = (self, builder.world().area());
        for (field, at) in [("from", from), ("to", to)] {
            on_map(map, at).map_err(|cause| (place![field], cause))?;
        }
        let shape = format!(
            "this must be 2 to {} tiles from {from}, along a row or a column",
            RoadSpan::LONGEST + 1
        );
        let mut span = builder.span_between(from, to, kind).map_err(|_| (place!["to"], shape))?;
        if let Some(ends) = ends {
            span = RoadSpan { from, to, ends: ends.into(), ..span }.ordered();
        }
        span.level =
            level.unwrap_or_else(|| builder.levels_to_clear(&span)[usize::from(is_tunnel)]);
        span.is_steep = steep;
        let is_in_range = span.ends.iter().chain([&span.level]).all(|it| HEIGHTS.contains(it));
        is_in_range.ok_or((Vec::new(), "its level or an end is out of range".to_owned()))?;
        let [first, last] = span.ends;
        let too_steep = format!("this is too short to join heights {first} and {last}");
        span.is_sound(map).then_some(span).ok_or((Vec::new(), too_steep))
    }

    pub(super) fn build(&self, world: &mut World, is_tunnel: bool) -> Result<RoadSpan, Fault> {
        world.build(|builder| {
            let span = self.span(builder, is_tunnel)?;
            let built =
                if self.ends.is_some() { builder.put_span(span) } else { builder.build_span(span) };
            built.map(|()| span).map_err(|refusal| (Vec::new(), refusal.to_string()))
        })
    }
}

/// Which of a file's two lists it belongs in.
pub(super) fn is_tunnel(world: &World, span: &RoadSpan) -> bool {
    span.decks()
        .any(|deck| world.tile(deck.at).is_some_and(|tile| deck.bed(tile) == DeckBed::Tunnel))
}
