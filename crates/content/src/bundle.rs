//! Picks out of a folder the content that a scenario uses, and no more: the rest may be private.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use ensen_files::FileError;
use ensen_files::ron_text::Source;
use ensen_world::Bundle;
use ron::value::RawValue;
use serde::Deserialize;

use crate::folder::{Additions, CATALOGUE, content_files, read_file};
use crate::is_built_in;

/// A catalogue's entries, as they were typed.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Typed {
    cargoes: Vec<Box<RawValue>>,
    wagons: Vec<Box<RawValue>>,
    structures: Vec<Box<RawValue>>,
    trees: Vec<Box<RawValue>>,
    stock: Vec<Box<RawValue>>,
}

struct Entry {
    list: &'static str,
    name: String,
    text: String,
}

/// The models and cargoes that an entry or a model names are among its quoted words.
fn quoted(text: &str) -> impl Iterator<Item = &str> {
    let code = text.lines().map(|line| line.split("//").next().unwrap_or_default());
    code.flat_map(|line| line.split('"').skip(1).step_by(2))
}

fn entries_of(source: &Source) -> Result<Vec<Entry>, FileError> {
    #[derive(Deserialize)]
    struct Named {
        #[serde(default)]
        name: String,
    }
    let Typed { cargoes, wagons, structures, trees, stock } = source.parse()?;
    let lists = [
        ("cargoes", cargoes),
        ("wagons", wagons),
        ("structures", structures),
        ("trees", trees),
        ("stock", stock),
    ];
    let entries =
        lists.into_iter().flat_map(|(list, values)| values.into_iter().map(move |it| (list, it)));
    let entries = entries.map(|(list, value)| {
        let text = value.trim().get_ron().to_owned();
        Ok(Entry { list, name: Source::new(CATALOGUE, text.clone())?.parse::<Named>()?.name, text })
    });
    entries.collect()
}

/// `wanted` are names of structures, trees, stock and wagons. Those that are built in add nothing.
pub fn bundle_from(folder: &Path, mut wanted: BTreeSet<String>) -> Result<Bundle, FileError> {
    let Additions { models, catalogues, .. } =
        Additions::read(content_files(folder), read_file, is_built_in);
    let mut left = Vec::new();
    for (source, _) in &catalogues {
        left.extend(entries_of(source)?);
    }
    let order: Vec<String> = left.iter().map(|it| it.name.clone()).collect();
    let mut taken: Vec<Entry> = Vec::new();
    loop {
        let is_cargo = |name: &str| taken.iter().any(|it| it.list == "cargoes" && it.name == name);
        let is_needed = |it: &mut Entry| {
            wanted.contains(&it.name) || (it.list == "wagons" && quoted(&it.text).any(is_cargo))
        };
        let more: Vec<Entry> = left.extract_if(.., is_needed).collect();
        let (parts, count) =
            (models.iter().filter(|(name, _)| wanted.contains(*name)), wanted.len());
        let parts: Vec<&str> = parts.flat_map(|(_, (_, model))| model.uses()).collect();
        wanted.extend(more.iter().flat_map(|it| quoted(&it.text)).chain(parts).map(str::to_owned));
        if more.is_empty() && wanted.len() == count {
            break;
        }
        taken.extend(more);
    }

    let mut files = BTreeMap::new();
    for (path, _) in wanted.iter().filter_map(|name| models.get(name)) {
        files.insert(
            path.file_name().unwrap_or_default().to_string_lossy().into_owned(),
            read_file(path)?,
        );
    }
    taken.sort_by_cached_key(|it| (it.list, order.iter().position(|name| *name == it.name)));
    let lists = taken.chunk_by(|a, b| a.list == b.list).map(|entries| {
        let lines: String = entries.iter().map(|it| format!("        {},\n", it.text)).collect();
        format!("    {}: [\n{lines}    ],\n", entries[0].list)
    });
    if !taken.is_empty() {
        let text = format!("(\n    version: 1,\n{})\n", lists.collect::<String>());
        files.insert(format!("{CATALOGUE}.ron"), text.into_bytes());
    }
    Ok(files.into())
}
