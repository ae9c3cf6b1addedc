// Drawing one map. Words reach the screen only through fillText, so they can only be text.

const ACCENT = "#e6a800";
const PLUS = [[-0.4, -1.3], [0.4, -1.3], [0.4, -0.4], [1.3, -0.4], [1.3, 0.4], [0.4, 0.4], [0.4, 1.3], [-0.4, 1.3],
  [-0.4, 0.4], [-1.3, 0.4], [-1.3, -0.4], [-0.4, -0.4]];
const CORNERS = {
  square: [[-0.9, -0.9], [0.9, -0.9], [0.9, 0.9], [-0.9, 0.9]],
  diamond: [[0, -1.3], [1.1, 0], [0, 1.3], [-1.1, 0]],
  "triangle-up": [[0, -1.3], [1.2, 0.9], [-1.2, 0.9]],
  "triangle-down": [[0, 1.3], [1.2, -0.9], [-1.2, -0.9]],
  cross: PLUS,
  x: PLUS.map(([x, y]) => [(x - y) * Math.SQRT1_2, (x + y) * Math.SQRT1_2]),
  star: Array.from({ length: 10 }, (_, n) => [Math.sin, Math.cos].map((f) => -f((n * Math.PI) / 5) * (n % 2 ? 0.65 : 1.5))),
};

function paintMark(context, [x, y], radius, { colour, shape }) {
  const [outline, open] = shape.split(/-(?=open)/);
  context.beginPath();
  if (outline === "circle") context.arc(x, y, radius, 0, 2 * Math.PI);
  else for (const [across, down] of CORNERS[outline]) context.lineTo(x + across * radius, y + down * radius);
  context.closePath();
  context.fillStyle = context.strokeStyle = colour;
  context.lineWidth = Math.max(1.3, radius / 2.4);
  if (open) context.stroke();
  else context.fill();
}

function paintLine(context, points, colour, width, alpha = 1) {
  context.beginPath();
  for (const point of points) context.lineTo(...point);
  Object.assign(context, { strokeStyle: colour, lineWidth: width, globalAlpha: alpha });
  context.stroke();
  context.globalAlpha = 1;
}

function paintArrow(context, tail, head, colour) {
  const angle = Math.atan2(head[1] - tail[1], head[0] - tail[0]);
  const back = (from, by, turn) => [from[0] - by * Math.cos(angle + turn), from[1] - by * Math.sin(angle + turn)];
  const tip = back(head, 8, 0);
  paintLine(context, [tail, tip], colour, 2.5);
  paintLine(context, [back(tip, 12, 0.45), tip, back(tip, 12, -0.45)], colour, 2.5);
}

function paintText(context, text, x, y, theme) {
  Object.assign(context, { textBaseline: "middle", lineJoin: "round", lineWidth: 3.5 });
  Object.assign(context, { strokeStyle: theme.background, fillStyle: theme.text });
  context.strokeText(text, x, y);
  context.fillText(text, x, y);
}

function paintPlate(context, box, fill, edge) {
  context.beginPath();
  context.roundRect(box.x, box.y, box.width, box.height, 5);
  Object.assign(context, { fillStyle: fill, strokeStyle: edge, lineWidth: 1.5, globalAlpha: 0.85 });
  context.fill();
  context.globalAlpha = 1;
  context.stroke();
}

function paintLabel(panel, label, spot) {
  const { context, theme } = panel;
  const middle = label.y + label.height / 2;
  context.font = label.font;
  if (label.kind === "cluster") {
    const group = panel.shared.groups[label.group];
    paintPlate(context, label, theme.background, group.colour);
    paintMark(context, [label.x + 0.7 * label.size, middle], 0.28 * label.size, group);
    paintText(context, label.text, label.x + 1.35 * label.size, middle + 0.5, theme);
    return;
  }
  if (label.hasLeader) {
    const end = [clamp(spot[0], label.x, label.x + label.width), clamp(spot[1], label.y, label.y + label.height)];
    paintLine(context, [spot, end], theme.text, 1, 0.6);
  }
  context.globalAlpha = label.kind === "word" ? (panel.marked.length || panel.picked.size ? 0.62 : 0.8) : 1;
  paintText(context, label.text, label.x + 1, middle, theme);
  context.globalAlpha = 1;
}

function paintHovered(panel, at, spot) {
  const { context, theme, data } = panel;
  const group = panel.shared.groups[data.groups[at]];
  const text = shortened(data.words[at]) + (group && !panel.isSmall ? `  (${group.name})` : "");
  context.font = `600 15px ${theme.font}`;
  const width = context.measureText(text).width + 12;
  const x = clamp(spot[0] - width / 2, 1, panel.width - width - 1);
  const box = { x, y: spot[1] + (spot[1] > 36 ? -34 : 12), width, height: 22 };
  paintMark(context, spot, 8, { colour: theme.text, shape: "circle-open" });
  paintPlate(context, box, theme.background, theme.text);
  paintText(context, text, x + 6, box.y + 11, theme);
}

function paint(panel, spots) {
  const { context, theme, data, width, height, shared } = panel;
  const screen = { x: 0, y: 0, width, height };
  context.fillStyle = theme.background;
  context.fillRect(0, 0, width, height);
  if (data.hasOrigin) {
    const [x, y] = panel.onScreen(panel.fitted([0, 0]));
    paintLine(context, [[0, y], [width, y]], theme.text, 1, 0.35);
    paintLine(context, [[x, 0], [x, height]], theme.text, 1, 0.35);
  }

  const plain = { colour: shared.groups.length ? "#8a8f98" : data.colour, shape: "circle" };
  const markOf = (at) => shared.groups[data.groups[at]] ?? plain;
  const radius = clamp(0.2 * Math.sqrt((width * height * panel.camera.zoom) / spots.length), 2.3, 4.6);
  const isDimmed = panel.picked.size || panel.arrows.length;
  context.globalAlpha = isDimmed ? 0.3 : 0.85;
  for (const [at, spot] of spots.entries()) if (covers(screen, spot, 8)) paintMark(context, spot, radius, markOf(at));
  context.globalAlpha = 1;
  for (const at of panel.picked) paintMark(context, spots[at], radius + 1, markOf(at));

  for (const at of panel.neighbours) paintLine(context, [spots[panel.found], spots[at]], theme.text, 1, 0.3);
  for (const [tail, head] of panel.arrows) paintArrow(context, spots[tail], spots[head], theme.text);
  for (const at of panel.marked.toReversed()) {
    const size = (at === panel.found ? 7 : 5) - (panel.isSmall ? 1 : 0);
    paintMark(context, spots[at], size + 1.2, { colour: theme.text, shape: "circle" });
    paintMark(context, spots[at], size, { colour: at === panel.found ? ACCENT : theme.background, shape: "circle" });
    if (at !== panel.found) paintMark(context, spots[at], size - 1.7, markOf(at));
  }

  for (const label of panel.labels.toReversed()) paintLabel(panel, label, spots[label.at]);
  if (panel.loop) paintLine(context, [...panel.loop, panel.loop[0]], theme.text, 1.5, 0.8);
  const hovered = panel.index.get(shared.hovered);
  if (hovered !== undefined && covers(screen, spots[hovered])) paintHovered(panel, hovered, spots[hovered]);
}
