//! States as checksums and as trees.

use std::collections::{BTreeMap, HashMap, HashSet, VecDeque};

use indexmap::{IndexMap, IndexSet};
use netinput_formats::Value;
use netinput_formats::state::StateRules;
use netinput_recorder::bridge::{
    checksum, from_value, matches_format_1, own_checksum, state_value, to_value,
};
use proptest::prelude::*;
use serde::ser::SerializeMap;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
enum Order {
    Hold,
    Walk(i8, i8),
    Attack { target: u64 },
    Say(String),
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct World {
    by_id: HashMap<i32, HashSet<u8>>,
    by_cell: HashMap<(u8, u8), Vec<u8>>,
    orders: Vec<Order>,
    maybe: Option<Option<u8>>,
    wide: (u128, i128),
    #[serde(default, skip_serializing_if = "Option::is_none")]
    rare: Option<char>,
}

/// Small ranges, so that two worlds are often nearly the same.
fn worlds() -> impl Strategy<Value = World> {
    use prop::collection::{hash_map, hash_set, vec};
    let order = prop_oneof![
        Just(Order::Hold),
        (-1..1_i8, -1..1_i8).prop_map(|(x, y)| Order::Walk(x, y)),
        prop_oneof![Just(0), Just(u64::MAX)].prop_map(|target| Order::Attack { target }),
        "[a\"é]{0,2}".prop_map(Order::Say),
    ];
    let by_id = hash_map(-3..3, hash_set(0..6_u8, 0..4), 0..4);
    let by_cell = hash_map((0..2_u8, 0..3_u8), vec(0..2_u8, 0..3), 0..4);
    (
        by_id,
        by_cell,
        vec(order, 0..3),
        any::<Option<Option<u8>>>(),
        any::<(u128, i128)>(),
        any::<Option<char>>(),
    )
        .prop_map(|(by_id, by_cell, orders, maybe, wide, rare)| World {
            by_id,
            by_cell,
            orders,
            maybe,
            wide,
            rare,
        })
}

fn shown(state: &impl Serialize) -> Value {
    state_value(state, StateRules::CURRENT).unwrap()
}

fn same(a: &impl Serialize, b: &impl Serialize) -> bool {
    let same_checksum = checksum(a).unwrap() == checksum(b).unwrap();
    assert_eq!(same_checksum, shown(a) == shown(b), "the checksum and the tree disagree");
    same_checksum
}

proptest! {
    #![proptest_config(crate::seeded(5))]

    #[test]
    fn a_state_comes_back_from_its_tree_and_hashes_the_same_in_its_new_hash_tables(world in worlds()) {
        let back: World = from_value(&to_value(&world).unwrap()).unwrap();
        prop_assert_eq!(&back, &world);
        prop_assert!(same(&back, &world));
    }

    #[test]
    fn what_format_1_stored_comes_back_and_matches_todays_value(world in worlds()) {
        let old = state_value(&world, StateRules::Format1).unwrap();
        prop_assert_eq!(&from_value::<World>(&old).unwrap(), &world);
        prop_assert!(matches_format_1(&old, &to_value(&world).unwrap()) && matches_format_1(&old, &shown(&world)));
    }

    #[test]
    fn a_change_to_any_one_field_changes_the_checksum(world in worlds(), other in worlds()) {
        let base = || world.clone();
        for changed in [
            World { by_id: other.by_id, ..base() },
            World { by_cell: other.by_cell, ..base() },
            World { orders: other.orders, ..base() },
            World { maybe: other.maybe, ..base() },
            World { rare: other.rare, ..base() },
        ] {
            prop_assert_eq!(same(&changed, &world), changed == world);
        }
    }
}

#[test]
fn order_counts_in_everything_but_a_hash_table() {
    fn is_unordered<C: Serialize + FromIterator<T>, T>(item: fn(u8) -> T) -> bool {
        same(&(0..100).map(item).collect::<C>(), &(0..100).rev().map(item).collect::<C>())
    }
    assert!(is_unordered::<HashSet<_>, _>(|n| n));
    assert!(is_unordered::<HashMap<_, _>, _>(|n| (n, n)));
    assert!(!is_unordered::<IndexSet<_>, _>(|n| n));
    assert!(!is_unordered::<IndexMap<_, _>, _>(|n| (n, n)));
    assert!(!is_unordered::<IndexMap<_, _>, _>(|n| ((n, n), n)));
}

#[test]
fn a_map_that_shows_no_iterator_and_a_chain_that_starts_in_a_hash_table_are_ordered() {
    struct ByEntry([u8; 2]);
    impl Serialize for ByEntry {
        fn serialize<S: serde::Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
            let mut map = to.serialize_map(None)?;
            self.0.iter().try_for_each(|key| map.serialize_entry(key, &()))?;
            map.end()
        }
    }
    struct Chained([u8; 2]);
    impl Serialize for Chained {
        fn serialize<S: serde::Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
            to.collect_seq(HashSet::new().into_iter().chain(self.0))
        }
    }
    assert!(!same(&ByEntry([1, 2]), &ByEntry([2, 1])));
    assert!(!same(&Chained([1, 2]), &Chained([2, 1])));
}

