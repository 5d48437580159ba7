//! What the simulation has to say, in the player's words.

use ensen_sim::{
    CommandError, Game, Gateway, LineError, RouteError, RulesError, TimeOfDay, TrainStatus,
    VehicleId, Wait,
};
use ensen_world::road::RoadKind;
use ensen_world::{Obstacle, Uses, Zone};

use super::{Texts, grouped, money};

impl Texts {
    pub fn zone(&self, zone: Zone) -> String {
        self.say(
            ["zone-farm", "zone-houses", "zone-shops", "zone-blocks", "zone-towers"][zone as usize],
        )
    }

    pub fn growth_limit(&self, up_to: Zone) -> String {
        match up_to {
            Zone::Farm => self.say("growth-none"),
            zone => self.fill("growth-up-to", [("zone", self.zone(zone).into())]),
        }
    }

    /// One that has been sold has lost its name.
    pub fn train_name(&self, game: &Game, train: VehicleId) -> String {
        if game.fleet().get(train).is_some() {
            game.rail().train_name(train)
        } else {
            self.say("train-sold")
        }
    }

    pub fn gateway(&self, key: &str, Gateway { name, people, km, .. }: &Gateway) -> String {
        self.fill(
            key,
            [
                ("city", name.as_str().into()),
                ("people", grouped((*people).into()).into()),
                ("km", km.into()),
            ],
        )
    }

    /// Such as "10 residents, 4 jobs".
    pub fn uses(&self, uses: Uses) -> String {
        let Uses { homes, jobs, shops, school, sights } = uses;
        let kinds = [
            (homes, "uses-homes"),
            (jobs, "uses-jobs"),
            (shops, "uses-shops"),
            (school, "uses-school"),
            (sights, "uses-sights"),
        ];
        let there = kinds.into_iter().filter(|(count, _)| *count > 0);
        there
            .map(|(count, key)| self.fill(key, [("count", grouped(count).into())]))
            .collect::<Vec<_>>()
            .join(", ")
    }

    pub fn road(&self, kind: RoadKind) -> String {
        self.say(["road-lane", "road-street", "road-avenue"][kind as usize])
    }

    pub fn refusal(&self, game: &Game, error: CommandError) -> String {
        match error {
            CommandError::WorkPending(_) => self.say("refused-work-pending"),
            CommandError::Refused(refusal) => self.say(match refusal.why {
                Obstacle::OffMap => "refused-off-map",
                Obstacle::Building => "refused-building",
                Obstacle::Road | Obstacle::NoCrossing => "refused-road",
                Obstacle::Track => "refused-track",
                Obstacle::NeedsStreet => "refused-needs-street",
                Obstacle::NeedsHills => "refused-needs-hills",
                Obstacle::NeedsWoods => "refused-needs-woods",
                Obstacle::NeedsShore => "refused-needs-shore",
                Obstacle::NeedsTown => "refused-needs-town",
                Obstacle::Scattered => "refused-scattered",
                Obstacle::NeedsDoubleTrack => "refused-needs-double",
                Obstacle::NeedsStretch => "refused-needs-stretch",
                Obstacle::Span => "refused-span",
                Obstacle::NoRoad => "refused-no-road",
                Obstacle::Water => "refused-water",
                Obstacle::NeedsWater => "refused-needs-water",
                Obstacle::NoHeadroom => "refused-headroom",
                Obstacle::NeedsPlainTrack => "refused-needs-plain-track",
                Obstacle::AtPlatform => "refused-at-platform",
                Obstacle::TooSteep => "refused-too-steep",
                Obstacle::NoWay => "refused-no-way",
                Obstacle::TooShort => "refused-too-short",
                Obstacle::TooLong => "refused-too-long",
                Obstacle::NameTaken => "refused-name-taken",
                Obstacle::EditorOnly => "refused-editor-only",
                Obstacle::OutOfRange => "refused-out-of-range",
                Obstacle::NotYours => "refused-not-yours",
                Obstacle::Malformed => "refused-malformed",
            }),
            CommandError::Line(error) => self.say(match error {
                LineError::Stops => "refused-stops",
                LineError::RepeatedStop => "refused-repeated-stop",
                LineError::MissingStation => "refused-missing-station",
                LineError::Cars => "refused-cars",
                LineError::Trains => "refused-trains",
                LineError::Interval => "refused-interval",
                LineError::Departures => "refused-departures",
                LineError::TooMany => "refused-too-many",
                LineError::NameTaken => "refused-name-taken",
                LineError::NotOffered => "refused-not-offered",
                LineError::Time => "refused-time",
                LineError::Surcharge => "refused-surcharge",
                LineError::NeedsTimetable => "refused-needs-timetable",
                LineError::HasPatterns
                | LineError::Pattern
                | LineError::Portion
                | LineError::Shape => "refused-malformed",
                LineError::Unknown => "refused-outdated",
                LineError::Wagons | LineError::Locomotives => "refused-wagons",
                LineError::NotInStreet => "refused-not-in-street",
                LineError::TooLongForStreet => "refused-too-long-for-street",
            }),
            CommandError::Route(error) => self.route_error(game, error),
            CommandError::TrainTooNear(train, _) => {
                self.fill("refused-train-near", [("train", game.rail().train_name(train).into())])
            }
            CommandError::StationInUse(station, line) => {
                let line = game.rail().line_name(line);
                self.fill(
                    "refused-station-in-use",
                    [
                        ("station", self.station(game.world(), station).into()),
                        ("line", line.into()),
                    ],
                )
            }
            CommandError::TooDear(short) => {
                self.fill("refused-too-dear", [("short", money(short).into())])
            }
            CommandError::NotForSale => self.say("refused-not-for-sale"),
            CommandError::NotYours => self.say("refused-not-yours"),
            CommandError::Rules(RulesError::Gateway(_)) => self.say("refused-gateway"),
            CommandError::Rules(RulesError::SpeedLimit(_)) => self.say("refused-off-map"),
            CommandError::Rules(
                RulesError::TooManyPlaces
                | RulesError::GrowthLimit(_)
                | RulesError::LongStory
                | RulesError::Share,
            ) => self.say("refused-out-of-range"),
            CommandError::Rules(_) => self.say("refused-deadline"),
            CommandError::NoCredit => self.say("refused-no-credit"),
            CommandError::EditorOnly => self.say("refused-editor-only"),
            CommandError::NotStanding => self.say("refused-not-standing"),
            CommandError::Coupled => self.say("refused-coupled"),
            CommandError::InStreet => self.say("refused-in-street"),
            CommandError::Nothing => self.say("refused-nothing"),
            CommandError::Outdated => self.say("refused-outdated"),
        }
    }

