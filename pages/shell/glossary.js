// Underlines each glossary term where it first shows on the page. A hover, a tap or the keyboard opens its meaning.
// Streamlit drops a script that holds anything like a tag, so this builds its elements one by one.
(() => {
  if (document.getElementById("wl-gloss")) return;
  const card = Object.assign(document.createElement("div"), { id: "wl-gloss", role: "tooltip", hidden: true });
  const meaning = card.appendChild(document.createElement("p"));
  const link = card.appendChild(Object.assign(document.createElement("a"), { target: "_blank" }));
  document.querySelector(".stApp").append(card);
  let shown = null;
  let closing = 0;
  let isDue = false;

  function underlineFirstUses() {
    isDue = false;
    const seen = new Set();
    for (const term of document.querySelectorAll(".wl-term")) {
      if (term.offsetParent && !term.closest("details:not([open])") && !seen.has(term.dataset.term)) {
        seen.add(term.dataset.term);
        term.tabIndex = 0;
      } else {
        term.removeAttribute("tabindex");
      }
    }
    if (shown && !shown.isConnected) close();
  }

  function open(term) {
    close();
    shown = term;
    term.setAttribute("aria-describedby", card.id);
    meaning.textContent = term.dataset.meaning;
    link.textContent = `${term.dataset.title} →`;
    const query = new URLSearchParams({ lesson: term.dataset.lesson });
    const language = new URLSearchParams(location.search).get("lang");
    if (language) query.set("lang", language);
    link.href = `learn?${query}`;
    card.hidden = false;
    follow();
  }

  function follow() {
    if (!shown) return;
    const box = shown.getBoundingClientRect();
    const fitsBelow = innerHeight > box.bottom + card.offsetHeight;
    card.style.top = `${fitsBelow ? box.bottom : box.top - card.offsetHeight}px`;
    card.style.left = `${Math.max(8, Math.min(box.left, innerWidth - card.offsetWidth - 8))}px`;
  }

  function close() {
    clearTimeout(closing);
    shown?.removeAttribute("aria-describedby");
    shown = null;
    card.hidden = true;
  }

  function pointAt({ target }) {
    clearTimeout(closing);
    const term = target.closest?.(".wl-term[tabindex]");
    if (term) open(term);
    else if (shown && !card.contains(target)) closing = setTimeout(close, 200);
  }

  for (const event of ["mouseover", "focusin", "click"]) document.addEventListener(event, pointAt);
  document.addEventListener("scroll", follow, true);
  document.addEventListener("keydown", ({ key, target, isComposing }) => {
    if (isComposing) return; // the key is the input method's
    if (key === "Escape") close();
    if (key === "Enter" && target === shown) link.click();
  });
  new MutationObserver(() => {
    if (!isDue) setTimeout(underlineFirstUses, 150);
    isDue = true;
  }).observe(document.body, { childList: true, subtree: true, attributeFilter: ["open"] });
  underlineFirstUses();
})();
