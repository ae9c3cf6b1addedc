// Two arrows to drag, and their cosine. The arrow keys move the one that has the focus.
const REACH = 6;

export default function ({ parentElement, data }) {
  const tips = { a: [3, 4], b: [4, 3] };
  const plane = parentElement.querySelector("svg");
  const fill = (sentence, parts) => sentence.replace(/\{(\w+)\}/g, (_, name) => parts[name]);
  const signed = (text) => String(text).replaceAll("-", "−");

  function draw() {
    for (const [name, [x, y]] of Object.entries(tips)) {
      const arrow = plane.querySelector(`.${name}`);
      const length = Math.hypot(x, y);
      arrow.querySelector("path").setAttribute("d", `M0 0H${length}m-0.5 -0.25l0.5 0.25l-0.5 0.25`);
      arrow.querySelector("path").setAttribute("transform", `rotate(${(Math.atan2(-y, x) * 180) / Math.PI})`);
      arrow.querySelector("g").setAttribute("transform", `translate(${x} ${-y})`);
    }
    const { a, b } = tips;
    const dot = a[0] * b[0] + a[1] * b[1];
    const parts = {
      a: signed(a.join(", ")),
      b: signed(b.join(", ")),
      dot: signed(dot),
      length_a: Math.hypot(...a).toFixed(2),
      length_b: Math.hypot(...b).toFixed(2),
      cosine: signed((dot / Math.hypot(...a) / Math.hypot(...b)).toFixed(2)),
    };
    parentElement.querySelector("p").textContent = fill(data.working, parts);
    parentElement.querySelector("output").textContent = fill(data.result, parts);
  }

  function move(name, place) {
    const tip = place.map((each) => Math.max(1 - REACH, Math.min(REACH - 1, Math.round(each))));
    if (tip[0] || tip[1]) tips[name] = tip; // an arrow of no length has no direction
    draw();
  }

  for (const name of Object.keys(tips)) {
    const handle = plane.querySelector(`.${name} g`);
    handle.onpointerdown = (event) => handle.setPointerCapture(event.pointerId);
    handle.onpointermove = (event) => {
      if (!handle.hasPointerCapture(event.pointerId)) return;
      const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(plane.getScreenCTM().inverse());
      move(name, [x, -y]);
    };
    handle.onkeydown = (event) => {
      const by = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] }[event.key];
      if (!by || event.isComposing) return;
      event.preventDefault();
      move(name, [tips[name][0] + by[0], tips[name][1] + by[1]]);
    };
  }
  draw();
}
