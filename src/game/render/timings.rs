//! `--timings`: a line for each frame, for benchmarks. Handing the picture to the display is not in it.

use std::io::Write;

use bevy::prelude::*;
use cpu_time::{ProcessTime, ThreadTime};
use serde_json::json;

use super::picture::{Drawing, Pipeline};

pub fn plugin(app: &mut App) {
    app.add_systems(First, start).add_systems(Last, report.after(Drawing));
}

#[derive(Resource)]
struct Started(std::time::Duration);

fn start(mut commands: Commands) {
    commands.insert_resource(Started(ThreadTime::now().as_duration()));
}

fn report(started: Res<Started>, pipeline: Res<Pipeline>) {
    let line = json!({

        "main_thread_ms": (ThreadTime::now().as_duration() - started.0).as_secs_f64() * 1000.0,
        "process_cpu_s": ProcessTime::now().as_duration().as_secs_f64(),
        "pictures": pipeline.frames_drawn,
        "is_baking": pipeline.is_held(),

        "sprite_bytes": pipeline.sprites.bytes(),
    });
    // Whoever reads them may have had enough.
    writeln!(std::io::stdout(), "{line}").ok();
}
