//! Words for cargoes, industries and freight trains.

use ensen_planning::freight::Haul;
use ensen_sim::{Contract, Formation, Game, TICKS_PER_SECOND, TimeOfDay};
use ensen_world::{CargoId, Catalogue, Industry, TilePos};

use super::{Texts, grouped, money};

impl Texts {
    pub fn tonnes(&self, tonnes: u64) -> String {
        self.fill("so-many-tonnes", [("tonnes", grouped(tonnes).into())])
    }

    pub fn cargo(&self, catalogue: &Catalogue, cargo: CargoId) -> String {
        self.name_of(&catalogue.cargo(cargo).name)
    }

    pub fn cargoes(&self, catalogue: &Catalogue, all: impl Iterator<Item = CargoId>) -> String {
        all.map(|it| self.cargo(catalogue, it)).collect::<Vec<_>>().join(" · ")
    }

    /// What it makes and what it takes, a line for each.
    pub fn trade(&self, catalogue: &Catalogue, industry: &Industry) -> String {
        let lists =
            [("industry-makes", industry.makes.as_slice()), ("industry-takes", &industry.takes)];
        let lines = lists.into_iter().filter(|(_, list)| !list.is_empty());
        let lines = lines.map(|(key, list)| {
            self.fill(key, [("cargo", self.cargoes(catalogue, list.iter().copied()).into())])
        });
        lines.collect::<Vec<_>>().join("\n")
    }

    /// The industry or the gateway on a tile.
    pub fn shipper(&self, game: &Game, at: TilePos) -> String {
        let (world, gateway) = (game.world(), game.rules().gateways.iter().find(|it| it.at == at));
        let kind = world
            .structure_at(at)
            .map_or_default(|it| self.name_of(&world.catalogue().structure(it.kind).name));
        match (gateway, world.town_of(at)) {
            (Some(gateway), _) => gateway.name.clone(),
            (_, Some(town)) => self.fill(
                "industry-of-town",
                [("name", kind.into()), ("town", self.place(&town.name).into())],
            ),
            _ => kind,
        }
    }

    pub fn contract(&self, game: &Game, contract: &Contract) -> String {
        let seconds = contract.due.saturating_sub(game.clock().tick) / TICKS_PER_SECOND;
        let due = game.clock().now() + game.clock().on_face(seconds as f64);
        self.fill(
            "contract",
            [
                ("bonus", money(contract.bonus).into()),
                ("tonnes", self.tonnes((contract.tonnes - contract.delivered).into()).into()),
                ("cargo", self.cargo(game.world().catalogue(), contract.cargo).into()),
                ("from", self.shipper(game, contract.from).into()),
                ("to", self.shipper(game, contract.to).into()),
                ("time", format!("{} {}", self.date(due), TimeOfDay::of(due)).into()),
            ],
        )
    }

    /// Such as "Shunter × 1 + Hopper × 4".
    pub fn consist(&self, catalogue: &Catalogue, formation: Formation) -> String {
        let wagons = formation.rakes().map(|it| (&catalogue.wagon(it.wagon).name, it.count));
        let parts = [(&formation.stock(catalogue).name, formation.cars)].into_iter().chain(wagons);
        let parts = parts
            .filter(|it| it.1 > 0)
            .map(|(name, count)| format!("{} × {count}", self.name_of(name)));
        parts.collect::<Vec<_>>().join(" + ")
    }

    pub fn haul(&self, Haul { tonnes, steepest, kmh }: Haul) -> String {
        let key = match () {
            () if steepest < 1.0 => "haul-level",
            () if kmh < 1.0 => "haul-run-up",
            () => "haul-climb",
        };
        self.fill(
            key,
            [
                ("tonnes", self.tonnes(tonnes.into()).into()),
                ("gradient", steepest.round().into()),
                ("speed", kmh.into()),
            ],
        )
    }
}
