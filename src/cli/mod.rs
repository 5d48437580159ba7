//! The command line.

mod bench;
mod describe;
mod diagram;
mod import;
mod model;
mod new;
mod pack;
mod render;
mod report;
mod simulate;
mod time_lapse;
pub mod values;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::{Args, CommandFactory, Parser, Subcommand, ValueEnum};
use ensen_content::Content;
use glam::IVec2;

/// An isometric railway game. It plays FILE, or else opens on its title screen.
///
/// FILE is a scenario, a pack, a save, or the name of a built-in scenario such as `showcase`.
#[derive(Parser)]
#[command(version)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    /// A scenario or a save to play
    file: Option<PathBuf>,
    #[command(flatten)]
    window: WindowOptions,
    /// Print the result as one JSON object
    #[arg(long, global = true)]
    json: bool,
    /// Take your own models and catalogues from here, instead of the usual folder
    #[arg(long, global = true, value_name = "FOLDER", value_parser = values::folder)]
    content: Option<PathBuf>,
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
    /// Make a scenario of a real place, from its map, its timetable and its elevation
    Import(import::Import),
    /// Write the timetable as a GTFS feed
    ExportGtfs(import::ExportGtfs),
    /// Validate scenarios, saves, blueprints, scripts, models and folders of content
    Check {
        #[arg(required = true, value_name = "FILE")]
        files: Vec<PathBuf>,
    },
    /// Rewrite a scenario in the latest version, and keep the original beside it
    Upgrade { file: PathBuf },
    /// Make one file of a scenario and the content that it uses, to share
    Pack(pack::Pack),
    /// Describe a scenario or a save
    Info { file: PathBuf },
    /// Draw a picture
    Render(render::Render),
    /// Run a game, and draw it as it goes into an animated picture
    TimeLapse(time_lapse::TimeLapse),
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
    /// Draw all the lines as a route map
    RouteMap {
        file: PathBuf,
        #[arg(short, long, value_name = "SVG")]
        output: PathBuf,
    },
    /// Time the drawing of frames
    Bench(bench::Bench),
    /// Draw a model from four sides, by day and by night
    Model(model::Sheet),
    /// Print a script that completes commands and options in a shell
    Completions { shell: clap_complete::Shell },
    /// Print the manual page, for packagers
    #[command(hide = true)]
    ManPage,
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
    /// Print the time that each frame takes, as lines of JSON
    #[arg(long)]
    pub timings: bool,
    /// Keep a file of the names and places of all controls, for tests
    #[arg(long, hide = true, value_name = "JSON")]
    pub list_controls: Option<PathBuf>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, ValueEnum)]
pub enum PainterChoice {
    #[default]
    Auto,
    Gpu,
    Cpu,
}

pub fn run() -> ExitCode {
    match Cli::parse().run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("{error:#}");
            ExitCode::FAILURE
        }
    }
}

impl Cli {
    fn run(self) -> anyhow::Result<()> {
        // A machine with no home folder has no content of its own.
        let folder =
            self.content.or_else(|| crate::folders::data("content").ok()).unwrap_or_default();
        let content = || {
            let content = Content::with_folder(&folder)?;
            content.skipped.iter().for_each(|error| eprintln!("skipped {error}"));
            anyhow::Ok(content)
        };
        let open =
            |opening, window: &WindowOptions| open_window(opening, window, (content()?, &folder));
        let command = match (self.command, self.file) {
            (Some(command), None) => command,
            (None, None) => return open(Opening::Title, &self.window),
            (None, Some(file)) if !is_mistyped_command(&file) => {
                return open(Opening::Play { file, is_paused: false }, &self.window);
            }
            (_, Some(word)) => {
                let cli = Self::command();
                let commands = cli.get_subcommands().map(clap::Command::get_name);
                let cause = ensen_files::unknown("command", &word.to_string_lossy(), commands);
                Self::command().error(clap::error::ErrorKind::InvalidSubcommand, cause).exit()
            }
        };
        let result = match command {
            Command::Play { file, paused, window } => {
                return open(Opening::Play { file, is_paused: paused }, &window);
            }
            Command::Edit { file, window } => return open(Opening::Editor(file), &window),
            Command::Completions { shell } => {
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut Self::command(), "ensen", &mut script);
                return report::write(&script);
            }
            Command::ManPage => {
                let mut page = Vec::new();
                clap_mangen::Man::new(Self::command()).render(&mut page)?;
                return report::write(&page);
            }
            Command::ExportHeightmap { file, output } => {
                describe::heightmap(&file, &output, &content()?)
            }
            Command::New(new) => new.run(),
            Command::Import(import) => import.run(),
            Command::ExportGtfs(export) => export.run(&content()?),
            Command::Check { files } => describe::check(&files, &content()?),
            Command::Upgrade { file } => describe::upgrade(&file, &content()?),
            Command::Pack(pack) => pack.run(&content()?, &folder),
            Command::Info { file } => describe::info(&file, &content()?),
            Command::Render(render) => render.run(&content()?),
            Command::TimeLapse(time_lapse) => time_lapse.run(&content()?),
            Command::Simulate(simulate) => simulate.run(&content()?),
            Command::RunningTime { file } => simulate::running_time(&file),
            Command::Diagram(diagram) => diagram.run(&content()?),
            Command::RouteMap { file, output } => diagram::route_map(&file, &output, &content()?),
            Command::Timetable(sheet) => sheet.run(&content()?),
            Command::Bench(bench) => bench.run(&content()?),
            Command::Model(sheet) => sheet.run(),
        };
        report::print(&result?, self.json)
    }
}

fn is_mistyped_command(word: &Path) -> bool {
    let is_built_in = ensen_formats::built_in_names().any(|name| word == Path::new(name));
    word.components().count() == 1 && word.extension().is_none() && !word.exists() && !is_built_in
}

#[cfg(feature = "window")]
use crate::game::run as open_window;

#[cfg(not(feature = "window"))]
fn open_window(_: Opening, _: &WindowOptions, _: (Content, &Path)) -> anyhow::Result<()> {
    anyhow::bail!("this Ensen was built without its window; build it with the `window` feature")
}
