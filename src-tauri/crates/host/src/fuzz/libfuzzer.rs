//! The functions that libFuzzer calls.
#![allow(unsafe_code, non_snake_case)]

use std::cell::RefCell;
use std::ffi::{c_int, c_uint};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::{env, fs, panic, process, slice};

use fastrand::Rng;

use super::mutator::Mutator;
use super::{TARGETS, Target, in_repository, texts};

struct Run {
    check: fn(&[u8]) -> bool,
    mutator: Mutator,
    findings: PathBuf,
}

static RUN: LazyLock<Run> = LazyLock::new(|| {
    let name = env::var("MIDCALL_FUZZ_TARGET").unwrap_or_default();
    let Some(Target { check, seeds, sources, .. }) = TARGETS.into_iter().find(|target| target.name == name) else {
        eprintln!("There is no target `{name}`. The targets are: {}.", TARGETS.map(|target| target.name).join(", "));
        process::exit(2);
    };
    let (folder, seeds) = (in_repository("target/fuzz").join(name), seeds());
    for (index, seed) in seeds.iter().enumerate() {
        write(&folder.join(format!("corpus/seed-{index}")), seed.as_bytes());
    }
    Run { check, mutator: Mutator::new(&seeds, &texts(sources, "")), findings: folder.join("findings") }
});

thread_local! {
    /// The place and the message of the last panic.
    static PANIC: RefCell<(String, String)> = RefCell::default();
}

unsafe extern "C" {
    fn LLVMFuzzerMutate(data: *mut u8, size: usize, room: usize) -> usize;
}

#[cfg_attr(feature = "fuzzing", unsafe(no_mangle))]
extern "C" fn LLVMFuzzerInitialize() -> c_int {
    LazyLock::force(&RUN);
    panic::set_hook(Box::new(|panic| {
        let place = panic.location().map(|place| (Path::new(place.file()).iter().rev().take(2), place.line()));
        let place = place.map(|(names, line)| {
            names.fold(line.to_string(), |place, name| format!("{}-{place}", name.to_string_lossy()))
        });
        PANIC.set((place.unwrap_or_default(), panic.to_string()));
    }));
    0
}

/// A panic does not end the run, or the easiest fault would hide the others. Each place keeps its shortest input.
#[cfg_attr(feature = "fuzzing", unsafe(no_mangle))]
unsafe extern "C" fn LLVMFuzzerTestOneInput(data: *const u8, size: usize) -> c_int {
    // SAFETY: libFuzzer passes a buffer of `size` bytes, which is never null.
    let input = unsafe { slice::from_raw_parts(data, size) };
    if panic::catch_unwind(|| (RUN.check)(input)).is_err() {
        let (place, message) = PANIC.take();
        let file = RUN.findings.join(&place);
        if !fs::metadata(&file).is_ok_and(|known| known.len() <= size as u64) {
            write(&file, input);
            write(&RUN.findings.join(format!("{place}.log")), message.as_bytes());
        }
    }
    0
}

#[cfg_attr(feature = "fuzzing", unsafe(no_mangle))]
unsafe extern "C" fn LLVMFuzzerCustomMutator(data: *mut u8, size: usize, room: usize, seed: c_uint) -> usize {
    // SAFETY: libFuzzer passes a buffer of at least `size` and `room` bytes, of which `size` hold the input.
    unsafe {
        let mutated = RUN.mutator.mutate(slice::from_raw_parts(data, size), &mut Rng::with_seed(seed.into()));
        match mutated.filter(|mutated| mutated.len() <= room) {
            Some(mutated) => {
                data.copy_from_nonoverlapping(mutated.as_ptr(), mutated.len());
                mutated.len()
            }
            None => LLVMFuzzerMutate(data, size, room),
        }
    }
}

fn write(path: &Path, bytes: &[u8]) {
    let written = path.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| fs::write(path, bytes));
    written.unwrap_or_else(|error| panic!("{}: {error}", path.display()));
}
