"""A button on each of the report's tables that copies it for a word processor. See assets/js/tables.js."""

from discrim_core.app.ui.nodes import Node, h


def with_copy_buttons(node: Node) -> Node:
    if node.attributes.get("class") == "scroll":
        label = f"Copy the table: {node.attributes['aria-label']}"
        return h("div.copyable", node, h("button.link.copy", "Copy", type="button", aria_label=label))
    children = [with_copy_buttons(child) if isinstance(child, Node) else child for child in node.children]
    return Node(node.tag, node.attributes, children)
