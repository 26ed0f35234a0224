import type { JSX, TargetedMouseEvent } from "preact";
import { useMemo } from "preact/hooks";
import type { Layout, Panel, Shade } from "../engine/protocol";
import type { Cell } from "../widgets/Board";

// In the picture's own units, which are about pixels.
const WIDTH = 440;
const LARGEST_SIDE = 44;
const LETTER = 7;
const LINE = 16;

/** Their colours say it all, and words would hide the pattern. */
const OUTCOMES = ["win", "lose", "draw"];

const ARROWS: Record<string, Cell> = {
  ArrowUp: [-1, 0],
  ArrowDown: [1, 0],
  ArrowLeft: [0, -1],
  ArrowRight: [0, 1],
};

interface Props {
  layout: Layout;
  panel: Panel;
  pointed?: Cell;
  targets: Cell[];
  onPoint: (cell: Cell) => void;
  onPick: (cell: Cell) => void;
}

/** A pixel for each cell, since a million shapes would freeze the page. */
function pixels({ shades }: Layout, { columns, rows }: Panel): string {
  const canvas = Object.assign(document.createElement("canvas"), {
    width: columns.length,
    height: rows.length,
  });
  const image = new ImageData(columns.length, rows.length);
  const view = new DataView(image.data.buffer);
  const colours = shades.map(({ fill }) => parseInt(`${fill.slice(1)}ff`, 16));
  rows.forEach(({ indent, cells }, row) =>
    cells.forEach((shade, at) =>
      view.setUint32(4 * (row * columns.length + indent + at), colours[shade ?? -1] ?? 0),
    ),
  );
  canvas.getContext("2d")?.putImageData(image, 0, 0);
  return canvas.toDataURL();
}

/** The least of 1, 2, 5, 10, 20, ... that is at least the amount. */
function roundStep(amount: number): number {
  const power = 10 ** Math.max(0, Math.floor(Math.log10(amount)));
  return power * ([1, 2, 5].find((digit) => digit * power >= amount) ?? 10);
}

function longest(labels: string[]): number {
  return LETTER * labels.reduce((most, label) => Math.max(most, label.length), 1);
}

/** One panel of a heat map, with its axes. */
export function Sheet({ layout, panel, pointed, targets, onPoint, onPick }: Props): JSX.Element {
  const { columns, rows } = panel;
  const room = layout.panels.length > 1 ? WIDTH / 2 : WIDTH;
  const side = Math.min(LARGEST_SIDE, room / Math.max(columns.length, rows.length / 1.5));
  const [left, top] = [longest(rows.map(({ label }) => label)) + LINE + 6, 2 * LINE + 2];
  const [width, height] = [side * columns.length, side * rows.length];
  const centre = (at: number): number => (at + 0.5) * side;

  const still = useMemo(() => {
    const [across, down] = [roundStep((longest(columns) + LETTER) / side), roundStep(LINE / side)];
    const fits = ({ label }: Shade): boolean =>
      !OUTCOMES.includes(label) && longest([label]) < side;
    const lines = [
      ...columns.map((_, at) => `M${at * side} 0v${height}`),
      ...rows.map((_, at) => `M0 ${at * side}h${width}`),
    ];
    return (
      <>
        <image
          href={pixels(layout, panel)}
          width={width}
          height={height}
          preserveAspectRatio="none"
        />
        {side >= 6 && <path class="lines" d={lines.join("")} />}
        <text class="name" x={width / 2} y={-1.5 * LINE}>
          {layout.across}
        </text>
        <text class="name" transform={`translate(${LINE / 2 - left} ${height / 2}) rotate(-90)`}>
          {layout.down}
        </text>
        {columns.map(
          (label, at) =>
            at % across === 0 && (
              <text x={centre(at)} y={-LINE / 2}>
                {label}
              </text>
            ),
        )}
        {rows.map(
          ({ label }, at) =>
            at % down === 0 && (
              <text class="row" x={-4} y={centre(at)}>
                {label}
              </text>
            ),
        )}
        {side >= 12 &&
          rows.map(({ indent, cells }, row) =>
            cells.map((cell, at) => {
              const shade = layout.shades[cell ?? -1];
              return (
                shade &&
                fits(shade) && (
                  <text x={centre(indent + at)} y={centre(row)} style={{ fill: shade.ink }}>
                    {shade.label}
                  </text>
                )
              );
            }),
          )}
      </>
    );
  }, [panel]);

  function under(event: TargetedMouseEvent<SVGRectElement>): Cell {
    const box = event.currentTarget.getBoundingClientRect();
    return within([
      ((event.clientY - box.top) / box.height) * rows.length,
      ((event.clientX - box.left) / box.width) * columns.length,
    ]);
  }

  function within([row, column]: Cell): Cell {
    const clamp = (at: number, count: number): number =>
      Math.max(0, Math.min(count - 1, Math.floor(at)));
    return [clamp(row, rows.length), clamp(column, columns.length)];
  }

  function press(event: KeyboardEvent): void {
    const [arrow, [row, column]] = [ARROWS[event.key], pointed ?? [0, 0]];
    if (arrow) onPoint(within([row + arrow[0], column + arrow[1]]));
    else if (event.key === "Enter" || event.key === " ") onPick([row, column]);
    else return;
    event.preventDefault();
  }

  const whole = left + width + LINE;
  return (
    <figure style={{ maxWidth: `${1.15 * whole}px` }}>
      {panel.title && <figcaption>{panel.title}</figcaption>}
      <svg
        viewBox={`${-left} ${-top} ${whole} ${top + height + 2}`}
        role="application"
        aria-label="Heat map. Arrow keys point at a cell, and Enter asks about it."
        tabindex={0}
        onKeyDown={press}
      >
        {still}
        {targets.map(([row, column], at) => (
          <circle
            key={at}
            class="target"
            cx={centre(column)}
            cy={centre(row)}
            r={Math.max(1.5, side / 5)}
          />
        ))}
        {pointed && (
          <rect
            class="cursor"
            x={pointed[1] * side}
            y={pointed[0] * side}
            width={side}
            height={side}
          />
        )}
        <rect
          class="glass"
          width={width}
          height={height}
          onMouseMove={(event) => String(under(event)) === String(pointed) || onPoint(under(event))}
          onClick={(event) => onPick(under(event))}
        />
      </svg>
    </figure>
  );
}
