//! A network in memory, which delays, reorders and loses packets.

use std::cell::RefCell;
use std::ops::RangeInclusive;
use std::rc::Rc;

use ggrs::{Message, NonBlockingSocket};

/// What lies between some sockets. Its time passes in frames.
#[derive(Clone)]
pub struct Network(Rc<RefCell<Wires>>);

/// One address on a [`Network`].
pub struct Socket {
    address: usize,
    network: Network,
}

struct Wires {
    delay: RangeInclusive<u64>,
    loss: f32,
    rng: fastrand::Rng,
    frame: u64,
    packets: Vec<Packet>,
}

struct Packet {
    from: usize,
    to: usize,
    due: u64,
    message: Message,
}

impl Network {
    /// A network that takes `delay` frames, and loses a share of its packets from 0 to 1.
    pub fn new(delay: RangeInclusive<u64>, loss: f32) -> Self {
        let wires = Wires { delay, loss, rng: fastrand::Rng::with_seed(1), frame: 0, packets: Vec::new() };
        Self(Rc::new(RefCell::new(wires)))
    }

    /// A socket at this address.
    pub fn socket(&self, address: usize) -> Socket {
        Socket { address, network: self.clone() }
    }

    /// Lets one frame pass.
    pub fn pass_frame(&self) {
        self.0.borrow_mut().frame += 1;
    }
}

impl NonBlockingSocket<usize> for Socket {
    fn send_to(&mut self, message: &Message, to: &usize) {
        let wires = &mut *self.network.0.borrow_mut();
        if wires.rng.f32() >= wires.loss {
            let due = wires.frame + wires.rng.u64(wires.delay.clone());
            wires.packets.push(Packet { from: self.address, to: *to, due, message: message.clone() });
        }
    }

    fn receive_all_messages(&mut self) -> Vec<(usize, Message)> {
        let wires = &mut *self.network.0.borrow_mut();
        let arrived =
            wires.packets.extract_if(.., |packet| packet.to == self.address && packet.due <= wires.frame);
        arrived.map(|packet| (packet.from, packet.message)).collect()
    }
}
