"""The light and the dark theme. The stylesheet takes every colour from here."""

from textual.theme import Theme

DARK = Theme(
    name="dropfour-dark",
    dark=True,
    primary="#7aa2ff",
    secondary="#2a4fc4",
    accent="#ffcb3d",
    success="#5fd693",
    warning="#ffcb3d",
    error="#ff6b6b",
    foreground="#dfe5f5",
    background="#0e1220",
    surface="#171d31",
    panel="#232b47",
    variables={
        "board": "#2349be",
        "first": "#f5524d",
        "second": "#ffcb3d",
        "first-text": "#ff7a73",
        "second-text": "#ffcb3d",
        "quiet": "#8a95b8",
        "line": "#323c60",
        "footer-background": "#171d31",
        "footer-key-foreground": "#ffcb3d",
    },
)

LIGHT = Theme(
    name="dropfour-light",
    dark=False,
    primary="#2350cf",
    secondary="#2a4fc4",
    accent="#9a5b00",
    success="#14753f",
    warning="#9a5b00",
    error="#c22b2b",
    foreground="#1b2238",
    background="#f8f9fd",
    surface="#eaeef8",
    panel="#d6ddf0",
    variables={
        "board": "#2f5fe0",
        "first": "#f04a45",
        "second": "#ffc928",
        "first-text": "#c92a26",
        "second-text": "#8f6200",
        "quiet": "#5b6585",
        "line": "#b9c3de",
        "footer-background": "#eaeef8",
        "footer-key-foreground": "#2350cf",
    },
)
