//! How a computer player builds a line: on a copy of the map first, so that it never leaves half of its track.

use ensen_world::track::{Node, PlatformStyle};
use ensen_world::{
    Anchor, Builder, CompanyId, Direction, Edit, Order, Platforms, StationId, StationTemplate,
    TILE_METRES, TilePos, TrackWish, World,
};

use crate::career::{CareerNews, Manager, Strength};
use crate::commands::Command;
use crate::economy::PRICES;
use crate::events::Story;
use crate::game::Game;
use crate::service::{Formation, Line, Stop};

pub(super) const PLATFORM_TILES: u8 = 4;
/// What it is worth to have a station one tile nearer the middle of its town.
const PER_TILE: i64 = 2500;
/// Tiles in front of a station that must be free for its track.
const THROAT: u8 = 3;
/// It gives up on a line that costs more for each tile as the crow flies.
const DEAREST: [i64; 3] = [4000, 3000, 2400];
/// It keeps this much in hand.
const RESERVE: i64 = 20_000;

pub(super) enum Setback {
    TooDear,
    Unfit,
}

/// A terminus in one town that points at another.
fn site(world: &World, [town, other]: [TilePos; 2]) -> Option<StationTemplate> {
    let heading = Direction::SIDES.into_iter().max_by_key(|side| side.step().dot(other - town))?;
    let offsets = (-1..5).flat_map(|along| (-2..=2).map(move |across| (2 * along, 2 * across)));
    let priced = offsets.filter_map(|(along, across): (i32, i32)| {
        let at = town + heading.step() * along + heading.step().perp() * across;
        let mut tiles =
            (-1..i32::from(PLATFORM_TILES + THROAT)).map(|tile| at + heading.step() * tile);
        tiles.all(|at| world.network().on_tile(at).is_empty()).then_some(())?;

        let template = StationTemplate {
            start: Node::entering(at, heading, world.ground_level(at + heading.step() * 2)?),
            length: PLATFORM_TILES,
            tracks: 1,
            is_terminus: false,
            platforms: Some(Platforms {
                name: String::new(),
                style: PlatformStyle::Canopy,
                is_island: false,
            }),
            layout: None,
        };
        let with_throat = StationTemplate { length: PLATFORM_TILES + THROAT, ..template.clone() };
        let price = Builder::estimate(world, &Order::Station(with_throat), PRICES).ok()?;
        Some((price + PER_TILE * i64::from((along + 1).abs() + across.abs()), template))
    });
    priced.min_by_key(|(price, _)| *price).map(|(_, template)| template)
}

/// Builds it on a copy of the map.
fn rehearse(world: &mut World, company: CompanyId, order: &Order) -> Option<Edit> {
    let mut builder = Builder::for_company(world, company, PRICES).clearing();
    builder.carry_out(order).ok()?;
    let edit = builder.finish();
    world.apply(&edit);
    Some(edit)
}

impl Game {
    /// The orders for two termini and the track between them, and their price.
    fn design(&self, company: CompanyId, [from, to]: [TilePos; 2]) -> Option<(Vec<Order>, i64)> {
        let (mut world, mut orders, mut exits, mut edits) =
            (self.world.clone(), Vec::new(), Vec::new(), Vec::new());
        for towns in [[from, to], [to, from]] {
            let template = site(&world, towns)?;
            exits.push(template.start.ahead(template.length.into()));
            orders.push(Order::Station(template));
            edits.push(rehearse(&mut world, company, orders.last()?)?);
        }
        let ends =
            [0, 1].map(|end| Anchor { at: exits[end].ahead(-1).tile(), level: exits[end].level });
        let wish = TrackWish { may_rework: true, is_flying: true, ..TrackWish::usual(false) };
        orders.push(Order::Track(world.find_track(ends[0], ends[1], wish).ok()?));
        edits.push(rehearse(&mut world, company, orders.last()?)?);
        let network = world.network();
        let is_joined = exits.iter().all(|&exit| network.leaving(exit).len() == 1);
        // It keeps off other lines, and off land that is another's.
        let is_apart = edits.iter().flat_map(Edit::pieces).all(|(id, old, new)| {
            let is_open =
                |at: &TilePos| self.economy().land_owner(*at).is_none_or(|it| it == company);
            old.is_none()
                && new.is_some_and(|it| it.footprint().iter().all(is_open))
                && network.fouling(id).is_empty()
        });
        (is_joined && is_apart).then(|| (orders, edits.iter().map(|it| it.price).sum()))
    }

    pub(super) fn open_line(
        &mut self,
        manager: &Manager,
        towns: [TilePos; 2],
    ) -> Result<(), Setback> {
        let tiles = f64::from((towns[1] - towns[0]).as_vec2().length());
        let stock = self.best_stock(tiles).ok_or(Setback::TooDear)?;
        let (orders, price) = self.design(manager.company, towns).ok_or(Setback::Unfit)?;
        (price <= DEAREST[manager.strength as usize] * tiles as i64).ok_or(Setback::Unfit)?;
        let cars =
            2.0 * TILE_METRES / self.world.catalogue().stock[usize::from(stock)].car_length_m;
        let formation = Formation::new(stock, (cars as u8).clamp(1, Formation::MAX_CARS));
        let short =
            price + formation.price(self.world.catalogue()) + RESERVE - self.cash_of(manager);
        let may_borrow = manager.strength == Strength::Strong;
        (short <= 0 || may_borrow && self.order(manager, Command::Borrow(short)))
            .ok_or(Setback::TooDear)?;

        let first = self.world.next_ids().station;
        orders
            .into_iter()
            .all(|it| self.order(manager, Command::Commission(it)))
            .ok_or(Setback::Unfit)?;
        let stations = [first, first + 1].map(StationId);
        let [from, to] = stations.map(|it| self.world.station_name(it));
        let (id, name) = (self.next_line(), format!("{from}–{to}"));
        let line =
            Line::new(name.clone(), Line::colour_for(id), stations.map(Stop::at).into(), formation);
        self.order(manager, Command::SetLine(id, Some(line))).ok_or(Setback::Unfit)?;
        if manager.company != CompanyId::PLAYER {
            self.events
                .tell(Story::Career(CareerNews::RivalOpens(manager.company, name)), Some(towns[0]));
            self.pass_on_events();
        }
        Ok(())
    }
}
