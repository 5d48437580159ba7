//! A bus line or a tram line from the tiles that were clicked: its stops, its rails and its vehicles.

use ensen_sim::{Actor, Command, CommandError, Formation, Game, Line, LineError, RouteError};
use ensen_world::road::RoadKind;
use ensen_world::{Builder, Order, RoadPlan, RunsOn, StationId, Stock, TilePos, World};

use crate::defaults;

/// A click finds a street within so many tiles.
const CLICK_REACH: i32 = 2;
const USUAL_VEHICLES: u16 = 2;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum StreetMode {
    #[default]
    Bus,
    Tram,
    /// Its roads are widened to avenues, and cars keep off its rails.
    TramInOwnLane,
}

#[derive(Clone, Debug)]
pub struct StreetLine {
    /// The line is the last.
    pub commands: Vec<Command>,
    pub price: i64,
    /// As it would be afterwards.
    pub game: Game,
}

impl StreetMode {
    /// The stop for a click on a tile: one that is there, or else the nearest place for one.
    pub fn stop_near(world: &World, at: TilePos) -> Option<TilePos> {
        let stops = world.stations().flat_map(|(_, it)| &it.stops).copied();
        let near = stops
            .filter(|&it| (it - at).abs().max_element() <= 1)
            .min_by_key(|&it| (it - at).length_squared());
        near.or_else(|| world.stop_site_near(at, CLICK_REACH))
    }

    /// For a click on a station: its forecourt, or the place for one.
    pub fn stop_of(world: &World, station: StationId) -> Option<TilePos> {
        let middle = TilePos::containing(world.station_position(station)?.truncate());
        let platforms =
            world.network().at_station(station).iter().map(|&id| world.network()[id].start.tile());
        let sites = platforms.filter_map(|at| world.stop_site_near(at, Builder::FORECOURT_REACH));
        world
            .stops_of(station)
            .first()
            .copied()
            .or_else(|| sites.min_by_key(|&at| (at - middle).length_squared()))
    }

    /// With its rails along the roads that are there.
    pub fn rails(self, plan: RoadPlan) -> Order {
        let is_reserved = self == Self::TramInOwnLane;
        let kind = if is_reserved { RoadKind::Avenue } else { plan.kind.max(RoadKind::Street) };
        Order::Tramway { plan: RoadPlan { kind, ..plan }, is_reserved }
    }

    /// One, or three for a tram that is made of sections.
    pub fn usual_cars(stock: &Stock) -> u8 {
        let is_articulated = stock.runs_on == RunsOn::Tramway && stock.cab_model != stock.car_model;
        if is_articulated { Formation::most_cars(stock).min(3) } else { 1 }
    }

    pub fn is_offered(self, game: &Game) -> bool {
        self.formation(game).is_some()
    }

    /// The first on offer.
    fn formation(self, game: &Game) -> Option<Formation> {
        let runs_on = if self == Self::Bus { RunsOn::Road } else { RunsOn::Tramway };
        let mut all = (0..).zip(&game.world().catalogue().stock);
        let (stock, kind) = all.find(|(index, it)| it.runs_on == runs_on && game.offers(*index))?;
        Some(Formation::new(stock, Self::usual_cars(kind)))
    }

    pub fn line(
        self,
        game: &Game,
        actor: Actor,
        name: String,
        (tiles, is_circular): (&[TilePos], bool),
    ) -> Result<StreetLine, CommandError> {
        let formation = self.formation(game).ok_or(LineError::NotOffered)?;
        let mut plan = StreetLine { commands: Vec::new(), price: 0, game: game.clone() };
        for &at in tiles {
            plan.add(actor, Command::Build(Order::Stop(at, String::new())))?;
        }
        let stops: Vec<StationId> =
            tiles.iter().filter_map(|&at| plan.game.world().stop_at(at)).collect();
        let legs = if self == Self::Bus { 0 } else { stops.len() - usize::from(!is_circular) };
        for [from, to] in (0..legs).map(|leg| [leg, (leg + 1) % stops.len()]) {
            let street = plan.game.world().street_between(tiles[from], tiles[to]);
            let street = street.ok_or(CommandError::Route(RouteError::NoStreet {
                from: stops[from],
                to: stops[to],
            }))?;
            plan.add(actor, Command::Build(self.rails(street)))?;
        }
        let line = Line {
            formation,
            trains: USUAL_VEHICLES,
            ..defaults::line(&plan.game, name, &stops, is_circular)
        };
        plan.add(actor, Command::SetLine(game.next_line(), Some(line)))?;
        plan.price = game.money() - plan.game.money();
        plan.game.adapt();
        Ok(plan)
    }
}

impl StreetLine {
    fn add(&mut self, actor: Actor, command: Command) -> Result<(), CommandError> {
        match self.game.apply(actor, &command) {
            Err(CommandError::Nothing) => Ok(()),
            outcome => outcome.map(|_| self.commands.push(command)),
        }
    }
}
