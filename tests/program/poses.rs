//! Pose logs as robots and people write them.

use super::*;

const SCAN: &str = "scan --beams 1 --fov 0 --poses poses.csv -o a.npy";
const CELLS: &str = "room.txt";
const METRES: &str = "map.yaml --metric";

/// A room of 9 by 9 cells, and a robot's map of 40 by 40 with a room of 20 by 20 in its south-west corner.
fn maps() -> Folder {
    let room = format!("#########\n{}#########\n", "#.......#\n".repeat(7));
    let grey = |x, y| match (x, y) {
        (1..19, 21..39) => "254 ",
        (..20, 20..) => "0 ",
        _ => "205 ",
    };
    let image: String = (0..40).flat_map(|y| (0..40).map(move |x| grey(x, y))).collect();
    let yaml =
        "image: map.pgm\nresolution: 0.05\norigin: [0, 0, 0]\nnegate: 0\noccupied_thresh: 0.65\nfree_thresh: 0.25\n";
    Folder::with(&[("room.txt", &room), ("map.yaml", yaml), ("map.pgm", &format!("P2 40 40 255\n{image}"))])
}

/// Checks the range ahead of each pose, and that there is a warning only if `warning` is not empty.
#[track_caller]
fn assert_ranges(folder: &Folder, options: &str, text: &str, expected: &[f32], warning: &str) {
    folder.write("poses.csv", text);
    let output = folder.command(&format!("{SCAN} {options}")).output().unwrap();
    let messages = String::from_utf8(output.stderr).unwrap();
    assert!(output.status.success(), "{text:?}: {messages}");
    let warnings: Vec<&str> = messages.lines().filter(|line| line.contains("poses.csv")).collect();
    assert_eq!(warnings.len(), usize::from(!warning.is_empty()), "{text:?}: {messages}");
    assert!(messages.contains(warning), "{text:?}: {messages}");
    let ranges = folder.npy::<f32>("a.npy").1;
    let is_near = |(found, expected): (&f32, &f32)| (found - expected).abs() < 0.002;
    assert!(ranges.len() == expected.len() && ranges.iter().zip(expected).all(is_near), "{text:?}: {ranges:?}");
}

#[track_caller]
fn assert_refused(folder: &Folder, options: &str, text: &str, words: &str) {
    folder.write("poses.csv", text);
    folder.fails(&format!("{SCAN} {options}"), 1, words);
}

#[test]
fn a_pose_with_no_yaw_faces_along_the_path() {
    let folder = maps();
    for text in
        ["x,y\n2.5,3.5\n3.5,3.5\n", "2.5,3.5\n3.5,3.5", "Run 3\n2,5 3,5\n3,5 3,5\n", ",y,x\n0,3.5,2.5\n1,3.5,3.5"]
    {
        assert_ranges(&folder, CELLS, text, &[5.5, 4.5], "");
    }
    assert_ranges(&folder, CELLS, "```csv\nx,y\n2.5,3.5\n3.5,3.5\n```\n", &[5.5, 4.5], "");
    let with_stops = "2.5,3.5\n2.5,3.5\n2.5,2.5\n3.5,2.5\n3.5,2.5\n";
    assert_ranges(&folder, CELLS, with_stops, &[2.5, 2.5, 5.5, 4.5, 4.5], "");
    assert_ranges(&folder, CELLS, "2.5,3.5\n", &[5.5], "no path to face along");
    let centre_line = "# x_m, y_m, w_tr_right_m, w_tr_left_m\n0.5, 0.25, 1.1, 1.1\n0.5, 0.5, 1.1, 1.1\n";
    assert_ranges(&folder, METRES, centre_line, &[0.7, 0.45], "--columns");
}

#[test]
fn a_path_goes_on_from_one_batch_to_the_next() {
    let folder = maps();
    assert_ranges(&folder, CELLS, &"2.5,3.5\n2.5,4.5\n".repeat(40_000), &[4.5, 3.5].repeat(40_000), "");
}

