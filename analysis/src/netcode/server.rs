//! The `server` model: one machine runs the match on the clock with whatever has arrived, and
//! clients run ahead of it and are corrected.

use netinput_formats::trace::Trouble;
use netinput_formats::wire::{Envelope, Message};
use netinput_formats::{Slot, Tick};

use super::{NetcodeError, Simulation};

/// The most ticks that a client guesses, which keeps its rollbacks within what a trace may hold.
const CLIENT_WINDOW: u64 = 2048;

impl Simulation {
    /// The paths are each client's from the server, then each client's to it.
    pub(super) fn server_beat(&mut self) -> Result<(), NetcodeError> {
        let server = self.peers.len();
        self.carry(|path| path.to.node == server)?;
        let lacking: Vec<Tick> = self.paths[server..].iter().map(|path| path.available).collect();
        self.note_arrivals(&lacking);
        if self.now >= 0 {
            self.run_server()?;
        }
        self.carry(|path| path.from.node == server)?;
        for index in 0..server {
            if [index, server + index].iter().any(|&path| self.is_silent(&self.paths[path], 1.0)) {
                self.disconnect(index, self.authority.next_tick);
            }
            if self.is_connected(index) {
                self.advance_client(index)?;
            }
        }
        Ok(())
    }

    fn run_server(&mut self) -> Result<(), NetcodeError> {
        let server = self.peers.len();
        let tick = self.authority.next_tick;
        let mut commands = Vec::new();
        for path in self.paths[server..].iter().filter(|path| !path.closed) {
            let endpoint = &mut self.endpoints[server];
            for _ in Tick::each(endpoint.taken(path.to.other)..path.available.min(tick + 1)) {
                let Some(received) = endpoint.take(path.to.other) else { break };
                if received.tick == tick {
                    received.inputs().for_each(|(slot, input)| self.authority.learn(slot, input, None));
                }
                commands
                    .extend(received.messages.into_iter().map(|sent| (received.tick, path.from.node, sent)));
            }
        }
        // After the match's end, the server runs a tick only so that a late command is not lost.
        if tick >= self.script.end && commands.is_empty() {
            return Ok(());
        }
        self.authority.learn(Slot::Server, self.script.known_ticks.track(Slot::Server).at(tick), None);
        for peer in &self.outcome.peers {
            let track = self.authority.known_ticks.track_mut(peer.player);
            if track.end() == tick {
                track.repeat();
            }
            if peer.disconnected == Some(tick) {
                self.authority.learn_leave(tick, peer.player);
            }
        }
        for change in self.script.known_ticks.messages(tick) {
            let connected = self.outcome.peer(change.player).is_some_and(|peer| peer.disconnected.is_none());
            if connected && !matches!(change.message, Message::Command(..)) {
                self.authority.learn_message(tick, change.clone());
            }
        }
        commands.sort_by_key(|(sent_for, _, command)| (*sent_for, command.order));
        for (_, _, command) in &commands {
            self.authority.learn_message(tick, Envelope { order: 0, ..command.clone() });
        }
        self.confirm_tick()?;
        for (sent_for, index, _) in commands.into_iter().filter(|command| command.0 < tick) {
            self.note(index, tick, Trouble::LateCommand { by: tick - sent_for });
        }
        let known_ticks = &self.authority.known_ticks;
        let messages: Vec<Envelope> =
            known_ticks.messages(tick).map(|envelope| Envelope { order: 0, ..envelope.clone() }).collect();
        let pushed = self.endpoints[server].push(|slot| known_ticks.track(slot).at(tick), &messages);
        pushed.map_err(|fault| NetcodeError::Wire(tick, fault))
    }

    fn advance_client(&mut self, index: usize) -> Result<(), NetcodeError> {
        let from_server = self.paths[index].to.other;
        let known = self.paths[index].available;
        let due = self.due_end(self.peers[index].lead - u64::from(self.settings.input_delay));
        let allowed = known + CLIENT_WINDOW;
        // A client has nothing to guess from until it has the match's first tick.
        let started = known > self.outcome.confirmed.body.ticks.start;
        let end = if started { due.clamp(known, allowed) } else { known };

        let peer = &mut self.peers[index];
        let machine = &mut peer.machine;
        let script = &self.script.known_ticks;
        let sampled = (peer.player, script.track(peer.player));
        let own = Some(sampled);
        while let Some(received) = self.endpoints[index].take(from_server) {
            if peer.skims {
                machine.learn_news(&self.authority, received.tick, sampled);
                continue;
            }
            let players = received.inputs().filter(|(slot, _)| *slot != Slot::Server);
            players.for_each(|(slot, input)| machine.learn(slot, input, own));
            received.messages.into_iter().for_each(|message| machine.learn_message(received.tick, message));
        }
        // A history cannot guess the server's own input, so no machine does.
        for tick in Tick::each(machine.known_ticks.track(Slot::Server).end()..end) {
            machine.learn(Slot::Server, script.track(Slot::Server).at(tick), None);
        }
        peer.beat.rollback = machine.advance(end, own, self.outcome.peers[index].history.as_mut())? as u16;
        self.note_stall(index, (allowed < due).then_some(None));
        Ok(())
    }
}
