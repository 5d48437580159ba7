//! A station as the window's tools see it: a layout that is fitted to the line wherever there is room.

use ensen_world::track::{Node, Piece, PlatformStyle, Shape, Sides, Way};
use ensen_world::{
    Anchor, Builder, Direction, Height, Layout, Obstacle, Order, Platforms, Rebuild, Refusal,
    StationTemplate, TILE_METRES, TilePos, TileRect, World,
};

/// A station that does not fit is moved along its line by up to so many tiles.
const SLIDE: i32 = 14;
/// Of the places that fit, so many are priced.
const CHOICES: usize = 4;
/// What it is worth to stay one tile nearer, and on the side that was asked for.
const PER_TILE: i64 = 1_500;
const OTHER_SIDE: i64 = 8_000;
/// More tracks than this side by side are not all the line's.
const MAX_MAINS: i32 = 4;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct StationDesign {
    pub layout: Layout,
    /// In cars.
    pub length: u8,
    /// It gets at least as many as its layout needs.
    pub tracks: u8,
    /// Without one it has no platforms, and is only a loop.
    pub style: Option<PlatformStyle>,
    /// Its loop or bay lies on the other side.
    pub is_flipped: bool,
}

impl Default for StationDesign {
    fn default() -> Self {
        Self {
            layout: Layout::Halt,
            length: 4,
            tracks: 1,
            style: Some(PlatformStyle::Canopy),
            is_flipped: false,
        }
    }
}

/// A tile of the line: where its left-hand track enters that, and how many tracks it has.
#[derive(Clone, Copy)]
struct Site {
    node: Node,
    mains: u8,
}

impl Site {
    fn on(world: &World, mut node: Node) -> Self {
        let network = world.network();
        let has_next =
            |node: Node, side| network.alongside(&Piece::new(node, Shape::UNIT, 0), side).is_some();
        let [left, right] = [-1, 1].map(|side| {
            (0..MAX_MAINS - 1).take_while(|&it| has_next(node.beside(side * it), side)).count()
                as i32
        });
        node = node.beside(-left);
        Self { node, mains: (1 + left + right) as u8 }
    }

    fn flipped(self) -> Self {
        Self {
            node: self.node.beside(i32::from(self.mains.max(1)) - 1).ahead(1).reversed(),
            ..self
        }
    }
}

/// The straight track that is nearest, within some tiles. It runs east or south, or as `heading` does.
fn line_near(
    world: &World,
    Anchor { at, level }: Anchor,
    reach: i32,
    heading: Option<Direction>,
) -> Option<Site> {
    let network = world.network();
    let ways = TileRect::of(at).grown(reach).tiles().flat_map(|at| network.on_tile(at));
    let pieces = ways
        .flat_map(|&id| [false, true].map(|is_backward| network.along(Way::new(id, is_backward))));
    let is_meant = |piece: &Piece| {
        let is_onwards = heading
            .map_or(ensen_world::road::Road::WAYS.contains(&piece.start.heading), |it| {
                it == piece.start.heading
            });
        is_onwards && piece.radius_m().is_none() && (piece.start.level - level).abs() <= 2
    };
    let farness = |piece: &Piece| {
        (
            (piece.start.tile() - at).length_squared() + 9 * i32::from(piece.rise.abs()),
            (piece.start.level - level).abs(),
        )
    };
    pieces.filter(is_meant).min_by_key(farness).map(|piece| Site::on(world, piece.start))
}

fn anchor_of(piece: &Piece) -> Anchor {
    Anchor { at: TilePos::containing(piece.position(0.5).truncate()), level: piece.start.level }
}

/// The middle of the first platform of a part of a station.
pub fn anchor_of_part(world: &World, part: &[Vec<Way>]) -> Anchor {
    anchor_of(&world.network().along(part[0][part[0].len() / 2]))
}

/// The map without a part of a station.
fn without(world: &World, part: Anchor) -> Result<World, Refusal> {
    let mut bare = world.clone();
    bare.build(|builder| builder.carry_out(&Order::RemoveStation(part)))?;
    Ok(bare)
}

