//! libFuzzer, on the target of src/fuzz.rs that `JUDGE_FUZZ_TARGET` names.
#![no_main]

use std::sync::LazyLock;

use judge::fuzz::{TARGETS, Target};

static TARGET: LazyLock<Target> = LazyLock::new(|| {
    let wanted = std::env::var("JUDGE_FUZZ_TARGET").unwrap_or_default();
    TARGETS.iter().find(|(name, _)| *name == wanted).expect("JUDGE_FUZZ_TARGET names no target").1
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| TARGET(bytes));
