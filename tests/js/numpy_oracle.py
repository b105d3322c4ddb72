"""Writes arrays with numpy ("write FOLDER"), or checks Marrow's copies of them ("check FOLDER")."""

import sys
import zipfile
from pathlib import Path

import numpy as np

COUNTS = np.arange(24).reshape(2, 3, 4)
DTYPES = "? i1 i2 i4 i8 u1 u2 u4 u8 f2 f4 f8 c8 c16 S3 U3".split()


def arrays():
    result = {}
    for code in DTYPES:
        values = COUNTS + 0.5j if code[0] == "c" else COUNTS
        for order, name in (("<", "little"), (">", "big")):
            result[f"{code}.{name}.c"] = values.astype(order + code)
            result[f"{code}.{name}.fortran"] = np.asfortranarray(values.astype(order + code))
    return result


def write(folder):
    np.savez(folder / "stored.npz", **arrays())
    np.savez_compressed(folder / "deflated.npz", **arrays())
    np.save(folder / "single.npy", COUNTS.astype("f4"))
    odd = dict(
        scalar=np.float64(2.5),
        empty=np.zeros((0, 3)),
        text=np.array(["", "größe 🦴"]),
        long=np.array([1.5, -3], dtype=np.longdouble),
        pickled=np.array([{"a": 1}], dtype=object),
        record=np.zeros(2, dtype=[("x", "f4"), ("y]", "i2", (2,))]),
        date=np.array(["2020-01-01"], dtype="M8[D]"),
    )
    np.savez(folder / "odd.npz", **odd, **{"__proto__": np.int32(1)})
    zipfile.ZIP64_LIMIT = 10  # so that the directory uses zip64 records too
    np.savez(folder / "zip64.npz", **arrays())


def check(folder):
    for name in ("stored", "deflated"):
        assert zipfile.ZipFile(folder / f"marrow-{name}.npz").testzip() is None
        with np.load(folder / f"marrow-{name}.npz") as copy:
            for key, array in arrays().items():
                assert np.array_equal(copy[key], array), key
                assert (copy[key].dtype.kind, copy[key].dtype.str[0]) == (array.dtype.kind, array.dtype.str[0]), key
                assert array.dtype.kind in "SU" or copy[key].dtype == array.dtype, key
                assert copy[key].flags.f_contiguous == key.endswith("fortran"), key
    with np.load(folder / "take.npz") as take:
        assert take["local_rot_mats"].shape == (120, 27, 3, 3) and take["fps"] == 30
    with np.load(folder / "rig.npz") as rig:
        assert np.allclose(rig["bone_rest_world"] @ rig["bone_bind_inverse"], np.eye(4), atol=1e-4)
        assert np.allclose(rig["skin_weight"].sum(axis=1), 1, atol=1e-5)
    print("checked")


{"write": write, "check": check}[sys.argv[1]](Path(sys.argv[2]))
