//! Which painter suits the machine.

use bevy::tasks::block_on;

use super::picture::Painter;
use crate::cli::PainterChoice;

/// It fails where no window can open, since Bevy would only panic.
pub fn choose_painter(choice: PainterChoice) -> anyhow::Result<Painter> {
    let has_display = ["DISPLAY", "WAYLAND_DISPLAY", "WAYLAND_SOCKET"]
        .into_iter()
        .any(|name| std::env::var_os(name).is_some_and(|value| !value.is_empty()));
    let needs_display = cfg!(all(unix, not(target_os = "macos")));
    anyhow::ensure!(
        has_display || !needs_display,
        "there is no display to open a window on; `ensen render` draws a picture without one"
    );

    let instance =
        wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
    let options = wgpu::RequestAdapterOptions {
        power_preference: wgpu::PowerPreference::HighPerformance,
        ..Default::default()
    };
    let Ok(adapter) = block_on(instance.request_adapter(&options)) else {
        anyhow::bail!(
            "there is no graphics adapter; on Debian or Ubuntu, install libvulkan1 and mesa-vulkan-drivers"
        );
    };
    Ok(match choice {
        PainterChoice::Auto if adapter.get_info().device_type == wgpu::DeviceType::Cpu => {
            Painter::Cpu
        }
        PainterChoice::Cpu => Painter::Cpu,
        PainterChoice::Auto | PainterChoice::Gpu => Painter::Gpu,
    })
}
