use super::samples::*;
use crate::common::*;

const TITLE: &str = ">Salt &amp; pepper";

#[test]
fn entities_stand_for_their_characters() {
    assert_eq!(open("entities.tmx").world.properties()["title"].as_text(), Some("Salt & pepper\n1 < 2"));
}

#[test]
fn text_and_attributes_keep_every_character_however_it_is_written() {
    const SYMBOLS: [(char, &str); 8] = [
        ('&', "&amp;"),
        ('<', "&lt;"),
        ('>', "&gt;"),
        ('"', "&quot;"),
        ('\'', "&apos;"),
        (' ', " "),
        ('\n', "&#10;"),
        ('𝄞', "𝄞"),
    ];
    for seed in 0..40 {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut wanted = String::new();
        let mut attribute = String::new();
        let mut text = String::new();
        for _ in 0..random.usize(1..8) {
            let (symbol, usual) = random.choice(SYMBOLS).unwrap();
            let code = u32::from(symbol);
            let forms =
                [usual.to_owned(), format!("&#{code};"), format!("&#x{code:X};"), format!("<![CDATA[{symbol}]]>")];
            wanted.push(symbol);
            attribute += &forms[random.usize(..3)];
            text += &forms[random.usize(..4)];
        }
        let both = format!(r#">{text}</property><property name="b" value="{attribute}"/><property name="c">"#);
        let world = changed("entities.tmx", &[(TITLE, &both)]).world;
        assert_eq!(["title", "b"].map(|name| world.properties()[name].as_text()), [Some(&*wanted); 2], "{both}");
    }
}

#[test]
fn an_entity_that_xml_lacks_is_refused() {
    let folder = Folder::new();
    for entity in ["&nbsp;", "&#xD800;", "&#;"] {
        assert_refused(write_changed(&folder, "entities.tmx", &[("&lt;", entity)]), &["line 4", entity]);
    }
}
