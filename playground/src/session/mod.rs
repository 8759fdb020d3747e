//! The match that the window shows: a client, and unless that is a guest, its server.

mod games;
mod seat;
mod server;
#[cfg(test)]
mod tests;
mod theatre;
mod worker;

use std::net::{Ipv4Addr, SocketAddr};
use std::path::Path;
use std::sync::{Arc, Mutex};

use anyhow::{Context, Result, bail};
use bevy::input::InputSystems;
use bevy::prelude::*;
use bevy_surefoot::PlayerInput;
use surefoot::net::Status;
use surefoot::transport::{Admission, UdpServer};
use surefoot_games::command_line::flags::from_here;
use surefoot_games::command_line::{Choice, open_recording};
use surefoot_games::{AnyGame, Game, Ghost, Tuning, blobs, platformer, shooter};

use self::games::Games;
pub(crate) use self::seat::Reading;
use self::seat::{PictureOf, Seat, Seated};
use self::server::{Server, Serving};
use self::theatre::Theatre;
use self::worker::Worker;
use crate::args::Args;

const USUAL_PORT: u16 = 5760;

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<Shown>()
        .add_systems(PreUpdate, lend_sampler.before(InputSystems))
        .add_systems(RunFixedMainLoop, take_picture.pipe(exit_on_error));
}

/// What this frame draws. It is ready before `Update`.
#[derive(Resource, Default)]
pub(crate) struct Shown {
    /// There is none while the client joins.
    pub(crate) picture: Option<Picture>,
    pub(crate) reading: Reading,
    /// Only a host has them.
    pub(crate) ghosts: Vec<Ghost>,
}

pub(crate) enum Picture {
    Shooter(Box<shooter::Picture>),
    Platformer(Box<platformer::Picture>),
    Blobs(Box<blobs::Picture>),
}

#[derive(Resource)]
pub(crate) struct Session {
    pub(crate) games: Games,
    pub(crate) game: Choice,
    /// The next frame changes to it.
    pub(crate) wanted: Choice,
    pub(crate) address: SocketAddr,
    /// The round trip and the jitter in milliseconds, and the loss in percent.
    pub(crate) link: [f64; 3],
    tuning: Tuning,
    pub(crate) is_host: bool,
    bots: Option<u8>,
    /// Why the server refused this guest, for each game that it has tried since it last played.
    refusals: Vec<String>,
    /// While there is one, there is neither a seat nor a server.
    pub(crate) theatre: Option<Theatre>,
    seat: Option<Worker<dyn Seated>>,
    server: Option<Worker<dyn Serving>>,
}

impl Session {
    pub(crate) fn start(args: &Args) -> Result<Self> {
        let tuning = Tuning::load(args.settings.as_deref())?;
        let games = Games::open(args, &tuning)?;
        let on_loopback = |port| SocketAddr::from((Ipv4Addr::LOCALHOST, port));
        let usual = || UdpServer::bind(on_loopback(USUAL_PORT), Admission::Open).map_or(0, |_| USUAL_PORT);
        let address = args.connect.or(args.listen).unwrap_or_else(|| on_loopback(usual()));
        let (game, link) = (games.first, [args.rtt, args.jitter, args.loss]);
        let (is_host, bots, refusals) = (args.connect.is_none(), args.bots, Vec::new());
        let mut session = Self {
            games,
            game,
            wanted: game,
            address,
            link,
            tuning,
            is_host,
            bots,
            refusals,
            theatre: None,
            seat: None,
            server: None,
        };
        match &args.replay {
            Some(file) => session.watch(file).map(|()| session),
            None => session.restart().map(|()| session),
        }
    }

    fn watch(&mut self, file: &Path) -> Result<()> {
        let (recording, recipe, game) = open_recording(file)?;
        let (choice, theatre) = match game {
            AnyGame::Shooter(game) => {
                self.games.shooter = game;
                (
                    Choice::Shooter,
                    Theatre::new(&self.games.shooter, recording, |picture| Picture::Shooter(picture.into())),
                )
            }
            AnyGame::Platformer(game) => {
                self.games.platformer = game;
                let wrap = |picture: platformer::Picture| Picture::Platformer(picture.into());
                (Choice::Platformer, Theatre::new(&self.games.platformer, recording, wrap))
            }
            AnyGame::Blobs(game) => {
                self.games.blobs = game;
                (Choice::Blobs, Theatre::new(&self.games.blobs, recording, |picture| Picture::Blobs(picture.into())))
            }
        };
        self.theatre = Some(theatre.with_context(|| file.display().to_string())?);
        (self.game, self.wanted, self.tuning, self.is_host) = (choice, choice, recipe.tuning, false);
        Ok(())
    }

    pub(crate) fn tuning(&self) -> &Tuning {
        &self.tuning
    }

