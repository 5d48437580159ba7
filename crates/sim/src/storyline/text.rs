//! An author's words, in one language or in several.

use std::collections::BTreeMap;
use std::fmt;

use serde::de::value::MapAccessDeserializer;
use serde::de::{Error, MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// By such tags as `"ja"`. A file may give a plain string, which counts as [`Text::USUAL`].
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Text(pub BTreeMap<String, String>);

impl Text {
    pub const USUAL: &str = "en";

    pub fn in_language(&self, tag: &str) -> &str {
        let found = self.0.get(tag).or(self.0.get(Self::USUAL)).or(self.0.values().next());
        found.map_or("", String::as_str)
    }
}

impl From<&str> for Text {
    fn from(words: &str) -> Self {
        Self([(Self::USUAL.to_owned(), words.to_owned())].into())
    }
}

impl Serialize for Text {
    fn serialize<S: Serializer>(&self, writer: S) -> Result<S::Ok, S::Error> {
        match self.0.get(Self::USUAL).filter(|_| self.0.len() == 1 && writer.is_human_readable()) {
            Some(only) => only.serialize(writer),
            None => self.0.serialize(writer),
        }
    }
}

impl<'de> Deserialize<'de> for Text {
    fn deserialize<D: Deserializer<'de>>(reader: D) -> Result<Self, D::Error> {
        match reader.is_human_readable() {
            true => reader.deserialize_any(TextVisitor),
            false => reader.deserialize_map(TextVisitor),
        }
    }
}

struct TextVisitor;

impl<'de> Visitor<'de> for TextVisitor {
    type Value = Text;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(r#""words", or {"en": "words", "ja": "words"}"#)
    }

    fn visit_str<E: Error>(self, words: &str) -> Result<Text, E> {
        Ok(words.into())
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Text, A::Error> {
        BTreeMap::deserialize(MapAccessDeserializer::new(map)).map(Text)
    }
}
