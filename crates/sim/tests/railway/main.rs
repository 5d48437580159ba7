//! The railway as a player meets it: building, signalling and timetables.

mod building;
mod editing;
mod inspector;
mod layouts;
mod properties;
mod running;
mod showcase;
mod signalling;
mod timetables;
