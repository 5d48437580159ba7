//! RON as people write it, and the line and column of any value in it.

use std::borrow::Cow;
use std::fmt;
use std::ops::Range;

use ron::extensions::Extensions;
use ron::value::RawValue;
use serde::Deserialize;
use serde::de::{
    DeserializeOwned, DeserializeSeed, Deserializer, Error, IgnoredAny, MapAccess, SeqAccess,
    Visitor,
};

use crate::error::{too_new, unknown};
use crate::{FileError, Problem};

/// The version of every RON format that has had only one.
pub const VERSION: u32 = 1;
/// As RON counts it: a list in a struct in a choice is three.
const MAX_NESTING: usize = 128;
/// No more problems than this are listed.
pub const MAX_PROBLEMS: usize = 20;

/// One step from a value to one inside it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Step {
    Field(String),
    Item(usize),
}

impl From<&str> for Step {
    fn from(name: &str) -> Self {
        Self::Field(name.to_owned())
    }
}

impl From<usize> for Step {
    fn from(index: usize) -> Self {
        Self::Item(index)
    }
}

/// The way to a value, such as `place!["tracks", 3]`.
#[macro_export]
macro_rules! place {
    ($($step:expr),*) => { vec![$($crate::ron_text::Step::from($step)),*] };
}
pub use crate::place;

/// Something wrong with a value that did parse.
pub type Fault = (Vec<Step>, String);

pub fn options() -> ron::Options {
    ron::Options::default()
        .with_default_extension(Extensions::IMPLICIT_SOME)
        .with_recursion_limit(MAX_NESTING)
}

pub struct Source {
    name: String,
    text: String,
}

