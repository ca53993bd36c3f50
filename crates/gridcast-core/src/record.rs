//! Structs that Rust and WGSL share. Each is declared once, here in Rust, and emitted as WGSL.

/// One member of a shared struct.
pub struct Field {
    /// As it is declared.
    pub name: &'static str,
    /// `u32`, `i32` or `IVec2`.
    pub kind: &'static str,
    /// In bytes.
    pub offset: usize,
}

/// The description of a shared struct.
pub struct Layout {
    /// As it is declared.
    pub name: &'static str,
    /// In 32-bit words.
    pub words: usize,
    /// In order.
    pub fields: &'static [Field],
}

/// Declares a struct and its `LAYOUT`. Put `IVec2` members first and keep the size a multiple of
/// eight bytes if there are any: WGSL aligns them to eight.
#[doc(hidden)]
#[macro_export]
macro_rules! __record {
    ($(#[$meta:meta])* $vis:vis struct $name:ident { $($(#[$doc:meta])* $field:ident: $kind:ident,)* }) => {
        $(#[$meta])*
        #[allow(missing_docs)]
        #[repr(C)]
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, bytemuck::Pod, bytemuck::Zeroable)]
        $vis struct $name { $($(#[$doc])* pub $field: $kind,)* }

        impl $name {
            /// Its members.
            pub const LAYOUT: $crate::kernel::Layout = $crate::kernel::Layout {
                name: stringify!($name),
                words: size_of::<Self>() / 4,
                fields: &[$($crate::kernel::Field {
                    name: stringify!($field),
                    kind: stringify!($kind),
                    offset: std::mem::offset_of!(Self, $field),
                },)*],
            };
        }
    };
}
#[doc(inline)]
pub use __record as record;

/// Declares `u32` constants and a `CONSTANTS` list from which the shaders get them.
#[doc(hidden)]
#[macro_export]
macro_rules! __constants {
    ($($(#[$doc:meta])* $name:ident = $value:expr;)*) => {
        $($(#[$doc])* #[allow(missing_docs)] pub const $name: u32 = $value;)*
        pub const CONSTANTS: &[(&str, u32)] = &[$((stringify!($name), $name),)*];
    };
}
#[doc(inline)]
pub use __constants as constants;
