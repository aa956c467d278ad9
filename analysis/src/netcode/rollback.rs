//! The `rollback` model: peers send their inputs to each other, and all end in the same match.

use netinput_formats::{Slot, Tick};

use super::machine::Machine;
use super::script::Script;
use super::{NetcodeError, PeerReport, Simulation, Stretch};

impl Simulation {
    pub(super) fn rollback_beat(&mut self) -> Result<(), NetcodeError> {
        self.carry(|_| true)?;
        while let Some(path) = self.paths.iter().find(|path| self.is_silent(path, 1.0)) {
            let blamed = [path.from.node, path.to.node].into_iter().max_by_key(|&index| self.blame(index));
            self.drop_peer(blamed.unwrap_or_default());
        }
        let due = self.due_end(0);
        // For each peer, this is the first of its ticks that some other peer lacks.
        let mut lacking = vec![self.clock_end(0); self.peers.len()];
        for path in self.paths.iter().filter(|path| !path.closed) {
            lacking[path.from.node] = lacking[path.from.node].min(path.available);
        }
        self.note_arrivals(&lacking);
        for index in 0..self.peers.len() {
            if self.is_connected(index) {
                self.advance_peer(index, due)?;
            }
        }
        let certain = lacking.into_iter().fold(due, Tick::min);
        for tick in Tick::each(self.authority.next_tick..certain) {
            for peer in &self.outcome.peers {
                copy(&self.script, peer, &mut self.authority, tick + 1);
            }
            self.authority.learn(Slot::Server, self.script.known_ticks.track(Slot::Server).at(tick), None);
            self.confirm_tick()?;
        }
        Ok(())
    }

    fn advance_peer(&mut self, index: usize, due: Tick) -> Result<(), NetcodeError> {
        let others = self.peers.len() - 1;
        let incoming = self.paths[index * others..][..others].iter().filter(|path| !path.closed);
        let slowest = incoming.clone().min_by_key(|path| path.available);
        let (known, waiting_for) =
            slowest.map_or((due, None), |path| (path.available, Some(self.peers[path.from.node].player)));
        let allowed = known + self.settings.window.into();
        // Peers start together: nobody guesses before hearing from everyone.
        let end = if known == self.outcome.confirmed.body.ticks.start { known } else { allowed.min(due) };

        let position = self.peers[index].machine.next_tick;
        for path in incoming.clone().filter(|path| path.available < end) {
            self.recorder.guessed(self.peers[path.from.node].player, position.max(path.available)..end);
        }
        let machine = &mut self.peers[index].machine;
        let endpoint = &mut self.endpoints[index];
        for path in incoming {
            for _ in Tick::each(endpoint.taken(path.to.other)..path.available.min(end)) {
                let Some(received) = endpoint.take(path.to.other) else { break };
                received.inputs().for_each(|(slot, input)| machine.learn(slot, input, None));
                received
                    .messages
                    .into_iter()
                    .for_each(|message| machine.learn_message(received.tick, message));
            }
        }
        for (other, peer) in self.outcome.peers.iter().enumerate() {
            if other == index || peer.disconnected.is_some() {
                copy(&self.script, peer, machine, end);
            }
        }
        for tick in Tick::each(machine.known_ticks.track(Slot::Server).end()..end) {
            machine.learn(Slot::Server, self.script.known_ticks.track(Slot::Server).at(tick), None);
        }
        let depth = machine.advance(end, None, self.outcome.peers[index].history.as_mut())?;
        self.peers[index].beat.rollback = depth as u16;
        self.note_stall(index, (allowed < due).then_some(waiting_for));
        Ok(())
    }

    /// How much it looks as if a silence is this peer's fault, and not the other end's.
    fn blame(&self, index: usize) -> impl Ord + use<> {
        let PeerReport { player, watching, .. } = self.outcome.peers[index];
        let own = self.paths.iter().filter(|path| path.from.node == index || path.to.node == index);
        (
            own.filter(|path| self.is_silent(path, 0.5)).count(),
            Stretch::any_holds(&self.settings.outages, player, self.clock_end(0) - 1),
            self.settings.links[player.index()].loss.to_bits(),
            !watching,
            index,
        )
    }

    /// The others agree that a peer's last input is the latest that any of them has.
    fn drop_peer(&mut self, index: usize) {
        let outgoing = self.paths.iter().filter(|path| path.from.node == index && !path.closed);
        let cut = outgoing.map(|path| path.available).max().unwrap_or_default();
        self.disconnect(index, cut);
    }
}

/// Tells a machine a player's ticks before `end` without a link: its own player's, or those that
/// the peers passed round when the player was disconnected.
fn copy(script: &Script, peer: &PeerReport, machine: &mut Machine, end: Tick) {
    let player = peer.player;
    for tick in Tick::each(machine.known_ticks.track(player).end()..end) {
        if peer.disconnected.is_none_or(|cut| tick < cut) {
            machine.learn(player.into(), script.known_ticks.track(player).at(tick), None);
            let own = script.known_ticks.messages(tick).filter(|envelope| envelope.player == player);
            own.for_each(|envelope| machine.learn_message(tick, envelope.clone()));
        } else {
            machine.known_ticks.track_mut(player).repeat();
            if peer.disconnected == Some(tick) {
                machine.learn_leave(tick, player);
            }
        }
    }
}
