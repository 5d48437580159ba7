//! One bit for each pixel of the viewport: whether something opaque is already in front there.

use ensen_art::{Rect, Sprite};
use glam::IVec2;

/// Laid out like a sprite's mask, in vertical strips of 64 pixels, so that a sprite's rows meet
/// consecutive words. A strip of set bits stands on each side.
#[derive(Default)]
pub(crate) struct Coverage {
    viewport: Rect,
    strips: i32,
    words: Vec<u64>,
}

impl Coverage {
    pub fn reset(&mut self, viewport: Rect) {
        let (width, height) = (viewport.size().x as usize, viewport.size().y as usize);
        self.viewport = viewport;
        self.strips = (width / 64 + 3) as i32;
        self.words.clear();
        self.words.resize(height, !0);
        self.words.resize(height * (width / 64 + 1), 0);
        self.words.resize(height * (width / 64 + 2), !0 << (width % 64));
        self.words.resize(height * (width / 64 + 3), !0);
    }

    /// Whether any pixel of a sprite is still open.
    #[inline]
    pub fn shows(&mut self, sprite: &Sprite, at: IVec2) -> bool {
        self.meet::<false>(sprite, at)
    }

    /// Covers a sprite's pixels, and says whether any was still open.
    #[inline]
    pub fn add(&mut self, sprite: &Sprite, at: IVec2) -> bool {
        self.meet::<true>(sprite, at)
    }

    #[inline(always)]
    fn meet<const COVER: bool>(&mut self, sprite: &Sprite, at: IVec2) -> bool {
        let rect = sprite.rect().shifted(at - self.viewport.min);
        let height = self.viewport.max.y - self.viewport.min.y;
        let (top, bottom) = (rect.min.y.max(0), rect.max.y.min(height));
        if top >= bottom {
            return false;
        }
        let (rows, skipped) = ((bottom - top) as usize, (top - rect.min.y) as usize);
        let (stride, shift) = ((rect.max.y - rect.min.y) as usize, rect.min.x & 63);
        // Most sprites of a far view are a few pixels within one strip.
        if COVER
            && shift + rect.max.x - rect.min.x <= 64
            && (0..self.strips - 2).contains(&(rect.min.x >> 6))
        {
            let words =
                &mut self.words[(((rect.min.x >> 6) + 1) * height + top) as usize..][..rows];
            let mut open = 0;
            for (word, bits) in words.iter_mut().zip(&sprite.mask()[skipped..]) {
                open |= bits << shift & !*word;
                *word |= bits << shift;
            }
            return open != 0;
        }
        let (mut open, mut left, mut first) = (0, rect.min.x, skipped);
        while left < rect.max.x {
            let strip = (left >> 6) + 1;
            if strip >= 0 && strip + 1 < self.strips {
                let mask = &sprite.mask()[first..first + rows];
                let mut overlay = |strip: i32, part: &dyn Fn(u64) -> u64| {
                    let words = &mut self.words[(strip * height + top) as usize..][..rows];
                    for (word, &bits) in words.iter_mut().zip(mask) {
                        open |= part(bits) & !*word;
                        if COVER {
                            *word |= part(bits);
                        } else if open != 0 {
                            break;
                        }
                    }
                };
                overlay(strip, &|bits| bits << shift);
                if shift > 0 && shift + rect.max.x - left > 64 {
                    overlay(strip + 1, &|bits| bits >> (64 - shift));
                }
                if !COVER && open != 0 {
                    return true;
                }
            }
            (left, first) = (left + 64, first + stride);
        }
        open != 0
    }
}
