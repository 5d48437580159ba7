//! A game as a save holds it, in two tiers.
//!
//! The *durable* tier is [`ensen_stored::Game`], which every later build reads. Routes and journeys
//! are worked out anew from it. The *exact* tier is the state as it is, which only this build reads.

mod career;
mod freight;
mod lines;
mod money;
mod people;
mod rules;
mod vehicles;

use std::collections::BTreeSet;

use ensen_stored as stored;
use ensen_world::track::PieceId;
use ensen_world::{Catalogue, CompanyId, Facing, StationId, Structure, TownId, World};
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;

use crate::clock::Clock;
use crate::demand::Festival;
use crate::dynamics::Traction;
use crate::game::{Game, State};
use crate::ids::NextIds;
use crate::road::Crossing;
use crate::towns::Site;
use crate::works::Work;

const BUILD: &str = env!("SIMULATION_BUILD");

/// The part of a save that no game could have had, such as "its trains".
pub type Fault = &'static str;

impl Game {
    pub fn to_stored(&self) -> stored::Game {
        let (state, catalogue) = (&self.state, self.world.catalogue());
        let Clock { tick, start, rate } = state.clock;
        let NextIds { line, vehicle, facility } = state.next_ids;
        let (vehicles, jams) = vehicles::store_vehicles(self);
        let site = |site: &Site| stored::Site {
            kind: catalogue.structure(site.plan.kind).name.clone(),
            at: site.plan.at.into(),
            facing: site.plan.facing as u8,
            variant: site.plan.variant,
            station: site.station.0,
            done_at_tick: site.done_at,
        };
        stored::Game {
            rules: rules::store(&state.rules, catalogue),
            clock: stored::Clock { tick, start, rate },
            outcome: state.outcome.map(rules::store_outcome),
            next_ids: stored::NextIds { line: line.into(), vehicle, facility },
            companies: money::store_companies(&state.economy),
            businesses: money::store_businesses(&state.economy),
            meters_read_at: state.economy.meters.read_at,
            lines: self.lines().map(|(id, line)| lines::store_line(self, id, line)).collect(),
            vehicles,
            jams,
            stations: people::store_stations(state),
            census: people::store_census(state.transport.census),
            sites: state.towns.sites.iter().map(site).collect(),
            roads: stored::Roads {
                crossings: state
                    .traffic
                    .crossings
                    .iter()
                    .map(|(&at, it)| (at.into(), it.shut))
                    .collect(),
                anger: state.traffic.anger.iter().map(|(town, &anger)| (town.0, anger)).collect(),
            },
            works: state.works.iter().map(store_work).collect(),
            freight: freight::store(&state.freight, catalogue),
            news: self.news().map(|news| rules::store_news(news, catalogue)).collect(),
            story: rules::store_progress(state.story.clone()),
            career: career::store(state.career.clone()),
            fares_lately: state.demand.fares_lately,
            festival: state
                .demand
                .festival
                .map(|Festival { station, day }| stored::Festival { station: station.0, day }),
            demand_chance: store_chance(&state.demand.chance),
            growth_chance: store_chance(&state.towns.chance),
        }
    }

    /// Building sites and news of structures that are not in the catalogue are dropped.
    pub fn from_stored(world: World, saved: stored::Game) -> Result<Self, Fault> {
        let catalogue = world.catalogue().clone();
        let site = |site: stored::Site| {
            let (kind, facing) = (catalogue.find_structure(&site.kind)?, usize::from(site.facing));
            let plan = Structure::new(kind, site.at.into(), Facing::ALL[facing % 4], site.variant);
            Some(Site { plan, station: StationId(site.station), done_at: site.done_at_tick })
        };
        let rules = rules::restore(saved.rules, &catalogue).ok_or("its goals and settings")?;
        let mut state = State::new(rules);
        let stored::Clock { tick, start, rate } = saved.clock;
        state.clock = Clock { tick, start, rate };
        state.story = rules::restore_progress(saved.story);
        state.career = career::restore(saved.career);
        state.outcome = saved.outcome.map(rules::restore_outcome);
        let stored::NextIds { line, vehicle, facility } = saved.next_ids;
        state.next_ids =
            NextIds { line: line.try_into().map_err(|_| "its ids")?, vehicle, facility };
        state.economy = money::restore(saved.companies, saved.businesses, saved.meters_read_at);
        state.economy.register_businesses(&world, &mut state.next_ids.facility);
        state.news.0 = saved
            .news
            .into_iter()
            .filter_map(|news| rules::restore_news(news, &catalogue))
            .collect();
        state.towns.sites = saved.sites.into_iter().filter_map(site).collect();
        let stored::Roads { crossings, anger } = saved.roads;
        state.traffic.crossings =
            crossings.into_iter().map(|(at, shut)| (at.into(), Crossing { shut })).collect();
        state.traffic.anger =
            anger.into_iter().map(|(town, anger)| (TownId(town), anger)).collect();
        state.works = saved
            .works
            .into_iter()
            .map(|work| restore_work(work, &world))
            .collect::<Option<_>>()
            .ok_or("its works")?;
        state.freight = freight::restore(saved.freight, &world);
        state.towns.chance = restore_chance(saved.growth_chance);
        (state.demand.chance, state.demand.fares_lately) =
            (restore_chance(saved.demand_chance), saved.fares_lately);
        state.demand.festival =
            saved.festival.map(|it| Festival { station: StationId(it.station), day: it.day });
        people::restore(&mut state, (saved.stations, saved.census), &world);
        let records = lines::restore_lines(&mut state, saved.lines, &catalogue)?;
        let vehicles = vehicles::restore_fleet(&mut state, saved.vehicles, &catalogue)?;
        state.check(&world)?;

        let mut game = Self::resume(world, state);
        game.follow_the_times();
        game.adapt();
        freight::fill_wagons(&mut game);
        vehicles::restore_running(&mut game, records, vehicles, saved.jams);
        game.shipper().catch_up();
        game.state.check(&game.world)?;
        let State { clock, lines, fleet, railway, demand, economy, traffic, .. } = &mut game.state;
        demand.catch_up(
            crate::rail::RailView { clock, world: &game.world, lines, fleet, railway },
            traffic,
            economy.player().fares.into(),
        );
        Ok(game)
    }

