"""Arrays of any kind give the right result, and bad ones an error that names the argument and the row."""

import tracemalloc

import gridcast
import numpy as np
import pytest

LIDAR = gridcast.Lidar.circle(5, 9)
POSES = np.array([[1.5, 2.25, 30], [6, 3.5, -100], [4.75, 7, 180], [2, 2, 2]])
CELLS = np.array([[1, 2], [6, 3], [4, 7], [2, 2]])


def unaligned(array):
    bytes_ = np.zeros(array.nbytes + 1, np.uint8)[1:].view(array.dtype).reshape(array.shape)
    bytes_[...] = array
    return bytes_


def read_only(array):
    return np.broadcast_to(array, array.shape)


FORMS = {
    "fortran": np.asfortranarray,
    "strided": lambda array: np.repeat(np.repeat(array, 2, 0), 3, -1)[::2, ..., ::3],
    "reversed": lambda array: array[::-1].copy()[::-1],
    "unaligned": unaligned,
    "read-only": read_only,
    "list": np.ndarray.tolist,
    **{kind: lambda array, kind=kind: array.astype(kind) for kind in ("f2", "f4", ">f8", "longdouble")},
}
CALLS = {
    "render": (POSES, lambda world, rows, **more: world.render(rows, (9, 6), **more)),
    "scan": (POSES, lambda world, rows, **more: world.scan(LIDAR, rows, **more)),
    "discs": (POSES / [1, 1, 512] + 1, lambda world, rows, **more: world.scan(LIDAR, POSES, rows, **more)),
    "likelihood": (
        POSES,
        lambda world, rows, **more: world.log_likelihood(LIDAR, rows, [2] * 5, gridcast.BeamModel(1), **more),
    ),
    "sight": (CELLS, lambda world, rows, **more: world.sight(rows, 3, **more)),
    "move": (POSES[:, :2], lambda world, rows, **more: world.move(rows, rows, **more)),
}


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("call", CALLS)
def test_any_form_of_array_gives_the_same_result(room, call, form):
    rows, run = CALLS[call]
    rows = rows.astype(np.float16).astype(rows.dtype)
    assert np.array_equal(run(room, FORMS[form](rows)), run(room, rows))


@pytest.mark.parametrize("form", ["fortran", "strided", "reversed", "unaligned"])
@pytest.mark.parametrize("call", CALLS)
def test_out_is_filled_whatever_its_layout(room, call, form):
    rows, run = CALLS[call]
    expected = run(room, rows)
    out = np.ones_like(expected)[::-1] if expected.ndim == 1 else FORMS[form](np.ones_like(expected))
    assert run(room, rows, out=out) is out
    assert np.array_equal(out, expected)


@pytest.mark.parametrize("call", sorted(CALLS.keys() - {"discs"}))
def test_no_rows_and_a_single_row(room, call):
    rows, run = CALLS[call]
    expected = run(room, rows)
    assert run(room, []).shape == (0, *expected.shape[1:])
    assert np.array_equal(run(room, rows[1]), expected[1])


def test_a_map_in_any_order_is_the_same_map(random):
    cells = random.random((5, 8)) < 0.4
    for form in FORMS.values():
        assert np.array_equal(gridcast.World.from_array(form(cells * 0.5)).solid, cells)


def test_out_avoids_allocation(room):
    poses = np.tile(POSES, (64, 1))
    out = room.render(poses)
    tracemalloc.start()
    room.render(poses, out=out)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < out.nbytes / 100


