// Shows the sections that were written for the chosen frame and rate, and keeps the choice in the page's address.
"use strict";
(() => {
  const form = document.getElementById("frame-switch");
  if (!form) return;
  const main = document.querySelector("main");
  const sections = [...main.children]; // by their index in the versions' markup

  async function unpack() {
    const packed = JSON.parse(document.getElementById("frame-versions").textContent);
    const bytes = Uint8Array.from(atob(packed), (char) => char.charCodeAt(0));
    return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
  }

  let versions;
  async function show() {
    const { markup, frames } = await (versions ??= unpack());
    const chosen = frames[`${form.elements.frame.value}@${form.elements.fps.value}`];
    const added = chosen.sections.filter((i) => !sections[i]);
    for (const i of added) sections[i] = document.createRange().createContextualFragment(markup[i]).firstElementChild;
    const shown = chosen.sections.map((i) => sections[i]);
    main.replaceChildren(...shown);
    for (const i of added) sections[i].dispatchEvent(new Event("sectionadded", { bubbles: true }));
    document.querySelector("nav span").replaceChildren(...shown.map(({ id, dataset }) =>
      Object.assign(document.createElement("a"), { href: `#${id}`, textContent: dataset.tab })));
    document.querySelector("a[download]")?.setAttribute("href", chosen.download);
  }

  form.addEventListener("change", () => {
    show();
    history.replaceState(null, "", `?${new URLSearchParams(new FormData(form))}${location.hash}`);
  });

  const asked = new URLSearchParams(location.search);
  const options = [...form.querySelectorAll("option")].filter((option) => !option.selected && asked.get(option.parentElement.name) === option.value);
  for (const option of options) option.selected = true;
  if (options.length > 0) show().then(() => document.getElementById(location.hash.slice(1))?.scrollIntoView());
})();
