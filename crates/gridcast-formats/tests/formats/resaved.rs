//! Files as other editors and systems save them.

use gridcast_formats as formats;

use crate::common::*;

fn assert_same(name: &str, forms: impl IntoIterator<Item = Vec<u8>>) {
    let folder = Folder::new();
    let clean = load(name);
    for form in forms {
        let shown = String::from_utf8_lossy(&form);
        let loaded =
            formats::load(folder.write(&name.to_uppercase(), &form)).unwrap_or_else(|error| panic!("{error}\n{shown}"));
        let [found, expected] = [&loaded, &clean].map(|map| {
            // Blank lines above move the line that a warning names.
            let warnings =
                map.warnings.iter().map(|text| text.trim_start_matches("line ").trim_start_matches(char::is_numeric));
            (folder.saved(&map.world), Vec::from_iter(warnings))
        });
        assert_eq!(found, expected, "{shown}");
    }
}

#[test]
fn line_ends_and_byte_order_marks_change_nothing() {
    for name in MAPS.into_iter().filter(|name| !name.ends_with("png")) {
        let text = text(name);
        let forms = [
            text.replace('\n', "\r\n"),
            text.replace('\n', "\r"),
            format!("\u{feff}{text}"),
            format!("\n\n{text}\n\n"),
        ];
        let utf_16 = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
        assert_same(name, forms.map(String::into_bytes).into_iter().chain([text.trim_end().into(), utf_16]));
    }
}

#[test]
fn blank_rows_and_trailing_spaces_change_nothing() {
    for name in MAPS.into_iter().filter(|name| !name.ends_with("png") && !name.ends_with("toml")) {
        assert_same(name, ["\n\n", " \t\n"].map(|end| text(name).replace('\n', end).into_bytes()));
    }
}

#[test]
fn letter_case_changes_nothing() {
    for name in ["cellar.txt", "cellar.map", "scene.cub"] {
        assert_same(name, [text(name).to_lowercase().into_bytes()]);
    }
    assert_same("cellar.map", [text("cellar.map").to_uppercase().into_bytes()]);
}

#[test]
fn separators_change_nothing() {
    assert_same(
        "cellar.csv",
        [";", "\t", " ", ", ", " | "].map(|mark| text("cellar.csv").replace(',', mark).into_bytes()),
    );
}

#[test]
fn an_xpm_can_have_any_line_ends() {
    let (folder, clean) = (Folder::new(), formats::load_texture(fixture("wall.xpm")));
    for end in ["\r\n", "\r"] {
        assert_eq!(
            formats::load_texture(folder.write("wall.xpm", format!("\u{feff}{}", text("wall.xpm").replace('\n', end)))),
            clean
        );
    }
}
