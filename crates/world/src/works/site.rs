//! Earthworks, structures and roads.

use super::{Obstacle, Refusal, Works};
use crate::track::{Bed, HEADROOM};
use crate::{
    Cover, Direction, Facing, Height, MAX_RISE, Structure, StructureId, Surface, Tile, TilePos,
    TileRect,
};

const PRICE_PER_CORNER_STEP: i64 = 40;
const PRICE_PER_ROAD: i64 = 300;
/// Land that is further than this from a new level is held back by a wall instead of a bank.
const BANK: Height = 2;

impl Works<'_> {
    /// Makes a tile flat and dry at `level`.
    pub(super) fn level(&mut self, at: TilePos, level: Height) -> Result<(), Refusal> {
        let tile = self.tile(at)?;
        let moved: i64 = tile.corners().iter().map(|corner| i64::from(corner - level).abs()).sum();
        self.price += moved * PRICE_PER_CORNER_STEP;
        self.tiles.insert(at, Tile { water: Tile::DRY, ..tile.with_corners([level; 4]) });
        Ok(())
    }

    /// Slopes the open land around a levelled tile to meet it.
    pub(super) fn bank(&mut self, at: TilePos, level: Height) {
        for beside in Direction::all().map(|way| at + way.step()) {
            let Ok(tile) = self.tile(beside) else { continue };
            let mut corners = tile.corners();
            for (corner, offset) in corners.iter_mut().zip(Tile::CORNERS) {
                let is_shared = Tile::CORNERS.contains(&(beside + offset - at));
                if is_shared && (*corner - level).abs() <= BANK {
                    *corner = level;
                }
            }
            let banked = tile.with_corners(corners);
            let is_open = tile.ground.is_natural() && tile.cover != Cover::BUILT && !tile.is_wet();
            if banked != tile
                && is_open
                && corners.iter().all(|corner| corner - banked.base <= MAX_RISE)
                && self.pieces_on(beside).next().is_none()
            {
                self.tiles.insert(beside, Tile { water: Tile::DRY, ..banked });
            }
        }
    }

    /// Whether track keeps a tile from being built on or levelled to `level`.
    fn is_railway_land(&self, at: TilePos, level: Height) -> bool {
        self.pieces_on(at)
            .any(|(_, piece)| piece.bed != Bed::Tunnel || piece.levels().1 + HEADROOM > level)
    }

    /// Raises a structure on a levelled plot, or sets it afloat. `at` is its north-west tile.
    pub fn raise(
        &mut self,
        kind: StructureId,
        at: TilePos,
        facing: Facing,
        variant: u8,
    ) -> Result<(), Refusal> {
        self.tile(at)?;
        let catalogue = self.world.catalogue();
        let floats = catalogue.structure(kind).floats;
        let mut structure = Structure { at, level: 0, kind, facing, variant };
        let plot = structure.footprint(catalogue);
        let tiles: Vec<Tile> = plot.tiles().map(|at| self.tile(at)).collect::<Result<_, _>>()?;
        let total: f64 = tiles.iter().flat_map(|tile| tile.corners()).map(f64::from).sum();
        let mean = (total / (4 * tiles.len()) as f64).round() as Height;
        structure.level = if floats { tiles[0].water } else { mean };
        for (at, tile) in plot.tiles().zip(&tiles) {
            let obstacle = match () {
                () if tile.cover == Cover::BUILT => Obstacle::Building,
                () if tile.ground.is_road() => Obstacle::Road,
                () if floats && tile.top() >= structure.level => Obstacle::NeedsWater,
                () if !floats && tile.is_wet() => Obstacle::Water,
                () if self.is_railway_land(at, structure.level) => Obstacle::Track,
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
        self.raised.push(structure);
        Ok(())
    }

    /// Lays a road along a row or a column, from `from` for `steps` more tiles.
    pub fn pave(&mut self, from: TilePos, heading: Direction, steps: i32) -> Result<(), Refusal> {
        (0..steps).try_for_each(|step| self.link_roads(from + heading.step() * step, heading))
    }

    /// Makes road of a tile and the next one, or of neither.
    pub(crate) fn link_roads(&mut self, at: TilePos, side: Direction) -> Result<(), Refusal> {
        let next = at + side.step();
        let ends = [(at, self.road(at, side)?), (next, self.road(next, side.opposite())?)];
        for (at, road) in ends {
            self.price += if self.is_road(at) { 0 } else { PRICE_PER_ROAD };
            self.tiles.insert(at, road);
        }
        Ok(())
    }

    /// A tile as it would be with a road that leaves by `side`.
    fn road(&self, at: TilePos, side: Direction) -> Result<Tile, Refusal> {
        let tile = self.tile(at)?;
        let road = Tile { ground: tile.ground.with_road(side), cover: Cover::BARE, ..tile };
        let obstacle = match () {
            () if tile.cover == Cover::BUILT => Obstacle::Building,
            () if tile.is_wet() => Obstacle::Water,
            () if self.pieces_on(at).any(|(_, piece)| !piece.admits_road(road)) => {
                Obstacle::NoCrossing
            }
            () => return Ok(road),
        };
        Err(obstacle.at(at))
    }

    pub(crate) fn is_road(&self, at: TilePos) -> bool {
        self.tile(at).is_ok_and(|tile| tile.ground.is_road())
    }

    /// On the map, dry, and free of buildings, roads and track.
    fn is_open(&self, at: TilePos) -> bool {
        self.tile(at).is_ok_and(|tile| {
            let is_bare = tile.cover != Cover::BUILT && !tile.ground.is_road() && !tile.is_wet();
            is_bare && !self.is_railway_land(at, tile.base)
        })
    }

    pub(crate) fn is_vacant(&self, plot: TileRect) -> bool {
        plot.tiles().all(|at| self.is_open(at))
    }

    /// Changes the surface or the trees of each open tile of `area`.
    pub fn cultivate(&mut self, area: TileRect, change: impl Fn(TilePos, Tile) -> Tile) {
        for at in area.tiles() {
            if let Ok(tile) = self.tile(at)
                && self.is_open(at)
            {
                let Tile { ground, cover, .. } = change(at, tile);
                self.tiles.insert(at, Tile { ground, cover, ..tile });
            }
        }
    }
}