    pub fn route_error(&self, game: &Game, error: RouteError) -> String {
        let name = |station| self.station(game.world(), station).into();
        match error {
            RouteError::NoPlatform { station, tiles } => {
                self.fill("no-platform", [("station", name(station)), ("tiles", tiles.into())])
            }
            RouteError::TooSteep { from, to } => {
                self.fill("too-steep-for-train", [("from", name(from)), ("to", name(to))])
            }
            RouteError::NoWire { from, to } => {
                self.fill("no-wire", [("from", name(from)), ("to", name(to))])
            }
            RouteError::TooTight { from, to } => {
                self.fill("too-tight-for-train", [("from", name(from)), ("to", name(to))])
            }
            RouteError::NoStop { station } => self.fill("no-stop", [("station", name(station))]),
            RouteError::NoStreet { from, to } => {
                self.fill("no-street", [("from", name(from)), ("to", name(to))])
            }
            RouteError::NoCrossover { station } => {
                self.fill("no-crossover", [("station", name(station))])
            }
            RouteError::NoRoute { from, to } => {
                self.fill("no-route", [("from", name(from)), ("to", name(to))])
            }
        }
    }

    /// What a train is doing, or what it waits for.
    pub fn status(&self, game: &Game, status: &TrainStatus) -> String {
        let key = match &status.wait {
            None if status.yard.is_some() => "train-empty",
            None => "train-running",
            Some(Wait::Departure(_) | Wait::NoService | Wait::Boarding)
                if status.yard.is_some() =>
            {
                "wait-in-yard"
            }
            Some(Wait::Joining(_)) => "wait-joining",
            Some(Wait::Beyond(_)) => "wait-beyond",
            Some(Wait::Boarding) if game.world().is_terminal(status.station) => "wait-handling",
            Some(Wait::Boarding) => "wait-boarding",
            Some(Wait::Departure(_)) if status.is_on_track => "wait-departure",
            Some(Wait::Departure(_)) => "wait-stabled",
            Some(Wait::Spacing) => "wait-spacing",
            Some(Wait::Track(_)) if status.is_on_track => "wait-track",
            Some(Wait::Track(_)) => "wait-room",
            Some(Wait::Overtaking(_)) => "wait-overtaking",
            Some(Wait::Connection(_)) => "wait-connection",
            Some(Wait::NoRoute) => "wait-no-route",
            Some(Wait::Held) => "wait-held",
            Some(Wait::Repair(_)) => "wait-repair",
            Some(Wait::Loading(_)) => "wait-loading",
            Some(Wait::Turning) => "wait-turning",
            Some(Wait::NoService) => "wait-no-service",
        };
        let other = status
            .wait
            .as_ref()
            .and_then(Wait::other_train)
            .map(|train| game.rail().train_name(train));
        let time = if let Some(
            Wait::Departure(time) | Wait::Repair(time) | Wait::Beyond(time) | Wait::Loading(time),
        ) = status.wait
        {
            time
        } else {
            0
        };
        self.fill(
            key,
            [
                ("station", self.station(game.world(), status.station).into()),
                ("speed", (status.speed_kmh.round() as i32).into()),
                ("train", other.unwrap_or_default().into()),
                ("time", TimeOfDay::of(time).to_string().into()),
            ],
        )
    }
}
