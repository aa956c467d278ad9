//! All that a trace holds besides its inputs and checksums, as parts that a report can leave out.

use netinput_formats::Value;
use netinput_formats::game::Probe;
use netinput_formats::text::counted;
use netinput_formats::trace::Trace;

use super::folders::PrivateFolders;

/// The parts of a trace that someone may not want to publish. Inputs and checksums always stay.
#[derive(Clone, Copy, Debug, Default)]
pub struct LeaveOut {
    /// A declared game's source.
    pub source: bool,
    /// The device events, and the local settings that they were sampled with.
    pub events: bool,
    /// The stored states and probes.
    pub states: bool,
    /// The markers and their notes.
    pub notes: bool,
    /// The set-up and the state that the match resumes from, which a replay needs.
    pub setup: bool,
    /// The commands that players sent, which a replay needs.
    pub commands: bool,
    /// The rollback history, late arrivals and stalls.
    pub network: bool,
    /// The traces' file names, the build id, the operating system and the processor.
    pub origin: bool,
    /// The players' own ids, such as account numbers.
    pub player_ids: bool,
    /// Whether to keep a part even if it names your home folder or the working directory.
    pub keep_paths: bool,
}

/// One thing that a report lists, and can leave out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    /// A declared game's source, and its path.
    Source,
    /// Device events and local settings.
    Events,
    /// Stored states and probes.
    States,
    /// Markers.
    Notes,
    /// The set-up, and the state that a trimmed trace resumes from.
    Setup,
    /// The commands that players sent.
    Commands,
    /// The rollback history, arrivals and incidents.
    Network,
    /// The file's name, the build id and the platform.
    Origin,
    /// The ids by which the game knows its players.
    PlayerIds,
}

impl LeaveOut {
    /// Whether a part is left out, to read or to set.
    pub fn switch(&mut self, part: Part) -> &mut bool {
        match part {
            Part::Source => &mut self.source,
            Part::Events => &mut self.events,
            Part::States => &mut self.states,
            Part::Notes => &mut self.notes,
            Part::Setup => &mut self.setup,
            Part::Commands => &mut self.commands,
            Part::Network => &mut self.network,
            Part::Origin => &mut self.origin,
            Part::PlayerIds => &mut self.player_ids,
        }
    }
}

impl Part {
    /// Every part, in the order in which a report lists them.
    pub const ALL: [Self; 9] = [
        Self::Source,
        Self::Events,
        Self::States,
        Self::Notes,
        Self::Setup,
        Self::Commands,
        Self::Network,
        Self::Origin,
        Self::PlayerIds,
    ];

