//! What an `apply` is about to do, on disk before it does it: one JSON value a line, readable by its owner only.

use std::fs::{self, File, OpenOptions, TryLockError};
use std::io::Write;
#[cfg(unix)]
use std::os::unix::fs::{DirBuilderExt, OpenOptionsExt};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, SystemTime};

use anyhow::{Context, Result, bail, ensure};
use seatrial_model::{ObjectId, Value};
use serde::{Deserialize, Serialize};

const FORMAT: u32 = 1;

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) enum Entry {
    /// The first line.
    Format(u32),
    /// A step that is about to begin.
    Step(String),
    /// An object that is about to be deleted.
    Backup(Value),
    /// The revision that Helm is about to write.
    HelmRevision(u64),
    /// A resource that is about to get a change which its operator must finish before the next.
    Staged(ObjectId),
}

/// The journal of one update. While it is open, no other run of that update starts.
pub struct Journal {
    path: PathBuf,
    lock: File,
    entries: Vec<Entry>,
    /// How many bytes hold whole lines.
    length: u64,
}

/// Where journals are kept: `SEATRIAL_STATE_DIR`, else `seatrial` in the user's state folder.
pub(super) fn state_dir() -> Result<PathBuf> {
    crate::platform::own_folder("SEATRIAL_STATE_DIR", etcetera::BaseStrategy::state_dir)
        .context("there is no home folder for the journal: set SEATRIAL_STATE_DIR")
}

fn private() -> OpenOptions {
    let mut options = OpenOptions::new();
    options.create(true).append(true);
    #[cfg(unix)]
    options.mode(0o600);
    options
}

impl Journal {
    /// Opens what an earlier run left, or a new one. `on_wait` is called if another run has it.
    pub(super) fn open(folder: &Path, name: &str, patience: Duration, on_wait: impl FnOnce()) -> Result<Journal> {
        let context =
            || format!("cannot keep a journal in {}; SEATRIAL_STATE_DIR names another folder", folder.display());
        let mut builder = fs::DirBuilder::new();
        #[cfg(unix)]
        builder.mode(0o700);
        builder.recursive(true).create(folder).with_context(context)?;
        let path = folder.join(format!("{name}.jsonl"));
        let lock = private().read(true).open(path.with_extension("lock")).with_context(context)?;
        let (started, mut on_wait) = (Instant::now(), Some(on_wait));
        loop {
            match lock.try_lock() {
                Ok(()) => break,
                Err(TryLockError::WouldBlock) if started.elapsed() < patience => {
                    on_wait.take().into_iter().for_each(|on_wait| on_wait());
                    std::thread::sleep(Duration::from_millis(100));
                }
                Err(TryLockError::WouldBlock) => bail!("another run of this update, or its applier, is still at work"),
                Err(TryLockError::Error(error)) => return Err(error).with_context(context),
            }
        }
        let bytes = match fs::read(&path) {
            Err(error) if error.kind() == std::io::ErrorKind::NotFound => Vec::new(),
            read => read.with_context(context)?,
        };
        let (entries, length) = parse(&bytes).with_context(|| {
            format!("cannot read the journal {}; move it away once you have what you need from it", path.display())
        })?;
        Ok(Journal { path, lock, entries, length })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Whether a run began, and has not finished.
    pub fn is_begun(&self) -> bool {
        !self.entries.is_empty()
    }

    pub(super) fn lock(&self) -> &File {
        &self.lock
    }

    /// The last backup of each object.
    pub(super) fn backups(&self) -> Vec<&Value> {
        let mut seen = rustc_hash::FxHashSet::default();
        let all =
            self.entries.iter().rev().filter_map(|it| if let Entry::Backup(object) = it { Some(object) } else { None });
        all.filter(|object| seen.insert(ObjectId::of(object))).collect()
    }

    pub(super) fn began_revision(&self, number: u64) -> bool {
        self.entries.iter().any(|entry| matches!(entry, Entry::HelmRevision(begun) if *begun == number))
    }

    pub(super) fn has_staged(&self, id: &ObjectId) -> bool {
        self.entries.iter().any(|entry| matches!(entry, Entry::Staged(staged) if staged == id))
    }

    /// Returns once the entries are on disk.
    pub(super) fn record(&mut self, entries: impl IntoIterator<Item = Entry>) -> Result<()> {
        let entries: Vec<_> =
            self.entries.is_empty().then_some(Entry::Format(FORMAT)).into_iter().chain(entries).collect();
        let mut lines = Vec::new();
        for entry in &entries {
            serde_json::to_writer(&mut lines, entry)?;
            lines.push(b'\n');
        }
        let append = || -> std::io::Result<()> {
            let mut file = private().open(&self.path)?;
            file.set_len(self.length)?;
            file.write_all(&lines)?;
            file.sync_all()?;
            self.path.parent().filter(|_| self.length == 0).map_or(Ok(()), |folder| File::open(folder)?.sync_all())
        };
        append().with_context(|| format!("cannot write the journal {}", self.path.display()))?;
        self.length += lines.len() as u64;
        self.entries.extend(entries);
        Ok(())
    }

    /// Ends the journal. One that holds backups is kept, under the name that is returned.
    pub fn finish(self) -> Result<Option<PathBuf>> {
        let context = || format!("cannot close the journal {}", self.path.display());
        if self.backups().is_empty() {
            return if self.is_begun() {
                fs::remove_file(&self.path).with_context(context).map(|()| None)
            } else {
                Ok(None)
            };
        }
        let now = SystemTime::now().duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default();
        let kept = self.path.with_extension(format!("{}.jsonl", now.as_millis()));
        fs::rename(&self.path, &kept).with_context(context)?;
        Ok(Some(kept))
    }
}

/// The entries, and the length of their lines. A last line without its end was cut off, so its step never began.
fn parse(bytes: &[u8]) -> Result<(Vec<Entry>, u64)> {
    let whole = &bytes[..bytes.iter().rposition(|byte| *byte == b'\n').map_or(0, |end| end + 1)];
    let mut entries = Vec::new();
    for entry in serde_json::Deserializer::from_slice(whole).into_iter() {
        // The parser's own words may quote a backup.
        let entry = entry.map_err(|error| anyhow::anyhow!("line {} is damaged", error.line()))?;
        if entries.is_empty() {
            let Entry::Format(format) = entry else { bail!("its first line does not give its format") };
            ensure!(format == FORMAT, "it has format {format}, and this seatrial reads format {FORMAT}");
        }
        entries.push(entry);
    }
    Ok((entries, whole.len() as u64))
}

#[cfg(test)]
mod tests {
    use std::os::unix::fs::PermissionsExt;

