"""Discrim: run it with `discrim`, or `streamlit run app.py`."""

import streamlit as st

from discrim_core.app.server import application
from discrim_core.app.server.navigation import navigate


def main() -> None:
    navigate()


app = st.App(
    main,
    routes=application.routes(),
    middleware=application.middleware(),
    lifespan=application.lifespan,
    on_script_error=application.apologise,
)
