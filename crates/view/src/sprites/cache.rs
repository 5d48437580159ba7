//! The baked sprites of one zoom and season, which any thread may add to.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, OnceLock};

use ensen_art::{Baked, DEPTH_PER_UNIT, Rect, Setting, Sprite, TILE, Zoom, bake, onto_floor};
use glam::{Affine3A, IVec2};
use parking_lot::Mutex;
use rustc_hash::FxHashMap;

use super::disk::SpriteFile;
use crate::looks::{Art, CoverLook, Look};
use crate::projection::FINE_BITS;

/// A model may overhang its cells by this many tiles through rounding alone.
const ROUNDING: f64 = 1e-5;

/// The room that a model takes.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Outline {
    /// Its first and last fine positions on the ground, and the depths of its bottom and top.
    pub plan: [IVec2; 2],
    pub depths: [i32; 2],
    pub body: Rect,
    pub shadow: Rect,
}

pub(crate) struct SpriteCache {
    pub art: Arc<Art>,
    pub zoom: Zoom,
    /// A slot is there from when its baking begins, so that no look is baked twice.
    slots: Mutex<FxHashMap<Look, Slot>>,
    bytes: AtomicUsize,
    /// It is opened by the first thread that needs it.
    file: OnceLock<Option<SpriteFile>>,
}

type Slot = Arc<OnceLock<(Outline, Baked)>>;

impl SpriteCache {
    pub fn new(art: Arc<Art>, zoom: Zoom) -> Arc<Self> {
        Arc::new(Self {
            art,
            zoom,
            slots: Mutex::default(),
            bytes: AtomicUsize::new(0),
            file: OnceLock::new(),
        })
    }

    pub fn bytes(&self) -> usize {
        self.bytes.load(Relaxed)
    }

    /// At the smallest zoom a tree's shadow would be a pixel or two of noise.
    pub fn has_tree_shadows(&self) -> bool {
        self.zoom > Zoom::ALL[0]
    }

    pub fn ready(&self, look: Look) -> Option<(Outline, Baked)> {
        self.slots.lock().get(&look)?.get().cloned()
    }

    /// Bakes it if need be.
    pub fn get(&self, look: Look) -> (Outline, Baked) {
        let slot = self.slots.lock().entry(look).or_default().clone();
        let bake = || {
            let file = self.file.get_or_init(|| SpriteFile::open(&self.art, self.zoom)).as_ref();
            let made = file.and_then(|file| file.read(look)).unwrap_or_else(|| {
                let made = self.bake(look);
                file.and_then(|file| file.write(look, &made));
                made
            });
            self.bytes.fetch_add(made.1.bytes(), Relaxed);
            made
        };
        slot.get_or_init(bake).clone()
    }

    pub fn retain(&self, is_kept: impl Fn(&Look) -> bool) {
        self.slots.lock().retain(|look, slot| {
            let dropped = slot.get().filter(|_| !is_kept(look));
            self.bytes.fetch_sub(dropped.map_or(0, |(_, baked)| baked.bytes()), Relaxed);
            dropped.is_none()
        });
    }

    fn bake(&self, look: Look) -> (Outline, Baked) {
        let (zoom, season) = (self.zoom, self.art.season);
        let bare = |body: Sprite| (Outline::default(), Baked { body, ..Baked::default() });
        match look {
            _ if look != look.solid() => {
                let (outline, solid) = self.get(look.solid());
                (outline, solid.sheer())
            }
            Look::Land(land) => bare(land.bake(zoom, season)),
            Look::Wall(wall) => bare(wall.bake(zoom, season)),
            Look::Cover(cover) => (Outline::default(), self.compose(&cover)),
            _ => self.bake_model(look),
        }
    }

    fn bake_model(&self, look: Look) -> (Outline, Baked) {
        let figure = self.art.figure(look, self.zoom);
        let bounds = figure.bounds();
        let seen = |place: Affine3A| {
            let seen = bounds.through(self.zoom.lens() * place);
            Rect::around(seen.min.truncate(), seen.max.truncate())
        };
        let (body, corners) = (seen(Affine3A::IDENTITY), [bounds.min, bounds.max]);
        let outline = Outline {
            plan: [(bounds.min, ROUNDING), (bounds.max, -ROUNDING)].map(|(corner, inwards)| {
                let tiles = (corner.truncate() / TILE).as_dvec2() + inwards;
                (tiles * f64::from(1 << FINE_BITS)).floor().as_ivec2()
            }),
            depths: corners.map(|corner| (corner.z * DEPTH_PER_UNIT).round() as i32),
            body,
            shadow: body.union(seen(onto_floor(look.ground()))),
        };
        let setting = Setting { ground: look.ground(), has_own_plot: self.art.is_structure(look) };
        (outline, bake(&figure, self.zoom, setting))
    }

    fn compose(&self, cover: &CoverLook) -> Baked {
        let members = cover.members(&self.art, self.zoom);
        let baked: Vec<Baked> = members.iter().map(|member| self.get(member.look).1).collect();
        let placed = baked.iter().zip(&members);
        let bodies: Vec<_> =
            placed.clone().map(|(baked, m)| (&baked.body, m.shift, m.lift)).collect();
        let body = Sprite::nearest_of(&bodies, &self.get(cover.footing()).1.body);
        let shadows = placed.map(|(baked, m)| (&baked.shadow, m.shift, m.lift));
        let shadows: Vec<_> = shadows.filter(|_| self.has_tree_shadows()).collect();
        Baked { shadow: Sprite::shadow_of(&shadows, &body), body, glass: Sprite::default() }
    }
}
