//! The fuzzer, which `cargo xtask fuzz` builds. libFuzzer supplies `main`, and calls the host's `fuzz` module.
#![no_main]

use midcall_host as _;
