//! What a player can ask to have built or pulled down.

use serde::{Deserialize, Serialize};

use super::{
    Anchor, Builder, Dab, Obstacle, Paste, Platforms, Rebuild, Refusal, RoadPlan, Rubble,
    StationTemplate,
};
use crate::generate::TownPlan;
use crate::road::{Deck, DeckBed};
use crate::track::{Bed, Node, Piece, PieceId, PlatformStyle, Rules, Sides, SignalRule, Way};
use crate::{
    Cover, Height, Station, StationId, Structure, Surface, Tile, TilePos, TileRect, Town, TownId,
};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Order {
    Track(Vec<Piece>),
    /// Or a passing loop.
    Station(StationTemplate),
    /// Beside all the track of a stretch, curves included.
    PlatformsAlong([Anchor; 2], Platforms),
    Rebuild(Rebuild),
    /// The platforms, loops and bays of the part of a station that is there. Its line stays.
    RemoveStation(Anchor),
    /// Doubles a stretch of single track, or makes four tracks of two.
    Widen([Anchor; 2]),
    /// By so many steps, or down if that is negative.
    RaiseStretch([Anchor; 2], Height),
    /// Puts wire up over a stretch, or takes it down.
    Wire([Anchor; 2], bool),
    DemolishOnly {
        area: TileRect,
        what: Rubble,
        underground: bool,
    },
    /// Makes plain track into the sidings of one new station, where trains can be timed to wait.
    Sidings(Vec<PieceId>, String),
    Rename(StationId, String),
    /// Takes a piece's platform if it has one, and else the piece.
    Lift(PieceId),
    /// Everything in an area: on and above the ground, or else in its tunnels.
    Demolish {
        area: TileRect,
        underground: bool,
    },
    Signal(Way, SignalRule),
    /// Makes the track between two switches one-way in this direction, or two-way again.
    OneWay(Way, bool),
    Brush(Dab),
    /// The structure, and as many more like it as fit from there to `last`.
    Raise {
        first: Structure,
        last: TilePos,
    },
    /// A business, which stays standing.
    Sell(TilePos),
    Plant {
        species: u8,
        area: TileRect,
    },
    /// Along its longer side first, and then round one corner.
    Road {
        from: TilePos,
        to: TilePos,
    },
    /// As [`crate::World::find_road`] gives one.
    Roadway(RoadPlan),
    /// The same, with rails for trams. Cars keep off those that are reserved.
    Tramway {
        plan: RoadPlan,
        is_reserved: bool,
    },
    /// For buses and trams, with a name.
    Stop(TilePos, String),
    FoundTown(TownPlan),
    /// Without a name, the town at that tile is struck off the map; its buildings stay.
    NameTown(TilePos, Option<String>),
    Paste(Paste),
}

