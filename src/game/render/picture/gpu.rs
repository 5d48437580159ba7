//! Stage 4 on the GPU: three instanced draws and one for the daylight, whatever the picture holds.

use ensen_art::texel::Daylight;
use wgpu::util::{BufferInitDescriptor, DeviceExt};
use wgpu::*;

use super::store::{Entry, Instance, Quads};

pub const PICTURE_FORMAT: TextureFormat = TextureFormat::Rgba8UnormSrgb;
const TEXEL_FORMAT: TextureFormat = TextureFormat::Rgba8Unorm;
const DEPTH_FORMAT: TextureFormat = TextureFormat::Depth32Float;
const SHADE_FORMAT: TextureFormat = TextureFormat::R8Unorm;
const FIRST_STORE_BYTES: u64 = 16 << 20;

pub struct GpuPainter {
    solids: RenderPipeline,
    shadows: RenderPipeline,
    glass: RenderPipeline,
    daylight: RenderPipeline,
    store: Buffer,
    /// Texels, depths and shade, for a picture of the size last painted.
    layers: Option<[TextureView; 3]>,
}

impl GpuPainter {
    pub fn new(device: &Device) -> Self {
        let source =
            ShaderSource::Wgsl(include_str!("../../../../assets/shaders/painter.wgsl").into());
        let module =
            device.create_shader_module(ShaderModuleDescriptor { label: Some("painter"), source });
        let instances = [Some(VertexBufferLayout {
            array_stride: size_of::<Instance>() as u64,
            step_mode: VertexStepMode::Instance,
            attributes: &vertex_attr_array![0 => Sint32x4, 1 => Sint32x3, 2 => Sint32x3],
        })];
        let pipeline = |[vertex, fragment]: [&str; 2],
                        target: ColorTargetState,
                        writes_depth: Option<bool>| {
            device.create_render_pipeline(&RenderPipelineDescriptor {
                label: Some(fragment),
                layout: None,
                vertex: VertexState {
                    module: &module,
                    entry_point: Some(vertex),
                    compilation_options: Default::default(),
                    buffers: if vertex == "quad" { &instances } else { &[] },
                },
                primitive: PrimitiveState {
                    topology: PrimitiveTopology::TriangleStrip,
                    ..Default::default()
                },
                depth_stencil: writes_depth.map(|writes| DepthStencilState {
                    format: DEPTH_FORMAT,
                    depth_write_enabled: Some(writes),
                    depth_compare: Some(CompareFunction::GreaterEqual),
                    stencil: Default::default(),
                    bias: Default::default(),
                }),
                multisample: Default::default(),
                fragment: Some(FragmentState {
                    module: &module,
                    entry_point: Some(fragment),
                    compilation_options: Default::default(),
                    targets: &[Some(target)],
                }),
                multiview_mask: None,
                cache: None,
            })
        };
        let tint = ColorTargetState {
            format: TEXEL_FORMAT,
            blend: Some(BlendState::ALPHA_BLENDING),
            write_mask: ColorWrites::COLOR,
        };
        Self {
            solids: pipeline(["quad", "paint"], TEXEL_FORMAT.into(), Some(true)),
            shadows: pipeline(["quad", "shadow"], SHADE_FORMAT.into(), None),
            glass: pipeline(["quad", "paint"], tint, Some(false)),
            daylight: pipeline(["whole_picture", "light"], PICTURE_FORMAT.into(), None),
            store: new_store(device, FIRST_STORE_BYTES),
            layers: None,
        }
    }

    /// Writes entries from index `first` on, and keeps those before it.
    pub fn store(&mut self, device: &Device, queue: &Queue, first: usize, entries: &[Entry]) {
        let [start, end] =
            [first, first + entries.len()].map(|index| (index * size_of::<Entry>()) as u64);
        if end > self.store.size() {
            let bytes =
                end.next_power_of_two().min(device.limits().max_storage_buffer_binding_size & !7);
            let larger = new_store(device, bytes);
            let mut encoder = device.create_command_encoder(&Default::default());
            encoder.copy_buffer_to_buffer(&self.store, 0, &larger, 0, start);
            queue.submit([encoder.finish()]);
            self.store = larger;
        }
        if !entries.is_empty() {
            queue.write_buffer(&self.store, start, bytemuck::cast_slice(entries));
        }
    }

