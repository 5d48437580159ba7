//! What an OpenStreetMap file has within a box. The file is gone through several times, so that
//! memory follows the box, and its elements may come in any order.

mod stream;
mod tags;

use std::collections::BTreeMap;
use std::path::Path;

use ensen_files::{FileError, Progress};
use glam::DVec2;
use rustc_hash::{FxHashMap, FxHashSet};

use self::stream::{Element, for_each};
pub use self::tags::{Kind, LandUse, Level, Purpose};
use crate::earth::Bounds;
use crate::report::{Change, Report};

/// Nodes, and ways' mentions of nodes.
const MAX_KEPT: usize = 60_000_000;
const SAMPLE: usize = 60_000;

#[derive(Clone, Copy, Debug)]
pub struct Node {
    pub id: i64,
    /// In degrees as it is read, and in tiles once the map has a frame.
    pub at: DVec2,
}

pub struct Feature {
    pub kind: Kind,
    pub name: String,
    /// A way is broken where its nodes are missing. An area's may come in any order.
    pub lines: Vec<Vec<Node>>,
}

impl Feature {
    pub fn middle(&self) -> DVec2 {
        Bounds::around(self.lines.iter().flatten().map(|node| node.at))
            .map_or_default(Bounds::centre)
    }

    pub fn segments(&self) -> impl Iterator<Item = [DVec2; 2]> {
        self.lines.iter().flat_map(|line| line.array_windows().map(|[a, b]| [a.at, b.at]))
    }

    /// Its segments, and more that close its rings: each loose end is joined to the nearest other.
    pub fn outline(&self) -> Vec<[DVec2; 2]> {
        const MAX_LOOSE: usize = 200;
        let mut loose = BTreeMap::new();
        for end in self.lines.iter().flat_map(|line| [line[0], line[line.len() - 1]]) {
            if loose.remove(&end.id).is_none() {
                loose.insert(end.id, end.at);
            }
        }
        let (mut loose, mut outline) =
            (Vec::from_iter(loose.into_values()), Vec::from_iter(self.segments()));
        if loose.len() > MAX_LOOSE {
            return Vec::new();
        }
        while let Some(end) = loose.pop() {
            let nearest =
                (0..loose.len()).min_by_key(|&other| (loose[other].distance(end) * 64.0) as i64);
            outline.extend(nearest.map(|other| [end, loose.swap_remove(other)]));
        }
        outline
    }
}

/// The box that a file covers, and an even sample of its nodes.
pub fn overview(path: &Path, progress: &Progress) -> Result<(Bounds, Vec<DVec2>), FileError> {
    let (mut stated, mut sample, mut seen, mut every) = (None, Vec::new(), 0_usize, 1);
    for_each(path, &mut |element| {
        match element {
            Element::Bounds(bounds) => stated = Some(bounds),
            Element::Node(_, at, _) if Bounds::is_on_earth(at) => {
                sample.extend(seen.is_multiple_of(every).then_some(at));
                seen += 1;
                if sample.len() == 2 * SAMPLE {
                    (sample, every) = (sample.iter().copied().step_by(2).collect(), 2 * every);
                }
            }
            _ => {}
        }
        progress.report(0.0).ok_or_else(|| "it was cancelled".to_owned())
    })?;
    // A ferry or a border that touches an extract brings nodes from far away.
    let [x, y] = [0, 1].map(|axis| {
        let mut values: Vec<f64> = sample.iter().map(|at| at[axis]).collect();
        values.sort_unstable_by(f64::total_cmp);
        let stray = values.len() / 200;
        values.get(stray).zip(values.iter().rev().nth(stray)).map(|(low, high)| [*low, *high])
    });
    let found =
        x.zip(y).and_then(|(x, y)| Bounds::around([0, 1].map(|end| DVec2::new(x[end], y[end]))));
    let found = found.ok_or_else(|| FileError::new(path.display(), "it has no nodes"))?;
    let near = found.grown(found.size_in_tiles().max_element() / 4.0);
    Ok((stated.and_then(|it| it.intersection(near)).unwrap_or(found), sample))
}

#[derive(Default)]
struct Gathered {
    nodes: FxHashMap<i64, DVec2>,
    ways: FxHashMap<i64, Vec<i64>>,
    /// Each with its name and its ways.
    shapes: Vec<(Kind, String, Vec<i64>)>,
    points: Vec<Feature>,
    minor: BTreeMap<&'static str, usize>,
    kept: usize,
}

