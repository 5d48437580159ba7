//! The sprites of rails in the street.

use ensen_world::road::{Deck, DeckBed, RoadSpan};
use ensen_world::{Direction, Tile, TilePos};
use glam::DVec2;

use crate::looks::{Look, TramLook};
use crate::things::Things;
use crate::{Owner, Placement};

impl Things<'_> {
    fn bare_rails(&self, links: u8, tile: Tile) -> TramLook {
        let (heading, slope) = (self.heading(DVec2::X), tile.slope);
        TramLook {
            heading,
            links,
            gates: 0,
            slope,
            tilt: [0; 2],
            is_reserved: false,
            has_wires: false,
            has_mast: false,
            crossover: None,
        }
    }

    fn on_street(&self, at: TilePos, look: impl Fn(Tile) -> TramLook) -> Option<Placement> {
        let world = self.scene.world;
        let tile = world.tile(at).filter(|tile| self.scene.shows(tile.top()))?;
        let over_rails = if world.level_crossing(at).is_some() { 0.17 } else { 0.0 };
        let position = at.centre().extend(f64::from(tile.base) + over_rails);
        Some(Placement { look: Look::Tramway(look(tile)), position, owner: Owner::Land(at) })
    }

    pub fn tramway(&self, at: TilePos) -> Option<Placement> {
        let (world, tramway) = (self.scene.world, self.scene.world.tramway(at)?);
        let has_sky = world.network().on_tile(at).is_empty() && world.decks_on(at).next().is_none();
        self.on_street(at, |tile| {
            let is_plain = tile.ground.road().is_some_and(|road| road.links.count_ones() <= 2);
            TramLook {
                gates: world.tram_links(at) & !tramway.links,
                is_reserved: tramway.reserved != 0
                    && is_plain
                    && world.level_crossing(at).is_none(),
                has_wires: has_sky,
                has_mast: has_sky && is_plain && (at.x + at.y) % 2 == 0,
                ..self.bare_rails(world.tram_links(at), tile)
            }
        })
    }

    pub fn crossover(&self, at: TilePos, crossover: (Direction, bool)) -> Option<Placement> {
        self.on_street(at, |tile| TramLook {
            crossover: Some(crossover),
            ..self.bare_rails(0, tile)
        })
    }

    pub fn rails_on_deck(&self, span: &RoadSpan, deck: Deck, bed: DeckBed) -> Option<Placement> {
        let ([near, far], way) = (deck.heights, span.heading());
        self.scene.world.tramway(span.from).filter(|it| it.leads(way))?;
        let look = TramLook {
            tilt: (way.step() * i32::from(far - near)).to_array().map(|it| it as i8),
            has_wires: bed != DeckBed::Tunnel,
            ..self.bare_rails(way.bit(), Tile::flat(0))
        };
        let position = deck.at.centre().extend(f64::from(near + far) / 2.0 + 0.04);
        Some(Placement { look: Look::Tramway(look), position, owner: Owner::Road(deck.at) })
    }
}
