//! The source's folders depend downwards only, in the order that the manual gives.

use std::fs;
use std::path::{Path, PathBuf};

fn sources(path: &Path) -> Vec<PathBuf> {
    match fs::read_dir(path) {
        Ok(entries) => entries.flat_map(|entry| sources(&entry.unwrap().path())).collect(),
        Err(_) => vec![path.to_owned()],
    }
}

#[test]
fn each_folder_uses_only_those_below_it() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let page = fs::read_to_string(root.join("docs/architecture.md")).unwrap();
    let cells = page.lines().filter_map(|line| line.strip_prefix("| `")?.split("` |").next());
    let layers: Vec<&str> = cells.flat_map(|cell| cell.split("`, `")).collect();
    assert!(layers.len() > 10);
    for (depth, layer) in layers.iter().enumerate() {
        for file in
            sources(&root.join("src").join(layer)).iter().filter(|file| !file.ends_with("tests.rs"))
        {
            let text = fs::read_to_string(file).unwrap();
            let code = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
            for above in layers[..depth]
                .iter()
                .map(|name| name.trim_end_matches('/').trim_end_matches(".rs"))
            {
                assert!(!code.contains(&format!("crate::{above}")), "{file:?} uses {above}");
            }
        }
    }
}
