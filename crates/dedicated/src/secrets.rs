//! Files that hold secrets.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use surefoot_transport::Key;

use crate::Error;

/// Far above a key or a chain of certificates.
const MAX_SECRET_BYTES: u64 = 1 << 20;

/// Reads a file that holds [`Key::to_text`].
pub fn read_key(file: impl AsRef<Path>) -> Result<Key, Error> {
    let file = file.as_ref();
    encoding_rs::UTF_8.decode(&read_secret(file)?).0.parse().map_err(|cause| Error::file(file, cause))
}

pub(crate) fn read_secret(file: &Path) -> Result<Vec<u8>, Error> {
    // The error about such a file would put the key in the log.
    let name = file.to_string_lossy();
    if name.parse::<Key>().is_ok() || name.contains("-----BEGIN") || name.contains('\n') {
        let cause = "it is the key itself; put that in a file, and give its name";
        return Err(Error::file(Path::new("the name of a key's file"), cause));
    }
    let mut bytes = Vec::new();
    let read = File::open(file).and_then(|opened| opened.take(MAX_SECRET_BYTES).read_to_end(&mut bytes));
    read.map(|_| bytes).map_err(|cause| Error::file(file, format_args!("cannot be read: {cause}")))
}
