//! What stands beside the track: one station with its platforms, or one signal.

use ensen_files::ron_text::{Fault, place};
use ensen_world::track::{Node, Piece, PieceId, Platform, PlatformStyle, SignalRule, Way};
use ensen_world::{Builder, Change, Direction, StationId, World};

use super::painting::apply;
use super::site::on_map;
use super::{PlatformSpec, Point, SignalSpec, StationSpec};

/// In pieces.
const LONGEST_CURVED: usize = 256;

impl PlatformSpec {
    /// Its pieces, as they would be with it.
    pub(super) fn plan(
        &self,
        world: &World,
        station: StationId,
        style: PlatformStyle,
    ) -> Result<Vec<(PieceId, Piece)>, String> {
        let (Point(from, level), network) = (self.from, world.network());
        on_map(world.area(), from).and(on_map(world.area(), self.to))?;
        let ways: Vec<(Direction, i32)> = match from == self.to {
            true => {
                network.on_tile(from).iter().map(|&id| (network[id].start.heading, 0)).collect()
            }
            false => Direction::of(self.to - from).into_iter().collect(),
        };
        let plans = ways.into_iter().map(|(heading, steps)| {
            let (mut builder, style) = (Builder::on(world), self.style.unwrap_or(style));
            for at in (0..=steps).map(|step| from + heading.step() * step) {
                builder
                    .add_platform(station, (at, heading, level), style, self.side)
                    .map_err(|it| it.to_string())?;
            }
            Ok(builder.finish().pieces().filter_map(|(id, _, new)| Some((id, new?))).collect())
        });
        let curved = std::iter::once_with(|| self.along_curves(world)).flatten().map(|ways| {
            let (mut builder, style) = (Builder::on(world), self.style.unwrap_or(style));
            let platform = Platform { station, style, sides: self.side, rank: 0 };
            ways.into_iter()
                .try_for_each(|way| builder.put_platform(way, platform))
                .map_err(|it| it.to_string())?;
            Ok(builder.finish().pieces().filter_map(|(id, _, new)| Some((id, new?))).collect())
        });
        let mut plans = plans.chain(curved);
        let first = plans.next().unwrap_or(Err(
            "a platform runs along level track that is straight or gently curved".to_owned(),
        ));
        first.or_else(|why: String| plans.find_map(Result::ok).ok_or(why))
    }

    /// The track from one that begins on its first tile to one that ends on its last, however that bends.
    fn along_curves(&self, world: &World) -> Option<Vec<Way>> {
        let (Point(from, level), network) = (self.from, world.network());
        let firsts =
            network.on_tile(from).iter().flat_map(|&id| [Way::new(id, false), Way::new(id, true)]);
        let mut starts = firsts
            .map(|way| network.along(way).start)
            .filter(|it| it.tile() == from && level.is_none_or(|level| level == it.level));
        starts.find_map(|start| {
            let ways =
                network.straight_on(start).take_while(|way| network[way.piece()].takes_platform());
            let mut ways: Vec<Way> = ways.take(LONGEST_CURVED).collect();
            ways.truncate(
                ways.iter().position(|&way| network.along(way).last_tile() == self.to)? + 1,
            );
            Some(ways)
        })
    }
}

impl StationSpec {
    /// In version 1, platforms are numbered as their track was laid, and one may replace another.
    pub(super) fn open(&self, world: &mut World, version: u32) -> Result<StationId, Fault> {
        (self.platforms.len() + self.stops.len() > 0).ok_or((
            Vec::new(),
            "a station needs a platform, or a stop in the street".to_owned(),
        ))?;
        for (index, &at) in self.stops.iter().enumerate() {
            on_map(world.area(), at).map_err(|cause| (place!["stops", index], cause))?;
        }
        let (station, mut plans) = (StationId(world.next_ids().station), Vec::new());
        for (index, platform) in self.platforms.iter().enumerate() {
            let fault = |cause| (place!["platforms", index], cause);
            let plan = platform.plan(world, station, self.style).map_err(fault)?;
            let mut there = plan.iter().filter_map(|(id, _)| world.network()[*id].platform);
            if let Some(other) = there.next().filter(|_| version > 1) {
                return Err(fault(format!(
                    "{:?} has a platform here already",
                    world.station_name(other.station)
                )));
            }
            plans.extend(plan);
        }
        world.change(|builder| builder.found_station(self.name.clone()));
        apply(
            world,
            plans.iter().map(|&(id, piece)| Change::Piece(id, None, Some(piece))).collect(),
        );
        if !self.stops.is_empty() {
            world.change(|builder| {
                builder.change_stops(station, |stops| stops.clone_from(&self.stops))
            });
        }
        if version > 1 {
            number_as_listed(world, station, &plans);
        }
        Ok(station)
    }
}

/// Platforms are numbered by the ids of their pieces, so those are dealt out again.
fn number_as_listed(world: &mut World, station: StationId, listed: &[(PieceId, Piece)]) {
    let network = world.network();
    let rank = |platform: &Vec<Way>| {
        listed.iter().position(|(id, _)| platform.iter().any(|way| way.piece() == *id))
    };
    let mut platforms = network.platforms(station);
    if platforms.is_sorted_by_key(rank) {
        return;
    }
    platforms.sort_by_cached_key(rank);
    let ids = network.at_station(station).iter();
    let pieces = platforms.iter().flatten().map(|way| Some(network[way.piece()]));
    let lifted = ids.clone().map(|&id| Change::Piece(id, None, None));
    let changes = lifted.chain(ids.zip(pieces).map(|(&id, piece)| Change::Piece(id, None, piece)));
    apply(world, changes.collect());
}

impl SignalSpec {
    /// The way at whose end it stands.
    pub(super) fn way(&self, world: &World) -> Result<Way, String> {
        let (Point(at, level), network) = (self.at, world.network());
        on_map(world.area(), at)?;
        if !world.area().grown(1).contains(self.towards) {
            on_map(world.area(), self.towards)?;
        }
        let is_meant = |way: &Way| {
            let start = network.along(*way).start;
            self.from.is_none_or(|(behind, Point(at, level))| {
                (start.reversed().tile(), start.tile()) == (behind, at)
                    && level.is_none_or(|level| level == start.level)
            })
        };
        let way = Direction::of(self.towards - at).and_then(|(heading, _)| {
            let levels =
                network.on_tile(at).iter().flat_map(|&id| <[_; 2]>::from(network[id].levels()));
            let levels = levels.filter(|&found| level.is_none_or(|level| level == found));
            let back = levels
                .flat_map(|level| network.leaving(Node::entering(at, heading.opposite(), level)));
            back.map(|way| way.reversed()).find(is_meant)
        });
        way.ok_or_else(|| {
            format!("no piece of track ends at {at} on its way towards {}", self.towards)
        })
    }

    pub(super) fn set(&self, world: &mut World) -> Result<(), Fault> {
        let way = self.way(world).map_err(|cause| (Vec::new(), cause))?;
        let rule = if self.removed { SignalRule::Never } else { SignalRule::Always };
        world.change(|builder| builder.set_rules(way, |rules| rules.signal = rule));
        Ok(())
    }
}
