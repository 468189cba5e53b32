//! What seatrial cannot work with exits 2, and says where and why.

use std::process::Stdio;

use crate::support::{Folder, config_map};

#[test]
fn a_bad_file_is_named_with_its_line_and_cause() {
    let good = config_map("a", "k: v");
    let bomb: String = (1..40).map(|n| format!("a{n}: &a{n} [*a{0}, *a{0}]\n", n - 1)).collect();
    let cases: [(Vec<u8>, &str); 10] = [
        (format!("{good}---\nkind: A\n  b: [\n").into(), "new.yaml:10: not valid YAML"),
        (
            format!("{good}---\n# comment\napiVersion: v1\nmetadata: {{name: b}}\n").into(),
            "new.yaml:10: this manifest has no kind",
        ),
        ("kind: Pod\n".into(), "new.yaml:1: this manifest has no apiVersion"),
        ("apiVersion:\u{a0}v1\nkind: Pod\n".into(), "line 1 has a no-break space"),
        ("- a\n".into(), "new.yaml:1: a manifest is a map"),
        ("apiVersion: v1\nkind: {{ .Kind }}\n".into(), "plan its chart"),
        ("# nothing\n".into(), "new.yaml: there is no object to apply"),
        ([good.as_bytes(), b"  name: caf\xe9\n"].concat(), "new.yaml:8: the file is not UTF-8"),
        (format!("a0: &a0 x\n{bomb}").into(), "aliases expand past the limit"),
        (format!("{{\"a\": {}{}}}", "[".repeat(100_000), "]".repeat(100_000)).into(), "new.yaml:1: "),
    ];
    for (new, expected) in cases {
        let ran = Folder::update(&good, new).plan("");
        assert!(ran.code == 2 && ran.out.is_empty() && ran.err.contains(expected), "{expected}: {}", ran.err);
    }
}

#[test]
fn a_bad_argument_is_named() {
    let folder = Folder::case("merge/json-input");
    for (flags, expected) in [
        ("--with helm2", "possible values"),
        ("--kube-version latest", "such as 1.34"),
        ("--fail-on note", "possible values"),
        ("--state absent.yaml", "cannot read absent.yaml"),
        ("--state - --state -", "only once"),
    ] {
        let ran = folder.plan(flags);
        assert!(ran.code == 2 && ran.err.contains(expected), "{flags}: {}", ran.err);
    }
    assert_eq!(folder.run("explain no-such-rule").code, 2);
}

#[test]
fn a_closed_pipe_keeps_the_verdict() {
    let folder = Folder::case("incidents/env-duplicate-pair-renamed");
    for format in ["text", "json"] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let mut command = folder.command(&format!("plan --from old.yaml --to new.yaml -o {format}"));
        let output = command.stdout(writer).stderr(Stdio::piped()).output().unwrap();
        assert_eq!((output.status.code(), &output.stderr[..]), (Some(1), &b""[..]));
    }
}
