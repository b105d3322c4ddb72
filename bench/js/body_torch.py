"""Poses an SMPL-X model with PyTorch on one thread, as the usual Python packages do.

usage: body_torch.py MODEL.npz MOTION.npz OUT.npy
Prints the milliseconds a frame, alone and in a batch, and saves the vertices.
"""
import statistics
import sys
import time

import numpy as np
import torch

torch.set_num_threads(1)
torch.set_grad_enabled(False)
model, motion = np.load(sys.argv[1]), np.load(sys.argv[2])
tensor = lambda array: torch.as_tensor(array, dtype=torch.float32)
template, weights = tensor(model["v_template"]), tensor(model["weights"])
weights /= weights.sum(1, keepdim=True)
correctives = tensor(model["posedirs"]).flatten(0, 1).T.contiguous()
rest = tensor(model["J_regressor"]) @ template
parents = model["kintree_table"][0].tolist()
rotations, roots = tensor(motion["rotations"]), tensor(motion["roots"])


def pose(body, root):
    local = torch.eye(3).repeat(len(body), len(parents), 1, 1)
    local[:, : body.shape[1]] = body
    features = (local[:, 1:] - torch.eye(3)).flatten(1)
    corrected = template + (features @ correctives).view(len(body), -1, 3)
    turns, places = [local[:, 0]], [root]
    for joint, parent in list(enumerate(parents))[1:]:
        places.append(places[parent] + turns[parent] @ (rest[joint] - rest[parent]))
        turns.append(turns[parent] @ local[:, joint])
    turns, places = torch.stack(turns, 1), torch.stack(places, 1)
    matrices = torch.cat([turns, places[..., None] - turns @ rest[..., None]], -1)
    blended = (weights @ matrices.flatten(2)).unflatten(2, (3, 4))
    return torch.einsum("tvij,tvj->tvi", blended[..., :3], corrected) + blended[..., 3]


def milliseconds_a_frame(frames):
    times = []
    for _ in range(15):
        start = time.perf_counter()
        pose(rotations[:frames], roots[:frames])
        times.append((time.perf_counter() - start) * 1000 / frames)
    return statistics.median(times[3:])


np.save(sys.argv[3], pose(rotations, roots).numpy())
print(milliseconds_a_frame(1), milliseconds_a_frame(len(roots)))
