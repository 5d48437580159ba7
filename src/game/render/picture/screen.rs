//! The one texture that fills the window, and the hand-over of each picture to the render world.

use bevy::asset::RenderAssetUsages;
use bevy::prelude::*;
use bevy::render::render_asset::RenderAssets;
use bevy::render::renderer::{RenderDevice, RenderQueue};
use bevy::render::texture::GpuImage;
use bevy::render::{MainWorld, Render, RenderApp, RenderSystems};
use ensen_art::Rect;
use ensen_art::texel::Daylight;
use ensen_view::Projection;
use wgpu::{Extent3d, TextureDimension, TextureUsages};

use super::gpu::{GpuPainter, PICTURE_FORMAT};
use super::store::{Entry, Quads};
use crate::game::render::camera::View;

const MAX_STORE_BYTES: u64 = 512 << 20;

pub fn plugin(app: &mut App) {
    let [red, green, blue, _] = super::BACKDROP.to_le_bytes();
    app.init_resource::<Screen>()
        .insert_resource(ClearColor(Color::srgb_u8(red, green, blue)))
        .add_systems(Startup, spawn)
        .add_systems(Update, fit_window.after(crate::game::render::camera::measure_window));
    app.sub_app_mut(RenderApp)
        .init_resource::<Delivery>()
        .add_systems(ExtractSchedule, hand_over)
        .add_systems(Render, paint.in_set(RenderSystems::PrepareResources));
}

pub enum Job {
    Pixels(Vec<u32>),
    Quads(Quads, Daylight),
}

#[derive(Resource, Default)]
pub struct Screen {
    /// Entries that the GPU's store of sprites can hold.
    pub store_limit: usize,
    image: Handle<Image>,
    size: IVec2,
    job: Option<(Job, IVec2)>,
    spare: Vec<u32>,
    /// The view that the last picture was of.
    shown: Option<(Projection, Rect)>,
}

impl Screen {
    pub fn show(&mut self, job: Job, view: (Projection, Rect)) {
        (self.job, self.shown) = (Some((job, view.1.size())), Some(view));
    }

    /// Memory for a picture, from an earlier one if that has come back.
    pub fn spare_pixels(&mut self, count: usize) -> Vec<u32> {
        let mut pixels = std::mem::take(&mut self.spare);
        pixels.resize(count, 0);
        pixels
    }
}

#[derive(Component)]
pub struct Backcloth;

fn spawn(mut commands: Commands, device: Res<RenderDevice>, mut screen: ResMut<Screen>) {
    let limits = device.limits();
    let bytes =
        limits.max_storage_buffer_binding_size.min(limits.max_buffer_size).min(MAX_STORE_BYTES);
    screen.store_limit = bytes as usize / size_of::<Entry>();
    commands.spawn((Backcloth, Sprite::default()));
}

fn fit_window(
    view: Res<View>,

    mut screen: ResMut<Screen>,
    mut images: ResMut<Assets<Image>>,
    backcloth: Single<(&mut Sprite, &mut Visibility), With<Backcloth>>,
) {
    let (mut sprite, mut visibility) = backcloth.into_inner();
    if screen.size != view.size {
        let extent = Extent3d {
            width: view.size.x as u32,
            height: view.size.y as u32,
            depth_or_array_layers: 1,
        };
        let mut image = Image::new_uninit(
            extent,
            TextureDimension::D2,
            PICTURE_FORMAT,
            RenderAssetUsages::default(),
        );
        image.texture_descriptor.usage |= TextureUsages::RENDER_ATTACHMENT;
        (screen.image, screen.size) = (images.add(image), view.size);
        sprite.image = screen.image.clone();
    }
    // Any change to a sprite makes its material anew.
    let size = Some(view.size.as_vec2() / view.window_scale);
    sprite.map_unchanged(|sprite| &mut sprite.custom_size).set_if_neq(size);
    visibility.set_if_neq(if view.shows_plan { Visibility::Hidden } else { Visibility::Visible });
}

/// Until the picture of a new view is ready, the last one is moved and scaled to stand in for it.
pub fn follow_view(
    view: Res<View>,
    screen: Res<Screen>,
    mut placed: Single<&mut GlobalTransform, With<Backcloth>>,
) {
    let last = screen.shown.filter(|(projection, _)| projection.rotation() == view.camera.rotation);
    let (projection, was) = last.unwrap_or((view.camera.projection(), view.viewport()));
    let scale = view.camera.zoom.tile_width() as f32 / projection.zoom().tile_width() as f32;
    let middle = |viewport: Rect| (viewport.min + viewport.max).as_vec2() / 2.0;
    let shift = (middle(was) * scale - middle(view.viewport())) / view.window_scale;
    **placed =
        Transform::from_xyz(shift.x, -shift.y, 0.0).with_scale(Vec3::new(scale, scale, 1.0)).into();
}

#[derive(Resource, Default)]
struct Delivery {
    image: AssetId<Image>,
    /// It waits here until its texture is ready.
    job: Option<(Job, IVec2)>,
    spare: Vec<u32>,
    painter: Option<GpuPainter>,
}

fn hand_over(mut main: ResMut<MainWorld>, mut delivery: ResMut<Delivery>) {
    let mut screen = main.resource_mut::<Screen>();
    delivery.image = screen.image.id();
    if let Some(job) = screen.job.take() {
        delivery.job = Some(job);
    }
    if screen.spare.is_empty() {
        screen.spare = std::mem::take(&mut delivery.spare);
    }
}

fn paint(
    mut delivery: ResMut<Delivery>,
    images: Res<RenderAssets<GpuImage>>,
    device: Res<RenderDevice>,
    queue: Res<RenderQueue>,
) {
    let Delivery { image, job, spare, painter } = &mut *delivery;
    let (device, queue): (&wgpu::Device, &wgpu::Queue) = (device.wgpu_device(), &queue);
    // Sprites are sent only once, so they are stored even if this picture is never drawn.
    if let Some((Job::Quads(quads, _), _)) = job {
        let additions = std::mem::take(&mut quads.additions);
        painter.get_or_insert_with(|| GpuPainter::new(device)).store(
            device,
            queue,
            quads.first_addition,
            &additions,
        );
    }
    let Some(target) = images.get(*image) else { return };
    let extent = target.texture.size();
    match (
        job.take_if(|(_, size)| size.as_uvec2() == UVec2::new(extent.width, extent.height)),
        painter,
    ) {
        (Some((Job::Pixels(pixels), _)), _) => {
            let layout =
                wgpu::TexelCopyBufferLayout { bytes_per_row: Some(4 * extent.width), ..default() };
            queue.write_texture(
                target.texture.as_image_copy(),
                bytemuck::cast_slice(&pixels),
                layout,
                extent,
            );
            *spare = pixels;
        }
        (Some((Job::Quads(quads, daylight), _)), Some(painter)) => {
            painter.paint(device, queue, (&quads, &daylight), &target.texture_view);
        }
        _ => {}
    }
}
