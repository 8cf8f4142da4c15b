"""Finding text that is cut short or lies on other text, on the page as it is now."""

from pathlib import Path

_SCAN = Path(__file__).with_suffix(".js").read_text(encoding="utf-8")


def scan(tab):
    """What is wrong, as a list of short phrases. With a dialog or menu open, only that is looked at."""
    return tab.page.evaluate(_SCAN)


def resize(tab, width, height):
    """Waits until the plots have been drawn again at their new size."""
    tab.page.set_viewport_size({"width": width, "height": height})
    tab.page.wait_for_function(
        """() => [...document.querySelectorAll('.discrim .js-plotly-plot')].every(plot =>
            plot.layout.width === plot.parentElement.clientWidth
            && plot.layout.height === plot.parentElement.clientHeight)"""
    )
    tab.idle()
