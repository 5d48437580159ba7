//! The baker. One sample of each pixel decides its outline and depth, which keeps the outline hard
//! and the cull exact. Further samples only smooth the colour inside it.

use glam::{IVec2, Vec2, Vec3};

use crate::depth_map::DepthMap;
use crate::draft::Draft;
use crate::normals::Normals;
use crate::sunlight::{Exposure, Sunlight};
use crate::{
    Bounds, DEPTH_PER_UNIT, Figure, Glow, Lamp, Paint, Rect, SAMPLE, SNOW, Setting, Shade, Solid,
    Sprite, Zoom, shadow, texel,
};

/// The three layers of a model's picture. Any of them may be empty.
#[derive(Clone, Debug, Default)]
pub struct Baked {
    pub body: Sprite,
    pub shadow: Sprite<Shade>,
    pub glass: Sprite,
}

impl Baked {
    pub fn bytes(&self) -> usize {
        size_of::<Self>() + self.body.bytes() + self.shadow.bytes() + self.glass.bytes()
    }

    /// Of the body, the shadow or the glass.
    #[inline]
    pub fn rect(&self, layer: usize) -> Rect {
        match layer {
            0 => self.body.rect(),
            1 => self.shadow.rect(),
            _ => self.glass.rect(),
        }
    }

    /// The same thing, to be seen through.
    pub fn sheer(&self) -> Self {
        let mut draft = Draft::new(self.body.rect());
        self.body
            .pixels()
            .for_each(|(at, texel, depth)| draft.put(at, texel::as_glass(texel, 0.32), depth));
        Self { glass: draft.finish(), ..Self::default() }
    }
}

/// Where a ray meets a surface.
pub struct Surface {
    pub height: f32,
    pub normal: Vec3,
    pub paint: Paint,
}

/// The deciding sample first. Small zooms get more, as each pixel holds more detail.
fn samples(zoom: Zoom) -> impl Iterator<Item = Vec2> {
    const ROOKS_4: &[u8] = &[1, 3, 0, 2];
    const ROOKS_10: &[u8] = &[2, 5, 8, 1, 4, 7, 0, 3, 6, 9];
    let rooks = if zoom.tile_width() >= 64 { ROOKS_4 } else { ROOKS_10 };
    let spread = rooks.iter().enumerate().map(move |(column, &row)| {
        (Vec2::new(column as f32, row.into()) + 0.5) / rooks.len() as f32
    });
    std::iter::once(SAMPLE).chain(spread)
}

/// The samples of one pixel, summed.
#[derive(Clone, Copy, Default)]
struct Pixel {
    count: f32,
    height: f32,
    glint: Option<u8>,
    noon: Vec3,
    glow: Vec3,
    sun: f32,
}

impl Pixel {
    fn add(&mut self, height: f32, paint: Paint, exposure: Exposure) {
        if self.count == 0.0 {
            (self.height, self.glint) = (height, paint.glint);
        }
        self.count += 1.0;
        self.noon += texel::at_noon(paint.colour * exposure.sky, exposure.sun);
        self.glow += paint.glow;
        self.sun += exposure.sun;
    }

    fn put(&self, draft: &mut Draft, at: IVec2) {
        if self.count > 0.0 {
            let (noon, glow) = (self.noon / self.count, self.glow / self.count);
            let texel = texel::encode(noon, self.sun / self.count, glow, self.glint);
            draft.put(at, texel, depth(self.height));
        }
    }
}

fn depth(height: f32) -> i32 {
    (height * DEPTH_PER_UNIT).round() as i32
}

pub fn bake(figure: &Figure, zoom: Zoom, setting: Setting) -> Baked {
    let (glass, opaque): (Vec<Solid>, Vec<Solid>) =
        figure.solids.iter().partition(|solid| solid.material.is_glass());
    let sunlight = Sunlight::on(&opaque, zoom);
    let body = bake_body(&opaque, &figure.lamps, &sunlight, zoom);
    Baked {
        shadow: shadow::cast(&opaque, &sunlight.sun, zoom, setting, &body),
        glass: bake_glass(&glass, zoom, &body),
        body: body.finish(),
    }
}

