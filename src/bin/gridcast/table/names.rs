//! What the name of a column says: which value it holds, and in what unit.
//!
//! A name holds a column's word, among any others but those for another quantity.

use std::str::FromStr;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Column {
    X,
    Y,
    Yaw,
    /// Its height.
    Eye,
    Dx,
    Dy,
    Qx,
    Qy,
    Qz,
    Qw,
}

impl Column {
    pub const COUNT: usize = Self::Qw as usize + 1;
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Unit {
    Cells,
    /// This many metres.
    Length(f64),
    Degrees,
    Radians,
}

impl Unit {
    pub fn is_angle(self) -> bool {
        matches!(self, Self::Degrees | Self::Radians)
    }
}

const UNITS: [(&str, Unit); 9] = [
    ("cell cells tile tiles px pixel pixels", Unit::Cells),
    ("m metre metres meter meters", Unit::Length(1.0)),
    ("cm centimetres centimeters", Unit::Length(0.01)),
    ("mm millimetres millimeters", Unit::Length(0.001)),
    ("km kilometres kilometers", Unit::Length(1000.0)),
    ("ft feet", Unit::Length(0.3048)),
    ("inch inches", Unit::Length(0.0254)),
    ("deg degs degree degrees grad °", Unit::Degrees),
    ("rad rads radian radians", Unit::Radians),
];

/// The words that name a column. An earlier row is the surer.
const KEYS: [(&str, Column); 10] = [
    ("yaw", Column::Yaw),
    ("theta heading psi θ ψ", Column::Yaw),
    ("x tx px ox cx posx xpos", Column::X),
    ("y ty py oy cy posy ypos", Column::Y),
    ("dx", Column::Dx),
    ("dy", Column::Dy),
    ("qx", Column::Qx),
    ("qy", Column::Qy),
    ("qz z", Column::Qz),
    ("qw w", Column::Qw),
];
/// Words that name a column only when they stand alone, since `bank_angle` is no yaw.
const VAGUE_KEYS: [(&str, Column); 5] = [
    ("angle angles", Column::Yaw),
    ("phi φ th hdg ang alpha rz rot rotation orientation dir direction facing bearing azimuth", Column::Yaw),
    ("col column", Column::X),
    ("row", Column::Y),
    ("eye", Column::Eye),
];
const OF_A_QUATERNION: &str = "q quat quaternion orientation orient ori rotation rot";
const OF_A_DIRECTION: &str = "d dir direction step";
/// Words of columns that hold neither a position nor a heading, as in `yaw_rate` and `twist.linear.x`.
const OTHER: &str = "rate vel velocity speed twist linear angular acc accel acceleration dot mps radps dps gyro bias \
                     err error cov covariance var variance std stddev sigma delta diff steer steering wheel slip \
                     roll pitch cmd time timestamp stamp curvature kappa width";
/// The same, but only as the first word of a name that is no column's.
const OTHER_ALONE: &str = "z tz pz t s v vx vy id index seq frame step name label height";

fn lists(list: &str, word: &str) -> bool {
    list.split(' ').any(|listed| listed == word)
}

/// The words of `posX`, `x_m`, `x0` or `Yaw (°)`, in lower case.
fn words(field: &str) -> Vec<String> {
    let mut spaced = String::new();
    let mut last = ' ';
    for letter in field.chars() {
        let begins_a_number = last.is_alphabetic() && letter.is_ascii_digit();
        if letter == '°' || begins_a_number || (last.is_lowercase() && letter.is_uppercase()) {
            spaced.push(' ');
        }
        spaced.extend(letter.to_lowercase());
        last = letter;
    }
    let parts = spaced.split(|letter: char| !letter.is_alphanumeric() && letter != '°');
    parts.filter(|word| !word.is_empty()).map(str::to_owned).collect()
}

fn unit(word: &str) -> Option<Unit> {
    UNITS.iter().find(|(list, _)| lists(list, word)).map(|&(_, unit)| unit)
}

/// Quotes the start of a field, which may be of any length.
pub fn excerpt(field: &str) -> String {
    format!("{:?}", field.chars().take(40).collect::<String>())
}

#[derive(Clone, Debug, Default)]
pub struct Name {
    pub text: String,
    pub column: Option<Column>,
    pub unit: Option<Unit>,
    /// Of several names for a column, the one with the least is taken: `yaw`, `theta`, `robot_yaw`, then `phi`.
    pub doubt: usize,
    /// It is known to be neither a position nor a heading.
    pub is_other: bool,
}

impl Name {
    pub fn of(field: &str) -> Self {
        let mut words = words(field);
        let is_per_second = words.windows(2).any(|pair| unit(&pair[0]).is_some() && lists("s sec", &pair[1]));
        // Velocities, accelerations and their biases, as in `v_RS_R_x`.
        let is_derivative = words.len() > 1 && lists("v a b", &words[0]);
        let is_other = is_per_second || is_derivative || words.iter().any(|word| lists(OTHER, word));
        // A first one such as `px` or `tile` is no unit.
        let first_unit = usize::from(words.first().is_some_and(|word| unit(word).is_none_or(|unit| !unit.is_angle())));
        let unit = words.extract_if(first_unit.., |word| unit(word).is_some()).last().and_then(|word| unit(&word));
        // An eye's height goes by either word, or both.
        if words.iter().all(|word| lists("eye height", word)) && !words.is_empty() {
            words = vec!["eye".to_owned()];
        }
        let has = |list: &str| words.iter().any(|word| lists(list, word));
        let is_alone = words.len() == 1;
        let keys = KEYS.iter().chain(VAGUE_KEYS.iter().filter(|_| is_alone));
        let found = keys.enumerate().find(|(_, key)| has(key.0) && !is_other);
        let column = found.and_then(|(_, &(_, column))| match column {
            Column::X if has(OF_A_QUATERNION) => Some(Column::Qx),
            Column::Y if has(OF_A_QUATERNION) => Some(Column::Qy),
            Column::X if has(OF_A_DIRECTION) => Some(Column::Dx),
            Column::Y if has(OF_A_DIRECTION) => Some(Column::Dy),
            Column::Qz | Column::Qw if !has("qz qw") && !has(OF_A_QUATERNION) => None,
            column => Some(column),
        });
        let doubt = found.map_or(0, |(rank, _)| if is_alone { rank } else { KEYS.len() - 1 });
        let is_other = is_other || column.is_none() && words.first().is_some_and(|word| lists(OTHER_ALONE, word));
        Self { text: field.to_owned(), column, unit, doubt, is_other }
    }

