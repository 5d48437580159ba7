//! Small charts of the company's figures.

use bevy_egui::egui::{Color32, RichText, Ui};
use egui_plot::{Bar, BarChart, Line, Plot};

use super::{Texts, theme};

const HEIGHT: f32 = 120.0;

/// With k, M and so on for thousands.
fn rules(value: f64) -> String {
    let thousands = (value.abs().max(1.0).log10() / 3.0).floor().min(6.0);
    let figure = format!("{:.1}", value / 1000_f64.powf(thousands));
    format!(
        "{}{}",
        figure.trim_end_matches(".0"),
        ["", "k", "M", "G", "T", "P", "E"][thousands as usize]
    )
}

/// Its x is the day. It takes the keys of its title and of its unit.
fn plot<'a>(ui: &mut Ui, texts: &Texts, [title, unit]: [&str; 2]) -> Plot<'a> {
    ui.weak(texts.say(title));
    let label = |key| RichText::new(texts.say(key)).small();
    Plot::new(title)
        .x_axis_label(label("axis-day"))
        .y_axis_label(label(unit))
        .height(HEIGHT)
        .sense(bevy_egui::egui::Sense::hover())
        .allow_scroll(false)
        .allow_zoom(false)
        .show_x(false)
        .show_y(false)
        .y_axis_min_width(40.0)
        .grid_spacing(14.0..=90.0)
        .y_axis_formatter(|mark, _| rules(mark.value))
        .x_axis_formatter(|mark, _| {
            if mark.value.fract() == 0.0 || mark.step_size < 0.5 {
                format!("{:.1}", mark.value).trim_end_matches(".0").to_owned()
            } else {
                String::new()
            }
        })
}

pub fn curve(
    ui: &mut Ui,
    texts: &Texts,
    keys: [&str; 2],
    colour: Color32,
    points: impl Iterator<Item = [f64; 2]>,
) {
    let points: Vec<[f64; 2]> = points.collect();
    plot(ui, texts, keys)
        .include_y(0.0)
        .show(ui, |plot| plot.line(Line::new("", points).color(colour).width(2.0).fill(0.0)));
}

/// A sum for each day, the last being `today`.
pub fn days(ui: &mut Ui, texts: &Texts, today: u32, sums: impl DoubleEndedIterator<Item = i64>) {
    let bar = |(ago, sum): (usize, i64)| {
        Bar::new(f64::from(today) - ago as f64, sum as f64).width(0.7).fill(if sum < 0 {
            theme::LOSS
        } else {
            theme::GAIN
        })
    };
    let bars: Vec<Bar> = sums.rev().take(28).enumerate().map(bar).collect();
    let plot = plot(ui, texts, ["chart-profit", "axis-money"])
        .include_y(0.0)
        .include_x(f64::from(today.max(5)) + 0.5);
    plot.show(ui, |plot| plot.bar_chart(BarChart::new("", bars)));
}

#[cfg(test)]
mod tests {
    #[test]
    fn an_axis_keeps_the_sign_and_the_size_of_any_sum() {
        let sums = [0, -1500, 1 << 32, i64::MAX, i64::MIN].map(|sum| super::rules(sum as f64));
        assert_eq!(sums, ["0", "-1.5k", "4.3G", "9.2E", "-9.2E"]);
    }
}
