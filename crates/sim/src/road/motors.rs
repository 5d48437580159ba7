//! The cars that are seen on the roads. They are no part of the game: whoever draws keeps some for
//! the chunks in view, as many as the traffic there, and they turn off where that does.
//!
//! A car's *lane* is known by its [`Approach`]: how it enters its tile.

use std::collections::{BTreeMap, BTreeSet};

use ensen_world::road::{Course, Lane, RoadKind, RoadSpan, Stretch};
use ensen_world::{CHUNK, Direction, Motor, TilePos, TileRect, World};
use glam::{DVec2, DVec3};
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{RoadTraffic, rush, seconds_along};
use crate::clock::{TICK_SECONDS, USUAL_DAY_SECONDS};
use crate::ids::VehicleId;
use crate::rail::RailView;
use crate::rules::Side;

/// From one car's middle to the next one's, in a queue, and where a car waits in its lane.
const GAP: f32 = 0.46;
const STOP_LINE: f32 = 0.72;
/// Tiles a second, gained in a second.
const ACCELERATION: f32 = 0.35;
/// A car is seen to go this much faster than a journey does, which also has its stops.
const BRISK: f32 = 1.4;
/// The rush hour has so many times the traffic of the mean hour.
const PEAK: f32 = 1.9;
/// Cars to a lane: on the quietest road, and on the busiest.
const THICKNESS: [f32; 2] = [0.015, 0.55];
/// After so many ticks a car pushes into a junction, and after the second it gives up and parks.
const PATIENCE: [u16; 2] = [32, 600];
/// Out of view, a car turns back after so many tiles.
const STRAY: u8 = 3;
/// When the game runs faster than this many ticks to a picture, cars lag behind it.
const MOST_TICKS: u64 = 4;
const CENSUS_TICKS: u64 = 16;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Approach {
    pub at: TilePos,
    /// As it enters its tile.
    heading: Direction,
    span: Option<RoadSpan>,
}

impl Approach {
    /// The one that it leads to by an exit.
    fn after(self, world: &World, exit: Direction) -> Option<Self> {
        let (at, span) =
            (self.at + exit.step(), self.span.or_else(|| world.span_from((self.at, exit))));
        let is_joined = match span {
            Some(span) => world.spans_on(at).any(|it| it == span),
            None => world.link_kind((self.at, exit)).is_some(),
        };
        is_joined.then(|| Self {
            at,
            heading: exit,
            span: span.filter(|it| it.deck_at(at).is_some()),
        })
    }

    /// Leaving out the way back.
    fn exits(self, world: &World) -> SmallVec<Self, 4> {
        let road = world.tile(self.at).and_then(|tile| tile.ground.road());
        let is_exit = |&way: &Direction| match self.span {
            Some(_) => way == self.heading,
            None => way != self.heading.opposite() && road.is_some_and(|road| road.leads(way)),
        };
        Direction::all().filter(is_exit).filter_map(|way| self.after(world, way)).collect()
    }

    fn kind(self, world: &World) -> RoadKind {
        let road = || world.tile(self.at)?.ground.road().map(|road| road.kind);
        self.span.map(|span| span.kind).or_else(road).unwrap_or_default()
    }

    fn straight_on(self) -> Lane {
        Lane::straight(
            self.at,
            self.heading,
            if self.span.is_some() { Course::Deck } else { Course::Through },
        )
    }

    fn key(self) -> (TilePos, Direction, bool) {
        (self.at, self.heading, self.span.is_some())
    }

    /// How far down the gates are, if it is a level crossing.
    fn closure(self, rail: RailView) -> Option<f64> {
        rail.world
            .level_crossing(self.at)
            .filter(|_| self.span.is_none())
            .map(|it| rail.closure(it))
    }
}

pub(super) fn lanes_along(
    world: &World,
    from: TilePos,
    stretch: &Stretch,
) -> impl Iterator<Item = Approach> {
    let first =
        Approach { at: from, heading: stretch.heading, span: None }.after(world, stretch.heading);
    let to = stretch.to;
    std::iter::successors(first, move |lane| {
        (lane.at != to).then(|| lane.exits(world).first().copied())?
    })
}

#[derive(Clone, Debug)]
struct Driver {
    lane: Approach,
    next: Approach,
    /// Of the way along its lane.
    share: f32,
    /// Lanes a second.
    pace: f32,
    top_pace: f32,
    /// Whether its next lane is on a junction, and on a level crossing.
    has_junction: bool,
    has_crossing: bool,
    is_crossing: bool,
    waited: u16,
    strayed: u8,
    /// A tick ago, and now.
    seen: [Motor; 2],
}

