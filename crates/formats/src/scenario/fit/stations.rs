//! The `stations` and `signals` of a changed map.

use std::collections::{BTreeMap, BTreeSet};

use ensen_world::track::{Piece, PieceId, Platform, PlatformStyle, SignalRule, Way};
use ensen_world::{StationId, World};

use super::{Typed, cannot_say, twin};
use crate::scenario::{PlatformSpec, Point, SignalSpec, StationSpec, VERSION};

/// New names by old ones.
type Renamed = BTreeMap<String, String>;

impl Typed {
    /// For each typed station, the wanted one with its name, or else with its platforms.
    fn heirs(&self, wanted: &World) -> Vec<Option<StationId>> {
        let by_name: BTreeMap<&String, StationId> =
            wanted.stations().map(|(id, it)| (&it.name, id)).collect();
        let typed = self.scenario.stations.iter().zip(&self.made.stations);
        let mut heirs: Vec<_> =
            typed.map(|(spec, made)| made.and(by_name.get(&spec.name).copied())).collect();
        let mut claimed: BTreeSet<StationId> = heirs.iter().flatten().copied().collect();
        let network = self.stages.railway.network();
        for (heir, made) in
            heirs.iter_mut().zip(&self.made.stations).filter(|(heir, _)| heir.is_none())
        {
            let pieces = made.iter().flat_map(|&id| network.at_station(id));
            let there =
                pieces.filter_map(|&id| Some(twin(wanted, &network[id])?.1.platform?.station));
            let stops = made.iter().flat_map(|&id| self.stages.railway.stops_of(id));
            *heir = there
                .chain(stops.filter_map(|&at| wanted.stop_at(at)))
                .find(|&id| claimed.insert(id));
        }
        heirs
    }

    pub(super) fn open_stations(
        &self,
        world: &mut World,
        wanted: &World,
    ) -> Result<(Vec<StationSpec>, Renamed), String> {
        let (heirs, mut stations, mut renamed) = (self.heirs(wanted), Vec::new(), Renamed::new());
        for ((typed, made), heir) in
            self.scenario.stations.iter().zip(&self.made.stations).zip(&heirs)
        {
            if let Some(id) = *heir {
                stations.push(open(world, (wanted, id), Some(typed))?);
                renamed.insert(typed.name.clone(), wanted.station_name(id).to_owned());
            } else if made.is_none() {
                stations.push(typed.clone());
            }
        }
        let heirs: BTreeSet<StationId> = heirs.into_iter().flatten().collect();
        for (id, _) in wanted.stations().filter(|(id, _)| !heirs.contains(id)) {
            stations.push(open(world, (wanted, id), None)?);
        }
        Ok((stations, renamed))
    }

    pub(super) fn set_signals(
        &self,
        world: &mut World,
        wanted: &World,
    ) -> Result<Vec<SignalSpec>, String> {
        let mut signals = Vec::new();
        for (typed, made) in self.scenario.signals.iter().zip(&self.made.signals) {
            let there =
                typed.way(world).ok().and_then(|way| twin(wanted, &world.network().along(way)));
            match there.map(|(_, piece)| piece.rules[0].signal) {
                _ if made.is_none() => signals.push(*typed),
                None | Some(SignalRule::Automatic) => {}
                Some(rule) => {
                    let spec = SignalSpec { removed: rule == SignalRule::Never, ..*typed };
                    signals.extend(spec.set(world).is_ok().then_some(spec));
                }
            }
        }
        for piece in wanted.network().pieces().flat_map(|(_, piece)| [*piece, piece.reversed()]) {
            let rule = piece.rules[0].signal;
            let Some((way, _)) = twin(world, &piece).filter(|(_, it)| it.rules[0].signal != rule)
            else {
                continue;
            };
            let (start, end) = (piece.start, piece.end());
            let from = (start.reversed().tile(), Point(start.tile(), Some(start.level)));
            let choices = [(None, None), (Some(end.level), None), (Some(end.level), Some(from))];
            let mut choices = choices.into_iter().map(|(level, from)| SignalSpec {
                at: Point(end.reversed().tile(), level),
                towards: end.tile(),
                removed: rule == SignalRule::Never,
                from,
            });
            let spec = choices.find(|spec| spec.way(world) == Ok(way) && spec.set(world).is_ok());
            signals.push(spec.ok_or_else(|| cannot_say("signal", end.tile()))?);
        }
        Ok(signals)
    }
}

/// A file numbers platforms by listing them in order.
fn unranked(piece: Piece) -> Option<Platform> {
    piece.platform.map(|it| Platform { rank: 0, ..it })
}

fn open(
    world: &mut World,
    (wanted, id): (&World, StationId),
    typed: Option<&StationSpec>,
) -> Result<StationSpec, String> {
    let network = wanted.network();
    let pieces = || network.at_station(id).iter().map(|&piece| network[piece]);
    let styles = || pieces().filter_map(|piece| Some(piece.platform?.style));
    let style = typed.map(|it| it.style).filter(|&style| styles().any(|it| it == style));
    let style: PlatformStyle = style.or(styles().next()).unwrap_or_default();
    // The wanted pieces that it gives their platforms, if it gives nothing else.
    let covered = |spec: &PlatformSpec| -> Option<Vec<PieceId>> {
        let plan = spec.plan(world, id, style).ok()?.into_iter();
        plan.map(|(_, piece)| {
            twin(wanted, &piece)
                .filter(|it| unranked(it.1) == unranked(piece))
                .map(|it| it.0.piece())
        })
        .collect()
    };
    let typed: Vec<_> = typed
        .iter()
        .flat_map(|it| &it.platforms)
        .filter_map(|spec| Some((*spec, covered(spec)?)))
        .collect();

    let mut platforms = Vec::new();
    for ways in network.platforms(id) {
        let has = |piece: &PieceId| ways.iter().any(|way| way.piece() == *piece);
        let own = || typed.iter().filter(|(_, pieces)| pieces.iter().any(has));
        if ways.iter().all(|way| own().any(|(_, pieces)| pieces.contains(&way.piece()))) {
            platforms.extend(own().map(|(spec, _)| *spec));
            continue;
        }
        for part in ways.chunk_by(|&a, &b| unranked(network.along(a)) == unranked(network.along(b)))
        {
            let ends = [part[0], part[part.len() - 1]].map(|way| network.along(way));
            let is_right = |spec: &PlatformSpec| {
                covered(spec).is_some_and(|it| {
                    part.iter().map(|way: &Way| way.piece()).all(|id| it.contains(&id))
                })
            };
            let spec = ways_to_write(ends, style).find(is_right);
            platforms.push(spec.ok_or_else(|| cannot_say("platform", ends[0].start.tile()))?);
        }
    }
    let spec = StationSpec {
        name: wanted.station_name(id).to_owned(),
        style,
        platforms,
        stops: wanted.stops_of(id).to_vec(),
    };
    spec.open(world, VERSION)
        .map_err(|(_, cause)| format!("{:?} cannot be saved: {cause}", spec.name))?;
    Ok(spec)
}

/// The plainest first. On a single tile, its side goes by how the track was laid.
fn ways_to_write(
    [first, last]: [Piece; 2],
    usual: PlatformStyle,
) -> impl Iterator<Item = PlatformSpec> {
    first.platform.into_iter().flat_map(move |platform| {
        [None, Some(first.start.level)].into_iter().flat_map(move |level| {
            [platform.sides, platform.sides.mirrored()].map(|side| PlatformSpec {
                from: Point(first.start.tile(), level),
                to: last.last_tile(),
                side,
                style: Some(platform.style).filter(|&style| style != usual),
            })
        })
    })
}
