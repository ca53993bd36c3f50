use std::fs;
use std::io::{self, Write};

use gridcast_formats::{self as formats, write_whole};

use crate::common::*;

#[test]
fn only_regular_files_are_read() {
    let folder = Folder::new();
    assert_refused(folder.path("gone.txt"), &["no such file"]);
    assert_refused(folder.path(""), &["a folder"]);
    assert_refused(folder.write("empty.tmx", ""), &["empty"]);
}

#[test]
fn a_format_is_known_without_its_extension() {
    let folder = Folder::new();
    for name in MAPS {
        let renamed = formats::load(folder.write("map", fs::read(fixture(name)).unwrap())).unwrap();
        assert_eq!(folder.saved(&renamed.world), folder.saved(&load(name).world), "{name}");
    }
}

#[test]
fn a_texture_past_the_limit_is_an_error_and_not_a_placeholder() {
    let folder = Folder::new();
    folder.write("wall.xpm", "P5 5000 1 255 ");
    assert_refused(folder.path("scene.cub"), &["line 2", "wall.xpm", "5000", "4096"]);
}

#[test]
fn a_failed_write_leaves_nothing_behind() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("out.txt");
    write_whole(&path, |file| file.write_all(b"old")).unwrap();
    let failed = write_whole(&path, |file| file.write_all(b"new").and(Err(io::Error::other("the disk is full"))));
    assert!(failed.unwrap_err().to_string().ends_with("out.txt: cannot be written: the disk is full"));
    assert_eq!((fs::read(&path).unwrap(), fs::read_dir(&folder).unwrap().count()), (b"old".to_vec(), 1));
}

#[test]
fn a_written_file_has_the_usual_permissions() {
    let folder = Folder::new();
    write_whole(folder.path("ours"), |_| Ok(())).unwrap();
    let [ours, usual] = [folder.path("ours"), folder.write("usual", "")].map(|path| fs::metadata(path).unwrap());
    assert_eq!(ours.permissions(), usual.permissions());
}

#[cfg(unix)]
#[test]
fn writing_through_a_link_keeps_the_link() {
    let folder = Folder::new();
    std::os::unix::fs::symlink(folder.path("cellar.txt"), folder.path("link")).unwrap();
    write_whole(folder.path("link"), |file| file.write_all(b"new")).unwrap();
    assert_eq!(fs::read(folder.path("cellar.txt")).unwrap(), b"new");
}

#[cfg(unix)]
#[test]
fn a_link_to_no_file_is_written_through_or_refused_but_never_replaced() {
    let folder = Folder::new();
    for (link, target) in [("first", "second"), ("second", "new"), ("lost", "absent/new"), ("circle", "circle")] {
        std::os::unix::fs::symlink(target, folder.path(link)).unwrap();
    }
    for (link, is_written) in [("first", true), ("lost", false), ("circle", false)] {
        assert_eq!(write_whole(folder.path(link), |file| file.write_all(b"new")).is_ok(), is_written);
        assert!(folder.path(link).is_symlink());
    }
    assert_eq!(fs::read(folder.path("new")).unwrap(), b"new");
}

#[test]
fn a_read_only_file_is_not_replaced() {
    let folder = Folder::new();
    let path = folder.write("kept", "old");
    let mut permissions = fs::metadata(&path).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(&path, permissions).unwrap();
    assert!(write_whole(&path, |file| file.write_all(b"new")).unwrap_err().to_string().ends_with("it is read-only"));
    assert_eq!(fs::read(path).unwrap(), b"old");
}
