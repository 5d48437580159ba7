//! The commands of a version 1 script's `Do`, and how they become today's.
//!
//! There, an undo was a `Revert` that carried its own effect and price. That is only ever compared
//! with what the script's own commands can take back.

use std::collections::BTreeMap;

use ensen_sim::{Actor, Effect, Game, History, Hold, Line, LineId, ScenarioRules};
use ensen_world::generate::TownPlan;
use ensen_world::track::{Piece, PieceId, SignalRule, Way};
use ensen_world::{
    CompanyId, Dab, Edit, Facing, Height, Paste, StationId, StationTemplate, Structure,
    StructureId, TilePos, TileRect,
};
use serde::Deserialize;

#[derive(Deserialize)]
pub(super) enum Command {
    Build(Order),
    SetLine(LineId, Option<Line>),
    Hold(TrainId, bool),
    Reverse(TrainId),
    Withdraw(TrainId),
    SetBrief(Box<ScenarioRules>),
    BuyLand(TileRect),
    SellLand(TileRect),
    Borrow(i64),
    SetFares(u16),
    Revert(Box<Planned>),
}

#[derive(Clone, Deserialize)]
pub(super) enum Order {
    Track(Vec<Piece>),
    Yard(StationTemplate),
    Rename(StationId, String),
    Lift(PieceId),
    Demolish { area: TileRect, underground: bool },
    Signal(Way, SignalRule),
    OneWay(Way, bool),
    Brush(Dab),
    Raise { first: Building, last: TilePos },
    Sell(TilePos),
    Plant { species: u8, area: TileRect },
    Road { from: TilePos, to: TilePos },
    FoundTown(TownPlan),
    NameTown(TilePos, Option<String>),
    Paste(Paste),
}

#[derive(Clone, Copy, Deserialize)]
pub(super) struct Building {
    at: TilePos,
    level: Height,
    kind: StructureId,
    facing: Facing,
    variant: u8,
    is_owned: bool,
}

#[derive(Clone, Copy, Deserialize)]
pub(super) struct TrainId {
    line: LineId,
    number: u16,
}

#[derive(Deserialize)]
pub(super) enum Planned {
    Edit(Edit),
    Line { new: Option<Line>, price: i64 },
    Brief { new: Box<ScenarioRules> },
    Deeds { tiles: Vec<TilePos>, is_purchase: bool, price: i64 },
    Loan(i64),
    Fares { old: u16, new: u16 },
}

/// Version 1's id for each of today's. It gave a new thing the id after the last one in use.
struct OldIds {
    old: BTreeMap<u32, u32>,
    live: Vec<u32>,
}

impl OldIds {
    fn of(live: Vec<u32>) -> Self {
        Self { old: live.iter().map(|&id| (id, id)).collect(), live }
    }

    fn catch_up(&mut self, live: Vec<u32>) {
        let mut next =
            live.iter().filter_map(|id| self.old.get(id)).max().map_or(0, |last| last + 1);
        for &id in &live {
            self.old.entry(id).or_insert_with(|| {
                next += 1;
                next - 1
            });
        }
        self.live = live;
    }

    fn today(&self, old: u32) -> Option<u32> {
        self.live.iter().copied().find(|id| self.old[id] == old)
    }
}

pub(super) struct Replay {
    history: History,
    lines: OldIds,
    stations: OldIds,
}

fn ids(game: &Game) -> [Vec<u32>; 2] {
    [
        game.lines().map(|(id, _)| id.0.into()).collect(),
        game.world().stations().map(|(id, _)| id.0).collect(),
    ]
}

impl Replay {
    pub fn of(game: &Game) -> Self {
        let [lines, stations] = ids(game).map(OldIds::of);
        Self { history: History::default(), lines, stations }
    }

    pub fn play(&mut self, game: &mut Game, actor: Actor, command: &Command) -> Result<(), String> {
        use ensen_sim::Command as Today;
        let [lines, stations] = ids(game);
        self.lines.catch_up(lines);
        self.stations.catch_up(stations);
        let vehicle = |train: &TrainId| {
            game.fleet().roster(self.line_id(train.line)?).get(usize::from(train.number)).copied()
        };
        let today = match command {
            Command::Build(order) => Some(Today::Build(self.order(order.clone()))),
            Command::SetLine(id, line) => Some(Today::SetLine(
                self.line_id(*id).unwrap_or(game.next_line()),
                line.as_ref().map(|line| self.line(line)),
            )),
            Command::Hold(train, is_held) => vehicle(train).map(|id| Today::Hold(id, *is_held)),
            Command::Reverse(train) => vehicle(train).map(Today::Reverse),
            Command::Withdraw(train) => vehicle(train).map(Today::Withdraw),
            Command::SetBrief(rules) => Some(Today::SetRules(rules.clone())),
            Command::BuyLand(area) => Some(Today::BuyLand(*area)),
            Command::SellLand(area) => Some(Today::SellLand(*area)),
            Command::Borrow(sum) => Some(Today::Borrow(*sum)),
            Command::SetFares(percent) => Some(Today::SetFares(*percent)),
            Command::Revert(planned) => return self.revert(game, planned),
        };
        super::as_recorded(
            today.map_or(Ok(()), |command| self.history.apply(game, actor, &command)),
        )
    }

