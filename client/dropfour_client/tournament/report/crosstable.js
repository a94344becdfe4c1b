// Beyond this many, figures no longer fit, and the crosstable becomes a map of colours.
const MOST_COLUMNS = 24;
const MAP_PIXELS = 1600;

function shade(entrant, games) {
  const lead = (2 * pointsOf(entrant, games)) / games.length - 1;
  const colour = lead > 0 ? "58 116 255" : lead < 0 ? "245 130 50" : "140 148 170";
  return `rgb(${colour} / ${0.2 + 0.4 * Math.abs(lead)})`;
}

function summary(entrant, opponent) {
  const games = gamesBetween(entrant, opponent);
  const [ours, theirs] = [entrant, opponent].map((one) => asFraction(pointsOf(one, games)));
  const named = (one) => `\u2068${one.name}\u2069`;
  return `${named(entrant)}\u2003${games.length ? `${ours} – ${theirs}` : "did not play"}\u2003${named(opponent)}`;
}

function asTable(rows, columns, choose) {
  const cell = (entrant, opponent) => {
    const games = gamesBetween(entrant, opponent);
    if (!games.length) return element("td");
    const button = element("button", { title: summary(entrant, opponent) });
    button.append(asFraction(pointsOf(entrant, games)));
    button.style.background = shade(entrant, games);
    button.onclick = () => choose(entrant, opponent);
    return element("td", {}, button);
  };
  const label = (one) => element("bdi", { title: one.name }, one.name);
  const heads = columns.map((one) => element("th", { scope: "col" }, label(one)));
  const lines = rows.map((one) => {
    const head = element("th", { scope: "row" }, element("span", {}, one.rank), label(one));
    return element("tr", {}, head, ...columns.map((other) => cell(one, other)));
  });
  return element("table", {}, element("tr", {}, element("td"), ...heads), ...lines);
}

function asMap(rows, columns, choose) {
  const side = Math.max(1, Math.floor(MAP_PIXELS / Math.max(rows.length, columns.length)));
  const canvas = element("canvas", { width: side * columns.length, height: side * rows.length });
  const pen = canvas.getContext("2d");
  rows.forEach((entrant, y) =>
    columns.forEach((opponent, x) => {
      const games = entrant.games.get(opponent);
      if (!games) return;
      pen.fillStyle = shade(entrant, games);
      pen.fillRect(x * side, y * side, side, side);
    }),
  );
  const pick = (list, share) => list[Math.min(Math.max(Math.floor(share * list.length), 0), list.length - 1)];
  const under = (event) => [
    pick(rows, event.offsetY / canvas.clientHeight),
    pick(columns, event.offsetX / canvas.clientWidth),
  ];
  canvas.onmousemove = (event) => (byId("pointer").textContent = canvas.title = summary(...under(event)));
  canvas.onclick = (event) => choose(...under(event));
  const axis = (name, list) => {
    const ticks = [0, 0.25, 0.5, 0.75, 1].map((at) => element("span", {}, pick(list, at).rank));
    return element("div", { className: `axis ${name}` }, ...ticks);
  };
  const corner = element("div", { className: "axis" }, "#");
  return element("div", { className: "map" }, corner, axis("across", columns), axis("down", rows), canvas);
}

// `found` are the entrants that the search leaves. A few of a large field become the columns.
function drawCrosstable(found, choose) {
  const hasPlayed = (one) => one.games.size;
  let rows = found.filter(hasPlayed);
  let columns = entrants.filter(hasPlayed);
  const gauntlet = columns.filter((one) => one.rank === "–");
  if (gauntlet.length) {
    [rows, columns] = [rows.filter((one) => !gauntlet.includes(one)), gauntlet];
  } else if (columns.length > MOST_COLUMNS && rows.length <= MOST_COLUMNS) {
    [rows, columns] = [columns, rows];
  }
  const draw = columns.length <= MOST_COLUMNS ? asTable : asMap;
  byId("grid").replaceChildren(rows.length && columns.length ? draw(rows, columns, choose) : "");
}
