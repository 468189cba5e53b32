//! Embeds every file of `profiles/`, so that adding an operator edits no code. Each comes with the groups, images
//! and added kinds that it names, so that a plan parses only those that it needs.

use std::{env, error::Error, fs, path::Path};

use granit_parser::{Event, Parser};

/// Each scalar of a document that is no key, with the keys that lead to it, joined by dots. An empty one stands for
/// the start of a map, and for an alias.
fn leaves(text: &str) -> Result<Vec<(String, String)>, Box<dyn Error>> {
    enum Open {
        List,
        /// With the key whose value is being read.
        Map(Option<String>),
    }
    let (mut open, mut found) = (Vec::new(), Vec::new());
    for event in Parser::new_from_str(text) {
        let mut ends_value = true;
        let keys = open.iter().filter_map(|it| if let Open::Map(key) = it { key.as_deref() } else { None });
        let keys = Vec::from_iter(keys).join(".");
        match (event?.0, open.last_mut()) {
            (Event::Scalar { value, .. }, Some(Open::Map(key @ None))) => {
                (*key, ends_value) = (Some(value.into()), false)
            }
            (Event::Scalar { value, .. }, _) => found.push((keys, value.into())),
            (Event::MappingStart { .. }, _) => {
                found.push((keys, String::new()));
                open.push(Open::Map(None));
            }
            (Event::SequenceStart { .. }, _) => open.push(Open::List),
            (Event::MappingEnd { .. } | Event::SequenceEnd { .. }, _) => drop(open.pop()),
            (Event::Alias { .. }, _) => found.push((keys, String::new())),
            _ => ends_value = false,
        }
        if let (true, Some(Open::Map(key))) = (ends_value, open.last_mut()) {
            *key = None;
        }
    }
    Ok(found)
}

fn at<'a>(leaves: &'a [(String, String)], wanted: &str) -> Vec<&'a str> {
    Vec::from_iter(leaves.iter().filter(|(keys, _)| keys == wanted).map(|(_, value)| value.as_str()))
}

fn row(name: &str) -> Result<String, Box<dyn Error>> {
    let leaves = leaves(&fs::read_to_string(format!("profiles/{name}.yaml"))?).map_err(|it| format!("{name}: {it}"))?;
    let (groups, images) = (at(&leaves, "resources.group"), at(&leaves, "operator.images"));
    let mut added = Vec::new();
    for resource in leaves.split(|(keys, _)| keys == "resources") {
        if !at(resource, "resources.podTemplate").is_empty() || !at(resource, "resources.references").is_empty() {
            let group = at(resource, "resources.group").concat();
            added.extend(at(resource, "resources.kinds").into_iter().map(|kind| (group.clone(), kind)));
        }
    }
    let text = format!("include_str!(concat!(env!(\"CARGO_MANIFEST_DIR\"), \"/profiles/{name}.yaml\"))");
    let index = format!("groups: &{groups:?}, images: &{images:?}, added: &{added:?}");
    Ok(format!("File {{ name: {name:?}, text: {text}, {index} }},"))
}

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=profiles");
    let mut names = Vec::new();
    for entry in fs::read_dir("profiles")? {
        names.extend(entry?.file_name().to_string_lossy().strip_suffix(".yaml").map(str::to_owned));
    }
    names.sort_unstable();
    let rows: String = names.iter().map(|name| row(name)).collect::<Result<_, _>>()?;
    fs::write(Path::new(&env::var("OUT_DIR")?).join("profiles.rs"), format!("&[{rows}]"))?;
    Ok(())
}
