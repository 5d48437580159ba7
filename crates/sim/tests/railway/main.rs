//! The railway as a player meets it: building, signalling, timetables, passengers, towns and money.

mod building;
mod editing;
mod inspector;
mod layouts;
mod meddler;
mod money;
mod passengers;
mod player;
mod properties;
mod routing;
mod running;
mod showcase;
mod signalling;
mod timetables;
mod towns;
mod workbench;
