//! The railway as a player meets it: building, signalling, timetables, passengers, towns and money.

mod building;
mod commands;
mod contests;
mod editing;
mod fares;
mod history;
mod inspector;
mod journeys;
mod layouts;
mod meddler;
mod meters;
mod mishaps;
mod money;
mod owners;
mod passengers;
mod player;
mod properties;
mod routing;
mod running;
mod showcase;
mod signalling;
mod switchbacks;
mod timetables;
mod towns;
mod workbench;
