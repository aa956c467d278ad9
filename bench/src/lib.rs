//! Times netinput beside its peers and baselines.
