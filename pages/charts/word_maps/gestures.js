// The mouse and fingers on one map. A plain turn of the wheel and a swipe up or down are left to scroll the page.

function listen(panel) {
  const { canvas, shared } = panel;
  const pointers = new Map(); // those that are down, and where each was last
  let travelled = 0;
  const spotOf = (event) => [event.offsetX, event.offsetY];

  canvas.onpointerdown = (event) => {
    if (event.button) return;
    canvas.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, spotOf(event));
    travelled = pointers.size > 1 ? Infinity : 0;
    panel.loop = shared.canPick && (shared.isPicking || event.shiftKey) ? [spotOf(event)] : null;
  };

  canvas.onpointermove = (event) => {
    const spot = spotOf(event);
    const last = pointers.get(event.pointerId);
    if (!last) {
      const { word, group } = panel.under(spot, 10);
      const isLive = group !== undefined || (word !== undefined && shared.canClick);
      canvas.style.cursor = shared.isPicking ? "crosshair" : isLive ? "pointer" : "grab";
      shared.hover(word);
      return;
    }
    pointers.set(event.pointerId, spot);
    travelled += distance(spot, last);
    const other = [...pointers].find(([id]) => id !== event.pointerId)?.[1];
    const [across, down] = [spot[0] - last[0], spot[1] - last[1]];
    if (panel.loop) panel.loop.push(spot);
    else if (other) panel.pinch(distance(spot, other) / (distance(last, other) || 1), mix(spot, other, 0.5), across / 2, down / 2);
    else if (travelled > (event.pointerType === "touch" ? 24 : 4)) panel.pinch(1, spot, across, down);
    shared.redraw();
  };

  canvas.onpointerup = (event) => {
    if (!pointers.delete(event.pointerId)) return;
    const isTouch = event.pointerType === "touch";
    if (travelled <= (isTouch ? 10 : 4)) shared.click(panel.under(spotOf(event), isTouch ? 18 : 10));
    else if (panel.loop) shared.pick(panel.wordsInLoop());
    panel.loop = null;
    shared.redraw();
  };

  canvas.onpointercancel = (event) => {
    pointers.delete(event.pointerId);
    panel.loop = null;
  };
  canvas.onpointerleave = (event) => event.pointerType !== "touch" && shared.hover(undefined);
  canvas.ondblclick = (event) => panel.under(spotOf(event), 10).word === undefined && panel.zoomBy(2, spotOf(event));

  // A pinch on a trackpad arrives as the wheel with Ctrl.
  canvas.addEventListener("wheel", (event) => {
    if (!event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    panel.pinch(Math.exp(-clamp(event.deltaY, -40, 40) / 100), spotOf(event), 0, 0);
    shared.redraw();
  }, { passive: false });
  canvas.addEventListener("touchmove", (event) => {
    if (event.touches.length > 1 && event.cancelable) event.preventDefault();
  }, { passive: false });
}
