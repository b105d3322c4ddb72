// Builds small FBX files in the text form.
import { Matrix4 } from "three";

const TICKS = 46_186_158_000;
export const KEY = {
  constant: 0x2,
  next: 0x102,
  linear: 0x4,
  auto: 0x108,
  tcb: 0x208,
  given: 0x408,
};

const shown = (value) => (typeof value === "string" ? `"${value}"` : String(value));
export const array = (name, values) => `${name}: *${values.length} {\n a: ${values.join(",")}\n}`;
export const properties = (all = {}) => {
  const lines = Object.entries(all).map(
    ([name, value]) => ` P: "${name}", "", "", "", ${[value].flat().map(shown).join(",")}`,
  );
  return `Properties70: {\n${lines.join("\n")}\n}`;
};

export class TextFbx {
  #objects = [];
  #links = [];

  /** By default it is in metres, at 10 frames a second. */
  constructor(settings = {}) {
    this.settings = { UnitScaleFactor: 100, TimeMode: 14, CustomFrameRate: 10, ...settings };
  }

  /** `target` is an id, or an id and a property. */
  add(type, name, subtype, target, ...body) {
    const id = 1000 + this.#objects.length;
    this.#objects.push(`${type}: ${id}, "${type}::${name}", "${subtype}" {\n${body.join("\n")}\n}`);
    if (target !== undefined) this.connect(id, ...[target].flat());
    return id;
  }

  connect(source, target, property) {
    this.#links.push(
      property ? `C: "OP",${source},${target}, "${property}"` : `C: "OO",${source},${target}`,
    );
  }

  node(name, parent = 0, own = {}, subtype = "LimbNode") {
    return this.add("Model", name, subtype, parent, properties(own));
  }

  mesh(name, points, polygons, { parent = 0, own, body = [] } = {}) {
    const model = this.node(name, parent, own, "Mesh");
    const corners = polygons.flatMap((polygon) => [...polygon.slice(0, -1), ~polygon.at(-1)]);
    const arrays = [array("Vertices", points.flat()), array("PolygonVertexIndex", corners)];
    return { model, geometry: this.add("Geometry", "", "Mesh", model, ...arrays, ...body) };
  }

  /** A unit square with uvs, and a material. */
  square(name, look = {}) {
    const uvs = `LayerElementUV: 0 {\nMappingInformationType: "ByVertice"\n${array("UV", [0, 0, 1, 0, 1, 1, 0, 1])}\n}`;
    const made = this.mesh(
      name,
      [
        [0, 0, 0],
        [1, 0, 0],
        [1, 1, 0],
        [0, 1, 0],
      ],
      [[0, 1, 2, 3]],
      { body: [uvs] },
    );
    return { ...made, material: this.add("Material", name, "", made.model, properties(look)) };
  }

  texture(material, property, path, { bytes, own } = {}) {
    const names = [`FileName: "${path}"`, `RelativeFilename: "${path}"`];
    const texture = this.add("Texture", "", "", [material, property], properties(own), ...names);
    const content = bytes ? [`Content: ,\n "${Buffer.from(bytes).toString("base64")}"`] : [];
    this.add("Video", "", "Clip", texture, ...names, ...content);
  }

  /** `clusters` are a bone, its world matrix, and its weights by vertex. The mesh is at the origin. */
  skin(geometry, clusters) {
    const skin = this.add("Deformer", "", "Skin", geometry);
    for (const [bone, world, weights] of clusters) {
      const cluster = this.add(
        "Deformer",
        "",
        "Cluster",
        skin,
        array("Indexes", Object.keys(weights)),
        array("Weights", Object.values(weights)),
        array("Transform", world.clone().invert().elements),
        array("TransformLink", world.elements),
      );
      this.connect(bone, cluster);
    }
  }

  /** `shapes` are offsets of the first vertex, by the percentage at which each is reached. */
  channel(geometry, name, shapes, percent = 0) {
    const deformer = this.add("Deformer", "", "BlendShape", geometry);
    const channel = this.add(
      "Deformer",
      name,
      "BlendShapeChannel",
      deformer,
      `DeformPercent: ${percent}`,
      array("FullWeights", Object.keys(shapes)),
    );
    for (const offset of Object.values(shapes))
      this.add("Geometry", "", "Shape", channel, array("Indexes", [0]), array("Vertices", offset));
    return channel;
  }

  take(name, start, stop) {
    return this.add(
      "AnimationStack",
      name,
      "",
      undefined,
      properties({ LocalStart: start * TICKS, LocalStop: stop * TICKS }),
    );
  }

  layer(take, own) {
    return this.add("AnimationLayer", "", "", take, properties(own));
  }

  /** `curves` has, by component, keys of a time, a value, flags and data; and then any further lines. */
  animate(layer, target, property, curves) {
    const node = this.add("AnimationCurveNode", "", "", layer);
    this.connect(node, target, property);
    for (const [component, items] of Object.entries(curves)) {
      const keys = items.filter(Array.isArray);
      const data = Float32Array.from(
        keys.flatMap(([, , , own = []]) => [0, 1, 2, 3].map((i) => own[i] ?? 0)),
      );
      this.add(
        "AnimationCurve",
        "",
        "",
        [node, `d|${component}`],
        array(
          "KeyTime",
          keys.map(([time]) => Math.round(time * TICKS)),
        ),
        array(
          "KeyValueFloat",
          keys.map(([, value]) => value),
        ),
        array(
          "KeyAttrFlags",
          keys.map(([, , flags = KEY.linear]) => flags),
        ),
        array("KeyAttrDataFloat", [...new Int32Array(data.buffer)]),
        array(
          "KeyAttrRefCount",
          keys.map(() => 1),
        ),
        ...items.filter((item) => typeof item === "string"),
      );
    }
  }

  toString() {
    return `; FBX 7.4.0 project file
FBXHeaderExtension: {\n FBXHeaderVersion: 1003\n FBXVersion: 7400\n}
GlobalSettings: {\n${properties(this.settings)}\n}
Objects: {\n${this.#objects.join("\n")}\n}
Connections: {\n${this.#links.join("\n")}\n}\n`;
  }
}

