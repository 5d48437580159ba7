//! The choice of a station's layout, from little plans.

use bevy_egui::egui::{Align2, FontId, Rect, Stroke, Ui, vec2};
use ensen_planning::StationDesign;
use ensen_world::Layout;
use ensen_world::track::PlatformStyle;

use super::common::button_back;
use super::{Texts, choice, stepper, text_button};

/// On a grid of 44 by 28: its name, its tracks as x and y in turn, and its platforms' left, top and right.
#[rustfmt::skip]
fn plan(layout: Layout) -> (&'static str, &'static [&'static [u8]], &'static [[u8; 3]]) {
    match layout {
        Layout::Halt => ("layout-halt", &[&[0,16, 44,16]], &[[12, 9, 32]]),
        Layout::Loop => ("layout-loop", &[&[0,11, 44,11], &[4,11, 10,17, 34,17, 40,11]], &[[12, 4, 32], [12, 20, 32]]),
        Layout::Island => ("layout-island", &[&[0,9, 44,9], &[2,9, 10,19, 34,19, 42,9]], &[[12, 12, 32]]),
        Layout::Overtaking => ("layout-overtaking", &[&[0,12, 44,12], &[0,16, 44,16], &[2,12, 10,2, 34,2, 42,12], &[2,16, 10,26, 34,26, 42,16]], &[[12, 5, 32], [12, 19, 32]]),
        Layout::Bay => ("layout-bay", &[&[0,9, 44,9], &[2,9, 10,19, 33,19], &[33,16, 33,22]], &[[12, 12, 31]]),
        Layout::Terminus => ("layout-terminus", &[&[0,9, 40,9], &[4,9, 12,19, 40,19], &[40,5, 40,23]], &[[16, 12, 38]]),
    }
}

/// A row of buttons, each so wide.
pub fn layouts(ui: &mut Ui, texts: &Texts, design: &mut StationDesign, width: f32) {
    ui.spacing_mut().item_spacing.x = 2.0;
    for layout in Layout::ALL {
        let (key, tracks, platforms) = plan(layout);
        let (response, ink) =
            button_back(ui, vec2(width, 50.0), &texts.say(key), design.layout == layout);
        let point = |x: u8, y: u8| {
            response.rect.center_top() + vec2(f32::from(x) - 22.0, f32::from(y) + 4.0)
        };
        for track in tracks {
            ui.painter().line(
                track.chunks(2).map(|it| point(it[0], it[1])).collect(),
                Stroke::new(1.5, ink),
            );
        }
        for &[left, top, right] in platforms {
            ui.painter().rect_filled(
                Rect::from_min_max(point(left, top), point(right, top + 4)),
                1,
                ink.gamma_multiply(0.6),
            );
        }
        let foot = response.rect.center_bottom() - vec2(0.0, 3.0);
        ui.painter().text(
            foot,
            Align2::CENTER_BOTTOM,
            texts.say(key),
            FontId::proportional((width / 5.4).min(11.0)),
            ink,
        );
        if response.clicked() {
            (design.layout, design.tracks) = (layout, 1);
        }
    }
}

pub fn length_and_tracks(ui: &mut Ui, texts: &Texts, design: &mut StationDesign) {
    ui.label(texts.say("option-length"));
    stepper(ui, &mut design.length, 1..=64, 1);
    ui.label(texts.say("option-tracks"));
    stepper(ui, &mut design.tracks, 1..=24, 1);
}

/// A station cannot be rebuilt as sidings.
pub fn roofs(ui: &mut Ui, texts: &Texts, design: &mut StationDesign, has_sidings: bool) {
    let styles = [
        (PlatformStyle::Open, "option-open"),
        (PlatformStyle::Canopy, "option-canopy"),
        (PlatformStyle::Shed, "option-shed"),
        (PlatformStyle::Freight, "option-freight"),
        (PlatformStyle::Siding, "option-sidings"),
    ];
    let styles = styles.into_iter().take(4 + usize::from(has_sidings));
    choice(ui, &mut design.style, styles.map(|(style, key)| (Some(style), texts.say(key))));
}

pub fn flip(ui: &mut Ui, texts: &Texts, design: &mut StationDesign) {
    design.is_flipped ^= text_button(ui, &texts.say("option-flip"), design.is_flipped)
        .on_hover_text(texts.say("tip-flip"))
        .clicked();
}
