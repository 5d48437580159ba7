//! The commands that an event of a story comes down to.

use ensen_world::generate::TownPlan;
use ensen_world::track::{Node, PlatformStyle};
use ensen_world::{
    Anchor, Direction, Facing, Order, Platforms, RoadWish, StationTemplate, Structure, TilePos,
    TileRect, TrackWish,
};

use super::{Actor, Command};
use crate::game::Game;
use crate::storyline::Consequence;

/// If its place has been taken, a building goes up within so many tiles of it.
const LEEWAY: i32 = 12;

impl Game {
    /// `None` if it should have changed the map, and could not.
    pub(crate) fn bring_about(&mut self, consequence: &Consequence) -> Option<()> {
        let world = &self.world;
        let anchor =
            |at| Some(Anchor { at, level: world.track_level(at).or(world.ground_level(at))? });
        let order = match *consequence {
            Consequence::CloseLine(ref name) => return self.close_line(name),
            Consequence::Build { ref kind, at } => {
                let kind = world.catalogue().find_structure(kind)?;
                world.tile(at)?;
                let mut sites: Vec<TilePos> = TileRect::of(at).grown(LEEWAY).tiles().collect();
                sites.sort_by_key(|&site| (site - at).length_squared());
                let mut orders = sites.into_iter().map(|at| Order::Raise {
                    first: Structure::new(kind, at, Facing::South, 0),
                    last: at,
                });
                orders.find(|order| {
                    self.prepare(Actor::Editor, &Command::Build(order.clone())).is_ok()
                })?
            }
            Consequence::Town { ref name, at, radius } => {
                Order::FoundTown(TownPlan::brushed(name.clone(), at, radius, None))
            }
            Consequence::Road(from, to) => {
                world.tile(from).and(world.tile(to))?;
                Order::Roadway(world.find_road(from, to, RoadWish::default()).ok()?)
            }
            Consequence::Track { from, to, double } => {
                let wish = TrackWish { may_rework: true, ..TrackWish::usual(double) };
                Order::Track(world.find_track(anchor(from)?, anchor(to)?, wish).ok()?)
            }
            Consequence::Station { ref name, from, to } => {
                let (level, _) = (anchor(from)?.level, world.tile(to)?);
                let (heading, steps) = Direction::of(to - from)?;
                Order::Station(StationTemplate {
                    layout: None,
                    start: Node::entering(from, heading, level),
                    length: u8::try_from(steps + 1).ok()?,
                    tracks: 1,
                    is_terminus: false,
                    platforms: Some(Platforms {
                        name: name.clone(),
                        style: PlatformStyle::Canopy,
                        is_island: false,
                    }),
                })
            }
            Consequence::Demolish(from, to) => {
                world.tile(from).and(world.tile(to))?;
                Order::Demolish { area: TileRect::spanning(from, to), underground: false }
            }
            _ => return Some(()),
        };
        self.apply(Actor::Editor, &Command::Commission(order)).ok().map(drop)
    }

    /// With its patterns. Its trains are sold as if the player had closed it.
    fn close_line(&mut self, name: &str) -> Option<()> {
        let Some((id, _)) = self.lines().find(|(_, line)| line.name == name) else {
            return Some(());
        };
        let actor = Actor::Company(self.line_owner(id)?);
        let lines: Vec<_> =
            self.state.lines.patterns_of(id).filter(|&it| it != id).chain([id]).collect();
        lines
            .into_iter()
            .try_for_each(|line| self.apply(actor, &Command::SetLine(line, None)).ok().map(drop))
    }
}
