// Follows a job until it ends, then loads its result. The server holds each request for a moment.

const panel = document.querySelector("#progress");
const offline = document.querySelector("#offline");
const pause = (seconds) => new Promise((resume) => setTimeout(resume, seconds * 1000));
let shown;

for (;;) {
  const answer = await fetch(panel.dataset.source).catch(() => null);
  if (answer?.status === 204 || answer?.status === 404) break;
  const markup = answer?.ok ? await answer.text().catch(() => null) : null;
  offline.hidden = markup !== null;
  if (markup === null) await pause(3);
  else if (markup !== shown) panel.innerHTML = shown = markup;
}
location.reload();
