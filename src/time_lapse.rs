//! Writes pictures as one animated PNG.

use std::path::Path;
use std::time::Duration;

use ensen_files::write_atomically;
use glam::IVec2;

/// The last frame stays up this long.
pub const LAST_LOOK: Duration = Duration::from_millis(1500);

/// Each frame is RGBA, and comes with how long it is shown. Only what has changed is kept of it.
pub fn write(
    path: &Path,
    size: IVec2,
    frames: impl ExactSizeIterator<Item = anyhow::Result<(Vec<u32>, Duration)>>,
) -> anyhow::Result<()> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, size.x as u32, size.y as u32);
    encoder.set_color(png::ColorType::Rgba);
    encoder.set_animated(frames.len() as u32, 0)?;
    encoder.set_blend_op(png::BlendOp::Over)?;
    let (mut writer, mut shown) =
        (encoder.write_header()?, vec![0; size.element_product() as usize]);
    for frame in frames {
        let (mut pixels, delay) = frame?;
        for (pixel, before) in pixels.iter_mut().zip(&mut shown) {
            if std::mem::replace(before, *pixel) == *pixel {
                *pixel = 0;
            }
        }
        writer.set_frame_delay(delay.as_millis() as u16, 1000)?;
        writer.write_image_data(bytemuck::cast_slice(&pixels))?;
    }
    writer.finish()?;
    Ok(write_atomically(path, |file| std::io::Write::write_all(file, &bytes))?)
}
