//! A simulation's outcome as text and as JSON.

use std::collections::BTreeMap;

use netinput_analysis::findings::{Finding, FindingKind, summary};
use netinput_analysis::netcode::{Mode, Outcome, PeerReport, Settings};
use netinput_formats::text::{counted, printable};
use netinput_formats::wire::Traffic;
use serde_json::{Value, json};

pub struct Report<'a> {
    pub settings: &'a Settings,
    pub outcome: &'a Outcome,
    pub findings: Vec<Finding>,
    /// The game that ran, if one did.
    pub game: Option<&'a str>,
    /// How many findings of each kind to list.
    pub each: usize,
}

impl Report<'_> {
    pub fn json(&self) -> Value {
        let outcome = self.outcome;
        let ids = outcome.ids();
        let lost = self.findings.iter().filter(|finding| finding.kind == FindingKind::LostPress);
        let lost: Vec<_> =
            lost.map(|it| json!({"player": it.player.map(|player| ids.show(player)), "field": it.subject, "tick": it.tick})).collect();
        let mut counts: BTreeMap<FindingKind, usize> = BTreeMap::new();
        let mut listed = Vec::new();
        for finding in &self.findings {
            let count = counts.entry(finding.kind).or_default();
            *count += 1;
            listed.extend((*count <= self.each).then_some(finding));
        }
        let peer = |peer: &PeerReport| {
            json!({
                "player": ids.show(peer.player),
                "watching": peer.watching,
                "rollbacks": peer.rollbacks,
                "max_rollback": peer.deepest,
                "ticks_rerun": peer.ticks_rerun,
                "stalled_ticks": peer.stalled_ticks(),
                "disconnected": peer.disconnected,
                "sent": self.traffic_json(&peer.traffic),
            })
        };
        json!({
            "mode": self.settings.mode,
            "seed": self.settings.seed,
            "game_source": self.game,
            "ticks": outcome.confirmed.body.tick_count(),
            "late_inputs": outcome.late_inputs(),
            "stalls": outcome.stalled_ticks(),
            "rollbacks": outcome.rollbacks(),
            "max_rollback": outcome.max_rollback(),
            "payload_bytes": outcome.traffic().map(|sent| sent.payload_bytes).sum::<u64>(),
            "packet_bytes": outcome.traffic().map(|sent| sent.packet_bytes).sum::<u64>(),
            "packets": outcome.traffic().map(|sent| sent.packets).sum::<u64>(),
            "lost_presses": lost,
            "desync": outcome.disagreement.map(|wrong| json!({"tick": wrong.tick, "peer": ids.show(wrong.peer)})),
            "peers": outcome.peers.iter().map(peer).collect::<Vec<_>>(),
            "server": outcome.server.as_ref().map(|sent| self.traffic_json(sent)),
            "finding_counts": counts,
            "findings": listed,
        })
    }

    fn traffic_json(&self, sent: &Traffic) -> Value {
        let rates = self.outcome.rates(sent);
        let fields: serde_json::Map<_, _> =
            rates.fields.iter().map(|&(name, rate)| (name.into(), rate.into())).collect();
        json!({
            "packets": sent.packets,
            "packet_bytes": sent.packet_bytes,
            "payload_bytes": sent.payload_bytes,
            "bytes_per_second": rates.total,
            "command_bytes_per_second": rates.commands,
            "field_bytes_per_second": fields,
        })
    }

    pub fn lines(&self) -> Vec<String> {
        let outcome = self.outcome;
        let ids = outcome.ids();
        let model = if self.settings.mode == Mode::Server { "server" } else { "rollback" };
        let game = self.game.map_or("on the inputs alone".into(), |game| format!("with {game}"));
        let ticks = counted(outcome.confirmed.body.tick_count(), "tick");
        let width =
            outcome.peers.iter().map(|peer| peer.name(ids).chars().count() + 1).fold(13, usize::max).min(48);
        let mut lines = vec![
            format!("Simulated {ticks} in the {model} model, seed {}, {game}.", self.settings.seed),
            outcome.headline(&self.findings),
            String::new(),
            format!("{:<width$}Late inputs  Rollbacks  Deepest  Stalled ticks  Bytes/s sent", "Machine"),
        ];
        let mut senders = Vec::new();
        for peer in &outcome.peers {
            let late = outcome.confirmed.body.arrivals.iter().filter(|it| it.player == peer.player).count();
            let PeerReport { rollbacks, deepest, .. } = peer;
            let name = peer.name(ids);
            let stalled = peer.stalled_ticks();
            let rates = outcome.rates(&peer.traffic);
            let total = rates.total;
            lines.push(format!(
                "{name:<width$}{late:>11}{rollbacks:>11}{deepest:>9}{stalled:>15}{total:>14.0}"
            ));
            senders.push((name, rates));
        }
        if let Some(rates) = outcome.server.as_ref().map(|sent| outcome.rates(sent)) {
            lines.push(format!("{:<width$}{:>60.0}", "the server", rates.total));
            senders.push(("the server".into(), rates));
        }
        lines.push("\nBytes a second, by field:".into());
        for (name, rates) in senders {
            let parts = rates.parts().take(self.each.max(12));
            let parts: Vec<_> = parts.map(|(part, rate)| format!("{} {rate:.1}", printable(part))).collect();
            lines.push(format!("  {:<width$}{}", name + " ", parts.join(", ")));
        }
        if !self.findings.is_empty() {
            lines.push(String::new());
            lines.extend(summary(&self.findings, self.each));
        }
        if let Some(wrong) = outcome.disagreement {
            lines.push(format!(
                "\nDESYNC: at tick {}, the state on the machine of {} is not the confirmed match's, though both had \
                 the same inputs.\nVerify the trace that -o writes with --headless, to find the field and the cause.",
                wrong.tick,
                outcome.peer(wrong.peer).map(|peer| peer.name(ids)).unwrap_or_default(),
            ));
        }
        lines
    }
}
