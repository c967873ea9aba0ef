// A share of two or three reviews jumps between 0% and 100%. So a line pools each point with its neighbours.

/** @typedef {Schemas["Point"]} Point */
/** @typedef {{value: number, low: number, high: number, pooled: boolean} | null} Estimate */

/** How many reviews a point of a line should rest on. */
export const POOLED_REVIEWS = 30;

/**
 * Gives each point a value that rests on enough reviews, with its 95% interval.
 * @param {Point[]} points
 * @param {{value: (p: Point) => number | null, size: (p: Point) => number, scale: [number, number]}} measure `size` counts the reviews that the value is a mean of.
 * @param {number[]} breaks The places of the points that start a new level. No pool reaches across one.
 * @returns {Estimate[]} Null before the first review of a level, and after its last.
 */
export function pool(points, { value, size, scale: [least, most] }, breaks) {
  const sizes = points.map(size);
  const sums = points.map((p, i) => sizes[i] * (value(p) ?? 0));
  return points.map((_, at) => {
    let first = Math.max(0, ...breaks.filter((b) => b <= at));
    let last = Math.min(points.length, ...breaks.filter((b) => b > at)) - 1;
    while (first <= last && !sizes[first]) first++;
    while (first <= last && !sizes[last]) last--;
    if (at < first || at > last) return null;
    for (let reach = 1; ; reach++) {
      let [weights, squares, sum] = [0, 0, 0];
      for (let i = Math.max(first, at - reach + 1); i <= Math.min(last, at + reach - 1); i++) {
        const weight = reach - Math.abs(i - at); // The nearer, the more it counts.
        weights += weight * sizes[i];
        squares += weight * weight * sizes[i];
        sum += weight * sums[i];
      }
      const reviews = weights ** 2 / squares;
      if (reviews >= POOLED_REVIEWS || reach > last - first) {
        const [low, high] = wilson((sum / weights - least) / (most - least), reviews).map((end) => least + end * (most - least));
        return { value: sum / weights, low, high, pooled: reach > 1 };
      }
    }
  });
}

/** Wilson's interval for a share. For a rating it is on the wide side. @param {number} share @param {number} reviews */
function wilson(share, reviews) {
  const [p, k] = [Math.min(1, Math.max(0, share)), 1.96 ** 2 / reviews];
  const margin = Math.sqrt(k * p * (1 - p) + k ** 2 / 4);
  return [(p + k / 2 - margin) / (1 + k), (p + k / 2 + margin) / (1 + k)];
}
