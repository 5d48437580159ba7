// The GPU painter. It follows the same rules as the CPU one, in four draws: solids, shadows,
// glass, and daylight.

struct Daylight {
    sky: u32,
    sun: u32,
    backdrop: u32,
    unused: u32,
    extras: array<vec4<u32>, 4>,
}

// A sprite is a header for each row (where its pixels start; first column and count), and then
// those pixels (texel, depth).
@group(0) @binding(0) var<storage, read> store: array<vec2<u32>>;
@group(0) @binding(1) var<uniform> size: vec4<f32>;
@group(0) @binding(2) var<uniform> daylight: Daylight;
@group(0) @binding(3) var depths: texture_depth_2d;
@group(0) @binding(4) var texels: texture_2d<f32>;
@group(0) @binding(5) var shade: texture_2d<f32>;

// Depths are integers of 24 bits, which a float holds exactly.
const DEPTH_ZERO: i32 = 1 << 23u;
const DEPTH_RANGE: f32 = f32(1 << 24u);

struct Corner {
    @builtin(position) position: vec4<f32>,
    @location(0) @interpolate(flat) origin: vec2<i32>,
    // Where its sprite is in the store, its depth, and its tint.
    @location(1) @interpolate(flat) sprite: vec3<i32>,
    // Its first pixel, from its sprite's origin, and the power of two of a tile's width.
    @location(2) @interpolate(flat) within: vec3<i32>,
}

@vertex
fn quad(
    @builtin(vertex_index) index: u32,
    @location(0) rect: vec4<i32>,
    @location(1) sprite: vec3<i32>,
    @location(2) within: vec3<i32>,
) -> Corner {
    let corner = rect.xy + rect.zw * vec2<i32>(vec2(index & 1u, index >> 1u));
    let on_picture = clamp(vec2<f32>(corner), vec2(0.0), size.xy) / size.xy;
    return Corner(vec4(on_picture.x * 2.0 - 1.0, 1.0 - on_picture.y * 2.0, 0.0, 1.0), rect.xy, sprite, within);
}

struct Pixel {
    texel: u32,
    depth: i32,
}

fn fetch(corner: Corner) -> Pixel {
    let at = vec2<i32>(corner.position.xy) - corner.origin;
    let row = store[corner.sprite.x + at.y];
    let column = u32(at.x) - (row.y & 0xffffu);
    if column >= row.y >> 16u {
        return Pixel(0u, 0);
    }
    let pixel = store[row.x + column];
    return Pixel(pixel.x, corner.sprite.y + bitcast<i32>(pixel.y));
}

// By the rule of `Tint::apply`.
fn tinted(texel: u32, corner: Corner) -> u32 {
    let tint = corner.sprite.z;
    let at = vec2<i32>(corner.position.xy) - corner.origin + corner.within.xy;
    let gain = vec2(tint << 16u, tint << 8u) >> vec2(24u);
    let level = u32(clamp((tint & 255) + ((at.x * gain.x + at.y * gain.y) >> u32(corner.within.z)), 32, 200));
    let warmth = bitcast<u32>(tint) >> 24u;
    let shares = vec3(level + warmth, level + warmth / 4u, level - level / 4u + 32u - warmth / 2u);
    let colour = min((channels(texel) * shares + 127u) >> vec3(7u), vec3(255u));
    return colour.r | (colour.g << 8u) | (colour.b << 16u) | (texel & 0xff000000u);
}

struct Painted {
    @location(0) texel: vec4<f32>,
    @builtin(frag_depth) depth: f32,
}

// Solids and glass differ only in how the pipeline blends them.
@fragment
fn paint(corner: Corner) -> Painted {
    let pixel = fetch(corner);
    if pixel.texel == 0u {
        discard;
    }
    return Painted(unpack4x8unorm(tinted(pixel.texel, corner)), f32(pixel.depth + DEPTH_ZERO) / DEPTH_RANGE);
}

@fragment
fn shadow(corner: Corner) -> @location(0) vec4<f32> {
    let pixel = fetch(corner);
    let surface = i32(textureLoad(depths, vec2<i32>(corner.position.xy), 0) * DEPTH_RANGE) - DEPTH_ZERO;
    if bitcast<u32>(pixel.depth - surface) >= pixel.texel {
        discard;
    }
    return vec4(1.0);
}

@vertex
fn whole_picture(@builtin(vertex_index) index: u32) -> @builtin(position) vec4<f32> {
    return vec4(vec2<f32>(vec2(index & 1u, index >> 1u)) * 2.0 - 1.0, 0.0, 1.0);
}

fn channels(packed: u32) -> vec3<u32> {
    return vec3(packed, packed >> 8u, packed >> 16u) & vec3(255u);
}

@fragment
fn light(@builtin(position) position: vec4<f32>) -> @location(0) vec4<f32> {
    let at = vec2<i32>(position.xy);
    let texel = pack4x8unorm(textureLoad(texels, at, 0));
    let sunshine = select((texel >> 24u) & 15u, 0u, textureLoad(shade, at, 0).r > 0.5);
    let lit = (channels(texel) * channels(daylight.sky + daylight.sun * sunshine)) >> vec3(8u);
    let extra = texel >> 28u;
    let colour = min(lit + channels(daylight.extras[extra / 4u][extra % 4u]), vec3(255u));
    let srgb = vec3<f32>(select(colour, channels(daylight.backdrop), texel == 0u)) / 255.0;
    // The picture's texture encodes sRGB as it is written.
    return vec4(select(pow((srgb + 0.055) / 1.055, vec3(2.4)), srgb / 12.92, srgb <= vec3(0.04045)), 1.0);
}
