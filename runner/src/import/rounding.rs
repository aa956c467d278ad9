//! Noticing a JSON writer that rounds floats, whose log no game can replay exactly.

use std::collections::HashSet;

use netinput_formats::input::Kind;
use netinput_formats::trace::Trace;

/// How many changes of each field are looked at.
const CHANGES: usize = 1000;
/// How many different floats must stop at the same digit. Fewer than one in ten does so by chance.
const WITNESSES: usize = 5;

/// A sentence for a trace whose inputs seem to have lost their last digits on their way into a log.
///
/// A 64-bit float takes up to 17 digits. Lua's writers keep 14, and some others 15.
pub fn rounding_note(trace: &Trace) -> Option<String> {
    let fields = trace.header.input.fields();
    let columns = trace.body.inputs.columns().filter(|&(_, field, _)| fields[field].kind == Kind::F64);
    let floats: HashSet<_> =
        columns.flat_map(|(.., column)| column.stream().take(CHANGES).map(|change| change.word)).collect();
    let digits = |float: f64| {
        format!("{float:e}").bytes().take_while(|&byte| byte != b'e').filter(u8::is_ascii_digit).count()
    };
    let lengths: Vec<usize> = floats.into_iter().map(|word| digits(word.f64())).collect();
    let most = lengths.iter().copied().max().filter(|most| (14..=15).contains(most))?;
    (lengths.iter().filter(|&&length| length == most).count() >= WITNESSES).then(|| {
        format!(
            "no float in the inputs has more than {most} digits, so the game's JSON writer seems to round \
             them, and a replay is then not given what the match was. Write floats with 17 digits, as \
             `%.17g` does, or round each input before the game reads it."
        )
    })
}
