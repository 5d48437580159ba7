//! The sprites of structures, track and cars: which look each has, and where it stands.

use ensen_world::road::DeckBed;
use std::f64::consts::TAU;

use ensen_art::{Colour, Dress};
use ensen_world::track::{Bed, Node, Piece, PieceId, Shape};
use ensen_world::{
    Car, Crowd, Fixture, FixtureKind, Gate, Motor, RAIL_TOP, Signal, Structure, Tile, TilePos,
};
use glam::{DVec2, DVec3};

use crate::crags::has_crags;
use crate::looks::{Art, HEADINGS, Look, ModelLook, PITCHES_PER_STEP, Span, TrackLook};
use crate::{Projection, Scene, Sheer};

pub(crate) const UNDER_DECK: f64 = -0.4;
/// From raised to lowered.
const GATE_FRAMES: u8 = 6;
/// Steps in one sprite of a pier.
const PIER_STEPS: u8 = 6;
/// A shadow fades out before it falls further than this many steps.
pub(crate) const LONGEST_DROP: u8 = 12;

/// What a sprite is a picture of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Owner {
    Land(TilePos),
    Trees(TilePos),
    /// By its north-west tile.
    Structure(TilePos),
    Track(PieceId),
    /// One deck of a road's bridge or tunnel.
    Road(TilePos),
    Car {
        train: u32,
        index: u8,
    },
}

#[derive(Clone, Copy, Debug)]
pub struct Placement {
    pub look: Look,
    /// Of the look's origin, in world space.
    pub position: DVec3,
    pub owner: Owner,
}

/// Every sprite of a scene but those of its tiles, in view or not.
pub fn placements(scene: &Scene, art: &Art, projection: &Projection) -> Vec<Placement> {
    let things = Things { scene, art, projection };
    let mut all: Vec<_> = scene.world.structures().filter_map(|s| things.structure(s)).collect();
    for (id, piece) in scene.world.network().pieces() {
        things.track(id, piece, |placement| all.push(placement));
    }
    for span in scene.world.spans() {
        span.decks().for_each(|deck| things.deck(&span, deck, |placement| all.push(placement)));
    }
    all.extend(scene.world.tramways().filter_map(|(at, _)| things.tramway(at)));
    if has_crags(projection.zoom()) {
        scene.world.area().tiles().for_each(|at| things.crags(at, |placement| all.push(placement)));
    }
    all.extend(scene.cars.iter().filter_map(|car| things.car(car)));
    all.extend(things.bystanders());
    all
}

#[derive(Clone, Copy)]
pub(crate) struct Things<'a> {
    pub scene: &'a Scene<'a>,
    pub art: &'a Art,
    pub projection: &'a Projection,
}

impl<'a> Things<'a> {
    #[inline]
    pub fn is_animated(&self, structure: &Structure) -> bool {
        self.art.structures[usize::from(structure.kind.0)].frames > 1
    }

    #[inline(always)]
    pub fn structure(&self, structure: &Structure) -> Option<Placement> {
        self.building(structure, self.scene.sheer >= Sheer::Buildings)
    }

    #[inline(always)]
    fn building(&self, structure: &Structure, is_sheer: bool) -> Option<Placement> {
        let kind = self.art.structures[usize::from(structure.kind.0)];
        let quarters = structure.facing as u8 + self.projection.rotation().quarters();
        let frame = match kind.frames {
            0 | 1 => 0,
            frames => {
                ((self.scene.seconds * f64::from(kind.pace)) as u64 % u64::from(frames)) as u8
            }
        };
        let dress = Dress { variant: structure.variant % kind.colourings, frame, livery: None };
        let catalogue = self.scene.world.catalogue();
        let draught = if catalogue.structure(structure.kind).floats { 0.5 } else { 0.0 };
        self.scene.shows(structure.level).then(|| Placement {
            look: Look::Model(ModelLook {
                dress,
                is_sheer,
                ..ModelLook::new(kind.model, quarters * (HEADINGS / 4))
            }),
            position: structure
                .footprint(catalogue)
                .centre()
                .extend(f64::from(structure.level) - draught),
            owner: Owner::Structure(structure.at),
        })
    }

