//! Changes some values in a file, and leaves all the rest as its author typed it. No comment is
//! ever dropped, not even one inside an entry that goes.
//!
//! Three trees are walked together: the *typed* text, and the *old* and *new* values as RON writes
//! them. Wherever those two agree, the typed text stays.

use std::collections::BTreeMap;
use std::ops::Range;

use ensen_files::ron_text::options;

use super::Scenario;
use super::text::BULK;
use super::tree::{Kind, Node, bare_text, has_keys, key, pair_up, span, top, value_of};

const INDENT: &str = "    ";

/// The text of `old`, changed to say `new`. Nothing is given that would not be read as that.
pub(super) fn splice(text: &str, old: &Scenario, new: &Scenario) -> Option<String> {
    let [before, after] = Scenario::differences([old, new]);
    let spliced = splice_fields(text, &before, &after)?;
    let read: Scenario = options().from_str(&spliced).ok()?;
    let [found, wanted] = Scenario::differences([&read, new]);
    (found == wanted).then_some(spliced)
}

/// `old` and `new` hold just the top-level fields that change.
pub(super) fn splice_fields(text: &str, old: &str, new: &str) -> Option<String> {
    let mut splicer = Splicer { text, edits: Vec::new() };
    let [old, new] = [top(old)?, top(new)?].map(|fields| fields.children().collect::<Vec<_>>());
    splicer.fields(&top(text)?, &old, &new);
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

fn is_top(node: &Node) -> bool {
    node.parent().is_some_and(|parent| parent.kind() == Kind::Root)
}

/// A top-level list, or a layer of a painting.
fn holds_entries(list: &Node) -> bool {
    let outer = list.parent().and_then(|field| field.parent());
    let is_bulk = |field: Node| BULK.contains(&&*key(&field));
    list.kind() == Kind::List
        && outer.is_some_and(|it| is_top(&it) || it.parent().is_some_and(is_bulk))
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
        } else if is_alike
            && is_as_long
            && typed.kind() == Kind::List
            && self.is_worth_keeping(typed, new_items.len())
        {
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

    /// A short list within an entry is simply written anew, if its length changes.
    fn is_worth_keeping(&self, list: &Node, new_length: usize) -> bool {
        let text = &self.text[span(list)];
        text != "[]"
            && (holds_entries(list)
                || list.children().count() == new_length
                || text.contains(['\n', '/']))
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
        let (mut added, mut before_bulk) = (Vec::new(), Vec::new());
        let is_bulk = |field: &Node| is_top(typed) && BULK.contains(&&*key(field));
        let fields: Vec<Node> = typed.children().collect();
        let stays = |field: &Node| {
            new_fields.contains_key(&key(field)) || !old_fields.contains_key(&key(field))
        };
        let bulk = fields.iter().position(|field| is_bulk(field) && stays(field));
        for field in new {
            match (typed_fields.get(&key(field)), old_fields.get(&key(field))) {
                (Some(typed), Some(old)) => {
                    self.value(&value_of(typed), &value_of(old), &value_of(field))
                }
                (Some(typed), None) => self.replace(&value_of(typed), &value_of(field)),
                (None, Some(old)) if bare_text(old) == bare_text(field) => {}
                (None, _) if bulk.is_some() && !is_bulk(field) => {
                    before_bulk.push(bare_text(field))
                }
                (None, _) => added.push(bare_text(field)),
            }
        }
        if let Some(index) = bulk {
            let after =
                index.checked_sub(1).map_or(span(typed).start, |before| span(&fields[before]).end);
            self.insert(after..span(&fields[index]).start, before_bulk);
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

        let lines = |indent: &str| {
            items.iter().map(|item| format!("{indent}{INDENT}{item},\n")).collect::<String>()
        };
        let (at, text) = if self.begins_line(close) {
            (self.line_start(close), lines(self.indent_at(close)))
        } else if holds_entries(container) && items.iter().all(|item| item.starts_with(['(', '[']))
        {
            let indent = self.indent_at(span(container).start);
            (close, format!("\n{}{indent}", lines(indent)))
        } else if is_top(container) {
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
