"use strict";
// Users' text reaches the page only as text nodes, never as markup.
const byId = (id) => document.getElementById(id);
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const data = JSON.parse(byId("data").textContent);
const { choices, texts, rows, ids, days, copies, facets, everyone, words } = data;
// A scope is one group, period or cluster. They are numbered through all the facets.
const scopes = facets.flatMap((facet) => facet.scopes.map((name, place) => ({ facet, name, place })));
scopes.forEach((scope, number) => (scope.number = number));
const continued = new Set(data.continued);
const panel = byId("panel");
const EVERYWHERE = -1;
const FIRST_QUOTES = 10;
const MORE_QUOTES = 50;
const CONTEXT = 70;
const GIST_LENGTH = 12;

function element(name, properties, ...children) {
  const made = Object.assign(document.createElement(name), properties);
  made.append(...children);
  return made;
}

const figure = (number) => number.toLocaleString("en");
function percent(share) {
  if (share > 0 && share < 0.001) return "<0.1%";
  if (share > 0.99 && share < 1) return ">99%";
  return `${(100 * share).toFixed(share > 0 && share < 0.0995 ? 1 : 0)}%`;
}
const phrase = (key, ...values) =>
  words[key].replace(/\{(\d)(:,)?\}/g, (_, n, commas) => (commas ? figure : String)(values[n]));

// Counting

// A use is the number of a quoted text, and the start and length of the match in it.
function usesOf(number) {
  const { parts, uses } = choices[number];
  if (parts) return parts.flatMap(usesOf);
  return Array.from({ length: uses.length / 3 }, (_, n) => uses.slice(3 * n, 3 * n + 3));
}

const placesOf = (facet, text) => [facet.of[text]].flat();

// Flags the texts that are in all of some scopes.
const flags = new Map();
function inside(within) {
  const key = within.map((scope) => scope.number).join();
  const holds = (text) =>
    within.every(({ facet: { of }, place }) => of[text] === place || of[text].includes?.(place));
  if (!flags.has(key)) flags.set(key, Uint8Array.from(texts, (_, text) => holds(text)));
  return flags.get(key);
}

// A choice's uses and texts in some scopes. A page that quotes only a sample brings them counted,
// for one scope at a time.
function countIn(number, within) {
  const { counts } = choices[number];
  if (counts) {
    const scope = within[0]?.number ?? EVERYWHERE;
    const at = counts.findIndex((each, n) => n % 3 === 0 && each === scope);
    return at < 0 ? [0, 0] : counts.slice(at + 1, at + 3);
  }
  const isInside = inside(within);
  const own = usesOf(number).filter(([text]) => isInside[text]);
  return [own.length, new Set(own.map(([text]) => rows[text])).size];
}

// The same texts, for each scope of a facet in place of the one that is chosen.
function textsBy(facet, number, within) {
  const own = scopes.filter((scope) => scope.facet === facet);
  if (!data.complete) return own.map((scope) => [scope, countIn(number, [scope])[1]]);
  const isInside = inside(within.filter((scope) => scope.facet !== facet));
  const found = own.map(() => new Set());
  for (const [text] of usesOf(number)) {
    if (isInside[text]) for (const place of placesOf(facet, text)) found[place].add(rows[text]);
  }
  return own.map((scope) => [scope, found[scope.place].size]);
}

// Narrowing

// Groups and a period stay until they are cleared. A cluster narrows only the quotes at hand.
let narrowing = [];
let fromCell = null; // the scope that came with a cell or a bar, and was not picked by itself
const lasts = (scope) => scope.facet.kind !== "clusters";
// Among several attributes, はい alone says nothing.
const attributes = facets.filter(({ kind }) => kind === "groups");
const fullName = ({ facet, name }) =>
  attributes.length > 1 && facet.kind === "groups" ? phrase("labelled", facet.title, name) : name;
const namesOf = (within) => within.map(fullName).join(" · ");
const plusScope = (within, scope) =>
  [...within.filter((each) => data.complete && each.facet !== scope.facet), scope];

