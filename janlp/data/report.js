"use strict";
// Users' text reaches the page only as text nodes, never as markup.
const byId = (id) => document.getElementById(id);
const all = (selector) => [...document.querySelectorAll(selector)];
const { choices, notFound } = JSON.parse(byId("data").textContent);
const panel = byId("panel");
const atRest = { term: byId("term").textContent, facts: byId("facts").textContent };
let opener = null;

function element(name, ...children) {
  const made = document.createElement(name);
  made.append(...children);
  return made;
}

// A term within a group or cluster has a number of its own, and points to the plain term's.
const wholeOf = (number) => choices[number].whole ?? Number(number);

function quote([left, match, right, source]) {
  const sentence = element("p", left, element("mark", match), right);
  sentence.lang = "ja";
  return element("li", sentence, element("small", source));
}

function showSentences(number) {
  const isScoped = "scope" in choices[number];
  byId("sentences").replaceChildren(...choices[number].sentences.map(quote));
  byId("scoped").setAttribute("aria-pressed", isScoped);
  byId("whole").setAttribute("aria-pressed", !isScoped);
}

function highlight(whole) {
  for (const term of all("[data-choice]")) {
    term.classList.toggle("chosen", wholeOf(term.dataset.choice) === whole);
  }
  for (const edge of all(".edge")) {
    edge.classList.toggle("chosen", edge.dataset.ends.split(" ").includes(String(whole)));
  }
}

function choose(term) {
  opener = term;
  const number = term.dataset.choice;
  const { label, scope } = choices[number];
  byId("term").textContent = label;
  byId("facts").textContent = choices[wholeOf(number)].facts;
  byId("scopes").hidden = scope === undefined;
  byId("scoped").textContent = scope;
  showSentences(number);
  highlight(wholeOf(number));
  document.body.classList.add("open");
  panel.scrollTop = 0;
  panel.focus({ preventScroll: true });
  // On a phone the panel covers the lower part of the screen.
  const covered = term.getBoundingClientRect().bottom + 12 - panel.getBoundingClientRect().top;
  if (getComputedStyle(panel).position === "fixed" && covered > 0) scrollBy(0, covered);
}

function dismiss() {
  if (!opener) return;
  for (const [id, text] of Object.entries(atRest)) byId(id).textContent = text;
  byId("sentences").replaceChildren();
  byId("scopes").hidden = true;
  highlight(null);
  document.body.classList.remove("open");
  (opener.isConnected ? opener : byId("search")).focus({ preventScroll: true });
  opener = null;
}

// Any width, letter case or kana finds a term, with or without long-vowel marks.
const searchKey = (text) =>
  text
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[ぁ-ゖ]/g, (kana) => String.fromCharCode(kana.charCodeAt(0) + 0x60))
    .replace(/[ー\s]/g, "");

function chip(number) {
  const made = element("button", choices[number].label);
  Object.assign(made, { type: "button", className: "chip", lang: "ja" });
  made.dataset.choice = number;
  return made;
}

function search(query) {
  const key = searchKey(query);
  if (!key) return [];
  const keyOf = (number) => searchKey(choices[number].label);
  const found = [...choices.keys()]
    .filter((number) => wholeOf(number) === number && keyOf(number).includes(key))
    .sort((a, b) => (keyOf(b) === key) - (keyOf(a) === key));
  return found.length ? found.slice(0, 40).map(chip) : [notFound];
}

document.addEventListener("click", (event) => {
  const term = event.target.closest("[data-choice]");
  if (term) choose(term);
});
document.addEventListener("keydown", (event) => {
  if (event.isComposing) return;
  if (event.key === "Escape") dismiss();
  if (["Enter", " "].includes(event.key) && event.target.matches(".node")) {
    event.preventDefault();
    choose(event.target);
  }
});
byId("close").addEventListener("click", dismiss);
byId("scoped").addEventListener("click", () => showSentences(opener.dataset.choice));
byId("whole").addEventListener("click", () => showSentences(wholeOf(opener.dataset.choice)));
byId("search").addEventListener("input", (event) => {
  byId("found").replaceChildren(...search(event.target.value));
});
for (const radio of all("[name=word-class]")) {
  radio.addEventListener("change", () => {
    for (const list of all("[data-word-class]")) {
      list.hidden = list.dataset.wordClass !== radio.value;
    }
  });
}
// In a notebook's frame, a plain link would load the notebook's own address.
for (const link of all("nav a")) {
  link.addEventListener("click", (event) => {
    event.preventDefault();
    const section = document.querySelector(link.getAttribute("href"));
    section.scrollIntoView();
    section.focus({ preventScroll: true });
  });
}
