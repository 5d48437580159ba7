//! A copy of part of a map, which can be turned, mirrored and built elsewhere.

use crate::road::{RoadSpan, Tramway};
use glam::{IVec2, Vec2Swizzles};
use serde::{Deserialize, Serialize};

use crate::track::{Node, Piece, PieceId, Platform, Shape};
use crate::{
    Catalogue, Cover, Direction, Facing, Structure, Tile, TilePos, TileRect, Town, World,
    WorldParts,
};

/// Places count from its north-west tile, and heights from the ground in its middle.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Blueprint {
    pub size: IVec2,
    /// Row by row.
    pub tiles: Vec<Tile>,
    /// Its stations have the ids that they had on the map.
    pub parts: WorldParts,
    /// Each with the name of its station.
    #[serde(default)]
    pub stops: Vec<(String, TilePos)>,
}

impl World {
    /// The pieces that run only through an area, in order.
    pub(crate) fn pieces_within(&self, area: TileRect) -> Vec<PieceId> {
        let mut ids: Vec<PieceId> =
            area.tiles().flat_map(|at| self.network().on_tile(at)).copied().collect();
        ids.sort_unstable();
        ids.dedup();
        ids.retain(|&id| {
            let piece = &self.network()[id];
            area.contains(piece.start.tile()) && area.contains(piece.end().reversed().tile())
        });
        ids
    }

    pub(crate) fn structures_within(&self, area: TileRect) -> impl Iterator<Item = &Structure> {
        self.structures_in(area)
            .filter(move |structure| area.encloses(structure.footprint(self.catalogue())))
    }

    /// The tile whose ground a blueprint's heights count from.
    pub fn middle_of(area: TileRect) -> TilePos {
        area.min + (area.size() - 1) / 2
    }
}

impl Blueprint {
    /// The most tiles along a side.
    pub const MAX_SIDE: i32 = 256;

    /// All that lies wholly within `area`, with heights counted from `datum`.
    pub fn of(world: &World, area: TileRect, datum: crate::Height) -> Self {
        let (area, shift) = (area.intersection(world.area()), TilePos::default() - area.min);
        let structures: Vec<Structure> = world.structures_within(area).copied().collect();
        let tiles = area.tiles().filter_map(|at| {
            let tile = world.tile(at)?.lifted(-datum);
            let is_whole =
                |structure: Structure| area.encloses(structure.footprint(world.catalogue()));
            let is_cut_off = world.structure_at(at).is_some_and(|structure| !is_whole(structure));
            Some(if is_cut_off { Tile { cover: Cover::BARE, ..tile } } else { tile })
        });
        let pieces = world.pieces_within(area).into_iter().map(|id| {
            let piece = world.network()[id];
            Piece { start: piece.start.shifted(shift).at_level(piece.start.level - datum), ..piece }
        });
        let mut parts = WorldParts::default();
        for piece in pieces {
            if let Some(Platform { station, .. }) = piece.platform {
                crate::set_slot(
                    &mut parts.stations,
                    station.0 as usize,
                    world.station(station).cloned(),
                );
            }
            parts.pieces.push(Some(piece));
        }
        let shifted =
            |s: Structure| Structure { at: s.at + shift, level: s.level - datum, owner: None, ..s };
        parts.structures = structures.into_iter().map(shifted).collect();
        let starting =
            area.tiles().flat_map(|at| world.spans_on(at).filter(move |it| it.from == at));
        parts.spans.extend(starting.filter(|span| area.contains(span.to)).map(|span| RoadSpan {
            from: span.from + shift,
            to: span.to + shift,
            ends: span.ends.map(|end| end - datum),
            level: span.level - datum,
            ..span
        }));

        for (at, old) in area.tiles().filter_map(|at| Some((at, world.tramway(at)?))) {
            let inside = Direction::all()
                .filter(|&way| world.road_after((at, way)).is_some_and(|next| area.contains(next)));
            let inside: u8 = inside.map(Direction::bit).sum();
            let tramway =
                Tramway { links: old.links & inside, reserved: old.reserved & inside, ..old };
            parts.tramways.extend((tramway.links != 0).then_some((at + shift, tramway)));
        }
        let stops =
            world.stations().flat_map(|(_, it)| it.stops.iter().map(move |&at| (&it.name, at)));
        let is_whole = |at: TilePos| {
            world
                .stop_headings(at)
                .any(|way| [1, -1].iter().all(|&side| area.contains(at + way.step() * side)))
        };
        let stops = stops
            .filter(|&(_, at)| is_whole(at))
            .map(|(name, at)| (name.clone(), at + shift))
            .collect();
        Self { size: area.size(), tiles: tiles.collect(), parts, stops }
    }

