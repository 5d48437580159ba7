//! Every control has a name in egui's accessibility tree, and tests find it by that.

use std::path::PathBuf;

use bevy_egui::egui::accesskit::{self, Role};
use bevy_egui::egui::{self, Context, FullOutput, Rect, Response, WidgetInfo, WidgetType};
use serde_json::json;

/// For one that we paint ourselves.
pub fn name_control(response: &Response, name: &str, is_on: bool) {
    response
        .widget_info(|| WidgetInfo::selected(WidgetType::Button, response.enabled(), is_on, name));
}

/// For words that are painted straight onto the map.
pub(super) fn name_words(context: &Context, rect: Rect, text: &str) {
    context.accesskit_node_builder(
        egui::Id::new((text, rect.min.x.to_bits(), rect.min.y.to_bits())),
        |node| {
            node.set_role(Role::Label);
            node.set_value(text);
            node.set_bounds(accesskit::Rect::new(
                rect.min.x.into(),
                rect.min.y.into(),
                rect.max.x.into(),
                rect.max.y.into(),
            ));
        },
    );
}

/// From now on, keeps a file of all that has a name, as JSON with places in pixels.
pub fn list_controls_in(context: &Context, path: PathBuf) {
    context.enable_accesskit();
    context.add_plugin(Lister { path, written: String::new() });
}

struct Lister {
    path: PathBuf,
    written: String,
}

impl egui::Plugin for Lister {
    fn debug_name(&self) -> &'static str {
        "lister"
    }

    fn output_hook(&mut self, _: &Context, output: &mut FullOutput) {
        let scale = f64::from(output.pixels_per_point);
        let nodes = output.platform_output.accesskit_update.iter().flat_map(|tree| &tree.nodes);
        let controls = nodes.filter(|(_, node)| node.role() != Role::TextRun).filter_map(|(_, node)| {
            let (name, place) = (node.label().or(node.value())?, node.bounds()?);
            Some(json!({
                "name": name,
                "place": ([place.x0, place.y0, place.x1, place.y1].map(|side| (side * scale).round() as i32)),
                "takes_clicks": node.supports_action(accesskit::Action::Click) && !node.is_disabled(),
            }))
        });
        let list = json!(controls.collect::<Vec<_>>()).to_string();
        if list != self.written
            && ensen_files::write_atomically(&self.path, |file| file.write_all(list.as_bytes()))
                .is_ok()
        {
            self.written = list;
        }
    }
}
