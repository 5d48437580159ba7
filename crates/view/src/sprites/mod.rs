//! Sprites are baked into a *cache* when they are first wanted, and frames reach them through an
//! *atlas*. For a picture that moves, *bakers* do that in the background, and ahead of need.

mod atlas;
mod bakers;
mod cache;
mod disk;

use std::sync::Arc;

use ensen_art::{Rect, Season, Zoom};
use glam::IVec2;

pub use self::atlas::{Atlas, Quad, Rows, SpriteId};
use self::bakers::{Bakers, Scout};
use self::cache::SpriteCache;
pub use self::disk::SpriteFolder;
use crate::looks::{Art, Look};
use crate::{Camera, Frame, Scene};

/// The sprites of every zoom and season, within a budget.
pub struct Sprites {
    art: Arc<Art>,
    budget: usize,
    /// The one that was used last comes last.
    atlases: Vec<Atlas>,
    bakers: Arc<Bakers>,
    /// The atlas in use has been emptied, so that the next frame shows which sprites are needed.
    is_sifting: bool,
}

impl Sprites {
    pub const BUDGET: usize = 256_000_000;

    pub fn new(art: &Arc<Art>, budget: usize) -> Self {
        let bakers = Arc::new(Bakers::start());
        Self { art: art.clone(), budget, atlases: Vec::new(), bakers, is_sifting: false }
    }

    pub fn at(&mut self, season: Season, zoom: Zoom) -> &mut Atlas {
        let index = self.index(season, zoom);
        self.atlases[index..].rotate_left(1);
        self.atlases.last_mut().expect("one has just been found or made")
    }

    fn index(&mut self, season: Season, zoom: Zoom) -> usize {
        let is_meant =
            |atlas: &Atlas| (atlas.cache().art.season, atlas.cache().zoom) == (season, zoom);
        self.atlases.iter().position(is_meant).unwrap_or_else(|| {
            let cache = SpriteCache::new(self.art.in_season(season), zoom);
            self.atlases.insert(0, Atlas::on(cache, Some(self.bakers.clone())));
            0
        })
    }

    pub fn bytes(&self) -> usize {
        self.atlases.iter().map(|atlas| atlas.cache().bytes()).sum()
    }

    /// Call it after each finished frame. It leaves half of the budget for the next view: first
    /// whole zooms go, the longest unused first, and then all that is not in the picture.
    pub fn trim(&mut self) {
        if std::mem::take(&mut self.is_sifting) {
            return self.atlases.last().into_iter().for_each(Atlas::drop_the_rest);
        }
        while self.bytes() > self.budget / 2 && !self.is_sifting {
            self.bakers.look_ahead([].into(), (Vec::new(), 0));
            let oldest = self.atlases.remove(0);
            self.is_sifting = self.atlases.is_empty();
            let again = || Atlas::on(oldest.cache().clone(), Some(self.bakers.clone()));
            self.atlases.extend(self.is_sifting.then(again));
        }
    }

    /// Starts on what the player may see next: the rest of each animation, the surroundings, the
    /// nearest zooms, the other rotations, and the season of `tomorrow`.
    pub fn look_ahead(
        &mut self,
        &Scene { world, cars, motors, seconds, .. }: &Scene,
        (camera, size): (Camera, IVec2),
        [today, tomorrow]: [Season; 2],
    ) {
        let zoomed = |steps| Camera { zoom: camera.zoom.closer(steps), ..camera };
        let turned = |quarters| Camera { rotation: camera.rotation.turned(quarters), ..camera };
        let around = [zoomed(-1), zoomed(1), turned(1), turned(-1), turned(2)];
        let views = [(today, camera, size), (tomorrow, camera, size), (today, camera, size * 2)];
        let views = views.into_iter().chain(around.map(|camera| (today, camera, size)));
        let things = Arc::new((world.clone(), cars.to_vec(), motors.to_vec()));
        let scouts = views.enumerate().map(|(order, (season, camera, size))| {
            let index = self.index(season, camera.zoom);
            let (atlas, things) = (self.atlases[index].patient(), things.clone());
            Box::new(move || {
                let scene =
                    Scene { cars: &things.1, motors: &things.2, seconds, ..Scene::of(&things.0) };
                scout(atlas, &scene, camera, camera.viewport(size), order == 0)
            }) as Scout
        });
        let scouts = scouts.collect();
        let caches = self.atlases.iter().map(|atlas| atlas.cache().clone()).collect();
        self.bakers.look_ahead(scouts, (caches, self.budget / 16 * 7));
    }
}

fn scout(
    mut atlas: Atlas,
    scene: &Scene,
    camera: Camera,
    viewport: Rect,
    with_animations: bool,
) -> (Arc<SpriteCache>, Vec<Look>) {
    Frame::whole(camera.projection(), viewport).order_sprites(scene, &mut atlas);
    let animated = atlas.looks().filter(|_| with_animations);
    let frames: Vec<_> = animated.flat_map(|look| atlas.cache().art.later_frames(look)).collect();
    (atlas.cache().clone(), [atlas.take_missing(), frames].concat())
}
