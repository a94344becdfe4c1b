"""One assignment: its starter code, separate solutions of it, and ways to disguise a copy."""

import ast
import builtins
import re
from random import Random

STARTER = """
ROWS, COLUMNS = 6, 7

def to_grid(moves):
    grid = [[0] * COLUMNS for _ in range(ROWS)]
    for ply, column in enumerate(moves):
        grid[next_row(grid, column)][column] = 1 + ply % 2
    return grid

def next_row(grid, column):
    return next(row for row in range(ROWS) if grid[row][column] == 0)

def legal(grid):
    return [column for column in range(COLUMNS) if grid[ROWS - 1][column] == 0]

def lines():
    for row in range(ROWS):
        for column in range(COLUMNS):
            for up, right in ((0, 1), (1, 0), (1, 1), (-1, 1)):
                if 0 <= row + 3 * up < ROWS and column + 3 * right < COLUMNS:
                    yield [(row + i * up, column + i * right) for i in range(4)]

LINES = list(lines())

def has_won(grid, piece):
    return any(all(grid[r][c] == piece for r, c in line) for line in LINES)
"""
# Each is a minimax search with an evaluation of lines, as the assignment asks.
SOLUTIONS = {
    "textbook": """
def score_window(window, piece):
    score = 0
    if window.count(piece) == 3 and window.count(0) == 1:
        score += 50
    elif window.count(piece) == 2 and window.count(0) == 2:
        score += 10
    if window.count(3 - piece) == 3 and window.count(0) == 1:
        score -= 80
    return score

def evaluate(grid, piece):
    total = 0
    for line in LINES:
        window = [grid[r][c] for r, c in line]
        total += score_window(window, piece)
    return total

def minimax(grid, depth, alpha, beta, maximizing, piece):
    if has_won(grid, piece):
        return None, 100000
    if has_won(grid, 3 - piece):
        return None, -100000
    if depth == 0 or not legal(grid):
        return None, evaluate(grid, piece)
    best_column = legal(grid)[0]
    value = -999999 if maximizing else 999999
    for column in legal(grid):
        child = [row[:] for row in grid]
        child[next_row(grid, column)][column] = piece if maximizing else 3 - piece
        score = minimax(child, depth - 1, alpha, beta, not maximizing, piece)[1]
        if maximizing and score > value:
            value, best_column = score, column
            alpha = max(alpha, value)
        if not maximizing and score < value:
            value, best_column = score, column
            beta = min(beta, value)
        if alpha >= beta:
            break
    return best_column, value

def choose(turn):
    grid = to_grid(turn.board.moves)
    piece = 1 + len(turn.board.moves) % 2
    return minimax(grid, 1, -999999, 999999, True, piece)[0]
""",
    "negamax": """
WEIGHTS = [0, 1, 10, 50, 10000]

def heuristic(grid, me):
    total = 0
    for line in LINES:
        cells = [grid[r][c] for r, c in line]
        mine, theirs = cells.count(me), cells.count(3 - me)
        if not (mine and theirs):
            total += WEIGHTS[mine] - WEIGHTS[theirs]
    return total

def after(grid, column, me, depth, alpha, beta):
    row = next_row(grid, column)
    grid[row][column] = me
    result = 50000 + depth if has_won(grid, me) else -negamax(grid, 3 - me, depth, -beta, -alpha)
    grid[row][column] = 0
    return result

def negamax(grid, me, depth, alpha, beta):
    if depth == 0 or not legal(grid):
        return heuristic(grid, me)
    for column in sorted(legal(grid), key=lambda c: abs(c - 3)):
        alpha = max(alpha, after(grid, column, me, depth - 1, alpha, beta))
        if alpha >= beta:
            break
    return alpha

def choose(turn):
    grid, me = to_grid(turn.board.moves), 1 + len(turn.board.moves) % 2
    return max(legal(grid), key=lambda column: after(grid, column, me, 0, -99999, 99999))
""",
    "two functions": """
def drop(grid, column, piece):
    child = [row[:] for row in grid]
    child[next_row(grid, column)][column] = piece
    return child

def count_lines(grid, piece, length):
    count = 0
    for line in LINES:
        window = [grid[r][c] for r, c in line]
        if window.count(piece) == length and window.count(0) == 4 - length:
            count += 1
    return count

def utility(grid, piece):
    good = 1000 * count_lines(grid, piece, 4) + count_lines(grid, piece, 3)
    return good - 100 * count_lines(grid, 3 - piece, 3)

def max_value(grid, piece, depth, alpha, beta):
    if depth == 0 or has_won(grid, 3 - piece) or not legal(grid):
        return utility(grid, piece)
    v = float("-inf")
    for column in legal(grid):
        v = max(v, min_value(drop(grid, column, piece), piece, depth - 1, alpha, beta))
        if v >= beta:
            return v
        alpha = max(alpha, v)
    return v

def min_value(grid, piece, depth, alpha, beta):
    if depth == 0 or has_won(grid, piece) or not legal(grid):
        return utility(grid, piece)
    v = float("inf")
    for column in legal(grid):
        v = min(v, max_value(drop(grid, column, 3 - piece), piece, depth - 1, alpha, beta))
        if v <= alpha:
            return v
        beta = min(beta, v)
    return v

def choose(turn):
    grid = to_grid(turn.board.moves)
    piece = 1 + len(turn.board.moves) % 2
    scores = {c: min_value(drop(grid, c, piece), piece, 0, -1e9, 1e9) for c in legal(grid)}
    return max(scores, key=scores.get)
""",
    "a class": """
class Node:
    def __init__(self, grid, mover):
        self.grid = grid
        self.mover = mover

    def children(self):
        for column in legal(self.grid):
            copy = list(map(list, self.grid))
            copy[next_row(copy, column)][column] = self.mover
            yield column, Node(copy, 2 if self.mover == 1 else 1)

    def estimate(self):
        points = {1: 0, 2: 0}
        for line in LINES:
            discs = [self.grid[r][c] for r, c in line if self.grid[r][c]]
            if len(set(discs)) == 1:
                points[discs[0]] += 5 ** len(discs)
        return points[1] - points[2]

    def value(self, depth):
        if depth <= 0 or has_won(self.grid, 1) or has_won(self.grid, 2):
            return self.estimate()
        pick = max if self.mover == 1 else min
        return pick((child.value(depth - 1) for _, child in self.children()), default=0)

def choose(turn):
    root = Node(to_grid(turn.board.moves), len(turn.board.moves) % 2 + 1)
    sign = 1 if root.mover == 1 else -1
    ranked = sorted((sign * child.value(0), column) for column, child in root.children())
    return ranked[-1][1]
""",
    "branches": """
def evaluate(grid, player):
    score = 0
    for row in range(ROWS):
        if grid[row][3] == player:
            score += 30
    for line in LINES:
        window = [grid[r][c] for r, c in line]
        if window.count(player) == 4:
            score += 1000
        elif window.count(player) == 3 and window.count(0) == 1:
            score += 20
    return score

def alphabeta(grid, depth, alpha, beta, player, is_max):
    if depth == 0 or len(legal(grid)) == 0:
        return evaluate(grid, player) - evaluate(grid, 3 - player)
    if is_max:
        best = -100000
        for col in legal(grid):
            row = next_row(grid, col)
            grid[row][col] = player
            best = max(best, alphabeta(grid, depth - 1, alpha, beta, player, False))
            grid[row][col] = 0
            alpha = max(alpha, best)
            if alpha >= beta:
                break
        return best
    else:
        best = 100000
        for col in legal(grid):
            row = next_row(grid, col)
            grid[row][col] = 3 - player
            best = min(best, alphabeta(grid, depth - 1, alpha, beta, player, True))
            grid[row][col] = 0
            beta = min(beta, best)
            if alpha >= beta:
                break
        return best

def choose(turn):
    grid = to_grid(turn.board.moves)
    player = 1 + len(turn.board.moves) % 2
    best_move, best_score = None, -1000000
    for col in legal(grid):
        row = next_row(grid, col)
        grid[row][col] = player
        score = alphabeta(grid, 0, -100000, 100000, player, False)
        grid[row][col] = 0
        if score > best_score:
            best_move, best_score = col, score
    return best_move
""",
    "deepening": """
SEEN = {}

def threats(grid, who):
    found = set()
    for line in LINES:
        empty = [(r, c) for r, c in line if not grid[r][c]]
        if len(empty) == 1 and sum(grid[r][c] == who for r, c in line) == 3:
            found.add(empty[0])
    return len(found)

def search(moves, depth):
    if (moves, depth) not in SEEN:
        grid, who = to_grid(moves), len(moves) % 2 + 1
        if has_won(grid, 3 - who):
            SEEN[moves, depth] = (-100, None)
        elif depth == 0 or len(moves) == ROWS * COLUMNS:
            SEEN[moves, depth] = (threats(grid, who) - threats(grid, 3 - who), None)
        else:
            options = [(-search((*moves, c), depth - 1)[0], c) for c in legal(grid)]
            SEEN[moves, depth] = max(options, key=lambda o: (o[0], -abs(o[1] - 3)))
    return SEEN[moves, depth]

def choose(turn):
    SEEN.clear()
    for depth in range(1, 2):
        score, column = search(tuple(turn.board.moves), depth)
        if abs(score) == 100:
            break
    return column
""",
}


