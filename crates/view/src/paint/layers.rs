//! What each layer of a sprite does to a run of the canvas.

use ensen_art::texel::SUN_BITS;
use ensen_art::{DEPTH_ZERO, Face, Shade, Tint, Zoom};
use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, i32x8, u16x16, u32x4, u32x8};

use super::Canvas;
use super::canvas::Stroke;
use crate::{Atlas, Pass, Quad};

pub(super) const EVEN_BYTES: u32 = 0x00ff_00ff;

impl Canvas {
    /// A stack of a viewport that is not too wide, painted in one piece, with its depths left to read.
    pub fn of(pass: &Pass, atlas: &Atlas) -> Self {
        let mut canvas = Self::default();
        canvas.clear(pass.viewport);
        canvas.paint(pass.stack.layers().map(<[Quad]>::iter), atlas);
        canvas
    }
}

impl<const PITCH: usize> Canvas<PITCH> {
    pub(super) fn paint<'a>(
        &mut self,
        [solids, shadows, glass]: [impl DoubleEndedIterator<Item = &'a Quad>; 3],
        atlas: &Atlas,
    ) {
        self.draw(solids.rev(), atlas);
        self.shade(shadows, atlas);
        self.glaze(glass, atlas);
    }

    /// Draws opaque sprites in the order given. Of equal depths, the later wins.
    pub fn draw<'a>(&mut self, quads: impl Iterator<Item = &'a Quad>, atlas: &Atlas) {
        let zoom = atlas.zoom();
        dispatch!(Level::new(), simd => self.for_each_run(
            quads,
            atlas,
            |baked| &baked.body,
            #[inline(always)]
            |(patch, row), stroke, texels, depths| {
                let (new, old) =
                    (u32x8::load_array_ref(simd, &patch.texels[row]), u32x8::load_array_ref(simd, texels));
                let (depth, old_depth) =
                    (depths_of(simd, patch, row, stroke.depth), i32x8::load_array_ref(simd, depths));
                let stays = old_depth.simd_gt(depth) | new.simd_eq(0);
                stays.select(old, tinted(new, stroke, row, zoom)).store_array(texels);
                stays.select(old_depth, depth).store_array(depths);
            },
        ));
    }

    /// Draws each sprite over those before it, and keeps no depths.
    pub(super) fn draw_in_order<'a>(
        &mut self,
        quads: impl Iterator<Item = &'a Quad>,
        atlas: &Atlas,
    ) {
        // Here tiles stand half a run apart, and a read that spans two recent writes would stall.
        let zoom = atlas.zoom();
        if zoom == Zoom::ALL[0] {
            return dispatch!(Level::new(), simd => self.for_each_run(
                quads,
                atlas,
                |baked| &baked.body,
                #[inline(always)]
                |(patch, row), stroke, texels, _| {
                    let new = tinted(u32x8::load_array_ref(simd, &patch.texels[row]), stroke, row, zoom);
                    let (left, right) = new.split();
                    for (new, old) in [left, right].into_iter().zip(texels.as_chunks_mut().0) {
                        new.simd_eq(0).select(u32x4::load_array_ref(simd, old), new).store_array(old);
                    }
                },
            ));
        }
        dispatch!(Level::new(), simd => self.for_each_run(
            quads,
            atlas,
            |baked| &baked.body,
            #[inline(always)]
            |(patch, row), stroke, texels, _| {
                let new = tinted(u32x8::load_array_ref(simd, &patch.texels[row]), stroke, row, zoom);
                new.simd_eq(0).select(u32x8::load_array_ref(simd, texels), new).store_array(texels);
            },
        ));
    }

    /// Takes the sun from every pixel that lies within a shadow's range of heights.
    pub fn shade<'a>(&mut self, quads: impl Iterator<Item = &'a Quad>, atlas: &Atlas) {
        dispatch!(Level::new(), simd => self.for_each_run(
            quads,
            atlas,
            |baked| &baked.shadow,
            #[inline(always)]
            |(patch, row), Stroke { depth: base, .. }, texels, depths| {
                let word = u32x8::load_array_ref(simd, &patch.0[row]);
                // The word's sign comes down with its depth.
                let surplus = DEPTH_ZERO + (Shade::SIGN >> Shade::DEPTH_SHIFT) as i32;
                let top = (word >> Shade::DEPTH_SHIFT).cast_signed() + ((base - surplus) ^ i32::MIN);
                let span = (word & (Shade::SIGN | Shade::SPAN)).cast_signed();
                let is_shaded = span.simd_gt(top - i32x8::load_array_ref(simd, depths));
                let old = u32x8::load_array_ref(simd, texels);
                is_shaded.select(old & !SUN_BITS, old).store_array(texels);
            },
        ));
    }

    /// Tints what is behind glass.
    pub fn glaze<'a>(&mut self, quads: impl Iterator<Item = &'a Quad>, atlas: &Atlas) {
        dispatch!(Level::new(), simd => self.for_each_run(
            quads,
            atlas,
            |baked| &baked.glass,
            #[inline(always)]
            |(patch, row), Stroke { depth: base, .. }, texels, depths| {
                let (glass, under) =
                    (u32x8::load_array_ref(simd, &patch.texels[row]), u32x8::load_array_ref(simd, texels));
                let is_behind =
                    i32x8::load_array_ref(simd, depths).simd_gt(depths_of(simd, patch, row, base));
                let opacity = is_behind.select(u32x8::splat(simd, 0), glass >> 24);
                let red_blue = mix(under & EVEN_BYTES, glass & EVEN_BYTES, opacity | opacity << 16);
                let green_top = mix(under >> 8 & EVEN_BYTES, glass >> 8 & EVEN_BYTES, opacity);
                (red_blue | green_top << 8).store_array(texels);
            },
        ));
    }
}

