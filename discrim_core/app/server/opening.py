"""From a tab's code to its scenario. Every frame of a drag starts from the same one."""

import threading

from cachetools import LRUCache

from discrim_core.app.state import links
from discrim_core.app.state.presets import opening

_LONGEST_KEPT = 2000  # characters
_lately: LRUCache[str, links.Saved] = LRUCache(200)
_lock = threading.Lock()


def opened(state: str) -> links.Saved:
    """Nothing from an upload is kept, since this outlasts a visit."""
    if not state:
        return links.Saved(scenario=opening())
    with _lock:
        saved = _lately.get(state)
    if saved is None:
        saved = links.decode(state)
        if len(state) <= _LONGEST_KEPT and not (saved.scenario.private or saved.rows):
            with _lock:
                _lately[state] = saved
    return saved
