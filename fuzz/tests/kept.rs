//! The fuzzers' seeds, and each input that once found a fault.

use std::path::Path;

#[test]
fn seeds_are_accepted_and_no_kept_input_panics() {
    for (name, target) in netinput_fuzz::TARGETS {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("inputs").join(name);
        let files: Vec<_> = folder.read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
        assert!(!files.is_empty(), "{name} has no inputs");
        for file in files {
            println!("{}", file.display());
            let accepted = target(&std::fs::read(&file).unwrap()).is_some();
            assert!(accepted || file.extension().is_some_and(|end| end == "fault"));
        }
    }
}
