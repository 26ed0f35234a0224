//! Reading and writing users' files.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use crate::api::unstable::{NamedText, decode};
use crate::{Budget, Error};

/// The most bytes that a file of data may have.
pub const DATA_BYTES: u64 = 1 << 30;

/// What messages call the file at `path`.
pub fn name_of(path: &str) -> &str {
    if path == "-" { "standard input" } else { path }
}

/// The bytes of a file, or of standard input for `-`.
pub fn read_bytes(path: &str, most: u64, budget: &Budget) -> Result<Vec<u8>, Error> {
    let name = name_of(path);
    let failed = |error: io::Error| Error::input(format!("cannot read {name}: {}", cause(&error)));
    let mut source: Box<dyn Read> = if path == "-" {
        Box::new(io::stdin().lock())
    } else {
        Box::new(File::open(path).map_err(failed)?)
    };
    let mut bytes = Vec::new();
    while source.by_ref().take(1 << 20).read_to_end(&mut bytes).map_err(failed)? > 0 {
        if bytes.len() as u64 > most {
            return Err(Error::input(format!("{name} passes the limit of {} MiB", most >> 20)));
        }
        budget.fits(2 * bytes.len() as u64)?;
    }
    Ok(bytes)
}

/// The text of a file of data, or of standard input for `-`.
pub fn load(path: &str, budget: &Budget) -> Result<NamedText, Error> {
    let name = name_of(path);
    Ok(NamedText {
        name: name.to_owned(),
        text: decode(name, &read_bytes(path, DATA_BYTES, budget)?)?,
    })
}

/// An I/O error without its number.
pub fn cause(error: &impl ToString) -> String {
    let text = error.to_string();
    text.split(" (os error").next().unwrap_or(&text).to_lowercase()
}

/// Fails at once where [`write_whole`] is sure to, so that no long work is lost.
pub fn check_writable(path: &Path) -> Result<(), Error> {
    let is_locked = fs::metadata(path).is_ok_and(|old| old.permissions().readonly());
    let trial = match replaceable(path) {
        _ if path.is_dir() => Err(io::ErrorKind::IsADirectory.into()),
        _ if is_locked => Err(io::ErrorKind::PermissionDenied.into()),
        Some(target) => tempfile::tempfile_in(folder_of(&target)).map(drop),
        // To open a pipe and close it again would tell its reader that the output has ended.
        None => Ok(()),
    };
    trial.map_err(|error| failure(path, &error))
}

/// Replaces a regular file only once the new one is complete, and writes into anything else.
pub fn write_whole(path: &Path, bytes: &[u8]) -> Result<(), Error> {
    let written = match replaceable(path) {
        Some(target) => replace(&target, bytes),
        None => fs::write(path, bytes),
    };
    written.map_err(|error| failure(path, &error))
}

/// The regular file that `path` leads to, or `path` itself if nothing is there.
/// `None` for what a rename would destroy: a pipe, a device, or a link that leads nowhere yet.
fn replaceable(path: &Path) -> Option<PathBuf> {
    match fs::symlink_metadata(path) {
        Ok(_) => fs::canonicalize(path).ok().filter(|target| target.is_file()),
        Err(_) => Some(path.to_owned()),
    }
}

fn replace(target: &Path, bytes: &[u8]) -> io::Result<()> {
    let create = |path: &Path| File::create_new(path);
    let mut file =
        tempfile::Builder::new().prefix(".whowins").make_in(folder_of(target), create)?;
    file.write_all(bytes)?;
    if let Ok(old) = fs::metadata(target) {
        file.as_file().set_permissions(old.permissions())?;
    }
    file.persist(target).map(drop).map_err(|error| error.error)
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

fn failure(path: &Path, error: &io::Error) -> Error {
    Error::input(format!("cannot write {}: {}", path.display(), cause(error)))
}
