//! One frame's work: a pass through the first three stages for each part that must be drawn anew.

use std::time::{Duration, Instant};

use ensen_art::Rect;

use crate::{Atlas, Counts, Cull, Occupancy, Projection, Region, Scene, Stack};

/// How long a frame waits for background bakers: enough for a car that turns, or a few houses.
const PATIENCE: Duration = Duration::from_millis(20);

/// Cars, signals and animated structures move. All else is still, and can be kept from frame to frame.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Layers {
    #[default]
    All,
    Still,
    Moving,
}

impl Layers {
    pub(crate) fn has_still(self) -> bool {
        self != Self::Moving
    }

    pub(crate) fn has_moving(self) -> bool {
        self != Self::Still
    }
}

#[derive(Default)]
pub struct Pass {
    pub viewport: Rect,
    pub layers: Layers,
    pub region: Region,
    pub occupancy: Occupancy,
    pub stack: Stack,
}

/// Keeps its memory from one frame to the next.
pub struct Frame {
    pub projection: Projection,
    pub viewport: Rect,
    passes: Vec<Pass>,
    in_use: usize,
}

impl Frame {
    /// One pass that draws everything in a viewport.
    pub fn whole(projection: Projection, viewport: Rect) -> Self {
        let mut frame = Self { projection, viewport, passes: Vec::new(), in_use: 0 };
        frame.begin(projection, viewport, [(viewport, Layers::All)]);
        frame
    }

    pub fn begin(
        &mut self,
        projection: Projection,
        viewport: Rect,
        passes: impl IntoIterator<Item = (Rect, Layers)>,
    ) {
        (self.projection, self.viewport, self.in_use) = (projection, viewport, 0);
        for (viewport, layers) in passes {
            if self.in_use == self.passes.len() {
                self.passes.push(Pass::default());
            }
            let pass = &mut self.passes[self.in_use];
            (pass.viewport, pass.layers) = (viewport, layers);
            self.in_use += 1;
        }
    }

    pub fn passes(&self) -> &[Pass] {
        &self.passes[..self.in_use]
    }

    pub fn find_regions(&mut self, scene: &Scene, atlas: &mut Atlas) {
        for pass in &mut self.passes[..self.in_use] {
            pass.region.find(scene, atlas, (&self.projection, pass.viewport, pass.layers));
        }
    }

    /// Sprites that are new are baked, and then both stages run again. Says whether the frame can go
    /// on, which it cannot while background bakers are still at work on it.
    #[must_use]
    pub fn build_occupancy(&mut self, scene: &Scene, atlas: &mut Atlas) -> bool {
        let deadline = Instant::now() + PATIENCE;
        self.occupy(scene, atlas);
        loop {
            let missing = atlas.take_missing();
            if missing.is_empty() {
                return true;
            } else if !atlas.bake(missing, deadline) {
                self.in_use = 0;
                return false;
            }
            self.order_sprites(scene, atlas);
        }
    }

    pub(crate) fn order_sprites(&mut self, scene: &Scene, atlas: &mut Atlas) {
        self.find_regions(scene, atlas);
        self.occupy(scene, atlas);
    }

    fn occupy(&mut self, scene: &Scene, atlas: &mut Atlas) {
        for pass in &mut self.passes[..self.in_use] {
            let view = (&self.projection, pass.viewport, pass.layers);
            pass.occupancy.build(&pass.region, scene, atlas, view);
        }
    }

    pub fn cull(&mut self, atlas: &Atlas, cull: Cull) {
        for pass in &mut self.passes[..self.in_use] {
            pass.stack.fill((&pass.region, &pass.occupancy), atlas, pass.viewport, cull);
        }
    }

    /// All three stages. If the frame cannot go on, it is left with no passes.
    pub fn stack(&mut self, scene: &Scene, atlas: &mut Atlas, cull: Cull) {
        self.find_regions(scene, atlas);
        if self.build_occupancy(scene, atlas) {
            self.cull(atlas, cull);
        }
    }

    pub fn counts(&self) -> Counts {
        self.passes().iter().fold(Counts::default(), |sum, Pass { stack, .. }| Counts {
            considered: sum.considered + stack.considered,
            drawn: sum.drawn + stack.solids.len(),
        })
    }
}
