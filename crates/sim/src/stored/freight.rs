//! Firms and cargo, to and from a save. Cargo that the catalogue no longer has is dropped.

use ensen_stored as stored;
use ensen_world::{Catalogue, CompanyId, StationId, World};

use crate::freight::{Carried, Consignment, Contract, Firm, Freight, Tonnage};
use crate::game::Game;
use crate::ids::{LineId, VehicleId};

pub fn store(freight: &Freight, catalogue: &Catalogue) -> stored::Freight {
    let name = |cargo| catalogue.cargo(cargo).name.clone();
    let consignment = |it: &Consignment| stored::Consignment {
        cargo: name(it.cargo),
        tonnes: it.tonnes,
        from: it.from.into(),
        to: it.to.into(),
        price: it.price,
        due_tick: it.due,
        rides: it
            .rides
            .iter()
            .map(|&(line, company, seconds)| (line.0.into(), company.0, seconds))
            .collect(),
    };
    let firms =
        freight.firms.iter().map(|(&at, &Firm { size, stock, unfinished, days, bad_days, .. })| {
            stored::Firm { at: at.into(), size, stock, unfinished, days, bad_days }
        });
    let aboard = freight.aboard.iter().flat_map(|(vehicle, all)| {
        all.iter().map(|it| stored::Carried {
            vehicle: vehicle.0,
            consignment: consignment(&it.consignment),
            from: it.from.0,
            until: it.until.0,
            seconds: it.seconds,
        })
    });
    let tonnage =
        freight.tonnage.iter().map(|(&cargo, &Tonnage { made, by_rail, by_lorry, lost })| {
            (name(cargo), stored::Tonnage { made, by_rail, by_lorry, lost })
        });
    let contracts = freight.contracts.iter().map(
        |&Contract { cargo, from, to, tonnes, delivered, due, bonus }| stored::Contract {
            cargo: name(cargo),
            from: from.into(),
            to: to.into(),
            tonnes,
            delivered,
            due_tick: due,
            bonus,
        },
    );
    stored::Freight {
        firms: firms.collect(),
        waiting: freight
            .waiting
            .iter()
            .flat_map(|(station, all)| all.iter().map(|it| (station.0, consignment(it))))
            .collect(),
        aboard: aboard.collect(),
        tonnage: tonnage.collect(),
        contracts: contracts.collect(),
        hourly: freight.hourly.iter().copied().collect(),
    }
}

pub fn restore(saved: stored::Freight, world: &World) -> Freight {
    let (catalogue, mut freight) = (world.catalogue(), Freight::default());
    let consignment = |it: stored::Consignment| {
        Some(Consignment {
            cargo: catalogue.find_cargo(&it.cargo)?,
            tonnes: it.tonnes,
            from: it.from.into(),
            to: it.to.into(),
            price: it.price,
            due: it.due_tick,
            rides: it
                .rides
                .into_iter()
                .map(|(line, company, seconds)| (LineId(line as u16), CompanyId(company), seconds))
                .collect(),
        })
    };
    let firms = saved.firms.into_iter().filter_map(
        |stored::Firm { at, size, stock, unfinished, days, bad_days }| {
            Some((
                at.into(),
                Firm {
                    kind: world.structure_at(at.into())?.kind,
                    size,
                    stock,
                    unfinished,
                    days,
                    bad_days,
                },
            ))
        },
    );
    let tonnage = saved.tonnage.into_iter().filter_map(
        |(name, stored::Tonnage { made, by_rail, by_lorry, lost })| {
            Some((catalogue.find_cargo(&name)?, Tonnage { made, by_rail, by_lorry, lost }))
        },
    );
    let contracts = saved.contracts.into_iter().filter_map(
        |stored::Contract { cargo, from, to, tonnes, delivered, due_tick, bonus }| {
            Some(Contract {
                cargo: catalogue.find_cargo(&cargo)?,
                from: from.into(),
                to: to.into(),
                tonnes,
                delivered,
                due: due_tick,
                bonus,
            })
        },
    );
    (freight.firms, freight.tonnage) = (firms.collect(), tonnage.collect());
    (freight.contracts, freight.hourly) = (contracts.collect(), saved.hourly.into());
    for (station, saved) in saved.waiting {
        freight.waiting.entry(StationId(station)).or_default().extend(consignment(saved));
    }
    for stored::Carried { vehicle, consignment: saved, from, until, seconds } in saved.aboard {
        let carried = consignment(saved).map(|consignment| Carried {
            consignment,
            from: StationId(from),
            until: StationId(until),
            seconds,
        });
        freight.aboard.entry(VehicleId(vehicle)).or_default().extend(carried);
    }
    freight
}

/// Before the trains go back on the track, so that they have their weight.
pub fn fill_wagons(game: &mut Game) {
    let state = &mut game.state;
    for (&id, aboard) in &state.freight.aboard {
        for Carried { consignment, .. } in
            aboard.iter().filter(|_| state.fleet.get(id).is_some()).collect::<Vec<_>>()
        {
            state.fleet[id].stow(game.world.catalogue(), consignment.cargo, consignment.tonnes);
        }
    }
}
