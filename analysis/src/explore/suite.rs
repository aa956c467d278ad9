//! Choosing a few kept states whose traces pass through most of what was reached.

use super::archive::Archive;
use super::tree::{Node, NodeId, Tree};

/// A trace is left out if what it adds is less than this share of one map.
const WORTHWHILE: f64 = 0.02;

/// At most `count` of the `eligible` nodes. Each adds the most cells to those on the way to the ones before.
pub(super) fn covering_nodes(
    tree: &Tree,
    archive: &Archive,
    count: usize,
    eligible: impl Fn(&Node) -> bool,
) -> Vec<NodeId> {
    let mut own = vec![0.0; tree.nodes.len()];
    archive.shares().for_each(|(node, share)| own[node] += share);
    let mut chosen = Vec::new();
    while chosen.len() < count {
        let mut on_the_way = vec![0.0; own.len()];
        let mut best = None;
        let mut most = WORTHWHILE;
        for (id, node) in tree.nodes.iter().enumerate() {
            on_the_way[id] = on_the_way[node.parent] + own[id];
            if on_the_way[id] > most && !node.is_retired && eligible(node) {
                best = Some(id);
                most = on_the_way[id];
            }
        }
        let Some(best) = best else { break };
        tree.lineage(best).for_each(|node| own[node] = 0.0);
        chosen.push(best);
    }
    chosen
}
