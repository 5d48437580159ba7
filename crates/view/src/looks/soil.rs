//! The colours of the ground: soils, paving and fields.

use ensen_art::noise::{tiling, white};
use ensen_art::{Colour, Paint, SNOW, Season};
use ensen_world::{Soil, Surface};
use glam::{Vec2, Vec3};

pub(super) const fn rgb(hex: u32) -> Vec3 {
    Colour::hex(hex).shares()
}

/// Noise at a point of a tile. Variants differ inside and agree along the edges, so any two meet
/// without a seam.
#[derive(Clone, Copy)]
pub(super) struct Grain {
    /// From 0 to 1 across the tile.
    pub at: Vec2,
    pub variant: u8,
    pub season: Season,
}

impl Grain {
    pub fn smooth(self, cells: i32, seed: i32) -> f32 {
        self.smooth_at(self.at, [cells; 2], seed)
    }

    pub fn smooth_at(self, point: Vec2, cells: [i32; 2], seed: i32) -> f32 {
        let inside = (self.at.min(1.0 - self.at).min_element() * 7.0).min(1.0);
        let own = tiling(point, cells, seed + 100 * (i32::from(self.variant) + 1));
        if inside < 1.0 { own * inside + tiling(point, cells, seed) * (1.0 - inside) } else { own }
    }

    pub fn speckle(self, cells: f32, seed: i32) -> f32 {
        let cell = (self.at * cells).as_ivec2();
        white(cell.x, cell.y, seed + 100 * i32::from(self.variant))
    }
}

pub(super) fn soil_colour(soil: Soil, season: Season) -> Vec3 {
    let by_season = match soil {
        Soil::Grass => [0x84b058, 0x6fa64e, 0xa3a657, 0xd9e0ea],
        Soil::Meadow => [0x98ba5e, 0x86b052, 0xbbb060, 0xdfe4ec],
        Soil::Woodland => [0x65954a, 0x528843, 0x8f8546, 0xc9d1da],
        Soil::Heath => [0x9aa366, 0x8ca15e, 0xae9662, 0xd2d7de],
        Soil::Dirt => [0xa98c66, 0xa98c66, 0xa98c66, 0xcfc8bf],
        Soil::Sand => [0xe2d3a4, 0xe6d6a4, 0xe2d3a4, 0xdcd6c2],
        Soil::Rock => [0x9d998e, 0x9d998e, 0x9d998e, 0xadaeb0],
        Soil::Snow => [0xe8ecf2; 4],
    };
    rgb(by_season[season as usize])
}

/// One colour for a whole tile.
pub(crate) fn surface_colour(surface: Surface) -> Vec3 {
    match surface {
        Surface::Natural(soils) => {
            soils.map(|soil| soil_colour(soil, Season::Summer)).into_iter().sum::<Vec3>() / 4.0
        }
        _ => {
            paint(surface, Grain { at: Vec2::splat(0.47), variant: 0, season: Season::Summer })
                .1
                .colour
        }
    }
}

/// The paint, and a tilt of the normal that makes it rough.
pub(super) fn paint(surface: Surface, grain: Grain) -> (Vec2, Paint) {
    let paint = match surface {
        Surface::Natural(soils) => return natural(soils, grain),
        Surface::Road(road) => super::road::paint(road, grain),
        Surface::Paving => paving(grain).into(),
        Surface::Paddy => paddy(grain).into(),
        Surface::Field(crop) => field(crop, grain).into(),
        Surface::Section => {
            let hatch = ((grain.at.x + grain.at.y) * 4.0).fract() < 0.2;
            (rgb(0x5c5048) * if hatch { 1.13 } else { 1.0 }).into()
        }
    };
    (Vec2::ZERO, paint)
}

