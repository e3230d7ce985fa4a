"use strict";
// Users' text reaches the page only as text nodes, never as markup.
const byId = (id) => document.getElementById(id);
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const data = JSON.parse(byId("data").textContent);
const { choices, texts, rows, days, facets, words } = data;
const scopeNames = facets.flatMap((facet) => facet.scopes);
const continued = new Set(data.continued);
const panel = byId("panel");
const EVERYWHERE = -1;
const FIRST_QUOTES = 10;
const MORE_QUOTES = 50;
const CONTEXT = 70;

function element(name, properties, ...children) {
  const made = Object.assign(document.createElement(name), properties);
  made.append(...children);
  return made;
}

const figure = (number) => number.toLocaleString("en");
const phrase = (key, ...values) =>
  words[key].replace(/\{(\d)(:,)?\}/g, (_, n, commas) => (commas ? figure : String)(values[n]));

// Counting

// A use is the number of a quoted text, and the start and length of the match in it.
function usesOf(number) {
  const { parts, uses } = choices[number];
  if (parts) return parts.flatMap(usesOf);
  return Array.from({ length: uses.length / 3 }, (_, n) => uses.slice(3 * n, 3 * n + 3));
}

const scopesOf = (text) => [EVERYWHERE, ...facets.map(({ of }) => of[text]).filter((n) => n >= 0)];

// From each scope to its uses and texts. A page that quotes only a sample brings them counted.
function countsOf(number) {
  const { counts } = choices[number];
  const found = new Map();
  if (counts) {
    for (let n = 0; n < counts.length; n += 3) found.set(counts[n], counts.slice(n + 1, n + 3));
    return found;
  }
  for (const [text] of usesOf(number)) {
    for (const scope of scopesOf(text)) {
      if (!found.has(scope)) found.set(scope, []);
      found.get(scope).push(rows[text]);
    }
  }
  return new Map([...found].map(([scope, own]) => [scope, [own.length, new Set(own).size]]));
}

const countIn = (number, scope) => countsOf(number).get(scope) ?? [0, 0];

// The quotes

// `total` is the choice whose breakdown is listed. `waiting` holds the quotes not yet shown.
let shown = { number: null, scope: EVERYWHERE, total: undefined, waiting: [], quotes: 0 };
let opener = null;

function marked(letters, matches, first, stop) {
  const parts = [];
  let done = first;
  for (const [start, length] of matches) {
    if (!length || start < done || start >= stop) continue;
    parts.push(letters.slice(done, start).join(""));
    done = start + length;
    parts.push(element("mark", {}, letters.slice(start, done).join("")));
  }
  return [...parts, letters.slice(done, stop).join("")];
}

function quote([text, matches]) {
  const letters = [...texts[text]]; // Offsets count code points, as Python's do.
  const [start, length] = matches.sort((a, b) => a[0] - b[0])[0];
  // A quote ends only where a sentence does, or it could lose its negation.
  const cuts = data.cuts[text] ?? [0, letters.length];
  const first = cuts.find((cut, n) => cut >= start - CONTEXT || cuts[n + 1] > start);
  const reach = Math.max(first + 2 * CONTEXT, start + length + CONTEXT);
  const isPast = (cut) => cut > start && cut >= start + length;
  const stop = cuts.find((cut, n) => isPast(cut) && cuts[n + 1] > reach) ?? letters.length;
  const passage = element("p", { lang: "ja", tabIndex: -1 });
  const write = (from, to) =>
    passage.replaceChildren(
      from || continued.has(text) ? "…" : "",
      ...marked(letters, matches, from, to),
      to < letters.length ? "…" : "",
    );
  write(first, stop);
  const group = facets.find(({ name }) => name === "groups")?.of[text];
  const source = [phrase("text_number", rows[text] + 1), scopeNames[group], days[text]];
  const item = element("li", {}, passage, element("small", {}, source.filter(Boolean).join(" · ")));
  if (first || stop < letters.length) {
    const open = element("button", { type: "button", className: "link" }, words.whole_text);
    open.addEventListener("click", () => {
      write(0, letters.length);
      passage.focus();
      open.remove();
    });
    item.append(open);
  }
  return item;
}

