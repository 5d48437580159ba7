//! RON as a tree that keeps every space and comment.

use std::collections::{BTreeMap, VecDeque};
use std::ops::Range;

pub(super) use ronin_core::{SyntaxKind as Kind, SyntaxNode as Node};

/// The one value that a file holds.
pub(super) fn top(text: &str) -> Option<Node> {
    ronin_core::parse(text).root().children().find(|node| node.kind() != Kind::ExtensionAttr)
}

pub(super) fn value_of(field: &Node) -> Node {
    field.children().last().unwrap_or(field.clone())
}

/// Without the spaces and comments around it.
pub(super) fn span(node: &Node) -> Range<usize> {
    let mut tokens =
        node.descendant_tokens().filter(|token| !token.is_trivia()).map(|token| token.text_range());
    let first = tokens.next().unwrap_or(node.text_range());
    first.start()..tokens.last().unwrap_or(first).end()
}

pub(super) fn bare_text(node: &Node) -> String {
    let (span, start) = (span(node), node.text_range().start());
    node.text()[span.start - start..span.end - start].to_owned()
}

/// A field's name, or an entry's key, however it is quoted.
pub(super) fn key(entry: &Node) -> String {
    let tokens = entry.descendant_tokens().filter(|token| !token.is_trivia());
    let text: String = tokens
        .take_while(|token| token.text() != ":")
        .map(|token| token.text().to_owned())
        .collect();
    ron::from_str(&text).unwrap_or(text)
}

pub(super) fn has_keys(node: &Node) -> bool {
    node.children()
        .next()
        .is_some_and(|first| matches!(first.kind(), Kind::StructField | Kind::MapEntry))
}

/// For each new item, the old one that it continues: the same, or of the same name, or else the one
/// that stood in its place.
pub(super) fn pair_up(old: &[Node], new: &[Node]) -> Vec<Option<usize>> {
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
