// Which joints show, by casting a ray at every triangle.
import { Line3, Ray, Vector3 } from "three";

const PART_STARTS = /^(Hips|Head|(Left|Right)(Arm|ForeArm|Hand|UpLeg|Leg|Foot))$/;

/** `joints` are those of joints.json, and `props` matches the names of meshes that are not the body. */
export function rayVisibility({ boneNames, boneParents, mesh, parts }, joints, props) {
  const bones = joints.map(({ bone }) => boneNames.indexOf(bone));
  const upFrom = (bone, suits) => {
    for (let at = bone; at >= 0; at = boneParents[at]) {
      const joint = bones.indexOf(at);
      if (joint >= 0 && suits(joints[joint].name)) return joint;
    }
    return -1;
  };
  const partOf = (bone) => joints[upFrom(bone, (name) => PART_STARTS.test(name))]?.name ?? "Hips";
  const parents = bones.map((bone) => upFrom(boneParents[bone], () => true));
  const jointParts = bones.map(partOf);
  const partAt = (vertex) => {
    const { name } = parts.findLast(({ firstVertex }) => firstVertex <= vertex);
    const first = vertex * mesh.influences;
    const weights = [...mesh.skinWeights.subarray(first, first + mesh.influences)];
    return props?.test(name)
      ? "prop"
      : partOf(mesh.skinIndices[first + weights.indexOf(Math.max(...weights))]);
  };

  const [a, b, c, hit] = [0, 1, 2, 3].map(() => new Vector3());
  const firstHit = (ray, vertices) => {
    let nearest;
    for (let i = 0; i < mesh.faces.length; i += 3) {
      a.fromArray(vertices, mesh.faces[i] * 3);
      b.fromArray(vertices, mesh.faces[i + 1] * 3);
      c.fromArray(vertices, mesh.faces[i + 2] * 3);
      if (!ray.intersectTriangle(a, b, c, false, hit) || hit.y < 0) continue;
      const distance = hit.distanceTo(ray.origin);
      if (distance >= nearest?.distance) continue;
      const weights = [
        [b, c],
        [c, a],
        [a, b],
      ].map(([p, q]) => p.clone().sub(hit).cross(q.clone().sub(hit)).length());
      nearest = {
        distance,
        point: hit.clone(),
        vertex: mesh.faces[i + weights.indexOf(Math.max(...weights))],
      };
    }
    return nearest;
  };

  /** For each joint: whether the first skin on its ray is of a part that it joins, and whether it also lies near. */
  return (vertices, world, eye) => {
    const places = world.map((place) => new Vector3(...place));
    const origin = new Vector3().copy(eye);
    return places.map((place, joint) => {
      const found = firstHit(new Ray(origin, place.clone().sub(origin).normalize()), vertices);
      const part = found && partAt(found.vertex);
      const own = [
        jointParts[joint],
        jointParts[parents[joint]],
        joints[joint].name === "Neck" && "Head",
      ];
      if (!found || !own.includes(part)) return { isOwn: false, shows: false };
      const depths = places.flatMap((end, other) => [
        jointParts[other] === part ? end.distanceTo(found.point) : Infinity,
        jointParts[parents[other]] === part
          ? new Line3(places[parents[other]], end)
              .closestPointToPoint(found.point, true, hit)
              .distanceTo(found.point) || Infinity
          : Infinity,
      ]);
      return { isOwn: true, shows: place.distanceTo(found.point) <= 3 * Math.min(...depths) };
    });
  };
}
