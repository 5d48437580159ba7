//! Numbers the sprites that frames use, so that the stages reach them without a lock or a search.

use crate::hillshade::Hillshade;
use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Instant;

use ensen_art::{Baked, Rect, Tint, Zoom};
use glam::IVec2;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::bakers::Bakers;
use super::cache::{Outline, SpriteCache};
use crate::looks::{Art, Key, Look};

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
    /// All that needs painting of it, which the cull finds.
    pub rows: Rows,
    pub tint: Tint,
}

/// Of a sprite, counted from its origin.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rows {
    pub start: i16,
    pub end: i16,
}

impl Rows {
    pub const NONE: Self = Self { start: 0, end: 0 };

    #[inline]
    pub fn of(rect: Rect) -> Self {
        Self { start: rect.min.y as i16, end: rect.max.y as i16 }
    }

    #[inline]
    pub fn is_empty(self) -> bool {
        self.start >= self.end
    }
}

/// One zoom's sprites.
pub struct Atlas {
    cache: Arc<SpriteCache>,
    /// Without them, it bakes what is missing itself, however long that takes.
    bakers: Option<Arc<Bakers>>,
    ids: FxHashMap<Look, SpriteId>,
    /// The same again for the commonest looks, which are asked for a million times a second.
    ids_by_key: FxHashMap<Key, SpriteId>,
    /// And once more for those met lately, each in the one slot that its key leads to.
    recent: Box<[(Key, SpriteId); Key::SLOTS]>,
    looks: Vec<(Look, Outline)>,
    /// Empty for those that are missing.
    baked: Vec<Baked>,
    missing: Vec<SpriteId>,
    edition: u64,
    pub(crate) hillshade: Hillshade,
    /// While time runs, an animation waits at its latest frame rather than hold up the picture.
    pub allows_stand_ins: bool,
}

impl Atlas {
    pub fn new(art: Arc<Art>, zoom: Zoom) -> Self {
        Self::on(SpriteCache::new(art, zoom), None)
    }

    pub(super) fn on(cache: Arc<SpriteCache>, bakers: Option<Arc<Bakers>>) -> Self {
        static EDITIONS: AtomicU64 = AtomicU64::new(0);
        let (ids, ids_by_key, looks, baked, missing) = Default::default();
        Self {
            cache,
            bakers,
            ids,
            ids_by_key,
            looks,
            baked,
            missing,
            recent: Box::new([(Key::NONE, SpriteId(0)); Key::SLOTS]),
            edition: EDITIONS.fetch_add(1, Relaxed),
            allows_stand_ins: false,
            hillshade: Hillshade::default(),
        }
    }

    /// One for another thread, which shares these sprites and waits for any more that it needs.
    pub fn patient(&self) -> Self {
        Self::on(self.cache.clone(), None)
    }

    pub fn zoom(&self) -> Zoom {
        self.cache.zoom
    }

    pub(crate) fn cache(&self) -> &Arc<SpriteCache> {
        &self.cache
    }

    /// Ids of one edition mean nothing in another.
    pub fn edition(&self) -> u64 {
        self.edition
    }

    /// Bakes it if need be.
    pub fn sprite(&self, look: Look) -> Baked {
        self.cache.get(look).1
    }

    /// If the sprite is missing, the id lasts only until [`Atlas::take_missing`].
    #[inline(always)]
    pub(crate) fn order(&mut self, look: &Look) -> SpriteId {
        match look.key() {
            Some(key) => self.order_by_key(key, || *look),
            None => self.find(*look),
        }
    }

    /// `key` must stand for that one look.
    #[inline(always)]
    pub(crate) fn order_by_key(&mut self, key: Key, look: impl FnOnce() -> Look) -> SpriteId {
        let (known, id) = self.recent[key.slot()];
        if known == key { id } else { self.learn(key, look) }
    }

    #[inline(never)]
    fn learn(&mut self, key: Key, look: impl FnOnce() -> Look) -> SpriteId {
        if let Some(&id) = self.ids_by_key.get(&key) {
            self.recent[key.slot()] = (key, id);
            return id;
        }
        let look = look();
        let id = self.find(look);
        // A stand-in must not keep the key.
        if self.look(id) == look {
            self.ids_by_key.insert(key, id);
        }
        id
    }

    fn find(&mut self, look: Look) -> SpriteId {
        self.ids.get(&look).copied().unwrap_or_else(|| self.enrol(look))
    }

    #[cold]
    fn enrol(&mut self, look: Look) -> SpriteId {
        let (id, ready) = (SpriteId(self.looks.len() as u32), self.cache.ready(look));
        if ready.is_none() {
            if let Some(earlier) = self.stand_in(look) {
                return earlier;
            }
            self.missing.push(id);
        }
        let (outline, baked) = ready.unwrap_or_default();
        self.looks.push((look, outline));
        self.baked.push(baked);
        self.ids.insert(look, id);

        id
    }

    fn stand_in(&self, look: Look) -> Option<SpriteId> {
        let bakers = self.bakers.as_ref().filter(|_| self.allows_stand_ins)?;
        let frames = self.cache.art.later_frames(look);
        let latest = frames.iter().rev().find_map(|frame| self.ids.get(frame))?;
        bakers.bake_soon(&self.cache, look);
        Some(*latest)
    }

    /// The looks that were ordered but are not baked. It forgets every id since the first of them.
    pub(crate) fn take_missing(&mut self) -> Vec<Look> {
        let Some(first) = self.missing.first().map(|id| id.index()) else { return Vec::new() };
        self.ids_by_key.retain(|_, id| id.index() < first);
        self.recent.fill((Key::NONE, SpriteId(0)));
        let missing = self.missing.drain(..).map(|id| self.looks[id.index()].0).collect();
        self.baked.truncate(first);
        for (look, _) in self.looks.drain(first..) {
            self.ids.remove(&look);
        }
        missing
    }

    /// Says whether they are all there. Bakers are waited for until `deadline`, and then carry on.
    pub(crate) fn bake(&self, looks: Vec<Look>, deadline: Instant) -> bool {
        match &self.bakers {
            Some(bakers) => bakers.hurry(&self.cache, looks, deadline),
            None => {
                looks.into_par_iter().with_max_len(4).for_each(|look| drop(self.cache.get(look)));
                true
            }
        }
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

    pub(super) fn looks(&self) -> impl Iterator<Item = Look> {
        self.looks.iter().map(|(look, _)| *look)
    }

    /// Drops every sprite of its cache that it has not numbered.
    pub(super) fn drop_the_rest(&self) {
        self.cache.retain(|look| self.ids.contains_key(look));
    }
}