    /// For a move of the area that it was copied from, which takes the towns' names along.
    pub fn with_towns_of(mut self, world: &World, area: TileRect) -> Self {
        let towns = world.towns().iter().filter(|town| area.contains(town.at));
        let shift = TilePos::default() - area.min;
        self.parts.towns = towns.map(|town| Town { at: town.at + shift, ..town.clone() }).collect();
        self
    }

    pub fn area(&self) -> TileRect {
        TileRect::new(TilePos::default(), self.size)
    }

    pub fn tile(&self, at: TilePos) -> Tile {
        self.tiles[(at.y * self.size.x + at.x) as usize]
    }

    /// Anticlockwise by a quarter.
    pub fn turned(&self, catalogue: &Catalogue) -> Self {
        let place = |at: TilePos| TilePos::new(at.y, self.size.x - 1 - at.x);
        let size = self.size.yx();
        self.rearranged(catalogue, size, place, |tile| tile.turned(1), |heading| heading.turned(2))
    }

    /// With east and west swapped.
    pub fn mirrored(&self, catalogue: &Catalogue) -> Self {
        let place = |at: TilePos| TilePos::new(self.size.x - 1 - at.x, at.y);
        let mut mirrored =
            self.rearranged(catalogue, self.size, place, Tile::mirrored, Direction::mirrored);
        for piece in mirrored.parts.pieces.iter_mut().flatten() {
            if let Shape::Curve { turn, .. } = &mut piece.shape {
                *turn = -*turn;
            }
            piece.platform = piece.platform.map(|p| Platform { sides: p.sides.mirrored(), ..p });
            // Trains keep left in a mirror too.
            piece.rules.reverse();
        }
        mirrored
    }

    fn rearranged(
        &self,
        catalogue: &Catalogue,
        size: IVec2,
        place: impl Fn(TilePos) -> TilePos,
        tile: impl Fn(Tile) -> Tile,
        heading: impl Fn(Direction) -> Direction,
    ) -> Self {
        let mut new = Self { size, ..self.clone() };
        for at in self.area().tiles() {
            new.tiles[(place(at).y * size.x + place(at).x) as usize] = tile(self.tile(at));
        }
        for structure in &mut new.parts.structures {
            let (plot, front) =
                (structure.footprint(catalogue), heading(structure.facing.direction()));
            structure.at =
                TileRect::spanning(place(plot.min), place(plot.max + IVec2::NEG_ONE)).min;
            structure.facing =
                Facing::ALL.into_iter().find(|f| f.direction() == front).unwrap_or_default();
        }
        for (at, tramway) in &mut new.parts.tramways {
            (*at, *tramway) = (place(*at), tramway.rearranged(&heading));
        }
        new.parts.towns.iter_mut().for_each(|town| town.at = place(town.at));
        new.stops.iter_mut().for_each(|(_, at)| *at = place(*at));
        for span in &mut new.parts.spans {
            *span = RoadSpan { from: place(span.from), to: place(span.to), ..*span }.ordered();
        }
        for Piece { start, .. } in new.parts.pieces.iter_mut().flatten() {
            *start = Node::entering(place(start.tile()), heading(start.heading), start.level);
        }
        new
    }
}