/** An uncompressed TGA of one row. Pixels are RGBA. */
export function tga(pixels) {
  const header = [0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, pixels.length, 0, 1, 0, 32, 8];
  return Uint8Array.from([...header, ...pixels.flatMap(([r, g, b, a = 255]) => [b, g, r, a])]);
}

/** A little of all that the reader knows. */
export function sampleFbx() {
  const fbx = new TextFbx({ UpAxis: 2, FrontAxis: 1, FrontAxisSign: -1 });
  const hips = fbx.node("Hips", 0, {
    "Lcl Scaling": [1, 2, 1],
    PreRotation: [0, 30, 0],
    RotationPivot: [1, 0, 0],
  });
  const spine = fbx.node("Spine é", hips, {
    "Lcl Translation": [0, 1, 0],
    InheritType: 2,
    RotationOrder: 3,
  });
  const { geometry, material } = fbx.square("Body", { DiffuseColor: [1, 0.5, 0], Opacity: 0.5 });
  fbx.mesh(
    "Prop",
    [
      [0, 0, 0],
      [2, 0, 0],
      [2, 2, 0],
      [1, 0.5, 0],
      [0, 2, 0],
    ],
    [[0, 1, 2, 3, 4]],
    { parent: spine },
  );
  fbx.texture(material, "DiffuseColor", "C:\\art\\skin.tga", { bytes: tga([[1, 2, 3]]) });
  fbx.skin(geometry, [
    [hips, new Matrix4(), { 0: 1, 1: 0.5 }],
    [spine, new Matrix4().setPosition(0, 1, 0), { 1: 0.5, 2: 1 }],
  ]);
  fbx.add(
    "Pose",
    "",
    "BindPose",
    undefined,
    `PoseNode: {\nNode: ${hips}\n${array("Matrix", new Matrix4().elements)}\n}`,
  );
  const smile = fbx.channel(geometry, "smile", { 50: [0, 0, 1], 100: [1, 0, 0] }, 25);
  fbx.connect(spine, fbx.add("Constraint", "aim", "Aim"), "Constrained Object");
  const take = fbx.take("wave", 0, 1);
  const [base, over] = [fbx.layer(take), fbx.layer(take, { Weight: 50 })];
  const repeats = "Post-Extrapolation: {\nType: R\nRepetition: 2\n}";
  fbx.animate(base, hips, "Lcl Rotation", {
    X: [[0, 0, KEY.auto], [0.2, 40, KEY.tcb], [0.4, 10, KEY.given, [5, 5]], [0.5, 0], repeats],
  });
  fbx.animate(over, hips, "Lcl Rotation", {
    Y: [
      [0, 0, KEY.constant],
      [1, 90],
    ],
  });
  fbx.animate(base, smile, "DeformPercent", {
    DeformPercent: [
      [0, 0],
      [1, 100],
    ],
  });
  return String(fbx);
}
