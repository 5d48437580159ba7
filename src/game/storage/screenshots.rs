//! F12.

use std::path::PathBuf;

use bevy::prelude::*;
use bevy::render::view::screenshot::{Screenshot, ScreenshotCaptured};
use ensen_files::write_png;

use crate::game::play::Play;
use crate::game::ui::Notices;

pub fn take(app: &mut World) {
    app.spawn(Screenshot::primary_window()).observe(keep);
}

fn keep(
    captured: On<ScreenshotCaptured>,
    play: Res<Play>,
    mut notices: ResMut<Notices>,
    mut commands: Commands,
) {
    let write = || -> anyhow::Result<PathBuf> {
        let picture = captured.image.clone().try_into_dynamic()?.to_rgba8();
        let path = super::fresh_path("screenshots", &play.game.brief().title, "png")?;
        write_png(&path, picture.dimensions().into(), &picture)?;
        Ok(path)
    };
    match write() {
        Ok(path) => commands.queue(move |app: &mut World| super::tell_saved(app, &path)),
        Err(error) => notices.warn(format!("{error:#}")),
    }
}
