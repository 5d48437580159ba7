//! Making room: for track, and because the player says so.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::road_finder::Manner;
use super::{Builder, Order, Refusal, RoadPlan, RoadWish};
use crate::road::{DeckBed, RoadKind, RoadSpan};
use crate::track::{Bed, HEADROOM, Piece};
use crate::{Cover, Direction, Edit, Prices, TilePos, TileRect, World};

/// The ends of a road that is cut are joined again if they are no more tiles apart than this.
const WIDEST_CUT: i32 = 20;

/// In tiles.
const LONGEST_RAMP: usize = 5;

/// One kind of thing to demolish.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Rubble {
    Track,
    /// And stops in the street.
    Platforms,
    Tramways,
    Roads,
    /// And trees.
    Buildings,
}

impl World {
    /// An order as if nothing but a fault of its own could stop it, with all that is in its way.
    pub fn survey(&self, order: &Order, clears: bool) -> (Edit, Vec<Refusal>) {
        let mut builder = Builder { obstacles: Some(Vec::new()), clears, ..Builder::on(self) };
        let last = builder.carry_out(order).err();
        let mut obstacles = builder.obstacles.take().unwrap_or_default();
        obstacles.extend(last);
        obstacles.sort_by_key(|it| (it.at, it.why as u8));
        obstacles.dedup();
        (builder.finish(), obstacles)
    }
}

