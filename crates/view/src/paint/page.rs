//! One page of the still layer, and how what moves is shown on it.

use ensen_art::{RUN, Rect};

use super::Sheet;
use super::bins::Bin;
use crate::{Atlas, Quad, Stack};

/// With more parts to paint anew than this, the whole page is quicker.
const MOST_PARTS: usize = 32;

#[derive(Default)]
pub(super) struct Page {
    /// Painted and shaded, but not glazed: a train may pass under the glass.
    canvas: Sheet,
    shadows: Vec<Stamp>,
    glass: Vec<Stamp>,
}

/// With the pixels that it may touch.
type Stamp = (Rect, Quad);

fn stamps<'a>(quads: impl Iterator<Item = &'a Quad>, layer: usize, atlas: &Atlas) -> Vec<Stamp> {
    let stamp = |quad: &Quad| {
        let Rect { min, max } = atlas.get(quad.sprite).rect(layer);
        let (min, max) = (min.with_y(quad.rows.start.into()), max.with_y(quad.rows.end.into()));
        (Rect { min, max }.shifted(quad.at), *quad)
    };
    quads.map(stamp).collect()
}

fn touching(stamps: &[Stamp], part: Rect) -> impl DoubleEndedIterator<Item = &Quad> {
    stamps.iter().filter(move |(rect, _)| rect.overlaps(part)).map(|(_, quad)| quad)
}

impl Page {
    pub fn paint(&mut self, rect: Rect, (stack, bin): (&Stack, &Bin), atlas: &Atlas) {
        let [solids, shadows, glass] = bin.quads(stack);
        self.canvas.clear(rect);
        self.canvas.draw(solids.rev(), atlas);
        self.canvas.shade(shadows.clone(), atlas);
        (self.shadows, self.glass) = (stamps(shadows, 1, atlas), stamps(glass, 2, atlas));
    }

    /// Shows the page, and over that each part of it that has glass or something `moving`.
    pub fn show(
        &self,
        (stack, moving): (&Stack, &Bin),
        atlas: &Atlas,
        scratch: &mut Sheet,
        mut show: impl FnMut(&Sheet),
    ) {
        let [solids, shadows, glass] = moving.quads(stack);
        let (solids, shadows) = (stamps(solids, 0, atlas), stamps(shadows, 1, atlas));
        let mut glass = stamps(glass, 2, atlas);
        glass.splice(..0, self.glass.iter().copied());
        glass.sort_by_key(|(_, quad)| quad.glazing_order());
        let parts = self.parts(solids.iter().chain(&shadows).chain(&glass));
        if parts != [self.canvas.rect()] {
            show(&self.canvas);
        }
        for part in parts {
            scratch.copy_from(&self.canvas, part);
            scratch.draw(touching(&solids, part).rev(), atlas);
            let bodies = solids.iter().map(|(rect, _)| rect.intersection(part));
            let bodies = bodies.fold(Rect::default(), Rect::union);
            let still = if bodies.is_empty() { &[] } else { &self.shadows[..] };
            scratch.shade(touching(still, bodies).chain(touching(&shadows, part)), atlas);
            scratch.glaze(touching(&glass, part), atlas);
            show(scratch);
        }
    }

    /// Rectangles of whole runs that together hold all of these. They may overlap.
    fn parts<'a>(&self, stamps: impl Iterator<Item = &'a Stamp>) -> Vec<Rect> {
        const WHOLE: i32 = -(RUN as i32);
        let (page, mut parts) = (self.canvas.rect(), Vec::<Rect>::new());
        for &(Rect { min, max }, _) in stamps {
            let (min, max) = (min.with_x(min.x & WHOLE), max.with_x((max.x - WHOLE - 1) & WHOLE));
            let rect = Rect { min, max }.intersection(page);
            match parts.iter_mut().find(|part| part.overlaps(rect)) {
                Some(part) => *part = part.union(rect),
                None => parts.extend((!rect.is_empty()).then_some(rect)),
            }
            if parts.len() > MOST_PARTS {
                return vec![page];
            }
        }
        let area: usize = parts.iter().map(|part| part.area()).sum();
        if area > page.area() * 2 / 3 { vec![page] } else { parts }
    }
}
