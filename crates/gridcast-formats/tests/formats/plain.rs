use gridcast_core::{Pose, Terrain};
use gridcast_formats::{self as formats, Loaded, Options, parse_grid};

use crate::common::*;

#[test]
fn every_way_of_writing_a_grid_gives_the_same_cells() {
    let forms = [
        "```text\n######\n#....#\n#.#..#\n######\n```\n",
        "111111\n100001\n102001\n111111",
        "Cellar\n======\n######\n#....#\n#.#..#\n######\n",
        "Cellar\n------\n111111\n100001\n102001\n111111\n------\nThe end",
        "######  north side\n#....#  <- start\n#.#..#\tpillar here\n######\n",
        "######\n#    #\n# #  #\n######\n",
        "# # # # # #\n# . . . . #\n# . # . . #\n# # # # # #\n",
        " 1  1  1  1  1  1\n 1  0  0  0  0  1\n 1  0 12  0  0  1\n 1  1  1  1  1  1\n",
        "1\t1\t1\t1\t1\t1\n1\t\t\t\t\t1\n1\t\t2\t\t\t1\n1\t1\t1\t1\t1\t1\n\t\t\t\t\t\n",
        "sep=;\nA;B;C;D;E;F\n1;1;1;1;1;1;\n1;0;0;0;0;1;\n;;;;;;\n1;0;2,0;0;0;1;\n1;1;1;1;1;1;\n",
        "\"1\",\"1\",\"1\",\"1\",\"1\",\"1\"\n1,0,0,0,0,1\n1,0,2.000e+00,0,0,1\n1,1,1,1,1,1\n",
        "0,0,0,0,0,0\n0,-1,-1,-1,-1,0\n0,-1,-2147483645,-1,-1,0\n0,0,0,0,0,0\n",
        "6 4\n111111\n100001\n102001\n111111\n",
        "4x6\n######\n#....#\n#.#..#\n######\n",
        "6\n4\n1 1 1 1 1 1\n1 0 0 0 0 1\n1 0 2 0 0 1\n1 1 1 1 1 1\n",
        "Cellar (6 by 4)\n# drawn on Monday\n\n######\n#....#\n\n#.#..#\n######\nThe end\n",
        "#define W 6\n/* a\nmap */ int map[4][W] =\n{\n {1,1,1,1,1,1},\n {1,0,0,0,0,1}, // row [1]\n {1,0,2,0,0,1},\n {1,1,1,1,1,1}\n};",
        "int map[] = {\n 1,1,1,1,1,1,\n 1,0,0,0,0,1,\n 1,0,2,0,0,1,\n 1,1,1,1,1,1,\n};",
        "import numpy as np\nm = np.array([[1,1,1,1,1,1],  # top (north)\n [1,_,_,_,_,1],\n [1,_,2,_,_,1],\n [1,1,1,1,1,1]], dtype=int)",
        "let map = vec![\n vec![1,1,1,1,1,1],\n vec![1,0,0,0,0,1],\n vec![1,0,2,0,0,1],\n vec![1,1,1,1,1,1],\n];",
        "[[1,1,1,1,1,1],[1,0,0,0,0,1],[1,0,2,0,0,1],[\n1,\n1,\n1,\n1,\n1,\n1\n]]",
        "const map = [\n  '######',\n  '#    #',\n  '# #  #',\n  '######',\n];",
        "[\"111111\", \"100001\", \"102001\", \"111111\"]",
        "map += L\"######\";\nmap += L\"#....#\";\nmap += L\"#.#..#\";\nmap += L\"######\";\n",
    ];
    for form in forms {
        assert_eq!(parse_grid(form).map(|world| drawing(&world)), Ok(CELLAR.to_owned()), "{form}");
    }
}

#[test]
fn short_rows_are_padded_and_blank_cells_can_fill_a_row() {
    assert_eq!(drawing(&parse_grid("  ##\n#\n###").unwrap()), "..##/#.../###.");
    assert_eq!(drawing(&parse_grid("1,,1\n,,\n1,,1").unwrap()), "#.#/.../#.#");
    assert_eq!(drawing(&parse_grid("1 1\n0 1\n1 0").unwrap()), "##/.#/#.");
}

