//! Giving commands, and taking them back.
//!
//! An undo is another change: it refunds, and new trains replace sold ones. But if nothing at all has
//! happened in between, it leaves no trace.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::atomic::{AtomicU64, Ordering};

use ensen_world::{TilePos, WorldIds};

use super::{Actor, Command, CommandError, Effect};
use crate::economy::Meters;
use crate::fleet::Vehicle;
use crate::game::Game;
use crate::ids::{FacilityId, LineId, NextIds};

/// The right to take back one command. Only the game makes one, and it cannot be copied or stored.
#[derive(Debug)]
pub struct Undo {
    actor: Actor,
    effect: Effect,
    trace: Option<Box<Trace>>,
    /// Its effect gives ids that were taken back, which must still be the next.
    needs_ids: Option<(LineId, WorldIds)>,
}

/// What a change does beyond its effect, and how that was before.
#[derive(Debug)]
struct Trace {
    /// The game's, before and after.
    stamps: [Option<u64>; 2],
    next_ids: NextIds,
    world_ids: WorldIds,
    disturbances: usize,
    stranded: usize,
    rosters: Vec<(LineId, Vec<Vehicle>)>,
    businesses: Option<(BTreeMap<TilePos, FacilityId>, Meters)>,
}

impl Undo {
    fn of(actor: Actor, effect: Effect) -> Self {
        Self { actor, effect, trace: None, needs_ids: None }
    }

    /// Takes on the trace of the change that came straight after its own.
    pub(super) fn extend(&mut self, next: Self) {
        let traces = self.trace.take().zip(next.trace);
        self.trace =
            traces.filter(|(own, next)| own.stamps[1] == next.stamps[0]).map(|(mut own, next)| {
                own.stamps[1] = next.stamps[1];
                own.businesses = own.businesses.or(next.businesses);
                own
            });
    }

    pub(super) fn with_effect(self, effect: Effect) -> Self {
        Self { effect, ..self }
    }

    /// What it would do.
    pub fn effect(&self) -> &Effect {
        &self.effect
    }
}

/// Stamps are only compared, so their values decide nothing. No two copies of a game get the same.
fn new_stamp() -> u64 {
    static STAMPS: AtomicU64 = AtomicU64::new(0);
    STAMPS.fetch_add(1, Ordering::Relaxed)
}

impl Game {
    /// Orders to trains give no undo.
    pub fn apply(&mut self, actor: Actor, command: &Command) -> Result<Option<Undo>, CommandError> {
        let effect = self.prepare(actor, command)?;
        Ok(self.change(actor, &effect))
    }

    /// The token then redoes what it undid. After a refusal it is as it was.
    pub fn undo(&mut self, undo: &mut Undo) -> Result<(), CommandError> {
        self.check_undo(undo)?;
        if let Some(effect) = self.undoing_finished(&undo.effect) {
            undo.effect = effect;
        }
        let redo = match undo.trace.take_if(|trace| trace.stamps[1] == self.stamp) {
            Some(trace) => {
                self.carry_out(undo.actor, &undo.effect);
                let ids = self.ids();
                self.erase(*trace);
                let needs_ids = Some(self.ids()).filter(|&now| now != ids);
                undo.effect
                    .inverse()
                    .map(|effect| Undo { needs_ids, ..Undo::of(undo.actor, effect) })
            }
            None => self.change(undo.actor, &undo.effect),
        };
        *undo = redo.expect("what can be undone can be redone");
        Ok(())
    }

    pub fn check_undo(&self, undo: &Undo) -> Result<(), CommandError> {
        undo.needs_ids.is_none_or(|ids| ids == self.ids()).ok_or(CommandError::Outdated)?;
        self.check(undo.actor, self.undoing_finished(&undo.effect).as_ref().unwrap_or(&undo.effect))
    }

    fn ids(&self) -> (LineId, WorldIds) {
        (self.next_line(), self.world.next_ids())
    }

    fn change(&mut self, actor: Actor, effect: &Effect) -> Option<Undo> {
        let state = &self.state;
        let trace = Trace {
            stamps: [self.stamp.replace(new_stamp()), self.stamp],
            next_ids: state.next_ids,
            world_ids: self.world.next_ids(),
            disturbances: state.railway.disturbances.len(),
            stranded: state.transport.stranded.len(),
            rosters: match effect {
                Effect::Line(change) => self.rosters_touched_by(change.id),
                _ => Vec::new(),
            },
            businesses: effect
                .touches_a_business()
                .then(|| (state.economy.businesses.clone(), state.economy.meters.clone())),
        };
        self.carry_out(actor, effect);
        Some(Undo { trace: Some(trace.into()), ..Undo::of(actor, effect.inverse()?) })
    }

    /// That of the trains that run a line, and those of the trains that are tied to them.
    fn rosters_touched_by(&self, id: LineId) -> Vec<(LineId, Vec<Vehicle>)> {
        let (fleet, head) = (self.fleet(), self.state.lines.head(id));
        let tied = fleet.on_line(head).filter_map(|it| Some(fleet[it.tie?.other()].duty.line));
        let lines: BTreeSet<LineId> = tied.chain([head, id]).collect();
        lines.into_iter().map(|line| (line, fleet.on_line(line).cloned().collect())).collect()
    }

    fn erase(&mut self, trace: Trace) {
        let state = &mut self.state;
        (self.stamp, state.next_ids) = (trace.stamps[0], trace.next_ids);
        self.world.set_next_ids(trace.world_ids);
        state.railway.disturbances.truncate(trace.disturbances);
        state.transport.stranded.truncate(trace.stranded);
        for (line, _) in &trace.rosters {
            state.fleet.cut_roster(*line, 0).iter().for_each(|it| state.railway.release_for(it));
        }
        state.railway.reserve_for_all(trace.rosters.iter().flat_map(|roster| &roster.1));
        trace.rosters.into_iter().flat_map(|roster| roster.1).for_each(|it| state.fleet.add(it));
        if let Some(businesses) = trace.businesses {
            (state.economy.businesses, state.economy.meters) = businesses;
        }
    }
}