    pub fn to_exact(&self) -> Vec<u8> {
        postcard::to_stdvec(&(
            BUILD,
            self.tractions(),
            freight_kinds(self.world.catalogue()),
            &self.state,
        ))
        .expect("all lists have a length")
    }

    /// The world's catalogue must be numbered as it was. Gives the world back unless this very
    /// build saved the game, with trains of the same figures.
    pub fn from_exact(world: World, bytes: &[u8]) -> Result<Self, Box<World>> {
        let read = || {
            let (_, rest) = postcard::take_from_bytes(bytes)
                .ok()
                .filter(|(build, _): &(&str, _)| *build == BUILD)?;
            let (tractions, kinds, state): (Vec<Traction>, Vec<&str>, State) =
                postcard::from_bytes(rest).ok()?;
            (freight_kinds(world.catalogue()) == kinds).then_some(())?;
            (state.check(&world).is_ok() && tractions == tractions_of(&state, world.catalogue()))
                .then_some(state)
        };
        match read() {
            Some(state) => Ok(Self::resume(world, state)),
            None => Err(world.into()),
        }
    }

    fn tractions(&self) -> Vec<Traction> {
        tractions_of(&self.state, self.world.catalogue())
    }
}

/// The state has these by their numbers.
fn freight_kinds(catalogue: &Catalogue) -> Vec<&str> {
    let cargoes = catalogue.cargoes.iter().map(|it| it.name.as_str());
    cargoes.chain(catalogue.wagons.iter().map(|it| it.name.as_str())).collect()
}

/// Running trains and planned routes have these worked into them.
fn tractions_of(state: &State, catalogue: &Catalogue) -> Vec<Traction> {
    let formations = state.railway.services().map(|(_, service)| service.line.formation);
    let kinds: BTreeSet<_> = formations.collect();
    kinds.into_iter().map(|formation| formation.traction(catalogue)).collect()
}

fn store_work(work: &Work) -> stored::Work {
    stored::Work {
        company: work.company.0,
        order: ron::to_string(&work.order).expect("scripts hold orders too"),
        paid: work.paid,
        pieces: work.pieces.iter().map(|(id, _)| id.0).collect(),
        ordered_at_tick: work.ordered_at,
    }
}

fn restore_work(work: stored::Work, world: &World) -> Option<Work> {
    let pieces =
        work.pieces.into_iter().map(PieceId).filter_map(|id| Some((id, *world.network().get(id)?)));
    Some(Work {
        company: CompanyId(work.company),
        order: ron::from_str(&work.order).ok()?,
        paid: work.paid,
        pieces: pieces.collect(),
        ordered_at: work.ordered_at_tick,
    })
}

/// The generator shows its state only to serde.
fn store_chance(chance: &Xoshiro256PlusPlus) -> [u64; 4] {
    let bytes = postcard::to_stdvec(chance).expect("it has no list");
    postcard::from_bytes(&bytes).expect("its state is four words")
}

fn restore_chance(words: [u64; 4]) -> Xoshiro256PlusPlus {
    Xoshiro256PlusPlus::from_seed(std::array::from_fn(|byte| {
        words[byte / 8].to_le_bytes()[byte % 8]
    }))
}
