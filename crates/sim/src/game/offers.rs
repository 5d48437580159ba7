//! What the world asks for. Offers come from the state of the map, and lapse at no cost.

use ensen_world::{CompanyId, Cover, Direction, StationId, TilePos, TileRect, Town};
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::{IndexedRandom, IteratorRandom};
use rand::{RngExt, SeedableRng};

use super::Game;
use crate::career::{Ask, Career, CareerNews, Offer, Project};
use crate::clock::DAY;
use crate::demand::{Festival, StationDemand};
use crate::events::{Event, Payment, Story};
use crate::ledger::{AccountId, LedgerCategory};
use crate::storyline::Consequence;

/// Of an offer on any one day, which comes at this hour.
const CHANCE: f64 = 0.25;
const HOUR: i64 = 10;
/// To build a line in, and to prepare for an exposition.
const DAYS_TO_BUILD: u32 = 10;
const NOTICE: u32 = 2;
/// A subsidy: for any town, and for each of its people.
const SUBSIDY: [i64; 2] = [20_000, 15];
/// An exposition asks for this share more than a usual week brings, and pays for each passenger.
const CROWD: f64 = 1.15;
const PER_VISITOR: f32 = 4.0;
/// A project goes to no station at which fewer of the residents' trips are by train.
const LEAST_RAIL_SHARE: f32 = 0.05;
const NEW_TOWN_RADIUS: u8 = 5;

impl Game {
    pub fn open_offers(&self) -> &[Offer] {
        &self.state.career.offers
    }

    pub fn place_of_offer(&self, offer: &Offer) -> Option<TilePos> {
        match offer.ask {
            Ask::Subsidy(id) => self.world.towns().iter().find(|it| it.id == id).map(|it| it.at),
            Ask::Project(_) => self.best_served().map(|(_, it)| it.at),
            Ask::Exposition(station, _) => self.demand().at(station).map(|it| it.at),
        }
    }

    fn served(&self) -> impl Iterator<Item = (StationId, &StationDemand)> {
        self.demand().stations().filter(|(_, it)| it.is_served && !it.is_stop && it.city.is_none())
    }

    /// Where a project would go as things stand.
    pub fn best_served(&self) -> Option<(StationId, &StationDemand)> {
        let merit = |it: &StationDemand| it.rail_share * it.content * it.access.sqrt();
        let fit = self.served().filter(|(_, it)| it.rail_share >= LEAST_RAIL_SHARE);
        fit.max_by(|a, b| merit(a.1).total_cmp(&merit(b.1)))
    }

    fn station_in(&self, town: &Town) -> Option<StationId> {
        self.served().find(|(_, it)| it.catchment.walk(town.at).is_some()).map(|(id, _)| id)
    }

    fn owner_of(&self, station: StationId) -> CompanyId {
        self.world.station(station).map_or(CompanyId::PLAYER, |it| it.owner)
    }

    /// Yesterday.
    fn boarded_at(&self, station: StationId) -> u64 {
        let account = self.company().accounts.get(&AccountId::Station(station));
        account.and_then(|it| it.days.back()).map_or(0, |day| day.people)
    }

    /// Every hour, at the start of a tick, where commands are safe.
    pub(super) fn tend_offers(&mut self) {
        let (today, hour) = (self.clock().day(), self.clock().now().rem_euclid(DAY) / 3600);
        let mut news = Vec::new();
        for mut offer in std::mem::take(&mut self.state.career.offers) {
            let place = self.place_of_offer(&offer);
            match self.pursue(&mut offer, (today, hour)) {
                Some(company) => news.push((CareerNews::Met(offer, company), place)),
                None if today > offer.last_day => news.push((CareerNews::Lapsed(offer), place)),
                None => self.state.career.offers.push(offer),
            }
        }
        let has_room = self.open_offers().len() < Career::MOST_OFFERS;
        let is_due = self.rules().offers && hour == HOUR && has_room && today > self.rules().day;
        if let Some(offer) = is_due.then(|| self.think_of_offer(today)).flatten() {
            news.push((CareerNews::Offered(offer.clone()), self.place_of_offer(&offer)));
            self.state.career.offers.push(offer);
        }
        // A command begins the stream of events anew, so these come after the last.
        for (news, place) in news {
            if let CareerNews::Met(Offer { sum: sum @ 1.., .. }, company) = news {
                self.events.report(Event::Paid(Payment::new(company, LedgerCategory::Grants, sum)));
            }
            self.events.tell(Story::Career(news), place);
        }
        self.pass_on_events();
    }

