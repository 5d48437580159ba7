//! All that stands on the land, to and from a save.

use ensen_stored::{self as stored, same_variants};
use ensen_world::limits::{MAX_PIECES, MAX_STATIONS, MAX_TOWNS};
use ensen_world::road::{RoadKind, RoadSpan, Tramway};
use ensen_world::track::{
    Bed, Node, Piece, PieceId, Platform, PlatformStyle, Rules, Shape, Sides, SignalRule,
};
use ensen_world::{
    CompanyId, Facing, Station, StationId, Structure, StructureId, TilePos, Town, TownId, World,
    WorldParts, set_slot,
};

same_variants!(store_bed, restore_bed: Bed <=> Bed { Ground, Viaduct, Bridge, Tunnel });
same_variants!(store_signal, restore_signal: SignalRule <=> Signal { Automatic, Always, Never });
same_variants!(store_style, restore_style: PlatformStyle <=> PlatformStyle { Open, Canopy, Shed, Siding, Freight });
same_variants!(store_sides, restore_sides: Sides <=> Sides { Left, Right, Both });

same_variants!(store_road, restore_road: RoadKind <=> RoadKind { Lane, Street, Avenue });

pub fn store(world: &World) -> stored::Map {
    let station = |(id, station): (StationId, &Station)| stored::Station {
        id: id.0,
        name: station.name.clone(),
        owner: station.owner.0,
        stops: station.stops.iter().map(|&at| at.into()).collect(),
    };
    let town =
        |town: &Town| stored::Town { id: town.id.0, name: town.name.clone(), at: town.at.into() };
    stored::Map {
        size: world.area().size().into(),
        kinds: super::kinds::of(world.catalogue()),
        buildings: world.structures().map(store_building).collect(),
        track: world.network().pieces().map(store_piece).collect(),
        road_spans: world.spans().map(store_span).collect(),
        tramways: world
            .tramways()
            .map(|(at, it)| stored::Tramway {
                at: at.into(),
                links: it.links,
                reserved: it.reserved,
                owner: it.owner.0,
            })
            .collect(),
        stations: world.stations().map(station).collect(),
        towns: world.towns().iter().map(town).collect(),
        next_station: world.next_ids().station,
        next_town: world.next_ids().town,
    }
}

/// Its structures are still numbered as they were saved.
pub fn restore(map: &stored::Map) -> Result<WorldParts, &'static str> {
    let structures = map.buildings.rows().ok_or("its buildings")?.map(restore_building).collect();
    let spans = map.road_spans.iter().map(restore_span).collect();
    let tramways = map
        .tramways
        .iter()
        .map(|it| {
            (
                it.at.into(),
                Tramway { links: it.links, reserved: it.reserved, owner: CompanyId(it.owner) },
            )
        })
        .collect();
    let mut parts = WorldParts { structures, spans, tramways, ..WorldParts::default() };
    for piece in map.track.rows().ok_or("its track")? {
        let id = Some(piece.id as usize).filter(|&id| id < MAX_PIECES).ok_or("its track")?;
        set_slot(&mut parts.pieces, id, Some(restore_piece(piece)));
    }
    for station in &map.stations {
        let id = Some(station.id as usize).filter(|&id| id < MAX_STATIONS).ok_or("its stations")?;
        set_slot(
            &mut parts.stations,
            id,
            Some(Station {
                name: station.name.clone(),
                owner: CompanyId(station.owner),
                stops: station.stops.iter().map(|&at| at.into()).collect(),
            }),
        );
    }
    (map.next_station as usize <= MAX_STATIONS).ok_or("its stations")?;
    (map.towns.len() <= MAX_TOWNS
        && map.next_town < u32::MAX / 2
        && map.towns.iter().all(|town| town.id < map.next_town))
    .ok_or("its towns")?;
    parts.towns = map
        .towns
        .iter()
        .map(|town| Town { id: TownId(town.id), name: town.name.clone(), at: town.at.into() })
        .collect();
    Ok(parts)
}

fn store_span(RoadSpan { from, to, kind, ends, level, is_steep }: RoadSpan) -> stored::RoadSpan {
    stored::RoadSpan {
        from: from.into(),
        to: to.into(),
        kind: store_road(kind),
        ends,
        level,
        steep: is_steep,
    }
}

fn restore_span(
    &stored::RoadSpan { from, to, kind, ends, level, steep }: &stored::RoadSpan,
) -> RoadSpan {
    RoadSpan {
        from: from.into(),
        to: to.into(),
        kind: restore_road(kind),
        ends,
        level,
        is_steep: steep,
    }
}

fn store_building(
    &Structure { at, level, kind, facing, variant, owner }: &Structure,
) -> stored::Building {
    stored::Building {
        x: at.x,
        y: at.y,
        level,
        kind: kind.0,
        facing: facing as u8,
        variant,
        owner: owner.map(|id| id.0),
    }
}

fn restore_building(it: stored::Building) -> Structure {
    Structure {
        at: TilePos::new(it.x, it.y),
        level: it.level,
        kind: StructureId(it.kind),
        facing: Facing::ALL[usize::from(it.facing % 4)],
        variant: it.variant,
        owner: it.owner.map(CompanyId),
    }
}

fn store_piece((id, piece): (PieceId, &Piece)) -> stored::Piece {
    let (turn, before, after) = match piece.shape {
        Shape::Straight { tiles } => (0, tiles, 0),
        Shape::Curve { turn, before, after } => (turn, before, after),
    };
    stored::Piece {
        id: id.0,
        x: piece.start.tile().x,
        y: piece.start.tile().y,
        heading: piece.start.heading.eighths(),
        level: piece.start.level,
        turn,
        before,
        after,
        rise: piece.rise,
        bed: store_bed(piece.bed),
        platform: piece.platform.map(|it| stored::Platform {
            station: it.station.0,
            style: store_style(it.style),
            sides: store_sides(it.sides),
            rank: it.rank,
        }),
        signals: piece.rules.map(|rules| store_signal(rules.signal)),
        barred: piece.rules.map(|rules| rules.is_barred),
        unwired: piece.is_unwired,
        owner: piece.owner.0,
    }
}

fn restore_piece(it: stored::Piece) -> Piece {
    Piece {
        start: Node::entering(TilePos::new(it.x, it.y), it.heading.into(), it.level),
        shape: match it.turn {
            0 => Shape::Straight { tiles: it.before },
            turn => Shape::Curve { turn, before: it.before, after: it.after },
        },
        rise: it.rise,
        bed: restore_bed(it.bed),
        is_unwired: it.unwired,
        owner: CompanyId(it.owner),
        platform: it.platform.map(|it| Platform {
            station: StationId(it.station),
            style: restore_style(it.style),
            sides: restore_sides(it.sides),
            rank: it.rank,
        }),
        rules: [0, 1].map(|way| Rules {
            signal: restore_signal(it.signals[way]),
            is_barred: it.barred[way],
        }),
    }
}
