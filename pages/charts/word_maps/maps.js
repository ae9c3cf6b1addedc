// The maps together: what they share, the one Play, and the way in from Streamlit.

const FRAME = 550; // milliseconds from one saved epoch to the next

class Maps {
  panels = [];
  epochs = []; // those that any of the maps has a frame for
  position = Infinity; // in `epochs`, and between two of them while playing
  isPlaying = false;
  told = new Set(); // each zoom and epoch that has been reported, and has not come back yet

  constructor() {
    this.root = Object.assign(document.createElement("div"), { className: "maps", wordMaps: this });
    this.player = element("div", this.root, { className: "player" });
    this.playButton = element("button", this.player, { onclick: () => this.setPlaying(!this.isPlaying) });
    this.slider = element("input", this.player, { type: "range", step: "any" });
    this.slider.oninput = () => {
      this.position = Math.round(this.slider.valueAsNumber);
      this.setPlaying(false);
    };
    this.slider.onkeydown = (event) => {
      const step = { ArrowLeft: -1, ArrowDown: -1, ArrowRight: 1, ArrowUp: 1 }[event.key];
      if (!step || event.isComposing) return;
      event.preventDefault();
      this.slider.value = Math.round(this.slider.valueAsNumber) + step;
      this.slider.oninput();
    };
    this.readout = element("output", this.player);
    this.legend = element("div", this.root, { className: "legend" });
    this.grid = element("div", this.root, { className: "panels" });
    const refit = () => {
      if (!this.root.isConnected) return;
      this.panels.forEach((panel) => panel.fit());
      this.draw(performance.now()); // at once, since a canvas that has changed its size is blank
    };
    new ResizeObserver(refit).observe(this.grid);
    document.fonts.ready.then(refit);
  }

  update({ panels, ...options }, report) {
    Object.assign(this, options, { report });
    const style = getComputedStyle(this.root);
    const [text, background, font] = ["text-color", "background-color", "font"].map((name) => style.getPropertyValue(`--st-${name}`));
    while (this.panels.length > panels.length) this.panels.pop().figure.remove();
    while (this.panels.length < panels.length) this.panels.push(new Panel(this, this.grid));
    this.panels.forEach((panel, at) => panel.update(panels[at], { text, background, font }));

    if (this.position >= this.epochs.length - 1) this.position = Infinity; // stay at the end as more epochs come
    this.epochs = [...new Set(panels.flatMap((panel) => panel.epochs))].sort((a, b) => a - b);
    this.restore();
    this.slider.ariaLabel = this.texts.slider;
    this.slider.max = this.epochs.length - 1;
    this.player.hidden = this.epochs.length < 2;
    this.root.classList.toggle("compact", this.isCompact);
    this.showLegend();
    this.draw(performance.now());
  }

  // Takes the view's zoom and epoch, unless they are only an echo of what was reported from here.
  restore() {
    const { zoom, epoch } = this.seen;
    const seen = JSON.stringify([zoom, epoch]);
    if (seen === this.lastSeen) return;
    const isEcho = this.told.delete(seen);
    this.lastSeen = seen;
    if (isEcho) return;
    this.position = epoch === null ? Infinity : Math.max(0, this.epochs.findLastIndex((each) => each <= epoch));
    this.panels.forEach((panel, at) => panel.showRegion(zoom.slice(4 * at, 4 * at + 4)));
  }

  // Reports the zoom and the epoch once they have come to rest, so that the address and a pin have them.
  tell() {
    clearTimeout(this.telling);
    this.telling = setTimeout(() => {
      if (!this.root.isConnected) return;
      const isSteered = this.panels.some((panel) => !panel.isFollowing && (panel.aim.zoom > 1 || panel.isFound()));
      const zoom = isSteered ? this.panels.flatMap((panel) => panel.region()) : [];
      const isPaused = !this.isPlaying && this.position < this.epochs.length - 1;
      const epoch = this.epochs.length < 2 ? this.seen.epoch : this.epochs[isPaused ? this.position : -1] ?? null;
      const seen = JSON.stringify([zoom, epoch]);
      if (seen === this.lastSeen && !this.told.size) return;
      if (seen !== this.lastSeen) this.told.add(seen);
      this.report("move", { zoom, epoch });
    }, 200);
  }

