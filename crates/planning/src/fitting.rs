//! A timetable for an evenly spaced line, fitted to its trains and to what it earns.

use ensen_sim::{AccountId, ClockTime, Days, Game, LineId, Period, Timetable};

use crate::defaults::{FIRST_TRAIN, LAST_TRAIN, even_minutes, thinned};

/// Running half as often loses about a fifth of the fares and saves half the costs.
const TAKINGS_FOR_A_FULL_SERVICE: f64 = 2.5;
/// In seconds of train time. With trains further apart than this, too many would stay at home.
const LONGEST_QUIET_GAP: f64 = 300.0;

/// All its trains run in the peaks, and none at night. In between, half of them rest unless the
/// line earns too much for that. `None` if it cannot run.
pub fn timetable_for_demand(game: &Game, id: LineId) -> Option<Timetable> {
    let (service, clock) = (game.rail().service(id)?, game.clock());
    let free: f64 = service.route.as_ref().ok()?.running_seconds.iter().sum();
    let round = service.round_time() + clock.on_face((service.running_lately() - free).max(0.0));
    let every = even_minutes(&service.line, round);

    let account = game.company().accounts.get(&AccountId::Line(id));
    let days = account.into_iter().flat_map(|it| it.days.back().into_iter().chain([&it.today]));
    let [income, costs] = days.fold([0.0; 2], |[income, costs], day| {
        [income + day.income as f64, costs + day.costs as f64]
    });
    let is_thinned = income < TAKINGS_FOR_A_FULL_SERVICE * costs
        && ClockTime::from(2 * every) * 60 <= clock.on_face(LONGEST_QUIET_GAP);

    let all_day = Period { days: Days::Daily, first: FIRST_TRAIN, last: LAST_TRAIN, every };
    Some(thinned(all_day, [1 + u16::from(is_thinned), 0], 0))
}
