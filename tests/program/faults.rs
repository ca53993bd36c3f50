//! The program on a driver that fails.

use super::*;

const FAULTS: [&str; 3] = ["wait", "submit", "dispatch"];

/// The words that make `tests/driver/faulty.rs` the only driver.
pub fn faulty_driver(folder: &Folder) -> String {
    let library = PathBuf::from(env!("CARGO_BIN_EXE_gridcast")).with_file_name("examples/libfaulty_driver.so");
    assert!(library.exists(), "run `cargo build --workspace --example faulty_driver`");
    let manifest = serde_json::json!({
        "file_format_version": "1.0.0",
        "ICD": { "api_version": "1.3.0", "library_path": library },
    });
    folder.write("driver.json", manifest.to_string());
    "VK_ICD_FILENAMES=./driver.json WGPU_BACKEND=vulkan".to_owned()
}

#[test]
fn a_failed_device_is_an_error_and_leaves_no_picture() {
    let folder = Folder::with(&[("room.txt", ROOM)]);
    let render = format!("render room.txt --size 64x64 --backend gpu {}", faulty_driver(&folder));
    folder.ok(&format!("{render} -o sound.png"));
    for fault in FAULTS {
        let output = folder.command(&format!("{render} -o a.png FAULT={fault}")).output().unwrap();
        let message = String::from_utf8_lossy(&output.stderr);
        let is_one_error = message.starts_with("error: ") && message.contains("GPU") && !message.contains("panicked");
        assert!(output.status.code() == Some(1) && is_one_error, "{fault}: {message}");
        assert!(!folder.path("a.png").exists());
    }
}

#[test]
fn drivers_are_quiet_outside_a_desktop_session() {
    let output = Folder::with(&[]).command("adapters").env_remove("XDG_RUNTIME_DIR").output().unwrap();
    assert!(String::from_utf8_lossy(&output.stdout).contains("Vulkan"));
    assert_eq!(String::from_utf8_lossy(&output.stderr), "");
}
