//! The window's icon, for desktops that do not take it from a desktop entry.

use bevy::asset::RenderAssetUsages;
use bevy::ecs::system::NonSendMarker;
use bevy::image::{CompressedImageFormats, ImageSampler, ImageType};
use bevy::prelude::*;
use bevy::window::WindowCreated;
use bevy::winit::WINIT_WINDOWS;
use winit::window::Icon;

const PNG: &[u8] = include_bytes!("../../../assets/desktop/ensen.png");

pub fn plugin(app: &mut App) {
    app.add_systems(Update, set.run_if(on_message::<WindowCreated>));
}

fn set(_: NonSendMarker) -> Result {
    let (format, usage) = (ImageType::Extension("png"), RenderAssetUsages::MAIN_WORLD);
    let image = Image::from_buffer(
        PNG,
        format,
        CompressedImageFormats::NONE,
        true,
        ImageSampler::Default,
        usage,
    )?;
    let (width, height) = image.size().into();
    let icon = Icon::from_rgba(image.data.unwrap_or_default(), width, height)?;
    WINIT_WINDOWS.with_borrow(|all| {
        all.windows.values().for_each(|window| window.set_window_icon(Some(icon.clone())))
    });
    Ok(())
}
