//! Structures and trees.

use crate::road::ROAD_HEADROOM;
use glam::IVec2;

use super::{Builder, Obstacle, Refusal};
use crate::track::{Bed, HEADROOM, Piece};
use crate::{Cover, Height, Structure, Surface, Tile, TilePos, TileRect};

/// No more structures than this are raised by one order.
const MAX_ROW: i32 = 4096;

impl Builder<'_> {
    /// What runs through a tile, and keeps it from being built on or levelled to `level`.
    pub(super) fn right_of_way(&self, at: TilePos, level: Height) -> Option<Obstacle> {
        let needs_tile =
            |piece: Piece| piece.bed != Bed::Tunnel || piece.levels().1 + HEADROOM > level;
        let has_track = self.pieces_on(at).any(|(_, piece)| needs_tile(piece));
        let has_deck = || self.decks_on(at).any(|deck| deck.high() + ROAD_HEADROOM > level);
        if has_track { Some(Obstacle::Track) } else { has_deck().then_some(Obstacle::Span) }
    }

    /// Those that do not fit are left out, unless none does.
    pub(super) fn raise_row(&mut self, first: Structure, last: TilePos) -> Result<(), Refusal> {
        self.tile(first.at).and(self.tile(last))?;
        let (offset, size) = (last - first.at, first.footprint(self.world.catalogue()).size());
        let places = TileRect::new(TilePos::default(), offset.abs() / size + 1);
        if places.size().element_product() > MAX_ROW {
            return Err(Obstacle::TooLong.at(last));
        }
        let outcomes = (0..=u8::MAX).cycle().zip(places.tiles()).map(|(index, place)| {
            let at = first.at + IVec2::new(place.x, place.y) * size * offset.signum();
            self.raise(Structure { at, variant: first.variant.wrapping_add(index), ..first })
        });
        outcomes
            .reduce(|first, later| first.or_else(|refusal| later.or(Err(refusal))))
            .unwrap_or(Ok(()))
    }

    /// Raises a structure on a levelled plot, or sets it afloat, at whatever level suits.
    pub fn raise(&mut self, structure: Structure) -> Result<(), Refusal> {
        self.raise_at(structure, None)
    }

    /// At a given level, only another building is in its way.
    pub fn raise_at(
        &mut self,
        mut structure: Structure,
        level: Option<Height>,
    ) -> Result<(), Refusal> {
        self.tile(structure.at)?;
        let catalogue = self.world.catalogue();
        let kind = catalogue.structure(structure.kind);
        let floats = kind.floats;
        if self.company.is_some() && kind.price.is_none() {
            return Err(Obstacle::EditorOnly.at(structure.at));
        }
        structure.owner = self.company.or(structure.owner).filter(|_| kind.industry.is_none());
        let plot = structure.footprint(catalogue);
        if let Some(industry) = kind
            .industry
            .as_ref()
            .filter(|it| self.company.is_some() && !it.site.suits(self.world, plot))
        {
            return Err(industry.site.lack().at(structure.at));
        }
        let tiles: Vec<Tile> = plot.tiles().map(|at| self.tile(at)).collect::<Result<_, _>>()?;
        let total: f64 = tiles.iter().flat_map(|tile| tile.corners()).map(f64::from).sum();
        let mean = (total / (4 * tiles.len()) as f64).round() as Height;
        structure.level = level.unwrap_or(if floats { tiles[0].water } else { mean });
        for (at, tile) in plot.tiles().zip(&tiles) {
            let obstacle = match () {
                () if tile.cover == Cover::BUILT => Obstacle::Building,
                () if level.is_some() => continue,
                () if tile.ground.is_road() => Obstacle::Road,
                () if floats && tile.top() >= structure.level => Obstacle::NeedsWater,
                () if !floats && tile.is_wet() => Obstacle::Water,
                () if let Some(obstacle) = self.right_of_way(at, structure.level) => obstacle,
                () => continue,
            };
            return Err(obstacle.at(at));
        }
        for (at, tile) in plot.tiles().zip(tiles) {
            let is_terrace = tile.corners() != [structure.level; 4];
            let is_paved = !floats && (is_terrace || !tile.ground.is_natural());
            let ground = if is_paved { Surface::Paving.into() } else { tile.ground };
            self.tiles.insert(at, Tile { cover: Cover::BUILT, ground, ..tile });
            if !floats {
                self.level(at, structure.level)?;
            }
        }
        self.price += self.company.and(kind.price).unwrap_or(0);
        self.raised.push(structure);
        Ok(())
    }

    /// On the map, dry, and free of buildings, roads and track.
    fn is_open(&self, at: TilePos) -> bool {
        self.tile(at).is_ok_and(|tile| {
            let is_bare = tile.cover != Cover::BUILT && !tile.ground.is_road() && !tile.is_wet();
            is_bare && self.right_of_way(at, tile.base).is_none()
        })
    }

    pub fn is_vacant(&self, plot: TileRect) -> bool {
        plot.tiles().all(|at| self.is_open(at))
    }

    /// Adds a tree to each open tile for which `species` gives one.
    pub(super) fn plant(&mut self, area: TileRect, species: impl Fn(TilePos) -> Option<u8>) {
        let known = self.world.catalogue().trees.len();
        self.cultivate(area.intersection(self.world.area()), |at, tile| {
            let Some(species) = species(at).filter(|&species| usize::from(species) < known) else {
                return tile;
            };
            let there =
                tile.cover.as_trees().filter(|trees| trees.0 == species).map_or(0, |trees| trees.1);
            let ground = if tile.ground.is_natural() { tile.ground } else { Default::default() };
            Tile { cover: Cover::trees(species, there + 1), ground, ..tile }
        });
    }

    /// Changes the surface or the trees of each open tile of `area`.
    pub fn cultivate(&mut self, area: TileRect, change: impl Fn(TilePos, Tile) -> Tile) {
        for at in area.tiles() {
            if let Ok(tile) = self.tile(at)
                && self.is_open(at)
            {
                let Tile { ground, cover, .. } = change(at, tile);
                if (ground, cover) != (tile.ground, tile.cover) {
                    self.price += self.prices.grove;
                    self.tiles.insert(at, Tile { ground, cover, ..tile });
                }
            }
        }
    }
}
