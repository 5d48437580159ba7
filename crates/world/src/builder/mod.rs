//! Building. [`Builder`] plans changes on top of a world without touching it, and gives either an
//! [`Edit`] with its price or the reason why not. Scenarios, previews and play all build this way.

mod brush;
mod check;
mod clearing;
mod earthworks;
mod finder;
mod order;
mod paste;
mod rails;
mod railway;
mod rebuild;
mod regrade;
mod road;
mod road_finder;
mod road_span;
mod site;
mod station;
mod stretch;
mod tramway;
mod widening;

use std::collections::BTreeMap;

pub use brush::{Brush, Dab};
pub use clearing::Rubble;
pub use finder::{Anchor, TrackWish};
pub use order::Order;
pub use paste::Paste;
pub use rails::{chain, turnout};
pub use rebuild::Rebuild;
pub use road::RoadPlan;
pub use road_finder::{RoadWish, Separation};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
pub use station::{Layout, Platforms, StationTemplate};

use crate::road::{RoadSpan, Tramway};
use crate::track::{Piece, PieceId};
use crate::{
    Change, CompanyId, Edit, Prices, Station, StationId, Structure, Tile, TilePos, Town, World,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Obstacle {
    #[error("that is off the map")]
    OffMap,
    #[error("a building is in the way")]
    Building,
    #[error("a road is in the way; cross it with level, straight track, or 2 steps above it")]
    Road,
    #[error("a road's bridge, tunnel or ramp is in the way")]
    Span,
    #[error("track is in the way")]
    Track,
    #[error("a road crosses only level, straight track, and squarely")]
    NoCrossing,
    #[error("water is in the way")]
    Water,
    #[error("this needs open water")]
    NeedsWater,
    #[error("tracks must meet on the level, or pass at least 3 steps apart")]
    NoHeadroom,
    #[error("this needs level, straight track")]
    NeedsPlainTrack,
    #[error("no other track may join or cross at a platform")]
    AtPlatform,
    #[error("the ends are too far apart in height; each step takes 2 tiles")]
    TooSteep,
    #[error("there is no room for the curves that this needs")]
    NoWay,
    #[error("no road can be found between these tiles")]
    NoRoad,
    #[error("track is at least two tiles long")]
    TooShort,
    #[error("that is too long to lay at once")]
    TooLong,
    #[error("a station or a town has that name already")]
    NameTaken,
    #[error("only the editor can do that")]
    EditorOnly,
    #[error("land cannot be that high or that low")]
    OutOfRange,
    #[error("that belongs to another company")]
    NotYours,
    #[error("that would leave the station's platforms more than 12 tiles apart")]
    Scattered,
    #[error("a flying junction begins on level, straight double track")]
    NeedsDoubleTrack,
    #[error("both ends must be on one stretch of track")]
    NeedsStretch,
    #[error("this needs a road, and a stop needs a straight one with no level crossing")]
    NeedsStreet,
    #[error("this industry needs a hillside")]
    NeedsHills,
    #[error("this industry needs woods around it")]
    NeedsWoods,
    #[error("this industry needs a shore")]
    NeedsShore,
    #[error("this industry needs a town nearby")]
    NeedsTown,
    #[error("no such thing can be built")]
    Malformed,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("cannot build at {at}: {why}")]
pub struct Refusal {
    pub at: TilePos,
    pub why: Obstacle,
}

impl Obstacle {
    pub fn at(self, at: TilePos) -> Refusal {
        Refusal { at, why: self }
    }
}

#[derive(Clone)]
pub struct Builder<'a> {
    world: &'a World,
    tiles: FxHashMap<TilePos, Tile>,
    pieces: BTreeMap<PieceId, Option<Piece>>,
    /// Planned pieces by tile, as the network has the laid ones.
    planned_on: FxHashMap<TilePos, SmallVec<PieceId, 4>>,
    stations: BTreeMap<StationId, Option<Station>>,
    towns: BTreeMap<TilePos, Option<Town>>,
    /// With whether each is to be there.
    spans: BTreeMap<RoadSpan, bool>,
    tramways: BTreeMap<TilePos, Option<Tramway>>,
    raised: Vec<Structure>,
    razed: Vec<Structure>,
    price: i64,
    prices: Prices,
    /// A company pays, builds only businesses, and leaves what others own alone.
    company: Option<CompanyId>,
    /// Track pulls down the buildings in its way, and has roads go round.
    clears: bool,
    cut_roads: Vec<TilePos>,
    /// If there is a list, what is in the way goes on it, and building goes on.
    obstacles: Option<Vec<Refusal>>,
}