#[test]
fn a_column_that_is_no_angle_is_never_the_yaw() {
    let folder = maps();
    for name in ["speed", "z", "t", "yaw_rate", "steering_angle", "heading error", "yaw (deg/s)", "yawRate"] {
        assert_ranges(&folder, CELLS, &format!("x,y,{name}\n2.5,3.5,90\n3.5,3.5,90\n"), &[5.5, 4.5], name);
    }
    for header in ["# x y speed", "# x,y,speed", "% x y speed", "# columns: x y speed"] {
        for rows in ["2.5 3.5 90\n3.5 3.5 90", "2.5,3.5,90\n3.5,3.5,90"] {
            assert_ranges(&folder, CELLS, &format!("{header}\n{rows}"), &[5.5, 4.5], "speed");
        }
    }
    assert_ranges(&folder, CELLS, "x,y,remark\n2.5,3.5,start\n3.5,3.5", &[5.5, 4.5], "remark");
    for header in ["x,y,battery", "east,north,speed", "time,speed,angle"] {
        folder.write("poses.csv", format!("{header}\n2.5,3.5,90\n"));
        folder.fails(&format!("{SCAN} {CELLS}"), 1, "--columns");
    }
}

#[test]
fn the_yaw_goes_by_many_names() {
    let folder = maps();
    for header in [
        "x,y,phi",
        "x,y,a",
        "x0,y0,theta0",
        "x,y,rot_z",
        "# x and y",
        "# x east, y south, 0 is east",
        "X pos,Y pos,Heading (°)",
        "posX,posY,rotation",
        "col,row,angle",
        "robot_x,robot_y,view_angle",
        "x_px,y_px,yaw_deg",
        "# x and y are in cells, and the yaw is in degrees",
        "Poses of the third run",
    ] {
        assert_ranges(&folder, CELLS, &format!("{header}\n2.5,3.5,90\n"), &[4.5], "");
    }
    assert_ranges(&folder, CELLS, "goal_x,x,vel_x,y,yaw_rate,phi,yaw\n7,2.5,1,3.5,0,0,90", &[4.5], "");
    assert_ranges(&folder, CELLS, "x,y,yaw\n2.5,3.5,90\nyaw,y,x\n180,3.5,2.5\n", &[4.5, 1.5], "");
}

#[test]
fn robots_logs_read_in_metres() {
    let folder = maps();
    assert_ranges(&folder, METRES, "# timestamp tx ty tz qx qy qz qw\n1.0 0.5 0.5 0 0 0 0 1\n", &[0.45], "");
    assert_ranges(&folder, METRES, "s_m,x_m,y_m,psi_rad,kappa_radpm\n0,0.5,0.5,0,0\n", &[0.45], "");
    // Each faces north from 0.5, 0.25.
    for text in [
        "1305031098.6659 0.5 0.25 0 0 0 0.7071 0.7071",
        "0.5,0.25,0,0,0,-0.7071,-0.7071",
        "x,y,qz,qw\n0.5,0.25,0.71,0.71",
        "# 8288b625\n# s_m; x_m; y_m; psi_rad; kappa_radpm; vx_mps; ax_mps2\n0;0.5;0.25;1.5708;0;8;0",
        "#timestamp, p_RS_R_x [m], p_RS_R_y [m], p_RS_R_z [m], q_RS_w [], q_RS_x [], q_RS_y [], q_RS_z [], \
         v_RS_R_x [m s^-1], v_RS_R_y [m s^-1], b_w_RS_S_x [rad s^-1]\n14036,0.5,0.25,0,0.7071,0,0,0.7071,3,3,3",
        "%time,field.header.frame_id,field.pose.pose.position.x,field.pose.pose.position.y,\
         field.pose.pose.orientation.x,field.pose.pose.orientation.y,field.pose.pose.orientation.z,\
         field.pose.pose.orientation.w,field.pose.covariance0,field.twist.twist.linear.x,field.twist.twist.angular.z\n\
         15797,odom,0.5,0.25,0,0,0.7071,0.7071,0,3,3",
        "t,x,y,yaw\ns,cm,cm,deg\n0,50,25,90",
        "x [mm] y [mm] heading [deg]\n500 250 90",
    ] {
        assert_ranges(&folder, METRES, text, &[0.7], "");
    }
}

