const COLUMNS = 7;
const ROWS = 6;
const STEP_MS = 450;

const cells = Array.from({ length: COLUMNS * ROWS }, () => element("i"));
byId("board").append(...cells);
const replay = { game: null, ply: 0, timer: null };

// Each disc's column, row from the top, and seat.
function discsAfter(moves) {
  const heights = Array(COLUMNS).fill(0);
  return [...moves].map((digit, ply) => [digit - 1, ROWS - ++heights[digit - 1], ply % 2]);
}

function winningDiscs(discs) {
  const find = (...wanted) => discs.find((disc) => disc.every((value, i) => value === wanted[i]));
  return discs.flatMap(([column, row, seat]) =>
    [[1, 0], [0, 1], [1, 1], [1, -1]].flatMap(([across, down]) => {
      const line = [0, 1, 2, 3].map((n) => find(column + n * across, row + n * down, seat));
      return line.every(Boolean) ? line : [];
    }),
  );
}

function describe(game, ply) {
  if (ply < game.moves.length) {
    return `Move ${ply} of ${game.moves.length}${ply <= game.opening ? ", in the given opening" : ""}`;
  }
  const winner = ["Red wins", "Yellow wins"][game.points.indexOf(1)];
  return `${winner ?? (game.points[0] ? "Drawn" : "Both lose")}: ${game.ending}`;
}

function showPly(wanted) {
  const { game } = replay;
  const ply = (replay.ply = Math.min(Math.max(wanted, 0), game.moves.length));
  const discs = discsAfter(game.moves.slice(0, ply));
  const winning = winningDiscs(discs);
  for (const cell of cells) cell.className = "";
  discs.forEach((disc, number) => {
    const [column, row, seat] = disc;
    const cell = cells[row * COLUMNS + column];
    cell.className = `seat-${seat}`;
    cell.classList.toggle("winning", winning.includes(disc));
    cell.classList.toggle("latest", number === ply - 1);
  });
  byId("ply").value = ply;
  byId("caption").textContent = describe(game, ply);
  byId("board").ariaLabel = `The board after ${game.moves.slice(0, ply) || "no moves"}`;
  byId("moves").replaceChildren(element("b", {}, game.moves.slice(0, ply)), game.moves.slice(ply));
  if (ply === game.moves.length) pause();
}

function pause() {
  clearInterval(replay.timer);
  replay.timer = null;
  byId("play").textContent = "Play";
}

function stepTo(ply) {
  pause();
  showPly(ply);
}

function showGame(game) {
  replay.game = game;
  byId("replay").hidden = !game;
  if (!game) return pause();
  for (const seat of [0, 1]) {
    byId(`player-${seat}`).textContent = byId(`player-${seat}`).title = game.players[seat].name;
    byId(`points-${seat}`).textContent = asFraction(game.points[seat]);
  }
  byId("ply").max = game.moves.length;
  stepTo(game.moves.length);
}

byId("back").onclick = () => stepTo(replay.ply - 1);
byId("forward").onclick = () => stepTo(replay.ply + 1);
byId("ply").oninput = (event) => stepTo(Number(event.target.value));
byId("play").onclick = () => {
  if (replay.timer) return pause();
  if (replay.ply === replay.game.moves.length) showPly(0);
  replay.timer = setInterval(() => showPly(replay.ply + 1), STEP_MS);
  byId("play").textContent = "Pause";
};
document.onkeydown = (event) => {
  const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  if (step && replay.game && event.target.tagName !== "INPUT") stepTo(replay.ply + step);
};
