// One map. "Places" are pixels from its middle when all of it is in view; "spots" are pixels on the screen.

const GLIDE = matchMedia("(prefers-reduced-motion: reduce)").matches ? 1 : 350; // milliseconds
const WHOLE = { centre: [0, 0], zoom: 1 };
const DEEPEST = 40;

const clamp = (value, low, high) => Math.max(low, Math.min(high, value));
const mix = (a, b, share) => [a[0] + (b[0] - a[0]) * share, a[1] + (b[1] - a[1]) * share];
const paired = ([xs, ys]) => xs.map((x, at) => [x, ys[at]]);
const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];
const eased = (since, now) => 1 - (1 - clamp((now - since) / GLIDE, 0, 1)) ** 3;

function element(tag, parent, properties = {}) {
  return parent.appendChild(Object.assign(document.createElement(tag), properties));
}

// Safari drops a click on text that has just been replaced, so text that is the same is left alone.
function show(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

function bounds(points) {
  const ends = (pick) => [0, 1].map((axis) => points.reduce((end, point) => pick(end, point[axis]), points[0]?.[axis] ?? 0));
  const [low, high] = [ends(Math.min), ends(Math.max)];
  return { centre: mix(low, high, 0.5), span: [high[0] - low[0] || 1e-9, high[1] - low[1] || 1e-9] };
}

class Panel {
  camera = WHOLE;
  aim = WHOLE; // where the camera is going
  isFollowing = false; // the found word, until the user moves the map
  places = [];
  labels = [];
  index = new Map();

  constructor(shared, parent) {
    this.shared = shared;
    this.figure = element("figure", parent);
    const header = element("header", this.figure);
    this.dot = element("i", header, { className: "dot" });
    this.title = element("h3", header);
    const button = (onclick, className = "") => element("button", header, { onclick, className });
    this.buttons = {
      pick: button(() => shared.setPicking(!shared.isPicking), "pick"),
      save: button(() => this.save(), "save"),
      zoomIn: button(() => shared.panels.forEach((panel) => panel.zoomBy(1.8))),
      zoomOut: button(() => shared.panels.forEach((panel) => panel.zoomBy(1 / 1.8))),
      whole: button(() => shared.panels.forEach((panel) => panel.steer(WHOLE))),
    };
    this.canvas = element("canvas", this.figure, { role: "img" });
    this.note = element("figcaption", this.figure);
    this.context = this.canvas.getContext("2d");
    listen(this);
  }

  update(data, theme) {
    const before = new Map([...this.index].map(([word, at]) => [word, this.places[at]]));
    const labelled = this.labels.map((label) => [this.data.words[label.at], label]);
    const sought = JSON.stringify([data.found[0], data.arrows]);
    const isSame = JSON.stringify([data.words, data.points]) === JSON.stringify([this.data?.words, this.data?.points]);
    Object.assign(this, { data, theme, index: new Map(data.words.map((word, at) => [word, at])) });
    const numbers = (words) => words.map((word) => this.index.get(word)).filter((at) => at !== undefined);
    this.found = this.index.get(data.found[0]);
    this.neighbours = this.found === undefined ? [] : numbers(data.found.slice(1));
    this.arrows = data.arrows.map(numbers).filter((ends) => ends.length === 2);
    this.marked = [...new Set([...numbers(data.found.slice(0, 1)), ...this.arrows.flat(), ...this.neighbours])];
    this.picked = new Set(numbers(this.shared.picked));
    // Until the words come to rest, they keep the labels that they have.
    this.labels = labelled
      .filter(([word, label]) => this.index.has(word) && (label.kind !== "cluster" || this.shared.groups[label.group]))
      .map(([word, label]) => ({ ...label, at: this.index.get(word) }));

    this.title.textContent = this.title.title = data.title;
    this.dot.style.background = data.colour;
    this.note.textContent = data.note;
    this.note.hidden = !data.note;
    for (const [name, [label, title]] of Object.entries(this.shared.texts.buttons)) {
      show(this.buttons[name], label);
      Object.assign(this.buttons[name], { title, ariaLabel: title });
    }
    this.buttons.pick.hidden = !this.shared.canPick;
    this.canvas.style.height = `${this.shared.height}px`;
    this.canvas.ariaLabel = `${data.description} ${this.shared.groups.map((g) => g.name).join(", ")}`;

    if (this.shared.zoomToFound && sought !== this.sought) {
      this.isFollowing = true;
      if (this.sought) this.shared.tell();
    }
    this.sought = sought;
    if (!isSame) this.glide = { from: data.words.map((word) => before.get(word)), since: performance.now() };
    this.fit();
  }

  // Scales the points to the canvas, as it now is.
  fit() {
    const { data, canvas } = this;
    this.figure.classList.toggle("small", (this.isSmall = canvas.clientWidth < 340 || this.shared.height < 300));
    const [width, height] = [canvas.clientWidth || 300, this.shared.height];
    const pixels = [width, height].map((length) => Math.round(length * devicePixelRatio));
    if (canvas.width !== pixels[0] || canvas.height !== pixels[1]) [canvas.width, canvas.height] = pixels;
    this.context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    Object.assign(this, { width, height });

    const { centre, span } = bounds([...paired(data.points), ...(data.hasOrigin ? [[0, 0]] : [])]);
    const margin = data.words.length <= 60 ? 70 : 24;
    const room = [(width - margin) / span[0], (height - margin) / span[1]];
    const scale = room.map((each) => Math.min(each, Math.min(...room) * (data.hasOrigin ? 1 : 1.5)));
    this.fitted = ([x, y]) => [(x - centre[0]) * scale[0], (centre[1] - y) * scale[1]];
    this.extent = [span[0] * scale[0], -span[1] * scale[1]]; // of all the points, in places
    this.resting = paired(data.points).map(this.fitted);
    this.frames = data.frames.map((points) => paired(points).map(this.fitted));
    if (this.isFollowing) this.fly(this.neighbourhood());
    this.needsLabels = true;
  }

  isFound() {
    return this.shared.zoomToFound && this.marked.length > 0;
  }

  // The left, right, bottom and top of what is in view, in ten-thousandths of all the points' extent.
  region() {
    const { centre, zoom } = this.aim;
    const half = [this.width / 2 / zoom, -this.height / 2 / zoom];
    const edge = (axis, side) => Math.round(1e4 * (0.5 + (centre[axis] + side * half[axis]) / this.extent[axis]));
    return [edge(0, -1), edge(0, 1), edge(1, -1), edge(1, 1)];
  }

  showRegion([left, right, bottom, top]) {
    this.isFollowing = top === undefined && this.shared.zoomToFound;
    if (top === undefined) return this.fly(this.isFollowing ? this.neighbourhood() : WHOLE);
    const centre = [left + right, bottom + top].map((sum, axis) => (sum / 2e4 - 0.5) * this.extent[axis]);
    const sizes = [right - left, bottom - top].map((size, axis) => (size / 1e4) * this.extent[axis]);
    this.fly({ centre, zoom: clamp(Math.min(this.width / sizes[0], this.height / sizes[1]) || 1, 1, DEEPEST) });
  }

  // A flat picture leaves a few of a word's neighbours far from it. Their lines lead off the edge.
  neighbourhood() {
    if (this.arrows.length) return this.framing(this.marked, 1, 6);
    if (this.found === undefined) return WHOLE;
    const far = (at) => distance(this.resting[at], this.resting[this.found]);
    const reach = Math.min(3 * median(this.neighbours.map(far)), Math.min(this.width, this.height) / 3);
    return this.framing([this.found, ...this.neighbours.filter((at) => far(at) <= reach)], 1, 8);
  }

  framing(members, least, most) {
    if (!members.length || this.resting.length <= 60) return WHOLE;
    const { centre, span } = bounds(members.map((at) => this.resting[at]));
    return { centre, zoom: clamp(Math.min((this.width - 130) / span[0], (this.height - 80) / span[1]), least, most) };
  }

  showCluster(group) {
    const members = [...this.resting.keys()].filter((at) => this.data.groups[at] === group);
    const heart = this.resting[heartOf(members, this.resting, this.width / 12)];
    members.sort((a, b) => distance(this.resting[a], heart) - distance(this.resting[b], heart));
    this.steer(this.framing(members.slice(0, Math.ceil(0.75 * members.length)), 1.5, 8));
  }

  // The camera that is `factor` nearer than `from`, with what is at `spot` staying there.
  nearer(from, factor, spot) {
    const zoom = clamp(from.zoom * factor, 1, DEEPEST);
    const off = [spot[0] - this.width / 2, spot[1] - this.height / 2];
    return { centre: from.centre.map((each, axis) => each + off[axis] / from.zoom - off[axis] / zoom), zoom };
  }

  // However far it is dragged, some of the map stays in view.
  within({ centre, zoom }) {
    const reach = [this.width, this.height].map((length) => (length / 2) * Math.min(1, zoom - 1));
    return { centre: centre.map((each, axis) => clamp(each, -reach[axis], reach[axis])), zoom };
  }

  zoomBy(factor, spot = [this.width / 2, this.height / 2]) {
    this.steer(this.within(this.nearer(this.aim, factor, spot)));
  }

  pinch(factor, spot, across, down) {
    const { centre, zoom } = this.nearer(this.camera, factor, spot);
    this.camera = this.aim = this.within({ centre: [centre[0] - across / zoom, centre[1] - down / zoom], zoom });
    Object.assign(this, { flight: null, isFollowing: false, needsLabels: true });
    this.shared.tell();
  }

  steer(aim) {
    this.isFollowing = false;
    this.fly(aim);
    this.shared.tell();
  }

  fly(aim) {
    if (JSON.stringify(aim) === JSON.stringify(this.aim)) return;
    Object.assign(this, { aim, flight: { from: this.camera, since: performance.now() } });
    this.shared.redraw();
  }

  onScreen([x, y]) {
    const { centre, zoom } = this.camera;
    return [this.width / 2 + (x - centre[0]) * zoom, this.height / 2 + (y - centre[1]) * zoom];
  }

  // Between two saved epochs, a word is part of the way from one place to the next.
  placesAt(epoch) {
    const { epochs } = this.data;
    const next = epochs.findIndex((each) => each > epoch);
    if (epoch === undefined || next < 0) return this.resting;
    if (next === 0) return this.frames[0];
    const share = (epoch - epochs[next - 1]) / (epochs[next] - epochs[next - 1]);
    return this.frames[next - 1].map((place, at) => mix(place, this.frames[next][at], share));
  }

  // Draws the map as it is at the time `now`, and says whether it is still moving.
  draw(now, epoch) {
    this.places = this.placesAt(epoch);
    if (this.glide) {
      const { from, since } = this.glide;
      const share = from.some(Boolean) ? eased(since, now) : 1;
      this.places = this.places.map((place, at) => mix(from[at] ?? place, place, share));
      if (share === 1) this.glide = null;
    }
    if (this.flight) {
      const { from, since } = this.flight;
      const share = eased(since, now);
      const zoom = 1 / ((1 - share) / from.zoom + share / this.aim.zoom);
      this.camera = share === 1 ? this.aim : { centre: mix(from.centre, this.aim.centre, share), zoom };
      if (share === 1) Object.assign(this, { flight: null, needsLabels: true });
    }
    const isMoving = Boolean(this.glide || this.flight);
    this.spots = this.places.map((place) => this.onScreen(place));
    if (this.needsLabels && (!isMoving || !this.labels.length)) {
      const shown = isMoving || this.shared.isPlaying ? this.resting : this.places;
      this.labels = placeLabels(this, shown.map((place) => this.onScreen(place)));
      this.needsLabels = isMoving;
    }
    for (const label of this.labels) [label.x, label.y] = [this.spots[label.at][0] + label.dx, this.spots[label.at][1] + label.dy];
    this.buttons.whole.disabled = this.aim.zoom === 1;
    paint(this, this.spots);
    return isMoving;
  }

  // The word or the cluster's name at a spot.
  under(spot, reach) {
    const label = this.labels.find((each) => covers(each, spot));
    if (label?.kind === "cluster") return { group: label.group };
    const distances = this.spots.map((each) => distance(each, spot));
    const least = Math.min(...distances);
    if (label && least > 4) return { word: this.data.words[label.at] };
    return least <= reach ? { word: this.data.words[distances.indexOf(least)] } : {};
  }

  wordsInLoop() {
    const path = new Path2D(`M${this.loop.join("L")}Z`);
    const inside = (spot) => this.context.isPointInPath(path, ...spot.map((each) => each * devicePixelRatio));
    return this.data.words.filter((_, at) => inside(this.spots[at]));
  }

  save() {
    const link = Object.assign(document.createElement("a"), { download: `map-${this.shared.panels.indexOf(this) + 1}.png` });
    link.href = this.canvas.toDataURL();
    link.click();
  }
}
