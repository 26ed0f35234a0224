//! Output files, which are written whole or not at all.

use std::fs;
use std::io::{self, Write};
use std::path::Path;

use super::input::text::cause;
use crate::error::{Error, Result};

/// Fails at once where [`write_whole`] is sure to, so that no long work is lost.
pub fn check_writable(path: &Path) -> Result<()> {
    let is_locked = fs::metadata(path).is_ok_and(|old| old.permissions().readonly());
    let trial = match path.is_dir() {
        true => Err(io::ErrorKind::IsADirectory.into()),
        false if is_locked => Err(io::ErrorKind::PermissionDenied.into()),
        false => tempfile::tempfile_in(folder_of(path)).map(drop),
    };
    trial.map_err(|error| failure(path, &error))
}

/// Writes a temporary file beside `path` and renames it, so that an old file survives any failure.
pub fn write_whole(path: &Path, bytes: &[u8]) -> Result<()> {
    let target = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    let write = || {
        let create = |path: &Path| fs::File::create_new(path);
        let mut file =
            tempfile::Builder::new().prefix(".whowins").make_in(folder_of(&target), create)?;
        file.write_all(bytes)?;
        if let Ok(old) = fs::metadata(&target) {
            file.as_file().set_permissions(old.permissions())?;
        }
        file.persist(&target).map(drop).map_err(|error| error.error)
    };
    write().map_err(|error| failure(path, &error))
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

fn failure(path: &Path, error: &io::Error) -> Error {
    Error::input(format!("cannot write {}: {}", path.display(), cause(error)))
}
