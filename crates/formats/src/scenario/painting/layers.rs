//! Tiles as text. A *strip* is a word for each tile from some tile eastwards, in one *layer*.

use ensen_world::road::{Road, RoadKind};
use ensen_world::{
    CHUNK, Catalogue, Change, Cover, Direction, HEIGHTS, Height, MAX_RISE, Soil, Surface, Tile,
    TilePos, World,
};
use glam::IVec2;

use crate::scenario::rows;
use ensen_files::error::{missing, unknown};
use ensen_files::ron_text::{Fault, place};

pub(in crate::scenario) type Strip = (TilePos, String);

const SOILS: [&str; 8] = ["grass", "meadow", "woodland", "heath", "dirt", "sand", "rock", "snow"];
const SIDES: [char; 4] = ['e', 'n', 'w', 's'];
/// By [`Direction`].
const WAYS: [&str; 8] = ["e", "ne", "n", "nw", "w", "sw", "s", "se"];
/// Changes are applied in batches of about this many tiles, to bound their memory.
const BATCH: usize = 1 << 17;

#[derive(Clone, Copy)]
pub(in crate::scenario) enum Layer {
    Heights,
    Water,
    Ground,
    Trees,
}

/// One word if all four corners agree.
fn by_corner(words: [String; 4]) -> String {
    if words.iter().all(|word| *word == words[0]) { words[0].clone() } else { words.join("/") }
}

fn corners<T: Copy>(
    word: &str,
    parse: impl Fn(&str) -> Result<T, String>,
) -> Result<[T; 4], String> {
    match word.split('/').map(parse).collect::<Result<Vec<T>, _>>()?[..] {
        [all] => Ok([all; 4]),
        [a, b, c, d] => Ok([a, b, c, d]),
        _ => Err(format!("{word:?} needs one value, or one for each of four corners")),
    }
}

fn road_word(Road { kind, links, verges, soil }: Road) -> String {
    let [links, verges] = [links, verges].map(|bits| {
        let ways = Direction::all().zip(WAYS).filter(|(way, _)| bits & way.bit() != 0);
        ways.map(|(_, word)| word).collect::<Vec<_>>().join("+")
    });
    format!("{}:{links}:{verges}:{}", kind.name(), SOILS[soil as usize])
}

fn read_road(kind: RoadKind, word: &str) -> Option<Road> {
    let [links, verges, soil] = word.split(':').collect::<Vec<_>>()[..] else { return None };
    let bits = |ways: &str| {
        let mut words = ways.split_terminator('+');
        words.try_fold(0, |bits, word| Some(bits | 1 << WAYS.iter().position(|&way| way == word)?))
    };
    let soil = Soil::ALL[SOILS.iter().position(|&name| name == soil)?];
    let road = Road { kind, links: bits(links)?, verges: bits(verges)?, soil };
    let sides: u8 = Direction::SIDES.map(Direction::bit).iter().sum();
    (road.verges & (sides | road.links) == 0).then_some(road)
}

impl Layer {
    pub const ALL: [Self; 4] = [Self::Heights, Self::Water, Self::Ground, Self::Trees];

