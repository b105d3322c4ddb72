"""Plays BVH files in Blender, and writes each bone's place in every frame beside them as JSON."""
import builtins
import json
import sys

import bpy

# The importer of Blender 3 asks for a file mode that Python 3.11 dropped.
plain_open = builtins.open
builtins.open = lambda file, mode="r", *args, **named: plain_open(file, mode.replace("U", ""), *args, **named)

for path in sys.argv[sys.argv.index("--") + 1:]:
    bpy.ops.import_anim.bvh(filepath=path, axis_forward="Y", axis_up="Z", frame_start=1)
    armature = bpy.context.object
    frames = []
    for frame in range(1, round(armature.animation_data.action.frame_range[1]) + 1):
        bpy.context.scene.frame_set(frame)
        frames.append({bone.name: list(armature.matrix_world @ bone.head) for bone in armature.pose.bones})
    with open(path + ".json", "w") as out:
        json.dump(frames, out)
    bpy.data.objects.remove(armature)
