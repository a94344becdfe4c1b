"""The messages on the wire, one module to a subject. docs/reference/protocol*.md explains them.

Constructors check nothing; the codec checks what arrives. The messages for accounts, coaching and
uploads are beside this package, with the values that they carry.
"""

from dropfour_protocol.messages.base import *  # noqa: F403
from dropfour_protocol.messages.events import *  # noqa: F403
from dropfour_protocol.messages.invitations import *  # noqa: F403
from dropfour_protocol.messages.operating import *  # noqa: F403
from dropfour_protocol.messages.playing import *  # noqa: F403
from dropfour_protocol.messages.standings import *  # noqa: F403
from dropfour_protocol.messages.watching import *  # noqa: F403