/// One row of a patch, by the rule of [`Tint::apply`].
#[inline(always)]
fn tinted<S: Simd>(texels: u32x8<S>, stroke: Stroke, row: usize, zoom: Zoom) -> u32x8<S> {
    let (Stroke { tint, within, .. }, simd) = (stroke, texels.simd);
    if tint.bits() == Tint::NONE.bits() {
        return texels;
    }
    let ([across, down], warmth) = (tint.gain.map(i32::from), u32::from(tint.warmth));
    let columns = i32x8::load_array(simd, [0, 1, 2, 3, 4, 5, 6, 7]) + within.x;
    let gained = (columns * across + (within.y + row as i32) * down) >> zoom.tile_width().ilog2();
    let [least, most] = Tint::LEVELS.map(|level| i32x8::splat(simd, level));
    let level: u32x8<S> = (gained + i32::from(tint.level)).max(least).min(most).bitcast();
    let red_blue = level + ((level - (level >> 2)) << 16) + (warmth + ((32 - warmth / 2) << 16));
    let green_top = level + (warmth / 4 + (u32::from(Tint::ONE) << 16));
    scaled(texels & EVEN_BYTES, red_blue) | scaled(texels >> 8 & EVEN_BYTES, green_top) << 8
}

/// Two bytes in each lane, by shares out of 128.
#[inline(always)]
fn scaled<S: Simd>(bytes: u32x8<S>, shares: u32x8<S>) -> u32x8<S> {
    let product = bytes.bitcast::<u16x16<S>>() * shares.bitcast::<u16x16<S>>() + 127;
    (product >> 7).min(u16x16::splat(bytes.simd, 255)).bitcast()
}

#[inline(always)]
fn depths_of<S: Simd>(simd: S, patch: &Face, row: usize, base: i32) -> i32x8<S> {
    let pairs = u32x8::load_array_ref(simd, &patch.depths[row / 2]);
    if row.is_multiple_of(2) { pairs & 0xffff } else { pairs >> 16 }.cast_signed()
        + (base - DEPTH_ZERO)
}

/// Mixes two bytes in each lane, by shares out of 255, to the nearest.
#[inline(always)]
fn mix<S: Simd>(under: u32x8<S>, over: u32x8<S>, shares: u32x8<S>) -> u32x8<S> {
    let shares: u16x16<S> = shares.bitcast();
    let sum =
        under.bitcast::<u16x16<S>>() * (shares ^ 255) + over.bitcast::<u16x16<S>>() * shares + 128;
    ((sum + (sum >> 8)) >> 8).bitcast()
}
