//! No folder of the window or of the simulation is in an import circle with another.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

fn text_under(path: &Path) -> String {
    match path.read_dir() {
        Ok(entries) => entries.map(|entry| text_under(&entry.unwrap().path())).collect(),
        Err(_) => std::fs::read_to_string(path).unwrap(),
    }
}

/// What each module under `root` names by a path that begins with `prefix`.
fn imports(root: &str, prefix: &str) -> BTreeMap<String, BTreeSet<String>> {
    let entries = Path::new(env!("CARGO_MANIFEST_DIR")).join(root).read_dir().unwrap();
    let modules = entries.map(|entry| entry.unwrap().path()).filter_map(|path| {
        let name = path.file_stem()?.to_str()?.to_owned();
        let text = text_under(&path);
        let code: String =
            text.lines().filter(|line| !line.trim_start().starts_with("//")).collect();
        (!["lib", "mod"].contains(&&*name)).then_some((name, code))
    });
    let modules: BTreeMap<String, String> = modules.collect();
    let imports = modules.iter().map(|(name, code)| {
        let named = code.split(prefix).skip(1).map(|rest| {
            let first: String =
                rest.chars().take_while(|it| it.is_alphanumeric() || *it == '_').collect();
            assert!(
                modules.contains_key(&first),
                "{name} must name the module of `{prefix}{first}`"
            );
            first
        });
        (name.clone(), named.filter(|other| other != name).collect())
    });
    imports.collect()
}

#[test]
fn imports_run_one_way() {
    for (root, prefix) in [("src/game", "crate::game::"), ("crates/sim/src", "crate::")] {
        let mut left = imports(root, prefix);
        assert!(left.values().flatten().count() > 40, "{left:?}");
        while let Some(leaf) =
            left.keys().find(|name| left[*name].iter().all(|it| !left.contains_key(it))).cloned()
        {
            left.remove(&leaf);
        }
        assert!(left.is_empty(), "in {root}, there is a circle among {left:?}");
    }
}
