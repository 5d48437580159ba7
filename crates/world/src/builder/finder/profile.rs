//! The levels of new track: the cheapest run of ramps that clears everything on its course.

use super::{Ends, TrackWish};
use crate::builder::{Builder, Obstacle, Refusal};
use crate::track::{Bed, HEADROOM, Piece, Shape, TILES_PER_STEP};
use crate::{Height, TilePos};

const RAMP: i64 = 2_200;
const STEEP_RAMP: i64 = 3_000;
/// For each tile, times the square of the steps that the land must be cut or filled.
const EARTHWORKS: i64 = 260;
/// For each tile and step away from the level that was asked for.
const ASTRAY: i64 = 4_000;
/// No more levels than this are tried above and below the straight line between the ends.
const LEEWAY: Height = 14;

/// For a tile that must be cleared.
const TROUBLE: i64 = 3_000;
/// Within so many pieces of its ends, even flying track may meet other track.
const JUNCTION: usize = 4;

pub(super) struct Wish {
    /// Levels to keep to, at even intervals. If there are only the ends', the land decides.
    levels: Vec<Height>,
    follows_land: bool,
    leeway: Height,
    is_end_fixed: bool,
    /// Pieces at the start and at the end that must be level.
    aprons: [usize; 2],
}

impl Wish {
    pub fn between(course: &[Piece], starts: &Ends, goals: &Ends) -> Self {
        let outwards =
            [(starts, course[0].start), (goals, course[course.len() - 1].end().reversed())];
        let levels = outwards.map(|(ends, node)| {
            let chosen = ends.nodes.iter().find(|other| other.at_level(0) == node);
            chosen.unwrap_or(&ends.nodes[0]).level
        });
        let follows_land = !starts.is_aloof && !goals.is_aloof;
        Self {
            levels: levels.into(),
            follows_land,
            leeway: LEEWAY,
            is_end_fixed: goals.is_fixed,
            aprons: [starts.apron as usize, goals.apron as usize],
        }
    }

    pub fn beside(first: &[Piece]) -> Self {
        let levels = first.iter().flat_map(|piece| {
            let count = if let Shape::Straight { tiles } = piece.shape { tiles } else { 1 };
            (0..count).map(|_| piece.start.level)
        });
        let levels = levels.chain(first.last().map(|last| last.end().level)).collect();
        Self { levels, follows_land: false, leeway: 1, is_end_fixed: true, aprons: [0; 2] }
    }

    /// At the start of piece `index` of `count`.
    fn level(&self, index: usize, count: usize) -> Height {
        let place = index as f64 / count as f64 * (self.levels.len() - 1) as f64;
        let [low, high] =
            [place.floor(), place.ceil()].map(|at| f64::from(self.levels[at as usize]));
        (low + (high - low) * place.fract()).round() as Height
    }
}

/// How a level was best reached: its cost, and the index and piece that it was reached from.
type Step = Option<(i64, usize, Piece)>;

