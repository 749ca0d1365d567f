//! Past runs, as the page lists, shows and downloads them.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use watch::record::{self, Run};

use super::{Daemon, Refusal};

/// Listing a run means reading its log, so only the newest are listed.
const MOST_LISTED: usize = 100;
const TAR_BLOCK_BYTES: usize = 512;

impl Daemon {
    pub(super) fn runs_dir(&self) -> PathBuf {
        self.state_dir.join(crate::playing::RUNS)
    }

    /// The newest runs, each with how it ended.
    pub fn runs(&self) -> Value {
        let folder = self.runs_dir();
        let describe = |id: &String| match Run::open(&folder.join(id)) {
            Ok(run) => heading(id, &run),
            Err(error) => json!({"id": id, "started": null, "summary": null, "error": error.to_string()}),
        };
        json!({"runs": record::list(&folder).iter().take(MOST_LISTED).map(describe).collect::<Vec<_>>()})
    }

    /// One run with its log.
    pub fn run(&self, id: &str) -> Result<Value, Refusal> {
        let run = Run::open(&self.run_folder(id)?).map_err(|error| Refusal::Failed(error.to_string()))?;
        let entries = run.entries.iter().map(|entry| {
            let (event, frame) = (&entry.what["event"], entry.frame.as_ref().map(|frame| &frame.file));
            let text = words_for(&entry.what);
            json!({"at": entry.at, "event": event, "text": text, "frame": frame})
        });
        let mut described = heading(id, &run);
        described["entries"] = entries.collect();
        Ok(described)
    }

    /// The files of a run, in order of their names.
    pub fn run_files(&self, id: &str) -> Result<Vec<PathBuf>, Refusal> {
        let entries = std::fs::read_dir(self.run_folder(id)?)
            .map_err(|cause| Refusal::Failed(format!("run {id} cannot be read: {cause}")))?;
        let is_file = |entry: &std::fs::DirEntry| entry.file_type().is_ok_and(|kind| kind.is_file());
        let mut files: Vec<PathBuf> = entries.flatten().filter(is_file).map(|entry| entry.path()).collect();
        files.sort();
        Ok(files)
    }

    /// A key frame of a run.
    pub fn run_frame(&self, id: &str, name: &str) -> Result<Vec<u8>, Refusal> {
        let file = self.run_files(id)?.into_iter().find(|file| file.file_name().is_some_and(|it| it == name));
        let bytes = file.filter(|_| name.ends_with(".jpg")).and_then(|file| std::fs::read(file).ok());
        bytes.ok_or_else(|| Refusal::Missing("that run has no such frame".into()))
    }

    /// Only a name that is listed, so that none leads out of the folder.
    fn run_folder(&self, id: &str) -> Result<PathBuf, Refusal> {
        let listed = record::list(&self.runs_dir()).iter().any(|known| known == id);
        listed.then(|| self.runs_dir().join(id)).ok_or_else(|| Refusal::Missing("there is no such run".into()))
    }
}

/// Events are stored with their words, and what was concluded from a frame is not.
fn words_for(what: &Value) -> String {
    let text = |key: &str| what[key].as_str().unwrap_or_default();
    match text("event") {
        "reading" => "Looked at the whole board".into(),
        "verdict" => "Checked the pour".into(),
        "board-gone" => "Saw the board go".into(),
        "refusal" => format!("Could not use the picture: {}", text("reason")),
        event => what["text"].as_str().unwrap_or(event).into(),
    }
}

fn heading(id: &str, run: &Run) -> Value {
    let summary = run.entries.iter().rev().map(|entry| &entry.what).find(|what| what["event"] == "finished");
    json!({"id": id, "started": run.started, "summary": summary, "error": null})
}

/// One file as a member of a tar archive, so that a download never holds more than one in memory.
pub fn tar_member(id: &str, file: &Path) -> std::io::Result<Vec<u8>> {
    let bytes = std::fs::read(file)?;
    let mut header = tar::Header::new_ustar();
    header.set_path(Path::new(&format!("tubebot-run-{id}")).join(file.file_name().unwrap_or_default()))?;
    header.set_metadata_in_mode(&file.metadata()?, tar::HeaderMode::Deterministic);
    header.set_size(bytes.len() as u64);
    header.set_cksum();
    let mut member = [header.as_bytes().as_slice(), &bytes].concat();
    member.resize(member.len().next_multiple_of(TAR_BLOCK_BYTES), 0);
    Ok(member)
}

/// What ends a tar archive.
pub const TAR_END: [u8; 2 * TAR_BLOCK_BYTES] = [0; 2 * TAR_BLOCK_BYTES];
