"""Any program as a bot: it reads `MOVES MILLISECONDS [RULES]` and answers `move N`, N from 1."""

import os
import re
import time
from collections.abc import Callable
from contextlib import suppress

from msgspec.structs import replace

from dropfour_bots.adapters.building import Builder, program_among
from dropfour_bots.adapters.conditions import Conditions
from dropfour_bots.adapters.info_lines import INFO, is_info, read_info
from dropfour_bots.adapters.lacking import lack_in, needs
from dropfour_bots.adapters.outside import HINT_SECONDS, OutsideBot
from dropfour_bots.bot import Result, Turn
from dropfour_bots.faults import Fault, Forfeit, Kind
from dropfour_bots.isolation.bot_process import BotProcess, Ended
from dropfour_bots.isolation.limits import Limits
from dropfour_bots.isolation.programs import find_program, is_path, why_not_runnable
from dropfour_bots.spec import Spec, SpecError, split_command
from dropfour_protocol import Board
from dropfour_protocol.thoughts import BadThought

# What a faulty program prints in place of a number is an answer; "move ordering" is its log.
_MOVE = rb"move[ \t]+(?:[-+.\d]+|none|null|nil|nan|undefined|true|false%s)"
_ANSWER = rb"^[ \t]*(%s|%s)[ \t\r]*\n"
_TRIAL_MS = 20
_LONGEST_QUOTED = 200
_GLANCE_SECONDS = 0.05
_EXIT_SECONDS = 1
# One that has read its trial, and then does no work for this long, is waiting for some other line.
_IDLE_SECONDS, _IDLE_USE_SECONDS = 4, 0.1
_SETTLE_SECONDS = 0.1
_FLUSH_HINT = "A program must print a whole line `move N`, and flush its output"


