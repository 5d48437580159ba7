//! Builds a railway from the service that runs on it, since real tracks lie too close for tiles.
//!
//! Routes that can share track form a *system*. It has a *site* for each of its stations and
//! gateways, and a double-track *corridor* between each two that are neighbours.
//!
//! ```text
//!   corridor     throat    site    throat
//!  ══════════════╦═╦═══════════════════════════
//!  ══════════════╩═╬═╦═════════════════════════
//!  ══════════════╦═╬═╩════════╡                    A branch has a pair of tracks of its own,
//!  ══════════════╩═╩══════════╡                    and the throat leads from any track to any other.
//! ```

mod alignment;
mod clearance;
mod network;
mod profile;
mod sites;

use ensen_files::{FileError, Progress};
use ensen_sim::{Gateway, Side};
use ensen_world::track::{Bed, Piece, Platform, PlatformStyle, Sides, Way};
use ensen_world::{Builder, TilePos, World};

use self::clearance::Clearance;
use self::network::Network;
use self::sites::Layout;
use super::halts::Halts;
use super::land::Land;
use super::tracks::Tracks;
use crate::earth::Frame;
use crate::report::{Change, Report};
use crate::transit::Transit;

/// Of a gateway's city, for each trip of a day that goes there.
const PEOPLE_PER_TRIP: u32 = 150;
/// In tiles: the way that is kept clear beyond a station, at first and if any track is walled in.
const LEADS: [i32; 3] = [sites::LEAD, 8, 13];

pub struct Railway {
    network: Network,
    layouts: Vec<Option<Layout>>,
    /// For each corridor that found a way, its left track and its right.
    courses: Vec<[Vec<Piece>; 2]>,
}

/// Stations and the track between them, before the land is shaped.
struct Draft {
    layouts: Vec<Option<Layout>>,
    /// Each with its corridor.
    lines: Vec<(usize, profile::Line)>,
    found: Vec<Option<[Vec<Piece>; 2]>>,
}

impl Draft {
    fn new(
        network: &Network,
        land: &Land,
        lead: i32,
        progress: &Progress,
    ) -> Result<Self, FileError> {
        let mut clearance = Clearance::new(land.heights.area);
        let layouts = sites::lay_out(network, land, (&mut clearance, lead), progress)?;
        let lines = network.corridors.iter().enumerate().filter_map(|(index, corridor)| {
            let [from, to] = corridor.ends.map(|site| layouts[site].as_ref());
            Some((index, profile::Line::new(corridor, [from?.port(index), to?.port(index)], land)))
        });
        let lines = Vec::from_iter(lines);
        let found = alignment::find_all(&lines, land, &clearance, progress)?;
        Ok(Self { layouts, lines, found })
    }

    fn gaps(&self) -> usize {
        self.layouts.iter().filter(|it| it.is_none()).count()
            + self.found.iter().filter(|it| it.is_none()).count()
    }
}

impl Railway {
    /// Shapes the land to suit it.
    pub fn plan(
        (transit, tracks, frame): (&Transit, &Tracks, &Frame),
        land: &mut Land,
        halts: &mut Halts,
        (report, progress): (&mut Report, &Progress),
    ) -> Result<Self, FileError> {
        let network = Network::of(transit, tracks, frame, halts, report);
        let mut draft = Draft::new(&network, land, LEADS[0], progress)?;
        for lead in LEADS[1..].iter().copied() {
            if draft.gaps() > 0 {
                let roomier = Draft::new(&network, land, lead, progress)?;
                draft = std::cmp::min_by_key(draft, roomier, Draft::gaps);
            }
        }
        let Draft { layouts, lines, found } = draft;
        for (site, _) in network.sites.iter().zip(&layouts).filter(|it| it.1.is_none()) {
            let name = &halts.all[site.halt].name;
            report.note(
                Change::Dropped,
                Some(site.at),
                format!("there is no room for the station {name}"),
            );
        }
        let (mut courses, mut graded) = (Vec::new(), Vec::new());
        for ((index, line), course) in lines.iter().zip(found) {
            let corridor = &network.corridors[*index];
            let Some(course) = course else {
                let [from, to] =
                    corridor.ends.map(|site| &halts.all[network.sites[site].halt].name);
                let middle = corridor.guide[corridor.guide.len() / 2].0;
                report.note(
                    Change::Dropped,
                    Some(middle),
                    format!("no way for track was found between {from} and {to}"),
                );
                continue;
            };
            graded.push(line.on_the_ground(&course[0], land));
            courses.push(course);
        }
        graded.extend(layouts.iter().flatten().map(|layout| layout.on_the_ground(land)));
        graded.iter().for_each(|line| land.grade(line));
        if !courses.is_empty() {
            let words = "the railway is double track throughout, with its own platforms for routes that would hold each other up";
            report.note(Change::Simplified, None, words);
        }
        Ok(Self { network, layouts, courses })
    }

