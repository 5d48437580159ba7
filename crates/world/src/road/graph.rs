//! The roads of one chunk as *junctions*, and the *stretches* between them. A junction is where
//! roads meet or end, cross track, take to a span, or leave the chunk.

use std::ops::Range;

use super::{Road, RoadKind};
use crate::{CHUNK, CHUNK_LEVEL, CHUNK_TILES, Chunk, Direction, TilePos, Uses, World};

#[derive(Clone, Debug)]
pub struct Junction {
    pub at: TilePos,
    pub is_crossing: bool,
    stretches: Range<u16>,
}

#[derive(Clone, Copy, Debug)]
pub struct Stretch {
    /// If that is in another chunk, the road may stop just short of it.
    pub to: TilePos,
    /// As it sets off.
    pub heading: Direction,
    /// Of its narrowest part.
    pub kind: RoadKind,
    pub tiles: f32,
}

#[derive(Clone, Debug, Default)]
pub struct RoadGraph {
    /// Row by row.
    pub junctions: Vec<Junction>,
    stretches: Vec<Stretch>,
    /// For each row: a bit for each tile with a junction, and the junctions in the rows before.
    rows: [(u32, u16); CHUNK as usize],
    /// Of all the chunk's buildings.
    pub uses: Uses,
}

impl RoadGraph {
    #[inline]
    pub fn junction(&self, at: TilePos) -> Option<&Junction> {
        let ((bits, before), bit) =
            (self.rows[(at.y & (CHUNK - 1)) as usize], 1 << (at.x & (CHUNK - 1)));
        let index = usize::from(before) + (bits & (bit - 1)).count_ones() as usize;
        (bits & bit != 0).then(|| &self.junctions[index]).filter(|it| it.at == at)
    }

    #[inline]
    pub fn stretches(&self, from: &Junction) -> &[Stretch] {
        &self.stretches[from.stretches.start.into()..from.stretches.end.into()]
    }
}

impl World {
    /// Of the chunk that holds a tile of the map.
    #[inline]
    pub fn road_graph(&self, at: TilePos) -> &RoadGraph {
        let chunk = TilePos::new(at.x / CHUNK, at.y / CHUNK);
        self.chunk(chunk).road_graph.get_or_init(|| Box::new(self.find_road_graph(chunk)))
    }

    /// It depends on this chunk alone, so it lasts for as long as that does.
    fn find_road_graph(&self, square: TilePos) -> RoadGraph {
        let (chunk, area) = (self.chunk(square), self.square_area(CHUNK_LEVEL, square));
        let road = |at: TilePos| chunk.tiles[Chunk::index(at)].ground.road();
        let mut graph = RoadGraph::default();
        for structure in chunk.structures() {
            graph.uses += self.catalogue().structure(structure.kind).uses;
        }
        let (mut exits, mut is_junction) = ([0_u8; CHUNK_TILES], [false; CHUNK_TILES]);
        for (at, here) in area.tiles().filter_map(|at| Some((at, road(at)?))) {
            let (index, mut leaves) = (Chunk::index(at), false);
            for way in here.ways() {
                let next = at + way.step();
                let is_away = !area.contains(next) || self.span_from((at, way)).is_some();
                let comes_back = || road(next).is_some_and(|it| it.leads(way.opposite()));
                if self.area().contains(next) && (is_away || comes_back()) {
                    exits[index] |= way.bit();
                    leaves |= is_away;
                }
            }
            let is_plain = exits[index].count_ones() == 2 && self.level_crossing(at).is_none();
            is_junction[index] = exits[index] != 0 && (leaves || !is_plain);
        }
        let ways = |at: TilePos| {
            let exits = exits[Chunk::index(at)];
            Direction::all().filter(move |way| exits & way.bit() != 0)
        };
        let kind = |at: TilePos| road(at).map_or(RoadKind::Lane, |it: Road| it.kind);
        for at in area.tiles().filter(|&at| is_junction[Chunk::index(at)]) {
            let first = graph.stretches.len() as u16;
            graph.stretches.extend(ways(at).map(|heading| {
                if let Some(span) = self.span_from((at, heading)) {
                    let tiles = (span.length() + 1) as f32;
                    return Stretch { to: span.other_end(at), heading, kind: span.kind, tiles };
                }
                let (mut stretch, mut way) =
                    (Stretch { to: at, heading, kind: kind(at), tiles: 0.0 }, heading);
                loop {
                    stretch.to = stretch.to + way.step();
                    stretch.tiles += way.step().as_vec2().length();
                    if !area.contains(stretch.to) {
                        return stretch;
                    }
                    stretch.kind = stretch.kind.min(kind(stretch.to));
                    match ways(stretch.to).find(|&onwards| onwards != way.opposite()) {
                        Some(onwards) if !is_junction[Chunk::index(stretch.to)] => way = onwards,
                        _ => return stretch,
                    }
                }
            }));
            let (is_crossing, stretches) =
                (self.level_crossing(at).is_some(), first..graph.stretches.len() as u16);
            let row = &mut graph.rows[(at.y % CHUNK) as usize];
            if row.0 == 0 {
                row.1 = graph.junctions.len() as u16;
            }
            row.0 |= 1 << (at.x % CHUNK);
            graph.junctions.push(Junction { at, is_crossing, stretches });
        }
        graph
    }
}