/// What cars read of a game.
#[derive(Clone, Copy)]
pub(crate) struct Streets<'a> {
    pub rail: RailView<'a>,
    pub traffic: &'a RoadTraffic,
    pub keep: Side,
}

#[derive(Clone, Debug, Default)]
pub struct Motors {
    drivers: Vec<Driver>,
    /// By their north-west tiles.
    chunks: BTreeSet<TilePos>,
    tick: u64,
    revision: u64,
}

fn chunk_of(at: TilePos) -> TilePos {
    TilePos::new(at.x & -CHUNK, at.y & -CHUNK)
}

fn dice(at: TilePos, tick: u64) -> Xoshiro256PlusPlus {
    Xoshiro256PlusPlus::seed_from_u64(tick << 24 ^ (at.x << 12 | at.y) as u64)
}

impl Motors {
    /// Those in an area, a `share` of the way from the tick before to the latest one.
    pub fn within(&self, area: TileRect, share: f64) -> impl Iterator<Item = Motor> {
        self.drivers.iter().filter(move |it| area.contains(it.lane.at)).map(move |driver| {
            let [before, now] = driver.seen;
            Motor { position: before.position.lerp(now.position, share), ..now }
        })
    }

    pub(crate) fn follow(&mut self, streets: Streets, chunks: BTreeSet<TilePos>) {
        let (world, now) = (streets.rail.world, streets.rail.clock.tick);
        if std::mem::replace(&mut self.revision, world.revision()) != world.revision() {
            self.drivers.retain_mut(|driver| driver.has_road(streets));
        }
        let before = std::mem::replace(&mut self.chunks, chunks);
        if before != self.chunks {
            let is_gone = |chunk| before.contains(&chunk) && !self.chunks.contains(&chunk);
            self.drivers.retain(|driver| !is_gone(chunk_of(driver.lane.at)));
        }
        let last = std::mem::replace(&mut self.tick, now);
        for _ in 0..now.saturating_sub(last).min(MOST_TICKS) {
            self.drive(streets);
        }
        let is_due = now / CENSUS_TICKS != last / CENSUS_TICKS;
        if is_due || before != self.chunks {
            self.take_census(streets, &before, is_due);
        }
    }

    /// Fills chunks that have come into view. In the others, a few cars park or pull out.
    fn take_census(&mut self, streets: Streets, known: &BTreeSet<TilePos>, is_due: bool) {
        let (world, rush) = (streets.rail.world, rush(streets.rail.clock));
        let (mut counts, mut taken) = (BTreeMap::<TilePos, f32>::new(), BTreeSet::new());
        for driver in &self.drivers {
            *counts.entry(chunk_of(driver.lane.at)).or_default() += 1.0;
            taken.extend([driver.lane.key(), driver.next.key()]);
        }
        for &chunk in self.chunks.iter().filter(|chunk| is_due || !known.contains(chunk)) {
            let (graph, mut dice) = (world.road_graph(chunk), dice(chunk, self.tick));
            let stretches = graph.junctions.iter().flat_map(|from| {
                graph.stretches(from).iter().map(move |stretch| {
                    let cars =
                        streets.traffic.flow(world, from.at, stretch).cars * rush * PEAK / 2.0;
                    let thickness =
                        cars * seconds_along(stretch.kind, 1.0) / USUAL_DAY_SECONDS as f32;
                    (from.at, stretch, (thickness + THICKNESS[0]).min(THICKNESS[1]))
                })
            });
            let wanted: f32 =
                stretches.clone().map(|(_, it, thickness)| it.tiles * thickness).sum();
            let count = counts.get(&chunk).copied().unwrap_or(0.0);
            if count > 1.4 * wanted + 2.0 {
                let mut spare = 0..((count - wanted) / 8.0).ceil() as u32;
                let may_park =
                    |it: &Driver| chunk_of(it.lane.at) == chunk && it.is_by_building(world);
                self.drivers.retain(|driver| !may_park(driver) || spare.next().is_none());
                continue;
            }
            let share = match known.contains(&chunk) {
                false => 1.0,
                true if count < 0.7 * wanted => (1.0 - count / wanted) / 8.0,
                true => continue,
            };
            for (from, stretch, thickness) in stretches {
                for lane in lanes_along(world, from, stretch) {
                    if dice.random::<f32>() < share * thickness
                        && lane.closure(streets.rail).is_none()
                        && taken.insert(lane.key())
                    {
                        self.drivers.extend(Driver::new(streets, lane, &mut dice));
                    }
                }
            }
        }
    }