pub(super) fn natural(soils: [Soil; 4], grain: Grain) -> (Vec2, Paint) {
    let Vec2 { x, y } = grain.at;
    let mut shares = [0.0_f32; 8];
    for (soil, share) in
        soils.iter().zip([(1.0 - x) * (1.0 - y), x * (1.0 - y), x * y, (1.0 - x) * y])
    {
        shares[*soil as usize] += share;
    }
    // Greens fade into each other. Sand, rock and snow end at a ragged edge.
    let is_green = |soil: Soil| (soil as u8) < Soil::Dirt as u8;
    let green: f32 = shares[..Soil::Dirt as usize].iter().sum();
    let (mut colour, mut total, mut rocky) = (Vec3::ZERO, 1e-9, 0.0);
    for soil in soils {
        let share = std::mem::take(&mut shares[soil as usize]);
        if share > 0.0 {
            let (whole, seed) = if is_green(soil) { (green, 0) } else { (share, soil as i32) };
            let ragged = if whole < 0.99 { 1.0 + 0.55 * grain.smooth(5, seed) } else { 1.0 };
            let weight = (whole * ragged).powi(7) * share / whole;
            colour += soil_colour(soil, grain.season) * weight;
            rocky += if soil == Soil::Rock { weight } else { 0.0 };
            total += weight;
        }
    }
    let (colour, rocky) = (colour / total, rocky / total);
    let tufts =
        0.035 * grain.smooth(7, 11) + 0.06 * grain.speckle(30.0, 12) * (0.45 + 0.55 * green);
    let tufts = if grain.season == Season::Winter { tufts * 0.35 } else { tufts };
    let mut bump = Vec2::ZERO;
    if rocky > 0.01 {
        bump = Vec2::new(grain.smooth(6, 13), grain.smooth(7, 14)) * 0.4 * rocky;
    }
    (bump, (colour * (1.0 + tufts * Vec3::new(1.25, 1.0, 0.8))).into())
}

pub(super) fn paving(grain: Grain) -> Vec3 {
    let is_joint = (grain.at * 8.0).fract().min_element() < 0.1;
    rgb(if grain.season == Season::Winter { 0xdfe2e4 } else { 0xc8c3b6 })
        * (1.0 + 0.02 * grain.speckle(8.0, 20) - if is_joint { 0.06 } else { 0.0 })
}

/// From 0 to 1 across each of `count` rows, which keep their bearing as the view turns.
fn furrow(grain: Grain, count: f32) -> f32 {
    (grain.at[usize::from(grain.variant % 2)] * count).fract()
}

fn paddy(grain: Grain) -> Vec3 {
    let ripeness = f32::from(grain.variant / 2);
    // Young and ripe rice, what shows between its rows, how wide that is, and the bank.
    let (young, ripe, between, gap, bank) = match grain.season {
        Season::Spring => (0x8cc860, 0x9ccb62, 0x8fc0c8, 0.62, 0x9bb062),
        Season::Summer => (0x66ad46, 0x84bd4c, 0x5f9c80, 0.3, 0x8aa358),
        Season::Autumn => (0xd9c055, 0xe6bb4e, 0xb2913f, 0.3, 0xa59f5c),
        Season::Winter => (0xeef3fa, 0xe8edf5, 0xc9c6bd, 0.25, 0xd3d9e0),
    };
    let rice = rgb(young).lerp(rgb(ripe), ripeness);
    match grain.at.min(1.0 - grain.at).min_element() {
        ..0.04 => rgb(bank),
        ..0.065 => rgb(between) * 0.8,
        _ if furrow(grain, 10.0) < gap => rice.lerp(rgb(between), 0.9 - 0.25 * ripeness),
        _ => rice * (1.0 + 0.05 * grain.speckle(30.0, 22)),
    }
}

fn field(crop: u8, grain: Grain) -> Vec3 {
    const CROPS: [(u32, u32, f32); 4] = [
        (0xdcc26c, 0xc9ab58, 10.0),
        (0x5f9a48, 0x8d7452, 6.0),
        (0xa68560, 0x8b6d4e, 8.0),
        (0xd9d152, 0xa9b64b, 10.0),
    ];
    let (ridge, trough, rows) = CROPS[usize::from(crop)];
    let is_trough = furrow(grain, rows) < 0.4;
    let colour = rgb(if is_trough { trough } else { ridge });
    let colour = match grain.season {
        Season::Spring | Season::Summer => colour,
        Season::Autumn => colour.lerp(rgb(0xc39a55), 0.4),
        Season::Winter => colour.lerp(SNOW, if is_trough { 0.72 } else { 0.95 }),
    };
    colour * (1.0 + 0.06 * grain.speckle(28.0, 23))
}
