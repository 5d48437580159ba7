//! The days on which a feed's services run, and which of them to import.

use std::collections::BTreeMap;

use ensen_files::FileError;
use jiff::ToSpan;
use jiff::civil::{Date, Weekday};
use rustc_hash::FxHashMap;

use super::tables::Tables;

/// So many days are looked through for a usual one.
const SEARCHED_DAYS: usize = 60;

#[derive(Default)]
struct Service {
    /// From Monday, between two dates.
    weeks: Option<([bool; 7], [Date; 2])>,
    exceptions: BTreeMap<Date, bool>,
}

#[derive(Default)]
pub struct Calendar {
    ids: FxHashMap<String, usize>,
    services: Vec<Service>,
}

fn date(text: &str) -> Result<Date, String> {
    let date = Date::strptime("%Y%m%d", text).or_else(|_| text.parse());
    date.map_err(|_| format!("{text:?} is not a date like 20240131"))
}

pub fn is_weekend(date: Date) -> bool {
    matches!(date.weekday(), Weekday::Saturday | Weekday::Sunday)
}

impl Calendar {
    pub fn read(tables: &mut Tables) -> Result<Self, FileError> {
        let mut calendar = Self::default();
        if tables.has("calendar.txt") || !tables.has("calendar_dates.txt") {
            let columns = [
                "service_id",
                "start_date",
                "end_date",
                "monday",
                "tuesday",
                "wednesday",
                "thursday",
                "friday",
                "saturday",
                "sunday",
            ];
            tables.each_row("calendar.txt", (columns, 10), |[id, first, last, days @ ..]| {
                calendar.entry(&id).weeks =
                    Some((days.map(|it| it == "1"), [date(&first)?, date(&last)?]));
                Ok(())
            })?;
        }
        if tables.has("calendar_dates.txt") {
            tables.each_row(
                "calendar_dates.txt",
                (["service_id", "date", "exception_type"], 3),
                |[id, day, kind]| {
                    calendar.entry(&id).exceptions.insert(date(&day)?, kind == "1");
                    Ok(())
                },
            )?;
        }
        Ok(calendar)
    }

    fn entry(&mut self, id: &str) -> &mut Service {
        let index = *self.ids.entry(id.to_owned()).or_insert(self.services.len());
        self.services.resize_with(self.ids.len(), Service::default);
        &mut self.services[index]
    }

    pub fn find(&self, id: &str) -> Option<usize> {
        self.ids.get(id).copied()
    }

    pub fn runs(&self, service: usize, date: Date) -> bool {
        let Service { weeks, exceptions } = &self.services[service];
        let is_usual = |(days, [first, last]): ([bool; 7], [Date; 2])| {
            (first..=last).contains(&date) && days[date.weekday().to_monday_zero_offset() as usize]
        };
        exceptions.get(&date).copied().unwrap_or(weeks.is_some_and(is_usual))
    }

    /// The first and the last day of any service.
    pub fn span(&self) -> Option<[Date; 2]> {
        let dates = self.services.iter().flat_map(|it| {
            let added = it.exceptions.iter().filter(|it| *it.1).map(|it| *it.0);
            it.weeks.iter().flat_map(|weeks| weeks.1).chain(added)
        });
        Some([dates.clone().min()?, dates.max()?])
    }

    /// `trips` is how many each service has.
    pub fn trips_on(&self, trips: &BTreeMap<usize, usize>, date: Date) -> usize {
        trips.iter().filter(|(service, _)| self.runs(**service, date)).map(|it| it.1).sum()
    }

    /// The busiest weekday soon after today or, if there is none, towards the end of the feed.
    pub fn usual_day(&self, trips: &BTreeMap<usize, usize>, today: Date) -> Option<Date> {
        let [first, last] = self.span()?;
        [today, last.saturating_sub((SEARCHED_DAYS as i64).days()), first].into_iter().find_map(
            |from| {
                let days = from
                    .series(1.day())
                    .take(SEARCHED_DAYS)
                    .map(|date| (self.trips_on(trips, date), date));
                let best = days
                    .filter(|it| it.0 > 0)
                    .min_by_key(|&(trips, date)| (is_weekend(date), usize::MAX - trips));
                best.map(|it| it.1)
            },
        )
    }

    /// For a weekday a Sunday near it, or else a Saturday. For those, a weekday.
    pub fn counterpart(&self, trips: &BTreeMap<usize, usize>, date: Date) -> Option<Date> {
        let near = (1..14)
            .flat_map(|days| [days, -days])
            .filter_map(|days| date.checked_add(days.days()).ok());
        let others =
            near.filter(|&it| is_weekend(it) != is_weekend(date) && self.trips_on(trips, it) > 0);
        others.min_by_key(|it| matches!(it.weekday(), Weekday::Saturday | Weekday::Friday))
    }
}
