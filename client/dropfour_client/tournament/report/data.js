"use strict";

const byId = (id) => document.getElementById(id);

// Text goes in only as text nodes, so no name can become markup.
function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

const entrants = [...document.querySelectorAll("#standings tbody tr")].map((row) => ({
  row,
  name: row.querySelector("bdi").textContent,
  rank: row.cells[0].textContent,
  games: new Map(), // By opponent.
}));

const endings = JSON.parse(byId("endings").textContent);
for (const line of byId("records").textContent.split("\n").filter(Boolean)) {
  const fields = line.split(" ");
  const [first, second, firstHalves, secondHalves, round, ending, opening] = fields.map(Number);
  const players = [entrants[first], entrants[second]];
  const points = [firstHalves / 2, secondHalves / 2];
  const game = { players, points, round, opening, ending: endings[ending], moves: fields[7] };
  for (const [one, other] of [players, [players[1], players[0]]]) {
    if (!one.games.has(other)) one.games.set(other, []);
    one.games.get(other).push(game);
  }
}

const seatOf = (entrant, game) => game.players.indexOf(entrant);
const pointsOf = (entrant, games) =>
  games.reduce((sum, game) => sum + game.points[seatOf(entrant, game)], 0);
const asFraction = (points) => (points % 1 ? `${Math.floor(points) || ""}½` : `${points}`);

function gamesBetween(entrant, opponent) {
  const games = entrant.games.get(opponent) ?? [];
  return games.sort((a, b) => a.round - b.round || seatOf(entrant, a) - seatOf(entrant, b));
}
