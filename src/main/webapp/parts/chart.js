// The send rate over time.

import uPlot from '../webjars/uplot/1.6.30/dist/uPlot.esm.js';
import { h } from '../lib/dom.js';
import { number, rate, time } from '../lib/words.js';

const HEIGHT = 210;
const LEAST_SECONDS = 120;

const colour = (name) => () => getComputedStyle(document.documentElement).getPropertyValue(name);

const axis = (more) => ({
  stroke: colour('--muted'), font: '12px system-ui, sans-serif', ticks: { show: false }, ...more,
});

const clock = (seconds) => new Date(seconds * 1000).toLocaleTimeString([], { hour: 'numeric', minute: '2-digit' });

function options(onPoint) {
  return {
    width: 300,
    height: HEIGHT,
    padding: [10, 24, 0, 0],
    legend: { show: false },
    cursor: { y: false, drag: { x: false, y: false } },
    hooks: { setCursor: [onPoint] },
    scales: {
      x: { range: (plot, first, last) => (last ? [Math.min(first, last - LEAST_SECONDS), last] : [null, null]) },
      y: { range: (plot, least, most) => [0, Math.max(10, most * 1.15)] },
    },
    axes: [
      axis({ grid: { show: false }, size: 30, space: 80, incrs: [60, 120, 300, 600, 900, 1800, 3600], values: (plot, ticks) => ticks.map(clock) }),
      axis({ grid: { stroke: colour('--line'), width: 1 }, size: 52, space: 30, values: (plot, ticks) => ticks.map(number) }),
    ],
    series: [{}, { stroke: colour('--accent'), fill: colour('--accent-wash'), width: 2, points: { show: false } }],
  };
}

/** Returns the chart's element, and a function that takes the answer of `GET rate`. */
export function rateChart(signal) {
  const area = h('div', { class: 'chart', role: 'img', 'aria-label': 'Messages sent a minute, for up to an hour' });
  const caption = h('p', { class: 'hint' });
  const plot = new uPlot(options(({ cursor: { idx }, data }) => {
    caption.textContent = idx == null || data[1][idx] == null
      ? 'Messages a minute' : `${rate(data[1][idx])} at ${time(data[0][idx] * 1000)}`;
  }), [[], []], area);
  const sizes = new ResizeObserver(() => plot.setSize({ width: area.clientWidth, height: HEIGHT }));
  caption.textContent = 'Messages a minute';
  sizes.observe(area);
  matchMedia('(prefers-color-scheme: dark)').addEventListener('change', () => plot.redraw(), { signal });
  signal.addEventListener('abort', () => {
    sizes.disconnect();
    plot.destroy();
  });
  return {
    node: h('div', {}, caption, area),
    show: ({ points }) => plot.setData([
      points.map((point) => Date.parse(point.time) / 1000), points.map((point) => point.perMinute)]),
  };
}
