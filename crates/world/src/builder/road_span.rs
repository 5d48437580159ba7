//! Building a road's bridge or tunnel: what it must clear, and what it does to the land.

use super::{Builder, Obstacle, Refusal};
use crate::road::{Deck, DeckBed, Link, ROAD_HEADROOM, RoadKind, RoadSpan};
use crate::track::{Bed, HEADROOM};
use crate::{Cover, Direction, Ground, Height, Surface, Tile, TilePos};

impl DeckBed {
    /// In tiles of road on the land.
    fn price(self) -> i64 {
        match self {
            Self::Ground | Self::Embankment => 2,
            Self::Bridge => 5,
            Self::Tunnel => 8,
        }
    }
}

impl Builder<'_> {
    /// Built and planned alike.
    #[inline]
    pub(super) fn spans_on(&self, at: TilePos) -> impl Iterator<Item = RoadSpan> {
        let built = self.world.spans_on(at).filter(|span| !self.spans.contains_key(span));
        let planned = self.spans.iter().filter(|(_, is_wanted)| **is_wanted).map(|(span, _)| *span);
        built.chain(planned.filter(move |span| span.area().contains(at)))
    }

    pub(super) fn span_from(&self, link: Link) -> Option<RoadSpan> {
        self.spans_on(link.0).find(|span| span.entrances().contains(&link))
    }

    #[inline]
    pub(super) fn decks_on(&self, at: TilePos) -> impl Iterator<Item = Deck> {
        self.spans_on(at).filter_map(move |span| span.deck_at(at))
    }

    /// One that leaves the land at both ends, and keeps to the level of the first.
    pub fn span_between(
        &self,
        from: TilePos,
        to: TilePos,
        kind: RoadKind,
    ) -> Result<RoadSpan, Refusal> {
        self.tile(from).and(self.tile(to))?;
        let (way, tiles) = Direction::of(to - from).ok_or(Obstacle::TooShort.at(to))?;
        match tiles - 1 {
            _ if way.is_diagonal() => return Err(Obstacle::Malformed.at(to)),
            0 => return Err(Obstacle::TooShort.at(to)),
            decks => (decks <= RoadSpan::LONGEST).ok_or(Obstacle::TooLong.at(to))?,
        }
        let edge = |tile: Tile, way| tile.edge(way).into_iter().fold(Height::MIN, Height::max);
        let ends = [edge(self.tile(from)?, way), edge(self.tile(to)?, way.opposite())];
        Ok(RoadSpan { from, to, kind, ends, level: ends[0], is_steep: false }.ordered())
    }

    /// The lowest level at which it would pass over everything, and the highest under everything.
    pub fn levels_to_clear(&self, span: &RoadSpan) -> [Height; 2] {
        let [first, last] = span.ends;
        let [mut over, mut under] = [first.min(last), first.max(last)];
        for Deck { at, .. } in span.decks() {
            let Ok(tile) = self.tile(at) else { continue };
            let has_road = tile.ground.road().is_some_and(|road| !road.keeps_to(span.heading()));
            over = over.max(tile.water).max(tile.top() + ROAD_HEADROOM * Height::from(has_road));
            if has_road || tile.is_wet() || tile.cover == Cover::BUILT {
                under = under.min(tile.base - ROAD_HEADROOM);
            }
            for (_, piece) in self.pieces_on(at).filter(|(_, piece)| piece.bed != Bed::Tunnel) {
                over = over.max(piece.levels().1 + HEADROOM);
                under = under.min(piece.levels().0 - ROAD_HEADROOM);
            }
        }
        [over, under]
    }

    /// What it would cost, in tiles of road on the land, or why it cannot be built.
    pub(super) fn survey_span(&self, span: &RoadSpan) -> Result<i64, Refusal> {
        span.is_sound(self.world.area()).ok_or(Obstacle::TooSteep.at(span.to))?;
        for ((at, way), height) in span.entrances().into_iter().zip(span.ends) {
            let edge = self.with_link((at, way), span.kind)?.edge(way);
            let is_level = edge.iter().all(|corner| (0..=1).contains(&(height - corner)));
            is_level.ok_or(Obstacle::TooSteep.at(at))?;
            let is_clear = self.pieces_on(at).all(|(_, piece)| piece.bed != Bed::Ground);
            is_clear.ok_or(Obstacle::Track.at(at))?;
        }
        span.decks().map(|deck| self.survey_deck(span, deck).map(DeckBed::price)).sum()
    }

    fn survey_deck(&self, span: &RoadSpan, deck: Deck) -> Result<DeckBed, Refusal> {
        let (at, tile) = (deck.at, self.tile(deck.at)?);
        let is_open = deck.bed(tile) != DeckBed::Tunnel;
        let floods =
            |at: TilePos| self.tile(at).is_ok_and(|it| it.is_wet() && it.water > deck.low());
        let sides = [2, -2].map(|turn| at + span.heading().turned(turn).step());
        let clears = |other: RoadSpan| match other.deck_at(at) {
            _ if (other.from, other.to) == (span.from, span.to) => true,
            Some(other) => deck.admits_deck(other),
            None => deck.admits_road(tile),
        };
        let crosses_road = tile.ground.road().is_some_and(|road| !road.keeps_to(span.heading()));
        let obstacle = match () {
            () if is_open && tile.cover == Cover::BUILT => Obstacle::Building,
            () if is_open && (floods(at) || sides.into_iter().any(floods)) => Obstacle::Water,
            () if crosses_road && !deck.admits_road(tile) => Obstacle::Road,
            () if self.pieces_on(at).any(|(_, it)| !deck.admits_track(tile, &it)) => {
                Obstacle::Track
            }
            () if !self.spans_on(at).all(clears) => Obstacle::Span,
            () => return Ok(deck.bed(tile)),
        };
        Err(obstacle.at(at))
    }

    /// It takes the place of any road between the same two tiles, level crossings and all.
    pub fn build_span(&mut self, span: RoadSpan) -> Result<(), Refusal> {
        let price = self.survey_span(&span)?;
        let old = self.spans_on(span.from).find(|old| old.to == span.to && old.from == span.from);
        if old != Some(span) {
            self.price += price * span.kind.price() * self.prices.road / 100;
            self.spans.extend(old.map(|old| (old, false)));
        }
        self.put_span(span)
    }

    /// Whatever is in its way. It must be sound.
    pub fn put_span(&mut self, span: RoadSpan) -> Result<(), Refusal> {
        let ways = [span.heading(), span.heading().opposite()];
        let runs_along = |deck: Deck| {
            self.road_at(deck.at).is_some_and(|it| ways.iter().all(|&way| it.leads(way)))
        };
        let replaces_road = span.decks().all(runs_along);
        for deck in span.decks() {
            if replaces_road || !deck.admits_road(self.tile(deck.at)?) {
                ways.into_iter().for_each(|way| self.trim_road((deck.at, way)));
            }
            let old = self.tile(deck.at)?;
            if deck.bed(old) == DeckBed::Tunnel || old.cover == Cover::BUILT {
                continue;
            }
            let mut corners = old.corners();
            for (way, height) in ways.into_iter().rev().zip(deck.heights) {
                for corner in Tile::corners_towards(way) {
                    corners[corner] = corners[corner].min(height);
                }
            }
            let ground = match old.ground.surface() {
                Surface::Natural(_) | Surface::Road(_) => old.ground,
                _ => Ground::default(),
            };
            self.move_earth(
                deck.at,
                old,
                Tile { ground, cover: Cover::BARE, ..old.with_corners(corners) },
            );
        }
        for ((at, way), height) in span.entrances().into_iter().zip(span.ends) {
            let tile = self.with_link((at, way), span.kind)?;
            let mut corners = tile.corners();
            Tile::corners_towards(way).into_iter().for_each(|corner| corners[corner] = height);
            self.resurface(at, tile.with_corners(corners))?;
        }
        self.spans.insert(span, true);
        Ok(())
    }

    pub(super) fn remove_span(&mut self, span: RoadSpan) {
        if self.spans.insert(span, false) != Some(false) {
            self.price += i64::from(span.length()) * self.prices.lifting;
            span.entrances().into_iter().for_each(|entrance| self.trim_road(entrance));
        }
    }

    /// Whether a change of a tile's land leaves spans their ends, tunnels their cover and bridges their air.
    pub(super) fn suits_spans(&self, at: TilePos, old: Tile, new: Tile) -> bool {
        self.spans_on(at).all(|span| {
            span.deck_at(at).is_some_and(|deck| match deck.bed(old) {
                DeckBed::Tunnel => deck.bed(new) == DeckBed::Tunnel,
                _ if old.ground.is_road() => deck.low() - new.top() >= ROAD_HEADROOM,
                _ => new.surface_top() <= deck.low(),
            })
        })
    }
}
