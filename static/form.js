// The form: examples without a reload, dropped files, and faults named while typing.

const form = document.querySelector("#job-form");
const report = document.querySelector("#check");
const removeFile = document.querySelector("#remove-file");
const { sequence, file, region } = form.elements;
let timer;
let pending;

async function check() {
  pending?.abort();
  pending = new AbortController();
  removeFile.hidden = !file.files.length;
  const size = sequence.value.length + (file.files[0]?.size ?? 0);
  let findings = { lines: [], field: null };
  if (size > Number(form.dataset.uploadLimit)) {
    findings.lines = [{ text: form.dataset.tooLarge, fault: true }];
  } else if (size <= Number(form.dataset.checkLimit)) {
    try {
      const body = new FormData(form);
      const answer = await fetch(form.dataset.check, { method: "POST", body, signal: pending.signal });
      if (answer.ok) findings = await answer.json();
    } catch (error) {
      // Submitting checks again, so a check that fails only has nothing to say.
      if (error.name === "AbortError") return;
    }
  }
  document.querySelector("#fault")?.remove();
  report.replaceChildren(
    ...findings.lines.map(({ text, fault }) =>
      Object.assign(document.createElement("p"), {
        textContent: text,
        className: fault ? "fault-text" : "quiet-text",
      }),
    ),
  );
  for (const control of form.elements) {
    control.ariaInvalid = control.name === findings.field ? "true" : null;
  }
}

form.addEventListener("input", () => {
  clearTimeout(timer);
  timer = setTimeout(check, 350);
});

form.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) form.requestSubmit();
});

removeFile.addEventListener("click", () => {
  file.value = "";
  file.focus();
  check();
});

sequence.addEventListener("dragover", (event) => {
  if (event.dataTransfer.types.includes("Files")) event.preventDefault();
});

sequence.addEventListener("drop", (event) => {
  if (!event.dataTransfer.files.length) return;
  event.preventDefault();
  if (event.dataTransfer.files.length > 1) {
    report.textContent = "Drop one file. It may hold many sequences.";
    return;
  }
  file.files = event.dataTransfer.files;
  file.dispatchEvent(new Event("input", { bubbles: true }));
});

const examples = [...form.querySelectorAll("[data-example]")].map((link) => [link, JSON.parse(link.dataset.example)]);
const textFields = [...form.querySelectorAll("input[type=text]")];
let exampleRegion;

/** After the form was filled in by an example, or by the browser on going back to it. */
function takeStock() {
  exampleRegion = examples.find(([, fields]) => fields.sequence === sequence.value)?.[1].region;
  if (textFields.some((field) => field.value && field.value !== field.defaultValue)) {
    form.querySelector("details").open = true;
  }
}

for (const [link, fields] of examples) {
  link.addEventListener("click", (event) => {
    event.preventDefault();
    form.reset();
    for (const field of textFields) field.value = "";
    for (const [name, value] of Object.entries(fields)) form.elements[name].value = value;
    takeStock();
    check();
  });
}

// An example's region must not be applied to the sequence that is pasted over it.
for (const source of [sequence, file]) {
  source.addEventListener("input", () => {
    if (region.value === exampleRegion) region.value = "";
    exampleRegion = undefined;
  });
}

addEventListener("pageshow", () =>
  setTimeout(() => {
    takeStock();
    if ((sequence.value || file.files.length) && !document.querySelector("#fault")) check();
  }),
);
