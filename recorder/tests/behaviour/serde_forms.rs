//! Every form that serde gives a type comes back from a set-up, a command or a late join.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::fmt::Debug;
use std::net::{IpAddr, Ipv4Addr};

use indexmap::{IndexMap, IndexSet};
use netinput_formats::trace::Trace;
use netinput_recorder::bridge::{checksum, from_value, to_value};
use netinput_recorder::{Recording, Tick};
use proptest::collection::{btree_map, hash_map, hash_set, vec};
use proptest::prelude::*;
use serde::de::{DeserializeOwned, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
enum External<T> {
    Unit,
    Newtype(T),
    Tuple(u8, T),
    Struct { held: T },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type")]
enum Internal<T> {
    Unit,
    Newtype(Holder<T>),
    Struct { held: T },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", content = "data")]
enum Adjacent<T> {
    Unit,
    Newtype(T),
    Tuple(u8, T),
    Struct { held: T },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
enum Untagged<T> {
    Unit,
    Tuple(u8, T),
    Struct { count: u8, held: T },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Holder<T> {
    held: T,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    more: Vec<u8>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Flattened<T> {
    beside: T,
    #[serde(flatten)]
    holder: Holder<T>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct UnitStruct;

/// Bytes that are read from nothing else.
#[derive(Clone, Debug, PartialEq)]
struct Bytes(Vec<u8>);

impl Serialize for Bytes {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        out.serialize_bytes(&self.0)
    }
}

impl<'de> Deserialize<'de> for Bytes {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        from.deserialize_bytes(Bytes(Vec::new()))
    }
}

impl Visitor<'_> for Bytes {
    type Value = Self;

    fn expecting(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("bytes")
    }

    fn visit_bytes<E>(self, bytes: &[u8]) -> Result<Self, E> {
        Ok(Self(bytes.to_vec()))
    }
}

/// Members and keys that could be taken for something else.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
enum Lookalike {
    Some(()),
    #[serde(rename = "(some)")]
    Mark(u8),
    Fields {
        #[serde(rename = "1")]
        first: u8,
        #[serde(rename = "0")]
        second: u8,
    },
}

/// An `IndexMap` and an `IndexSet` that are equal only in the same order.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct InOrder(IndexMap<i8, bool>, IndexMap<String, bool>, IndexSet<u8>);

impl PartialEq for InOrder {
    fn eq(&self, other: &Self) -> bool {
        self.0.iter().eq(&other.0) && self.1.iter().eq(&other.1) && self.2.iter().eq(&other.2)
    }
}

trait Sendable: Clone + Debug + PartialEq + Serialize + DeserializeOwned + 'static {}

impl<T: Clone + Debug + PartialEq + Serialize + DeserializeOwned + 'static> Sendable for T {}

/// A value inside each of the forms.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
enum Wrapped<T> {
    External(External<T>),
    Internal(Internal<T>),
    Adjacent(Adjacent<T>),
    Untagged(Untagged<T>),
    Flattened(Flattened<T>),
    Optional(Option<T>),
    ByAddress(HashMap<Ipv4Addr, T>),
}

fn wrapped<T: Sendable>(inner: impl Strategy<Value = T>) -> impl Strategy<Value = Wrapped<T>> {
    (inner, 0..18, vec(any::<u8>(), 0..2)).prop_map(|(held, form, more)| match form {
        0 => Wrapped::External(External::Unit),
        1 => Wrapped::External(External::Newtype(held)),
        2 => Wrapped::External(External::Tuple(1, held)),
        3 => Wrapped::External(External::Struct { held }),
        4 => Wrapped::Internal(Internal::Unit),
        5 => Wrapped::Internal(Internal::Newtype(Holder { held, more })),
        6 => Wrapped::Internal(Internal::Struct { held }),
        7 => Wrapped::Adjacent(Adjacent::Unit),
        8 => Wrapped::Adjacent(Adjacent::Newtype(held)),
        9 => Wrapped::Adjacent(Adjacent::Tuple(1, held)),
        10 => Wrapped::Adjacent(Adjacent::Struct { held }),
        11 => Wrapped::Untagged(Untagged::Unit),
        12 => Wrapped::Untagged(Untagged::Tuple(1, held)),
        13 => Wrapped::Untagged(Untagged::Struct { count: 1, held }),
        14 => Wrapped::Flattened(Flattened { beside: held.clone(), holder: Holder { held, more } }),
        15 => Wrapped::Optional(Some(held)),
        16 => Wrapped::Optional(None),
        _ => Wrapped::ByAddress([9, 10].map(|last| (Ipv4Addr::new(192, 0, 2, last), held.clone())).into()),
    })
}

/// One value of each kind that a self-describing format tends to lose.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
enum Awkward {
    Scalars(char, u64, i64, f32, f64),
    Units((), UnitStruct, Option<()>, Option<UnitStruct>),
    Options(Option<Option<Option<u8>>>),
    Bytes(Option<Bytes>),
    Address(Option<IpAddr>),
    Addresses(HashSet<Ipv4Addr>),
    NumberKeys(HashMap<i64, u8>, BTreeMap<bool, u8>),
    TextKeys(HashMap<String, Option<u8>>, BTreeMap<String, u8>, BTreeMap<char, u8>),
    OtherKeys(HashMap<(u8, i8), u8>, BTreeMap<Option<u8>, u8>),
    InOrder(InOrder),
    Lookalike(Option<Lookalike>),
}

fn awkward() -> impl Strategy<Value = Awkward> {
    let key = || "|1|-1|01|true|Some|a|\\(some\\)|\\(pairs\\)";
    let lookalike = prop_oneof![
        Just(Lookalike::Some(())),
        Just(Lookalike::Mark(3)),
        Just(Lookalike::Fields { first: 1, second: 2 })
    ];
    let in_order =
        (vec(any::<(i8, bool)>(), 0..4), vec((key(), any::<bool>()), 0..4), vec(any::<u8>(), 0..4));
    prop_oneof![
        any::<(char, u64, i64, f32, f64)>().prop_map(|(a, b, c, d, e)| Awkward::Scalars(a, b, c, d, e)),
        any::<Option<()>>().prop_map(|unit| Awkward::Units((), UnitStruct, unit, unit.map(|()| UnitStruct))),
        any::<Option<Option<Option<u8>>>>().prop_map(Awkward::Options),
        prop::option::of(vec(any::<u8>(), 0..3).prop_map(Bytes)).prop_map(Awkward::Bytes),
        any::<Option<IpAddr>>().prop_map(Awkward::Address),
        hash_set(any::<Ipv4Addr>(), 0..4).prop_map(Awkward::Addresses),
        (hash_map(any::<i64>(), 0..3_u8, 0..3), btree_map(any::<bool>(), 0..3_u8, 0..2))
            .prop_map(|(a, b)| Awkward::NumberKeys(a, b)),
        (
            hash_map(key(), any::<Option<u8>>(), 0..3),
            btree_map(key(), 0..3_u8, 0..3),
            btree_map(prop::char::range('8', ';'), 0..3_u8, 0..3)
        )
            .prop_map(|(a, b, c)| Awkward::TextKeys(a, b, c)),
        (hash_map(any::<(u8, i8)>(), 0..3_u8, 0..3), btree_map(any::<Option<u8>>(), 0..3_u8, 0..3))
            .prop_map(|(a, b)| Awkward::OtherKeys(a, b)),
        in_order.prop_map(|(a, b, c)| {
            Awkward::InOrder(InOrder(IndexMap::from_iter(a), IndexMap::from_iter(b), IndexSet::from_iter(c)))
        }),
        prop::option::of(lookalike).prop_map(Awkward::Lookalike),
    ]
}

fn assert_comes_back<T: Sendable>(value: &T) {
    let tree = to_value(value).unwrap();
    let back: T = from_value(&tree).unwrap_or_else(|error| panic!("{error}, in {tree}"));
    assert_eq!(&back, value);
    assert_eq!(to_value(&back).unwrap(), tree, "equal values give other trees");
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 2000, ..crate::seeded(6) })]

    #[test]
    fn an_awkward_value_comes_back_from_inside_any_two_forms(value in wrapped(wrapped(awkward()))) {
        assert_comes_back(&value);
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 8, ..crate::seeded(7) })]

    #[test]
    fn a_set_up_a_command_and_a_late_join_come_back_from_the_file(
        values in vec(wrapped(awkward()), 40),
        wide in any::<(u128, i128, BTreeMap<i128, u8>)>(),
    ) {
        let sent = (values, wide);
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("forms.ron.zst");
        let recording = Recording::new("forms", 60).setup(&sent).late_join(Tick(5), [0], &sent);
        let mut recorder = recording.create(&path).unwrap();
        recorder.command(0, &sent);
        recorder.tick(&[true], &0);
        recorder.finish().unwrap();
        let Trace { header, body, .. } = Trace::open(&path).unwrap();
        for stored in [&header.start.setup, &header.start.resume.unwrap().game, &body.commands[0].value] {
            prop_assert_eq!(&sent, &from_value(stored).unwrap());
        }
    }
}

