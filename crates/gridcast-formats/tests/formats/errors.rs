//! What an error tells a program, beside its message.

use std::error::Error as _;
use std::io;

use gridcast_core::{Error, ErrorKind, World};
use gridcast_formats as formats;

use crate::common::*;

fn io_kind(error: &Error) -> Option<io::ErrorKind> {
    Some(error.source()?.downcast_ref::<io::Error>()?.kind())
}

#[test]
fn a_missing_file_is_told_from_an_unreadable_and_a_bad_one() {
    let folder = Folder::new();
    let gone = formats::load(folder.path("gone.txt")).unwrap_err();
    assert_eq!((gone.kind(), gone.line(), io_kind(&gone)), (ErrorKind::NotFound, None, Some(io::ErrorKind::NotFound)));
    assert_eq!(gone.path(), Some(&*folder.path("gone.txt")));
    assert_eq!(gone, gone.clone());
    assert_eq!(formats::load(folder.path("")).unwrap_err().kind(), ErrorKind::Io);
    assert_eq!(formats::load_texture(folder.path("gone.png")).unwrap_err().kind(), ErrorKind::NotFound);
    let bad = formats::load_texture(folder.write("cut.png", b"\x89PNG\r\n\x1a\n")).unwrap_err();
    assert!(bad.kind() == ErrorKind::Malformed && bad.source().unwrap().is::<image::ImageError>());
    let unwritten = formats::save(&World::new(1, 1).unwrap(), folder.path("gone/level.toml")).unwrap_err();
    assert_eq!((unwritten.kind(), io_kind(&unwritten)), (ErrorKind::NotFound, Some(io::ErrorKind::NotFound)));
    let argument = World::new(0, 1).unwrap_err();
    assert_eq!((argument.kind(), argument.path(), argument.line()), (ErrorKind::Invalid, None, None));
}

#[test]
fn every_format_gives_the_line() {
    let folder = Folder::new();
    let cases = [
        ("a.toml", "version = 1\ngrid = '.'\ntime = ]", 3),
        ("b.toml", "version = 1\ngrid = '.'\n[legend.x]\nname = 'x'\nemissive = 7", 5),
        ("c.toml", "version = 1\ngrid = '''\n..\n.?\n'''", 4),
        ("a.csv", "1,1,1\n1,0.5,1", 2),
        ("a.map", "type octile\nheight 1\nwidth 2\nmap\n.?", 5),
        ("a.cub", "NO a.xpm\nF 1,2\n111", 2),
        ("a.yaml", "image: a.pgm\nresolution: none", 2),
        ("b.yaml", "image: a.pgm\nresolution: 1\norigin: 7", 3),
        ("a.tmx", "<map>\n<layer>\n</map>", 3),
        (
            "b.tmx",
            "<map width='2' height='1' tilewidth='8' tileheight='8'>\n<layer>\n<data encoding='csv'>1,x</data></layer></map>",
            3,
        ),
        ("a.tmj", "{\n\"tilewidth\": \"wide\"}", 2),
        ("a.ldtk", "{\n\n\"defs\": 7}", 3),
    ];
    for (name, text, line) in cases {
        let error = formats::load(folder.write(name, text)).unwrap_err();
        assert_eq!(
            (error.kind(), error.path(), error.line()),
            (ErrorKind::Malformed, Some(&*folder.path(name)), Some(line)),
            "{error}"
        );
    }
    let parsed = formats::parse_level(cases[0].1).unwrap_err();
    assert!((parsed.kind(), parsed.path(), parsed.line()) == (ErrorKind::Malformed, None, Some(3)), "{parsed:?}");
}

#[test]
fn a_fault_in_a_part_names_that_part() {
    let folder = Folder::new();
    folder.write("sheet.tsx", "<tileset>\n<image>\n</tileset>");
    folder.write("sheet.tsj", "{\n\n]");
    let error = formats::load(folder.path("keep.tmx")).unwrap_err();
    assert!(
        error.path().unwrap().file_stem().unwrap() == "sheet" && error.line() == Some(3) && error.source().is_some(),
        "{error:?}"
    );
    let error = formats::load(folder.edit("office.yaml", "office.pgm", "gone.pgm")).unwrap_err();
    assert_eq!(
        (error.kind(), error.path(), error.line()),
        (ErrorKind::NotFound, Some(&*folder.path("gone.pgm")), None)
    );
}