function showMore(count) {
  const items = shown.waiting.splice(0, count).map(quote);
  const listed = shown.quotes + items.length;
  shown.quotes = listed;
  byId("sentences").append(...items);
  const [, total] = countIn(shown.number, shown.scope);
  const isAll = listed === total;
  byId("listed").textContent = phrase(isAll ? "all_listed" : "some_listed", listed, total);
  byId("more").hidden = !shown.waiting.length;
  byId("sampled").hidden = isAll || shown.waiting.length > 0;
  return items[0];
}

// One quote for each text, even if a long one has matches in several of its passages.
function quotesOf(number, scope) {
  const byRow = new Map();
  for (const [text, ...match] of usesOf(number).sort((a, b) => a[0] - b[0])) {
    if (!scopesOf(text).includes(scope)) continue;
    if (!byRow.has(rows[text])) byRow.set(rows[text], [text, []]);
    const [quoted, matches] = byRow.get(rows[text]);
    if (quoted === text) matches.push(match);
  }
  return [...byRow.values()];
}

function chip(number, label, count) {
  const made = element("button", { type: "button", className: "chip", lang: "ja" }, label, " ");
  made.append(element("small", {}, figure(count)));
  made.dataset.choice = number;
  return made;
}

function listScopes() {
  const counts = countsOf(shown.number);
  const option = (name, scope) =>
    new Option(name + phrase("scope_size", counts.get(scope)?.[1] ?? 0), scope);
  let next = 0;
  const lists = facets.map(({ name, scopes }) => {
    const numbers = scopes.map(() => next++).filter((n) => counts.has(n) || n === shown.scope);
    const list = element("optgroup", { label: words[`${name}_scope`] });
    for (const scope of numbers) list.append(option(scopeNames[scope], scope));
    return list;
  });
  byId("scope").replaceChildren(option(words.all_texts, EVERYWHERE), ...lists);
  byId("scope").value = shown.scope;
  byId("scopes").hidden = !facets.length;
}

// Terms are broken down by their uses, which add up. Opinions go by texts, as their bars do.
function listParts() {
  const { total, scope, number } = shown;
  byId("breakdown").hidden = total === undefined;
  if (total === undefined) return;
  const isTerm = choices[total].ofTerms;
  const size = (part) => countIn(part, scope)[isTerm ? 0 : 1];
  const parts = choices[total].parts.filter(size);
  const chips = [
    chip(total, words.total, size(total)),
    ...parts.map((part) => chip(part, choices[part].label, size(part))),
  ];
  for (const each of chips) each.ariaPressed = Number(each.dataset.choice) === number;
  byId("parts").replaceChildren(...chips);
  const heading = isTerm ? "with_compounds" : "by_opinion";
  byId("parts-heading").textContent = phrase(heading, size(total));
}

function highlight(number) {
  for (const each of all("main [data-choice]")) {
    each.classList.toggle("chosen", each.dataset.choice === String(number));
  }
  for (const edge of all(".edge")) {
    edge.classList.toggle("chosen", edge.dataset.ends.split(" ").includes(String(number)));
  }
}

function show(number, scope, total) {
  shown = { number, scope, total, waiting: quotesOf(number, scope), quotes: 0 };
  const isPart = total !== undefined && total !== number && !("spellings" in choices[number]);
  const labels = [isPart && choices[total].label, choices[number].label];
  byId("term").textContent = labels.filter(Boolean).join(" › ");
  const [uses, count] = countIn(number, scope);
  const isTerm = choices[total ?? number].ofTerms || "spellings" in choices[number];
  const facts = isTerm ? phrase("term_facts", uses, count) : phrase("text_facts", count);
  byId("facts").textContent = [scopeNames[scope], facts].filter(Boolean).join(" · ");
  listScopes();
  listParts();
  byId("sentences").replaceChildren();
  showMore(FIRST_QUOTES);
}

