//! The sprites of roads' bridges and tunnels.

use ensen_world::road::{Deck, DeckBed, RoadKind, RoadSpan};
use ensen_world::track::Bed;
use glam::DVec3;

use crate::looks::{DeckLook, HEADINGS, Look};
use crate::things::{LONGEST_DROP, Things, UNDER_DECK, column};
use crate::{Owner, Placement};

impl Things<'_> {
    /// The deck itself, its piers, and the portals at its edges.
    pub fn deck(&self, span: &RoadSpan, deck: Deck, mut place: impl FnMut(Placement)) {
        let (world, at) = (self.scene.world, deck.at);
        let Some(tile) = world.tile(at).filter(|_| self.scene.shows(deck.low())) else { return };
        self.rails_on_deck(span, deck, deck.bed(tile)).into_iter().for_each(&mut place);
        let mut place =
            |look, position| place(Placement { look, position, owner: Owner::Road(at) });
        let ([near, far], bed, ahead) = (deck.heights, deck.bed(tile), span.heading().step());
        let (heading, kind) = (self.heading(ahead.as_dvec2()), span.kind);
        let drop =
            (near + far - 2 * tile.base.max(tile.water)).clamp(0, 2 * i16::from(LONGEST_DROP));
        let middle = at.centre().extend(f64::from(near + far) / 2.0);
        place(
            Look::Deck(DeckLook { heading, kind, rise: (far - near) as i8, bed, drop: drop as u8 }),
            middle,
        );

        let is_below = |&id| {
            let piece = &world.network()[id];
            piece.bed != Bed::Tunnel && piece.levels().1 < deck.low()
        };
        let is_free = !tile.ground.is_road()
            && !world.network().on_tile(at).iter().any(is_below)
            && world
                .decks_on(at)
                .all(|(other, bed)| bed == DeckBed::Tunnel || other.high() >= deck.low());
        if bed == DeckBed::Bridge && is_free {
            let sides: &[f64] = if kind == RoadKind::Lane { &[0.0] } else { &[-0.5, 0.5] };
            for side in sides {
                let across = ahead.perp().as_dvec2() * side * f64::from(kind.half_width());
                column(
                    middle + across.extend(UNDER_DECK),
                    tile,
                    heading % (HEADINGS / 2),
                    &mut place,
                );
            }
        }
        for (outwards, height) in [(-ahead, near), (ahead, far)] {
            let next = span.deck_at(at + outwards).zip(world.tile(at + outwards));
            if bed == DeckBed::Tunnel && next.is_none_or(|(next, tile)| next.bed(tile) != bed) {
                let edge = DVec3::from((at.centre() + outwards.as_dvec2() / 2.0, height.into()));
                place(Look::RoadPortal { heading: self.heading(-outwards.as_dvec2()), kind }, edge);
            }
        }
    }
}
