//! The command line.

mod bench;
mod describe;
mod diagram;
mod model;
mod new;
mod render;
mod report;
mod simulate;
pub mod values;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Args, Parser, Subcommand, ValueEnum};
use glam::IVec2;

/// An isometric railway game. With no command, it opens on its title screen.
///
/// FILE is a scenario, a save, or the name of a built-in scenario such as `showcase`.
#[derive(Parser)]
#[command(version)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    window: WindowOptions,
    /// Print the result as one JSON object
    #[arg(long, global = true)]
    json: bool,
}

#[derive(Subcommand)]
enum Command {
    /// Play a scenario or a save
    Play {
        file: PathBuf,
        /// Start with the clock stopped
        #[arg(long)]
        paused: bool,
        #[command(flatten)]
        window: WindowOptions,
    },
    /// Open the map editor
    Edit {
        file: Option<PathBuf>,
        #[command(flatten)]
        window: WindowOptions,
    },
    /// Write a new scenario
    New(new::New),
    /// Validate files
    Check {
        #[arg(required = true, value_name = "FILE")]
        files: Vec<PathBuf>,
    },
    /// Describe a scenario or a save
    Info { file: PathBuf },
    /// Draw a picture
    Render(render::Render),
    /// Run the trains as fast as possible
    Simulate(simulate::Simulate),
    /// Write the land's heights as a 16-bit grey picture, north up
    ExportHeightmap {
        file: PathBuf,
        #[arg(short, long, value_name = "PNG")]
        output: PathBuf,
    },
    /// Work out a train's shortest time over a line
    RunningTime { file: PathBuf },
    /// Draw a line's time–distance diagram
    Diagram(diagram::Diagram),
    /// Write a line's or a station's timetable for a spreadsheet
    Timetable(diagram::Sheet),
    /// Time the drawing of frames
    Bench(bench::Bench),
    /// Draw a model from four sides, by day and by night
    Model(model::Sheet),
}

/// What the window opens on.
#[cfg_attr(not(feature = "window"), expect(dead_code, reason = "only the window reads it"))]
pub enum Opening {
    Title,
    Play { file: PathBuf, is_paused: bool },
    Editor(Option<PathBuf>),
}

#[derive(Args, Default)]
pub struct WindowOptions {
    /// The window's size
    #[arg(long, value_name = "WxH", value_parser = values::picture_size)]
    pub size: Option<IVec2>,
    /// `auto` paints on the GPU unless the adapter is a software one
    #[arg(long, value_enum, default_value_t)]
    pub painter: PainterChoice,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, ValueEnum)]
pub enum PainterChoice {
    #[default]
    Auto,
    Gpu,
    Cpu,
}

pub fn run() -> ExitCode {
    let Cli { command, window, json } = Cli::parse();
    let outcome = command.map_or_else(
        || open_window(Opening::Title, &window),
        |command| match command {
            Command::Play { file, paused, window } => {
                open_window(Opening::Play { file, is_paused: paused }, &window)
            }
            Command::Edit { file, window } => open_window(Opening::Editor(file), &window),
            Command::ExportHeightmap { file, output } => describe::heightmap(&file, &output),
            Command::New(new) => new.run(),
            Command::Check { files } => describe::check(&files),
            Command::Info { file } => describe::info(&file),
            Command::Render(render) => render.run(),
            Command::Simulate(simulate) => simulate.run(),
            Command::RunningTime { file } => simulate::running_time(&file),
            Command::Diagram(diagram) => diagram.run(),
            Command::Timetable(sheet) => sheet.run(),
            Command::Bench(bench) => bench.run(),
            Command::Model(sheet) => sheet.run(),
        },
    );
    match outcome.and_then(|result| report::print(&result, json)) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("{error:#}");
            ExitCode::FAILURE
        }
    }
}

#[cfg(feature = "window")]
fn open_window(opening: Opening, options: &WindowOptions) -> anyhow::Result<serde_json::Value> {
    crate::game::run(opening, options).map(|()| serde_json::json!({}))
}

#[cfg(not(feature = "window"))]
fn open_window(_: Opening, _: &WindowOptions) -> anyhow::Result<serde_json::Value> {
    anyhow::bail!("this Ensen was built without its window; build it with the `window` feature")
}