    /// Gives the company that has now met it.
    fn pursue(&mut self, offer: &mut Offer, (today, hour): (u32, i64)) -> Option<CompanyId> {
        match offer.ask {
            Ask::Subsidy(id) => {
                let town = self.world.towns().iter().find(|it| it.id == id)?;
                self.station_in(town).map(|station| self.owner_of(station))
            }
            Ask::Project(project) => {
                let (station, at) = self.best_served().map(|(id, it)| (id, it.at))?;
                (today > offer.last_day).then(|| self.realise(project, at))??;
                Some(self.owner_of(station))
            }
            Ask::Exposition(station, people) => {
                let is_held = |day: u32| {
                    offer
                        .last_day
                        .checked_sub(day)
                        .is_some_and(|left| left < Offer::EXPOSITION_DAYS)
                };
                if is_held(today) {
                    self.state.demand.festival = Some(Festival { station, day: today });
                }
                if hour == 0 && is_held(today - 1) {
                    offer.progress += self.boarded_at(station);
                }
                (today > offer.last_day && offer.progress >= people).then_some(CompanyId::PLAYER)
            }
        }
    }

    fn realise(&mut self, project: Project, station: TilePos) -> Option<()> {
        let is_open = |at: &TilePos| {
            let area = TileRect::of(*at).grown(2);
            let is_free =
                |at| self.world.tile(at).is_some_and(|it| !it.is_wet() && it.cover != Cover::BUILT);
            area.tiles().all(is_free)
        };
        let rings = (2..10).map(|ring| 2 * ring);
        let at = rings
            .flat_map(|tiles| Direction::all().map(move |way| station + way.step() * tiles))
            .find(is_open)?;
        let kind = match project {
            Project::College => "school",
            Project::Hospital => "hospital",
            Project::Stadium => "stadium",
            Project::NewTown => {
                let mut names = (self.world.towns().len()..).map(ensen_world::place_name);
                let name =
                    names.find(|name| self.world.towns().iter().all(|it| it.name != *name))?;
                return self.bring_about(&Consequence::Town { name, at, radius: NEW_TOWN_RADIUS });
            }
        };
        self.bring_about(&Consequence::Build { kind: kind.into(), at })
    }

    fn think_of_offer(&self, today: u32) -> Option<Offer> {
        let mut dice =
            Xoshiro256PlusPlus::seed_from_u64(!self.rules().seed ^ u64::from(today) << 32);
        dice.random_bool(CHANCE).then_some(())?;
        let offer = |days: u32, ask, sum| Offer {
            made: today,
            last_day: today + days,
            ask,
            sum,
            progress: 0,
        };
        let subsidy = {
            let some = self.world.towns().sample(&mut dice, 16);
            let sized = some.filter(|town| self.station_in(town).is_none()).take(3);
            let largest = sized.map(|town| (self.land().population_of(town), town.id)).max();
            largest.filter(|it| it.0 > 0).map(|(people, town)| {
                offer(
                    DAYS_TO_BUILD,
                    Ask::Subsidy(town),
                    (SUBSIDY[0] + SUBSIDY[1] * people as i64) / 1000 * 1000,
                )
            })
        };
        let projects = [Project::College, Project::Hospital, Project::Stadium, Project::NewTown];
        let project = self.best_served().and(projects.choose(&mut dice));
        let project = project.map(|&it| offer(DAYS_TO_BUILD, Ask::Project(it), 0));
        let busy = self.served().map(|(id, _)| (id, self.boarded_at(id))).filter(|it| it.1 >= 200);
        let exposition = busy.choose(&mut dice).map(|(station, daily)| {
            let people =
                (CROWD * daily as f64) as u64 * u64::from(Offer::EXPOSITION_DAYS) / 100 * 100;
            offer(
                NOTICE + Offer::EXPOSITION_DAYS,
                Ask::Exposition(station, people),
                (PER_VISITOR * self.rules().difficulty.earnings() * people as f32) as i64 / 100
                    * 100,
            )
        });
        let kind = |it: &Offer| std::mem::discriminant(&it.ask);
        let is_new = |new: &Offer| self.open_offers().iter().all(|open| kind(open) != kind(new));
        [subsidy, project, exposition].into_iter().flatten().filter(is_new).choose(&mut dice)
    }
}