    /// Changes the settings for everybody. A refusal changes nothing.
    pub(crate) fn retune(&mut self, tuning: Tuning) -> Result<()> {
        self.server.as_ref().context("only the host can change the settings")?.lock().retune(&tuning)?;
        self.tuning = tuning;
        Ok(())
    }

    pub(crate) fn give_up(&self) {
        self.seat.iter().for_each(|seat| seat.lock().give_up());
    }

    pub(crate) fn point_at(&self, pixel: Option<Vec2>, window: Vec2) {
        self.seat.iter().for_each(|seat| seat.lock().point_at(pixel, window));
    }

    fn restart(&mut self) -> Result<()> {
        (self.seat, self.server, self.game) = (None, None, self.wanted);
        match self.game {
            Choice::Shooter => self.play(self.games.shooter.clone(), |picture| Picture::Shooter(picture.into())),
            Choice::Platformer => {
                self.play(self.games.platformer.clone(), |picture| Picture::Platformer(picture.into()))
            }
            Choice::Blobs => self.play(self.games.blobs.clone(), |picture| Picture::Blobs(picture.into())),
        }
    }

    fn play<G: Game>(&mut self, game: G, wrap: fn(PictureOf<G>) -> Picture) -> Result<()> {
        if self.is_host {
            let bots = self.bots.unwrap_or(if self.game == Choice::Blobs { 24 } else { 8 });
            let listener = UdpServer::bind(self.address, Admission::Open)?;
            self.address = listener.local_addr();
            self.server = Some(Worker::start(Arc::new(Mutex::new(Server::new(&game, listener, bots, &self.tuning)?))));
        }
        let mut seat = Seat::new(&game, from_here(self.address), wrap)?;
        seat.simulate(self.link)?;
        self.seat = Some(Worker::start(Arc::new(Mutex::new(seat))));
        Ok(())
    }

    /// Runs the client up to this instant, so that the picture is as fresh as the input.
    fn frame(&mut self, seconds: f32) -> Result<Shown> {
        if let Some(theatre) = &mut self.theatre {
            return theatre.frame(seconds);
        }
        self.server.iter_mut().try_for_each(Worker::check)?;
        let ghosts = self.server.iter().flat_map(|server| server.lock().ghosts()).collect();
        let worker = self.seat.as_mut().context("there is no client")?;
        worker.check()?;
        let mut seat = worker.lock();
        seat.simulate(self.link)?;
        seat.frame()?;
        let (shown, (status, reason)) =
            (Shown { picture: seat.picture(seconds), reading: seat.reading(), ghosts }, seat.status());
        drop(seat);

        let Reading { predicted_ticks, stats, .. } = shown.reading;
        match (&status, reason.as_deref().unwrap_or("the connection ended")) {
            _ if predicted_ticks > 0 => self.refusals.clear(),
            (Status::Connecting | Status::Playing, _) => {}
            (Status::Refused(mismatch), _) => self.try_next_game(&mismatch.to_string())?,
            (_, reason) if stats.traffic.datagrams_sent > 0 => self.try_next_game(reason)?,
            _ => bail!("cannot join {}: no playground answers there, or it is full", self.address),
        }
        // A host that changes its game starts a new server, which its guests join.
        if status.is_over() || self.wanted != self.game {
            return self.restart().map(|()| Shown::default());
        }
        Ok(shown)
    }

    /// A guest need not know which game its host plays. It tries each twice, since the host may be changing it.
    fn try_next_game(&mut self, refusal: &str) -> Result<()> {
        self.refusals.push(format!("\n  as {}: {refusal}", self.game.name()));
        if self.refusals.len() == 2 * Choice::ALL.len() {
            let (address, refusals) = (self.address, self.refusals[Choice::ALL.len()..].concat());
            bail!("{address} refuses every game; give the level and the settings that it has{refusals}");
        }
        self.wanted = Choice::ALL[(self.game as usize + 1) % Choice::ALL.len()];
        Ok(())
    }
}

/// The client ticks on its own thread, and has the sampler except while the plugin feeds that.
fn lend_sampler(session: Res<Session>, mut input: Single<&mut PlayerInput>) {
    session.seat.iter().for_each(|seat| seat.lock().swap_sampler(&mut input));
}

fn take_picture(
    mut session: ResMut<Session>,
    mut input: Single<&mut PlayerInput>,
    mut shown: ResMut<Shown>,
    time: Res<Time<Real>>,
) -> Result<()> {
    session.seat.iter().for_each(|seat| seat.lock().swap_sampler(&mut input));
    *shown = session.frame(time.delta_secs())?;
    if shown.picture.is_none() {
        // A new client's sampler has yet to be given a touch layout.
        **input = PlayerInput::default();
    }
    Ok(())
}

fn exit_on_error(In(outcome): In<Result<()>>, mut exit: MessageWriter<AppExit>) {
    if let Err(error) = outcome {
        eprintln!("error: {error:#}");
        exit.write(AppExit::error());
    }
}
