//! The netinput game language, from source text to a sandboxed, running world.
