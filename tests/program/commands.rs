use super::*;

#[test]
fn render_writes_the_same_files_on_every_backend() {
    let folder = Folder::with(&[("room.txt", ROOM), ("poses.csv", "x,y,yaw\n2.5,2.5,0\n-0.5,2,90\n")]);
    let files = ["reference", "cpu", "gpu", "auto"].map(|backend| {
        folder.ok(&format!(
            "render room.txt --size 33x21 --pose 2.5,2.5,0 --fov 66 -o a.png --depth a.npy --backend {backend}"
        ));
        folder.ok(&format!(
            "render room.txt --size 33x21 --poses poses.csv -o b.npy --depth c.npy --ids d.npy --backend {backend}"
        ));
        ["a.png", "a.npy", "b.npy", "c.npy", "d.npy"].map(|name| folder.read(name))
    });
    assert!(files.iter().all(|found| *found == files[0]));
    let (one, colour, many) = (folder.npy::<f32>("a.npy"), folder.npy::<u8>("b.npy"), folder.npy::<f32>("c.npy"));
    assert_eq!(
        [one.0, colour.0, many.0, folder.npy::<u32>("d.npy").0],
        [vec![21, 33], vec![2, 21, 33, 3], vec![2, 21, 33], vec![2, 21, 33]]
    );
    assert_eq!(one.1[10 * 33..11 * 33], [1.5; 33]);
    assert!(many.1.starts_with(&one.1) && colour.1.starts_with(&folder.png("a.png")));
}

#[test]
fn with_no_display_the_bare_command_writes_a_picture() {
    let folder = Folder::with(&[]);
    folder.fails("", 0, "written to gridcast.png");
    assert_eq!(folder.png("gridcast.png").dimensions(), (1280, 720));
}

#[test]
fn queries_print_their_tables() {
    let folder = Folder::with(&[
        ("room.txt", ROOM),
        ("row.txt", ".#.\n"),
        ("rays.csv", "2.5,2,1,0\n-1,-1,-1,0\n"),
        ("centres.csv", "x,y\n0,0\n2,0\n"),
    ]);
    assert_eq!(
        folder.ok("cast room.txt --rays rays.csv"),
        "hit,cell_x,cell_y,face,distance\n1,4,2,west,1.50000\n0,,,,inf\n"
    );
    assert_eq!(
        folder.ok("cast room.txt --rays rays.csv --normals"),
        "hit,cell_x,cell_y,face,distance,normal_x,normal_y\n1,4,2,west,1.50000,-1.00000,0.00000\n0,,,,inf,,\n"
    );
    assert_eq!(folder.ok("sight row.txt --radius 5 --centres centres.csv"), "query,x,y\n0,0,0\n0,1,0\n1,1,0\n1,2,0\n");
    let blast = "blast row.txt --radius 2 --at 0,0 --force 10";
    assert_eq!(
        folder.ok(&format!("{blast} --resistance 3")),
        "query,x,y,force,destroyed\n0,0,0,10,0\n0,1,0,10,1\n0,2,0,7,0\n"
    );
    assert_eq!(
        folder.ok(&format!("{blast} --falloff linear")),
        "query,x,y,force,destroyed\n0,0,0,10,0\n0,1,0,6.666,0\n"
    );
    assert_eq!(
        folder.ok("tree --radius 1"),
        "dx,dy,parent_dx,parent_dy\n0,0,0,0\n1,0,0,0\n0,1,0,0\n-1,0,0,0\n0,-1,0,0\n"
    );
    assert!(folder.ok("lab room.txt --radius 3 --at 2,2 --method sight").contains("\nsight,25,25,16,0,0,0,"));
    let info: serde_json::Value = serde_json::from_str(&folder.ok("info room.txt --json")).unwrap();
    assert_eq!([&info["width"], &info["height"], &info["solid"]], [5, 5, 16]);
    for line in [blast, "sight row.txt --radius 2 --at 0,0"] {
        folder.ok(&format!("{line} -o area.png"));
        assert_ne!(folder.png("area.png")[(2, 2)], folder.png("area.png")[(93, 2)]);
    }
}

#[test]
fn scan_works_in_cells_and_in_a_robots_own_frame() {
    let yaml = "image: map.pgm\nresolution: 0.5\norigin: [10, 20, 1.5707963267948966]\nnegate: 0\noccupied_thresh: 0.65\nfree_thresh: 0.2\n";
    let image = format!("P2 5 5 255\n{}", ROOM.replace('#', "0 ").replace('.', "255 "));
    let folder = Folder::with(&[
        ("map.yaml", yaml),
        ("map.pgm", &image),
        ("cells.csv", "1.5,1.5,0"),
        ("metres.csv", "x,y,theta\n8.25,20.75,1.5707963267948966"),
    ]);
    folder.ok("scan map.yaml --poses cells.csv --beams 3 --fov 180 --range 9 -o a.npy");
    assert_eq!(folder.npy::<f32>("a.npy"), (vec![1, 3], vec![0.5, 2.5, 2.5]));
    folder.ok("scan map.yaml --poses metres.csv --beams 3 --fov 180 --range 2 --metric -o a.npy");
    assert_eq!(folder.npy::<f32>("a.npy").1, [1.25, 1.25, 0.25]);
    folder.ok("scan map.yaml --poses metres.csv --beams 3 --fov 180 --range 1 --metric -o a.npy");
    assert_eq!(folder.npy::<f32>("a.npy").1, [f32::INFINITY, f32::INFINITY, 0.25]);
    folder.ok("scan map.yaml --poses cells.csv -o a.png");
    assert_eq!(folder.png("a.png").dimensions(), (160, 160));
}

