//! Changes some values in a file, and leaves all the rest as its author typed it. No comment is
//! ever dropped, not even one inside an entry that goes.
//!
//! Three trees are walked together: the *typed* text, and the *old* and *new* values as RON writes
//! them. Wherever those two agree, the typed text stays.

use std::collections::{BTreeMap, VecDeque};
use std::ops::Range;

use ronin_core::{SyntaxKind as Kind, SyntaxNode as Node};
use serde::Serialize;

use ensen_files::ron_text::options;

const INDENT: &str = "    ";

/// A value as it stands after a top-level field's name, with a line for each item down to `depth`.
pub(crate) fn layout(value: &impl Serialize, depth: usize) -> String {
    let layout = ron::ser::PrettyConfig::new().depth_limit(depth).new_line("\n");
    let text = options()
        .to_string_pretty(value, layout)
        .expect("a scenario holds nothing that RON cannot write");
    text.replace('\n', "\n    ")
}

/// Each change is a top-level field's name, and its old and new [`layout`].
pub(super) fn splice(text: &str, changes: &[(&str, [String; 2])]) -> Option<String> {
    let top = |text: &str| {
        let root = ronin_core::parse(text).root();
        root.children().find(|node| node.kind() != Kind::ExtensionAttr)
    };
    let [old, new] = [0, 1].map(|side| {
        let fields = changes.iter().map(|(name, values)| format!("{name}: {},", values[side]));
        top(&format!("({})", fields.collect::<String>()))
    });
    let mut splicer = Splicer { text, edits: Vec::new() };
    splicer.value(&top(text)?, &old?, &new?);
    splicer.edits.sort_by_key(|(span, _)| (span.start, span.end));
    let line_end = if text.contains("\r\n") { "\r\n" } else { "\n" };
    let (mut spliced, mut done) = (String::with_capacity(text.len()), 0);
    for (span, new) in splicer.edits {
        spliced += &text[done..span.start.max(done)];
        spliced += &new.replace('\n', line_end);
        done = done.max(span.end);
    }
    Some(spliced + &text[done..])
}

/// Without the spaces and comments around it.
fn span(node: &Node) -> Range<usize> {
    let mut tokens =
        node.descendant_tokens().filter(|token| !token.is_trivia()).map(|token| token.text_range());
    let first = tokens.next().unwrap_or(node.text_range());
    first.start()..tokens.last().unwrap_or(first).end()
}

fn bare_text(node: &Node) -> String {
    let (span, start) = (span(node), node.text_range().start());
    node.text()[span.start - start..span.end - start].to_owned()
}

/// A field's name, or an entry's key, however it is quoted.
fn key(entry: &Node) -> String {
    let first = entry.descendant_tokens().find(|token| !token.is_trivia());
    let text = first.map(|token| token.text().to_owned()).unwrap_or_default();
    ron::from_str(&text).unwrap_or(text)
}

fn has_keys(node: &Node) -> bool {
    node.children()
        .next()
        .is_some_and(|first| matches!(first.kind(), Kind::StructField | Kind::MapEntry))
}

/// The comments inside it, each followed by what it needs to end.
fn comments(node: &Node, indent: &str) -> String {
    let inside = span(node);
    let tokens =
        node.descendant_tokens().filter(|token| inside.contains(&token.text_range().start()));
    let comments = tokens.filter_map(|token| match token.kind() {
        Kind::LineComment => Some(format!("{}\n{indent}", token.text().trim_end())),
        Kind::BlockComment => Some(format!("{} ", token.text().replace("\r\n", "\n"))),
        _ => None,
    });
    comments.collect()
}

/// For each new item, the old one that it continues: the same, or of the same name, or else the one
/// that stood in its place.
fn pair_up(old: &[Node], new: &[Node]) -> Vec<Option<usize>> {
    let identity = |item: &Node| {
        let name =
            item.children().find(|field| field.kind() == Kind::StructField && key(field) == "name");
        bare_text(name.as_ref().unwrap_or(item))
    };
    let mut places: BTreeMap<String, VecDeque<usize>> = BTreeMap::new();
    for (index, item) in old.iter().enumerate() {
        places.entry(identity(item)).or_default().push_back(index);
    }
    let mut next = 0;
    let same = new.iter().map(|item| {
        let places = places.get_mut(&identity(item))?;
        std::iter::from_fn(|| places.pop_front())
            .find(|&index| index >= next)
            .inspect(|index| next = index + 1)
    });
    let mut pairs: Vec<Option<usize>> = same.collect();
    let mut is_taken = vec![false; old.len()];
    pairs.iter().flatten().for_each(|&index| is_taken[index] = true);
    let mut next = 0;
    for pair in &mut pairs {
        *pair = pair.or(Some(next).filter(|&index| is_taken.get(index) == Some(&false)));
        next = pair.map_or(next, |index| index + 1);
    }
    pairs
}

