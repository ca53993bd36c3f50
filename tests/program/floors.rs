use super::*;

const HOUSE: &str = "version = 3\nstart = [0.5, 0.5, 0]\nstart_height = 1.25\ngrid = '....#'\n\
    legend.'#' = { shape = 'block' }\nfloors = [{ height = 1.25, grid = '..#..' }]\n";

#[test]
fn flat_queries_take_a_floor() {
    let folder = Folder::with(&[("house.toml", HOUSE), ("rays.csv", "0.5,0.5,1,0"), ("poses.csv", "0.5,0.5,0")]);
    for (floor, wall) in [(0, 4), (1, 2)] {
        let on_floor = |line: &str| folder.ok(&format!("{line} house.toml --floor {floor}"));
        assert!(on_floor("cast --rays rays.csv").contains(&format!("1,{wall},0,west")));
        assert_eq!(on_floor("sight --at 0,0 --radius 9").lines().count(), wall + 2);
        assert!(on_floor("blast --at 0,0 --radius 9 --force 2 --resistance 2").contains(&format!("0,{wall},0,2,1")));
        on_floor("scan --poses poses.csv --beams 1 --fov 0 -o ranges.npy");
        assert_eq!(folder.npy::<f32>("ranges.npy").1, [wall as f32 - 0.5]);
    }
    folder.fails("cast house.toml --rays rays.csv --floor 2", 1, "the floor is 2, but must be from 0 to 1");
    assert!(folder.ok("info house.toml --json").contains("\"floors\":2"));
}

#[test]
fn each_row_can_give_the_height_of_its_eye_and_the_start_has_its_own() {
    let folder = Folder::with(&[("house.toml", HOUSE), ("far.csv", "x,y,yaw,eye\n0.5,0.5,0,1\n0.5,0.5,0,9999")]);
    let depths = |flags: &str| {
        folder.ok(&format!("render house.toml --size 1x1 -o views.npy --depth depth.npy {flags}"));
        folder.npy::<f32>("depth.npy").1
    };
    assert_eq!(depths(""), [1.5]);
    for (header, flags) in
        [("x,y,yaw,eye\n", ""), ("X,Y,Yaw,Eye Height\n", ""), ("x,y,yaw,height\n", ""), ("", "--columns x,y,yaw,eye")]
    {
        folder.write("poses.csv", format!("{header}0.5,0.5,0,0.5\n0.5,0.5,0,1.75"));
        assert_eq!(depths(&format!("--poses poses.csv {flags}")), [3.5, 1.5], "{header}");
    }
    folder.fails("render house.toml --poses far.csv -o views.npy", 1, "line 3: the eye is 9999");
}
