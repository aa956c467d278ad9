//! A state kept as the bytes that were hashed for its checksum, so that it can be shown later.

use std::sync::Arc;

use netinput_formats::Checksum;
use serde::Serialize;

use super::error::ValueError;
use super::hasher::StateHasher;
use super::outline::{Learner, Outliner, Pieces, Run};
use super::packed::{self, PackedLayout};
use super::snapshot::Snapshot;

/// A state that only its [`StateKeeper`] can show.
#[derive(Debug, Default)]
pub(crate) struct KeptState {
    bytes: Vec<u8>,
    outline: Vec<Run>,
    /// What stands in for the outline of a state that came as bytes.
    layout: Option<Arc<dyn PackedLayout>>,
    /// How many tokens it has, or parts in its layout.
    parts: usize,
}

impl KeptState {
    /// Overwrites it with a state that `pack` gives as bytes, and gives the state's checksum.
    #[inline]
    pub fn pack(&mut self, layout: &Arc<dyn PackedLayout>, pack: impl FnOnce(&mut Vec<u8>)) -> Checksum {
        if !self.layout.as_ref().is_some_and(|held| Arc::ptr_eq(held, layout)) {
            self.layout = Some(Arc::clone(layout));
        }
        self.bytes.clear();
        pack(&mut self.bytes);
        self.parts = layout.parts();
        packed::checksum(&self.bytes)
    }

    /// As [`Snapshot::size`].
    #[inline]
    pub fn size(&self) -> usize {
        self.parts + self.bytes.len() / 4
    }
}

/// Keeps one state after another.
#[derive(Debug, Default)]
pub(crate) struct StateKeeper {
    hasher: StateHasher,
    pieces: Pieces,
}

impl StateKeeper {
    /// Overwrites a kept state with a new one, and gives that one's checksum.
    #[inline]
    pub fn keep(
        &mut self,
        state: &(impl Serialize + ?Sized),
        kept: &mut KeptState,
    ) -> Result<Checksum, ValueError> {
        let checksum = self.hasher.write(state, &mut kept.bytes, Outliner::new(&mut kept.outline))?;
        let Some(parts) = self.pieces.length_of(&kept.outline) else { return self.learn(state, kept) };
        kept.parts = parts;
        Ok(checksum)
    }

    #[cold]
    #[inline(never)]
    fn learn(
        &mut self,
        state: &(impl Serialize + ?Sized),
        kept: &mut KeptState,
    ) -> Result<Checksum, ValueError> {
        let learner = Learner::new(&mut kept.outline, &mut self.pieces);
        let checksum = self.hasher.write(state, &mut kept.bytes, learner)?;
        kept.parts = self.pieces.length_of(&kept.outline).unwrap_or_default();
        Ok(checksum)
    }

    /// Frees memory now and then. Afterwards it can show only these of the states that it has kept.
    #[inline]
    pub fn tidy<'a>(&mut self, wanted: impl Iterator<Item = &'a KeptState>) {
        if self.pieces.is_crowded() {
            self.pieces.keep_only(wanted.flat_map(|kept| &kept.outline));
        }
    }

    /// A kept state that can be shown with no keeper.
    pub fn snapshot(&self, kept: &KeptState) -> Snapshot {
        let outline = if kept.layout.is_some() { Vec::new() } else { self.pieces.spell_out(&kept.outline) };
        Snapshot { bytes: kept.bytes.clone(), outline, layout: kept.layout.clone() }
    }
}
