//! A rectangle of texels and depths, and the vector loops that paint on it.

use ensen_art::texel::{Daylight, EXTRA_SHIFT, SUN_BITS, SUN_SHIFT};
use ensen_art::{Baked, RUN, Rect, Run, Sprite};
use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, i16x8, i32x8, u8x16, u8x32, u16x16, u32x8};
use glam::IVec2;

use crate::{Atlas, Quad};

const BATCH: usize = 16;
/// Far below any depth, and one byte four times over, so that clearing to it is quick.
const FARTHEST: i32 = i32::from_le_bytes([0xc0; 4]);

/// Each row has a run of spare pixels at both ends, so that runs need no clipping.
#[derive(Clone, Default)]
pub struct Canvas {
    rect: Rect,
    stride: usize,
    texels: Vec<u32>,
    depths: Vec<i32>,
}

impl Canvas {
    pub fn rect(&self) -> Rect {
        self.rect
    }

    pub fn clear(&mut self, rect: Rect) {
        (self.rect, self.stride) = (rect, rect.size().x as usize + 2 * RUN);
        let length = self.stride * rect.size().y as usize;
        self.texels.clear();
        self.texels.resize(length, 0);
        self.depths.clear();
        self.depths.resize(length, FARTHEST);
    }

    pub(super) fn copy_from(&mut self, other: &Self) {
        (self.rect, self.stride) = (other.rect, other.stride);
        self.texels.clone_from(&other.texels);
        self.depths.clone_from(&other.depths);
    }

    /// The texel and depth of a pixel that is not empty.
    pub fn pixel(&self, at: IVec2) -> Option<(u32, i32)> {
        let index = self.index(at);
        (self.texels[index] != 0).then(|| (self.texels[index], self.depths[index]))
    }

    #[inline(always)]
    fn index(&self, at: IVec2) -> usize {
        (at.y - self.rect.min.y) as usize * self.stride
            + (at.x - self.rect.min.x + RUN as i32) as usize
    }

