"""Buttons, menus and fields. Each takes its tooltip, which also names it for screen readers."""

from collections.abc import Mapping
from typing import Any

from facto_widgets.text.markup import Content, Element, tag
from facto_widgets.widgets.panel import Handler


def button(
    text: Content,
    on_click: Handler,
    tip: str,
    enabled: bool = True,
    repeats: bool = False,
    **attributes: Any,
) -> Element:
    """Unless it `repeats`, a double click does its work once."""
    handler = on_click if repeats else _once(on_click)
    return tag(
        "button.fw-button", text, on_click=handler, title=tip, disabled=not enabled, **attributes
    )


def _once(handler: Handler) -> Handler:
    """Every redraw makes new handlers: only a click on an outdated picture finds one spent."""
    spent = False

    def handle(value: Any) -> Any:
        nonlocal spent
        result = None if spent else handler(value)
        spent = True
        return result

    return handle


def icon(
    name: str, tip: str, on_click: Handler | None = None, enabled: bool = True, **attributes: Any
) -> Element:
    return tag(
        f"button.fw-icon.fw-icon-{name}",
        on_click=on_click,
        title=tip,
        aria_label=tip,
        disabled=not enabled,
        **attributes,
    )


def select(
    options: Mapping[Any, str], current: Any, on_change: Handler, tip: str, label: str | None = None
) -> Element:
    values = list(options)
    element = tag(
        "select",
        (tag("option", text, value=str(k)) for k, text in enumerate(options.values())),
        value=str(values.index(current)) if current in options else "",
        on_change=lambda k: on_change(values[int(k)]),
        title=tip,
        aria_label=label or tip,
    )
    return labelled(label, element, tip)


def labelled(label: str | None, control: Element, tip: str) -> Element:
    return tag("label.fw-field", tag("span", label), control, title=tip) if label else control


def checkbox(label: Content, checked: bool, on_change: Handler, tip: str | None) -> Element:
    return tag(
        "label.fw-check",
        tag("input", type="checkbox", checked=checked, on_change=on_change),
        label,
        title=tip,
    )


def text_field(value: str, on_change: Handler, tip: str, placeholder: str | None = None) -> Element:
    return tag(
        "input",
        type="text",
        value=value,
        on_change=on_change,
        title=tip,
        aria_label=placeholder or tip,
        placeholder=placeholder,
    )


def search_field(value: str, on_input: Handler, text: str) -> Element:
    return tag(
        "input",
        type="search",
        value=value,
        on_input=on_input,
        title=text,
        aria_label=text,
        placeholder=text,
    )


def slider(
    label: str, value: float, span: tuple[float, float, float], on_change: Handler, tip: str
) -> Element:
    low, high, step = span
    stops = min(max(round((value - low) / step), 0), int((high - low) / step + 1e-9))
    control = tag(
        "input",
        type="range",
        min=low,
        max=high,
        step=step,
        value=f"{round(low + stops * step, 12):z.12g}",
        on_input=lambda x: on_change(type(step)(x)),
    )
    return labelled(label, control, tip)


def choices(options: Mapping[Any, tuple[str, str]], current: Any, on_change: Handler) -> Element:
    """Joined buttons, of which one is pressed. Each option has its text and its tooltip."""
    return tag(
        "span.fw-choices",
        (
            tag(
                "button",
                text,
                title=tip,
                aria_pressed="true" if value == current else "false",
                on_click=lambda _, value=value: on_change(value),
            )
            for value, (text, tip) in options.items()
        ),
        role="group",
    )


def menu(
    title: Content,
    tip: str,
    *content: Content,
    kind: str = "left",
    on_toggle: Handler | None = None,
) -> Element:
    return tag(
        f"details.fw-menu.fw-{kind}",
        tag("summary.fw-button", title, title=tip),
        tag("div.fw-popup", content),
        on_toggle=on_toggle,
        data_menu=tip,
    )


def row(*content: Content) -> Element:
    return tag("div.fw-row", content)


def swatch(color: str, shape: str = "solid") -> Element:
    return tag(f"span.fw-swatch.fw-{shape}", style=f"color:{color}")
