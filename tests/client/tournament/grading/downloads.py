"""Downloads and class lists, as the platforms name and lay them out."""

from tests.client.tournament.classes import RANDOM


def bot(author):
    return f"# {author}\n{RANDOM}"


HELPED = "import helper\ndef choose(turn): return helper.pick(turn.board.open_columns)\n"
HELPER = "def pick(columns):\n    return columns[len(columns) // 2]\n"
ORDERED = (
    "def choose(turn):\n"
    "    order = open('order.txt').read()\n"
    "    return min(turn.board.open_columns, key=lambda c: order.index(str(c)))\n"
)

CANVAS = {
    "onestudent_1001_50001_bot.py": bot(1),
    "twostudent_LATE_1002_50002_bot-1.py": bot(2),
    "threestudent_1003_50003_bot.py": HELPED,
    "threestudent_1003_50004_helper.py": HELPER,
    "fourstudent_1004_50005_bot-2.py": HELPED,
    "fourstudent_1004_50006_helper-1.py": HELPER,
    "fivestudent_1005_50007_bot.py": bot(5),
    "fivestudent_1005_50008_write up.pdf": "%PDF",
    "sixstudent_1006_50009_bot.py": ORDERED,
    "sixstudent_1006_50010_order.txt": "3241506",
    "sevenstudent_1007_text.html": "<p>Tomorrow.</p>",
    "eightstudent_1008_link.html": "<html></html>",
    "studenttest_1099_50011_bot.py": bot("test"),
}
WORDS = ["One", "Two", "Three", "Four", "Five", "Six", "Seven", "Eight", "Nine"]


def gradebook(*grades):
    """Canvas's export, with a student for each of `grades`."""
    return (
        "Student,ID,SIS User ID,SIS Login ID,Section,Connect 4 bot (7001),Final Score\n"
        ",,,,,Manual Posting,\n"
        "    Points Possible,,,,,20.00,(read only)\n"
        + "".join(
            f'"{word}, Student",{1000 + n},{n:06},student{n},Section A,{grade},0.00\n'
            for n, (word, grade) in enumerate(zip(WORDS, grades, strict=False), 1)
        )
        + '"Student, Test",1099,,0000placeholder,Section A,,0.00\n'
    )


def to_canvas(*grades):
    """What goes back to Canvas. A student whose grade is None has no row."""
    return (
        "Student,ID,SIS User ID,SIS Login ID,Section,Connect 4 bot (7001)\n"
        "Points Possible,,,,,20.00\n"
    ) + "".join(
        f'"{word}, Student",{1000 + n},{n:06},student{n},Section A,{grade}\n'
        for n, (word, grade) in enumerate(zip(WORDS, grades, strict=False), 1)
        if grade is not None
    )


MOODLE = {
    "Student One_2001_assignsubmission_file/bot.py": bot(1),
    "Student One_2001_assignsubmission_onlinetext/onlinetext.html": "<p>Attached.</p>",
    "Student Two_2002_assignsubmission_file/bot.py": HELPED,
    "Student Two_2002_assignsubmission_file/helper.py": HELPER,
    "Student Three_2003_assignsubmission_file_/bot.py": bot(3),
    "Student Four_2004_assignsubmission_onlinetext/onlinetext.html": "<p>Attached.</p>",
}
ENGLISH = (
    'Identifier,"Full name","Email address",Status,Group,Grade,"Maximum Grade",'
    '"Last modified (submission)","Last modified (grade)","Feedback comments"'
)


def worksheet(*grades, heading=ENGLISH, word="Participant ", groups=("",) * 9):
    return f"{heading}\n" + "".join(
        f'"{word}{2000 + n}","Student {name}",student{n}@example.invalid,Submitted,{group},'
        f'{grade},20.00,"Tuesday, 15 January 2030",-,\n'
        for n, (name, grade, group) in enumerate(zip(WORDS, grades, groups, strict=False), 1)
    )


def to_moodle(*grades):
    """What goes back to Moodle. A student whose grade is None has no row."""
    return "Identifier,Full name,Email address,Grade,Last modified (grade)\n" + "".join(
        f"Participant {2000 + n},Student {name},student{n}@example.invalid,{grade},-\n"
        for n, (name, grade) in enumerate(zip(WORDS, grades, strict=False), 1)
        if grade is not None
    )


def _submitters(*numbers):
    return "  :submitters:\n" + "".join(
        f"  - :name: Student {WORDS[n - 1]}\n    :sid: {n:06}\n"
        f"    :email: student{n}@example.invalid\n"
        for n in numbers
    )


GRADESCOPE = {
    "assignment_7_export/submission_91/bot.py": bot(1),
    "assignment_7_export/submission_92/project/bot.py": bot(2),
    "assignment_7_export/submission_93/write-up.pdf": "%PDF",
    "assignment_7_export/submission_metadata.yml": (
        f"---\nsubmission_91:\n{_submitters(1)}"
        "  :created_at: !ruby/object:ActiveSupport::TimeWithZone\n    utc: &1 2030-01-15 Z\n"
        "  :history:\n  - :submitters: []\n    :id: 90\n"
        f"submission_92:\n{_submitters(2, 3)}submission_93:\n{_submitters(4)}"
    ),
}

GITHUB = {
    f"connect4-submissions/connect4-{login}/{name}": content
    for login in ("student-one", "student-two")
    for name, content in {
        ".github/workflows/classroom.yml": "",
        "bot.py": bot(login),
        "examples/random_bot.py": RANDOM,
    }.items()
}


def attempt(login, day, files, name="", labels=("Name", "Original filename", "Filename")):
    """Blackboard's files for one attempt, with its receipt."""
    start = f"HW_4 bot_{login}_attempt_2030-01-{day:02}-12-00-00"
    stored = {original: f"{start}_{original.replace('é', 'e9')}" for original in files}
    receipt = f"{labels[0]}: {name} ({login})\r\nAssignment: HW_4 bot\r\n\r\nFiles:\r\n" + "".join(
        f"\t{labels[1]}: {original}\r\n\t{labels[2]}: {stored[original]}\r\n\r\n"
        for original in files
    )
    return {f"{start}.txt": receipt} | {stored[original]: files[original] for original in files}
