//! Stage 1: the cells that a viewport may show, and the objects that stand in them.

use std::ops::Range;
use std::sync::Arc;

use ensen_art::{Rect, Tint};
use ensen_world::track::HEADROOM;
use ensen_world::{CHUNK_LEVEL, TilePos, TileRect};
use fearless_simd::{Level, dispatch};
use glam::IVec2;

use crate::crags::has_crags;
use crate::hillshade::{Light, square_of};
use crate::looks::Look;
use crate::projection::FINE_BITS;
use crate::terrain::Terrain;
use crate::things::{LONGEST_DROP, Things};
use crate::{Atlas, Layers, Owner, Placement, Projection, Quad, Rows, Scene};

/// A sprite that is not part of a tile.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Object {
    pub quad: Quad,
    pub cells: Rect,
    /// The depths of its bottom and its top.
    pub low: i32,
    pub high: i32,
    pub is_moving: bool,
    pub owner: Owner,
}

#[derive(Default)]
pub struct Region {
    first_column: i32,
    /// For each column, one interval of rows.
    rows: Vec<Range<i32>>,
    pub(crate) objects: Vec<Object>,
    /// Objects out of view whose shadows may reach in.
    pub(crate) casters: Vec<Object>,
}

impl Region {
    pub fn columns(&self) -> impl Iterator<Item = (i32, Range<i32>)> + Clone {
        (self.first_column..).zip(self.rows.iter().cloned())
    }

    pub fn cell_count(&self) -> usize {
        self.rows.iter().map(ExactSizeIterator::len).sum()
    }

    pub fn object_count(&self) -> usize {
        self.objects.len()
    }

    pub(crate) fn find(
        &mut self,
        scene: &Scene,
        atlas: &mut Atlas,
        (projection, viewport, layers): (&Projection, Rect, Layers),
    ) {
        self.rows.clear();
        self.objects.clear();
        self.casters.clear();
        atlas.hillshade.begin();
        let art = atlas.cache().art.clone();
        let mut search = Search {
            things: Things { scene, art: &art, projection },
            terrain: Terrain::new(scene, projection, viewport),
            viewport,
            layers,
            atlas,
            region: self,
            light: None,
        };
        search.visit(scene.world.relief().top_level(), TilePos::default());
        search.trim();
        if layers.has_moving() {
            search.add_traffic();
        }
        for index in 0..self.objects.len() {
            self.widen(self.objects[index].cells);
        }
    }

    #[inline(always)]
    fn widen(&mut self, cells: Rect) {
        if self.rows.is_empty() {
            self.first_column = cells.min.x;
        }
        if cells.min.x < self.first_column {
            self.rows.splice(..0, (cells.min.x..self.first_column).map(|_| 0..0));
            self.first_column = cells.min.x;
        }
        let columns =
            (cells.min.x - self.first_column) as usize..(cells.max.x - self.first_column) as usize;
        if columns.end > self.rows.len() {
            self.rows.resize(columns.end, 0..0);
        }
        for rows in &mut self.rows[columns] {
            *rows = match Range::is_empty(rows) {
                true => cells.min.y..cells.max.y,
                false => rows.start.min(cells.min.y)..rows.end.max(cells.max.y),
            };
        }
    }
}

struct Search<'a> {
    things: Things<'a>,
    terrain: Terrain<'a>,
    viewport: Rect,
    layers: Layers,
    atlas: &'a mut Atlas,
    region: &'a mut Region,
    /// Of the square that the last object stood in.
    light: Option<(IVec2, Arc<Light>)>,
}