#[test]
fn a_log_that_probably_means_something_else_gets_a_warning() {
    let folder = maps();
    assert_ranges(&folder, METRES, "1.0 0.5 0.5 0 1 0 0 0", &[0.45], "If qw comes first");
    assert_ranges(&folder, METRES, "x_m;y_m;psi_rad\n0.5;0.25;0\n0.5;0.5;0", &[0.45, 0.45], "counts from north");
    assert_ranges(&folder, "map.yaml", "10 30 0 0 0 0 1", &[9.0], "give --metric");
}

#[test]
fn any_rotation_gives_the_scan_of_its_yaw() {
    let folder = maps();
    let mut random = fastrand::Rng::with_seed(1);
    let mut quaternions = String::new();
    let mut yaws = String::new();
    for _ in 0..200 {
        let [yaw, pitch, roll] = [6.3, 1.0, 1.0].map(|span| (random.f64() - 0.5) * span);
        let turn = gridcast::glam::DQuat::from_euler(gridcast::glam::EulerRot::ZYX, yaw, pitch, roll);
        quaternions += &format!("0.4 0.3 9 {} {} {} {}\n", turn.x, turn.y, turn.z, turn.w);
        yaws += &format!("0.4 0.3 {yaw}\n");
    }
    folder.write("poses.csv", yaws);
    folder.ok(&format!("{SCAN} {METRES}"));
    assert_ranges(&folder, METRES, &quaternions, &folder.npy("a.npy").1, "");
}

#[test]
fn what_cannot_be_told_is_refused_with_the_flag_to_use() {
    let folder = maps();
    for (options, text, words) in [
        (METRES, "0.5,0.5,0,1.5\n", "line 1: expected 3 values (x,y,yaw), but found 4"),
        (METRES, "0.5,0.5,0,1.5\n", "--columns"),
        (METRES, "0;0.5;0.5;5.6;0;8;0", "no rotation; if those columns hold something else, give --columns"),
        (METRES, "0.5 0.5 0 0 0 0 nan", "no rotation"),
        (METRES, "x,y,qx,qy,qz\n1,1,0,0,0", "part of a quaternion"),
        (METRES, "gps_x,gps_y,odom_x,odom_y\n1,1,1,1", "two columns that could be x"),
        (METRES, "x_px,y_px,yaw\n1,1,0", "with --metric positions are in metres"),
        (
            CELLS,
            "\nx_m,y_m,yaw\n1,1,0",
            "line 2: the header says \"x_m\", but positions are read in cells, or with --metric",
        ),
        (CELLS, "# x y yaw\n# [-] [-] [rad]\n1 1 0", "with --metric in radians"),
        (CELLS, "# x,y\nz.5,1\n2,2\n", "line 2: x is \"z.5\""),
        (CELLS, "x,y,psi_rad\n1,1,0", "with --metric in radians"),
        (CELLS, "# yaw in radians\n1,1,0", "with --metric in radians"),
        ("room.txt --columns x,y,yaw", "a,b,c (rad)\n1,1,0", "with --metric in radians"),
        ("room.txt --columns x,y,yaw", "1,1,0,0", "4 values, but --columns names 3"),
        ("room.txt --columns x,yaw", "1,1", "--columns must name x,y"),
        (CELLS, &"Some prose\n".repeat(20_000), "line 10001: expected rows of x,y,yaw"),
        (CELLS, "1,1\n2,2,90\n", "line 2: expected 2 values"),
        (CELLS, "z.5,1\n2,2\n", "line 1: x is \"z.5\""),
    ] {
        folder.write("poses.csv", text);
        folder.fails(&format!("{SCAN} {options}"), 1, words);
    }
    folder.fails(&format!("{SCAN} --columns x,y,yw"), 2, "\"yw\" is not a column");
    folder.fails(&format!("{SCAN} --columns x,y,x"), 2, "x is named twice");
}

