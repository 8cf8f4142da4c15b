"""Random use of whatever controls a page has."""

FEW_SAMPLES = {"op": "assign", "path": ["classroom", "repeats"], "value": 5}


def visit(tab, page):
    """Sampling would otherwise run for seconds."""
    if page == "sampling":
        tab.go("explore").refresh([FEW_SAMPLES])
    return tab.go(page)


def prod(tab, chance, typed, files=()):
    """`typed` are the texts to type, and `files` the (contents, name) pairs to upload."""
    controls = [node for node in tab.nodes if "on" in node[1] and not node[1].get("disabled")]
    tag, attributes, children = chance.choice(controls)
    action = attributes["on"]
    if "download" in action:
        assert tab.download(**action["download"])
    elif "upload" in action:
        if files and tag == "input":
            tab.upload(*chance.choice(files), label=attributes["aria-label"])
    elif "drag" in action and tag == "button":
        tab.drag(attributes["aria-label"], chance.uniform(-250, 250), chance.uniform(-250, 250))
    elif "click" in action:
        tab.refresh([action["click"] | {"end": [chance.uniform(0, 700), chance.uniform(0, 480)]}])
    elif "edit" in action and tag == "select":
        options = action.get("values") or [
            option[1]["value"] for group in children for option in group[2] if option[0] == "option"
        ]
        _keeping_samples_few(tab, action["edit"] | {"value": chance.choice(options)})
    elif "edit" in action and tag == "textarea":
        tab.refresh([action["edit"] | {"value": chance.choice(typed)}])
    elif "edit" in action and tag == "input":
        ends = [attributes.get("min"), attributes.get("max")]
        values = {"checkbox": [not attributes.get("checked")], "text": typed, "range": ends}[
            attributes["type"]
        ]
        _keeping_samples_few(tab, action["edit"] | {"value": chance.choice(values)})
    elif "edit" in action:
        tab.ui |= action.get("ui", {})
        _keeping_samples_few(tab, action["edit"])
    elif tag == "button" and "page" not in action:
        tab.act(action)


def _keeping_samples_few(tab, edit):
    tab.refresh([edit, FEW_SAMPLES] if tab.page == "sampling" else [edit])
