//! A piece of track as solids: short slices of model, laid end to end along its centre line.

use ensen_art::{Figure, ModelId, STEP, TILE, Zoom};
use ensen_world::Direction;
use ensen_world::track::{Bed, Centreline, PlatformStyle, Shape, Sides};
use glam::{Affine3A, DVec2, Vec2, Vec3};

use super::{Art, MissingModel, slant};

/// Its origin is the piece's start.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TrackLook {
    pub heading: Direction,
    pub shape: Shape,
    pub rise: i8,
    pub bed: Bed,
    pub platform: Option<(PlatformStyle, Sides)>,
    pub is_crossing: bool,
    /// Of a bridge.
    pub span: Option<Span>,
    pub has_wire: bool,
    pub has_mast: bool,
    /// Steps from its start down to the ground.
    pub drop: u8,
}

/// One tile of a bridge. An arch takes two: it springs from a pier, and has its crown between piers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Span {
    Girder,
    Truss,
    Springing,
    Crown,
}

#[derive(Clone, Debug)]
pub struct RailwayModels {
    rails: ModelId,
    ballast: ModelId,
    viaduct: ModelId,
    tunnel: ModelId,
    /// By [`Span`].
    spans: [ModelId; 4],
    wire: ModelId,
    mast: ModelId,
    pub(crate) gates: ModelId,
    fill: ModelId,
    crossing: ModelId,
    open_platform: ModelId,
    canopy: ModelId,
    platform_deck: ModelId,
    shed: ModelId,
    siding_walk: ModelId,
    apron: ModelId,
    pub(crate) crane: ModelId,
    pub(crate) pier: ModelId,
    pub(crate) portal: ModelId,
    pub(crate) buffer_stop: ModelId,
    /// At stop, and clear.
    pub(crate) signals: [ModelId; 2],
    pub(crate) concourses: [ModelId; 4],
    pub(crate) entrance: ModelId,
    /// From thin to thick.
    pub(crate) crowds: [ModelId; 4],
}

impl RailwayModels {
    pub(super) fn new(
        find: impl Fn(&str) -> Result<ModelId, MissingModel>,
    ) -> Result<Self, MissingModel> {
        Ok(Self {
            rails: find("track_rails")?,
            ballast: find("track_ballast")?,
            viaduct: find("track_viaduct")?,
            tunnel: find("track_tunnel")?,
            spans: [
                find("bridge_girder")?,
                find("bridge_truss")?,
                find("bridge_springing")?,
                find("bridge_crown")?,
            ],
            wire: find("track_wire")?,
            mast: find("track_mast")?,
            gates: find("crossing_gates")?,
            fill: find("track_fill")?,
            crossing: find("crossing")?,
            open_platform: find("platform_open")?,
            canopy: find("platform_canopy")?,
            platform_deck: find("platform_deck")?,
            shed: find("train_shed")?,
            siding_walk: find("station/siding_walk")?,
            apron: find("terminal/apron")?,
            crane: find("terminal/crane")?,
            pier: find("pier")?,
            portal: find("portal")?,
            buffer_stop: find("buffer_stop")?,
            signals: [find("signal_stop")?, find("signal_clear")?],
            concourses: [
                find("station/concourse_bridge")?,
                find("station/concourse_small")?,
                find("station/concourse_large")?,
                find("station/concourse_store")?,
            ],
            entrance: find("station/subway_entrance")?,
            crowds: [
                find("crowd_few")?,
                find("crowd_some")?,
                find("crowd_many")?,
                find("crowd_packed")?,
            ],
        })
    }
}

