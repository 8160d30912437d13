"""White space as CSS treats it."""


def collapse(text: str) -> str:
    """Trim ASCII white space, and make each run of it one space. A no-break space stays."""
    text = text.strip(" \n\t\r\f")
    if not text.isprintable():
        text = text.replace("\n", " ").replace("\t", " ").replace("\r", " ").replace("\f", " ")
    return " ".join([word for word in text.split(" ") if word]) if "  " in text else text
