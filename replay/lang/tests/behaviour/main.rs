//! Each rule of the game language, through the public interface.

mod arithmetic;
mod declarations;
mod entities;
mod errors;
mod expressions;
mod input;
mod limits;
mod manual;
mod math;
mod running;
mod saving;
mod statements;
mod subset;
mod systems;
mod views;
