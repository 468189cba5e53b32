//! The commands in the README and the manual.
//!
//! A block fenced as `console run` is run from the repository's root. Each `$ ` line is a command, and what follows it is
//! its output, in which a line of `…` stands for any lines. It exits 0, unless it ends in `# exits N`. In other shell
//! blocks, seatrial's commands and flags must exist.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag};

use crate::support::{Folder, Ran, repository};

fn pages() -> Vec<(PathBuf, String)> {
    let manual = fs::read_dir(repository().join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let pages =
        manual.filter(|path| path.extension().is_some_and(|it| it == "md")).chain([repository().join("README.md")]);
    pages.map(|path| (path.clone(), fs::read_to_string(path).unwrap())).collect()
}

/// The blocks whose fence has one of these labels, with continued lines joined.
fn blocks(labels: &[&str]) -> Vec<(PathBuf, String)> {
    let mut found = Vec::new();
    for (path, text) in pages() {
        let mut events = Parser::new(&text);
        while let Some(event) = events.next() {
            if matches!(event, Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(label))) if labels.contains(&&*label))
            {
                let lines = events
                    .by_ref()
                    .map_while(|it| if let Event::Text(line) = it { Some(line.to_string()) } else { None });
                found.push((path.clone(), lines.collect::<String>().replace("\\\n", "")));
            }
        }
    }
    found
}

fn shows(expected: &[&str], output: &[&str]) -> bool {
    match expected.split_first() {
        None => output.is_empty(),
        Some((&"…", rest)) => (0..=output.len()).any(|skipped| shows(rest, &output[skipped..])),
        Some((line, rest)) => output.first() == Some(line) && shows(rest, &output[1..]),
    }
}

#[test]
fn examples_print_what_they_show() {
    let (folder, examples) = (Folder::new(), blocks(&["console run"]));
    assert!(examples.len() > 3);
    for (page, block) in examples {
        for example in format!("\n{block}").split("\n$ ").skip(1) {
            let (line, expected) = example.split_once('\n').unwrap_or((example, ""));
            let mut shell = folder.program(Command::new("sh"));
            let ran = Ran::of(shell.current_dir(repository()).args(["-c", &format!("exec 2>&1; {line}")]), "");
            let code = line.rsplit_once("# exits ").map_or(0, |(_, code)| code.parse().unwrap());
            let [expected, output] =
                [expected, &ran.out].map(|text| text.trim_end().lines().map(str::trim_end).collect::<Vec<_>>());
            let is_right = ran.code == code && (expected.is_empty() || shows(&expected, &output));
            assert!(is_right, "{}: `{line}` exits {} with:\n{}", page.display(), ran.code, ran.out);
        }
    }
}

#[test]
fn other_commands_use_flags_that_exist() {
    let (folder, mut checked) = (Folder::new(), 0);
    for (page, block) in blocks(&["sh", "console"]) {
        for line in block.lines().map(|line| line.trim_start_matches("$ ")) {
            let Some(call) = line.strip_prefix("seatrial ").or(line.strip_prefix("cargo run -p seatrial -- ")) else {
                continue;
            };
            let words: Vec<&str> =
                call.split(['|', '#', '>', '\'', '"', '(']).next().unwrap().split_whitespace().collect();
            let help = folder.run(&format!("{} --help", words[0]));
            let is_known = |flag: &str| help.out.split([' ', ',', '\n', ']']).any(|word| word == flag);
            let mut flags =
                words.iter().filter(|word| word.starts_with("--")).filter_map(|word| word.split('=').next());
            assert!(help.code == 0 && flags.all(is_known), "{}: {line}", page.display());
            checked += 1;
        }
    }
    assert!(checked > 5);
}

#[test]
fn links_lead_to_files() {
    for (page, text) in pages() {
        for event in Parser::new(&text) {
            let Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) = event else { continue };
            let file = Path::new(dest_url.split('#').next().unwrap());
            assert!(
                dest_url.contains("://") || page.parent().unwrap().join(file).exists(),
                "{}: {dest_url}",
                page.display()
            );
        }
    }
}
