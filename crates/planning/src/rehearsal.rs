//! The next day, run on a copy of the game.

use std::collections::BTreeMap;

use super::{Journal, Punctuality};
use ensen_sim::{Census, ClockTime, DAY, Event, Game, Line, LineId};

const TICKS_BETWEEN_REPORTS: u64 = 1024;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct LineForecast {
    pub punctuality: Option<Punctuality>,
    /// Of its fullest train; 1 is full.
    pub peak_load: f32,
    /// The mean from its first stop to its last.
    pub journey: Option<ClockTime>,
}

#[derive(Clone, Debug)]
pub struct Forecast {
    pub lines: BTreeMap<LineId, LineForecast>,
    pub census: Census,
    /// From running the railway and the businesses.
    pub profit: i64,
    pub journal: Journal,
    /// Of the copy, at the end.
    pub state_hash: u64,
}

impl Forecast {
    /// `goes_on` hears the share that is done, and can call the rehearsal off.
    pub fn of(mut game: Game, mut goes_on: impl FnMut(f32) -> bool) -> Option<Self> {
        let (start, before, profit) =
            (game.clock().now(), game.passengers().census(), game.company().profit);
        let mut lines: BTreeMap<_, _> =
            game.lines().map(|(id, _)| (id, LineForecast::default())).collect();
        let mut journal = Journal::default();
        while game.clock().now() < start + DAY {
            journal.tick(&mut game);
            for event in game.events() {
                let Event::Departed { vehicle, .. } = *event else { continue };
                let train = &game.fleet()[vehicle];
                let peak = &mut lines.entry(train.duty.pattern).or_default().peak_load;
                *peak = peak.max(
                    train.load() as f32
                        / train.formation.capacity(game.world().catalogue()).max(1) as f32,
                );
            }
            let share = (game.clock().now() - start) as f32 / DAY as f32;
            if game.clock().tick.is_multiple_of(TICKS_BETWEEN_REPORTS) && !goes_on(share) {
                return None;
            }
        }
        let punctuality = journal.punctuality();
        for (id, forecast) in &mut lines {
            forecast.punctuality = punctuality.get(id).copied();
            forecast.journey = game.line(*id).and_then(|line| journal.mean_journey(*id, line));
        }
        let after = game.passengers().census();
        let census = Census {
            set_out: after.set_out - before.set_out,
            arrived: after.arrived - before.arrived,
            gave_up: after.gave_up - before.gave_up,
            left_behind: after.left_behind - before.left_behind,
        };
        Some(Self {
            lines,
            census,
            profit: game.company().profit.saturating_sub(profit),
            journal,
            state_hash: game.state_hash(),
        })
    }
}

impl Journal {
    fn mean_journey(&self, id: LineId, line: &Line) -> Option<ClockTime> {
        let last_call = (line.stops.len() - 1) % line.call_count();
        let (mut total, mut count) = (0, 0);
        for (_, visits) in self.visits_on(line.pattern_of.unwrap_or(id)) {
            let mut set_out = None;
            for visit in visits {
                if let Some(set_out) = set_out.take_if(|_| visit.call == last_call) {
                    (total, count) = (total + visit.arrived - set_out, count + 1);
                }
                if visit.call == 0 {
                    set_out = visit.departed.filter(|_| visit.line == id);
                }
            }
        }
        total.checked_div(count)
    }
}