#[test]
fn a_csv_reads_the_same_however_it_was_saved() {
    let folder = Folder::with(&[("room.txt", ROOM)]);
    let cast = |bytes: &[u8]| {
        folder.write("rays.csv", bytes);
        folder.ok("cast room.txt --rays rays.csv")
    };
    assert_eq!(cast(b"x,y,dx,dy\n"), cast(b""));
    let expected = cast(b"2.5,2,1,0\n1.5,1.25,0,-1\n");
    for text in [
        "\u{feff}X,Y,DX,DY\r\n2.5,2,1,0\r\n\r\n1.5,1.25,0,-1",
        "x,y,dx,dy\r2.5,2,1,0\r1.5,1.25,0,-1\r",
        "Rays of run 3\n\nx;y;dx;dy\n2,5;2;1;0\n1,5;1,25;0;-1\n;;;\n",
        "2.5\t2\t1\t0\n1.5\t1.25\t0\t-1\n",
        "# x y dx dy\n 2.5  2     1  0\n 1.5  1.25  0 -1e0\n",
        "\"2.5\", 2, \"1\", 0,\n1.5, 1.25, 0, -1,\n",
        "name,dy,dx,y (cells),x\n\"a, b\",0,1,2,2.5\nc,-1,0,1.25,1.5\n",
        "from_x,from_y,step_x,step_y\n2.5,2,1,0\n1.5,1.25,0,-1\n",
        ",x,y,dx,dy\n0,2.5,2,1,0\n1,1.5,1.25,0,-1\n",
    ] {
        assert_eq!(cast(text.as_bytes()), expected, "{text:?}");
    }
    assert_eq!(
        cast(&Vec::from_iter("\u{feff}2.5\t2\t1\t0\r\n1.5\t1.25\t0\t-1".encode_utf16().flat_map(u16::to_le_bytes))),
        expected
    );
    for (text, words) in [
        ("2.5,2,1,0\r\n\r\n1,1,one,0\r\n", "rays.csv: line 3: dx is \"one\""),
        ("2.5,2,1,0\r1,1,0,0", "rays.csv: line 2: the direction"),
        ("x,y,dx,dy\nNaN,2,1,0", "line 2: x is NaN"),
        ("2.5,2,1", "line 1: expected 4 values"),
        ("z.5,2,1,0", "line 1: x is"),
        ("y,x,a,b\n1,2,1,0", "another order"),
        ("2.5,2,1,0\n#N/A,2,1,0", "line 2: #N/A is a spreadsheet's error"),
        ("name,x,y,dx,dy\n#1,2.5,2,1,0", "data or a comment"),
        ("x,y,dx,dy\n2,5,2,5,1,0", "6 values, but the header has 4"),
        ("x1,y1,x2,y2\n2.5,2,3.5,2", "names a ray's end"),
        ("no rays here", "expected rows of x,y,dx,dy"),
    ] {
        folder.write("rays.csv", text);
        folder.fails("cast room.txt --rays rays.csv", 1, words);
    }
}

#[test]
fn a_damaged_csv_never_crashes() {
    let (folder, mut random) = (Folder::with(&[("room.txt", ROOM)]), fastrand::Rng::with_seed(1));
    for _ in 0..60 {
        let mut bytes = b"x,y,dx,dy\n2.5,2,1,0\n1.5,1.25,0,-1\n".to_vec();
        (0..3).for_each(|_| bytes[random.usize(0..34)] = random.choice(*b"\0\xff\",;\t\r\n e-9#").unwrap());
        folder.write("rays.csv", &bytes[..random.usize(0..34)]);
        assert!(matches!(folder.command("cast room.txt --rays rays.csv").output().unwrap().status.code(), Some(0 | 1)));
    }
}

