"""Writes made-up models of the SMPL family, AMASS motions for them, and their vertices.

usage: body_oracle.py FOLDER
"""
import sys
from pathlib import Path

import numpy as np

BODY = [-1, 0, 0, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 9, 9, 12, 13, 14, 16, 17, 18, 19]
Z_UP_TO_Y_UP = np.array([[-1, 0, 0], [0, 0, 1], [0, 1, 0]])
VERTICES, FRAMES = 101, 19
random = np.random.default_rng(6)
folder = Path(sys.argv[1])


def with_fingers(parents):
    for wrist in [20] * 5 + [21] * 5:
        parents = parents + [wrist, len(parents), len(parents) + 1]
    return parents


def make_model(parents, shapes):
    joints = len(parents)
    regressor = random.random((joints, VERTICES)) ** 30
    return {
        "v_template": random.normal(0, 0.4, (VERTICES, 3)),
        "f": random.integers(0, VERTICES, (50, 3)),
        "shapedirs": random.normal(0, 0.01, (VERTICES, 3, shapes)),
        "posedirs": random.normal(0, 0.003, (VERTICES, 3, 9 * (joints - 1))),
        "J_regressor": regressor / regressor.sum(1, keepdims=True),
        "weights": random.random((VERTICES, joints)) * (random.random((VERTICES, joints)) < 0.2)
        + np.eye(joints)[np.arange(VERTICES) % joints],
        "kintree_table": np.array([parents, range(joints)]).astype(np.uint32),
        "bs_style": np.array({"never": "unpickled"}),
    }


def rodrigues(turns):
    angle = np.linalg.norm(turns, axis=-1)[..., None, None]
    cross = np.cross(np.eye(3), turns[..., None, :]) / angle
    return np.eye(3) + np.sin(angle) * cross + (1 - np.cos(angle)) * cross @ cross


def pose(model, parents, coefficients, poses, trans):
    """The vertices and joints in the motion's own axes. `coefficients` has a row for each frame."""
    shaped = model["v_template"] + np.einsum("vck,tk->tvc", model["shapedirs"], coefficients)
    rest = model["J_regressor"] @ shaped
    local = rodrigues(poses.reshape(FRAMES, -1, 3))
    features = (local[:, 1:] - np.eye(3)).reshape(FRAMES, -1)
    corrected = shaped + np.einsum("vck,tk->tvc", model["posedirs"], features)
    turns, places = local.copy(), rest + trans[:, None]
    for joint, parent in list(enumerate(parents))[1:]:
        turns[:, joint] = turns[:, parent] @ local[:, joint]
        bone = rest[:, joint] - rest[:, parent]
        places[:, joint] = places[:, parent] + np.einsum("tab,tb->ta", turns[:, parent], bone)
    each = np.einsum("tjab,tvjb->tvja", turns, corrected[:, :, None] - rest[:, None])
    weights = model["weights"] / model["weights"].sum(1, keepdims=True)
    return np.einsum("vj,tvja->tva", weights, each + places[:, None]), places


def save_variants(name, model):
    floats = lambda change: {k: change(v) if v.dtype.kind == "f" else v for k, v in model.items()}
    np.savez(folder / f"{name}-plain.npz", **model)
    np.savez_compressed(folder / f"{name}-fortran.npz", **floats(np.asfortranarray))
    np.savez_compressed(folder / f"{name}-big-endian.npz", **floats(lambda v: v.astype(">f4")))


for name, parents, shapes, betas in [
    ("smpl", BODY + [20, 21], 10, 10),
    ("smplh", with_fingers(BODY), 16, 16),
    ("smplx", with_fingers(BODY + [15, 15, 15]), 310, 16),
]:
    model = make_model(parents, shapes)
    save_variants(name, model)
    coefficients = np.zeros((FRAMES, shapes))
    coefficients[:, :betas] = random.normal(0, 1, betas)
    poses, trans = random.normal(0, 0.4, (FRAMES, len(parents) * 3)), random.normal(0, 1, (FRAMES, 3))
    poses[:, 0] += np.pi / 2  # standing along +Z, as in AMASS
    rate = "mocap_frame_rate" if name == "smplx" else "mocap_framerate"
    np.savez(folder / f"{name}-motion.npz", poses=poses, trans=trans, betas=coefficients[0, :betas],
             gender=np.array(b"female"), markers=np.array([{}]), **{rate: 120.0})
    vertices, joints = pose(model, parents, coefficients, poses, trans)
    expected = {"vertices": vertices @ Z_UP_TO_Y_UP, "joints": joints @ Z_UP_TO_Y_UP}
    if name == "smpl":
        rest = model["J_regressor"] @ (model["v_template"] + model["shapedirs"] @ coefficients[0])
        np.savez(folder / "smpl-video.npz", smpl_global_orient=poses[:, :3], smpl_transl=trans,
                 smpl_body_pose=poses[:, 3:].reshape(FRAMES, 23, 3), smpl_rest_joints=rest, fps=30,
                 joints=joints)
    if name == "smplx":
        coefficients[:, 300:] = random.normal(0, 1, (FRAMES, 10))
        faces, joints = pose(model, parents, coefficients, poses, trans)
        expected.update(expressions=coefficients[:, 300:], expressive=faces, roots=joints[:, 0],
                        rotations=rodrigues(poses.reshape(FRAMES, -1, 3)))
    np.savez(folder / f"{name}-expected.npz", **expected)
