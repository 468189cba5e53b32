//! What `--base` makes of an update: its old side is what the same flags, or the release's former ones, named then.

use anyhow::Result;

use crate::args::UpdateArgs;
use crate::input::{self, Inputs};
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

    let settings = with_former_controller(former, base, inputs)?.settings();
    if !settings.has_target_of(&request.settings) && !request.old.paths.is_empty() {
        request.settings.move_from(&settings);
    }
    let (was, is) = (settings.applier, request.settings.applier);
    if was != is && !former.chooses_applier() && !args.chooses_applier() {
        inputs.note_unchecked(
            format!("the change of applier from {} to {} is not planned", was.name(), is.name()),
            format!("The old version is taken to have been applied by {} too.", is.name()),
            "Plan against the cluster, or with --state, to see how the objects are taken over.",
        );
    }
    Ok(())
}

/// The flags with the object of `--synced-by` as it was.
fn with_former_controller(args: &UpdateArgs, base: &Base, inputs: &mut Inputs) -> Result<UpdateArgs> {
    let mut args = args.clone();
    if let Some(synced) = &mut args.synced_by
        && let Some(file) = base.file(&synced.file)?.filter(|former| *former != synced.file)
    {
        match input::synced_by(file) {
            Ok(former) => *synced = former,
            Err(error) => inputs.note_unchecked(
                format!("the old version is taken to be synced as {} says today", synced.file.display()),
                format!("At {}, {error:#}.", base.name()),
                "Nothing, if its namespace and its release's name were the same then.",
            ),
        }
    }
    Ok(args)
}
