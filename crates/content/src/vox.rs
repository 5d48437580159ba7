//! A MagicaVoxel file as a model: its scene is flattened, and voxels of one colour are merged into boxes.

use std::collections::BTreeMap;

use dot_vox::{Dict, DotVoxData, SceneNode};
use ensen_art::{Colour, Glow, Material, Model, Part, TILE};
use glam::{Affine3A, IVec3, Mat3, Vec3, Vec3Swizzles};
use rustc_hash::FxHashMap;

const MAX_VOXELS: usize = 1_000_000;
const MAX_NODES: usize = 10_000;
/// Voxels from the scene's origin.
const MAX_REACH: f32 = 10_000.0;

/// The size that a model is brought to.
#[derive(Clone, Copy)]
pub(crate) enum Fit {
    /// A voxel is a unit, or a little less if that saves a row of tiles.
    Tiles,
    Tree,
    /// Its longer side runs along the track, for so many metres.
    Car(f32),
}

pub(crate) struct Voxels {
    file: DotVoxData,
    /// Indices into the palette.
    filled: FxHashMap<IVec3, u8>,
}

/// The library follows nested chunks to any depth, and passes over a file that is cut short.
fn is_flat_and_whole(bytes: &[u8]) -> Option<()> {
    let number = |bytes: &[u8], at: usize| {
        Some(u32::from_le_bytes(*bytes.get(at..)?.first_chunk()?) as usize)
    };
    let mut chunks = bytes.get(20..)?.get(number(bytes, 12)?..)?.get(..number(bytes, 16)?)?;
    while !chunks.is_empty() {
        number(chunks, 8).filter(|&nested| nested == 0)?;
        chunks = chunks.get(12..)?.get(number(chunks, 4)?..)?;
    }
    Some(())
}

/// Two bits give the column of each of the first two rows, and one bit each row's sign.
fn rotation(attributes: &Dict) -> Option<Mat3> {
    let bits: usize = attributes.get("_r")?.parse().ok()?;
    let (first, second) = (bits & 3, bits >> 2 & 3);
    let columns =
        (first != second && first.max(second) < 3).then(|| [first, second, 3 - first - second])?;
    let [x, y, z] = [0, 1, 2]
        .map(|row| Vec3::AXES[columns[row]] * if bits >> (4 + row) & 1 == 1 { -1.0 } else { 1.0 });
    Some(Mat3::from_cols(x, y, z).transpose())
}

impl Voxels {
    pub fn parse(bytes: &[u8]) -> Result<Self, String> {
        let file = is_flat_and_whole(bytes).and_then(|()| dot_vox::load_bytes(bytes).ok());
        let file = file.ok_or("this is not a whole MagicaVoxel file")?;
        let (placed, mut filled) = (placed_models(&file)?, FxHashMap::default());
        if placed.iter().map(|(model, _)| model.voxels.len()).sum::<usize>() > MAX_VOXELS {
            return Err(format!("it is over the limit of {MAX_VOXELS} voxels"));
        }
        for (model, place) in placed {
            let middle = (Vec3::from(
                [model.size.x, model.size.y, model.size.z].map(|side| (side / 2) as f32),
            ))
            .min(Vec3::splat(128.0));
            filled.extend(model.voxels.iter().map(|voxel| {
                let centre = Vec3::from([voxel.x, voxel.y, voxel.z].map(f32::from)) + 0.5 - middle;
                (place.transform_point3(centre).floor().as_ivec3(), voxel.i)
            }));
        }
        if filled.is_empty() {
            Err("it has no voxels".to_owned())
        } else {
            Ok(Self { file, filled })
        }
    }

