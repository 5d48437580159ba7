//! Japanese is drawn with a font of the system's, which is looked for in the background.

use bevy::prelude::*;
use bevy::tasks::Task;
use bevy_egui::egui::epaint::text::{FontInsert, FontPriority, InsertFontFamily, VariationCoords};
use bevy_egui::egui::{FontData, FontFamily, FontTweak};
use fontdb::{Database, Family, Query};

use crate::game::input::Gui;
use crate::game::platform::tasks;

/// The first that is there is used.
const FAMILIES: [&str; 12] = [
    "Noto Sans CJK JP",
    "Noto Sans JP",
    "M PLUS 1",
    "M PLUS 1p",
    "Hiragino Sans",
    "Hiragino Kaku Gothic ProN",
    "Yu Gothic",
    "Meiryo",
    "Source Han Sans JP",
    "IPAPGothic",
    "VL PGothic",
    "Droid Sans Fallback",
];

#[derive(Resource)]
pub struct Fonts {
    search: Option<Task<Option<FontData>>>,
    pub lacks_japanese: bool,
}

impl Default for Fonts {
    fn default() -> Self {
        Self { search: Some(tasks::spawn(find_japanese)), lacks_japanese: false }
    }
}

fn find_japanese() -> Option<FontData> {
    let mut fonts = Database::new();
    fonts.load_system_fonts();
    let face = fonts.query(&Query { families: &FAMILIES.map(Family::Name), ..Query::default() })?;
    fonts.with_face_data(face, |bytes, index| {
        // A variable Noto would be Thin otherwise.
        let tweak = FontTweak { coords: VariationCoords::new([(b"wght", 400.0)]), ..default() };
        FontData { index, tweak, ..FontData::from_owned(bytes.to_vec()) }
    })
}

pub fn take_up(gui: Res<Gui>, mut fonts: ResMut<Fonts>) {
    match tasks::finished(&mut fonts.search) {
        Some(Some(font)) => {
            let family = InsertFontFamily {
                family: FontFamily::Proportional,
                priority: FontPriority::Lowest,
            };
            gui.add_font(FontInsert::new("japanese", font, vec![family]));
            gui.request_repaint();
        }
        Some(None) => fonts.lacks_japanese = true,
        None => {}
    }
}
