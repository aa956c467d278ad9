//! Whether a trace was recorded by another build, or on another platform.

use crate::desync::Explanation;
use crate::desync::experiment_runner::ExperimentRunner;

/// The explanation that the builds differ. A game that does not say which build it is gives none.
pub(super) fn other_build(runner: ExperimentRunner<'_>) -> Option<Explanation> {
    let expected = runner.trace.header.game.build.clone();
    let actual = runner.game.identity().build.clone();
    (!actual.is_empty() && actual != expected && !runner.is_carried())
        .then_some(Explanation::BuildChanged { expected, actual })
}

pub(super) fn other_platform(runner: ExperimentRunner<'_>) -> Option<String> {
    let header = &runner.trace.header;
    let here = (std::env::consts::OS, std::env::consts::ARCH);
    let there = format!("{} {}", header.os, header.arch);
    (!header.os.is_empty() && (&*header.os, &*header.arch) != here).then(|| {
        let there = netinput_formats::text::printable(&there);
        format!("it was recorded on {there}, and this is {} {}. Replay it there too.", here.0, here.1)
    })
}