    pub fn model(mut self, fit: Fit) -> Model {
        let (min, max) = self
            .filled
            .keys()
            .fold((IVec3::MAX, IVec3::MIN), |(min, max), &at| (min.min(at), max.max(at + 1)));
        let (size, origin) =
            ((max - min).as_vec3(), ((min + max).as_vec3() / 2.0).with_z(min.z as f32));
        let (length, width) = (size.truncate().max_element(), size.truncate().min_element());
        let scale = match fit {
            Fit::Tiles => {
                Vec3::splat((((length / TILE).round().max(1.0) * TILE - 0.2) / length).min(1.0))
            }
            Fit::Tree => Vec3::splat((13.0 / length).min(24.0 / size.z)),
            Fit::Car(metres) => {
                let along = (metres - 1.0) / length;
                Vec3::new(along, 6.4 / width, (8.0 / size.z).min(along.max(6.4 / width)))
            }
        };
        let is_across = matches!(fit, Fit::Car(_)) && size.y > size.x;
        let place = |corner: IVec3| {
            let point = corner.as_vec3() - origin;
            (if is_across { point.yxz() * Vec3::new(-1.0, 1.0, 1.0) } else { point } * scale).into()
        };
        let (mut materials, mut parts) = (BTreeMap::new(), Vec::new());
        for (from, to, colour) in self.boxes() {
            let material = colour.to_string();
            materials.entry(material.clone()).or_insert_with(|| self.material(colour));
            parts.push(Part::Box {
                from: place(from),
                to: place(to),
                material,
                taper: Default::default(),
            });
        }
        Model { materials, parts, ..Model::default() }
    }

    /// Each grows as far as it can along x, then y, then z.
    fn boxes(&mut self) -> Vec<(IVec3, IVec3, u8)> {
        let mut corners: Vec<IVec3> = self.filled.keys().copied().collect();
        corners.sort_unstable_by_key(|at| (at.z, at.y, at.x));
        let within = |from: IVec3, to: IVec3| {
            (from.z..to.z).flat_map(move |z| {
                (from.y..to.y).flat_map(move |y| (from.x..to.x).map(move |x| IVec3::new(x, y, z)))
            })
        };
        let grow = |from: IVec3| {
            let (colour, mut to) = (*self.filled.get(&from)?, from + 1);
            for axis in IVec3::AXES {
                while within(from + axis * (to - from), to + axis)
                    .all(|at| self.filled.get(&at) == Some(&colour))
                {
                    to += axis;
                }
            }
            for at in within(from, to) {
                self.filled.remove(&at);
            }
            Some((from, to, colour))
        };
        corners.into_iter().filter_map(grow).collect()
    }

    fn material(&self, index: u8) -> Material {
        let colour = self
            .file
            .palette
            .get(usize::from(index))
            .map_or([128; 3], |colour| [colour.r, colour.g, colour.b]);
        let mut material = Material::plain(Colour(colour));
        let own = self.file.materials.iter().find(|material| material.id == u32::from(index) + 1);
        match own.and_then(dot_vox::Material::material_type) {
            Some("_emit") => material.glow = Glow::Warm,
            Some("_glass") => material.opacity = 0.4,
            _ => {}
        }
        material
    }
}

/// Those that are not hidden, as of the first frame.
fn placed_models(file: &DotVoxData) -> Result<Vec<(&dot_vox::Model, Affine3A)>, String> {
    if file.scenes.is_empty() {
        return Ok(file.models.iter().take(1).map(|model| (model, Affine3A::IDENTITY)).collect());
    }
    let (mut placed, mut left, mut count) = (Vec::new(), vec![(0, Affine3A::IDENTITY)], 0);
    while let Some((node, place)) = left.pop() {
        count += 1;
        if count + left.len() > MAX_NODES {
            return Err(format!("its scene is over the limit of {MAX_NODES} nodes"));
        } else if place.translation.abs().max_element() > MAX_REACH {
            return Err(format!(
                "a part of it is over the limit of {MAX_REACH} voxels from its origin"
            ));
        }
        match file.scenes.get(node as usize).ok_or("its scene lacks a node")? {
            SceneNode::Transform { attributes, frames, child, layer_id } => {
                let is_hidden = attributes.get("_hidden").is_some_and(|hidden| hidden == "1")
                    || file.layers.get(*layer_id as usize).is_some_and(dot_vox::Layer::hidden);
                let turn = frames
                    .first()
                    .and_then(|frame| rotation(&frame.attributes))
                    .unwrap_or_default();
                let shift = frames
                    .first()
                    .and_then(dot_vox::Frame::position)
                    .map_or(IVec3::ZERO, |at| IVec3::new(at.x, at.y, at.z));
                left.extend((!is_hidden).then(|| {
                    (*child, place * Affine3A::from_mat3_translation(turn, shift.as_vec3()))
                }));
            }
            SceneNode::Group { children, .. } => {
                left.extend(children.iter().map(|&child| (child, place)))
            }
            SceneNode::Shape { models, .. } => {
                let model =
                    models.first().and_then(|first| file.models.get(first.model_id as usize));
                placed.push((model.ok_or("its scene lacks a model")?, place));
            }
        }
    }
    Ok(placed)
}
