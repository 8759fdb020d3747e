use std::net::SocketAddr;
use std::sync::atomic::Ordering::Relaxed;
use std::thread;
use std::time::{Duration, Instant};

use surefoot_motion::Layerable;
use surefoot_net::wire::Value;
use surefoot_net::{Server, Tick};
use surefoot_transport::{Admission, UdpServer};

use crate::agones::{Agones, Introduced};
use crate::http::{Files, HttpServer};
use crate::metrics::Metrics;
use crate::settings::check_clients;
use crate::signals::Signals;
use crate::status::{self, Pulse};
use crate::{DedicatedSettings, Error, RecordingFile, Web, read_key};

/// Between two frames. An input's time of arrival is only as fine as this.
const PAUSE: Duration = Duration::from_millis(1);
/// How often the metrics that look at every client are brought up to date.
const STOCK_PERIOD: Duration = Duration::from_millis(250);

/// Runs a [`Server`]'s frames in real time, with all that the [`DedicatedSettings`] ask for.
///
/// SIGTERM or Ctrl-C ends the frames, and a second one the process. Dropping it tells the clients, and then Agones.
#[derive(Debug)]
pub struct Dedicated {
    listener: UdpServer,
    web: Option<Web>,
    status: HttpServer,
    agones: Option<Agones>,
    signals: Signals,
    recording: Option<RecordingFile>,
    published: Files,
    metrics: Metrics,
    pulse: Pulse,
    settings: DedicatedSettings,
    /// Of the first frame.
    start: Option<Instant>,
    /// These are times since then.
    frame: Duration,
    stocked: Option<Duration>,
    last_needed: Duration,
    /// The last tick, and the work since.
    counted: (Tick, Duration),
    is_stopping: bool,
}

impl Dedicated {
    /// Opens the ports and the files. `about` goes into the recording, if the settings ask for one.
    pub fn start(settings: &DedicatedSettings, server: &mut Server<impl Value>, about: &[u8]) -> Result<Self, Error> {
        settings.check()?;
        settings.max_clients.map_or(Ok(()), |clients| server.set_max_clients(clients as usize))?;
        check_clients(server.settings().max_clients)?;
        let key = settings.key_file.as_ref().map(read_key).transpose()?;
        let signals = Signals::listen().map_err(Error::system("set a signal's handler"))?;
        let fleet = settings.agones.then(|| Introduced::wait(|| signals.asks_to_stop())).transpose()?;

        let public_address = settings.public_address.or(fleet.as_ref().map(|fleet| fleet.public_address));
        let admission = if key.is_some() { "tokens" } else { "open" };
        let door = key.map_or(Admission::Open, |key| Admission::tokens(key, public_address));
        let mut listener = UdpServer::bind(settings.listen, door)?;
        let (address, metrics, (pulse, published)) =
            (listener.local_addr(), Metrics::new(), <(Pulse, Files)>::default());
        let web = settings.web.as_ref().map(|folder| Web::open(folder, settings, &mut listener, published.clone()));
        let web = web.transpose()?;
        let status =
            status::serve(settings.status, address, (pulse.clone(), metrics.registry.clone(), published.clone()))?;
        let recording = settings.record.as_ref().map(|file| RecordingFile::create(file, server, about)).transpose()?;
        let agones = fleet.map(|fleet| fleet.start(pulse.clone())).transpose()?;

        let (public_address, max_clients) = (public_address.unwrap_or(address), server.settings().max_clients);
        tracing::info!(%address, %public_address, status = %status.address, admission, max_clients, "listening");
        let (settings, counted) = (settings.clone(), (server.tick(), Duration::ZERO));
        let (start, frame, stocked, last_needed, is_stopping) = Default::default();
        Ok(Self {
            listener,
            web,
            status,
            agones,
            signals,
            recording,
            published,
            metrics,
            pulse,
            settings,
            start,
            frame,
            stocked,
            last_needed,
            counted,
            is_stopping,
        })
    }

    /// Sends what the last frame has made, waits a moment, and takes in what has come. Returns the time for
    /// [`Server::next_tick`], or `None` when the server is to stop; its recording is then complete.
    pub fn next_frame(&mut self, server: &mut Server<impl Value>) -> Result<Option<Duration>, Error> {
        let start = *self.start.get_or_insert_with(Instant::now);
        self.listener.send(server);
        self.look_back(server, start);
        if let Some(reason) = self.reason_to_stop() {
            let finished = self.recording.take().map_or(Ok(()), |recording| recording.finish(server));
            _ = finished.inspect_err(|error| tracing::error!(%error, "the recording is not complete"));
            tracing::info!(reason, clients = server.clients().count(), tick = server.tick().0, "stopping");
            return Ok(None);
        }
        thread::sleep(PAUSE);
        self.frame = start.elapsed();
        self.listener.receive(self.frame, server)?;
        Ok(Some(self.frame))
    }

    /// Makes the next frame the last, as when the match is over.
    pub fn stop(&mut self) {
        self.is_stopping = true;
    }

    /// Serves a file beside `/metrics`, and beside the page if there is one. Whoever reaches those can read it.
    pub fn publish(&self, name: &str, contents: impl Into<Vec<u8>>) {
        self.published.add(name, contents.into());
    }

    /// Where UDP clients join.
    pub fn address(&self) -> SocketAddr {
        self.listener.local_addr()
    }

    /// Where `/healthz` and `/metrics` are.
    pub fn status_address(&self) -> SocketAddr {
        self.status.address
    }

    /// How browsers join, if they can.
    pub fn web(&self) -> Option<&Web> {
        self.web.as_ref()
    }

    /// Whether Agones has given this server a match.
    pub fn is_allocated(&self) -> bool {
        self.agones.as_ref().is_some_and(|agones| agones.news.is_allocated.load(Relaxed))
    }

    fn look_back(&mut self, server: &mut Server<impl Value>, start: Instant) {
        let (last, work) = self.counted;
        let ticks = server.tick().0.saturating_sub(last.0);
        if ticks > 0 {
            self.metrics
                .recording
                .set(self.recording.as_mut().is_some_and(|recording| recording.update(server)).into());
        }
        if ticks > 0 && self.stocked.is_none_or(|stocked| self.frame - stocked >= STOCK_PERIOD) {
            let (clients, is_allocated) = (self.metrics.take_stock(server, self.listener.stats()), self.is_allocated());
            self.metrics.allocated.set(is_allocated.into());
            self.pulse.beat(clients);
            self.stocked = Some(self.frame);
            self.last_needed = if clients > 0 || !is_allocated { self.frame } else { self.last_needed };
        }
        self.counted = (server.tick(), work + (start.elapsed() - self.frame));
        if ticks > 0 {
            self.metrics.count_ticks(ticks, std::mem::take(&mut self.counted.1), self.frame);
        }
    }

    fn reason_to_stop(&self) -> Option<&'static str> {
        let idle = self.stocked.unwrap_or_default() - self.last_needed;
        let reasons = [
            (self.signals.asks_to_stop(), "a signal"),
            (self.is_stopping, "the game has ended"),
            (self.settings.seconds.is_some_and(|seconds| self.frame.as_secs_f32() >= seconds), "its time is up"),
            (
                self.agones.as_ref().is_some_and(|agones| agones.news.is_shut_down.load(Relaxed)),
                "Agones has shut it down",
            ),
            (idle.as_secs_f32() >= self.settings.idle_seconds, "its match has no players"),
        ];
        reasons.into_iter().find_map(|(holds, reason)| holds.then_some(reason))
    }
}
