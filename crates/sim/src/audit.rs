//! The check that a state from a file is one that a game could be in, as far as the rest relies on that.

use std::collections::BTreeSet;

use ensen_world::limits::MAX_PIECES;
use ensen_world::track::{PieceId, Way};
use ensen_world::{StructureId, TilePos, World};

use crate::dynamics::HAIR_M;
use crate::game::Service;
use crate::plan::Leg;
use crate::replan::Disturbance;
use crate::train::{Run, Train};
use crate::{Brief, ClockTime, Company, DAY, Line, LineError, State};

/// Counts stay below this, so that their sums and percentages cannot overflow.
const MAX_COUNT: u64 = 1 << 48;
/// Some thousands of years of play.
const MAX_TICK: u64 = 1 << 38;

pub(crate) struct Audit<'a> {
    pub world: &'a World,
    pub tick: u64,
    /// The pieces that have changed since the last tick, which may be gone.
    disturbed: BTreeSet<PieceId>,
}

pub(crate) fn is_count(count: u64) -> bool {
    count < MAX_COUNT
}

fn is_time(time: ClockTime) -> bool {
    time.unsigned_abs() < MAX_COUNT
}

/// Not negative, and not absurd.
pub(crate) fn is_amount(amount: impl Into<f64>) -> bool {
    (0.0..1e10).contains(&amount.into())
}

impl State {
    /// What is wrong with it, if anything.
    pub fn fault(&self, world: &World) -> Option<&'static str> {
        let tracks = self.disturbances.iter().filter_map(|(disturbance, _)| match disturbance {
            Disturbance::Track(pieces) => Some(pieces.iter().map(|(piece, _)| *piece)),
            Disturbance::Line(_) => None,
        });
        let audit = Audit { world, tick: self.clock.tick, disturbed: tracks.flatten().collect() };
        let is_clock = self.clock.tick < MAX_TICK
            && (1..=60).contains(&self.clock.rate)
            && (0..(i64::from(Brief::LAST_DAY) + 2) * DAY).contains(&self.clock.start);
        if !is_clock {
            return Some("its clock");
        }
        let catalogue = world.catalogue();
        let is_kind = |kind: StructureId| usize::from(kind.0) < catalogue.structures.len();
        let is_news = |news: &crate::News| {
            !matches!(news.story, crate::Story::Landmark(_, kind) if !is_kind(kind))
                && is_count(news.number)
                && is_time(news.time)
                && news.place.is_none_or(|at| audit.is_on_map(at))
        };
        let checks = [
            (
                self.brief.faults().next().is_none()
                    && self
                        .brief
                        .stock
                        .iter()
                        .all(|&stock| usize::from(stock) < catalogue.stock.len())
                    && self.brief.camera.at.is_none_or(|at| audit.is_on_map(at)),
                "its goals and settings",
            ),
            (audit.company(&self.company), "its books"),
            (self.people.is_sound(&audit), "its passengers"),
            (
                self.growth
                    .sites
                    .iter()
                    .all(|site| audit.is_on_map(site.plan.at) && is_kind(site.plan.kind)),
                "its building sites",
            ),
            (self.news.iter().all(is_news), "its news"),
            (self.lines.iter().flatten().all(|line| line.check(world).is_ok()), "its lines"),
            (
                self.lines.iter().flatten().map(|line| usize::from(line.trains)).sum::<usize>()
                    <= Line::MAX_TRAINS_IN_ALL,
                "its number of trains",
            ),
            (self.services.iter().flatten().all(|service| audit.service(service)), "its trains"),
            (self.jams.iter().all(|jam| !jam.trains.is_empty()), "its jams"),
        ];
        checks.into_iter().find(|(holds, _)| !holds).map(|(_, what)| what)
    }
}