    pub fn car(&self, car: &Car) -> Option<Placement> {
        let model = match car.wagon {
            Some((wagon, cargo)) => {
                let models = &self.art.wagons[usize::from(wagon)];
                models.iter().find(|it| it.0 == cargo).unwrap_or(&models[0]).1
            }
            None => self.art.stock[usize::from(car.stock)][usize::from(car.has_cab)],
        };
        let look = ModelLook {
            dress: Dress { livery: Some(Colour(car.livery)), ..Dress::default() },
            pitch: (car.climb * PITCHES_PER_STEP).round() as i8,
            ..ModelLook::new(model, self.heading(car.heading))
        };
        self.scene.shows((car.position.z + RAIL_TOP + 1e-6).floor() as i16).then_some(Placement {
            look: Look::Model(look),
            position: car.position + DVec3::Z * RAIL_TOP,
            owner: Owner::Car { train: car.train, index: car.index },
        })
    }

    /// All that moves or changes but cars and animations: signals, crowds, gates, street traffic,
    /// and what is only planned.
    pub fn bystanders(self) -> impl Iterator<Item = Placement> {
        let Scene { signals, crowds, gates, motors, fixtures, planned, .. } = self.scene;
        let signals = signals.iter().filter_map(move |signal| self.signal(signal));
        let crowds = crowds.iter().filter_map(move |crowd| self.crowd(crowd));
        signals
            .chain(crowds)
            .chain(gates.iter().filter_map(move |gate| self.gate(gate)))
            .chain(motors.iter().filter_map(move |motor| self.motor(motor)))
            .chain(fixtures.iter().filter_map(move |fixture| self.fixture(fixture)))
            .chain(planned.iter().filter_map(move |structure| self.building(structure, false)))
    }

    fn fixture(&self, fixture: &Fixture) -> Option<Placement> {
        let model = match fixture.kind {
            FixtureKind::Concourse(size) => *self.art.railway.concourses.get(usize::from(size))?,
            FixtureKind::Entrance => self.art.railway.entrance,
            FixtureKind::Crane => self.art.railway.crane,
            FixtureKind::Heap(cargo, size) => {
                *self.art.heaps.get(usize::from(cargo.0))?.get(usize::from(size))?
            }
            FixtureKind::Stop(size) => *self.art.trams.stops.get(usize::from(size))?,
            FixtureKind::Queue(size) => *self.art.trams.queues.get(usize::from(size))?,
            FixtureKind::Crossover(lane, is_left) => {
                return self.crossover(lane.at, (lane.heading, is_left));
            }
        };
        let is_sheer = self.scene.sheer >= Sheer::Buildings;
        self.scene.shows(fixture.position.z.round() as i16).then(|| Placement {
            look: Look::Model(ModelLook {
                is_sheer,
                ..ModelLook::new(model, self.heading(fixture.heading))
            }),
            position: fixture.position,
            owner: fixture.piece.map_or(
                Owner::Land(TilePos::containing(fixture.position.truncate())),
                Owner::Track,
            ),
        })
    }

    fn gate(&self, gate: &Gate) -> Option<Placement> {
        let piece = &self.scene.world.network()[gate.piece];
        let lamp = if gate.closure > 0.0 { 1 + (self.scene.seconds * 2.0) as u64 % 2 } else { 0 };
        let frame = (gate.closure * f32::from(GATE_FRAMES - 1)).round() as u8;
        let heading = self.heading(piece.start.heading.step().as_dvec2()) % (HEADINGS / 2);
        self.scene.shows(piece.start.level).then(|| Placement {
            look: Look::Model(ModelLook {
                dress: Dress { variant: lamp as u8, frame, livery: None },
                ..ModelLook::new(self.art.railway.gates, heading)
            }),
            position: piece.position(0.5),
            owner: Owner::Track(gate.piece),
        })
    }

