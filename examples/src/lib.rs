//! Small games that show each way of using netinput.

pub mod coins;
pub mod sumo;
pub mod vault;