  showLegend() {
    this.legend.hidden = !this.ramp;
    this.legend.replaceChildren(this.ramp);
    for (const group of this.ramp ? this.groups : []) {
      const item = element("span", this.legend);
      paintMark(element("canvas", item, { width: 32, height: 32 }).getContext("2d"), [16, 16], 10, group);
      item.append(group.name);
    }
  }

  setPlaying(isPlaying) {
    if (isPlaying && this.position >= this.epochs.length - 1) this.position = 0;
    if (!isPlaying) this.position = Math.round(this.position); // a pause shows a saved epoch, not a blend of two
    Object.assign(this, { isPlaying, playedUntil: performance.now() });
    if (!isPlaying) this.tell();
    for (const panel of this.panels) panel.needsLabels = true;
    this.redraw();
  }

  setPicking(isPicking) {
    this.isPicking = this.root.classList.toggle("picking", isPicking);
    for (const panel of this.panels) panel.buttons.pick.ariaPressed = isPicking;
  }

  hover(word) {
    if (word !== this.hovered) this.redraw();
    this.hovered = word;
  }

  click({ word, group }) {
    this.hover(undefined);
    if (group !== undefined) this.panels.forEach((panel) => panel.showCluster(group));
    else if (word !== undefined && this.canClick) this.report("click", word);
    else this.hover(word);
  }

  pick(words) {
    this.setPicking(false);
    this.report("pick", words);
  }

  redraw() {
    this.request ??= requestAnimationFrame(() => {
      this.request = null;
      if (this.root.isConnected) this.draw(performance.now());
    });
  }

  draw(now) {
    const last = this.epochs.length - 1;
    if (this.isPlaying) {
      this.position += Math.min(now - this.playedUntil, 200) / FRAME;
      this.playedUntil = now;
      if (this.position >= last) this.setPlaying(false);
    }
    const position = Math.min(this.position, last);
    const [before, after] = [Math.floor(position), Math.ceil(position)].map((at) => this.epochs[at]);
    const epoch = last < 1 ? undefined : before + (after - before) * (position % 1);
    this.slider.value = position;
    const shown = this.epochs[Math.round(position)];
    show(this.readout, this.texts.readout.replace("{epoch}", shown).replace("{last}", this.epochs[last]));
    show(this.playButton, this.isPlaying ? this.texts.pause : this.texts.play);
    this.isMoving = this.panels.map((panel) => panel.draw(now, epoch)).includes(true) || this.isPlaying;
    if (this.isMoving) this.redraw();
  }

  // What is on the screen, for tests: a canvas cannot be read like the rest of a page.
  state() {
    return {
      moving: this.isMoving || Boolean(this.request),
      playing: this.isPlaying,
      epoch: this.epochs[Math.round(Math.min(this.position, this.epochs.length - 1))] ?? null,
      groups: this.groups,
      panels: this.panels.map((panel) => ({
        title: panel.data.title,
        note: panel.data.note,
        words: panel.data.words,
        groups: panel.data.groups,
        found: panel.data.found,
        arrows: panel.data.arrows,
        picked: [...panel.picked].map((at) => panel.data.words[at]),
        spots: panel.spots,
        zoom: panel.camera.zoom,
        size: [panel.width, panel.height],
        labels: panel.labels.map(({ text, kind, at, x, y, width, height }) => ({ text, kind, at, box: [x, y, width, height] })),
      })),
    };
  }
}

// Streamlit mounts a component afresh when it moves on the page, so the maps are kept here, by their key.
const kept = new Map();

export default function ({ data, parentElement, setTriggerValue }) {
  if (!kept.has(data.key)) kept.set(data.key, new Maps());
  const maps = kept.get(data.key);
  if (maps.root.parentNode !== parentElement) parentElement.append(maps.root);
  maps.update(data, setTriggerValue);
}