    pub fn name(self) -> &'static str {
        ["heights", "water", "ground", "trees"][self as usize]
    }

    pub fn differs(self, old: Tile, new: Tile) -> bool {
        match self {
            Self::Heights => old.corners() != new.corners(),
            Self::Water => old.water != new.water,
            Self::Ground => old.ground != new.ground,
            Self::Trees => {
                new.cover != Cover::BUILT && old.cover.as_trees() != new.cover.as_trees()
            }
        }
    }

    fn word(self, tile: Tile, catalogue: &Catalogue) -> String {
        match (self, tile.ground.surface(), tile.cover.as_trees()) {
            (Self::Heights, ..) => by_corner(tile.corners().map(|height| height.to_string())),
            (Self::Water, ..) if tile.water == Tile::DRY => "dry".to_owned(),
            (Self::Water, ..) => tile.water.to_string(),
            (Self::Ground, Surface::Natural(soils), _) => {
                by_corner(soils.map(|soil| SOILS[soil as usize].to_owned()))
            }
            (Self::Ground, Surface::Road(road), _) if !tile.ground.is_square_street() => {
                road_word(road)
            }
            (Self::Ground, Surface::Road(_), _) => {
                let sides = Direction::SIDES
                    .into_iter()
                    .zip(SIDES)
                    .filter(|(side, _)| tile.ground.has_road_to(*side));
                format!("road:{}", sides.map(|(_, letter)| letter).collect::<String>())
            }
            (Self::Ground, Surface::Paddy, _) => "paddy".to_owned(),
            (Self::Ground, Surface::Field(crop), _) => format!("field:{crop}"),
            (Self::Ground, Surface::Paving | Surface::Section, _) => "paving".to_owned(),
            (Self::Trees, _, Some((species, count))) => {
                format!("{}:{count}", catalogue.trees[usize::from(species)].name)
            }
            (Self::Trees, _, None) => "none".to_owned(),
        }
    }

    fn read(self, word: &str, tile: Tile, catalogue: &Catalogue) -> Result<Tile, String> {
        let height = |word: &str| {
            let range = || {
                format!("{word:?} is not a height from {} to {}", HEIGHTS.start(), HEIGHTS.end())
            };
            word.parse::<Height>().ok().filter(|height| HEIGHTS.contains(height)).ok_or_else(range)
        };
        let soil = |word: &str| {
            let found = SOILS.iter().position(|name| *name == word).map(|index| Soil::ALL[index]);
            found.ok_or_else(|| {
                unknown(
                    "ground",
                    word,
                    SOILS.into_iter().chain(["paving", "paddy", "field:0", "road:ew"]),
                )
            })
        };
        let ground = |surface: Surface| match surface {
            Surface::Road(_) if tile.cover == Cover::BUILT => {
                Err("a building stands here".to_owned())
            }
            _ => Ok(Tile { ground: surface.into(), ..tile }),
        };
        match (self, word.split_once(':').unwrap_or((word, ""))) {
            (Self::Heights, _) => {
                let corners = corners(word, height)?;
                let shaped =
                    Some(tile.with_corners(corners)).filter(|tile| tile.corners() == corners);
                shaped.ok_or_else(|| {
                    format!("the corners of {word:?} are more than {MAX_RISE} steps apart")
                })
            }
            (Self::Water, ("dry", "")) => Ok(Tile { water: Tile::DRY, ..tile }),
            (Self::Water, _) => Ok(Tile { water: height(word)?, ..tile }),
            (Self::Ground, ("road", sides))
                if sides.chars().all(|letter| SIDES.contains(&letter)) =>
            {
                let ways = Direction::SIDES
                    .into_iter()
                    .zip(SIDES)
                    .filter(|&(_, letter)| sides.contains(letter));
                let links = ways.map(|(side, _)| side.bit()).sum();
                ground(Surface::Road(Road { links, ..Road::new(RoadKind::Street, Soil::Grass) }))
            }
            (Self::Ground, (name, rest))
                if let Some(kind) = RoadKind::ALL.into_iter().find(|it| it.name() == name) =>
            {
                let wrong = || {
                    format!(
                        "{word:?} is not a road's links, verges and soil, like \"lane:w+ne::grass\""
                    )
                };
                ground(Surface::Road(read_road(kind, rest).ok_or_else(wrong)?))
            }
            (Self::Ground, ("field", crop @ ("0" | "1" | "2" | "3"))) => {
                ground(Surface::Field(crop.as_bytes()[0] - b'0'))
            }
            (Self::Ground, ("paddy", "")) => ground(Surface::Paddy),
            (Self::Ground, ("paving", "")) => ground(Surface::Paving),
            (Self::Ground, _) => ground(Surface::Natural(corners(word, soil)?)),
            (Self::Trees, _) if tile.cover == Cover::BUILT => {
                Err("a building stands here".to_owned())
            }
            (Self::Trees, ("none", "")) => Ok(Tile { cover: Cover::BARE, ..tile }),
            (Self::Trees, (name, count @ ("1" | "2" | "3" | "4"))) => {
                let names = catalogue.trees.iter().map(|kind| kind.name.as_str());
                let species =
                    catalogue.find_tree(name).ok_or_else(|| missing("tree", name, names))?;
                Ok(Tile { cover: Cover::trees(species, count.as_bytes()[0] - b'0'), ..tile })
            }
            (Self::Trees, _) => {
                Err(format!("{word:?} is not \"none\", or 1 to 4 trees like \"tree_pine:2\""))
            }
        }
    }

    /// What turns `base` into `world`, on the tiles that are meant.
    pub fn strips(
        self,
        base: &World,
        world: &World,
        is_meant: impl Fn(TilePos) -> bool,
    ) -> Vec<Strip> {
        let chunks = world.chunks_unlike(base);
        let mut strips = Vec::new();
        for band in chunks.chunk_by(|a, b| a.y == b.y) {
            for y in band[0].y * CHUNK..(band[0].y + 1) * CHUNK {
                let row = band
                    .iter()
                    .flat_map(|chunk| chunk.x * CHUNK..(chunk.x + 1) * CHUNK)
                    .map(|x| TilePos::new(x, y));
                let changed = row
                    .filter_map(|at| Some((at, base.tile(at)?, world.tile(at)?)))
                    .filter(|&(at, old, new)| self.differs(old, new) && is_meant(at));
                let changed: Vec<_> = changed.collect();
                strips.extend(changed.chunk_by(|a, b| a.0.x + 1 == b.0.x).map(|strip| {
                    let words: Vec<String> =
                        strip.iter().map(|&(.., new)| self.word(new, world.catalogue())).collect();
                    (strip[0].0, rows::join(&words))
                }));
            }
        }
        strips
    }

    /// Changes only the tiles that are meant. The places of its faults count from its painting.
    pub fn apply(
        self,
        strips: &[Strip],
        world: &mut World,
        is_meant: impl Fn(TilePos) -> bool,
    ) -> Vec<Fault> {
        let (mut changes, mut faults) = (Vec::new(), Vec::new());
        for (index, (first, text)) in strips.iter().enumerate() {
            let words =
                rows::split(text).flat_map(|(word, times)| std::iter::repeat_n(word, times));
            let outcome = (0..).zip(words).try_for_each(|(step, word)| {
                let at = Some(*first)
                    .filter(|&at| world.area().contains(at))
                    .map_or(*first, |at| at + IVec2::X * step);
                let old = world.tile(at).ok_or_else(|| format!("{at} is off the map"))?;
                if is_meant(at) {
                    changes.push(Change::Tile(at, old, self.read(word, old, world.catalogue())?));
                }
                Ok(())
            });
            faults.extend(outcome.err().map(|cause| (place![self.name(), index], cause)));
            if changes.len() >= BATCH {
                super::apply(world, std::mem::take(&mut changes));
            }
        }
        super::apply(world, changes);
        faults
    }
}
