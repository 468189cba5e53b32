//! Reads manifests, and remembers where each is written.

mod controller;
mod files;
mod location;
mod manifests;
mod overlay;
mod profiles;
mod state;
mod template;

use std::ops::Range;
use std::path::PathBuf;
use std::sync::OnceLock;

use anyhow::Result;
use rayon::prelude::*;
use seatrial_model::Path;
use seatrial_model::apply::{Applier, Manifest};
use seatrial_model::yaml::{Misread, Outline};
use seatrial_plan::{Finding, Outcome, Rule, Severity, is_secret_kind};

use crate::sources::Chart;

pub use controller::{SyncedBy, synced_by};
pub use files::{Rendered, SourceFile, check_pipes, load, load_except};
pub use manifests::Parsed;
pub use overlay::Layers;
pub use profiles::{ProfileArgs, load_nudges, load_profiles};

/// Everything that was read. A manifest's `origin` is an index into it.
#[derive(Default)]
pub struct Inputs {
    /// The new side's chart, if it is one.
    pub chart: Option<Chart>,
    /// Why the applier was chosen, if it followed from the sources.
    pub choice: Option<String>,
    files: Vec<SourceFile>,
    documents: Vec<Document>,
    origins: Vec<Origin>,
    misread: Vec<(usize, Misread)>,
    skipped: Vec<String>,
    notes: Vec<Finding>,
}

struct Document {
    file: usize,
    range: Range<usize>,
    holds_secret: bool,
    outline: OnceLock<Outline>,
}

struct Origin {
    document: usize,
    /// Where the manifest stands in its document, if that is a List.
    prefix: Path,
    is_secret: bool,
}

impl Inputs {
    /// The manifests of each group of sources.
    pub fn read<const N: usize>(&mut self, groups: [&Vec<PathBuf>; N], applier: Applier) -> Result<[Vec<Manifest>; N]> {
        check_pipes(groups.iter().copied().flatten())?;
        let parse_group = |sources: &&Vec<PathBuf>| {
            let files: Result<Vec<_>> = sources.iter().map(|source| load(source)).collect();
            Parsed::of(files?.into_iter().flatten().collect(), applier)
        };
        let parsed: Vec<_> = groups.par_iter().map(parse_group).collect();
        let mut manifests = [const { Vec::new() }; N];
        for (group, parsed) in manifests.iter_mut().zip(parsed) {
            *group = self.add(parsed?);
        }
        Ok(manifests)
    }

    /// Gives each manifest an origin that findings can point at.
    pub fn add(&mut self, parsed: Parsed) -> Vec<Manifest> {
        let mut manifests = Vec::new();
        parsed.0.into_iter().for_each(|file| self.register(file, &mut manifests));
        manifests
    }

    /// The origin of a file that holds no manifests. Of its lines, only the bytes that a finding marks are shown.
    pub fn add_text(&mut self, file: &SourceFile) -> usize {
        self.origins.push(Origin { document: self.documents.len(), prefix: Path::default(), is_secret: false });
        let (range, outline) = (0..file.text.len(), OnceLock::new());
        self.documents.push(Document { file: self.files.len(), range, holds_secret: true, outline });
        self.files.push(SourceFile::new(file.name.clone(), file.text.as_bytes()));
        self.origins.len() - 1
    }

    /// Takes in another release's inputs, and says by how much their origins move.
    pub fn absorb(&mut self, other: Inputs) -> usize {
        let (files, documents, origins) = (self.files.len(), self.documents.len(), self.origins.len());
        self.files.extend(other.files);
        self.documents.extend(other.documents.into_iter().map(|it| Document { file: it.file + files, ..it }));
        self.origins.extend(other.origins.into_iter().map(|it| Origin { document: it.document + documents, ..it }));
        origins
    }