impl Source {
    pub fn new(name: impl fmt::Display, bytes: impl Into<Vec<u8>>) -> Result<Self, FileError> {
        let mut bytes = bytes.into();
        let (text, _, is_malformed) = encoding_rs::UTF_8.decode(&bytes);
        let text = match text {
            Cow::Owned(text) => text,
            // The largest files are not held twice.
            Cow::Borrowed(text) => {
                bytes.drain(..bytes.len() - text.len());
                String::from_utf8(bytes).expect("it has just been read as that")
            }
        };
        // RON ends a comment only at a line feed.
        let text = if text.trim_end().contains('\n') {
            text
        } else {
            text.replace("\r\n", "\n").replace('\r', "\n")
        };
        let source = Self { name: name.to_string(), text };
        match source.text.find(char::REPLACEMENT_CHARACTER).filter(|_| is_malformed) {
            Some(offset) => Err(source.error(
                Some(source.line_and_column(offset)),
                "this is not UTF-8 text; save it as UTF-8".into(),
            )),
            None => Ok(source),
        }
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn parse<T: DeserializeOwned>(&self) -> Result<T, FileError> {
        options().from_str(&self.text).map_err(|error| {
            let cause = match &error.code {
                ron::Error::NoSuchStructField { expected, found, .. } => {
                    unknown("field", found, expected.iter().copied())
                }
                ron::Error::NoSuchEnumVariant { expected, found, .. } => {
                    format!(
                        "{}. The choices are {}",
                        unknown("choice", found, expected.iter().copied()),
                        expected.join(", ")
                    )
                }
                ron::Error::ExceededRecursionLimit => {
                    format!("this nests deeper than the limit of {MAX_NESTING}")
                }
                ron::Error::ExpectedComma
                    if self
                        .text
                        .lines()
                        .nth(error.span.end.line - 1)
                        .and_then(|line| line.chars().nth(error.span.end.col - 1))
                        == Some('.') =>
                {
                    "this must be a whole number".to_owned()
                }
                ron::Error::MissingStructField { field, .. } => {
                    format!("the field {field:?} is missing")
                }
                _ if self.text.trim().is_empty() => "the file is empty".to_owned(),
                other => other.to_string(),
            };
            // The span starts where the last good token ended.
            let (start, end) = (error.span.start, error.span.end);
            let line = self.text.lines().nth(end.line - 1).unwrap_or_default();
            let from = if start.line == end.line { start.col } else { 1 };
            let blank = line.chars().skip(from - 1).take_while(|c| c.is_whitespace()).count();
            self.error(Some((end.line, (from + blank).min(end.col))), cause)
        })
    }

    /// A file of another version says so, whatever else is wrong with it. `kind` is what it is called.
    pub fn parse_versioned<T: DeserializeOwned>(
        &self,
        kind: &str,
        version: impl Fn(&T) -> u32,
    ) -> Result<T, FileError> {
        self.parse_up_to(VERSION, kind, version)
    }

    /// The same, for a format with several versions.
    pub fn parse_up_to<T: DeserializeOwned>(
        &self,
        latest: u32,
        kind: &str,
        version: impl Fn(&T) -> u32,
    ) -> Result<T, FileError> {
        let parsed = self.parse::<T>().map_err(|error| self.without_struct_name(error, kind));
        let written = || self.text[self.span_of(&[Step::from("version")])?].parse().ok();
        let cause = match parsed.as_ref().ok().map(version).or_else(written) {
            Some(0) => format!("this {kind} needs `version: {latest}`"),
            Some(found) if found > latest => too_new(&format!("this {kind}"), found, latest),
            _ => return parsed,
        };
        Err(self.locate(vec![(place!["version"], cause)]))
    }

    /// Of a file that does not begin as it must, RON would name a type that only the code knows.
    fn without_struct_name(&self, mut error: FileError, kind: &str) -> FileError {
        use ron::Error::{
            ExpectedAttribute, ExpectedDifferentStructName, ExpectedNamedStructLike,
            ExpectedStructLike,
        };
        #[derive(Deserialize)]
        struct Anything {}
        let start = options().from_str::<Anything>(&self.text).map_err(|error| error.code);
        let is_at_start = matches!(
            start,
            Err(ExpectedAttribute
                | ExpectedDifferentStructName { .. }
                | ExpectedNamedStructLike(_)
                | ExpectedStructLike)
        );
        if is_at_start && !self.text.trim().is_empty() {
            error.problems[0].cause =
                format!("a {kind} begins with `(`, and only comments may come before that");
        }
        error
    }

    pub fn locate(&self, faults: Vec<Fault>) -> FileError {
        let problems = faults
            .into_iter()
            .take(MAX_PROBLEMS)
            .map(|(path, cause)| Problem { place: self.place_of(&path), cause });
        let mut problems: Vec<Problem> = problems.collect();
        problems.sort_by_key(|problem| problem.place);
        FileError { problems, ..FileError::new(&self.name, "") }
    }

    /// The line and column of a value, or of the nearest value around it that was written.
    pub fn place_of(&self, path: &[Step]) -> Option<(usize, usize)> {
        let span = (0..=path.len()).rev().find_map(|depth| self.span_of(&path[..depth]))?;
        Some(self.line_and_column(span.start))
    }

    /// At the top level. In text that is not RON, anywhere outside a comment will do.
    pub fn has_field(&self, name: &str) -> bool {
        let is_named = |line: &str| {
            let code = line.split("//").next().unwrap_or_default();
            code.split(name).skip(1).any(|after| after.trim_start().starts_with(':'))
        };
        // Walking a large file is slow, and so is walking the whole of a long list.
        let finds = |path: &[Step]| self.span_of(path).is_some();
        let is_broken = || options().from_str::<IgnoredAny>(&self.text).is_err();
        self.text.contains(name)
            && (finds(&[name.into(), 0.into()])
                || finds(&[name.into()])
                || (is_broken() && self.text.lines().any(is_named)))
    }

    /// Of a value, without the spaces and comments around it.
    pub fn span_of(&self, path: &[Step]) -> Option<Range<usize>> {
        let mut found = None;
        let mut reader = ron::Deserializer::from_str_with_options(&self.text, &options()).ok()?;
        // The search breaks off with an error as soon as it has its value.
        Seek { path, found: &mut found }.deserialize(&mut reader).ok();
        Some(self.span(found?.trim()))
    }

    pub fn span(&self, value: &RawValue) -> Range<usize> {
        let start = value.get_ron().as_ptr().addr() - self.text.as_ptr().addr();
        start..start + value.get_ron().len()
    }

    fn line_and_column(&self, offset: usize) -> (usize, usize) {
        let before = &self.text[..offset];
        (
            before.matches('\n').count() + 1,
            before.chars().rev().take_while(|&c| c != '\n').count() + 1,
        )
    }

    fn error(&self, place: Option<(usize, usize)>, cause: String) -> FileError {
        FileError { problems: vec![Problem { place, cause }], ..FileError::new(&self.name, "") }
    }
}

struct Seek<'a, 'de> {
    path: &'a [Step],
    found: &'a mut Option<&'de RawValue>,
}

impl<'de> DeserializeSeed<'de> for Seek<'_, 'de> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, reader: D) -> Result<(), D::Error> {
        if !self.path.is_empty() {
            return reader.deserialize_any(self);
        }
        *self.found = Some(<&RawValue>::deserialize(reader)?);
        Err(D::Error::custom("found"))
    }
}

impl<'de> Visitor<'de> for Seek<'_, 'de> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a list or a struct")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<(), A::Error> {
        if let Step::Item(index) = self.path[0] {
            (0..index).try_for_each(|_| items.next_element::<IgnoredAny>().map(drop))?;
            items.next_element_seed(Seek { path: &self.path[1..], found: self.found })?;
        }
        Ok(())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut fields: A) -> Result<(), A::Error> {
        while let Some(key) = fields.next_key::<String>()? {
            if matches!(&self.path[0], Step::Field(name) if *name == key) {
                return fields.next_value_seed(Seek { path: &self.path[1..], found: self.found });
            }
            fields.next_value::<IgnoredAny>()?;
        }
        Ok(())
    }
}
