//! A weapon that is looked up by its name in capitals, which are not the same in every language.

use serde::Serialize;

use crate::exhibit::{Exhibit, Pad, build};

#[derive(Clone, Default, Serialize)]
pub struct Armoury<const MENDED: bool> {
    damage: u32,
}

/// As a text library that follows the machine's language does it. In Turkish, `i` keeps its dot.
fn local_capitals(text: &str) -> String {
    let locale = std::env::var("LC_ALL").unwrap_or_default();
    text.replace('i', if locale.starts_with("tr") { "İ" } else { "I" }).to_uppercase()
}

impl<const MENDED: bool> Exhibit for Armoury<MENDED> {
    const NAME: &str = "machine-language";
    const BUILD: &str = build(MENDED);
    const GUEST_VARIABLES: &[(&str, &str)] = &[("LC_ALL", "tr_TR.UTF-8")];

    fn step(&mut self, pads: [Pad; 2]) {
        for _ in pads.iter().filter(|pad| pad.fire) {
            let weapon = if MENDED { "rifle".to_ascii_uppercase() } else { local_capitals("rifle") };
            self.damage += if weapon == "RIFLE" { 5 } else { 1 };
        }
    }
}
