const SHORTEST_MILLIS = 1000;
const LONGEST_MILLIS = 10_000;

/** Spaces out a kind of request, the more the longer it takes. */
export class Pace {
  #due = 0;
  #hurried = 0;

  /** Makes the next one due at once, and outdates any that is under way. */
  hurry() {
    this.#due = 0;
    this.#hurried++;
  }

  /**
   * The answer; undefined if none is due, or if it is outdated.
   * @template T
   * @param {() => Promise<T>} request
   */
  async fetch(request) {
    const began = performance.now();
    const hurried = this.#hurried;
    if (began < this.#due) return undefined;
    const answer = await request();
    if (hurried !== this.#hurried) return undefined;
    const rest = 3 * (performance.now() - began);
    this.#due = began + Math.max(SHORTEST_MILLIS, Math.min(LONGEST_MILLIS, rest));
    return answer;
  }
}
