//! The arithmetic of batches: their sizes, and how they are cut up.

use crate::error::{Result, invalid};

/// The size of `items` things of `each`, which can pass what a `usize` holds on 32 bits.
pub fn total(items: usize, each: usize) -> Result<usize> {
    items.checked_mul(each).ok_or_else(|| invalid!("{items} results of {each} values are more than memory can hold"))
}

/// [`total`] for things of different sizes.
pub fn total_of(sizes: impl IntoIterator<Item = usize>) -> Result<usize> {
    let sum = sizes.into_iter().try_fold(0, usize::checked_add);
    sum.ok_or_else(|| invalid!("the batch has more results than memory can hold"))
}

/// Splits `items` into runs of at most `most` whose costs add up to at most `budget`, or of one item.
pub fn runs<T>(mut items: &[T], most: usize, budget: usize, cost: impl Fn(&T) -> usize) -> impl Iterator<Item = &[T]> {
    std::iter::from_fn(move || {
        let mut total = 0;
        let fitting = items.iter().take(most).take_while(|item| {
            total += cost(item);
            total <= budget
        });
        items.split_off(..fitting.count().max(1))
    })
}

/// Refuses a slice that is not the length of its results.
pub fn check_room(what: &str, needed: usize, given: usize) -> Result<()> {
    if needed == given {
        Ok(())
    } else {
        Err(invalid!("the batch gives {needed} {what}, but the slice for them holds {given}"))
    }
}

#[test]
fn sizes_that_would_wrap_are_refused() {
    let half = 1 << (usize::BITS / 2);
    assert_eq!(total(half, half - 1), Ok(usize::MAX - half + 1));
    assert!(total(half, half).is_err() && total_of([usize::MAX, 1]).is_err());
    assert_eq!(total_of([usize::MAX - 1, 1]), Ok(usize::MAX));
}