    fn drive(&mut self, streets: Streets) {
        let mut queues = FxHashMap::<_, SmallVec<(f32, f32), 3>>::default();
        let mut junctions = FxHashMap::<TilePos, Direction>::default();
        for driver in &self.drivers {
            queues
                .entry(driver.file(streets, driver.lane))
                .or_default()
                .push((driver.share, driver.pace));
            let held = if driver.share > STOP_LINE { driver.next } else { driver.lane };
            junctions.extend(held.span.is_none().then_some((held.at, held.heading)));
        }
        self.drivers.retain_mut(|driver| {
            let queue = |lane| queues.get(&driver.file(streets, lane)).into_iter().flatten();
            let own = queue(driver.lane).map(|it| it.0).filter(|&share| share > driver.share);
            let ahead = own.chain(queue(driver.next).map(|it| it.0 + 1.0));
            let mut limit = ahead.fold(f32::MAX, f32::min) - GAP;
            if driver.share <= STOP_LINE && driver.share + driver.top_pace > STOP_LINE {
                let Approach { at, heading, .. } = driver.next;
                let is_busy =
                    || junctions.get(&at).is_some_and(|other| other.turn_to(heading) % 4 != 0);
                let must_yield = driver.has_junction && driver.waited < PATIENCE[0] && is_busy();
                let is_blocked = |lane| queue(lane).any(|it| it.1 < 0.1);
                if must_yield || (driver.has_crossing && !driver.may_cross(streets, is_blocked)) {
                    limit = limit.min(STOP_LINE);
                } else if driver.has_junction {
                    junctions.insert(at, heading);
                }
            }
            // A car keeps behind a bus or ahead of it, and pulls out of the way if it is caught up with.
            let rival = driver.rival(streets, driver.lane);
            if rival.is_none()
                && driver.share <= STOP_LINE
                && driver.rival(streets, driver.next).is_some()
            {
                limit = limit.min(STOP_LINE);
            }
            let mut cars = rival.into_iter().flat_map(|id| streets.rail.cars_of(id, 1.0));
            cars.all(|car| {
                car.position.truncate().distance(driver.seen[1].position.truncate()) > GAP.into()
            }) && driver.advance(streets, limit, &self.chunks)
        });
    }
}

impl Driver {
    fn new(streets: Streets, lane: Approach, dice: &mut Xoshiro256PlusPlus) -> Option<Self> {
        let motor =
            Motor { luck: dice.random(), position: DVec3::ZERO, heading: DVec2::X, climb: 0.0 };
        let mut driver = Self {
            lane,
            next: lane,
            share: dice.random_range(0.2..STOP_LINE),
            pace: 0.2,
            top_pace: 0.0,
            has_junction: false,
            has_crossing: false,
            is_crossing: false,
            waited: 0,
            strayed: 0,
            seen: [motor; 2],
        };
        driver.choose_exit(streets)?;
        driver.seen = [driver.motor(streets); 2];
        Some(driver)
    }

    fn is_by_building(&self, world: &World) -> bool {
        Direction::SIDES.iter().any(|side| world.structure_at(self.lane.at + side.step()).is_some())
    }

    /// After the map has changed.
    fn has_road(&mut self, streets: Streets) -> bool {
        self.note_crossings(streets);
        self.lane.after(streets.rail.world, self.next.heading) == Some(self.next)
    }

    fn note_crossings(&mut self, streets: Streets) {
        [self.is_crossing, self.has_crossing] =
            [self.lane, self.next].map(|lane| lane.closure(streets.rail).is_some());
    }

    /// An avenue has two files each way.
    fn file(&self, streets: Streets, lane: Approach) -> ((TilePos, Direction, bool), bool) {
        (
            lane.key(),
            self.is_outer(streets.rail.world, lane)
                && lane.kind(streets.rail.world) == RoadKind::Avenue,
        )
    }

    fn is_outer(&self, world: &World, lane: Approach) -> bool {
        self.seen[1].luck % 8 < 5 || world.tramway(lane.at).is_some_and(|it| it.reserved != 0)
    }

    /// The bus or the tram that has the room which it would take in a lane.
    fn rival(&self, streets: Streets, lane: Approach) -> Option<VehicleId> {
        let is_by_kerb =
            streets.rail.usage().has_road_users().then(|| self.file(streets, lane).1)?;
        let course = if is_by_kerb { Course::Bay } else { lane.straight_on().course };
        streets.rail.holder(Lane { course, ..lane.straight_on() }.way().piece())
    }

