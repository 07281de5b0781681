/** Numbers from 0 to 1 that are the same on every run. */
export function seeded(seed) {
  let state = seed;
  return () => (state = (state * 48271) % 2147483647) / 2147483647;
}
