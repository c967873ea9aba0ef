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

/** A line for each turning point and event, with its label where there is room. @param {import("./marks.js").Mark[]} marks @param {(name: string) => string} colour @returns {Plugin} */
export const marksPlugin = (marks, colour) => ({
  id: "marks",
  afterDatasetsDraw({ ctx, chartArea: area, scales: { x }, data }) {
    const width = area.width / (data.labels?.length || 1);
    const placed = marks.map((mark) => ({ ...mark, x: x.getPixelForValue(0) + mark.at * width })).toSorted((a, b) => a.x - b.x);
    ctx.save();
    ctx.font = "11px system-ui, sans-serif";
    ctx.textBaseline = "bottom";
    let free = 0; // Labels end before here.
    placed.forEach((mark, i) => {
      ctx.strokeStyle = ctx.fillStyle = colour(mark.colour);
      ctx.setLineDash(mark.turn ? [3, 3] : []);
      ctx.beginPath();
      ctx.moveTo(mark.x, area.top);
      ctx.lineTo(mark.x, area.bottom);
      ctx.stroke();
      // The last label may lie left of its line. One that does not fit shrinks to its sign.
      const end = placed[i + 1] ? placed[i + 1].x - 8 : area.right;
      const size = ctx.measureText(`${mark.sign} ${mark.label}`).width;
      const start = placed[i + 1] ? mark.x - 5 : Math.min(mark.x - 5, end - size);
      const fits = start >= free && start + size <= end;
      if (mark.x - 5 < free) return;
      ctx.fillText(fits ? `${mark.sign} ${mark.label}` : mark.sign, fits ? start : mark.x - 5, area.top - 3);
      free = fits ? start + size + 4 : mark.x + 6;
    });
    ctx.restore();
  },
});
