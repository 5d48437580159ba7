//! Which part of the earth a map shows, and which way up.

use std::f64::consts::FRAC_PI_2;

use ensen_sim::Location;
use ensen_world::MAP_SIDES;
use glam::{DVec2, IVec2};

use crate::earth::{Bounds, Frame};
use crate::osm::{Feature, Kind};

/// In tiles: around the box, and around a station, whose line may need a gateway.
const MARGIN: f64 = 3.0;
pub const STATION_MARGIN: f64 = 28.0;
/// Streets are turned on to the grid if so great a share of them agrees on one.
const AGREEMENT: f64 = 0.25;

pub fn check_size(bounds: Bounds) -> Result<(), String> {
    let (size, most) =
        (bounds.size_in_tiles(), f64::from(*MAP_SIDES.end()) - 2.0 * STATION_MARGIN - 2.0);
    let km = |tiles: f64| tiles * ensen_world::TILE_METRES / 1000.0;
    (size.max_element() <= most).ok_or_else(|| {
        format!("{bounds} is {:.0} x {:.0} km, but a map is at most {:.0} km a side; choose a smaller box", km(size.x), km(size.y), km(most).floor())
    })
}

fn upright(at: DVec2, turn: f64, size: IVec2) -> Frame {
    Frame::new(Location { latitude: at.y, longitude: at.x, turn }, size)
}

/// In degrees. The angles of streets at right angles to each other count as one.
fn turn_for(bounds: Bounds, features: &[Feature]) -> f64 {
    let (frame, mut sum, mut length) =
        (upright(bounds.centre(), 0.0, IVec2::ZERO), DVec2::ZERO, 0.0);
    let streets = features.iter().filter(|it| matches!(it.kind, Kind::Road(..) | Kind::Track(..)));
    for [a, b] in streets.flat_map(Feature::segments).filter(|ends| bounds.contains(ends[0])) {
        let along = frame.point(b) - frame.point(a);
        sum += DVec2::from_angle(4.0 * along.to_angle()) * along.length();
        length += along.length();
    }
    if sum.length() > AGREEMENT * length {
        (sum.to_angle() / 4.0 % FRAC_PI_2).to_degrees().round()
    } else {
        0.0
    }
}

/// The least that holds the box, with room around its railway's stations.
pub fn frame(bounds: Bounds, features: &[Feature], stations: &[DVec2]) -> Frame {
    let framed = |turn: f64| {
        let trial = upright(bounds.centre(), turn, IVec2::ZERO);
        let corners = bounds.corners().map(|at| (at, MARGIN));
        let points = corners.into_iter().chain(stations.iter().map(|&at| (at, STATION_MARGIN)));
        let all = Bounds::around(
            points.flat_map(|(at, by)| [trial.point(at) - by, trial.point(at) + by]),
        );
        let all = all.expect("a box has corners");
        let size = (all.north_east - all.south_west)
            .ceil()
            .as_ivec2()
            .max(IVec2::splat(*MAP_SIDES.start()));
        let location = upright(trial.degrees(all.centre()), turn, size).location();
        Frame::new(location, size)
    };
    let turned = framed(turn_for(bounds, features));
    let mut frame =
        if turned.size.max_element() <= *MAP_SIDES.end() { turned } else { framed(0.0) };
    frame.size = frame.size.min(IVec2::splat(*MAP_SIDES.end()));
    Frame::new(frame.location(), frame.size)
}

/// Traffic keeps left in these parts: the British Isles, Japan, Australasia, south and south-east Asia, and southern Africa.
pub fn keeps_left(at: DVec2) -> bool {
    const BOXES: [[f64; 4]; 8] = [
        [-11.0, 50.0, 1.5, 61.0],
        [129.5, 30.0, 146.0, 42.0],
        [139.5, 42.0, 146.0, 45.6],
        [112.0, -48.0, 179.0, -10.0],
        [67.0, 5.0, 92.0, 32.0],
        [98.0, 5.0, 102.0, 20.0],
        [95.0, -10.0, 141.0, 5.0],
        [12.0, -35.0, 41.0, -17.0],
    ];
    BOXES.iter().any(|&[west, south, east, north]| {
        (west..east).contains(&at.x) && (south..north).contains(&at.y)
    })
}
