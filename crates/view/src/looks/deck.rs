//! One tile of a road's bridge, ramp or tunnel, as solids.

use ensen_art::{Figure, ModelId, STEP, TILE};
use ensen_world::road::{DeckBed, RoadKind};
use glam::{Affine3A, Vec3};

use super::{Art, MissingModel, slant, turn};

/// Its origin is the middle of its surface.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct DeckLook {
    pub heading: u8,
    pub kind: RoadKind,
    pub rise: i8,
    pub bed: DeckBed,
    /// Half steps from its origin down to the ground.
    pub drop: u8,
}

#[derive(Clone, Debug)]
pub struct RoadModels {
    /// By [`RoadKind`].
    surfaces: [ModelId; 3],
    /// These are for a street, and are stretched to the width of any other road.
    girders: ModelId,
    fill: ModelId,
    portal: ModelId,
    railing: ModelId,
}

impl RoadModels {
    pub(super) fn new(
        find: impl Fn(&str) -> Result<ModelId, MissingModel>,
    ) -> Result<Self, MissingModel> {
        Ok(Self {
            surfaces: [find("road/lane")?, find("road/street")?, find("road/avenue")?],
            girders: find("road/girders")?,
            fill: find("road/fill")?,
            portal: find("road/portal")?,
            railing: find("road/railing")?,
        })
    }
}

/// From its middle to the outside of its footway, in model units.
fn half_width(kind: RoadKind) -> f32 {
    [5.2, 7.6, 9.6][kind as usize]
}

fn stretched(kind: RoadKind, height: f32) -> Affine3A {
    Affine3A::from_scale(Vec3::new(1.0, half_width(kind) / half_width(RoadKind::Street), height))
}

pub(super) fn portal(art: &Art, kind: RoadKind, heading: u8) -> Figure {
    art.plain(art.roads.portal).moved(turn(heading) * stretched(kind, 1.0))
}

impl DeckLook {
    pub(super) fn figure(&self, art: &Art) -> Figure {
        let (models, rise) = (&art.roads, f32::from(self.rise));
        let mut figure = art.plain(models.surfaces[self.kind as usize]);
        match self.bed {
            DeckBed::Ground | DeckBed::Tunnel => {}
            DeckBed::Bridge => figure.add(&art.plain(models.girders), stretched(self.kind, 1.0)),
            DeckBed::Embankment => {
                let steps = (f32::from(self.drop) + rise.abs()) / 2.0;
                figure.add(&art.plain(models.fill), stretched(self.kind, steps.max(0.5)));
            }
        }
        if matches!(self.bed, DeckBed::Bridge | DeckBed::Embankment) {
            for side in [-1.0, 1.0] {
                let edge = Vec3::Y * side * (half_width(self.kind) - 0.35);
                figure.add(&art.plain(models.railing), Affine3A::from_translation(edge));
            }
        }
        figure.moved(turn(self.heading) * slant(rise * STEP / TILE))
    }
}