struct Splicer<'a> {
    text: &'a str,
    edits: Vec<(Range<usize>, String)>,
}

impl Splicer<'_> {
    fn value(&mut self, typed: &Node, old: &Node, new: &Node) {
        if bare_text(old) == bare_text(new) {
            return;
        }
        let name =
            |node: &Node| node.first_token_of(Kind::Ident).map(|token| token.text().to_owned());
        let is_alike =
            typed.kind() == new.kind() && old.kind() == new.kind() && name(old) == name(new);
        let [typed_items, old_items, new_items] =
            [typed, old, new].map(|node| node.children().collect::<Vec<_>>());
        let is_as_long = typed_items.len() == old_items.len();
        if is_alike && has_keys(typed) {
            self.fields(typed, &old_items, &new_items);
        } else if is_alike && is_as_long && typed.kind() == Kind::List && self.is_laid_out(typed) {
            self.items(typed, &old_items, &new_items);
        } else if is_alike
            && is_as_long
            && typed.kind() == Kind::Tuple
            && old_items.len() == new_items.len()
        {
            for ((typed, old), new) in typed_items.iter().zip(&old_items).zip(&new_items) {
                self.value(typed, old, new);
            }
        } else {
            self.replace(typed, new);
        }
    }

    /// A bare `[]` has nothing to keep.
    fn is_laid_out(&self, list: &Node) -> bool {
        span(list).len() > "[]".len()
    }

    fn replace(&mut self, typed: &Node, new: &Node) {
        let span = span(typed);
        let comments = comments(typed, self.indent_at(span.start));
        self.edits.push((span, comments + &bare_text(new)));
    }

    fn fields(&mut self, typed: &Node, old: &[Node], new: &[Node]) {
        let by_key = |fields: &[Node]| -> BTreeMap<_, _> {
            fields.iter().map(|field| (key(field), field.clone())).collect()
        };
        let (typed_fields, old_fields, new_fields) =
            (by_key(&typed.children().collect::<Vec<_>>()), by_key(old), by_key(new));
        let value_of = |field: &Node| field.children().last().unwrap_or(field.clone());
        let mut added = Vec::new();
        for field in new {
            match (typed_fields.get(&key(field)), old_fields.get(&key(field))) {
                (Some(typed), Some(old)) => {
                    self.value(&value_of(typed), &value_of(old), &value_of(field))
                }
                (Some(typed), None) => self.replace(&value_of(typed), &value_of(field)),
                (None, Some(old)) if bare_text(old) == bare_text(field) => {}
                (None, _) => added.push(bare_text(field)),
            }
        }
        let gone = old_fields.keys().filter(|key| !new_fields.contains_key(*key));
        let gone: Vec<&Node> = gone.filter_map(|key| typed_fields.get(key)).collect();
        gone.iter().for_each(|field| self.remove(field));
        let last = typed.children().last().filter(|last| !gone.contains(&last));
        self.append(typed, last, &added);
    }

    fn items(&mut self, list: &Node, old: &[Node], new: &[Node]) {
        let typed: Vec<Node> = list.children().collect();
        let (mut added, mut next) = (Vec::new(), 0);
        for (item, pair) in new.iter().zip(pair_up(old, new)) {
            let Some(index) = pair else {
                added.push(bare_text(item));
                continue;
            };
            typed[next..index].iter().for_each(|gone| self.remove(gone));
            let after =
                index.checked_sub(1).map_or(span(list).start, |before| span(&typed[before]).end);
            self.insert(after..span(&typed[index]).start, std::mem::take(&mut added));
            self.value(&typed[index], &old[index], item);
            next = index + 1;
        }
        typed[next..].iter().for_each(|gone| self.remove(gone));
        self.append(list, typed.last().filter(|_| next == typed.len()).cloned(), &added);
    }

    /// The spaces that begin the line of an offset.
    fn indent_at(&self, offset: usize) -> &str {
        let line = &self.text[self.line_start(offset)..offset];
        &line[..line.len() - line.trim_start().len()]
    }

    fn line_start(&self, offset: usize) -> usize {
        self.text[..offset].rfind('\n').map_or(0, |end| end + 1)
    }

    fn begins_line(&self, offset: usize) -> bool {
        self.text[..offset].trim_end_matches([' ', '\t']).ends_with('\n')
    }

    /// The spaces and comments after an offset, up to the next thing.
    fn skip_trivia(&self, mut offset: usize) -> usize {
        loop {
            let rest = self.text[offset..].trim_start();
            offset = self.text.len() - rest.len();
            let end = match rest.get(..2) {
                Some("//") => rest.find('\n'),
                Some("/*") => block_comment_length(rest),
                _ => None,
            };
            let Some(length) = end else { return offset };
            offset += length;
        }
    }

    fn comma_after(&self, item: &Node) -> Option<usize> {
        Some(self.skip_trivia(span(item).end)).filter(|&at| self.text[at..].starts_with(','))
    }

    fn remove(&mut self, item: &Node) {
        let (mut span, comma) = (span(item), self.comma_after(item));
        let comments = comments(item, self.indent_at(span.start));
        match comma {
            Some(comma) if comma == span.end => span.end += 1,
            Some(comma) => self.edits.push((comma..comma + 1, String::new())),
            None => {}
        }
        let after = self.text[span.end..].trim_start_matches([' ', '\t', '\r']);
        span.end = self.text.len() - self.text[span.end..].trim_start_matches(' ').len();
        if comments.is_empty() && self.begins_line(span.start) && after.starts_with('\n') {
            span = self.line_start(span.start)..self.text.len() - after.len() + 1;
        }
        self.edits.push((span, comments));
    }

    /// Into the gap before an item, above any comments that belong to that item.
    fn insert(&mut self, gap: Range<usize>, items: Vec<String>) {
        let is_plain = !self.text[gap.clone()].contains("/*");
        let line_break =
            self.text[gap.clone()].find('\n').filter(|_| is_plain && self.begins_line(gap.end));
        let line =
            line_break.map(|at| gap.start + at + 1).filter(|&at| self.skip_trivia(at) == gap.end);
        let (at, text): (usize, String) = match line {
            Some(at) => (
                at,
                items.iter().map(|item| format!("{}{item},\n", self.indent_at(gap.end))).collect(),
            ),
            None => (gap.end, items.iter().map(|item| format!("{item}, ")).collect()),
        };
        self.edits.extend((!items.is_empty()).then_some((at..at, text)));
    }

    /// At the end of a list or a struct, whose `last` item is given if it stays.
    fn append(&mut self, container: &Node, last: Option<Node>, items: &[String]) {
        if items.is_empty() {
            return;
        }
        if let Some(last) = last.as_ref().filter(|last| self.comma_after(last).is_none()) {
            let end = span(last).end;
            self.edits.push((end..end, ",".to_owned()));
        }
        let close = span(container).end - 1;
        let is_top = container.parent().is_some_and(|parent| parent.kind() == Kind::Root);
        let lines = |indent: &str| {
            items.iter().map(|item| format!("{indent}{INDENT}{item},\n")).collect::<String>()
        };
        let (at, text) = if self.begins_line(close) {
            (self.line_start(close), lines(self.indent_at(close)))
        } else if is_top {
            (close, format!("\n{}", lines("")))
        } else {
            (close, format!("{}{}", if last.is_some() { " " } else { "" }, items.join(", ")))
        };
        self.edits.push((at..at, text));
    }
}

/// They nest.
fn block_comment_length(text: &str) -> Option<usize> {
    let (mut depth, mut at) = (0, 0);
    loop {
        let step = match text.as_bytes().get(at..at + 2)? {
            b"/*" => 1,
            b"*/" => -1,
            _ => 0,
        };
        (depth, at) = (depth + step, at + if step == 0 { 1 } else { 2 });
        if depth == 0 {
            return Some(at);
        }
    }
}