    fn motor(&self, motor: &Motor) -> Option<Placement> {
        // Of sixteen, three are lorries.
        let (model, colourings) = self.art.motors[usize::from(motor.luck % 16 < 3)];
        let look = ModelLook {
            dress: Dress { variant: motor.luck / 16 % colourings, ..Dress::default() },
            pitch: ((motor.climb * 2.0).round() * PITCHES_PER_STEP / 2.0) as i8,
            ..ModelLook::new(model, self.heading(motor.heading) & !1)
        };
        self.scene.shows(motor.position.z.ceil() as i16).then(|| Placement {
            look: Look::Model(look),
            position: motor.position,
            owner: Owner::Land(TilePos::containing(motor.position.truncate())),
        })
    }

    fn crowd(&self, crowd: &Crowd) -> Option<Placement> {
        let piece = self.scene.world.network().along(crowd.way);
        let model = *self.art.railway.crowds.get(usize::from(crowd.thickness))?;
        let line = piece.centreline();
        self.scene.shows(piece.start.level).then(|| Placement {
            look: Look::Model(ModelLook::new(model, self.heading(line.at(line.length() / 2.0).1))),
            position: piece.position(0.5),
            owner: Owner::Track(crowd.way.piece()),
        })
    }

    fn signal(&self, signal: &Signal) -> Option<Placement> {
        let end = self.scene.world.network().along(signal.way).end();
        let ahead = end.heading.step().as_dvec2().normalize();
        let model = self.art.railway.signals[usize::from(signal.is_clear)];
        self.scene.shows(end.level).then(|| Placement {
            look: Look::Model(ModelLook::new(model, self.heading(ahead))),
            position: end.position() - (ahead * 0.08 + ahead.perp() * 0.26).extend(0.0),
            owner: Owner::Track(signal.way.piece()),
        })
    }

    /// A piece itself, its piers, and whatever stands at its ends.
    pub fn track(&self, id: PieceId, piece: &Piece, mut place: impl FnMut(Placement)) {
        if !self.scene.shows(piece.levels().0) {
            return;
        }
        let mut place =
            |look, position| place(Placement { look, position, owner: Owner::Track(id) });
        let under = self.scene.world.tile(piece.start.tile());
        let ground = under.map_or(piece.start.level, |tile| tile.base.max(tile.water));
        let drop = (piece.start.level - ground).clamp(0, LONGEST_DROP.into()) as u8;
        let is_crossing =
            piece.bed == Bed::Ground && under.is_some_and(|tile| tile.ground.is_road());
        let span = (piece.bed == Bed::Bridge).then(|| match drop {
            ..=4 if self.is_long_bridge(piece) => Span::Truss,
            ..=4 => Span::Girder,
            _ if is_between_piers(piece.start.tile()) => Span::Crown,
            _ => Span::Springing,
        });
        let look = TrackLook {
            span,
            has_wire: piece.bed != Bed::Tunnel && !piece.is_unwired,
            has_mast: !piece.is_unwired
                && !is_crossing
                && span != Some(Span::Truss)
                && self.needs_mast(piece),
            heading: self.projection.direction(piece.start.heading),
            shape: piece.shape,
            rise: piece.rise,
            bed: piece.bed,
            platform: piece.platform.map(|platform| (platform.style, platform.sides)),
            is_crossing,
            drop,
        };
        place(Look::Track(look), piece.start.position());
        if matches!(piece.bed, Bed::Viaduct | Bed::Bridge) {
            self.piers(piece, &mut place);
        }
        for outwards in [piece.end(), piece.start.reversed()] {
            if let Some(look) = self.at_end(piece, outwards) {
                place(Look::Model(look), outwards.position());
            }
        }
    }

