//! Laying track and platforms: what carries each piece, and what it does to the land.

use crate::road::{DeckBed, ROAD_HEADROOM, RoadSpan};
use smallvec::SmallVec;

use super::{Builder, Obstacle, Refusal};
use crate::limits::MAX_PIECES;
use crate::track::{Bed, HEADROOM, Piece, PieceId, Platform, PlatformStyle, Shape, Sides, Way};
use crate::{Cover, Direction, Ground, HEIGHTS, Height, Station, StationId, Tile, TilePos};

/// Track this far above the land goes on a viaduct instead of an embankment.
const VIADUCT_FROM: Height = 2;

impl Piece {
    /// Whether a road can share a tile with it: above, below, or on a level crossing.
    pub(crate) fn admits_road(&self, road: Tile) -> bool {
        match self.bed {
            Bed::Tunnel => true,
            Bed::Viaduct | Bed::Bridge => self.levels().0 - road.top() >= VIADUCT_FROM,
            Bed::Ground => {
                self.is_plain_tile()
                    && self.platform.is_none()
                    && road
                        .ground
                        .road()
                        .is_some_and(|road| road.keeps_to(self.start.heading.turned(2)))
                    && road.corners().iter().all(|corner| (corner - self.start.level).abs() <= 1)
            }
        }
    }
}