    use super::*;

    const SAMPLE: &str = include_str!("journal-format-1.jsonl");

    fn open(folder: &Path) -> Result<Journal> {
        Journal::open(folder, "update", Duration::ZERO, || ())
    }

    #[test]
    fn a_journal_of_format_1_opens() {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("update.jsonl"), SAMPLE).unwrap();
        let journal = open(folder.path()).unwrap();
        assert_eq!(
            journal.backups().iter().map(|it| ObjectId::of(it).to_string()).collect::<Vec<_>>(),
            ["ConfigMap flags"]
        );
        assert!(journal.began_revision(2) && !journal.began_revision(1));
    }

    #[test]
    fn a_line_that_was_cut_off_is_dropped_and_written_over() {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("update.jsonl"), format!("{SAMPLE}{{\"backup\":{{\"ki")).unwrap();
        open(folder.path()).unwrap().record([Entry::HelmRevision(3)]).unwrap();
        assert!(open(folder.path()).unwrap().began_revision(3));
    }

    #[test]
    fn a_newer_or_damaged_journal_is_an_error_and_stays() {
        for (text, cause) in [("{\"format\":2}\n{\"new\":1}\n", "it has format 2"), ("{\"format\":1}\n{]\n", "line 2")]
        {
            let folder = tempfile::tempdir().unwrap();
            fs::write(folder.path().join("update.jsonl"), text).unwrap();
            let error = format!("{:#}", open(folder.path()).err().unwrap());
            assert!(error.contains(cause), "{error}");
            assert_eq!(fs::read_to_string(folder.path().join("update.jsonl")).unwrap(), text);
        }
    }

    #[test]
    fn it_is_private_and_keeps_a_second_run_out() {
        let folder = tempfile::tempdir().unwrap();
        let mut journal = open(folder.path()).unwrap();
        journal.record([Entry::Step("Delete".into())]).unwrap();
        assert_eq!(fs::metadata(journal.path()).unwrap().permissions().mode() & 0o777, 0o600);
        assert!(open(folder.path()).err().unwrap().to_string().contains("still at work"));
    }
}