impl StationDesign {
    /// As near as can be to a part that is there.
    pub fn of(world: &World, part: &[Vec<Way>]) -> Self {
        let network = world.network();
        let first = network.along(part[0][0]);
        let leads: Vec<[Option<Vec<Way>>; 2]> = part
            .iter()
            .map(|ways| {
                [network.along(ways[0]).start.reversed(), network.along(ways[ways.len() - 1]).end()]
                    .map(|exit| world.station_lead(exit))
            })
            .collect();
        let is_main = |leads: &[Option<Vec<Way>>; 2]| leads.iter().any(Option::is_none);
        let loops = leads.iter().filter(|it| !is_main(it)).count();
        let is_through = leads.iter().any(|it| it.iter().all(Option::is_none));
        let has_bay =
            is_through && leads.iter().flatten().any(|it| it.as_ref().is_some_and(Vec::is_empty));
        let has_islands =
            part.len() > 1 && first.platform.is_some_and(|it| it.sides == Sides::Right);
        let layout = match () {
            () if has_bay => Layout::Bay,
            () if loops >= 2 && has_islands => Layout::Overtaking,
            () if has_islands => {
                if is_through {
                    Layout::Island
                } else {
                    Layout::Terminus
                }
            }
            () => {
                if loops > 0 && part.len() > 1 {
                    Layout::Loop
                } else {
                    Layout::Halt
                }
            }
        };
        let cars = part.iter().map(|ways| network.length_m(ways)).fold(0.0, f64::max) / TILE_METRES;
        let is_flipped = !is_main(&leads[0]) && is_main(&leads[leads.len() - 1]);
        Self {
            layout,
            length: cars as u8,
            tracks: part.len() as u8,
            style: first.platform.map(|it| it.style),
            is_flipped,
        }
    }

    fn platforms(self, world: &World, at: TilePos) -> Option<Platforms> {
        self.style.map(|style| Platforms {
            name: world.name_for_station(at),
            style,
            is_island: self.layout.has_islands(),
        })
    }

    /// With its first tile at the site. Two or more loops lie on both sides of the line.
    fn template(self, Site { node, mains }: Site, platforms: Option<Platforms>) -> StationTemplate {
        let tracks = self.tracks.max(self.layout.tracks(mains));
        let left = if mains == 0 { 0 } else { (tracks - mains) / 2 };
        let stride = node.heading.step().as_dvec2().length();
        StationTemplate {
            start: node.beside(-i32::from(left)),
            length: (f64::from(self.length) / stride).ceil() as u8,
            tracks,
            is_terminus: self.layout == Layout::Terminus,
            platforms,
            layout: Some(self.layout),
        }
    }

    /// The cheapest of the nearest places on a line where `order` can be carried out.
    fn fit(
        self,
        [world, bare]: [&World; 2],
        site: Site,
        order: impl Fn(StationTemplate) -> Order,
    ) -> Result<Order, Refusal> {
        let platforms = self.platforms(world, site.node.tile());
        let sides = [(self.is_flipped, 0), (!self.is_flipped, OTHER_SIDE)];
        let is_lopsided = (self.template(site, None).tracks - site.mains) % 2 == 1;
        let shifts =
            (0..=2 * SLIDE).map(|step| if step % 2 == 0 { -step / 2 } else { step / 2 + 1 });
        let trials = shifts.flat_map(|shift| {
            sides.into_iter().take(1 + usize::from(is_lopsided)).map(move |side| (shift, side))
        });
        let templates = trials.filter_map(|(shift, (is_flipped, unwanted))| {
            let site = if is_flipped { site.flipped() } else { site };
            let length = i32::from(self.template(site, None).length);
            let node = site.node.ahead(shift - length / 2);
            let is_on_line =
                |tile| bare.network().find(&Piece::new(node.ahead(tile), Shape::UNIT, 0)).is_some();
            let overhang = (0..length).filter(|&tile| !is_on_line(tile)).count() as i64;
            (site.mains == 0 || overhang < length.into()).then(|| {
                let unwanted =
                    unwanted + PER_TILE * i64::from(shift.abs()) + 2 * PER_TILE * overhang;
                (self.template(Site { node, ..site }, platforms.clone()), unwanted)
            })
        });
        let mut refusal = None;
        let priced = templates.filter_map(|(template, unwanted)| {
            let order = order(template);
            match Builder::estimate(world, &order, ensen_sim::PRICES) {
                Ok(price) => Some((price + unwanted, order)),
                Err(_) => {
                    refusal.get_or_insert(order);
                    None
                }
            }
        });
        let best = priced.take(CHOICES).min_by_key(|(price, _)| *price).map(|(_, order)| order);
        // One that cannot be built is given all the same, so that its ghost can show why.
        best.or(refusal).ok_or(Obstacle::NeedsPlainTrack.at(site.node.tile()))
    }

