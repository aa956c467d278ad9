//! Which kept states one copy of the game has saved. Any other is reached by playing up to it.

use std::collections::HashMap;

use netinput_runner::game::SaveId;

use super::tree::{NodeId, ROOT};

/// The save that a rollback check goes back to.
pub(super) const ROLLBACK_SAVE: SaveId = SaveId(0);
const ROOT_SAVE: SaveId = SaveId(1);
const FIRST_NODE_SAVE: u32 = 2;

const MOST_SAVES: usize = 4096;
const FEWEST_SAVES: usize = 8;
/// About how much memory the saves of one copy may take.
const SAVED_BYTES: usize = 128 << 20;

#[derive(Default)]
pub(super) struct Saves {
    /// The node in each save, and whether it has been used since the hand last passed it.
    slots: Vec<(NodeId, bool)>,
    places: HashMap<NodeId, usize>,
    hand: usize,
    largest_bytes: usize,
}

impl Saves {
    /// Notes how large a saved state can be.
    pub fn expect_bytes(&mut self, bytes: usize) {
        self.largest_bytes = self.largest_bytes.max(bytes);
    }

    /// Where a node is saved, if it is. The root always is.
    pub fn find(&mut self, node: NodeId) -> Option<SaveId> {
        if node == ROOT {
            return Some(ROOT_SAVE);
        }
        let place = *self.places.get(&node)?;
        self.slots[place].1 = true;
        Some(SaveId(FIRST_NODE_SAVE + place as u32))
    }

    /// Where to save a node: in a new save, or in place of one that has not been used lately.
    pub fn place_for(&mut self, node: NodeId) -> SaveId {
        if node == ROOT {
            return ROOT_SAVE;
        }
        let room = (SAVED_BYTES / self.largest_bytes.max(1)).clamp(FEWEST_SAVES, MOST_SAVES);
        let place = if self.slots.len() < room {
            self.slots.push((node, true));
            self.slots.len() - 1
        } else {
            while std::mem::take(&mut self.slots[self.hand].1) {
                self.hand = (self.hand + 1) % self.slots.len();
            }
            self.places.remove(&self.slots[self.hand].0);
            self.slots[self.hand] = (node, true);
            self.hand
        };
        self.places.insert(node, place);
        SaveId(FIRST_NODE_SAVE + place as u32)
    }
}
