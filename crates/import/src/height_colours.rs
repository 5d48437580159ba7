//! How a picture's pixels stand for heights: by brightness, or packed into its colour channels as
//! the Terrarium and Terrain-RGB map tiles have them.

use image::{DynamicImage, ImageBuffer, Luma, RgbImage};

/// Above the highest mountain, in metres.
const BRIGHTEST_M: f32 = 9000.0;

/// From 0 to 1, where 0 is sea. What is transparent has no height, and is sea too.
pub fn heights(image: &DynamicImage) -> ImageBuffer<Luma<f32>, Vec<f32>> {
    let colours = image.color().has_color().then(|| image.to_rgb8());
    let mut values = match colours.as_ref().and_then(|colours| Some((colours, packing(colours)?))) {
        Some((colours, metres)) => ImageBuffer::from_fn(image.width(), image.height(), |x, y| {
            Luma([(metres(colours[(x, y)].0.map(f32::from)) / BRIGHTEST_M).clamp(0.0, 1.0)])
        }),
        None => image.to_luma32f(),
    };
    if image.has_alpha() {
        for (value, pixel) in values.iter_mut().zip(image.to_luma_alpha8().pixels()) {
            *value *= f32::from(pixel[1] > 0);
        }
    }
    values
}

/// In a packed picture red is the highest digit: it keeps to the few values that the Earth's land
/// has, and changes far less from pixel to pixel than the digits below it.
fn packing(colours: &RgbImage) -> Option<fn([f32; 3]) -> f32> {
    let [red, green, blue] = [0, 1, 2].map(|channel| {
        let pairs = colours.pixels().zip(colours.pixels().skip(1));
        pairs.map(|(a, b)| u64::from(a[channel].abs_diff(b[channel]))).sum::<u64>()
    });
    let is_red_within =
        |reds: std::ops::RangeInclusive<u8>| colours.pixels().all(|pixel| reds.contains(&pixel[0]));
    let has_red = |red: u8| colours.pixels().any(|pixel| pixel[0] == red);
    if green > 16 * red && is_red_within(85..=163) && (128..=163).any(has_red) {
        Some(|[red, green, blue]| red * 256.0 + green + blue / 256.0 - 32_768.0)
    } else if blue > green && blue > 16 * red && is_red_within(0..=2) && (1..=2).any(has_red) {
        Some(|[red, green, blue]| (red * 65_536.0 + green * 256.0 + blue) / 10.0 - 10_000.0)
    } else {
        None
    }
}