impl Gathered {
    fn pass(
        &mut self,
        path: &Path,
        (progress, share): (&Progress, f32),
        mut visit: impl FnMut(&mut Self, Element),
    ) -> Result<(), FileError> {
        for_each(path, &mut |element| {
            visit(self, element);
            let is_small = self.nodes.len() + self.kept <= MAX_KEPT;
            is_small.ok_or_else(|| {
                format!("the box holds over {MAX_KEPT} points; choose a smaller one")
            })?;
            progress.report(share).ok_or_else(|| "it was cancelled".to_owned())
        })
    }

    fn keep_way(&mut self, id: i64, nodes: &[i64]) {
        self.kept += nodes.len();
        self.ways.insert(id, nodes.to_vec());
    }

    fn keep_shape(&mut self, kind: Option<Kind>, name: &str, ways: &[i64]) {
        match kind {
            Some(Kind::Minor(what)) => *self.minor.entry(what).or_default() += 1,
            Some(kind) => {
                self.kept +=
                    ways.iter().map(|way| self.ways.get(way).map_or(1, Vec::len)).sum::<usize>();
                self.shapes.push((kind, name.to_owned(), ways.to_vec()));
            }
            None => {}
        }
    }

    fn members(&self) -> impl Iterator<Item = &i64> {
        self.shapes.iter().flat_map(|shape| &shape.2)
    }
}

pub fn read(
    path: &Path,
    bounds: Bounds,
    report: &mut Report,
    progress: &Progress,
) -> Result<Vec<Feature>, FileError> {
    let mut all = Gathered::default();
    all.pass(path, (progress, 0.02), |all, element| {
        if let Element::Node(id, at, tags) = element
            && bounds.contains(at)
        {
            all.nodes.insert(id, at);
            let name = tags::value(tags, "name");
            all.points.extend(Kind::of_node(tags).map(|kind| Feature {
                kind,
                name: name.to_owned(),
                lines: vec![vec![Node { id, at }]],
            }));
        }
    })?;
    all.pass(path, (progress, 0.06), |all, element| match element {
        Element::Way(id, nodes, tags) if nodes.iter().any(|it| all.nodes.contains_key(it)) => {
            all.keep_way(id, nodes);
            all.keep_shape(Kind::of_way(tags), tags::value(tags, "name"), &[id]);
        }
        Element::Relation(ways, tags)
            if tags::value(tags, "type") == "multipolygon"
                && ways.iter().any(|it| all.ways.contains_key(it)) =>
        {
            all.keep_shape(Kind::of_area(tags), tags::value(tags, "name"), ways);
        }
        _ => {}
    })?;

    // A wood or a lake that reaches out of the box needs the rest of its outline.
    let ways: FxHashSet<i64> =
        all.members().copied().filter(|it| !all.ways.contains_key(it)).collect();
    if !ways.is_empty() {
        all.pass(path, (progress, 0.1), |all, element| {
            if let Element::Way(id, nodes, _) = element
                && ways.contains(&id)
            {
                all.keep_way(id, nodes);
            }
        })?;
    }
    let nodes = all.members().filter_map(|way| all.ways.get(way)).flatten().copied();
    let nodes: FxHashSet<i64> = nodes.filter(|it| !all.nodes.contains_key(it)).collect();
    if !nodes.is_empty() {
        all.pass(path, (progress, 0.14), |all, element| {
            if let Element::Node(id, at, _) = element
                && nodes.contains(&id)
                && Bounds::is_on_earth(at)
            {
                all.nodes.insert(id, at);
            }
        })?;
    }

    let (mut features, mut ragged) = (all.points, 0);
    for (kind, name, ways) in all.shapes {
        let ways = ways.iter().filter_map(|way| all.ways.get(way));
        ragged += usize::from(ways.clone().flatten().any(|id| !all.nodes.contains_key(id)));
        let parts = ways.flat_map(|way| way.split(|id| !all.nodes.contains_key(id)));
        let lines = parts
            .filter(|part| part.len() > 1)
            .map(|part| part.iter().map(|&id| Node { id, at: all.nodes[&id] }).collect());
        let lines: Vec<_> = lines.collect();
        if !lines.is_empty() {
            features.push(Feature { kind, name, lines });
        }
    }
    report.count(
        Change::Simplified,
        ragged,
        "ways and areas lack some of their nodes, and are cut short there",
    );
    for (what, count) in all.minor {
        report.count(
            Change::Dropped,
            count,
            format_args!("{what} have no place on a map of 20 m tiles"),
        );
    }
    Ok(features)
}
