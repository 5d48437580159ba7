//! Screenshots.

use bevy::prelude::*;
use bevy::render::view::screenshot::{Screenshot, ScreenshotCaptured};
use bevy::window::RequestRedraw;
use ensen_files::write_png;

use crate::game::render::picture::Pipeline;
use crate::game::session::Session;

pub fn plugin(app: &mut App) {
    app.init_resource::<Wanted>()
        .add_systems(Last, take.after(crate::game::render::picture::Drawing));
}

/// It waits for a picture whose sprites are still being baked.
#[derive(Resource, Default)]
pub struct Wanted(pub bool);

fn take(
    pipeline: Res<Pipeline>,
    mut wanted: ResMut<Wanted>,
    under_way: Query<&Screenshot>,
    mut redraws: MessageWriter<RequestRedraw>,
    mut commands: Commands,
) {
    redraws.write_batch((wanted.0 || !under_way.is_empty()).then_some(RequestRedraw));
    if !pipeline.is_held() && std::mem::take(&mut wanted.0) {
        commands.spawn(Screenshot::primary_window()).observe(keep);
    }
}

fn keep(captured: On<ScreenshotCaptured>, session: Res<Session>, mut commands: Commands) {
    let (image, title) = (captured.image.clone(), session.game.rules().title.clone());
    let work = move || {
        let picture = image.try_into_dynamic()?.to_rgba8();
        let path = super::fresh_path("screenshots", &title, "png")?;
        write_png(&path, picture.dimensions().into(), &picture)?;
        Ok(move |app: &mut World| super::tell_saved(app, &path))
    };
    commands.queue(move |app: &mut World| super::write(app, work));
}
