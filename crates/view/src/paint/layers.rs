//! What each layer of a sprite does to a run of the canvas.

use ensen_art::Run;
use ensen_art::texel::SUN_BITS;
use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, i16x8, i32x8, u16x16, u32x8};

use super::Canvas;
use crate::{Atlas, Quad};

pub(super) const EVEN_BYTES: u32 = 0x00ff_00ff;

impl Canvas {
    /// Draws opaque sprites in the order given. Of equal depths, the later wins.
    pub fn draw<'a>(&mut self, quads: impl Iterator<Item = &'a Quad>, atlas: &Atlas) {
        dispatch!(Level::new(), simd => self.for_each_run(
            quads,
            atlas,
            |baked| &baked.body,
            #[inline(always)]
            |run, base, texels, depths| {
                let (new, old) =
                    (u32x8::load_array_ref(simd, &run.texels), u32x8::load_array_ref(simd, texels));
                let (depth, old_depth) =
                    (depths_of(simd, run, base), i32x8::load_array_ref(simd, depths));
                let stays = old_depth.simd_gt(depth) | new.simd_eq(0);
                stays.select(old, new).store_array(texels);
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
        dispatch!(Level::new(), simd => self.for_each_run(
            quads,
            atlas,
            |baked| &baked.body,
            #[inline(always)]
            |run, _, texels, _| {
                let new = u32x8::load_array_ref(simd, &run.texels);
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
            |run, base, texels, depths| {
                let below_top = depths_of(simd, run, base) - i32x8::load_array_ref(simd, depths);
                let span = u32x8::load_array_ref(simd, &run.texels);
                let is_shaded = below_top.cast_unsigned().simd_lt(span);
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
            |run, base, texels, depths| {
                let (glass, under) =
                    (u32x8::load_array_ref(simd, &run.texels), u32x8::load_array_ref(simd, texels));
                let is_behind =
                    i32x8::load_array_ref(simd, depths).simd_gt(depths_of(simd, run, base));
                let opacity = is_behind.select(u32x8::splat(simd, 0), glass >> 24);
                let red_blue = mix(under & EVEN_BYTES, glass & EVEN_BYTES, opacity | opacity << 16);
                let green_top = mix(under >> 8 & EVEN_BYTES, glass >> 8 & EVEN_BYTES, opacity);
                (red_blue | green_top << 8).store_array(texels);
            },
        ));
    }
}

#[inline(always)]
fn depths_of<S: Simd>(simd: S, run: &Run, base: i32) -> i32x8<S> {
    let (low, high) = i16x8::load_array_ref(simd, &run.depths).widen();
    low.combine(high) + base
}

/// Mixes two bytes in each lane, by shares out of 255, to the nearest.
#[inline(always)]
fn mix<S: Simd>(under: u32x8<S>, over: u32x8<S>, shares: u32x8<S>) -> u32x8<S> {
    let shares: u16x16<S> = shares.bitcast();
    let sum =
        under.bitcast::<u16x16<S>>() * (shares ^ 255) + over.bitcast::<u16x16<S>>() * shares + 128;
    ((sum + (sum >> 8)) >> 8).bitcast()
}
