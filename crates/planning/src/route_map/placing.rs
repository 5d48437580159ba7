//! Where a route map's stations and their names go, on a grid.

use std::collections::BTreeSet;

use glam::{IVec2, Vec2};

const ROUNDS: usize = 300;
/// How strongly a station keeps to its real place, against its neighbours' pull of 1 each.
const HOMING: f32 = 0.002;

/// The way that a name leads from its station.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Label {
    Right,
    Left,
    Rising,
    Falling,
}

impl Label {
    pub fn step(self) -> IVec2 {
        [IVec2::X, IVec2::NEG_X, IVec2::new(1, -1), IVec2::ONE][self as usize]
    }
}

/// One of eight headings. A row or a column is preferred.
fn heading(offset: Vec2) -> Vec2 {
    let is_kept = offset.abs().cmpge(Vec2::splat(0.6 * offset.abs().max_element()));
    Vec2::select(is_kept, offset.signum(), Vec2::ZERO)
}

/// Each pair pulls towards being one step apart, on the heading nearest to its real one.
pub(super) fn cells(places: &[Vec2], pairs: &[[usize; 2]]) -> Vec<IVec2> {
    let mut lengths: Vec<f32> = pairs.iter().map(|&[a, b]| places[a].distance(places[b])).collect();
    lengths.sort_by(f32::total_cmp);
    let usual = lengths.get(lengths.len() / 2).map_or(1.0, |&it| it.max(1.0));
    let mut pulls = vec![Vec::new(); places.len()];
    for &[a, b] in pairs {
        let offset = places[b] - places[a];
        let step = heading(offset) * (offset.length() / usual).sqrt().round().max(1.0);
        pulls[a].push((b, -step));
        pulls[b].push((a, step));
    }
    let homes: Vec<Vec2> = places.iter().map(|&place| place / usual).collect();
    let mut points = homes.clone();
    for _ in 0..ROUNDS {
        for (index, pulls) in pulls.iter().enumerate() {
            let sum: Vec2 = pulls.iter().map(|&(other, step)| points[other] + step).sum();
            points[index] = (sum + homes[index] * HOMING) / (pulls.len() as f32 + HOMING);
        }
    }
    // Each is rounded from a neighbour that has its cell already, which keeps straight runs straight.
    let (mut cells, mut taken) = (vec![None::<IVec2>; places.len()], BTreeSet::new());
    for first in 0..places.len() {
        let mut frontier = vec![(first, points[first])];
        while let Some((index, wanted)) = frontier.pop() {
            if cells[index].is_none() {
                let cell = free_cell(wanted, &mut taken);
                cells[index] = Some(cell);
                frontier.extend(
                    pulls[index]
                        .iter()
                        .map(|&(next, _)| (next, cell.as_vec2() + points[next] - points[index])),
                );
            }
        }
    }
    let least = cells.iter().flatten().fold(IVec2::MAX, |least, &cell| least.min(cell));
    cells.into_iter().flatten().map(|cell| cell - least).collect()
}

fn free_cell(wanted: Vec2, taken: &mut BTreeSet<[i32; 2]>) -> IVec2 {
    let squares = (0..).filter_map(|reach: i32| {
        let offsets =
            (-reach..=reach).flat_map(|y| (-reach..=reach).map(move |x| IVec2::new(x, y)));
        let free = offsets
            .map(|it| wanted.round().as_ivec2() + it)
            .filter(|it| !taken.contains(&it.to_array()));
        free.min_by(|a, b| a.as_vec2().distance(wanted).total_cmp(&b.as_vec2().distance(wanted)))
    });
    let cell = squares.into_iter().next().expect("the grid has no end");
    taken.insert(cell.to_array());
    cell
}

/// Each takes the way on which it meets the fewest lines and other names, counted in half cells.
pub(super) fn labels(cells: &[IVec2], lines: impl Iterator<Item = [IVec2; 3]>) -> Vec<Label> {
    let mut taken = BTreeSet::new();
    for &[from, to] in lines.collect::<Vec<_>>().iter().flat_map(|points| points.array_windows()) {
        let halves = 0..=2 * (to - from).abs().max_element();
        taken.extend(halves.map(|half| (2 * from + (to - from).signum() * half).to_array()));
    }
    let labels = cells.iter().map(|&cell| {
        let covered = move |label: Label| {
            (1..=3).map(move |half| (2 * cell + label.step() * half).to_array())
        };
        let clashes = |label: &Label| {
            covered(*label)
                .zip([4, 2, 1])
                .filter(|(it, _)| taken.contains(it))
                .map(|it| it.1)
                .sum::<u8>()
        };
        let label = [Label::Right, Label::Rising, Label::Left, Label::Falling]
            .into_iter()
            .min_by_key(clashes)
            .unwrap_or(Label::Right);
        taken.extend(covered(label));
        label
    });
    labels.collect()
}