    /// Whether it has one of the words in `list`, which spaces part.
    pub fn says(&self, list: &str) -> bool {
        words(&self.text).iter().any(|word| lists(list, word))
    }

    pub fn is_sure_yaw(&self) -> bool {
        self.column == Some(Column::Yaw) && self.doubt < KEYS.len()
    }

    pub fn is_unit(&self) -> bool {
        matches!(&words(&self.text)[..], [word] if unit(word).is_some())
    }
}

pub fn has(names: &[Name], column: Column) -> bool {
    names.iter().any(|name| name.column == Some(column))
}

/// The value of `--columns`.
#[derive(Clone)]
pub struct Columns(pub Vec<Name>);

impl FromStr for Columns {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let names: Vec<Name> = text.split(',').map(|field| Name::of(field.trim())).collect();
        for (index, name) in names.iter().enumerate() {
            match name.column {
                None if name.text != "_" && !name.is_other => {
                    let known = "x, y, yaw, eye, dx, dy, qx, qy, qz and qw, and _ for one to pass over";
                    return Err(format!("{} is not a column; the names are {known}", excerpt(&name.text)));
                }
                Some(column) if has(&names[..index], column) => return Err(format!("{} is named twice", name.text)),
                _ => {}
            }
        }
        Ok(Self(names))
    }
}

#[test]
fn a_word_for_another_quantity_keeps_any_name_from_being_a_column() {
    let lists = KEYS.iter().chain(&VAGUE_KEYS).map(|key| key.0).chain(UNITS.iter().map(|unit| unit.0));
    let known: Vec<&str> = lists.chain([OF_A_QUATERNION, OTHER_ALONE]).flat_map(str::split_whitespace).collect();
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..5000 {
        let mut words: Vec<&str> = (0..random.usize(..4)).map(|_| known[random.usize(..known.len())]).collect();
        let joint = random.choice(["_", ".", " ", "/"]).unwrap();
        assert_eq!(Name::of(&words.join(joint)).column, Name::of(&format!("# {}", words.join("_"))).column);
        words.insert(random.usize(..=words.len()), random.choice(["rate", "vel", "steering", "error"]).unwrap());
        assert_eq!(Name::of(&words.join(joint)).column, None, "{words:?}");
    }
}