    pub fn build(&self, world: &mut World, keep: Side, halts: &mut Halts) -> Vec<Gateway> {
        let mut firsts = Vec::new();
        for (site, layout) in self.network.sites.iter().zip(&self.layouts) {
            let Some(layout) = layout else { continue };
            world.change(|builder| {
                for piece in layout.pieces() {
                    lay(builder, piece);
                }
                let station =
                    halts.station_for(site.halt, TilePos::containing(layout.middle()), builder);
                let mut own = Vec::new();
                for (track, pieces) in layout.platforms().enumerate() {
                    let sides = if track % 2 == 0 { Sides::Left } else { Sides::Right };
                    let platform =
                        Platform { station, style: PlatformStyle::Canopy, sides, rank: 0 };
                    for piece in pieces {
                        own.extend(
                            lay(builder, piece)
                                .filter(|&way| builder.put_platform(way, platform).is_ok())
                                .map(Way::piece),
                        );
                    }
                }
                firsts.push((site.halt, station, layout.middle(), own));
            });
        }
        for course in &self.courses {
            world.change(|builder| {
                for (track, is_forward) in
                    course.iter().zip([keep == Side::Left, keep == Side::Right])
                {
                    for &piece in track {
                        if let Some(way) = lay(builder, piece) {
                            builder
                                .set_one_way(if is_forward { way } else { way.reversed() }, true);
                        }
                    }
                }
            });
        }
        for (halt, station, middle, own) in firsts {
            let platforms = (1..=u8::MAX).zip(world.network().platforms(station));
            let numbers =
                platforms.filter(|(_, ways)| own.contains(&ways[0].piece())).map(|it| it.0);
            halts.all[halt].built = Some((station, middle, numbers.collect()));
        }
        self.gateways(world, halts)
    }

    fn gateways(&self, world: &World, halts: &Halts) -> Vec<Gateway> {
        let gateways = self.network.sites.iter().filter_map(|site| {
            let (beyond, (station, middle, _)) =
                site.beyond.zip(halts.all[site.halt].built.clone())?;
            let (edge, map) = (TilePos::containing(middle), world.area());
            let at =
                ensen_world::TileRect::of(edge).grown(Gateway::REACH).intersection(map).tiles();
            let at = at
                .filter(|&at| !map.grown(-2).contains(at))
                .min_by_key(|&at| (at - edge).length_squared())?;
            Some(Gateway {
                name: world.station_name(station).to_owned(),
                at,
                people: (site.trips as u32).saturating_mul(PEOPLE_PER_TRIP).clamp(3000, 60_000),
                km: ((beyond * ensen_world::TILE_METRES / 1000.0) as u8).clamp(1, 5),
            })
        });
        gateways.take(Gateway::MAX_COUNT).collect()
    }
}

/// Its way is known to be clear, so where the land suits no bed it is given one.
fn lay(builder: &mut Builder, piece: Piece) -> Option<Way> {
    let is_below = builder.world().tile(piece.start.tile())?.base > piece.start.level;
    let instead = if is_below { Bed::Tunnel } else { Bed::Viaduct };
    builder.lay(piece).or_else(|_| builder.lay_on(piece, Some(instead))).ok()
}
