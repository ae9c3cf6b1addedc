// Which labels a map shows, and where. All lengths are pixels on the screen.

const LONGEST = 28; // letters in a label
const SIDES = [[1, 0], [-1, 0], [0, -1], [0, 1], [0.7, -0.7], [-0.7, -0.7], [0.7, 0.7], [-0.7, 0.7]];

function shortened(word) {
  const letters = [...word];
  return letters.length > LONGEST ? `${letters.slice(0, LONGEST - 1).join("")}…` : word;
}

function distance(a, b) {
  return Math.hypot(a[0] - b[0], a[1] - b[1]);
}

function covers(box, [x, y], margin = 0) {
  return x > box.x - margin && x < box.x + box.width + margin && y > box.y - margin && y < box.y + box.height + margin;
}

function overlap(a, b, margin) {
  return a.x < b.x + b.width + margin && b.x < a.x + a.width + margin &&
    a.y < b.y + b.height + margin / 2 && b.y < a.y + a.height + margin / 2;
}

// The member around which a cluster is thickest. Its mean could fall between two of its parts.
function heartOf(members, spots, reach) {
  const crowd = (at) => members.reduce((sum, other) => sum + Math.exp(-((distance(spots[at], spots[other]) / reach) ** 2)), 0);
  const crowds = members.map(crowd);
  return members[crowds.indexOf(Math.max(...crowds))];
}

// Labels in order of importance, none over another. Each hangs on one word's point, and moves with it.
function placeLabels(panel, spots) {
  const { width, height, data, context } = panel;
  const screen = { x: 0, y: 0, width, height };
  const visible = [...spots.keys()].filter((at) => covers(screen, spots[at]));
  const size = panel.isSmall ? 12 : 14;
  const placed = [];
  const taken = panel.marked.map((at) => ({ x: spots[at][0] - 5, y: spots[at][1] - 5, width: 10, height: 10 }));

  // Takes the nearest of the `gaps` that has room, and there the side that hides the fewest points.
  function add(label, gaps, margin = 1, mostHidden = Infinity) {
    context.font = label.font = `${label.weight} ${label.size}px ${panel.theme.font}`;
    const wide = context.measureText(label.text).width + (label.kind === "cluster" ? 1.7 * label.size : 2);
    const tall = label.size + (label.kind === "cluster" ? 6 : 2);
    const [x, y] = spots[label.at];
    for (const gap of gaps) {
      const boxes = (gap ? SIDES : [[0, 0]])
        .map(([across, down]) => ({
          x: x + across * gap + ((Math.sign(across) - 1) * wide) / 2,
          y: y + down * gap + ((Math.sign(down) - 1) * tall) / 2,
          width: wide,
          height: tall,
        }))
        .filter((box) => box.x > 1 && box.y > 1 && box.x + wide < width - 1 && box.y + tall < height - 1)
        .filter((box) => !taken.some((other) => overlap(box, other, other.at === undefined ? 0 : margin)));
      const hidden = boxes.map((box) => visible.filter((at) => at !== label.at && covers(box, spots[at], 1)).length);
      if (!boxes.length || Math.min(...hidden) > mostHidden) continue;
      const box = boxes[hidden.indexOf(Math.min(...hidden))];
      const done = { ...label, ...box, dx: box.x - x, dy: box.y - y, hasLeader: gap > 12 && label.kind !== "cluster" };
      placed.push(done);
      taken.push(done);
      return;
    }
  }

  const word = (at, kind, weight, larger = 0) => ({ at, kind, weight, size: size + larger, text: shortened(data.words[at]) });
  for (const at of panel.marked.filter((each) => covers(screen, spots[each]))) {
    const isFound = at === panel.found;
    add(word(at, isFound ? "found" : "marked", isFound ? 700 : 600, isFound ? 4 : 1), [9, 20, 34, 52]);
  }

  const shown = new Set(panel.marked);
  const isCrowded = visible.length > (width * height) / 2200;
  if (!panel.shared.ramp && isCrowded) {
    for (const [group, { name }] of panel.shared.groups.entries()) {
      const members = visible.filter((at) => data.groups[at] === group);
      if (!members.length || members.length < data.groups.filter((each) => each === group).length / 3) continue;
      const at = heartOf(members, spots, width / 12);
      const text = name.split(" · ").slice(0, panel.isSmall ? 1 : 2).map(shortened).join(" · ");
      add({ at, kind: "cluster", group, weight: 700, size: panel.isSmall ? 12 : 15, text }, [0, 5, 14, 24]);
    }
  }
  for (const at of visible.filter((each) => panel.picked.has(each) && !shown.has(each)).slice(0, 200)) {
    add(word(at, "picked", 600), [7]);
    shown.add(at);
  }

  // In a crowd, a label must hide no point and keep its distance, so that it is plain whose it is.
  const others = visible.filter((at) => !shown.has(at));
  const isFew = visible.length <= 60;
  for (const at of others.slice(0, 600)) {
    if (isCrowded) add(word(at, "word", 400), [5], 22, 0);
    else add(word(at, "word", 400), isFew ? [7, 18, 30] : [6], 3, isFew ? Infinity : 0);
  }
  return placed;
}