    /// Renames files. A renamed one is not the user's to mend, and so is not reported as skipped.
    pub fn rename(&mut self, name_for: impl Fn(&str) -> String) {
        for file in &mut self.files {
            file.name = name_for(&file.name);
            let layers = file.rendered.iter_mut().flat_map(|rendered| &mut rendered.layers.files);
            layers.for_each(|layer| layer.name = name_for(&layer.name));
        }
        self.skipped.retain(|name| name_for(name) == *name);
        for note in &mut self.notes {
            (note.message, note.why) = (name_for(&note.message), name_for(&note.why));
        }
    }

    fn register(&mut self, parsed: manifests::ParsedFile, manifests: &mut Vec<Manifest>) {
        if parsed.skipped && !self.skipped.contains(&parsed.file.name) {
            self.skipped.push(parsed.file.name.clone());
        }
        if parsed.has_lost_documents {
            self.note_unchecked(
                format!("only the first document of {} is read", parsed.file.name),
                "Its lines end in a carriage return alone, and kubectl finds no `---` between such lines either.",
                "Save it with LF or CRLF line endings.",
            );
        }
        let count = parsed.documents.len();
        manifests.reserve(count);
        self.documents.reserve(count);
        self.origins.reserve(count);
        for document in parsed.documents {
            let first_origin = self.origins.len();
            let mut misread = document.misread;
            let outline: OnceLock<Outline> = OnceLock::new();
            for (prefix, object) in document.objects {
                let origin = self.origins.len();
                if !misread.is_empty() {
                    // In a List, a key belongs to the last item that starts before it.
                    let text = &parsed.file.text[document.range.clone()];
                    let mut next = prefix.clone();
                    if let Some(seatrial_model::Step::Index(index)) = next.0.last_mut() {
                        *index += 1;
                    }
                    let start_of = |path: &Path| {
                        outline.get_or_init(|| Outline::of(text)).find(text, path).map_or(0, |span| span.start)
                    };
                    let end = Some(start_of(&next)).filter(|end| *end > start_of(&prefix)).unwrap_or(usize::MAX);
                    self.misread.extend(misread.extract_if(.., |key| key.span.start < end).map(|key| (origin, key)));
                }
                self.origins.push(Origin {
                    document: self.documents.len(),
                    prefix,
                    is_secret: is_secret_kind(object["kind"].text()),
                });
                let mut manifest = Manifest::new(object, origin);
                manifest.in_crds_folder = document.in_crds_folder;
                manifests.push(manifest);
            }
            let holds_secret = self.origins[first_origin..].iter().any(|origin| origin.is_secret);
            self.documents.push(Document { file: self.files.len(), range: document.range, holds_secret, outline });
        }
        self.files.push(parsed.file);
    }

    /// A manifest as it is written, if it has a document to itself.
    pub fn text_of(&self, manifest: &Manifest) -> Option<&str> {
        let document = &self.documents[self.origins.get(manifest.origin).filter(|it| it.prefix.is_empty())?.document];
        self.files[document.file].text.get(document.range.clone())
    }

    /// Adds a note of what the inputs leave unknown.
    pub fn note_unchecked(&mut self, message: impl Into<String>, why: impl Into<String>, fix: &str) {
        let note = Finding::new(Severity::Note, Outcome::Unknown, message).why(why).fix(fix);
        if self.notes.iter().all(|known| known.message != note.message) {
            self.notes.push(Rule::NOT_CHECKED.raise(note));
        }
    }

    /// The keys that YAML does not read as written, and the notes on the inputs.
    pub fn take_remarks(&mut self) -> (Vec<(usize, Misread)>, Vec<Finding>) {
        let skipped = std::mem::take(&mut self.skipped);
        let note = (!skipped.is_empty()).then(|| {
            let what =
                if let [only] = &skipped[..] { format!("{only} was") } else { format!("{} files were", skipped.len()) };
            let finding = Finding::new(Severity::Note, Outcome::Unknown, format!("{what} skipped"))
                .why(format!("No readable manifest is in {}.", skipped.join(", ")))
                .fix("Nothing, unless one should be applied: then name it on the command line to see what it lacks.");
            Rule::INPUT_SKIPPED.raise(finding)
        });
        (std::mem::take(&mut self.misread), note.into_iter().chain(self.notes.drain(..)).collect())
    }
}
