//! XPM images as tools really write them. The decoder is strict about the C around the strings, so
//! it is given the strings again in the one form that it takes.

const HEAD: &[u8] = b"/* XPM */\nstatic char *image[] = {\n";

pub fn is_xpm(bytes: &[u8]) -> bool {
    let start = String::from_utf8_lossy(&bytes[..bytes.len().min(256)]);
    let start = start.trim_start_matches(|symbol: char| symbol == '\u{feff}' || symbol.is_whitespace());
    start.starts_with("/*") && start.contains("XPM") || start.starts_with("static ")
}

pub fn tidy(bytes: &[u8]) -> Vec<u8> {
    let mut strings = strings(bytes);
    let values = String::from_utf8_lossy(strings.next().unwrap_or_default());
    // A hot spot and extensions may follow the four numbers.
    let values: Vec<&str> = values.split_whitespace().take(4).collect();
    let [rows, colours, key_length] =
        [1, 2, 3].map(|index| values.get(index).and_then(|value| value.parse().ok()).unwrap_or(0));
    let mut tidy = HEAD.to_vec();
    let mut push = |parts: &[&[u8]]| {
        tidy.push(b'"');
        parts.iter().for_each(|part| tidy.extend_from_slice(part));
        tidy.extend_from_slice(b"\",\n");
    };
    push(&[values.join(" ").as_bytes()]);
    for entry in strings.by_ref().take(colours) {
        let (key, colour) = entry.split_at(entry.len().min(key_length));
        push(&[key, b" c ", best_colour(&String::from_utf8_lossy(colour)).as_bytes()]);
    }
    strings.take(rows).for_each(|row| push(&[row]));
    tidy.truncate(tidy.len() - ",\n".len());
    tidy.extend_from_slice(b"\n};\n");
    tidy
}

/// An entry gives a colour for each kind of display. The result is one word, since the decoder
/// panics on an unknown name with anything but letters and digits in it.
fn best_colour(entry: &str) -> String {
    const DISPLAYS: [&str; 5] = ["c", "g", "g4", "m", "s"];
    let entry = entry.to_lowercase().replace("#none", "none");
    let display = DISPLAYS.into_iter().find(|&display| entry.split_whitespace().any(|word| word == display));
    let words = entry.split_whitespace().skip_while(|&word| Some(word) != display).skip(1);
    let colour: String = words.take_while(|word| !DISPLAYS.contains(word)).collect();
    // As `none` is the clear part of a mask, this is the rest.
    if colour == "opaque" {
        return "#000000".to_owned();
    }
    let kept = |&(index, symbol): &(usize, char)| symbol.is_ascii_alphanumeric() || index == 0 && symbol == '#';
    colour.char_indices().filter(kept).map(|(_, symbol)| symbol).collect()
}

/// The quoted strings that lie outside comments.
fn strings(mut rest: &[u8]) -> impl Iterator<Item = &[u8]> {
    std::iter::from_fn(move || {
        loop {
            rest = match rest {
                [] => return None,
                [b'/', b'*', after @ ..] => &after[after.windows(2).position(|pair| pair == b"*/")? + 2..],
                [b'"', after @ ..] => {
                    let end = after.iter().position(|&byte| byte == b'"')?;
                    rest = &after[end + 1..];
                    return Some(&after[..end]);
                }
                [_, after @ ..] => after,
            };
        }
    })
}
