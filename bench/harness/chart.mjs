import * as Plot from '@observablehq/plot';
import { parseHTML } from 'linkedom';
import { figure } from './output.mjs';

/** A static SVG with a bar of rows per second for each `{ name, ms }`. */
export function speedChart(contenders, rows, caption) {
  const bars = contenders.map(({ name, ms }) => ({ name, ms, speed: rows / ms / 1000 }));
  const place = { x: 'speed', y: 'name' };
  const { document } = parseHTML('<!doctype html><html></html>');
  const svg = Plot.plot({
    document,
    width: 760,
    height: 90 + 32 * bars.length,
    marginTop: 40,
    marginBottom: 45,
    marginLeft: 190,
    marginRight: 80,
    ariaLabel: caption,
    x: { label: 'Million rows a second (more is faster)', labelAnchor: 'center', labelArrow: false, grid: true },
    y: { label: null, tickSize: 0 },
    marks: [
      Plot.barX(bars, {
        ...place,
        fill: ({ name }) => (name.startsWith('ranksum') ? '#1f6feb' : '#9aa4af'),
        sort: { y: '-x' },
      }),
      Plot.text(bars, { ...place, text: ({ ms }) => `${figure(ms)} ms`, textAnchor: 'start', dx: 6 }),
      Plot.text([caption], { frameAnchor: 'top-left', dx: -175, dy: -26, fontWeight: 'bold' }),
    ],
  });
  svg.setAttribute('xmlns', 'http://www.w3.org/2000/svg');
  // On its own background, so that it also reads on a dark page.
  svg.setAttribute('style', 'background: white; color: #1f2328; font-size: 13px');
  return `${svg.outerHTML}\n`;
}
