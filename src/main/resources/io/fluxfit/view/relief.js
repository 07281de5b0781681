import * as three from "three";
import { element } from "./dom.js";
import { raceLegend } from "./legend.js";
import { HOME, orbit } from "./orbit.js";
import { annotate, CORNERS, RISE } from "./overlay.js";
import { Pen } from "./pen.js";
import { saveButton } from "./save.js";
import { BANDS } from "./terrain.js";
import { colour, heightColour } from "./theme.js";

/** @import { Terrain } from "./terrain.js" */

const CELLS = 140;
const LABEL_ROOM = { left: 56, right: 40, top: 8, bottom: 24 };

const VERTEX_SHADER = `
  attribute float known;
  varying float level, presence;
  varying vec3 facing;
  void main() {
    level = position.y / ${RISE.toFixed(3)} * ${BANDS}.0;
    presence = known;
    facing = normalMatrix * normal;
    gl_Position = projectionMatrix * modelViewMatrix * vec4(position, 1.0);
  }`;

// The contour lines are drawn here so that they stay one pixel wide on any slope.
const FRAGMENT_SHADER = `
  uniform vec3 bands[${BANDS + 1}];
  varying float level, presence;
  varying vec3 facing;
  void main() {
    if (presence < 0.999) discard;
    int band = clamp(int(level), 0, ${BANDS - 1});
    vec3 tint = mix(bands[band], bands[band + 1], level - float(band));
    float nearest = clamp(floor(level + 0.5), 1.0, ${BANDS - 1}.0);
    float line = 1.0 - min(1.0, abs(level - nearest) / max(fwidth(level), 1e-6));
    vec3 normal = normalize(gl_FrontFacing ? facing : -facing);
    float light = 0.86 + 0.16 * dot(normal, normalize(vec3(-0.4, 0.7, 0.6)));
    gl_FragColor = vec4(mix(tint, bands[${BANDS}], 0.45 * line) * light, 1.0);
  }`;

/** The loss surface in 3D. WebGL draws the ground; axes and paths go on canvases around it. */
export class Relief {
  /** @type {Terrain | undefined} */
  #terrain;

  /** @type {Track[]} */
  #tracks = [];