impl<'a> Builder<'a> {
    pub fn on(world: &'a World) -> Self {
        Self {
            world,
            tiles: FxHashMap::default(),
            pieces: BTreeMap::new(),
            planned_on: FxHashMap::default(),
            stations: BTreeMap::new(),
            towns: BTreeMap::new(),
            spans: BTreeMap::new(),
            tramways: BTreeMap::new(),
            raised: Vec::new(),
            razed: Vec::new(),
            price: 0,
            prices: Prices::default(),
            company: None,
            clears: false,
            cut_roads: Vec::new(),
            obstacles: None,
        }
    }

    pub fn for_company(world: &'a World, company: CompanyId, prices: Prices) -> Self {
        Self { company: Some(company), prices, ..Self::on(world) }
    }

    fn owner(&self) -> CompanyId {
        self.company.unwrap_or(CompanyId::PLAYER)
    }

    pub fn world(&self) -> &'a World {
        self.world
    }

    pub fn finish(self) -> Edit {
        let world = self.world;
        let mut tiles: Vec<_> = self.tiles.into_iter().collect();
        tiles.sort_unstable_by_key(|&(at, _)| at);
        let tiles = tiles.into_iter().filter_map(|(at, new)| {
            world.tile(at).filter(|old| *old != new).map(|old| Change::Tile(at, old, new))
        });
        let razed = self.razed.into_iter().map(|old| Change::Structure(Some(old), None));
        let raised =
            razed.chain(self.raised.into_iter().map(|new| Change::Structure(None, Some(new))));
        let pieces = self.pieces.into_iter().filter_map(|(id, new)| {
            let old = world.network().get(id).copied();
            (old != new).then_some(Change::Piece(id, old, new))
        });
        let stations = self.stations.into_iter().filter_map(|(id, new)| {
            let old = world.station(id).cloned();
            (old != new).then_some(Change::Station(id, old, new))
        });
        let towns = self.towns.into_iter().filter_map(|(at, new)| {
            let old = world.town_at(at).cloned();
            (old != new).then_some(Change::Town(old, new))
        });
        let spans = self.spans.into_iter().filter_map(|(span, is_wanted)| {
            let old = world.spans_on(span.from).find(|old| *old == span);
            (old.is_some() != is_wanted).then_some(Change::Span(old, is_wanted.then_some(span)))
        });
        let tramways = self.tramways.into_iter().filter(|&(at, new)| world.tramway(at) != new);
        let tramways = tramways.map(|(at, new)| Change::Tramway(at, world.tramway(at), new));
        let things = raised.chain(pieces).chain(stations).chain(towns).chain(spans).chain(tramways);
        Edit { changes: tiles.chain(things).collect(), price: self.price }
    }

    #[inline]
    pub(crate) fn tile(&self, at: TilePos) -> Result<Tile, Refusal> {
        let planned = self.tiles.get(&at).copied();
        planned.or_else(|| self.world.tile(at)).ok_or(Obstacle::OffMap.at(at))
    }

    fn piece(&self, id: PieceId) -> Option<Piece> {
        self.pieces.get(&id).copied().unwrap_or_else(|| self.world.network().get(id).copied())
    }

    /// Laid and planned alike.
    fn pieces_on(&self, at: TilePos) -> impl Iterator<Item = (PieceId, Piece)> {
        let planned = self.planned_on.get(&at).into_iter().flatten();
        let ids = self.world.network().on_tile(at).iter().chain(planned);
        ids.filter_map(|&id| Some((id, self.piece(id)?)))
    }
}

impl World {
    /// Plans and applies in one go, for making a map. A refusal leaves the world as it was.
    pub fn build<T, E>(&mut self, plan: impl FnOnce(&mut Builder) -> Result<T, E>) -> Result<T, E> {
        let mut builder = Builder::on(self);
        let outcome = plan(&mut builder)?;
        let edit = builder.finish();
        self.apply(&edit);
        Ok(outcome)
    }

    /// The same, for a plan that cannot be refused.
    pub fn change<T>(&mut self, plan: impl FnOnce(&mut Builder) -> T) -> T {
        let Ok(outcome) = self.build(|builder| Ok::<_, std::convert::Infallible>(plan(builder)));
        outcome
    }
}
