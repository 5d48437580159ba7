//! Bounds for a state that comes from a file. Each subsystem checks its own part against them.

use crate::clock::ClockTime;

/// Counts stay below this, so that their sums and percentages cannot overflow.
const MAX_COUNT: u64 = 1 << 48;

pub fn is_count(count: u64) -> bool {
    count < MAX_COUNT
}

pub fn is_time(time: ClockTime) -> bool {
    time.unsigned_abs() < MAX_COUNT
}

/// Not negative, and not absurd.
pub fn is_amount(amount: impl Into<f64>) -> bool {
    (0.0..1e10).contains(&amount.into())
}
