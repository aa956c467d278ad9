//! Flags whose value is one of a library's enum.

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};

/// Parses one of these names. Each is listed with its value and its line in `--help`.
pub fn one_of<T: Copy + Send + Sync>(
    choices: &'static [(&'static str, T, &'static str)],
) -> impl TypedValueParser<Value = T> {
    let names = choices.iter().map(|&(name, _, help)| PossibleValue::new(name).help(help));
    PossibleValuesParser::new(names).map(|written| {
        choices.iter().find(|choice| choice.0 == written).expect("clap has checked the name").1
    })
}