    fn revert(&mut self, game: &mut Game, planned: &Planned) -> Result<(), String> {
        if self.history.next_undo().cloned().is_some_and(|effect| self.is_same(planned, &effect)) {
            super::as_recorded(self.history.undo(game))
        } else if self.history.next_redo().is_some_and(|effect| self.is_same(planned, effect)) {
            super::as_recorded(self.history.redo(game))
        } else {
            Err("this `Revert` neither undoes nor redoes a command of this script".to_owned())
        }
    }

    fn is_same(&self, planned: &Planned, effect: &Effect) -> bool {
        // Stations' ids are left out, since they differ.
        let track = |edit: &Edit| -> Vec<_> {
            edit.pieces()
                .map(|(id, _, new)| (id, new.map(|it| (it.rules, it.platform.is_some()))))
                .collect()
        };
        match (planned, effect) {
            (Planned::Edit(old), Effect::Edit(new)) => {
                (old.price, old.changes.len(), track(old))
                    == (new.price, new.changes.len(), track(new))
            }
            (Planned::Line { new, price }, Effect::Line(change)) => {
                (&new.as_ref().map(|line| self.line(line)), *price) == (&change.new, change.price)
            }
            (Planned::Brief { new: old }, Effect::Rules { new, .. }) => old == new,
            (Planned::Deeds { tiles, is_purchase, price }, _) => {
                *effect
                    == Effect::Deeds {
                        tiles: tiles.clone(),
                        is_purchase: *is_purchase,
                        price: *price,
                    }
            }
            (&Planned::Loan(sum), _) => *effect == Effect::Loan(sum),
            (&Planned::Fares { old, new }, _) => *effect == Effect::Fares { old, new },
            _ => false,
        }
    }

    fn line_id(&self, old: LineId) -> Option<LineId> {
        self.lines.today(old.0.into()).map(|id| LineId(id as u16))
    }

    fn station_id(&self, old: StationId) -> StationId {
        StationId(self.stations.today(old.0).unwrap_or(u32::MAX))
    }

    fn line(&self, old: &Line) -> Line {
        let mut line = old.clone();
        for stop in &mut line.stops {
            stop.station = self.station_id(stop.station);
            if let Some(Hold::ToBeOvertakenBy(other) | Hold::ToConnectWith(other)) = &mut stop.hold
            {
                *other = self.line_id(*other).unwrap_or(*other);
            }
        }
        line
    }

    fn order(&self, old: Order) -> ensen_world::Order {
        use ensen_world::Order as Today;
        match old {
            Order::Track(pieces) => Today::Track(pieces),
            Order::Yard(template) => Today::Station(template),
            Order::Rename(id, name) => Today::Rename(self.station_id(id), name),
            Order::Lift(id) => Today::Lift(id),
            Order::Demolish { area, underground } => Today::Demolish { area, underground },
            Order::Signal(way, rule) => Today::Signal(way, rule),
            Order::OneWay(way, is_one_way) => Today::OneWay(way, is_one_way),
            Order::Brush(dab) => Today::Brush(dab),
            Order::Raise {
                first: Building { at, level, kind, facing, variant, is_owned },
                last,
            } => Today::Raise {
                first: Structure {
                    at,
                    level,
                    kind,
                    facing,
                    variant,
                    owner: is_owned.then_some(CompanyId::PLAYER),
                },
                last,
            },
            Order::Sell(at) => Today::Sell(at),
            Order::Plant { species, area } => Today::Plant { species, area },
            Order::Road { from, to } => Today::Road { from, to },
            Order::FoundTown(plan) => Today::FoundTown(plan),
            Order::NameTown(at, name) => Today::NameTown(at, name),
            Order::Paste(paste) => Today::Paste(paste),
        }
    }
}
