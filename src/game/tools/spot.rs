//! What the pointer is on, as a tool sees it.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy_egui::egui::Pos2;
use ensen_view::{Owner, Picked};
use ensen_world::track::{Bed, Way};
use ensen_world::{Anchor, Height, StationId, TilePos};

use super::Tool;
use crate::game::render::camera::View;
use crate::game::render::labels::StationNames;
use crate::game::render::picture::Pipeline;
use crate::game::session::Session;

#[derive(Clone, Copy, PartialEq)]
pub struct Spot {
    pub anchor: Anchor,
    /// The track there, heading for its nearer end.
    pub way: Option<Way>,
    /// The nearest of its tile's corners, for the tool that needs it.
    pub corner: u8,
}

#[derive(SystemParam)]
pub struct Picker<'w> {
    pub session: Res<'w, Session>,
    pub view: ResMut<'w, View>,
    pipeline: ResMut<'w, Pipeline>,
    names: Res<'w, StationNames>,
}

impl Picker<'_> {
    pub fn pick(&mut self, at: Pos2, is_wanted: impl Fn(Owner) -> bool) -> Option<Picked> {
        if !self.view.shows_plan {
            return self.pipeline.pick((&self.session, &self.view), at, is_wanted);
        }
        let (world, point) = (self.session.game.world(), self.view.sheet.point(&self.view, at));
        let (network, tile) = (world.network(), TilePos::containing(point));
        world.tile(tile)?;
        let pieces = network.on_tile(tile).iter().filter(|&&id| network[id].runs_through(tile));
        let highest = pieces.max_by_key(|&&id| network[id].start.level).map(|&id| Owner::Track(id));
        let owners = [
            highest,
            world.structure_at(tile).map(|it| Owner::Structure(it.at)),
            Some(Owner::Land(tile)),
        ];
        let owner = owners.into_iter().flatten().find(|&owner| is_wanted(owner))?;
        Some(Picked { owner, point: point.extend(world.surface_at(point)) })
    }

    /// By its name, or by a platform, whatever stands on that.
    pub fn station_at(&mut self, at: Pos2) -> Option<StationId> {
        self.names.at(at).filter(|_| !self.view.shows_plan).or_else(|| {
            match self.pick(at, |owner| !matches!(owner, Owner::Car { .. }))?.owner {
                Owner::Land(tile) => self.session.game.world().stop_at(tile),
                Owner::Track(piece) => {
                    Some(self.session.game.world().network()[piece].platform?.station)
                }
                _ => None,
            }
        })
    }

    /// Building looks through trees, trains and houses. Demolition takes what it sees.
    pub fn spot(&mut self, at: Pos2, tool: Tool, lift: Height) -> Option<Spot> {
        let is_on_land =
            matches!(tool, Tool::Road | Tool::Land | Tool::Build | Tool::Select | Tool::Ruler);
        let picked = self.pick(at, |owner| match owner {
            Owner::Land(_) => true,
            Owner::Track(_) => !is_on_land,
            Owner::Structure(_) | Owner::Trees(_) | Owner::Road(_) => tool == Tool::Demolish,
            Owner::Car { .. } => false,
        })?;
        let world = self.session.game.world();
        let (network, tile) = (world.network(), picked.tile());
        let piece =
            match picked.owner {
                Owner::Track(piece) => Some(piece),
                _ if is_on_land => None,
                // Rails are thin, so the rest of their tile counts too.
                Owner::Land(_)
                    if lift == 0 || !matches!(tool, Tool::Track | Tool::Station | Tool::Loop) =>
                {
                    network.on_tile(tile).iter().copied().find(|&id| {
                        network[id].bed == Bed::Ground && network[id].runs_through(tile)
                    })
                }
                _ => None,
            };
        let Some(piece) = piece else {
            return Some(Spot {
                anchor: Anchor { at: tile, level: world.ground_level(tile)? + lift },
                way: None,
                corner: if tool == Tool::Land { picked.corner() as u8 } else { 0 },
            });
        };
        let shares = (0..16).map(|part| (f64::from(part) + 0.5) / 16.0);
        let distance = |share: &f64| {
            network[piece].position(*share).truncate().distance(picked.point.truncate())
        };
        let share = shares.min_by(|a, b| distance(a).total_cmp(&distance(b)))?;
        let point = network[piece].position(share);
        let anchor =
            Anchor { at: TilePos::containing(point.truncate()), level: point.z.round() as Height };
        Some(Spot { anchor, way: Some(Way::new(piece, share < 0.5)), corner: 0 })
    }
}
