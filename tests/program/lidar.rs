//! `scan` with a list of angles and a mount.

use super::*;

const YAML: &str =
    "image: room.pgm\nresolution: 0.5\norigin: [0, 0, 0]\noccupied_thresh: 0.65\nfree_thresh: 0.2\nnegate: 0\n";

fn folder() -> Folder {
    let pixels = ROOM.replace('#', "0 ").replace('.', "255 ");
    let image = format!("P2\n5 5\n255\n{pixels}");
    Folder::with(&[("room.txt", ROOM), ("room.yaml", YAML), ("room.pgm", &image), ("pose.csv", "1.5,2.25,0\n")])
}

fn scan(folder: &Folder, angles: &str, flags: &str) -> Vec<f32> {
    folder.write("angles.csv", angles);
    folder.ok(&format!("scan {flags} --poses pose.csv --angles angles.csv -o out.npy"));
    folder.npy::<f32>("out.npy").1.into_iter().map(|range| (range * 1000.0).round() / 1000.0).collect()
}

#[test]
fn angles_are_read_as_people_save_them() {
    let folder = folder();
    for angles in [
        "90\n0\n-180\n",
        "\u{feff}Angle\r\n90\r\n\r\n0.0\r\n\u{2212}180",
        "Front lidar, model 2\n# from the data sheet\nangle_deg\n90\n# rear\n0\n-180\n",
        "beam;angle\n0;90,0\n1;0\n2;-180\n",
        "id,beam_angle\n0,90\n1,0\n2,-180\n",
        "radians\n1.5707963\n0\n3.14159265\n",
        "90,\n0,\n-180,\n",
        "angle\ndeg\n90\n0\n-180\n",
        "angle (rad)\n1.5707963\n0\n3.14159265\n",
    ] {
        assert_eq!(scan(&folder, angles, "room.txt"), [1.75, 2.5, 0.5], "{angles:?}");
    }
    for (angles, words) in [
        ("90,0,-180\n", "line 1: expected one angle on each row, but found 3"),
        ("90\n9O\n", "line 2: the angle is \"9O\""),
        ("9O\n90\n", "line 1: the angle is \"9O\""),
        ("90\n#N/A\n", "line 2"),
        ("nan\n", "line 1"),
        ("(45.5)\n90\n", "line 1: the angle is \"(45.5)\""),
        ("angle\nn/a\n90\n", "line 2: the angle is \"n/a\""),
        ("angle\n", "there are no angles"),
        ("id,angle\n1,0\n2,\n3,90\n", "line 3: the angle is missing"),
        ("id,beam_angle\n1,\n2,90\n", "line 2: the angle is missing"),
        ("angle id\n0 1\n2\n90 3\n", "line 3"),
        ("id\n1\n2\n", "line 1"),
        ("0\n1.5708\n", "line 2: the angles look like radians"),
    ] {
        folder.write("angles.csv", angles);
        folder.fails("scan room.txt --poses pose.csv --angles angles.csv -o out.npy", 1, words);
    }
    folder.fails("scan room.txt --poses pose.csv --angles angles.csv --beams 3 -o out.npy", 2, "--beams");
}

#[test]
fn angles_and_the_mount_are_in_the_poses_own_units() {
    let folder = folder();
    assert_eq!(scan(&folder, "0\n90\n", "room.txt --mount 1,-0.25,90"), [2.0, 1.5]);
    folder.write("pose.csv", "0.75,1.0,0\n");
    assert_eq!(scan(&folder, "0\n1.5707963\n", "room.yaml --metric"), [1.25, 1.0]);
    assert_eq!(scan(&folder, "degrees\n0\n90\n", "room.yaml --metric --mount 0.5,0.25,1.5707963"), [0.75, 0.75]);
    folder.ok("scan room.yaml --metric --poses pose.csv --angles angles.csv --mount -0.1,0,0 -o out.png");
    assert_eq!(folder.png("out.png").dimensions(), (160, 160));
}