#[test]
fn format_1_matches_a_set_in_any_order_and_a_list_only_in_its_own() {
    let old = |items: [u8; 3]| state_value(&items, StateRules::Format1).unwrap();
    assert!(matches_format_1(&old([1, 2, 3]), &shown(&IndexSet::from([3, 1, 2]))));
    assert!(!matches_format_1(&old([1, 2, 3]), &shown(&IndexSet::from([3, 1, 4]))));
    assert!(!matches_format_1(&old([2, 1, 3]), &shown(&[3, 1, 2])));
}

#[test]
fn a_hash_tables_items_stay_unordered_through_an_iterator_adapter() {
    struct Doubled(HashSet<u32>);
    impl Serialize for Doubled {
        fn serialize<S: serde::Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
            to.collect_seq(self.0.iter().copied().map(|n| 2 * n))
        }
    }
    assert!(same(&Doubled((0..100).collect()), &Doubled((0..100).collect())));
}

#[test]
fn a_lists_order_counts_even_when_it_holds_sets() {
    assert!(!same(&vec![1, 2], &vec![2, 1]));
    assert!(!same(&VecDeque::from([1, 2]), &VecDeque::from([2, 1])));
    let [a, b] = [1, 2].map(|n| HashSet::from([n]));
    assert!(!same(&vec![&a, &b], &vec![&b, &a]));
    assert!(!same(&VecDeque::from([&a, &b]), &VecDeque::from([&b, &a])));
}

#[test]
fn moving_data_across_a_boundary_changes_the_checksum() {
    assert!(!same(&(vec![1], Vec::<i32>::new()), &(Vec::<i32>::new(), vec![1])));
    assert!(!same(&(Vec::<u32>::new(), Some(0_u32)), &(vec![0_u32], None::<u32>)));
    assert!(!same(&("ab", "c"), &("a", "bc")));
    assert!(!same(&HashMap::from([(1, 2), (3, 4)]), &HashMap::from([(1, 4), (3, 2)])));
    assert!(!same(&(HashSet::from([1]), HashSet::from([2])), &(HashSet::from([2]), HashSet::from([1]))));
}

#[test]
fn every_part_of_a_large_state_counts_and_comes_back() {
    type Large = (Vec<u128>, [[[u64; 32]; 32]; 3], String, HashSet<Vec<u32>>);
    let grid = std::array::from_fn(|a| std::array::from_fn(|b| std::array::from_fn(|c| (a * b + c) as u64)));
    let large: Large =
        ((0..3000).collect(), grid, "long ".repeat(9000), [(0..9000).collect(), vec![1]].into());
    assert!(from_value::<Large>(&to_value(&large).unwrap()).unwrap() == large);
    for index in (0..3000).step_by(293) {
        let (mut in_list, mut in_grid) = (large.clone(), large.clone());
        in_list.0[index] += 1;
        in_grid.1[index / 1024][index / 32 % 32][index % 32] += 1;
        assert!(
            [in_list, in_grid].iter().all(|changed| checksum(changed).unwrap() != checksum(&large).unwrap())
        );
    }
}

#[test]
fn the_widest_fields_side_by_side_come_back() {
    let wide: [[u128; 32]; 32] =
        std::array::from_fn(|a| std::array::from_fn(|b| u128::MAX - (32 * a + b) as u128));
    assert_eq!(from_value::<[[u128; 32]; 32]>(&to_value(&wide).unwrap()).unwrap(), wide);
}

#[test]
fn all_nans_are_equal_and_the_two_zeros_are_not() {
    assert!(same(&(f32::NAN, f64::NAN), &(f32::from_bits(0xffc0_1234), f64::from_bits(u64::MAX))));
    assert!(!same(&0.0_f32, &-0.0_f32));
    assert!(!same(&f32::NAN, &f32::INFINITY));
}

#[test]
fn a_tree_names_its_fields_and_sorts_keys_as_numbers() {
    let world = World {
        by_id: HashMap::from([(10, HashSet::from([3, 1, 2])), (9, HashSet::new())]),
        orders: vec![Order::Hold, Order::Attack { target: 7 }],
        ..World::default()
    };
    let tree = shown(&world);
    assert_eq!(tree.at("by_id").unwrap().to_string(), "{9: [], 10: [1, 2, 3]}");
    assert_eq!(tree.at("orders[0]"), Some(&"Hold".into()));
    assert_eq!(tree.at("orders[1].Attack.target"), Some(&Value::Int(7)));
}

#[test]
fn a_tree_that_does_not_fit_is_refused_by_path() {
    let tree = to_value(&BTreeMap::from([("ships", [BTreeMap::from([("hp", 300)])])])).unwrap();
    let error = from_value::<BTreeMap<String, Vec<BTreeMap<String, u8>>>>(&tree).unwrap_err().to_string();
    assert!(error.starts_with("at `ships[0].hp`") && error.contains("300"), "{error}");
}

#[test]
fn a_value_nested_past_the_limit_is_refused() {
    #[derive(Serialize)]
    struct Chain(Vec<Chain>);
    let chain = |depth| (0..depth).fold(Chain(Vec::new()), |inner, _| Chain(vec![inner]));
    assert!(to_value(&chain(90)).is_ok());
    assert!(to_value(&chain(120)).unwrap_err().to_string().contains("nests deeper"));
}

#[test]
fn both_halves_of_a_games_own_checksum_count() {
    assert_eq!(own_checksum(7).0, 7);
    let all: HashSet<_> = [7, 7 << 64, 7 << 64 | 7, 8 << 64 | 7, 0].map(own_checksum).into();
    assert_eq!(all.len(), 5);
}
