//! Runs the bots' frames in real time.

use std::thread;
use std::time::{Duration, Instant};

use anyhow::Result;
use indicatif::{ProgressBar, ProgressStyle};
use rayon::prelude::*;
use surefoot::net::Status;
use surefoot::transport::UdpClient;
use surefoot_games::{Game, Playing};

use super::shots::Tally;

/// A frame is cut into this many turns, so that the server is not sent all the inputs at once.
const TURNS: u32 = 8;
/// Fewer than this in a turn would not pay for waking a thread.
const BOTS_A_THREAD: usize = 64;
/// The server's own limit on silence ends each bot sooner, unless it has answered once.
const JOIN_LIMIT: Duration = Duration::from_secs(30);

pub(super) struct Member<G: Game> {
    pub(super) bot: G::Bot,
    pub(super) socket: UdpClient,
    pub(super) tally: Tally,
}

impl<G: Game> Member<G> {
    pub(super) fn has_played(&self) -> bool {
        self.bot.progress().predicted_ticks > 0
    }

    pub(super) fn status(&mut self) -> &Status {
        self.bot.client().status()
    }
}

/// Lets all join, and play until the time is up or none is left. Returns how long they played. It gives up as soon as one
/// cannot join.
pub(super) fn play<G: Game>(
    members: &mut [Member<G>],
    seconds: Duration,
    count_shots: fn(&mut Tally, &G::Bot),
) -> Result<Duration>
where
    Member<G>: Send,
{
    let progress = ProgressBar::new(seconds.as_millis() as u64).with_prefix("joining");
    progress.set_style(ProgressStyle::with_template("{prefix} {bar:40} {percent:>3}%")?);
    let tick_rate = members.first_mut().map_or(60, |first| first.bot.client().settings().tick_rate);
    let (start, turn, share) =
        (Instant::now(), Duration::from_secs(1) / (tick_rate * TURNS), members.len().div_ceil(TURNS as usize));
    let (mut due, mut joined) = (Duration::ZERO, None);
    loop {
        let mut shares = members.chunks_mut(share);
        for _ in 0..TURNS {
            due = (due + turn).max(start.elapsed().saturating_sub(turn * TURNS));
            thread::sleep(due.saturating_sub(start.elapsed()));
            shares.next().unwrap_or_default().par_iter_mut().with_min_len(BOTS_A_THREAD).try_for_each(|member| {
                member
                    .bot
                    .update_over(&mut member.socket, start.elapsed())
                    .map(|()| count_shots(&mut member.tally, &member.bot))
            })?;
        }
        let now = start.elapsed();
        if joined.is_none() && members.iter().all(Member::has_played) {
            progress.set_prefix("playing");
            joined = Some(now);
        }
        let played = now - joined.unwrap_or(now);
        progress.set_position(played.as_millis() as u64);
        let is_over = match joined {
            Some(_) => played >= seconds || members.iter_mut().all(|member| member.status().is_over()),
            None => now > JOIN_LIMIT || members.iter_mut().any(|member| member.status().is_over()),
        };
        if is_over {
            progress.finish_and_clear();
            return Ok(played.min(seconds));
        }
    }
}
