//! Colours and measures: the navy and amber of a station sign.

use bevy_egui::egui::{self, Color32, CornerRadius, FontId, Stroke, TextStyle, Theme};

pub const CARD: Color32 = Color32::from_rgb(22, 31, 45);
pub const FIELD: Color32 = Color32::from_rgb(39, 52, 72);
pub const HOVERED: Color32 = Color32::from_rgb(57, 75, 102);
pub const TEXT: Color32 = Color32::from_rgb(240, 238, 230);
pub const FAINT: Color32 = Color32::from_rgb(165, 177, 195);
pub const ACCENT: Color32 = Color32::from_rgb(255, 196, 74);
pub const STATION: Color32 = Color32::from_rgb(24, 62, 104);
pub const SELECTED: Color32 = Color32::from_rgb(150, 92, 12);
pub const REFUSED: Color32 = Color32::from_rgb(176, 44, 40);

pub const GAIN: Color32 = Color32::from_rgb(110, 214, 190);
pub const LOSS: Color32 = Color32::from_rgb(255, 140, 110);

pub const MARGIN: f32 = 8.0;
pub const ROUNDING: u8 = 8;
/// From the top of the window to just under its bars.
pub const TOP_BAR: f32 = 60.0;

/// The offset of a card that hangs from the top bar.
pub const BELOW_BAR: egui::Vec2 = egui::vec2(0.0, TOP_BAR - MARGIN);
/// The room that the toolbar takes at the bottom.
pub const TOOLBAR: egui::Vec2 = egui::vec2(1000.0, 64.0);

pub fn livery([red, green, blue]: [u8; 3]) -> Color32 {
    Color32::from_rgb(red, green, blue)
}

pub fn apply(context: &egui::Context) {
    context.set_theme(Theme::Dark);
    // Ctrl and plus would rescale the interface behind the camera's back.
    context.options_mut(|options| options.zoom_with_keyboard = false);
    context.all_styles_mut(|style| {
        for (text, size) in [
            (TextStyle::Body, 14.0),
            (TextStyle::Button, 14.0),
            (TextStyle::Small, 12.0),
            (TextStyle::Heading, 19.0),
        ] {
            style.text_styles.insert(text, FontId::proportional(size));
        }
        style.animation_time = 0.0;
        style.interaction.selectable_labels = false;
        style.spacing.item_spacing = egui::vec2(6.0, 5.0);
        style.spacing.button_padding = egui::vec2(8.0, 3.0);
        style.spacing.interact_size.y = 24.0;
        style.spacing.scroll = egui::style::ScrollStyle::thin();
        let visuals = &mut style.visuals;
        (visuals.window_fill, visuals.panel_fill, visuals.extreme_bg_color) =
            (CARD, CARD, Color32::from_rgb(12, 18, 28));
        (visuals.weak_text_color, visuals.hyperlink_color) = (Some(FAINT), ACCENT);
        visuals.slider_trailing_fill = true;
        visuals.window_stroke = Stroke::new(1.0, HOVERED);
        visuals.selection =
            egui::style::Selection { bg_fill: SELECTED, stroke: Stroke::new(1.0, TEXT) };
        let widgets = &mut visuals.widgets;
        widgets.noninteractive.bg_stroke = Stroke::new(1.0, FIELD);
        let states = [
            &mut widgets.noninteractive,
            &mut widgets.inactive,
            &mut widgets.hovered,
            &mut widgets.active,
            &mut widgets.open,
        ];
        for (state, fill) in states.into_iter().zip([CARD, FIELD, HOVERED, SELECTED, HOVERED]) {
            (state.bg_fill, state.weak_bg_fill, state.fg_stroke.color) = (fill, fill, TEXT);
            state.corner_radius = CornerRadius::same(5);
        }
    });
}

/// From dark violet through green to yellow, which keeps its order for colour-blind eyes.
pub fn ramp(shade: f32) -> Color32 {
    const STOPS: [[u8; 3]; 5] =
        [[62, 24, 110], [52, 96, 160], [30, 156, 140], [120, 205, 80], [255, 232, 50]];
    let place = shade.clamp(0.0, 0.999) * (STOPS.len() - 1) as f32;
    livery(STOPS[place as usize]).lerp_to_gamma(livery(STOPS[place as usize + 1]), place.fract())
}
