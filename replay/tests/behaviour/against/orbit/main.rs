//! A moon that turns while `thrust` is held. `sine.rs` builds it twice, and it needs no adapter.
//!
//! It calls the platform's sine, or with the argument `libm`, that crate's.

#[cfg(feature = "other-maths")]
mod other_maths;

/// Takes the place of the system's function when the game is linked, as another maths library would.
#[cfg(feature = "other-maths")]
#[unsafe(no_mangle)]
extern "C" fn sinf(angle: f32) -> f32 {
    other_maths::sine(angle)
}

#[derive(Default)]
struct Moon {
    thrust: bool,
    angle: f32,
    height: f32,
}

fn main() {
    let sine = if std::env::args().any(|word| word == "libm") { libm::sinf } else { f32::sin };
    let mut moon = Moon::default();
    for (id, request) in std::io::stdin().lines().map(Result::unwrap).enumerate() {
        let has = |words: &str| request.contains(words);
        let mut reply = String::new();
        if has(r#""op":"hello""#) {
            reply += r#","hello":{"version":1,"game":"orbit","can":["checksum","state"]}"#;
        } else if has(r#""op":"start""#) {
            moon = Moon::default();
        } else if has(r#""op":"step""#) {
            moon.thrust = has(r#""thrust":true"#) || moon.thrust && !has(r#""thrust":false"#);
            moon.angle += if moon.thrust { 0.01 } else { 0.0 };
            moon.height = sine(moon.angle);
        }
        if has(r#":"checksum""#) {
            reply += &format!(r#","checksum":{}"#, moon.height.to_bits());
        } else if has(r#":"state""#) {
            reply +=
                &format!(r#","state":{{"moon":{{"angle":{:?},"height":{:?}}}}}"#, moon.angle, moon.height);
        }
        println!(r#"{{"netinput":{id}{reply}}}"#);
    }
}