pub(super) fn grade(
    builder: &Builder,
    course: &[Piece],
    wish: Wish,
    TrackWish { is_steep, is_flying, .. }: TrackWish,
) -> Result<Vec<Piece>, Refusal> {
    let count = course.len();
    let (first, last) = (wish.level(0, count), wish.level(count, count));
    // Where the ends are too far apart in height, the straight line between them is out of reach.
    let reach =
        |index: usize| (index / if is_steep { 1 } else { TILES_PER_STEP.into() }) as Height + 1;
    let middle =
        |index: usize| wish.level(index, count).clamp(first - reach(index), first + reach(index));
    let slot = |index: usize, level: Height| {
        let from_middle = level - middle(index);
        (from_middle.abs() <= wish.leeway).then(|| (from_middle + wish.leeway) as usize)
    };
    let mut best: Vec<Vec<Step>> = vec![vec![None; 2 * wish.leeway as usize + 1]; count + 1];
    let mut refusal = Obstacle::NoWay.at(course[0].start.tile());
    for (index, flat) in course.iter().enumerate() {
        let reached: Vec<(i64, Height)> = match index {
            0 => vec![(0, first)],
            _ => best[index]
                .iter()
                .flatten()
                .map(|(cost, _, piece)| (*cost, piece.end().level))
                .collect(),
        };
        let is_straight = |piece: &&Piece| piece.shape == Shape::UNIT;
        let ramp = match course[index..]
            .iter()
            .take(TILES_PER_STEP.into())
            .take_while(is_straight)
            .count()
        {
            tiles if tiles == usize::from(TILES_PER_STEP) => {
                Some((Shape::Straight { tiles: TILES_PER_STEP }, tiles))
            }
            _ => (flat.centreline().length() >= TILES_PER_STEP.into()).then_some((flat.shape, 1)),
        };
        let steep = (is_steep && flat.shape == Shape::UNIT).then_some((Shape::UNIT, 1));
        let ramps = ramp.into_iter().chain(steep).filter(|(_, taken)| {
            index >= wish.aprons[0] && index + taken + wish.aprons[1] <= count
        });
        let mut nearest_refusal = i64::MAX;
        for ((shape, taken), rises) in
            [((flat.shape, 1), &[0][..])].into_iter().chain(ramps.map(|ramp| (ramp, &[-1, 1][..])))
        {
            let (footprint, tiles) = {
                let piece = Piece { shape, ..*flat };
                (piece.footprint(), piece.centreline().length())
            };
            for (&(cost, level), &rise) in
                reached.iter().flat_map(|from| rises.iter().map(move |rise| (from, rise)))
            {
                let piece = Piece::new(flat.start.at_level(level), shape, rise);
                let Some(slot) = slot(index + taken, piece.end().level) else { continue };
                let astray = i64::from((level - wish.level(index, count)).abs());
                let must_fly =
                    is_flying && (JUNCTION..count.saturating_sub(JUNCTION)).contains(&index);
                match price(builder, &piece, &footprint, must_fly) {
                    Ok(price) => {
                        let per_tile =
                            if wish.follows_land { price } else { price / 8 + astray * ASTRAY };
                        let ramp = if shape == Shape::UNIT { STEEP_RAMP } else { RAMP };
                        let cost =
                            cost + (per_tile as f64 * tiles) as i64 + ramp * i64::from(rise.abs());
                        let known = &mut best[index + taken][slot];
                        if known.is_none_or(|(known, ..)| cost < known) {
                            *known = Some((cost, index, piece));
                        }
                    }
                    Err(why) if cost < nearest_refusal => (nearest_refusal, refusal) = (cost, why),
                    Err(_) => {}
                }
            }
        }
        if best[index + 1..].iter().take(TILES_PER_STEP.into()).flatten().all(Option::is_none) {
            return Err(refusal);
        }
    }

    // An end that is too steep to reach may give way, but not one that something stands on.
    let ending = Piece { start: course[count - 1].start.at_level(last), ..course[count - 1] };
    price(builder, &ending, &ending.footprint(), false)?;
    let miss = |piece: &Piece| i64::from((piece.end().level - last).abs());
    let ends =
        best[count].iter().flatten().filter(|(_, _, piece)| !wish.is_end_fixed || miss(piece) == 0);
    let Some(&end) = ends.min_by_key(|(cost, _, piece)| (miss(piece), *cost)) else {
        let is_too_steep = (last - first).abs() >= reach(count) || refusal.why == Obstacle::NoWay;
        return Err(if is_too_steep {
            Obstacle::TooSteep.at(course[count - 1].start.tile())
        } else {
            refusal
        });
    };
    let before =
        |&(_, index, piece): &(i64, usize, Piece)| best[index][slot(index, piece.start.level)?];
    let mut pieces: Vec<Piece> =
        std::iter::successors(Some(end), before).map(|step| step.2).collect();
    pieces.reverse();
    Ok(pieces)
}

/// For each tile of its length.
fn price(
    builder: &Builder,
    piece: &Piece,
    footprint: &[TilePos],
    must_fly: bool,
) -> Result<i64, Refusal> {
    if builder.world.network().find(piece).is_some() {
        return Ok(0);
    }
    let (bed, tile) = (builder.choose_bed(piece, footprint)?, builder.tile(piece.start.tile())?);
    let mut others = footprint.iter().flat_map(|&at| builder.pieces_on(at));
    if must_fly && others.any(|(_, other)| other.fouls(piece)) {
        return Err(Obstacle::NoHeadroom.at(piece.start.tile()));
    }
    let is_crossing = must_fly && bed == Bed::Ground && tile.ground.is_road();
    let cleared = footprint
        .iter()
        .filter(|&&at| builder.clears && builder.is_in_way(at, &Piece { bed, ..*piece }));
    let trouble = TROUBLE * (cleared.count().min(1) as i64 + 10 * i64::from(is_crossing));
    let level = piece.levels().0;
    let moved = i64::from((tile.base - level).abs().max((tile.top() - level).abs()));
    // In step with what the beds cost, on the scale of the penalties above.
    let weight = match bed {
        Bed::Ground => 400,
        Bed::Viaduct => 1_600,
        Bed::Bridge => 2_400,
        Bed::Tunnel => 3_200,
    };
    Ok(weight
        + trouble
        + match bed {
            Bed::Ground => EARTHWORKS * moved * moved,
            // Deep tunnels and tall viaducts cost a little more, which keeps both near the land.
            _ => 20 * (moved - i64::from(HEADROOM)).max(0),
        })
}
