//! What can be seen of the railway: cars, crowds, gates, signals and reservations. Made only when drawn.

use ensen_world::track::{Bed, PieceId, Sides, SignalRule, Way};
use ensen_world::{CHUNK, Car, Crowd, Gate, Signal, TILE_METRES, TilePos, TileRect};
use glam::DVec3;

use crate::train::Run;
use crate::{Game, TrainId};

/// Where a car's bogies are, as a share of its length from its middle.
const BOGIE: f64 = 0.35;
/// A crossing closes for a train this far off, and further for each metre a second of its speed.
const WARNING_M: f64 = 60.0;
const WARNING_SECONDS: f64 = 10.0;
/// No piece reaches further than this many tiles from its first.
const LONGEST_PIECE: i32 = 26;

impl Game {
    /// The cars of every train near `area`, a `share` of the way from the last tick to this one.
    pub fn cars(&self, area: TileRect, share: f64) -> Vec<Car> {
        let is_near = |run: &Run| {
            let reach = (run.motion.traction.length / TILE_METRES) as i32 + 2;
            area.grown(reach)
                .contains(TilePos::containing(self.point(run, run.motion.position).truncate()))
        };
        let runs =
            self.train_ids().filter_map(|id| Some((id, self.run(id).filter(|run| is_near(run))?)));
        runs.flat_map(|(id, run)| self.formation(id, run, share)).collect()
    }

    pub fn cars_of(&self, id: TrainId, share: f64) -> Vec<Car> {
        self.run(id).into_iter().flat_map(|run| self.formation(id, run, share)).collect()
    }

    fn formation(&self, id: TrainId, run: &Run, share: f64) -> impl Iterator<Item = Car> {
        (0..run.formation.cars).map(move |index| self.car(id, run, index, share))
    }

    /// A train's leading car, heading the way that it goes.
    pub fn front_car(&self, id: TrainId, share: f64) -> Option<Car> {
        let run = self.run(id)?;
        let car = self.car(id, run, 0, share);
        let ahead =
            self.point(run, run.motion.position) - self.point(run, run.motion.position - 5.0);
        Some(Car { heading: car.heading * car.heading.dot(ahead.truncate()).signum(), ..car })
    }

    fn car(&self, id: TrainId, run: &Run, index: u8, share: f64) -> Car {
        let (stock, last) = (run.formation.stock(self.world.catalogue()), run.formation.cars - 1);
        let front = run.previous + (run.motion.position - run.previous) * share;
        let middle = front - (f64::from(index) + 0.5) * stock.car_length_m;
        let [ahead, behind] =
            [BOGIE, -BOGIE].map(|side| self.point(run, middle + side * stock.car_length_m));
        let in_formation = if run.is_turned { last - index } else { index };
        let is_tail_cab = in_formation == last && last > 0 && !stock.hauled;
        let along = if run.is_turned != is_tail_cab { behind - ahead } else { ahead - behind };
        let along = along / along.truncate().length();
        Car {
            train: id.into(),
            index,
            stock: run.formation.stock,
            has_cab: in_formation == 0 || is_tail_cab,
            livery: self
                .line(id.line)
                .or(self.service(id.line).map(|s| &s.line))
                .map_or([0; 3], |line| line.colour),
            position: ahead.midpoint(behind),
            heading: along.truncate(),
            climb: along.z,
        }
    }

    /// The point of a train's track at some position.
    fn point(&self, run: &Run, position: f64) -> DVec3 {
        let sections = run.motion.sections();
        let index = sections
            .partition_point(|section| section.end < position - 1e-6)
            .min(sections.len() - 1);
        let section = &sections[index];
        let piece = self.world.network().along(section.tag);
        piece.position((position - section.start()) / section.stretch.length)
    }

    /// Each station's, spread over its platforms from their middles outwards.
    pub fn crowds(&self, area: TileRect) -> Vec<Crowd> {
        /// People to a tile of platform at which each thickness begins.
        const THICKNESSES: [u32; 4] = [1, 5, 14, 36];
        let (network, mut crowds) = (self.world.network(), Vec::new());
        for (station, hub) in
            self.state.people.hubs().filter(|(_, hub)| area.grown(16).contains(hub.at))
        {
            let faces = network.at_station(station).iter().flat_map(|&id| {
                let sides = network[id].platform.map(|platform| platform.sides);
                let is_there = [sides != Some(Sides::Right), sides != Some(Sides::Left)];
                [false, true]
                    .into_iter()
                    .zip(is_there)
                    .filter(|side| side.1)
                    .map(move |side| Way::new(id, side.0))
            });
            let mut faces: Vec<Way> = faces.collect();
            faces.sort_by_key(|way| {
                std::cmp::Reverse((network[way.piece()].start.tile() - hub.at).length_squared())
            });
            let (people, count) = (self.crowd(station), faces.len() as u32);
            crowds.extend((0..).zip(faces).filter_map(|(index, way)| {
                let thickness =
                    THICKNESSES.iter().rposition(|&least| least <= (people + index) / count)?;
                Some(Crowd { way, thickness: thickness as u8 })
            }));
        }
        crowds
    }