class ProgramBot(OutsideBot):
    """A program has no way to say that it is ready, so we ask it for a trial move.

    `failed_trial` says what it was sent and what came back, if that was no move.
    """

    failed_trial = ""
    watches_clock = True  # We cannot see whether it does.

    def __init__(
        self, spec: Spec, log: Callable[[str], None], limits: Limits, conditions: Conditions
    ) -> None:
        self._command = split_command(spec.target)
        if not spec.build:
            _require_program(self._command[0], spec)
        if self._command[0] == "java":
            # Java sizes its heap by the machine's memory, and would pass the limit on garbage.
            self._command[1:1] = [f"-XX:MaxRAM={limits.memory_mb}m", "-XX:MaxRAMPercentage=70"]
        self._builder = Builder(spec.label, log, limits)
        self._start_seconds = 0.0
        names = conditions.rules.column_names
        self._columns = {way: n for n, name in enumerate(names) for way in (name, str(n + 1))}
        letters = b"|[a-z]" if names.isalpha() else b""
        self._answer = re.compile(_ANSWER % (_MOVE % letters, INFO), re.IGNORECASE | re.MULTILINE)
        super().__init__(spec.label, spec, log, limits, conditions)

    def _prepare(self) -> None:
        if self._spec.build and self._command:
            assert self._spec.folder, "only a copy is built"
            made = self._builder.build(self._spec.build, self._spec.folder)
            program = self._command[0]
            if is_path(program) and not find_program(program, self._spec.folder):
                self._command[0] = program_among(made, self._spec.folder)
            _require_program(self._command[0], self._spec)

    def _interrupt(self) -> None:
        self._builder.interrupt()
        super()._interrupt()

    def _exit_report(self, kind: Kind, ending: Ended) -> Fault:
        fault = super()._exit_report(kind, ending)
        lack = lack_in(fault.detail)
        return replace(fault, summary=f"{fault.summary}; it {needs(lack)}") if lack else fault

    def _load(self, child: BotProcess, seconds: float) -> None:
        if not self.warms_up:
            with suppress(TimeoutError):
                child.receive_within(min(2 * self._start_seconds, seconds))
            return
        child.send(question := _question(Board(rules=self._conditions.rules), _TRIAL_MS))
        hinted, worked, worked_at = False, 0.0, 0.0
        try:
            while not self._answers_by(child, time.monotonic() + _GLANCE_SECONDS):
                waited = child.stopwatch.look() / 1000
                if not child.has_read_everything():
                    self._start_seconds = waited
                elif not hinted and waited > self._start_seconds + HINT_SECONDS:
                    hinted = True
                    self._announce(f"Waiting for a trial move from {self.name}. {_FLUSH_HINT}")
                if (used := child.processor_seconds()) > worked + _IDLE_USE_SECONDS:
                    worked, worked_at = used, waited
                idle = waited - max(worked_at, self._start_seconds)
                if waited >= seconds or idle >= _IDLE_SECONDS:
                    raise TimeoutError
        except (TimeoutError, Ended) as fault:
            if not child.has_read_everything():
                raise
            self._start_seconds += _GLANCE_SECONDS
            child.log_unasked()
            self.failed_trial = _what_came_back(question, fault, self._output.last_words())
            self._give_up_warming(fault)

    def _ask(self, child: BotProcess, turn: Turn, seconds: float) -> int:
        child.log_unasked()
        child.send(_question(turn.board, max(int(turn.time_ms), 1)))
        while is_info(line := child.receive_within(seconds)):
            self._hear(line, turn)
            if child.stopwatch.look() > 1000 * seconds:  # It may never stop talking.
                raise TimeoutError
        said = line.decode()
        answer = said.split()[1].lower()
        if self._columns.get(answer) in turn.board.open_columns:
            return self._columns[answer]
        why = f"a program's columns are {turn.board.rules.column_span}"
        why = "that column is full" if answer in self._columns else why
        summary = f"{self.name} answered {said[:40]!r}, but {why}"
        raise Forfeit(self._tidy(Fault("illegal", summary).at(turn.board)))

    def _hear(self, info: bytes, turn: Turn) -> None:
        try:
            turn.report(**read_info(info.decode(errors="replace"), turn.board.rules))
        except BadThought as error:
            self._output.note_once(f"A thought was dropped: {error}")

    def _conclude(self, child: BotProcess, result: Result) -> bool:
        # One that was paused on its last answer may be about to exit, having seen the game end.
        settled = time.monotonic() + _SETTLE_SECONDS
        while not child.is_waiting() and time.monotonic() < settled:
            self._answers_by(child, time.monotonic() + 0.001)
        child.log_unasked()
        self._answers_by(child, 0)  # Raises Ended if the program has gone.
        return True

    def _dismiss(self, child: BotProcess) -> None:
        child.end_input()
        deadline = time.monotonic() + _EXIT_SECONDS
        while time.monotonic() < deadline:
            child.receive(deadline)

    def _why_late(self, child: BotProcess) -> str:
        return _FLUSH_HINT if child.has_read_everything() else "It has not read its input"

    def _answers_by(self, child: BotProcess, deadline: float) -> bool:
        try:
            while is_info(child.receive(deadline)):
                if time.monotonic() > deadline:
                    return False
        except TimeoutError:
            return False
        return True


def _question(board: Board, milliseconds: int) -> bytes:
    rules = "" if board.rules.is_standard else f" {board.rules}"
    return f"{str(board) or '-'} {milliseconds}{rules}".encode()


def _what_came_back(question: bytes, fault: TimeoutError | Ended, printed: str) -> str:
    last = printed.rpartition("\n")[2].strip()[:_LONGEST_QUOTED]
    words = f"the last that it printed was `{last}`" if last else "it printed nothing"
    return f"it was sent `{question.decode()}`, and {str(fault) or 'never answered'}; {words}"


def _require_program(program: str, spec: Spec) -> None:
    if find_program(program, folder := spec.working_folder):
        return
    if spec.folder and not is_path(program) and not (folder / program).exists():
        raise SpecError(f"it {needs(program)}")
    if not os.path.isfile(folder / program):  # noqa: PTH113
        raise SpecError(f"there is no program {program!r}; check its name, or give its full path")
    raise SpecError(why_not_runnable(program, folder / program))