function setText(within, selector, text) {
  within.querySelector(selector).textContent = text;
}

function fillRow(button, count, most) {
  button.querySelector(".bars i").style.width = `${100 * Math.min(count / most || 0, 1)}%`;
  button.querySelector(".value").firstChild.textContent = `${figure(count)} `;
}

// What a theme's texts in those scopes say most, in their own words, and one such text.
function describe(item, number, within) {
  const isInside = inside(within);
  const said = new Map();
  for (const [text, start, length] of usesOf(number).filter(([each]) => isInside[each])) {
    const saying = [...texts[text]].slice(start, start + length).join("");
    said.set(saying, [...(said.get(saying) ?? []), [text, [[start, length]]]]);
  }
  const misfit = (saying) => Math.abs(saying.length - GIST_LENGTH);
  const [saying, own] =
    [...said].sort(([a, m], [b, n]) => n.length - m.length || misfit(a) - misfit(b))[0] ?? [];
  setText(item, ".target > small", own ? phrase("quoted", saying) : "");
  item.querySelector(".quotes").replaceChildren(...(own ? [quote(own[0])] : []));
}

// Each list keeps its rows for all texts, and is filled with rows like the first.
const overall = new Map(all("[data-ranking] ol").map((list) => [list, [...list.children]]));
function rerank(box, within) {
  const lists = all("ol", box);
  const isTheme = box.matches(".card");
  const ranked = (within.length ? data.rankings[box.dataset.ranking] : [])
    .map((number) => [number, countIn(number, within)[isTheme ? 1 : 0]])
    .filter(([, count]) => count)
    .sort((a, b) => b[1] - a[1]);
  const most = ranked[0]?.[1];
  const row = ([number, count]) => {
    const item = overall.get(lists[0])[0].cloneNode(true);
    item.firstChild.dataset.choice = number;
    setText(item, ".name", choices[number].name ?? choices[number].label);
    fillRow(item, count, most);
    if (isTheme) describe(item, number, within);
    return item;
  };
  for (const list of lists) {
    const own = overall.get(list);
    list.replaceChildren(...(within.length ? ranked.splice(0, own.length).map(row) : own));
    if (list.parentNode.matches("details")) list.parentNode.hidden = !list.firstChild;
    else if (!list.firstChild) list.append(element("li", { className: "note" }, words.no_targets));
  }
}

function recount(within) {
  const size = (button) => countIn(Number(button.dataset.choice), within)[1];
  const [, base] = countIn(everyone, within);
  for (const box of all("[data-ranking]")) rerank(box, within);
  for (const button of all(".size")) button.textContent = phrase("count_of_texts", size(button));
  all(".key").forEach((button, n) => {
    const share = size(button) / base || 0;
    setText(button, "small", phrase("size", size(button), percent(share)));
    all(".stack i")[n].style.width = `${100 * share}%`;
  });
  const coded = all("#codes .row").map((button) => [button, size(button)]);
  const most = Math.max(...coded.slice(0, -1).map(([, count]) => count));
  coded.forEach(([button, count], n) => {
    fillRow(button, count, n < coded.length - 1 ? most : Infinity); // The last has no code.
    setText(button, ".value small", percent(count / base || 0));
  });
  document.querySelector(".lead").hidden = within.length > 0;
  for (const badge of all(".scope")) {
    const follows = within.length > 0 && Boolean(badge.closest("#opinions, #codes, #terms"));
    badge.classList.toggle("narrowed", follows);
    const said = follows ? phrase("narrowed", namesOf(within), base) : words.not_narrowed;
    badge.textContent = within.length ? said : "";
  }
}