    fn pieces_near(&self, area: TileRect) -> impl Iterator<Item = PieceId> {
        let chunks = area.intersection(self.world.area()).in_squares_of(CHUNK).tiles();
        chunks.flat_map(|chunk| self.world.chunk(chunk).pieces()).copied()
    }

    pub fn gates(&self, area: TileRect) -> Vec<Gate> {
        let crossings = self.pieces_near(area).filter(|&id| {
            let (piece, at) = (&self.world.network()[id], self.world.network()[id].start.tile());
            piece.bed == Bed::Ground
                && area.contains(at)
                && self.world.tile(at).is_some_and(|tile| tile.ground.is_road())
        });
        crossings
            .map(|piece| Gate { piece, closure: self.closure(piece).clamp(0.0, 1.0) as f32 })
            .collect()
    }

    /// Gates come down as a train that holds the crossing nears it, and rise as its rear draws away.
    fn closure(&self, crossing: PieceId) -> f64 {
        let run = |piece: PieceId| self.layout.holder(piece).and_then(|holder| self.run(holder));
        let coming = run(crossing).and_then(|run| {
            let section =
                run.motion.sections().iter().find(|section| section.tag.piece() == crossing)?;
            let warning = WARNING_M + WARNING_SECONDS * run.motion.speed;
            Some((warning - (section.start() - run.motion.position)) / (0.3 * warning))
        });
        let beyond = [false, true]
            .into_iter()
            .flat_map(|back| self.world.network().after(Way::new(crossing, back)));
        let going = beyond.filter_map(|way| {
            let motion = &run(way.piece())?.motion;
            let first = motion.sections().front().filter(|first| first.tag == *way)?;
            Some(1.0 - (motion.rear() - first.start()) / TILE_METRES)
        });
        going.chain(coming).fold(0.0, f64::max)
    }

    pub fn signals(&self, area: TileRect) -> Vec<Signal> {
        let pieces = self.pieces_near(area.grown(LONGEST_PIECE));
        let ways =
            pieces.flat_map(|piece| [false, true].map(|is_backward| Way::new(piece, is_backward)));
        let shown = ways.filter(|&way| {
            self.has_signal(way) && area.contains(self.world.network().along(way).end().tile())
        });
        shown.map(|way| Signal { way, is_clear: self.is_clear(way) }).collect()
    }

    /// Whether a signal stands at the end of a way. Automatic ones stand only where lines run.
    pub fn has_signal(&self, way: Way) -> bool {
        let (network, layout) = (self.world.network(), &self.layout);
        let is_run_over =
            layout.is_used(way) || (layout.is_platform(way) && layout.is_used(way.reversed()));
        network.rules(way).signal == SignalRule::Always
            || is_run_over
                && network
                    .after(way)
                    .iter()
                    .any(|&next| layout.is_used(next) && layout.has_signal(way, next))
    }

    /// Whether a train that has yet to pass holds the track beyond a signal.
    fn is_clear(&self, way: Way) -> bool {
        let run = self.layout.holder(way.piece()).and_then(|holder| self.run(holder));
        run.is_some_and(|run| {
            let sections = run.motion.sections();
            let before_last = sections.range(..sections.len() - 1);
            before_last
                .into_iter()
                .any(|section| section.tag == way && section.end >= run.motion.position)
        })
    }

    pub fn holder(&self, piece: PieceId) -> Option<TrainId> {
        self.layout.holder(piece)
    }

    /// The track that a train holds, from its rear.
    pub fn reservation(&self, id: TrainId) -> impl Iterator<Item = Way> {
        let sections = self.run(id).into_iter().flat_map(|run| run.motion.sections());
        sections
            .map(|section| section.tag)
            .filter(|way| self.world.network().get(way.piece()).is_some())
    }
}