impl Builder<'_> {
    pub fn carry_out(&mut self, order: &Order) -> Result<(), Refusal> {
        self.carry_out_bare(order)?;
        self.divert_roads();
        self.tidy_streets();
        self.close_empty_stations();
        self.check_stations()?;
        self.check_owners()
    }

    pub(super) fn carry_out_bare(&mut self, order: &Order) -> Result<(), Refusal> {
        order.check(self.world)?;
        match order {
            Order::Track(pieces) => pieces
                .iter()
                .try_for_each(|piece| self.lay(Piece { platform: None, ..*piece }).map(drop))?,
            Order::Station(template) => _ = self.build_station(template, None)?,
            Order::PlatformsAlong(ends, platforms) => self.add_platforms_along(*ends, platforms)?,
            Order::Rebuild(rebuild) => self.rebuild(rebuild)?,
            Order::RemoveStation(part) => self.remove_part(*part)?,
            Order::Widen(ends) => self.widen(*ends)?,
            Order::RaiseStretch(ends, steps) => self.raise_stretch(*ends, *steps)?,
            Order::Wire([from, to], is_wired) => {
                let stretch = self.world.stretch(*from, *to)?;
                for piece in stretch.with_crossovers(self.world) {
                    self.set_wire(piece, *is_wired);
                }
            }
            Order::DemolishOnly { area, what, underground } => {
                self.demolish_only(*area, *what, *underground)?
            }
            Order::Sidings(pieces, name) => self.name_sidings(pieces, name)?,
            Order::Rename(id, name) => self.rename(*id, name)?,
            Order::Lift(id) => match self.piece(*id) {
                Some(piece) if piece.platform.is_some() => {
                    self.replace(*id, Some(Piece { platform: None, ..piece }))
                }
                _ => self.replace(*id, None),
            },
            Order::Demolish { area, underground } => {
                let tiles = area.intersection(self.world.area()).tiles();
                tiles.into_iter().try_for_each(|at| self.demolish(at, *underground))?;
            }
            Order::Signal(way, signal) => self.set_rules(*way, |rules| rules.signal = *signal),
            Order::OneWay(way, is_one_way) => {
                for way in self.world.network().plain_run(*way) {
                    self.set_one_way(way, *is_one_way);
                }
            }
            Order::Brush(dab) => self.brush(dab)?,
            Order::Raise { first, last } => self.raise_row(*first, *last)?,
            Order::Sell(at) => self.sell(*at),
            Order::Plant { species, area } => self.plant(*area, |_| Some(*species)),
            Order::Road { from, to } => self.pave_between(*from, *to)?,
            Order::Roadway(plan) => self.build_road(plan)?,
            Order::Tramway { plan, is_reserved } => self.build_tramway(plan, *is_reserved)?,
            Order::Stop(at, name) => self.build_stop(*at, name)?,
            Order::FoundTown(TownPlan { at, .. }) | Order::NameTown(at, _)
                if self.company.is_some() =>
            {
                return Err(Obstacle::EditorOnly.at(*at));
            }
            Order::FoundTown(plan) => {
                self.check_town_name(plan.at, &plan.name)?;
                plan.lay_out(self, 0);
            }
            Order::NameTown(at, name) => {
                name.iter().try_for_each(|name| self.check_town_name(*at, name))?;
                self.name_town(*at, name.as_deref());
            }
            Order::Paste(paste) => self.paste(paste)?,
        }
        Ok(())
    }

    fn name_sidings(&mut self, pieces: &[PieceId], name: &str) -> Result<(), Refusal> {
        let starts: Vec<Node> =
            pieces.iter().filter_map(|&id| Some(self.piece(id)?.start)).collect();
        let Some(first) = starts.first() else { return Ok(()) };
        let station = self.found_station(self.free_station_name(name, first.tile())?);
        starts.iter().try_for_each(|start| {
            let at = start.tile();
            let is_bare = self.pieces_on(at).all(|(_, it)| {
                it.platform.is_none_or(|it| it.station == station) || it.start.level != start.level
            });
            is_bare.ok_or(Obstacle::AtPlatform.at(at))?;
            self.add_platform(
                station,
                (at, start.heading, Some(start.level)),
                PlatformStyle::Siding,
                Sides::Left,
            )
        })
    }

    fn rename(&mut self, id: StationId, name: &str) -> Result<(), Refusal> {
        let Some(old) =
            self.world.station(id).filter(|old| old.name != name.trim() && !name.trim().is_empty())
        else {
            return Ok(());
        };
        let name = self.free_station_name(name, self.station_tile(id))?;
        self.stations.insert(id, Some(Station { name, ..old.clone() }));
        Ok(())
    }

    pub(super) fn station_tile(&self, id: StationId) -> TilePos {
        TilePos::containing(self.world.station_position(id).unwrap_or_default().truncate())
    }

    /// Files know a station by its name. A blank one is made up.
    pub(super) fn free_station_name(&self, name: &str, at: TilePos) -> Result<String, Refusal> {
        match name.trim() {
            "" => Ok(self.world.name_for_station(at)),
            name if self.world.stations().any(|(_, other)| other.name == name) => {
                Err(Obstacle::NameTaken.at(at))
            }
            name => Ok(name.to_owned()),
        }
    }

    fn check_town_name(&self, at: TilePos, name: &str) -> Result<(), Refusal> {
        self.tile(at)?;
        let is_taken =
            self.world.towns().iter().any(|town| town.at != at && town.name == name.trim());
        if is_taken { Err(Obstacle::NameTaken.at(at)) } else { Ok(()) }
    }

    pub fn name_town(&mut self, at: TilePos, name: Option<&str>) {
        let planned = self.towns.values().flatten().map(|town| town.id.0 + 1);
        let next = TownId(planned.fold(self.world.next_ids.town, u32::max));
        let id = self.world.town_at(at).map_or(next, |town| town.id);
        self.towns.insert(at, name.map(|name| Town { id, name: name.trim().to_owned(), at }));
    }

    fn sell(&mut self, at: TilePos) {
        if let Some(business) =
            self.world.structure_at(at).filter(|structure| structure.owner.is_some())
        {
            self.price -= self.world.catalogue().structure(business.kind).price.unwrap_or(0)
                * self.prices.resale
                / 100;
            self.razed.push(business);
            self.raised.push(Structure { owner: None, ..business });
        }
    }

    pub fn set_one_way(&mut self, way: Way, is_one_way: bool) {
        self.set_rules(way, |rules| rules.is_barred = false);
        self.set_rules(way.reversed(), |rules| rules.is_barred = is_one_way);
    }

    pub fn set_rules(&mut self, way: Way, change: impl Fn(&mut Rules)) {
        if let Some(mut piece) = self.piece(way.piece()) {
            change(&mut piece.rules[usize::from(way.is_backward())]);
            self.pieces.insert(way.piece(), Some(piece));
        }
    }

    /// A station goes with its last platform.
    pub(super) fn replace(&mut self, id: PieceId, new: Option<Piece>) {
        let Some(old) = self.piece(id) else { return };
        self.price += self.prices.lifting;
        self.pieces.insert(id, new);
        if let Some(platform) = old.platform {
            let mut pieces = self.world.network().at_station(platform.station).iter();
            if self.world.stops_of(platform.station).is_empty()
                && pieces.all(|&id| self.piece(id).is_none_or(|piece| piece.platform.is_none()))
            {
                self.stations.insert(platform.station, None);
            }
        }
    }

    fn demolish(&mut self, at: TilePos, underground: bool) -> Result<(), Refusal> {
        // What lies under a bridge is spared, even once an earlier tile has taken the bridge.
        let tile = self.tile(at)?;
        let is_deck_meant = |deck: Deck| (deck.bed(tile) == DeckBed::Tunnel) == underground;
        let spans = self.world.spans_on(at).filter(|it| it.deck_at(at).is_some_and(is_deck_meant));
        if spans.map(|span| self.remove_span(span)).count() > 0 {
            return Ok(());
        }
        let is_meant =
            |piece: &Piece| (piece.bed == Bed::Tunnel) == underground && piece.runs_through(at);
        let pieces: Vec<PieceId> =
            self.pieces_on(at).filter(|(_, piece)| is_meant(piece)).map(|(id, _)| id).collect();
        pieces.iter().for_each(|&id| self.replace(id, None));
        if underground || !pieces.is_empty() { Ok(()) } else { self.clear(at) }
    }

    /// Takes away the building, the road or the trees on a tile.
    pub fn clear(&mut self, at: TilePos) -> Result<(), Refusal> {
        let tile = self.tile(at)?;
        let structure = self.world.structure_at(at).filter(|_| tile.cover == Cover::BUILT);
        let catalogue = self.world.catalogue();
        for at in structure.map_or(TileRect::of(at), |s| s.footprint(catalogue)).tiles() {
            let tile = self.tile(at)?;
            let ground = tile
                .ground
                .road()
                .map_or(tile.ground, |road| Surface::Natural([road.soil; 4]).into());
            let cleared = Tile { ground, cover: Cover::BARE, ..tile };
            self.remove_what_leans_on(at);
            let storeys = structure.map_or(0, |s| i64::from(s.top(catalogue) - s.level));
            self.price += i64::from(cleared != tile) * self.prices.clearing
                + storeys * self.prices.pulling_down;
            self.tiles.insert(at, cleared);
        }
        self.razed.extend(structure);
        Ok(())
    }
}
