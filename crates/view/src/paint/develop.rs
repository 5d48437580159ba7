//! Turns a canvas's texels into colours, by the rule of [`Daylight::shade`].

use ensen_art::texel::{Daylight, EXTRA_SHIFT, SUN_BITS, SUN_SHIFT};
use ensen_art::{RUN, Rect};
use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u8x16, u8x32, u16x16, u32x8};
use glam::IVec2;

use super::Canvas;
use super::layers::EVEN_BYTES;

/// Pixels that are looked over together for anything but plain light.
const GROUP: usize = 4 * RUN;

impl<const PITCH: usize> Canvas<PITCH> {
    /// Lights this canvas's part of a picture of `viewport`.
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
        // By day the night lights are black, so most texels are plain: from 1 to below this.
        let first_lit = daylight.extras.iter().position(|&extra| extra != 0).unwrap_or(15).max(1);
        let (plain, shown) =
            ((first_lit as u32) << EXTRA_SHIFT, self.rect().intersection(viewport));
        let (daylight, width) = (*daylight, shown.size().x as usize);
        if shown.is_empty() {
            return;
        }
        for (y, texels) in (shown.min.y..).zip(self.texels(shown)) {
            let start = IVec2::new(shown.min.x, y);
            let (groups, rest) = texels.as_chunks::<GROUP>();
            let (out_groups, out_rest) =
                picture[viewport.index(start)..][..width].as_chunks_mut::<GROUP>();
            for (group, out) in groups.iter().zip(out_groups) {
                let (runs, out) = (group.as_chunks::<RUN>().0, out.as_chunks_mut::<RUN>().0);
                let mut highest = u32x8::splat(simd, 0);
                for run in runs {
                    highest = highest.max(u32x8::load_array_ref(simd, run) - 1);
                }
                let is_plain = highest.simd_lt(plain - 1).all_true();
                for (run, out) in runs.iter().zip(out) {
                    let texel = u32x8::load_array_ref(simd, run);
                    let lit = light(texel, &daylight);
                    if is_plain { lit } else { finish(lit, texel, &daylight, extras) }
                        .store_array(out);
                }
            }
            let ((runs, rest), (out_runs, out_rest)) =
                (rest.as_chunks::<RUN>(), out_rest.as_chunks_mut::<RUN>());
            for (run, out) in runs.iter().zip(out_runs) {
                let texel = u32x8::load_array_ref(simd, run);
                finish(light(texel, &daylight), texel, &daylight, extras).store_array(out);
            }
            rest.iter().zip(out_rest).for_each(|(&texel, out)| *out = daylight.shade(texel));
        }
    }
}

/// By the sky and the sun.
#[inline(always)]
fn light<S: Simd>(texel: u32x8<S>, daylight: &Daylight) -> u32x8<S> {
    let light = ((texel & SUN_BITS) >> SUN_SHIFT) * daylight.sun + daylight.sky;
    let (low, high) = (texel.bitcast::<u16x16<S>>() << 8)
        .widening_mul((light & EVEN_BYTES).bitcast::<u16x16<S>>());
    let red_blue: u16x16<S> = (low >> 16).narrow(high >> 16);
    let green = (texel.bitcast::<u16x16<S>>() >> 8) * (light.bitcast::<u16x16<S>>() >> 8);
    (red_blue | (green & 0xff00)).bitcast::<u32x8<S>>() | 0xff00_0000
}

/// Adds the extra lights, and the backdrop.
#[inline(always)]
fn finish<S: Simd>(
    lit: u32x8<S>,
    texel: u32x8<S>,
    daylight: &Daylight,
    extras: [u8x32<S>; 3],
) -> u32x8<S> {
    // Extra 0 is black, so the three bytes of each index that are 0 look up nothing.
    let extra = texel >> EXTRA_SHIFT;
    let glow = extras[0].swizzle_dyn_within_blocks(extra.to_bytes())
        | extras[1].swizzle_dyn_within_blocks((extra << 8).to_bytes())
        | extras[2].swizzle_dyn_within_blocks((extra << 16).to_bytes());
    let colour = lit.to_bytes().saturating_add(glow).bitcast::<u32x8<S>>();
    texel.simd_eq(0).select(u32x8::splat(texel.simd, daylight.backdrop), colour)
}
