//! Why a packet or a tick is refused.

/// A packet that was refused, or a tick that cannot be sent. Either way nothing has changed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum WireError {
    /// The packet ends in the middle of something.
    #[error("the packet is cut short")]
    Truncated,
    /// The packet says something that no endpoint would.
    #[error("the packet is malformed: {0}")]
    Malformed(&'static str),
    /// Too much has been received and not taken. The sender will repeat the packet.
    #[error("too many received ticks are waiting to be taken")]
    Backlog,
    /// The tick that was pushed cannot be carried.
    #[error("the tick cannot be sent: {0}")]
    Unsendable(&'static str),
}
