use super::peer::{Peer, Player};
use crate::ClientId;

/// The connected clients, in the order of their ids. They lie in one slice, which threads can share out.
#[derive(Debug, Default)]
pub(super) struct Peers {
    ids: Vec<ClientId>,
    peers: Vec<Peer>,
}

impl Peers {
    /// Does nothing if the client is there already.
    pub(super) fn insert(&mut self, client: ClientId, peer: Peer) {
        if let Err(place) = self.ids.binary_search(&client) {
            self.ids.insert(place, client);
            self.peers.insert(place, peer);
        }
    }

    pub(super) fn remove(&mut self, client: ClientId) -> Option<Peer> {
        let place = self.place_of(client)?;
        self.ids.remove(place);
        Some(self.peers.remove(place))
    }

    #[inline]
    pub(super) fn get(&self, client: ClientId) -> Option<&Peer> {
        self.place_of(client).map(|place| &self.peers[place])
    }

    #[inline]
    pub(super) fn get_mut(&mut self, client: ClientId) -> Option<&mut Peer> {
        self.place_of(client).map(|place| &mut self.peers[place])
    }

    pub(super) fn len(&self) -> usize {
        self.peers.len()
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = (ClientId, &Peer)> {
        self.ids.iter().copied().zip(&self.peers)
    }

    pub(super) fn as_mut_slice(&mut self) -> &mut [Peer] {
        &mut self.peers
    }

    /// Those that have joined.
    pub(super) fn players_mut(&mut self) -> impl Iterator<Item = &mut Player> {
        self.peers.iter_mut().filter_map(Peer::player_mut)
    }

    #[inline]
    pub(super) fn place_of(&self, client: ClientId) -> Option<usize> {
        self.ids.binary_search(&client).ok()
    }
}

#[inline]
pub(super) fn player_at(peers: &[Peer], place: usize) -> Option<&Player> {
    peers.get(place)?.player()
}
