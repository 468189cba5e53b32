//! kubectl's rules for choosing a cluster.

use std::path::{Path, PathBuf};

use kube::Config;
use kube::config::{KubeConfigOptions, Kubeconfig};

use super::Error;

pub(super) async fn load(explicit: Option<&Path>, context: Option<&str>) -> Result<Config, Error> {
    let files = chosen_files(explicit);
    if files.is_empty() {
        let in_cluster = Config::incluster().ok().filter(|_| context.is_none());
        return in_cluster.ok_or_else(|| {
            Error::Config("no kubeconfig found: pass --kubeconfig, set KUBECONFIG, or create ~/.kube/config".into())
        });
    }
    let options = KubeConfigOptions { context: context.map(str::to_owned), ..KubeConfigOptions::default() };
    Config::from_custom_kubeconfig(merged(&files)?, &options)
        .await
        .map_err(|error| Error::Config(format!("cannot use the kubeconfig: {error}")))
}

/// The context that a client with no `--context` would use now.
pub fn current_context(kubeconfig: Option<&Path>) -> Result<Option<String>, Error> {
    Ok(merged(&chosen_files(kubeconfig))?.current_context.filter(|name| !name.is_empty()))
}

fn chosen_files(explicit: Option<&Path>) -> Vec<PathBuf> {
    explicit.map_or_else(existing_default_files, |path| vec![path.to_owned()])
}

fn merged(files: &[PathBuf]) -> Result<Kubeconfig, Error> {
    files.iter().try_fold(Kubeconfig::default(), |merged, file| {
        Kubeconfig::read_from(file)
            .and_then(|next| merged.merge(next))
            .map_err(|error| Error::Config(format!("cannot read the kubeconfig {}: {}", file.display(), why(error))))
    })
}

/// A parser's error goes on to quote the file, which holds credentials.
fn why(error: impl ToString) -> String {
    error.to_string().lines().next().unwrap_or_default().to_owned()
}

/// Every file that a client with no flags might read.
pub(crate) fn kubeconfig_files() -> Vec<PathBuf> {
    existing_default_files().into_iter().chain(file_in_home()).collect()
}

fn file_in_home() -> Option<PathBuf> {
    Some(std::env::home_dir()?.join(".kube/config"))
}

/// kubectl passes over the files of `KUBECONFIG` that do not exist.
fn existing_default_files() -> Vec<PathBuf> {
    let listed: Vec<PathBuf> = match std::env::var_os("KUBECONFIG").filter(|list| !list.is_empty()) {
        Some(list) => std::env::split_paths(&list).collect(),
        None => file_in_home().into_iter().collect(),
    };
    listed.into_iter().filter(|file| file.exists()).collect()
}
