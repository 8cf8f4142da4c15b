"""LaTeX as MathML. A formula may come from a stranger, so only listed commands, tags and attributes pass."""

import re
from collections.abc import Callable
from functools import lru_cache
from xml.etree.ElementTree import Element

from latex2mathml import commands
from latex2mathml.converter import convert_to_element
from latex2mathml.symbols_parser import convert_symbol

from discrim_core.app.ui.nodes import Child, Node, h
from discrim_core.base.errors import InputError

PLACEHOLDER = re.compile(r"\[\[([\w.]+)\]\]")
Lookup = Callable[[str], str]

MAX_NESTING = 24  # elements within elements; a fraction or a root takes two
_MAX_ELEMENTS = 1000


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# Besides these, any command that stands for one symbol or a function's name is allowed.
_COMMANDS = _words("""
    frac dfrac tfrac cfrac binom dbinom tbinom over atop choose sqrt left middle right begin end hline
    big Big bigg Bigg bigl Bigl biggl Biggl bigm Bigm biggm Biggm bigr Bigr biggr Biggr
    text textbf textit textrm textsf texttt textup textnormal mbox emph operatorname
    mathbb mathbf mathcal mathfrak mathit mathnormal mathrm mathscr mathsf mathtt boldsymbol bm pmb
    bf it rm cal
    mathop mathbin mathrel mathord mathopen mathclose mathpunct color textcolor boxed cancel phantom hphantom
    vphantom overset underset stackrel substack xleftarrow xrightarrow limits nolimits tag nonumber notag
    displaystyle textstyle scriptstyle scriptscriptstyle small large Large normalsize
    qquad enspace thinspace negthinspace hspace space mod bmod pmod
    hbox fbox mathstrut strut smash kern mkern hskip mskip mspace thickspace negmedspace negthickspace
    tiny scriptsize footnotesize LARGE huge Huge sf tt frak Bbb bold bcancel xcancel xRightarrow xLeftarrow
    xmapsto bra ket braket gt lt dots dotsc dotso ldotp lvert rvert lVert rVert omicron surd LaTeX TeX
    argmax argmin det gcd inf lim liminf limsup max min plim Pr sup
""")
_ENVIRONMENTS = re.compile(r"\{([pbBvV]?matrix|smallmatrix|array|cases|align|split)\*?\}")
_TAGS = _words("""
    math mrow mi mn mo mtext mspace msub msup msubsup munder mover munderover mfrac msqrt mroot
    mtable mtr mtd mstyle mpadded mphantom menclose
""")
_ATTRIBUTES = _words("""
    mathvariant mathcolor displaystyle scriptlevel stretchy fence form separator accent largeop movablelimits
    linethickness minsize maxsize width lspace rspace columnalign columnspacing rowspacing notation
""")
_PLAIN_VALUE = re.compile(r"[a-z-]{1,30}|#[0-9a-fA-F]{3,6}|-?\d(\.\d+)?[a-z]{0,2}")  # lengths under 10

# Each live number is one character of private use while the line is parsed, so that it can stand anywhere.
_FIRST_MARK = 0xE000
_MARK = re.compile("([\ue000-\uf8ff])")
_REFERENCE = re.compile(r"&#x0?([0-9A-Fa-f]{1,5});")


def _check_commands(latex: str) -> None:
    for found in re.finditer(r"\\([a-zA-Z]+|.)", latex):
        name = found[1]
        is_known = name in _COMMANDS or found[0] in commands.FUNCTIONS or convert_symbol(found[0])
        if name.isalpha() and not is_known:
            raise InputError(f"A formula can't use “\\{name[:30]}”.")
        if name == "begin" and not _ENVIRONMENTS.match(latex, found.end()):
            raise InputError("A formula can begin a matrix, an array, cases or align, and nothing else.")


def _check_braces(latex: str) -> None:
    unescaped = re.sub(r"\\.", "", latex)
    if unescaped.count("{") != unescaped.count("}"):
        raise InputError(f"The braces of “{latex[:40]}” don't match.")


def _check_tree(root: Element) -> None:
    level, count = [root], 0
    for _ in range(MAX_NESTING):
        count += len(level)
        if any(element.tag not in _TAGS for element in level):
            raise InputError("A formula has a part that can't be shown.")
        level = [child for element in level for child in element]
    if level or count > _MAX_ELEMENTS:
        raise InputError("A formula is too long, or nested too deeply. Make it into several lines.")


def _respelled(latex: str) -> str:
    """What statisticians often write, in the forms that the converter knows."""
    latex = re.sub(r"\\(arg|sgn|tr|diag|Var|Cov)(?![a-zA-Z])", r"\\operatorname{\1}", latex)
    return latex.replace("{aligned}", "{align*}")


@lru_cache(maxsize=256)
def _parsed(latex: str) -> Element | str:
    """Or else the reason why not, which is as worth remembering."""
    marks = iter(range(_FIRST_MARK, 0xF900))
    try:
        plain = _respelled(_MARK.sub("", latex))
        _check_commands(plain)
        _check_braces(latex)
        root = convert_to_element(PLACEHOLDER.sub(lambda _: chr(next(marks)), plain))
        _check_tree(root)
    except InputError as reason:
        return str(reason)
    except Exception:  # the converter has a dozen kinds of its own, and lets Python's through
        return f"The formula “{latex[:40]}” isn't complete LaTeX."
    return root


def _character(reference: re.Match[str]) -> str:
    code = int(reference[1], 16)
    return chr(code) if code >= 0x20 and not 0xD800 <= code < 0xF900 else ""


def _node(element: Element, names: list[str], lookup: Lookup) -> Child:
    tag = element.tag
    text = _REFERENCE.sub(_character, element.text or "")
    attributes = {
        name: value
        for name, value in element.attrib.items()
        if name in _ATTRIBUTES and isinstance(value, str) and _PLAIN_VALUE.fullmatch(value)
    }
    if _MARK.search(text):
        parts: list[Child] = []
        for place, part in enumerate(_MARK.split(text)):
            if place % 2:
                name = names[ord(part) - _FIRST_MARK]
                parts.append(h("mn.live", lookup(name), data_fact=name))
            elif part:
                parts.append(h(tag, part, **attributes))
        return h("mrow", parts)
    children = [_node(child, names, lookup) for child in element]
    if tag == "msup" and len(element) == 2 and element[1].text == "&#x02032;":  # the glyph is raised already
        return h("mrow", children[0], h("mn", "′"))
    if tag == "mi" and len(text) > 1:
        return h("mi.function", text)
    return h(tag, text or children, **attributes | ({"displaystyle": "true"} if tag == "math" else {}))


def _lines(latex: str) -> list[str]:
    return [line for line in latex.splitlines() if line.strip()]


def formula_faults(latex: str) -> list[str]:
    return [parsed for parsed in map(_parsed, _lines(latex)) if isinstance(parsed, str)]


def formula(latex: str, lookup: Lookup) -> Node | None:
    """One line of mathematics for each sound line of LaTeX. Values go in after parsing, so they stay text."""
    parsed = ((line, _parsed(line)) for line in _lines(latex))
    lines = [
        h("div", _node(root, PLACEHOLDER.findall(_MARK.sub("", line)), lookup))
        for line, root in parsed
        if isinstance(root, Element)
    ]
    return h("div.formula", lines, tabindex=0) if lines else None