    fn is_long_bridge(&self, piece: &Piece) -> bool {
        const TILES: usize = 6;
        let network = self.scene.world.network();
        let onwards = |from: Node| {
            network
                .straight_on(from)
                .take(TILES)
                .take_while(|way| network[way.piece()].bed == Bed::Bridge)
                .count()
        };
        onwards(piece.end()) + onwards(piece.start.reversed()) >= TILES
    }

    /// On every third tile of a straight and on every longer piece, but not among switches.
    fn needs_mast(&self, piece: &Piece) -> bool {
        let (at, step) = (piece.start.tile(), piece.start.heading.step());
        let is_due = piece.shape != Shape::UNIT || if step.x == 0 { at.y } else { at.x } % 3 == 0;
        let network = self.scene.world.network();
        let is_alone = || {
            let others =
                network.on_tile(TilePos::containing(piece.position(0.5).truncate())).iter();
            others.map(|&id| &network[id]).all(|other| other == piece || other.adjoins(piece))
        };
        is_due && piece.bed != Bed::Tunnel && piece.platform.is_none() && is_alone()
    }

    fn at_end(&self, piece: &Piece, outwards: Node) -> Option<ModelLook> {
        let (network, models) = (self.scene.world.network(), &self.art.railway);
        let facing = |node: Node| self.heading(node.heading.step().as_dvec2());
        let onwards = network.leaving(outwards);
        if onwards.is_empty() {
            let joins_tramway = self
                .scene
                .world
                .track_from((outwards.tile(), outwards.heading.opposite()))
                .is_some();
            return (!joins_tramway).then(|| ModelLook::new(models.buffer_stop, facing(outwards)));
        }
        let comes_out = onwards.iter().any(|way| network[way.piece()].bed != Bed::Tunnel);
        (piece.bed == Bed::Tunnel && comes_out)
            .then(|| ModelLook::new(models.portal, facing(outwards.reversed())))
    }

    /// About one for each tile, wherever no road or other track is in the way.
    fn piers(&self, piece: &Piece, place: &mut impl FnMut(Look, DVec3)) {
        let (world, line) = (self.scene.world, piece.centreline());
        let count = line.length().round();
        for pier in 0..count as u32 {
            let share = (f64::from(pier) + 0.5) / count;
            let top = piece.position(share) + DVec3::Z * UNDER_DECK;
            let at = TilePos::containing(top.truncate());
            let Some(tile) = world.tile(at) else { continue };
            let is_below = |id: &PieceId| {
                let other = &world.network()[*id];
                other.bed != Bed::Tunnel && other.levels().1 < piece.levels().0 - 1
            };
            let is_skipped_span = piece.bed == Bed::Bridge && is_between_piers(at);
            if is_skipped_span
                || tile.ground.is_road()
                || world.network().on_tile(at).iter().any(is_below)
                || world
                    .decks_on(at)
                    .any(|(deck, bed)| bed != DeckBed::Tunnel && deck.high() < piece.levels().0)
            {
                continue;
            }
            let heading = self.heading(line.at(share * line.length()).1) % (HEADINGS / 2);
            column(top, tile, heading, place);
        }
    }

    /// The nearest of a model's headings to a direction in the world.
    pub(crate) fn heading(&self, world: DVec2) -> u8 {
        let turns = self.projection.to_view(world).to_angle() / TAU;
        (turns * f64::from(HEADINGS)).round().rem_euclid(HEADINGS.into()) as u8
    }
}

/// A pier from `top` down to the land or the water.
pub(crate) fn column(mut top: DVec3, tile: Tile, heading: u8, place: &mut impl FnMut(Look, DVec3)) {
    let foot = f64::from(tile.base).max(f64::from(tile.water) - 0.5);
    while top.z > foot {
        let left = (top.z - foot).ceil();
        let steps = left.min(PIER_STEPS.into());
        let drop = (left - steps).min(PIER_STEPS.into());
        place(Look::Pier { heading, steps: steps as u8, drop: drop as u8 }, top);
        top.z -= steps;
    }
}

fn is_between_piers(at: TilePos) -> bool {
    (at.x + at.y) % 2 == 1
}
