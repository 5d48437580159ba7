//! Changes some top-level fields of a file, and leaves all the rest as its author typed it.

use std::fmt;

use ron::value::RawValue;
use serde::Serialize;
use serde::de::{Deserializer, MapAccess, Visitor};

use crate::ron_text::{Source, options};

/// A value as it stands after a top-level field's name, with a line for each item down to `depth`.
pub(crate) fn layout(value: &impl Serialize, depth: usize) -> String {
    let layout = ron::ser::PrettyConfig::new().depth_limit(depth).new_line("\n");
    let text = options()
        .to_string_pretty(value, layout)
        .expect("a scenario holds nothing that RON cannot write");
    text.replace('\n', "\n    ")
}

struct Fields;

impl<'de> Visitor<'de> for Fields {
    type Value = Vec<(String, &'de RawValue)>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a struct")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut fields: A) -> Result<Self::Value, A::Error> {
        std::iter::from_fn(|| fields.next_entry().transpose()).collect()
    }
}

/// Fields that are not there yet go at the end.
pub(super) fn splice(source: &Source, changes: &[(&str, String)]) -> Option<String> {
    let text = source.text();
    let mut reader = ron::Deserializer::from_str_with_options(text, &options()).ok()?;
    let fields = reader.deserialize_any(Fields).ok()?;
    let (mut edits, mut added) = (Vec::new(), String::new());
    for (name, value) in changes {
        match fields.iter().find(|(found, _)| found == name) {
            Some((_, old)) => edits.push((source.span(old.trim()), value.clone())),
            None => added += &format!("    {name}: {value},\n"),
        }
    }
    if !added.is_empty() {
        let (last, close) = (fields.last()?.1, source.span_of(&[])?.end - 1);
        // Only RON knows whether a comma there is in a comment.
        let end = source.span(last.trim()).end;
        if ron::from_str::<Vec<()>>(&format!("[(){}()]", &text[end..close])).is_err() {
            edits.push((end..end, ",".to_owned()));
        }
        let line_break = if text[..close].ends_with('\n') { "" } else { "\n" };
        edits.push((close..close, format!("{line_break}{added}")));
    }
    edits.sort_by_key(|(span, _)| span.start);
    let (line_end, mut text) = (if text.contains("\r\n") { "\r\n" } else { "\n" }, text.to_owned());
    for (span, new) in edits.into_iter().rev() {
        text.replace_range(span, &new.replace('\n', line_end));
    }
    Some(text)
}
