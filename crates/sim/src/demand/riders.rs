//! The kinds of people who travel: when they go, and what a journey costs them in time and temper.

use ensen_world::Use;

use super::journey::Journey;

/// A second on a platform feels like so many on a train.
const PLATFORM: f32 = 1.25;
/// Above this share of its places, a train has no seats left.
const SEATS: f32 = 0.5;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rider {
    Commuter,
    Shopper,
    Pupil,
    Tourist,
    Business,
}

pub(super) struct Habits {
    /// Its place in [`Use::PURPOSES`].
    pub purpose: usize,
    /// Round trips that a resident makes in a day: on weekdays, and on holidays.
    pub trips: [f32; 2],
    /// The per cent of trips out, and of trips home, that begin in each hour.
    pub hours: [[u8; 24]; 2],
    /// Seconds that they would give to save one unit of money, and to be spared a change.
    seconds_per_coin: f32,
    change: f32,
    /// What a second at home feels like, and how much longer one feels in a packed train.
    home: f32,
    standing: f32,
}

#[rustfmt::skip]
const HABITS: [Habits; 5] = [
    Habits {
        purpose: 0, trips: [0.46, 0.1], seconds_per_coin: 5.0, change: 90.0, home: 0.4, standing: 0.15,
        hours: [[0,0,0,0,0,3,12,28,26,12,5,3,3,3,2,1,1,1,0,0,0,0,0,0], [1,0,0,0,0,0,0,0,0,0,0,1,2,2,2,4,8,22,24,14,8,6,4,2]],
    },
    Habits {
        purpose: 1, trips: [0.22, 0.42], seconds_per_coin: 6.0, change: 110.0, home: 0.2, standing: 0.3,
        hours: [[0,0,0,0,0,0,0,1,3,8,13,13,10,10,10,9,8,7,5,2,1,0,0,0], [0,0,0,0,0,0,0,0,0,1,4,8,10,10,10,10,11,11,10,7,5,2,1,0]],
    },
    Habits {
        purpose: 2, trips: [0.14, 0.0], seconds_per_coin: 7.0, change: 45.0, home: 0.4, standing: 0.0,
        hours: [[0,0,0,0,0,0,10,48,36,4,1,1,0,0,0,0,0,0,0,0,0,0,0,0], [0,0,0,0,0,0,0,0,0,0,0,0,3,4,10,30,28,15,7,3,0,0,0,0]],
    },
    Habits {
        purpose: 3, trips: [0.05, 0.3], seconds_per_coin: 4.0, change: 130.0, home: 0.15, standing: 0.5,
        hours: [[0,0,0,0,0,1,2,5,10,17,17,12,8,8,6,4,3,3,3,1,0,0,0,0], [0,0,0,0,0,0,0,0,0,0,1,3,5,6,9,13,15,14,11,8,7,5,2,1]],
    },
    Habits {
        purpose: 0, trips: [0.06, 0.0], seconds_per_coin: 1.5, change: 130.0, home: 0.5, standing: 0.5,
        hours: [[0,0,0,0,0,0,3,8,14,17,14,9,9,11,8,5,2,0,0,0,0,0,0,0], [0,0,0,0,0,0,0,0,0,0,3,7,8,7,9,13,16,15,10,6,4,2,0,0]],
    },
];

impl Rider {
    pub const ALL: [Self; 5] =
        [Self::Commuter, Self::Shopper, Self::Pupil, Self::Tourist, Self::Business];

    pub(super) fn habits(self) -> &'static Habits {
        &HABITS[self as usize]
    }

    pub(super) fn purpose(self) -> Use {
        Use::PURPOSES[self.habits().purpose]
    }
}

/// What a journey asks of anyone. Times are in seconds.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Demands {
    pub walk: f32,
    pub at_home: f32,
    pub platform: f32,
    pub ride: f32,
    /// The seconds aboard, each counted by how packed the train is.
    pub standing: f32,
    pub changes: f32,
    pub fare: f32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Burden {
    Walk,
    FewTrains,
    Platform,
    Ride,
    Standing,
    Changes,
    Fare,
}

impl Burden {
    pub const ALL: [Self; 7] = [
        Self::Walk,
        Self::FewTrains,
        Self::Platform,
        Self::Ride,
        Self::Standing,
        Self::Changes,
        Self::Fare,
    ];
}

impl Demands {
    /// `walks` are to its first station and from its last.
    pub(super) fn of(journey: &Journey, walks: f32, fare: f32) -> Self {
        let (walk, changes) = (walks + journey.last_walk, (journey.rides.len() - 1) as f32);
        let mut sum = Self { walk, at_home: journey.at_home, changes, fare, ..Self::default() };
        for ride in &journey.rides {
            (sum.walk, sum.platform, sum.ride) =
                (sum.walk + ride.walk, sum.platform + ride.wait, sum.ride + ride.seconds);
            sum.standing +=
                ride.seconds * ((ride.fullness - SEATS) / (1.0 - SEATS)).clamp(0.0, 1.0);
        }
        sum
    }

    /// For someone who wants to go at any moment, and not just at this one.
    pub(super) fn on_average(self, journey: &Journey) -> Self {
        let published = journey.rides.iter().filter(|ride| ride.leaves.is_some());
        Self { at_home: published.map(|ride| ride.gap / 2.0).fold(0.0, f32::max), ..self }
    }

    /// As the seconds that each of [`Burden::ALL`] feels like.
    #[inline]
    pub fn burdens(&self, rider: Rider) -> [f32; 7] {
        let habits = rider.habits();
        [
            self.walk,
            habits.home * self.at_home,
            PLATFORM * self.platform,
            self.ride,
            habits.standing * self.standing,
            habits.change * self.changes,
            habits.seconds_per_coin * self.fare,
        ]
    }

    #[inline]
    pub(super) fn weight(&self, rider: Rider) -> f32 {
        self.burdens(rider).iter().sum()
    }
}
