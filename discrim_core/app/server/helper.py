"""A process that answers light requests, one a line, until its input ends."""

import gc
import signal
import sys


def main() -> None:
    # Ctrl+C, or the server's going, ends this process without a traceback, even during the slow imports.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    if sys.platform != "win32":
        signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    from discrim_core.app.server.answer import answer
    from discrim_core.app.server.visit import Visit
    from discrim_core.app.server.warm_up import warm_up_flat
    from discrim_core.app.ui.request import Request

    warm_up_flat()
    gc.freeze()
    visit = Visit()  # a light request has no files, so one will do for everyone's
    replies = sys.stdout.buffer
    replies.write(b"ready\n")
    replies.flush()
    for line in sys.stdin.buffer:
        replies.write(answer(Request.model_validate_json(line), visit).encode() + b"\n")
        replies.flush()


if __name__ == "__main__":
    main()