#[test]
fn a_flattened_map_and_a_flattened_enum_come_back() {
    #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
    struct Spread<T> {
        first: u8,
        #[serde(flatten)]
        rest: T,
    }
    assert_comes_back(&Spread { first: 1, rest: BTreeMap::from([(7_u8, 'a')]) });
    assert_comes_back(&Spread { first: 1, rest: BTreeMap::from([("7".to_string(), 'a')]) });
    assert_comes_back(&Spread { first: 1, rest: BTreeMap::from([(Ipv4Addr::BROADCAST, 'a')]) });
    assert_comes_back(&Spread { first: 1, rest: External::Tuple(2, Ipv4Addr::BROADCAST) });
    assert_comes_back(&Spread { first: 1, rest: Internal::Struct { held: Ipv4Addr::BROADCAST } });
}

/// What is said of a value as a set-up, as a late join and as a command.
fn refusals<'de>(sent: &(impl Serialize + Deserialize<'de>)) -> [Option<String>; 3] {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("sent.ron.zst");
    let recording = || Recording::new("sent", 60).replace_existing();
    let as_setup = recording().setup(sent).create::<bool>(&path).err();
    let as_late_join = recording().late_join(Tick(5), [0], sent).create::<bool>(&path).err();
    let mut recorder = recording().create::<bool>(&path).unwrap();
    recorder.command(0, sent);
    [as_setup, as_late_join, recorder.finish().err()].map(|error| error.map(|error| error.to_string()))
}

