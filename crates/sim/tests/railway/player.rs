//! A few words to build and drive a railway with, and a log of what its trains did.

use ensen_sim::{
    Actor, ClockTime, Command, CommandError, Event, Formation, Game, Line, LineId, Stop,
    TICKS_PER_SECOND, Undo, VehicleId,
};
use ensen_world::track::{Node, PieceId, PlatformStyle};
use ensen_world::{Anchor, Direction, Order, Platforms, StationId, StationTemplate, TilePos};

use crate::inspector;

#[derive(Default)]
pub struct Log(pub Vec<(ClockTime, LineId, Event)>);

impl Log {
    pub fn arrivals(&self, of: VehicleId) -> Vec<(ClockTime, StationId, u8)> {
        let arrivals = self.0.iter().filter_map(|&(time, _, ref event)| match *event {
            Event::Arrived { vehicle: train, station, platform, .. } if train == of => {
                Some((time, station, platform))
            }
            _ => None,
        });
        arrivals.collect()
    }

    pub fn departures(&self, line: u16, from: StationId) -> Vec<ClockTime> {
        let is_meant =
            |event: &Event| matches!(*event, Event::Departed { station, .. } if station == from);
        self.0
            .iter()
            .filter(|(_, of, event)| of.0 == line && is_meant(event))
            .map(|(time, ..)| *time)
            .collect()
    }
}

pub type Outcome = Result<Option<Undo>, CommandError>;

pub trait Player {
    fn game(&mut self) -> &mut Game;

    fn build(&mut self, order: Order) -> Outcome {
        self.game().apply(Actor::PLAYER, &Command::Build(order))
    }

    /// As the window orders it, with time for any train to get out of the way.
    fn commission(&mut self, order: Order) -> Outcome {
        let outcome = self.game().apply(Actor::PLAYER, &Command::Commission(order))?;
        self.run_until(|game| game.works().is_empty());
        assert!(self.game().news().all(|news| news.story != ensen_sim::Story::WorkDropped));
        Ok(outcome)
    }

    /// Every line can run, and every train gets to several stations.
    fn check_service(&mut self) {
        let log = self.run(1500);
        let game = self.game();
        assert_eq!(game.rail().broken_lines().collect::<Vec<_>>(), []);
        assert!(game.fleet().ids().all(|train| log.arrivals(train).len() > 2));
    }

    fn anchor(&mut self, at: (i32, i32)) -> Anchor {
        Anchor { at: at.into(), level: self.game().world().ground_level(at.into()).unwrap_or(0) }
    }

    fn lay(&mut self, from: (i32, i32), to: (i32, i32), is_double: bool) -> Outcome {
        let (from, to) = (self.anchor(from), self.anchor(to));
        let pieces =
            self.game().world().find_track(from, to, ensen_world::TrackWish::usual(is_double))?;
        self.build(Order::Track(pieces))
    }

    fn template(&mut self, name: Option<&str>, at: (i32, i32), length: u8, tracks: u8) -> Outcome {
        let start = Node::entering(at.into(), Direction::EAST, self.anchor(at).level);
        let platforms = name.map(|name| Platforms {
            name: name.into(),
            style: PlatformStyle::Open,
            is_island: false,
        });
        self.build(Order::Station(StationTemplate {
            layout: None,
            start,
            length,
            tracks,
            is_terminus: false,
            platforms,
        }))
    }

    /// Four tiles long, eastwards from `at`.
    fn station(&mut self, name: &str, at: (i32, i32), tracks: u8) -> Outcome {
        self.template(Some(name), at, 4, tracks)
    }

    fn passing_loop(&mut self, at: (i32, i32)) -> Outcome {
        self.template(None, at, 5, 2)
    }

    fn id(&mut self, name: &str) -> StationId {
        self.game().world().stations().find(|(_, station)| station.name == name).unwrap().0
    }

    fn piece(&mut self, at: (i32, i32)) -> PieceId {
        self.game().world().network().on_tile(TilePos::from(at))[0]
    }

    fn line_with(
        &mut self,
        stops: &[&str],
        trains: u16,
        change: impl FnOnce(&mut Line),
    ) -> Outcome {
        let stops = stops.iter().map(|name| Stop::at(self.id(name))).collect();
        let formation = Formation::new(0, 4);
        let name = format!("Test {}", self.game().next_line().0);
        let mut line = Line { trains, ..Line::new(name, [0; 3], stops, formation) };
        change(&mut line);
        let id = self.game().next_line();
        self.game().apply(Actor::PLAYER, &Command::SetLine(id, Some(line)))
    }

    fn open_line(&mut self, stops: &[&str], trains: u16) {
        self.line_with(stops, trains, |_| {}).unwrap();
    }

    /// Runs for some seconds of train time, with an inspection after every few ticks.
    fn run(&mut self, seconds: u64) -> Log {
        let (game, mut log) = (self.game(), Log::default());
        for tick in 0..seconds * TICKS_PER_SECOND {
            game.tick();
            for event in game.events() {
                if let Event::Arrived { vehicle, .. } | Event::Departed { vehicle, .. } = *event {
                    log.0.push((
                        game.clock().now(),
                        game.fleet()[vehicle].duty.pattern,
                        event.clone(),
                    ));
                }
            }
            if tick % 2 == 0 {
                inspector::check_no_overlap(game);
            }
            if tick % 100 == 3 {
                inspector::check_tracks_are_unbroken(game);
            }
        }
        inspector::check_reservations(game);
        log
    }

    /// Hours on the clock, with no inspection.
    fn pass(&mut self, hours: i64) {
        let game = self.game();
        let end = game.clock().now() + hours * 3600;
        while game.clock().now() < end {
            game.tick();
        }
    }

    fn run_until(&mut self, is_done: impl Fn(&Game) -> bool) {
        let game = self.game();
        for _ in 0..20_000 {
            game.tick();
            if is_done(game) {
                return;
            }
        }
        panic!("it never happened");
    }

    /// How far east a train's first car is.
    fn east(&mut self, train: VehicleId) -> f64 {
        east(self.game(), train)
    }
}

pub fn east(game: &Game, train: VehicleId) -> f64 {
    game.rail().front_car(train, 1.0).map_or(f64::NAN, |car| car.position.x)
}

impl Player for Game {
    fn game(&mut self) -> &mut Game {
        self
    }
}
