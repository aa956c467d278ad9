//! Writing a file whole or not at all.

use std::io::Write;

use netinput_formats::output::{self, Existing};

#[test]
fn a_file_has_no_name_until_it_is_whole_so_that_a_kill_leaves_no_draft() {
    let folder = tempfile::tempdir().unwrap();
    let files = || std::fs::read_dir(folder.path()).unwrap().count();
    let path = folder.path().join("t.ron");
    let mut file = output::write(&path, Existing::Refuse, |out| {
        out.write_all(b"begun")?;
        out.flush()?;
        assert_eq!(files(), 0);
        Ok(())
    })
    .unwrap();
    file.write_all(b" and ended").unwrap();
    assert_eq!(files(), 1);
    assert_eq!(std::fs::read(&path).unwrap(), b"begun and ended");
}