    /// What a report and the window call it.
    pub fn label(self) -> &'static str {
        self.words()[0]
    }

    /// Says how much of it there is, and what leaves it out.
    pub(super) fn amount(self, count: usize) -> String {
        let [_, noun, flag] = self.words();
        format!("{} (`{flag}` leaves this out)", counted(count as u64, noun))
    }

    fn words(self) -> [&'static str; 3] {
        match self {
            Self::Source => ["Game source", "file", "--no-source"],
            Self::Events => ["Device events", "event", "--no-events"],
            Self::States => ["States", "state", "--no-states"],
            Self::Notes => ["Notes", "note", "--no-notes"],
            Self::Setup => ["Set-up and starting state", "value", "--no-setup"],
            Self::Commands => ["Commands", "command", "--no-commands"],
            Self::Network => ["Rollbacks and late arrivals", "record", "--no-network"],
            Self::Origin => ["File name, build id and platform", "trace", "--no-origin"],
            Self::PlayerIds => ["Player ids", "id", "--no-player-ids"],
        }
    }

    /// Whether a replay without it can fail to give the recorded checksums.
    pub(super) fn is_needed(self) -> bool {
        matches!(self, Self::Setup | Self::Commands | Self::Network | Self::PlayerIds)
    }

    /// How much of it a trace has.
    pub(super) fn count(self, trace: &Trace) -> usize {
        let Trace { header, body, .. } = trace;
        match self {
            Self::Source => header.game.source.len(),
            Self::Events => {
                body.events.iter().map(|events| events.len()).sum::<usize>() + body.settings.len()
            }
            Self::States => {
                body.states.len() + usize::from(header.start.state.is_some()) + probes(trace).count()
            }
            Self::Notes => body.markers.len(),
            Self::Setup => self.values(trace).into_iter().filter(|value| !value.is_null()).map(leaves).sum(),
            Self::Commands => body.commands.len(),
            Self::Network => {
                let rollbacks = body.history.rollbacks(body.ticks.start).count();
                rollbacks.max((!body.history.is_empty()).into()) + body.arrivals.len() + body.incidents.len()
            }
            Self::Origin => 1,
            Self::PlayerIds => header.player_ids.as_slice().len(),
        }
    }

    /// Whether a trace has the name of one of the folders in this part.
    pub(super) fn names_any(self, folders: &PrivateFolders, trace: &Trace) -> bool {
        let Trace { header, body, .. } = trace;
        let texts: Vec<&String> = match self {
            Self::Source => header.game.source.iter().flat_map(|file| [&file.path, &file.text]).collect(),
            Self::States => probes(trace).flat_map(|probe| [&probe.site.name, &probe.site.file]).collect(),
            Self::Notes => body.markers.iter().map(|marker| &marker.note).collect(),
            Self::Origin => vec![&header.game.build],
            Self::PlayerIds => header.player_ids.as_slice().iter().collect(),
            _ => Vec::new(),
        };
        texts.into_iter().any(|text| folders.are_in_text(text))
            || self.values(trace).into_iter().any(|value| folders.are_in(value))
            // A state that cannot be read may hold anything.
            || self == Self::States && !body.states.iter().all(|state| state.is_ok_and(|state| !folders.are_in(&state.value)))
    }

    /// Its values that are held decoded, which the states after each tick are not.
    fn values(self, trace: &Trace) -> Vec<&Value> {
        let Trace { header, body, .. } = trace;
        let start = &header.start;
        match self {
            Self::Events => body.settings.iter().map(|setting| &setting.value).collect(),
            Self::States => start.state.iter().chain(probes(trace).map(|probe| &probe.value)).collect(),
            Self::Setup => start.resume.iter().map(|resume| &resume.game).chain([&start.setup]).collect(),
            Self::Commands => body.commands.iter().map(|command| &command.value).collect(),
            _ => Vec::new(),
        }
    }

    /// Takes it out of a trace.
    pub(super) fn remove_from(self, Trace { header, body, .. }: &mut Trace) {
        match self {
            Self::Source => {
                header.game.source.clear();
                header.game.path = None;
            }
            Self::Events => {
                header.controls = Default::default();
                body.events = Default::default();
                body.focus.clear();
                body.sampled.clear();
                body.settings.clear();
            }
            Self::States => {
                header.start.state = None;
                body.states = Default::default();
                body.probes.clear();
            }
            Self::Notes => body.markers.clear(),
            Self::Setup => {
                header.start.setup = Value::Null;
                header.start.resume.iter_mut().for_each(|resume| resume.game = Value::Null);
            }
            Self::Commands => body.commands.clear(),
            Self::Network => {
                body.history = Default::default();
                body.arrivals.clear();
                body.incidents.clear();
            }
            Self::Origin => {
                header.game.build.clear();
                header.os.clear();
                header.arch.clear();
            }
            Self::PlayerIds => {
                header.player_ids = Default::default();
                header.game.quoted_ids = false;
            }
        }
    }
}

fn leaves(value: &Value) -> usize {
    let inside = match value {
        Value::List(items) => items.iter().map(leaves).sum(),
        value => value.entries().iter().map(|entry| leaves(&entry.1)).sum::<usize>(),
    };
    inside.max(1)
}

fn probes(trace: &Trace) -> impl Iterator<Item = &Probe> {
    trace.body.probes.iter().flat_map(|kept| &kept.probes)
}
