import * as THREE from "three";
import { OrbitControls } from "three/addons/controls/OrbitControls.js";

const BACKDROP = 0x2b2f37;
const FOV_DEGREES = 32;
const HOME_DIRECTION = new THREE.Vector3(0.38, 0.2, 1).normalize();
const SUN_DIRECTION = new THREE.Vector3(0.45, 1, 0.6);
// The hips may sway this far, in heights, before the view moves with them.
const FOLLOW_SLACK = 0.08;
const GRID_CELLS = 80;

/** The lines are drawn by the floor's own shader, so they are smooth and take its shadows. */
function gridFloor(): THREE.Mesh {
  const material = new THREE.MeshLambertMaterial({ color: 0x3c414c });
  material.defines = { USE_UV: "" };
  material.onBeforeCompile = (shader) => {
    shader.fragmentShader = shader.fragmentShader.replace(
      "#include <color_fragment>",
      `vec2 cells = vUv * ${GRID_CELLS}.0;
      vec2 pixels = abs(fract(cells + 0.5) - 0.5) / fwidth(cells);
      diffuseColor.rgb *= 1.0 + 0.7 * max(0.0, 1.0 - min(pixels.x, pixels.y));`,
    );
  };
  const plane = new THREE.PlaneGeometry(GRID_CELLS, GRID_CELLS, 16, 16).rotateX(-Math.PI / 2);
  return Object.assign(new THREE.Mesh(plane, material), { receiveShadow: true });
}

/** A lit floor and an orbiting view of it, scaled to whatever stands there. */
export class Stage {
  readonly renderer: THREE.WebGLRenderer;
  readonly scene = new THREE.Scene();
  readonly camera = new THREE.PerspectiveCamera(FOV_DEGREES);
  readonly controls: OrbitControls;
  readonly #sun = new THREE.DirectionalLight(0xfff4e6, 2.3);
  readonly #floor = gridFloor();
  readonly #fog = new THREE.Fog(BACKDROP);
  readonly #followed = new THREE.Vector3();
  #size = 1;
  floorHeight = 0;

  constructor(
    readonly canvas: HTMLCanvasElement,
    onChange: () => void,
  ) {
    this.renderer = new THREE.WebGLRenderer({ canvas, antialias: true });
    this.renderer.shadowMap.enabled = true;
    this.controls = new OrbitControls(this.camera, canvas);
    this.controls.addEventListener("change", onChange);
    canvas.addEventListener("webglcontextrestored", onChange);
    new ResizeObserver(onChange).observe(canvas);

    this.#sun.castShadow = true;
    this.#sun.shadow.mapSize.setScalar(1024);
    Object.assign(this.#sun.shadow, { radius: 2, intensity: 0.75 });
    Object.assign(this.scene, { background: new THREE.Color(BACKDROP), fog: this.#fog });
    const sky = new THREE.HemisphereLight(0xdfe9ff, 0x6e675f, 1.45);
    const rim = new THREE.DirectionalLight(0xcfe0ff, 1.2);
    rim.position.set(-1, 0.15, -0.4);
    this.scene.add(this.#floor, this.#sun, this.#sun.target, sky, rim);
  }

  /** Looks at something `size` tall, from far enough to see `width` of the floor. */
  frame(centre: THREE.Vector3, size: number, width: number, rise = 0): void {
    this.#fitCanvas();
    this.#size = size;
    const span = Math.max(size * 1.55, width / this.camera.aspect);
    const distance = span / 2 / Math.tan(THREE.MathUtils.degToRad(FOV_DEGREES / 2));
    const direction = HOME_DIRECTION.clone().setY(HOME_DIRECTION.y + rise);
    this.#followed.copy(centre);
    this.controls.target.copy(centre);
    this.camera.position.copy(centre).add(direction.setLength(distance));
    Object.assign(this.controls, { minDistance: size / 10, maxDistance: size * 100 });
    this.controls.update();
  }

  follow(centre: THREE.Vector3): void {
    const move = centre.clone().sub(this.#followed);
    const slack = this.#size * FOLLOW_SLACK;
    const rise = move.y - THREE.MathUtils.clamp(move.y, -2 * slack, 2 * slack);
    move
      .setY(0)
      .setLength(Math.max(0, move.length() - slack))
      .setY(rise);
    for (const point of [this.#followed, this.controls.target, this.camera.position])
      point.add(move);
  }

  /** Turns by radians and steps back by a factor. */
  orbit(across: number, down: number, zoom: number): void {
    if (!this.controls.enabled) return;
    const { target } = this.controls;
    const place = new THREE.Spherical().setFromVector3(this.camera.position.clone().sub(target));
    place.set(place.radius * zoom, place.phi + down, place.theta + across).makeSafe();
    this.camera.position.setFromSpherical(place).add(target);
    this.controls.update();
  }

  /** Shadows fall within `reach` of `subject`. */
  draw(camera: THREE.PerspectiveCamera, subject: THREE.Vector3, reach: number): void {
    this.#fitCanvas();
    const size = this.#size;
    const distance = camera.position.distanceTo(subject);
    // Squares are a metre, or a power of ten of metres for a much larger or smaller subject.
    const cell = 10 ** Math.round(Math.log10(size / 1.5));
    this.#floor.scale.setScalar(cell);
    this.#floor.position.copy(subject).setY(0).divideScalar(cell).round().multiplyScalar(cell);
    this.#floor.position.y = this.floorHeight;
    Object.assign(this.#fog, {
      near: distance + reach / 2,
      far: distance + Math.min(reach + 8 * size, 38 * cell),
    });
    Object.assign(camera, {
      near: Math.min(distance / 20, size),
      far: distance + 100 * size + 2 * reach,
    });
    camera.updateProjectionMatrix();

    const shadow = this.#sun.shadow.camera;
    this.#sun.target.position.copy(subject);
    this.#sun.position.copy(subject).addScaledVector(SUN_DIRECTION, reach * 2);
    Object.assign(shadow, {
      left: -reach,
      right: reach,
      top: reach,
      bottom: -reach,
      near: 0,
      far: reach * 6,
    });
    shadow.updateProjectionMatrix();
    this.renderer.render(this.scene, camera);
  }

  #fitCanvas(): void {
    const size = new THREE.Vector2(this.canvas.clientWidth || 1, this.canvas.clientHeight || 1);
    const ratio = Math.min(devicePixelRatio, 2);
    const { renderer } = this;
    if (renderer.getSize(new THREE.Vector2()).equals(size) && renderer.getPixelRatio() === ratio)
      return;
    renderer.setDrawingBufferSize(size.x, size.y, ratio);
    this.camera.aspect = size.x / size.y;
  }
}
