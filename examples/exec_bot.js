// A bot as a program: dropfour check "exec:node examples/exec_bot.js"
// It reads lines such as "4453 1900" (the moves, or "-"; then milliseconds) and answers "move 4".

const ROWS = 6;
const CENTRE_FIRST = [3, 2, 4, 1, 5, 0, 6];
const DIRECTIONS = [[1, 0], [0, 1], [1, 1], [1, -1]];

// stacks[column] lists the seats of that column's discs, from the bottom up.
function wins(stacks, column, seat) {
  const row = stacks[column].length;
  const run = (across, up) => {
    let steps = 1;
    while (stacks[column + steps * across]?.[row + steps * up] === seat) steps++;
    return steps - 1;
  };
  return DIRECTIONS.some(([across, up]) => run(across, up) + run(-across, -up) >= 3);
}

// Win, or else block, or else play near the centre.
function choose(moves) {
  const stacks = CENTRE_FIRST.map(() => []);
  moves.forEach((column, ply) => stacks[column].push(ply % 2));
  const me = moves.length % 2;
  const open = CENTRE_FIRST.filter((column) => stacks[column].length < ROWS);
  const winning = (seat) => open.find((column) => wins(stacks, column, seat));
  return winning(me) ?? winning(1 - me) ?? open[0];
}

require("node:readline").createInterface({ input: process.stdin }).on("line", (line) => {
  const [text] = line.split(" ");
  const moves = text === "-" ? [] : [...text].map((digit) => Number(digit) - 1);
  console.log(`move ${choose(moves) + 1}`);
});
