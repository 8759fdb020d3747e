//! What the shooter costs a client, worked out from a short match of bots.

use std::time::Duration;

use surefoot::motion::Character;
use surefoot::net::{ClientId, Conditions, Forecast, SimulatedNetwork};

use super::{Arms, Bot, Host, Input, Shooter};
use crate::{Error, Hosting, Playing};

const BOTS: u64 = 8;
/// Long enough that the seams between the bots' records count for little.
const SECONDS: u32 = 30;

/// The values of consecutive ticks of play. The default has none, and forecasts the worst case.
#[derive(Debug, Default)]
pub struct Samples {
    inputs: Vec<Input>,
    players: Vec<Character>,
    arms: Vec<Arms>,
}

impl Samples {
    /// Lets bots play on a perfect link, and keeps what they did.
    pub fn record(game: &Shooter) -> Result<Self, Error> {
        let mut network = SimulatedNetwork::new(Conditions::default(), Conditions::default(), 0)?;
        let mut host = Host::new(game);
        let mut bots: Vec<_> = (0..BOTS).map(|seed| (ClientId(seed), Bot::new(game, seed), Self::default())).collect();
        bots.iter().try_for_each(|(id, ..)| host.server.connect(*id))?;

        // No frame then has two ticks, of which one would be missed.
        let frame_rate = 2 * game.settings().tick_rate;
        for now in (0..SECONDS * frame_rate).map(|frame| Duration::from_secs(frame.into()) / frame_rate) {
            host.update(now)?;
            for (id, bot, samples) in &mut bots {
                let before = bot.guest.client.tick();
                bot.update(now);
                if bot.guest.client.tick() > before {
                    samples.inputs.push(bot.guest.input);
                    samples.players.extend(bot.guest.player());
                    samples.arms.extend(bot.guest.arms());
                }
                network.exchange(now, &mut host.server, *id, &mut bot.guest.client);
            }
        }
        Ok(bots.into_iter().map(|(.., samples)| samples).fold(Self::default(), Self::followed_by))
    }

    /// The cost of a client that sees this many `others` move. Rockets are few and brief, and are left out.
    pub fn forecast(&self, game: &Shooter, round_trip: Duration, others: usize) -> Result<Forecast, Error> {
        let (mut forecast, players) = (Forecast::new(&game.protocol, round_trip, &self.inputs), game.players.kind());
        forecast.own(players, 1, &self.players)?.own(game.arms, 1, &self.arms)?.see(players, others, &self.players)?;
        Ok(forecast)
    }

    fn followed_by(mut self, next: Self) -> Self {
        self.inputs.extend(next.inputs);
        self.players.extend(next.players);
        self.arms.extend(next.arms);
        self
    }
}
