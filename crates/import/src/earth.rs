//! Places on the earth, as longitude and latitude in degrees, and where they lie on a map.

use std::fmt;
use std::str::FromStr;

use ensen_sim::Location;
use ensen_world::{TILE_METRES, TilePos, TileRect};
use glam::{DVec2, IVec2};

const TILES_PER_DEGREE: f64 = 111_195.0 / TILE_METRES;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    pub south_west: DVec2,
    pub north_east: DVec2,
}

impl Bounds {
    pub fn around(points: impl IntoIterator<Item = DVec2>) -> Option<Self> {
        let each = points.into_iter().map(|at| Self { south_west: at, north_east: at });
        each.reduce(|a, b| Self {
            south_west: a.south_west.min(b.south_west),
            north_east: a.north_east.max(b.north_east),
        })
    }

    pub fn contains(self, at: DVec2) -> bool {
        at.cmpge(self.south_west).all() && at.cmple(self.north_east).all()
    }

    pub fn intersection(self, other: Self) -> Option<Self> {
        let south_west = self.south_west.max(other.south_west);
        let north_east = self.north_east.min(other.north_east);
        south_west.cmplt(north_east).all().then_some(Self { south_west, north_east })
    }

    pub fn centre(self) -> DVec2 {
        self.south_west.midpoint(self.north_east)
    }

    pub fn corners(self) -> [DVec2; 4] {
        let Self { south_west: a, north_east: b } = self;
        [a, a.with_x(b.x), b, b.with_x(a.x)]
    }

    fn tiles_per_degree(self) -> DVec2 {
        DVec2::new(self.centre().y.to_radians().cos(), 1.0) * TILES_PER_DEGREE
    }

    pub fn size_in_tiles(self) -> DVec2 {
        (self.north_east - self.south_west) * self.tiles_per_degree()
    }

    pub(crate) fn grown(self, tiles: f64) -> Self {
        let by = tiles / self.tiles_per_degree();
        Self { south_west: self.south_west - by, north_east: self.north_east + by }
    }

    /// The poles are left out, since no map can be flat there.
    pub(crate) fn is_on_earth(at: DVec2) -> bool {
        Location { latitude: at.y, longitude: at.x, turn: 0.0 }.is_sound()
    }
}

impl FromStr for Bounds {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let numbers: Result<Vec<f64>, _> = text.split(',').map(|it| it.trim().parse()).collect();
        let Ok(&[west, south, east, north]) = numbers.as_deref() else {
            return Err(
                "a box is west, south, east and north in degrees, like 7.35,43.71,7.49,43.77"
                    .into(),
            );
        };
        let bounds =
            Self { south_west: DVec2::new(west, south), north_east: DVec2::new(east, north) };
        if !bounds.corners().into_iter().all(Self::is_on_earth) {
            return Err("a longitude is -180 to 180, and a latitude -85 to 85".into());
        }
        bounds
            .intersection(bounds)
            .ok_or("west must be less than east, and south less than north".into())
    }
}

impl fmt::Display for Bounds {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { south_west: a, north_east: b } = self;
        write!(f, "{:.4},{:.4},{:.4},{:.4}", a.x, a.y, b.x, b.y)
    }
}

/// A map's place on the earth. Distances are true along each parallel, and along the middle meridian.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Frame {
    /// Where the plane touches the earth, and the point of the map that is there.
    origin: DVec2,
    middle: DVec2,
    turn: DVec2,
    pub size: IVec2,
}

impl Frame {
    pub fn new(location: Location, size: IVec2) -> Self {
        Self {
            origin: DVec2::new(location.longitude, location.latitude),
            middle: size.as_dvec2() / 2.0,
            turn: DVec2::from_angle(location.turn.to_radians()),
            size,
        }
    }

    pub fn location(&self) -> Location {
        let round = |degrees: f64| (degrees * 1e6).round() / 1e6;
        let (longitude, latitude) = (round(self.origin.x), round(self.origin.y));
        Location { latitude, longitude, turn: round(self.turn.to_angle().to_degrees()) }
    }

    pub fn area(&self) -> TileRect {
        TileRect::new(TilePos::default(), self.size)
    }

    /// In tiles.
    pub fn point(&self, at: DVec2) -> DVec2 {
        let flat = (at - self.origin) * DVec2::new(at.y.to_radians().cos(), -1.0);
        self.turn.with_y(-self.turn.y).rotate(flat * TILES_PER_DEGREE) + self.middle
    }

    pub fn degrees(&self, point: DVec2) -> DVec2 {
        let flat = self.turn.rotate(point - self.middle) / TILES_PER_DEGREE;
        let latitude = self.origin.y - flat.y;
        DVec2::new(self.origin.x + flat.x / latitude.to_radians().cos(), latitude)
    }

    /// Whether a point is at least so many tiles within the map's edge.
    pub fn holds(&self, point: DVec2, inset: f64) -> bool {
        self.clamped(point, inset) == point
    }

    pub fn clamped(&self, point: DVec2, inset: f64) -> DVec2 {
        point.max(DVec2::splat(inset)).min(self.size.as_dvec2() - inset)
    }
}