#[test]
fn numbers_name_their_walls_and_choose_their_textures() {
    let loaded = load("cellar.txt");
    let (border, pillar) = (loaded.world.tile_at((0, 0)), loaded.world.tile_at((2, 2)));
    assert_eq!((border.name.as_str(), pillar.name.as_str(), pillar.resistance), ("#", "2", None));
    assert_ne!(border.walls, pillar.walls);
    assert_eq!(loaded.world.start(), Some(Pose::new(2.5, 1.5, 0.0)));
    assert_warns(&loaded, &[]);
}

#[test]
fn numbers_can_be_declared_empty() {
    let loaded = options(|options| options.empty_tiles = vec![12]).load(fixture("cellar.csv")).unwrap();
    assert_eq!(drawing(&loaded.world), "######/#....#/#....#/######");
}

#[test]
fn a_second_start_gets_a_warning() {
    assert_warns(&formats::load(Folder::new().write("two.txt", "#P.@#")).unwrap(), &["2 starts"]);
}

#[test]
fn slips_are_refused_with_their_line() {
    let folder = Folder::new();
    let cases: [(&str, &[&str]); 15] = [
        ("[[\"n/a\",1,1],[1,0,1],[1,1,1]]", &["line 1, cell 1", "n/a"]),
        ("about 1,1,1\n1,0,1\n1,1,1", &["line 1, cell 1", "about 1"]),
        ("NaN,1,1,1\n1,0,0,1", &["line 1, cell 1", "NaN"]),
        ("1 0 0 1\nn/a 1 1 1", &["line 2"]),
        ("1,1,1\n1,0.5,1", &["line 2, cell 2", "0.5"]),
        ("1 1 1\n1 0.5 1\n1 1 1", &["line 2, cell 2", "0.5"]),
        ("1,1,1\n1,0,1\n1,null,1", &["line 3, cell 2", "null"]),
        ("1,1,1\nsecond floor\n1,1,1", &["line 2", "second floor"]),
        ("####\n#\t#\n####", &["line 2, cell 2", "tab"]),
        ("###\n#\u{fffd}#\n###", &["line 2, cell 2", "UTF-8"]),
        ("###\n#\0#\n###", &["line 2", "binary"]),
        ("m = [\n[1,1],\n[1,", &["line 1", "never closed"]),
        ("just words", &["line 1", "not a row"]),
        ("ok", &["line 1", "not a row"]),
        (" \n\n", &["no rows"]),
    ];
    for (text, parts) in cases {
        assert_refused(folder.write("slip.txt", text), parts);
    }
    assert_refused(folder.write("wide.txt", "#".repeat(8193)), &["8193", "8192"]);
    assert_refused(folder.write("tall.txt", "#\n".repeat(100_000)), &["height", "8192"]);
}

fn read_with(options: &Options, text: &str) -> Loaded {
    options.load_from("map.txt", |_| Ok(text.into())).unwrap_or_else(|error| panic!("{error}\n{text}"))
}

fn read(text: &str) -> Loaded {
    read_with(&Options::default(), text)
}