    /// For a click: on the track there, or else on open land, running east.
    pub fn near(self, world: &World, anchor: Anchor, way: Option<Way>) -> Result<Order, Refusal> {
        let curve = way
            .map(|way| world.network().along(way))
            .filter(|it| it.radius_m().is_some() && it.takes_platform());
        let ends = curve
            .filter(|_| self.layout == Layout::Halt)
            .and_then(|curve| self.around(world, curve));
        if let Some((ends, platforms)) = ends.zip(self.platforms(world, anchor.at)) {
            return Ok(Order::PlatformsAlong(ends, platforms));
        }
        match line_near(world, anchor, if way.is_some() { 8 } else { 1 }, None) {
            Some(site) => self.fit([world; 2], site, Order::Station),
            None if way.is_some() => Err(Obstacle::NeedsPlainTrack.at(anchor.at)),
            None => self.between(world, anchor, anchor.at),
        }
    }

    /// The ends of enough track for it, from a tile before a curve.
    fn around(self, world: &World, curve: Piece) -> Option<[Anchor; 2]> {
        let network = world.network();
        let mut choices = (1..=usize::from(self.length)).map(|count| {
            [curve.start.reversed(), curve.end()].map(|node| {
                let pieces = network
                    .straight_on(node)
                    .map(|way| network.along(way))
                    .take_while(Piece::takes_platform);
                anchor_of(&pieces.take(count).last().unwrap_or(curve))
            })
        });
        let is_long_enough =
            |ways: &Vec<Way>| network.length_m(ways) >= f64::from(self.length) * TILE_METRES;
        choices.find(|&[from, to]| {
            world.stretch(from, to).is_ok_and(|it| it.0.iter().all(is_long_enough))
        })
    }

    /// For a drag: along the nearest of the eight headings, and as far.
    pub fn between(self, world: &World, from: Anchor, to: TilePos) -> Result<Order, Refusal> {
        let (offset, platforms) = ((to - from.at).as_dvec2(), self.platforms(world, from.at));
        let along = |way: &Direction| way.step().as_dvec2().normalize().dot(offset);
        let heading =
            Direction::all().rev().max_by(|a, b| along(a).total_cmp(&along(b))).unwrap_or_default();
        let tiles = (along(&heading) / heading.step().as_dvec2().length()).round() + 1.0;
        let length = u8::try_from(tiles as i64).map_err(|_| Obstacle::TooLong.at(to))?;
        let node = Node::entering(from.at, heading, from.level);
        let is_on_line = (0..length).any(|tile| {
            world.network().find(&Piece::new(node.ahead(tile.into()), Shape::UNIT, 0)).is_some()
        });
        let site = if is_on_line { Site::on(world, node) } else { Site { node, mains: 0 } };
        let template = self.template(site, platforms);
        Ok(Order::Station(if from.at == to {
            template
        } else {
            StationTemplate { length, ..template }
        }))
    }

    /// In place of a part of a station: where that is, or on the line at another place.
    pub fn rebuild(
        self,
        world: &World,
        part: Anchor,
        to: Option<Anchor>,
        rise: Height,
    ) -> Result<Order, Refusal> {
        let (bare, old) = (without(world, part)?, world.station_part(part)?.1);
        let node = world.network().along(old[0][old[0].len() / 2]).start;
        let site = match to {
            Some(to) => line_near(&bare, to, 3, Some(node.heading))
                .or_else(|| line_near(&bare, to, 6, None)),
            None => line_near(&bare, part, old.len() as i32, Some(node.heading))
                .or(Some(Site { node, mains: 0 })),
        };
        let site = site.ok_or(Obstacle::NeedsPlainTrack.at(to.unwrap_or(part).at))?;
        self.fit([world, &bare], site, |template| Order::Rebuild(Rebuild { part, template, rise }))
    }
}
