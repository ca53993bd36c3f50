//! What the name of a column says: which value it holds, and in what unit.

use std::fmt;
use std::str::FromStr;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Column {
    X,
    Y,
    Yaw,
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

impl fmt::Display for Column {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&format!("{self:?}").to_lowercase())
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Unit {
    Cells,
    /// This many metres.
    Length(f64),
    Degrees,
    Radians,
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

/// The words that name a column. An earlier row is the surer, and the last is vague.
const KEYS: [(&str, Column); 13] = [
    ("yaw", Column::Yaw),
    ("theta heading psi angle θ ψ", Column::Yaw),
    ("x", Column::X),
    ("y", Column::Y),
    ("dx", Column::Dx),
    ("dy", Column::Dy),
    ("tx px posx xpos", Column::X),
    ("ty py posy ypos", Column::Y),
    ("qx", Column::Qx),
    ("qy", Column::Qy),
    ("qz z", Column::Qz),
    ("qw w", Column::Qw),
    (
        "phi φ th hdg ang alpha rz rot rotation orientation dir direction facing bearing azimuth deg degrees",
        Column::Yaw,
    ),
];
const OF_A_QUATERNION: &str = "q quat quaternion orientation orient ori rotation rot";
const OF_A_DIRECTION: &str = "d dir direction";
/// Words that do not make a name mean anything else, as in `field.pose.position.x`.
const PLAIN: &str = "field pose pos position p t translation transform location coord coordinate angle in";
/// Words of columns that hold neither a position nor a heading, as in `yaw_rate` and `twist.linear.x`.
const OTHER: &str = "rate vel velocity speed twist linear angular acc accel acceleration dot mps radps dps gyro bias \
                     err error cov covariance var variance std stddev sigma delta diff steer steering wheel slip \
                     roll pitch cmd time timestamp stamp curvature kappa width";
/// The same, but only as a whole name.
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

/// Whether a field is a unit and nothing else.
pub fn is_unit(field: &str) -> bool {
    matches!(&words(field)[..], [word] if unit(word).is_some())
}

/// Quotes the start of a field, which may be of any length.
pub fn excerpt(field: &str) -> String {
    format!("{:?}", field.chars().take(40).collect::<String>())
}

/// How unsure it is that a name means its column. Of several that could, the least is taken.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Doubt {
    /// An angle that need not be a heading, such as `phi` or `bank_angle`.
    pub is_vague: bool,
    /// It has words that are not known, as `goal_x` does.
    pub is_qualified: bool,
    has_plain_words: bool,
    key: usize,
}

#[derive(Clone, Debug, Default)]
pub struct Name {
    pub text: String,
    pub column: Option<Column>,
    pub unit: Option<Unit>,
    pub doubt: Doubt,
    /// The word that names the column begins the name.
    pub is_first: bool,
    /// It is known to be neither a position nor a heading.
    pub is_other: bool,
}

impl Name {
    /// Whether it has one of the words in `list`, which spaces part.
    pub fn says(&self, list: &str) -> bool {
        words(&self.text).iter().any(|word| lists(list, word))
    }

    pub fn of(field: &str) -> Self {
        let mut words = words(field);
        let mut name = Self { text: field.to_owned(), ..Self::default() };
        name.unit = words.iter().skip(1).find_map(|word| unit(word));
        let is_per_second = words.windows(2).any(|pair| unit(&pair[0]).is_some() && lists("s sec", &pair[1]));
        name.is_other = is_per_second || words.iter().any(|word| lists(OTHER, word));
        let find = |(key, (list, column)): (usize, &(&str, Column))| {
            Some((key, *column, words.iter().position(|word| lists(list, word))?))
        };
        let found = KEYS.iter().enumerate().find_map(find).filter(|_| !name.is_other);
        name.is_other |= words.first().is_some_and(|word| lists(OTHER_ALONE, word));
        let Some((key, column, place)) = found else { return name };
        name.is_first = place == 0;
        let word = words.remove(place);
        // Velocities, accelerations and their biases, as in `v_RS_R_x`.
        let is_derivative = place > 0 && lists("v a b", &words[0]);
        words.retain(|word| unit(word).is_none());
        let has = |list: &str| words.iter().any(|word| lists(list, word));
        name.column = match column {
            Column::X if has(OF_A_QUATERNION) => Some(Column::Qx),
            Column::Y if has(OF_A_QUATERNION) => Some(Column::Qy),
            Column::X if has(OF_A_DIRECTION) => Some(Column::Dx),
            Column::Y if has(OF_A_DIRECTION) => Some(Column::Dy),
            Column::X | Column::Y if is_derivative => None,
            Column::Qz | Column::Qw if !word.starts_with('q') && !has(OF_A_QUATERNION) => None,
            column => Some(column),
        };
        let is_known = |word: &String| [PLAIN, OF_A_QUATERNION, OF_A_DIRECTION].iter().any(|list| lists(list, word));
        let is_qualified = !words.iter().all(is_known);
        let is_vague = key == KEYS.len() - 1 || (word == "angle" && place > 0 && is_qualified);
        name.doubt = Doubt { is_vague, is_qualified, has_plain_words: !words.is_empty(), key };
        name.unit = name.unit.or(unit(&word).filter(|_| column == Column::Yaw));
        name.is_other &= name.column.is_none();
        name
    }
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
                    let known = "x, y, yaw, dx, dy, qx, qy, qz and qw, and _ for one to pass over";
                    return Err(format!("{} is not a column; the names are {known}", excerpt(&name.text)));
                }
                Some(column) if names[..index].iter().any(|earlier| earlier.column == name.column) => {
                    return Err(format!("{column} is named twice"));
                }
                _ => {}
            }
        }
        Ok(Self(names))
    }
}

#[test]
fn a_word_for_another_quantity_keeps_any_name_from_being_a_column() {
    let lists = KEYS.iter().map(|key| key.0).chain(UNITS.iter().map(|unit| unit.0));
    let known: Vec<&str> = lists.chain([PLAIN, OF_A_QUATERNION, OTHER_ALONE]).flat_map(str::split_whitespace).collect();
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..5000 {
        let mut words: Vec<&str> = (0..random.usize(..4)).map(|_| known[random.usize(..known.len())]).collect();
        let joint = random.choice(["_", ".", " ", "/"]).unwrap();
        assert_eq!(Name::of(&words.join(joint)).column, Name::of(&format!("# {}", words.join("_"))).column);
        words.insert(random.usize(..=words.len()), random.choice(["rate", "vel", "steering", "error"]).unwrap());
        assert_eq!(Name::of(&words.join(joint)).column, None, "{words:?}");
    }
}