function start(button) {
  const number = Number(button.dataset.choice);
  const { parts, total } = choices[number];
  show(number, Number(button.dataset.scope ?? EVERYWHERE), parts ? number : total);
  byId("breakdown").open = Boolean(parts) || byId("found").contains(button);
  highlight(number);
  panel.scrollTop = 0;
}

function choose(button) {
  opener = button;
  start(button);
  document.body.classList.add("open");
  panel.focus({ preventScroll: true });
  // On a phone the panel covers the lower part of the screen.
  const covered = button.getBoundingClientRect().bottom + 12 - panel.getBoundingClientRect().top;
  if (getComputedStyle(panel).position === "fixed" && covered > 0) scrollBy(0, covered);
}

function choosePart(button) {
  const number = Number(button.dataset.choice);
  show(number, shown.scope, shown.total);
  byId("parts").querySelector(`[data-choice="${number}"]`).focus();
}

function returnToPage() {
  const target = [opener, byId("search")].find((each) => each?.checkVisibility());
  target.focus({ preventScroll: true });
  target.scrollIntoView({ block: "nearest" });
}

function dismiss() {
  if (!opener) return;
  document.body.classList.remove("open");
  returnToPage();
  opener = null;
}

// The panel comes last in the page, but belongs after what opened it.
function leavesPanel({ key, shiftKey, target }) {
  if (key !== "Tab" || !opener || !panel.contains(target)) return false;
  const side = shiftKey ? Node.DOCUMENT_POSITION_PRECEDING : Node.DOCUMENT_POSITION_FOLLOWING;
  return !all("button, select, summary", panel).some(
    (each) => each.checkVisibility() && target.compareDocumentPosition(each) & side,
  );
}

// The search

// Each term brings its spellings. This leaves out what varies in them letter by letter: width,
// case, kana, accents, old kanji, the marks in names, and the long vowels of a long word.
const searchKey = (text) =>
  text
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[à-ɏ]/g, (letter) => letter.normalize("NFD")[0])
    .replace(/[ぁ-ゖ]/g, (kana) => String.fromCharCode(kana.charCodeAt(0) + 0x60))
    .replace(/\p{sc=Han}/gu, (kanji) => data.kanji[kanji] ?? kanji)
    .replace(/(?<=\p{sc=Han})[ガヶヵ](?=\p{sc=Han})/gu, "ケ")
    .replace(/(?<=[ァ-ー]{3})ー|[・\s]/g, "");
const KANJI = /\p{sc=Han}/u;
const KATAKANA = /^[ァ-ー]+$/;

// What may follow the stem of a word that ends in each kana.
const ENDINGS = {
  イ: /^(?:[いくさきげ]|かっ|かろ|けれ|そう|すぎ)/,
  ウ: /^[わいうえおっ]/,
  ク: /^[かきくけこいっ]/,
  グ: /^[がぎぐげごい]/,
  ス: /^[さしすせそ]/,
  ツ: /^[たちつてとっ]/,
  ヌ: /^[なにぬねのん]/,
  ブ: /^[ばびぶべぼん]/,
  ム: /^[まみむめもん]/,
  ル: /^(?:[らりるれろったてずま]|な[いかくけ]|よう|させ|そう|すぎ)/,
};
const AFTER_A_NOUN = /^(?:[だでなにしがはもを]|する|され|じゃ|すぎ)/;
const NEGATION = /ない|なかっ|なく|ません|ず$/;

const [INFLECTED, EXACT] = [1000, 2000];
const MOST_FOUND = 20;
let entries = null;

