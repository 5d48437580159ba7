//! Joins what the editor has changed with what was typed in the file meanwhile, entry by entry.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use ensen_files::FileError;
use ensen_files::ron_text::Source;
use ensen_world::Catalogue;

use super::splice::splice_fields;
use super::text::BULK;
use super::tree::{Kind, Node, bare_text, key, pair_up, top, value_of};
use super::upgrade::upgraded;
use super::{Scenario, VERSION, parse};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Editor,
    File,
}

pub struct Merged {
    /// The file's own, with the editor's changes in it.
    pub text: String,
    /// What both sides changed, each in its own way.
    pub conflicts: Vec<String>,
}

/// `name` is what errors call the file. Where the two conflict, the `preferred` side has its way.
pub fn merge(
    name: &str,
    [before, edited, typed]: [&[u8]; 3],
    preferred: Side,
    catalogue: &Arc<Catalogue>,
) -> Result<Merged, FileError> {
    let latest = |text: &[u8]| -> Result<(Source, Scenario), FileError> {
        let mut source = Source::new(name, text)?;
        if parse(&source)?.version < VERSION {
            source = Source::new(name, upgraded(name, text, catalogue)?)?;
        }
        parse(&source).map(|scenario| (source, scenario))
    };
    let ((source, typed), before, edited) = (latest(typed)?, latest(before)?.1, latest(edited)?.1);
    let sides = Scenario::differences([&before, &edited, &typed]);
    let mut merger = Merger { preferred, conflicts: Vec::new() };
    let merged = merger.fields(sides.each_ref().map(|side| top(side)), None);
    let text = splice_fields(source.text(), &sides[2], &merged);
    let text =
        text.ok_or_else(|| FileError::new(name, "its text cannot take the editor's changes"))?;
    Ok(Merged { text, conflicts: merger.conflicts })
}

struct Merger {
    preferred: Side,
    conflicts: Vec<String>,
}

/// As it was, as the editor has it, and as the file has it.
type Sides = [Option<Node>; 3];

fn children(node: &Option<Node>) -> Vec<Node> {
    node.iter().flat_map(Node::children).collect()
}

/// As [`Scenario::to_ron`] lays it out.
fn enclose(items: &[String], [open, close]: [char; 2], depth: usize) -> String {
    let indent = "    ".repeat(depth);
    let lines: String = items.iter().map(|item| format!("{indent}    {item},\n")).collect();
    format!("{open}\n{lines}{indent}{close}")
}

impl Merger {
    /// Of the top level, or of one of its paintings.
    fn fields(&mut self, sides: Sides, painting: Option<&str>) -> String {
        let fields = sides.each_ref().map(children);
        let (mut names, mut seen): (Vec<String>, _) =
            (fields.iter().rev().flatten().map(key).collect(), BTreeSet::new());
        names.retain(|name| seen.insert(name.clone()));
        names.sort_by_key(|name| BULK.iter().position(|bulk| bulk == name));
        let depth = usize::from(painting.is_some());
        let merged = names.iter().filter_map(|name| {
            let values = fields
                .each_ref()
                .map(|it| it.iter().find(|field| key(field) == *name).map(value_of));
            let is_list = values.iter().flatten().all(|value| value.kind() == Kind::List);
            let value = match () {
                () if BULK.contains(&&**name) => Some(self.fields(values, Some(name))),
                () if is_list && name != "stock" => {
                    Some(enclose(&self.entries(name, &values), ['[', ']'], depth + 1))
                }
                () => self.whole(name, values.each_ref().map(Option::as_ref)),
            };
            let is_empty =
                |value: &String| value.trim_matches(['(', ')', '[', ']', ' ', '\n']).is_empty();
            value.filter(|value| !is_empty(value)).map(|value| format!("{name}: {value}"))
        });
        enclose(&merged.collect::<Vec<_>>(), ['(', ')'], depth)
    }

    fn whole(&mut self, name: &str, sides: [Option<&Node>; 3]) -> Option<String> {
        let [before, edited, typed] = sides.map(|side| side.map(bare_text));
        if edited == before || edited == typed {
            return typed;
        } else if typed == before {
            return edited;
        }
        let shown: String =
            typed.iter().chain(&edited).take(1).flat_map(|text| text.chars()).take(70).collect();
        self.conflicts.push(format!("{name}: {}", shown.lines().next().unwrap_or_default()));
        if self.preferred == Side::Editor { edited } else { typed }
    }

    /// In the file's order. What the editor has added follows the entry that it follows there.
    fn entries(&mut self, name: &str, sides: &Sides) -> Vec<String> {
        let [before, edited, typed] = sides.each_ref().map(children);
        let [edited_from, typed_from] = [&edited, &typed].map(|side| pair_up(&before, side));
        let typed_texts: BTreeSet<String> = typed.iter().map(bare_text).collect();
        let (mut ours, mut added, mut last) =
            (BTreeMap::new(), BTreeMap::<_, Vec<String>>::new(), None);
        for (entry, from) in edited.iter().zip(edited_from) {
            if let Some(index) = from {
                ours.insert(index, entry);
                last = from;
            } else if !typed_texts.contains(&bare_text(entry)) {
                added.entry(last).or_default().push(bare_text(entry));
            }
        }
        let (mut merged, mut next) = (Vec::new(), 0);
        let places = typed.iter().map(Some).zip(typed_from).chain([(None, Some(before.len()))]);
        for (entry, from) in places {
            let Some(index) = from else {
                merged.extend(entry.map(bare_text));
                continue;
            };
            for old in next..=index {
                merged.extend(added.remove(&old.checked_sub(1)).unwrap_or_default());
                let theirs = entry.filter(|_| old == index);
                merged.extend(self.whole(name, [before.get(old), ours.get(&old).copied(), theirs]));
            }
            next = index + 1;
        }
        merged
    }
}
