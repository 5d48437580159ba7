//! Finds the entries that build a map which the editor has changed, keeping all that still hold.
//!
//! It builds the map again, layer by layer, and at each step keeps, mends, drops or adds entries until
//! that layer is as wanted. What little is left over is retouched. Entries that were left out of the
//! map for a fault stay as they are.

mod land;
mod places;
pub(super) mod roads;
mod route;
mod stations;
mod track;

use std::collections::{BTreeMap, BTreeSet};

use ensen_sim::Game;
use ensen_world::track::{Piece, Way};
use ensen_world::{TilePos, World};

use super::painting::Reach;
use super::site::{Built, Made, Stages};
use super::tramways::{lay_tramway, tramways_of};
use super::{LineSpec, Scenario, VERSION};

/// A scenario, and what it built.
pub(super) struct Typed {
    pub scenario: Scenario,
    made: Made,
    stages: Stages,
}

/// The way in `world` that runs the course of a piece.
fn twin(world: &World, piece: &Piece) -> Option<(Way, Piece)> {
    world.network().find(piece).map(|way| (way, world.network().along(way)))
}

fn cannot_say(what: &str, at: TilePos) -> String {
    format!("the {what} at {at} is not one that a scenario can hold; build it again, and then save")
}

impl Typed {
    pub fn of(scenario: Scenario, Built { game, made, stages, .. }: Built) -> (Game, Self) {
        (game, Self { scenario, made, stages: stages.expect("it was built for editing") })
    }

    /// Each entry that was left out for a fault, in words that editing does not change.
    pub fn left_out(&self) -> Vec<String> {
        let (typed, made, mut entries) = (&self.scenario, &self.made, Vec::new());
        macro_rules! add {
        ($($list:ident),*) => {$(
            let specs = typed.$list.iter().zip(&made.$list).filter(|(_, made)| made.is_none());
            entries.extend(specs.map(|(spec, _)| format!("{spec:?}")));
        )*};
    }
        add!(tracks, stations, signals, structures, planting, towns);
        let roads = typed.road_lists().map(|(.., roads)| &roads[..]).into_iter().zip(&made.roads);
        for (roads, made) in roads.chain(typed.tramway_lists().into_iter().zip(&made.tramways)) {
            entries.extend(
                roads.iter().zip(made).filter(|it| it.1.is_none()).map(|it| format!("{:?}", it.0)),
            );
        }
        for ((_, spans), made) in typed.span_lists().into_iter().zip(&made.spans) {
            entries.extend(
                spans.iter().zip(made).filter(|it| it.1.is_none()).map(|it| format!("{:?}", it.0)),
            );
        }
        let lines = typed.lines.iter().zip(&made.lines).filter(|(_, made)| made.is_none());
        entries.extend(lines.map(|(spec, _)| format!("{:?}", (&spec.name, &spec.stops))));
        entries
    }

    pub fn fitted_to(&self, game: &Game) -> Result<Scenario, String> {
        let (typed, wanted, rules) = (&self.scenario, game.world(), game.rules().clone());
        let mut world = self.stages.nature.clone();
        let painted = typed.painted.revised(&mut world, &self.land_for(wanted)?, Reach::Everywhere);
        let tracks = self.lay_tracks(&mut world, wanted, track::Beds::AsWanted)?;
        let (stations, renamed) = self.open_stations(&mut world, wanted)?;
        let signals = self.set_signals(&mut world, wanted)?;
        let (
            built,
            places::Places {
                roads: [roads, lanes, avenues],
                spans: [road_bridges, road_tunnels],
                structures,
                towns,
            },
        ) = self.build_places(&world, wanted)?;
        world = built.clone();
        let retouched = typed.retouched.revised(&mut world, wanted, Reach::Open(&built));
        let underneath = typed.underneath.revised(&mut world, wanted, Reach::Taken(&built));
        let [tramways, tram_lanes] =
            tramways_of(wanted, typed.tramway_lists(), &self.made.tramways);
        for (list, is_reserved) in [(&tramways, false), (&tram_lanes, true)] {
            list.iter().for_each(|points| _ = lay_tramway(points, is_reserved, &mut world));
        }
        if let Some(at) =
            first_difference(&world, wanted).or_else(|| first_difference(wanted, &world))
        {
            return Err(cannot_say("tile", at));
        }
        let name = |&stock: &u8| wanted.catalogue().stock[usize::from(stock)].name.clone();
        Ok(Scenario {
            version: VERSION,
            title: rules.title,
            description: rules.description,
            translations: rules.translations,
            day: rules.day,
            start: rules.start,
            clock_rate: rules.clock_rate,
            money: rules.money,
            credit: rules.credit,
            camera: rules.camera,
            stock: rules.stock.iter().map(name).collect(),
            goals: rules.goals,
            optional_goals: rules.optional_goals,
            events: rules.events,
            growth_limits: rules.growth_limits,
            author: rules.author,
            licence: rules.licence,
            credits: rules.credits,
            location: rules.location,
            deadline: rules.deadline,
            keep: rules.keep,
            mishaps: rules.mishaps,
            era: rules.era,
            difficulty: rules.difficulty,
            rivals: rules.rivals,
            offers: rules.offers,
            gateways: rules.gateways.clone(),
            speed_limits: rules.speed_limits.clone(),
            tracks,
            stations,
            signals,
            roads,
            lanes,
            avenues,
            road_bridges,
            road_tunnels,
            tramways,
            tram_lanes,
            structures,
            towns,
            lines: self.lines_of(game, &renamed),
            painted,
            retouched,
            underneath,
            edits: Default::default(),
            ..typed.clone()
        })
    }

    fn lines_of(&self, game: &Game, renamed: &BTreeMap<String, String>) -> Vec<LineSpec> {
        let (mut running, mut left_out) = (Vec::new(), Vec::new());
        for (index, (mut spec, made)) in
            self.scenario.lines.iter().cloned().zip(&self.made.lines).enumerate()
        {
            spec.rename_stations(renamed);
            if made.is_some() { running.push(spec) } else { left_out.push((index, spec)) }
        }
        let names: BTreeSet<&String> = left_out.iter().map(|(_, spec)| &spec.name).collect();
        let mut lines = LineSpec::revised(&running, &names, game);
        for (index, spec) in left_out {
            lines.insert(index.min(lines.len()), spec);
        }
        lines
    }
}

/// A tile where `one` has something that `other` lacks. No file is written that gives another map.
fn first_difference(one: &World, other: &World) -> Option<TilePos> {
    let mut tiles = one.tiles_unlike(other);
    let tile = tiles.find(|&at| {
        one.tile(at) != other.tile(at)
            || one.tramway(at) != other.tramway(at)
            || one.structure_at(at) != other.structure_at(at)
    });
    let is_same = |piece: &Piece| {
        let named = |world: &World, piece: Piece| {
            let platform = piece
                .platform
                .map(|it| (world.station_name(it.station).to_owned(), it.style, it.sides));
            (Piece { platform: None, ..piece }, platform)
        };
        twin(other, piece).is_some_and(|(_, found)| named(other, found) == named(one, *piece))
    };
    let piece = one.network().pieces().find(|(_, piece)| !is_same(piece));
    let is_named = |town: &&ensen_world::Town| {
        other.town_at(town.at).is_some_and(|it| it.name.trim() == town.name.trim())
    };
    let town = one.towns().iter().find(|town| !is_named(town));
    let span = one.spans().find(|span| !other.spans_on(span.from).any(|it| it == *span));
    let tile = tile.or(span.map(|span| span.from));
    tile.or(piece.map(|(_, piece)| piece.start.tile())).or(town.map(|town| town.at))
}
