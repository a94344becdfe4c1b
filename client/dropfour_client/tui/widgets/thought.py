"""What a bot thought of one move, in words. The board has its numbers, over the columns."""

from textual.content import Content
from textual.widget import Widget

from dropfour_client.display.thoughts import figures
from dropfour_client.display.words import MARKS, one_line
from dropfour_client.tui.model.game import GameView


class ThoughtView(Widget):
    """Shows one thought. The most telling lines come first, since a short window cuts the rest."""

    _content = Content()

    def show(self, game: GameView, ply: int | None) -> None:
        content = Content() if ply is None else _describe(game, ply)
        if not content.is_same(self._content):
            self._content = content
            self.refresh()

    def render(self) -> Content:
        return self._content


def _describe(game: GameView, ply: int) -> Content:
    if (thought := game.thought_at(ply)) is None:
        return Content()
    names = game.rules.column_names
    colour = ("$first-text", "$second-text")[ply % 2]
    choice = Content.styled(f"{MARKS[ply % 2]} chose {names[game.board.moves[ply]]}. ", colour)
    labels = "  ".join(
        f"{name}:{one_line(label)}"
        for name, label in zip(names, thought.labels, strict=False)
        if label
    )
    about = Content.styled(figures(thought, game.rules), "$quiet")
    return Content("\n").join([choice + Content(one_line(thought.text)), about, Content(labels)])
