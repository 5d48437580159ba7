//! A scenario as RON, field by field, with a line for each entry.

use std::path::Path;

use ensen_files::ron_text::options;
use ensen_files::{FileError, write_atomically};
use serde::Serialize;

use super::{Scenario, Terrain};

/// These stand at the end of a file.
pub(super) const BULK: [&str; 4] = ["painted", "retouched", "underneath", "edits"];

/// A value as it stands after a top-level field's name, with a line for each item down to `depth`.
fn layout(value: &impl Serialize, depth: usize) -> String {
    let layout = ron::ser::PrettyConfig::new().depth_limit(depth).new_line("\n");
    let text = options().to_string_pretty(value, layout);
    text.expect("a scenario holds nothing that RON cannot write").replace('\n', "\n    ")
}

fn enclosed(fields: impl Iterator<Item = String>) -> String {
    format!("(\n{})\n", fields.collect::<String>())
}

impl Scenario {
    /// Each as `name: value,` on lines of its own. An empty one is not written.
    fn fields(&self) -> Vec<String> {
        let blank = Self::new(self.size);
        let line = |name: &str, value: String| format!("    {name}: {value},\n");
        let mut fields = Vec::new();
        macro_rules! write_each {
            ($($name:ident $depth:expr, $is_kept:literal;)*) => {
                let Self { $($name),* } = self;
                $(
                    let value = layout($name, $depth);
                    let is_written = $is_kept || value != layout(&blank.$name, $depth);
                    fields.push(if is_written { line(stringify!($name), value) } else { String::new() });
                )*
            };
        }
        write_each! {
            version 0, true;
            title 0, true;
            description 0, false;
            translations 1, false;
            author 0, false;
            licence 0, false;
            credits 1, false;
            location 0, false;
            size 0, true;
            seed 0, true;
            day 0, true;
            start 0, true;
            clock_rate 0, true;
            money 0, true;
            credit 0, true;
            camera 0, false;
            stock 0, false;
            goals 1, false;
            optional_goals 1, false;
            deadline 0, false;
            tutorial 0, false;
            keep 0, false;
            mishaps 0, false;
            era 0, false;
            difficulty 0, false;
            rivals 0, false;
            offers 0, false;
            gateways 1, false;
            speed_limits 1, false;
            growth_limits 1, false;
            events 3, false;
            woods 0, true;
            snow_line 0, false;
            terrain if matches!(self.terrain, Terrain::Rows(_)) { 2 } else { 0 }, true;
            shaping 1, false;
            waters 1, false;
            tracks 1, false;
            stations 1, false;
            signals 1, false;
            roads 1, false;
            lanes 1, false;
            avenues 1, false;
            road_bridges 1, false;
            road_tunnels 1, false;
            tramways 1, false;
            tram_lanes 1, false;
            structures 1, false;
            planting 1, false;
            towns 1, false;
            lines 1, false;
            painted 2, false;
            retouched 2, false;
            underneath 2, false;
            edits 2, false;
        }
        fields
    }

    pub fn to_ron(&self) -> String {
        enclosed(self.fields().into_iter())
    }

    pub fn write(&self, path: &Path) -> Result<(), FileError> {
        write_atomically(path, |file| file.write_all(self.to_ron().as_bytes()))
    }

    /// Each as RON, with only the fields in which they are not all alike.
    pub(super) fn differences<const N: usize>(scenarios: [&Self; N]) -> [String; N] {
        let fields = scenarios.map(Self::fields);
        let is_alike = |index: usize| fields.iter().all(|it| it[index] == fields[0][index]);
        let unlike: Vec<usize> = (0..fields[0].len()).filter(|&index| !is_alike(index)).collect();
        fields.each_ref().map(|fields| enclosed(unlike.iter().map(|&index| fields[index].clone())))
    }
}
