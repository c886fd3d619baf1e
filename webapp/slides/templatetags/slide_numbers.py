from django import template

register = template.Library()


@register.filter
def rounded(value: float | None) -> str:
    """Three significant digits, with no exponent: an estimate claims no more."""
    if value is None:
        return "–"
    return f"{float(f'{value:.3g}'):,.12f}".rstrip("0").rstrip(".")
