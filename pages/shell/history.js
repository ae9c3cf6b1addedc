// Streamlit makes every change of the address a step for the browser's Back. Only another page or lesson should be one.
if (!window.wordlabHistory) {
  window.wordlabHistory = true;
  const push = history.pushState.bind(history);
  history.pushState = (state, title, address) => {
    const places = [new URL(location), new URL(address, location)];
    const lessons = places.map((place) => place.searchParams.get("lesson"));
    const isOtherLesson = lessons.every(Boolean) && lessons[0] !== lessons[1];
    if (isOtherLesson || places[0].pathname !== places[1].pathname) push(state, title, address);
    else history.replaceState(state, title, address);
  };
}
