"""Where the app's own files are: beside the package in a clone, inside it in a wheel."""

from importlib.resources import files
from pathlib import Path

_PACKAGE = Path(__file__).resolve().parents[1]

ROOT = _PACKAGE / "bundle" if (_PACKAGE / "bundle").is_dir() else _PACKAGE.parent
ASSETS = ROOT / "assets"
STYLES = sorted(ASSETS.glob("css/*.css"))  # the numbered ones come first, so that a page's own rules win
PLOTLY_JS = Path(str(files("plotly"))) / "package_data" / "plotly.min.js"
