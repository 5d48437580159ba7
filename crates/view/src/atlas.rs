//! The sprites of each zoom, baked in parallel when they are first asked for.

use std::sync::{Arc, Mutex};

use ensen_art::{Baked, DEPTH_PER_UNIT, Rect, Sprite, TILE, Zoom, bake, onto_floor};
use glam::{Affine3A, DVec2, IVec2};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::looks::{Art, CoverLook, Look};

/// Past this many bytes, sprites are dropped and baked again as they are needed.
const BUDGET: usize = 256 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct SpriteId(u32);

impl SpriteId {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// A sprite at its place on the screen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Quad {
    pub sprite: SpriteId,
    pub at: IVec2,
    /// The depth of its origin.
    pub depth: i32,
}

/// What is known of a model's sprite before it is baked.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Outline {
    /// Its corners on the ground in tiles, and the depths of its bottom and top.
    pub plan: [DVec2; 2],
    pub depths: [i32; 2],
    pub body: Rect,
    pub shadow: Rect,
}

/// One zoom's sprites.
pub struct Atlas {
    art: Arc<Art>,
    zoom: Zoom,
    ids: FxHashMap<Look, SpriteId>,
    /// The same again for the commonest looks, which are asked for a million times a second.
    ids_by_key: FxHashMap<u64, SpriteId>,
    looks: Vec<(Look, Outline)>,
    /// Those of the first `looks`; the rest are waiting.
    baked: Vec<Baked>,
    /// Where later frames of animations are baked ahead of their turn, if that is wanted.
    ahead: Option<Arc<Mutex<FxHashMap<Look, Baked>>>>,
    bytes: usize,
    generation: u32,
}

impl Atlas {
    pub fn new(art: Arc<Art>, zoom: Zoom) -> Self {
        let (ids, ids_by_key) = Default::default();
        Self {
            art,
            zoom,
            ids,
            ids_by_key,
            looks: Vec::new(),
            baked: Vec::new(),
            ahead: None,
            bytes: 0,
            generation: 0,
        }
    }

    pub fn art(&self) -> &Arc<Art> {
        &self.art
    }

    /// At the smallest zoom a tree's shadow would be a pixel or two of noise.
    pub(crate) fn has_tree_shadows(&self) -> bool {
        self.zoom > Zoom::ALL[0]
    }

    /// Ids of one zoom and generation mean nothing in another.
    pub fn edition(&self) -> (Zoom, u32) {
        (self.zoom, self.generation)
    }

    /// The sprite is there after the next [`Atlas::bake_waiting`].
    #[inline(always)]
    pub fn order(&mut self, look: Look) -> SpriteId {
        match look.key().and_then(|key| self.ids_by_key.get(&key)) {
            Some(&id) => id,
            None => self.ids.get(&look).copied().unwrap_or_else(|| self.enrol(look)),
        }
    }

    #[cold]
    fn enrol(&mut self, look: Look) -> SpriteId {
        let mut outline = Outline::default();
        match look {
            Look::Land(_) | Look::Wall(_) => {}
            Look::Cover(cover) => {
                self.order(cover.footing());
                for member in cover.members(&self.art, self.zoom) {
                    self.order(member.look);
                }
            }
            _ => {
                let bounds = self.art.figure(look, self.zoom).bounds();
                let seen = |place: Affine3A| {
                    let seen = bounds.through(self.zoom.lens() * place);
                    Rect::around(seen.min.truncate(), seen.max.truncate())
                };
                let body = seen(Affine3A::IDENTITY);
                outline = Outline {
                    plan: [bounds.min, bounds.max]
                        .map(|corner| (corner.truncate() / TILE).as_dvec2()),
                    depths: [bounds.min.z, bounds.max.z]
                        .map(|z| (z * DEPTH_PER_UNIT).round() as i32),
                    body,
                    shadow: body.union(seen(onto_floor(look.ground()))),
                };
            }
        }
        self.bake_ahead(look);
        let id = SpriteId(self.looks.len() as u32);
        self.looks.push((look, outline));
        self.ids.insert(look, id);
        self.ids_by_key.extend(look.key().map(|key| (key, id)));
        id
    }

