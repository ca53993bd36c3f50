use gridcast::Pose;
use gridcast::formats::{self, parse_grid};

use crate::common::*;

#[test]
fn every_way_of_writing_a_grid_gives_the_same_cells() {
    let forms = [
        "```text\n######\n#....#\n#.#..#\n######\n```\n",
        "111111\n100001\n102001\n111111",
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
    let cases: [(&str, &[&str]); 11] = [
        ("NaN,1,1,1\n1,0,0,1", &["line 1, cell 1", "NaN"]),
        ("1 0 0 1\nn/a 1 1 1", &["line 2"]),
        ("X111\n1001", &["line 1, cell 1"]),
        ("###\n#?#\n###", &["line 2, cell 2", "\"?\""]),
        ("##X###\n#....#", &["line 1, cell 3"]),
        ("1,1,1\n1,0.5,1", &["line 2, cell 2", "0.5"]),
        ("1,1,1\nsecond floor\n1,1,1", &["line 2", "second floor"]),
        ("6 5\n111111\n100001\n111111", &["line 1", "6x5", "6x3"]),
        ("m = [\n[1,1],\n[1,", &["line 1", "never closed"]),
        ("just words", &["line 1", "not a row"]),
        (" \n\n", &["no rows"]),
    ];
    for (text, parts) in cases {
        assert_refused(folder.write("slip.txt", text), parts);
    }
    assert_refused(folder.write("wide.txt", "#".repeat(8193)), &["8193", "8192"]);
    assert_refused(folder.write("tall.txt", "#\n".repeat(100_000)), &["height", "8192"]);
}
