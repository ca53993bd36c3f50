//! What a command may and may not do to the files around it.

use std::fs::{self, File};
use std::os::unix::fs::symlink;
use std::os::unix::process::{CommandExt, ExitStatusExt};

use super::*;

fn names(folder: &Folder) -> Vec<String> {
    let entries = fs::read_dir(folder.path("")).unwrap();
    let mut names: Vec<String> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

#[test]
fn no_command_writes_over_its_inputs() {
    let folder = Folder::with(&[
        ("map.yaml", "image: gridcast.png\nresolution: 1\norigin: [0, 0, 0]\n"),
        ("rays.csv", "1,1,1,0\n"),
        ("cells.csv", "1,1\n"),
    ]);
    image::GrayImage::from_pixel(4, 4, [255].into()).save(folder.path("gridcast.png")).unwrap();
    symlink("gridcast.png", folder.path("soft.png")).unwrap();
    fs::hard_link(folder.path("cells.csv"), folder.path("hard.npy")).unwrap();
    let contents = || Vec::from_iter(names(&folder).iter().map(|name| folder.read(name)));
    let before = contents();
    for line in [
        "render gridcast.png",
        "render map.yaml -o soft.png",
        "render soft.png -o a.png --depth ./gridcast.png",
        "render map.yaml --poses cells.csv -o a.npy --ids hard.npy",
        "scan map.yaml --poses cells.csv -o hard.npy",
        "scan map.yaml --poses cells.csv -o gridcast.png",
        "cast map.yaml --rays rays.csv -o rays.csv",
        "cast map.yaml --rays rays.csv -o map.yaml",
        "sight map.yaml --radius 1 --centres cells.csv -o cells.csv",
        "blast map.yaml --radius 1 --at 1,1 --force 1 -o soft.png",
        "lab map.yaml --radius 1 --at 1,1 -o gridcast.png",
    ] {
        folder.fails(line, 1, "would write over the input");
    }
    let rays = File::options().append(true).open(folder.path("rays.csv")).unwrap();
    assert_eq!(folder.command("cast map.yaml --rays rays.csv").stdout(rays).output().unwrap().status.code(), Some(1));
    assert!(contents() == before);

    folder.ok("convert map.yaml -o map.toml");
    folder.ok("convert map.toml -o map.toml");
}

#[test]
fn two_outputs_cannot_be_one_file() {
    let folder = Folder::with(&[("room.txt", ROOM), ("old.npy", "old")]);
    symlink("old.npy", folder.path("soft.npy")).unwrap();
    symlink("new.npy", folder.path("dangling.npy")).unwrap();
    symlink(".", folder.path("here")).unwrap();
    fs::hard_link(folder.path("old.npy"), folder.path("hard.npy")).unwrap();
    for outputs in [
        "-o old.npy --depth soft.npy",
        "-o a.png --depth hard.npy --ids old.npy",
        "-o new.npy --ids dangling.npy",
        "-o new.npy --depth here/new.npy",
        "-o /dev/stdout --depth /dev/fd/1",
    ] {
        folder.fails(&format!("render room.txt --size 8x8 {outputs}"), 1, "a file of their own");
    }
    assert_eq!(folder.read("old.npy"), b"old");
}

fn start_with_signal(folder: &Folder, line: &str, signal: i32, action: libc::sighandler_t) -> Running {
    let mut command = folder.command(line);
    // SAFETY: `signal` may be called between a fork and an exec.
    let command = unsafe {
        command.pre_exec(move || {
            libc::signal(signal, action);
            Ok(())
        })
    };
    Running(command.spawn().unwrap())
}

fn send(program: &Running, signal: &str) {
    assert!(Command::new("sh").args(["-c", &format!("kill -{signal} {}", program.0.id())]).status().unwrap().success());
}

#[test]
fn a_hang_up_is_ignored_under_nohup() {
    let folder = Folder::with(&[("poses.csv", &"2.5,11.5,0\n".repeat(10_000))]);
    let line = "render --backend reference --size 2000x2000 --poses poses.csv -o a.npy";
    let mut program = start_with_signal(&folder, line, libc::SIGHUP, libc::SIG_IGN);
    eventually("a temporary file", || (names(&folder).len() == 2).then_some(()));
    send(&program, "HUP");
    std::thread::sleep(Duration::from_millis(300));
    send(&program, "TERM");
    assert_eq!(eventually("the end", || program.0.try_wait().unwrap()).signal(), Some(libc::SIGTERM));
}

#[test]
fn with_no_display_the_start_view_gets_a_name_of_its_own() {
    let folder = Folder::with(&[("room.txt", ROOM), ("gridcast.png", "mine"), ("gridcast-001.png", "mine")]);
    folder.fails("room.txt --size 8x8", 0, "written to gridcast-002.png");
    assert_eq!([folder.read("gridcast.png"), folder.read("gridcast-001.png")], [b"mine"; 2]);
    assert_eq!(folder.png("gridcast-002.png").dimensions(), (8, 8));
}

#[test]
fn control_characters_in_names_do_not_reach_the_terminal() {
    let level = "grid = '#.#'\n[atmosphere]\nsky_fog = 0.5\n";
    let folder = Folder::with(&[("room.txt", ROOM), ("\x1b[2J.toml", level), ("\x1b[2J.csv", "x")]);
    for line in [
        "info \x1b[2J.txt",
        "info \x1b[2J.toml",
        "cast room.txt --rays \x1b[2J.csv",
        "convert room.txt -o \x1b[2J.txt",
        "render room.txt -o \x1b[2J/a.png",
        "info room.txt --\x1b[2J",
        "render room.txt --pose \x1b[2J",
    ] {
        let message = String::from_utf8(folder.command(line).output().unwrap().stderr).unwrap();
        assert!(!message.is_empty() && !message.contains('\x1b'), "{line:?}: {message:?}");
    }
}

#[test]
fn a_signal_leaves_no_temporary_file() {
    let folder = Folder::with(&[("poses.csv", &"2.5,11.5,0\n".repeat(10_000)), ("a.npy", "old")]);
    for (name, number) in [("INT", 2), ("TERM", 15), ("HUP", 1), ("ALRM", 14)] {
        let line = "render --backend reference --size 2000x2000 --poses poses.csv -o a.npy --depth b.npy --ids c.npy";
        let mut program = start_with_signal(&folder, line, number, libc::SIG_DFL);
        eventually("three temporary files", || (names(&folder).len() == 5).then_some(()));
        send(&program, name);
        assert_eq!(eventually("the end", || program.0.try_wait().unwrap()).signal(), Some(number));
        assert_eq!(names(&folder), ["a.npy", "poses.csv"]);
        assert_eq!(folder.read("a.npy"), b"old");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_blamed_on_its_file_and_no_other_is_replaced() {
    let folder = Folder::with(&[("room.txt", ROOM), ("poses.csv", "2,2,0"), ("a.npy", "old"), ("a.png", "old")]);
    symlink("/dev/full", folder.path("full.npy")).unwrap();
    symlink("/dev/full", folder.path("full.png")).unwrap();
    for size in ["8x8", "300x300"] {
        for (outputs, name) in [
            ("--poses poses.csv -o a.npy --depth full.npy", "full.npy"),
            ("-o a.png --depth full.npy --ids a.npy", "full.npy"),
            ("-o a.png --depth a.npy --ids full.npy", "full.npy"),
            ("-o full.png --depth a.npy", "full.png"),
        ] {
            let words = format!("error: {name}: cannot be written: No space");
            folder.fails(&format!("render room.txt --size {size} {outputs}"), 1, &words);
        }
    }
    folder.fails("sight room.txt --radius 2 --at 2,2 -o full.png", 1, "error: full.png: cannot be written: No space");
    assert_eq!([folder.read("a.npy"), folder.read("a.png")], [b"old"; 2]);
    assert_eq!(names(&folder).len(), 6);
}

#[test]
fn a_read_only_output_is_left_alone() {
    let folder = Folder::with(&[("room.txt", ROOM), ("kept.png", "old")]);
    fs::set_permissions(folder.path("kept.png"), std::os::unix::fs::PermissionsExt::from_mode(0o444)).unwrap();
    for line in ["render room.txt --size 8x8 -o kept.png --depth a.npy", "tree --radius 1 -o kept.png"] {
        folder.fails(line, 1, "kept.png: cannot be written: it is read-only");
    }
    assert_eq!(folder.read("kept.png"), b"old");
    assert_eq!(names(&folder).len(), 2);
}

#[test]
fn a_row_with_no_end_is_refused_without_being_read() {
    let folder = Folder::with(&[("room.txt", ROOM), ("huge.csv", "1,1,1,0\n1,1,1,0,")]);
    // It is all holes, and larger than any memory.
    File::options().write(true).open(folder.path("huge.csv")).unwrap().set_len(1 << 40).unwrap();
    folder.fails("cast room.txt --rays huge.csv", 1, "huge.csv: line 2: the row is longer than 1048576 bytes");
    folder.fails("cast room.txt --rays /dev/zero", 1, "line 1: the row is longer");
    folder.write("quote.csv", format!("\"{}", "1,1,1,0\n".repeat(200_000)));
    folder.fails("cast room.txt --rays quote.csv", 1, "line 1: the row is longer");
}