impl TrackLook {
    pub(super) fn figure(&self, art: &Art, zoom: Zoom) -> Figure {
        let models = &art.railway;
        let mut figure = Figure::default();
        let mut lay = |slice: Figure, length: f32| self.extrude(&slice, length, &mut figure);
        if self.bed == Bed::Ground && (self.rise != 0 || self.drop > 0) {
            lay(art.plain(models.fill), STEP);
        }
        match (self.span, self.bed) {
            _ if self.is_crossing => lay(art.plain(models.crossing), TILE),
            (Some(span), _) => lay(art.plain(models.spans[span as usize]), TILE),
            (_, Bed::Ground) => lay(art.plain(models.ballast), STEP),
            (_, Bed::Tunnel) => lay(art.plain(models.tunnel), STEP),
            _ => lay(art.plain(models.viaduct), STEP),
        }
        // From further off a wire is thinner than a pixel, and would only be noise.
        if self.has_wire && zoom.tile_width() >= 64 {
            let thinning = Vec3::new(1.0, 64.0 / zoom.tile_width() as f32, 1.0);
            lay(art.plain(models.wire).moved(Affine3A::from_scale(thinning)), TILE / 2.0);
        }
        lay(art.plain(models.rails), STEP);
        if let Some((style, sides)) = self.platform {
            // A roof would stand out of the ground above a tunnel.
            let style = if self.bed == Bed::Tunnel
                && matches!(style, PlatformStyle::Canopy | PlatformStyle::Shed)
            {
                PlatformStyle::Open
            } else {
                style
            };
            let mut left = art.plain(match style {
                PlatformStyle::Canopy => models.canopy,
                PlatformStyle::Siding => models.siding_walk,
                PlatformStyle::Freight => models.apron,
                PlatformStyle::Open | PlatformStyle::Shed => models.open_platform,
            });
            if self.bed == Bed::Viaduct {
                left.add(&art.plain(models.platform_deck), Affine3A::IDENTITY);
            }
            if sides != Sides::Left {
                lay(left.moved(super::turn(super::HEADINGS / 2)), TILE);
            }
            if sides != Sides::Right {
                lay(left, TILE);
            }
            if style == PlatformStyle::Shed {
                lay(art.plain(models.shed), TILE);
            }
        }
        if self.has_mast && zoom.tile_width() >= 32 {
            let line = Centreline::new(self.heading, self.shape);
            let place = laid_along(self.stake(&line, 0.49), self.stake(&line, 0.51));
            figure.add(&art.plain(models.mast), place);
        }
        figure
    }

    /// The point of its centre line a `share` of the way along, in model units.
    fn stake(&self, line: &Centreline, share: f32) -> Vec3 {
        let point = line.at(line.length() * f64::from(share)).0 * DVec2::new(1.0, -1.0);
        (point.as_vec2() * TILE).extend(f32::from(self.rise) * STEP * share)
    }

    /// Repeats a slice of `length` units, centred on x = 0, all along the piece.
    fn extrude(&self, slice: &Figure, length: f32, figure: &mut Figure) {
        let line = Centreline::new(self.heading, self.shape);
        let count = (line.length() as f32 * TILE / length).round().max(1.0);
        let stake = |index: u32| self.stake(&line, index as f32 / count);
        // On a curve, slices overlap just enough to close the wedges on the outside.
        let overlap = line.radius().map_or(1.0, |radius| {
            1.0 + if length == TILE && self.platform.is_some() { 0.5 } else { 0.29 } / radius as f32
        });
        for index in 0..count as u32 {
            let (from, to) = (stake(index), stake(index + 1));
            let run = (to - from).truncate();
            let stretch =
                Affine3A::from_scale(Vec3::new(run.length() / length * overlap, 1.0, 1.0));
            figure
                .add(slice, laid_along(from, to) * slant((to.z - from.z) / run.length()) * stretch);
        }
    }
}

/// Puts the origin half way between two points, with x level and pointing to the second.
fn laid_along(from: Vec3, to: Vec3) -> Affine3A {
    let along: Vec2 = (to - from).truncate().normalize();
    let [x, y] = [along, along.perp()].map(|axis| axis.extend(0.0).into());
    Affine3A::from_cols(x, y, Vec3::Z.into(), from.midpoint(to).into())
}
