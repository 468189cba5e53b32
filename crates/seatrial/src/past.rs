//! What `--base` makes of an update: its old side is what the same flags, or the release's former ones, named then.

use anyhow::Result;

use crate::args::UpdateArgs;
use crate::input::Inputs;
use crate::sources::{Base, Request, Side};

pub fn look_back(args: &UpdateArgs, base: &Base, request: &mut Request, inputs: &mut Inputs) -> Result<()> {
    let former = args.former.as_deref().unwrap_or(args);
    let [chart, _] = former.rendering.charts();
    let paths = if args.from.is_empty() { &former.to } else { &args.from };
    let (old, new_files) = base.side(Side { paths: paths.clone(), chart })?;
    for file in new_files.iter().filter(|_| !old.paths.is_empty()) {
        inputs.note_unchecked(
            format!("the old version is rendered without {}", file.display()),
            format!("{} has no such file, and git knows of none that was renamed to it.", base.name()),
            "Nothing, if it is new. If it had another name, `git add` it, or pass that name with --from-values.",
        );
    }
    (request.old, request.old_may_be_broken) = (old, true);
    request.new.paths.retain(|path| path.exists() || !base.has(path));
    request.new.chart.is_work_tree = true;
    Ok(())
}
