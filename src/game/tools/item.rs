//! What the build tool can hold, and picking it up from the map.

use bevy::prelude::*;
use ensen_sim::{Command, Game, GrowthLimit};
use ensen_view::Owner;
use ensen_world::generate::TownPlan;
use ensen_world::{Catalogue, Order, Structure, StructureId, TilePos, TileRect};

use super::Toolbox;
use super::spot::Picker;
use crate::game::input::pointer::Pointer;
use crate::game::session::Session;
use crate::game::widgets::{Texts, money};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Item {
    Town,
    GrowthLimit,
    BuyLand,
    SellLand,
    Structure(StructureId),
    Trees(u8),
}

impl Item {
    /// For a drag between two tiles.
    pub fn command(self, game: &Game, toolbox: &Toolbox, [from, to]: [TilePos; 2]) -> Command {
        let (settings, world, area) =
            (toolbox.settings, game.world(), TileRect::spanning(from, to));
        Command::Build(match self {
            Self::BuyLand => return Command::BuyLand(area),
            Self::SellLand => return Command::SellLand(area),
            Self::GrowthLimit => {
                let mut rules = Box::new(game.rules().clone());
                rules.growth_limits.push(GrowthLimit { from, to, up_to: settings.highest_zone });
                return Command::SetRules(rules);
            }

            Self::Trees(species) => Order::Plant { species, area },
            Self::Structure(kind) => {
                let first =
                    Structure::new(kind, from, settings.facing, (from.x * 7 + from.y * 3) as u8);
                let to_corner = -(first.footprint(world.catalogue()).size() - 1) / 2;
                Order::Raise {
                    first: Structure { at: from + to_corner, ..first },
                    last: to + to_corner,
                }
            }
            Self::Town => {
                let name = Some(toolbox.town_name.trim())
                    .filter(|name| !name.is_empty())
                    .map_or_else(|| world.name_for_town(), str::to_owned);

                match settings.town_radius {
                    0 => Order::NameTown(to, Some(name)),
                    radius => {
                        Order::FoundTown(TownPlan::brushed(name, to, radius, settings.town_density))
                    }
                }
            }
        })
    }

    pub fn name(self, texts: &Texts, catalogue: &Catalogue) -> String {
        match self {
            Self::Town => texts.say("palette-town"),
            Self::GrowthLimit => texts.say("palette-growth-limit"),
            Self::BuyLand => texts.say("palette-buy"),
            Self::SellLand => texts.say("palette-sell"),
            Self::Structure(kind) => texts.name_of(&catalogue.structure(kind).name),
            Self::Trees(species) => texts.name_of(&catalogue.trees[usize::from(species)].name),
        }
    }

    /// All that it is found by: its name, what it holds, and its price.
    pub fn about(self, texts: &Texts, session: &Session) -> String {
        let game = &session.game;
        let (catalogue, name) =
            (game.world().catalogue(), self.name(texts, game.world().catalogue()));
        let lines = match self {
            Self::Structure(kind) => {
                let kind = catalogue.structure(kind);
                let (size, price) = (
                    format!("{} × {}", kind.size.x, kind.size.y),
                    kind.price.filter(|_| !session.is_editing()).map(money),
                );
                vec![
                    name,
                    kind.industry.as_ref().map_or_default(|it| texts.trade(catalogue, it)),
                    texts.uses(kind.uses),
                    price.or(kind.zone.map(|zone| texts.zone(zone))).unwrap_or_default(),
                    size,
                ]
            }
            Self::Trees(_) => vec![name, texts.say("palette-trees")],
            _ => vec![name],
        };
        lines.into_iter().filter(|line| !line.is_empty()).collect::<Vec<_>>().join("\n")
    }

    pub fn all(session: &Session) -> Vec<Self> {
        let catalogue = session.game.world().catalogue();
        let first: &[Self] = if session.is_editing() {
            &[Self::Town, Self::GrowthLimit]
        } else {
            &[Self::BuyLand, Self::SellLand]
        };
        let structures = catalogue
            .structure_kinds()
            .filter(|(_, kind)| session.is_editing() || kind.price.is_some());
        let trees = (0..catalogue.trees.len() as u8).map(Self::Trees);
        first
            .iter()
            .copied()
            .chain(structures.map(|(id, _)| Self::Structure(id)))
            .chain(trees)
            .collect()
    }
}

pub fn pick_up(
    pointer: Res<Pointer>,
    mut picker: Picker,
    mut toolbox: ResMut<Toolbox>,
    mut has_picked: Local<bool>,
) {
    // It ends a frame after the click, or that same click would build.
    toolbox.is_picking_up &= !std::mem::take(&mut *has_picked);
    let Some(picked) =
        pointer.click().filter(|_| toolbox.is_picking_up).and_then(|at| picker.pick(at, |_| true))
    else {
        return;
    };
    let world = picker.session.game.world();
    let structure =
        if let Owner::Structure(corner) = picked.owner { world.structure_at(corner) } else { None };
    let tile = world.tile(picked.tile());
    let trees =
        tile.and_then(|tile| tile.cover.as_trees()).map(|(species, _)| Item::Trees(species));

    let item = structure.map(|structure| Item::Structure(structure.kind)).or(trees);
    if let Some(item) = item.filter(|item| Item::all(&picker.session).contains(item)) {
        let facing = structure.map_or(toolbox.settings.facing, |structure| structure.facing);
        (toolbox.settings.item, toolbox.settings.facing, *has_picked) = (Some(item), facing, true);
    }
}
