// Sends dropped or chosen files in batches, then starts the import.

import { post } from "./glint.js";

const BATCH_FILES = 250;
const BATCH_BYTES = 32e6;
const ATTEMPTS = 4;

const form = document.getElementById("upload");
const drop = form?.querySelector(".drop");
let busy = false;

async function* walk(entry) {
  if (entry.isFile) {
    yield { name: entry.fullPath, file: await new Promise((done, fail) => entry.file(done, fail)) };
    return;
  }
  const reader = entry.createReader();
  // A reader gives a folder's entries a hundred at a time.
  for (let some; (some = await new Promise((done, fail) => reader.readEntries(done, fail))).length; ) {
    for (const child of some) yield* walk(child);
  }
}

function batches(files) {
  const all = [];
  let bytes = 0;
  for (const each of files) {
    bytes += each.file.size;
    if (!all.length || all.at(-1).length === BATCH_FILES || bytes > BATCH_BYTES) {
      all.push([]);
      bytes = each.file.size;
    }
    all.at(-1).push(each);
  }
  return all;
}

async function send(url, batch) {
  const body = new FormData();
  body.append("names", JSON.stringify(batch.map(({ name }) => name)));
  for (const { file } of batch) body.append("files", file, "file");
  for (let attempt = 1; ; attempt++) {
    try {
      return await post(url, body);
    } catch (error) {
      if (error.final || attempt === ATTEMPTS) throw error;
      await new Promise((done) => setTimeout(done, 1000 * attempt));
    }
  }
}

async function upload(gather) {
  if (busy) return;
  busy = true;
  const bar = drop.querySelector("progress");
  const status = drop.querySelector("[role=status]");
  try {
    status.textContent = "Listing files…";
    const files = await gather();
    if (!files.length) throw new Error("There are no files in that.");
    const { url } = await post(form.getAttribute("action"), new FormData(form));
    Object.assign(bar, { hidden: false, max: files.length, value: 0 });
    const waiting = batches(files);
    const sender = async () => {
      for (let batch; (batch = waiting.shift()); ) {
        await send(`${url}files/`, batch);
        bar.value += batch.length;
        status.textContent = `Sent ${bar.value.toLocaleString()} of ${files.length.toLocaleString()} files. Keep this page open.`;
      }
    };
    await Promise.all([sender(), sender()]).finally(() => (waiting.length = 0));
    await post(`${url}start/`);
    busy = false;
    location.assign(url);
  } catch (error) {
    busy = false;
    bar.hidden = true;
    status.textContent = `${error.message} Nothing was imported.`;
  }
}

if (form) {
  addEventListener("beforeunload", (event) => busy && event.preventDefault());
  // The whole page takes a drop, as a near miss would otherwise open the file in the browser.
  addEventListener("dragover", (event) => {
    event.preventDefault();
    drop.classList.add("over");
  });
  addEventListener("dragleave", () => drop.classList.remove("over"));
  addEventListener("drop", (event) => {
    event.preventDefault();
    drop.classList.remove("over");
    const dropped = [...event.dataTransfer.items].map((item) => [item.webkitGetAsEntry(), item.getAsFile()]);
    upload(async () => {
      const files = [];
      for (const [entry, file] of dropped) {
        if (entry) for await (const each of walk(entry)) files.push(each);
        else if (file) files.push({ name: file.name, file });
      }
      return files;
    });
  });
  for (const input of form.querySelectorAll("[type=file]")) {
    input.addEventListener("change", () => {
      const files = [...input.files].map((file) => ({ name: file.webkitRelativePath || file.name, file }));
      input.value = "";
      upload(async () => files);
    });
  }
}