#[test]
fn bad_input_is_named_and_leaves_the_output_alone() {
    let folder = Folder::with(&[
        ("room.txt", ROOM),
        ("empty.txt", ""),
        ("solid.txt", "##\n##\n"),
        ("poses.csv", "1,1,0\n1,nan,0\n"),
        ("radians.csv", "x,y,yaw (rad)\n1,1,0"),
        ("a.png", "old"),
        ("a.npy", "old"),
    ]);
    for (line, code, words) in [
        ("render empty.txt -o a.png", 1, "empty.txt"),
        ("render absent.txt -o a.png", 1, "absent.txt"),
        ("render solid.txt -o a.png", 1, "no cell is open"),
        ("render room.txt --fov 180 -o a.png --depth a.npy", 1, "180"),
        ("render room.txt --pose nan,1,0 -o a.png", 1, "NaN"),
        ("render room.txt --size 99999x99999 -o a.png", 1, "7680"),
        ("render room.txt --size 8x8 --poses poses.csv -o a.npy", 1, "poses.csv: line 2"),
        ("render room.txt --size 8x8 -o absent/a.png --depth a.npy", 1, "absent/a.png"),
        ("render room.txt --size 8x8 -o a.png --depth absent/a.npy", 1, "absent/a.npy"),
        ("render room.txt --size 8x8 -o a.npy --depth ./a.npy", 1, "a file of their own"),
        ("render room.txt --size 8x8 --poses radians.csv -o a.npy", 1, "read in degrees"),
        ("render room.txt --backend gpu -o a.png WGPU_ADAPTER_NAME=none-such", 1, "no usable GPU adapter"),
        ("verify WGPU_ADAPTER_NAME=none-such", 1, "no GPU adapter"),
        ("scan room.txt --poses poses.csv --metric -o a.npy", 1, "--metric needs"),
        ("sight room.txt --radius 513 --at 1,1", 1, "512"),
        ("blast room.txt --radius 2 --at -1,1 --force 1", 1, "-1,1 is outside"),
        ("render --size big", 2, "1920x1080"),
        ("sight room.txt --radius 2", 2, "--at"),
    ] {
        folder.fails(line, code, words);
    }
    assert_eq!([folder.read("a.png"), folder.read("a.npy")], [b"old"; 2]);
    assert_eq!(std::fs::read_dir(folder.path("")).unwrap().count(), 7);
}

#[cfg(target_os = "linux")]
#[test]
fn a_link_to_standard_output_is_written_through_and_not_replaced() {
    let folder = Folder::with(&[("log", "before\n")]);
    std::os::unix::fs::symlink("/proc/self/fd/1", folder.path("out")).unwrap();
    let log = std::fs::File::options().append(true).open(folder.path("log")).unwrap();
    assert!(folder.command("tree --radius 0 -o out").stdout(log).status().unwrap().success());
    assert_eq!(folder.read("log"), b"before\ndx,dy,parent_dx,parent_dy\n0,0,0,0\n");
}

#[test]
fn a_converted_map_renders_the_same_frame() {
    let folder = Folder::with(&[("room.txt", ROOM)]);
    folder.ok("convert room.txt -o room.toml");
    folder.ok("render room.txt --size 64x48 -o a.png");
    folder.ok("render room.toml --size 64x48 -o b.png");
    assert!(folder.read("a.png") == folder.read("b.png"));
}

#[test]
fn verify_and_bench_cover_every_adapter() {
    let folder = Folder::with(&[("room.txt", ROOM)]);
    let adapters = folder.ok("adapters").lines().count();
    assert_eq!(folder.ok("verify --backend gpu").matches(" ok, ").count(), 6 * adapters);
    let rows: Vec<serde_json::Value> =
        serde_json::from_str(&folder.ok("bench room.txt --job frame --size 64x48 --json")).unwrap();
    assert_eq!(
        (rows.len(), &rows[0]["backend"], &rows[1]["backend"], &rows[1]["job"]),
        (1 + adapters, &"cpu".into(), &"gpu".into(), &"frame".into())
    );
    assert!(
        rows.iter().all(|row| row["median_ms"].as_f64() > Some(0.0) && row["adapter"].is_string())
            && rows[1]["no_readback_ms"].as_f64() > Some(0.0)
    );
}

#[test]
fn samples_smooth_the_colour_and_leave_the_depth_and_bench_has_a_job_for_light() {
    let folder = Folder::with(&[("room.txt", ROOM)]);
    let outputs = ["1 --backend cpu", "3 --backend cpu", "3 --backend gpu"].map(|flags| {
        folder.ok(&format!("render room.txt --size 32x24 -o a.png --depth d.npy --samples {flags}"));
        (folder.read("a.png"), folder.read("d.npy"))
    });
    assert!(outputs[0].0 != outputs[1].0 && outputs[0].1 == outputs[1].1 && outputs[1] == outputs[2]);
    folder.fails("render room.txt --samples 4", 2, "--samples");
    assert!(folder.ok("bench room.txt --job light --size 32x24 --samples 2").contains("32x24 in a moving sun"));
}

#[test]
fn bench_times_one_simd_level_or_each() {
    let folder = Folder::with(&[("room.txt", ROOM)]);
    let adapters = |level: &str| -> Vec<String> {
        let text = folder.ok(&format!("bench room.txt --job frame --size 64x48 --json --simd {level}"));
        let rows: Vec<serde_json::Value> = serde_json::from_str(&text).unwrap();
        rows.iter().map(|row| row["adapter"].as_str().unwrap().to_owned()).collect()
    };
    let all = adapters("all");
    assert_eq!(all.len(), gridcast::Engine::cpu_at_each_simd_level(1).unwrap().len());
    let last = all.last().unwrap();
    assert_eq!(adapters(last.split(',').next().unwrap()), std::slice::from_ref(last));
    folder.fails("bench room.txt --simd mmx", 1, "this processor has no `mmx`");
}
