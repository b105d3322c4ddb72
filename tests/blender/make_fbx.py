"""Writes one small scene into a folder: as FBX in several ways, and as Blender's own GLB."""
import sys

import bpy
import numpy

# Blender 3's glTF exporter uses a name that numpy has dropped.
numpy.bool = bool
folder = sys.argv[sys.argv.index("--") + 1]


def image(name, ending, colour_at):
    made = bpy.data.images.new(name, 32, 32, alpha=True)
    made.pixels = [value for y in range(32) for x in range(32) for value in colour_at(x, y)]
    made.filepath_raw = f"{folder}/{name}.{ending}"
    made.file_format = {"png": "PNG", "tga": "TARGA"}[ending]
    made.save()
    return bpy.data.images.load(made.filepath_raw)


def material(colour, alpha=1, emission=(0, 0, 0), colour_map=None, cut_out=False, normal_map=None):
    made = bpy.data.materials.new("look")
    made.use_nodes = True
    made.use_backface_culling = True
    made.blend_method = "BLEND" if alpha < 1 or cut_out else "OPAQUE"
    nodes, links = made.node_tree.nodes, made.node_tree.links
    inputs = nodes["Principled BSDF"].inputs
    inputs["Base Color"].default_value = (*colour, 1)
    inputs["Alpha"].default_value = alpha
    inputs["Emission"].default_value = (*emission, 1)
    if colour_map:
        texture = nodes.new("ShaderNodeTexImage")
        texture.image = colour_map
        links.new(texture.outputs["Color"], inputs["Base Color"])
        if cut_out:
            links.new(texture.outputs["Alpha"], inputs["Alpha"])
    if normal_map:
        texture, normal = nodes.new("ShaderNodeTexImage"), nodes.new("ShaderNodeNormalMap")
        texture.image = normal_map
        normal_map.colorspace_settings.name = "Non-Color"
        links.new(texture.outputs["Color"], normal.inputs["Color"])
        links.new(normal.outputs["Normal"], inputs["Normal"])
    bpy.context.object.data.materials.append(made)


def build(metres, ending):
    bpy.ops.wm.read_factory_settings(use_empty=True)
    bpy.context.scene.unit_settings.scale_length = metres
    add = bpy.ops.mesh

    def at(x, y, z):
        return [value / metres for value in (x, y, z)]

    add.primitive_plane_add(size=1.2 / metres, location=at(-1.2, 0, 1.2), rotation=(1.57, 0, 0))
    material((0.8, 0.8, 0.8), colour_map=image("corners", ending, lambda x, y: (x < 16, y < 10, (x + y) % 8 < 4, 1)))
    add.primitive_monkey_add(size=1 / metres, location=at(0.2, 0, 1.2), rotation=(0.2, 0, 0.5))
    bpy.ops.object.shade_smooth()
    material((0.8, 0.3, 0.05))
    add.primitive_cube_add(size=0.6 / metres, location=at(0.7, -0.8, 1), rotation=(0.3, 0.3, 0.3))
    material((0.1, 0.3, 0.9), alpha=0.4)
    add.primitive_cone_add(radius1=0.4 / metres, depth=0.8 / metres, location=at(1.4, 0, 0))
    bpy.context.object.scale.x = -1.5
    material((0.1, 0.1, 0.1), emission=(0.1, 0.6, 0.2))
    add.primitive_plane_add(size=1 / metres, location=at(-1.2, 0, 0), rotation=(1.57, 0, 0))
    material((1, 1, 1), colour_map=image("holes", ending, lambda x, y: (0.9, 0.8, 0.1, (x // 8 + y // 8) % 2)), cut_out=True)
    add.primitive_plane_add(size=1 / metres, location=at(0, 0, 0), rotation=(1.57, 0, 0))
    material((0.6, 0.6, 0.6), normal_map=image("ridges", ending, lambda x, y: (0.5, 0.8 if y % 12 < 4 else 0.5, 0.9, 1)))


def export(name, **options):
    bpy.ops.export_scene.fbx(filepath=f"{folder}/{name}.fbx", **{"path_mode": "COPY", "embed_textures": True, **options})


build(1, "png")
bpy.ops.export_scene.gltf(filepath=f"{folder}/blender.glb")
export("embedded")
export("z-up", axis_up="Z", axis_forward="Y")
build(1, "tga")
export("tga-beside", path_mode="ABSOLUTE", embed_textures=False)
for name, metres in [("inches", 0.0254), ("millimetres", 0.001)]:
    build(metres, "png")
    export(name, apply_scale_options="FBX_SCALE_ALL")