const pickers = facets
  .filter((facet) => lasts({ facet }))
  .map((facet) => {
    const own = scopes.filter((scope) => scope.facet === facet);
    const options = own.map((scope) => new Option(fullName(scope), scope.number));
    const any = new Option(phrase("labelled", facet.title, words.any), EVERYWHERE);
    const list = element("select", { ariaLabel: facet.title, autocomplete: "off" }, any, ...options);
    list.addEventListener("change", () => {
      const scope = scopes[list.value];
      const others = narrowing.filter((each) => each.facet !== facet);
      narrow(scope ? plusScope(narrowing, scope) : others);
      refresh();
    });
    byId("narrowing").append(list);
    byId("narrowing").hidden = false;
    return [facet, list];
  });

// `anchor` stays where it is on the screen, though the lists above it change.
function narrow(within, anchor) {
  const [before, after] = [narrowing, within].map((each) => each.filter(lasts));
  narrowing = within;
  if (!within.includes(fromCell)) fromCell = null;
  if (before.length === after.length && before.every((scope) => after.includes(scope))) return;
  const top = anchor?.getBoundingClientRect().top;
  recount(after);
  if (anchor?.isConnected) scrollBy(0, anchor.getBoundingClientRect().top - top);
  for (const [facet, list] of pickers) {
    list.value = after.find((scope) => scope.facet === facet)?.number ?? EVERYWHERE;
    list.classList.toggle("narrowed", list.selectedIndex > 0);
  }
  byId("clear").hidden = !after.length;
  byId("found").replaceChildren(...search(byId("search").value));
}

// The quotes

// `total` is the choice whose breakdown is listed. `waiting` holds the quotes not yet shown.
let shown = { number: null, total: undefined, waiting: [], quotes: 0 };
let opener = null;
let isLeaving = false; // while our own step back through the history is under way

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

function quote([text, matches, others = []]) {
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
  const groups = attributes.map((facet) =>
    placesOf(facet, text).map((place) => facet.scopes[place]).join(words.comma),
  );
  const own = ids[text] ? phrase("text_id", ids[text]) : phrase("text_number", rows[text] + 1);
  const source = [own, ...groups, days[text]];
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
  if (others.length) {
    const label = phrase("more_copies", others.length);
    const open = element("button", { type: "button", className: "link copies" }, label);
    open.addEventListener("click", () => {
      item.after(...others.map(quote));
      passage.focus();
      open.remove();
    });
    item.append(open);
  }
  return item;
}

function showMore(count) {
  const next = shown.waiting.splice(0, count);
  const items = next.map(quote);
  shown.quotes += next.reduce((sum, [, , others]) => sum + 1 + others.length, 0);
  byId("sentences").append(...items);
  const [, total] = countIn(shown.number, narrowing);
  const isAll = shown.quotes === total;
  const key = total ? (isAll ? "all_listed" : "some_listed") : "none_listed";
  byId("listed").textContent = phrase(key, shown.quotes, total);
  byId("more").hidden = !shown.waiting.length;
  byId("sampled").hidden = isAll || shown.waiting.length > 0;
  return items[0];
}

// One quote for each text, even if a long one has matches in several of its passages. The first of
// some near copies brings the others.
function quotesOf(number) {
  const isInside = inside(narrowing);
  const byRow = new Map();
  for (const [text, ...match] of usesOf(number).sort((a, b) => a[0] - b[0])) {
    if (!isInside[text]) continue;
    if (!byRow.has(rows[text])) byRow.set(rows[text], [text, [], []]);
    const [quoted, matches] = byRow.get(rows[text]);
    if (quoted === text) matches.push(match);
  }
  const byVoice = new Map();
  for (const [row, own] of byRow) {
    const voice = copies[own[0]] ?? row;
    if (byVoice.has(voice)) byVoice.get(voice)[2].push(own);
    else byVoice.set(voice, own);
  }
  return [...byVoice.values()];
}

function chip(number, label, count) {
  const made = element("button", { type: "button", className: "chip", lang: "ja" }, label, " ");
  made.append(element("small", {}, figure(count)));
  made.dataset.choice = number;
  return made;
}

