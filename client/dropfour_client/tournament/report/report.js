const RESULTS = { 1: ["W", "won"], 0.5: ["D", "drew"], 0: ["L", "lost"] };

function gameButton(entrant, game) {
  const seat = seatOf(entrant, game);
  const [letter, verb] = RESULTS[game.points[seat]];
  const title = `Played ${seat ? "second" : "first"} and ${verb}: ${game.ending}`;
  const button = element("button", { className: `result ${verb}`, title, ariaLabel: title }, letter);
  button.onclick = () => {
    document.querySelector(".result.chosen")?.classList.remove("chosen");
    button.classList.add("chosen");
    showGame(game);
  };
  return button;
}

function showEntrant(entrant, opponent) {
  for (const one of entrants) one.row.classList.toggle("chosen", one === entrant);
  const opponents = entrants.filter((one) => entrant.games.has(one));
  const lines = opponents.map((one) => {
    const buttons = gamesBetween(entrant, one).map((game) => gameButton(entrant, game));
    const name = element("bdi", { title: one.name }, one.name);
    return element("p", {}, element("span", {}, one.rank), name, element("div", {}, ...buttons));
  });
  const heading = lines.length ? "Games of " : "No games for ";
  byId("whose").replaceChildren(heading, element("bdi", {}, entrant.name));
  byId("games").replaceChildren(...lines);
  const line = lines[Math.max(opponents.indexOf(opponent), 0)];
  if (!line) return showGame(null);
  line.querySelector("button").click();
  byId("games").scrollTop = line.offsetTop;
}

function choose(entrant, opponent) {
  showEntrant(entrant, opponent);
  // On a narrow screen the viewer is below the table.
  if (getComputedStyle(byId("viewer")).position !== "sticky") byId("viewer").scrollIntoView();
}

function refresh() {
  const plain = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
  const found = entrants.filter((one) => plain(one.name).includes(plain(byId("find").value)));
  for (const one of entrants) one.row.hidden = !found.includes(one);
  byId("nobody").hidden = found.length > 0;
  if (!byId("crosstable").hidden) drawCrosstable(found, choose);
  if (found.length === 1) showEntrant(found[0]);
}

const VIEWS = ["standings", "crosstable"];
for (const view of VIEWS) {
  byId(`show-${view}`).onclick = () => {
    for (const other of VIEWS) {
      byId(other).hidden = other !== view;
      byId(`show-${other}`).ariaPressed = other === view;
    }
    refresh();
  };
}
byId("find").oninput = refresh;
for (const entrant of entrants) entrant.row.onclick = () => choose(entrant);
showEntrant(entrants[0]);
