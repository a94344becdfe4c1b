// A bot as a program: dropfour check "exec:node examples/exec_bot.js"
// It reads lines such as "4453 1900" (the moves, or "-"; then milliseconds) and answers "move 4".
// On other boards a third field gives the rules, as in "ffe 1900 11x9:5".

const DIRECTIONS = [[1, 0], [0, 1], [1, 1], [1, -1]];

// stacks[column] lists the seats of that column's discs, from the bottom up.
function wins(stacks, column, seat, connect) {
  const row = stacks[column].length;
  const run = (across, up) => {
    let steps = 1;
    while (stacks[column + steps * across]?.[row + steps * up] === seat) steps++;
    return steps - 1;
  };
  return DIRECTIONS.some(([across, up]) => run(across, up) + run(-across, -up) + 1 >= connect);
}

// Win, or else block, or else play near the centre.
function choose(moves, columns, rows, connect) {
  const stacks = Array.from({ length: columns }, () => []);
  moves.forEach((column, ply) => stacks[column].push(ply % 2));
  const me = moves.length % 2;
  const fromCentre = (column) => Math.abs(column - (columns - 1) / 2);
  const open = [...stacks.keys()]
    .filter((column) => stacks[column].length < rows)
    .sort((a, b) => fromCentre(a) - fromCentre(b));
  const winning = (seat) => open.find((column) => wins(stacks, column, seat, connect));
  return winning(me) ?? winning(1 - me) ?? open[0];
}

require("node:readline").createInterface({ input: process.stdin }).on("line", (line) => {
  const [text, , rules = "7x6"] = line.split(" ");
  const [columns, rows, connect = 4] = rules.split(/[x:]/).map(Number);
  const names = columns <= 9 ? "123456789" : "abcdefghijklmnop";
  const moves = text === "-" ? [] : [...text].map((name) => names.indexOf(name));
  console.log(`move ${names[choose(moves, columns, rows, connect)]}`);
});
