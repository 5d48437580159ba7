//! Turns a stack into instances for the GPU, and sends each sprite there the first time it is used.

use bevy::prelude::*;
use bytemuck::{Pod, Zeroable};
use ensen_art::{Patch, Sprite, Tint};
use ensen_view::{Atlas, Pass, Quad};

/// The unit of the store; `painter.wgsl` gives the layout.
pub type Entry = [u32; 2];

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Instance {
    rect: [i32; 4],
    sprite: u32,
    depth: i32,
    tint: u32,
    /// The first pixel of its rectangle, from its origin, and the power of two of a tile's width.
    within: [i32; 3],
}

pub struct Quads {
    /// Solids back to front, then shadows, then glass.
    pub instances: Vec<Instance>,
    pub layer_ends: [u32; 3],
    /// New entries of the store, and the index of the first.
    pub additions: Vec<Entry>,
    pub first_addition: usize,
}

/// What the GPU's store holds.
#[derive(Resource, Default)]
pub struct Feed {
    edition: Option<u64>,
    /// By sprite and layer.
    places: Vec<[Option<u32>; 3]>,
    length: usize,
}

impl Feed {
    /// `None` if this pass alone needs more than `limit` entries.
    pub(super) fn quads(&mut self, pass: &Pass, atlas: &Atlas, limit: usize) -> Option<Quads> {
        for is_retry in [false, true] {
            if is_retry || self.edition != Some(atlas.edition()) {
                *self = Self { edition: Some(atlas.edition()), ..default() };
            }
            let quads = self.list(pass, atlas);
            if self.length <= limit {
                return Some(quads);
            }
        }
        self.edition = None;
        None
    }

    fn list(&mut self, pass: &Pass, atlas: &Atlas) -> Quads {
        let (stack, first_addition) = (&pass.stack, self.length);
        let mut additions = Vec::new();
        let mut instances =
            Vec::with_capacity(stack.solids.len() + stack.shadows.len() + stack.glass.len());
        let mut add = |layer: usize, quad: &Quad| {
            let baked = atlas.get(quad.sprite);
            let rect = baked.rect(layer);
            if quad.sprite.index() >= self.places.len() {
                self.places.resize(quad.sprite.index() + 1, [None; 3]);
            }
            let place =
                self.places[quad.sprite.index()][layer].get_or_insert_with(|| match layer {
                    0 => pack(&baked.body, first_addition, &mut additions),
                    1 => pack(&baked.shadow, first_addition, &mut additions),
                    _ => pack(&baked.glass, first_addition, &mut additions),
                });
            let (corner, size) = (rect.min + quad.at - pass.viewport.min, rect.size());
            instances.push(Instance {
                rect: [corner.x, corner.y, size.x, size.y],
                sprite: *place,
                depth: quad.depth,
                tint: if layer == 0 { quad.tint } else { Tint::NONE }.bits(),
                within: [rect.min.x, rect.min.y, atlas.zoom().tile_width().ilog2() as i32],
            });
        };
        stack.solids.iter().rev().for_each(|quad| add(0, quad));
        stack.shadows.iter().for_each(|quad| add(1, quad));
        stack.glass.iter().for_each(|quad| add(2, quad));
        self.length += additions.len();
        let layer_ends = [stack.solids.len(), instances.len() - stack.glass.len(), instances.len()]
            .map(|end| end as u32);
        Quads { instances, layer_ends, additions, first_addition }
    }
}

/// Appends a sprite to entries that start at `base` in the store, and gives its place.
fn pack(sprite: &Sprite<impl Patch>, base: usize, entries: &mut Vec<Entry>) -> u32 {
    let (rect, headers) = (sprite.rect(), entries.len());
    entries.resize(headers + rect.size().y as usize, [0; 2]);
    for (row, y) in (rect.min.y..rect.max.y).enumerate() {
        let (mut first, start) = (None, entries.len());
        for (at, texel, depth) in sprite.row(y) {
            entries.resize(start + (at.x - *first.get_or_insert(at.x)) as usize, [0; 2]);
            entries.push([texel, depth as u32]);
        }
        if let Some(first) = first {
            let (column, count) = ((first - rect.min.x) as u32, (entries.len() - start) as u32);
            entries[headers + row] = [(base + start) as u32, column | count << 16];
        }
    }
    (base + headers) as u32
}
