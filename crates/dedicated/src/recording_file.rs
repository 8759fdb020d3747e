use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender, TryRecvError};
use std::thread;
use std::time::Duration;

use surefoot_net::wire::Value;
use surefoot_net::{Recording, RecordingError, Server};

use crate::{Error, signals};

/// For the last bytes.
const PATIENCE: Duration = Duration::from_secs(10);
/// Enough to tell a recording from another file.
const SNIFFED_BYTES: u64 = 64;
const OVERFLOW: &str = "more than 64 MiB were waiting to be written";

/// Writes a server's recording to a file, on threads of its own. A full or slow disk ends the recording, and never the
/// match.
#[derive(Debug)]
pub struct RecordingFile {
    path: PathBuf,
    orders: Sender<Vec<u8>>,
    /// One for each order that has been written, and one if the disk has not kept it.
    receipts: Receiver<io::Result<()>>,
    is_writing: bool,
    failure: Option<String>,
}

impl RecordingFile {
    /// Starts the recording: see [`Server::start_recording`].
    ///
    /// An earlier recording at `path` is kept under a name with a number, and any other file that is not empty is refused.
    pub fn create(path: impl AsRef<Path>, server: &mut Server<impl Value>, about: &[u8]) -> Result<Self, Error> {
        let path = path.as_ref();
        signals::survive_large_files().map_err(Error::system("set a signal's handler"))?;
        let refuse = |cause: io::Error| Error::file(path, format_args!("cannot be written: {cause}"));
        let mut file = make_way(path).and_then(|()| File::create(path)).map_err(refuse)?;
        server.start_recording(about)?;

        let ((orders, ordered), (done, receipts)) = (mpsc::channel::<Vec<u8>>(), mpsc::channel());
        let ((written, unsynchronised), failed, twin) =
            (mpsc::sync_channel(1), done.clone(), file.try_clone().map_err(refuse)?);
        spawn(move || {
            _ = ordered
                .iter()
                .try_for_each(|bytes| done.send(file.write_all(&bytes).inspect(|()| _ = written.try_send(()))));
        })?;
        // It can take seconds, in which a crash of the process would lose what could have been written.
        spawn(move || {
            let cause = unsynchronised.iter().find_map(|()| twin.sync_data().err().filter(|_| is_on_disk(&twin)));
            cause.into_iter().for_each(|cause| _ = failed.send(Err(cause)));
        })?;
        Ok(Self { path: path.to_owned(), orders, receipts, is_writing: false, failure: None })
    }

    /// Call it after each frame's ticks. It never waits. Returns whether the recording goes on.
    pub fn update(&mut self, server: &mut Server<impl Value>) -> bool {
        match self.receipts.try_recv() {
            Ok(Err(cause)) => self.fail(server, cause.to_string()),
            Err(TryRecvError::Empty) if self.is_writing => {}
            _ => self.is_writing = self.failure.is_none() && self.order(server),
        }
        if self.failure.is_none() && server.last_full_state().is_none() && !self.is_writing {
            self.fail(server, OVERFLOW.to_owned());
        }
        self.failure.is_none()
    }

    /// Ends the recording, and waits up to 10 s for the disk. An error says why the file is cut off.
    pub fn finish(self, server: &mut Server<impl Value>) -> Result<(), Error> {
        let has_overflowed = server.last_full_state().is_none();
        server.finish_recording();
        self.order(server);
        drop(self.orders);
        let cause = std::iter::repeat_with(|| self.receipts.recv_timeout(PATIENCE))
            .take_while(|receipt| !matches!(receipt, Err(RecvTimeoutError::Disconnected)))
            .find_map(|receipt| receipt.map_err(io::Error::other).flatten().err());
        match self.failure.or(cause.map(|cause| cause.to_string())).or(has_overflowed.then(|| OVERFLOW.to_owned())) {
            Some(cause) => Err(Error::file(&self.path, format_args!("the recording is cut off: {cause}"))),
            None => Ok(()),
        }
    }

    /// Returns whether there was anything to write.
    fn order(&self, server: &mut Server<impl Value>) -> bool {
        server.poll_recording().is_some_and(|bytes| self.orders.send(bytes).is_ok())
    }

    fn fail(&mut self, server: &mut Server<impl Value>, cause: String) {
        tracing::error!(file = ?self.path, cause, "the recording has stopped, and the match goes on");
        server.finish_recording();
        server.poll_recording();
        (self.failure, self.is_writing) = (Some(cause), false);
    }
}

fn spawn(work: impl FnOnce() + Send + 'static) -> Result<(), Error> {
    thread::Builder::new().name("recording".into()).spawn(work).map(drop).map_err(Error::system("start a thread"))
}

/// A pipe or a device cannot be synchronised, and need not be.
fn is_on_disk(file: &File) -> bool {
    file.metadata().is_ok_and(|found| found.is_file())
}

/// A server that is started again after a crash must not wipe the recording of that.
fn make_way(path: &Path) -> io::Result<()> {
    if !path.metadata().is_ok_and(|found| found.is_file() && found.len() > 0) {
        return Ok(());
    }
    let mut start = Vec::new();
    File::open(path)?.take(SNIFFED_BYTES).read_to_end(&mut start)?;
    if let Err(RecordingError::NotARecording) = Recording::open(io::Cursor::new(start)) {
        return Err(io::Error::other("it holds something else, which would be lost"));
    }
    let extension = path.extension().map(|extension| format!(".{}", extension.display())).unwrap_or_default();
    let numbered = (1..).map(|number: u64| path.with_extension(format!("{number}{extension}")));
    numbered.filter(|name| name.symlink_metadata().is_err()).take(1).try_for_each(|name| {
        tracing::info!(file = ?name, "the earlier recording has a new name");
        fs::rename(path, name)
    })
}
