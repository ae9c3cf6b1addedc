// Streamlit makes every change of the address a step for the browser's Back. Only another page or lesson should be one.
if (!window.wordlabHistory) {
  window.wordlabHistory = true;
  const push = history.pushState.bind(history);
  let atLastClick = new URL(location);
  addEventListener("click", () => (atLastClick = new URL(location)), { capture: true });
  history.pushState = (state, title, address) => {
    const places = [new URL(location), new URL(address, location)];
    const lessons = places.map((place) => place.searchParams.get("lesson"));
    const isOtherLesson = lessons.every(Boolean) && lessons[0] !== lessons[1];
    const isOtherPage = places[0].pathname !== places[1].pathname;
    // The new page's query can arrive before its path does, and so land in the old page's step.
    if (isOtherPage && atLastClick.pathname === places[0].pathname) history.replaceState(state, title, atLastClick);
    if (isOtherLesson || isOtherPage) push(state, title, address);
    else history.replaceState(state, title, address);
  };
}
