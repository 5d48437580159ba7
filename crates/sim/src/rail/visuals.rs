//! What can be seen of the railway: cars, gates, signals and reservations. Made only when drawn.

use ensen_world::track::{Bed, PieceId, SignalRule, Way};
use ensen_world::{CHUNK, Car, Gate, RAIL_TOP, RunsOn, Signal, TILE_METRES, TilePos, TileRect};
use glam::DVec3;

use super::RailView;
use crate::fleet::{Tie, Vehicle};
use crate::ids::VehicleId;
use crate::track::Run;

/// Where a car's bogies are, as a share of its length from its middle.
const BOGIE: f64 = 0.35;
/// A crossing closes for a train this far off, and further for each metre a second of its speed.
const WARNING_M: f64 = 60.0;
const WARNING_SECONDS: f64 = 10.0;
/// No piece reaches further than this many tiles from its first.
const LONGEST_PIECE: i32 = 26;

impl RailView<'_> {
    /// The cars of every train near `area`, a `share` of the way from the last tick to this one.
    pub fn cars(&self, area: TileRect, share: f64) -> Vec<Car> {
        let is_near = |run: &Run| {
            let reach = (run.motion.traction.length / TILE_METRES) as i32 + 2;
            area.grown(reach)
                .contains(TilePos::containing(self.point(run, run.motion.position).truncate()))
        };
        let near = self.fleet.iter().filter(|vehicle| vehicle.place.as_ref().is_some_and(is_near));
        let parts = near
            .flat_map(|it| [it].into_iter().chain(it.portion().map(|other| &self.fleet[other])));
        parts.flat_map(|vehicle| self.formation(vehicle, share)).collect()
    }

    pub fn cars_of(&self, id: VehicleId, share: f64) -> Vec<Car> {
        self.fleet.get(id).into_iter().flat_map(|vehicle| self.formation(vehicle, share)).collect()
    }

    fn formation(&self, vehicle: &Vehicle, share: f64) -> impl Iterator<Item = Car> {
        (0..vehicle.formation.cars + vehicle.formation.wagon_count() as u8).filter_map(
            move |index| Some(self.car(vehicle, self.run_of(vehicle.id)?, index, share)),
        )
    }

    /// A train's leading car, heading the way that it goes.
    pub fn front_car(&self, id: VehicleId, share: f64) -> Option<Car> {
        let run = self.run_of(id)?;
        let car = self.car(&self.fleet[id], run, 0, share);
        let ahead =
            self.point(run, run.motion.position) - self.point(run, run.motion.position - 5.0);
        Some(Car { heading: car.heading * car.heading.dot(ahead.truncate()).signum(), ..car })
    }

    /// Its own, or that of the train that carries it.
    pub fn run_of(&self, id: VehicleId) -> Option<&Run> {
        self.fleet.driver(id)?.place.as_ref()
    }

    /// How far behind the front of its train a vehicle begins, and whether it is turned.
    fn seat(&self, vehicle: &Vehicle, run: &Run) -> (f64, bool) {
        let Some(Tie::Carries { other, is_ahead, is_turned }) =
            self.fleet.driver(vehicle.id).and_then(|it| it.tie)
        else {
            return (0.0, run.is_turned);
        };
        let is_portion = other == vehicle.id;
        let behind =
            run.motion.traction.length - vehicle.formation.length_m(self.world.catalogue());
        let is_first = is_portion == (is_ahead != run.is_turned);
        (if is_first { 0.0 } else { behind }, run.is_turned != (is_portion && is_turned))
    }

    fn car(&self, vehicle: &Vehicle, run: &Run, index: u8, share: f64) -> Car {
        let (formation, catalogue) = (vehicle.formation, self.world.catalogue());
        let (stock, last) =
            (formation.stock(catalogue), formation.cars + formation.wagon_count() as u8 - 1);
        let (behind, is_turned) = self.seat(vehicle, run);
        // A tram of one car shows its red lamps behind, whichever end that is.
        let is_turned = is_turned && (last > 0 || stock.runs_on != RunsOn::Tramway);
        let in_formation = if is_turned { last - index } else { index };
        let number = usize::from(in_formation).checked_sub(formation.cars.into());
        let wagon = number.and_then(|number| formation.wagons(catalogue).nth(number));
        let length = wagon.map_or(stock.car_length_m, |(_, it)| it.length_m);
        let wagons_before: f64 =
            formation.wagons(catalogue).take(number.unwrap_or(0)).map(|(_, it)| it.length_m).sum();
        let from_head = f64::from(in_formation.min(formation.cars)) * stock.car_length_m
            + wagons_before
            + length / 2.0;
        let front = run.previous + (run.motion.position - run.previous) * share - behind;
        let middle =
            front - if is_turned { formation.length_m(catalogue) - from_head } else { from_head };
        let [ahead, behind] = [BOGIE, -BOGIE].map(|side| self.point(run, middle + side * length));
        let is_tail_cab = in_formation == last && last > 0 && !stock.hauled && wagon.is_none();
        let cargo = number.and_then(|number| *vehicle.wagon_loads.get(number)?).map(|load| load.0);
        let along = if is_turned != is_tail_cab { behind - ahead } else { ahead - behind };
        let along = along / along.truncate().length();
        Car {
            train: vehicle.id.0,
            index,
            stock: vehicle.formation.stock,
            has_cab: in_formation == 0 || is_tail_cab,
            wagon: wagon.map(|(kind, _)| (kind, cargo)),
            livery: self.lines.get(vehicle.duty.line).map_or([0; 3], |line| line.colour),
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
        let point =
            self.position(section.tag, (position - section.start()) / section.stretch.length);
        if section.tag.piece().is_lane() { point - DVec3::Z * RAIL_TOP } else { point }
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
    pub(crate) fn closure(&self, crossing: PieceId) -> f64 {
        let run =
            |piece: PieceId| self.usage().holder(piece).and_then(|holder| self.fleet.run(holder));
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
        let (network, usage) = (self.world.network(), self.usage());
        let is_run_over =
            usage.is_used(way) || (usage.is_platform(way) && usage.is_used(way.reversed()));
        network.rules(way).signal == SignalRule::Always
            || is_run_over
                && network
                    .after(way)
                    .iter()
                    .any(|&next| usage.is_used(next) && usage.has_signal(way, next))
    }

    /// Whether a train that has yet to pass holds the track beyond a signal.
    fn is_clear(&self, way: Way) -> bool {
        let run = self.usage().holder(way.piece()).and_then(|holder| self.fleet.run(holder));
        run.is_some_and(|run| {
            let sections = run.motion.sections();
            let before_last = sections.range(..sections.len() - 1);
            before_last
                .into_iter()
                .any(|section| section.tag == way && section.end >= run.motion.position)
        })
    }

    pub fn holder(&self, piece: PieceId) -> Option<VehicleId> {
        self.usage().holder(piece)
    }

    /// The track that a train holds, from its rear.
    pub fn reservation(self, id: VehicleId) -> impl Iterator<Item = Way> {
        let sections = self.fleet.run(id).into_iter().flat_map(|run| run.motion.sections());
        sections
            .map(|section| section.tag)
            .filter(move |way| self.world.network().get(way.piece()).is_some())
    }
}
