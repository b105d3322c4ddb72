"""Opens a GLB or an FBX in Blender, and writes each action's bones at half a second as JSON."""
import json
import sys

import bpy
import numpy

# Blender 3's glTF importer uses a name that numpy has dropped.
numpy.bool = bool
path, output = sys.argv[sys.argv.index("--") + 1:]
bpy.context.scene.render.fps = 30
if path.endswith(".fbx"):
    bpy.ops.import_scene.fbx(filepath=path, anim_offset=0)
else:
    bpy.ops.import_scene.gltf(filepath=path)

armature = next(each for each in bpy.context.scene.objects if each.type == "ARMATURE")
armature.animation_data.use_nla = False
poses = {}
for action in bpy.data.actions:
    if not any(curve.data_path.startswith("pose.") for curve in action.fcurves):
        continue
    armature.animation_data.action = action
    bpy.context.scene.frame_set(15)
    poses[action.name] = {bone.name: list(armature.matrix_world @ bone.head) for bone in armature.pose.bones}
with open(output, "w") as out:
    json.dump(poses, out)
