// What a trend's chart draws beside its series, as plugins for Chart.js.

/** @typedef {import("chart.js").Plugin} Plugin */
/** @typedef {{colour: string, estimates: import("./pooling.js").Estimate[], own: (number | null)[]}} Band */

/** The interval of each line, and a dot for the own value of each point that is pooled. @param {Band[]} bands @returns {Plugin} */
export const bandsPlugin = (bands) => ({
  id: "bands",
  beforeDatasetsDraw(chart) {
    const { ctx, chartArea: area, scales: { x, y } } = chart;
    ctx.save();
    ctx.beginPath();
    ctx.rect(area.left, area.top - 2, area.width, area.height + 4);
    ctx.clip();
    bands.forEach(({ colour, estimates, own }, series) => {
      if (!chart.isDatasetVisible(series)) return;
      const drawn = estimates.flatMap((e, i) => (e ? [{ ...e, x: x.getPixelForValue(i), own: own[i] }] : []));
      ctx.fillStyle = colour;
      ctx.globalAlpha = 0.12;
      ctx.beginPath();
      for (const e of drawn) ctx.lineTo(e.x, y.getPixelForValue(e.high));
      for (const e of drawn.toReversed()) ctx.lineTo(e.x, y.getPixelForValue(e.low));
      ctx.fill();
      ctx.globalAlpha = 0.3;
      for (const e of drawn) {
        if (!e.pooled || e.own === null) continue;
        ctx.beginPath();
        ctx.arc(e.x, y.getPixelForValue(e.own), 1.5, 0, 2 * Math.PI);
        ctx.fill();
      }
    });
    ctx.restore();
  },
});