    /// The gates of all the tracks are up, and there is room beyond them.
    fn may_cross(&self, streets: Streets, is_blocked: impl Fn(Approach) -> bool) -> bool {
        let mut lanes = std::iter::successors(Some(self.next), |lane| {
            lane.closure(streets.rail).and_then(|_| lane.after(streets.rail.world, lane.heading))
        });
        self.is_crossing
            || lanes.all(|lane| {
                lane.closure(streets.rail).is_none_or(|it| it <= 0.0) && !is_blocked(lane)
            })
    }

    fn choose_exit(&mut self, streets: Streets) -> Option<()> {
        let (world, lane) = (streets.rail.world, self.lane);
        let graph = world.road_graph(lane.at);
        let stretches = graph
            .junction(lane.at)
            .filter(|_| lane.span.is_none())
            .map_or(&[][..], |it| graph.stretches(it));
        let flow = |exit: &Approach| {
            let stretch = stretches.iter().find(|it| it.heading == exit.heading)?;
            Some(streets.traffic.flow(world, lane.at, stretch))
        };
        let liking = |exit: &Approach| {
            let straightness = [3.0, 2.0, 1.0, 0.05]
                [usize::from(lane.heading.turn_to(exit.heading).unsigned_abs())];
            (flow(exit).map_or(0.0, |it| it.cars) + 100.0) * straightness
        };
        let mut dice = dice(lane.at, streets.rail.clock.tick << 8 | u64::from(self.seen[1].luck));
        let exits = if self.strayed == STRAY && lane.span.is_none() {
            SmallVec::new()
        } else {
            lane.exits(world)
        };
        let exit = exits.choose_weighted(&mut dice, liking).ok().copied();
        self.next = exit.or_else(|| lane.after(world, lane.heading.opposite()))?;
        let length = (lane.heading.step().as_vec2().length()
            + self.next.heading.step().as_vec2().length())
            / 2.0;
        self.top_pace = BRISK / seconds_along(lane.kind(world), length);
        let road = world.tile(self.next.at).and_then(|tile| tile.ground.road());
        self.has_junction =
            self.next.span.is_none() && road.is_some_and(|it| it.links.count_ones() > 2);
        self.note_crossings(streets);
        Some(())
    }

    /// One tick's way, up to a share of its lane. Says whether it is still on the road.
    fn advance(&mut self, streets: Streets, limit: f32, chunks: &BTreeSet<TilePos>) -> bool {
        const SECONDS: f32 = TICK_SECONDS as f32;
        let room = (limit - self.share).max(0.0);
        self.pace = (self.pace + ACCELERATION * SECONDS).min(self.top_pace).min(1.5 * room);
        self.share += self.pace * SECONDS;
        self.waited = if self.pace < 0.05 { self.waited + 1 } else { 0 };
        if self.share >= 1.0 {
            (self.lane, self.share) = (self.next, self.share - 1.0);
            self.strayed =
                if chunks.contains(&chunk_of(self.lane.at)) { 0 } else { self.strayed + 1 };
            if self.strayed > 3 * STRAY || self.choose_exit(streets).is_none() {
                return false;
            }
        }
        self.seen = [self.seen[1], self.motor(streets)];
        // Gates come down at once for a train that starts from close by, or when the game runs fast.
        let is_caught =
            self.is_crossing && self.lane.closure(streets.rail).is_some_and(|it| it >= 1.0);
        self.waited < PATIENCE[1] && !is_caught
    }

    fn motor(&self, streets: Streets) -> Motor {
        let (world, side) =
            (streets.rail.world, if streets.keep == Side::Left { 1.0 } else { -1.0 });
        let offset = |lane: Approach| {
            side * [[0.095; 2], [0.14; 2], [0.14, 0.32]][lane.kind(world) as usize]
                [usize::from(self.is_outer(world, lane))]
        };
        let lane = Lane { exit: self.next.heading, ..self.lane.straight_on() };
        let (point, heading) = lane.curve([self.lane, self.next].map(offset), self.share.into());
        let [behind, ahead] =
            [-0.1, 0.1].map(|along| world.lane_height(lane, point + heading * along));
        let position = point.extend(ahead.midpoint(behind));
        Motor {
            position,
            heading,
            climb: ((ahead - behind) / 0.2).clamp(-3.0, 3.0),
            ..self.seen[1]
        }
    }
}