    /// Draws opaque sprites in the order given. Of equal depths, the later wins.
    pub fn draw<'a>(&mut self, quads: impl Iterator<Item = &'a Quad>, atlas: &Atlas) {
        dispatch!(Level::new(), simd => self.draw_with(simd, quads, atlas));
    }

    #[inline(always)]
    fn draw_with<'a, S: Simd>(
        &mut self,
        simd: S,
        quads: impl Iterator<Item = &'a Quad>,
        atlas: &Atlas,
    ) {
        self.for_each_run(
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
        );
    }

    /// Takes the sun from every pixel that lies within a shadow's range of heights.
    pub fn shade<'a>(&mut self, quads: impl Iterator<Item = &'a Quad>, atlas: &Atlas) {
        dispatch!(Level::new(), simd => self.shade_with(simd, quads, atlas));
    }

    #[inline(always)]
    fn shade_with<'a, S: Simd>(
        &mut self,
        simd: S,
        quads: impl Iterator<Item = &'a Quad>,
        atlas: &Atlas,
    ) {
        self.for_each_run(
            quads,
            atlas,
            |baked| &baked.shadow,
            #[inline(always)]
            |run, base, texels, depths| {
                let below_top = depths_of(simd, run, base) - i32x8::load_array_ref(simd, depths);
                let span = u32x8::load_array_ref(simd, &run.texels);
                let is_shaded = below_top.bitcast::<u32x8<S>>().simd_lt(span);
                let old = u32x8::load_array_ref(simd, texels);
                is_shaded.select(old & !SUN_BITS, old).store_array(texels);
            },
        );
    }

    /// Tints what is behind glass.
    pub fn glaze<'a>(&mut self, quads: impl Iterator<Item = &'a Quad>, atlas: &Atlas) {
        self.for_each_run(
            quads,
            atlas,
            |baked| &baked.glass,
            |run, base, texels, depths| {
                for lane in 0..RUN {
                    let (glass, mut under) =
                        (run.texels[lane].to_le_bytes(), texels[lane].to_le_bytes());
                    let is_in_front = base + i32::from(run.depths[lane]) >= depths[lane];
                    let opacity = if is_in_front { u32::from(glass[3]) } else { 0 };
                    for (under, glass) in under.iter_mut().zip(&glass[..3]) {
                        let mixed =
                            u32::from(*under) * (255 - opacity) + u32::from(*glass) * opacity;
                        *under = ((mixed + 127) / 255) as u8;
                    }
                    texels[lane] = u32::from_le_bytes(under);
                }
            },
        );
    }

    #[inline(always)]
    fn for_each_run<'a>(
        &mut self,
        mut quads: impl Iterator<Item = &'a Quad>,
        atlas: &Atlas,
        layer: impl Fn(&Baked) -> &Sprite,
        paint: impl Fn(&Run, i32, &mut [u32; RUN], &mut [i32; RUN]),
    ) {
        let (rect, stride) = (self.rect, self.stride);
        let texels = &mut self.texels[..];
        let depths = &mut self.depths[..texels.len()];
        let Some(last) = texels.len().checked_sub(RUN) else { return };
        // A batch is looked up before any of it is painted, so that its cache misses overlap.
        let mut batch: [(&[Run], IVec2, i32); BATCH] = [(&[], IVec2::ZERO, 0); BATCH];
        loop {
            let mut count = 0;
            for (slot, quad) in batch.iter_mut().zip(&mut quads) {
                let origin = quad.at - rect.min + IVec2::new(RUN as i32, 0);
                let runs = layer(atlas.get(quad.sprite)).runs(-origin.y..rect.max.y - quad.at.y);
                std::hint::black_box(
                    runs.first()
                        .zip(runs.last())
                        .map(|(first, last)| first.texels[0] ^ last.x as u32),
                );
                *slot = (runs, origin, quad.depth);
                count += 1;
            }
            for &(runs, origin, depth) in &batch[..count] {
                for run in runs {
                    let x = (origin.x + i32::from(run.x)) as u32 as usize;
                    let index = (origin.y + i32::from(run.y)) as u32 as usize * stride + x;
                    if x <= stride - RUN
                        && index <= last
                        && let Some((texels, depths)) =
                            texels[index..].first_chunk_mut().zip(depths[index..].first_chunk_mut())
                    {
                        paint(run, depth, texels, depths);
                    }
                }
            }
            if count < BATCH {
                return;
            }
        }
    }

    /// Lights this canvas's part of a picture of `viewport`, by the rule of [`Daylight::shade`].
    pub fn develop(&self, daylight: &Daylight, viewport: Rect, picture: &mut [u32]) {
        dispatch!(Level::new(), simd => self.develop_with(simd, daylight, viewport, picture));
    }

    #[inline(always)]
    fn develop_with<S: Simd>(
        &self,
        simd: S,
        daylight: &Daylight,
        viewport: Rect,
        picture: &mut [u32],
    ) {
        let extras = [0, 8, 16].map(|shift| {
            let channel =
                u8x16::load_array(simd, daylight.extras.map(|extra| (extra >> shift) as u8));
            u8x32::block_splat(channel)
        });
        let shown = self.rect.intersection(viewport);
        let width = shown.size().x as usize;
        for y in shown.min.y..shown.max.y {
            let start = IVec2::new(shown.min.x, y);
            let (runs, rest) = self.texels[self.index(start)..][..width].as_chunks::<RUN>();
            let (out_runs, out_rest) =
                picture[viewport.index(start)..][..width].as_chunks_mut::<RUN>();
            for (run, out) in runs.iter().zip(out_runs) {
                light(simd, u32x8::load_array_ref(simd, run), daylight, extras).store_array(out);
            }
            rest.iter().zip(out_rest).for_each(|(&texel, out)| *out = daylight.shade(texel));
        }
    }
}

#[inline(always)]
fn depths_of<S: Simd>(simd: S, run: &Run, base: i32) -> i32x8<S> {
    let (low, high) = i16x8::load_array_ref(simd, &run.depths).widen();
    low.combine(high) + base
}

#[inline(always)]
fn light<S: Simd>(
    simd: S,
    texel: u32x8<S>,
    daylight: &Daylight,
    extras: [u8x32<S>; 3],
) -> u32x8<S> {
    const EVEN_BYTES: u32 = 0x00ff_00ff;
    let light = ((texel & SUN_BITS) >> SUN_SHIFT) * daylight.sun + daylight.sky;
    let red_blue: u16x16<S> =
        (texel & EVEN_BYTES).bitcast::<u16x16<S>>() * (light & EVEN_BYTES).bitcast::<u16x16<S>>();
    let green: u16x16<S> =
        (texel.bitcast::<u16x16<S>>() >> 8) * (light.bitcast::<u16x16<S>>() >> 8);
    let lit: u8x32<S> = ((red_blue >> 8) | (green & 0xff00)).bitcast();
    // Extra 0 is black, so the three bytes of each index that are 0 look up nothing.
    let extra = texel >> EXTRA_SHIFT;
    let glow = extras[0].swizzle_dyn_within_blocks(extra.to_bytes())
        | extras[1].swizzle_dyn_within_blocks((extra << 8).to_bytes())
        | extras[2].swizzle_dyn_within_blocks((extra << 16).to_bytes());
    let colour = lit.saturating_add(glow).bitcast::<u32x8<S>>() | 0xff00_0000;
    texel.simd_eq(0).select(u32x8::splat(simd, daylight.backdrop), colour)
}
