//! Laying rails in the street, and putting up stops.

use std::collections::BTreeSet;

use super::{Builder, Obstacle, Refusal, RoadPlan};
use crate::road::{Link, Tramway};
use crate::{Direction, Station, StationId, TilePos, TileRect};

impl Builder<'_> {
    /// A stop within so many tiles of a platform is that station's forecourt.
    pub const FORECOURT_REACH: i32 = 6;

    fn tramway(&self, at: TilePos) -> Option<Tramway> {
        self.tramways.get(&at).copied().unwrap_or_else(|| self.world.tramway(at))
    }

    fn road_after(&self, (at, way): Link) -> Option<TilePos> {
        let across = self.span_from((at, way)).map(|span| span.other_end(at));
        across.or_else(|| self.link_kind((at, way)).map(|_| at + way.step()))
    }

    pub(super) fn build_tramway(
        &mut self,
        plan: &RoadPlan,
        is_reserved: bool,
    ) -> Result<(), Refusal> {
        self.build_road(plan)?;
        let mut links =
            plan.spans.iter().map(|span| span.entrances()[0]).chain(plan.links.iter().copied());
        links.try_for_each(|link| self.lay_rails(link, is_reserved).map(drop))
    }

    /// Along a link, or across a span. Gives the tile at its other end.
    pub fn lay_rails(&mut self, (at, way): Link, is_reserved: bool) -> Result<TilePos, Refusal> {
        let next = self.road_after((at, way)).ok_or(Obstacle::NeedsStreet.at(at))?;
        for (at, way) in [(at, way), (next, way.opposite())] {
            let old =
                self.tramway(at).unwrap_or(Tramway { owner: self.owner(), ..Tramway::default() });
            let reserved = old.reserved | if is_reserved { way.bit() } else { 0 };
            self.tramways
                .insert(at, Some(Tramway { links: old.links | way.bit(), reserved, ..old }));
            self.price += i64::from(!old.leads(way)) * self.prices.tramway / 2;
        }
        self.price += self.prices.tramway * i64::from((next - at).abs().max_element() - 1);
        Ok(next)
    }

    pub(super) fn lift_rails(&mut self, at: TilePos) {
        for way in Direction::all() {
            self.cut_rails((at, way));
        }
    }

    /// At both ends, wherever the road led before.
    fn cut_rails(&mut self, (at, way): Link) {
        let is_laid = self.tramway(at).is_some_and(|it| it.leads(way));
        let ends = [
            (at, way),
            (self.world.road_after((at, way)).unwrap_or(at + way.step()), way.opposite()),
        ];
        for (at, way) in ends.into_iter().filter(|_| is_laid) {
            let cut = |old: Tramway| Tramway {
                links: old.links & !way.bit(),
                reserved: old.reserved & !way.bit(),
                ..old
            };
            self.tramways.insert(at, self.tramway(at).map(cut).filter(|it| it.links != 0));
        }
    }

    pub(super) fn station(&self, id: StationId) -> Option<&Station> {
        self.stations.get(&id).map_or_else(|| self.world.station(id), Option::as_ref)
    }

    fn takes_stop(&self, at: TilePos) -> bool {
        self.road_at(at).is_some_and(|road| road.straights().next().is_some())
            && self.pieces_on(at).all(|(_, piece)| piece.bed != crate::track::Bed::Ground)
    }

    /// Beside a railway station it is part of that. A blank name is made up.
    pub(super) fn build_stop(&mut self, at: TilePos, name: &str) -> Result<(), Refusal> {
        self.takes_stop(at).ok_or(Obstacle::NeedsStreet.at(at))?;
        if self
            .world
            .stop_at(at)
            .is_some_and(|id| self.station(id).is_some_and(|it| it.stops.contains(&at)))
        {
            return Ok(());
        }
        let near = TileRect::of(at).grown(Self::FORECOURT_REACH).tiles().flat_map(|near| {
            let platforms = self
                .pieces_on(near)
                .filter(|(_, it)| it.owner == self.owner())
                .filter_map(|(_, it)| it.platform);
            platforms
                .filter(|it| !it.is_siding())
                .map(move |it| ((near - at).length_squared(), it.station))
        });
        let id = match near.min() {
            Some((_, station)) => station,
            None => self.found_station(self.free_station_name(name, at)?),
        };
        self.price += self.prices.stop;
        self.change_stops(id, |stops| stops.push(at));
        Ok(())
    }

    /// A station goes with the last of its stops and platforms.
    pub fn change_stops(&mut self, id: StationId, change: impl FnOnce(&mut Vec<TilePos>)) {
        let Some(mut station) = self.station(id).cloned() else { return };
        change(&mut station.stops);
        let ids = self.world.network().at_station(id).iter().chain(self.pieces.keys());
        let has_platform =
            ids.filter_map(|&it| self.piece(it)?.platform).any(|it| it.station == id);
        self.stations.insert(id, (has_platform || !station.stops.is_empty()).then_some(station));
    }

    pub(super) fn remove_stops(&mut self, is_meant: impl Fn(&Self, TilePos) -> bool) {
        for (id, station) in self.world.stations() {
            for &at in station.stops.iter().filter(|&&at| is_meant(self, at)).collect::<Vec<_>>() {
                self.change_stops(id, |stops| stops.retain(|&other| other != at));
            }
        }
    }

    /// Rails and stops go with the road that they were on.
    pub(super) fn tidy_streets(&mut self) {
        let paved = self
            .tiles
            .keys()
            .copied()
            .filter(|&at| self.world.tile(at).is_some_and(|it| it.ground.is_road()));
        let changed: BTreeSet<TilePos> =
            paved.chain(self.spans.keys().flat_map(|span| [span.from, span.to])).collect();
        for link in changed.iter().flat_map(|&at| Direction::all().map(move |way| (at, way))) {
            if self.world.tramway(link.0).is_some_and(|it| it.leads(link.1))
                && self.road_after(link) != self.world.road_after(link)
            {
                self.cut_rails(link);
            }
        }
        self.remove_stops(|builder, at| {
            (changed.contains(&at) || builder.planned_on.contains_key(&at))
                && !builder.takes_stop(at)
        });
    }
}
