//! The rails of trams on one tile, with their wires.

use ensen_art::{Figure, ModelId, STEP, TILE};
use ensen_world::road::{Course, Lane};
use ensen_world::{Direction, Slope, TilePos};
use glam::{Affine3A, DVec2, Vec3};

use super::{Art, MissingModel, turn};

/// A straight lane is so many slices, and one that bends twice as many.
const SLICES: u8 = 4;

/// Its origin is the middle of its tile, at the tile's base. Its directions are those of the map.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TramLook {
    /// The way that east points in the view.
    pub heading: u8,
    pub links: u8,
    /// Those of them where the two tracks become the railway's one.
    pub gates: u8,
    pub slope: Slope,
    /// Of a deck: the steps that it rises to the east, and to the south.
    pub tilt: [i8; 2],
    pub is_reserved: bool,
    pub has_wires: bool,
    pub has_mast: bool,
    /// It is only a crossover, which leads that way and to the left side or the right.
    pub crossover: Option<(Direction, bool)>,
}

#[derive(Clone, Debug)]
pub struct TramModels {
    rails: ModelId,
    lawn: ModelId,
    wire: ModelId,
    mast: ModelId,
    pub(crate) stops: [ModelId; 3],
    pub(crate) queues: [ModelId; 3],
}

impl TramModels {
    pub(super) fn new(
        find: impl Fn(&str) -> Result<ModelId, MissingModel>,
    ) -> Result<Self, MissingModel> {
        Ok(Self {
            rails: find("tramway/rails")?,
            lawn: find("tramway/lawn")?,
            wire: find("tramway/wire")?,
            mast: find("tramway/mast")?,
            stops: [find("stop/pole")?, find("stop/shelter")?, find("stop/forecourt")?],
            queues: [find("stop/queue_few")?, find("stop/queue_some")?, find("stop/queue_many")?],
        })
    }
}

impl TramLook {
    /// From a point of the map's first tile to model units.
    fn place(&self, point: DVec2) -> Vec3 {
        let tilt = DVec2::new(self.tilt[0].into(), self.tilt[1].into()).dot(point - 0.5);
        let height = self.slope.rise_at(DVec2::new(point.x, 1.0 - point.y)) + tilt;
        Vec3::new(
            (point.x - 0.5) as f32 * TILE,
            (0.5 - point.y) as f32 * TILE,
            height as f32 * STEP,
        )
    }

    /// Each with how far left of the middle it is at its two ends.
    fn lanes(&self) -> Vec<(Lane, [f64; 2])> {
        let at = TilePos::default();
        if let Some((heading, is_left)) = self.crossover {
            let offset = if is_left { Lane::OFFSET } else { -Lane::OFFSET };
            return vec![(Lane::straight(at, heading, Course::Through), [-offset, offset])];
        }
        // Where rails end, they run through the last tile.
        let links = if self.links.count_ones() == 1 {
            self.links | self.links.rotate_left(4)
        } else {
            self.links
        };
        let ways = || Direction::all().filter(move |way| links & way.bit() != 0);
        let offset = |way: Direction| if self.gates & way.bit() != 0 { 0.0 } else { Lane::OFFSET };
        let pairs = ways().flat_map(|from| ways().map(move |exit| (from, exit)));
        let lanes = pairs.map(|(from, exit)| {
            (
                Lane { at, heading: from.opposite(), exit, course: Course::Through },
                [from, exit].map(offset),
            )
        });
        lanes.filter(|(lane, _)| lane.turn().abs() <= 2).collect()
    }

    pub(super) fn figure(&self, art: &Art) -> Figure {
        let (models, mut figure, lanes) = (&art.trams, Figure::default(), self.lanes());
        let parts =
            [(models.rails, true), (models.lawn, self.is_reserved), (models.wire, self.has_wires)];
        let parts: Vec<Figure> =
            parts.into_iter().filter(|it| it.1).map(|it| art.plain(it.0)).collect();
        for &(lane, offsets) in &lanes {
            let slices =
                if lane.turn() == 0 && offsets[0] == offsets[1] { SLICES } else { 2 * SLICES };
            for slice in 0..slices {
                let [from, to] = [slice, slice + 1]
                    .map(|end| lane.curve(offsets, f64::from(end) / f64::from(slices)).0);
                let (middle, left) = (from.midpoint(to), -(to - from).normalize().perp() * 0.05);
                // A slice is modelled one unit long.
                let (along, across) = (
                    self.place(to) - self.place(from),
                    (self.place(middle + left) - self.place(middle - left)) / 2.0,
                );
                let place = Affine3A::from_cols(
                    along.into(),
                    across.into(),
                    Vec3::Z.into(),
                    self.place(from).midpoint(self.place(to)).into(),
                );
                parts.iter().for_each(|part| figure.add(part, place));
            }
        }
        if let Some((lane, _)) = lanes.first().filter(|_| self.has_mast && lanes.len() == 2) {
            let (foot, heading) = lane.curve([0.4; 2], 0.03);
            let place = Affine3A::from_translation(self.place(foot))
                * Affine3A::from_rotation_z(-heading.to_angle() as f32);
            figure.add(&art.plain(models.mast), place);
        }
        figure.moved(turn(self.heading))
    }
}