impl Builder<'_> {
    /// One whose track pulls down the buildings in its way, and has roads go round.
    pub fn clearing(self) -> Self {
        Self { clears: true, ..self }
    }

    /// What an order would cost if it may clear its way, leaving out the roads that would have to go round.
    pub fn estimate(world: &World, order: &Order, prices: Prices) -> Result<i64, Refusal> {
        let mut builder = Builder { prices, ..Builder::on(world).clearing() };
        builder.carry_out_bare(order)?;
        Ok(builder.price + builder.cut_roads.len() as i64 * 10 * prices.road)
    }

    /// In a survey, an obstacle is noted and `instead` is given.
    pub(super) fn unless_surveying<T>(
        &mut self,
        outcome: Result<T, Refusal>,
        instead: T,
    ) -> Result<T, Refusal> {
        outcome.or_else(|refusal| {
            self.obstacles.as_mut().map(|list| list.push(refusal)).map(|()| instead).ok_or(refusal)
        })
    }

    /// Whether a building or a road on a tile must go for a piece.
    pub(super) fn is_in_way(&self, at: TilePos, piece: &Piece) -> bool {
        self.tile(at).is_ok_and(|tile| {
            let is_buried = piece.bed == Bed::Tunnel && tile.base - piece.levels().1 >= HEADROOM;
            !is_buried
                && (tile.cover == Cover::BUILT
                    || (tile.ground.is_road() && !piece.admits_road(tile)))
        })
    }

    pub(super) fn make_room(&mut self, piece: &Piece) -> Result<(), Refusal> {
        for at in piece.footprint() {
            if self.clears && self.is_in_way(at, piece) {
                self.cut_roads.extend(self.is_road(at).then_some(at));
                self.clear(at)?;
            }
        }
        Ok(())
    }

    /// Joins up the ends of each road that track has cut: round the block, or by a new crossing or bridge.
    pub(super) fn divert_roads(&mut self) {
        let mut cut: BTreeSet<TilePos> = std::mem::take(&mut self.cut_roads).into_iter().collect();
        while let Some(first) = cut.pop_first() {
            let (mut frontier, mut ends) = (vec![first], BTreeSet::new());
            while let Some(at) = frontier.pop() {
                for way in Direction::all().filter(|&way| self.world.link_kind((at, way)).is_some())
                {
                    let next = at + way.step();
                    frontier.extend(cut.take(&next));
                    self.trim_road((next, way.opposite()));
                    ends.insert(next);
                }
            }
            let ends: Vec<TilePos> = ends.into_iter().filter(|&at| self.is_road(at)).collect();
            for (index, &from) in ends.iter().enumerate() {
                let earlier = ends[..index]
                    .iter()
                    .filter(|&&to| (to - from).abs().max_element() <= WIDEST_CUT);
                if let Some(&to) = earlier.min_by_key(|&&to| (to - from).length_squared()) {
                    self.divert([from, to]);
                }
            }
        }
    }

    fn divert(&mut self, ends: [TilePos; 2]) {
        let kind =
            ends.iter().filter_map(|&at| Some(self.road_at(at)?.kind)).min().unwrap_or_default();
        let wish = RoadWish { kind, ..RoadWish::default() };
        let way_round = self.find_road(ends, wish, Manner::Nearby).ok();
        if let Some(plan) = way_round.or_else(|| self.span_over_cut(ends, kind)) {
            self.build_road(&plan).expect("only what can be built is found");
        }
    }

    /// A bridge or an underpass on the road's own line, whose ramps take the place of the road on each side.
    fn span_over_cut(&self, [from, to]: [TilePos; 2], kind: RoadKind) -> Option<RoadPlan> {
        let (way, _) = Direction::of(to - from)?;
        let back_from = |end: TilePos, way: Direction| {
            let behind = move |&at: &TilePos| self.link_kind((at, way)).map(|_| at + way.step());
            std::iter::successors(Some(end), behind).take(LONGEST_RAMP)
        };
        let pairs = back_from(from, way.opposite())
            .flat_map(|from| back_from(to, way).map(move |to| (from, to)));
        let spans = pairs.filter_map(|(from, to)| self.span_between(from, to, kind).ok()).flat_map(
            |span| {
                let levels = self.levels_to_clear(&span);
                [false, true].into_iter().flat_map(move |is_steep| {
                    levels.map(|level| RoadSpan { level, is_steep, ..span })
                })
            },
        );
        let priced =
            spans.filter_map(|span| Some((span.is_steep, self.survey_span(&span).ok()?, span)));
        priced.min().map(|(.., span)| RoadPlan { kind, links: Vec::new(), spans: vec![span] })
    }

    /// On the land and above it, or else in tunnels.
    pub(super) fn demolish_only(
        &mut self,
        area: TileRect,
        what: Rubble,
        underground: bool,
    ) -> Result<(), Refusal> {
        if what == Rubble::Platforms && !underground {
            self.remove_stops(|_, at| area.contains(at));
        }
        for at in area.intersection(self.world.area()).tiles() {
            let is_meant =
                |piece: &Piece| (piece.bed == Bed::Tunnel) == underground && piece.runs_through(at);
            let pieces: Vec<_> = self.pieces_on(at).filter(|(_, piece)| is_meant(piece)).collect();
            let tile = self.tile(at)?;
            match what {
                Rubble::Track => pieces.into_iter().for_each(|(id, _)| self.replace(id, None)),
                Rubble::Platforms => {
                    for (id, piece) in
                        pieces.into_iter().filter(|(_, piece)| piece.platform.is_some())
                    {
                        self.replace(id, Some(Piece { platform: None, ..piece }));
                    }
                }
                Rubble::Roads => {
                    let is_meant = |span: &RoadSpan| {
                        span.deck_at(at)
                            .is_some_and(|deck| (deck.bed(tile) == DeckBed::Tunnel) == underground)
                    };
                    let spans = self.world.spans_on(at).filter(is_meant);
                    if spans.map(|span| self.remove_span(span)).count() == 0
                        && !underground
                        && self.is_road(at)
                    {
                        self.clear(at)?;
                        Direction::SIDES
                            .into_iter()
                            .for_each(|side| self.close_end((at + side.step(), side.opposite())));
                    }
                }
                Rubble::Tramways => self.lift_rails(at),
                Rubble::Buildings if !underground && !tile.ground.is_road() => self.clear(at)?,
                Rubble::Buildings => {}
            }
        }
        Ok(())
    }

    /// A road that led to a tile which has none now stops short of it, and off any track.
    fn close_end(&mut self, (at, way): crate::road::Link) {
        if self.road_at(at).is_some_and(|road| road.leads(way))
            && self.span_from((at, way)).is_none()
        {
            self.trim_road((at, way));
            if self.pieces_on(at).any(|(_, piece)| piece.bed == Bed::Ground) {
                self.trim_road((at, way.opposite()));
                self.close_end((at + -way.step(), way));
            }
        }
    }
}
