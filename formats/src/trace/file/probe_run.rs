//! Probes as the file spells them.

use std::collections::HashMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::game::ProbeSite;
#[cfg(feature = "read")]
use crate::game::{Probe, ProbeSites};
use crate::trace::probes::TickProbes;
use crate::{Tick, Value};

/// The probes of some consecutive ticks.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct ProbeRun {
    first: Tick,
    sites: Vec<Arc<ProbeSite>>,
    /// For each tick, each probe's index in `sites` and its value.
    ticks: Vec<Vec<(usize, Value)>>,
}

impl ProbeRun {
    pub fn encode(kept: &[TickProbes]) -> Vec<Self> {
        kept.chunk_by(|a, b| a.tick + 1 == b.tick).map(Self::of_consecutive).collect()
    }

    fn of_consecutive(kept: &[TickProbes]) -> Self {
        let mut run = Self { first: kept[0].tick, sites: Vec::new(), ticks: Vec::new() };
        let mut indexes = HashMap::new();
        for TickProbes { probes, .. } in kept {
            let spelt = probes.iter().map(|probe| {
                let site = &probe.site;
                let index = indexes.entry((&site.name, &site.file, site.line)).or_insert_with(|| {
                    run.sites.push(site.clone());
                    run.sites.len() - 1
                });
                (*index, probe.value.clone())
            });
            run.ticks.push(spelt.collect());
        }
        run
    }

    /// About how many bytes of memory it takes once it is decoded.
    #[cfg(feature = "read")]
    pub fn memory(&self) -> usize {
        let sites = self.sites.iter().map(|site| size_of::<ProbeSite>() + site.name.len() + site.file.len());
        let probes = self.ticks.iter().flatten().map(|(_, value)| size_of::<Probe>() + value.memory());
        self.ticks.len() * size_of::<TickProbes>() + sites.chain(probes).sum::<usize>()
    }

    #[cfg(feature = "read")]
    pub fn decode(self, out: &mut Vec<TickProbes>) -> Result<(), &'static str> {
        let mut maker = ProbeSites::default();
        let sites: Vec<_> =
            self.sites.iter().map(|site| maker.site(&site.name, &site.file, site.line)).collect();
        for (offset, spelt) in self.ticks.into_iter().enumerate() {
            let mut probes = Vec::with_capacity(spelt.len());
            for (index, value) in spelt {
                probes.push(Probe {
                    site: sites.get(index).ok_or("a probe is of no listed site")?.clone(),
                    value,
                });
            }
            out.push(TickProbes { tick: self.first + offset as u64, probes });
        }
        Ok(())
    }
}
