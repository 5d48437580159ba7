//! Rails and stops in the street. They come last, so that they can use a town's streets.

use std::collections::BTreeMap;

use ensen_files::ron_text::{Fault, place};
use ensen_world::road::{Link, Road};
use ensen_world::{Direction, TilePos, World};

use super::Scenario;
use super::fit::roads::roads_of;
use super::roads::links_of;
use super::site::{Site, on_map};

/// Lists of corners: for rails among the traffic, and for those in a lane of their own.
pub(crate) type Tramways = [Vec<Vec<TilePos>>; 2];
pub(crate) const TRAMWAY_LISTS: [&str; 2] = ["tramways", "tram_lanes"];

/// It is laid whole, or not at all.
pub(crate) fn lay_tramway(
    points: &[TilePos],
    is_reserved: bool,
    world: &mut World,
) -> Result<(), Fault> {
    for (index, &at) in points.iter().enumerate() {
        on_map(world.area(), at).map_err(|cause| (place![index], cause))?;
    }
    world.build(|builder| {
        for (index, &[mut at, to]) in (1..).zip(points.array_windows()) {
            let fault = |cause| (place![index], cause);
            let way = Direction::of(to - at).map(|it| it.0);
            let way = way.ok_or_else(|| {
                fault(format!("the way here from {at} is not along a row, a column or a diagonal"))
            })?;
            while (to - at).dot(way.step()) > 0 {
                at = builder
                    .lay_rails((at, way), is_reserved)
                    .map_err(|_| fault(format!("no road leads on from {at} towards {to}")))?;
            }
            (at == to).ok_or_else(|| {
                fault(format!("{to} is on a bridge or in a tunnel; go on to its end"))
            })?;
        }
        Ok(())
    })
}

/// A tile at a time, across spans too, each with whether it is reserved.
fn links_with_rails(world: &World) -> BTreeMap<Link, bool> {
    let starts = world.tramways().flat_map(|(at, it)| {
        Road::WAYS.into_iter().filter(move |&way| it.leads(way)).map(move |way| (at, way, it))
    });
    let runs = starts.filter_map(|(at, way, it)| {
        Some(([at, world.road_after((at, way))?], it.is_reserved(way)))
    });
    runs.flat_map(|(ends, is_reserved)| {
        links_of(&ends).map(|link| (link, is_reserved)).collect::<Vec<_>>()
    })
    .collect()
}

/// The entries for a world's rails: those of `typed` that still hold or that were left out, and more for the rest.
pub(crate) fn tramways_of(
    world: &World,
    typed: [&[Vec<TilePos>]; 2],
    made: &[Vec<Option<()>>; 2],
) -> Tramways {
    let all = links_with_rails(world);
    [false, true].map(|is_reserved| {
        let holds =
            |points: &[TilePos]| links_of(points).all(|link| all.get(&link) >= Some(&is_reserved));
        let entries = typed[usize::from(is_reserved)].iter().zip(&made[usize::from(is_reserved)]);
        let kept: Vec<_> =
            entries.filter(|(points, made)| made.is_none() || holds(points)).collect();
        let mut rest: std::collections::BTreeSet<Link> =
            all.iter().filter(|it| *it.1 == is_reserved).map(|it| *it.0).collect();
        kept.iter()
            .filter(|it| it.1.is_some())
            .flat_map(|it| links_of(it.0))
            .for_each(|link| _ = rest.remove(&link));
        kept.into_iter().map(|it| it.0.clone()).chain(roads_of(&rest)).collect()
    })
}

impl Scenario {
    pub(super) fn tramway_lists(&self) -> [&[Vec<TilePos>]; 2] {
        [&self.tramways, &self.tram_lanes]
    }
}

impl Site<'_> {
    pub(super) fn equip_streets(&mut self) {
        for (number, list) in self.scenario.tramway_lists().into_iter().enumerate() {
            for (index, points) in list.iter().enumerate() {
                if points.len() < 2 {
                    self.findings.warn(
                        place![TRAMWAY_LISTS[number], index],
                        "a tramway needs two tiles, so this is none",
                    );
                }
                let laid = lay_tramway(points, number == 1, &mut self.world);
                let laid = self.note(TRAMWAY_LISTS[number], index, laid);
                self.made.tramways[number].push(laid);
            }
        }
        let mut owners = BTreeMap::new();
        let stations = self
            .scenario
            .stations
            .iter()
            .enumerate()
            .filter(|(index, _)| self.made.stations[*index].is_some());
        for (index, spec) in stations {
            for (number, &at) in spec.stops.iter().enumerate() {
                let cause = match owners.insert(at, &spec.name) {
                    Some(other) => format!("{other:?} has a stop here already"),
                    None if self.world.stop_headings(at).next().is_none() => "a stop needs a road that runs straight through its tile, with no level crossing".to_owned(),
                    None => continue,
                };
                self.findings.errors.push((place!["stations", index, "stops", number], cause));
            }
        }
    }
}
