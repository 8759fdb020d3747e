//! `surefoot bots`: predicted clients for a running server.

mod args;
mod shots;
mod status;
mod swarm;

use std::io::{self, Write};
use std::time::Instant;

use anyhow::{Context, Result, bail, ensure};
use serde::Serialize;
use surefoot::net;
use surefoot::transport::CloseReason;
use surefoot_games::command_line::wrong_usage;
use surefoot_games::{AnyGame, Game, Playing, Recipe};

pub(crate) use self::args::Args;
use self::shots::{Shots, Tally};
use self::status::Status;
use self::swarm::Member;
use crate::match_args::MatchArgs;
use crate::report::{Account, ClientsReport, Traffic};

#[derive(Serialize)]
struct Report {
    #[serde(flatten)]
    of_clients: ClientsReport,
    #[serde(skip_serializing_if = "Option::is_none")]
    shots: Option<Shots>,
    bytes_per_entity_update: Option<f64>,
    /// The bots that the server said goodbye to, and those that it fell silent on.
    dismissed: usize,
    timed_out: usize,
    wall_seconds: f64,
}

pub(crate) fn run(args: &Args) -> Result<()> {
    let (recipe, game) = find_match(args)?;
    match game {
        AnyGame::Shooter(game) if args.sabotage => play(&game.sabotaged()?, Some(Tally::count), &recipe, args),
        _ if args.sabotage => Err(wrong_usage("--sabotage is for the shooter")),
        AnyGame::Shooter(game) => play(&game, Some(Tally::count), &recipe, args),
        AnyGame::Platformer(game) => play(&game, None, &recipe, args),
        AnyGame::Blobs(game) => play(&game, None, &recipe, args),
    }
}

/// That of the flags if there are any, or else the server's word for it, or else the usual one.
fn find_match(args: &Args) -> Result<(Recipe, AnyGame)> {
    if args.game != MatchArgs::default() {
        return args.game.open();
    }
    let address = args.status.unwrap_or(args.connect);
    match Status(address).recipe().with_context(|| format!("cannot ask http://{address}/ what is played")) {
        Ok(recipe) => Ok(recipe.make().map(|game| (recipe, game))?),
        Err(error) if args.status.is_some() => Err(error),
        Err(error) => {
            eprintln!("{error:#}; trying the shooter on its course");
            args.game.open()
        }
    }
}

fn play<G: Game>(game: &G, count_shots: Option<fn(&mut Tally, &G::Bot)>, recipe: &Recipe, args: &Args) -> Result<()> {
    let member = |(socket, seed)| Member::<G> { bot: game.bot(seed), socket, tally: Tally::default() };
    let (started, mut members) = (Instant::now(), args.connect()?.into_iter().map(member).collect::<Vec<_>>());
    let played = swarm::play(&mut members, args.seconds, count_shots.unwrap_or(|_, _| {}))?;
    check_joined(&mut members, args)?;

    let accounts: Vec<_> = members.iter_mut().map(|member| Account::of(&mut member.bot)).collect();
    let diagnosed: Vec<_> = members.iter_mut().filter_map(|member| member.bot.client().diagnose()).collect();
    let traffic = traffic_of(&members, &accounts);
    let mut ended =
        |status: net::Status| members.iter_mut().map(Member::status).filter(|found| **found == status).count();
    let (dismissed, timed_out) = (ended(net::Status::Disconnected), ended(net::Status::TimedOut));
    let shots = count_shots.map(|_| members.iter().fold(Shots::default(), |sum, member| member.tally.add_to(sum)));
    // They say goodbye before the server is asked anything.
    drop(members);
    let report = Report {
        of_clients: ClientsReport::new(played.as_secs_f64(), &accounts, traffic, &diagnosed),
        shots,
        dismissed,
        timed_out,
        wall_seconds: started.elapsed().as_secs_f64(),
        bytes_per_entity_update: Status(args.status.unwrap_or(args.connect)).bytes_per_entity_update(),
    };
    writeln!(
        io::stdout(),
        "{}",
        if args.json { serde_json::to_string(&report)? } else { report.to_text(recipe, args) }
    )?;
    report.of_clients.judge()?;
    ensure!(timed_out == 0, "the server fell silent on {timed_out} of the bots");
    Ok(())
}

/// The overhead on the way down is taken to be as much a datagram as on the way up.
fn traffic_of<G: Game>(members: &[Member<G>], accounts: &[Account]) -> Traffic {
    let sum = |count: fn(&net::ClientStats) -> u64| Account::sum(accounts, count);
    let overhead: u64 = members.iter().map(|member| member.socket.stats().overhead_bytes).sum();
    let down_for_each_up =
        sum(|stats| stats.traffic.datagrams_received) as f64 / sum(|stats| stats.traffic.datagrams_sent) as f64;
    Traffic {
        netcode: [sum(|stats| stats.traffic.bytes_received), sum(|stats| stats.traffic.bytes_sent)],
        transport: [(overhead as f64 * down_for_each_up) as u64, overhead],
    }
}

fn check_joined<G: Game>(members: &mut [Member<G>], args: &Args) -> Result<()> {
    let (all, mut absent) =
        (members.len(), members.iter_mut().filter(|member| !member.has_played()).collect::<Vec<_>>());
    let count = absent.len();
    absent.sort_by_cached_key(|member| member.socket.close_reason().is_none());
    let refusal = absent.iter_mut().find_map(|member| match member.status() {
        net::Status::Refused(mismatch) => Some(format!("{mismatch}; give the match that the server has")),
        _ => None,
    });
    let cause = match (refusal, absent.first().map(|member| member.socket.close_reason())) {
        (_, None) => return Ok(()),
        (Some(refusal), _) => refusal,
        (None, Some(Some(CloseReason::Full))) => "the server is full".to_owned(),
        (None, Some(Some(CloseReason::Dismissed))) => "the server is full of browsers, or has stopped".to_owned(),
        _ if args.has_tokens() => {
            "no answer: the server is down, or the token is expired, forged, used or for another address".to_owned()
        }
        _ => "no answer: the server is down, or wants a token".to_owned(),
    };
    bail!("{count} of {all} bots could not join: {cause}")
}

impl Report {
    fn to_text(&self, recipe: &Recipe, Args { connect, rtt, jitter, loss, .. }: &Args) -> String {
        let ClientsReport { clients, seconds, .. } = self.of_clients;
        let place = format!("{} on {}", recipe.game(), recipe.name.escape_debug());
        let mut rows = vec![
            ("match", format!("{clients} predicted clients for {seconds:.1} s in {place}")),
            ("link", format!("UDP to {connect}, with {rtt} ms round trip, {jitter} ms jitter and {loss}% loss added")),
        ];
        rows.extend(self.shots.map(|Shots { fired, hit_on_client, confirmed_by_server }| {
            (
                "shots",
                format!(
                    "{fired} fired, {hit_on_client} hit on the client, {confirmed_by_server} of those on the server"
                ),
            )
        }));
        rows.extend((self.dismissed > 0).then(|| ("ending", format!("the server said goodbye to {}", self.dismissed))));
        let update =
            self.bytes_per_entity_update.map(|bytes| format!("{bytes:.1} bytes for each other entity that changed"));
        self.of_clients.to_text(rows, "", update)
    }
}
