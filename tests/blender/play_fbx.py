"""Plays the first take of each FBX in Blender, and writes what it shows beside it as JSON:
for some frames, each bone's place and each mesh's vertices, in metres with +Y up."""
import json
import sys

import bpy


def y_up(point):
    return [point[0], point[2], -point[1]]


def moment():
    graph = bpy.context.evaluated_depsgraph_get()
    nodes, vertices = {}, []
    for own in bpy.context.scene.objects:
        shown = own.evaluated_get(graph)
        if own.type == "ARMATURE":
            nodes.update({bone.name: y_up(shown.matrix_world @ bone.head) for bone in shown.pose.bones})
        elif own.type == "MESH":
            vertices += [y_up(shown.matrix_world @ vertex.co) for vertex in shown.data.vertices]
    return {"nodes": nodes, "vertices": vertices}


for path in sys.argv[sys.argv.index("--") + 1:]:
    bpy.ops.wm.read_factory_settings(use_empty=True)
    bpy.ops.import_scene.fbx(filepath=path, anim_offset=0)
    scene = bpy.context.scene
    fps = scene.render.fps / scene.render.fps_base
    last = round(max([action.frame_range[1] for action in bpy.data.actions], default=0))
    moments = []
    for frame in sorted({*range(0, last, max(last // 6, 1)), last}):
        scene.frame_set(frame)
        moments.append({"time": frame / fps, **moment()})
    images = [{"size": list(image.size), "packed": bool(image.packed_file)} for image in bpy.data.images]
    with open(path + ".json", "w") as out:
        json.dump({"moments": moments, "images": images, "actions": [a.name for a in bpy.data.actions]}, out)
