//! All that the steps of the next tick depend on: the entities, and who drives which of them with what.

use surefoot_wire::{BitReader, BitWriter, Value};

use crate::limits::MAX_OWNED;
use crate::protocol::Rules;
use crate::recording::{
    Coding, Malformed, read_entity, read_number, read_owner, require, write_entity, write_number, write_owner,
};
use crate::rows::ZEROS;
use crate::server::Server;
use crate::server::inputs::InputQueue;
use crate::server::peer::{Peer, Player, Stage};
use crate::server::peers::Peers;
use crate::server::turns::Turn;
use crate::server::world::{Live, World};
use crate::{ClientId, Tick};

/// The server may have raised its limit above the protocol's.
const ROOM_FOR_PLAYERS: usize = 4096;

pub(super) fn write_live(live: &Live, out: &mut BitWriter<'_>) {
    write_entity(live.entity, out);
    write_number(live.kind as u64, out);
    write_owner(live.owner, out);
    out.write_bool(live.owed.is_some());
    live.owed.into_iter().for_each(|Tick(tick)| write_number(tick, out));
    Coding::Varint.write(&mut { ZEROS }[..live.words.len()], &live.words, out);
}

pub(super) fn read_live<'a>(
    rules: &Rules,
    world: &'a mut World,
    input: &mut BitReader<'_>,
) -> Result<&'a mut Live, Malformed> {
    let (entity, kind) = (read_entity(input)?, read_number(input)?);
    require(kind < rules.codecs.len())?;
    let live = world.place(rules, entity, kind, read_owner(input)?);
    live.owed = input.read_bool()?.then(|| read_number(input).map(Tick)).transpose()?;
    Coding::Varint.read(&mut live.words, input).map(|()| live)
}

impl<I: Value> Server<I> {
    pub(super) fn write_full_state(&self, out: &mut BitWriter<'_>) {
        for live in self.world.iter() {
            out.write_bool(true);
            write_live(live, out);
        }
        out.write_bool(false);
        for player in self.peers.iter().filter_map(|(_, peer)| peer.player()) {
            out.write_bool(true);
            self.write_player(player, out);
        }
        out.write_bool(false);
    }

    /// Returns the world that it has replaced.
    pub(super) fn read_full_state(&mut self, input: &mut BitReader<'_>) -> Result<World, Malformed> {
        let earlier = std::mem::replace(&mut self.world, World::new(self.capture.frame));
        self.peers = Peers::default();
        while input.read_bool()? {
            read_live(&self.protocol.rules, &mut self.world, input)?;
        }
        while input.read_bool()? {
            self.read_player(input)?;
        }
        Ok(earlier)
    }

    pub(super) fn write_player(&self, player: &Player, out: &mut BitWriter<'_>) {
        write_number(player.id.0, out);
        player.inputs.write_state(&self.protocol.input, out);
        write_number(player.owned.len() as u64, out);
        player.owned.iter().for_each(|&entity| write_entity(entity, out));
    }

    pub(super) fn read_player(&mut self, input: &mut BitReader<'_>) -> Result<(), Malformed> {
        let (client, rules) = (ClientId(read_number(input)?), &self.protocol.rules);
        require(self.peers.len() < rules.settings.max_clients.max(ROOM_FOR_PLAYERS))?;
        let inputs = InputQueue::read_state(&rules.settings, &self.protocol.input, self.tick, input)?;
        let mut peer = Peer::new(&rules.settings, rules.settings.max_datagram, self.uptime.elapsed());
        let mut player = Player::new(rules, client, inputs, Turn::default(), peer.max_datagram);
        let owned = read_number(input)?;
        require(owned <= MAX_OWNED)?;
        player.owned = (0..owned).map(|_| read_entity(input)).collect::<Result<_, _>>()?;
        peer.stage = Stage::Playing(Box::new(player));
        self.peers.insert(client, peer);
        Ok(())
    }
}
