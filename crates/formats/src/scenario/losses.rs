//! In version 1, `edits` come last and can undo what was typed. This names each entry that they harm.

use ensen_files::ron_text::place;
use ensen_world::generate::Area;
use ensen_world::track::{Bed, Piece};
use ensen_world::{Structure, Tile, TilePos, World};

use super::format::is_default;
use super::site::Site;

const DROPPED: &str = "`edits` takes this off the map";

fn drowned_at(at: TilePos) -> String {
    format!("`edits` leaves this under water at {at}")
}

fn is_wet(world: &World, at: TilePos) -> bool {
    world.tile(at).is_some_and(Tile::is_wet)
}

fn structure_harm(world: &World, structure: &Structure) -> Option<TilePos> {
    let (catalogue, mut plot) = (world.catalogue(), structure.footprint(world.catalogue()).tiles());
    plot.find(|&at| is_wet(world, at) && !catalogue.structure(structure.kind).floats)
}

fn track_harm(world: &World, typed: &[Piece]) -> Option<String> {
    let network = world.network();
    let mut left =
        typed.iter().filter_map(|piece| Some(network[network.find(piece)?.piece()])).peekable();
    if left.peek().is_none() {
        return Some(DROPPED.to_owned());
    }
    left.filter(|piece| piece.bed != Bed::Tunnel).find_map(|piece| {
        let (at, (low, high)) = (piece.start.tile(), piece.levels());
        let tile = world.tile(at)?;
        match () {
            () if tile.is_wet() && (piece.bed == Bed::Ground || tile.water > low) => {
                Some(drowned_at(at))
            }
            () if tile.base > high => Some(format!("`edits` buries this at {at}")),
            () => None,
        }
    })
}

fn road_harm(world: &World, points: &[TilePos]) -> Option<String> {
    let legs =
        points.windows(2).flat_map(|leg| ensen_world::TileRect::spanning(leg[0], leg[1]).tiles());
    let mut left =
        legs.filter(|&at| world.tile(at).is_some_and(|it| it.ground.is_road())).peekable();
    if left.peek().is_none() {
        return (points.len() > 1).then(|| DROPPED.to_owned());
    }
    left.find(|&at| is_wet(world, at)).map(drowned_at)
}

impl Site<'_> {
    pub(super) fn name_losses(&mut self) {
        let Self { scenario, world, made, findings, .. } = self;
        let mut note = |list: &str, harms: &mut dyn Iterator<Item = Option<String>>| {
            for (index, harm) in harms.enumerate() {
                harm.into_iter().for_each(|cause| findings.warn(place![list, index], cause));
            }
        };
        let is_edited = !is_default(&scenario.edits);
        let mut stations = scenario.stations.iter().zip(&made.stations).map(|(spec, made)| {
            let network = world.network();
            let pieces = spec
                .platforms
                .iter()
                .flat_map(|it| [it.from.0, it.to])
                .flat_map(|at| network.on_tile(at));
            let mut owners = pieces.filter_map(|&id| Some(network[id].platform?.station));
            // One that the editor has renamed still has its platforms.
            match (made.as_ref()?, is_edited) {
                (_, true) => owners.next().is_none().then(|| DROPPED.to_owned()),
                (id, false) => (network.at_station(*id).is_empty() && spec.stops.is_empty())
                    .then(|| "a later station takes all its platforms".to_owned()),
            }
        });
        note("stations", &mut stations);
        if !is_edited {
            return;
        }
        note("tracks", &mut made.tracks.iter().map(|made| track_harm(world, made.as_ref()?)));
        note(
            "roads",
            &mut scenario
                .roads
                .iter()
                .zip(&made.roads[0])
                .map(|(road, made)| made.and_then(|()| road_harm(world, road))),
        );
        let mut structures = made.structures.iter().map(|made| {
            match world
                .structure_at(made.as_ref()?.at)
                .filter(|it| Some(it.kind) == made.map(|it| it.kind))
            {
                Some(standing) => structure_harm(world, &standing).map(drowned_at),
                None => Some(DROPPED.to_owned()),
            }
        });
        note("structures", &mut structures);
        let mut towns = scenario.towns.iter().zip(&made.towns).map(|(town, made)| {
            let area = town.area.clone().unwrap_or(Area::Circle(town.at, made.and(town.radius)?));
            let buildings = world.structures_in(area.reach(0.0, world.area()));
            match buildings.filter(|it| structure_harm(world, it).is_some()).count() {
                0 => world
                    .town_at(town.at)
                    .is_none()
                    .then(|| "`edits` takes away this town's name".to_owned()),
                count => {
                    Some(format!("`edits` leaves {count} of this town's buildings under water"))
                }
            }
        });
        note("towns", &mut towns);
    }
}
