//! Packets that carry inputs and commands over a link that loses, repeats and reorders them.
//!
//! An [`Endpoint`] sends each tick as its changes against the tick before, and repeats it in every
//! packet until it is acknowledged. A tick with no change costs nothing but its place in a count.
//! The endpoint owns no socket and no clock. It does not encrypt or authenticate.
//!
//! ```
//! use netinput_formats::game::Interface;
//! use netinput_formats::input::{Field, Kind, Schema, Word};
//! use netinput_formats::wire::Endpoint;
//! use netinput_formats::{PlayerId, Slot, Tick};
//!
//! let input = Schema::new(vec![Field::new("jump", Kind::Bool)])?;
//! let interface = Interface { input, ..Interface::default() };
//! let [left, right] = [PlayerId::new(0)?, PlayerId::new(1)?].map(Slot::Player);
//! let mut at_left = Endpoint::new(&interface, Tick(0), [left]);
//! let mut at_right = Endpoint::new(&interface, Tick(0), [right]);
//! let (to_right, to_left) = (at_left.connect([right]), at_right.connect([left]));
//!
//! at_left.push(|_| &[Word(1)], &[])?;
//! let mut packets = Vec::new();
//! at_left.send(to_right, |packet| packets.push(packet.to_vec()));
//!
//! at_right.receive(to_left, &packets[0])?;
//! let tick = at_right.take(to_left).expect("tick 0 has arrived");
//! assert!(tick.inputs().all(|(slot, input)| slot == left && input[0].bool()));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod bits;
mod endpoint;
mod error;
mod inbox;
mod message;
mod outbox;
mod scalar;
mod sizes;

pub use endpoint::{Endpoint, Remote};
pub use error::WireError;
pub use inbox::Received;
pub use message::{Envelope, Message};
pub use outbox::Traffic;
pub use sizes::{PACKET_BYTES, PACKET_TICKS, TICK_BYTES};
