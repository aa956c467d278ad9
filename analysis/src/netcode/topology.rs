//! Who talks to whom: every peer with every other, or each with the server.

use netinput_formats::trace::Header;
use netinput_formats::wire::Endpoint;
use netinput_formats::{PlayerSet, Slot};

use super::path::{Path, PathEnd};
use super::{Mode, Settings};

/// What a machine adds to the seeds of its paths. People keep the seeds of runs that failed, so these
/// numbers are fixed: the server is 16, and the players have the others in order.
fn seed_byte(node: Slot) -> u8 {
    const SERVER: u8 = 16;
    let number = node.player().map(|player| player.index() as u8);
    number.map_or(SERVER, |number| number + u8::from(number >= SERVER))
}

/// The seed of the path from one machine to another. Each path has its own dice, so changing one
/// player's link leaves the others' luck alone.
pub(super) fn path_seed(ends: [Slot; 2], settings: &Settings) -> u64 {
    xxhash_rust::xxh3::xxh3_64_with_seed(&ends.map(seed_byte), settings.seed)
}

/// An endpoint for each peer and any server, and the paths between them, grouped by receiver.
pub(super) fn connect(
    header: &Header,
    players: PlayerSet,
    settings: &Settings,
) -> (Vec<Endpoint>, Vec<Path>) {
    let interface = header.interface();
    let first = header.start.first_tick;
    let mut nodes: Vec<Slot> = players.iter().map(Slot::Player).collect();
    let everyone: Vec<Slot> = nodes.iter().copied().chain([Slot::Server]).collect();
    if settings.mode == Mode::Server {
        nodes.push(Slot::Server);
    }
    let speaks_for =
        |node: usize| if nodes[node] == Slot::Server { everyone.clone() } else { vec![nodes[node]] };
    let link = |node: usize| settings.links.get(nodes[node].index()).copied().unwrap_or_default();
    let mut endpoints: Vec<Endpoint> =
        (0..nodes.len()).map(|node| Endpoint::new(&interface, first, speaks_for(node))).collect();
    let mut paths = Vec::new();
    for b in (0..nodes.len()).filter(|&b| settings.mode == Mode::Rollback || nodes[b] == Slot::Server) {
        for a in 0..b {
            let [a, b] = [(a, b), (b, a)]
                .map(|(node, to)| PathEnd { node, other: endpoints[node].connect(speaks_for(to)) });
            for ends in [[a, b], [b, a]] {
                let seed = path_seed(ends.map(|end| nodes[end.node]), settings);
                paths.push(Path::new(
                    ends,
                    &link(a.node).worse(&link(b.node)),
                    header.tick_rate,
                    seed,
                    first,
                ));
            }
        }
    }
    paths.sort_by_key(|path| (path.to.node, path.from.node));
    (endpoints, paths)
}