    pub fn paint(
        &mut self,
        device: &Device,
        queue: &Queue,
        (quads, daylight): (&Quads, &Daylight),
        picture: &TextureView,
    ) {
        let size = picture.texture().size();
        self.layers.take_if(|layers| layers[0].texture().size() != size);
        let [texels, depths, shade] = &*self.layers.get_or_insert_with(|| {
            [TEXEL_FORMAT, DEPTH_FORMAT, SHADE_FORMAT].map(|format| new_layer(device, size, format))
        });
        let buffer = |contents: &[u8], usage| {
            device.create_buffer_init(&BufferInitDescriptor { label: None, contents, usage })
        };
        let instances = buffer(bytemuck::cast_slice(&quads.instances), BufferUsages::VERTEX);
        let size = buffer(
            bytemuck::bytes_of(&[size.width as f32, size.height as f32, 0.0, 0.0]),
            BufferUsages::UNIFORM,
        );
        let light =
            [&[daylight.sky, daylight.sun, daylight.backdrop, 0][..], &daylight.extras].concat();
        let light = buffer(bytemuck::cast_slice(&light), BufferUsages::UNIFORM);
        // By their bindings in the shader.
        let resources = [
            self.store.as_entire_binding(),
            size.as_entire_binding(),
            light.as_entire_binding(),
            BindingResource::TextureView(depths),
            BindingResource::TextureView(texels),
            BindingResource::TextureView(shade),
        ];

        let [solids_end, shadows_end, glass_end] = quads.layer_ends;
        let draws = [
            Draw {
                pipeline: &self.solids,
                bindings: &[0, 1],
                target: texels,
                is_first: true,
                depths: Some(depths),
                instances: Some(0..solids_end),
            },
            Draw {
                pipeline: &self.shadows,
                bindings: &[0, 1, 3],
                target: shade,
                is_first: true,
                depths: None,
                instances: Some(solids_end..shadows_end),
            },
            Draw {
                pipeline: &self.glass,
                bindings: &[0, 1],
                target: texels,
                is_first: false,
                depths: Some(depths),
                instances: Some(shadows_end..glass_end),
            },
            Draw {
                pipeline: &self.daylight,
                bindings: &[2, 4, 5],
                target: picture,
                is_first: true,
                depths: None,
                instances: None,
            },
        ];
        let mut encoder = device.create_command_encoder(&Default::default());
        for draw in draws {
            let entry = |&binding: &u32| BindGroupEntry {
                binding,
                resource: resources[binding as usize].clone(),
            };
            let entries: Vec<_> = draw.bindings.iter().map(entry).collect();
            let layout = draw.pipeline.get_bind_group_layout(0);
            let bindings = device.create_bind_group(&BindGroupDescriptor {
                label: None,
                layout: &layout,
                entries: &entries,
            });
            draw.record(&mut encoder, &bindings, &instances);
        }
        queue.submit([encoder.finish()]);
    }
}

struct Draw<'a> {
    pipeline: &'a RenderPipeline,
    bindings: &'a [u32],
    target: &'a TextureView,
    /// The first to draw on its target clears it.
    is_first: bool,
    depths: Option<&'a TextureView>,
    /// Without them, it covers the whole picture once.
    instances: Option<std::ops::Range<u32>>,
}

impl Draw<'_> {
    fn record(self, encoder: &mut CommandEncoder, bindings: &BindGroup, instances: &Buffer) {
        let mut pass = encoder.begin_render_pass(&RenderPassDescriptor {
            color_attachments: &[Some(RenderPassColorAttachment {
                view: self.target,
                depth_slice: None,
                resolve_target: None,
                ops: self.operations(Color::TRANSPARENT),
            })],
            depth_stencil_attachment: self.depths.map(|view| RenderPassDepthStencilAttachment {
                view,
                depth_ops: Some(self.operations(0.0)),
                stencil_ops: None,
            }),
            ..Default::default()
        });
        pass.set_pipeline(self.pipeline);
        pass.set_bind_group(0, bindings, &[]);
        match self.instances {
            Some(range) if range.is_empty() => {}
            Some(range) => {
                pass.set_vertex_buffer(0, instances.slice(..));
                pass.draw(0..4, range);
            }
            None => pass.draw(0..4, 0..1),
        }
    }

    fn operations<V>(&self, blank: V) -> Operations<V> {
        Operations {
            load: if self.is_first { LoadOp::Clear(blank) } else { LoadOp::Load },
            store: StoreOp::Store,
        }
    }
}

fn new_store(device: &Device, size: u64) -> Buffer {
    let usage = BufferUsages::STORAGE | BufferUsages::COPY_DST | BufferUsages::COPY_SRC;
    device.create_buffer(&BufferDescriptor {
        label: Some("sprites"),
        size,
        usage,
        mapped_at_creation: false,
    })
}

fn new_layer(device: &Device, size: Extent3d, format: TextureFormat) -> TextureView {
    let texture = device.create_texture(&TextureDescriptor {
        label: None,
        size,
        mip_level_count: 1,
        sample_count: 1,
        dimension: TextureDimension::D2,
        format,
        usage: TextureUsages::RENDER_ATTACHMENT | TextureUsages::TEXTURE_BINDING,
        view_formats: &[],
    });
    texture.create_view(&Default::default())
}