/// Holds each text to its cells and to its one warning, or to none if that is empty. Lists all that differ.
#[track_caller]
fn assert_reads(cases: &[(&str, &str, &str)]) {
    let fault = |&(text, cells, warning): &(&str, &str, &str)| {
        let loaded = Options::default().load_from("map.txt", |_| Ok(text.into()));
        let found = loaded.map(|loaded| (drawing(&loaded.world), loaded.warnings));
        let is_right = found.as_ref().is_ok_and(|(drawn, warnings)| {
            drawn == cells
                && warnings.len() == usize::from(!warning.is_empty())
                && warnings.iter().all(|given| given.contains(warning))
        });
        (!is_right).then(|| format!("{text:?} gave {found:?}"))
    };
    let faults: Vec<String> = cases.iter().filter_map(fault).collect();
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

const CELL: &str = "###/#.#/###";

#[test]
fn new_symbols_are_walls_if_they_make_up_the_border() {
    assert_reads(&[
        ("XXXXXX\nX....X\nX.X..X\nXXXXXX", CELLAR, r#"read "X" as wall (--wall-symbols"#),
        ("%%%%%%\n%o.G.%\n%.%.P%\n%%%%%%", CELLAR, r#""%" as wall and "o", "G" as floor"#),
        ("W,W,W,W,W,W\nW,,,,,W\nW,,W,k,,W\nW,W,W,W,W,W", CELLAR, r#""W" as wall and "k" as floor"#),
        ("1 1 1 1 1 1\n1 0 x 0 0 1\n1 0 1 0 0 1\n1 1 1 1 1 1", CELLAR, r#""x" as floor"#),
        ("######\n#,,,,#\n#[#]\"#\n######", CELLAR, "as floor"),
        ("######\n#hall#\n#.#..#\n######", CELLAR, "as floor"),
        ("//////\n/    /\n/ /  /\n//////", CELLAR, r#""/" as wall"#),
        ("======\n=    =\n= =  =\n======", CELLAR, r#""=" as wall"#),
        ("+--+\n|  |\n+  +\n|  |\n+--+", "####/#..#/#..#/#..#/####", r#""+", "-", "|" as wall"#),
        ("o---o---o\n| G |   |\no   o---o", "#########/#...#...#/#...#####", r#""G" as floor"#),
        ("┌───┐\n│ ┼ │\n└───┘", "#####/#.#.#/#####", r#""┼""#),
        ("🧱🧱🧱\n🧱⬜\u{fe0f}🧱\n🧱🧱🧱", CELL, r#""⬜" as floor"#),
        ("  ####\n###  #\n#@$.*#\n######", "..####/###..#/#....#/######", r#""$", "*" as floor"#),
        ("##A###\n#....#\n####B#", "##.###/#....#/####.#", r#""A", "B" as floor"#),
        ("###\n#\u{a0}#\n###", CELL, ""),
        ("１１１\n１０１\n１１１", CELL, ""),
    ]);
}

#[test]
fn s_is_the_start_where_there_is_no_other() {
    let start = |text| read(text).world.start().unwrap().position.to_array();
    assert_eq!(start("#####\n#..S#\n#####"), [3.5, 1.5]);
    assert_eq!(start("#S###\n#...#\n#####"), [1.5, 0.5]);
    assert_eq!(start("#####\n#S.@#\n#####"), [3.5, 1.5]);
    assert_warns(&read("#####\n#S.@#\n#####"), &[r#""S" as floor"#]);
    assert_eq!(drawing(&read("SSS\nS.S\nSSS").world), CELL);
}

#[test]
fn the_map_is_found_among_code_without_a_warning() {
    let forms = [
        "import math\n\nM = [\n  [1, 1, 1],\n  [1, 0, 1],\n  [1, 1, 1],\n]\n\ndef f(x, y):\n  return M[y][x] > 0\n",
        "const W=3;\nconst m=[\n[1,1,1],\n[1,0,1],\n[1,1,1]];\nlet pos=[1,1];",
        r#"{"name":"Cell","map":[[1,1,1],[1,0,1],[1,1,1]],"start":[1,1]}"#,
        "{\n \"rows\": [\n  \"###\",\n  \"#.#\",\n  \"###\"\n ],\n \"width\": 3\n}",
        "m = { [0]=\n {[0]= 1,1,1},\n {[0]= 1,0,1}, -- the hall\n {[0]= 1,1,1},\n}",
        "level = {\n w = 3,\n walls = {\n  1,1,1,\n  1,0,1,\n  1,1,1,\n },\n}",
        "local PLAN = [[\n###\n#.#\n###\n]]\nfunction go()\n  seed(1)\nend",
        "const m = `###\n#.#\n###`;",
        "m = \"\"\"\\\n###\n#.#\n###\"\"\".split()",
        "var m = `\n\t###\n\t#.#\n\t###\n`",
        "let m = parse(\"###\\n#.#\\n###\\n\");",
        "m = (\n  \"###\" +\n  \"#.#\" +\n  \"###\");",
        "rows.push('###');\nrows.push('#.#');\nrows.push('###');",
        "char m[3][3] = {{'#','#','#'},\n{'#',' ','#'},\n{'#','#','#'}};",
        "const M: [u8; 3] = [\n    0b111,\n    0b101,\n    0b111,\n];",
        "u8 m[] = {\n 0x01, 0x01, 0x01,\n 0x01, 0x00, 0x01,\n 0x01, 0x01, 0x01 };",
        "m = [\n  '111',  # 0\n  '101',\n  '111',  # 2\n]",
        "m = [\n  1,1,1,  # 0\n  1,0,1,\n  1,1,1,  # 2\n]",
        "[[1 1 1]\n [1 0 1]\n [1 1 1]]",
        "v = [\n[0.5,0.1,0.2,0.3],\n[0.5,0.1,0.2,0.3],\n[0.5,0.1,0.2,0.3]]\nm = [[1,1,1],[1,0,1],[1,1,1]]",
        "3\n###\n#.#\n###",
        "3 3\n###\n#.#\n###",
        "Map\n=======\n###\n#.#\n###\nThe end",
        "a,b,c\n1,1,1\n1,0,1\n1,1,1",
    ];
    assert_reads(&forms.map(|form| (form, CELL, "")));
}

#[test]
fn the_largest_block_is_the_map_and_the_others_are_named() {
    assert_reads(&[
        ("[WALLS]\n1 1 1\n1 0 1\n1 1 1\n\n[FLOORS]\n2 2 2\n2 2 2\n2 2 2", CELL, "rows on lines 7 to 9 are passed"),
        ("1,1,1\n1,0,1\n1,1,1\n\n2,2,2\n2,2,2\n2,2,2", CELL, "rows on lines 5 to 7"),
        ("1,1,1\n1,0,1\n1,1,1\n,,\n2,2,2\n2,2,2\n2,2,2", CELL, "rows on lines 5 to 7"),
        ("###\n#.#\n###\n\n######\n#....#\n#.#..#\n######", CELLAR, "map is on lines 5 to 8"),
        ("2\n3 3\n###\n#.#\n###\n6 4\n######\n#....#\n#.#..#\n######\n0 0", CELLAR, "lines 3 to 5"),
        ("a = [[1,1,1],[1,0,1],[1,1,1]]\nb = [[2,2,2],[2,2,2],[2,2,2]]", CELL, "rows on line 2"),
        ("6 5\n111111\n100001\n102001\n111111", CELLAR, "rows on line 1"),
        ("1 1 1 1 1 1\n1 0 0 0 0 1\n1 0 1 0 0 1\n1 1 1 1 1 1\n1 1\n4 2", CELLAR, "rows on line 5, line 6"),
        ("###\n#.#\n###\nsecond floor\n###", CELL, "rows on line 5"),
        ("[1,1,1,1,0,1,1,1,1]", "####.####", "flat list"),
    ]);
}

#[test]
fn an_empty_line_within_one_map_does_not_part_it() {
    let cells = "####/#..#/#..#/#..#/#..#/####";
    assert_reads(&[("####\n#..#\n#..#\n\n#..#\n#..#\n####", cells, "")]);
}

#[test]
fn the_labels_of_a_data_frame_are_no_cells() {
    assert_reads(&[
        (",0,1,2\n0,1,1,1\n1,1,0,1\n2,1,1,1", CELL, "first column"),
        ("0,1,2\n1,1,1\n1,0,1\n1,1,1", CELL, "line 1 numbers the columns"),
        ("   0  1  2\n0  1  1  1\n1  1  0  1\n2  1  1  1", CELL, "first column"),
        ("\"\",\"V1\",\"V2\",\"V3\"\n\"1\",1,1,1\n\"2\",1,0,1\n\"3\",1,1,1", CELL, "first column"),
        (";A;B;C\n1;1;1;1\n2;1;0;1\n3;1;1;1", CELL, "first column"),
        ("| a | b | c |\n|---|---|---|\n| 1 | 1 | 1 |\n| 1 | 0 | 1 |\n| 1 | 1 | 1 |", CELL, ""),
        ("1,2,3,4\n2,0,0,1\n3,1,1,1", "####/#..#/####", ""),
    ]);
}

#[test]
fn a_map_that_may_be_inside_out_names_the_flag_that_mends_it() {
    let stray = "2 2 2 2 2\n2 0 -1 0 2\n2 2 2 2 2";
    let zeros = "001100\n1    0\n0 2  2\n002200";
    let maze = "0,0,0,0,0\n0,1,1,1,0\n0,1,0,1,0\n0,1,1,1,0\n0,0,0,0,0";
    assert_reads(&[
        (stray, "#####/##.##/#####", "--empty-tiles 0"),
        (zeros, "..##../#...../..#..#/..##..", "--wall-symbols"),
        (maze, "...../.###./.#.#./.###./.....", "--wall-symbols"),
        ("111\n121\n111", "###/###/###", "no cell is open; --wall-symbols"),
        ("0,0,0\n0,-1,0\n0,0,0", CELL, ""),
        ("00000\n00100\n00000", "...../..#../.....", ""),
    ]);
    let mended = read_with(&options(|options| options.empty_tiles = vec![0]), stray);
    assert_eq!((drawing(&mended.world).as_str(), mended.warnings.len()), ("#####/#...#/#####", 0));
}

#[test]
fn exactly_the_named_symbols_are_walls() {
    let cases = [
        ("012", "001100\n1    0\n0 2  2\n002200", CELLAR),
        ("#T", "######\n#1..~#\n#.T..#\n######", CELLAR),
        ("@", "@@@\n@#@\n@@@", CELL),
        ("0", "0,0,0\n0,1,0\n0,0,0", CELL),
        ("-1", "-1,-1,-1\n-1,1,-1\n-1,-1,-1", CELL),
        ("12,3", "12,3,12\n3,1,3\n12,3,12", CELL),
        (" ", "..\n. .\n...", "..#/.#./..."),
    ];
    for (symbols, text, cells) in cases {
        let loaded = read_with(&options(|options| options.wall_symbols = Some(symbols.to_owned())), text);
        assert_eq!(drawing(&loaded.world), cells, "{symbols}");
        assert_warns(&loaded, &[]);
    }
    let absent = options(|options| options.wall_symbols = Some("X".to_owned()));
    assert_warns(&read_with(&absent, "###\n#.#\n###"), &["none of the symbols"]);
}

#[test]
fn prose_and_code_with_no_map_are_refused() {
    let texts = [
        "Notes\n-----\n\nBuy milk (2), eggs\nand bread.\n\n2024\n",
        "It applies (i) here,\nthen (50%) there,\nand (iii) elsewhere.\n",
        "##############\n# The parser #\n##############\nimport sys\n",
        "*.o\n*.a\n*.c\nbuild/\n",
        "fn main() {\n    if x {\n        y += 1;\n    }\n}\n",
        "name,age\nAnn,31\nBob,45\nCyd,27\n",
    ];
    for text in texts {
        assert!(parse_grid(text).is_err_and(|error| error.to_string().contains("not a row")), "{text}");
    }
}

#[test]
fn any_walled_map_is_found_whatever_its_form_and_surroundings() {
    const BEFORE: [&str; 6] = ["", "Level 12\n", "import math\nsize = (2, 2)\n\n", "[walls]\n", "37\n", "// one\n\n"];
    const AFTER: [&str; 5] = ["", "\nThe end", "\n\nstart = [1, 1]\n", "\n\nfn go() {\n  x += 1;\n}\n", "\n37 58\n"];
    // What opens the map, opens a row, parts cells, closes a row and closes the map.
    const FORMS: [[&str; 5]; 8] = [
        ["", "", "", "\n", ""],
        ["", "", " ", "\n", ""],
        ["", "", ",", "\n", ""],
        ["", "", "\t", "\n\n", ""],
        ["m = [\n", "  \"", "", "\",\n", "]"],
        ["int m[9][9] = {\n", "{", ", ", "},\n", "};"],
        ["{\"m\": [", "[\"", "\",\"", "\"],", "]}"],
        ["m = [\n", "  [\n    ", ",\n    ", "\n  ],\n", "]"],
    ];
    let mut faults = Vec::new();
    for seed in 0..2000 {
        let mut random = fastrand::Rng::with_seed(seed);
        let width = random.usize(3..14);
        let height = random.usize(3..14);
        let is_wall =
            |x, y, random: &mut fastrand::Rng| x % (width - 1) == 0 || y % (height - 1) == 0 || random.u8(..4) == 0;
        let walls: Vec<Vec<bool>> =
            (0..height).map(|y| (0..width).map(|x| is_wall(x, y, &mut random)).collect()).collect();
        let draw = |[floor, wall]: [&str; 2], between: &str| -> Vec<String> {
            let symbol = |&is_wall: &bool| if is_wall { wall } else { floor };
            walls.iter().map(|row| row.iter().map(symbol).collect::<Vec<_>>().join(between)).collect()
        };
        let symbols = random.choice([["0", "1"], [".", "#"], [".", "X"], ["c", "w"], ["·", "█"], ["-", "%"]]).unwrap();
        let [open, open_row, between, close_row, close] = random.choice(FORMS).unwrap();
        let rows: String = draw(symbols, between).iter().map(|row| format!("{open_row}{row}{close_row}")).collect();
        let text = [random.choice(BEFORE).unwrap(), open, &rows, close, random.choice(AFTER).unwrap()].concat();
        let found = parse_grid(&text).map(|world| drawing(&world));
        if found != Ok(draw([".", "#"], "").join("/")) {
            faults.push(format!("{text:?} gave {found:?}"));
        }
    }
    faults.sort_by_key(String::len);
    assert!(faults.is_empty(), "{} faults, such as\n{}", faults.len(), faults[..faults.len().min(12)].join("\n"));
}

#[test]
fn any_mix_of_marks_gives_a_map_or_an_error_with_its_place() {
    const SCRAPS: [&str; 30] = [
        "\n", "\n", "\n", "\n\n", "###", "1", "0,", " ", "\t", "[", "]", "{", "}", "(", ")", "\"", "'", "`", "\"\"\"",
        "/*", "*/", "//", "=", "|", "é", "map", "\\n", "-1", ";", "0,1,2",
    ];
    for seed in 0..5000 {
        let mut random = fastrand::Rng::with_seed(seed);
        let text: String = (0..random.usize(..24)).map(|_| random.choice(SCRAPS).unwrap()).collect();
        let result = std::panic::catch_unwind(|| parse_grid(&text).err().map(|error| error.to_string()));
        let error = result.unwrap_or_else(|_| panic!("{text:?} panicked"));
        assert!(error.is_none_or(|error| error.starts_with("line ") || error.contains("no rows")), "{text:?}");
    }
}

#[test]
fn a_first_row_that_may_be_a_ruler_or_a_size_is_named() {
    for (text, role) in [
        ("  01234\n0 #####\n1 #...#\n2 #####\n", "numbers the columns"),
        ("4 4 1 1\n1 1 1 1\n1 0 0 1\n1 0 0 1\n1 4 4 1\n", "gives the size"),
    ] {
        let folder = Folder::new();
        assert_warns(
            &formats::load(folder.write("map.txt", text)).unwrap(),
            &[&format!("line 1 is read as cells; if it {role}")],
        );
    }
}

const ROOM: &str = "######/#....#/#....#/######";

#[test]
fn a_line_of_numbers_outside_the_map_is_no_row() {
    let headers = ["6 4 1 1 0", "6 4 1 1 0 0", "4 6 2 2 1 0 0", "6 4 1.5 1.5 90", "6 4 1.5 1.5 0.5 0.5", "1 1 0 0 1"];
    for header in headers {
        for between in ["", " ", ","] {
            for [floor, wall] in [["0", "1"], [".", "#"]] {
                let symbol = |cell| if cell == '#' { wall } else { floor };
                let rows = ROOM.split('/').map(|row| row.chars().map(symbol).collect::<Vec<_>>().join(between));
                let header = if between == "," { header.replace(' ', ",") } else { header.to_owned() };
                let text = format!("{header}\n{}", rows.collect::<Vec<_>>().join("\n"));
                assert_eq!(drawing(&read(&text).world), ROOM, "{text}");
            }
        }
    }
    assert_reads(&[
        ("4 4 1 1\n1 1 1 1\n1 0 0 1\n1 0 0 1\n1 1 1 1\n", "####/#..#/#..#/####", "rows on line 1"),
        ("3 3 1 1 0\n0 1 0\n0 0 0\n1 0 1", ".#./.../#.#", "rows on line 1"),
        ("111\n101\n1011111\n1000001\n1111111", "###..../#.#..../#.#####/#.....#/#######", ""),
    ]);
}

#[test]
fn an_escape_is_one_cell() {
    let forms = [
        r#######"m = ["######", "#.\\..#", "#..\".#", "######"]"#######,
        r"m = ['######', '#\\\\..#', '#..\'.#', '######']",
        "m = \"\"\"\n######\n#.\\\\..#\n#....#\n######\n\"\"\"",
        r#######"{"map": "######\n#.\\n.#\n#....#\n######"}"#######,
        r#######"m = [r"######", r"#.\\.#", r"#.\..#", r"######"]"#######,
        "######\n#.\\\\.#\n#....#\n######",
    ];
    assert_reads(&forms.map(|form| (form, ROOM, "as floor")));
}

#[test]
fn a_bad_row_never_halves_a_maze() {
    for seed in 0..500 {
        let mut random = fastrand::Rng::with_seed(seed);
        let [floor, wall] = random.choice([[".", "#"], [" ", "#"], ["0", "1"], ["·", "█"], ["0,", "1,"]]).unwrap();
        let width = random.usize(6..20);
        let height = random.usize(4..12);
        let mut row = |y| {
            let is_wall = |x| x % (width - 1) == 0 || y % (height - 1) == 0 || x != 1 && random.bool();
            (0..width).map(is_wall).map(|is_wall| if is_wall { wall } else { floor }).collect::<String>()
        };
        let mut rows: Vec<String> = (0..height).map(&mut row).collect();
        let bad = random.usize(1..height - 1);
        rows[bad] = random.choice([format!("{wall}{floor}oops, a note"), "fix this row".to_owned()]).unwrap();
        let text = rows.join("\n");
        match parse_grid(&text) {
            Ok(world) => assert_eq!(world.size().y as usize, height, "{text}"),
            Err(error) => assert!(error.to_string().starts_with(&format!("line {}", bad + 1)), "{error}\n{text}"),
        }
    }
}

#[test]
fn numbers_that_are_nearly_all_walls_are_doubted() {
    let indices = "3,3,3,3,3,3\n3,7,7,7,7,3\n3,7,0,7,7,3\n3,3,3,3,3,3";
    assert_reads(&[
        (indices, "######/######/##.###/######", "--empty-tiles 7"),
        ("7,7,7,7,7\n7,7,3,7,7\n7,7,7,4,0\n7,7,7,7,7", "#####/#####/####./#####", "--empty-tiles 7"),
        ("1,20,300\n2,21,310\n3,19,295\n4,22,0\n5,23,330", "###/###/###/##./###", "measurements"),
        ("11111\n11111\n11011\n11111\n11111", "#####/#####/##.##/#####/#####", ""),
    ]);
    assert_eq!(drawing(&read_with(&options(|options| options.empty_tiles = vec![7]), indices).world), ROOM);
}

#[test]
fn a_slip_within_a_map_is_read_past_or_named() {
    assert_reads(&[
        ("m = [\n[1,1,1,1,1,1],\n1,0,0,0,0,1,\n[1,0,0,0,0,1],\n[1,1,1,1,1,1]]", ROOM, ""),
        ("1,1,1,1,1,1 # top\n1,0,0,0,0,1  hall\n1,0,0,0,0,1 // 2\n1,1,1,1,1,1 (end)", ROOM, ""),
        ("\t111111\n\t100001\n\t100001\n\t111111", ROOM, ""),
        (" 11\n1111\n1001\n1111", ".##./####/#..#/####", ""),
        ("#S#\n#.#\n#E#\nTwo\n###\n#.#\n###", "#.#/#.#/#.#", "rows on lines 5 to 7"),
    ]);
    let text = "#####\n#...#\n#.#.#\nfix this\nand this\n#.#.#\n#...#\n#####";
    assert_refused(Folder::new().write("maze.txt", text), &["line 4", "fix this"]);
}