function listScopes() {
  const option = (name, count, value) => new Option(name + phrase("scope_size", count), value);
  const lists = facets.map((facet) => {
    const list = element("optgroup", { label: facet.title });
    for (const [scope, count] of textsBy(facet, shown.number, narrowing)) {
      if (count || narrowing.includes(scope)) list.append(option(scope.name, count, scope.number));
    }
    return list;
  });
  const whole = option(words.all_texts, countIn(shown.number, [])[1], EVERYWHERE);
  byId("scope").replaceChildren(whole, ...lists);
  byId("scope").value = narrowing.at(-1)?.number ?? EVERYWHERE;
  byId("scopes").hidden = !facets.length;
}

// Terms are broken down by their uses, which add up. Opinions go by texts, as their bars do.
function listParts() {
  const { total, number } = shown;
  byId("breakdown").hidden = total === undefined;
  if (total === undefined) return;
  const { ofTerms } = choices[total];
  const size = (part) => countIn(part, narrowing)[ofTerms ? 0 : 1];
  const parts = choices[total].parts.filter(size);
  const chips = [
    chip(total, words.total, size(total)),
    ...parts.map((part) => chip(part, choices[part].label, size(part))),
  ];
  for (const each of chips) each.ariaPressed = Number(each.dataset.choice) === number;
  byId("parts").replaceChildren(...chips);
  const heading = ofTerms ? "with_compounds" : "by_opinion";
  byId("parts-heading").textContent = phrase(heading, size(total));
}

function highlight() {
  const number = String(shown.total !== undefined && !isTerm(shown.number) ? shown.total : shown.number);
  for (const each of all("main [data-choice], .chart [data-scope]")) {
    const isOwn = each.closest("[data-choice]").dataset.choice === number;
    const { scope } = each.dataset;
    each.classList.toggle("chosen", isOwn && (!scope || narrowing.includes(scopes[scope])));
  }
  for (const edge of all(".edge")) {
    edge.classList.toggle("chosen", edge.dataset.ends.split(" ").includes(number));
  }
}

const isTerm = (number) => "spellings" in choices[number];

function show(number, total) {
  shown = { number, total, waiting: quotesOf(number), quotes: 0 };
  const isPart = total !== undefined && total !== number && !isTerm(number);
  const labels = [isPart && choices[total].label, choices[number].label];
  byId("term").textContent = labels.filter(Boolean).join(" › ");
  const [uses, count] = countIn(number, narrowing);
  const [, base] = countIn(everyone, narrowing);
  const ofTerms = choices[total ?? number].ofTerms || isTerm(number);
  const facts = [
    namesOf(narrowing),
    ofTerms ? phrase("term_facts", uses, count) : phrase("text_facts", count),
  ];
  byId("facts").textContent = facts.filter(Boolean).join(" · ");
  const hasShare = count > 0 && number !== everyone;
  byId("share").textContent = hasShare ? phrase("of_scope", base, percent(count / base)) : "";
  // A chart is of all groups, so it would not fit the quotes of one.
  const isWhole = narrowing.every((scope) => scope.facet.kind === "periods");
  const chart = isWhole && document.querySelector(`main .chart[data-choice="${number}"]`);
  byId("history").replaceChildren(...(chart ? [chart.cloneNode(true)] : []));
  for (const name of ["role", "tabindex"]) byId("history").firstElementChild?.removeAttribute(name);
  listScopes();
  listParts();
  byId("sentences").replaceChildren();
  showMore(FIRST_QUOTES);
  highlight();
}

const refresh = () => show(shown.number, shown.total);
// On a narrow screen the panel is a sheet over the page.
const isSheet = () => getComputedStyle(panel).position === "fixed";

function start(button) {
  const number = Number(button.dataset.choice);
  const { parts, total } = choices[number];
  show(number, parts ? number : total);
  byId("breakdown").open = byId("found").contains(button) || (Boolean(parts) && !isSheet());
  panel.scrollTop = 0;
}

