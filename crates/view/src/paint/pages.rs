//! Keeps the still layer painted, in pages of the screen. A frame then costs only what moves, the
//! pages that scroll in, and the daylight.

use ensen_art::Rect;
use ensen_art::texel::Daylight;
use ensen_world::{Alteration, Height, TilePos};
use glam::IVec2;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::bins::{Bin, sort_into_bins};
use super::page::Page;
use super::{SHEET_WIDTH, Sheet};
use crate::hillshade::REACH;
use crate::{Atlas, Frame, Layers, Projection, Scene, Sheer};

const PAGE: IVec2 = IVec2::new(SHEET_WIDTH, 64);
/// Pages this far out of view are kept, for a camera that comes back.
const KEPT: IVec2 = IVec2::new(1, 4);

/// Fewer new pages than this are painted before another core would be of use.
const WORTH_SHARING: usize = 48;

/// All that the pages depend on, but for the world.
#[derive(Clone, Copy, PartialEq)]
struct Source {
    projection: Projection,
    floor: i32,
    cut: Option<Height>,
    sheer: Sheer,
    edition: u64,
}

#[derive(Default)]
pub struct Pages {
    source: Option<Source>,
    /// Of the world, when the pages were last checked against it.
    revision: u64,
    pages: FxHashMap<IVec2, Page>,
    /// The hash of the heights of each chunk, when it was last altered.
    heights: FxHashMap<TilePos, u64>,
    spare: Vec<Page>,
    bins: Vec<Bin>,
    scratch: Sheet,
}

fn pages_of(pixels: Rect) -> Rect {
    Rect { min: pixels.min.div_euclid(PAGE), max: (pixels.max - 1).div_euclid(PAGE) + 1 }
}

fn pixels_of(pages: Rect) -> Rect {
    Rect { min: pages.min * PAGE, max: pages.max * PAGE }
}

impl Pages {
    /// Begins a frame with a still pass for each block of missing pages, and one moving pass.
    pub fn begin(
        &mut self,
        frame: &mut Frame,
        scene: &Scene,
        atlas: &Atlas,
        view: (Projection, Rect),
    ) {
        let (projection, viewport) = view;
        let source = Some(Source {
            projection,
            floor: scene.floor(),
            cut: scene.cut,
            sheer: scene.sheer,
            edition: atlas.edition(),
        });
        let on_screen = |&Alteration { chunk, mut area, mut low, mut high }: &Alteration| {
            let hash = scene.world.chunk(chunk).height_hash();
            if self.heights.insert(chunk, hash) != Some(hash) {
                let whole = scene.world.relief().whole();
                (area, low, high) = (area.grown(REACH), low.min(whole.low), high.max(whole.high));
            }
            let (low, high) = (
                i32::from(low).min(scene.floor()),
                i32::from(high + scene.world.catalogue().cover_height()),
            );
            pages_of(projection.box_and_shadow_on_screen(area, low, high + 3))
        };
        let altered = scene
            .world
            .altered_since(std::mem::replace(&mut self.revision, scene.world.revision()));
        let altered: Option<Vec<Rect>> =
            altered.map(|alterations| alterations.map(on_screen).collect());
        let altered = altered.filter(|_| self.source == source);
        self.source = source;
        if altered.is_none() {
            self.heights.clear();
        }
        let is_stale = |page: IVec2| {
            altered.as_ref().is_none_or(|altered| altered.iter().any(|pages| pages.contains(page)))
        };
        let wanted = pages_of(viewport);
        let kept = Rect { min: wanted.min - KEPT, max: wanted.max + KEPT };
        let dropped = self.pages.extract_if(|&page, _| is_stale(page) || !kept.contains(page));
        self.spare.extend(dropped.map(|(_, page)| page));

        let mut blocks: Vec<Rect> = Vec::new();
        for y in wanted.min.y..wanted.max.y {
            let row = (wanted.min.x..wanted.max.x).map(|x| IVec2::new(x, y));
            let missing = row.filter(|page| !self.pages.contains_key(page));
            let row =
                missing.fold(Rect::default(), |row, page| row.union(Rect::new(page, IVec2::ONE)));
            match blocks.last_mut() {
                _ if row.is_empty() => {}
                Some(block) if (block.min.x, block.max) == (row.min.x, row.max - IVec2::Y) => {
                    block.max.y += 1
                }
                _ => blocks.push(row),
            }
        }
        let still = blocks.into_iter().map(|block| (pixels_of(block), Layers::Still));
        frame.begin(projection, viewport, still.chain([(viewport, Layers::Moving)]));
    }

    /// Paints a frame that [`Pages::begin`] began.
    pub fn paint(
        &mut self,
        frame: &Frame,
        atlas: &Atlas,
        daylight: &Daylight,
        picture: &mut [u32],
    ) {
        let Some((moving, still)) = frame.passes().split_last() else { return };
        for pass in still {
            sort_into_bins(&pass.stack, atlas, pass.viewport, PAGE, &mut self.bins);
            let blank = |at| (at, self.spare.pop().unwrap_or_default());
            let mut fresh: Vec<(IVec2, Page)> =
                pages_of(pass.viewport).points().map(blank).collect();
            let paint = |((at, page), bin): (&mut (IVec2, Page), &Bin)| {
                page.paint(Rect::new(*at * PAGE, PAGE), (&pass.stack, bin), atlas);
            };
            if fresh.len() < WORTH_SHARING {
                fresh.iter_mut().zip(&self.bins).for_each(paint);
            } else {
                fresh.par_iter_mut().zip(&self.bins).for_each(paint);
            }
            self.pages.extend(fresh);
        }

        let (viewport, pages) = (frame.viewport, pages_of(frame.viewport));
        sort_into_bins(&moving.stack, atlas, pixels_of(pages), PAGE, &mut self.bins);
        for (at, bin) in pages.points().zip(&self.bins) {
            let show = |sheet: &Sheet| sheet.develop(daylight, viewport, picture);
            self.pages[&at].show((&moving.stack, bin), atlas, &mut self.scratch, show);
        }
    }
}