fn bake_body(solids: &[Solid], lamps: &[Lamp], sunlight: &Sunlight, zoom: Zoom) -> Draft {
    let from_screen = zoom.lens().inverse();
    let normals: Vec<Normals> = solids.iter().map(Normals::of).collect();
    let (mut rect, mut pixels) = (Rect::default(), Vec::new());
    for (pass, sample) in samples(zoom).enumerate() {
        let seen = DepthMap::cast(solids, zoom.lens(), sample);
        rect = seen.rect;
        pixels.resize(rect.area(), Pixel::default());
        for (index, (at, pixel)) in rect.points().zip(&mut pixels).enumerate() {
            let in_outline = pass == 0 || pixel.count > 0.0;
            let Some((solid, height)) = seen.hit(index).filter(|_| in_outline) else { continue };
            let point = from_screen.transform_point3((at.as_vec2() + sample).extend(height));
            let normal = normals[solid].at(point);
            let material = &solids[solid].material;
            let mut paint = material.paint(point, normal, solid as i32);
            if material.is_snowed_on && sunlight.is_under_sky(point, normal) {
                paint.colour = paint.colour.lerp(SNOW, material.snow_cover(point, normal));
            }
            paint.glow += lamps.iter().map(|lamp| lamp.light_on(point, paint.colour)).sum::<Vec3>();
            pixel.add(height, paint, sunlight.at(point, normal));
        }
    }
    let mut draft = Draft::new(rect);
    rect.points().zip(&pixels).for_each(|(at, pixel)| pixel.put(&mut draft, at));
    draft
}

impl Lamp {
    /// The glow that it gives a surface of `colour` at `point`.
    pub fn light_on(&self, point: Vec3, colour: Vec3) -> Vec3 {
        let closeness = (1.0 - self.at.distance(point) / self.radius).max(0.0);
        Glow::Warm.light() * closeness * (0.35 + 0.55 * colour.y)
    }
}

fn bake_glass(solids: &[Solid], zoom: Zoom, body: &Draft) -> Sprite {
    let seen = DepthMap::cast(solids, zoom.lens(), SAMPLE);
    let from_screen = zoom.lens().inverse();
    let normals: Vec<Normals> = solids.iter().map(Normals::of).collect();
    let mut draft = Draft::new(seen.rect);
    for (index, at) in seen.rect.points().enumerate() {
        let in_front = |hit: &(usize, f32)| body.height_at(at).is_none_or(|own| own < hit.1);
        let Some((solid, height)) = seen.hit(index).filter(in_front) else { continue };
        let material = solids[solid].material;
        let point = from_screen.transform_point3((at.as_vec2() + SAMPLE).extend(height));
        let normal = normals[solid].at(point);
        let sheen = 0.8 + 0.25 * Exposure::open(normal).sun;
        let colour = material.paint(point, normal, solid as i32).colour * sheen;
        draft.put(at, texel::encode_glass(colour, material.opacity), depth(height));
    }
    draft.finish()
}

/// Bakes an open surface within `bounds`, such as a tile of land. `meet` is given the point where
/// a ray crosses height 0; at height z the ray is z less along both x and y.
pub fn bake_surface(bounds: Bounds, zoom: Zoom, meet: impl Fn(Vec2) -> Option<Surface>) -> Sprite {
    let from_screen = zoom.lens().inverse();
    let seen = bounds.through(zoom.lens());
    let mut draft = Draft::new(Rect::around(seen.min.truncate(), seen.max.truncate()));
    for at in draft.rect.points() {
        let mut pixel = Pixel::default();
        for sample in samples(zoom) {
            let foot = from_screen.transform_point3((at.as_vec2() + sample).extend(0.0));
            match meet(foot.truncate()) {
                Some(met) => pixel.add(met.height, met.paint, Exposure::open(met.normal)),
                None if pixel.count == 0.0 => break,
                None => {}
            }
        }
        pixel.put(&mut draft, at);
    }
    draft.finish()
}
