//! Embeds every file of `profiles/`, so that adding an operator edits no code.

use std::{env, error::Error, fs, path::Path};

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=profiles");
    let mut names = Vec::new();
    for entry in fs::read_dir("profiles")? {
        names.extend(entry?.file_name().to_string_lossy().strip_suffix(".yaml").map(str::to_owned));
    }
    names.sort_unstable();
    let rows: String = names
        .iter()
        .map(|name| {
            format!("({name:?}, include_str!(concat!(env!(\"CARGO_MANIFEST_DIR\"), \"/profiles/{name}.yaml\"))),")
        })
        .collect();
    fs::write(Path::new(&env::var("OUT_DIR")?).join("profiles.rs"), format!("&[{rows}]"))?;
    Ok(())
}
