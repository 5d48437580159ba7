//! Stations come first: straight and level, as near to their real places as there is room.

use std::collections::BTreeSet;

use ensen_files::{FileError, Progress};
use ensen_world::track::{Node, Piece, Shape};
use ensen_world::{Direction, Height, TilePos, TileRect, turnout};
use glam::DVec2;

use super::clearance::Clearance;
use super::network::{Corridor, Network};
use super::profile;
use crate::place::land::Land;
use crate::report::reach;

/// In tiles: how far a site may be moved, and the track beyond it that is kept for each corridor.
const FURTHEST: i32 = 16;
pub const LEAD: i32 = 3;
/// Costs are in tiles of being moved.
const PER_RADIAN: f64 = 7.0;
const DIAGONAL: f64 = 0.7;
const LEVELS: [Height; 9] = [0, 1, -1, 2, -2, 3, -3, 4, -4];

pub struct Layout {
    /// Where the platform of its leftmost track begins.
    start: Node,
    /// The corridors that leave behind it and ahead of it, from left to right.
    sides: [Vec<usize>; 2],
}

fn straight(from: Node, tiles: std::ops::Range<i32>) -> impl Iterator<Item = Piece> {
    tiles.map(move |tile| Piece::new(from.ahead(tile), Shape::UNIT, 0))
}

impl Layout {
    fn tracks(&self) -> i32 {
        2 * self.sides[0].len().max(self.sides[1].len()) as i32
    }

    /// At least 100 m.
    fn length(&self) -> i32 {
        5 - i32::from(self.start.heading.is_diagonal())
    }

    /// In tiles. Only a terminus and a junction have any.
    fn throat(&self, side: usize) -> i32 {
        let is_plain = self.sides.iter().all(|it| it.len() == 1);
        if is_plain || self.sides[side].is_empty() { 0 } else { self.tracks() + 2 }
    }

    pub fn middle(&self) -> DVec2 {
        self.start
            .point()
            .midpoint(self.start.beside(self.tracks() - 1).ahead(self.length()).point())
    }

    pub fn platforms(&self) -> impl Iterator<Item = impl Iterator<Item = Piece>> {
        (0..self.tracks()).map(|track| straight(self.start.beside(track), 0..self.length()))
    }

    fn straights(&self) -> impl Iterator<Item = Piece> {
        (0..self.tracks()).flat_map(|track| {
            straight(self.start.beside(track), -self.throat(0)..self.length() + self.throat(1))
        })
    }

    /// Each throat has two diagonals, with a switch wherever they meet a track.
    pub fn pieces(&self) -> Vec<Piece> {
        let (mut pieces, count) = (Vec::from_iter(self.straights()), self.tracks());
        for (side, from) in [(0, -self.throat(0)), (1, self.length())] {
            let pairs =
                (0..count).flat_map(|first| (1..count - first).map(move |across| (first, across)));
            for (first, across) in pairs.filter(|_| self.throat(side) > 0) {
                pieces.extend(turnout(self.start.beside(first).ahead(from + first), across));
                pieces.extend(turnout(
                    self.start.beside(count - 1 - first).ahead(from + first),
                    -across,
                ));
            }
        }
        pieces
    }

    /// Where a corridor's left track leads away.
    pub fn port(&self, corridor: usize) -> Node {
        let pair = |side: usize| {
            self.sides[side].iter().position(|&it| it == corridor).map(|it| 2 * it as i32)
        };
        match pair(1) {
            Some(left) => self.start.beside(left).ahead(self.length() + self.throat(1)),
            None => self.start.beside(pair(0).unwrap_or(0) + 1).ahead(-self.throat(0)).reversed(),
        }
    }

    /// Each tile that it needs, with the corridor that it keeps that for, if any.
    fn room(&self, lead: i32) -> Vec<(TilePos, Option<usize>)> {
        let leads = self.sides.iter().flatten().flat_map(|&corridor| {
            let pieces = [0, 1].map(|track| straight(self.port(corridor).beside(track), 0..lead));
            pieces
                .into_iter()
                .flatten()
                .flat_map(|it| it.footprint())
                .map(move |at| (at, Some(corridor)))
        });
        let mut room: Vec<_> = leads.collect();
        let own: BTreeSet<TilePos> = self.straights().flat_map(|it| it.footprint()).collect();
        let own: Vec<_> = own.into_iter().filter(|at| room.iter().all(|it| it.0 != *at)).collect();
        room.extend(own.into_iter().map(|at| (at, None)));
        room
    }

    /// Points of it, if it is meant to lie on the land.
    pub fn on_the_ground(&self, land: &Land) -> Vec<(DVec2, Height)> {
        let is_near = (land.surface(self.middle()) - f32::from(self.start.level)).abs() < 2.5;
        self.straights()
            .filter(|_| is_near)
            .map(|it| (it.start.tile().centre(), it.start.level))
            .collect()
    }
}

