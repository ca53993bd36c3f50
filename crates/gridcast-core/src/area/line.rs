//! The definition of sight, one target at a time.

use glam::IVec2;

/// Whether the segment between two cells' centres, moved a hair to one side or the other, touches
/// no opaque cell between them.
#[inline]
fn is_line_clear(opaque: &impl Fn(IVec2) -> bool, from: IVec2, to: IVec2) -> bool {
    let (size, step) = ((to - from).abs(), (to - from).signum());
    let (along_x, along_y) = (IVec2::new(step.x, 0), IVec2::new(0, step.y));
    let (mut cell, mut error) = (from, size.y - size.x);
    // The two moved segments differ only where the line passes exactly through a corner.
    let (mut x_side_clear, mut y_side_clear) = (true, true);
    while cell != to && (x_side_clear || y_side_clear) {
        if error == 0 {
            x_side_clear &= !opaque(cell + along_x);
            y_side_clear &= !opaque(cell + along_y);
        }
        let (moves_x, moves_y) = (i32::from(error <= 0), i32::from(error >= 0));
        cell += along_x * moves_x + along_y * moves_y;
        error += 2 * (size.y * moves_x - size.x * moves_y);
        if opaque(cell) {
            return false;
        }
    }
    x_side_clear || y_side_clear
}

/// Whether `target` is seen from `centre`, with no limit of radius.
#[inline]
pub fn sees(opaque: &impl Fn(IVec2) -> bool, centre: IVec2, target: IVec2) -> bool {
    if target == centre || opaque(centre) {
        return target == centre;
    }
    if !opaque(target) {
        return is_line_clear(opaque, centre, target);
    }
    let inward = (centre - target).signum();
    let before = [inward * IVec2::X, inward * IVec2::Y, inward].map(|step| target + step);
    before.into_iter().any(|cell| !opaque(cell) && is_line_clear(opaque, centre, cell))
}