def renamed(code):
    kept = {*dir(builtins), "choose", "__init__", *re.findall(r"\w+", STARTER)}
    names = {node.id for node in ast.walk(ast.parse(code)) if isinstance(node, ast.Name)}
    kept -= {"grid", "column", "row", "piece", "line"}
    return re.sub(r"\w+", lambda m: f"my_{m[0][::-1]}" if m[0] in names - kept else m[0], code)


def reordered(code):
    return "\n\n".join(reversed(code.strip().split("\n\n"))) + "\n"


def recommented(code):
    documented = re.sub(r"(?m)^( *)def .*:$", r'\g<0>\n\1    """All my own work."""', code)
    return re.sub(r"(?m):$", ":  # I thought of this.\n", documented)


def padded(code):
    """With other weights, and a line that does nothing before one line in five."""
    rng = Random(1)
    code = re.sub(r"\b\d\d+\b", lambda m: str(int(m[0]) + 1), code)
    simple = r"(?m)^( +)(?!elif|else|def)(?=\w)"
    return re.sub(simple, lambda m: m[0] + f"unused = 0\n{m[1]}" * (rng.random() < 0.2), code)


def disguised(code):
    return recommented(renamed(reordered(padded(code))))


DISGUISES = [renamed, reordered, recommented, padded, disguised]
