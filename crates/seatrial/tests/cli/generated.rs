//! The committed files that come from the program. To rewrite them:
//!
//!     SEATRIAL_REGENERATE=1 cargo test -p seatrial --test cli generated

use std::fs;

use crate::support::{Folder, Ran, repository};

fn committed(name: &str) -> std::path::PathBuf {
    repository().join("docs").join(name)
}

/// The README's picture: a real plan, as a terminal shows it.
fn picture(folder: &Folder) -> String {
    let arguments = "plan --from old.yaml --to new.yaml --with helm3";
    let mut command = folder.command(arguments);
    let plan = Ran::of(command.current_dir(repository().join("examples/claim-renamed")).env("CLICOLOR_FORCE", "1"), "");
    assert_eq!(plan.code, 1, "{}", plan.err);
    let terminal = anstyle_svg::Term::new().palette(anstyle_svg::WIN10_CONSOLE);
    terminal.render_svg(&format!("$ seatrial {arguments}\n{}", plan.out))
}

#[test]
fn committed_files_are_current() {
    let folder = Folder::new();
    let files = [
        ("plan.schema.json", folder.run("generate json-schema").out),
        ("rules.md", folder.run("generate rules").out),
        ("plan.svg", picture(&folder)),
    ];
    let mut stale = Vec::new();
    for (name, content) in files {
        assert!(!content.is_empty(), "{name}");
        if std::env::var_os("SEATRIAL_REGENERATE").is_some() {
            fs::write(committed(name), content).unwrap();
        } else if fs::read_to_string(committed(name)).ok() != Some(content) {
            stale.push(name);
        }
    }
    assert!(stale.is_empty(), "{stale:?} are stale: SEATRIAL_REGENERATE=1 cargo test -p seatrial --test cli generated");
}

#[test]
fn bash_completes_a_flag_value() {
    let folder = Folder::new();
    let script = folder.run("generate bash").out
        + "\nCOMP_WORDS=(seatrial plan --output mark); COMP_CWORD=3; _seatrial seatrial mark --output; echo $COMPREPLY";
    assert_eq!(Ran::of(&mut std::process::Command::new("bash"), &script).out, "markdown\n");
}

#[test]
fn the_man_page_has_each_command_with_its_flags() {
    let page = Folder::new().run("generate man").out;
    let plan = page.split(".SH ").find(|section| section.starts_with("\"SEATRIAL PLAN\"")).unwrap();
    assert!(plan.contains(r"\-\-fail\-on") && page.contains(".SH \"EXIT STATUS\""), "{page}");
}