/// The way from a site to its corridor's real line, so many tiles out.
fn outwards(corridor: &Corridor, site: usize, tiles: usize) -> DVec2 {
    let (guide, last) = (&corridor.guide, corridor.guide.len() - 1);
    let [from, to] = [0, tiles.min(last)]
        .map(|it| guide[if corridor.ends[0] == site { it } else { last - it }].0);
    (to - from).normalize_or(DVec2::X)
}

/// Corridors that trips go through between are put on opposite sides. Gives the way ahead too.
fn sides(network: &Network, index: usize) -> ([Vec<usize>; 2], DVec2) {
    let (site, mut sides, mut ahead) =
        (&network.sites[index], [Vec::new(), Vec::new()], DVec2::ZERO);
    for &corridor in &site.corridors {
        let way = outwards(&network.corridors[corridor], index, 8);
        let through = |side: &Vec<usize>| -> usize {
            side.iter()
                .filter_map(|&other| site.through.get(&[corridor.min(other), corridor.max(other)]))
                .sum()
        };
        let is_ahead = through(&sides[0]) as f64 - through(&sides[1]) as f64
            + 0.5 * way.dot(ahead.normalize_or_zero())
            >= 0.0;
        sides[usize::from(is_ahead)].push(corridor);
        ahead += if is_ahead { way } else { -way };
    }
    let ahead = ahead.normalize_or(DVec2::X);
    for side in &mut sides {
        side.sort_by_key(|&it| {
            (1000.0 * ahead.perp_dot(outwards(&network.corridors[it], index, 30))) as i32
        });
    }
    (sides, ahead)
}

pub fn lay_out(
    network: &Network,
    land: &Land,
    (clearance, lead): (&mut Clearance, i32),
    progress: &Progress,
) -> Result<Vec<Option<Layout>>, FileError> {
    let (levels, map, mut layouts) =
        (profile::site_levels(network, land), land.heights.area, Vec::new());
    for (index, site) in network.sites.iter().enumerate() {
        reach(progress, 0.32)?;
        let (sides, ahead) = sides(network, index);
        let inwards = site.beyond.map(|_| {
            let gaps = [
                site.at.x,
                map.size().as_dvec2().y - site.at.y,
                map.size().as_dvec2().x - site.at.x,
                site.at.y,
            ];
            Direction::SIDES[(0..4).min_by(|&a, &b| gaps[a].total_cmp(&gaps[b])).unwrap_or(0)]
        });
        let is_junction = sides.iter().any(|side| side.len() > 1);
        let askew = |heading: Direction| heading.step().as_dvec2().angle_to(ahead).abs();
        let headings = Direction::all().filter(|&it| {
            inwards.map_or(askew(it) < 1.4 && !(is_junction && it.is_diagonal()), |inwards| {
                it == inwards
            })
        });
        let trials: Vec<_> = headings
            .map(|heading| {
                let layout = Layout {
                    start: Node::entering(TilePos::default(), heading, 0),
                    sides: sides.clone(),
                };
                (heading, layout.room(lead), layout.middle())
            })
            .collect();

        let is_buried = f32::from(levels[index]) < land.surface(site.at) - 3.0;
        let mut choices = Vec::new();
        for (trial, (heading, _, middle)) in trials.iter().enumerate() {
            for at in
                TileRect::of(TilePos::containing(site.at - *middle + 0.5)).grown(FURTHEST).tiles()
            {
                let shift = at.centre() - 0.5 + middle - site.at;
                let cost = shift.length()
                    + PER_RADIAN * askew(*heading)
                    + DIAGONAL * f64::from(heading.is_diagonal());
                // A gateway moves only along the edge.
                if inwards.is_none_or(|it| shift.dot(it.step().as_dvec2()).abs() <= 0.5) {
                    let per_step = if is_buried { 0.7 } else { 2.5 };
                    choices.extend(LEVELS.map(|by| {
                        (
                            (64.0 * (cost + per_step * f64::from(by.abs()))) as u32,
                            trial,
                            at,
                            levels[index] + by,
                        )
                    }));
                }
            }
        }
        choices.sort_unstable();
        let found = choices.into_iter().find(|&(_, trial, at, level)| {
            trials[trial].1.iter().all(|&(tile, owner)| {
                clearance.admits(tile + (at - TilePos::default()), (level, level), owner, land)
            })
        });
        let layout = found.map(|(_, trial, at, level)| Layout {
            start: Node::entering(at, trials[trial].0, level),
            sides,
        });
        if let Some(layout) = &layout {
            for (at, owner) in layout.room(lead) {
                clearance.take_tile(at, (layout.start.level, layout.start.level), owner);
            }
        }
        layouts.push(layout);
    }
    Ok(layouts)
}