  #camera = new three.PerspectiveCamera(24, 1, 0.1, 50);
  #behind = element("canvas");
  #before = element("canvas");
  #ground = new three.Mesh(
    new three.PlaneGeometry(2, 2, CELLS, CELLS).rotateX(-Math.PI / 2),
    new three.ShaderMaterial({
      uniforms: { bands: { value: [] } },
      vertexShader: VERTEX_SHADER,
      fragmentShader: FRAGMENT_SHADER,
      side: three.DoubleSide,
    }),
  );

  /** What the ground last looked like, since moving paths need not draw it again. */
  #look = "";

  #clearestTurn = NaN;
  #scheduled = false;

  /**
   * @param {HTMLElement} host
   * @param {WebGL2RenderingContext} context
   */
  constructor(host, context) {
    const canvas = /** @type {HTMLCanvasElement} */ (context.canvas);
    this.host = host;
    this.renderer = new three.WebGLRenderer({ canvas, context, alpha: true });
    this.view = orbit(host, () => this.#schedule());
    this.#ground.frustumCulled = false;
    const known = new Float32Array((CELLS + 1) ** 2);
    this.#ground.geometry.setAttribute("known", new three.BufferAttribute(known, 1));
    host.append(
      this.#behind,
      canvas,
      this.#before,
      saveButton(host, () => raceLegend(this.#tracks)),
    );
    new ResizeObserver(() => this.#schedule()).observe(host);
    addEventListener("beforeprint", () => this.#draw());
  }

  /**
   * @param {Terrain} terrain
   * @param {Track[]} tracks
   */
  show(terrain, tracks) {
    if (terrain !== this.#terrain) {
      this.#shape(terrain);
      this.#clearestTurn = clearestTurn(terrain, tracks, this.#clearestTurn);
    }
    this.#terrain = terrain;
    this.#tracks = tracks;
    this.#schedule();
  }

  /** @param {Terrain} terrain */
  #shape(terrain) {
    const { geometry } = this.#ground;
    const { position, known } = geometry.attributes;
    for (let i = 0; i < position.count; i++) {
      const height = terrain.height((position.getX(i) + 1) / 2, (1 - position.getZ(i)) / 2);
      position.setY(i, RISE * (Number.isNaN(height) ? 1 : height));
      known.setX(i, Number.isNaN(height) ? 0 : 1);
    }
    position.needsUpdate = known.needsUpdate = true;
    geometry.computeVertexNormals();
    this.#look = "";
  }

  #schedule() {
    if (this.#scheduled) return;
    this.#scheduled = true;
    requestAnimationFrame(() => {
      this.#scheduled = false;
      this.#draw();
    });
  }

  #draw() {
    const { clientWidth: width, clientHeight: height } = this.host;
    if (!this.#terrain || width === 0) return;
    if (!this.view.turned) this.view.turn = this.#clearestTurn;
    const look = JSON.stringify([this.view, width, height, colour("heights")]);
    if (look !== this.#look) this.#drawGround(width, height);
    this.#look = look;
    const [behind, before] = [this.#behind, this.#before].map((canvas) => {
      Object.assign(canvas, { width: width * devicePixelRatio, height: height * devicePixelRatio });
      const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
      context.scale(devicePixelRatio, devicePixelRatio);
      return new Pen(context);
    });
    /** @type {(x: number, y: number, z: number) => Spot} */
    const project = (x, y, z) => {
      const seen = new three.Vector3(x, y, z).project(this.#camera);
      return { x: ((1 + seen.x) * width) / 2, y: ((1 - seen.y) * height) / 2 };
    };
    annotate({ behind, before, project, eye: this.#camera.position }, this.#terrain, this.#tracks);
  }

  /**
   * @param {number} width
   * @param {number} height
   */
  #drawGround(width, height) {
    this.#frame(width, height);
    this.#ground.material.uniforms.bands.value = Array.from({ length: BANDS + 1 }, (_, band) =>
      new three.Vector3(...heightColour(band / BANDS)).divideScalar(255),
    );
    this.renderer.setPixelRatio(Math.min(2, devicePixelRatio));
    this.renderer.setSize(width, height, false);
    this.renderer.render(this.#ground, this.#camera);
  }

  /**
   * Aims the camera so that the ground fills the canvas.
   * @param {number} width
   * @param {number} height
   */
  #frame(width, height) {
    const camera = this.#camera;
    camera.aspect = 1;
    camera.clearViewOffset();
    aim(camera, this.view.turn, this.view.tilt);
    const seen = new three.Box3();
    for (const [x, z] of CORNERS)
      for (const y of [0, RISE]) seen.expandByPoint(new three.Vector3(x, y, z).project(camera));
    const { x: across, y: up } = seen.getSize(new three.Vector3());
    const middle = seen.getCenter(new three.Vector3());
    const { left, right, top, bottom } = LABEL_ROOM;
    const fit = Math.min((width - left - right) / across, (height - top - bottom) / up);
    const scale = fit * this.view.zoom;
    const x = scale * (1 + middle.x) - (width + left - right) / 2;
    const y = scale * (1 - middle.y) - (height + top - bottom) / 2;
    camera.setViewOffset(2 * scale, 2 * scale, x, y, width, height);
  }
}

/**
 * @param {three.Camera} camera
 * @param {number} turn
 * @param {number} tilt
 */
function aim(camera, turn, tilt) {
  const middle = new three.Vector3(0, RISE / 3, 0);
  camera.position.setFromSphericalCoords(7, Math.PI / 2 - tilt, turn).add(middle);
  camera.lookAt(middle);
  camera.updateMatrixWorld();
}

/**
 * The turn from which hills hide least of the ground and the paths. The present one stays unless
 * it is clearly worse, so that a live picture does not swing about.
 * @param {Terrain} terrain
 * @param {Track[]} tracks
 * @param {number} present NaN if there is none
 */
function clearestTurn(terrain, tracks, present) {
  const ground = Array.from({ length: 121 }, (_, i) => [(i % 11) / 10, Math.floor(i / 11) / 10]);
  const steps = tracks.flatMap(({ x, y }) =>
    x.slice(0, 6).map((value, i) => [terrain.share(0, value), terrain.share(1, y[i])]),
  );
  /** @param {number} turn */
  const hidden = (turn) => {
    const ray = [Math.sin(turn) / 2, -Math.cos(turn) / 2, (0.8 * Math.tan(HOME.tilt)) / RISE];
    /** @param {number[][]} places */
    const share = (places) =>
      places.filter(([u, v]) => terrain.hides(u, v, ray)).length / Math.max(1, places.length);
    return share(ground) + share(steps) / 2 + Math.abs(turn) / 50;
  };
  const sides = [0, 1, -1, 2].map((side) => (side * Math.PI) / 2);
  const turns = sides.flatMap((side) => [0.3, -0.3, 0.6, -0.6].map((skew) => side + skew));
  const costs = turns.map(hidden);
  const least = Math.min(...costs);
  return Number.isNaN(present) || hidden(present) > least + 0.15
    ? turns[costs.indexOf(least)]
    : present;
}
