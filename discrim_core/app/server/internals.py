"""The only use of Streamlit's internals. Check it when moving to another version of Streamlit."""

from streamlit import net_util
from streamlit.web.server.starlette.starlette_websocket import is_host_allowed

__all__ = ["is_host_allowed", "stop_address_lookups"]


def stop_address_lookups() -> None:
    """Streamlit asks an outside service for this machine's address on seeing an unknown Origin.

    No public setting turns that off.
    """
    vars(net_util).update(get_external_ip=lambda: None, get_internal_ip=lambda: None)
