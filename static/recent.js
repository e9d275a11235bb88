// Recent jobs, kept in this browser alone. A job's page adds it; the form lists them.

const KEY = "dislocate.recent";
const MOST = 10;

function load() {
  try {
    return JSON.parse(localStorage.getItem(KEY) ?? "[]").filter((job) => Date.parse(job.expires) > Date.now());
  } catch {
    return []; // Storage is switched off.
  }
}

function save(jobs) {
  try {
    localStorage.setItem(KEY, JSON.stringify(jobs.slice(0, MOST)));
  } catch {
    // Storage is switched off or full.
  }
}

const others = (path) => load().filter((job) => job.path !== path);

const current = document.querySelector("[data-job]");
if (current) {
  const job = JSON.parse(current.dataset.job);
  save([job, ...others(job.path)].sort((a, b) => Date.parse(b.created) - Date.parse(a.created)));
  current.addEventListener("submit", () => save(others(job.path)));
}
if (document.querySelector("[data-gone]")) save(others(location.pathname));

const section = document.querySelector("#recent");
if (section) {
  const show = () => {
    const items = load().map((job) => {
      const item = section.querySelector("template").content.cloneNode(true);
      Object.assign(item.querySelector("a"), { href: job.path, textContent: job.name });
      Object.assign(item.querySelector("time"), {
        dateTime: job.created,
        textContent: new Date(job.created).toLocaleString([], { dateStyle: "medium", timeStyle: "short" }),
      });
      return item;
    });
    section.querySelector("ul").replaceChildren(...items);
    section.hidden = !items.length;
  };
  addEventListener("pageshow", show);
  section.querySelector("button").addEventListener("click", () => {
    save([]);
    show();
  });
  show();
}