// Higher is better: the term itself, an inflection of it, or a term that holds the query's kanji.
function fit({ keys, inflects, negated }, key, cuts) {
  if (keys.includes(key)) return negated ? EXACT : EXACT + 1;
  for (const [stem, ending] of cuts) {
    const isForm = (each) =>
      (each === stem && AFTER_A_NOUN.test(ending)) ||
      (inflects && each.slice(0, -1) === stem && ENDINGS[each.at(-1)]?.test(ending));
    const agrees = NEGATION.test(ending) === Boolean(negated);
    if (keys.some(isForm)) return INFLECTED + stem.length + (agrees ? 0.5 : 0);
  }
  return Number(KANJI.test(key) && keys.some((each) => each.includes(key)));
}

// Finds what is no term, such as a phrase or a stop word.
function asWritten(query) {
  const length = [...query].length;
  const uses = texts.flatMap((text, number) => {
    const place = text.indexOf(query);
    const round = [text[place - 1], text[place + query.length]]; // バス is not in バスケット
    const isPiece = KATAKANA.test(query) && round.some((letter) => KATAKANA.test(letter ?? ""));
    return place < 0 || isPiece ? [] : [number, [...text.slice(0, place)].length, length];
  });
  if (!uses.length) return [];
  const label = phrase("as_written", query);
  return [chip(choices.push({ label, uses }) - 1, label, uses.length / 3)];
}

function search(typed) {
  const query = typed.normalize("NFKC").trim().slice(0, 100);
  const key = searchKey(query);
  if (!key) return [];
  entries ??= choices.flatMap(({ label, spellings, inflects, negated }, number) =>
    spellings ? [{ number, inflects, negated, keys: [label, ...spellings].map(searchKey) }] : [],
  );
  const cuts = []; // each way to part a stem from an ending in hiragana, the longest stem first
  for (let cut = query.length - 1; cut > 0 && /[ぁ-ゖ]/.test(query[cut]); cut--) {
    cuts.push([searchKey(query.slice(0, cut)), query.slice(cut)]);
  }
  const plain = key.replace(/^[オゴ](?=..|[^ァ-ヶ])/, ""); // without a polite prefix
  const fits = (entry) => fit(entry, key, cuts) || (entry.keys.includes(plain) ? 2 : 0);
  const ranked = entries
    .map((entry) => [fits(entry), entry.number])
    .filter(([score]) => score)
    .sort((a, b) => b[0] - a[0]);
  // Once きれい is found, it is not also a form of きる.
  // Nor is 京都 then a piece of 東京都.
  const isFarFetched = ([score]) =>
    score < Math.min(EXACT, ranked[0][0] | 0) && (score >= INFLECTED || ranked[0][0] >= EXACT);
  const found = ranked.filter((each) => !isFarFetched(each)).slice(0, MOST_FOUND);
  const chips = found.map(([, n]) => chip(n, choices[n].label, countIn(n, EVERYWHERE)[0]));
  if (data.complete && !(found[0]?.[0] >= EXACT)) chips.push(...asWritten(typed.trim()));
  return chips.length ? chips : [words.not_found];
}

// What the reader does

document.addEventListener("click", (event) => {
  const button = event.target.closest("[data-choice]");
  if (button) (panel.contains(button) ? choosePart : choose)(button);
});
document.addEventListener("keydown", (event) => {
  // The Enter that ends a conversion to kanji is not meant for the page. Safari calls it 229.
  if (event.isComposing || event.keyCode === 229) return;
  const { key, target } = event;
  const best = key === "Enter" && target.id === "search" && byId("found").querySelector("button");
  if (key === "Escape") {
    dismiss();
  } else if (leavesPanel(event)) {
    event.preventDefault();
    returnToPage();
  } else if (best) {
    choose(best);
    opener = target;
  } else if (["Enter", " "].includes(key) && target.matches(".node")) {
    event.preventDefault();
    choose(target);
  }
});
byId("close").addEventListener("click", dismiss);
byId("more").addEventListener("click", () => showMore(MORE_QUOTES).firstChild.focus());
byId("scope").addEventListener("change", (event) => {
  show(shown.number, Number(event.target.value), shown.total);
});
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
// A wide screen has room for the panel from the start.
start(document.querySelector(".target") ?? document.querySelector("#terms [data-choice]"));
