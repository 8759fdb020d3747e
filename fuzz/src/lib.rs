//! Plays a match in memory while the fuzzer forges and bends what one end receives. Bending real datagrams reaches
//! states that forged ones alone would not, such as a delta against an acknowledged baseline.

mod game;

use std::time::Duration;

use libfuzzer_sys::arbitrary::{self, Arbitrary};

use self::game::{Game, ID};

/// The end that gets the bad bytes.
#[derive(Clone, Copy, PartialEq)]
pub enum Victim {
    Server,
    Client,
}

#[derive(Arbitrary, Debug)]
pub struct Script {
    has_joined: bool,
    moves: Vec<Move>,
}

#[derive(Arbitrary, Debug)]
enum Move {
    Forge(Vec<u8>),
    /// Flips bits of the next datagram by place and mask, and adds a tail.
    Bend(Vec<(u8, u8)>, Vec<u8>),
    Lose,
    /// Delivers an earlier datagram again.
    Repeat(u8),
    Wait(u8),
}

struct Run {
    game: Game,
    victim: Victim,
    now: Duration,
    /// On their way to the victim, and all that ever were.
    queue: Vec<Vec<u8>>,
    history: Vec<Vec<u8>>,
}

impl Script {
    pub fn play(self, victim: Victim) {
        let mut run = Run { game: Game::new(), victim, now: Duration::ZERO, queue: Vec::new(), history: Vec::new() };
        (0..if self.has_joined { 8 } else { 0 }).for_each(|_| run.wait(30));
        for step in self.moves.into_iter().take(64) {
            match step {
                Move::Forge(bytes) => run.deliver(&bytes),
                Move::Bend(flips, tail) => {
                    let mut bytes = run.intercept();
                    bytes.extend(tail);
                    for (place, mask) in flips {
                        bytes.get_mut(usize::from(place)).into_iter().for_each(|byte| *byte ^= mask);
                    }
                    run.deliver(&bytes);
                }
                Move::Lose => drop(run.intercept()),
                Move::Repeat(age) => {
                    run.deliver(&run.history.iter().rev().nth(age.into()).cloned().unwrap_or_default())
                }
                Move::Wait(milliseconds) => run.wait(milliseconds),
            }
        }
        (0..3).for_each(|_| run.wait(40));
    }
}

impl Run {
    fn intercept(&mut self) -> Vec<u8> {
        if self.queue.is_empty() {
            self.wait(50);
        }
        self.queue.pop().unwrap_or_default()
    }

    fn deliver(&mut self, datagram: &[u8]) {
        match self.victim {
            Victim::Server => self.game.server.handle_datagram(self.now, ID, datagram),
            Victim::Client => self.game.client.handle_datagram(self.now, datagram),
        }
    }

    fn wait(&mut self, milliseconds: u8) {
        std::mem::take(&mut self.queue).iter().for_each(|datagram| self.deliver(datagram));
        self.now += Duration::from_millis(milliseconds.into());
        self.game.frame(self.now);
        let Game { server, client, .. } = &mut self.game;
        while let Some(datagram) = client.poll_datagram(self.now) {
            match self.victim {
                Victim::Server => self.queue.push(datagram.to_vec()),
                Victim::Client => server.handle_datagram(self.now, ID, datagram),
            }
        }
        while let Some(datagram) = server.poll_datagram(ID) {
            match self.victim {
                Victim::Server => client.handle_datagram(self.now, datagram),
                Victim::Client => self.queue.push(datagram.to_vec()),
            }
        }
        self.history.extend_from_slice(&self.queue);
    }
}
