//! Where a station or a passing loop goes, for a script's `StationAt` and `LoopAt`.

use ensen_world::track::{Node, PlatformStyle, Way};
use ensen_world::{
    Anchor, Direction, Obstacle, Platforms, Refusal, StationTemplate, TilePos, TileRect, World,
};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct StationWish {
    /// Without platforms, it is one more track than there is.
    pub is_loop: bool,
    pub length: u8,
    /// It gets at least as many as there are.
    pub tracks: u8,
    pub is_terminus: bool,
    pub is_island: bool,
    pub style: PlatformStyle,
}

impl Default for StationWish {
    fn default() -> Self {
        Self {
            is_loop: false,
            length: 4,
            tracks: 1,
            is_terminus: false,
            is_island: false,
            style: PlatformStyle::Canopy,
        }
    }
}

impl StationWish {
    /// On the nearest stretch of `way`, or of track beside the anchor, that has room. On open land it runs east.
    pub fn near(
        self,
        world: &World,
        anchor: Anchor,
        way: Option<Way>,
    ) -> Result<StationTemplate, Refusal> {
        let no_room = Obstacle::NeedsPlainTrack.at(anchor.at);
        if self.is_loop
            && way.is_some_and(|way| world.network().along(way).start.heading.is_diagonal())
        {
            return Err(no_room);
        }
        let track = way.or_else(|| track_beside(world, anchor));
        let (start, tracks) = match track
            .and_then(|way| world.station_site(way, self.length, self.is_loop || self.tracks > 1))
        {
            Some(site) => site,
            None if way.is_some() => return Err(no_room),
            None => (Node::entering(anchor.at, Direction::EAST, anchor.level), 1),
        };
        Ok(self.template(world, start, tracks, anchor.at))
    }

    fn template(
        self,
        world: &World,
        start: Node,
        tracks_there: u8,
        named_for: TilePos,
    ) -> StationTemplate {
        let Self { is_loop, length, tracks, is_terminus, is_island, style } = self;
        StationTemplate {
            start,
            length,
            tracks: if is_loop { tracks_there + 1 } else { tracks.max(tracks_there) },
            is_terminus: is_terminus && !is_loop,
            layout: None,
            platforms: (!is_loop).then(|| Platforms {
                name: world.name_for_station(named_for),
                style,
                is_island,
            }),
        }
    }
}

/// A click that just misses open track means that track.
fn track_beside(world: &World, Anchor { at, level }: Anchor) -> Option<Way> {
    let network = world.network();
    let near: Vec<_> =
        TileRect::of(at).grown(1).tiles().flat_map(|at| network.on_tile(at)).collect();
    let found = near.iter().find(|&&&id| network[id].start.level == level)?;
    near.iter().all(|&&id| network[id].platform.is_none()).then(|| Way::new(**found, false))
}
