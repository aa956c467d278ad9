//! The states that are kept, each as the moves that lead to it from an earlier one.

use netinput_formats::{Checksum, Tick};

use super::moves::Move;

/// A node's place in the tree. A parent's is lower than its children's.
pub(super) type NodeId = usize;

/// The match before its first tick.
pub(super) const ROOT: NodeId = 0;

/// What a match was seen to be, to tell whether it is the same when it is reached again.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Signature {
    pub checksum: Checksum,
    /// A hash of the state, or 0 for a game that cannot show it.
    pub state: u64,
}

pub(super) struct Node {
    pub parent: NodeId,
    pub moves: Vec<Move>,
    pub next_tick: Tick,
    /// How many of the ticks before it were made up, and did not come from a given trace.
    pub invented_ticks: u64,
    pub signature: Signature,
    /// Whether play no longer goes on from it, because it did not come out the same again.
    pub is_retired: bool,
}

pub(super) struct Tree {
    pub nodes: Vec<Node>,
}

impl Tree {
    pub fn new(next_tick: Tick) -> Self {
        let signature = Signature::default();
        let root = Node {
            parent: ROOT,
            moves: Vec::new(),
            next_tick,
            invented_ticks: 0,
            signature,
            is_retired: false,
        };
        Self { nodes: vec![root] }
    }

    pub fn add(&mut self, parent: NodeId, moves: &[Move], is_given: bool, signature: Signature) -> NodeId {
        let before = &self.nodes[parent];
        let next_tick = moves.last().map_or(before.next_tick, |last| last.ticks.end);
        let invented_ticks = before.invented_ticks + if is_given { 0 } else { next_tick - before.next_tick };
        self.nodes.push(Node {
            parent,
            moves: moves.to_vec(),
            next_tick,
            invented_ticks,
            signature,
            is_retired: false,
        });
        self.nodes.len() - 1
    }

    /// Stops play from going on from a node, or from any that it leads to.
    pub fn retire(&mut self, node: NodeId) {
        for later in node.max(ROOT + 1)..self.nodes.len() {
            self.nodes[later].is_retired |= later == node || self.nodes[self.nodes[later].parent].is_retired;
        }
    }

    /// A node, its parent and so on, without the root.
    pub fn lineage(&self, node: NodeId) -> impl Iterator<Item = NodeId> {
        std::iter::successors(Some(node), |&node| Some(self.nodes[node].parent))
            .take_while(|&node| node != ROOT)
    }

    /// Every move from the match's start to a node.
    pub fn moves_to(&self, node: NodeId) -> impl Iterator<Item = &Move> {
        let lineage: Vec<NodeId> = self.lineage(node).collect();
        lineage.into_iter().rev().flat_map(|node| &self.nodes[node].moves)
    }
}
