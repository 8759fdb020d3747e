//! A server's life in an Agones fleet: ready, healthy, allocated for one match, and shut down.

mod sidecar;

use std::net::SocketAddr;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use self::sidecar::Sidecar;
use crate::Error;
use crate::status::Pulse;

/// Between two rounds of calls.
const PERIOD: Duration = Duration::from_millis(500);
/// The sidecar may start after the game.
const STARTING_TIME: Duration = Duration::from_secs(30);
const SHUTDOWN_TRIES: usize = 3;

/// The sidecar has answered, and has yet to be told anything.
pub(crate) struct Introduced {
    sidecar: Sidecar,
    pub(crate) public_address: SocketAddr,
}

/// Talks to the sidecar on a thread of its own. Dropping it shuts the server down.
#[derive(Debug)]
pub(crate) struct Agones {
    pub(crate) news: Arc<News>,
    running: Option<(Sender<()>, JoinHandle<()>)>,
}

#[derive(Debug, Default)]
pub(crate) struct News {
    pub(crate) is_allocated: AtomicBool,
    pub(crate) is_shut_down: AtomicBool,
}

impl Introduced {
    pub(crate) fn wait(gives_up: impl Fn() -> bool) -> Result<Self, Error> {
        let (sidecar, start) = (Sidecar::of_this_pod()?, Instant::now());
        loop {
            match sidecar.status().and_then(|status| status.public_address()) {
                Ok(public_address) => return Ok(Self { sidecar, public_address }),
                Err(error) if start.elapsed() > STARTING_TIME || gives_up() => return Err(error),
                Err(_) => thread::sleep(PERIOD),
            }
        }
    }

    pub(crate) fn start(self, pulse: Pulse) -> Result<Agones, Error> {
        let (news, (stop, stopped)) = (Arc::<News>::default(), mpsc::channel());
        let courier = Courier { sidecar: self.sidecar, pulse, news: news.clone(), is_ready: false };
        let thread = thread::Builder::new().name("agones".into()).spawn(move || courier.run(&stopped));
        Ok(Agones { news, running: Some((stop, thread.map_err(Error::system("start a thread"))?)) })
    }
}

impl Drop for Agones {
    fn drop(&mut self) {
        _ = self.running.take().map(|(stop, thread)| (drop(stop), thread.join()));
    }
}

struct Courier {
    sidecar: Sidecar,
    pulse: Pulse,
    news: Arc<News>,
    is_ready: bool,
}

impl Courier {
    fn run(mut self, stopped: &Receiver<()>) {
        let mut was_heard = true;
        while stopped.recv_timeout(PERIOD) == Err(RecvTimeoutError::Timeout) {
            let outcome = self.make_round();
            if let (true, Err(error)) = (std::mem::replace(&mut was_heard, outcome.is_ok()), outcome) {
                tracing::warn!(%error, "the sidecar does not answer, and will be asked again");
            }
        }
        match (1..SHUTDOWN_TRIES)
            .fold(self.sidecar.call("shutdown"), |last, _| last.or_else(|_| self.sidecar.call("shutdown")))
        {
            Ok(()) => tracing::info!("Agones was told to shut the server down"),
            Err(error) => tracing::error!(%error, "Agones could not be told to shut the server down"),
        }
    }

    /// A game that does not tick is neither ready nor healthy.
    fn make_round(&mut self) -> Result<(), Error> {
        let Some(clients) = self.pulse.clients() else { return Ok(()) };
        self.sidecar.call("health")?;
        let state = self.sidecar.status()?.state;
        self.news.is_shut_down.fetch_or(state == "Shutdown", Relaxed);
        if self.news.is_shut_down.load(Relaxed) || self.news.is_allocated.load(Relaxed) {
            return Ok(());
        }
        if state == "Allocated" || (self.is_ready && clients > 0) {
            // A player who came without an allocation would otherwise be thrown out when the fleet shrinks.
            (state != "Allocated").then(|| self.sidecar.call("allocate")).transpose()?;
            self.news.is_allocated.store(true, Relaxed);
            tracing::info!("allocated");
        } else if !self.is_ready {
            self.sidecar.call("ready")?;
            self.is_ready = true;
            tracing::info!("ready");
        }
        Ok(())
    }
}