#[test]
fn columns_can_be_named_for_every_table() {
    let folder = maps();
    assert_ranges(&folder, "map.yaml --metric --columns x,y,yaw,_", "0.5,0.5,0,1.5\n", &[0.45], "");
    assert_ranges(&folder, "room.txt --columns _,yaw,y,x,_", "n,x,y,a,b,c\nmap,90,3.5,2.5,7,7\n", &[4.5], "");
    assert_ranges(&folder, "room.txt --columns x,y,yaw_rad", "x,y,yaw (rad)\n2.5,3.5,1.5708\n", &[4.5], "");
    folder.write("rows.csv", "7,3,2,0,1\n");
    assert!(folder.ok("cast room.txt --rays rows.csv --columns _,y,x,dy,dx").ends_with("\n1,8,3,west,6.00000\n"));
    let area = "room.txt --radius 0 --centres rows.csv --columns _,y,x,_";
    assert_eq!(folder.ok(&format!("sight {area}")), "query,x,y\n0,2,3\n");
    assert!(folder.ok(&format!("blast {area} --force 1")).ends_with("\n0,2,3,1,0\n"));
}

#[test]
fn render_takes_poses_in_metres() {
    let folder = maps();
    folder.write("metres.csv", "x,y,yaw\n0.5,0.5,0\n0.25,0.5,1.5707963267948966\n");
    folder.write("cells.csv", "10,30,0\n5,30,-90\n");
    for (metric, cells) in [
        ("--poses metres.csv", "--poses cells.csv"),
        ("--poses metres.csv --columns x,y,yaw", "--poses cells.csv"),
        ("--pose 0.25,0.5,1.5707963267948966", "--pose 5,30,-90"),
        ("", ""),
    ] {
        folder.ok(&format!("render map.yaml --size 32x24 --metric {metric} -o a.npy --depth b.npy"));
        folder.ok(&format!("render map.yaml --size 32x24 {cells} -o c.npy --depth d.npy"));
        assert!(folder.read("a.npy") == folder.read("c.npy") && folder.read("b.npy") == folder.read("d.npy"));
    }
    folder.fails("render room.txt --metric", 1, "--metric needs");
}

#[test]
fn a_damaged_log_never_crashes() {
    let folder = maps();
    let mut random = fastrand::Rng::with_seed(2);
    for _ in 0..100 {
        let mut bytes = b"# t x_m y_m qz qw\n1 0.5 0.5 0 1\nx,y\n0.5 0.25\n".to_vec();
        for _ in 0..3 {
            let place = random.usize(..bytes.len());
            bytes[place] = random.choice(*b"\0\xff\",;\r\n e-9#%[_xy").unwrap();
        }
        folder.write("poses.csv", &bytes[random.usize(..20)..]);
        let output = folder.command(&format!("{SCAN} {METRES}")).output().unwrap();
        let names_a_line = String::from_utf8_lossy(&output.stderr).contains("poses.csv: line");
        assert!(output.status.success() || (output.status.code() == Some(1) && names_a_line), "{output:?}");
    }
}

#[test]
fn a_unit_on_one_axis_is_that_of_both_and_degrees_among_metres_are_doubted() {
    let folder = maps();
    assert_ranges(&folder, METRES, "# x, y in mm, yaw in degrees\n500,500,0\n", &[0.45], "");
    assert_ranges(&folder, METRES, "x_cm,y,yaw\n50,50,0\n", &[0.45], "");
    assert_ranges(&folder, METRES, "# yaw in degrees\n0.5,0.25,90\n", &[0.7], "");
    assert_ranges(&folder, METRES, "x,y,yaw_rad\n0.5,0.5,44\n", &[0.45], "");
    assert_refused(&folder, METRES, "0.5,0.5,44\n", "look like degrees");
}

