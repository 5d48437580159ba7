//! What leans on the sheer sides of tiles: rock against a cliff, and a grass bank against a railway.

use ensen_art::Zoom;
use ensen_world::track::{Bed, Shape};
use ensen_world::{Cover, Direction, Height, Soil, Surface, Tile, TilePos, World};

use crate::looks::{Crag, CragLook, HEADINGS, Look};
use crate::survey::chance;
use crate::things::Things;
use crate::{Owner, Placement};

/// The steps that a retaining wall or a bank can be. A deeper cutting is bare rock.
pub(crate) const HIGHEST_WALL: Height = 5;
/// A lower step in the land is drawn as part of its slope.
pub(crate) const LOWEST_CLIFF: Height = 3;
/// The heights that rocks come in.
const HEIGHTS: [Height; 8] = [2, 3, 4, 5, 7, 9, 12, 16];

/// At the smallest zoom they would be specks.
pub(crate) fn has_crags(zoom: Zoom) -> bool {
    zoom > Zoom::ALL[0]
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Earthworks {
    /// Along the grid, where a retaining wall runs straight.
    Square,
    /// Across it, where one would zigzag.
    Slanting,
}

/// Of a tile that has been levelled for track.
pub(crate) fn earthworks(world: &World, at: TilePos) -> Option<Earthworks> {
    let mut pieces = world.network().on_tile(at).iter().map(|&id| &world.network()[id]);
    let piece = pieces.find(|piece| piece.bed == Bed::Ground)?;
    let is_square = piece.shape == Shape::UNIT && !piece.start.heading.is_diagonal();
    Some(if is_square { Earthworks::Square } else { Earthworks::Slanting })
}

impl Things<'_> {
    /// Those that stand on one tile. They keep off whatever is built.
    pub(crate) fn crags(&self, at: TilePos, mut place: impl FnMut(Placement)) {
        let (scene, world) = (self.scene, self.scene.world);
        let Some(tile) = scene.tile(at).filter(|tile| tile.cover != Cover::BUILT) else { return };
        let Surface::Natural(soils) = tile.ground.surface() else { return };
        let floor = tile.base.max(tile.water.saturating_sub(1));
        // The height of the land that overlooks it one way, if that is clear of its own.
        let top = |way: Direction| {
            let next = scene.tile(at + way.step()).filter(|next| !next.is_wet())?;
            let ([a, b], [c, d]) = (next.edge(way.opposite()), tile.edge(way));
            (a + b > c + d && a.min(b) > floor).then_some((a.min(b), next))
        };
        let tops: [_; 8] = std::array::from_fn(|way| top(Direction::EAST.turned(way as i8)));
        let is_clear =
            || world.network().on_tile(at).is_empty() && world.decks_on(at).next().is_none();
        if tops.iter().all(Option::is_none) || !is_clear() {
            return;
        }
        let way = |index: usize| Direction::EAST.turned(index as i8);
        let is_made = |index: usize| earthworks(world, at + way(index).step()).is_some();
        let rock = |index: usize| {
            tops[index % 8].filter(|(top, next)| {
                (top - floor >= LOWEST_CLIFF || tile.is_wet())
                    && next.ground.is_natural()
                    && !is_made(index)
            })
        };
        // Nooks would fill a cleft, or a channel one tile wide.
        let is_narrow = [0, 2].into_iter().any(|side| rock(side).and(rock(side + 4)).is_some());
        let mut lean = |crag: Crag, index: usize, (steps, top): (Height, Height), soil: Soil| {
            let heading = self.heading(way(index & !1).step().as_dvec2()) / (HEADINGS / 4);
            let look = CragLook { crag, quarters: heading, steps: steps as u8, soil };
            let position = at.centre().extend((top - steps).into());
            place(Placement { look: Look::Crag(look), position, owner: Owner::Land(at) });
        };
        for (index, overlooking) in tops.into_iter().enumerate() {
            let [before, after] = [index + 7, index + 1].map(|index| index % 8);
            let variant = (chance(at) >> (8 + index)) as u8 % 3;
            let stone = |top: Height, next: Tile| {
                let steps = HEIGHTS.into_iter().find(|&steps| steps >= top - floor).unwrap_or(16);
                let soil = match next.ground.surface() {
                    Surface::Natural([soil, ..]) => soil,
                    _ => Soil::Rock,
                };
                ((steps, top.min(floor + steps)), soil)
            };
            let bank = overlooking
                .filter(|(top, _)| top - floor <= HIGHEST_WALL && !tile.is_wet() && is_made(index));
            if index % 2 == 1 {
                if let Some((a, b)) = rock(before).zip(rock(after)).filter(|_| !is_narrow) {
                    let (size, soil) = stone(a.0.min(b.0), a.1);
                    lean(Crag::Nook { variant }, index, size, soil);
                } else if let Some((top, _)) = bank.filter(|_| !is_made(before) && !is_made(after))
                {
                    lean(Crag::BankCorner, index, (top - floor, top), soils[0]);
                }
            } else if let Some((top, _)) = bank {
                lean(Crag::Bank, index, (top - floor, top), soils[0]);
            } else if let Some((top, next)) = rock(index) {
                let is_in_nook = [2, 6]
                    .into_iter()
                    .filter_map(|turn| rock(index + turn))
                    .any(|other| other.0 + 2 >= top);
                if is_narrow || !is_in_nook {
                    let (size, _) = stone(top, next);
                    lean(Crag::Face { variant, is_wet: tile.is_wet() }, index, size, Soil::Rock);
                }
            }
        }
    }
}
