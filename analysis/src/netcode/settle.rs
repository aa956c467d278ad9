//! Comparing the peers' checksums with the confirmed match's.

use netinput_formats::input::Word;
use netinput_formats::wire::Endpoint;
use netinput_formats::{Tick, limits};

use super::{Disagreement, NetcodeError, Simulation};

impl Simulation {
    /// Fails once it keeps too much. That grows with ticks times players, which a tiny trace can claim.
    pub(super) fn check_size(&self) -> Result<(), NetcodeError> {
        let confirmed = &self.outcome.confirmed;
        let unconfirmed_ticks = (self.script.end - self.authority.next_tick) as usize;
        let input_bytes = size_of::<Word>() * confirmed.header.input.fields().len();
        let waiting = unconfirmed_ticks * (self.peers.len() + 1) * input_bytes;
        let beats: usize = self.outcome.peers.iter().map(|peer| size_of_val(&*peer.beats)).sum();
        let machines: usize = self.peers.iter().map(|peer| peer.machine.kept_bytes()).sum();
        let troubles = size_of_val(&*confirmed.body.arrivals) + size_of_val(&*confirmed.body.incidents);
        let most = limits::scaled(limits::SIMULATION_BYTES);
        match (waiting + beats + machines + troubles) as u64 > most {
            true => Err(NetcodeError::TooLarge(most >> 20)),
            false => Ok(()),
        }
    }

    /// Compares what each peer has confirmed with the confirmed match, and forgets what all have.
    pub(super) fn settle(&mut self) -> Result<(), NetcodeError> {
        self.recorder.publish(&mut self.outcome);
        let Self { authority, outcome, .. } = self;
        let end = authority.next_tick;
        authority.collect_checksums()?;
        let checksums = &mut outcome.confirmed.body.checksums;
        let stored = checksums.last().map_or(authority.summed_from, |last| last + 1);
        let fresh = authority.checksums.range((stored - authority.summed_from) as usize..);
        (stored.0..).zip(fresh).for_each(|(tick, &checksum)| checksums.push(Tick(tick), checksum));

        let mut oldest = end;
        for (peer, report) in self.peers.iter_mut().zip(&mut outcome.peers) {
            let machine = &mut peer.machine;
            machine.collect_checksums()?;
            let confirmed = machine.confirmed().min(report.disconnected.unwrap_or(end)).min(end);
            for tick in Tick::each(machine.summed_from..confirmed) {
                let Some(checksum) = machine.checksums.pop_front() else { break };
                if report.history.is_some() {
                    report.checksums.push(tick, checksum);
                }
                let agreed =
                    authority.checksums.get((tick - authority.summed_from) as usize) == Some(&checksum);
                if !agreed && outcome.disagreement.is_none_or(|earlier| tick < earlier.tick) {
                    outcome.disagreement = Some(Disagreement { tick, peer: peer.player });
                }
            }
            machine.summed_from = confirmed;
            machine.known_ticks.forget_before(confirmed);
            if report.disconnected.is_none_or(|cut| confirmed < cut.min(machine.confirmed())) {
                oldest = oldest.min(confirmed);
            }
        }
        authority.checksums.drain(..authority.checksums.len().min((oldest - authority.summed_from) as usize));
        authority.summed_from = oldest;
        authority.known_ticks.forget_before(oldest);
        self.script.known_ticks.forget_before(oldest);

        let mut traffic = self.endpoints.iter().map(Endpoint::traffic);
        outcome.peers.iter_mut().zip(&mut traffic).for_each(|(peer, sent)| peer.traffic = sent);
        outcome.server = traffic.next();
        outcome.counted_ticks = self.now.max(0) as u64;
        Ok(())
    }
}
