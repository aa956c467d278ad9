//! The players that a log names, and the slots that they are given.

use std::collections::HashMap;

use netinput_formats::log::{JsonError, LogError, Play};
use netinput_formats::{PlayerId, PlayerIds, PlayerSet};

/// Every id that a log has had so far.
#[derive(Default)]
pub(super) struct Roster {
    /// The header's list, if it has one.
    listed: PlayerIds,
    mentions: HashMap<String, Mention>,
}

#[derive(Default)]
struct Mention {
    /// The first line with an input or a command of the player's.
    first_sent: Option<u64>,
    /// Whether the first of the player's joins and leaves is a join.
    joins_first: Option<bool>,
}

/// The slots of a log's players.
pub(super) struct Seating {
    pub ids: PlayerIds,
    slots: HashMap<String, PlayerId>,
    /// The players whom the log joins. The others join with their first input or command.
    pub joined_by_log: PlayerSet,
}

impl Roster {
    pub fn new(listed: PlayerIds) -> Self {
        Self { listed, mentions: HashMap::new() }
    }

    pub fn add(&mut self, id: &str) -> Result<(), JsonError> {
        self.mention(id).map(drop)
    }

    /// Adds a player who sent an input or a command on this line.
    pub fn add_sender(&mut self, id: &str, line: u64) -> Result<(), JsonError> {
        match self.mentions.get_mut(id) {
            Some(known) => known.first_sent.get_or_insert(line),
            None => self.mention(id)?.first_sent.insert(line),
        };
        Ok(())
    }

    /// Adds the players of a line, apart from those of its inputs.
    pub fn add_play(&mut self, play: &Play<'_>, line: u64) -> Result<(), JsonError> {
        for id in &play.join {
            let mention = self.mention(id)?;
            let reconnects = mention.first_sent.is_some_and(|first| first < line) && play.leave.contains(id);
            mention.joins_first.get_or_insert(!reconnects);
        }
        for id in &play.leave {
            self.mention(id)?.joins_first.get_or_insert(false);
        }
        play.guessed.iter().try_for_each(|id| self.add(id))?;
        play.commands.iter().try_for_each(|command| self.add_sender(&command.0, line))
    }

    /// Gives out the slots. Ids that are not slots, and that the header does not list, are sorted,
    /// so that two peers agree.
    pub fn seat(self, inputs_by_place: bool) -> Result<Seating, LogError> {
        let by_slot = PlayerIds::default();
        let mut ids = self.listed;
        if ids.is_empty() && self.mentions.keys().any(|id| by_slot.find(id).is_none()) {
            if inputs_by_place {
                let fault = "it has inputs in a list, and players with ids of their own: \
                             give the header `players`, with the ids in the list's order";
                return Err(LogError::Whole(fault.into()));
            }
            let mut sorted: Vec<&String> = self.mentions.keys().collect();
            sorted.sort_by_key(|&id| (id.parse::<i128>().unwrap_or(i128::MAX), id));
            ids = PlayerIds::new(sorted).map_err(|fault| LogError::Whole(fault.to_string()))?;
        }
        let slot = |id: &String| Some((id.clone(), ids.find(id)?));
        let slots: HashMap<_, _> = self.mentions.keys().filter_map(slot).collect();
        let joined_by_log = slots.iter().filter(|(id, _)| self.mentions[*id].joins_first == Some(true));
        let joined_by_log = joined_by_log.map(|(_, &player)| player).collect();
        if PlayerId::all().zip(ids.as_slice()).all(|(player, id)| by_slot.find(id) == Some(player)) {
            ids = by_slot;
        }
        Ok(Seating { ids, slots, joined_by_log })
    }

    fn mention(&mut self, id: &str) -> Result<&mut Mention, JsonError> {
        if !self.mentions.contains_key(id) {
            if !self.listed.is_empty() && self.listed.find(id).is_none() {
                return Err(JsonError::unfit(format_args!("`{id}` is not one of the header's `players`")));
            } else if self.mentions.len() == PlayerId::COUNT {
                let limit = PlayerId::COUNT;
                return Err(JsonError::unfit(format_args!(
                    "`{id}` is one more than the limit of {limit} players"
                )));
            }
        }
        Ok(self.mentions.entry(id.into()).or_default())
    }
}

impl Seating {
    /// How many slots it takes to reach the highest player.
    pub fn seats(&self) -> usize {
        self.slots.values().copied().collect::<PlayerSet>().extent()
    }

    pub fn player(&self, id: &str) -> Result<PlayerId, JsonError> {
        self.slots
            .get(id)
            .copied()
            .ok_or_else(|| JsonError::unfit("the file changed while it was being read"))
    }
}
