//! Which views have a hand in a player's input.
//!
//! A view can write a local singleton that `Sample` reads, or send a command. Those views, and the
//! views that write what they read, run before `Sample` on every tick, whether or not anything is drawn.

use std::collections::{BTreeSet, HashMap};

use super::checker::Checker;
use super::symbols::Need;
use crate::syntax::ast::Keyword;

impl Checker<'_> {
    pub(super) fn find_input_views(&mut self) {
        let taken = |routine: usize| &self.routine_uses[routine].1.local_state;
        let mut writers = HashMap::<usize, Vec<usize>>::new();
        for &view in &self.game.views {
            for &(record, _) in taken(view).iter().filter(|taken| taken.1) {
                writers.entry(record).or_default().push(view);
            }
        }
        self.game.features.local_state |= !writers.is_empty();
        // Version 1 skipped every view that could, so its traces have input that no view had a hand in.
        if self.version == 1 {
            return;
        }
        let [sends, sets_camera, reads_camera] =
            [Need::Command, Need::SetCamera, Need::ReadCamera].map(|need| self.routines_that_need(need));
        let views = self.game.views.iter().copied();
        let mut cameras: Vec<_> = views.clone().filter(|&view| sets_camera[view]).collect();
        let mut pending: Vec<_> = views.clone().filter(|&view| sends[view]).chain(self.game.sample).collect();
        let mut needed = vec![false; self.game.routines.len()];
        let mut records = BTreeSet::new();
        while let Some(routine) = pending.pop() {
            if std::mem::replace(&mut needed[routine], true) {
                continue;
            }
            for &(record, _) in taken(routine) {
                records.insert(record);
                pending.extend(writers.remove(&record).into_iter().flatten());
            }
            if reads_camera[routine] {
                pending.append(&mut cameras);
            }
        }
        self.game.input_views = views.filter(|&view| needed[view]).collect();
        let rolls = self.routines_that_need(Need::Random);
        self.game.sample_has_history =
            !self.game.input_views.is_empty() || self.game.sample.is_some_and(|sample| rolls[sample]);
        records.retain(|&record| self.game.types.records[record].keyword == Keyword::LocalSingleton);
        self.game.input_singletons = records.into_iter().collect();
    }
}