def spoilt(rows, value):
    rows = np.array(rows, float)
    rows[2, 1] = value
    return rows


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda world: world.render(spoilt(POSES, np.nan)), ValueError, "poses, row 2: y is NaN"),
        (lambda world: world.scan(LIDAR, spoilt(POSES, 1e9)), ValueError, "poses, row 2: y is 1000000000"),
        (lambda world: world.scan(LIDAR, POSES, spoilt(abs(POSES), np.inf)), ValueError, "discs, row 2: y is inf"),
        (lambda world: world.sight(spoilt(CELLS, 9), 3), ValueError, "cells, row 2: cell 4,9 is outside"),
        (lambda world: world.blast(spoilt(CELLS, 1.5), 3, 1), ValueError, "cells, row 2: 4,1.5 is no cell"),
        (lambda world: world.sight(spoilt(CELLS, np.nan), 3), ValueError, "cells, row 2"),
        (lambda world: world.cast([[1, 1, 1, 0], [1, 1, 0, 0]]), ValueError, "rays, row 1: the direction"),
        (lambda world: world.move(CELLS, spoilt(CELLS, np.inf)), ValueError, "ways, row 2"),
        (lambda world: world.move(CELLS, CELLS[:2]), ValueError, "ways has 2 rows"),
        (lambda world: world.render(CELLS), ValueError, r"poses has shape \(4, 2\)"),
        (lambda world: world.render([[1, 2, 3], [1, 2]]), ValueError, "poses is not a rectangular"),
        (lambda world: world.render(POSES + 0j), TypeError, "poses must hold real numbers"),
        (lambda world: world.render([["1", "2", "3"]]), TypeError, "poses must hold real numbers"),
        (lambda world: world.render(None), TypeError, "poses must hold real numbers"),
        (lambda world: world.render(np.ma.masked_less(POSES, 0)), ValueError, "poses has masked"),
        (lambda world: world.render(POSES, (0, 4)), ValueError, "size's width is 0"),
        (lambda world: world.render(POSES, (10**6, 10**6)), ValueError, "from 1 to 7680"),
        (lambda world: world.render(POSES, 64), ValueError, "size is 64"),
        (lambda world: world.render(POSES, fov=180), ValueError, "field of view is 180"),
        (lambda world: world.render(POSES, fov="wide"), TypeError, "fov is 'wide'"),
        (lambda world: world.render(POSES, layout="bgr"), ValueError, "layout is 'bgr'"),
        (lambda world: world.render(POSES, backend="cuda"), ValueError, 'backend is "cuda"'),
        (lambda world: world.render(POSES, roll=3), TypeError, "no option 'roll'"),
        (lambda world: world.render(POSES, metric=True), ValueError, "resolution"),
        (lambda world: world.sight(CELLS, -1), ValueError, "radius is -1"),
        (lambda world: world.sight(CELLS, 10**5), ValueError, "from 0 to 512"),
        (lambda world: world.sight(CELLS, 2.5), TypeError, "radius is 2.5"),
        (lambda world: world.scan([0, 1], POSES), TypeError, "lidar must be"),
        (lambda world: world.scan(LIDAR, POSES, out=np.empty((4, 5))), TypeError, "out must be an array of float32"),
        (lambda world: world.scan(LIDAR, POSES, out=np.empty((5, 4), "f4")), ValueError, r"must be \(4, 5\)"),
        (lambda world: world.scan(LIDAR, POSES, out=read_only(np.empty((4, 5), "f4"))), ValueError, "read-only"),
        (lambda world: world.scan(LIDAR, POSES, index=[0, 0, 1, 0]), ValueError, "index, row 2 is 1"),
        (lambda _: gridcast.Lidar([0, np.nan]), ValueError, "angles, row 1 is nan"),
        (lambda _: gridcast.Lidar([]), ValueError, "number of beams"),
        (lambda _: gridcast.Lidar([0], -1), ValueError, "range is -1"),
        (lambda _: gridcast.Lidar([0], dropout=2), ValueError, "dropout is 2"),
        (lambda _: gridcast.World.from_array(np.zeros(4)), ValueError, "cells has shape"),
        (lambda _: gridcast.World.from_array(spoilt(POSES, np.nan)), ValueError, "cells, row 2, column 1 is nan"),
    ],
)
def test_bad_arguments_are_named(room, call, error, words):
    with pytest.raises(error, match=words):
        call(room)


def test_an_out_that_overlaps_an_input_is_refused(room):
    memory = np.full(12, 2.0)
    with pytest.raises(ValueError, match="out shares its memory"):
        room.log_likelihood(LIDAR, memory.reshape(4, 3), [1] * 5, gridcast.BeamModel(1), out=memory[:4])


def test_the_row_is_counted_through_a_batch_that_runs_in_parts(room):
    poses = np.tile(POSES, (200, 1))
    poses[777, 0] = np.inf
    with pytest.raises(ValueError, match="poses, row 777"):
        room.render(poses)
    with pytest.raises(ValueError, match="poses, row 777"):
        room.scan(gridcast.Lidar.circle(4000), poses)
