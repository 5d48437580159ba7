//! The diagram and the timetables, written to the folder of exports.

use std::path::Path;

use bevy_egui::egui::{ComboBox, Ui};
use ensen_files::FileError;
use ensen_formats::{write_diagram, write_line_sheet, write_station_sheet};
use ensen_planning::Survey;
use ensen_sim::LineId;

use crate::game::session::Session;
use crate::game::storage::fresh_path;
use crate::game::widgets::{Notices, Texts};

pub fn menu(
    ui: &mut Ui,
    (session, texts): (&Session, &Texts),
    (line, survey): (LineId, &Survey),
    notices: &mut Notices,
) {
    let (game, Some(schedule)) = (&session.game, survey.schedule(line)) else { return };
    let mut item = |ui: &mut Ui,
                    key: &str,
                    (name, extension): (&str, &str),
                    write: &dyn Fn(&Path) -> Result<(), FileError>| {
        if ui.selectable_label(false, texts.fill(key, [("name", name.into())])).clicked() {
            match fresh_path("exports", name, extension)
                .and_then(|path| Ok(write(&path).map(|()| path)?))
            {
                Ok(path) => notices.tell(texts.saved_as(&path)),
                Err(error) => notices.warn(format!("{error:#}")),
            }
        }
    };
    ComboBox::from_id_salt("export")
        .width(80.0)
        .height(400.0)
        .selected_text(texts.say("export-title"))
        .show_ui(ui, |ui| {
            let name = schedule.line.name.as_str();
            item(ui, "export-diagram", (name, "svg"), &|path| {
                write_diagram(path, game, survey, &session.journal)
            });
            if schedule.line.timetable.is_some() {
                item(ui, "export-line", (name, "csv"), &|path| {
                    write_line_sheet(path, game, schedule)
                });
            }
            for &(station, _) in &survey.corridor.stations {
                item(ui, "export-station", (game.world().station_name(station), "csv"), &|path| {
                    write_station_sheet(path, game, station)
                });
            }
        });
}
