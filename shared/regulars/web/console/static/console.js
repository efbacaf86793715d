// Every page works without this. It keeps a page fresh, counts down, and ignores a second tap.
"use strict";

const main = document.querySelector("main");
const served = new WeakMap(); // Each live element's HTML as the server last gave it.
const clockAhead = Date.parse(main.dataset.now) - Date.now();
const isAtEnd = () => innerHeight + scrollY >= document.documentElement.scrollHeight - 40;

function isBeingWritten(element) {
  return [...element.querySelectorAll("textarea, input:not([type])")].some(
    (field) => field.value !== field.defaultValue || field === document.activeElement,
  );
}

// Changes only the children that differ, and never one that the owner is writing in.
function update(region, fresh) {
  const old = new Map([...region.children].map((child) => [child.id, child]));
  const wanted = [...fresh.children].map((child) => {
    const before = old.get(child.id);
    const html = child.outerHTML;
    if (before && (served.get(before) === html || isBeingWritten(before))) {
      const note = before.querySelector(".stale");
      if (note) note.hidden = before.querySelectorAll("textarea").length === child.querySelectorAll("textarea").length;
      return before;
    }
    const folds = before?.querySelectorAll("details") ?? [];
    child.querySelectorAll("details").forEach((fold, place) => (fold.open = Boolean(folds[place]?.open)));
    served.set(child, html);
    return child;
  });
  for (const child of old.values()) {
    if (wanted.includes(child)) continue;
    if (isBeingWritten(child)) {
      child.querySelector(".stale").hidden = false;
      wanted.unshift(child);
    } else child.remove();
  }
  wanted.forEach((child, place) => {
    if (region.children[place] !== child) region.insertBefore(child, region.children[place] ?? null);
  });
}

async function refresh() {
  if (!document.hidden) {
    const answer = await fetch(location.href, { redirect: "error" }).catch(() => null);
    const html = answer?.ok ? await answer.text().catch(() => "") : "";
    document.getElementById("offline").hidden = Boolean(html);
    if (html) {
      const page = new DOMParser().parseFromString(html, "text/html");
      const follows = main.matches(".talk") && isAtEnd();
      const height = main.offsetHeight;
      for (const region of document.querySelectorAll("[data-live]")) update(region, page.getElementById(region.id));
      countDown();
      if (follows && main.offsetHeight > height) scrollTo(0, document.documentElement.scrollHeight);
    }
  }
  setTimeout(refresh, main.dataset.refresh * 1000);
}

function countDown() {
  for (const time of document.querySelectorAll(".countdown time")) {
    const left = Math.ceil((Date.parse(time.dateTime) - Date.now() - clockAhead) / 1000);
    time.textContent = left > 0 ? `Sends in ${left} s` : "Sending…";
  }
}

if (main.dataset.refresh) {
  for (const child of document.querySelectorAll("[data-live] > *")) served.set(child, child.outerHTML);
  setTimeout(refresh, main.dataset.refresh * 1000);
  setInterval(countDown, 500);
  countDown();
}
if (main.matches(".talk") && !location.hash) scrollTo(0, document.documentElement.scrollHeight);

// To open Edit or Redo is to step in, so it stops the countdown.
document.addEventListener("click", async (event) => {
  const countdown = event.target.closest(".choices summary")?.closest(".task").querySelector(".countdown");
  if (countdown) {
    const answer = await fetch(countdown.action, { method: "POST", body: new URLSearchParams(new FormData(countdown)) });
    if (answer.ok) countdown.remove();
  }
});

document.addEventListener("submit", (event) => {
  const form = event.target;
  if (form.ariaBusy) return event.preventDefault();
  form.ariaBusy = "true";
  setTimeout(() => (form.ariaBusy = null), 3000);
});

// A reload must not say "Saved" again.
const address = new URL(location.href);
if (address.searchParams.has("done")) {
  address.searchParams.delete("done");
  address.searchParams.delete("understood");
  history.replaceState(null, "", address);
}
