//! What the window keeps in the user's own folders.

pub mod content;
pub mod errands;
pub mod recovery;
pub mod rescue;
pub mod saves;
pub mod scenarios;
pub mod screenshots;

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use bevy::prelude::*;
use bevy::tasks::Task;

use crate::game::platform::{Upkeep, tasks};
use crate::game::widgets::{Notices, Texts};

pub fn plugin(app: &mut App) {
    app.init_resource::<Writer>()
        .add_plugins((
            content::plugin,
            errands::plugin,
            scenarios::plugin,
            recovery::plugin,
            rescue::plugin,
            screenshots::plugin,
        ))
        .add_systems(
            Update,
            (collect_written, saves::autosave, scenarios::watch, content::watch)
                .chain()
                .in_set(Upkeep::Files),
        );
}

/// It is made if it is not there.
pub fn folder(name: &str) -> anyhow::Result<PathBuf> {
    let folder = crate::folders::data(name)?;
    std::fs::create_dir_all(&folder)
        .map_err(|error| anyhow::anyhow!("cannot make {}: {error}", folder.display()))?;
    Ok(folder)
}

/// With when each was changed, newest first.
pub fn files_in(folder_name: &str, extension: &str) -> Vec<(SystemTime, PathBuf)> {
    let entries = folder(folder_name)
        .ok()
        .and_then(|folder| folder.read_dir().ok())
        .into_iter()
        .flatten()
        .flatten();
    let files =
        entries.filter_map(|entry| Some((entry.metadata().ok()?.modified().ok()?, entry.path())));
    let mut files: Vec<_> = files
        .filter(|(_, path)| path.extension().is_some_and(|found| found == extension))
        .collect();
    files.sort_by(|a, b| b.cmp(a));
    files
}

/// A name of the user's as a file's: only its letters and digits, so that it cannot choose a folder.
pub fn file_name(name: &str, extension: &str) -> String {
    let words: Vec<&str> = name
        .split(|letter: char| !letter.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .collect();
    let stem: String = words.join(" ").chars().take(60).collect();
    format!("{}{stem}.{extension}", if is_device(&stem) { "_" } else { "" })
}

/// Windows keeps some names for devices, whatever follows the dot.
fn is_device(name: &str) -> bool {
    let stem = name.split('.').next().unwrap_or_default().trim_end();
    let plain = stem.trim_end_matches(|letter: char| letter.is_numeric()).to_uppercase();
    stem.is_empty() || ["CON", "PRN", "AUX", "NUL", "COM", "LPT"].contains(&plain.as_str())
}

/// A typed path, with a file name that every system can hold. On Windows, `a:b` would vanish into
/// a hidden stream of `a`.
pub fn with_safe_name(path: &Path) -> PathBuf {
    let typed = path.file_name().unwrap_or_default().to_string_lossy();
    let name =
        typed.replace(|letter: char| letter.is_control() || r#"<>:"\|?*"#.contains(letter), " ");
    let name = name.trim().trim_end_matches('.');
    path.with_file_name(format!("{}{name}", if is_device(name) { "_" } else { "" }))
}

pub fn stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

/// In local time.
pub fn changed_at(path: &Path) -> String {
    let time = path
        .metadata()
        .and_then(|data| data.modified())
        .ok()
        .and_then(|time| jiff::ZonedDateTime::try_from(time).ok());
    time.map(|time| time.strftime("%Y-%m-%d %H:%M").to_string()).unwrap_or_default()
}

/// A file that is not there yet.
pub fn fresh_path(folder_name: &str, title: &str, extension: &str) -> anyhow::Result<PathBuf> {
    let (folder, title): (_, String) = (folder(folder_name)?, title.chars().take(48).collect());
    let mut paths =
        (1..).map(|number| folder.join(file_name(&format!("{title} {number}"), extension)));
    paths.find(|path| !path.exists()).ok_or_else(|| anyhow::anyhow!("there is no free file name"))
}

pub fn tell_saved(app: &mut World, path: &Path) {
    let text = app.resource::<Texts>().saved_as(path);
    app.resource_mut::<Notices>().tell(text);
}

/// What is left to do in the window once a file is written.
type Sequel = Box<dyn FnOnce(&mut World) + Send + Sync>;

/// Writes one file at a time in the background.
#[derive(Resource, Default)]
pub struct Writer(Option<Task<anyhow::Result<Sequel>>>);

impl Writer {
    pub fn is_busy(&self) -> bool {
        self.0.is_some()
    }
}

pub fn write<S>(app: &mut World, work: impl FnOnce() -> anyhow::Result<S> + Send + 'static)
where
    S: FnOnce(&mut World) + Send + Sync + 'static,
{
    finish_writing(app);
    app.resource_mut::<Writer>().0 = Some(tasks::spawn(|| Ok(Box::new(work()?) as Sequel)));
}

/// Waits for the file that is being written, and shows why if that fails.
pub fn finish_writing(app: &mut World) {
    match app.resource_mut::<Writer>().0.take().map(bevy::tasks::block_on) {
        Some(Ok(sequel)) => sequel(app),
        Some(Err(error)) => app.resource_mut::<Notices>().warn(format!("{error:#}")),
        None => {}
    }
}

fn collect_written(app: &mut World) {
    if app.resource::<Writer>().0.as_ref().is_some_and(Task::is_finished) {
        finish_writing(app);
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_typed_name_is_made_one_that_every_system_can_hold() {
        let names = ["maps/a:b.ron", "maps/con.ron", "maps/my-map_2.ron"]
            .map(|name| super::with_safe_name(name.as_ref()));
        assert_eq!(
            names,
            ["maps/a b.ron", "maps/_con.ron", "maps/my-map_2.ron"].map(std::path::PathBuf::from)
        );
    }

    #[test]
    fn a_name_cannot_choose_a_folder() {
        let names = ["../../etc/passwd", "青海 line: 2", "", "C:\\x", "com1"]
            .map(|name| super::file_name(name, "ensen"));
        assert_eq!(
            names,
            ["etc passwd.ensen", "青海 line 2.ensen", "_.ensen", "C x.ensen", "_com1.ensen"]
        );
    }
}
