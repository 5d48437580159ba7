//! Icons, as strokes on a grid of 20 by 20.

use bevy_egui::egui::{Color32, Painter, Pos2, Shape, Stroke, vec2};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Icon {
    Menu,
    Pause,
    TurnLeft,
    TurnRight,
    ZoomOut,
    ZoomIn,
    CutLower,
    CutHigher,
    Minimap,
    Plan,
    Reservations,
    SeeThrough,
    Statistics,
    Help,
    Enlarge,
    Shrink,
    Home,
    Close,
    Inspect,
    Track,
    Station,
    Loop,
    Signal,
    Demolish,
    NewLine,
    Lines,
    Undo,
    Redo,
    History,
    Bus,
    Road,
    Land,
    Build,
    Select,
    Company,
    Scenario,
    Maps,
    People,
    Folder,
}

/// Each stroke lists x and y in turn. One of just three numbers is a circle and its radius.
type Strokes = &'static [&'static [u8]];

impl Icon {
    /// With whether it is drawn in a mirror.
    #[rustfmt::skip]
    fn strokes(self) -> (Strokes, bool) {
        let strokes: Strokes = match self {
            Self::TurnRight => return (Self::TurnLeft.strokes().0, true),
            Self::Redo => return (Self::Undo.strokes().0, true),
            Self::History => &[&[10,10,8], &[10,5, 10,10, 14,12]],
            Self::Bus => &[&[3,17, 3,4, 5,2, 15,2, 17,4, 17,17, 3,17], &[3,6, 17,6], &[3,11, 17,11], &[5,14, 7,14], &[13,14, 15,14], &[6,17, 6,19], &[14,17, 14,19]],
            Self::Road => &[&[7,1, 1,19], &[13,1, 19,19], &[10,2, 10,5], &[10,8, 10,12], &[10,15, 10,19]],
            Self::Land => &[&[0,17, 7,4, 11,11, 14,8, 20,17, 0,17], &[5,8, 7,10, 9,8]],
            Self::Build => &[&[2,18, 2,9, 8,9], &[8,18, 8,2, 18,2, 18,18], &[0,18, 20,18], &[11,6, 15,6], &[11,10, 15,10], &[11,14, 15,14]],
            Self::Select => &[&[2,7, 2,2, 7,2], &[13,2, 18,2, 18,7], &[18,13, 18,18, 13,18], &[7,18, 2,18, 2,13], &[10,7, 10,13], &[7,10, 13,10]],
            Self::Company => &[&[10,10,9], &[7,5, 10,10, 13,5], &[10,10, 10,16], &[7,10, 13,10], &[7,13, 13,13]],
            Self::Scenario => &[&[4,19, 4,2, 17,2, 14,6, 17,10, 4,10]],
            Self::Maps => &[&[1,7, 10,2, 19,7, 10,12, 1,7], &[1,12, 10,17, 19,12]],
            Self::People => &[&[10,6,3], &[4,17, 5,13, 8,11, 12,11, 15,13, 16,17]],
            Self::Folder => &[&[2,16, 2,4, 8,4, 10,7, 18,7, 18,16, 2,16]],
            Self::Menu => &[&[3,5, 17,5], &[3,10, 17,10], &[3,15, 17,15]],
            Self::Pause => &[&[7,4, 7,16], &[13,4, 13,16]],
            Self::TurnLeft => &[&[4,7, 7,4, 11,3, 15,5, 17,9, 16,14, 12,17, 8,17, 5,15], &[3,2, 3,8, 9,8]],
            Self::ZoomOut => &[&[8,8,6], &[13,13, 18,18], &[5,8, 11,8]],
            Self::ZoomIn => &[&[8,8,6], &[13,13, 18,18], &[5,8, 11,8], &[8,5, 8,11]],
            Self::CutLower => &[&[1,14, 10,18, 19,14], &[10,2, 10,13], &[6,9, 10,13, 14,9]],
            Self::CutHigher => &[&[1,14, 10,18, 19,14], &[10,2, 10,13], &[6,6, 10,2, 14,6]],
            Self::Minimap => &[&[1,16, 6,5, 14,5, 19,16, 1,16], &[10,5, 10,16], &[4,10, 16,10]],
            Self::Plan => &[&[2,5, 7,3, 13,5, 18,3, 18,15, 13,17, 7,15, 2,17, 2,5], &[7,3, 7,15], &[13,5, 13,17]],
            Self::Reservations => &[&[4,9, 16,9, 16,18, 4,18, 4,9], &[7,9, 7,5, 9,3, 11,3, 13,5, 13,9], &[10,12, 10,15]],
            Self::SeeThrough => &[&[1,10, 5,6, 10,4, 15,6, 19,10, 15,14, 10,16, 5,14, 1,10], &[10,10,3]],
            Self::Statistics => &[&[4,17, 4,11], &[8,17, 8,4], &[12,17, 12,8], &[16,17, 16,13]],
            Self::Help => &[&[6,7, 7,4, 10,3, 13,4, 14,7, 10,10, 10,13], &[10,16, 10,18]],
            Self::Enlarge => &[&[4,9, 4,4, 9,4], &[16,11, 16,16, 11,16], &[4,4, 16,16]],
            Self::Shrink => &[&[3,8, 8,8, 8,3], &[17,12, 12,12, 12,17]],
            Self::Home => &[&[3,10, 10,4, 17,10], &[5,9, 5,16, 15,16, 15,9]],
            Self::Close => &[&[5,5, 15,15], &[15,5, 5,15]],
            Self::Inspect => &[&[5,2, 5,16, 9,13, 11,18, 14,17, 12,12, 16,12, 5,2]],
            Self::Track => &[&[7,1, 4,19], &[13,1, 16,19], &[4,5, 16,5], &[3,10, 17,10], &[2,15, 18,15]],
            Self::Station => &[&[1,8, 10,3, 19,8, 1,8], &[5,8, 5,15], &[15,8, 15,15], &[1,15, 19,15, 19,18, 1,18, 1,15]],
            Self::Loop => &[&[0,13, 20,13], &[2,13, 6,7, 14,7, 18,13]],
            Self::Signal => &[&[6,1, 14,1, 14,14, 6,14, 6,1], &[10,5,1], &[10,10,1], &[10,14, 10,19]],
            Self::Demolish => &[&[3,5, 17,5], &[8,5, 8,2, 12,2, 12,5], &[5,5, 6,18, 14,18, 15,5], &[10,8, 10,15]],
            Self::NewLine => &[&[4,15,2], &[16,15,2], &[6,15, 14,15], &[10,2, 10,10], &[6,6, 14,6]],
            Self::Lines => &[&[4,15, 4,4, 6,2, 14,2, 16,4, 16,15, 4,15], &[4,9, 16,9], &[7,12, 8,12], &[12,12, 13,12], &[7,15, 5,19], &[13,15, 15,19]],
            Self::Undo => &[&[7,3, 3,7, 7,11], &[3,7, 13,7, 16,9, 17,12, 16,15, 13,17, 8,17]],
        };
        (strokes, false)
    }

    pub fn paint(self, painter: &Painter, centre: Pos2, colour: Color32) {
        let ((strokes, is_mirrored), pen) = (self.strokes(), Stroke::new(1.6, colour));
        let flip = if is_mirrored { -1.0 } else { 1.0 };
        let point = |pair: &[u8]| {
            centre + vec2((f32::from(pair[0]) - 10.0) * flip, f32::from(pair[1]) - 10.0)
        };
        for stroke in strokes {
            painter.add(match stroke {
                [_, _, radius] => Shape::circle_stroke(point(stroke), (*radius).into(), pen),
                _ => Shape::line(stroke.chunks(2).map(point).collect(), pen),
            });
        }
    }
}
