//! The library's calls, made as C would make them. `test.sh` runs the programs that are in C and C++.

mod rollbacks;
mod states;
mod tables;
