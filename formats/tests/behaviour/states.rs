//! States are stored as their changes, and each comes back as it went in.

use netinput_formats::trace::{States, Trace};
use netinput_formats::{Tick, Value};
use proptest::prelude::*;

use crate::samples::{tapping, text_of, value};

fn map(entries: &[(&str, Value)]) -> Value {
    Value::Map(entries.iter().map(|(key, value)| ((*key).into(), value.clone())).collect())
}

fn with_states(states: impl IntoIterator<Item = Value>) -> Trace {
    let mut trace = tapping(1);
    for (tick, state) in (0..).zip(states) {
        trace.body.states.push(Tick(tick), state).unwrap();
    }
    trace
}

fn values(states: &States) -> Vec<Value> {
    states.iter().map(|state| (*state.unwrap().value).clone()).collect()
}

fn reopened(trace: &Trace) -> Trace {
    Trace::from_bytes(&trace.to_bytes().unwrap()).unwrap()
}

/// Changes one part of a state, which `choice` picks: adds, removes, moves or replaces it.
fn edit(state: &mut Value, choice: u64, new: Value) {
    fn edit_parts<T>(parts: &mut Vec<T>, choice: u64, new: T) -> Option<(&mut T, T)> {
        let at = (choice / 8) as usize % (parts.len() + 1);
        match choice % 8 {
            _ if at == parts.len() => parts.push(new),
            0 => parts.insert(at, new),
            1 => drop(parts.remove(at)),
            2 => parts.swap(0, at),
            _ => return Some((&mut parts[at], new)),
        }
        None
    }
    let deeper = match state {
        Value::List(items) => edit_parts(items, choice, new),
        // So few keys make repeated ones common.
        Value::Map(entries) | Value::OrderedMap(entries) => {
            let key = ["a", "b", "c", "d\"", "e"][(choice >> 50) as usize % 5];
            edit_parts(entries, choice, (key.into(), new)).map(|(entry, new)| (&mut entry.1, new.1))
        }
        Value::Int(int) if choice.is_multiple_of(2) => return *int = int.wrapping_add(1),
        _ => return *state = new,
    };
    deeper.into_iter().for_each(|(part, new)| edit(part, choice / 64, new));
}

proptest! {
    #![proptest_config(crate::seeded(200))]

    #[test]
    fn every_state_comes_back_whatever_changed(
        edits in prop::collection::vec(prop::collection::vec((any::<u64>(), value()), 0..5), 1..25),
    ) {
        let mut state = map(&[("a", Value::List(vec![1.into(), 0.5_f32.into()])), ("b", Value::OrderedMap(Vec::new()))]);
        let mut states = Vec::new();
        for tick in edits {
            tick.into_iter().for_each(|(choice, new)| edit(&mut state, choice, new));
            states.push(state.clone());
        }
        let trace = with_states(states.clone());
        prop_assert_eq!(&values(&reopened(&trace).body.states), &states);
        prop_assert!(matches!(ron::from_str(&text_of(&trace)), Ok(ron::Value::Map(_))));
    }
}

#[test]
fn a_state_is_spelt_as_what_changed() {
    let units = |xs: &[i64]| {
        let unit = |(id, &x): (i64, &i64)| (x > 0).then(|| map(&[("id", id.into()), ("x", x.into())]));
        map(&[("units", Value::List((0..).zip(xs).filter_map(unit).collect()))])
    };
    let text = text_of(&with_states([units(&[1, 1, 1]), units(&[1, 5, 1]), units(&[2, 0, 2])]));
    assert!(text.contains(r#"(tick:1,changes:{"units":{1:{"x":5}}}),"#), "{text}");
    // The unit that went is the one in the middle, though the others moved too.
    assert!(
        text.contains(r#"(tick:2,changes:{"units":[[(1,1,List([]))],{0:{"x":2},1:{"x":2}}]}),"#),
        "{text}"
    );
}

#[test]
fn states_that_come_late_are_read_in_tick_order() {
    let mut trace = tapping(1);
    for tick in [0, 60, 120, 118, 119, 121, 59, 61] {
        trace.body.states.push(Tick(tick), tick.into()).unwrap();
    }
    let sorted = [0, 59, 60, 61, 118, 119, 120, 121].map(Value::from);
    assert_eq!(values(&trace.body.states), sorted);
    assert_eq!(values(&reopened(&trace).body.states), sorted);
}

#[test]
fn a_slice_keeps_its_states_and_writes_no_others() {
    let mut trace = with_states((0..3000).map(|tick| format!("state {tick}.").into()));
    assert_eq!(trace.body.states.get(Tick(2500)).unwrap().as_deref(), Some(&"state 2500.".into()));
    for kept in [0..2, 1500..1502] {
        let states = trace.body.states.slice(&(Tick(kept.start)..Tick(kept.end)));
        let all = std::mem::replace(&mut trace.body.states, states);
        let expected: Vec<Value> = kept.map(|tick| format!("state {tick}.").into()).collect();
        assert_eq!(values(&reopened(&trace).body.states), expected);
        assert_eq!(text_of(&trace).matches("\"state ").count(), 2);
        trace.body.states = all;
    }
}

#[test]
fn a_slip_in_editing_a_state_is_an_error_when_it_is_looked_at() {
    let text = text_of(&with_states([1, 2].map(|hp| map(&[("hp", hp.into())]))));
    for (wrong, named) in
        [(r#"{"ph":2}"#, "`ph`"), (r#"{"hp":"two"}"#, "integer"), ("[[(5,1,Map([]))],{}]", "splice")]
    {
        let states = Trace::from_bytes(text.replace(r#"{"hp":2}"#, wrong).as_bytes()).unwrap().body.states;
        let error = states.get(Tick(1)).unwrap_err().to_string();
        assert!(error.contains("after tick 1") && error.contains(named), "{error}");
    }
    let headless = text.replace("(tick:0,state:", "(tick:0,changes:");
    assert!(
        Trace::from_bytes(headless.as_bytes()).unwrap_err().to_string().contains("before any whole state")
    );
}
