//! NumPy's .npy files. The crates that write them bring a parser and a C compiler along for this one line.

const MAGIC: &[u8] = b"\x93NUMPY\x01\x00";
/// The values begin at a multiple of this many bytes.
const ALIGNMENT: usize = 64;

/// NumPy's names for little-endian types.
pub const UINT8: &str = "|u1";
pub const UINT32: &str = "<u4";
pub const FLOAT32: &str = "<f4";

/// The start of a file. Its values follow as plain bytes.
pub fn header(kind: &str, shape: &[u64]) -> Vec<u8> {
    let sides: String = shape.iter().map(|side| format!("{side}, ")).collect();
    let text = format!("{{'descr': '{kind}', 'fortran_order': False, 'shape': ({sides}), }}");
    let before = MAGIC.len() + size_of::<u16>();
    let length = (before + text.len() + 1).next_multiple_of(ALIGNMENT) - before;
    [MAGIC, &(length as u16).to_le_bytes(), format!("{text:0$}\n", length - 1).as_bytes()].concat()
}
