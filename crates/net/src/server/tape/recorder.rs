use surefoot_wire::{BitWriter, Value};

use super::entry;
use super::full_state::write_live;
use super::hashes::Hashes;
use crate::ids::Frame;
use crate::protocol::Rules;
use crate::recording::{
    Block, Coding, Header, MAX_BLOCK_BYTES, TrackWriter, frame, preamble, write_entity, write_message, write_number,
    write_owner, write_part,
};
use crate::rows::ZEROS;
use crate::server::Server;
use crate::server::world::{Live, World};
use crate::{ClientId, Entity, Tick};

const BLOCKS_A_FULL_STATE: u64 = 5;

/// Is told of all that happens to a server's entities, in order.
#[derive(Debug)]
pub(in crate::server) struct Recorder {
    /// Whole frames, which wait to be polled.
    pub(super) output: Vec<u8>,
    /// `None` until the tick in which the recording was started has ended.
    pub(super) last_full_state: Option<Tick>,
    block: Block,
    blocks: u64,
    track: TrackWriter,
    /// Of the track's last frame: its tick within the block, and the snapshot that was next then.
    tracked: (u8, Frame),
    hashes: Hashes,
    entry: Vec<u8>,
}

impl Recorder {
    pub(super) fn new(rules: &Rules, header: &Header) -> Self {
        let (mut output, (last_full_state, block, blocks, tracked, entry)) = (preamble(), Default::default());
        frame(&header.to_bytes(), &mut output);
        let (track, hashes) = (TrackWriter::new(&rules.codecs), Hashes::new(rules, rules.codecs.len()));
        Self { output, last_full_state, block, blocks, track, tracked, hashes, entry }
    }

    pub(in crate::server) fn open_tick(&mut self, server: &Server<impl Value>) {
        let players = server.peers.iter().filter_map(|(_, peer)| peer.player());
        self.write(entry::OPEN_TICK, |out| {
            players.for_each(|player| player.inputs.write_due(&server.protocol.input, out))
        });
    }

    pub(in crate::server) fn end_tick(&mut self, server: &Server<impl Value>) {
        if self.last_full_state.is_none() {
            return self.begin_block(server);
        }
        write_entry(entry::END_TICK, &mut self.entry, &mut self.block, |out| self.hashes.write(&server.world, out));
        self.block.ticks += 1;
        if u32::from(self.block.ticks) == server.settings().tick_rate {
            self.end_block(&server.world);
            // It is left as it is, so that the recording stops.
            if self.block.size() <= MAX_BLOCK_BYTES {
                self.begin_block(server);
            }
        } else if server.tick.0.is_multiple_of(server.settings().snapshot_ticks()) {
            self.write_track(&server.world);
        }
    }

    pub(in crate::server) fn join(&mut self, server: &Server<impl Value>, client: ClientId) {
        server
            .player(client)
            .into_iter()
            .for_each(|player| self.write(entry::JOIN, |out| server.write_player(player, out)));
    }

    pub(in crate::server) fn leave(&mut self, client: ClientId) {
        self.write(entry::LEAVE, |out| write_number(client.0, out));
    }

    pub(in crate::server) fn step(&mut self, kind: usize) {
        self.write(kind as u8, |_| {});
    }

    /// With `None`, the spawn was refused.
    pub(in crate::server) fn birth(&mut self, child: Option<Entity>) {
        self.write(entry::BIRTH, |out| child.into_iter().for_each(|child| write_entity(child, out)));
    }

    pub(in crate::server) fn spawn(&mut self, live: Option<&Live>) {
        live.into_iter().for_each(|live| self.write(entry::SPAWN, |out| write_live(live, out)));
    }

    pub(in crate::server) fn despawn(&mut self, entity: Entity) {
        self.write(entry::DESPAWN, |out| write_entity(entity, out));
    }

    pub(in crate::server) fn set(&mut self, live: &Live, state: &impl Value) {
        let (before, after) = (&mut { ZEROS }[..live.words.len()], &mut { ZEROS }[..live.words.len()]);
        state.to_words(after);
        if live.words != after {
            before.copy_from_slice(&live.words);
            self.write(entry::SET, |out| {
                write_entity(live.entity, out);
                out.write_bool(live.owner.is_some());
                Coding::of_set(live.owner.is_some()).write(before, after, out);
            });
        }
    }

    pub(in crate::server) fn set_owner(&mut self, entity: Entity, owner: Option<ClientId>) {
        self.write(entry::SET_OWNER, |out| {
            write_entity(entity, out);
            write_owner(owner, out);
        });
    }

    pub(super) fn message(&mut self, tick: Tick, channel: usize, message: &[u8]) {
        if self.last_full_state.is_some() && !self.is_overfull() {
            write_message((tick.0 - self.block.start.0) as u8, channel, message, &mut self.block.messages);
        }
    }

    pub(super) fn is_overfull(&self) -> bool {
        self.output.len() + self.block.size() > MAX_BLOCK_BYTES
    }

    pub(super) fn begin_block(&mut self, server: &Server<impl Value>) {
        let has_full_state = self.blocks.is_multiple_of(BLOCKS_A_FULL_STATE);
        self.block = Block { start: server.tick, has_full_state, ..Block::default() };
        (self.blocks, self.tracked.0) = (self.blocks + 1, 0);
        if has_full_state {
            self.last_full_state = Some(server.tick);
            self.hashes.restart();
            self.track.restart();
            self.write(entry::FULL_STATE, |out| server.write_full_state(out));
            self.write_track(&server.world);
        }
    }

    /// Returns the rest of the file.
    pub(super) fn finish(mut self, world: &World) -> Vec<u8> {
        if self.block.ticks > 0 {
            self.end_block(world);
        }
        frame(&[], &mut self.output);
        self.output
    }

    fn end_block(&mut self, world: &World) {
        if self.tracked.0 < self.block.ticks {
            self.write_track(world);
        }
        if self.block.size() <= MAX_BLOCK_BYTES {
            frame(&self.block.to_bytes(), &mut self.output);
        }
    }

    fn write_track(&mut self, world: &World) {
        let (_, since) = std::mem::replace(&mut self.tracked, (self.block.ticks, world.next_frame()));
        let sight = |live: &'_ Live| (live.entity, live.kind, live.owner, live.teleported >= since);
        let slots = world.all_slots().iter().map(|slot| slot.as_ref().map(|live| (sight(live), &live.words[..])));
        self.track.write(self.block.ticks, slots, &mut self.block.track);
    }

    fn write(&mut self, kind: u8, contents: impl FnOnce(&mut BitWriter<'_>)) {
        write_entry(kind, &mut self.entry, &mut self.block, contents);
    }
}

fn write_entry(kind: u8, entry: &mut Vec<u8>, block: &mut Block, contents: impl FnOnce(&mut BitWriter<'_>)) {
    entry.clear();
    entry.push(kind);
    contents(&mut BitWriter::new(entry));
    write_part(entry, &mut block.steps);
}
