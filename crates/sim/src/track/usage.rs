//! What signalling knows of each piece of track: its physics, what it fouls, which lines use it in
//! which direction, and who holds it. All of it is derived from the rest of the state.

use ensen_world::track::{Network, Piece, PieceId, Shape, SignalRule, Way};
use smallvec::SmallVec;

use super::lanes::{self, Lanes};
use super::path::Links;
use crate::dynamics::Stretch;
use crate::ids::{LineId, VehicleId};
use crate::places::{Gateway, SpeedLimit};
use crate::rules::{ScenarioRules, Side};

/// Tiles between automatic signals on plain line.
const BLOCK_TILES: i32 = 6;

#[derive(Clone, Debug, Default)]
struct Track {
    stretch: Stretch,
    /// With how often the piece is in that train's path.
    holder: Option<(VehicleId, u8)>,
    /// Legs that run over it, as laid and against that.
    legs: [u32; 2],
    signals: [SignalRule; 2],
    /// Whether a block would end here on plain line.
    ends_block: [bool; 2],
    is_platform: bool,
    fouls: SmallVec<PieceId, 4>,
}

#[derive(Clone, Debug, Default)]
pub struct TrackUsage {
    tracks: Vec<Track>,
    no_track: Track,
    /// For each piece, the line of each leg that runs over it, in order.
    lines: Vec<SmallVec<LineId, 4>>,
    lanes: Lanes,
    pub(super) links: Links,
    side: Side,
    speed_limits: Vec<SpeedLimit>,
    pub(crate) gateways: Vec<Gateway>,
}

fn direction(way: Way) -> usize {
    usize::from(way.is_backward())
}

/// Signals stand on a grid, so that they need no memory and stay put when track changes elsewhere.
fn ends_block(piece: &Piece) -> bool {
    let (from, to) = (piece.start.tile(), piece.end().tile());
    let block = |x: i32, y: i32| {
        if piece.start.heading.step().x == 0 { y } else { x }.div_euclid(BLOCK_TILES)
    };
    matches!(piece.shape, Shape::Straight { .. }) && block(from.x, from.y) != block(to.x, to.y)
}

impl TrackUsage {
    pub(crate) fn of(network: &Network, rules: &ScenarioRules) -> Self {
        let (speed_limits, gateways) = (rules.speed_limits.clone(), rules.gateways.clone());
        let mut usage = Self { side: rules.keep, speed_limits, gateways, ..Self::default() };
        network.pieces().for_each(|(id, _)| usage.read(network, id));
        usage
    }

    pub(crate) fn side(&self) -> Side {
        self.side
    }

    /// Catches up with a piece that was laid, changed or lifted.
    pub(crate) fn update(&mut self, network: &Network, id: PieceId) {
        self.links = Links::default();
        let before = self.slot(id).fouls.clone();
        self.read(network, id);
        for other in before.into_iter().chain(self.track(id).fouls.clone()) {
            self.read(network, other);
        }
    }

    /// In metres a second.
    fn local_limit(&self, piece: &Piece) -> f64 {
        let ends = [piece.start.tile(), piece.end().reversed().tile()];
        let limits =
            self.speed_limits.iter().filter(|it| ends.iter().any(|&at| it.area().contains(at)));
        limits.map(|it| f64::from(it.kmh) / 3.6).fold(f64::INFINITY, f64::min)
    }

    fn read(&mut self, network: &Network, id: PieceId) {
        let local_limit = network.get(id).map_or(f64::INFINITY, |piece| self.local_limit(piece));
        let track = self.slot(id);
        let Track { holder, legs, .. } = *track;
        *track =
            network.get(id).map_or(Track { holder, legs, ..Track::default() }, |piece| Track {
                stretch: Stretch {
                    length: piece.length_m(),
                    limit: piece.speed_limit().min(local_limit),
                    gradient: piece.gradient(),
                },
                holder,
                legs,
                signals: piece.rules.map(|rules| rules.signal),
                ends_block: [ends_block(piece), ends_block(&piece.reversed())],
                is_platform: piece.platform.is_some(),
                fouls: network.fouling(id),
            });
    }

    /// A train that is adrift still remembers track that is gone.
    pub(crate) fn make_room_for(&mut self, ways: &[Way]) {
        if let Some(last) = ways.iter().filter(|way| !way.piece().is_lane()).max() {
            self.slot(last.piece());
        }
    }

    fn slot(&mut self, id: PieceId) -> &mut Track {
        let index = id.0 as usize;
        if index >= self.tracks.len() {
            self.tracks.resize(index + 1, Track::default());
            self.lines.resize(index + 1, SmallVec::new());
        }
        &mut self.tracks[index]
    }

    /// A lane has that of no track at all.
    #[inline]
    fn track(&self, id: PieceId) -> &Track {
        self.tracks.get(id.0 as usize).unwrap_or(&self.no_track)
    }

