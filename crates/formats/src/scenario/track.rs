//! One run of track: the pieces that it stands for, and laying them.

use ensen_files::ron_text::{Fault, place};
use ensen_world::track::{Bed, Piece, Shape, Way, Waypoint, course};
use ensen_world::{HEIGHTS, Height, TilePos, TileRect, World};

use super::site::on_map;
use super::{Point, Skip, TrackSpec};

pub(super) const USUAL_RADIUS: f64 = 8.0;

/// With the index of the point that it leads to.
type Planned = (usize, Piece);

fn at_point(index: usize, cause: impl ToString) -> Fault {
    (place!["through", index], cause.to_string())
}

impl Skip {
    pub(super) fn of(ends: [bool; 2]) -> Self {
        [Self::Neither, Self::First, Self::Last, Self::Both]
            [usize::from(ends[0]) + 2 * usize::from(ends[1])]
    }

    fn ends(self) -> [bool; 2] {
        [matches!(self, Self::First | Self::Both), matches!(self, Self::Last | Self::Both)]
    }
}

impl TrackSpec {
    /// A run that starts on track starts at that track's level.
    fn first_level(&self, world: &World) -> Height {
        let level =
            |&Point(at, level): &Point| level.or(world.track_level(at)).or(world.ground_level(at));
        self.through.first().and_then(level).unwrap_or(0)
    }

    fn check_points(&self, map: TileRect) -> Result<(), Fault> {
        let [first, last] = self.skip.ends();
        for (index, &Point(at, level)) in self.through.iter().enumerate() {
            let is_skipped = (first && index == 0) || (last && index + 1 == self.through.len());
            if !(is_skipped && map.grown(1).contains(at)) {
                on_map(map, at).map_err(|cause| at_point(index, cause))?;
            }
            let is_level = level.is_none_or(|level| HEIGHTS.contains(&level));
            is_level.ok_or(at_point(index, "this level is out of range"))?;
            let is_allowed = level.is_none() || index == 0 || self.ramps.is_empty();
            is_allowed.ok_or(at_point(
                index,
                "in a run with `ramps`, only the first point has a level",
            ))?;
        }
        Ok(())
    }

    pub(super) fn plan(&self, world: &World) -> Result<Vec<Planned>, Fault> {
        self.check_points(world.area())?;
        let radius = self.radius.unwrap_or(USUAL_RADIUS);
        (radius >= 0.0).ok_or(at_point(0, "a radius is a number of tiles, 0 or more"))?;
        let waypoint =
            |&Point(at, level): &Point| Waypoint { at, level, arms: self.curves.get(&at).copied() };
        let points: Vec<Waypoint> = self.through.iter().map(waypoint).collect();
        let mut pieces = course(&points, self.first_level(world), (radius, self.steep))
            .map_err(|(index, error)| at_point(index, error))?;

        let curves = pieces.iter().filter(|(_, piece)| piece.radius_m().is_some());
        let corners: std::collections::BTreeSet<TilePos> =
            curves.map(|(index, _)| points[*index].at).collect();
        if let Some(at) = self.curves.keys().find(|at| !corners.contains(at)) {
            return Err((place!["curves"], format!("the run does not turn at {at}")));
        }
        let [first, last] = self.skip.ends();
        pieces.truncate(pieces.len() - usize::from(last));
        pieces.drain(..usize::from(first));
        (!pieces.is_empty()).ok_or((place!["skip"], "this leaves no track".to_owned()))?;
        if self.ramps.is_empty() { Ok(pieces) } else { self.with_ramps(&pieces) }
    }

    fn with_ramps(&self, mut level: &[Planned]) -> Result<Vec<Planned>, Fault> {
        let (mut pieces, mut left) = (Vec::<Planned>::new(), self.ramps.clone());
        while let Some(&(index, first)) = level.first() {
            let (at, start) =
                (first.start.tile(), pieces.last().map_or(first.start, |it| it.1.end()));
            let (tiles, rise) = left.remove(&at).unwrap_or((1, 0));
            let (shape, taken) = match first.shape {
                Shape::UNIT => (Shape::Straight { tiles }, usize::from(tiles)),
                curve => (curve, 1),
            };
            let fits = level
                .get(..taken)
                .is_some_and(|own| own.iter().all(|it| it.1.shape == first.shape));
            if !fits || !shape.is_sound() || !(-1..=1).contains(&rise) {
                let cause = format!(
                    "the ramp at {at} needs 1 to 12 straight tiles, and climbs -1, 0 or 1 step"
                );
                return Err((place!["ramps"], cause));
            }
            pieces.push((index, Piece::new(start, shape, rise)));
            level = &level[taken..];
        }
        match left.keys().next() {
            Some(at) => Err((place!["ramps"], format!("no piece of the run begins at {at}"))),
            None => Ok(pieces),
        }
    }

    /// For each piece, the bed that it is told to have.
    pub(super) fn given_beds(&self, pieces: &[Piece]) -> Result<Vec<Option<Bed>>, Fault> {
        let (mut beds, mut done) = (vec![None; pieces.len()], 0);
        for (index, &(bed, from, to)) in self.beds.iter().enumerate() {
            let find = |after: usize, at: TilePos| {
                let rest = || pieces[after..].iter();
                let found = rest().position(|it| it.start.tile() == at);
                let found = found.or_else(|| rest().position(|it| it.runs_through(at)));
                let missing =
                    || (place!["beds", index], format!("the rest of the run does not pass {at}"));
                found.map(|offset| after + offset).ok_or_else(missing)
            };
            let first = find(done, from)?;
            done = find(first, to)? + 1;
            beds[first..done].fill(Some(bed));
        }
        Ok(beds)
    }

    pub(super) fn lay(&self, world: &mut World) -> Result<Vec<Piece>, Fault> {
        let (points, pieces): (Vec<usize>, Vec<Piece>) = self.plan(world)?.into_iter().unzip();
        let beds = self.given_beds(&pieces)?;
        world.build(|builder| {
            for ((index, piece), bed) in points.into_iter().zip(&pieces).zip(beds) {
                let way =
                    builder.lay_on(*piece, bed).map_err(|refusal| at_point(index, refusal))?;
                if self.unwired {
                    builder.set_wire(way.piece(), false);
                }
                if self.one_way {
                    builder.set_one_way(way, true);
                }
                for way in [way, way.reversed()].into_iter().filter(|_| self.closed) {
                    builder.set_rules(way, |rules| rules.is_barred = true);
                }
            }
            Ok(())
        })?;
        Ok(pieces)
    }

    /// The tiles that it was meant to run over, even if it could not be laid.
    pub(super) fn meant_tiles(&self, map: TileRect) -> impl Iterator<Item = TileRect> {
        let legs = self.through.windows(2).map(|leg| TileRect::spanning(leg[0].0, leg[1].0));
        legs.map(move |leg| leg.intersection(map))
    }
}

/// Whether a laid run's start, and its end, lie on other track without joining it.
pub(super) fn ends_against_track(world: &World, pieces: &[Piece]) -> [bool; 2] {
    let network = world.network();
    let is_against = |outwards: Way| {
        let last_tile = network.along(outwards).end().reversed().tile();
        network.after(outwards).is_empty()
            && network
                .fouling(outwards.piece())
                .iter()
                .any(|&other| network[other].runs_through(last_tile))
    };
    [pieces[0].reversed(), pieces[pieces.len() - 1]]
        .map(|end| network.find(&end).is_some_and(is_against))
}
