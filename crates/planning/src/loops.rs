//! Loops with no station, and making them places where trains can be timed to wait.

use ensen_sim::track::{Leg, holds};
use ensen_sim::{Command, Game, Line, LineId, Stop};
use ensen_world::track::{Network, PieceId, Shape, Way};
use ensen_world::{Order, StationId, TilePos};

#[derive(Clone, Debug, PartialEq)]
pub struct Loop {
    /// The line's stop before it.
    pub after: usize,
    pub at: TilePos,
    /// Whether the track that leads to it is used both ways.
    pub is_on_single_track: bool,
    /// The longest straight of each of its tracks.
    pieces: Vec<PieceId>,
}

/// The tracks that part after a way and come together again, with no platform and no switch between.
fn tracks_after(way: Way, network: &Network) -> Vec<Vec<Way>> {
    let choices = Some(network.after(way)).filter(|ways| ways.len() > 1).unwrap_or_default();
    let mut runs: Vec<Vec<Way>> = choices.iter().map(|&next| network.plain_run(next)).collect();
    let end = |run: &[Way]| run.last().map(|&way| network.along(way).end());
    let ends: Vec<_> = runs.iter().map(|run| end(run)).collect();
    runs.retain(|run| ends.iter().filter(|&&it| it == end(run)).count() > 1);
    runs.retain(|run| run.iter().all(|way| network[way.piece()].platform.is_none()));
    runs
}

impl Loop {
    /// Those that a line passes on its way out, and that hold its trains.
    pub fn along(game: &Game, id: LineId) -> Vec<Self> {
        let Some((service, Ok(route))) = game.rail().service(id).map(|it| (it, &it.route)) else {
            return Vec::new();
        };
        let metres = service.line.formation.length_m(game.world().catalogue());
        let legs = (0..service.line.legs_out())
            .map(|stop| (stop, &route.legs[(stop + 1) % route.legs.len()][0]));
        legs.flat_map(|(stop, leg)| Self::on_leg(game, leg, stop, metres)).collect()
    }

    fn on_leg(game: &Game, leg: &Leg, after: usize, metres: f64) -> Vec<Self> {
        let network = game.world().network();
        let is_plain = |way: &Way| {
            network[way.piece()].shape == Shape::UNIT
                && network[way.piece()].rise == 0
                && network.fouling(way.piece()).is_empty()
        };
        let straight = |run: &Vec<Way>| {
            let longest = run.split(|way| !is_plain(way)).max_by_key(|part| part.len())?;
            (holds(network.length_m(longest), metres))
                .then(|| longest.iter().map(|way| way.piece()).collect::<Vec<_>>())
        };
        let pairs = leg
            .ways
            .array_windows()
            .filter(|pair: &&[Way; 2]| pair.iter().all(|way| network.get(way.piece()).is_some()));
        let found = pairs.filter_map(|&[way, next]| {
            let tracks = Some(tracks_after(way, network))
                .filter(|runs| runs.iter().any(|run| run[0] == next))?;
            let straights = Some(Vec::from_iter(tracks.iter().filter_map(straight)))
                .filter(|it| it.len() > 1)?;
            let at = network[straights[0][straights[0].len() / 2]].start.tile();
            let mut pieces = straights.concat();
            pieces.sort_unstable();
            Some(Self {
                after,
                at,
                is_on_single_track: game.rail().usage().is_used(way.reversed()),
                pieces,
            })
        });
        found.collect()
    }

    /// Names its tracks as sidings, for nothing. Gives the id that their station will have.
    pub fn naming(&self, game: &Game) -> (Command, StationId) {
        let order = Order::Sidings(self.pieces.clone(), game.world().name_for_station(self.at));
        (Command::Build(order), StationId(game.world().next_ids().station))
    }
}

/// Has a line wait at a station between two of its stops, with its doors shut.
pub(crate) fn add_wait(line: &mut Line, after: usize, station: StationId) {
    line.stops.insert(after + 1, Stop { dwell: Some(0), is_wait_only: true, ..Stop::at(station) });
}