impl Audit<'_> {
    pub fn is_on_map(&self, at: TilePos) -> bool {
        self.world.area().contains(at)
    }

    fn company(&self, company: &Company) -> bool {
        let mut figures = company
            .accounts
            .values()
            .flat_map(|account| account.days.iter().chain([&account.today]));
        Company::FARES.contains(&company.fares)
            && company.loan >= 0
            && company.land().all(|at| self.is_on_map(at))
            && figures.all(|figures| is_count(figures.people))
            && company
                .samples
                .iter()
                .all(|sample| is_time(sample.time) && is_count(sample.arrived | sample.gave_up))
    }

    fn is_there(&self, way: Way) -> bool {
        self.world.network().get(way.piece()).is_some()
    }

    fn was_there(&self, way: Way) -> bool {
        self.is_there(way)
            || (self.disturbed.contains(&way.piece()) && (way.piece().0 as usize) < MAX_PIECES)
    }

    fn service(&self, service: &Service) -> bool {
        let Service { line, plan, trains, last_slot, last_departures, running_seconds, timings } =
            service;
        // A station may have gone since the player changed the line.
        if !matches!(line.check(self.world), Ok(()) | Err(LineError::MissingStation)) {
            return false;
        }
        let calls = line.call_count();
        let leads_to = |(call, legs): (usize, &Vec<std::sync::Arc<Leg>>)| {
            !legs.is_empty()
                && legs.iter().all(|leg| {
                    leg.call == call
                        && is_leg(leg)
                        && leg.ways.iter().all(|&way| self.was_there(way))
                })
        };
        let is_plan = plan.iter().all(|plan| {
            [plan.legs.len(), plan.running_seconds.len(), timings.len()] == [calls; 3]
                && plan.legs.iter().enumerate().all(leads_to)
                && plan.running_seconds.iter().all(|&seconds| (0.0..1e6).contains(&seconds))
        });
        is_plan
            && (trains.len(), last_departures.len()) == (line.trains.into(), calls)
            && last_departures.iter().flatten().chain([last_slot]).all(|&time| is_time(time))
            && is_amount(*running_seconds)
            && timings.as_flattened().iter().all(|&seconds| is_amount(seconds))
            && trains.iter().all(|train| {
                self.train(train) && train.run.iter().all(|run| self.run(run, service))
            })
    }

    fn train(&self, train: &Train) -> bool {
        train.slot.is_none_or(is_time)
            && train.blocked_since.max(train.timed_from) <= Some(self.tick)
            && Self::are_parties(train.riders.iter().map(|riders| &riders.party))
    }

    fn run(&self, run: &Run, service: &Service) -> bool {
        let (motion, leg, calls) = (&run.motion, &run.cursor.leg, service.line.call_count());
        let is_ahead =
            |position: f64| (motion.position - 1.0..motion.end() + 1.0).contains(&position);
        let is_planned = || service.plan.iter().any(|plan| plan.legs[leg.call].contains(leg));
        let is_held = |section: &crate::dynamics::Section<Way>| {
            self.is_there(section.tag)
                || (self.was_there(section.tag)
                    && section.start() >= motion.stopping_point() - HAIR_M)
        };
        motion.is_sound()
            && run.formation == service.line.formation
            && (motion.position - run.previous).abs() < 100.0
            && motion.sections().iter().all(is_held)
            && self.is_there(motion.sections()[0].tag)
            && run.halts.iter().all(|halt| {
                halt.call < calls
                    && is_ahead(halt.at)
                    && (0.0..1e6).contains(&(halt.at - halt.berth_from))
                    && halt.arrived.is_none_or(is_time)
            })
            && leg.call < calls
            && is_leg(leg)
            && run.cursor.taken <= leg.ways.len()
            && leg.ways.iter().all(|&way| (way.piece().0 as usize) < MAX_PIECES)
            && (run.is_adrift
                || is_planned()
                || (leg.is_detour && leg.ways.iter().all(|&way| self.was_there(way))))
    }
}

fn is_leg(leg: &Leg) -> bool {
    (1..=leg.ways.len()).contains(&leg.berth_ways)
}