#[track_caller]
fn assert_refused(sent: &(impl Serialize + DeserializeOwned), cause: &str) {
    for refusal in refusals(sent) {
        assert!(refusal.as_ref().is_some_and(|refusal| refusal.contains(cause)), "{refusal:?}");
    }
}

#[test]
fn a_name_that_is_written_twice_is_refused_when_it_is_recorded() {
    #[derive(Serialize, Deserialize)]
    #[serde(tag = "held")]
    enum TagClash {
        Newtype(Holder<u8>),
    }
    #[derive(Serialize, Deserialize)]
    struct FlattenClash {
        held: u8,
        #[serde(flatten)]
        holder: Holder<u8>,
    }
    let holder = || Holder { held: 1, more: Vec::new() };
    assert_refused(&TagClash::Newtype(holder()), "two fields called `held`");
    assert_refused(&FlattenClash { held: 2, holder: holder() }, "two fields called `held`");
}

#[test]
fn a_value_that_its_type_cannot_read_is_refused_when_it_is_recorded() {
    #[derive(Serialize, Deserialize)]
    struct NoDefault {
        #[serde(skip_serializing_if = "Vec::is_empty")]
        units: Vec<u8>,
    }
    assert_refused(&NoDefault { units: Vec::new() }, "`units`");
    assert_eq!(refusals(&NoDefault { units: vec![1] }), [None, None, None]);
    assert_refused(&[Internal::Struct { held: u128::MAX }], "cannot read it back: at `[0]");
    assert_refused(&Untagged::Tuple(1, 7_u128), "cannot read it back");
    assert_refused(&Flattened { beside: 1_i128, holder: Holder { held: 1, more: Vec::new() } }, "i128");
}

#[test]
fn an_untagged_member_that_would_come_back_as_another_is_refused_when_it_is_recorded() {
    #[derive(Serialize, Deserialize)]
    #[serde(untagged)]
    enum Amount {
        Small(u8),
        Large(u32),
        Gold(u32),
    }
    assert_refused(&[Amount::Large(5)], "as another value");
    assert_refused(&Amount::Gold(300), "as another value");
    assert_eq!(refusals(&[Amount::Small(5), Amount::Large(300)]), [None, None, None]);
}

#[test]
fn borrowed_text_a_nan_and_a_flattened_hash_table_are_recorded() {
    #[derive(Serialize, Deserialize)]
    struct Spread {
        #[serde(flatten)]
        all: HashMap<String, f32>,
    }
    assert_eq!(refusals(&("cave", 7)), [None, None, None]);
    let all = (0..50).map(|n| (format!("k{n}"), f32::NAN)).collect();
    assert_eq!(refusals(&Spread { all }), [None, None, None]);
}

#[test]
fn a_hash_table_that_serde_hands_over_entry_by_entry_is_ordered() {
    #[derive(Serialize)]
    struct Spread<T> {
        #[serde(flatten)]
        all: T,
    }
    #[derive(Serialize)]
    #[serde(tag = "type")]
    enum Tagged<T> {
        All(T),
    }
    // Each new table has a random order, and two of this size all but never have the same.
    fn is_ordered<T: Serialize>(wrap: fn(HashMap<String, u8>) -> T) -> bool {
        let hash = || checksum(&wrap((0..50).map(|n| (format!("k{n}"), n)).collect())).unwrap();
        hash() != hash()
    }
    assert!(is_ordered(|all| Spread { all }));
    assert!(is_ordered(Tagged::All));
    assert!(is_ordered(|held| Spread { all: External::Struct { held } }));
    assert!(!is_ordered(|held| Spread { all: Holder { held, more: Vec::new() } }));
    assert!(!is_ordered(|held| Internal::Struct { held }));
}
