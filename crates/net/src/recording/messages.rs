use std::collections::VecDeque;

use super::{Block, Header, Malformed, read_array, read_part, require, write_part};
use crate::messages::ChannelRules;
use crate::protocol::Rules;
use crate::{Channel, Tick};

/// Of one channel. The oldest give way, so that a channel that nobody takes from does not leak.
const MAX_WAITING_BYTES: usize = 16 << 20;
/// What a message counts for besides its bytes.
const MESSAGE_WEIGHT: usize = 64;

/// The messages of a recording, as far as it has been played. After a seek they start again at a full state.
#[derive(Debug)]
pub struct RecordedMessages {
    tick: Tick,
    /// By the recording's channel: this protocol's, if it has one of that name and format.
    ours: Vec<Option<usize>>,
    inboxes: Vec<Inbox>,
    /// Those of the present block, and how many of their bytes have been delivered.
    unread: (Block, usize),
}

#[derive(Debug)]
struct Inbox {
    channel: ChannelRules,
    messages: VecDeque<(Tick, Vec<u8>)>,
    weight: usize,
}

/// `tick` counts from the block's start.
pub(crate) fn write_message(tick: u8, channel: usize, message: &[u8], bytes: &mut Vec<u8>) {
    bytes.extend([tick, channel as u8]);
    write_part(message, bytes);
}

impl RecordedMessages {
    pub(crate) fn new(rules: &Rules, header: &Header) -> Self {
        let find = |(name, format): &(String, u64)| {
            rules.channels.iter().position(|ours| ours.name == *name && ours.format == *format)
        };
        let inbox = |channel: &ChannelRules| Inbox { channel: channel.clone(), messages: VecDeque::new(), weight: 0 };
        let (ours, inboxes) = (header.channels.iter().map(find).collect(), rules.channels.iter().map(inbox).collect());
        Self { tick: Tick(0), ours, inboxes, unread: Default::default() }
    }

    /// The tick that has been reached.
    pub fn tick(&self) -> Tick {
        self.tick
    }

    /// Takes those of a channel, each with its tick. There are none if the channel's messages have changed their fields.
    pub fn take<M>(&mut self, channel: Channel<M>) -> Vec<(Tick, M)> {
        let Some(inbox) = self.inboxes.iter_mut().find(|inbox| channel.is(&inbox.channel)) else { return Vec::new() };
        inbox.weight = 0;
        let decode = |(tick, bytes): (Tick, Vec<u8>)| Some((tick, channel.decode(&inbox.channel, &bytes)?));
        inbox.messages.drain(..).filter_map(decode).collect()
    }

    pub(crate) fn clear(&mut self) {
        self.inboxes.iter_mut().for_each(|inbox| (inbox.messages, inbox.weight) = Default::default());
        self.unread = Default::default();
    }

    /// Delivers what is left of the block before, and takes this one's.
    pub(crate) fn load(&mut self, block: &mut Block) -> Result<(), Malformed> {
        self.deliver_through(block.start)?;
        let messages = std::mem::take(&mut block.messages);
        self.unread = (Block { start: block.start, ticks: block.ticks, messages, ..Block::default() }, 0);
        Ok(())
    }

    pub(crate) fn deliver_through(&mut self, tick: Tick) -> Result<(), Malformed> {
        self.tick = tick;
        let (block, read) = &mut self.unread;
        let mut bytes = &block.messages[*read..];
        while bytes.first().is_some_and(|&offset| block.start.0 + u64::from(offset) <= tick.0) {
            let ([offset, channel], message) = (read_array(&mut bytes)?, read_part(&mut bytes)?);
            require(offset <= block.ticks)?;
            if let Some(ours) = *self.ours.get(usize::from(channel)).ok_or(Malformed)? {
                self.inboxes[ours].push(Tick(block.start.0 + u64::from(offset)), message);
            }
            *read = block.messages.len() - bytes.len();
        }
        Ok(())
    }
}

impl Inbox {
    fn push(&mut self, tick: Tick, message: &[u8]) {
        while self.weight > MAX_WAITING_BYTES
            && let Some((_, oldest)) = self.messages.pop_front()
        {
            self.weight -= MESSAGE_WEIGHT + oldest.len();
        }
        self.weight += MESSAGE_WEIGHT + message.len();
        self.messages.push_back((tick, message.to_vec()));
    }
}
