"""The process in which the daemon's learning runs happen.

It reads one order as a JSON line, and answers in JSON lines: `progress`, then `report` or `error`.
"""

import json
import os
import sys
import threading
from contextlib import suppress
from pathlib import Path
from typing import Any


def main() -> None:
    os.nice(19)
    # If memory runs out, the kernel should take this process and not the daemon.
    with suppress(OSError):
        Path("/proc/self/oom_score_adj").write_text("1000")
    answers = os.fdopen(os.dup(1), "w", buffering=1)
    os.dup2(2, 1)
    order = json.loads(sys.stdin.readline())

    def follow_parent() -> None:
        os.read(0, 1)
        os._exit(1)

    def say(**news: Any) -> None:
        print(json.dumps(news), file=answers)

    threading.Thread(target=follow_parent, daemon=True).start()
    from edged.config.schema import Config
    from edged.learning.run import learn
    from edged.logs import start_logging
    from edged.store.store import Store

    start_logging()
    try:
        with Store(Path(order["state"])) as store:
            config = Config.model_validate(order["config"])
            say(report=learn(store, config, order["classifiers"], lambda it: say(progress=it)))
    except Exception as error:
        say(error=str(error) or type(error).__name__)


if __name__ == "__main__":
    main()