#[test]
fn a_row_of_totals_is_no_pose() {
    let folder = maps();
    for text in [
        "name,x,y,yaw\na,2.5,2.5,0\nb,3.5,2.5,0\nTotal,6,5,0\n",
        "x;y;yaw;note\n2,5;2,5;0\n3,5;2,5;0\n3;2,5;0;MEAN:\n",
        "1.5,1.5,0\n2.5,1.5,0\n3.5,1.5,0\n7.5,4.5,0\n",
    ] {
        assert_refused(&folder, CELLS, text, "poses.csv: line 4");
    }
    assert_ranges(&folder, CELLS, "1,1.5,0\n2,3,0\n3,4.5,0\n", &[7.0, 6.0, 5.0], "");
    let by_chance = "1.5,1.5,0\n2.5,1.5,0\n3.5,1.5,0\n7.5,4.5,0\n";
    assert_ranges(&folder, "room.txt --columns x,y,yaw", by_chance, &[6.5, 5.5, 4.5, 0.5], "");
}

#[test]
fn a_file_with_no_poses_is_refused() {
    let folder = maps();
    for text in ["", "\n\n", "x,y,yaw\n", "# nothing yet\n"] {
        assert_refused(&folder, CELLS, text, "there are no poses");
    }
}

#[test]
fn radians_are_not_read_as_degrees() {
    let folder = maps();
    let rows = "2.5,3.5,0\n2.5,3.5,1.5708\n2.5,3.5,3.14\n";
    for header in ["x,y,yaw", "x,y,theta", "Third run"] {
        assert_refused(&folder, CELLS, &format!("{header}\n{rows}"), "line 3: the angles look like radians");
    }
    assert_refused(&folder, CELLS, rows, "yaw_rad or yaw_deg");
    assert_ranges(&folder, "room.txt --columns x,y,yaw_rad", rows, &[5.5, 4.5, 1.5], "");
    assert_ranges(&folder, CELLS, &format!("x,y,yaw_deg\n{rows}"), &[5.5, 5.502, 5.508], "");
    assert_ranges(&folder, CELLS, &format!("{rows}2.5,3.5,90"), &[5.5, 5.502, 5.508, 4.5], "");
    assert_ranges(&folder, CELLS, "2.5,3.5,0.123\n2.5,3.5,-1.5\n2.5,3.5,3", &[5.5, 5.502, 5.508], "");
}

#[test]
fn metres_are_not_read_as_cells() {
    let folder = maps();
    for text in ["0.5,0.5,0\n", "x,y,yaw\n0.5,0.5,0\n", "1.0 0.5 0.5 0 0 0 0 1\n"] {
        assert_refused(&folder, "map.yaml", text, "give --metric, or x_cells");
    }
    assert_ranges(&folder, "map.yaml", "10,30,0\n", &[9.0], "");
    assert_ranges(&folder, "map.yaml --columns x_cells,y,yaw", "0.5,0.5,90\n", &[19.5], "");
}

#[test]
fn any_log_reads_the_same_in_any_form() {
    let folder = maps();
    let mut random = fastrand::Rng::with_seed(3);
    for _ in 0..40 {
        let separator = random.choice([",", ";", "\t", " ", " | "]).unwrap();
        let mut columns = [["x", "2.5", "3.5"], ["Y", "3.5", "2.5"], ["Heading", "90", "180"], ["name", "a", "b"]];
        random.shuffle(&mut columns);
        let line = |row: usize| columns.map(|column| column[row]).join(separator);
        let title = random.choice(["", "Run 3\n", "Date,2024\n\n", "# x and y are in cells\n"]).unwrap();
        let aside = random.choice(["", "\n", "# a pause\n", &format!("{}\n", line(0))].map(str::to_owned)).unwrap();
        let text = format!("{title}{}\n{}\n{aside}{}\n", line(0), line(1), line(2));
        let text = text.replace('\n', random.choice(["\n", "\r\n", "\r"]).unwrap());
        assert_ranges(&folder, CELLS, &text, &[4.5, 2.5], "");
    }
}
