//! Runs the target that `MIDCALL_FUZZ_TARGET` names. Start it with `cargo xtask fuzz`.
#![no_main]

use std::sync::LazyLock;

use libfuzzer_sys::{fuzz_mutator, fuzz_target, fuzzer_mutate};
use midcall_host::fuzz::{Fuzzer, Target, listed_seeds};

const ABOVE_THE_HOST: [Target; 2] = [
    Target {
        name: "wrapper",
        check: midcall_gateway::fuzz_wrapper,
        seeds: || listed_seeds("wrapper"),
        sources: &["src-tauri/crates/gateway/src/wrap"],
    },
    Target {
        name: "agents",
        check: midcall_chat::fuzz_agents,
        seeds: || listed_seeds("agents"),
        sources: &["src-tauri/crates/chat/src/agent", "tests/fuzz/agents.txt"],
    },
];

static FUZZER: LazyLock<Fuzzer> =
    LazyLock::new(|| Fuzzer::start(&std::env::var("MIDCALL_FUZZ_TARGET").unwrap_or_default(), &ABOVE_THE_HOST));

fuzz_target!(init: LazyLock::force(&FUZZER), |input: &[u8]| FUZZER.check(input));

fuzz_mutator!(|data: &mut [u8], size: usize, room: usize, seed: u32| {
    match FUZZER.mutate(&data[..size], seed) {
        Some(mutated) if mutated.len() <= room => {
            data[..mutated.len()].copy_from_slice(&mutated);
            mutated.len()
        }
        _ => fuzzer_mutate(data, size, room),
    }
});
