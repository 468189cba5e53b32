//! The flags by which a saved plan's inputs are read again.

use std::path::Path;

use anyhow::{Context, Result};
use base64::Engine;
use clap::parser::ValueSource;
use clap::{ArgMatches, Args, Command};
use seatrial_model::{ObjectId, object};
use seatrial_plan::{Copies, Update, is_secret, listed};
use serde::{Deserialize, Serialize};

use crate::args::{ApplyMethod, ClusterArgs, UpdateArgs};

#[derive(Default, Serialize, Deserialize)]
pub struct Arguments {
    arguments: Vec<String>,
    /// The flags that are left out, since they hold a secret or name a pipe.
    withheld: Vec<String>,
}

/// Each flag of the command line that `plan` and `apply` share, by its long name, with its values.
fn typed(matches: &ArgMatches) -> Result<Vec<(String, Option<String>)>> {
    let shared = ApplyMethod::augment_args(ClusterArgs::augment_args(UpdateArgs::augment_args(Command::new(""))));
    let hooks = clap::Arg::new("no_hooks").long("no-hooks").action(clap::ArgAction::SetTrue);
    let mut found = Vec::new();
    for flag in shared.get_arguments().chain([&hooks]) {
        let (id, long) = (flag.get_id().as_str(), flag.get_long().unwrap_or_default());
        let values = matches.get_raw(id).filter(|_| matches.value_source(id) == Some(ValueSource::CommandLine));
        for value in values.into_iter().flatten().filter(|_| long != "show-secrets") {
            let value = value.to_str().with_context(|| format!("--{long} is no UTF-8"))?;
            found.push((long.to_owned(), flag.get_action().takes_values().then(|| value.into())));
        }
    }
    Ok(found)
}

/// Whether the value of a flag, such as `--set`, is named like a credential, or shows in one of these values of Secrets.
/// `copies` also knows the Secrets that other objects embed, and passes over short values.
fn is_confidential(flag: &str, value: &str, secrets: &[String], copies: &Copies) -> bool {
    let is_named = |key: &str| {
        let last = key.rsplit('.').next().unwrap_or(key).to_lowercase();
        ["pass", "pw", "secret", "token", "key", "credential"].iter().any(|it| last.contains(it))
    };
    let is_shown = |it: &str| {
        let it = it.trim_matches(['{', '}', '[', ']', '"', ' ']);
        // A template may have escaped or encoded it.
        let own = object! {"apiVersion": "v1", "kind": "Secret", "stringData": object! {"token": it}};
        let own = Copies::of([&own].into_iter());
        secrets.iter().any(|secret| {
            secret == it
                || !own.within(secret).is_empty()
                || it.len() > 3 && secret.contains(it)
                || secret.len() > 3 && it.contains(secret)
        }) || !copies.within(it).is_empty()
    };
    let is_telling =
        |pair: &str| pair.split_once('=').map_or(is_shown(pair), |(key, it)| is_named(key) || is_shown(it));
    let has_login =
        value.split_once("://").is_some_and(|(_, rest)| rest.split('/').next().is_some_and(|it| it.contains('@')));
    let holds_values = flag.contains("set") && !flag.ends_with("-file") || flag.ends_with("-flag");
    // Its escapes hide what it stands for.
    let is_opaque = value.contains('\\') && !secrets.is_empty();
    has_login
        || holds_values && (is_opaque || value.split(',').any(is_telling) || flag.ends_with("-json") && is_named(value))
}

impl Arguments {
    pub fn of(matches: &ArgMatches, update: &Update) -> Result<Arguments> {
        let mut secrets = Vec::new();
        let objects = [&update.new, &update.old, &update.state].into_iter().flatten().map(|it| &it.object);
        let copies = Copies::of(objects.clone());
        for secret in objects.filter(|it| is_secret(&ObjectId::of(it))) {
            for (_, value) in secret["data"].entries().chain(secret["stringData"].entries()) {
                let decoded = base64::prelude::BASE64_STANDARD.decode(value.text()).unwrap_or_default();
                secrets.extend([value.text().into(), String::from_utf8_lossy(&decoded).into_owned()]);
            }
        }
        secrets.retain(|it: &String| !it.is_empty());
        let mut saved = Arguments::default();
        for (flag, value) in typed(matches)? {
            let is_pipe = |it: &str| Path::new(it).metadata().is_ok_and(|it| !it.is_file() && !it.is_dir());
            let is_hidden = |it: &str| is_confidential(&flag, it, &secrets, &copies) && !update.show_secrets;
            match value {
                Some(value) if is_pipe(&value) || is_hidden(&value) => {
                    let key =
                        value.split_once('=').filter(|_| flag.contains("set")).map(|(key, _)| format!(" {key}=…"));
                    saved.withheld.push(format!("--{flag}{}", key.unwrap_or_default()));
                }
                Some(value) => saved.arguments.push(format!("--{flag}={value}")),
                None => saved.arguments.push(format!("--{flag}")),
            }
        }
        Ok(saved)
    }

    /// Those that the command line does not give anew. Values that are set add to the saved ones.
    pub fn beside(&self, matches: &ArgMatches) -> Result<Vec<&String>> {
        let given = typed(matches)?;
        let is_replaced = |saved: &str| {
            let name = saved.trim_start_matches('-').split('=').next().unwrap_or_default();
            !name.starts_with("set") && given.iter().any(|(flag, _)| flag == name)
        };
        Ok(self.arguments.iter().filter(|it| !is_replaced(it)).collect())
    }

    pub fn hint(&self) -> Option<String> {
        (!self.withheld.is_empty())
            .then(|| format!("The plan does not hold {}; give that again with --plan.", listed(&self.withheld)))
    }
}
