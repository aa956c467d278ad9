//! Controls, input schemas, state trees, traces and packets of netinput.