    /// Whether any bus or tram is out.
    #[inline]
    pub(crate) fn has_road_users(&self) -> bool {
        !self.lanes.is_empty()
    }

    #[inline]
    pub fn stretch(&self, way: Way) -> Stretch {
        if let Some(lane) = way.lane() {
            return lanes::stretch(lane);
        }
        let stretch = self.track(way.piece()).stretch;
        Stretch {
            gradient: if way.is_backward() { -stretch.gradient } else { stretch.gradient },
            ..stretch
        }
    }

    #[inline]
    pub fn length(&self, ways: &[Way]) -> f64 {
        ways.iter().map(|&way| self.stretch(way).length).sum()
    }

    pub fn tiles(&self, id: PieceId) -> f64 {
        self.track(id).stretch.length / ensen_world::TILE_METRES
    }

    pub fn is_platform(&self, way: Way) -> bool {
        self.track(way.piece()).is_platform
    }

    pub(crate) fn add_use(&mut self, line: LineId, ways: &[Way]) {
        for &way in ways {
            if way.piece().is_lane() {
                self.lanes.add_use(line, way);
                continue;
            }
            self.slot(way.piece()).legs[direction(way)] += 1;
            let lines = &mut self.lines[way.piece().0 as usize];
            lines.insert(lines.partition_point(|&other| other < line), line);
        }
    }

    pub(crate) fn remove_use(&mut self, line: LineId, ways: &[Way]) {
        for &way in ways {
            if way.piece().is_lane() {
                self.lanes.remove_use(line, way);
                continue;
            }
            self.slot(way.piece()).legs[direction(way)] -= 1;
            let lines = &mut self.lines[way.piece().0 as usize];
            lines.remove(lines.partition_point(|&other| other < line));
        }
    }

    pub fn lines_on(&self, id: PieceId) -> &[LineId] {
        self.lines.get(id.0 as usize).map_or_else(|| self.lanes.lines_on(id), |lines| lines)
    }

    #[inline]
    pub fn is_used(&self, way: Way) -> bool {
        self.tracks
            .get(way.piece().0 as usize)
            .map_or_else(|| self.lanes.is_used(way), |track| track.legs[direction(way)] > 0)
    }

    /// Whether a train can wait on a way without standing in the path of opposing or crossing ones.
    #[inline]
    pub fn is_refuge(&self, way: Way) -> bool {
        if way.piece().is_lane() {
            return self.lanes.is_refuge(way);
        }
        let is_idle = |other: &PieceId| self.track(*other).legs == [0; 2];
        !self.is_used(way.reversed()) && self.track(way.piece()).fouls.iter().all(is_idle)
    }

    /// Whether a signal stands between `way` and `next`.
    #[inline]
    pub fn has_signal(&self, way: Way, next: Way) -> bool {
        let track = self.track(way.piece());
        match (track.signals[direction(way)], track.is_platform, self.is_platform(next)) {
            (SignalRule::Always, ..) => true,
            (SignalRule::Never, ..) | (_, true, true) => false,
            (_, true, false) => true,
            (_, false, at_platform) => {
                (track.ends_block[direction(way)] || at_platform || !self.is_refuge(next))
                    && self.is_refuge(way)
            }
        }
    }

    pub fn is_signal_removed(&self, way: Way) -> bool {
        self.track(way.piece()).signals[direction(way)] == SignalRule::Never
    }

    #[inline]
    pub fn holder(&self, id: PieceId) -> Option<VehicleId> {
        match self.tracks.get(id.0 as usize) {
            Some(track) => track.holder.map(|(train, _)| train),
            None => id.is_lane().then(|| self.lanes.holder(id))?,
        }
    }

    /// A way's piece, and those that foul it: all that must be free for a train to take it.
    #[inline]
    pub fn needs(&self, way: Way) -> impl Iterator<Item = PieceId> + Clone {
        std::iter::once(way.piece()).chain(self.track(way.piece()).fouls.iter().copied())
    }

    /// A piece that another holds stays that one's. Only portions that share a platform ask for one.
    #[inline]
    pub(crate) fn reserve(&mut self, id: PieceId, train: VehicleId) {
        if id.is_lane() {
            return self.lanes.reserve(id, train);
        }
        let holder = self.slot(id).holder.get_or_insert((train, 0));
        holder.1 = holder.1.saturating_add((holder.0 == train).into());
    }

    #[inline]
    pub(crate) fn release(&mut self, id: PieceId, train: VehicleId) {
        let Some(Track { holder, .. }) = self.tracks.get_mut(id.0 as usize) else {
            return self.lanes.release(id, train);
        };
        if let Some((own, times)) = holder.filter(|held| held.0 == train) {
            *holder = (times > 1).then(|| (own, times - 1));
        }
    }
}