impl Search<'_> {
    /// Descends into the squares of the relief that may show.
    fn visit(&mut self, level: usize, square: TilePos) {
        let Things { scene, projection, .. } = self.things;
        let area = scene.world.square_area(level, square);
        let (low, high, spill) = scene.extent(level, square);
        let high = high + self.terrain.cover_height;
        let is_seen = match level {
            CHUNK_LEVEL.. => self.may_show(area.grown(spill), low, high + 3),
            _ => {
                let seen = projection.box_on_screen(projection.cells(area), low, high);
                self.layers.has_still() && seen.overlaps(self.terrain.shaded_viewport)
            }
        };
        if !is_seen {
            return;
        }
        if level == CHUNK_LEVEL {
            dispatch!(Level::new(), _simd => self.add_contents(square));
        }
        match level {
            0 => self.region.widen(projection.cells(area)),
            _ => {
                scene.world.relief().children(level, square).for_each(|s| self.visit(level - 1, s))
            }
        }
    }

    /// Whether anything within a box, or its shadow, may be in view.
    #[inline]
    fn may_show(&self, tiles: TileRect, low: i32, high: i32) -> bool {
        self.things.projection.box_and_shadow_on_screen(tiles, low, high).overlaps(self.viewport)
    }

    /// Narrows each column from whole blocks to the cells that are in view.
    fn trim(&mut self) {
        for (x, rows) in (self.region.first_column..).zip(&mut self.region.rows) {
            let abreast = self.things.projection.rows_abreast(x, self.terrain.shaded_viewport);
            let is_in_view = |&y: &i32| self.terrain.is_in_view(IVec2::new(x, y));
            let mut seen =
                (rows.start.max(abreast.start)..rows.end.min(abreast.end)).filter(is_in_view);
            *rows = seen.next().map_or(0..0, |first| first..seen.next_back().unwrap_or(first) + 1);
        }
    }

    #[inline(always)]
    fn add_contents(&mut self, chunk: TilePos) {
        let things = self.things;
        let world = things.scene.world;
        let (low, high, _) = things.scene.extent(CHUNK_LEVEL, chunk);
        let cells = things.projection.cells(world.square_area(CHUNK_LEVEL, chunk));
        let seen = things.projection.box_on_screen(cells, low, high);
        let is_all_in_view = seen.intersection(self.viewport) == seen;
        for structure in world.chunk(chunk).structures() {
            let is_moving = things.is_animated(structure);
            let is_wanted =
                if is_moving { self.layers.has_moving() } else { self.layers.has_still() };
            let catalogue = world.catalogue();
            if is_wanted
                && (is_all_in_view
                    || self.may_show(
                        structure.footprint(catalogue),
                        structure.level.into(),
                        structure.top(catalogue).into(),
                    ))
                && let Some(placement) = things.structure(structure)
            {
                self.add(placement, is_moving);
            }
        }
        if self.layers.has_still() {
            let lowest = i32::from(world.relief().extent(CHUNK_LEVEL, chunk).low);
            for &id in world.chunk(chunk).pieces() {
                let piece = &world.network()[id];
                let (low, high) = piece.levels();
                let low = lowest.min(i32::from(low) - i32::from(LONGEST_DROP));
                if self.may_show(piece.bounding_tiles(), low, i32::from(high + HEADROOM) + 1) {
                    things.track(id, piece, |placement| self.add(placement, false));
                }
            }
            for &(at, _) in world.chunk(chunk).tramways() {
                if self.may_show(TileRect::of(at).grown(1), low, high)
                    && let Some(placement) = things.tramway(at)
                {
                    self.add(placement, false);
                }
            }
            if has_crags(things.projection.zoom()) {
                for &at in &self.light(cells.min).clone().cliff_feet {
                    if is_all_in_view || self.may_show(TileRect::of(at), low, high + 1) {
                        things.crags(at, |placement| self.add(placement, false));
                    }
                }
            }
            let area = world.square_area(CHUNK_LEVEL, chunk);
            for span in world.chunk(chunk).spans() {
                for deck in span.decks().filter(|deck| area.contains(deck.at)) {
                    let (low, high) =
                        (lowest.min(deck.low().into()), i32::from(deck.high() + HEADROOM));
                    if self.may_show(TileRect::of(deck.at).grown(1), low, high) {
                        things.deck(span, deck, |placement| self.add(placement, false));
                    }
                }
            }
        }
    }

    /// Of the square that holds a cell.
    #[inline(always)]
    fn light(&mut self, cell: IVec2) -> &Arc<Light> {
        let (Things { scene, projection, .. }, square) = (self.things, square_of(cell));
        self.light.take_if(|last| last.0 != square);
        let find = || (square, self.atlas.hillshade.light(scene, projection, square).clone());
        &self.light.get_or_insert_with(find).1
    }

    fn add_traffic(&mut self) {
        for car in self.things.scene.cars {
            let (at, level) = (TilePos::containing(car.position.truncate()), car.position.z as i32);
            if self.may_show(TileRect::of(at).grown(1), level - 1, level + 3)
                && let Some(placement) = self.things.car(car)
            {
                self.add(placement, true);
            }
        }
        self.things.bystanders().for_each(|placement| self.add(placement, true));
    }

    #[inline(always)]
    fn add(&mut self, Placement { look, position, owner }: Placement, is_moving: bool) {
        let projection = self.things.projection;
        let (at, depth) = projection.snap(position);
        let cell = projection.fine_view_at(at, depth) >> FINE_BITS;
        // Trains keep their full contrast, and what is built keeps most of it.
        let tint = match (owner, look) {
            (Owner::Car { .. }, _) => Tint::NONE,
            (_, Look::Crag(_)) => self.light(cell).middles[Light::index(cell)],
            _ => self.light(cell).middles[Light::index(cell)].halved(),
        };
        let quad = Quad { sprite: self.atlas.order(&look), at, depth, rows: Rows::NONE, tint };
        let outline = self.atlas.outline(quad.sprite);
        let list = match () {
            () if outline.body.shifted(at).overlaps(self.viewport) => &mut self.region.objects,
            () if outline.shadow.shifted(at).overlaps(self.viewport) => &mut self.region.casters,
            () => return,
        };
        let origin = projection.fine_view_at(at, depth);
        let [first, last] = outline.plan;
        let cells =
            Rect { min: (origin + first) >> FINE_BITS, max: ((origin + last) >> FINE_BITS) + 1 };
        let [low, high] = [depth + outline.depths[0], depth + outline.depths[1]];
        list.push(Object { quad, cells, low, high, is_moving, owner });
    }
}