    /// On first sight of an animation, starts on its other frames in the background.
    fn bake_ahead(&self, look: Look) {
        let Some(ahead) = self.ahead.clone() else { return };
        let frames = self.art.later_frames(look);
        if !frames.is_empty() && !frames.iter().any(|frame| self.ids.contains_key(frame)) {
            let (art, zoom) = (self.art.clone(), self.zoom);
            std::thread::spawn(move || {
                for frame in frames {
                    let baked = bake_model(&art, frame, zoom);
                    ahead.lock().map(|mut ahead| ahead.insert(frame, baked)).ok();
                }
            });
        }
    }

    pub fn bake_waiting(&mut self) {
        let first = self.baked.len();
        let waiting = &self.looks[first..];
        if waiting.is_empty() {
            return;
        }
        let baked: Vec<Baked> =
            waiting.par_iter().with_max_len(4).map(|w| self.bake(w.0)).collect();
        self.baked.extend(baked);
        let covers = waiting.par_iter().enumerate().filter_map(|(index, (look, _))| match look {
            Look::Cover(cover) => Some((first + index, self.compose(cover))),
            _ => None,
        });
        for (index, baked) in covers.collect::<Vec<_>>() {
            self.baked[index] = baked;
        }
        let layers = self.baked[first..].iter().flat_map(|b| [&b.body, &b.shadow, &b.glass]);
        self.bytes += layers.map(|layer| size_of::<Sprite>() + layer.bytes()).sum::<usize>();
    }

    fn bake(&self, look: Look) -> Baked {
        let body = match look {
            Look::Land(land) => land.bake(self.zoom),
            Look::Wall(wall) => wall.bake(self.zoom),
            Look::Cover(_) => Sprite::default(),
            _ => {
                let ready = self.ahead.as_ref().and_then(|ahead| ahead.lock().ok()?.remove(&look));
                return ready.unwrap_or_else(|| bake_model(&self.art, look, self.zoom));
            }
        };
        Baked { body, ..Baked::default() }
    }

    fn compose(&self, cover: &CoverLook) -> Baked {
        let members = cover.members(&self.art, self.zoom);
        let layer = |of: fn(&Baked) -> &Sprite| -> Vec<_> {
            members.iter().map(|m| (of(self.get(self.ids[&m.look])), m.shift, m.lift)).collect()
        };
        let footing = &self.get(self.ids[&cover.footing()]).body;
        let body = Sprite::nearest_of(&layer(|baked| &baked.body), footing);
        let shadows =
            if self.has_tree_shadows() { layer(|baked| &baked.shadow) } else { Vec::new() };
        let shadow = Sprite::shadow_of(&shadows, &body);
        Baked { body, shadow, glass: Sprite::default() }
    }

    #[inline]
    pub fn get(&self, id: SpriteId) -> &Baked {
        &self.baked[id.index()]
    }

    pub(crate) fn look(&self, id: SpriteId) -> Look {
        self.looks[id.index()].0
    }

    #[inline]
    pub(crate) fn outline(&self, id: SpriteId) -> &Outline {
        &self.looks[id.index()].1
    }

    fn clear(&mut self) {
        *self = Self {
            generation: self.generation + 1,
            ahead: self.ahead.as_ref().map(|_| Arc::default()),
            ..Self::new(self.art.clone(), self.zoom)
        };
    }
}

fn bake_model(art: &Art, look: Look, zoom: Zoom) -> Baked {
    bake(&art.figure(look, zoom), zoom, look.ground())
}

/// An atlas for each zoom, for a picture that moves.
pub struct Sprites([Atlas; 5]);

impl Sprites {
    pub fn new(art: &Arc<Art>) -> Self {
        Self(
            Zoom::ALL
                .map(|zoom| Atlas { ahead: Some(Arc::default()), ..Atlas::new(art.clone(), zoom) }),
        )
    }

    pub fn at(&mut self, zoom: Zoom) -> &mut Atlas {
        &mut self.0[zoom.index()]
    }

    pub fn bytes(&self) -> usize {
        self.0.iter().map(|atlas| atlas.bytes).sum()
    }

    /// Keeps within the budget, sparing `in_use` if it can. Call it between frames.
    pub fn trim(&mut self, in_use: Zoom) {
        let others = Zoom::ALL.into_iter().rev().filter(|&zoom| zoom != in_use);
        for zoom in others.chain([in_use]) {
            if self.bytes() > BUDGET {
                self.at(zoom).clear();
            }
        }
    }
}
