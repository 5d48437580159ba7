//! Pictures of our own that the interface shows.

use bevy::asset::RenderAssetUsages;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy_egui::egui::TextureId;
use bevy_egui::{EguiTextureHandle, EguiUserTextures};
use wgpu::{Extent3d, TextureDimension, TextureFormat};

/// From RGBA bytes, row by row.
pub fn image_of(size: UVec2, pixels: Vec<u8>) -> Image {
    let extent = Extent3d { width: size.x, height: size.y, depth_or_array_layers: 1 };
    Image::new(
        extent,
        TextureDimension::D2,
        pixels,
        TextureFormat::Rgba8UnormSrgb,
        RenderAssetUsages::default(),
    )
}

/// One texture for each system that asks. It is changed in place, since egui's own textures miss a
/// frame each time that they are replaced.
#[derive(SystemParam)]
pub struct Texture<'w, 's> {
    images: ResMut<'w, Assets<Image>>,
    registry: ResMut<'w, EguiUserTextures>,
    own: Local<'s, Option<(Handle<Image>, TextureId)>>,
}

impl Texture<'_, '_> {
    pub fn id(&self) -> Option<TextureId> {
        self.own.as_ref().map(|(_, id)| *id)
    }

    pub fn set(&mut self, size: UVec2, pixels: Vec<u8>) {
        let (handle, _) = self.own.get_or_insert_with(|| {
            let handle = self.images.reserve_handle();
            (handle.clone(), self.registry.add_image(EguiTextureHandle::Strong(handle)))
        });
        self.images.insert(handle.id(), image_of(size, pixels)).expect("the handle is kept alive");
    }
}
