//! Removes operations whose results nothing uses. The device reads that are left are the real ones.

use super::code::Code;

impl Code {
    pub fn prune(&mut self) {
        let mut writers = vec![Vec::new(); self.locals as usize];
        let mut kept = vec![true; self.insts.len()];
        let mut needed = self.outputs.clone();
        for (at, inst) in self.insts.iter_mut().enumerate() {
            if inst.is_pure() {
                kept[at] = false;
                writers[inst.written()[0].index as usize].push(at);
            } else {
                inst.for_each_read(|local| needed.push(*local));
            }
        }
        while let Some(local) = needed.pop() {
            for at in std::mem::take(&mut writers[local.index as usize]) {
                kept[at] = true;
                self.insts[at].for_each_read(|local| needed.push(*local));
            }
        }
        let mut kept = kept.into_iter();
        self.insts.retain(|_| kept.next() == Some(true));
    }
}
