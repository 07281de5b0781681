// Where the pictures come from: the server, or the report's own file.

const PATIENCE_MILLIS = 30_000;

/** The server is there, but has nothing to show and says why. */
export class HttpError extends Error {}

/**
 * @param {string} path
 * @param {object} query
 */
async function get(path, query) {
  const given = Object.entries(query).filter(([, value]) => value);
  // Unlike the document's own address, location.href never holds a password, which fetch refuses.
  const address = new URL(`page/${path}?${new URLSearchParams(given)}`, location.href);
  const response = await fetch(address, { signal: AbortSignal.timeout(PATIENCE_MILLIS) });
  const body = await response.json();
  if (!response.ok) throw new HttpError(body.error);
  return body;
}

/** @type {Source} */
export const server = {
  live: true,
  fits: () => get("fits", {}),
  keys: (fit, key) => get("keys", { fit, key }),
  async picture(choice, known) {
    const picture = await get("picture", { ...choice, known });
    return picture.summary ? picture : null;
  },
  async surface(choice) {
    const surface = await get("surface", choice);
    return surface.axes ? surface : null;
  },
  replay: (choice) => get("replay", choice),
  fleet: (fit, listing) => get("fleet", { fit, ...listing }),
  history: ({ fit, key }) => get("history", { fit, key }),
};

/**
 * @param {Stored} stored
 * @returns {Source}
 */
export function report(stored) {
  const listed = stored.pictures.flatMap((picture) => picture.key ?? []);

  /** @param {Address & Partial<Choice>} choice */
  function find(choice) {
    const picture = stored.pictures.find((each) => each.key === choice.key) ?? stored.pictures[0];
    const place = picture.summary.optimizers.findIndex((each) => each.name === choice.optimizer);
    return { ...picture, place: Math.max(0, place) };
  }

  return {
    live: false,
    fits: async () => [{ name: stored.fit, trouble: null }],
    keys: async (_, key) => ({
      keyed: listed.length > 0,
      total: Math.max(1, stored.totalKeys),
      found: listed.includes(key),
      listed,
    }),
    async picture(choice, known) {
      const { summary, samples, place, axes } = find(choice);
      return known ? null : { version: "stored", summary, sample: samples[place], axes };
    },
    async surface(choice) {
      const { summary, surfaces } = find(choice);
      const [x, y] = [choice.x, choice.y].map((name) => summary.parameters.indexOf(name));
      const surface = surfaces[[Math.min(x, y), Math.max(x, y), choice.extent].join()];
      if (!surface?.axes) return null;
      return x > y ? transposed(surface) : surface;
    },
    async replay(choice) {
      const { replays, place } = find(choice);
      return replays[place];
    },
    history: async (address) => find(address).history,
  };
}

/** @param {Surface} surface */
function transposed(surface) {
  const { side, losses, axes } = surface;
  const swapped = losses.map((_, i) => losses[(i % side) * side + Math.floor(i / side)]);
  return { ...surface, axes: axes.toReversed(), losses: swapped };
}