impl Builder<'_> {
    /// Lays a piece on whatever bed suits the land. Track that is there already costs nothing.
    pub fn lay(&mut self, piece: Piece) -> Result<Way, Refusal> {
        self.lay_on(piece, None)
    }

    /// On a given bed, nothing is in its way.
    pub fn lay_on(&mut self, piece: Piece, bed: Option<Bed>) -> Result<Way, Refusal> {
        self.tile(piece.start.tile())?;
        if !HEIGHTS.contains(&piece.start.level) {
            return Err(Obstacle::OutOfRange.at(piece.start.tile()));
        }
        self.tile(piece.end().reversed().tile())?;
        let is_full = self.world.network().slots().len() + self.pieces.len() >= MAX_PIECES;
        if is_full || !piece.shape.is_sound() || !piece.lies_within(self.world.area()) {
            return Err(Obstacle::OutOfRange.at(piece.start.tile()));
        }
        let is_same = |other: &Piece| other.runs_like(&piece) || other.reversed().runs_like(&piece);
        if let Some((id, other)) =
            self.pieces_on(piece.start.tile()).find(|(_, other)| is_same(other))
        {
            return Ok(Way::new(id, !other.runs_like(&piece)));
        }
        let footprint = piece.footprint();
        let bed = bed.map_or_else(|| self.choose_bed(&piece, &footprint), Ok);
        let piece =
            Piece { bed: self.unless_surveying(bed, Bed::Ground)?, owner: self.owner(), ..piece };
        self.make_room(&piece)?;
        // What a rebuilding has lifted and lays again is simply left where it was.
        if let Some(way) = self.world.network().find(&piece).filter(|_| self.clears) {
            self.price -= self.prices.lifting;
            self.pieces.insert(
                way.piece(),
                Some(Piece { platform: None, ..self.world.network()[way.piece()] }),
            );
            return Ok(way);
        }
        let after_planned = self.pieces.keys().next_back().map_or(0, |id| id.0 + 1);
        let id = PieceId(after_planned.max(self.world.network().slots().len() as u32));
        self.pieces.insert(id, Some(piece));
        footprint.iter().for_each(|&at| self.planned_on.entry(at).or_default().push(id));
        let is_over_water = piece.bed == Bed::Viaduct
            && footprint.iter().any(|&at| self.world.tile(at).is_some_and(Tile::is_wet));
        let priced_as = if is_over_water { Bed::Bridge } else { piece.bed };
        self.price += (self.prices.of_piece(&Piece { bed: priced_as, ..piece }) as f64
            * piece.centreline().length()) as i64;
        footprint.iter().try_for_each(|&at| self.prepare(at, &piece))?;
        Ok(Way::new(id, false))
    }

    /// Wire that is put up later costs half as much again. Taking it down is free.
    pub fn set_wire(&mut self, id: PieceId, is_wired: bool) {
        if let Some(piece) = self.piece(id).filter(|it| it.is_unwired == is_wired) {
            self.price += i64::from(is_wired)
                * (1.5 * self.prices.wire as f64 * piece.centreline().length()) as i64;
            self.pieces.insert(id, Some(Piece { is_unwired: !is_wired, ..piece }));
        }
    }

    /// The bed that a piece would get, or why it cannot be laid.
    pub fn choose_bed(&self, piece: &Piece, footprint: &[TilePos]) -> Result<Bed, Refusal> {
        let (low, high) = piece.levels();
        let mut tiles = SmallVec::<(TilePos, Tile), 8>::new();
        let mut checked = SmallVec::<PieceId, 8>::new();
        let (mut passes_over, mut passes_under) = (false, false);
        for &at in footprint {
            tiles.push((at, self.tile(at)?));
            for deck in self.decks_on(at) {
                let is_open = deck.bed(self.tile(at)?) != DeckBed::Tunnel;
                passes_over |= is_open && low - deck.high() >= ROAD_HEADROOM;
            }
            for (id, other) in self.pieces_on(at) {
                let (other_low, other_high) = other.levels();
                passes_over |= other.bed != Bed::Tunnel && low - other_high >= HEADROOM;
                passes_under |= other.bed == Bed::Ground && other_low - high >= HEADROOM;
                if !checked.contains(&id) && piece.fouls(&other) {
                    if low != high || (other_low, other_high) != (low, high) {
                        return Err(Obstacle::NoHeadroom.at(at));
                    } else if other.platform.is_some() {
                        return Err(Obstacle::AtPlatform.at(at));
                    }
                }
                checked.push(id);
            }
        }
        // The cutting that leads up to a curve or a diagonal takes some of its tiles. Counting those
        // would dig each next piece out too, all the way through the hill.
        let is_approach = |at: TilePos| {
            self.pieces_on(at).any(|(_, other)| other.bed != Bed::Tunnel && other.adjoins(piece))
        };
        let is_deep = |&(at, tile): &(TilePos, Tile)| {
            tile.base - high >= HEADROOM || (at != piece.start.tile() && is_approach(at))
        };
        let is_over_water = tiles.iter().any(|(_, tile)| tile.is_wet());
        let bed = match () {
            () if passes_under || tiles.iter().all(is_deep) => Bed::Tunnel,
            () if is_over_water && piece.is_plain_tile() => Bed::Bridge,
            () if is_over_water || passes_over => Bed::Viaduct,
            () if tiles.iter().any(|(_, tile)| low - tile.top() >= VIADUCT_FROM) => Bed::Viaduct,
            () => Bed::Ground,
        };
        let refusal = tiles.iter().find_map(|&(at, tile)| {
            let is_buried = bed == Bed::Tunnel && tile.base - high >= HEADROOM;
            let clears_road = || Piece { bed, ..*piece }.admits_road(tile);
            let clears_span = |span: RoadSpan| match span.deck_at(at) {
                Some(deck) => deck.admits_track(tile, &Piece { bed, ..*piece }),
                None => bed != Bed::Ground,
            };
            match () {
                () if !self.spans_on(at).all(clears_span) => Some(Obstacle::Span.at(at)),
                () if is_buried => None,
                () if tile.cover == Cover::BUILT && !self.clears => Some(Obstacle::Building.at(at)),
                () if tile.is_wet() && low < tile.water => Some(Obstacle::Water.at(at)),
                () if tile.ground.is_road() && !self.clears && !clears_road() => {
                    Some(Obstacle::Road.at(at))
                }
                () => None,
            }
        });
        refusal.map_or(Ok(bed), Err)
    }

    /// Clears one tile of a piece's footprint, and cuts or fills it to suit.
    fn prepare(&mut self, at: TilePos, piece: &Piece) -> Result<(), Refusal> {
        let tile = self.tile(at)?;
        if piece.bed == Bed::Tunnel {
            return Ok(());
        }
        let is_kept = tile.ground.is_natural() || tile.ground.is_road();
        let ground = if is_kept { tile.ground } else { Ground::default() };
        self.tiles.insert(at, Tile { ground, cover: Cover::BARE, ..tile });
        let in_the_open = self.pieces_on(at).filter(|(_, other)| other.bed != Bed::Tunnel);
        let lowest = in_the_open.map(|(_, other)| other.levels().0).fold(Height::MAX, Height::min);
        if piece.bed == Bed::Ground {
            self.level(at, lowest)?;
            self.bank(at, lowest);
        } else if tile.top() > lowest {
            let cut = self.tile(at)?.with_corners(tile.corners().map(|corner| corner.min(lowest)));
            self.tiles.insert(at, cut);
        }
        Ok(())
    }

    pub fn found_station(&mut self, name: String) -> StationId {
        let after_planned = self.stations.keys().next_back().map_or(0, |id| id.0 + 1);
        let id = StationId(after_planned.max(self.world.next_ids.station));
        self.stations.insert(id, Some(Station { name, owner: self.owner(), stops: Vec::new() }));
        id
    }

    /// Puts a platform beside the track that runs through `at` along `heading`. Of several such
    /// tracks it takes the one at `level`, or else the highest.
    pub fn add_platform(
        &mut self,
        station: StationId,
        (at, heading, level): (TilePos, Direction, Option<Height>),
        style: PlatformStyle,
        sides: Sides,
    ) -> Result<(), Refusal> {
        let fits = |piece: &Piece| {
            piece.shape == Shape::UNIT
                && piece.takes_platform()
                && piece.start.tile() == at
                && piece.start.heading.turn_to(heading) % 4 == 0
                && level.is_none_or(|level| level == piece.start.level)
        };
        let found = self.pieces_on(at).filter(|(_, p)| fits(p)).max_by_key(|(_, p)| p.start.level);
        let (id, piece) = found.ok_or(Obstacle::NeedsPlainTrack.at(at))?;
        self.put_platform(
            Way::new(id, piece.start.heading != heading),
            Platform { station, style, sides, rank: 0 },
        )
    }

    /// Its sides are as seen along the way.
    pub fn put_platform(&mut self, way: Way, platform: Platform) -> Result<(), Refusal> {
        let id = way.piece();
        let piece = self.piece(id).ok_or(Obstacle::Malformed.at(Default::default()))?;
        let (at, old) =
            (piece.start.tile(), self.world.network().get(id).and_then(|it| it.platform));
        let sides = if way.is_backward() { platform.sides.mirrored() } else { platform.sides };
        let bed = if piece.bed == Bed::Bridge { Bed::Viaduct } else { piece.bed };
        let rank =
            if platform.rank == 0 { piece.platform.map_or(0, |it| it.rank) } else { platform.rank };
        let new = Piece { platform: Some(Platform { sides, rank, ..platform }), bed, ..piece };
        self.make_room(&new)?;
        let mut others = piece.footprint().into_iter().flat_map(|at| self.pieces_on(at));
        let obstacle = match () {
            () if !piece.takes_platform() => Some(Obstacle::NeedsPlainTrack),
            () if others.any(|(other_id, other)| other_id != id && other.fouls(&piece)) => {
                Some(Obstacle::AtPlatform)
            }
            () if piece.bed == Bed::Ground && self.is_road(at) => Some(Obstacle::Road),
            () => piece
                .platform
                .filter(|old| old.is_siding() != platform.is_siding())
                .map(|_| Obstacle::AtPlatform),
        };
        drop(others);
        self.unless_surveying(obstacle.map_or(Ok(()), |it| Err(it.at(at))), ())?;
        if piece.platform.or(old.filter(|_| self.clears)).is_none() && !platform.is_siding() {
            let each = self.prices.platform + self.prices.of_track(bed);
            self.price += (each as f64 * piece.centreline().length()) as i64;
        }
        self.pieces.insert(id, Some(new));
        Ok(())
    }
}
