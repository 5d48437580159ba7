//! What could be built so that a wished timetable fits.

use ensen_world::track::{PlatformStyle, Way};
use ensen_world::{Builder, CompanyId, Order, Platforms, StationId, StationTemplate};

use super::solver::Outcome;
use super::{Bottleneck, Solution, Wish};
use ensen_sim::{Actor, Command, Game, PRICES, Stop};

/// No more works than this are proposed at once.
const MOST_WORKS: usize = 4;
/// Where along the bottleneck a new station is tried.
const SITES: [f64; 5] = [0.5, 0.4, 0.6, 0.3, 0.7];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Work {
    Platforms(StationId),
    /// A new station with a passing loop, between these.
    Loop([StationId; 2]),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Remedy {
    pub works: Vec<(Work, StationTemplate)>,
    pub price: i64,
    /// Once the works are built.
    pub solution: Solution,
}

impl Bottleneck {
    /// The likeliest first.
    fn candidates(&self, game: &Game) -> Vec<(Work, StationTemplate)> {
        let (Some(line), Some(Ok(route))) = (game.line(self.line), game.rail().route(self.line))
        else {
            return Vec::new();
        };
        let ([from, to], network) = (self.calls, game.world().network());
        let platforms =
            |name: String| Some(Platforms { name, style: PlatformStyle::Open, is_island: false });
        let mut calls: Vec<usize> = (from..=to).collect();
        calls.sort_by_key(|call| (2 * call).abs_diff(from + to));
        let widenings = |call: &usize| {
            let station = line.call(*call).station;
            let tracks = network.platforms(station);
            let ends = tracks
                .iter()
                .filter(|ways| ways.iter().all(|way| network[way.piece()].radius_m().is_none()))
                .flat_map(|ways| {
                    [ways[0], ways[ways.len() - 1].reversed()].map(|way| (way, ways.len()))
                });
            let templates = ends.map(|(way, length)| StationTemplate {
                layout: None,
                start: network.along(way).start,
                length: length as u8,
                tracks: tracks.len() as u8 + 1,
                is_terminus: false,
                platforms: platforms(String::new()),
            });
            let covers_all = |template: &StationTemplate| {
                tracks
                    .iter()
                    .all(|ways| template.area().contains(network.along(ways[0]).start.tile()))
            };
            templates
                .filter(covers_all)
                .map(|template| (Work::Platforms(station), template))
                .collect::<Vec<_>>()
        };
        let legs = || (from + 1..=to).map(|call| &route.legs[call % route.legs.len()][0]);
        let ways: Vec<(usize, Way)> = legs()
            .zip(from..)
            .flat_map(|(leg, call)| leg.ways.iter().map(move |&way| (call, way)))
            .collect();
        let length = legs().map(|leg| leg.berth_ways as u8).min().unwrap_or(1);
        let loops = SITES.into_iter().filter_map(|share| {
            let (call, way) = ways[(ways.len() as f64 * share) as usize];
            network.get(way.piece())?;
            let (start, tracks) = game.world().station_site(way, length, true)?;
            let ends = [call, call + 1].map(|call| line.call(call).station);
            let name = format!("{} Loop", game.world().station_name(ends[0]));
            // A blank name is made up.
            let is_free = game.world().stations().all(|(_, station)| station.name != name);
            let name = if is_free { name } else { String::new() };
            Some((
                Work::Loop(ends),
                StationTemplate {
                    layout: None,
                    start,
                    length,
                    tracks: tracks + 1,
                    is_terminus: false,
                    platforms: platforms(name),
                },
            ))
        });
        let (inner, ends): (Vec<_>, Vec<_>) =
            calls.iter().partition(|call| !self.calls.contains(call));
        inner
            .into_iter()
            .flat_map(widenings)
            .chain(loops)
            .chain(ends.into_iter().flat_map(widenings))
            .collect()
    }
}

impl Remedy {
    /// Each candidate is built on a copy and solved. If none is enough, the one that eases the
    /// bottleneck most is kept, and the next bottleneck is taken on.
    pub(super) fn find(wish: &Wish, game: &Game, bottleneck: &Bottleneck) -> Option<Self> {
        let (mut game, mut bottleneck) = (game.adapted().into_owned(), bottleneck.clone());
        // On the copy, no train is in the builders' way.
        for id in game.fleet().ids().collect::<Vec<_>>() {
            game.apply(Actor::Editor, &Command::Withdraw(id)).ok();
        }
        let mut remedy = Self { works: Vec::new(), price: 0, solution: Solution::default() };
        for _ in 0..MOST_WORKS {
            let mut best: Option<(Game, Bottleneck, Self)> = None;
            for (work, template) in bottleneck.candidates(&game) {
                let Some((built, price)) = build(&game, wish, work, &template) else { continue };
                let works = [&remedy.works[..], &[(work, template)]].concat();
                let tried =
                    Self { works, price: remedy.price + price, solution: Solution::default() };
                match wish.search(&built) {
                    Outcome::Solved(solution) => return Some(Self { solution, ..tried }),
                    Outcome::Impossible(_, next) => {
                        let has_moved = next.between != bottleneck.between
                            || next.load < bottleneck.load - 0.01;
                        if has_moved
                            && best.as_ref().is_none_or(|best| next.load < best.1.load - 0.01)
                        {
                            best = Some((built, next, tried));
                        }
                    }
                    Outcome::Undecided | Outcome::CannotRun(_) => {}
                }
            }
            (game, bottleneck, remedy) = best?;
        }
        None
    }

    pub fn commands(&self) -> impl Iterator<Item = Command> {
        let works =
            self.works.iter().map(|(_, template)| Command::Build(Order::Station(template.clone())));
        works.chain(self.solution.commands())
    }
}

/// With the price. Lines that call on both sides of a new station call there too.
fn build(game: &Game, wish: &Wish, work: Work, template: &StationTemplate) -> Option<(Game, i64)> {
    let (order, mut built) = (Order::Station(template.clone()), game.clone());
    let mut builder = Builder::for_company(game.world(), CompanyId::PLAYER, PRICES);
    builder.carry_out(&order).ok()?;
    let price = builder.finish().price;
    built.apply(Actor::Editor, &Command::Build(order)).ok()?;
    built.adapt();
    let Work::Loop(ends) = work else { return Some((built, price)) };
    let (station, _) =
        built.world().stations().find(|(id, _)| game.world().station(*id).is_none())?;
    for &id in wish.intervals.keys() {
        let mut line = built.line(id)?.clone();
        let is_across = |pair: &[Stop]| pair.iter().all(|stop| ends.contains(&stop.station));
        if let Some(index) = line.stops.windows(2).position(is_across) {
            line.stops.insert(index + 1, Stop::at(station));
            built.apply(Actor::Editor, &Command::SetLine(id, Some(line))).ok();
        }
    }
    Some((built, price))
}
