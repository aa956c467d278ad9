//! Lists, maps and strings against Rust's own, through saves, loads and exports.

use std::sync::LazyLock;

use netinput_formats::{TickRate, Value};
use netinput_lang::{Program, Snapshot};
use proptest::prelude::*;

use crate::running::{Running, program};

/// Each command is one step. A tick has several, so handles that a step has edited are read again.
static GAME: LazyLock<Program> = LazyLock::new(|| {
    program(
        r#"struct Things { List<int> list; Map<string, List<int>> map; string text; }
           singleton S { Things now; Things kept; int answer; }
           command Step { int kind, a, b; }
           command(Step step) Apply(mut S s) {
               var a = step.a; var b = step.b; var key = $"k{a}";
               switch (step.kind) {
                   case 0: s.now.list.Add(b); break;
                   case 1: s.now.list.Insert(a, b); break;
                   case 2: s.now.list.RemoveAt(a); break;
                   case 3: s.now.list[a] += b; break;
                   case 4: s.now.list.Resize(a); break;
                   case 5: s.answer = s.now.list.Remove(b) ? s.now.list.IndexOf(a) : s.now.list[a]; break;
                   case 6: s.now.map[key].Add(b); break;
                   case 7: s.now.map[key] = s.now.list; break;
                   case 8: s.answer = s.now.map.Remove(key) ? -1 : s.now.map.count; break;
                   case 9: if (s.now.map.Has(key)) s.now.list = s.now.map[key]; break;
                   case 10: s.now.text += "é" + b; break;
                   case 11: s.now.text = s.now.text.Substring(a, b * 3); break;
                   case 12: s.answer = s.now.text.IndexOf($"{b}") + 100 * s.now.text.length; break;
                   case 13: s.kept = s.now; break;
                   default: var old = s.now; s.now = s.kept; s.kept = old; break;
               }
           }"#,
    )
});

#[derive(Clone, Default)]
struct Things {
    list: Vec<i32>,
    map: Vec<(String, Vec<i32>)>,
    text: String,
}

#[derive(Clone, Default)]
struct Model {
    now: Things,
    kept: Things,
    answer: i32,
}

fn named<const N: usize>(entries: [(&str, Value); N]) -> Value {
    Value::Map(entries.map(|(name, value)| (name.into(), value)).into())
}

impl Things {
    fn value(&self) -> Value {
        let list = |items: &[i32]| Value::List(items.iter().map(|&item| item.into()).collect());
        let map =
            self.map.iter().map(|(key, items)| named([("key", key.as_str().into()), ("value", list(items))]));
        named([
            ("list", list(&self.list)),
            ("map", Value::List(map.collect())),
            ("text", self.text.as_str().into()),
        ])
    }
}

impl Model {
    fn step(&mut self, kind: i32, a: i32, b: i32) {
        let Things { list, map, text } = &mut self.now;
        let key = format!("k{a}");
        let clamped = a.max(0) as usize;
        let index = usize::try_from(a).ok().filter(|&index| index < list.len());
        let entry = map.iter().position(|entry| entry.0 == key);
        let position = |found: Option<usize>| found.map_or(-1, |at| at as i32);
        match (kind, index, entry) {
            (0, ..) => list.push(b),
            (1, ..) => list.insert(clamped.min(list.len()), b),
            (2, Some(index), _) => _ = list.remove(index),
            (3, Some(index), _) => list[index] += b,
            (4, ..) => list.resize(clamped, 0),
            (5, ..) => match list.iter().position(|&item| item == b) {
                Some(found) => {
                    list.remove(found);
                    self.answer = position(list.iter().position(|&item| item == a));
                }
                None => self.answer = index.map_or(0, |index| list[index]),
            },
            (6, _, Some(entry)) => map[entry].1.push(b),
            (6, _, None) => map.push((key, vec![b])),
            (7, _, Some(entry)) => map[entry].1.clone_from(list),
            (7, _, None) => map.push((key, list.clone())),
            (8, _, Some(entry)) => {
                map.remove(entry);
                self.answer = -1;
            }
            (8, _, None) => self.answer = map.len() as i32,
            (9, _, Some(entry)) => list.clone_from(&map[entry].1),
            (10, ..) => *text += &format!("é{b}"),
            (11, ..) => *text = text.chars().skip(clamped).take(3 * b as usize).collect(),
            (12, ..) => {
                self.answer = position(text.chars().position(|it| it.to_string() == b.to_string()))
                    + 100 * text.chars().count() as i32
            }
            (13, ..) => self.kept = self.now.clone(),
            (14, ..) => std::mem::swap(&mut self.now, &mut self.kept),
            _ => {}
        }
    }

    fn value(&self) -> Value {
        named([("now", self.now.value()), ("kept", self.kept.value()), ("answer", self.answer.into())])
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 100, ..crate::seeded(2) })]

    #[test]
    fn lists_maps_and_strings_agree_with_rusts_own(
        ticks in prop::collection::vec((prop::collection::vec((0..15, -1..5, 0..5), 0..12), 0..5), 1..12),
    ) {
        let mut game = Running::new(&GAME);
        let mut other = Running::new(&GAME);
        let mut model = Model::default();
        let mut snapshot = Snapshot::default();
        let mut saved = model.clone();
        game.world.save(&mut snapshot);
        for (steps, afterwards) in ticks {
            for (kind, a, b) in steps {
                game.command(0, "Step", &[("kind", kind), ("a", a), ("b", b)]);
                model.step(kind, a, b);
            }
            game.step();
            match afterwards {
                0 => {
                    game.world.save(&mut snapshot);
                    saved = model.clone();
                }
                1 | 2 => {
                    if afterwards == 2 {
                        std::mem::swap(&mut game, &mut other);
                    }
                    game.world.load(&snapshot).unwrap();
                    model = saved.clone();
                }
                _ => {}
            }
            prop_assert_eq!(game.world.state().at("S").cloned(), Some(model.value()));
            // The same contents, with no history at all.
            other.world.resume(TickRate::default(), &game.world.export()).unwrap();
            prop_assert_eq!(other.world.checksum(), game.world.checksum());
        }
    }
}