function choose(button, scope = scopes[button.dataset.scope]) {
  // The phone's Back then closes the sheet, and does not leave the page.
  if (isSheet() && !opener && !isLeaving && window === top) history.pushState("quotes", "");
  opener = button;
  // A cell or a bar opens the number that it shows, so it takes the place of the one before.
  const kept = narrowing.filter((each) => lasts(each) && !(scope && each === fromCell));
  if (scope) fromCell = button.closest("#overview") || kept.includes(scope) ? null : scope;
  narrow(scope ? plusScope(kept, scope) : kept, button);
  start(button);
  document.body.classList.add("open");
  panel.focus({ preventScroll: true });
}

function choosePart(button, scope) {
  const number = Number(button.dataset.choice);
  if (scope) narrow(plusScope(narrowing, scope));
  show(number, shown.total);
  byId("parts").querySelector(`[data-choice="${number}"]`)?.focus({ preventScroll: true });
}

function returnToPage() {
  // A list that was ranked anew has a new row for the same choice.
  const again = all(`main [data-choice="${opener.dataset.choice}"]`);
  const target = [opener, ...again, byId("search")].find((each) => each.checkVisibility());
  target.focus({ preventScroll: true });
  target.scrollIntoView({ block: "nearest" });
}

function closePanel() {
  if (!opener) return;
  document.body.classList.remove("open");
  returnToPage();
  opener = null;
}

function dismiss() {
  if (opener && history.state === "quotes" && !isLeaving) {
    isLeaving = true;
    history.back();
  }
  closePanel();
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
  const number = choices.push({ label, uses }) - 1;
  return [chip(number, label, countIn(number, narrowing.filter(lasts))[0])];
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
  const chips = found.map(([, n]) => chip(n, choices[n].label, countIn(n, narrowing.filter(lasts))[0]));
  if (data.complete && !(found[0]?.[0] >= EXACT)) chips.push(...asWritten(typed.trim()));
  return chips.length ? chips : [words.not_found];
}

// What the reader does

document.addEventListener("click", (event) => {
  const button = event.target.closest("[data-choice]");
  const scope = scopes[event.target.closest("[data-scope]")?.dataset.scope];
  if (button) (panel.contains(button) ? choosePart : choose)(button, scope);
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
    (isSheet() ? dismiss : returnToPage)();
  } else if (best) {
    choose(best);
    opener = target;
  } else if (["Enter", " "].includes(key) && target.matches("[role=button]")) {
    event.preventDefault();
    choose(target);
  }
});
byId("close").addEventListener("click", dismiss);
byId("more").addEventListener("click", () => showMore(MORE_QUOTES).firstChild.focus());
byId("scope").addEventListener("change", (event) => {
  const scope = scopes[event.target.value];
  narrow(scope ? plusScope(narrowing, scope) : []);
  refresh();
});
byId("clear").addEventListener("click", () => {
  narrow([]);
  refresh();
  pickers[0][1].focus();
});
addEventListener("popstate", () => {
  if (!isLeaving) closePanel();
  else if (opener) history.pushState("quotes", ""); // It was opened again meanwhile.
  isLeaving = false;
});
byId("search").addEventListener("input", (event) => {
  byId("found").replaceChildren(...search(event.target.value));
});
for (const radio of all("[name=word-class]")) {
  radio.addEventListener("change", () => {
    for (const list of all("#terms [data-ranking]")) {
      list.hidden = list.dataset.ranking !== radio.value;
    }
  });
}
const widths = new ResizeObserver((entries) => {
  for (const { target } of entries) {
    target.parentNode.classList.toggle("overflows", target.scrollWidth > target.clientWidth + 1);
  }
});
for (const box of all(".scrolls")) widths.observe(box);
// Paper has every attribute.
let closed = [];
addEventListener("beforeprint", () => {
  closed = all(".attribute:not([open])");
  for (const each of closed) each.open = true;
});
addEventListener("afterprint", () => closed.forEach((each) => (each.open = false)));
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
