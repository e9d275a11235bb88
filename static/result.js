// Links the diagrams, the sequence and the tables. Each of their parts names its sequence
// positions in `data-at`: one for a cysteine, two for a bond.

const main = document.querySelector("main");
const one = (selector) => main.querySelector(selector);
const all = (selector, within = main) => [...within.querySelectorAll(selector)];
const at = (positions) => `[data-at="${positions}"]`;
let pinned = null;
let shown = null;

main.classList.add("linked");
const enable = () => all("[data-needs-script]").forEach((element) => (element.hidden = false));
enable();

/** A bonded cysteine stands for its bond: in its own diagram, or else in the pattern on show. */
function subject(element) {
  const part = element.closest?.("[data-at]");
  if (!part) return null;
  const scope = part.closest(".diagram") ?? one("#bonds");
  const own = part.dataset.at;
  return scope.querySelector(`[data-at~="${own}"][data-at*=" "]`)?.dataset.at ?? own;
}

function light(positions) {
  if (positions === shown) return;
  shown = positions;
  for (const element of all(".lit")) element.classList.remove("lit");
  const readout = one("#readout");
  if (!positions) {
    readout.textContent = readout.dataset.idle;
    return;
  }
  for (const element of all([positions, ...positions.split(" ")].map(at).join())) {
    element.classList.add("lit");
  }
  readout.textContent = one(`svg ${at(positions)} title`)?.textContent ?? "";
}

/** Scroll the diagrams, the sequence and the tables, but not the page, to what is lit. */
function reveal(origin) {
  for (const box of all(".scroll, .sequence, .picture")) {
    const lit = all(".lit", box).find((part) => part.getClientRects().length);
    if (!lit || box.contains(origin)) continue;
    const offset = lit.getBoundingClientRect().top - box.getBoundingClientRect().top;
    if (offset < 32 || offset > box.clientHeight - 24) box.scrollTop += offset - box.clientHeight / 2;
  }
}

for (const type of ["pointerover", "focusin"]) {
  main.addEventListener(type, ({ target }) => {
    const positions = subject(target);
    light(positions ?? pinned);
    if (positions) reveal(target);
  });
}

main.addEventListener("click", (event) => {
  const link = event.target.closest("a[data-switch]");
  if (link && !(event.ctrlKey || event.metaKey || event.shiftKey)) {
    event.preventDefault();
    switchTo(link).catch(() => location.assign(link.href));
  } else if (!event.target.closest("button")) {
    const positions = subject(event.target);
    pinned = positions === pinned ? null : positions;
    light(positions);
  }
});

const STEPS = { ArrowRight: 1, ArrowLeft: -1 };

main.addEventListener("keydown", (event) => {
  if (event.key === "Escape") light((pinned = null));
  const picture = event.target.closest(".picture");
  if (!picture || !(event.key in STEPS) || event.altKey || event.metaKey) return;
  event.preventDefault();
  const parts = all(".bond, .cysteine:not(.bonded), .pair", picture).filter((part) => part.getClientRects().length);
  const stops = [...new Set(parts.map((part) => part.dataset.at))].sort((a, b) => parseInt(a) - parseInt(b));
  if (!stops.length) return;
  const place = stops.indexOf(pinned);
  const step = STEPS[event.key];
  pinned = stops.at(place < 0 ? Math.min(step, 0) : (place + step) % stops.length);
  light(pinned);
  reveal(picture);
  parts.find((part) => part.dataset.at === pinned).scrollIntoView({ block: "nearest" });
});

/** Show another pattern or zoom without losing the scroll position or what was typed. */
let latest;
async function switchTo(link) {
  latest = link;
  const answer = await fetch(link.href);
  if (!answer.ok) throw new Error(answer.statusText);
  const page = new DOMParser().parseFromString(await answer.text(), "text/html");
  if (latest !== link) return;
  for (const part of all("[data-part]")) part.replaceWith(page.getElementById(part.id));
  history.replaceState(null, "", link.href);
  pinned = shown = null;
  enable();
  document.getElementById(link.id)?.focus({ preventScroll: true });
}

// Residues selected in the sequence become a region to predict on.
document.addEventListener("selectionchange", () => {
  const sequence = one("#sequence");
  const selection = getSelection();
  if (!selection.rangeCount || !sequence.contains(selection.anchorNode)) return;
  const range = selection.getRangeAt(0);
  const residuesBefore = (node, offset) => {
    const stretch = document.createRange();
    stretch.selectNodeContents(sequence);
    const side = stretch.comparePoint(node, offset);
    if (side < 0) return 0;
    if (side === 0) stretch.setEnd(node, offset);
    return stretch.toString().replace(/\s/g, "").length;
  };
  const origin = Number(sequence.firstElementChild.dataset.number);
  const first = origin + residuesBefore(range.startContainer, range.startOffset);
  const last = origin + residuesBefore(range.endContainer, range.endOffset) - 1;
  Object.assign(one("#use-selection"), {
    hidden: last <= first,
    value: `region ${first} ${last}`,
    textContent: `Predict on residues ${first}–${last}`,
  });
});
