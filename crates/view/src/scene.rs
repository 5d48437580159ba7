//! What there is to draw at one moment.

use ensen_art::Rect;
use ensen_world::road::DeckBed;
use ensen_world::track::Bed;
use ensen_world::{
    Car, Cover, Crowd, Extent, Fixture, Gate, Height, Motor, Signal, Structure, Surface, Tile,
    TilePos, World,
};

use crate::Projection;

/// How far the map's sides reach below its lowest point, at least.
const PLINTH: i32 = 6;

/// What can be seen through. Each includes those before it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Sheer {
    #[default]
    Nothing,
    Trees,
    Buildings,
}

#[derive(Clone, Copy)]
pub struct Scene<'a> {
    pub world: &'a World,
    pub cars: &'a [Car],
    pub signals: &'a [Signal],
    pub crowds: &'a [Crowd],
    pub gates: &'a [Gate],
    pub motors: &'a [Motor],
    pub fixtures: &'a [Fixture],
    /// Drawn where they would stand, though they are not in the world.
    pub planned: &'a [Structure],
    /// Land is sliced off at this height, and whatever stands higher is left out.
    pub cut: Option<Height>,
    pub sheer: Sheer,
    /// Of play, for animations.
    pub seconds: f64,
}

impl<'a> Scene<'a> {
    pub fn of(world: &'a World) -> Self {
        Self {
            world,
            cars: &[],
            signals: &[],
            crowds: &[],
            gates: &[],
            motors: &[],
            fixtures: &[],
            sheer: Sheer::Nothing,
            planned: &[],
            cut: None,
            seconds: 0.0,
        }
    }

    /// A tile as it is drawn.
    #[inline]
    pub fn tile(&self, at: TilePos) -> Option<Tile> {
        let tile = self.world.tile(at)?;
        Some(self.cut.map_or(tile, |cut| self.sliced(at, tile, cut)))
    }

    /// Tunnels under sliced land are opened to the sky, so their course shows before the cut reaches them.
    #[cold]
    fn sliced(&self, at: TilePos, tile: Tile, cut: Height) -> Tile {
        let network = self.world.network();
        let pieces = network.on_tile(at).iter().map(|&id| &network[id]);
        let tunnels = pieces.filter(|piece| piece.bed == Bed::Tunnel).map(|piece| piece.levels().0);
        let roads = self.world.decks_on(at).filter(|&(_, bed)| bed == DeckBed::Tunnel);
        let tunnels = tunnels.chain(roads.map(|(deck, _)| deck.low()));
        let tunnel = tunnels.filter(|&level| level <= cut && cut < tile.top()).min();
        let level = tunnel.unwrap_or(cut);
        let tile = Tile { water: tile.water.min(level), ..tile };
        if tile.top() <= level {
            return tile;
        }
        let face = if tunnel.is_some() { Surface::Paving } else { Surface::Section };
        let ground = if tile.base >= level { face.into() } else { tile.ground };
        let corners = tile.corners().map(|corner| corner.min(level));
        Tile { ground, cover: Cover::BARE, ..tile.with_corners(corners) }
    }

    #[inline]
    pub fn shows(&self, level: Height) -> bool {
        self.cut.is_none_or(|cut| level <= cut)
    }

    /// The height of the bottom of the map's sides: a multiple of four, as walls are built in fours.
    pub fn floor(&self) -> i32 {
        (i32::from(self.lowest()) - PLINTH).div_euclid(4) * 4
    }

    /// The part of the screen that holds the whole map.
    pub fn on_screen(&self, projection: &Projection) -> Rect {
        let top = self.world.relief().whole().high + self.world.catalogue().cover_height();
        projection.box_on_screen(projection.cells(self.world.area()), self.floor(), top.into())
    }

    fn lowest(&self) -> Height {
        self.world.relief().whole().low.min(self.cut.unwrap_or(Height::MAX))
    }

    /// The heights within a square of the relief, cliff feet and tree tops included.
    pub(crate) fn extent(&self, level: usize, square: TilePos) -> (i32, i32, i32) {
        let Extent { low, high, spill } = self.world.relief().extent(level, square);
        let around = self.world.square_area(level, square).grown(1);
        let is_rim = around.intersection(self.world.area()) != around;
        let low = match self.cut {
            _ if is_rim => self.floor(),
            Some(_) => self.lowest().into(),
            None => low.into(),
        };
        // Water lies half a step below its level.
        (low - 1, high.into(), spill.into())
    }
}
