//! Shadow sprites. Each pixel holds the range of heights at which that pixel is out of the sun,
//! so one sprite shades slopes, walls and passing trains alike.

use glam::{Affine3A, Vec3};

use crate::depth_map::DepthMap;
use crate::draft::Draft;
use crate::solid::bounds_through;
use crate::{DEPTH_PER_UNIT, Rect, SAMPLE, SHADOW_PER_HEIGHT, STEP, Shade, Solid, Sprite, Zoom};

/// How far below the expected ground a shadow still shades, for land that falls away.
const SLACK: f32 = 1.5 * STEP;

/// Drops points along the sun's rays to the lowest height that a shadow on `ground` reaches.
pub fn onto_floor(ground: f32) -> Affine3A {
    let floor = ground - SLACK;
    Affine3A::from_cols(
        Vec3::X.into(),
        Vec3::Y.into(),
        SHADOW_PER_HEIGHT.extend(0.0).into(),
        (SHADOW_PER_HEIGHT * -floor).extend(floor).into(),
    )
}

/// What a shadow may fall on.
#[derive(Clone, Copy, Debug, Default)]
pub struct Setting {
    /// The height that it should reach.
    pub ground: f32,
    /// Nothing else comes within the caster's plan, as a train does within a portal's.
    pub has_own_plot: bool,
}

/// `body` is the caster's own picture.
pub(crate) fn cast(
    solids: &[Solid],
    sun: &DepthMap,
    zoom: Zoom,
    Setting { ground, has_own_plot }: Setting,
    body: &Draft,
) -> Sprite<Shade> {
    let floor = ground - SLACK;
    let lens = zoom.lens();
    let bounds =
        bounds_through(solids, lens).union(bounds_through(solids, lens * onto_floor(ground)));
    let mut draft = Draft::new(Rect::around(bounds.min.truncate(), bounds.max.truncate()));
    let to_sun_map = sun.lens * lens.inverse();
    let per_height = to_sun_map.transform_vector3(Vec3::Z);
    let (from_screen, nearest) = (lens.inverse(), bounds_through(solids, Affine3A::IDENTITY).min);
    let width = sun.rect.size().x as usize;
    let rows: Vec<Row> = sun.nearness.chunks(width.max(1)).map(Row::new).collect();
    for pixel in draft.rect.points() {
        let start = to_sun_map.transform_point3((pixel.as_vec2() + SAMPLE).extend(0.0))
            - sun.rect.min.as_vec2().extend(0.0);
        if start.y < 0.0 || start.y >= sun.rect.size().y as f32 {
            continue;
        }
        let row = &rows[start.y as usize];
        // What the caster itself shows is shaded already, and hides all that is lower.
        let lowest = body.height_at(pixel).map_or(floor, |own| floor.max(own + 0.8));
        if let Some((low, high)) = darkest_stretch(row, start, per_height, lowest, ground) {
            // The sun's map is coarse, but the cull relies on no shadow starting before its caster.
            let foot = from_screen.transform_point3((pixel.as_vec2() + SAMPLE).extend(0.0));
            let high = high.min(foot.x - nearest.x - 0.1);
            if has_own_plot && body.height_at(pixel).is_some() && foot.y - high > nearest.y {
                continue;
            }
            let [low, high] = [low, high].map(|height| (height * DEPTH_PER_UNIT).round() as i32);
            if high >= low {
                draft.put(pixel, (high - low + 1) as u32, high);
            }
        }
    }
    draft.finish()
}

/// Of the sun's map.
struct Row {
    /// The first column that holds anything.
    first: usize,
    /// The nearness of each column, and the greatest from there on.
    casters: Vec<[f32; 2]>,
}

impl Row {
    fn new(nearness: &[f32]) -> Self {
        let mut casters: Vec<[f32; 2]> = nearness.iter().map(|&caster| [caster; 2]).collect();
        for column in (1..casters.len()).rev() {
            casters[column - 1][1] = casters[column - 1][1].max(casters[column][1]);
        }
        Self { first: nearness.iter().take_while(|caster| !caster.is_finite()).count(), casters }
    }
}

/// Of the shaded stretches of one ray from the eye: the one at the ground, or else the longest.
fn darkest_stretch(
    row: &Row,
    start: Vec3,
    per_height: Vec3,
    lowest: f32,
    ground: f32,
) -> Option<(f32, f32)> {
    let per_column = per_height.x.recip();
    let first = ((start.x + lowest * per_height.x).max(0.0) as usize).max(row.first);
    let mut best = None;
    let (mut longest, mut began) = (0.0, None);
    for column in first..=row.casters.len() {
        let edge = ((column as f32 - start.x) * per_column).max(lowest);
        let nearness = start.z + (edge + per_column / 2.0) * per_height.z;
        let [caster, nearest_onwards] = row.casters.get(column).copied().unwrap_or([f32::MIN; 2]);
        match (caster > nearness, began) {
            // The ray only comes nearer to the sun from here on.
            (false, None) if nearest_onwards <= nearness => break,
            (true, None) => began = Some(edge),
            (false, Some(low)) if (low..=edge).contains(&(ground + 0.1)) => {
                return Some((low, edge));
            }
            (false, Some(low)) => {
                if edge - low > longest {
                    (longest, best) = (edge - low, Some((low, edge)));
                }
                began = None;
            }
            _ => {}
        }
    }
    best
}
